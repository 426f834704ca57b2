/*
 * Parameters of a function that has default values.
 *
 * Upstream declares each twice: in the scope of the parameter list, and as an argument or `var` for the body. The
 * language has only one variable, unless the body redeclares the name. These functions hide the difference.
 */

static JSVarDef *get_var_definition(JSFunctionDef *fd, int index)
{
    return index & ARGUMENT_VAR_OFFSET ? &fd->args[index - ARGUMENT_VAR_OFFSET] : &fd->vars[index];
}

static bool contains_eval_call(JSFunctionDef *fd)
{
    struct list_head *element;

    list_for_each(element, &fd->child_list) {
        if (contains_eval_call(list_entry(element, JSFunctionDef, link)))
            return true;
    }
    return fd->has_eval_call;
}

static void hide_variable(JSFunctionDef *fd, JSVarDef *variable)
{
    JS_FreeAtom(fd->ctx, variable->var_name);
    variable->var_name = JS_ATOM_NULL;
}

/* A direct eval may capture any parameter, or hide it with a `var`. So in a function that contains one, the copies that
   the body does not redeclare lose their names, and find_binding() goes on to the parameter scope. */
static void hide_parameter_copies(JSFunctionDef *fd)
{
    if (!fd->has_parameter_expressions || !contains_eval_call(fd))
        return;
    for (int i = 0; i < fd->arg_count + fd->parameter_var_count; i++) {
        JSVarDef *copy = i < fd->arg_count ? &fd->args[i] : &fd->vars[i - fd->arg_count];
        if (copy->scope_level == 0 && !copy->is_redeclared &&
            find_var_in_scope(fd->ctx, fd, copy->var_name, ARG_SCOPE_INDEX) >= 0)
            hide_variable(fd, copy);
    }
    if (fd->has_arguments_binding && fd->arguments_var_idx < 0 && add_arguments_var(fd->ctx, fd) >= 0 &&
        add_arguments_arg(fd->ctx, fd) == 0)
        hide_variable(fd, &fd->vars[fd->arguments_var_idx]);
    free_name_indexes(fd);
    memset(fd->name_indexes, 0, sizeof(fd->name_indexes));
}

/* Returns the variable to use for the one at `index`, which code in `scope` names. Where a closure in the parameter
   list has captured a parameter, the body uses that variable too; those closures are compiled first. */
static int resolve_shared_parameter(JSFunctionDef *fd, int index, int scope)
{
    JSVarDef *copy = get_var_definition(fd, index);
    int parameter_index;

    if (!fd->has_parameter_expressions || scope == 0 || copy->scope_level != 0)
        return index;
    parameter_index = find_var_in_scope(fd->ctx, fd, copy->var_name, ARG_SCOPE_INDEX);
    if (parameter_index < 0 || parameter_index == fd->arguments_arg_idx || !fd->vars[parameter_index].is_captured)
        return index;
    return copy->is_redeclared || copy->is_captured ? index : parameter_index;
}

/* Whether the code of the parameter list, which has just been parsed, can assign to a parameter. */
static bool may_assign_parameters(JSFunctionDef *fd)
{
    const uint8_t *pc = fd->byte_code.buf, *end = pc + fd->byte_code.size;

    if (dbuf_error(&fd->byte_code))
        return false;
    for (; pc < end; pc += opcode_info[*pc].size) {
        if (*pc == OP_scope_put_var || *pc == OP_scope_make_ref || *pc == OP_fclosure)
            return true;
    }
    return fd->has_eval_call;
}

/* Updates the body's copies of the plain parameters at the end of the parameter list. */
static void emit_assigned_parameters(JSParseState *s)
{
    JSFunctionDef *fd = s->cur_func;

    if (!may_assign_parameters(fd))
        return;
    for (int i = 0; i < fd->arg_count; i++) {
        int index = fd->args[i].var_name ? find_var_in_scope(s->ctx, fd, fd->args[i].var_name, ARG_SCOPE_INDEX) : -1;
        if (index < 0)
            continue;
        emit_op(s, OP_get_loc);
        emit_u16(s, index);
        emit_op(s, OP_put_arg);
        emit_u16(s, i);
    }
}
