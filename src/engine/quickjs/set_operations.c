/* The methods of Set whose result starts as a copy of `this`. */

typedef enum { JS_SET_UNION, JS_SET_DIFFERENCE, JS_SET_SYMMETRIC_DIFFERENCE } JSSetOperation;

static JSValue js_copy_set(JSContext *ctx, JSMapState *source)
{
    JSValue copy = js_map_constructor(ctx, JS_UNDEFINED, 0, NULL, MAGIC_SET);
    struct list_head *el;

    if (JS_IsException(copy))
        return JS_EXCEPTION;
    list_for_each(el, &source->records) {
        JSMapRecord *record = list_entry(el, JSMapRecord, link);
        if (record->empty)
            continue;
        record = map_add_record(ctx, JS_GetOpaque(copy, JS_CLASS_SET), record->key, record->hash);
        if (!record) {
            JS_FreeValue(ctx, copy);
            return JS_EXCEPTION;
        }
        record->value = JS_UNDEFINED;
    }
    return copy;
}

/* Returns a copy of 'set' without the elements for which 'has' of 'other' returns true. */
static JSValue js_subtract_by_lookup(JSContext *ctx, JSMapState *set, JSValueConst other, JSValueConst has)
{
    JSValue result = js_copy_set(ctx, set);
    JSMapState *copy = JS_GetOpaque(result, JS_CLASS_SET);
    struct list_head *el, *next;

    if (!copy)
        return JS_EXCEPTION;
    list_for_each_safe(el, next, &copy->records) {
        JSMapRecord *record = list_entry(el, JSMapRecord, link);
        int is_shared = JS_ToBoolFree(ctx, JS_Call(ctx, has, other, 1, vc(&record->key)));
        if (is_shared < 0) {
            JS_FreeValue(ctx, result);
            return JS_EXCEPTION;
        }
        if (is_shared)
            map_delete_record(ctx->rt, copy, record);
    }
    return result;
}

static JSValue js_combine_sets(JSContext *ctx, JSValueConst this_val, JSValueConst other, JSSetOperation operation)
{
    JSMapState *set = JS_GetOpaque2(ctx, this_val, JS_CLASS_SET);
    JSValue has, keys, iterator = JS_UNDEFINED, next = JS_UNDEFINED, result = JS_EXCEPTION;
    uint64_t other_size;
    int is_done;

    if (!set || js_setlike_get_props(ctx, other, &other_size, &has, &keys) < 0)
        return JS_EXCEPTION;
    if (operation == JS_SET_DIFFERENCE && set->record_count <= other_size) {
        result = js_subtract_by_lookup(ctx, set, other, has);
        goto done;
    }
    /* keys() may change 'set': difference() copies it before that call, and the others after it */
    if (operation == JS_SET_DIFFERENCE && JS_IsException(result = js_copy_set(ctx, set)))
        goto done;
    iterator = JS_GetIterator2(ctx, other, keys);
    next = JS_IsException(iterator) ? JS_EXCEPTION : JS_GetProperty(ctx, iterator, JS_ATOM_next);
    if (JS_IsException(next))
        set_value(ctx, &result, JS_EXCEPTION);
    else if (operation != JS_SET_DIFFERENCE)
        result = js_copy_set(ctx, set);
    while (!JS_IsException(result)) {
        JSValue key = JS_IteratorNext(ctx, iterator, next, 0, NULL, &is_done), status;
        if (JS_IsException(key))
            status = JS_EXCEPTION;
        else if (is_done)
            break;
        else if (operation == JS_SET_DIFFERENCE || (operation == JS_SET_SYMMETRIC_DIFFERENCE &&
                                                    map_find_record(ctx, set, map_normalize_key_const(ctx, key))))
            status = js_map_delete(ctx, result, 1, vc(&key), MAGIC_SET);
        else
            status = js_map_set(ctx, result, 1, vc(&key), MAGIC_SET);
        if (JS_IsException(status))
            set_value(ctx, &result, JS_EXCEPTION);
        JS_FreeValue(ctx, status);
        JS_FreeValue(ctx, key);
    }
done:
    JS_FreeValue(ctx, has);
    JS_FreeValue(ctx, keys);
    JS_FreeValue(ctx, iterator);
    JS_FreeValue(ctx, next);
    return result;
}

static JSValue js_set_union(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    return js_combine_sets(ctx, this_val, argv[0], JS_SET_UNION);
}

static JSValue js_set_difference(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    return js_combine_sets(ctx, this_val, argv[0], JS_SET_DIFFERENCE);
}

static JSValue js_set_symmetricDifference(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    return js_combine_sets(ctx, this_val, argv[0], JS_SET_SYMMETRIC_DIFFERENCE);
}
