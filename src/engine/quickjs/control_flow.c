/* Code generation for leaving a scope: by a jump, by an exception, and with asynchronous disposal. */

/* Whether `name` is one of the labels directly before `loop`. */
static bool has_loop_label(BlockEnv *loop, JSAtom name)
{
    BlockEnv *entry = loop;

    while (entry->label_name != name) {
        entry = entry->prev;
        if (!entry || entry->is_regular_stmt != STATEMENT_IS_LABELED)
            return false;
    }
    return true;
}

/* Updates the `bits` of a look-ahead over the head of a loop, so that they tell whether `of` or `in` follows a `yield`.
   The target before that keyword is compiled before the parser reaches the keyword. */
static int note_for_head_token(JSParseState *s, int bits)
{
    if (s->token.val == TOK_YIELD)
        return bits | SKIP_HAS_YIELD;
    if (s->token.val == TOK_IN)
        return (bits & ~SKIP_HAS_YIELD) | SKIP_YIELD_BEFORE_IN;
    if (token_is_pseudo_keyword(s, JS_ATOM_of) && !(bits & SKIP_YIELD_BEFORE_IN))
        return bits | SKIP_YIELD_BEFORE_OF;
    return bits;
}

/* An exception or a `return` leaves scopes without detaching their captured variables from the frame. A handler does
   that for the scopes inside its `try`, because a loop may enter them again. */
static void close_abandoned_scopes(JSParseState *s, int first_scope, int end_scope)
{
    JSFunctionDef *fd = s->cur_func;

    for (int scope = first_scope; scope < end_scope; scope++) {
        int first_var = fd->scopes[scope].first;
        if (first_var >= 0 && fd->vars[first_var].scope_level == scope) {
            emit_op(s, OP_leave_scope);
            emit_u16(s, scope);
        }
    }
}

/* value -> catch_offset value. Pushes `entry` for the catch offset. */
static int emit_catch_below_value(JSParseState *s, int label_catch, BlockEnv *entry)
{
    /* compute_stack_size() does not let a catch offset move, so the value passes through a hidden variable. */
    int index = add_var(s->ctx, s->cur_func, JS_ATOM__ret_);

    if (index < 0)
        return -1;
    emit_op(s, OP_put_loc);
    emit_u16(s, index);
    emit_goto(s, OP_catch, label_catch);
    emit_op(s, OP_get_loc);
    emit_u16(s, index);
    emit_op(s, OP_undefined);
    emit_op(s, OP_put_loc);
    emit_u16(s, index);
    push_break_entry(s->cur_func, entry, JS_ATOM_NULL, -1, -1, 1);
    return 0;
}

/* The pattern in `catch ({ code })`. If it throws or returns, the `finally` block still runs. */
static int js_parse_catch_pattern(JSParseState *s, int label_catch, int label_finally)
{
    BlockEnv entry;

    if (emit_catch_below_value(s, label_catch, &entry))
        return -1;
    entry.label_finally = label_finally;
    if (js_parse_destructuring_element(s, TOK_LET, false, true, -1, true, false) < 0)
        return -1;
    pop_break_entry(s->cur_func);
    emit_op(s, OP_drop);
    return 0;
}

/* Awaits the value on the stack. A rejection jumps to `label_catch`, with the reason instead of the value. */
static int emit_await_with_handler(JSParseState *s, int label_catch)
{
    BlockEnv entry;

    if (emit_catch_below_value(s, label_catch, &entry))
        return -1;
    emit_op(s, OP_await);
    pop_break_entry(s->cur_func);
    emit_op(s, OP_nip_catch);
    return 0;
}

/* Emits a jump to `label`, or to a new label if that is negative, and returns the label. */
static int put_jump(JSFunctionDef *s, DynBuf *bc_out, int op, int label)
{
    if (label < 0 && (label = new_label_fd(s)) < 0) {
        dbuf_set_error(bc_out);
        return -1;
    }
    dbuf_putc(bc_out, op);
    dbuf_put_u32(bc_out, label);
    update_label(s, label, 1);
    s->jump_size++;
    return label;
}

static void put_label(JSFunctionDef *s, DynBuf *bc_out, int label)
{
    if (label < 0)
        return;
    dbuf_putc(bc_out, OP_label);
    dbuf_put_u32(bc_out, label);
    s->label_slots[label].pos2 = bc_out->size;
}

/* Stores the value that `constant_op` pushes in the variable at `index`. */
static void put_constant_store(DynBuf *bc_out, int constant_op, int index)
{
    dbuf_putc(bc_out, constant_op);
    put_indexed_code(bc_out, OP_put_loc, index);
}

/* Jumps to a new label, which it returns, unless the variable at `index` holds the value that `constant_op` pushes. */
static int put_jump_unless(JSFunctionDef *s, DynBuf *bc_out, int index, int constant_op)
{
    put_indexed_code(bc_out, OP_get_loc, index);
    dbuf_putc(bc_out, constant_op);
    dbuf_putc(bc_out, OP_strict_eq);
    return put_jump(s, bc_out, OP_if_false, -1);
}

static void put_pending_await(JSFunctionDef *s, DynBuf *bc_out, int state_index)
{
    int label_end = put_jump_unless(s, bc_out, state_index, OP_push_false);

    dbuf_putc(bc_out, OP_undefined);
    dbuf_putc(bc_out, OP_await);
    put_indexed_code(bc_out, OP_put_loc, state_index);
    put_label(s, bc_out, label_end);
}

/* Disposes of the `await using` resource at `index`. The next variable holds its method, which is undefined for a
   nullish resource, and uninitialized if the declaration did not complete. */
static void put_async_resource_disposal(JSFunctionDef *s, DynBuf *bc_out, int index, int state_index)
{
    int label_not_nullish = put_jump_unless(s, bc_out, index + 1, OP_undefined);
    int label_end = put_jump_unless(s, bc_out, state_index, OP_undefined), label_catch;

    put_constant_store(bc_out, OP_push_false, state_index);
    put_label(s, bc_out, label_not_nullish);
    put_indexed_code(bc_out, OP_get_loc, index + 1);
    dbuf_putc(bc_out, OP_typeof);
    dbuf_putc(bc_out, OP_push_atom_value);
    dbuf_put_u32(bc_out, JS_ATOM_function);
    dbuf_putc(bc_out, OP_strict_eq);
    put_jump(s, bc_out, OP_if_false, label_end);
    label_catch = put_jump(s, bc_out, OP_catch, -1);
    put_indexed_code(bc_out, OP_using_dispose_async, index);
    put_constant_store(bc_out, OP_push_true, state_index);
    dbuf_putc(bc_out, OP_await);
    dbuf_putc(bc_out, OP_drop);
    dbuf_putc(bc_out, OP_drop);
    put_jump(s, bc_out, OP_goto, label_end);
    put_label(s, bc_out, label_catch);
    dbuf_putc(bc_out, OP_using_dispose_merge);
    put_label(s, bc_out, label_end);
}

/* The specification's DisposeResources for a scope that has `await using`. */
static void put_async_disposal(JSFunctionDef *s, DynBuf *bc_out, int scope)
{
    /* true after an await; otherwise false if a nullish resource needs one, or undefined */
    int state_index = add_var(s->ctx, s, JS_ATOM__ret_);

    if (state_index < 0) {
        dbuf_set_error(bc_out);
        return;
    }
    put_constant_store(bc_out, OP_undefined, state_index);
    for (int i = s->scopes[scope].first; i >= 0 && s->vars[i].scope_level == scope; i = s->vars[i].scope_next) {
        if (s->vars[i].var_kind != JS_VAR_USING)
            continue;
        if (s->vars[i + 1].is_async_resource) {
            put_async_resource_disposal(s, bc_out, i, state_index);
        } else {
            put_pending_await(s, bc_out, state_index);
            put_indexed_code(bc_out, OP_using_dispose, i);
        }
    }
    put_pending_await(s, bc_out, state_index);
}

/* Returns from a `yield*` that was resumed by return(). The code before has the inner iterator's last value, and a jump
   to `label_no_method` has the argument of return(). An async generator awaits only the latter. */
static void emit_delegated_return(JSParseState *s, int label_no_method)
{
    JSFunctionDef *fd = s->cur_func;
    JSFunctionKindEnum kind = fd->func_kind;
    int label_return = emit_goto(s, OP_goto, -1);

    emit_label(s, label_no_method);
    if (kind == JS_FUNC_ASYNC_GENERATOR)
        emit_op(s, OP_await);
    emit_label(s, label_return);
    for (int i = 0; i < 3; i++)
        emit_op(s, OP_nip);
    fd->func_kind = JS_FUNC_GENERATOR; /* for which emit_return() emits no await */
    emit_return(s, true);
    fd->func_kind = kind;
}
