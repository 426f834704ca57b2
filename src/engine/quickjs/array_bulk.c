/* Operations on many elements of fast arrays, holey arrays and typed arrays at once. See array_elements.c. */

/* Returns an Array if it has no element but those in its slots, none of which is an accessor. */
static JSObject *js_get_slotted_array(JSContext *ctx, JSValueConst obj)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);
    int length = js_peek_array_length(obj);

    if (length < 0 || !(p->fast_array || js_is_holey(p)))
        return NULL;
    return js_get_element_count(p) == length || js_inherits_no_elements(ctx, p) ? p : NULL;
}

/* Replaces 'del_count' elements of an Array of that 'length' with 'items', by moving the shorter side. */
static bool js_splice_slots(JSContext *ctx, JSValueConst obj, int64_t length, uint32_t start, uint32_t del_count,
                            JSValueConst *items, uint32_t item_count)
{
    JSObject *p = js_get_slotted_array(ctx, obj);
    int growth = item_count - del_count, removed_count = 0, header_size;
    uint32_t tail_count = length - start - del_count;
    bool moves_head = tail_count > start + 16;
    JSValue *values;

    if (!p || length != js_peek_array_length(obj) || length + growth > JS_HOLEY_MAX_SLOTS || !js_has_mutable_slots(p) ||
        (growth > 0 && !js_inherits_no_elements(ctx, p)) ||
        (js_get_slot_count(p) < length && !(js_is_dense_enough(p, length) && js_make_holey(ctx->rt, p, length))))
        return false;
    header_size = !p->fast_array;
    if (growth > 0 && !(moves_head ? p->u.array.front >= header_size + growth ||
                                         js_resize_slots(ctx->rt, p, header_size + growth + length / 4, length)
                                   : js_reserve_slots(ctx->rt, p, length + growth)))
        return false;

    values = p->u.array.u.values;
    for (uint32_t i = start; i < start + del_count; i++) {
        removed_count += !JS_IsUninitialized(values[i]);
        JS_FreeValue(ctx, values[i]);
    }
    if (growth && moves_head) {
        memmove(values - header_size - growth, values - header_size, (header_size + start) * sizeof(*values));
        p->u.array.u.values = values -= growth;
        p->u.array.front -= growth;
        *js_get_capacity(p) += growth;
    } else if (growth && tail_count) {
        memmove(values + start + item_count, values + start + del_count, tail_count * sizeof(*values));
    }
    for (uint32_t i = 0; i < item_count; i++)
        values[start + i] = js_dup(items[i]);

    p->prop[0].u.value = js_int32(length + growth);
    if (p->fast_array) {
        p->u.array.count += growth;
    } else {
        p->u.array.u1.size += growth;
        js_get_holey_header(p)->element_count += item_count - removed_count;
        js_settle_slots(p);
    }
    return true;
}

/* Array.prototype.shift(), with the result in *pval. */
static bool js_shift_slot(JSContext *ctx, JSValueConst obj, JSValue *pval)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);
    int length = js_peek_array_length(obj);
    JSValue first = JS_UNDEFINED;

    if (length <= 0)
        return false;
    if (js_get_slot_count(p) && !JS_IsUninitialized(p->u.array.u.values[0]))
        first = js_dup(p->u.array.u.values[0]);
    if (!js_splice_slots(ctx, obj, length, 0, 1, NULL, 0)) {
        JS_FreeValue(ctx, first);
        return false;
    }
    *pval = first;
    return true;
}

/* Array.prototype.reverse() for a holey Array of that 'length'. */
static bool js_reverse_slots(JSContext *ctx, JSValueConst obj, int64_t length)
{
    JSObject *p = js_get_slotted_array(ctx, obj);

    if (!p || !js_has_mutable_slots(p) || length > JS_HOLEY_MAX_SLOTS || !js_is_dense_enough(p, length) ||
        !js_make_holey(ctx->rt, p, length))
        return false;
    for (JSValue *low = p->u.array.u.values, *high = low + length - 1; low < high; low++, high--) {
        JSValue val = *low;
        *low = *high;
        *high = val;
    }
    js_settle_slots(p);
    return true;
}

/* Defines the elements of 'source' in [start, start + count) on 'target' from 'index' on, and keeps their holes. */
static bool js_copy_slots(JSContext *ctx, JSValueConst target, int64_t index, JSValueConst source, int64_t start,
                          int64_t count)
{
    JSObject *to = JS_VALUE_GET_OBJ(target), *from = js_get_slotted_array(ctx, source);
    uint32_t element_count = 0;

    if (!from || from == to || start + count > js_peek_array_length(source) || js_peek_array_length(target) < 0 ||
        !js_has_mutable_slots(to) || index < js_get_slot_count(to) || index > JS_HOLEY_MAX_SLOTS ||
        !js_is_dense_enough(to, index))
        return false;
    count = min_int64(count, js_get_slot_count(from) - start);
    if (count <= 0)
        return true;
    if (!js_make_holey(ctx->rt, to, index + count))
        return false;
    const JSValue *values = from->u.array.u.values + start;
    for (JSValue *slot = to->u.array.u.values + index, *end = slot + count; slot < end; slot++)
        element_count += !JS_IsUninitialized(*slot = js_dup(*values++));
    js_get_holey_header(to)->element_count += element_count;
    js_settle_slots(to);
    return true;
}

/* Returns the first index from 'start' on at which indexOf() or includes() may find 'val'. */
static int64_t js_skip_other_elements(JSContext *ctx, JSValueConst obj, JSValueConst val, int64_t start)
{
    JSObject *p = js_get_slotted_array(ctx, obj);
    uint32_t count = p ? js_get_slot_count(p) : 0;

    /* includes() finds these where === does not */
    if (JS_IsUndefined(val) || (JS_TAG_IS_FLOAT64(JS_VALUE_GET_TAG(val)) && isnan(JS_VALUE_GET_FLOAT64(val))))
        return start;
    for (const JSValue *values = count ? p->u.array.u.values : NULL; start < count; start++) {
        if (!JS_IsUninitialized(values[start]) && js_is_identical(ctx, val, values[start]))
            break;
    }
    return start;
}

/* js_get_fast_array_element() is too large to inline in each loop. */
static no_inline JSValue js_read_element(JSContext *ctx, JSObject *p, uint32_t idx)
{
    JSValue val;

    return js_get_fast_array_element(ctx, p, idx, &val) ? val : JS_UNDEFINED;
}

/* If 'iterator' is the built-in one over the values of an array, moves it past those that no script can intercept, and
   defines them on 'target' from 'index' on. Returns their number. */
static uint32_t js_take_iterated_elements(JSContext *ctx, JSValueConst target, uint32_t index, JSValueConst iterator,
                                          JSValueConst next_method)
{
    JSArrayIteratorData *it = JS_GetOpaque(iterator, JS_CLASS_ARRAY_ITERATOR);
    JSCFunctionType next = {.iterator_next = js_array_iterator_next};
    JSObject *to = JS_VALUE_GET_OBJ(target), *from;
    uint32_t count;

    if (!it || it->kind != JS_ITERATOR_KIND_VALUE || !JS_IsObject(it->obj) ||
        !JS_IsCFunction(ctx, next_method, next.generic, 0) || !js_get_dense_array(target) || to->u.array.count != index)
        return 0;
    from = JS_VALUE_GET_OBJ(it->obj);
    /* Reading a BigInt can fail. */
    if (from == to || from->class_id == JS_CLASS_BIG_INT64_ARRAY || from->class_id == JS_CLASS_BIG_UINT64_ARRAY ||
        !(is_typed_array(from->class_id) || js_get_slotted_array(ctx, it->obj)) || it->idx >= js_get_slot_count(from))
        return 0;
    count = js_get_slot_count(from) - it->idx;
    if (!js_reserve_slots(ctx->rt, to, index + count))
        return 0;
    JSValue *slots = to->u.array.u.values + index;
    for (uint32_t i = 0, start = it->idx; i < count; i++) {
        if (from->class_id != JS_CLASS_ARRAY)
            slots[i] = js_read_element(ctx, from, start + i);
        else if (JS_IsUninitialized(slots[i] = js_dup(from->u.array.u.values[start + i])))
            slots[i] = JS_UNDEFINED;
    }
    it->idx += count;
    to->u.array.count += count;
    to->prop[0].u.value = js_int32(to->u.array.count);
    return count;
}

/* Stores the first elements of 'source' in the typed array 'target' from 'offset' on, as long as they are numbers that
   need no call to read or convert. Returns how many of 'count' it stored. */
static uint32_t js_copy_numbers(JSContext *ctx, JSValueConst target, int64_t offset, JSValueConst source, int64_t count)
{
    JSObject *to = JS_VALUE_GET_OBJ(target), *from = JS_VALUE_GET_OBJ(source);
    const JSValue *values = from->class_id == JS_CLASS_ARRAY ? from->u.array.u.values : NULL;
    int class_id = to->class_id;
    void *data = to->u.array.u.ptr;
    uint32_t i, bits;
    double number;

    if (!from->fast_array || from->class_id == JS_CLASS_BIG_INT64_ARRAY ||
        from->class_id == JS_CLASS_BIG_UINT64_ARRAY || from->class_id == JS_CLASS_ARGUMENTS ||
        from->class_id == JS_CLASS_MAPPED_ARGUMENTS)
        return 0;
    count = min_int64(min_int64(count, from->u.array.count), to->u.array.count - offset);
    for (i = 0; i < count; i++) {
        JSValueConst val = values ? values[i] : js_read_element(ctx, from, i);
        if (class_id >= JS_CLASS_INT8_ARRAY && class_id <= JS_CLASS_UINT32_ARRAY && js_peek_int32(val, &bits)) {
            if (class_id <= JS_CLASS_UINT8_ARRAY)
                ((uint8_t *)data)[offset + i] = bits;
            else if (class_id <= JS_CLASS_UINT16_ARRAY)
                ((uint16_t *)data)[offset + i] = bits;
            else
                ((uint32_t *)data)[offset + i] = bits;
        } else if (class_id == JS_CLASS_FLOAT64_ARRAY && js_arith_to_float64(val, &number)) {
            ((double *)data)[offset + i] = number;
        } else if (class_id == JS_CLASS_FLOAT32_ARRAY && js_arith_to_float64(val, &number)) {
            ((float *)data)[offset + i] = number;
        } else {
            break;
        }
    }
    return i;
}

static int num_keys_cmp(const void *p1, const void *p2, void *opaque)
{
    uint32_t index1 = ((const JSPropertyEnum *)p1)->atom, index2 = ((const JSPropertyEnum *)p2)->atom;

    /* Atoms that hold their index have the order of their indices. */
    if (!__JS_AtomIsTaggedInt(index1 & index2)) {
        JS_AtomIsArrayIndex(opaque, &index1, index1);
        JS_AtomIsArrayIndex(opaque, &index2, index2);
    }
    return (index1 > index2) - (index1 < index2);
}
