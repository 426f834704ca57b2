/* The numeric keys of a typed array, its constructor and its methods `with` and `set`. */

/* CanonicalNumericIndexString: the number whose string form is 'atom', or undefined. */
static JSValue JS_AtomIsNumericIndex1(JSContext *ctx, JSAtom atom)
{
    JSString *name;
    JSValue number, text;
    bool is_canonical;
    int first;

    if (__JS_AtomIsTaggedInt(atom))
        return js_int32(__JS_AtomToUInt32(atom));
    name = ctx->rt->atom_array[atom];
    if (name->atom_type != JS_ATOM_TYPE_STRING || name->len == 0)
        return JS_UNDEFINED;
    first = string_get(name, 0);
    if (!is_num(first) && first != '-' && first != 'I' && first != 'N')
        return JS_UNDEFINED;
    if (first == '-' && name->len == 2 && string_get(name, 1) == '0')
        return js_float64(-0.0);
    number = JS_ToNumber(ctx, JS_MKPTR(JS_TAG_STRING, name));
    text = JS_IsException(number) ? JS_EXCEPTION : JS_ToString(ctx, number);
    if (JS_IsException(text))
        return JS_EXCEPTION;
    is_canonical = js_string_eq(name, JS_VALUE_GET_STRING(text));
    JS_FreeValue(ctx, text);
    return is_canonical ? number : JS_UNDEFINED;
}

static JSValue js_typed_array_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv,
                                          int classid)
{
    int size_log2 = typed_array_size_log2(classid), alignment_mask = (1 << size_log2) - 1;
    JSObject *source = JS_IsObject(argv[0]) ? JS_VALUE_GET_OBJ(argv[0]) : NULL;
    bool track_rab = false;
    JSValue buffer, obj;
    JSArrayBuffer *abuf;
    uint64_t len = 0, offset = 0;

    if (!source) {
        if (JS_ToIndex(ctx, &len, argv[0])) {
            if (JS_IsNumber(argv[0]))
                js_set_message(ctx, "Invalid typed array length: %v", argv[0]);
            return JS_EXCEPTION;
        }
        if (len > (INT32_MAX >> size_log2))
            return JS_ThrowRangeError(ctx, "Invalid typed array length: %" PRIu64, len);
    } else if (is_typed_array(source->class_id)) {
        return js_typed_array_constructor_ta(ctx, new_target, argv[0], classid, source->u.array.count);
    } else if (source->class_id != JS_CLASS_ARRAY_BUFFER && source->class_id != JS_CLASS_SHARED_ARRAY_BUFFER) {
        return js_typed_array_constructor_obj(ctx, new_target, argv[0], classid);
    }
    obj = js_create_from_ctor(ctx, new_target, classid);
    if (JS_IsException(obj))
        return JS_EXCEPTION;
    if (!source) {
        buffer = js_array_buffer_constructor1(ctx, JS_UNDEFINED, len << size_log2, NULL);
        goto initialize;
    }
    buffer = JS_EXCEPTION;
    if (JS_ToIndex(ctx, &offset, argv[1]))
        goto initialize;
    if (offset & alignment_mask) {
        js_throw(ctx, JS_RANGE_ERROR, "start offset of %n should be a multiple of %d", 1 << size_log2);
        goto initialize;
    }
    if (JS_ToIndex(ctx, &len, argv[2]))
        goto initialize;
    /* No JavaScript runs from here on, so the buffer keeps its length. */
    abuf = source->u.array_buffer;
    track_rab = JS_IsUndefined(argv[2]) && array_buffer_is_resizable(abuf);
    if (JS_IsUndefined(argv[2]))
        len = (abuf->byte_length - offset) >> size_log2;
    if (abuf->detached)
        JS_ThrowTypeErrorDetachedArrayBuffer(ctx);
    else if (offset > abuf->byte_length)
        js_throw(ctx, JS_RANGE_ERROR, "Start offset %v is outside the bounds of the buffer", js_int64(offset));
    else if (JS_IsUndefined(argv[2]) && !track_rab && (abuf->byte_length & alignment_mask))
        js_throw(ctx, JS_RANGE_ERROR, "byte length of %n should be a multiple of %d", 1 << size_log2);
    else if (offset + (len << size_log2) > abuf->byte_length)
        js_throw(ctx, JS_RANGE_ERROR, "Invalid typed array length: %v", js_int64(len));
    else
        buffer = js_dup(argv[0]);
initialize:
    if (JS_IsException(buffer) || typed_array_init(ctx, obj, buffer, offset, len, track_rab))
        set_value(ctx, &obj, JS_EXCEPTION);
    return obj;
}

static JSValue js_typed_array_with(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSObject *source = get_typed_array(ctx, this_val);
    JSValue value, result;
    uint32_t length, copied_count;
    int64_t index;

    if (!source)
        return JS_EXCEPTION;
    if (typed_array_is_oob(source))
        return JS_ThrowTypeErrorArrayBufferOOB(ctx);
    length = source->u.array.count;
    if (JS_ToInt64Sat(ctx, &index, argv[0]))
        return JS_EXCEPTION;
    if (index < 0)
        index += length;
    if (source->class_id == JS_CLASS_BIG_INT64_ARRAY || source->class_id == JS_CLASS_BIG_UINT64_ARRAY)
        value = JS_ToBigInt(ctx, argv[1]);
    else
        value = JS_ToNumber(ctx, argv[1]);
    if (JS_IsException(value))
        return JS_EXCEPTION;
    /* The conversions may have resized or detached the buffer. An element that is gone reads as undefined. */
    if (index < 0 || index >= source->u.array.count)
        result = JS_ThrowRangeError(ctx, "Invalid typed array index");
    else
        result =
            js_typed_array_constructor(ctx, JS_UNDEFINED, 1, (JSValueConst[]){js_uint32(length)}, source->class_id);
    copied_count = min_uint32(length, source->u.array.count);
    if (!JS_IsException(result) && copied_count > 0)
        memcpy(JS_VALUE_GET_OBJ(result)->u.array.u.ptr, source->u.array.u.ptr,
               (size_t)copied_count << typed_array_size_log2(source->class_id));
    for (uint32_t i = copied_count; i < length && !JS_IsException(result); i++) {
        if (JS_SetPropertyUint32(ctx, result, i, JS_UNDEFINED) < 0)
            set_value(ctx, &result, JS_EXCEPTION);
    }
    if (!JS_IsException(result) && JS_SetPropertyInt64(ctx, result, index, js_dup(value)) < 0)
        set_value(ctx, &result, JS_EXCEPTION);
    JS_FreeValue(ctx, value);
    return result;
}

static JSValue js_typed_array_set_internal(JSContext *ctx, JSValueConst dst, JSValueConst src, JSValueConst off)
{
    JSObject *p;
    JSObject *src_p;
    uint32_t i;
    int64_t dst_len, src_len, offset;
    JSValue val, src_obj = JS_UNDEFINED;

    p = get_typed_array(ctx, dst);
    if (!p)
        goto fail;
    if (typed_array_is_immutable(p)) {
        JS_ThrowTypeErrorImmutableArrayBuffer(ctx);
        goto fail;
    }
    if (JS_ToInt64Sat(ctx, &offset, off))
        goto fail;
    if (offset < 0)
        goto range_error;
    if (typed_array_is_oob(p)) {
    detached:
        JS_ThrowTypeErrorArrayBufferOOB(ctx);
        goto fail;
    }
    dst_len = p->u.array.count;
    src_obj = JS_ToObject(ctx, src);
    if (JS_IsException(src_obj))
        goto fail;
    src_p = JS_VALUE_GET_OBJ(src_obj);
    if (is_typed_array(src_p->class_id)) {
        JSTypedArray *dest_ta = p->u.typed_array;
        JSArrayBuffer *dest_abuf = dest_ta->buffer->u.array_buffer;
        JSTypedArray *src_ta = src_p->u.typed_array;
        JSArrayBuffer *src_abuf = src_ta->buffer->u.array_buffer;
        int shift = typed_array_size_log2(p->class_id);

        if (typed_array_is_oob(src_p))
            goto detached;

        src_len = src_p->u.array.count;
        if (offset > dst_len - src_len)
            goto range_error;

        /* copying between typed objects */
        if (src_p->class_id == p->class_id) {
            /* same type, use memmove */
            memmove(dest_abuf->data + dest_ta->offset + (offset << shift), src_abuf->data + src_ta->offset,
                    src_len << shift);
            goto done;
        }
        if (dest_abuf->data == src_abuf->data) {
            /* copying between the same buffer using different types of mappings
               requires a temporary buffer */
            set_value(ctx, &src_obj,
                      js_typed_array_constructor_ta(ctx, JS_UNDEFINED, src_obj, src_p->class_id, src_len));
            if (JS_IsException(src_obj))
                goto fail;
        }
        /* otherwise, default behavior is slow but correct */
    } else {
        // can change |dst| as a side effect; per spec,
        // perform the range check against its old length
        if (js_get_length64(ctx, &src_len, src_obj))
            goto fail;
        if (offset > dst_len - src_len) {
        range_error:
            JS_ThrowRangeError(ctx, "offset is out of bounds");
            goto fail;
        }
    }
    for (i = js_copy_numbers(ctx, dst, offset, src_obj, src_len); i < src_len; i++) {
        val = JS_GetPropertyUint32(ctx, src_obj, i);
        if (JS_IsException(val))
            goto fail;
        // Per spec: detaching the TA mid-iteration is allowed and should
        // not throw an exception. Because iteration over the source array is
        // observable, we cannot bail out early when the TA is first detached.
        if (JS_SetPropertyUint32(ctx, dst, offset + i, val) < 0) {
            goto fail;
        }
    }
done:
    JS_FreeValue(ctx, src_obj);
    return JS_UNDEFINED;
fail:
    JS_FreeValue(ctx, src_obj);
    return JS_EXCEPTION;
}
