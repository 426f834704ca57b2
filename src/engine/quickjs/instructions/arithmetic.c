/* The general forms of the operators, for operands other than numbers. */

static no_inline int js_execute_add(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    if (JS_VALUE_GET_TAG(sp[-2]) == JS_TAG_STRING && JS_VALUE_GET_TAG(sp[-1]) == JS_TAG_STRING)
        return js_add_strings(ctx, sf, sp);
    return js_add_slow(ctx, sp);
}

/* variable += value */
static no_inline int js_execute_add_loc(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue *variable = &sf->arg_buf[operands[0]], values[2];
    JSString *text = JS_VALUE_GET_STRING(*variable);

    if (JS_VALUE_GET_TAG(*variable) == JS_TAG_STRING && JS_VALUE_GET_TAG(sp[-1]) == JS_TAG_STRING &&
        JS_REF_COUNT(text) == 1 && (text = js_string_append(ctx, text, JS_VALUE_GET_STRING(sp[-1])))) {
        *variable = JS_MKPTR(JS_TAG_STRING, text);
        return js_free_operands(ctx, sp, 1, 0);
    }
    /* The variable keeps its value while conversions run, and if they throw. */
    values[0] = js_dup(*variable);
    values[1] = js_take_operand(&sp[-1]);
    if (js_add_slow(ctx, values + 2))
        return -1;
    js_store(ctx->rt, variable, values[0]);
    return 0;
}

static int js_update_variable(JSContext *ctx, JSValue *variable, OPCodeEnum operation)
{
    JSValue value = js_dup(*variable);

    if (js_unary_arith_slow(ctx, &value + 1, operation))
        return -1;
    js_store(ctx->rt, variable, value);
    return 0;
}

static no_inline int js_execute_inc_loc(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_update_variable(ctx, &sf->arg_buf[operands[0]], OP_inc);
}

static no_inline int js_execute_dec_loc(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_update_variable(ctx, &sf->arg_buf[operands[0]], OP_dec);
}

/* Also for sub, mul, div and mod. */
static no_inline int js_execute_pow(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_binary_arith_slow(ctx, sp, operands[-1]);
}

/* Also for neg, inc and dec. */
static no_inline int js_execute_plus(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_unary_arith_slow(ctx, sp, operands[-1]);
}

/* Also for post_dec. */
static no_inline int js_execute_post_inc(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_post_inc_slow(ctx, sp, operands[-1]);
}

static no_inline int js_execute_not(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_not_slow(ctx, sp);
}

/* Also for or, xor and the shifts. */
static no_inline int js_execute_and(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return operands[-1] == OP_shr ? js_shr_slow(ctx, sp) : js_binary_logic_slow(ctx, sp, operands[-1]);
}

/* Also for lte, gt and gte. */
static no_inline int js_execute_lt(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_relational_slow(ctx, sp, operands[-1]);
}

/* Also for neq. */
static no_inline int js_execute_eq(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_eq_slow(ctx, sp, operands[-1] == OP_neq);
}

static no_inline int js_execute_typeof(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_replace_operands(ctx, sp, 1, JS_AtomToString(ctx, js_operator_typeof(ctx, sp[-1])));
}
