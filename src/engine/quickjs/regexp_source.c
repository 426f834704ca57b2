/* From the text of a pattern to a RegExp, and back. */

static JSValue js_regexp_escape(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    StringBuffer b_s, *b = &b_s;
    JSValue str, ret;
    JSString *p;
    uint32_t c, i;
    char s[16];

    if (!JS_IsString(argv[0]))
        return JS_ThrowTypeError(ctx, "not a string");
    if (JS_VALUE_GET_TAG(argv[0]) == JS_TAG_STRING_ROPE) {
        str = js_linearize_string_rope(ctx, argv[0]);
        if (JS_IsException(str))
            return JS_EXCEPTION;
    } else {
        str = js_dup(argv[0]);
    }
    p = JS_VALUE_GET_STRING(str);
    string_buffer_init2(ctx, b, 0, p->is_wide_char);
    for (i = 0; i < p->len; i++) {
        c = p->is_wide_char ? (uint32_t)str16(p)[i] : (uint32_t)str8(p)[i];
        if (c < 33) {
            if (c >= 9 && c <= 13) {
                string_buffer_putc8(b, '\\');
                string_buffer_putc8(b, "tnvfr"[c - 9]);
            } else if (c == ' ') {
                goto hex2;
            } else {
                string_buffer_putc8(b, c);
            }
        } else if (c < 128) {
            if ((c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z')) {
                if (i == 0)
                    goto hex2;
            } else if (strchr(",-=<>#&!%:;@~'`\"", c)) {
                goto hex2;
            } else if (c != '_' && c != 0x7F) {
                string_buffer_putc8(b, '\\');
            }
            string_buffer_putc8(b, c);
        } else if (c == 0xA0) {
        hex2:
            snprintf(s, sizeof(s), "\\x%02x", c);
            string_buffer_puts8(b, s);
        } else if (is_hi_surrogate(c) && i + 1 < p->len && is_lo_surrogate(string_get(p, i + 1))) {
            string_buffer_putc16(b, c);
            string_buffer_putc16(b, string_get(p, ++i));
        } else if (is_surrogate(c) || lre_is_space(c)) {
            snprintf(s, sizeof(s), "\\u%04x", c);
            string_buffer_puts8(b, s);
        } else {
            string_buffer_putc16(b, c);
        }
    }
    ret = string_buffer_end(b);
    JS_FreeValue(ctx, str);
    return ret;
}

static const char *js_escape_line_terminator(int c)
{
    return c == '\n' ? "\\n" : c == '\r' ? "\\r" : c == 0x2028 ? "\\u2028" : c == 0x2029 ? "\\u2029" : NULL;
}

/* Returns the pattern in a form that may stand between the slashes of a literal. */
static JSValue js_regexp_get_source(JSContext *ctx, JSValueConst this_val)
{
    StringBuffer buffer;
    JSRegExp *regexp;
    JSString *pattern;
    bool is_in_class = false;

    if (!JS_IsObject(this_val))
        return JS_ThrowTypeErrorNotAnObject(ctx);
    if (js_same_value(ctx, this_val, ctx->class_proto[JS_CLASS_REGEXP]))
        return js_new_string8(ctx, "(?:)");
    regexp = js_get_regexp(ctx, this_val, true);
    if (!regexp)
        return JS_EXCEPTION;
    pattern = regexp->pattern;
    if (pattern->len == 0)
        return js_new_string8(ctx, "(?:)");
    string_buffer_init2(ctx, &buffer, pattern->len, pattern->is_wide_char);
    for (uint32_t i = 0; i < pattern->len; i++) {
        int c = string_get(pattern, i);
        bool needs_backslash = c == '/' && !is_in_class;
        if (c == '\\' && i + 1 < pattern->len) {
            needs_backslash = true;
            c = string_get(pattern, ++i);
        } else if (c == '[' || c == ']') {
            is_in_class = c == '[';
        }
        const char *escape = js_escape_line_terminator(c);
        if (escape || needs_backslash)
            string_buffer_puts8(&buffer, escape ?: "\\");
        if (!escape)
            string_buffer_putc16(&buffer, c);
    }
    return string_buffer_end(&buffer);
}

static JSValue js_compile_regexp(JSContext *ctx, JSValueConst pattern, JSValueConst flags)
{
    const char *str;
    int re_flags, mask;
    uint8_t *re_bytecode_buf;
    size_t i, len;
    int re_bytecode_len;
    JSValue ret;
    char error_msg[64];

    re_flags = 0;
    if (!JS_IsUndefined(flags)) {
        str = JS_ToCStringLen(ctx, &len, flags);
        if (!str)
            return JS_EXCEPTION;
        /* XXX: re_flags = LRE_FLAG_OCTAL unless strict mode? */
        for (i = 0; i < len; i++) {
            switch (str[i]) {
            case 'd':
                mask = LRE_FLAG_INDICES;
                break;
            case 'g':
                mask = LRE_FLAG_GLOBAL;
                break;
            case 'i':
                mask = LRE_FLAG_IGNORECASE;
                break;
            case 'm':
                mask = LRE_FLAG_MULTILINE;
                break;
            case 's':
                mask = LRE_FLAG_DOTALL;
                break;
            case 'u':
                mask = LRE_FLAG_UNICODE;
                break;
            case 'v':
                mask = LRE_FLAG_UNICODE_SETS;
                break;
            case 'y':
                mask = LRE_FLAG_STICKY;
                break;
            default:
                goto bad_flags;
            }
            if ((re_flags & mask) != 0) {
            bad_flags:
                JS_FreeCString(ctx, str);
                return js_throw(ctx, JS_SYNTAX_ERROR, "Invalid flags supplied to RegExp constructor '%v'", flags);
            }
            re_flags |= mask;
        }
        JS_FreeCString(ctx, str);
    }

    if (re_flags & LRE_FLAG_UNICODE)
        if (re_flags & LRE_FLAG_UNICODE_SETS)
            return js_throw(ctx, JS_SYNTAX_ERROR, "Invalid flags supplied to RegExp constructor '%v'", flags);

    JSRuntime *rt = ctx->rt;
    JSString *source = JS_VALUE_GET_STRING(pattern);
    assert(JS_VALUE_GET_TAG(pattern) == JS_TAG_STRING);
    i = (js_string_hash(rt, source) + re_flags) % countof(rt->regexps);
    if (rt->regexps[i].pattern && js_string_eq(rt->regexps[i].pattern, source) &&
        (lre_get_flags(str8(rt->regexps[i].bytecode)) & ~(LRE_FLAG_NAMED_GROUPS | LRE_FLAG_OPTIMIZED)) == re_flags)
        return js_dup(JS_MKPTR(JS_TAG_STRING, rt->regexps[i].bytecode));

    /* The v flag implies full Unicode, like u, so the pattern must be
       UTF-8 (not CESU-8) for both. */
    str = JS_ToCStringLen2(ctx, &len, pattern, !(re_flags & (LRE_FLAG_UNICODE | LRE_FLAG_UNICODE_SETS)));
    if (!str)
        return JS_EXCEPTION;
    re_bytecode_buf = lre_compile(&re_bytecode_len, error_msg, sizeof(error_msg), str, len, re_flags, ctx);
    JS_FreeCString(ctx, str);
    if (!re_bytecode_buf) {
        js_throw(ctx, JS_SYNTAX_ERROR, "Invalid regular expression: /%v/%v: %s", pattern,
                 JS_IsUndefined(flags) ? JS_MKPTR(JS_TAG_STRING, ctx->rt->atom_array[JS_ATOM_empty_string]) : flags,
                 js_regexp_error_text(error_msg));
        return JS_EXCEPTION;
    }

    ret = js_new_string8_len(ctx, (void *)&re_bytecode_buf, sizeof(re_bytecode_buf));
    if (JS_IsException(ret)) {
        js_free(ctx, re_bytecode_buf);
    } else {
        JSString *p = JS_VALUE_GET_STRING(ret);
        p->kind = JS_STRING_KIND_INDIRECT;
        p->len = re_bytecode_len;
        js_set_string(rt, &rt->regexps[i].pattern, source);
        js_set_string(rt, &rt->regexps[i].bytecode, p);
    }
    return ret;
}

static JSValue js_regexp_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv)
{
    JSValue pattern, flags = JS_UNDEFINED, bc = JS_UNDEFINED, prototype = JS_UNDEFINED, result = JS_EXCEPTION;
    JSValueConst pat, flags1;
    JSRegExp *re;
    int pat_is_regexp;

    pat = argv[0];
    flags1 = argv[1];
    pat_is_regexp = js_is_regexp(ctx, pat);
    if (pat_is_regexp < 0)
        return JS_EXCEPTION;
    if (JS_IsUndefined(new_target)) {
        /* called as a function */
        new_target = JS_GetActiveFunction(ctx);
        if (pat_is_regexp && JS_IsUndefined(flags1)) {
            JSValue ctor;
            bool res;
            ctor = JS_GetProperty(ctx, pat, JS_ATOM_constructor);
            if (JS_IsException(ctor))
                return ctor;
            res = js_same_value(ctx, ctor, new_target);
            JS_FreeValue(ctx, ctor);
            if (res)
                return js_dup(pat);
        }
    }
    re = js_get_regexp(ctx, pat, false);
    pattern = re              ? js_dup(JS_MKPTR(JS_TAG_STRING, re->pattern))
              : pat_is_regexp ? JS_GetProperty(ctx, pat, JS_ATOM_source)
                              : js_dup(pat);
    if (JS_IsException(pattern))
        goto done;
    if (!JS_IsUndefined(flags1))
        flags = js_dup(flags1);
    else if (re)
        bc = js_dup(JS_MKPTR(JS_TAG_STRING, re->bytecode));
    else if (pat_is_regexp && JS_IsException(flags = JS_GetProperty(ctx, pat, JS_ATOM_flags)))
        goto done;
    /* This precedes the conversions of 'pattern' and 'flags'. */
    prototype = JS_GetProperty(ctx, new_target, JS_ATOM_prototype);
    if (JS_IsException(prototype))
        goto done;
    if (!JS_IsObject(prototype)) {
        JSContext *realm = JS_GetFunctionRealm(ctx, new_target);
        if (!realm)
            goto done;
        set_value(ctx, &prototype, js_dup(realm->class_proto[JS_CLASS_REGEXP]));
    }
    set_value(ctx, &pattern, JS_IsUndefined(pattern) ? js_empty_string(ctx->rt) : JS_ToString(ctx, pattern));
    if (JS_IsException(pattern) || (JS_IsUndefined(bc) && JS_IsException(bc = js_compile_regexp(ctx, pattern, flags))))
        goto done;
    result = js_regexp_constructor_internal(ctx, JS_UNDEFINED, js_dup(pattern), js_dup(bc));
    if (!JS_IsException(result) && JS_SetPrototypeInternal(ctx, result, prototype, true) < 0)
        set_value(ctx, &result, JS_EXCEPTION);
done:
    JS_FreeValue(ctx, pattern);
    JS_FreeValue(ctx, flags);
    JS_FreeValue(ctx, bc);
    JS_FreeValue(ctx, prototype);
    return result;
}
