/* The `sort` methods of arrays and typed arrays. Both call a comparator exactly as V8 does. */

typedef struct JSSortEntry {
    JSValue value;
    JSString *key; /* the value as a string, if there is no comparator */
} JSSortEntry;

typedef struct JSSortOrder {
    JSContext *ctx;
    JSValueConst comparator; /* or undefined */
    bool has_thrown;         /* then all values compare equal, and the sort ends without calling more code */
} JSSortOrder;

static int js_check_comparator(JSContext *ctx, JSValueConst comparator)
{
    if (JS_IsUndefined(comparator) || JS_IsFunction(ctx, comparator))
        return 0;
    js_throw(ctx, JS_TYPE_ERROR, "The comparison function must be either a function or undefined: %v", comparator);
    return -1;
}

/* Returns a number with the sign of the comparator's result. */
static force_inline int js_call_comparator(JSSortOrder *order, JSValueConst *arguments)
{
    JSValue result;
    double number;

    if (unlikely(order->has_thrown))
        return 0;
    result = JS_Call(order->ctx, order->comparator, JS_UNDEFINED, 2, arguments);
    if (JS_VALUE_GET_TAG(result) == JS_TAG_INT)
        return JS_VALUE_GET_INT(result);
    order->has_thrown = JS_IsException(result) || JS_ToFloat64Free(order->ctx, &number, result) < 0;
    return order->has_thrown ? 0 : (number > 0) - (number < 0);
}

static no_inline bool js_sort_is_less(JSSortOrder *order, const JSSortEntry *a, const JSSortEntry *b)
{
    if (a->key)
        return js_string_compare(a->key, b->key) < 0;
    return js_call_comparator(order, (JSValueConst[]){a->value, b->value}) < 0;
}

#include "timsort.c"

static JSValue js_array_sort(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSSortOrder order = {ctx, argv[0]};
    JSSortEntry *entries = NULL;
    JSValue array, value, result = JS_EXCEPTION;
    int64_t length, index, present_count;
    int count = 0, capacity = 0;

    if (js_check_comparator(ctx, order.comparator))
        return JS_EXCEPTION;
    array = JS_ToObject(ctx, this_val);
    if (js_get_length64(ctx, &length, array))
        goto done;
    if (length < 2)
        return array;
    for (index = present_count = 0; index < length; index++) {
        int is_present = JS_TryGetPropertyInt64(ctx, array, index, &value);

        if (is_present < 0)
            goto done;
        present_count += is_present;
        if (!is_present || JS_IsUndefined(value))
            continue;
        if (count == capacity &&
            js_realloc_array(ctx, (void **)&entries, sizeof(*entries), &capacity,
                             max_int(count + 1, js_get_dense_array(array) ? js_peek_array_length(array) : 0))) {
            JS_FreeValue(ctx, value);
            goto done;
        }
        entries[count++] = (JSSortEntry){value};
    }
    for (index = 0; JS_IsUndefined(order.comparator) && count > 1 && index < count; index++) {
        value = JS_ToString(ctx, entries[index].value);
        if (JS_IsException(value))
            goto done;
        entries[index].key = JS_VALUE_GET_STRING(value);
    }
    if (js_timsort(&order, entries, count))
        goto done;
    /* the undefined elements follow the sorted ones, and the holes come last */
    for (index = 0; index < length; index++) {
        value = index < count ? js_dup(entries[index].value) : JS_UNDEFINED;
        if ((index < present_count ? JS_SetPropertyInt64(ctx, array, index, value)
                                   : JS_DeletePropertyInt64(ctx, array, index, JS_PROP_THROW)) < 0)
            goto done;
    }
    result = js_dup(array);
done:
    while (count-- > 0) {
        js_drop(ctx->rt, entries[count].value);
        if (entries[count].key)
            js_drop(ctx->rt, JS_MKPTR(JS_TAG_STRING, entries[count].key));
    }
    js_free(ctx, entries);
    JS_FreeValue(ctx, array);
    return result;
}

typedef JSValue JSElementGetter(JSContext *ctx, const void *element);

/* A top-down merge sort of slots that each start with an element's bytes. `scratch` holds count / 2 slots. */
static void js_merge_sort_elements(JSSortOrder *order, JSElementGetter *get_element, uint64_t *slots, uint32_t count,
                                   uint64_t *scratch)
{
    uint32_t middle = count / 2, left = 0, right = middle;

    if (count < 2 || order->has_thrown)
        return;
    js_merge_sort_elements(order, get_element, slots, middle, scratch);
    js_merge_sort_elements(order, get_element, slots + middle, count - middle, scratch);
    memcpy(scratch, slots, middle * sizeof(*slots));
    for (uint64_t *output = slots; left < middle; output++) {
        bool takes_right = false;

        if (right < count) {
            JSValue pair[] = {get_element(order->ctx, &scratch[left]), get_element(order->ctx, &slots[right])};
            order->has_thrown |= JS_IsException(pair[0]) || JS_IsException(pair[1]);
            takes_right = js_call_comparator(order, vc(pair)) > 0;
            js_drop(order->ctx->rt, pair[0]);
            js_drop(order->ctx->rt, pair[1]);
        }
        *output = takes_right ? slots[right++] : scratch[left++];
    }
}

/* Sorts a copy, since the comparator may write to the array, resize it or detach it. */
static int js_sort_typed_array_by_comparator(JSSortOrder *order, JSObject *array, JSElementGetter *get_element)
{
    size_t element_size = 1 << typed_array_size_log2(array->class_id);
    uint32_t count = array->u.array.count;
    uint64_t *slots = js_calloc(order->ctx, (size_t)count + count / 2, sizeof(*slots));

    if (!slots)
        return -1;
    for (size_t index = 0; index < count; index++)
        memcpy(&slots[index], array->u.array.u.uint8_ptr + index * element_size, element_size);
    js_merge_sort_elements(order, get_element, slots, count, slots + count);
    count = order->has_thrown || typed_array_is_oob(array) ? 0 : min_uint32(count, array->u.array.count);
    for (size_t index = 0; index < count; index++)
        memcpy(array->u.array.u.uint8_ptr + index * element_size, &slots[index], element_size);
    js_free(order->ctx, slots);
    return order->has_thrown ? -1 : 0;
}

static JSValue js_typed_array_sort(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
#define ELEMENT_TYPE(class, type)                                                                                      \
    [JS_CLASS_##class##_ARRAY - JS_CLASS_UINT8C_ARRAY] = {js_TA_get_##type, js_TA_cmp_##type}
    static const struct {
        JSElementGetter *get_element;
        int (*compare)(const void *a, const void *b, void *opaque);
    } types[] = {
        ELEMENT_TYPE(UINT8C, uint8),    ELEMENT_TYPE(INT8, int8),       ELEMENT_TYPE(UINT8, uint8),
        ELEMENT_TYPE(INT16, int16),     ELEMENT_TYPE(UINT16, uint16),   ELEMENT_TYPE(INT32, int32),
        ELEMENT_TYPE(UINT32, uint32),   ELEMENT_TYPE(BIG_INT64, int64), ELEMENT_TYPE(BIG_UINT64, uint64),
        ELEMENT_TYPE(FLOAT16, float16), ELEMENT_TYPE(FLOAT32, float32), ELEMENT_TYPE(FLOAT64, float64),
    };
#undef ELEMENT_TYPE
    JSSortOrder order = {ctx, argv[0]};
    JSObject *array;

    if (js_check_comparator(ctx, order.comparator) || !(array = get_typed_array(ctx, this_val)))
        return JS_EXCEPTION;
    if (typed_array_is_immutable(array))
        return JS_ThrowTypeErrorImmutableArrayBuffer(ctx);
    if (typed_array_is_oob(array))
        return JS_ThrowTypeErrorArrayBufferOOB(ctx);

    int type = array->class_id - JS_CLASS_UINT8C_ARRAY;
    size_t count = array->u.array.count, element_size = 1 << typed_array_size_log2(array->class_id), index = 1;
    uint8_t *elements = array->u.array.u.uint8_ptr;

    if (count > 1 && !JS_IsUndefined(order.comparator))
        return js_sort_typed_array_by_comparator(&order, array, types[type].get_element) ? JS_EXCEPTION
                                                                                         : js_dup(this_val);
    while (index < count &&
           types[type].compare(elements + (index - 1) * element_size, elements + index * element_size, NULL) <= 0)
        index++;
    if (index < count)
        rqsort(elements, count, element_size, types[type].compare, NULL);
    return js_dup(this_val);
}
