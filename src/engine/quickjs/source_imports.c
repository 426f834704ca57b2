/* The syntax of source-phase imports: `import source x from "m"` and `import.source("m")`. */

/* import.source() is OP_import with this private symbol, which no script can obtain, as its options. The embedder's
   import function then receives `true` as the attributes. */
#define JS_ATOM_source_phase_marker JS_ATOM_Private_brand

static bool js_is_source_phase_marker(JSContext *ctx, JSValueConst options)
{
    return JS_IsSymbol(options) && JS_VALUE_GET_PTR(options) == ctx->rt->atom_array[JS_ATOM_source_phase_marker];
}

/* The current token is `source`. As in V8, the call takes no options. */
static int js_parse_import_source_call(JSParseState *s, bool is_call_allowed, int line, int column)
{
    if (next_token(s) || js_parse_expect(s, '('))
        return -1;
    if (!is_call_allowed)
        return js_parse_error(s, "Cannot use new with import");
    if (js_parse_assign_expr(s) || js_parse_expect(s, ')'))
        return -1;
    emit_op(s, OP_push_atom_value);
    emit_atom(s, JS_ATOM_source_phase_marker);
    emit_source_loc_at(s, line, column);
    emit_op(s, OP_import);
    return 0;
}

/* Parses the from clause, and returns the index of a new source-phase request, or -1. */
static int js_parse_source_request(JSParseState *s, JSModuleDef *m)
{
    int request_count = m->req_module_entries_count, index = js_parse_from_clause(s, m);

    if (index >= 0 && index < request_count) {
        /* The clause matched an evaluation-phase request. add_req_module_entry skips it while it is marked. */
        int matched_index = index;
        JSReqModuleEntry *matched = &m->req_module_entries[index];
        matched->is_source_phase = true;
        index = add_req_module_entry(s->ctx, m, matched->module_name, matched->attributes);
        m->req_module_entries[matched_index].is_source_phase = false;
    }
    if (index >= 0)
        m->req_module_entries[index].is_source_phase = true;
    return index;
}

/* The current token follows `import`. Returns 1 after parsing a source-phase declaration, 0 without consuming a token
   for any other declaration, such as `import source from "m"`, and -1 for an error. */
static int js_parse_source_import(JSParseState *s, JSModuleDef *m)
{
    JSParsePos start;
    bool is_source_phase;
    int index;

    if (!token_is_pseudo_keyword(s, JS_ATOM_source))
        return 0;
    js_parse_get_pos(s, &start);
    if (next_token(s))
        return -1;
    is_source_phase = s->token.val == TOK_IDENT;
    if (is_source_phase && next_token(s))
        return -1;
    is_source_phase = is_source_phase && token_is_pseudo_keyword(s, JS_ATOM_from);
    if (js_parse_seek_token(s, &start))
        return -1;
    if (!is_source_phase)
        return 0;
    if (next_token(s))
        return -1;
    if (s->token.u.ident.is_reserved)
        return js_parse_error_reserved_identifier(s);
    if (add_import(s, m, s->token.u.ident.atom, JS_ATOM_default) || next_token(s) ||
        (index = js_parse_source_request(s, m)) < 0)
        return -1;
    m->import_entries[m->import_entries_count - 1].req_module_idx = index;
    return js_parse_expect_semi(s) ? -1 : 1;
}
