/* Parses and checks names: keywords, property names, and the names of imports and exports. */

/* Throws if 'name', which an import or a re-export requests, has a lone surrogate. */
static int js_check_import_name(JSParseState *s, JSAtom name)
{
    JSString *text = __JS_AtomIsTaggedInt(name) ? NULL : s->ctx->rt->atom_array[name];

    if (text && text->is_wide_char && has_unmatched_surrogate(str16(text), text->len))
        return js_parse_error(s, "Invalid module export name: contains unpaired surrogate");
    return 0;
}

static int add_import(JSParseState *s, JSModuleDef *m, JSAtom local_name, JSAtom import_name)
{
    JSContext *ctx = s->ctx;
    int var_idx;
    JSImportEntry *mi;
    JSClosureTypeEnum closure_type;

    if (js_check_import_name(s, import_name))
        return -1;
    if (local_name == JS_ATOM_arguments || local_name == JS_ATOM_eval)
        return js_parse_error(s, "invalid import binding");

    if (local_name != JS_ATOM_default) {
        if (find_closure_var(ctx, s->cur_func, local_name) >= 0)
            return js_parse_error(s, "duplicate import binding");
    }

    if (import_name == JS_ATOM__star_)
        closure_type = JS_CLOSURE_MODULE_DECL;
    else
        closure_type = JS_CLOSURE_MODULE_IMPORT;
    var_idx =
        add_closure_var(ctx, s->cur_func, closure_type, m->import_entries_count, local_name, true, true, JS_VAR_NORMAL);
    if (var_idx < 0)
        return -1;
    if (js_resize_array(ctx, (void **)&m->import_entries, sizeof(JSImportEntry), &m->import_entries_size,
                        m->import_entries_count + 1))
        return -1;
    mi = &m->import_entries[m->import_entries_count++];
    mi->import_name = JS_DupAtom(ctx, import_name);
    mi->var_idx = var_idx;
    return 0;
}

static JSExportEntry *add_export_entry(JSParseState *s, JSModuleDef *m, JSAtom local_name, JSAtom export_name,
                                       JSExportTypeEnum export_type)
{
    if (js_check_import_name(s, local_name))
        return NULL;
    return add_export_entry2(s->ctx, s, m, local_name, export_name, export_type);
}

/* Whether `yield` or `await`, as 'kind' says, is a keyword. An arrow function's parameters inherit that. */
static bool is_contextual_keyword(JSFunctionDef *fd, JSFunctionKindEnum kind)
{
    for (;; fd = fd->parent) {
        if ((fd->func_kind & kind) || (kind == JS_FUNC_ASYNC && fd->func_type == JS_PARSE_FUNC_CLASS_STATIC_INIT))
            return true;
        if (fd->func_type != JS_PARSE_FUNC_ARROW || fd->in_function_body || !fd->parent)
            return false;
    }
}

/* Turns the current token, an identifier, into a keyword if it is one in this context. `using` never is. */
static void update_token_ident(JSParseState *s)
{
    JSAtom atom = s->token.u.ident.atom;

    if (atom == JS_ATOM_using)
        return;
    if (atom <= JS_ATOM_LAST_KEYWORD || (atom <= JS_ATOM_LAST_STRICT_KEYWORD && s->cur_func->is_strict_mode) ||
        (atom == JS_ATOM_yield && is_contextual_keyword(s->cur_func, JS_FUNC_GENERATOR)) ||
        (atom == JS_ATOM_await && (s->is_module || is_contextual_keyword(s->cur_func, JS_FUNC_ASYNC)))) {
        s->token.u.ident.is_reserved |= s->token.u.ident.has_escape;
        s->token.val = s->token.u.ident.has_escape ? TOK_IDENT : (int)atom - 1 + TOK_FIRST_KEYWORD;
    }
}

static int __exception js_parse_property_name(JSParseState *s, JSAtom *pname, bool allow_method, bool allow_var,
                                              bool allow_private)
{
    int is_private = 0;
    bool is_non_reserved_ident;
    JSAtom name;
    int prop_type;

    prop_type = PROP_TYPE_IDENT;
    if (allow_method) {
        if (token_is_pseudo_keyword(s, JS_ATOM_get) || token_is_pseudo_keyword(s, JS_ATOM_set)) {
            /* get x(), set x() */
            name = JS_DupAtom(s->ctx, s->token.u.ident.atom);
            if (next_token(s))
                goto fail1;
            if (s->token.val == ':' || s->token.val == ',' || s->token.val == '}' || s->token.val == '(' ||
                s->token.val == '=' || s->token.val == ';' || (s->token.val == '*' && s->got_lf)) {
                is_non_reserved_ident = true;
                goto ident_found;
            }
            prop_type = PROP_TYPE_GET + (name == JS_ATOM_set);
            JS_FreeAtom(s->ctx, name);
        } else if (s->token.val == '*') {
            if (next_token(s))
                goto fail;
            prop_type = PROP_TYPE_STAR;
        } else if (token_is_pseudo_keyword(s, JS_ATOM_async) && peek_token(s, true) != '\n') {
            name = JS_DupAtom(s->ctx, s->token.u.ident.atom);
            if (next_token(s))
                goto fail1;
            if (s->token.val == ':' || s->token.val == ',' || s->token.val == '}' || s->token.val == '(' ||
                s->token.val == '=' || s->token.val == ';') {
                is_non_reserved_ident = true;
                goto ident_found;
            }
            JS_FreeAtom(s->ctx, name);
            if (s->token.val == '*') {
                if (next_token(s))
                    goto fail;
                prop_type = PROP_TYPE_ASYNC_STAR;
            } else {
                prop_type = PROP_TYPE_ASYNC;
            }
        }
    }

    if (token_is_ident(s->token.val)) {
        /* variable can only be a non-reserved identifier */
        is_non_reserved_ident = (s->token.val == TOK_IDENT && !s->token.u.ident.is_reserved);
        /* keywords and reserved words have a valid atom */
        name = JS_DupAtom(s->ctx, s->token.u.ident.atom);
        if (next_token(s))
            goto fail1;
    ident_found:
        if (is_non_reserved_ident && prop_type == PROP_TYPE_IDENT && allow_var) {
            if (!(s->token.val == ':' || (s->token.val == '(' && allow_method))) {
                prop_type = PROP_TYPE_VAR;
            }
        }
    } else if (s->token.val == TOK_STRING) {
        name = JS_ValueToAtom(s->ctx, s->token.u.str.str);
        if (name == JS_ATOM_NULL)
            goto fail;
        if (next_token(s))
            goto fail1;
    } else if (s->token.val == TOK_NUMBER) {
        JSValue val;
        val = s->token.u.num.val;
        name = JS_ValueToAtom(s->ctx, val);
        if (name == JS_ATOM_NULL)
            goto fail;
        if (next_token(s))
            goto fail1;
    } else if (s->token.val == '[') {
        if (next_token(s))
            goto fail;
        if (js_parse_assign_expr(s))
            goto fail;
        if (js_parse_expect(s, ']'))
            goto fail;
        name = JS_ATOM_NULL;
    } else if (s->token.val == TOK_PRIVATE_NAME && allow_private) {
        name = JS_DupAtom(s->ctx, s->token.u.ident.atom);
        if (next_token(s))
            goto fail1;
        is_private = PROP_TYPE_PRIVATE;
    } else {
        goto invalid_prop;
    }
    if (prop_type == PROP_TYPE_IDENT ? !allow_method && s->token.val != ':'
                                     : prop_type != PROP_TYPE_VAR && s->token.val != '(') {
        JS_FreeAtom(s->ctx, name);
    invalid_prop:
        js_parse_error_unexpected(s);
        goto fail;
    }
    *pname = name;
    return prop_type | is_private;
fail1:
    JS_FreeAtom(s->ctx, name);
fail:
    *pname = JS_ATOM_NULL;
    return -1;
}
