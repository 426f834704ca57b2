/* Fused instructions that start with a constant, or test the top of the stack. */
{
#define OP_INT_TEST(op, size, fallback, test)                                                                          \
    CASE(op) : if (!IS_INT(sp[-1])) goto fallback;                                                                     \
    i = JS_VALUE_GET_INT(*--sp);                                                                                       \
    pc += size + 1;                                                                                                    \
    BOOL_RESULT(test)

    OP_INT_TEST(OP_int_equals, 1, push_i8, (i == get_i8(pc - 2)) ^ IS_NEGATED(pc[-1]));
    OP_INT_TEST(OP_int16_equals, 2, push_i16, (i == get_i16(pc - 3)) ^ IS_NEGATED(pc[-1]));
    OP_INT_TEST(OP_int_lt, 1, push_i8, i < get_i8(pc - 2));
    OP_INT_TEST(OP_int_lte, 1, push_i8, i <= get_i8(pc - 2));
    OP_INT_TEST(OP_int_gt, 1, push_i8, i > get_i8(pc - 2));
    OP_INT_TEST(OP_int_gte, 1, push_i8, i >= get_i8(pc - 2));

CASE(OP_int_add):
    if (!IS_INT(sp[-1]) || __builtin_add_overflow(JS_VALUE_GET_INT(sp[-1]), get_i8(pc), &i))
        goto push_i8;
    sp[-1] = js_int32(i);
    pc += 2;
    BREAK;
CASE(OP_int_sub):
    if (!IS_INT(sp[-1]) || __builtin_sub_overflow(JS_VALUE_GET_INT(sp[-1]), get_i8(pc), &i))
        goto push_i8;
    sp[-1] = js_int32(i);
    pc += 2;
    BREAK;
CASE(OP_int_and):
    if (!IS_INT(sp[-1]))
        goto push_i8;
    sp[-1] = js_int32(JS_VALUE_GET_INT(sp[-1]) & get_i8(pc));
    pc += 2;
    BREAK;
CASE(OP_int16_and):
    if (!IS_INT(sp[-1]))
        goto push_i16;
    sp[-1] = js_int32(JS_VALUE_GET_INT(sp[-1]) & get_i16(pc));
    pc += 3;
    BREAK;
CASE(OP_atom_equals):
    if (unlikely(JS_VALUE_GET_TAG(sp[-1]) != JS_TAG_STRING))
        goto push_atom_value;
    i = js_strings_are_equal(JS_VALUE_GET_STRING(sp[-1]), rt->atom_array[get_u32(pc)]) ^ IS_NEGATED(pc[4]);
    pc += 5;
    js_drop(rt, *--sp);
    BOOL_RESULT(i);
CASE(OP_typeof_equals):
    i = (js_operator_typeof(ctx, sp[-1]) == get_u32(pc + 1)) ^ IS_NEGATED(pc[5]);
    pc += 6;
    js_drop(rt, *--sp);
    BOOL_RESULT(i);
CASE(OP_null_equals):
    i = js_is_loosely_null(sp[-1]) ^ IS_NEGATED(*pc++);
    js_drop(rt, *--sp);
    BOOL_RESULT(i);
CASE(OP_case_int):
    if (!IS_INT(sp[-1]))
        goto dup;
    for (i = JS_VALUE_GET_INT(sp[-1]);; pc++) {
        /* the push is fused with the comparison too */
        bool is_short = *pc == OP_int_equals;
        if (i == (is_short ? get_i8(pc + 1) : get_i16(pc + 1))) {
            pc += 4 - is_short;
            BOOL_RESULT(true);
        }
        pc += 4 - is_short;
        /* on to the next case */
        if (*pc == OP_if_true8)
            pc += 2;
        else if (*pc == OP_if_false8)
            pc += 1 + pc[1];
        else
            goto result_false;
        if (*pc != OP_case_int)
            break;
    }
    BREAK;
CASE(OP_case_atom):
    if (unlikely(JS_VALUE_GET_TAG(sp[-1]) != JS_TAG_STRING))
        goto dup;
    pc += 6;
    BOOL_RESULT(js_strings_are_equal(JS_VALUE_GET_STRING(sp[-1]), rt->atom_array[get_u32(pc - 5)]));
CASE(OP_dup_if):
    if (js_is_truthy(ctx, sp[-1]) == (*pc == OP_if_true8)) {
        pc += 1 + pc[1];
        BREAK;
    }
    js_drop(rt, *--sp);
    pc += 3;
    BREAK;
CASE(OP_dup_is_nullish):
    i = *pc++ == OP_is_undefined_or_null;
    i = JS_IsUndefined(sp[-1]) || (JS_IsNull(sp[-1]) && i);
    if (i && *pc == OP_if_false8 && pc[2] == OP_drop && pc[3] == OP_undefined && pc[4] == OP_goto8 &&
        get_i8(pc + 5) > 0) { /* the way out of an optional chain */
        sp[-1] = JS_UNDEFINED;
        pc += 5 + pc[5];
        BREAK;
    }
    BOOL_RESULT(i);
}
