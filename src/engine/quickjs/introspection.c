/* Reads an object's class, named keys and internal values for util.inspect, without running any script. */

JSValue JS_GetClassLabel(JSContext *ctx, JSValueConst val)
{
    JSObject *p;
    JSAtom name;

    if (JS_VALUE_GET_TAG(val) != JS_TAG_OBJECT)
        return JS_UNDEFINED;
    p = JS_VALUE_GET_OBJ(val);
    if (p->class_id == JS_CLASS_MODULE_NS)
        name = JS_ATOM_Module;
    else if (p->class_id == JS_CLASS_PROXY)
        name = JS_ATOM_Proxy;
    else if (p->class_id == JS_CLASS_BYTECODE_FUNCTION && p->is_constructor &&
             !p->u.func.function_bytecode->has_prototype)
        name = JS_ATOM_class;
    else
        name = ctx->rt->class_array[p->class_id].class_name;
    return JS_AtomToString(ctx, name);
}

/* Takes `val` over. Frees `*list` and makes it an exception if it cannot grow. */
static void js_list_append(JSContext *ctx, JSValue *list, JSValue val)
{
    if (JS_IsException(*list)) {
        JS_FreeValue(ctx, val);
    } else if (add_fast_array_element(ctx, JS_VALUE_GET_OBJ(*list), val, JS_PROP_THROW) < 0) {
        JS_FreeValue(ctx, *list);
        *list = JS_EXCEPTION;
    }
}

JSValue JS_GetNamedKeys(JSContext *ctx, JSValueConst val, bool with_hidden)
{
    JSValue list = JS_NewArray(ctx);
    JSShape *sh;
    JSShapeProperty *prs;
    uint32_t index;
    int i, pass;

    if (JS_VALUE_GET_TAG(val) != JS_TAG_OBJECT)
        return list;
    sh = JS_VALUE_GET_OBJ(val)->shape;
    for (pass = 0; pass < 2; pass++) {
        for (i = 0, prs = get_shape_prop(sh); i < sh->prop_count; i++, prs++) {
            if (prs->atom == JS_ATOM_NULL || !(with_hidden || (prs->flags & JS_PROP_ENUMERABLE)))
                continue;
            if (JS_AtomGetKind(ctx, prs->atom) != (pass ? JS_ATOM_KIND_SYMBOL : JS_ATOM_KIND_STRING))
                continue;
            if (!JS_AtomIsArrayIndex(ctx, &index, prs->atom))
                js_list_append(ctx, &list, JS_AtomToValue(ctx, prs->atom));
        }
    }
    return list;
}

JSValue JS_GetInternalValues(JSContext *ctx, JSValueConst val, uint32_t limit)
{
    JSValue list = JS_NewArray(ctx);
    JSIteratorKindEnum kind = JS_ITERATOR_KIND_KEY_AND_VALUE;
    JSMapRecord *mr = NULL;
    JSMapIteratorData *it;
    JSProxyData *proxy;
    JSMapState *s;
    JSObject *p;
    struct list_head *el;
    bool is_set;

    if (JS_VALUE_GET_TAG(val) != JS_TAG_OBJECT)
        return list;
    p = JS_VALUE_GET_OBJ(val);
    switch (p->class_id) {
    case JS_CLASS_PROXY:
        proxy = p->u.opaque;
        js_list_append(ctx, &list, proxy->is_revoked ? JS_NULL : js_dup(proxy->target));
        js_list_append(ctx, &list, proxy->is_revoked ? JS_NULL : js_dup(proxy->handler));
        return list;
    case JS_CLASS_PROMISE:
        js_list_append(ctx, &list, js_int32(JS_PromiseState(ctx, val)));
        js_list_append(ctx, &list, JS_PromiseResult(ctx, val));
        return list;
    case JS_CLASS_MAP_ITERATOR:
    case JS_CLASS_SET_ITERATOR:
        it = p->u.map_iterator_data;
        kind = it->kind;
        js_list_append(ctx, &list, js_bool(kind == JS_ITERATOR_KIND_KEY_AND_VALUE));
        if (JS_IsUndefined(it->obj))
            return list;
        mr = it->cur_record;
        p = JS_VALUE_GET_OBJ(it->obj);
        break;
    case JS_CLASS_SET:
    case JS_CLASS_WEAKSET:
        kind = JS_ITERATOR_KIND_KEY;
        break;
    case JS_CLASS_MAP:
    case JS_CLASS_WEAKMAP:
        break;
    default:
        return list;
    }
    is_set = p->class_id == JS_CLASS_SET || p->class_id == JS_CLASS_WEAKSET;
    s = p->u.map_state;
    for (el = mr ? mr->link.next : s->records.next; el != &s->records && limit > 0; el = el->next) {
        mr = list_entry(el, JSMapRecord, link);
        if (mr->empty)
            continue;
        limit--;
        if (kind != JS_ITERATOR_KIND_VALUE)
            js_list_append(ctx, &list, js_dup(mr->key));
        if (kind != JS_ITERATOR_KIND_KEY)
            js_list_append(ctx, &list, js_dup(is_set ? mr->key : mr->value));
    }
    return list;
}
