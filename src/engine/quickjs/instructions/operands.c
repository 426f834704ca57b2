/*
 * What the instruction helpers share.
 *
 * js_execute_NAME(ctx, sf, sp, operands) does all of one instruction, or all that its fast path in the interpreter
 * does not. `sp` is the end of the operand stack, and `operands` points after the opcode. The caller has set
 * sf->cur_pc to the next instruction. A helper is never inlined: that would cost the fast paths their registers.
 *
 * On success a helper returns 0 with its results in place, and the caller adds JS_STACK_EFFECT_NAME to `sp`.
 * On an exception it returns -1, and `sp` stays: each value below it is still valid, and undefined if it was consumed.
 */

enum {
#define DEF(id, size, n_pop, n_push, f) JS_OPERAND_BYTES_##id = size - 1, JS_STACK_EFFECT_##id = n_push - n_pop,
#define HINTED(id, size, n_pop, n_push, f) DEF(id, size + 1, n_pop, n_push, f)
#define def(id, size, n_pop, n_push, f)
#include "quickjs-opcode.h"
};

static force_inline int js_to_status(int result)
{
    return unlikely(result < 0) ? -1 : 0;
}

/* Moves a value out of its slot, for a function that consumes it. */
static force_inline JSValue js_take_operand(JSValue *slot)
{
    JSValue value = *slot;

    *slot = JS_UNDEFINED;
    return value;
}

/* Stores `result`, which may be JS_EXCEPTION, in a slot that holds no reference. */
static force_inline int js_set_result(JSValue *slot, JSValue result)
{
    *slot = result;
    return unlikely(JS_IsException(result)) ? -1 : 0;
}

/* Frees the top `count` operands, unless `result` is negative. */
static force_inline int js_free_operands(JSContext *ctx, JSValue *sp, int count, int result)
{
    if (unlikely(result < 0))
        return -1;
    for (int i = 1; i <= count; i++)
        js_drop(ctx->rt, sp[-i]);
    return 0;
}

/* Replaces the top `count` operands with `result`, unless that is JS_EXCEPTION. */
static force_inline int js_replace_operands(JSContext *ctx, JSValue *sp, int count, JSValue result)
{
    if (js_free_operands(ctx, sp, count, -JS_IsException(result)))
        return -1;
    sp[-count] = result;
    return 0;
}

static force_inline void js_rotate_left(JSValue *values, int count)
{
    JSValue first = js_load(&values[0]);

#pragma GCC unroll 4
    for (int i = 1; i < count; i++)
        values[i - 1] = js_load(&values[i]);
    values[count - 1] = first;
}

static force_inline void js_rotate_right(JSValue *values, int count)
{
    JSValue last = js_load(&values[count - 1]);

#pragma GCC unroll 4
    for (int i = count - 1; i > 0; i--)
        values[i] = js_load(&values[i - 1]);
    values[0] = last;
}
