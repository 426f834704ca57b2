/* The compiler's searches for variables and exports. With name_index.c, none depends on the number of names. */

static_assert(offsetof(JSVarDef, scope_level) == sizeof(JSAtom), "the name and the scope of a variable are one key");

static void free_name_indexes(JSFunctionDef *fd)
{
    for (int i = 0; i < JS_NAME_INDEX_COUNT; i++)
        js_free(fd->ctx, fd->name_indexes[i]);
}

static JSIndexRange find_var_range(JSFunctionDef *fd, JSAtom name, int scope_level)
{
    uint32_t key[] = {name, scope_level};

    return js_find_name_range(fd->ctx->rt, &fd->name_indexes[JS_NAME_INDEX_VARS], fd->vars, sizeof(JSVarDef),
                              fd->var_count, key, sizeof(key));
}

static JSIndexRange find_closure_var_range(JSFunctionDef *fd, JSAtom name)
{
    return js_find_name_range(fd->ctx->rt, &fd->name_indexes[JS_NAME_INDEX_CLOSURE_VARS],
                              JS_KEYS(fd->closure_var, JSClosureVar, var_name), fd->closure_var_count, &name,
                              sizeof(name));
}

/* Follows scope_next from the variable 'idx' to the first one that is 'name' or the object of a `with`. Returns its
   index, or the negative value that ends the list. The list has each scope's variables together, the newest first. */
static int skip_scoped_vars(JSFunctionDef *fd, int idx, JSAtom name)
{
    for (int step_count = 0; idx >= 0; step_count++) {
        JSVarDef *vd = &fd->vars[idx];
        int next = vd->scope_next;
        if (vd->var_name == name || vd->var_name == JS_ATOM__with_)
            break;
        if (step_count >= 8 && next >= 0 && fd->vars[next].scope_level == vd->scope_level) {
            JSIndexRange range = find_var_range(fd, name, vd->scope_level);
            if (!range.end || range.start > idx) {
                /* The oldest variable of the scope links to the enclosing scope, and a `with` has no other. */
                range = js_find_name_range(fd->ctx->rt, &fd->name_indexes[JS_NAME_INDEX_SCOPES],
                                           JS_KEYS(fd->vars, JSVarDef, scope_level), fd->var_count, &vd->scope_level,
                                           sizeof(vd->scope_level));
                if (fd->vars[range.start].scope_level == vd->scope_level)
                    next = range.start;
            } else if (range.end <= idx) {
                next = range.end - 1;
            }
        }
        idx = next;
    }
    return idx;
}

/* Returns the lowest index from 'idx' on whose closure variable may be 'name' or an object that holds variables, or
   closure_var_count. */
static int skip_closure_vars(JSFunctionDef *fd, int idx, JSAtom name)
{
    const JSAtom names[] = {name, JS_ATOM__var_, JS_ATOM__arg_var_, JS_ATOM__with_};
    int next = fd->closure_var_count;

    for (int i = 0; i < countof(names) && next > idx; i++) {
        JSIndexRange range = find_closure_var_range(fd, names[i]);
        if (idx < range.end)
            next = min_int(next, max_int(idx, range.start));
    }
    return next;
}

/* Returns the index of the last parameter called 'name', plus ARGUMENT_VAR_OFFSET, or -1. */
static int find_arg(JSContext *ctx, JSFunctionDef *fd, JSAtom name)
{
    JSIndexRange range = js_find_name_range(ctx->rt, &fd->name_indexes[JS_NAME_INDEX_ARGS], fd->args, sizeof(JSVarDef),
                                            fd->arg_count, &name, sizeof(name));

    for (int i = range.end; i-- > range.start;) {
        if (fd->args[i].var_name == name)
            return i | ARGUMENT_VAR_OFFSET;
    }
    return -1;
}

/* Finds a `var` or a parameter. */
static int find_var(JSContext *ctx, JSFunctionDef *fd, JSAtom name)
{
    JSIndexRange range = find_var_range(fd, name, 0);

    for (int i = range.end; i-- > range.start;) {
        if (fd->vars[i].var_name == name && fd->vars[i].scope_level == 0 && i != fd->func_var_idx)
            return i;
    }
    return find_arg(ctx, fd, name);
}

/* Finds a `var` that is declared in 'scope_level' or inside it. */
static int find_var_in_child_scope(JSContext *ctx, JSFunctionDef *fd, JSAtom name, int scope_level)
{
    JSIndexRange range = find_var_range(fd, name, 0);

    for (int i = range.start; i < range.end; i++) {
        JSVarDef *vd = &fd->vars[i];
        if (vd->var_name == name && vd->scope_level == 0 && is_child_scope(ctx, fd, vd->scope_next, scope_level))
            return i;
    }
    return -1;
}

/* Finds a variable of 'scope_level' or an enclosing scope, but no `var`. */
static int find_private_class_field_all(JSContext *ctx, JSFunctionDef *fd, JSAtom name, int scope_level)
{
    int idx = fd->scopes[scope_level].first;

    while ((idx = skip_scoped_vars(fd, idx, name)) >= 0 && fd->vars[idx].var_name != name)
        idx = fd->vars[idx].scope_next;
    return max_int(idx, -1);
}

static int find_var_in_scope(JSContext *ctx, JSFunctionDef *fd, JSAtom name, int scope_level)
{
    int idx = find_private_class_field_all(ctx, fd, name, scope_level);

    return idx >= 0 && fd->vars[idx].scope_level == scope_level ? idx : -1;
}

static int find_private_class_field(JSContext *ctx, JSFunctionDef *fd, JSAtom name, int scope_level)
{
    return find_var_in_scope(ctx, fd, name, scope_level);
}

static bool has_with_scope(JSFunctionDef *fd, int scope_level)
{
    for (; fd; scope_level = fd->parent_scope_level, fd = fd->parent) {
        if (!fd->is_strict_mode && skip_scoped_vars(fd, fd->scopes[scope_level].first, JS_ATOM__with_) >= 0)
            return true;
    }
    return false;
}

static JSGlobalVar *find_global_var(JSFunctionDef *fd, JSAtom name)
{
    int i = js_find_name(fd->ctx->rt, &fd->name_indexes[JS_NAME_INDEX_GLOBAL_VARS],
                         JS_KEYS(fd->global_vars, JSGlobalVar, var_name), fd->global_var_count, name);

    return i < 0 ? NULL : &fd->global_vars[i];
}

static int find_closure_var(JSContext *ctx, JSFunctionDef *fd, JSAtom name)
{
    return js_find_name(ctx->rt, &fd->name_indexes[JS_NAME_INDEX_CLOSURE_VARS],
                        JS_KEYS(fd->closure_var, JSClosureVar, var_name), fd->closure_var_count, name);
}

static JSExportEntry *find_export_entry(JSContext *ctx, JSModuleDef *m, JSAtom name)
{
    int i = js_find_name(ctx->rt, &m->export_index, JS_KEYS(m->export_entries, JSExportEntry, export_name),
                         m->export_entries_count, name);

    return i < 0 ? NULL : &m->export_entries[i];
}
