/* Additions to the parser: bounded look-ahead, precedence climbing, and inferred function names. */

/* false if the current bracket cannot open a pattern or the parameters of an arrow function.
   Without this, nested code is scanned once more for each bracket around it. */
static bool js_may_open_binding(JSParseState *s)
{
    size_t pos = s->token.ptr - s->buf_start;

    if (s->plain_brackets && (s->plain_brackets[pos / 8] >> pos % 8 & 1))
        return false;
    return !(s->token.val == '(' && !strncmp((const char *)s->buf_ptr, "function", 8) &&
             (s->buf_ptr[8] == ' ' || s->buf_ptr[8] == '('));
}

/* If an anonymous function was just parsed, names it after the path of names in [p, end). */
static void infer_function_name(JSParseState *s, const uint8_t *p, const uint8_t *end)
{
    JSFunctionDef *fd;
    char name[128];
    size_t len = 0;

    if (get_prev_opcode(s->cur_func) != OP_set_name || list_empty(&s->cur_func->child_list))
        return;
    fd = list_entry(s->cur_func->child_list.prev, JSFunctionDef, link);
    if (!strncmp((const char *)p, "this.", 5))
        p += 5;
    for (; p < end; p++) {
        if (!strncmp((const char *)p, ".prototype.", 11))
            p += 10;
        if (len == sizeof(name) || (*p != '.' && *p < 0x80 && !lre_js_is_ident_next(*p)))
            return;
        name[len++] = *p;
    }
    /* No other constant is `true`, so a pool that ends in it has the name before it. */
    s->cur_func = fd;
    JSValue str = JS_NewStringLen(s->ctx, name, len);
    if (!JS_IsException(str) && cpool_add(s, str) >= 0)
        cpool_add(s, JS_TRUE);
    s->cur_func = fd->parent;
}

/* allowed parse_flags: PF_IN_ACCEPTED */
static __exception int js_parse_expr_binary(JSParseState *s, int level, int parse_flags)
{
    int op, opcode, op_level;

    if (s->token.val == TOK_PRIVATE_NAME && (parse_flags & PF_IN_ACCEPTED) && level >= 4 &&
        peek_token(s, false) == TOK_IN) {
        JSAtom atom;
        atom = JS_DupAtom(s->ctx, s->token.u.ident.atom);
        if (next_token(s))
            goto fail_private_in;
        if (s->token.val != TOK_IN)
            goto fail_private_in;
        if (next_token(s))
            goto fail_private_in;
        if (js_parse_expr_binary(s, 3, parse_flags)) {
        fail_private_in:
            JS_FreeAtom(s->ctx, atom);
            return -1;
        }
        emit_op(s, OP_scope_in_private_field);
        emit_atom(s, atom);
        emit_u16(s, s->cur_func->scope_level);
        JS_FreeAtom(s->ctx, atom);
    } else {
        if (js_parse_unary(s, PF_POW_ALLOWED))
            return -1;
    }
    for (;;) {
        op = s->token.val;
        switch (op) {
        case '*':
            op_level = 1;
            opcode = OP_mul;
            break;
        case '/':
            op_level = 1;
            opcode = OP_div;
            break;
        case '%':
            op_level = 1;
            opcode = OP_mod;
            break;
        case '+':
            op_level = 2;
            opcode = OP_add;
            break;
        case '-':
            op_level = 2;
            opcode = OP_sub;
            break;
        case TOK_SHL:
            op_level = 3;
            opcode = OP_shl;
            break;
        case TOK_SAR:
            op_level = 3;
            opcode = OP_sar;
            break;
        case TOK_SHR:
            op_level = 3;
            opcode = OP_shr;
            break;
        case '<':
            op_level = 4;
            opcode = OP_lt;
            break;
        case '>':
            op_level = 4;
            opcode = OP_gt;
            break;
        case TOK_LTE:
            op_level = 4;
            opcode = OP_lte;
            break;
        case TOK_GTE:
            op_level = 4;
            opcode = OP_gte;
            break;
        case TOK_INSTANCEOF:
            op_level = 4;
            opcode = OP_instanceof;
            break;
        case TOK_EQ:
            op_level = 5;
            opcode = OP_eq;
            break;
        case TOK_NEQ:
            op_level = 5;
            opcode = OP_neq;
            break;
        case TOK_STRICT_EQ:
            op_level = 5;
            opcode = OP_strict_eq;
            break;
        case TOK_STRICT_NEQ:
            op_level = 5;
            opcode = OP_strict_neq;
            break;
        case '&':
            op_level = 6;
            opcode = OP_and;
            break;
        case '^':
            op_level = 7;
            opcode = OP_xor;
            break;
        case '|':
            op_level = 8;
            opcode = OP_or;
            break;
        case TOK_IN:
            op_level = 4;
            opcode = OP_in;
            break;
        default:
            return 0;
        }
        if (op_level > level || (op == TOK_IN && !(parse_flags & PF_IN_ACCEPTED)))
            return 0;
        JSSourcePos op_pos = token_pos(s);
        if (next_token(s))
            return -1;
        if (js_parse_expr_binary(s, op_level - 1, parse_flags))
            return -1;
        if (op != TOK_STRICT_EQ && op != TOK_STRICT_NEQ)
            emit_source_pos(s, op_pos);
        emit_op(s, opcode);
    }
    return 0;
}

/* allowed parse_flags: PF_IN_ACCEPTED */
/* Notes that all code of this scope from here on runs after the variables that were declared
   from index 'first' on have been initialized. */
static void mark_vars_initialized(JSFunctionDef *fd, int first)
{
    if (fd->scope_level == 0 || fd->scopes[fd->scope_level].is_switch)
        return;
    for (int i = first; i < fd->var_count; i++) {
        JSVarDef *vd = &fd->vars[i];
        if (vd->is_lexical && vd->var_kind == JS_VAR_NORMAL && vd->scope_level == fd->scope_level)
            vd->func_pool_idx = fd->byte_code.size;
    }
}

/* Returns the position of the emitted code. */
static int emit_mode_change(JSParseState *s, int mode)
{
    int start = s->cur_func->byte_code.size;

    emit_op(s, OP_special_object);
    emit_u8(s, mode);
    emit_op(s, OP_drop);
    return start;
}

/* Returns the position to pass to end_strict_mode(). */
static int begin_strict_mode(JSParseState *s)
{
    s->cur_func->is_in_strict_class_head = true;
    return emit_mode_change(s, OP_SPECIAL_OBJECT_STRICT_MODE);
}

/* The heritage and the computed keys of a class are strict code, but run in the frame of a function that may be sloppy.
   Reverts the change of mode at `start`, or erases it if no instruction since then depends on the mode. */
static void end_strict_mode(JSParseState *s, int start)
{
    DynBuf *code = &s->cur_func->byte_code;

    s->cur_func->is_in_strict_class_head = false;
    if (dbuf_error(code))
        return;
    for (size_t pos = start; pos < code->size; pos += opcode_info[code->buf[pos]].size) {
        switch (code->buf[pos]) {
        case OP_scope_put_var:
        case OP_put_ref_value:
        case OP_put_field:
        case OP_put_array_el:
        case OP_put_super_value:
        case OP_delete:
        case OP_eval:
        case OP_apply_eval:
            emit_mode_change(s, OP_SPECIAL_OBJECT_SLOPPY_MODE);
            return;
        }
    }
    memset(code->buf + start, OP_nop, opcode_info[OP_special_object].size + opcode_info[OP_drop].size);
}

/* Whether the token ends an operand though its type does not say so: the end of a template, or a keyword that is a
   property name. In a look-ahead, a slash after it is a division. */
static bool is_disguised_operand(JSParseState *s, int previous_token)
{
    if (s->token.val == TOK_TEMPLATE)
        return s->token.u.str.sep == '`';
    return (previous_token == '.' || previous_token == TOK_QUESTION_MARK_DOT) && token_is_ident(s->token.val);
}
