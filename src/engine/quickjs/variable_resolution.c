/*
 * Compiles each use of a name into an access to a variable, and lists the variables that a direct eval can see.
 *
 * A function is searched in this order: its blocks, its `var`s and arguments, the object for the `var`s of an eval in
 * the body, the parameter scope, the object for those of an eval in the parameter list, and the function's own name.
 */

/* A use of `name` by the instruction `op` in `function`, which is being compiled into `code`. */
typedef struct JSVariableAccess {
    JSFunctionDef *function;
    DynBuf *code;
    JSAtom name;
    int op;
    int label_done; /* follows the access if an object may hold the variable, and is -1 otherwise */
} JSVariableAccess;

/* Emits a test of whether the object in the variable at `index` of `owner` has the name. `index` may be -1. */
static void put_object_test(JSVariableAccess *access, JSFunctionDef *owner, int index, bool is_with)
{
    JSFunctionDef *s = access->function;

    if (index < 0)
        return;
    if (owner != s) {
        capture_var(owner, &owner->vars[index]);
        index = get_closure_var(s->ctx, s, owner, JS_CLOSURE_LOCAL, index, owner->vars[index].var_name, false, false,
                                JS_VAR_NORMAL);
    }
    dbuf_putc(access->code, owner == s ? OP_get_loc : OP_get_var_ref);
    dbuf_put_u16(access->code, index);
    var_object_test(s->ctx, s, access->name, access->op, access->code, &access->label_done, is_with);
}

static bool is_pseudo_variable(JSAtom name)
{
    return name == JS_ATOM_home_object || name == JS_ATOM_this_active_func || name == JS_ATOM_new_target ||
           name == JS_ATOM_this;
}

/* Returns the index of the variable of `fd` that the name refers to in `scope`, or -1. Emits a test for each object
   that may hide it. */
static int find_binding(JSVariableAccess *access, JSFunctionDef *fd, int scope)
{
    JSContext *ctx = fd->ctx;
    JSAtom name = access->name;
    bool is_pseudo = is_pseudo_variable(name), is_in_body;
    int index = fd->scopes[scope].first;

    for (; (index = skip_scoped_vars(fd, index, name)) >= 0; index = fd->vars[index].scope_next) {
        if (fd->vars[index].var_name == name)
            return index;
        if (!is_pseudo)
            put_object_test(access, fd, index, true);
    }
    is_in_body = index != ARG_SCOPE_END;
    if (is_in_body && (index = find_var(ctx, fd, name)) >= 0)
        return index;
    if (is_pseudo)
        return resolve_pseudo_var(ctx, fd, name);
    if (is_in_body) {
        put_object_test(access, fd, fd->var_object_idx, false);
        if (fd->has_parameter_expressions && (index = find_var_in_scope(ctx, fd, name, ARG_SCOPE_INDEX)) >= 0)
            return index;
    }
    if (name == JS_ATOM_arguments && fd->has_arguments_binding)
        return add_arguments_var(ctx, fd);
    put_object_test(access, fd, fd->arg_var_object_idx, false);
    return fd->is_func_expr && name == fd->func_name ? add_func_var(ctx, fd, name) : -1;
}

/* Returns the position of the next opcode. */
static int resolve_scope_var(JSContext *ctx, JSFunctionDef *s, JSAtom var_name, int scope_level, int op, DynBuf *bc,
                             uint8_t *bc_buf, LabelSlot *ls, int pos_next)
{
    JSVariableAccess access = {s, bc, var_name, op, -1};
    JSFunctionDef *fd;
    bool is_pseudo_var = is_pseudo_variable(var_name);
    bool is_strict = s->is_strict_mode || (scope_level > 0 && s->scopes[scope_level].is_strict_class_head);
    int idx, is_put, var_idx = find_binding(&access, s, scope_level);

    if (var_idx >= 0) {
        var_idx = resolve_shared_parameter(s, var_idx, scope_level);
        if ((op == OP_scope_put_var || op == OP_scope_make_ref) && !(var_idx & ARGUMENT_VAR_OFFSET) &&
            (s->vars[var_idx].is_const || (is_strict && s->vars[var_idx].var_kind == JS_VAR_FUNCTION_NAME))) {
            put_constant_assignment(s, bc, op, var_name, var_idx, true);
            goto done;
        }
        /* OP_scope_put_var_init is only used to initialize a
           lexical variable, so it is never used in a with or var object. It
           can be used with a closure (module global variable case). */
        switch (op) {
        case OP_scope_make_ref:
            if (!(var_idx & ARGUMENT_VAR_OFFSET) && s->vars[var_idx].var_kind == JS_VAR_FUNCTION_NAME) {
                /* Create a dummy object reference for the func_var */
                dbuf_putc(bc, OP_object);
                dbuf_putc(bc, OP_get_loc);
                dbuf_put_u16(bc, var_idx);
                dbuf_putc(bc, OP_define_field);
                dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
                dbuf_putc(bc, OP_push_atom_value);
                dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
            } else if (access.label_done == -1 && can_opt_put_ref_value(bc_buf, ls->pos)) {
                int get_op;
                if (var_idx & ARGUMENT_VAR_OFFSET) {
                    get_op = OP_get_arg;
                    var_idx -= ARGUMENT_VAR_OFFSET;
                } else {
                    if (needs_init_check(&s->vars[var_idx], pos_next))
                        get_op = OP_get_loc_check;
                    else
                        get_op = OP_get_loc;
                }
                pos_next = optimize_scope_make_ref(ctx, s, bc, bc_buf, ls, pos_next, get_op, var_idx);
            } else {
                /* Create a dummy object with a named slot that is
                   a reference to the local variable */
                if (var_idx & ARGUMENT_VAR_OFFSET) {
                    capture_var(s, &s->args[var_idx - ARGUMENT_VAR_OFFSET]);
                    dbuf_putc(bc, OP_make_arg_ref);
                    dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
                    dbuf_put_u16(bc, var_idx - ARGUMENT_VAR_OFFSET);
                } else {
                    capture_var(s, &s->vars[var_idx]);
                    dbuf_putc(bc, OP_make_loc_ref);
                    dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
                    dbuf_put_u16(bc, var_idx);
                }
            }
            break;
        case OP_scope_put_var:
            if (!(var_idx & ARGUMENT_VAR_OFFSET) && s->vars[var_idx].var_kind == JS_VAR_FUNCTION_NAME) {
                /* in non strict mode, modifying the function name is ignored */
                dbuf_putc(bc, OP_drop);
                goto done;
            }
            goto local_scope_var;
        case OP_scope_get_ref:
            dbuf_putc(bc, OP_undefined);
            goto local_scope_var;
        case OP_scope_get_var_undef:
        case OP_scope_get_var:
        case OP_scope_put_var_init:
        local_scope_var:
            is_put = (op == OP_scope_put_var || op == OP_scope_put_var_init);
            if (var_idx & ARGUMENT_VAR_OFFSET) {
                dbuf_putc(bc, OP_get_arg + is_put);
                dbuf_put_u16(bc, var_idx - ARGUMENT_VAR_OFFSET);
            } else {
                if (is_put) {
                    if (s->vars[var_idx].is_lexical) {
                        if (op == OP_scope_put_var_init) {
                            /* 'this' can only be initialized once */
                            if (var_name == JS_ATOM_this)
                                dbuf_putc(bc, OP_put_loc_check_init);
                            else
                                dbuf_putc(bc, OP_put_loc);
                        } else {
                            dbuf_putc(bc,
                                      needs_init_check(&s->vars[var_idx], pos_next) ? OP_put_loc_check : OP_put_loc);
                        }
                    } else {
                        dbuf_putc(bc, OP_put_loc);
                    }
                } else {
                    if (needs_init_check(&s->vars[var_idx], pos_next)) {
                        dbuf_putc(bc, OP_get_loc_check);
                    } else {
                        dbuf_putc(bc, OP_get_loc);
                    }
                }
                dbuf_put_u16(bc, var_idx);
            }
            break;
        case OP_scope_delete_var:
            dbuf_putc(bc, OP_push_false);
            break;
        }
        goto done;
    }

    /* check parent scopes */
    for (fd = s; fd->parent && var_idx < 0;) {
        scope_level = fd->parent_scope_level;
        fd = fd->parent;
        var_idx = find_binding(&access, fd, scope_level);
    }

    /* check direct eval scope (in the closure of the eval function
       which is necessarily at the top level) */
    if (var_idx < 0 && fd->is_eval) {
        int idx1;
        for (idx1 = 0; (idx1 = skip_closure_vars(fd, idx1, var_name)) < fd->closure_var_count; idx1++) {
            JSClosureVar *cv = &fd->closure_var[idx1];
            if (var_name == cv->var_name) {
                if (fd != s) {
                    idx = get_closure_var(ctx, s, fd, JS_CLOSURE_REF, idx1, cv->var_name, cv->is_const, cv->is_lexical,
                                          cv->var_kind);
                } else {
                    idx = idx1;
                }
                goto has_idx;
            } else if ((cv->var_name == JS_ATOM__var_ || cv->var_name == JS_ATOM__arg_var_ ||
                        cv->var_name == JS_ATOM__with_) &&
                       !is_pseudo_var) {
                int is_with = (cv->var_name == JS_ATOM__with_);
                if (is_with && fd == s && scope_level == 0)
                    continue; /* a block's function is assigned to its `var` */
                if (fd != s) {
                    idx = get_closure_var(ctx, s, fd, JS_CLOSURE_REF, idx1, cv->var_name, false, false, JS_VAR_NORMAL);
                } else {
                    idx = idx1;
                }
                dbuf_putc(bc, OP_get_var_ref);
                dbuf_put_u16(bc, idx);
                var_object_test(ctx, s, var_name, op, bc, &access.label_done, is_with);
            }
        }
    }

    if (var_idx >= 0) {
        var_idx = resolve_shared_parameter(fd, var_idx, scope_level);
        /* find the corresponding closure variable */
        if (var_idx & ARGUMENT_VAR_OFFSET) {
            capture_var(fd, &fd->args[var_idx - ARGUMENT_VAR_OFFSET]);
            idx = get_closure_var(ctx, s, fd, JS_CLOSURE_ARG, var_idx - ARGUMENT_VAR_OFFSET, var_name, false, false,
                                  JS_VAR_NORMAL);
        } else {
            capture_var(fd, &fd->vars[var_idx]);
            idx = get_closure_var(ctx, s, fd, JS_CLOSURE_LOCAL, var_idx, var_name, fd->vars[var_idx].is_const,
                                  fd->vars[var_idx].is_lexical, fd->vars[var_idx].var_kind);
        }
        if (idx >= 0) {
        has_idx:
            if ((op == OP_scope_put_var || op == OP_scope_make_ref) &&
                (s->closure_var[idx].is_const || (is_strict && s->closure_var[idx].var_kind == JS_VAR_FUNCTION_NAME))) {
                put_constant_assignment(s, bc, op, var_name, idx, false);
                goto done;
            }
            switch (op) {
            case OP_scope_make_ref:
                if (s->closure_var[idx].var_kind == JS_VAR_FUNCTION_NAME) {
                    /* Create a dummy object reference for the func_var */
                    dbuf_putc(bc, OP_object);
                    dbuf_putc(bc, OP_get_var_ref);
                    dbuf_put_u16(bc, idx);
                    dbuf_putc(bc, OP_define_field);
                    dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
                    dbuf_putc(bc, OP_push_atom_value);
                    dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
                } else if (access.label_done == -1 && can_opt_put_ref_value(bc_buf, ls->pos)) {
                    int get_op;
                    if (s->closure_var[idx].is_lexical)
                        get_op = OP_get_var_ref_check;
                    else
                        get_op = OP_get_var_ref;
                    pos_next = optimize_scope_make_ref(ctx, s, bc, bc_buf, ls, pos_next, get_op, idx);
                } else {
                    /* Create a dummy object with a named slot that is
                       a reference to the closure variable */
                    dbuf_putc(bc, OP_make_var_ref_ref);
                    dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
                    dbuf_put_u16(bc, idx);
                }
                break;
            case OP_scope_put_var:
                if (s->closure_var[idx].var_kind == JS_VAR_FUNCTION_NAME) {
                    /* in non strict mode, modifying the function name is ignored */
                    dbuf_putc(bc, OP_drop);
                    goto done;
                }
                goto closure_scope_var;
            case OP_scope_get_ref:
                /* XXX: should create a dummy object with a named slot that is
                   a reference to the closure variable */
                dbuf_putc(bc, OP_undefined);
                goto closure_scope_var;
            case OP_scope_get_var_undef:
            case OP_scope_get_var:
            case OP_scope_put_var_init:
            closure_scope_var:
                is_put = (op == OP_scope_put_var || op == OP_scope_put_var_init);
                if (is_put) {
                    if (s->closure_var[idx].is_lexical) {
                        if (op == OP_scope_put_var_init) {
                            /* 'this' can only be initialized once */
                            if (var_name == JS_ATOM_this)
                                dbuf_putc(bc, OP_put_var_ref_check_init);
                            else
                                dbuf_putc(bc, OP_put_var_ref);
                        } else {
                            dbuf_putc(bc, OP_put_var_ref_check);
                        }
                    } else {
                        dbuf_putc(bc, OP_put_var_ref);
                    }
                } else {
                    if (s->closure_var[idx].is_lexical) {
                        dbuf_putc(bc, OP_get_var_ref_check);
                    } else {
                        dbuf_putc(bc, OP_get_var_ref);
                    }
                }
                dbuf_put_u16(bc, idx);
                break;
            case OP_scope_delete_var:
                dbuf_putc(bc, OP_push_false);
                break;
            }
            goto done;
        }
    }

    /* global variable access */

    /* no script can change or hide this property */
    if (var_name == JS_ATOM_undefined && (op == OP_scope_get_var || op == OP_scope_get_var_undef)) {
        dbuf_putc(bc, OP_undefined);
        goto done;
    }
    switch (op) {
    case OP_scope_make_ref:
        if (access.label_done == -1 && can_opt_put_global_ref_value(bc_buf, ls->pos)) {
            pos_next = optimize_scope_make_global_ref(ctx, s, bc, bc_buf, ls, pos_next, var_name);
        } else {
            dbuf_putc(bc, OP_make_var_ref);
            dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
        }
        break;
    case OP_scope_get_ref:
        /* XXX: should create a dummy object with a named slot that is
           a reference to the global variable */
        dbuf_putc(bc, OP_undefined);
        dbuf_putc(bc, OP_get_var);
        dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
        break;
    case OP_scope_get_var_undef:
    case OP_scope_get_var:
    case OP_scope_put_var:
        dbuf_putc(bc, OP_get_var_undef + (op - OP_scope_get_var_undef));
        dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
        break;
    case OP_scope_put_var_init:
        dbuf_putc(bc, OP_put_var_init);
        dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
        break;
    case OP_scope_delete_var:
        dbuf_putc(bc, OP_delete_var);
        dbuf_put_u32(bc, JS_DupAtom(ctx, var_name));
        break;
    }
done:
    if (access.label_done >= 0) {
        dbuf_putc(bc, OP_label);
        dbuf_put_u32(bc, access.label_done);
        s->label_slots[access.label_done].pos2 = bc->size;
    }
    return pos_next;
}

/* Calls `add_variable` for each variable that an eval can see in a function, in the order of the search. `first_index`
   starts the list of the eval's scope. An argument's index includes ARGUMENT_VAR_OFFSET. */
static void for_each_visible_variable(JSFunctionDef *s, JSFunctionDef *owner, JSVarDef *args, int arg_count,
                                      JSVarDef *vars, int var_count, int first_index,
                                      void (*add_variable)(JSFunctionDef *, JSFunctionDef *, JSVarDef *, int))
{
    bool has_parameter_scope = false;
    int i;

    for (i = first_index; i >= 0; i = vars[i].scope_next) {
        if (vars[i].scope_level > 0)
            add_variable(s, owner, &vars[i], i);
    }
    if (i != ARG_SCOPE_END) {
        for (i = 0; i < arg_count; i++) {
            if (args[i].var_name != JS_ATOM_NULL)
                add_variable(s, owner, &args[i], i | ARGUMENT_VAR_OFFSET);
        }
        for (i = 0; i < var_count; i++) {
            JSAtom name = vars[i].var_name;
            has_parameter_scope |= vars[i].scope_next == ARG_SCOPE_END;
            if (vars[i].scope_level == 0 && name != JS_ATOM_NULL && name != JS_ATOM__ret_ &&
                !is_var_in_arg_scope(&vars[i]))
                add_variable(s, owner, &vars[i], i);
        }
        for (i = 0; has_parameter_scope && i < var_count; i++) {
            if (vars[i].scope_level == ARG_SCOPE_INDEX)
                add_variable(s, owner, &vars[i], i);
        }
    }
    for (i = 0; i < var_count; i++) {
        if (vars[i].scope_level == 0 && is_var_in_arg_scope(&vars[i]))
            add_variable(s, owner, &vars[i], i);
    }
}

static void capture_outer_variable(JSFunctionDef *s, JSFunctionDef *owner, JSVarDef *vd, int index)
{
    capture_var(owner, vd);
    get_closure_var(s->ctx, s, owner, index & ARGUMENT_VAR_OFFSET ? JS_CLOSURE_ARG : JS_CLOSURE_LOCAL,
                    index & ~ARGUMENT_VAR_OFFSET, vd->var_name, vd->is_const, vd->is_lexical, vd->var_kind);
}

/* `owner` is NULL: the caller of the eval `s` is already compiled. */
static void append_caller_variable(JSFunctionDef *s, JSFunctionDef *owner, JSVarDef *vd, int index)
{
    JSClosureVar *cv = &s->closure_var[s->closure_var_count++];

    set_closure_from_var(s->ctx, cv, vd, index & ~ARGUMENT_VAR_OFFSET);
    if (index & ARGUMENT_VAR_OFFSET)
        cv->closure_type = JS_CLOSURE_ARG;
}

/* Makes `s`, which calls eval, declare and capture every variable that the evaluated code may use. */
static void add_eval_variables(JSContext *ctx, JSFunctionDef *s)
{
    JSFunctionDef *fd;
    int i, scope_level;
    bool has_arguments_binding = s->has_arguments_binding, has_this_binding;

    /* before the object for `var`s, so that eval("var arguments") finds this variable */
    if (has_arguments_binding)
        add_arguments_var(ctx, s);

    /* in non strict mode, variables are created in the caller's
       environment object */
    if (!s->is_eval && !s->is_strict_mode) {
        s->var_object_idx = add_var(ctx, s, JS_ATOM__var_);
        if (s->has_parameter_expressions) {
            /* an additional variable object is needed for the
               argument scope */
            s->arg_var_object_idx = add_var(ctx, s, JS_ATOM__arg_var_);
        }
    }

    /* eval can potentially use 'this' so we must define it */
    has_this_binding = s->has_this_binding;
    if (has_this_binding) {
        if (s->this_var_idx < 0)
            s->this_var_idx = add_var_this(ctx, s);
        if (s->new_target_var_idx < 0)
            s->new_target_var_idx = add_var(ctx, s, JS_ATOM_new_target);
        if (s->is_derived_class_constructor && s->this_active_func_var_idx < 0)
            s->this_active_func_var_idx = add_var(ctx, s, JS_ATOM_this_active_func);
        if (s->has_home_object && s->home_object_var_idx < 0)
            s->home_object_var_idx = add_var(ctx, s, JS_ATOM_home_object);
    }
    if (s->is_func_expr && s->func_name != JS_ATOM_NULL)
        add_func_var(ctx, s, s->func_name);

    /* eval can use all the variables of the enclosing functions, so
       they must be all put in the closure. The closure variables are
       ordered by scope. It works only because no closure are created
       before. */
    assert(s->is_eval || s->closure_var_count == 0);

    /* mark all local variables as captured since eval can access any of them */
    for (i = 0; i < s->arg_count; i++)
        capture_var(s, &s->args[i]);
    for (i = 0; i < s->var_count; i++) /* in a script too, where a jump before the call must close them */
        capture_var(s, &s->vars[i]);

    /* XXX: inefficient, but eval performance is less critical */
    fd = s;
    for (;;) {
        scope_level = fd->parent_scope_level;
        fd = fd->parent;
        if (!fd)
            break;
        /* add 'this' if it was not previously added */
        if (!has_this_binding && fd->has_this_binding) {
            if (fd->this_var_idx < 0)
                fd->this_var_idx = add_var_this(ctx, fd);
            if (fd->new_target_var_idx < 0)
                fd->new_target_var_idx = add_var(ctx, fd, JS_ATOM_new_target);
            if (fd->is_derived_class_constructor && fd->this_active_func_var_idx < 0)
                fd->this_active_func_var_idx = add_var(ctx, fd, JS_ATOM_this_active_func);
            if (fd->has_home_object && fd->home_object_var_idx < 0)
                fd->home_object_var_idx = add_var(ctx, fd, JS_ATOM_home_object);
            has_this_binding = true;
        }
        /* add 'arguments' if it was not previously added */
        if (!has_arguments_binding && fd->has_arguments_binding) {
            add_arguments_var(ctx, fd);
            has_arguments_binding = true;
        }
        /* add function name */
        if (fd->is_func_expr && fd->func_name != JS_ATOM_NULL)
            add_func_var(ctx, fd, fd->func_name);

        for_each_visible_variable(s, fd, fd->args, fd->arg_count, fd->vars, fd->var_count,
                                  fd->scopes[scope_level].first, capture_outer_variable);
        if (fd->is_eval) {
            int idx;
            /* add direct eval variables (we are necessarily at the
               top level) */
            for (idx = 0; idx < fd->closure_var_count; idx++) {
                JSClosureVar *cv = &fd->closure_var[idx];
                get_closure_var(ctx, s, fd, JS_CLOSURE_REF, idx, cv->var_name, cv->is_const, cv->is_lexical,
                                cv->var_kind);
            }
        }
    }
}

/* for direct eval compilation: add references to the variables of the
   calling function */
static __exception int add_closure_variables(JSContext *ctx, JSFunctionDef *s, JSFunctionBytecode *b, int scope_idx)
{
    int i, count;

    count = b->arg_count + b->var_count + b->closure_var_count;
    s->closure_var = NULL;
    s->closure_var_count = 0;
    s->closure_var_size = count;
    if (count == 0)
        return 0;
    s->closure_var = js_malloc(ctx, sizeof(s->closure_var[0]) * count);
    if (!s->closure_var)
        return -1;
    if (b->vardefs)
        for_each_visible_variable(s, NULL, b->vardefs, b->arg_count, b->vardefs + b->arg_count, b->var_count, scope_idx,
                                  append_caller_variable);
    for (i = 0; i < b->closure_var_count; i++) {
        JSClosureVar *cv0 = &b->closure_var[i];
        JSClosureVar *cv = &s->closure_var[s->closure_var_count++];
        cv->closure_type = JS_CLOSURE_REF;
        cv->is_const = cv0->is_const;
        cv->is_lexical = cv0->is_lexical;
        cv->var_kind = cv0->var_kind;
        cv->var_idx = i;
        cv->var_name = JS_DupAtom(ctx, cv0->var_name);
    }
    // same limit as add_closure_var(): the indexes and the count are
    // stored on 16 bits. The arguments, variables and closure variables
    // of the calling function are limited separately, so their sum can
    // exceed it.
    if (s->closure_var_count > JS_MAX_LOCAL_VARS) {
        JS_ThrowSyntaxError(ctx, "too many closure variables used (only %d allowed)", JS_MAX_LOCAL_VARS - 1);
        return -1;
    }
    return 0;
}
