/* Fast paths of the operators, for numbers. An integer result that overflows, or is -0, takes the path of doubles. */
{
#define BOTH_INT(a, b) likely(JS_VALUE_IS_BOTH_INT(a, b))
#define INT_OPERAND(n) JS_VALUE_GET_INT(sp[n])

/* Ends the instruction with `result` if both operands are numbers, which it has as d1 and d2. */
#define TRY_DOUBLES(result)                                                                                            \
    {                                                                                                                  \
        double d1, d2;                                                                                                 \
        if (js_peek_doubles(sp[-2], sp[-1], &d1, &d2)) {                                                               \
            JS_X87_FPCW_SAVE_AND_ADJUST(fpcw);                                                                         \
            sp[-2] = result;                                                                                           \
            JS_X87_FPCW_RESTORE(fpcw);                                                                                 \
            sp--;                                                                                                      \
            BREAK;                                                                                                     \
        }                                                                                                              \
    }

CASE(OP_add):
    if (BOTH_INT(sp[-2], sp[-1]) && likely(!__builtin_add_overflow(INT_OPERAND(-2), INT_OPERAND(-1), &i))) {
        (--sp)[-1] = js_int32(i);
        BREAK;
    }
    TRY_DOUBLES(js_float64(d1 + d2));
    EXECUTE(add);
CASE(OP_sub):
    if (BOTH_INT(sp[-2], sp[-1]) && likely(!__builtin_sub_overflow(INT_OPERAND(-2), INT_OPERAND(-1), &i))) {
        (--sp)[-1] = js_int32(i);
        BREAK;
    }
    TRY_DOUBLES(js_float64(d1 - d2));
    goto binary_operator;
CASE(OP_mul):
    if (BOTH_INT(sp[-2], sp[-1]) && likely(!__builtin_mul_overflow(INT_OPERAND(-2), INT_OPERAND(-1), &i)) &&
        likely(i || (INT_OPERAND(-2) | INT_OPERAND(-1)) >= 0)) {
        (--sp)[-1] = js_int32(i);
        BREAK;
    }
    TRY_DOUBLES(js_float64(d1 * d2));
    goto binary_operator;
CASE(OP_div):
    TRY_DOUBLES(js_number(d1 / d2));
    goto binary_operator;
CASE(OP_mod):
    if (BOTH_INT(sp[-2], sp[-1]) && likely(INT_OPERAND(-2) >= 0 && INT_OPERAND(-1) > 0)) {
        sp[-2] = js_int32(INT_OPERAND(-2) % INT_OPERAND(-1));
        sp--;
        BREAK;
    }
    goto binary_operator;
CASE(OP_pow):
binary_operator:
    EXECUTE(pow);

CASE(OP_plus):
    if (JS_IsNumber(sp[-1]))
        BREAK;
unary_operator:
    EXECUTE(plus);
CASE(OP_neg):
    if (IS_INT(sp[-1]))
        sp[-1] = INT_OPERAND(-1) & INT32_MAX ? js_int32(-INT_OPERAND(-1)) : js_float64(-(double)INT_OPERAND(-1));
    else if (JS_TAG_IS_FLOAT64(JS_VALUE_GET_TAG(sp[-1])))
        sp[-1] = js_float64(-JS_VALUE_GET_FLOAT64(sp[-1]));
    else
        goto unary_operator;
    BREAK;
CASE(OP_inc):
    if (!js_step_integer(sp[-1], 1, &sp[-1]))
        goto unary_operator;
    BREAK;
CASE(OP_dec):
    if (!js_step_integer(sp[-1], -1, &sp[-1]))
        goto unary_operator;
    BREAK;
CASE(OP_post_inc):
    if (!js_step_integer(sp[-1], 1, sp))
        goto postfix_operator;
    sp++;
    BREAK;
CASE(OP_post_dec):
    if (!js_step_integer(sp[-1], -1, sp))
        goto postfix_operator;
    sp++;
    BREAK;
postfix_operator:
    EXECUTE(post_inc);

CASE(OP_inc_loc):
inc_loc:
    if (js_step_integer(arg_buf[*pc], 1, &arg_buf[*pc])) {
        pc++;
        BREAK;
    }
    EXECUTE(inc_loc);
CASE(OP_dec_loc):
    if (js_step_integer(arg_buf[*pc], -1, &arg_buf[*pc])) {
        pc++;
        BREAK;
    }
    EXECUTE(dec_loc);
CASE(OP_add_loc):
    pval = &arg_buf[*pc];
    if (IS_INT(sp[-1]) && js_step_integer(*pval, INT_OPERAND(-1), pval)) {
        sp--;
        pc++;
        BREAK;
    }
    EXECUTE(add_loc);

CASE(OP_not):
    if (IS_INT(sp[-1])) {
        sp[-1] = js_int32(~INT_OPERAND(-1));
        BREAK;
    }
    EXECUTE(not);

#define BIT_OPERATOR(op, result)                                                                                       \
    CASE(op) :                                                                                                         \
    {                                                                                                                  \
        uint32_t v1, v2;                                                                                               \
        if (unlikely(!js_peek_int32(sp[-2], &v1) || !js_peek_int32(sp[-1], &v2)))                                      \
            goto bit_operator;                                                                                         \
        (--sp)[-1] = result;                                                                                           \
    }                                                                                                                  \
    BREAK

    BIT_OPERATOR(OP_shl, js_int32(v1 << (v2 & 31)));
    BIT_OPERATOR(OP_shr, js_uint32(v1 >> (v2 & 31)));
    BIT_OPERATOR(OP_sar, js_int32((int32_t)v1 >> (v2 & 31)));
    BIT_OPERATOR(OP_and, js_int32(v1 & v2));
    BIT_OPERATOR(OP_or, js_int32(v1 | v2));
    BIT_OPERATOR(OP_xor, js_int32(v1 ^ v2));
bit_operator:
    EXECUTE(and);
}
