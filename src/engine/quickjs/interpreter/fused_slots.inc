/* Fused instructions that start with a variable. Where one does not apply, it does its first instruction alone. */
{
#define SLOT(n) js_load(&arg_buf[pc[n]])

CASE(OP_slot_slot):
    sp[0] = js_dup(SLOT(0));
    sp[1] = js_dup(SLOT(2));
    sp += 2;
    pc += 3;
    BREAK;

#define FIND_SLOT_FIELD()                                                                                              \
    if (unlikely(!(field = js_hinted_field(arg_buf[pc[0]], pc + 2)))) {                                                \
        field = js_find_field(ctx, arg_buf[pc[0]], get_u32(pc + 2), pc + 6);                                           \
        KEEP_IN_REGISTERS();                                                                                           \
        if (unlikely((uintptr_t)field & FIELD_NOT_VALUE))                                                              \
            goto slot_field_slow;                                                                                      \
    }
#define HAS_TESTED_TAG(val, op) (JS_VALUE_GET_TAG(val) == ((op) == OP_is_null ? JS_TAG_NULL : JS_TAG_UNDEFINED))

CASE(OP_slot_get_field):
    FIND_SLOT_FIELD();
    *sp++ = js_dup(js_load(&field->u.value));
    pc += 7;
    BREAK;
slot_field_slow:
    *sp++ = js_dup(SLOT(0));
    field_name = get_u32(pc + 2);
    pc += 7;
    call.operands_below = 1;
    goto get_field_slow;
CASE(OP_slot_field_if):
    FIND_SLOT_FIELD();
    pc += 7;
    BOOL_RESULT(js_is_truthy(ctx, field->u.value));
CASE(OP_slot_field_is):
    FIND_SLOT_FIELD();
    pc += 8;
    BOOL_RESULT(HAS_TESTED_TAG(field->u.value, pc[-1]));
CASE(OP_slot_field_put):
    FIND_SLOT_FIELD();
    pc += 9;
    js_store(rt, &arg_buf[pc[-1]], js_dup(js_load(&field->u.value)));
    BREAK;
CASE(OP_slot_constant_field):
    field = js_hinted_writable(arg_buf[pc[0]], pc + 3);
    if (!field && !(field = js_find_writable(ctx, arg_buf[pc[0]], get_u32(pc + 3), pc + 7)))
        goto get_slot;
    i = pc[1];
    pc += 8;
    js_store(rt, &field->u.value,
             JS_MKVAL(i == OP_null        ? JS_TAG_NULL
                      : i == OP_undefined ? JS_TAG_UNDEFINED
                                          : JS_TAG_BOOL,
                      i == OP_push_true));
    BREAK;
CASE(OP_slot_int_get_el):
    ret_val = js_peek_array_element(ctx, arg_buf[pc[0]], js_int32(get_i8(pc + 2)));
    if (unlikely(JS_IsUninitialized(ret_val)))
        goto get_slot;
    *sp++ = ret_val;
    pc += 4;
    BREAK;
CASE(OP_slot_slot_lt):
    if (unlikely(!JS_VALUE_IS_BOTH_INT(arg_buf[pc[0]], arg_buf[pc[2]])))
        goto get_slot;
    pc += 4;
    BOOL_RESULT(JS_VALUE_GET_INT(arg_buf[pc[-4]]) < JS_VALUE_GET_INT(arg_buf[pc[-2]]));
CASE(OP_slot_slot_equals):
    pc += 4;
    BOOL_RESULT(js_is_identical(ctx, arg_buf[pc[-4]], arg_buf[pc[-2]]) ^ IS_NEGATED(pc[-1]));
CASE(OP_slot_atom_equals):
    pval = &arg_buf[pc[0]];
    if (unlikely(JS_VALUE_GET_TAG(*pval) != JS_TAG_STRING))
        goto get_slot;
    pc += 7;
    BOOL_RESULT(js_strings_are_equal(JS_VALUE_GET_STRING(*pval), rt->atom_array[get_u32(pc - 5)]) ^ IS_NEGATED(pc[-1]));
CASE(OP_slot_typeof_equals):
    i = js_operator_typeof(ctx, arg_buf[pc[0]]);
    if (pc[1] == OP_typeof_is_function) {
        pc += 2;
        i = i == JS_ATOM_function;
    } else {
        pc += 8;
        i = (i == get_u32(pc - 5)) ^ IS_NEGATED(pc[-1]);
    }
    BOOL_RESULT(i);
CASE(OP_slot_var_ref_equals):
    pval = VAR_REF(2);
    if (unlikely(JS_IsUninitialized(*pval)))
        goto get_slot;
    pc += 5;
    BOOL_RESULT(js_is_identical(ctx, arg_buf[pc[-5]], *pval) ^ IS_NEGATED(pc[-1]));
CASE(OP_var_ref_equals):
    pval = VAR_REF(0);
    if (unlikely(JS_IsUninitialized(*pval)))
        goto get_var_ref_check;
    i = js_is_identical(ctx, sp[-1], *pval) ^ IS_NEGATED(pc[2]);
    pc += 3;
    js_drop(rt, *--sp);
    BOOL_RESULT(i);
CASE(OP_var_ref_and):
    pval = VAR_REF(0);
    if (unlikely(!JS_VALUE_IS_BOTH_INT(sp[-1], *pval)))
        goto get_var_ref_check;
    i = JS_VALUE_GET_INT(sp[-1]) & JS_VALUE_GET_INT(*pval);
    pc += 3;
    if (*pc == OP_if_false8 || *pc == OP_if_true8) {
        sp--;
        BOOL_RESULT(i);
    }
    sp[-1] = js_int32(i);
    BREAK;
CASE(OP_slot_get_private):
    field = js_find_private(arg_buf[pc[0]], *sf->closure_refs[get_u16(pc + 2)]->pvalue);
    if (unlikely(!field))
        goto get_slot;
    *sp++ = js_dup(js_load(&field->u.value));
    pc += 5;
    BREAK;
CASE(OP_slot_get_symbol):
    pval = sf->closure_refs[get_u16(pc + 2)]->pvalue;
    field = js_find_symbol(arg_buf[pc[0]], *pval, JS_PROP_TMASK, 0);
    if (likely(field)) {
        *sp++ = js_dup(js_load(&field->u.value));
    } else {
        ret_val = js_peek_array_element(ctx, arg_buf[pc[0]], *pval);
        if (JS_IsUninitialized(ret_val))
            goto get_slot;
        *sp++ = ret_val;
    }
    pc += 5;
    BREAK;
CASE(OP_slot_get_field2):
    *sp++ = js_dup(SLOT(0));
    pc += 2;
    goto get_field2;
CASE(OP_slot_get_length):
    i = js_peek_length(arg_buf[pc[0]]);
    if (unlikely(i < 0))
        goto get_slot;
    *sp++ = js_int32(i);
    pc += 2;
    BREAK;
CASE(OP_slot_get_el):
    ret_val = js_peek_array_element(ctx, sp[-1], arg_buf[pc[0]]);
    if (unlikely(JS_IsUninitialized(ret_val)))
        goto get_slot;
    js_store(rt, &sp[-1], ret_val);
    pc += 2;
    BREAK;
CASE(OP_slot_slot_get_el):
    ret_val = js_peek_array_element(ctx, arg_buf[pc[0]], arg_buf[pc[2]]);
    if (unlikely(JS_IsUninitialized(ret_val))) {
        *sp++ = js_dup(SLOT(0));
        pc += 2;
        goto get_slot;
    }
    *sp++ = ret_val;
    pc += 4;
    BREAK;
CASE(OP_slot_slot_put_field):
    field = js_hinted_writable(arg_buf[pc[0]], pc + 4);
    if (unlikely(!field) && !(field = js_find_writable(ctx, arg_buf[pc[0]], get_u32(pc + 4), pc + 8)))
        goto get_slot;
    js_store(rt, &field->u.value, js_dup(SLOT(2)));
    pc += 9;
    BREAK;
CASE(OP_slot_if):
    i = js_is_truthy(ctx, arg_buf[*pc++]);
    BOOL_RESULT(i);
CASE(OP_slot_is_undefined):
    pc += 2;
    BOOL_RESULT(HAS_TESTED_TAG(arg_buf[pc[-2]], pc[-1]));
CASE(OP_slot_call1):
    call.argv = sp;
    *sp++ = js_dup(SLOT(0));
    pc += 2;
    call.argc = call.operands_below = 1;
    call.this_val = JS_UNDEFINED;
    goto call_operand;
CASE(OP_slot_call_method):
    *sp++ = js_dup(SLOT(0));
    pc += 2;
    goto call_method;
CASE(OP_var_ref_slot):
    pval = VAR_REF(0);
    if (unlikely(JS_IsUninitialized(*pval)))
        goto get_var_ref_check;
    sp[0] = js_dup(js_load(pval));
    sp[1] = js_dup(SLOT(3));
    sp += 2;
    pc += 4;
    BREAK;
CASE(OP_slot_return):
    ret_val = js_dup(SLOT(0));
    goto leave;
CASE(OP_slot_equals):
    i = js_is_identical(ctx, sp[-1], arg_buf[pc[0]]) ^ IS_NEGATED(pc[1]);
    pc += 2;
    js_drop(rt, *--sp);
    BOOL_RESULT(i);
CASE(OP_slot_lt):
    if (unlikely(!JS_VALUE_IS_BOTH_INT(sp[-1], arg_buf[pc[0]])))
        goto get_slot;
    pc += 2;
    BOOL_RESULT(JS_VALUE_GET_INT(*--sp) < JS_VALUE_GET_INT(arg_buf[pc[-2]]));
CASE(OP_slot_int_equals):
    if (!IS_INT(arg_buf[pc[0]]))
        goto get_slot;
    pc += 4;
    BOOL_RESULT((JS_VALUE_GET_INT(arg_buf[pc[-4]]) == get_i8(pc - 2)) ^ IS_NEGATED(pc[-1]));

CASE(OP_this_to_slot):
    if (unlikely(!JS_IsObject(sf->this_val)))
        goto push_this;
    js_store(rt, &arg_buf[pc[1]], js_dup(sf->this_val));
    pc += 2;
    BREAK;
CASE(OP_inc_loc_goto):
    pval = &arg_buf[*pc];
    if (!IS_INT(*pval) || JS_VALUE_GET_INT(*pval) == INT32_MAX)
        goto inc_loc;
    *pval = js_int32(JS_VALUE_GET_INT(*pval) + 1);
    pc += 2 + get_i8(pc + 2);
    if (unlikely(js_poll_interrupts(ctx)))
        goto exception;
    BREAK;
}
