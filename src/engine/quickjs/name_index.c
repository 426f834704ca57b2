/*
 * A hash index over an array of records that only grows, such as the variables of a function.
 *
 * A key is one or two consecutive 32-bit fields of a record. The index maps it to the range of the array that holds
 * every record with that key, and the caller searches that range. So a short array needs no index, and neither does one
 * whose index cannot be allocated: their range is the whole array. New records are indexed by the next lookup.
 */

#define JS_NAME_INDEX_MIN_COUNT 24

struct JSNameIndex {
    int record_count;
    int slot_bits;
    JSIndexRange slots[]; /* at most half are in use; the others have 'end' 0 */
};

static JSIndexRange *js_find_name_slot(JSNameIndex *index, const uint8_t *keys, size_t stride, const uint8_t *key,
                                       size_t key_size)
{
    uint32_t first_word = get_u32(key), last_word = get_u32(key + key_size - 4);
    uint32_t mask = (1u << index->slot_bits) - 1;
    uint32_t i = hash32(hash32(first_word) + last_word) >> (32 - index->slot_bits);

    for (uint32_t step = 1; index->slots[i].end; i = (i + step++) & mask) {
        const uint8_t *other = keys + index->slots[i].start * stride;
        if (get_u32(other) == first_word && get_u32(other + key_size - 4) == last_word)
            break;
    }
    return &index->slots[i];
}

/* 'keys' points to the key of the first of 'count' records, which are 'stride' bytes apart. The caller frees *pindex.
 */
static JSIndexRange js_find_name_range(JSRuntime *rt, JSNameIndex **pindex, const void *keys, size_t stride, int count,
                                       const void *key, size_t key_size)
{
    JSNameIndex *index = *pindex;

    if (count < JS_NAME_INDEX_MIN_COUNT || count >= 1 << 26)
        return (JSIndexRange){0, count};
    if (!index || count > 1 << (index->slot_bits - 1)) {
        int slot_bits = 33 - clz32(count);
        js_free_rt(rt, index);
        *pindex = index = js_mallocz_rt(rt, sizeof(*index) + (sizeof(index->slots[0]) << slot_bits));
        if (!index)
            return (JSIndexRange){0, count};
        index->slot_bits = slot_bits;
    }
    while (index->record_count < count) {
        int i = index->record_count++;
        JSIndexRange *slot = js_find_name_slot(index, keys, stride, (const uint8_t *)keys + i * stride, key_size);
        if (!slot->end)
            slot->start = i;
        slot->end = i + 1;
    }
    return *js_find_name_slot(index, keys, stride, key, key_size);
}

/* Returns the index of the first record whose key is 'name', or -1. */
static int js_find_name(JSRuntime *rt, JSNameIndex **pindex, const void *keys, size_t stride, int count, JSAtom name)
{
    JSIndexRange range = js_find_name_range(rt, pindex, keys, stride, count, &name, sizeof(name));

    for (int i = range.start; i < range.end; i++) {
        if (get_u32((const uint8_t *)keys + i * stride) == name)
            return i;
    }
    return -1;
}
