/* Instructions for `using`. The stack holds the error that disposal has produced so far, or JS_UNINITIALIZED. */

static no_inline int js_execute_using_check(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_op_using_check(ctx, sp[-1], operands[0], sp);
}

/* Takes `error` over, which suppresses the one in `state`. */
static void js_add_disposal_error(JSContext *ctx, JSValue *state, JSValue error)
{
    if (!JS_IsUninitialized(*state)) {
        JSValue combined = js_new_suppressed_error(ctx, error, *state);
        JS_FreeValue(ctx, error);
        error = JS_IsException(combined) ? JS_GetException(ctx) : combined;
    }
    set_value(ctx, state, error);
}

/* Calls the method in the variable after the resource's. The resource is uninitialized if its declaration threw. */
static JSValue js_dispose_resource(JSContext *ctx, const JSValue *resource)
{
    if (JS_IsNull(*resource) || JS_IsUndefined(*resource) || JS_IsUninitialized(*resource))
        return JS_UNDEFINED;
    return JS_Call(ctx, resource[1], *resource, 0, NULL);
}

static no_inline int js_execute_using_dispose(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue result = js_dispose_resource(ctx, &sf->var_buf[get_u16(operands)]);

    if (JS_IsException(result))
        js_add_disposal_error(ctx, &sp[-1], JS_GetException(ctx));
    JS_FreeValue(ctx, result);
    return 0;
}

static no_inline int js_execute_using_dispose_async(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_set_result(sp, js_dispose_resource(ctx, &sf->var_buf[get_u16(operands)]));
}

static no_inline int js_execute_using_dispose_merge(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    js_add_disposal_error(ctx, &sp[-2], sp[-1]);
    return 0;
}

static no_inline int js_execute_using_dispose_end(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    if (JS_IsUninitialized(sp[-1]))
        return 0;
    JS_Throw(ctx, js_take_operand(&sp[-1]));
    return -1;
}

/* Returns a promise that is rejected with the pending exception. */
static JSValue js_reject_with_exception(JSContext *ctx)
{
    JSValue error, promise;

    if (JS_IsUncatchableError(ctx->rt->current_exception))
        return JS_EXCEPTION;
    error = JS_GetException(ctx);
    promise = js_promise_resolve(ctx, ctx->promise_ctor, 1, vc(&error), true);
    JS_FreeValue(ctx, error);
    return promise;
}
