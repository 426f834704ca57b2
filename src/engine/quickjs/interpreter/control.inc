/* Jumps, `try` and `finally`, and suspension. A backward jump polls for interrupts. */
{
CASE(OP_goto):
    pc += (int32_t)get_u32(pc);
    if (unlikely(js_poll_interrupts(ctx)))
        goto exception;
    BREAK;
CASE(OP_goto16):
    pc += (int16_t)get_u16(pc);
    if (unlikely(js_poll_interrupts(ctx)))
        goto exception;
    BREAK;
CASE(OP_goto8):
    pc += (int8_t)pc[0];
    if (unlikely(js_poll_interrupts(ctx)))
        goto exception;
    BREAK;
CASE(OP_if_true):
CASE(OP_if_false):
    i = js_is_truthy(ctx, sp[-1]);
    js_drop(rt, *--sp);
    if (i != (pc[-1] == OP_if_true)) {
        pc += 4;
        BREAK;
    }
take_jump:
    pc += get_i32(pc);
    if (unlikely(js_poll_interrupts(ctx)))
        goto exception;
    BREAK;
CASE(OP_if_true8):
    i = js_is_truthy(ctx, sp[-1]);
    js_drop(rt, *--sp);
    if (i) {
        pc += *pc;
        BREAK;
    }
    pc++;
    BREAK;
CASE(OP_if_false8):
    i = js_is_truthy(ctx, sp[-1]);
    js_drop(rt, *--sp);
    if (!i) {
        pc += *pc;
        BREAK;
    }
    pc++;
    BREAK;
result_true:
    if (*pc == OP_dup_if && pc[1] == OP_if_false8) { /* true && x */
        pc += 4;
        BREAK;
    }
    if (*pc == OP_if_false) {
        pc += 5;
        BREAK;
    }
    if (*pc++ == OP_if_true)
        goto take_jump;
    pc--;
    *sp++ = JS_TRUE;
    BREAK;
result_false:
    if (*pc == OP_dup_if && pc[1] == OP_if_true8) { /* false || x */
        pc += 4;
        BREAK;
    }
    if (*pc == OP_if_true) {
        pc += 5;
        BREAK;
    }
    if (*pc++ == OP_if_false)
        goto take_jump;
    pc--;
    *sp++ = JS_FALSE;
    BREAK;

CASE(OP_catch):
    *sp++ = JS_NewCatchOffset(ctx, pc + get_i32(pc) - sf->bytecode->byte_code_buf);
    pc += 4;
    BREAK;
CASE(OP_nip_catch):
    sp = js_leave_try(rt, sf, sp);
    BREAK;
CASE(OP_gosub): /* enters a `finally` block */
    *sp++ = js_int32(pc + 4 - sf->bytecode->byte_code_buf);
    pc += get_i32(pc);
    BREAK;
CASE(OP_ret):
    sp--;
    assert(JS_VALUE_GET_TAG(*sp) == JS_TAG_INT && (uint32_t)JS_VALUE_GET_INT(*sp) < sf->bytecode->byte_code_len);
    pc = sf->bytecode->byte_code_buf + JS_VALUE_GET_INT(*sp);
    BREAK;

CASE(OP_for_of_next):
    if ((pval = js_next_array_element(sp - 3 - (pc[0] & ~FOR_OF_SKIPS_VALUE)))) {
        *sp++ = js_dup(js_load(pval));
        pc++;
        goto result_false; /* not done */
    }
    EXECUTE(for_of_next);

CASE(OP_await):
    ret_val = js_int32(FUNC_RET_AWAIT);
    goto suspend;
CASE(OP_yield):
    ret_val = js_int32(FUNC_RET_YIELD);
    goto suspend;
CASE(OP_yield_star):
CASE(OP_async_yield_star):
    ret_val = js_int32(FUNC_RET_YIELD_STAR);
    goto suspend;
CASE(OP_return_async):
CASE(OP_initial_yield):
    ret_val = JS_UNDEFINED;
    goto suspend;
}
