/* Atomics: the validation of arguments, store(), and waitAsync(), for which the embedder does the waiting. */

static JSObject *js_atomics_get_buf(JSContext *ctx, JSValueConst obj, JSValueConst idx_val, JSArrayBuffer **pabuf,
                                    uint64_t *pindex, int access)
{
    JSObject *p;
    JSTypedArray *ta;
    JSArrayBuffer *abuf;
    uint64_t idx;
    bool err;

    if (JS_VALUE_GET_TAG(obj) != JS_TAG_OBJECT)
        goto fail;
    p = JS_VALUE_GET_OBJ(obj);
    if (access > 0)
        err = (p->class_id != JS_CLASS_INT32_ARRAY && p->class_id != JS_CLASS_BIG_INT64_ARRAY);
    else
        err = !(p->class_id >= JS_CLASS_INT8_ARRAY && p->class_id <= JS_CLASS_BIG_UINT64_ARRAY);
    if (err) {
    fail:
        JS_ThrowTypeError(ctx, "integer TypedArray expected");
        return NULL;
    }
    ta = p->u.typed_array;
    abuf = ta->buffer->u.array_buffer;
    if (!abuf->shared && access == 2) {
        JS_ThrowTypeError(ctx, "not a SharedArrayBuffer TypedArray");
        return NULL;
    }
    if (access == JS_ATOMICS_WRITE && abuf->immutable) {
        JS_ThrowTypeErrorImmutableArrayBuffer(ctx);
        return NULL;
    }
    if (typed_array_is_oob(p)) {
        JS_ThrowTypeErrorArrayBufferOOB(ctx);
        return NULL;
    }
    /* The conversions may resize the buffer, so a caller checks the index again after the last of them. */
    uint32_t length = p->u.array.count;
    if (JS_ToIndex(ctx, &idx, idx_val)) {
        return NULL;
    }
    if (idx >= length) {
        JS_ThrowRangeError(ctx, "out-of-bound access");
        return NULL;
    }
    if (pabuf)
        *pabuf = abuf;
    *pindex = idx;
    return p;
}

/* Throws for an index that was valid until a conversion shrank or detached the buffer of 'array'. */
static JSValue js_throw_stale_atomic_index(JSContext *ctx, JSObject *array)
{
    return typed_array_is_oob(array) ? JS_ThrowTypeErrorArrayBufferOOB(ctx)
                                     : JS_ThrowRangeError(ctx, "out-of-bound access");
}

static JSWaitAsyncFunction *js_start_async_wait;

void JS_SetWaitAsyncFunction(JSWaitAsyncFunction *start_wait)
{
    js_start_async_wait = start_wait;
}

static JSValue js_atomics_waitAsync(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    uint64_t index;
    JSObject *array = js_atomics_get_buf(ctx, argv[0], argv[1], NULL, &index, 2);
    JSValue expected, value = JS_EXCEPTION, promise, resolving_functions[2], result = JS_EXCEPTION;
    double timeout;

    if (!array)
        return JS_EXCEPTION;
    expected = array->class_id == JS_CLASS_BIG_INT64_ARRAY ? JS_ToBigInt(ctx, argv[2]) : JS_ToNumber(ctx, argv[2]);
    if (!JS_IsException(expected) && !JS_ToFloat64(ctx, &timeout, argv[3]) &&
        !JS_IsException(promise = JS_NewPromiseCapability(ctx, resolving_functions))) {
        value = js_start_async_wait(
            (JSValueConst[]){argv[0], js_int64(index), expected, js_float64(timeout), resolving_functions[0]});
        if (JS_IsUndefined(value))
            value = js_dup(promise);
        JS_FreeValue(ctx, promise);
        JS_FreeValue(ctx, resolving_functions[0]);
        JS_FreeValue(ctx, resolving_functions[1]);
    }
    if (!JS_IsException(value))
        result = JS_NewObject(ctx);
    if (!JS_IsException(result) &&
        (JS_DefinePropertyValue(ctx, result, JS_ATOM_async, js_bool(JS_IsObject(value)), JS_PROP_C_W_E) < 0 ||
         JS_DefinePropertyValue(ctx, result, JS_ATOM_value, js_dup(value), JS_PROP_C_W_E) < 0))
        set_value(ctx, &result, JS_EXCEPTION);
    JS_FreeValue(ctx, expected);
    JS_FreeValue(ctx, value);
    return result;
}

static JSValue js_atomics_store(JSContext *ctx, JSValueConst this_obj, int argc, JSValueConst *argv)
{
    int size_log2;
    uint64_t idx;
    void *ptr;
    JSObject *p;
    JSValue ret;

    p = js_atomics_get_buf(ctx, argv[0], argv[1], NULL, &idx, JS_ATOMICS_WRITE);
    if (!p)
        return JS_EXCEPTION;
    size_log2 = typed_array_size_log2(p->class_id);
    if (size_log2 == 3) {
        int64_t v64;
        ret = JS_ToBigIntFree(ctx, js_dup(argv[2]));
        if (JS_IsException(ret))
            return ret;
        if (JS_ToBigInt64(ctx, &v64, ret)) {
            JS_FreeValue(ctx, ret);
            return JS_EXCEPTION;
        }
        /* check if an evil .valueOf has resized or detached the array */
        if (idx >= p->u.array.count) {
            JS_FreeValue(ctx, ret);
            return js_throw_stale_atomic_index(ctx, p);
        }
        ptr = p->u.array.u.uint8_ptr + ((uintptr_t)idx << size_log2);
        atomic_store((_Atomic uint64_t *)ptr, v64);
    } else {
        uint32_t v;
        /* XXX: spec, would be simpler to return the written value */
        ret = JS_ToIntegerFree(ctx, js_dup(argv[2]));
        if (JS_IsException(ret))
            return ret;
        if (JS_ToUint32(ctx, &v, ret)) {
            JS_FreeValue(ctx, ret);
            return JS_EXCEPTION;
        }
        /* check if an evil .valueOf has resized or detached the array */
        if (idx >= p->u.array.count) {
            JS_FreeValue(ctx, ret);
            return js_throw_stale_atomic_index(ctx, p);
        }
        ptr = p->u.array.u.uint8_ptr + ((uintptr_t)idx << size_log2);
        switch (size_log2) {
        case 0:
            atomic_store((_Atomic uint8_t *)ptr, v);
            break;
        case 1:
            atomic_store((_Atomic uint16_t *)ptr, v);
            break;
        case 2:
            atomic_store((_Atomic uint32_t *)ptr, v);
            break;
        default:
            abort();
        }
    }
    return ret;
}
