/* The last pass of code generation: resolves labels, applies the peephole rules and emits the final bytecode. */

/* peephole optimizations and resolve goto/labels */
static __exception int resolve_labels(JSContext *ctx, JSFunctionDef *s)
{
    int pos, pos_next, bc_len, op, op1, len, i, line_num, col_num, patch_offsets;
    const uint8_t *bc_buf;
    DynBuf bc_out;
    LabelSlot *label_slots, *ls;
    RelocEntry *re, *re_next;
    CodeContext cc;
    int label;
    JumpSlot *jp;

    label_slots = s->label_slots;

    line_num = s->line_num;
    col_num = s->col_num;

    cc.bc_buf = bc_buf = s->byte_code.buf;
    cc.bc_len = bc_len = s->byte_code.size;
    js_dbuf_init(ctx, &bc_out);

    if (s->jump_size) {
        s->jump_slots = js_mallocz(s->ctx, sizeof(*s->jump_slots) * s->jump_size);
        if (s->jump_slots == NULL)
            return -1;
    }

    if (s->source_loc_size) {
        s->source_loc_slots = js_mallocz(s->ctx, sizeof(*s->source_loc_slots) * s->source_loc_size);
        if (s->source_loc_slots == NULL)
            return -1;
        s->line_number_last = s->line_num;
        s->col_number_last = s->col_num;
        s->line_number_last_pc = 0;
    }

    /* initialize the 'home_object' variable if needed */
    if (s->home_object_var_idx >= 0) {
        dbuf_putc(&bc_out, OP_special_object);
        dbuf_putc(&bc_out, OP_SPECIAL_OBJECT_HOME_OBJECT);
        put_short_code(s, &bc_out, OP_put_loc, s->home_object_var_idx);
    }
    /* initialize the 'this.active_func' variable if needed */
    if (s->this_active_func_var_idx >= 0) {
        dbuf_putc(&bc_out, OP_special_object);
        dbuf_putc(&bc_out, OP_SPECIAL_OBJECT_THIS_FUNC);
        put_short_code(s, &bc_out, OP_put_loc, s->this_active_func_var_idx);
    }
    /* initialize the 'new.target' variable if needed */
    if (s->new_target_var_idx >= 0) {
        dbuf_putc(&bc_out, OP_special_object);
        dbuf_putc(&bc_out, OP_SPECIAL_OBJECT_NEW_TARGET);
        put_short_code(s, &bc_out, OP_put_loc, s->new_target_var_idx);
    }
    /* initialize the 'this' variable if needed. In a derived class
       constructor, this is initially uninitialized. */
    if (s->this_var_idx >= 0) {
        if (s->is_derived_class_constructor) {
            dbuf_putc(&bc_out, OP_set_loc_uninitialized);
            dbuf_put_u16(&bc_out, s->this_var_idx);
        } else {
            dbuf_putc(&bc_out, OP_push_this);
            put_short_code(s, &bc_out, OP_put_loc, s->this_var_idx);
        }
    }
    /* initialize the 'arguments' variable if needed */
    if (s->arguments_var_idx >= 0) {
        bool is_mapped = !s->is_strict_mode && s->has_simple_parameter_list;
        s->has_lazy_arguments = can_defer_arguments(s);
        /* mapped arguments need all args to be captured */
        for (i = 0; is_mapped && i < s->arg_count; i++)
            capture_var(s, &s->args[i]);
        if (!s->has_lazy_arguments) {
            dbuf_putc(&bc_out, OP_special_object);
            dbuf_putc(&bc_out, is_mapped ? OP_SPECIAL_OBJECT_MAPPED_ARGUMENTS : OP_SPECIAL_OBJECT_ARGUMENTS);
            if (s->arguments_arg_idx >= 0)
                put_short_code(s, &bc_out, OP_set_loc, s->arguments_arg_idx);
            put_short_code(s, &bc_out, OP_put_loc, s->arguments_var_idx);
        }
    }
    /* initialize a reference to the current function if needed */
    if (s->func_var_idx >= 0) {
        dbuf_putc(&bc_out, OP_special_object);
        dbuf_putc(&bc_out, OP_SPECIAL_OBJECT_THIS_FUNC);
        put_short_code(s, &bc_out, OP_put_loc, s->func_var_idx);
    }
    /* initialize the variable environment object if needed */
    if (s->var_object_idx >= 0) {
        dbuf_putc(&bc_out, OP_special_object);
        dbuf_putc(&bc_out, OP_SPECIAL_OBJECT_VAR_OBJECT);
        put_short_code(s, &bc_out, OP_put_loc, s->var_object_idx);
    }
    if (s->arg_var_object_idx >= 0) {
        dbuf_putc(&bc_out, OP_special_object);
        dbuf_putc(&bc_out, OP_SPECIAL_OBJECT_VAR_OBJECT);
        put_short_code(s, &bc_out, OP_put_loc, s->arg_var_object_idx);
    }

    for (pos = 0; pos < bc_len; pos = pos_next) {
        int val;
        op = bc_buf[pos];
        len = opcode_info[op].size;
        pos_next = pos + len;
        switch (op) {
        case OP_source_loc:
            /* line number info (for debug). We put it in a separate
               compressed table to reduce memory usage and get better
               performance */
            line_num = get_u32(bc_buf + pos + 1);
            col_num = get_u32(bc_buf + pos + 5);
            break;

        case OP_label: {
            label = get_u32(bc_buf + pos + 1);
            assert(label >= 0 && label < s->label_count);
            ls = &label_slots[label];
            assert(ls->addr == -1);
            ls->addr = bc_out.size;
            /* resolve the relocation entries */
            for (re = ls->first_reloc; re != NULL; re = re_next) {
                int diff = ls->addr - re->addr;
                re_next = re->next;
                switch (re->size) {
                case 4:
                    put_u32(bc_out.buf + re->addr, diff);
                    break;
                case 2:
                    assert(diff == (int16_t)diff);
                    put_u16(bc_out.buf + re->addr, diff);
                    break;
                case 1:
                    assert(diff == (int8_t)diff);
                    put_u8(bc_out.buf + re->addr, diff);
                    break;
                }
                js_free(ctx, re);
            }
            ls->first_reloc = NULL;
        } break;

        case OP_call:
            add_pc2line_info(s, bc_out.size, line_num, col_num);
            put_short_code(s, &bc_out, op, get_u16(bc_buf + pos + 1));
            break;

        case OP_return:
        case OP_return_undef:
        case OP_return_async:
        case OP_throw:
        case OP_throw_error:
            pos_next = skip_dead_code(s, bc_buf, bc_len, pos_next, &line_num, &col_num);
            goto no_change;

        case OP_goto:
            label = get_u32(bc_buf + pos + 1);
        has_goto:
            {
                /* Use custom matcher because multiple labels can follow */
                label = find_jump_target(s, label, &op1);
                if (code_has_label(&cc, pos_next, label)) {
                    /* jump to next instruction: remove jump */
                    update_label(s, label, -1);
                    break;
                }
                if (op1 == OP_return || op1 == OP_return_undef || op1 == OP_throw) {
                    /* jump to return/throw: remove jump, append return/throw */
                    /* updating the line number obfuscates assembly listing */
                    update_label(s, label, -1);
                    add_pc2line_info(s, bc_out.size, line_num, col_num);
                    dbuf_putc(&bc_out, op1);
                    pos_next = skip_dead_code(s, bc_buf, bc_len, pos_next, &line_num, &col_num);
                    break;
                }
                /* XXX: should duplicate single instructions followed by goto or return */
                /* For example, can match one of these followed by return:
                   push_i32 / push_const / push_atom_value / get_var /
                   undefined / null / push_false / push_true / get_ref_value /
                   get_loc / get_arg / get_var_ref
                 */
            }
            goto has_label;

        case OP_gosub:
            label = get_u32(bc_buf + pos + 1);
            goto has_label;

        case OP_catch:
            label = get_u32(bc_buf + pos + 1);
            goto has_label;

        case OP_if_true:
        case OP_if_false:
            label = get_u32(bc_buf + pos + 1);
            label = find_jump_target(s, label, &op1);
            /* transform if_false/if_true(l1) label(l1) -> drop label(l1) */
            if (code_has_label(&cc, pos_next, label)) {
                update_label(s, label, -1);
                dbuf_putc(&bc_out, OP_drop);
                break;
            }
            /* transform if_false(l1) goto(l2) label(l1) -> if_false(l2) label(l1) */
            if (code_match(&cc, pos_next, OP_goto, -1)) {
                int pos1 = cc.pos;
                int line1 = cc.line_num;
                int col1 = cc.col_num;
                if (code_has_label(&cc, pos1, label)) {
                    if (line1 >= 0)
                        line_num = line1;
                    if (col1 >= 0)
                        col_num = col1;
                    pos_next = pos1;
                    update_label(s, label, -1);
                    label = cc.label;
                    op ^= OP_if_true ^ OP_if_false;
                }
            }
        has_label:
            add_pc2line_info(s, bc_out.size, line_num, col_num);
            if (op == OP_goto) {
                pos_next = skip_dead_code(s, bc_buf, bc_len, pos_next, &line_num, &col_num);
            }
            assert(label >= 0 && label < s->label_count);
            ls = &label_slots[label];
            jp = &s->jump_slots[s->jump_count++];
            jp->op = op;
            jp->size = 4;
            jp->pos = bc_out.size + 1;
            jp->label = label;

            if (ls->addr == -1) {
                /* hints can make the code grow, by at most one byte in five */
                int diff = ls->pos2 - pos - 1;
                diff += diff / 5 + 1;
                if (diff < 128 && (op == OP_if_false || op == OP_if_true || op == OP_goto)) {
                    jp->size = 1;
                    jp->op = OP_if_false8 + (op - OP_if_false);
                    dbuf_putc(&bc_out, OP_if_false8 + (op - OP_if_false));
                    dbuf_putc(&bc_out, 0);
                    if (!add_reloc(ctx, ls, bc_out.size - 1, 1))
                        goto fail;
                    break;
                }
                if (diff < 32768 && op == OP_goto) {
                    jp->size = 2;
                    jp->op = OP_goto16;
                    dbuf_putc(&bc_out, OP_goto16);
                    dbuf_put_u16(&bc_out, 0);
                    if (!add_reloc(ctx, ls, bc_out.size - 2, 2))
                        goto fail;
                    break;
                }
            } else {
                int diff = ls->addr - bc_out.size - 1;
                /* a short conditional jump never goes back: see BOOL_RESULT() */
                if (diff == (int8_t)diff && op == OP_goto) {
                    jp->size = 1;
                    jp->op = OP_if_false8 + (op - OP_if_false);
                    dbuf_putc(&bc_out, OP_if_false8 + (op - OP_if_false));
                    dbuf_putc(&bc_out, diff);
                    break;
                }
                if (diff == (int16_t)diff && op == OP_goto) {
                    jp->size = 2;
                    jp->op = OP_goto16;
                    dbuf_putc(&bc_out, OP_goto16);
                    dbuf_put_u16(&bc_out, diff);
                    break;
                }
            }
            dbuf_putc(&bc_out, op);
            dbuf_put_u32(&bc_out, ls->addr - bc_out.size);
            if (ls->addr == -1) {
                /* unresolved yet: create a new relocation entry */
                if (!add_reloc(ctx, ls, bc_out.size - 4, 4))
                    goto fail;
            }
            break;
        case OP_with_get_var:
        case OP_with_put_var:
        case OP_with_delete_var:
        case OP_with_make_ref:
        case OP_with_get_ref:
        case OP_with_get_ref_undef: {
            JSAtom atom;
            int is_with;

            atom = get_u32(bc_buf + pos + 1);
            label = get_u32(bc_buf + pos + 5);
            is_with = bc_buf[pos + 9];
            label = find_jump_target(s, label, &op1);
            assert(label >= 0 && label < s->label_count);
            ls = &label_slots[label];
            add_pc2line_info(s, bc_out.size, line_num, col_num);
            jp = &s->jump_slots[s->jump_count++];
            jp->op = op;
            jp->size = 4;
            jp->pos = bc_out.size + 5;
            jp->label = label;
            dbuf_putc(&bc_out, op);
            dbuf_put_u32(&bc_out, atom);
            dbuf_put_u32(&bc_out, ls->addr - bc_out.size);
            if (ls->addr == -1) {
                /* unresolved yet: create a new relocation entry */
                if (!add_reloc(ctx, ls, bc_out.size - 4, 4))
                    goto fail;
            }
            dbuf_putc(&bc_out, is_with);
        } break;

        case OP_drop:
            /* remove useless drops before return */
            if (code_match(&cc, pos_next, OP_return_undef, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                break;
            }
            goto no_change;

        case OP_lnot:
            /* transform lnot if_false/if_true -> if_true/if_false */
            if (code_match(&cc, pos_next, M2(OP_if_false, OP_if_true), -1)) {
                pos_next = cc.pos;
                op = cc.op ^ OP_if_false ^ OP_if_true;
                label = find_jump_target(s, cc.label, &op1);
                goto has_label;
            }
            goto no_change;

        case OP_null:
            /* transform null strict_eq into is_null */
            if (code_match(&cc, pos_next, OP_strict_eq, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_is_null);
                pos_next = cc.pos;
                break;
            }
            /* transform null strict_neq if_false/if_true -> is_null if_true/if_false */
            if (code_match(&cc, pos_next, OP_strict_neq, M2(OP_if_false, OP_if_true), -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_is_null);
                pos_next = cc.pos;
                label = cc.label;
                op = cc.op ^ OP_if_false ^ OP_if_true;
                goto has_label;
            }
            /* fall thru */
        case OP_push_false:
        case OP_push_true:
            val = (op == OP_push_true);
            if (code_match(&cc, pos_next, M2(OP_if_false, OP_if_true), -1)) {
            has_constant_test:
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                if (val == cc.op - OP_if_false) {
                    /* transform null if_false(l1) -> goto l1 */
                    /* transform false if_false(l1) -> goto l1 */
                    /* transform true if_true(l1) -> goto l1 */
                    pos_next = cc.pos;
                    op = OP_goto;
                    label = cc.label;
                    goto has_goto;
                } else {
                    /* transform null if_true(l1) -> nop */
                    /* transform false if_true(l1) -> nop */
                    /* transform true if_false(l1) -> nop */
                    pos_next = cc.pos;
                    update_label(s, cc.label, -1);
                    break;
                }
            }
            goto no_change;

        case OP_push_i32:
            /* transform i32(val) neg -> i32(-val) */
            val = get_i32(bc_buf + pos + 1);
            if ((val != INT32_MIN && val != 0) && code_match(&cc, pos_next, OP_neg, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                if (code_match(&cc, cc.pos, OP_drop, -1)) {
                    if (cc.line_num >= 0)
                        line_num = cc.line_num;
                    if (cc.col_num >= 0)
                        col_num = cc.col_num;
                } else {
                    add_pc2line_info(s, bc_out.size, line_num, col_num);
                    push_short_int(&bc_out, -val);
                }
                pos_next = cc.pos;
                break;
            }
            /* remove push/drop pairs generated by the parser */
            if (code_match(&cc, pos_next, OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                pos_next = cc.pos;
                break;
            }
            /* Optimize constant tests: `if (0)`, `if (1)`, `if (!0)`... */
            if (code_match(&cc, pos_next, M2(OP_if_false, OP_if_true), -1)) {
                val = (val != 0);
                goto has_constant_test;
            }
            add_pc2line_info(s, bc_out.size, line_num, col_num);
            push_short_int(&bc_out, val);
            break;

        case OP_push_bigint_i32: {
            /* transform i32(val) neg -> i32(-val) */
            val = get_i32(bc_buf + pos + 1);
            if (val != INT32_MIN && code_match(&cc, pos_next, OP_neg, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                if (code_match(&cc, cc.pos, OP_drop, -1)) {
                    if (cc.line_num >= 0)
                        line_num = cc.line_num;
                    if (cc.col_num >= 0)
                        col_num = cc.col_num;
                } else {
                    add_pc2line_info(s, bc_out.size, line_num, col_num);
                    dbuf_putc(&bc_out, OP_push_bigint_i32);
                    dbuf_put_u32(&bc_out, -val);
                }
                pos_next = cc.pos;
                break;
            }
        }
            goto no_change;

        case OP_push_const:
        case OP_fclosure: {
            int idx = get_u32(bc_buf + pos + 1);
            if (idx < 256) {
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_push_const8 + op - OP_push_const);
                dbuf_putc(&bc_out, idx);
                break;
            }
        }
            goto no_change;

        case OP_get_field:
        case OP_get_field2: {
            JSAtom atom = get_u32(bc_buf + pos + 1);
            add_pc2line_info(s, bc_out.size, line_num, col_num);
            if (atom == JS_ATOM_length && op == OP_get_field) {
                dbuf_putc(&bc_out, OP_get_length);
            } else if (atom == JS_ATOM_length || JS_AtomIsNumericIndex(ctx, atom)) {
                /* see js_find_field() */
                dbuf_putc(&bc_out, OP_push_atom_value);
                dbuf_put_u32(&bc_out, atom);
                dbuf_putc(&bc_out, op == OP_get_field ? OP_get_array_el : OP_get_array_el2);
            } else {
                put_hinted_code(&bc_out, op, atom);
            }
        } break;

        case OP_put_field:
        case OP_get_var:
            add_pc2line_info(s, bc_out.size, line_num, col_num);
            put_hinted_code(&bc_out, op, get_u32(bc_buf + pos + 1));
            break;

        case OP_push_atom_value: {
            JSAtom atom = get_u32(bc_buf + pos + 1);
            /* transform o['name'] into o.name */
            if (code_match(&cc, pos_next, M2(OP_get_array_el, OP_get_array_el2), -1) && atom != JS_ATOM_length &&
                !JS_AtomIsNumericIndex(ctx, atom)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                put_hinted_code(&bc_out, cc.op == OP_get_array_el ? OP_get_field : OP_get_field2, atom);
                pos_next = cc.pos;
                break;
            }
            /* remove push/drop pairs generated by the parser */
            if (code_match(&cc, pos_next, OP_drop, -1)) {
                JS_FreeAtom(ctx, atom);
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                pos_next = cc.pos;
                break;
            }
            if (atom == JS_ATOM_empty_string) {
                JS_FreeAtom(ctx, atom);
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_push_empty_string);
                break;
            }
        }
            goto no_change;

        case OP_to_propkey:
        case OP_to_propkey2:
            /* remove redundant to_propkey/to_propkey2 opcodes when storing simple data */
            if (code_match(&cc, pos_next, M3(OP_get_loc, OP_get_arg, OP_get_var_ref), -1, OP_put_array_el, -1) ||
                code_match(&cc, pos_next, M3(OP_push_i32, OP_push_const, OP_push_atom_value), OP_put_array_el, -1) ||
                code_match(&cc, pos_next, M4(OP_undefined, OP_null, OP_push_true, OP_push_false), OP_put_array_el,
                           -1)) {
                break;
            }
            goto no_change;

        case OP_undefined:
            /* remove push/drop pairs generated by the parser */
            if (code_match(&cc, pos_next, OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                pos_next = cc.pos;
                break;
            }
            /* transform undefined return -> return_undefined */
            if (code_match(&cc, pos_next, OP_return, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_return_undef);
                pos_next = cc.pos;
                break;
            }
            /* transform undefined if_true(l1)/if_false(l1) -> nop/goto(l1) */
            if (code_match(&cc, pos_next, M2(OP_if_false, OP_if_true), -1)) {
                val = 0;
                goto has_constant_test;
            }
            /* transform undefined strict_eq -> is_undefined */
            if (code_match(&cc, pos_next, OP_strict_eq, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_is_undefined);
                pos_next = cc.pos;
                break;
            }
            /* transform undefined strict_neq if_false/if_true -> is_undefined if_true/if_false */
            if (code_match(&cc, pos_next, OP_strict_neq, M2(OP_if_false, OP_if_true), -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_is_undefined);
                pos_next = cc.pos;
                label = cc.label;
                op = cc.op ^ OP_if_false ^ OP_if_true;
                goto has_label;
            }
            goto no_change;

        case OP_insert2:
            /* Transformation:
               insert2 put_field(a) drop -> put_field(a)
            */
            if (code_match(&cc, pos_next, OP_put_field, OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                put_hinted_code(&bc_out, OP_put_field, cc.atom);
                pos_next = cc.pos;
                break;
            }
            goto no_change;

        case OP_dup: {
            /* Transformation: dup put_x(n) drop -> put_x(n) */
            int op1, line2 = -1;
            if (code_match(&cc, pos_next, M2(OP_put_loc_check, OP_put_var_ref_check), -1, OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                put_short_code(s, &bc_out, cc.op, cc.idx);
                pos_next = cc.pos;
                break;
            }
            /* Transformation: dup put_x(n) -> set_x(n) */
            if (code_match(&cc, pos_next, M3(OP_put_loc, OP_put_arg, OP_put_var_ref), -1, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                op1 = cc.op + 1; /* put_x -> set_x */
                pos_next = cc.pos;
                if (code_match(&cc, cc.pos, OP_drop, -1)) {
                    if (cc.line_num >= 0)
                        line_num = cc.line_num;
                    if (cc.col_num >= 0)
                        col_num = cc.col_num;
                    op1 -= 1; /* set_x drop -> put_x */
                    pos_next = cc.pos;
                    if (code_match(&cc, cc.pos, op1 - 1, cc.idx, -1)) {
                        line2 = cc.line_num; /* delay line number update */
                        op1 += 1;            /* put_x(n) get_x(n) -> set_x(n) */
                        pos_next = cc.pos;
                    }
                }
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                put_short_code(s, &bc_out, op1, cc.idx);
                if (line2 >= 0)
                    line_num = line2;
                break;
            }
        }
            goto no_change;

        case OP_set_loc_uninitialized: {
            JSVarDef *vd = &s->vars[get_u16(bc_buf + pos + 1)];
            if (vd->var_kind == JS_VAR_NORMAL && vd->func_pool_idx >= 0 && !vd->is_checked && !vd->is_captured &&
                !s->has_eval_call)
                break;
        }
            goto no_change;

        case OP_swap:
            // transformation: swap swap -> nothing!
            if (code_match(&cc, pos_next, OP_swap, -1, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                pos_next = cc.pos;
                break;
            }
            goto no_change;

        case OP_get_arg:
        case OP_get_loc: {
            /* transformation:
               get_loc(n) post_dec put_loc(n) drop -> dec_loc(n)
               get_loc(n) post_inc put_loc(n) drop -> inc_loc(n)
               get_loc(n) dec dup put_loc(n) drop -> dec_loc(n)
               get_loc(n) inc dup put_loc(n) drop -> inc_loc(n)
             */
            int idx = get_u16(bc_buf + pos + 1), put = op + 1;
            int slot = op == OP_get_arg ? idx : s->arg_count + idx;
            if (slot >= 256)
                goto no_change;
            if (code_match(&cc, pos_next, M2(OP_post_dec, OP_post_inc), put, idx, OP_drop, -1) ||
                code_match(&cc, pos_next, M2(OP_dec, OP_inc), OP_dup, put, idx, OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, (cc.op == OP_inc || cc.op == OP_post_inc) ? OP_inc_loc : OP_dec_loc);
                dbuf_putc(&bc_out, slot);
                pos_next = cc.pos;
                break;
            }
            /* transformation:
               get_loc(n) push_atom_value(x) add dup put_loc(n) drop -> push_atom_value(x) add_loc(n)
             */
            if (code_match(&cc, pos_next, OP_push_atom_value, OP_add, OP_dup, put, idx, OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                if (cc.atom == JS_ATOM_empty_string) {
                    JS_FreeAtom(ctx, cc.atom);
                    dbuf_putc(&bc_out, OP_push_empty_string);
                } else {
                    dbuf_putc(&bc_out, OP_push_atom_value);
                    dbuf_put_u32(&bc_out, cc.atom);
                }
                dbuf_putc(&bc_out, OP_add_loc);
                dbuf_putc(&bc_out, slot);
                pos_next = cc.pos;
                break;
            }
            /* transformation:
               get_loc(n) push_i32(x) add dup put_loc(n) drop -> push_i32(x) add_loc(n)
             */
            if (code_match(&cc, pos_next, OP_push_i32, OP_add, OP_dup, put, idx, OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                push_short_int(&bc_out, cc.label);
                dbuf_putc(&bc_out, OP_add_loc);
                dbuf_putc(&bc_out, slot);
                pos_next = cc.pos;
                break;
            }
            /* transformation: XXX: also do these:
               get_loc(n) get_loc(x) add dup put_loc(n) drop -> get_loc(x) add_loc(n)
               get_loc(n) get_arg(x) add dup put_loc(n) drop -> get_arg(x) add_loc(n)
               get_loc(n) get_var_ref(x) add dup put_loc(n) drop -> get_var_ref(x) add_loc(n)
             */
            if (code_match(&cc, pos_next, M3(OP_get_loc, OP_get_arg, OP_get_var_ref), -1, OP_add, OP_dup, put, idx,
                           OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                put_short_code(s, &bc_out, cc.op, cc.idx);
                dbuf_putc(&bc_out, OP_add_loc);
                dbuf_putc(&bc_out, slot);
                pos_next = cc.pos;
                break;
            }
            /* these loads cannot throw, so they need no position */
            put_short_code(s, &bc_out, op, idx);
        } break;
        case OP_get_var_ref: {
            int idx;
            idx = get_u16(bc_buf + pos + 1);
            put_short_code(s, &bc_out, op, idx);
        } break;
        case OP_put_loc:
        case OP_put_arg:
        case OP_put_var_ref: {
            /* transformation: put_x(n) get_x(n) -> set_x(n) */
            int idx;
            idx = get_u16(bc_buf + pos + 1);
            if (code_match(&cc, pos_next, op - 1, idx, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                put_short_code(s, &bc_out, op + 1, idx);
                pos_next = cc.pos;
                break;
            }
            add_pc2line_info(s, bc_out.size, line_num, col_num);
            put_short_code(s, &bc_out, op, idx);
        } break;

        case OP_post_inc:
        case OP_post_dec: {
            /* transformation:
               post_inc put_x drop -> inc put_x
               post_inc perm3 put_field drop -> inc put_field
               post_inc perm3 put_var_strict drop -> inc put_var_strict
               post_inc perm4 put_array_el drop -> inc put_array_el
             */
            int op1, idx;
            if (code_match(&cc, pos_next, M3(OP_put_loc, OP_put_arg, OP_put_var_ref), -1, OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                op1 = cc.op;
                idx = cc.idx;
                pos_next = cc.pos;
                if (code_match(&cc, cc.pos, op1 - 1, idx, -1)) {
                    if (cc.line_num >= 0)
                        line_num = cc.line_num;
                    if (cc.col_num >= 0)
                        col_num = cc.col_num;
                    op1 += 1; /* put_x(n) get_x(n) -> set_x(n) */
                    pos_next = cc.pos;
                }
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_dec + (op - OP_post_dec));
                put_short_code(s, &bc_out, op1, idx);
                break;
            }
            if (code_match(&cc, pos_next, OP_perm3, OP_put_field, OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_dec + (op - OP_post_dec));
                put_hinted_code(&bc_out, OP_put_field, cc.atom);
                pos_next = cc.pos;
                break;
            }
            if (code_match(&cc, pos_next, OP_perm4, OP_put_array_el, OP_drop, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_dec + (op - OP_post_dec));
                dbuf_putc(&bc_out, OP_put_array_el);
                pos_next = cc.pos;
                break;
            }
        }
            goto no_change;

        case OP_typeof:
            /* simplify typeof tests */
            if (code_match(&cc, pos_next, OP_push_atom_value, M4(OP_strict_eq, OP_strict_neq, OP_eq, OP_neq), -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                int op1 = (cc.op == OP_strict_eq || cc.op == OP_eq) ? OP_strict_eq : OP_strict_neq;
                int op2 = -1;
                switch (cc.atom) {
                case JS_ATOM_undefined:
                    op2 = OP_typeof_is_undefined;
                    break;
                case JS_ATOM_function:
                    op2 = OP_typeof_is_function;
                    break;
                }
                if (op2 >= 0) {
                    /* transform typeof(s) == "<type>" into is_<type> */
                    if (op1 == OP_strict_eq) {
                        add_pc2line_info(s, bc_out.size, line_num, col_num);
                        dbuf_putc(&bc_out, op2);
                        JS_FreeAtom(ctx, cc.atom);
                        pos_next = cc.pos;
                        break;
                    }
                    if (op1 == OP_strict_neq && code_match(&cc, cc.pos, OP_if_false, -1)) {
                        /* transform typeof(s) != "<type>" if_false into is_<type> if_true */
                        if (cc.line_num >= 0)
                            line_num = cc.line_num;
                        if (cc.col_num >= 0)
                            col_num = cc.col_num;
                        add_pc2line_info(s, bc_out.size, line_num, col_num);
                        dbuf_putc(&bc_out, op2);
                        JS_FreeAtom(ctx, cc.atom);
                        pos_next = cc.pos;
                        label = cc.label;
                        op = OP_if_true;
                        goto has_label;
                    }
                }
            }
            goto no_change;

        case OP_object_sized:
            if (code_match(&cc, pos_next, OP_null, OP_set_proto, -1)) {
                if (cc.line_num >= 0)
                    line_num = cc.line_num;
                if (cc.col_num >= 0)
                    col_num = cc.col_num;
                add_pc2line_info(s, bc_out.size, line_num, col_num);
                dbuf_putc(&bc_out, OP_special_object);
                dbuf_putc(&bc_out, OP_SPECIAL_OBJECT_NULL_PROTO);
                pos_next = cc.pos;
                break;
            }
            goto no_change;

        default:
        no_change:
            add_pc2line_info(s, bc_out.size, line_num, col_num);
            dbuf_put(&bc_out, bc_buf + pos, len);
            break;
        }
    }

    /* check that there were no missing labels */
    for (i = 0; i < s->label_count; i++) {
        assert(label_slots[i].first_reloc == NULL);
    }

    /* more jump optimizations */
    patch_offsets = 0;
    for (i = 0, jp = s->jump_slots; i < s->jump_count; i++, jp++) {
        LabelSlot *ls;
        JumpSlot *jp1;
        int j, pos, diff, delta;

        delta = 3;
        switch (op = jp->op) {
        case OP_goto16:
            delta = 1;
            /* fall thru */
        case OP_if_false:
        case OP_if_true:
        case OP_goto:
            pos = jp->pos;
            diff = s->label_slots[jp->label].addr - pos;
            if (diff >= (op == OP_if_false || op == OP_if_true ? 0 : -128) && diff <= 127 + delta) {
                // put_u8(bc_out.buf + pos, diff);
                jp->size = 1;
                if (op == OP_goto16) {
                    bc_out.buf[pos - 1] = jp->op = OP_goto8;
                } else {
                    bc_out.buf[pos - 1] = jp->op = OP_if_false8 + (op - OP_if_false);
                }
                goto shrink;
            } else if (diff == (int16_t)diff && op == OP_goto) {
                // put_u16(bc_out.buf + pos, diff);
                jp->size = 2;
                delta = 2;
                bc_out.buf[pos - 1] = jp->op = OP_goto16;
            shrink:
                /* XXX: should reduce complexity, using 2 finger copy scheme */
                memmove(bc_out.buf + pos + jp->size, bc_out.buf + pos + jp->size + delta,
                        bc_out.size - pos - jp->size - delta);
                bc_out.size -= delta;
                patch_offsets++;
                for (j = 0, ls = s->label_slots; j < s->label_count; j++, ls++) {
                    if (ls->addr > pos)
                        ls->addr -= delta;
                }
                for (j = i + 1, jp1 = jp + 1; j < s->jump_count; j++, jp1++) {
                    if (jp1->pos > pos)
                        jp1->pos -= delta;
                }
                for (j = 0; j < s->source_loc_count; j++) {
                    if (s->source_loc_slots[j].pc > pos)
                        s->source_loc_slots[j].pc -= delta;
                }
                continue;
            }
            break;
        }
    }

    if (patch_offsets) {
        JumpSlot *jp1;
        int j;
        for (j = 0, jp1 = s->jump_slots; j < s->jump_count; j++, jp1++) {
            int diff1 = s->label_slots[jp1->label].addr - jp1->pos;
            switch (jp1->size) {
            case 1:
                put_u8(bc_out.buf + jp1->pos, diff1);
                break;
            case 2:
                put_u16(bc_out.buf + jp1->pos, diff1);
                break;
            case 4:
                put_u32(bc_out.buf + jp1->pos, diff1);
                break;
            }
        }
    }

    js_free(ctx, s->jump_slots);
    s->jump_slots = NULL;
    js_free(ctx, s->label_slots);
    s->label_slots = NULL;
    /* XXX: should delay until copying to runtime bytecode function */
    compute_pc2line_info(s);
    js_free(ctx, s->source_loc_slots);
    s->source_loc_slots = NULL;
    /* set the new byte code */
    dbuf_free(&s->byte_code);
    s->byte_code = bc_out;
    s->use_short_opcodes = true;
    if (dbuf_error(&s->byte_code)) {
        JS_ThrowOutOfMemory(ctx);
        return -1;
    }
    return 0;
fail:
    /* XXX: not safe */
    dbuf_free(&bc_out);
    return -1;
}
