/* Throwing, and unwinding to a handler. A `try` block keeps the offset of its handler on the operand stack. */

static no_inline int js_execute_throw(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JS_Throw(ctx, js_take_operand(&sp[-1]));
    return -1;
}

/* An error that the compiler has found, but that is due only when its code runs. */
static no_inline int js_execute_throw_error(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSAtom name = get_u32(operands);

    switch (operands[4]) {
    case JS_THROW_VAR_RO:
        JS_ThrowTypeErrorReadOnly(ctx, JS_PROP_THROW, name);
        break;
    case JS_THROW_VAR_REDECL:
        JS_ThrowSyntaxErrorVarRedeclaration(ctx, name);
        break;
    case JS_THROW_VAR_UNINITIALIZED:
        JS_ThrowReferenceErrorUninitialized(ctx, name);
        break;
    case JS_THROW_ERROR_CALL_TARGET:
        JS_ThrowReferenceError(ctx, "Invalid left-hand side in assignment");
        break;
    case JS_THROW_ERROR_DELETE_SUPER:
        JS_ThrowReferenceError(ctx, "unsupported reference to 'super'");
        break;
    default:
        assert(operands[4] == JS_THROW_ERROR_ITERATOR_THROW);
        JS_ThrowTypeError(ctx, "iterator does not have a throw method");
    }
    return -1;
}

/* Leaves a `try` block with a value: catch_offset ... value -> value. Returns the new end of the stack. */
static JSValue *js_leave_try(JSRuntime *rt, JSStackFrame *sf, JSValue *sp)
{
    JSValue value = *--sp;

    while (JS_VALUE_GET_TAG(sp[-1]) != JS_TAG_CATCH_OFFSET) {
        js_drop(rt, *--sp);
        assert(sp > js_frame_stack(sf));
    }
    sp[-1] = value;
    return sp;
}

/* Pops the operands of `sf`, which end at *psp, down to a handler, and closes the iterators among them. If there is a
   handler, pushes the pending exception, sets sf->cur_pc to the handler and returns true. */
static no_inline bool js_unwind(JSContext *ctx, JSStackFrame *sf, JSValue **psp)
{
    JSRuntime *rt = ctx->rt;
    JSValue *sp = *psp;

    js_note_exception(ctx, sf, sp);
    if (JS_IsUncatchableError(rt->current_exception))
        return false;
    while (sp > js_frame_stack(sf)) {
        JSValue value = *--sp;
        if (JS_VALUE_GET_TAG(value) != JS_TAG_CATCH_OFFSET || JS_VALUE_GET_INT(value) < 0) {
            js_drop(rt, value);
        } else if (JS_VALUE_GET_INT(value) == 0) {
            js_drop(rt, *--sp); /* the next method */
            JS_IteratorClose(ctx, sp[-1], true);
        } else {
            *sp = JS_GetException(ctx);
            *psp = sp + 1;
            sf->is_strict_mode = sf->bytecode->is_strict_mode; /* see end_strict_mode() */
            sf->cur_pc = sf->bytecode->byte_code_buf + JS_VALUE_GET_INT(value);
            return true;
        }
    }
    *psp = sp;
    return false;
}
