/* Instructions for loops over keys and iterators. An iterator's record on the stack is: iterator, next, catch offset.
 */

static no_inline int js_execute_for_in_start(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_for_in_start(ctx, sp);
}

static no_inline int js_execute_for_in_next(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_for_in_next(ctx, sp);
}

/* Also for for_await_of_start. The catch offset 0 makes js_unwind() close the iterator. It ignores -1: an async loop
   has a handler that awaits the result of return(). */
static no_inline int js_execute_for_of_start(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    bool is_async = operands[-1] == OP_for_await_of_start;

    if (js_for_of_start(ctx, sp, is_async))
        return -1;
    sp[1] = JS_NewCatchOffset(ctx, is_async ? -1 : 0);
    return 0;
}

static no_inline int js_execute_for_of_next(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue value = JS_UNDEFINED;
    int is_done = true;

    if (operands[0] != FOR_OF_SKIPS_VALUE)
        return js_for_of_next(ctx, sp, -3 - operands[0]);
    if (!JS_IsUndefined(sp[-3]))
        value = JS_IteratorNext1(ctx, sp[-3], sp[-2], 0, NULL, &is_done, JS_ITERATOR_NEXT_DROP_VALUE);
    /* An iterator that is done or has thrown is not closed. */
    if (is_done || JS_IsException(value))
        js_store(ctx->rt, &sp[-3], JS_UNDEFINED);
    sp[1] = js_bool(is_done);
    return js_set_result(sp, value);
}

static no_inline int js_execute_iterator_get_value_done(JSContext *ctx, JSStackFrame *sf, JSValue *sp,
                                                        uint8_t *operands)
{
    return js_iterator_get_value_done(ctx, sp);
}

static no_inline int js_execute_iterator_close(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    /* Without its catch offset, the iterator is not closed again if return() throws. */
    sp[-1] = JS_UNDEFINED;
    js_drop(ctx->rt, js_take_operand(&sp[-2]));
    return JS_IsUndefined(sp[-3]) ? 0 : js_free_operands(ctx, sp - 2, 1, JS_IteratorClose(ctx, sp[-3], false));
}

/* record value -> record result */
static no_inline int js_execute_iterator_next(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_replace_operands(ctx, sp, 1, JS_Call(ctx, sp[-3], sp[-4], 1, vc(sp - 1)));
}

/* record value -> record result is_missing. The operand's bit 0 selects throw() over return(); bit 1 omits the value.
 */
static no_inline int js_execute_iterator_call(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue method = JS_GetProperty(ctx, sp[-4], operands[0] & 1 ? JS_ATOM_throw : JS_ATOM_return);
    bool is_missing = JS_IsUndefined(method) || JS_IsNull(method);

    if (JS_IsException(method))
        return -1;
    if (!is_missing &&
        js_replace_operands(ctx, sp, 1, JS_CallFree(ctx, method, sp[-4], !(operands[0] & 2), vc(sp - 1))))
        return -1;
    *sp = js_bool(is_missing);
    return 0;
}

/* The reaction to a rejected promise that a synchronous iterator, `data[0]`, gave to `for await` or `yield*`. */
static JSValue js_close_and_rethrow(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv, int magic,
                                    JSValueConst *data)
{
    JS_Throw(ctx, js_dup(argv[0]));
    JS_IteratorClose(ctx, data[0], true);
    return JS_EXCEPTION;
}
