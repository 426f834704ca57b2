/*
 * V8's messages for JSON errors, from which packages read the position.
 *
 * The text is checked again after a failure, which keeps the parser as it is.
 */

/* Finds the first fault of a JSON text. Each function returns false with `pos` at it. */
typedef struct JSONCheck {
    JSString *text;
    uint32_t pos;
    const char *fault; /* NULL for an unexpected token */
} JSONCheck;

static int json_peek(JSONCheck *s)
{
    return s->pos < s->text->len ? string_get(s->text, s->pos) : -1;
}

static int json_peek_token(JSONCheck *s)
{
    int c;

    while ((c = json_peek(s)) == ' ' || c == '\t' || c == '\n' || c == '\r')
        s->pos++;
    return c;
}

static bool json_fault(JSONCheck *s, const char *fault)
{
    s->fault = fault;
    return false;
}

static bool json_check_digits(JSONCheck *s, const char *fault)
{
    uint32_t start = s->pos;

    while (is_digit(json_peek(s)))
        s->pos++;
    return s->pos > start || json_fault(s, fault);
}

static bool json_check_string(JSONCheck *s)
{
    for (s->pos++; json_peek(s) != '"'; s->pos++) {
        int c = json_peek(s);
        if (c < ' ')
            return json_fault(s, c < 0 ? "Unterminated string in" : "Bad control character in string literal in");
        if (c != '\\')
            continue;
        s->pos++;
        c = json_peek(s);
        if (c <= 0 || c > 127 || !strchr("\"\\/bfnrtu", c))
            return json_fault(s, c < 0 ? NULL : "Bad escaped character in");
        for (int i = 0; c == 'u' && i < 4; i++) {
            s->pos++;
            if (from_hex(json_peek(s)) < 0)
                return json_fault(s, "Bad Unicode escape in");
        }
    }
    s->pos++;
    return true;
}

static bool json_check_primitive(JSONCheck *s)
{
    int c = json_peek(s);

    if (c == '"')
        return json_check_string(s);
    if (c == 't' || c == 'f' || c == 'n') {
        for (const char *word = c == 't' ? "true" : c == 'f' ? "false" : "null"; *word; word++, s->pos++) {
            if (json_peek(s) != *word)
                return false;
        }
        return true;
    }
    s->pos += c == '-';
    if (json_peek(s) == '0') {
        s->pos++;
        if (is_digit(json_peek(s)))
            return false;
    } else if (!json_check_digits(s, c == '-' ? "No number after minus sign in" : NULL)) {
        return false;
    }
    if (json_peek(s) == '.') {
        s->pos++;
        if (!json_check_digits(s, "Unterminated fractional number in"))
            return false;
    }
    if ((json_peek(s) | 32) != 'e')
        return true;
    s->pos++;
    s->pos += json_peek(s) == '+' || json_peek(s) == '-';
    return json_check_digits(s, "Exponent part is missing a number in");
}

/* No deeper than the parser went, and with smaller frames. */
static bool json_check_value(JSONCheck *s)
{
    int open = json_peek_token(s), close = open == '{' ? '}' : ']';

    if (open != '{' && open != '[')
        return json_check_primitive(s);
    s->pos++;
    for (bool is_first = true; !is_first || json_peek_token(s) != close; is_first = false) {
        if (open == '{') {
            if (json_peek_token(s) != '"')
                return json_fault(s, is_first ? "Expected property name or '}' in"
                                              : "Expected double-quoted property name in");
            if (!json_check_string(s))
                return false;
            if (json_peek_token(s) != ':')
                return json_fault(s, "Expected ':' after property name in");
            s->pos++;
        }
        if (!json_check_value(s))
            return false;
        if (json_peek_token(s) == close)
            break;
        if (json_peek(s) != ',')
            return json_fault(s, open == '{' ? "Expected ',' or '}' after property value in"
                                             : "Expected ',' or ']' after array element in");
        s->pos++;
    }
    s->pos++;
    return true;
}

static void json_explain_token(JSContext *ctx, JSValueConst text, uint32_t pos)
{
    JSString *p = JS_VALUE_GET_STRING(text);
    bool cuts_start = p->len > 20 && pos >= 10, cuts_end = p->len > 20 && pos < p->len - 10;
    JSValue token, around;

    if (js_string_is(text, "undefined") || js_string_is(text, "NaN") || js_string_is(text, "Infinity") ||
        js_string_is(text, "[object Object]")) {
        js_set_message(ctx, "\"%S\" is not valid JSON", text);
        return;
    }
    token = js_sub_string(ctx, p, pos, pos + 1);
    around = js_sub_string(ctx, p, cuts_start ? pos - 10 : 0, cuts_end ? pos + 10 : p->len);
    js_set_message(ctx, "Unexpected token '%S', %s\"%S\"%s is not valid JSON", token, cuts_start ? "..." : "", around,
                   cuts_end ? "..." : "");
    JS_FreeValue(ctx, token);
    JS_FreeValue(ctx, around);
}

static no_inline void json_explain_error(JSContext *ctx, const char *buf, size_t buf_len)
{
    JSValueConst error = ctx->rt->current_exception;
    JSONCheck s = {0};
    JSValue text;
    int c, line = 1, line_start = 0;

    if (!JS_IsError(error) ||
        JS_VALUE_GET_OBJ(error)->shape->proto != JS_VALUE_GET_OBJ(ctx->native_error_proto[JS_SYNTAX_ERROR]))
        return;
    text = JS_NewStringLen(ctx, buf, buf_len);
    if (JS_IsException(text))
        return;
    s.text = JS_VALUE_GET_STRING(text);
    if (json_check_value(&s) && json_peek_token(&s) >= 0)
        s.fault = "Unexpected non-whitespace character after";
    c = json_peek(&s);
    if (!s.fault && (c == '"' || c == '-' || is_digit(c)))
        s.fault = c == '"' ? "Unexpected string in" : "Unexpected number in";
    if (s.fault) {
        for (uint32_t i = 0; i < s.pos; i++) {
            c = string_get(s.text, i);
            if (c == '\n' || (c == '\r' && (i + 1 == s.pos || string_get(s.text, i + 1) != '\n'))) {
                line++;
                line_start = i + 1;
            }
        }
        js_set_message(ctx, "%s JSON at position %d (line %d column %d)", s.fault, (int)s.pos, line,
                       (int)s.pos - line_start + 1);
    } else if (c < 0) {
        js_set_message(ctx, "Unexpected end of JSON input");
    } else {
        json_explain_token(ctx, text, s.pos);
    }
    JS_FreeValue(ctx, text);
}

/* Says by which key `parent` holds `child`. */
static void js_put_json_link(StringBuffer *out, JSObject *parent, JSValueConst child)
{
    JSShapeProperty *prs = get_shape_prop(parent->shape);
    JSAtom key = JS_ATOM_NULL;

    for (uint32_t i = 0; !key && parent->class_id == JS_CLASS_ARRAY && i < js_get_slot_count(parent); i++) {
        if (js_same_value(out->ctx, parent->u.array.u.values[i], child))
            key = __JS_AtomFromUInt32(i);
    }
    for (int i = 0; !key && i < parent->shape->prop_count; i++) {
        if (prs[i].atom && !(prs[i].flags & JS_PROP_TMASK) && js_same_value(out->ctx, parent->prop[i].u.value, child))
            key = prs[i].atom;
    }
    if (!key) {
        string_buffer_puts8(out, "<anonymous>");
        return;
    }
    string_buffer_puts8(out, __JS_AtomIsTaggedInt(key) ? "index " : "property '");
    js_put_atom(out, key);
    string_buffer_puts8(out, __JS_AtomIsTaggedInt(key) ? "" : "'");
}

/* `stack` is the array of the objects being written, one of which is `val`. */
static void js_throw_circular_json(JSContext *ctx, JSValueConst stack, JSValueConst val)
{
    JSValue text, *path = JS_VALUE_GET_OBJ(stack)->u.array.u.values;
    int first = 0, last = JS_VALUE_GET_OBJ(stack)->u.array.count - 1;
    StringBuffer out;

    while (!js_same_value(ctx, path[first], val))
        first++;
    string_buffer_init(ctx, &out, 128);
    for (int i = first; i <= last; i++) {
        if (i == first + 3 && i < last)
            string_buffer_puts8(&out, "\n    |     ...");
        if (i >= first + 3 && i < last)
            continue;
        string_buffer_puts8(&out, i == first ? "\n    --> starting at " : "\n    |     ");
        if (i > first) {
            js_put_json_link(&out, JS_VALUE_GET_OBJ(path[i - 1]), path[i]);
            string_buffer_puts8(&out, " -> ");
        }
        string_buffer_puts8(&out, "object with constructor '");
        string_buffer_concat_value_free(&out, js_get_type_name(ctx, JS_VALUE_GET_OBJ(path[i])));
        string_buffer_putc8(&out, '\'');
    }
    string_buffer_puts8(&out, "\n    --- ");
    js_put_json_link(&out, JS_VALUE_GET_OBJ(path[last]), val);
    text = string_buffer_end(&out);
    js_throw(ctx, JS_TYPE_ERROR, "Converting circular structure to JSON%S closes the circle", text);
    JS_FreeValue(ctx, text);
}
