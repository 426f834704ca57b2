/* Tests of one character against one instruction of a regular expression. libregexp.c includes this file. */

static inline uint32_t re_canonicalize(uint32_t c, bool is_unicode)
{
    if (c >= 128)
        return lre_canonicalize(c, is_unicode);
    if (is_unicode)
        return c - 'A' < 26 ? c + 32 : c;
    return c - 'a' < 26 ? c - 32 : c;
}

static bool re_in_ranges(const uint8_t *ranges, int n, bool is_32, uint32_t c)
{
    int low = 0, high = n - 1;

    /* as the last 16-bit value, 0xffff means infinity */
    if (!is_32 && c > 0xffff)
        return get_u16(ranges + 4 * n - 2) == 0xffff;
    while (low <= high) {
        int i = (low + high) / 2;
        if (c < (is_32 ? get_u32(ranges + 8 * i) : get_u16(ranges + 4 * i)))
            high = i - 1;
        else if (c > (is_32 ? get_u32(ranges + 8 * i + 4) : get_u16(ranges + 4 * i + 2)))
            low = i + 1;
        else
            return true;
    }
    return false;
}

/* 'pc' is an instruction that consumes one character */
static bool re_accepts(const uint8_t *pc, uint32_t c, bool is_unicode)
{
    switch (*pc) {
    case REOP_char_i:
        c = re_canonicalize(c, is_unicode);
        /* fall thru */
    case REOP_char:
        return c == get_u16(pc + 1);
    case REOP_char32_i:
        c = re_canonicalize(c, is_unicode);
        /* fall thru */
    case REOP_char32:
        return c == get_u32(pc + 1);
    case REOP_set_i:
        c = re_canonicalize(c, is_unicode);
        /* fall thru */
    case REOP_set:
        return re_in_ranges(pc + 3, pc[1], false, c);
    case REOP_range_i:
    case REOP_range32_i:
        c = re_canonicalize(c, is_unicode);
        /* fall thru */
    case REOP_range:
    case REOP_range32:
        return re_in_ranges(pc + 3, get_u16(pc + 1), *pc >= REOP_range32, c);
    case REOP_dot:
        return !is_line_terminator(c);
    case REOP_space:
        return lre_is_space(c);
    case REOP_not_space:
        return !lre_is_space(c);
    default:
        return true;
    }
}
