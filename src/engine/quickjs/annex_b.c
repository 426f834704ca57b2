/* Sloppy-mode syntax from Annex B of the standard: calls as assignment targets, and functions in blocks. */

/* If the last instruction is a call that the operator 'tok' may assign to, makes it throw a ReferenceError at run
   time, and adds an unreachable property access as the target. */
static void emit_call_target(JSParseState *s, int tok)
{
    JSFunctionDef *fd = s->cur_func;
    int op = get_prev_opcode(fd);
    bool is_call = op == OP_call || op == OP_call_method || op == OP_eval || op == OP_apply_eval ||
                   (op == OP_apply && get_u16(fd->byte_code.buf + fd->last_opcode_pos + 1) == 0);

    if (!is_call || fd->is_strict_mode || tok == '[' || tok == '{' ||
        (tok >= TOK_LAND_ASSIGN && tok <= TOK_DOUBLE_QUESTION_MARK_ASSIGN))
        return;
    emit_op(s, OP_throw_error);
    emit_atom(s, JS_ATOM_NULL);
    emit_u8(s, JS_THROW_ERROR_CALL_TARGET);
    emit_op(s, OP_get_field);
    emit_atom(s, JS_ATOM_value);
}

/* Parses a function declaration in a block. As the branch of an `if`, it has a block of its own. */
static int js_parse_block_function(JSParseState *s, int decl_mask)
{
    bool is_branch = decl_mask == DECL_MASK_FUNC;

    if ((is_branch && push_scope(s) < 0) || js_parse_function_decl(s, JS_PARSE_FUNC_VAR, JS_FUNC_NORMAL, JS_ATOM_NULL,
                                                                   s->token.ptr, s->token.line_num, s->token.col_num))
        return -1;
    if (is_branch)
        pop_scope(s);
    return 0;
}

/* Whether a scope around 'scope' declares 'name' in a way that conflicts with a `var`. */
static bool has_outer_lexical_declaration(JSFunctionDef *fd, int scope, JSAtom name)
{
    int index = fd->scopes[fd->scopes[scope].parent].first;

    for (; (index = skip_scoped_vars(fd, index, name)) >= 0; index = fd->vars[index].scope_next) {
        if (fd->vars[index].var_name == name && fd->vars[index].is_lexical)
            return true;
    }
    return false;
}

/* A function in a block is also assigned to a `var`, by `scope_get_var; dup; scope_put_var` with scope 0. This removes
   the assignments that a lexical declaration later in the source rules out. */
static void remove_conflicting_hoists(JSContext *ctx, JSFunctionDef *fd)
{
    uint8_t *pc = fd->byte_code.buf, *end = pc + fd->byte_code.size;
    int access_size = opcode_info[OP_scope_get_var].size;
    bool has_block_function = false;

    for (int i = 0; i < fd->var_count && !fd->is_strict_mode; i++)
        has_block_function |= fd->vars[i].var_kind == JS_VAR_FUNCTION_DECL;
    for (; has_block_function && end - pc > 2 * access_size; pc += opcode_info[*pc].size) {
        uint8_t *dup = pc + access_size, *put = dup + 1;
        if (*pc == OP_scope_get_var && *dup == OP_dup && *put == OP_scope_put_var && get_u16(put + 5) == 0 &&
            get_u16(pc + 5) != 0 && has_outer_lexical_declaration(fd, get_u16(pc + 5), get_u32(put + 1))) {
            JS_FreeAtom(ctx, get_u32(put + 1));
            memset(dup, OP_nop, 1 + access_size);
        }
    }
}

/* Pushes the function that a declaration in a block defines. A lexical binding has held it since the block began. */
static void emit_block_function(JSParseState *s, JSAtom name, int pool_index, bool has_lexical_binding)
{
    if (has_lexical_binding) {
        emit_op(s, OP_scope_get_var);
        emit_atom(s, name);
        emit_u16(s, s->cur_func->scope_level);
    } else {
        emit_op(s, OP_fclosure);
        emit_u32(s, pool_index);
    }
}
