/*
 * Hooks through which the embedder supplies the time zone and the methods that depend on a locale.
 *
 * They cost nothing at start-up and serve every realm, unlike methods replaced from JavaScript.
 */

/* for all runtimes; call it once, before any of them runs code */
void JS_SetLocaleFunctions(const JSLocaleFunctions *functions)
{
    js_locale = *functions;
}

static JSValue js_locale_method_free(JSContext *ctx, int method, JSValue value, int argc, JSValueConst *argv)
{
    JSValue ret;

    if (JS_IsException(value))
        return value;
    ret = js_locale.method(method, value, argc, argv);
    JS_FreeValue(ctx, value);
    return ret;
}

static JSValue js_number_toLocaleString(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    if (!js_locale.method)
        return js_number_toString(ctx, this_val, argc, argv, 1);
    return js_locale_method_free(ctx, JS_LOCALE_NUMBER, js_thisNumberValue(ctx, this_val), argc, argv);
}

static JSValue js_string_toLocaleCase(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv, int to_lower)
{
    if (!js_locale.method || argc == 0 || JS_IsUndefined(argv[0]))
        return js_string_toLowerCase(ctx, this_val, argc, argv, to_lower);
    return js_locale_method_free(ctx, to_lower ? JS_LOCALE_LOWER : JS_LOCALE_UPPER,
                                 JS_ToStringCheckObject(ctx, this_val), argc, argv);
}

static int32_t zone_offset(int64_t time, bool is_local)
{
    return js_locale.zone_offset ? js_locale.zone_offset(time, is_local) : -60 * getTimezoneOffset(time);
}

static JSValue js_bigint_toLocaleString(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    if (!js_locale.method)
        return js_bigint_toString(ctx, this_val, 0, argv);
    return js_locale_method_free(ctx, JS_LOCALE_NUMBER, js_thisBigIntValue(ctx, this_val), argc, argv);
}
