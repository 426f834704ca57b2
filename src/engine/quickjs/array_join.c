/* `join` and `toLocaleString` of arrays. As in every browser, an array within itself is the empty string. */

/* Records in `join` that `array` is being joined, until js_leave_join(). Returns whether it already was. */
static bool js_enter_join(JSRuntime *rt, JSValueLink *join, JSValueConst array)
{
    JSValueLink *outer = rt->active_joins;

    *join = (JSValueLink){.next = outer, .value = array};
    rt->active_joins = join;
    while (outer && JS_VALUE_GET_OBJ(outer->value) != JS_VALUE_GET_OBJ(array))
        outer = outer->next;
    return outer != NULL;
}

static void js_leave_join(JSRuntime *rt)
{
    rt->active_joins = rt->active_joins->next;
}

static JSValue js_array_join(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv, int toLocaleString)
{
    JSValue obj, sep = JS_UNDEFINED, el;
    StringBuffer b_s, *b = &b_s;
    JSString *p = NULL;
    int64_t i, n;
    int c;

    obj = JS_ToObject(ctx, this_val);
    if (js_get_length64(ctx, &n, obj))
        goto exception;

    c = ','; /* default separator */
    if (!toLocaleString && argc > 0 && !JS_IsUndefined(argv[0])) {
        sep = JS_ToString(ctx, argv[0]);
        if (JS_IsException(sep))
            goto exception;
        p = JS_VALUE_GET_STRING(sep);
        if (p->len == 1 && !p->is_wide_char)
            c = str8(p)[0];
        else
            c = -1;
    }
    string_buffer_init(ctx, b, 0);
    JSValueLink join;
    if (js_enter_join(ctx->rt, &join, obj))
        n = 0;

    for (i = 0; i < n; i++) {
        if (i > 0) {
            if (c >= 0) {
                string_buffer_putc8(b, c);
            } else {
                string_buffer_concat(b, p, 0, p->len);
            }
        }
        el = JS_GetPropertyUint32(ctx, obj, i);
        if (JS_IsException(el))
            goto fail;
        if (!JS_IsNull(el) && !JS_IsUndefined(el)) {
            if (toLocaleString) {
                el = JS_ToLocaleStringFree(ctx, el, argc, argv);
            }
            if (string_buffer_concat_value_free(b, el))
                goto fail;
        }
    }
    js_leave_join(ctx->rt);
    JS_FreeValue(ctx, sep);
    JS_FreeValue(ctx, obj);
    return string_buffer_end(b);

fail:
    js_leave_join(ctx->rt);
    string_buffer_free(b);
    JS_FreeValue(ctx, sep);
exception:
    JS_FreeValue(ctx, obj);
    return JS_EXCEPTION;
}
