/* `caller` and `arguments` of a sloppy-mode function, which describe its innermost active call. */

/* Whether 'sf' is the frame of a script, or of a built-in function that V8 runs without one. */
static bool js_is_transparent_frame(JSStackFrame *sf)
{
    JSFunctionBytecode *b = JS_GetFunctionBytecode(sf->cur_func);

    if (b)
        return b->func_name == JS_ATOM__eval_;
    if (JS_GetClassID(sf->cur_func) != JS_CLASS_C_FUNCTION)
        return false;
    JSCFunctionType function = JS_VALUE_GET_OBJ(sf->cur_func)->u.cfunc.c_function;
    return function.generic == js_function_call || function.generic == js_reflect_apply ||
           function.generic_magic == js_function_apply;
}

static JSValue js_get_legacy_function_property(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv,
                                               int name)
{
    JSFunctionBytecode *b = JS_GetFunctionBytecode(this_val);
    JSStackFrame *sf = ctx->rt->current_stack_frame;
    JSValue result = js_throw_type_error(ctx, this_val, 0, NULL), *values;

    if (JS_IsException(result))
        return JS_EXCEPTION;
    while (sf && !js_same_value(ctx, sf->cur_func, this_val))
        sf = sf->prev_frame;
    if (!sf)
        return JS_NULL;
    if (name == JS_ATOM_caller) {
        do
            sf = sf->prev_frame;
        while (sf && js_is_transparent_frame(sf));
        b = sf ? JS_GetFunctionBytecode(sf->cur_func) : NULL;
        return b && !b->is_strict_mode ? js_dup(sf->cur_func) : JS_NULL;
    }
    values = js_malloc(ctx, sizeof(*values) * (sf->arg_count + 1));
    if (!values)
        return JS_EXCEPTION;
    /* The frame may own the named arguments, whose entries in 'argv' are then stale. */
    for (int i = 0; i < sf->arg_count; i++)
        values[i] = i < b->arg_count ? sf->arg_buf[i] : sf->argv[i];
    result = js_build_arguments(ctx, sf->arg_count, vc(values));
    js_free(ctx, values);
    return result;
}

/* Defines 'name', which is `caller` or `arguments`, on Function.prototype. */
static int js_define_legacy_function_property(JSContext *ctx, JSAtom name)
{
    JSValue getter =
        JS_NewCFunctionMagic(ctx, js_get_legacy_function_property,
                             name == JS_ATOM_caller ? "get caller" : "get arguments", 0, JS_CFUNC_generic_magic, name);

    if (JS_IsException(getter))
        return -1;
    return JS_DefinePropertyGetSet(ctx, ctx->function_proto, name, getter, js_dup(ctx->throw_type_error),
                                   JS_PROP_CONFIGURABLE);
}
