/* Source positions as V8 reports them, with columns in UTF-16 units. Source maps look them up exactly. */

static inline int utf8_excess(uint8_t c)
{
    return ((c & 0xc0) == 0x80) - (c >= 0xf0);
}

/* The column of the current token, from 1, in UTF-16 units. */
static int js_token_column(JSParseState *s)
{
    const uint8_t *line = s->token.line_start, *p = s->token.ptr;
    int col = p - line + 1;

    if (s->has_multibyte) {
        if (s->col_line != line) {
            s->col_line = s->col_ptr = line;
            s->col_excess = 0;
        }
        while (s->col_ptr < p)
            s->col_excess += utf8_excess(*s->col_ptr++);
        while (s->col_ptr > p)
            s->col_excess -= utf8_excess(*--s->col_ptr);
        col -= s->col_excess;
    }
    if (s->token.line_num == s->col_offset_line)
        col = max_int(1, col + s->col_offset);
    return col;
}

static inline JSSourcePos token_pos(JSParseState *s)
{
    return (JSSourcePos){s->token.line_num, s->token.col_num};
}

static void emit_source_pos(JSParseState *s, JSSourcePos pos)
{
    emit_source_loc_at(s, pos.line_num, pos.col_num);
}

/* Moves on from the keyword that starts a statement, past a parenthesis too if `has_paren`. */
static __exception int next_token_in_statement(JSParseState *s, bool has_paren)
{
    JSSourcePos pos = token_pos(s);

    if (next_token(s) || (has_paren && js_parse_expect(s, '(')))
        return -1;
    s->leading_ptr = s->token.ptr;
    s->leading_line_num = pos.line_num;
    s->leading_col_num = pos.col_num;
    return 0;
}
