/* A value of the embedder's that follows await, then and queueMicrotask, for AsyncLocalStorage and async hooks. */

JSValue JS_GetAsyncContext(JSRuntime *rt)
{
    return js_dup(rt->async_context);
}

JSValue JS_SwapAsyncContext(JSRuntime *rt, JSValue value)
{
    JSValue previous = rt->async_context;
    rt->async_context = value;
    return previous;
}

void JS_SetAsyncHook(JSContext *ctx, JSValueConst hook)
{
    JSValue previous = ctx->rt->async_hook;

    ctx->rt->async_hook = js_dup(hook);
    JS_FreeValue(ctx, previous);
}

/* Returns what the hook does, or else the current context. Never throws. */
static no_inline JSValue js_call_async_hook(JSContext *ctx, int argc, JSValueConst *argv)
{
    JSRuntime *rt = ctx->rt;
    JSValue pending, ret = JS_EXCEPTION;

    if (!rt->in_async_hook) {
        pending = JS_GetException(ctx);
        rt->in_async_hook = true;
        ret = JS_CallFree(ctx, js_dup(rt->async_hook), JS_UNDEFINED, argc, argv);
        rt->in_async_hook = false;
        JS_Throw(ctx, pending);
    }
    return JS_IsException(ret) ? js_dup(rt->async_context) : ret;
}

static inline JSValue js_capture_async_context(JSContext *ctx, JSValueConst type, JSValueConst resource)
{
    if (unlikely(JS_IsObject(ctx->rt->async_hook)))
        return js_call_async_hook(ctx, 2, (JSValueConst[]){type, resource});
    return js_dup(ctx->rt->async_context);
}

JSValue JS_CaptureAsyncContext(JSContext *ctx, JSValueConst type, JSValueConst resource)
{
    return js_capture_async_context(ctx, type, resource);
}

JSValue JS_EnterAsyncContext(JSContext *ctx, JSValue value)
{
    JSValue previous = JS_SwapAsyncContext(ctx->rt, value);

    if (unlikely(JS_IsObject(ctx->rt->async_hook)))
        JS_FreeValue(ctx, js_call_async_hook(ctx, 0, NULL));
    return previous;
}
