/* The fused instructions, which quickjs-opcode.h includes last: FUSED(id, first, size, n_pop, n_push, format). */

// clang-format off
FUSED(          slot_slot, get_slot, 2, 0, 1, slot)
FUSED(     slot_get_field, get_slot, 2, 0, 1, slot)
FUSED(    slot_get_field2, get_slot, 2, 0, 1, slot)
FUSED(    slot_get_length, get_slot, 2, 0, 1, slot)
FUSED(   slot_get_private, get_slot, 2, 0, 1, slot) /* then get_var_ref, get_private_field */
FUSED(        slot_get_el, get_slot, 2, 0, 1, slot)
FUSED(    slot_get_symbol, get_slot, 2, 0, 1, slot) /* then get_var_ref_check, get_array_el */
FUSED(   slot_slot_get_el, get_slot, 2, 0, 1, slot)
FUSED(slot_slot_put_field, get_slot, 2, 0, 1, slot)
FUSED(            slot_if, get_slot, 2, 0, 1, slot)
FUSED(  slot_is_undefined, get_slot, 2, 0, 1, slot)
FUSED(        slot_return, get_slot, 2, 0, 1, slot)
FUSED(         slot_call1, get_slot, 2, 0, 1, slot)
FUSED(   slot_call_method, get_slot, 2, 0, 1, slot)
FUSED(        slot_equals, get_slot, 2, 0, 1, slot) /* strict_eq or strict_neq */
FUSED(            slot_lt, get_slot, 2, 0, 1, slot)
FUSED(    slot_int_equals, get_slot, 2, 0, 1, slot) /* then push_i8, and any of the four */
FUSED(         int_equals, push_i8, 2, 0, 1, i8)
FUSED(             int_lt, push_i8, 2, 0, 1, i8) /* these four in the order of lt ... gte */
FUSED(            int_lte, push_i8, 2, 0, 1, i8)
FUSED(             int_gt, push_i8, 2, 0, 1, i8)
FUSED(            int_gte, push_i8, 2, 0, 1, i8)
FUSED(            int_add, push_i8, 2, 0, 1, i8)
FUSED(            int_sub, push_i8, 2, 0, 1, i8)
FUSED(            int_and, push_i8, 2, 0, 1, i8)
FUSED(       int16_equals, push_i16, 3, 0, 1, i16)
FUSED(          int16_and, push_i16, 3, 0, 1, i16)
FUSED(        atom_equals, push_atom_value, 5, 0, 1, atom)
FUSED(      typeof_equals, typeof, 1, 1, 1, none)
FUSED(        null_equals, null, 1, 0, 1, none) /* eq or neq */
FUSED(           case_int, dup, 1, 1, 2, none) /* then push_i8 or push_i16, strict_eq */
FUSED(          case_atom, dup, 1, 1, 2, none)
FUSED(             dup_if, dup, 1, 1, 2, none) /* then a short jump, drop */
FUSED(     dup_is_nullish, dup, 1, 1, 2, none) /* or is_undefined */
FUSED(      slot_field_if, get_slot, 2, 0, 1, slot)
FUSED(      slot_field_is, get_slot, 2, 0, 1, slot) /* is_null or is_undefined */
FUSED(     slot_field_put, get_slot, 2, 0, 1, slot) /* put_slot */
FUSED(slot_constant_field, get_slot, 2, 0, 1, slot) /* undefined, null or a boolean, then put_field */
FUSED(    slot_int_get_el, get_slot, 2, 0, 1, slot)
FUSED(       slot_slot_lt, get_slot, 2, 0, 1, slot)
FUSED(   slot_slot_equals, get_slot, 2, 0, 1, slot)
FUSED(   slot_atom_equals, get_slot, 2, 0, 1, slot)
FUSED( slot_typeof_equals, get_slot, 2, 0, 1, slot)
FUSED(slot_var_ref_equals, get_slot, 2, 0, 1, slot)
/* These also stand in for get_var_ref, whose variable passes the check. */
FUSED(     var_ref_equals, get_var_ref_check, 3, 0, 1, var_ref)
FUSED(        var_ref_and, get_var_ref_check, 3, 0, 1, var_ref)
FUSED(       var_ref_slot, get_var_ref_check, 3, 0, 1, var_ref)
FUSED(       this_to_slot, push_this, 1, 0, 1, none)
FUSED(       inc_loc_goto, inc_loc, 2, 0, 0, slot)
// clang-format on
