/* The constructors Function, AsyncFunction, GeneratorFunction and AsyncGeneratorFunction. */

/* 'head' is the text up to the end of the parameters. The parser refuses a 'body' that closes the function early. */
static JSValue js_evaluate_function_text(JSContext *ctx, JSValueConst head, JSValueConst body)
{
    StringBuffer buffer;
    JSValue text, function;

    string_buffer_init(ctx, &buffer, 0);
    string_buffer_concat_value(&buffer, head);
    string_buffer_puts8(&buffer, "\n) {\n");
    string_buffer_concat_value(&buffer, body);
    string_buffer_puts8(&buffer, "\n})");
    text = string_buffer_end(&buffer);
    function = JS_EvalObject(ctx, ctx->global_obj, text, JS_EVAL_TYPE_INDIRECT | JS_EVAL_FLAG_FUNCTION_BODY, -1);
    JS_FreeValue(ctx, text);
    return function;
}

/* Throws unless the parameters, which start at index 'start' of 'head', parse without the body. */
static int js_check_parameter_text(JSContext *ctx, JSValueConst head, uint32_t start)
{
    JSString *text = JS_VALUE_GET_STRING(head);

    for (uint32_t i = start; i < text->len; i++) {
        int c = string_get(text, i);
        if (c == ',' || c == ' ' || lre_js_is_ident_next(c))
            continue;
        JSValue body = js_empty_string(ctx->rt), function = js_evaluate_function_text(ctx, head, body);
        JS_FreeValue(ctx, body);
        JS_FreeValue(ctx, function);
        return JS_IsException(function) ? -1 : 0;
    }
    return 0;
}

static JSValue js_function_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv, int magic)
{
    JSFunctionKindEnum func_kind = magic;
    JSValue proto, obj = JS_EXCEPTION, head, body = JS_UNDEFINED;
    StringBuffer buffer;
    int parameters_start, ret;

    string_buffer_init(ctx, &buffer, 0);
    string_buffer_puts8(&buffer, func_kind & JS_FUNC_ASYNC ? "(async function" : "(function");
    string_buffer_puts8(&buffer, func_kind & JS_FUNC_GENERATOR ? "* anonymous(" : " anonymous(");
    parameters_start = buffer.len;
    for (int i = 0; i < argc - 1; i++) {
        if ((i > 0 && string_buffer_putc8(&buffer, ',')) || string_buffer_concat_value(&buffer, argv[i])) {
            string_buffer_free(&buffer);
            return JS_EXCEPTION;
        }
    }
    head = string_buffer_end(&buffer);
    if (JS_IsException(head))
        return JS_EXCEPTION;
    body = argc > 0 ? JS_ToString(ctx, argv[argc - 1]) : js_empty_string(ctx->rt);
    if (!JS_IsException(body) && !js_check_parameter_text(ctx, head, parameters_start))
        obj = js_evaluate_function_text(ctx, head, body);
    JS_FreeValue(ctx, head);
    JS_FreeValue(ctx, body);
    if (JS_IsException(obj))
        goto fail;
    if (!JS_IsUndefined(new_target)) {
        /* set the prototype */
        proto = JS_GetProperty(ctx, new_target, JS_ATOM_prototype);
        if (JS_IsException(proto))
            goto fail;
        if (!JS_IsObject(proto)) {
            JSContext *realm;
            JS_FreeValue(ctx, proto);
            realm = JS_GetFunctionRealm(ctx, new_target);
            if (!realm)
                goto fail;
            proto = js_dup(realm->class_proto[func_kind_to_class_id[func_kind]]);
        }
        ret = JS_SetPrototypeInternal(ctx, obj, proto, true);
        JS_FreeValue(ctx, proto);
        if (ret < 0)
            goto fail;
    }
    return obj;

fail:
    JS_FreeValue(ctx, obj);
    return JS_EXCEPTION;
}
