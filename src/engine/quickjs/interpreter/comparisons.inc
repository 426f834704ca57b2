/* Comparisons and tests. Each ends in BOOL_RESULT, which takes the jump that follows. */
{
#define RELATIONAL_OPERATOR(op, operator)                                                                              \
    CASE(op) :                                                                                                         \
    {                                                                                                                  \
        double d1, d2;                                                                                                 \
        if (likely(JS_VALUE_IS_BOTH_INT(sp[-2], sp[-1])))                                                              \
            i = JS_VALUE_GET_INT(sp[-2]) operator JS_VALUE_GET_INT(sp[-1]);                                            \
        else if (js_peek_doubles(sp[-2], sp[-1], &d1, &d2))                                                            \
            i = d1 operator d2;                                                                                        \
        else                                                                                                           \
            goto relational_operator;                                                                                  \
        sp -= 2;                                                                                                       \
    }                                                                                                                  \
    BOOL_RESULT(i)

    RELATIONAL_OPERATOR(OP_lt, <);
    RELATIONAL_OPERATOR(OP_lte, <=);
    RELATIONAL_OPERATOR(OP_gt, >);
    RELATIONAL_OPERATOR(OP_gte, >=);
relational_operator:
    CALL_HELPER(lt);
    sp -= 2;
    BOOL_RESULT(JS_VALUE_GET_BOOL(*sp));

CASE(OP_eq):
CASE(OP_neq):
    if (unlikely(JS_VALUE_GET_TAG(sp[-2]) != JS_VALUE_GET_TAG(sp[-1]))) {
        EXECUTE(eq);
    }
/* fall thru */
CASE(OP_strict_eq):
CASE(OP_strict_neq):
    i = js_is_identical(ctx, sp[-2], sp[-1]) ^ IS_NEGATED(pc[-1]);
    js_drop(rt, *--sp);
    js_drop(rt, *--sp);
    BOOL_RESULT(i);

CASE(OP_lnot):
    i = js_is_truthy(ctx, sp[-1]);
    js_drop(rt, *--sp);
    if (i)
        goto result_false;
    goto result_true;

CASE(OP_is_undefined_or_null):
    i = JS_IsUndefined(sp[-1]) || JS_IsNull(sp[-1]);
    goto tested_operand;
CASE(OP_is_null):
    i = JS_IsNull(sp[-1]);
    goto tested_operand;
CASE(OP_typeof_is_undefined):
    /* different from OP_is_undefined because of isHTMLDDA */
    i = js_is_loosely_null(sp[-1]) && !JS_IsNull(sp[-1]);
    goto tested_operand;
CASE(OP_typeof_is_function):
    i = js_operator_typeof(ctx, sp[-1]) == JS_ATOM_function;
    goto tested_operand;
CASE(OP_is_undefined):
    i = JS_IsUndefined(sp[-1]);
tested_operand:
    js_drop(rt, *--sp);
    BOOL_RESULT(i);
}
