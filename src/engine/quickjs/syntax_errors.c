/*
 * V8's wording of syntax errors. Tools tell an ES module from a script, or incomplete input from wrong input, by
 * these texts.
 */

static JSValue js_new_throw_site(JSContext *ctx, JSValue filename, int line_num, int col_num, int length)
{
    JSValue parts[] = {filename, js_int32(line_num), js_int32(col_num), js_int32(length)};
    return JS_IsException(filename) ? filename : JS_NewArrayFrom(ctx, countof(parts), parts);
}

/* Records that the pending error is about the current token. */
static void js_locate_syntax_error(JSParseState *s)
{
    JSContext *ctx = s->ctx;
    JSFunctionDef *fd = s->cur_func;
    JSValue site, error;
    int length = 0;

    if (!fd || !s->token.ptr || !JS_IsError(ctx->rt->current_exception))
        return;
    error = JS_GetException(ctx);
    for (const uint8_t *p = s->token.ptr; p < s->buf_ptr && *p != '\n'; p++)
        length += 1 - utf8_excess(*p);
    while (fd->parent)
        fd = fd->parent;
    if (fd->eval_type < JS_EVAL_TYPE_DIRECT) {
        site = js_new_throw_site(ctx, JS_NewString(ctx, s->filename), s->token.line_num, js_token_column(s),
                                 max_int(length, s->token.ptr < s->buf_end));
        if (!JS_IsException(site))
            JS_DefinePropertyValue(ctx, error, js_private_atom(ctx->rt, &ctx->rt->syntax_site_atom), site,
                                   JS_PROP_CONFIGURABLE);
    }
    JS_Throw(ctx, error);
}

static int JS_PRINTF_FORMAT_ATTR(2, 3) js_parse_error(JSParseState *s, JS_PRINTF_FORMAT const char *fmt, ...)
{
    JSContext *ctx = s->ctx;
    va_list ap;

    va_start(ap, fmt);
    JS_ThrowError2(ctx, JS_SYNTAX_ERROR, true, fmt, ap);
    va_end(ap);
    js_locate_syntax_error(s);
    return -1;
}

static int js_parse_error_unexpected(JSParseState *s)
{
    char buf[ATOM_GET_STR_BUF_SIZE];

    JSFunctionDef *program = s->cur_func;

    while (s->body_end && program->parent)
        program = program->parent;
    /* The Function constructor's closing brace is part of the source text, but that of other wrappers is not. */
    if (s->body_end && s->token.ptr >= s->body_end && program->eval_type != JS_EVAL_TYPE_INDIRECT)
        return js_parse_error(s, "Unexpected end of input");
    if (s->last_ptr - s->buf_start >= 5 && !memcmp(s->last_ptr - 5, "await", 5) &&
        !(s->cur_func->func_kind & JS_FUNC_ASYNC)) {
        if (s->last_ptr - 5 >= s->token.line_start) {
            s->token.ptr = s->last_ptr - 5;
            s->buf_ptr = s->last_ptr;
        }
        return js_parse_error(s, "await is only valid in async functions and the top level bodies of modules");
    }
    if (s->token.val == '@' || s->token.val == '\\' || (s->token.val >= 0 && s->token.val < ' '))
        return js_parse_error(s, "Invalid or unexpected token");
    if ((s->token.val == TOK_IDENT && s->token.u.ident.is_reserved) || s->token.val == TOK_ENUM ||
        (s->token.val >= TOK_IMPLEMENTS && s->token.val <= TOK_AWAIT))
        return js_parse_error_reserved_identifier(s);
    switch (s->token.val) {
    case TOK_EOF:
        return js_parse_error(s, "Unexpected end of input");
    case TOK_NUMBER:
        return js_parse_error(s, "Unexpected number");
    case TOK_STRING:
        return js_parse_error(s, "Unexpected string");
    case TOK_TEMPLATE:
        return js_parse_error(s, "Unexpected template string");
    case TOK_REGEXP:
        return js_parse_error(s, "Unexpected regexp");
    case TOK_IDENT:
        return js_parse_error(s, "Unexpected identifier '%s'",
                              JS_AtomGetStr(s->ctx, buf, sizeof(buf), s->token.u.ident.atom));
    case TOK_ERROR:
        return js_parse_error(s, "Invalid or unexpected token");
    default:
        return js_parse_error(s, "Unexpected token '%.*s'", (int)(s->buf_ptr - s->token.ptr),
                              (const char *)s->token.ptr);
    }
}

static int js_parse_expect(JSParseState *s, int tok)
{
    return s->token.val == tok ? next_token(s) : js_parse_error_unexpected(s);
}

static int js_parse_error_redeclared(JSParseState *s, JSAtom name)
{
    char buf[ATOM_GET_STR_BUF_SIZE];
    size_t len = strlen(JS_AtomGetStr(s->ctx, buf, sizeof(buf), name));

    /* the name is usually the token before the current one */
    if (s->last_ptr - s->token.line_start >= (ptrdiff_t)len && !memcmp(s->last_ptr - len, buf, len)) {
        s->token.ptr = s->last_ptr - len;
        s->buf_ptr = s->last_ptr;
    }
    return js_parse_error(s, "Identifier '%s' has already been declared", buf);
}

static const char *js_regexp_error_text(char *text)
{
    static const char *const wording[][2] = {
        {"expecting ')'", "Unterminated group"},
        {"unexpected end", "Unterminated character class"},
        {"extraneous characters at the end", "Unmatched ')'"},
        {"invalid class range", "Range out of order in character class"},
        {"invalid repetition count", "numbers out of order in {} quantifier"},
        {"invalid escape sequence in regular expression", "Invalid escape"},
    };

    for (size_t i = 0; i < countof(wording); i++) {
        if (!strcmp(text, wording[i][0]))
            return wording[i][1];
    }
    if (*text >= 'a' && *text <= 'z')
        *text += 'A' - 'a';
    return text;
}
