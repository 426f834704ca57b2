/*
 * Fused instructions.
 *
 * Only the first opcode of a sequence is replaced, so jumps, positions and slow paths stay as they are.
 */

/* the instruction that a fused one stands in for */
static inline int js_unfused_op(int op)
{
    static const uint8_t first[] = {
#define DEF(id, size, n_pop, n_push, f)
#define FUSED(id, first, size, n_pop, n_push, f) OP_##first,
#include "quickjs-opcode.h"
    };
    return op >= OP_slot_slot ? first[op - OP_slot_slot] : op;
}

static bool is_equality_op(int op)
{
    return op >= OP_eq && op <= OP_strict_neq;
}

static bool is_strict_equality_op(int op)
{
    return op == OP_strict_eq || op == OP_strict_neq;
}

static bool is_branch_op(int op)
{
    return op == OP_if_false8 || op == OP_if_true8 || op == OP_if_false || op == OP_if_true;
}

static bool is_string_test(JSRuntime *rt, const uint8_t *pc)
{
    return *pc == OP_push_atom_value && is_equality_op(pc[5]) && !__JS_AtomIsTaggedInt(get_u32(pc + 1)) &&
           rt->atom_array[get_u32(pc + 1)]->atom_type == JS_ATOM_TYPE_STRING;
}

/* The opcode to put at 'pc'. An instruction is only looked past if another must follow it. */
static int choose_fused_op(JSRuntime *rt, const uint8_t *pc)
{
    switch (*pc) {
    case OP_get_slot:
        switch (pc[2]) {
        case OP_get_field:
            return is_branch_op(pc[8])                               ? OP_slot_field_if
                   : pc[8] == OP_put_slot                            ? OP_slot_field_put
                   : pc[8] == OP_is_null || pc[8] == OP_is_undefined ? OP_slot_field_is
                                                                     : OP_slot_get_field;
        case OP_undefined:
        case OP_null:
        case OP_push_false:
        case OP_push_true:
            return pc[3] == OP_put_field ? OP_slot_constant_field : *pc;
        case OP_push_atom_value:
            return is_string_test(rt, pc + 2) ? OP_slot_atom_equals : *pc;
        case OP_typeof:
            return is_string_test(rt, pc + 3) ? OP_slot_typeof_equals : *pc;
        case OP_typeof_is_function:
            return OP_slot_typeof_equals;
        case OP_is_null:
        case OP_is_undefined:
            return OP_slot_is_undefined;
        case OP_get_field2:
            return OP_slot_get_field2;
        case OP_get_length:
            return OP_slot_get_length;
        case OP_get_array_el:
            return OP_slot_get_el;
        case OP_return:
            return OP_slot_return;
        case OP_call1:
            return OP_slot_call1;
        case OP_call_method:
            return OP_slot_call_method;
        case OP_lt:
            return OP_slot_lt;
        case OP_if_false8:
        case OP_if_true8:
        case OP_if_false:
        case OP_if_true:
            return OP_slot_if;
        case OP_strict_eq:
        case OP_strict_neq:
            return OP_slot_equals;
        case OP_push_i8:
            return is_equality_op(pc[4]) ? OP_slot_int_equals : pc[4] == OP_get_array_el ? OP_slot_int_get_el : *pc;
        case OP_get_var_ref:
        case OP_get_var_ref_check:
            return pc[5] == OP_get_private_field  ? OP_slot_get_private
                   : pc[5] == OP_get_array_el     ? OP_slot_get_symbol
                   : is_strict_equality_op(pc[5]) ? OP_slot_var_ref_equals
                                                  : *pc;
        case OP_get_slot:
            if (pc[4] == OP_get_array_el || pc[4] == OP_put_field)
                return pc[4] == OP_put_field ? OP_slot_slot_put_field : OP_slot_slot_get_el;
            if (pc[4] == OP_lt || is_strict_equality_op(pc[4]))
                return pc[4] == OP_lt ? OP_slot_slot_lt : OP_slot_slot_equals;
            /* unless the second does better with what follows it */
            return pc[4] == OP_get_slot || choose_fused_op(rt, pc + 2) == OP_get_slot ? OP_slot_slot : *pc;
        }
        break;
    case OP_push_i8:
        if (pc[2] >= OP_lt && pc[2] <= OP_gte)
            return OP_int_lt + pc[2] - OP_lt;
        return is_equality_op(pc[2]) ? OP_int_equals
               : pc[2] == OP_add     ? OP_int_add
               : pc[2] == OP_sub     ? OP_int_sub
               : pc[2] == OP_and     ? OP_int_and
                                     : *pc;
    case OP_push_i16:
        return is_equality_op(pc[3]) ? OP_int16_equals : pc[3] == OP_and ? OP_int16_and : *pc;
    case OP_push_atom_value:
        return is_string_test(rt, pc) ? OP_atom_equals : *pc;
    case OP_typeof:
        return is_string_test(rt, pc + 1) ? OP_typeof_equals : *pc;
    case OP_null:
        return pc[1] == OP_eq || pc[1] == OP_neq ? OP_null_equals : *pc;
    case OP_dup:
        if ((pc[1] == OP_push_i8 && pc[3] == OP_strict_eq) || (pc[1] == OP_push_i16 && pc[4] == OP_strict_eq))
            return OP_case_int;
        if (is_string_test(rt, pc + 1) && pc[6] == OP_strict_eq)
            return OP_case_atom;
        if ((pc[1] == OP_if_false8 || pc[1] == OP_if_true8) && pc[3] == OP_drop)
            return OP_dup_if;
        return pc[1] == OP_is_undefined || pc[1] == OP_is_undefined_or_null ? OP_dup_is_nullish : *pc;
    case OP_get_var_ref:
    case OP_get_var_ref_check:
        if (pc[3] == OP_and || is_strict_equality_op(pc[3]))
            return pc[3] == OP_and ? OP_var_ref_and : OP_var_ref_equals;
        return pc[3] == OP_get_slot && choose_fused_op(rt, pc + 3) == OP_get_slot ? OP_var_ref_slot : *pc;
    case OP_push_this:
        return pc[1] == OP_put_slot ? OP_this_to_slot : *pc;
    case OP_inc_loc:
        return pc[2] == OP_goto8 ? OP_inc_loc_goto : *pc;
    }
    return *pc;
}

static void fuse_instructions(JSRuntime *rt, uint8_t *pc, int len)
{
    for (uint8_t *end = pc + len, *next; (next = pc + short_opcode_info(*pc).size) < end; pc = next)
        *pc = choose_fused_op(rt, pc);
}
