/* Test, match, replace and split with an unmodified RegExp, without match objects or the flag getters. */

/* A RegExp of this realm with no property of its own but an integer lastIndex, or NULL. */
static JSObject *js_get_bare_regexp(JSContext *ctx, JSValueConst obj)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);

    if (JS_VALUE_GET_TAG(obj) == JS_TAG_OBJECT && p->class_id == JS_CLASS_REGEXP && p->shape == ctx->regexp_shape &&
        JS_VALUE_GET_TAG(p->prop[0].u.value) == JS_TAG_INT && !p->shape->proto->accessors_changed)
        return p;
    return NULL;
}

/* The bytecode with which to search 'len' characters. Once an expression has done enough work,
   an optimized one replaces it for all who share the string, so earlier pointers go stale. */
static uint8_t *js_regexp_bytecode(JSContext *ctx, JSRegExp *re, uint32_t len)
{
    JSString *bc = re->bytecode;
    uint32_t *work = &bc->hash_next; /* unused, as this is not an atom */
    uint8_t *code;
    int size;

    if (*work != UINT32_MAX && (*work += len + 32) > bc->len / 2 + 128) {
        *work = UINT32_MAX;
        code = lre_optimize(&size, str8(bc), bc->len, ctx);
        if (code) {
            if (bc->kind == JS_STRING_KIND_INDIRECT)
                js_free(ctx, strv(bc));
            bc->kind = JS_STRING_KIND_INDIRECT;
            bc->len = size;
            memcpy(&bc[1], &code, sizeof(code));
        }
    }
    return str8(bc);
}

/* Runs 're' from 'index', and keeps the legacy statics. Returns 1, 0, or -1 after throwing. */
static int js_regexp_run(JSContext *ctx, JSRegExp *re, JSString *str, int64_t index, uint8_t **capture)
{
    int rc;

    if (index > str->len)
        return 0;
    rc = lre_exec(capture, js_regexp_bytecode(ctx, re, str->len - index), str8(str), index, str->len, str->is_wide_char,
                  ctx);
    if (rc == 1)
        js_regexp_note_match(ctx, re->bytecode, str, (capture[0] - str8(str)) >> str->is_wide_char);
    else if (rc == LRE_RET_TIMEOUT)
        JS_ThrowInterrupted(ctx);
    else if (rc == LRE_RET_MEMORY_ERROR)
        JS_ThrowOutOfMemory(ctx);
    else if (rc < 0)
        JS_ThrowInternalError(ctx, "corrupted bytecode in regexp execution");
    return max_int(rc, -1);
}

/* room for the captures and the registers, of which optimized bytecode has one more */
static uint8_t **js_regexp_new_captures(JSContext *ctx, JSRegExp *re)
{
    return js_malloc(ctx, sizeof(uint8_t *) * (lre_get_alloc_count(str8(re->bytecode)) + 1));
}

/* Returns 'obj' if running it calls no JavaScript and reads no property that a script could
   see, so that no match needs an object; otherwise NULL. */
static JSObject *js_get_plain_regexp(JSContext *ctx, JSValueConst obj)
{
    JSObject *p = js_get_bare_regexp(ctx, obj);
    JSShapeProperty *prs;
    JSProperty *pr;

    if (!p || !(prs = find_own_property(&pr, p->shape->proto, JS_ATOM_exec)))
        return NULL;
    /* not yet instantiated means not yet changed */
    if ((prs->flags & JS_PROP_TMASK) == JS_PROP_AUTOINIT ||
        (!(prs->flags & JS_PROP_TMASK) && JS_IsCFunction(ctx, pr->u.value, js_regexp_exec, 0)))
        return p;
    return NULL;
}

/* Appends the start and end of the first 'count' captures (-1 if unset) to 'out', for the next
   match of a plain RegExp or, if 'all', for each one from the start. Updates lastIndex.
   Returns the number of matches, or -1. */
static int js_regexp_collect(JSContext *ctx, JSObject *p, JSString *str, bool all, int count, DynBuf *out)
{
    JSRegExp *re = &p->u.regexp;
    int flags = lre_get_flags(str8(re->bytecode)), shift = str->is_wide_char, rc, n = 0;
    bool has_index = flags & (LRE_FLAG_GLOBAL | LRE_FLAG_STICKY);
    int64_t index = has_index && !all ? max_int(JS_VALUE_GET_INT(p->prop[0].u.value), 0) : 0;
    uint8_t **capture = js_regexp_new_captures(ctx, re), *base = str8(str);

    if (!capture)
        return -1;
    while ((rc = js_regexp_run(ctx, re, str, index, capture)) > 0) {
        for (int i = 0; i < 2 * count; i++)
            dbuf_put_u32(out, capture[i] && capture[i ^ 1] ? (capture[i] - base) >> shift : -1);
        n++;
        index = (capture[1] - base) >> shift;
        if (count && dbuf_error(out))
            rc = -1;
        if (!all || rc < 0)
            break;
        if (capture[0] == capture[1])
            index = string_advance_index(str, index, flags & (LRE_FLAG_UNICODE | LRE_FLAG_UNICODE_SETS));
    }
    js_free(ctx, capture);
    if (has_index)
        p->prop[0].u.value = js_int32(rc > 0 ? index : 0);
    return rc < 0 ? -1 : n;
}

static JSValue js_capture_value(JSContext *ctx, JSString *str, const int32_t *range)
{
    return range[0] < 0 ? JS_UNDEFINED : js_sub_string(ctx, str, range[0], range[1]);
}

static JSValue js_plain_regexp_match_all(JSContext *ctx, JSObject *p, JSString *str)
{
    JSValue arr, val;
    DynBuf ranges;
    int n;

    js_dbuf_init(ctx, &ranges);
    n = js_regexp_collect(ctx, p, str, true, 1, &ranges);
    arr = n < 0 ? JS_EXCEPTION : n == 0 ? JS_NULL : JS_NewArray(ctx);
    for (int i = 0; i < n && !JS_IsException(arr); i++) {
        val = js_capture_value(ctx, str, (int32_t *)ranges.buf + 2 * i);
        if (JS_IsException(val) || add_fast_array_element(ctx, JS_VALUE_GET_OBJ(arr), val, 0) < 0)
            set_value(ctx, &arr, JS_EXCEPTION);
    }
    dbuf_free(&ranges);
    return arr;
}

/* What replaces one match. 'rep' is a function or a flat string; 'args' has room for count + 2. */
static JSValue js_regexp_replacement(JSContext *ctx, JSValueConst str, JSValueConst rep, const int32_t *range,
                                     int count, JSValue *args)
{
    JSValue res = JS_EXCEPTION;
    int i;

    for (i = 0; i < count; i++) {
        args[i] = js_capture_value(ctx, JS_VALUE_GET_STRING(str), range + 2 * i);
        if (JS_IsException(args[i]))
            goto done;
    }
    if (JS_IsObject(rep)) {
        args[count] = js_int32(range[0]);
        args[count + 1] = unsafe_unconst(str);
        res = JS_Call(ctx, rep, JS_UNDEFINED, count + 2, vc(args));
    } else {
        JSValue tab = js_create_array(ctx, count, vc(args));
        JSValueConst parts[] = {args[0], str, js_int32(range[0]), tab, JS_UNDEFINED, rep};
        if (!JS_IsException(tab))
            res = js_string___GetSubstitution(ctx, JS_UNDEFINED, countof(parts), parts);
        JS_FreeValue(ctx, tab);
    }
done:
    while (i > 0)
        JS_FreeValue(ctx, args[--i]);
    return res;
}

/* for a RegExp without named groups */
static JSValue js_plain_regexp_replace(JSContext *ctx, JSObject *p, JSValueConst str, JSValueConst rep)
{
    const uint8_t *bytecode = str8(p->u.regexp.bytecode);
    bool is_literal = !JS_IsObject(rep) && string_indexof_char(JS_VALUE_GET_STRING(rep), '$', 0) < 0;
    int count = is_literal ? 1 : lre_get_capture_count(bytecode), n, end = 0;
    JSString *sp = JS_VALUE_GET_STRING(str);
    JSValue res = JS_EXCEPTION, *args = NULL;
    StringBuffer b;
    DynBuf ranges;

    js_dbuf_init(ctx, &ranges);
    n = js_regexp_collect(ctx, p, sp, lre_get_flags(bytecode) & LRE_FLAG_GLOBAL, count, &ranges);
    if (n == 0)
        res = js_dup(str);
    if (n <= 0 || !(args = js_malloc(ctx, sizeof(*args) * (count + 2))))
        goto done;
    string_buffer_init(ctx, &b, min_int(sp->len + 8, 256));
    for (int32_t *range = (int32_t *)ranges.buf; n > 0 && !b.error_status; n--, range += 2 * count) {
        JSValue val = is_literal ? js_dup(rep) : js_regexp_replacement(ctx, str, rep, range, count, args);
        if (JS_IsException(val)) {
            string_buffer_set_error(&b);
            break;
        }
        string_buffer_concat(&b, sp, end, range[0]);
        string_buffer_concat_value_free(&b, val);
        end = range[1];
    }
    string_buffer_concat(&b, sp, end, sp->len);
    res = string_buffer_end(&b);
done:
    js_free(ctx, args);
    dbuf_free(&ranges);
    return res;
}

/* for a RegExp that is not sticky, a string that is not empty, and no limit */
static JSValue js_plain_regexp_split(JSContext *ctx, JSRegExp *re, JSString *str)
{
    int count = lre_get_capture_count(str8(re->bytecode)), shift = str->is_wide_char, rc;
    bool is_unicode = lre_get_flags(str8(re->bytecode)) & (LRE_FLAG_UNICODE | LRE_FLAG_UNICODE_SETS);
    uint8_t **capture = js_regexp_new_captures(ctx, re), *base = str8(str);
    JSValue arr = capture ? JS_NewArray(ctx) : JS_EXCEPTION, val;
    int start = 0, index = 0, stop, end;

    while (!JS_IsException(arr)) {
        rc = index < str->len ? js_regexp_run(ctx, re, str, index, capture) : 0;
        if (rc < 0)
            goto fail;
        stop = rc ? (capture[0] - base) >> shift : str->len;
        end = rc ? (capture[1] - base) >> shift : -1;
        if (end == start) {
            index = string_advance_index(str, index, is_unicode);
            continue;
        }
        for (int i = 0; i < (stop < str->len ? count : 1); i++) {
            uint8_t *from = capture[2 * i], *to = capture[2 * i + 1];
            val = i == 0         ? js_sub_string(ctx, str, start, stop)
                  : !from || !to ? JS_UNDEFINED
                                 : js_sub_string(ctx, str, (from - base) >> shift, (to - base) >> shift);
            if (JS_IsException(val) || add_fast_array_element(ctx, JS_VALUE_GET_OBJ(arr), val, 0) < 0)
                goto fail;
        }
        if (stop == str->len)
            break;
        index = start = end;
        continue;
    fail:
        set_value(ctx, &arr, JS_EXCEPTION);
    }
    js_free(ctx, capture);
    return arr;
}
