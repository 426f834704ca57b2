/* The embedder's direct access to strings, arrays, buffers and atomic waits. */

JSValue JS_NewStringLatin1(JSContext *ctx, const uint8_t *buf, size_t len)
{
    if (len > JS_STRING_LEN_MAX)
        return JS_ThrowRangeError(ctx, "Invalid string length");
    if (len == 0)
        return js_empty_string(ctx->rt);
    return js_new_string8_len(ctx, (const char *)buf, len);
}

const void *JS_GetStringData(JSValueConst str, size_t *plen, bool *pwide)
{
    JSString *p = JS_VALUE_GET_STRING(str);
    *plen = p->len;
    *pwide = p->is_wide_char;
    return strv(p);
}

JSValue JS_NewRecord(JSContext *ctx, JSValueConst model, int count, const double *numbers)
{
    JSShape *sh = JS_IsObject(model) ? JS_VALUE_GET_OBJ(model)->shape : NULL;
    bool fits = sh && sh->is_hashed && sh->prop_count == count && count <= JS_INLINE_SLOTS_MAX;
    JSValue obj;

    for (int i = 0; fits && i < count; i++)
        fits = sh->prop[i].flags == JS_PROP_C_W_E;
    if (!fits)
        return JS_ThrowTypeError(ctx, "the model does not have %d plain properties", count);
    obj = js_new_plain_object(ctx, js_dup_shape(sh), count);
    for (int i = 0; i < count && !JS_IsException(obj); i++)
        JS_VALUE_GET_OBJ(obj)->prop[i].u.value = js_number(numbers[i]);
    return obj;
}

bool JS_PeekArray(JSValueConst val, const JSValue **pvalues, uint32_t *plen)
{
    JSObject *p = JS_VALUE_GET_OBJ(val);

    if (!JS_IsObject(val) || p->class_id != JS_CLASS_ARRAY || !p->fast_array)
        return false;
    *plen = p->u.array.count;
    *pvalues = p->u.array.u.values;
    return true;
}

bool JS_GetBufferSource(JSValueConst obj, uint8_t **pdata, size_t *psize)
{
    JSObject *p;
    JSTypedArray *ta;
    JSArrayBuffer *abuf;

    *pdata = NULL;
    *psize = 0;
    if (JS_VALUE_GET_TAG(obj) != JS_TAG_OBJECT)
        return false;
    p = JS_VALUE_GET_OBJ(obj);
    if (is_typed_array(p->class_id)) {
        *pdata = p->u.array.u.ptr;
        *psize = (size_t)p->u.array.count << typed_array_size_log2(p->class_id);
    } else if (p->class_id == JS_CLASS_DATAVIEW) {
        if (!dataview_is_oob(p)) {
            ta = p->u.typed_array;
            abuf = ta->buffer->u.array_buffer;
            *pdata = abuf->data + ta->offset;
            *psize = ta->track_rab ? abuf->byte_length - ta->offset : ta->length;
        }
    } else if (p->class_id == JS_CLASS_ARRAY_BUFFER || p->class_id == JS_CLASS_SHARED_ARRAY_BUFFER) {
        *pdata = p->u.array_buffer->data;
        *psize = p->u.array_buffer->byte_length;
    } else {
        return false;
    }
    return true;
}

int JS_IsLengthTrackingView(JSValueConst obj)
{
    JSClassID class_id = JS_GetClassID(obj);
    JSObject *p;

    if (!is_typed_array(class_id) && class_id != JS_CLASS_DATAVIEW)
        return -1;
    p = JS_VALUE_GET_OBJ(obj);
    if (class_id == JS_CLASS_DATAVIEW ? dataview_is_oob(p) : typed_array_is_oob(p))
        return -1;
    return p->u.typed_array->track_rab;
}

struct JSAtomicsWaiter *JS_AddAtomicsWaiter(JSRuntime *rt, void *ptr, const void *expected, size_t size,
                                            void (*wake)(void *opaque), void *opaque)
{
    JSAtomicsWaiter *waiter = NULL;

    js_mutex_lock(&js_atomics_mutex);
    if (!memcmp(ptr, expected, size))
        waiter = js_malloc_rt(rt, sizeof(*waiter));
    if (waiter) {
        *waiter = (JSAtomicsWaiter){.linked = true, .ptr = ptr, .wake = wake, .opaque = opaque};
        list_add_tail(&waiter->link, &js_atomics_waiter_list);
    }
    js_mutex_unlock(&js_atomics_mutex);
    return waiter;
}

bool JS_RemoveAtomicsWaiter(JSRuntime *rt, struct JSAtomicsWaiter *waiter)
{
    bool was_notified;

    js_mutex_lock(&js_atomics_mutex);
    was_notified = !waiter->linked;
    if (waiter->linked)
        list_del(&waiter->link);
    js_mutex_unlock(&js_atomics_mutex);
    js_free_rt(rt, waiter);
    return was_notified;
}
