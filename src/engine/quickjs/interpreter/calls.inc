/* Calls and returns. Other instructions enter at the labels, with `call` filled in. */
{
CASE(OP_call0):
    call.argc = 0;
    goto call_function;
CASE(OP_call1):
    call.argc = 1;
    goto call_function;
CASE(OP_call2):
    call.argc = 2;
    goto call_function;
CASE(OP_call3):
    call.argc = 3;
    goto call_function;
CASE(OP_call):
    call.argc = get_u16(pc);
    pc += 2;
call_function:
    call.argv = sp - call.argc;
    call.this_val = JS_UNDEFINED;
    call.operands_below = 1;
    goto call_operand;
CASE(OP_call_method):
call_method:
    call.argc = get_u16(pc);
    pc += 2;
    call.argv = sp - call.argc;
    call.this_val = js_load(&call.argv[-2]);
    call.operands_below = 2;
call_operand:
    sf->cur_pc = pc;
    if (unlikely(JS_VALUE_GET_TAG(call.argv[-1]) != JS_TAG_OBJECT)) {
        JS_ThrowTypeErrorNotAFunction(ctx);
        goto exception;
    }
    call.callee = JS_VALUE_GET_OBJ(call.argv[-1]);
call_object:
    if (likely(call.callee->class_id == JS_CLASS_BYTECODE_FUNCTION)) {
        frame = js_enter_function(rt, ctx, &call);
    enter_frame:
        if (unlikely(!frame))
            goto exception;
        sf = frame;
        ctx = sf->bytecode->realm;
        pc = sf->cur_pc;
        arg_buf = (JSValue *)(sf + 1);
        sp = js_frame_stack(sf);
        if (*pc == OP_this_to_slot && likely(JS_IsObject(sf->this_val))) {
            arg_buf[pc[2]] = js_dup(js_load(&sf->this_val)); /* over undefined */
            pc += 3;
        }
        BREAK;
    }
    if (js_forward_call(ctx, &call))
        goto call_object;
    ret_val = js_call_native(rt, ctx, &call);
called:
    if (unlikely(JS_IsException(ret_val)))
        goto exception;
    for (pval = call.argv - call.operands_below; sp > pval;)
        js_drop(rt, *--sp);
    *sp++ = ret_val;
    BREAK;

CASE(OP_call_constructor):
    call.argc = get_u16(pc);
    sf->cur_pc = pc += 2;
    call.argv = sp - call.argc;
    call.operands_below = 2;
    call.callee = JS_VALUE_GET_OBJ(call.argv[-2]);
    if (likely(JS_IsObject(call.argv[-2]) && call.callee->class_id == JS_CLASS_BYTECODE_FUNCTION &&
               call.callee->is_constructor && JS_IsObject(call.argv[-1]))) {
        frame = js_enter_constructor(rt, ctx, &call);
        goto enter_frame;
    }
    ret_val = JS_CallConstructor2(ctx, call.argv[-2], call.argv[-1], call.argc, vc(call.argv));
    goto called;

CASE(OP_eval):
    CALL_HELPER(eval);
    sp = sp - get_u16(pc - 4) + JS_STACK_EFFECT_eval;
    BREAK;

CASE(OP_return):
    ret_val = js_load(--sp);
    goto leave;
CASE(OP_return_undef):
    ret_val = JS_UNDEFINED;
    goto leave;
}
