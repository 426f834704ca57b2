/*
 * RegExp.$1, RegExp.lastMatch and the other legacy statics.
 *
 * A match only records its pattern, subject and index; reading a static repeats the match.
 */

static inline void js_set_string(JSRuntime *rt, JSString **pp, JSString *p)
{
    if (*pp == p)
        return;
    if (p)
        JS_REF_COUNT(p)++;
    if (*pp)
        JS_FreeValueRT(rt, JS_MKPTR(JS_TAG_STRING, *pp));
    *pp = p;
}

/* Every successful match must be noted, with the index at which it starts. */
static inline void js_regexp_note_match(JSContext *ctx, JSString *bytecode, JSString *subject, uint32_t index)
{
    js_set_string(ctx->rt, &ctx->last_match_bytecode, bytecode);
    js_set_string(ctx->rt, &ctx->last_match_subject, subject);
    js_set_string(ctx->rt, &ctx->last_match_input, NULL);
    ctx->last_match_index = index;
}

/* `part` is the number of a capture, or one of the above. */
static JSValue js_regexp_get_static(JSContext *ctx, JSValueConst this_val, int part)
{
    JSString *str = ctx->last_match_subject;
    uint8_t **capture, *bytecode, *base, *start = NULL, *end = NULL;
    int count, shift, rc;

    if (!str)
        return js_empty_string(ctx->rt);
    bytecode = str8(ctx->last_match_bytecode);
    count = lre_get_capture_count(bytecode);
    capture = js_malloc(ctx, sizeof(*capture) * lre_get_alloc_count(bytecode));
    if (!capture)
        return JS_EXCEPTION;
    base = str8(str);
    shift = str->is_wide_char;
    rc = lre_exec(capture, bytecode, base, ctx->last_match_index, str->len, shift, ctx);
    if (part == LAST_PAREN)
        part = max_int(count - 1, 1);
    if (rc == 1 && part < count) {
        start = part == LEFT_CONTEXT ? base : capture[part == RIGHT_CONTEXT ? 1 : 2 * part];
        end = part == RIGHT_CONTEXT ? base + ((size_t)str->len << shift)
                                    : capture[part == LEFT_CONTEXT ? 0 : 2 * part + 1];
    }
    js_free(ctx, capture);
    if (rc == LRE_RET_TIMEOUT) {
        JS_ThrowInterrupted(ctx);
        return JS_EXCEPTION;
    }
    if (rc < 0)
        return JS_ThrowOutOfMemory(ctx);
    if (!start || !end)
        return js_empty_string(ctx->rt);
    return js_sub_string(ctx, str, (start - base) >> shift, (end - base) >> shift);
}

static JSValue js_regexp_set_static(JSContext *ctx, JSValueConst this_val, JSValueConst val, int part)
{
    return JS_UNDEFINED;
}

static JSValue js_regexp_get_input(JSContext *ctx, JSValueConst this_val)
{
    JSString *str = ctx->last_match_input ? ctx->last_match_input : ctx->last_match_subject;
    return str ? js_dup(JS_MKPTR(JS_TAG_STRING, str)) : js_empty_string(ctx->rt);
}

static JSValue js_regexp_set_input(JSContext *ctx, JSValueConst this_val, JSValueConst val)
{
    JSValue str = JS_ToString(ctx, val);

    if (JS_IsException(str))
        return str;
    js_set_string(ctx->rt, &ctx->last_match_input, JS_VALUE_GET_STRING(str));
    JS_FreeValue(ctx, str);
    return JS_UNDEFINED;
}
