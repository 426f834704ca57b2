/* Helpers of the passes that resolve variables and emit the final bytecode. */

/* return the position of the next opcode */
/* Whether the access that ends at 'pos' must check that the variable is initialized. */
static bool needs_init_check(JSVarDef *vd, int pos)
{
    if (!vd->is_lexical || (vd->var_kind == JS_VAR_NORMAL && vd->func_pool_idx >= 0 && pos > vd->func_pool_idx))
        return false;
    vd->is_checked = true;
    return true;
}

static void put_short_code(JSFunctionDef *s, DynBuf *bc_out, int op, int idx)
{
    bool is_loc = op >= OP_get_loc && op <= OP_set_loc;
    int slot = is_loc ? s->arg_count + idx : idx;

    if (op == OP_call && idx < 4) {
        dbuf_putc(bc_out, OP_call0 + idx);
        return;
    }
    if (op == OP_get_loc && idx == s->arguments_var_idx && s->has_lazy_arguments) {
        dbuf_putc(bc_out, OP_get_arguments);
        dbuf_putc(bc_out, slot);
        return;
    }
    if (op >= OP_get_loc && op <= OP_set_arg && slot < 256) {
        dbuf_putc(bc_out, OP_get_slot + op - (is_loc ? OP_get_loc : OP_get_arg));
        dbuf_putc(bc_out, slot);
        return;
    }
    dbuf_putc(bc_out, op);
    dbuf_put_u16(bc_out, idx);
}

static void put_hinted_code(DynBuf *bc_out, int op, JSAtom atom)
{
    dbuf_putc(bc_out, op);
    dbuf_put_u32(bc_out, atom);
    dbuf_putc(bc_out, 0);
}

/* The arguments object can wait until it is needed if only this code can see its variable, and
   nothing assigns to that or to a parameter: until then, the frame's argv says the same. */
static bool can_defer_arguments(JSFunctionDef *s)
{
    const uint8_t *pc = s->byte_code.buf, *end = pc + s->byte_code.size;

    if (s->has_eval_call || s->arguments_arg_idx >= 0 || s->vars[s->arguments_var_idx].is_captured ||
        s->arg_count + s->arguments_var_idx >= 256)
        return false;
    for (int i = 0; i < s->arg_count; i++) {
        if (s->args[i].is_captured)
            return false;
    }
    for (; pc < end; pc += opcode_info[*pc].size) {
        if (*pc == OP_put_arg || *pc == OP_set_arg ||
            (opcode_info[*pc].fmt == OP_FMT_loc && *pc != OP_get_loc && get_u16(pc + 1) == s->arguments_var_idx))
            return false;
    }
    return true;
}

static void put_indexed_code(DynBuf *bc_out, int op, int index)
{
    dbuf_putc(bc_out, op);
    dbuf_put_u16(bc_out, index);
}

/* Resolves `op`, which is scope_put_var or scope_make_ref, for the constant at `index` of the local or closure
   variables. The assignment throws after its right side has run: a ReferenceError if the constant is uninitialized. */
static void put_constant_assignment(JSFunctionDef *s, DynBuf *bc_out, int op, JSAtom name, int index, bool is_local)
{
    if (op == OP_scope_make_ref) {
        if (is_local)
            capture_var(s, &s->vars[index]);
        dbuf_putc(bc_out, is_local ? OP_make_loc_ref : OP_make_var_ref_ref);
        dbuf_put_u32(bc_out, JS_DupAtom(s->ctx, name));
        dbuf_put_u16(bc_out, index);
        return;
    }
    if (is_local)
        s->vars[index].is_checked = true;
    put_indexed_code(bc_out, is_local ? OP_get_loc_check : OP_get_var_ref_check, index);
    dbuf_putc(bc_out, OP_throw_error);
    dbuf_put_u32(bc_out, JS_DupAtom(s->ctx, name));
    dbuf_putc(bc_out, JS_THROW_VAR_RO);
}
