/* Searches in strings, in time that is linear in their length. */

/*
 * Returns from the calling function with the first index from 'from' on at which 'chars' has 'first', and 'last' after
 * 'distance' more. It looks at whole vectors only, and leaves 'from' at the rest.
 */
#if defined(__SSE2__) || defined(__ARM_NEON)
#define JS_FIND_PAIR_IN_VECTORS(type)                                                                                  \
    for (; from + (int)(16 / sizeof(type)) <= end; from += 16 / sizeof(type)) {                                        \
        typedef type Chars __attribute__((vector_size(16), aligned(1), may_alias));                                    \
        typedef uint64_t Words __attribute__((vector_size(16)));                                                       \
        Words hits =                                                                                                   \
            (Words)((*(Chars *)(chars + from) == (type)first) & (*(Chars *)(chars + from + distance) == (type)last));  \
        if (hits[0] | hits[1])                                                                                         \
            return from + (hits[0] ? ctz64(hits[0]) : 64 + ctz64(hits[1])) / (8 * sizeof(type));                       \
    }
#else
#define JS_FIND_PAIR_IN_VECTORS(type)
#endif

/* Returns the first index in [from, end) at which 'p' has 'first', and 'last' after 'distance' more, or -1. */
static int string_find_pair(JSString *p, int from, int end, int first, int last, int distance)
{
    if (p->is_wide_char) {
        const uint16_t *chars = str16(p);
        JS_FIND_PAIR_IN_VECTORS(uint16_t)
        for (; from < end; from++) {
            if (chars[from] == first && chars[from + distance] == last)
                return from;
        }
    } else if ((first | last) <= 0xff) {
        const uint8_t *chars = str8(p), *hit;
        JS_FIND_PAIR_IN_VECTORS(uint8_t)
        for (; from < end && (hit = memchr(chars + from, first, end - from)); from = hit - chars + 1) {
            if (hit[distance] == last)
                return hit - chars;
        }
    }
    return -1;
}

static int string_indexof_char(JSString *p, int c, int from)
{
    return string_find_pair(p, from, p->len, c, c, 0);
}

static int memcmp16(const uint16_t *src1, const uint16_t *src2, int len)
{
    int i = 0;

    /* memcmp() has another order, but finds the equal part. */
    while (len - i >= 128 && !memcmp(src1 + i, src2 + i, 128 * sizeof(*src1)))
        i += 128;
    while (i < len && src1[i] == src2[i])
        i++;
    return i < len ? src1[i] - src2[i] : 0;
}

static int string_cmp(JSString *p1, JSString *p2, int x1, int x2, int len)
{
    return js_string_memcmp_pos(p1, x1, p2, x2, len);
}

JS_COMPACT_BEGIN
/* The Rabin-Karp search, for text in which many positions almost match. 'step' is 1, or -1 to search backwards. */
static no_inline int string_find_by_hash(JSString *p, JSString *pattern, int from, int step)
{
    const uint32_t base = 0x01000193;
    uint32_t hash = 0, pattern_hash = 0, weight = 1;
    int len = pattern->len, head = step > 0 ? 0 : len - 1, stop = step > 0 ? p->len - len : 0;

    for (int i = head; i >= 0 && i < len; i += step, weight *= base) {
        hash = hash * base + string_get(p, from + i);
        pattern_hash = pattern_hash * base + string_get(pattern, i);
    }
    for (;; from += step) {
        if (hash == pattern_hash && !string_cmp(p, pattern, from, 0, len))
            return from;
        if (from == stop)
            return -1;
        hash = hash * base + string_get(p, from + head + step * len) - weight * string_get(p, from + head);
    }
}
JS_COMPACT_END

/* Whether 'miss_count' failed comparisons of 'len' code units have cost much more than the 'distance' searched. */
static bool string_search_is_quadratic(int miss_count, int len, int distance)
{
    return (int64_t)(miss_count - 8) * len > (int64_t)distance * 64;
}

static int string_indexof(JSString *p, JSString *pattern, int from)
{
    int len = pattern->len, end = p->len - len + 1;

    if (len == 0)
        return from;
    int first = string_get(pattern, 0), last = string_get(pattern, len - 1);
    for (int i = from, miss_count = 0; (i = string_find_pair(p, i, end, first, last, len - 1)) >= 0; i++) {
        if (len <= 2 || !string_cmp(p, pattern, i + 1, 1, len - 2))
            return i;
        if (string_search_is_quadratic(++miss_count, len, i - from))
            return string_find_by_hash(p, pattern, i, 1);
    }
    return -1;
}

/* Returns the last index up to 'from' at which 'p' has 'pattern', which fits there, or -1. */
static int string_last_indexof(JSString *p, JSString *pattern, int from)
{
    const void *chars = strv(p);
    int len = pattern->len;

    if (len == 0)
        return from;
    for (int i = from, first = string_get(pattern, 0), miss_count = 0; i >= 0; i--) {
        if ((p->is_wide_char ? ((const uint16_t *)chars)[i] : ((const uint8_t *)chars)[i]) != first)
            continue;
        if (!string_cmp(p, pattern, i, 0, len))
            return i;
        if (string_search_is_quadratic(++miss_count, len, from - i))
            return string_find_by_hash(p, pattern, i, -1);
    }
    return -1;
}
