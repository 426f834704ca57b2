/*
 * The interpreter loop. Like the instruction helpers, it derives from JS_CallInternal of QuickJS (MIT licence).
 *
 * It holds only the fast paths, which stay in one function so that they can jump to each other with their state in
 * registers. The rest of each instruction is a helper in instructions/.
 */

#include "dispatch.h"

/* Runs the current frame from its cur_pc, with its operands ending at 'top', and leaves it.
   Calls from bytecode to bytecode stay in this loop. */
static no_inline JSValue js_run_frame(JSContext *caller_ctx, JSValue *top, bool is_throwing)
{
    JSRuntime *rt = caller_ctx->rt;
    IN_REGISTER(JSStackFrame * sf, "r12", "r4") = rt->current_stack_frame;
    IN_REGISTER(JSValue * arg_buf, "r13", "r8") = sf->arg_buf;
    IN_REGISTER(JSValue * sp, "r14", "r5") = top;
    IN_REGISTER(uint8_t *pc, "r15", "r10") = sf->cur_pc;
    JSContext *volatile ctx = sf->bytecode->realm; /* or it would compete for those registers */
    JSValue ret_val, *pval;
    JSStackFrame *frame;
    JSCall call;
    JSProperty *field;
    JSAtom field_name;
    int i;
    __extension__ static const void *const dispatch_table[256] = {
#define DEF(id, size, n_pop, n_push, f) &&case_OP_##id,
#define def(id, size, n_pop, n_push, f)
#include "quickjs-opcode.h"
        [OP_COUNT... 255] = &&case_OP_invalid};

    if (is_throwing)
        goto exception;
    BREAK;

#include "constants.inc"
#include "stack.inc"
#include "variables.inc"
#include "control.inc"
#include "calls.inc"
#include "properties.inc"
#include "arithmetic.inc"
#include "comparisons.inc"
#include "fused_slots.inc"
#include "fused_constants.inc"
#include "general.inc"

CASE(OP_invalid):
    JS_ThrowInternalError(ctx, "invalid opcode: pc=%u opcode=0x%02x", (int)(pc - sf->bytecode->byte_code_buf - 1),
                          pc[-1]);
exception:
    {
        JSValue *stack_end = sp; /* `sp` has no address */
        bool is_caught;

        sf->cur_pc = pc;
        is_caught = js_unwind(ctx, sf, &stack_end);
        sp = stack_end;
        pc = sf->cur_pc;
        if (is_caught)
            BREAK;
    }
    ret_val = JS_EXCEPTION;
    if (sf->operands_below == JS_FRAME_COROUTINE) {
    /* The coroutine's object frees the frame. */
    suspend:
        sf->cur_pc = pc;
        sf->cur_sp = sp;
        rt->current_stack_frame = sf->prev_frame;
        return ret_val;
    }
leave:
    sp = js_leave_function(rt, sf, sp, &ret_val);
    if (unlikely(!sp))
        return ret_val;
    sf = rt->current_stack_frame;
    ctx = sf->bytecode->realm;
    pc = sf->cur_pc;
    arg_buf = sf->arg_buf;
    if (unlikely(JS_IsException(ret_val)))
        goto exception;
    *sp++ = ret_val;
    BREAK;
}
