/* The `stack` property of errors: an own accessor that formats the recorded frames when it is first read. */

/* What Error.prepareStackTrace is at first, so that a replacement can call it. */
static JSValue js_error_prepare_stack_trace(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    StringBuffer out;
    uint32_t count;

    if (js_get_length32(ctx, &count, argv[1]))
        return JS_EXCEPTION;
    string_buffer_init(ctx, &out, 512);
    if (string_buffer_concat_value_free(&out, js_error_toString(ctx, argv[0], 0, NULL)))
        goto fail;
    for (uint32_t i = 0; i < count; i++) {
        string_buffer_puts8(&out, "\n    at ");
        if (string_buffer_concat_value_free(&out, JS_GetPropertyUint32(ctx, argv[1], i)))
            goto fail;
    }
    return string_buffer_end(&out);
fail:
    string_buffer_free(&out);
    return JS_EXCEPTION;
}

/* A script's Error.prepareStackTrace, or undefined. */
static JSValue js_get_stack_hook(JSContext *ctx)
{
    JSAtom *patom = &ctx->rt->prepare_stack_trace_atom;
    JSValue hook;

    js_peek_error_setting(ctx, patom, "prepareStackTrace");
    if (!JS_IsObject(ctx->error_ctor))
        return JS_UNDEFINED;
    hook = JS_GetProperty(ctx, ctx->error_ctor, *patom);
    if (!JS_IsException(hook) &&
        (!JS_IsFunction(ctx, hook) || JS_IsCFunction(ctx, hook, js_error_prepare_stack_trace, 0)))
        set_value(ctx, &hook, JS_UNDEFINED);
    return hook;
}

static JSValue js_format_stack(JSContext *ctx, JSValueConst obj, JSStackTrace *trace)
{
    JSRuntime *rt = ctx->rt;
    JSValue ret, hook = JS_UNDEFINED;
    StringBuffer out;

    if (!rt->in_prepare_stack_trace) {
        /* the first realm's hook serves those that have none */
        JSContext *first = list_entry(rt->context_list.next, JSContext, link);
        hook = js_get_stack_hook(ctx);
        if (JS_IsUndefined(hook) && first != ctx)
            hook = js_get_stack_hook(first);
        if (JS_IsException(hook))
            return hook;
    }
    if (!JS_IsUndefined(hook)) {
        JSValue args[] = {unsafe_unconst(obj), js_new_callsites(ctx, trace)};
        rt->in_prepare_stack_trace = true;
        ret = JS_IsException(args[1]) ? JS_EXCEPTION : JS_Call(ctx, hook, ctx->error_ctor, 2, vc(args));
        rt->in_prepare_stack_trace = false;
        JS_FreeValue(ctx, args[1]);
        JS_FreeValue(ctx, hook);
        return ret;
    }
    string_buffer_init(ctx, &out, 512);
    if (string_buffer_concat_value_free(&out, js_error_toString(ctx, obj, 0, NULL))) {
        string_buffer_free(&out);
        return JS_EXCEPTION;
    }
    for (int i = 0; trace && i < trace->count; i++) {
        string_buffer_puts8(&out, "\n    at ");
        js_put_site(&out, &trace->sites[i]);
    }
    return string_buffer_end(&out);
}

/* Where the value of `stack` is kept: in an error's data, or else under a private name. */
static JSValue *js_find_stack_slot(JSRuntime *rt, JSObject *p)
{
    JSProperty *pr;

    if (p->class_id == JS_CLASS_ERROR)
        return &p->u.object_data;
    if (rt->stack_slot_atom && find_own_property(&pr, p, rt->stack_slot_atom))
        return &pr->u.value;
    return NULL;
}

static JSObject *js_find_stack_holder(JSRuntime *rt, JSValueConst obj)
{
    JSObject *p = JS_IsObject(obj) ? JS_VALUE_GET_OBJ(obj) : NULL;

    while (p && !js_find_stack_slot(rt, p))
        p = p->shape->proto;
    return p;
}

static JSValue js_error_get_stack(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSObject *p = js_find_stack_holder(ctx->rt, this_val);
    JSValue holder, slot, ret;
    JSStackTrace *trace;

    if (!p)
        return JS_UNDEFINED;
    slot = js_dup(*js_find_stack_slot(ctx->rt, p));
    trace = JS_GetOpaque(slot, JS_CLASS_CALL_SITE);
    if (trace ? !trace->is_pending : JS_VALUE_GET_TAG(slot) != JS_TAG_CATCH_OFFSET)
        return slot;
    holder = js_dup(JS_MKPTR(JS_TAG_OBJECT, p));
    ret = js_format_stack(ctx, holder, trace);
    if (!JS_IsException(ret))
        set_value(ctx, js_find_stack_slot(ctx->rt, p), js_dup(ret));
    JS_FreeValue(ctx, holder);
    JS_FreeValue(ctx, slot);
    return ret;
}

static JSValue js_error_set_stack(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSObject *p = js_find_stack_holder(ctx->rt, this_val);

    if (p)
        set_value(ctx, js_find_stack_slot(ctx->rt, p), js_dup(argv[0]));
    return JS_UNDEFINED;
}

/* Defines `stack` on `obj`, and takes `val` over as its value. */
static int js_set_stack_slot(JSContext *ctx, JSValueConst obj, JSValue val)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);
    JSValue *slot;
    JSProperty *pr;
    JSShapeProperty *prs;

    if (JS_IsException(val))
        return -1;
    if (!JS_IsObject(ctx->error_stack_setter)) {
        set_value(ctx, &ctx->error_stack_getter, JS_NewCFunction(ctx, js_error_get_stack, "", 0));
        if (!JS_IsException(ctx->error_stack_getter))
            ctx->error_stack_setter = JS_NewCFunction(ctx, js_error_set_stack, "", 1);
        if (!JS_IsObject(ctx->error_stack_setter))
            goto fail;
    }
    prs = find_own_property(&pr, p, JS_ATOM_stack);
    if (!(prs && js_property_holds(prs, pr, ctx->error_stack_getter)) &&
        JS_DefineProperty(ctx, obj, JS_ATOM_stack, JS_UNDEFINED, ctx->error_stack_getter, ctx->error_stack_setter,
                          JS_PROP_HAS_GET | JS_PROP_HAS_SET | JS_PROP_HAS_ENUMERABLE | JS_PROP_HAS_CONFIGURABLE |
                              JS_PROP_CONFIGURABLE | JS_PROP_THROW) < 0)
        goto fail;
    slot = js_find_stack_slot(ctx->rt, p);
    if (slot) {
        set_value(ctx, slot, val);
        return 0;
    }
    pr = add_property(ctx, p, js_private_atom(ctx->rt, &ctx->rt->stack_slot_atom), JS_PROP_C_W_E);
    if (!pr)
        goto fail;
    pr->u.value = val;
    return 0;
fail:
    JS_FreeValue(ctx, val);
    return -1;
}
