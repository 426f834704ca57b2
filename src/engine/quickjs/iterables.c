/* Built-in functions that consume or wrap an iterator. One is closed after any exception but its own. */

static JSValue js_array_from(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    // from(items, mapfn = void 0, this_arg = void 0)
    JSValueConst items = argv[0], mapfn, this_arg;
    JSValueConst args[2];
    JSValue stack[2];
    JSValue iter, r, v, v2, arrayLike;
    int64_t k, len;
    int done, mapping;

    mapping = false;
    iter = JS_UNDEFINED;
    mapfn = JS_UNDEFINED;
    this_arg = JS_UNDEFINED;
    r = JS_UNDEFINED;
    arrayLike = JS_UNDEFINED;
    stack[0] = JS_UNDEFINED;
    stack[1] = JS_UNDEFINED;

    if (argc > 1) {
        mapfn = argv[1];
        if (!JS_IsUndefined(mapfn)) {
            if (check_function(ctx, mapfn))
                goto exception;
            mapping = 1;
            if (argc > 2)
                this_arg = argv[2];
        }
    }
    iter = JS_GetProperty(ctx, items, JS_ATOM_Symbol_iterator);
    if (JS_IsException(iter))
        goto exception;
    if (!JS_IsUndefined(iter) && !JS_IsNull(iter)) {
        if (!JS_IsFunction(ctx, iter)) {
            js_throw_not_iterable(ctx, items);
            goto exception;
        }
        if (JS_IsConstructor(ctx, this_val))
            r = JS_CallConstructor(ctx, this_val, 0, NULL);
        else
            r = JS_NewArray(ctx);
        if (JS_IsException(r))
            goto exception;
        stack[0] = JS_GetIterator2(ctx, items, iter);
        if (JS_IsException(stack[0]))
            goto exception;
        stack[1] = JS_GetProperty(ctx, stack[0], JS_ATOM_next);
        if (JS_IsException(stack[1]))
            goto exception;
        for (k = mapping ? 0 : js_take_iterated_elements(ctx, r, 0, stack[0], stack[1]);; k++) {
            v = JS_IteratorNext(ctx, stack[0], stack[1], 0, NULL, &done);
            if (JS_IsException(v))
                goto exception;
            if (done)
                break;
            if (mapping) {
                args[0] = v;
                args[1] = js_int32(k);
                v2 = JS_Call(ctx, mapfn, this_arg, 2, args);
                JS_FreeValue(ctx, v);
                v = v2;
                if (JS_IsException(v))
                    goto exception_close;
            }
            if (JS_DefinePropertyValueInt64(ctx, r, k, v, JS_PROP_C_W_E | JS_PROP_THROW) < 0)
                goto exception_close;
        }
    } else {
        arrayLike = JS_ToObject(ctx, items);
        if (JS_IsException(arrayLike))
            goto exception;
        if (js_get_length64(ctx, &len, arrayLike) < 0)
            goto exception;
        v = js_int64(len);
        args[0] = v;
        if (JS_IsConstructor(ctx, this_val)) {
            r = JS_CallConstructor(ctx, this_val, 1, args);
        } else {
            r = js_array_constructor(ctx, JS_UNDEFINED, 1, args);
        }
        JS_FreeValue(ctx, v);
        if (JS_IsException(r))
            goto exception;
        for (k = 0; k < len; k++) {
            v = JS_GetPropertyInt64(ctx, arrayLike, k);
            if (JS_IsException(v))
                goto exception;
            if (mapping) {
                args[0] = v;
                args[1] = js_int32(k);
                v2 = JS_Call(ctx, mapfn, this_arg, 2, args);
                JS_FreeValue(ctx, v);
                v = v2;
                if (JS_IsException(v))
                    goto exception;
            }
            if (JS_DefinePropertyValueInt64(ctx, r, k, v, JS_PROP_C_W_E | JS_PROP_THROW) < 0)
                goto exception;
        }
    }
    if (JS_SetProperty(ctx, r, JS_ATOM_length, js_uint32(k)) < 0)
        goto exception;
    goto done;

exception_close:
    JS_IteratorClose(ctx, stack[0], true);
exception:
    JS_FreeValue(ctx, r);
    r = JS_EXCEPTION;
done:
    JS_FreeValue(ctx, iter);
    JS_FreeValue(ctx, arrayLike);
    JS_FreeValue(ctx, stack[0]);
    JS_FreeValue(ctx, stack[1]);
    return r;
}

/* Appends 'value' to the array that 'groups', a Map or an object without a prototype, has for 'key'. */
static int js_add_to_group(JSContext *ctx, JSValueConst groups, JSValueConst key, JSValueConst value, bool is_map)
{
    JSAtom name = is_map ? JS_ATOM_NULL : JS_ValueToAtom(ctx, key);
    JSValue group, result;

    if (!is_map && name == JS_ATOM_NULL)
        return -1;
    group = is_map ? js_map_get(ctx, groups, 1, &key, 0) : JS_GetProperty(ctx, groups, name);
    if (!JS_IsUndefined(group)) {
        result = js_array_push(ctx, group, 1, &value, 0);
    } else if (JS_IsException(group = js_create_array(ctx, 1, &value))) {
        result = JS_EXCEPTION;
    } else if (is_map) {
        result = js_map_set(ctx, groups, 2, (JSValueConst[]){key, group}, 0);
    } else {
        result =
            JS_DefinePropertyValue(ctx, groups, name, js_dup(group), JS_PROP_C_W_E) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
    }
    JS_FreeAtom(ctx, name);
    JS_FreeValue(ctx, group);
    JS_FreeValue(ctx, result);
    return JS_IsException(result) ? -1 : 0;
}

static JSValue js_group_by(JSContext *ctx, JSValueConst items, JSValueConst callback, bool is_map)
{
    JSValue iterator, next, groups = JS_EXCEPTION;
    int is_done;

    if (check_function(ctx, callback))
        return JS_EXCEPTION;
    iterator = JS_GetIterator(ctx, items, false);
    if (JS_IsException(iterator))
        return JS_EXCEPTION;
    next = JS_GetProperty(ctx, iterator, JS_ATOM_next);
    if (!JS_IsException(next))
        groups = is_map ? js_map_constructor(ctx, JS_UNDEFINED, 0, NULL, 0) : JS_NewObjectProto(ctx, JS_NULL);
    for (int64_t index = 0; !JS_IsException(groups); index++) {
        JSValue value = JS_IteratorNext(ctx, iterator, next, 0, NULL, &is_done), key;
        if (JS_IsException(value))
            set_value(ctx, &groups, JS_EXCEPTION);
        if (JS_IsException(value) || is_done)
            break;
        key = JS_Call(ctx, callback, JS_UNDEFINED, 2, (JSValueConst[]){value, js_int64(index)});
        if (JS_IsException(key) || js_add_to_group(ctx, groups, key, value, is_map)) {
            JS_IteratorClose(ctx, iterator, true);
            set_value(ctx, &groups, JS_EXCEPTION);
        }
        JS_FreeValue(ctx, key);
        JS_FreeValue(ctx, value);
    }
    JS_FreeValue(ctx, iterator);
    JS_FreeValue(ctx, next);
    return groups;
}

static JSValue js_object_groupBy(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    return js_group_by(ctx, argv[0], argv[1], false);
}

static JSValue js_map_groupBy(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    return js_group_by(ctx, argv[0], argv[1], true);
}

/* `next` and `return` of the wrapper from Iterator.from(). They pass no argument, and do not inspect the result. */
static JSValue js_iterator_wrap_next(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv, int magic)
{
    JSIteratorWrapData *wrapper = JS_GetOpaque2(ctx, this_val, JS_CLASS_ITERATOR_WRAP);
    JSValue method;

    if (!wrapper)
        return JS_EXCEPTION;
    method = magic == GEN_MAGIC_NEXT ? js_dup(wrapper->wrapped_next)
                                     : JS_GetProperty(ctx, wrapper->wrapped_iter, JS_ATOM_return);
    if (JS_IsException(method))
        return JS_EXCEPTION;
    if (magic == GEN_MAGIC_RETURN && (JS_IsNull(method) || JS_IsUndefined(method)))
        return js_create_iterator_result(ctx, JS_UNDEFINED, true);
    return JS_CallFree(ctx, method, wrapper->wrapped_iter, 0, NULL);
}

/* Returns the `next` method of flatMap's inner iterator. It is read once, and then kept as the only value in 'buf'. */
static JSValue js_get_inner_next_method(JSContext *ctx, struct JSIteratorHelperData *helper)
{
    if (helper->buf_count == 0) {
        if (js_resize_array(ctx, (void **)&helper->buf, sizeof(*helper->buf), &helper->buf_size, 1))
            return JS_EXCEPTION;
        helper->buf[0] = JS_GetProperty(ctx, helper->inner, JS_ATOM_next);
        helper->buf_count = 1;
    }
    return js_dup(helper->buf[0]);
}

static JSValue js_array_iterator_next(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv, int *pdone,
                                      int magic)
{
    JSArrayIteratorData *it;
    uint32_t len, idx;
    JSValue val, obj;
    JSObject *p;

    it = JS_GetOpaque2(ctx, this_val, JS_CLASS_ARRAY_ITERATOR);
    if (!it)
        goto fail1;
    if (JS_IsUndefined(it->obj))
        goto done;
    idx = it->idx; /* a getter of `length` may call this method */
    p = JS_VALUE_GET_OBJ(it->obj);
    if (is_typed_array(p->class_id)) {
        if (typed_array_is_oob(p)) {
            JS_ThrowTypeErrorArrayBufferOOB(ctx);
            goto fail1;
        }
        len = p->u.array.count;
    } else {
        if (js_get_length32(ctx, &len, it->obj)) {
        fail1:
            *pdone = false;
            return JS_EXCEPTION;
        }
    }
    if (idx >= len) {
        JS_FreeValue(ctx, it->obj);
        it->obj = JS_UNDEFINED;
    done:
        *pdone = true;
        return JS_UNDEFINED;
    }
    it->idx = idx + 1;
    *pdone = false;
    if (it->kind == JS_ITERATOR_KIND_KEY) {
        return js_uint32(idx);
    } else {
        val = JS_GetPropertyUint32(ctx, it->obj, idx);
        if (JS_IsException(val))
            return JS_EXCEPTION;
        if (it->kind == JS_ITERATOR_KIND_VALUE) {
            return val;
        } else {
            JSValueConst args[2];
            JSValue num;
            num = js_uint32(idx);
            args[0] = num;
            args[1] = val;
            obj = js_create_array(ctx, 2, args);
            JS_FreeValue(ctx, val);
            JS_FreeValue(ctx, num);
            return obj;
        }
    }
}

static JSValue js_map_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv, int magic)
{
    JSMapState *s;
    JSValue obj, adder = JS_UNDEFINED, iter = JS_UNDEFINED, next_method = JS_UNDEFINED;
    JSValueConst arr;
    bool is_set, is_weak;

    is_set = magic & MAGIC_SET;
    is_weak = ((magic & MAGIC_WEAK) != 0);
    obj = js_create_from_ctor(ctx, new_target, JS_CLASS_MAP + magic);
    if (JS_IsException(obj))
        return JS_EXCEPTION;
    s = js_mallocz(ctx, sizeof(*s));
    if (!s)
        goto fail;
    init_list_head(&s->records);
    s->is_weak = is_weak;
    JS_SetOpaqueInternal(obj, s);
    s->hash_size = 1;
    s->hash_table = js_malloc(ctx, sizeof(s->hash_table[0]) * s->hash_size);
    if (!s->hash_table)
        goto fail;
    s->hash_table[0] = NULL;
    s->record_count_threshold = 2;

    arr = JS_UNDEFINED;
    if (argc > 0)
        arr = argv[0];
    if (!JS_IsUndefined(arr) && !JS_IsNull(arr)) {
        JSValue item, ret;
        int done;

        adder = JS_GetProperty(ctx, obj, is_set ? JS_ATOM_add : JS_ATOM_set);
        if (JS_IsException(adder))
            goto fail;
        if (!JS_IsFunction(ctx, adder)) {
            JS_ThrowTypeError(ctx, "%s is not a function", is_set ? "set" : "add");
            goto fail;
        }

        iter = JS_GetIterator(ctx, arr, false);
        if (JS_IsException(iter))
            goto fail;
        next_method = JS_GetProperty(ctx, iter, JS_ATOM_next);
        for (;;) {
            item = JS_IsException(next_method) ? JS_EXCEPTION : JS_IteratorNext(ctx, iter, next_method, 0, NULL, &done);
            if (JS_IsException(item))
                set_value(ctx, &iter, JS_UNDEFINED); /* so that it is not closed */
            if (JS_IsException(item))
                goto fail;
            if (done)
                break;
            if (is_set) {
                ret = JS_Call(ctx, adder, obj, 1, vc(&item));
                if (JS_IsException(ret)) {
                    JS_FreeValue(ctx, item);
                    goto fail;
                }
            } else {
                JSValue key, value;
                JSValueConst args[2];
                key = JS_UNDEFINED;
                value = JS_UNDEFINED;
                if (!JS_IsObject(item)) {
                    js_throw(ctx, JS_TYPE_ERROR, "Iterator value %v is not an entry object", item);
                    goto fail1;
                }
                key = JS_GetPropertyUint32(ctx, item, 0);
                if (JS_IsException(key))
                    goto fail1;
                value = JS_GetPropertyUint32(ctx, item, 1);
                if (JS_IsException(value))
                    goto fail1;
                args[0] = key;
                args[1] = value;
                ret = JS_Call(ctx, adder, obj, 2, args);
                if (JS_IsException(ret)) {
                fail1:
                    JS_FreeValue(ctx, item);
                    JS_FreeValue(ctx, key);
                    JS_FreeValue(ctx, value);
                    goto fail;
                }
                JS_FreeValue(ctx, key);
                JS_FreeValue(ctx, value);
            }
            JS_FreeValue(ctx, ret);
            JS_FreeValue(ctx, item);
        }
        JS_FreeValue(ctx, next_method);
        JS_FreeValue(ctx, iter);
        JS_FreeValue(ctx, adder);
    }
    return obj;
fail:
    if (JS_IsObject(iter)) {
        /* close the iterator object, preserving pending exception */
        JS_IteratorClose(ctx, iter, true);
    }
    JS_FreeValue(ctx, next_method);
    JS_FreeValue(ctx, iter);
    JS_FreeValue(ctx, adder);
    JS_FreeValue(ctx, obj);
    return JS_EXCEPTION;
}
