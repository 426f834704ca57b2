/* Concatenation, repetition and the flattening of ropes, in time that is linear in the text that they add. */

/* What hash_next says of a string that is no atom. */
enum {
    JS_STRING_FLATTENED = 1, /* it was a rope */
    /* Only slices refer to it. Its length is its capacity, of which they use the first atom_index code units. */
    JS_STRING_APPEND_BUFFER,
};

/*
 * Returns a rope's text as one string. A loop that appends to a string and reads it would copy all of it each time, so
 * a rope that mostly consists of a flattened one goes into a buffer with room to spare, and later ones extend that.
 */
static JSValue js_linearize_string_rope(JSContext *ctx, JSValueConst rope)
{
    JSStringRope *r = JS_VALUE_GET_STRING_ROPE(rope);
    JSStringRopeIter parts;
    JSString *part, *buffer;
    uint32_t start = 0, end;
    JSValue text;

    if (JS_IsEmptyString(r->right))
        return js_dup(r->left);
    string_rope_iter_init(&parts, rope);
    buffer = part = string_rope_iter_next(&parts);
    if (part->kind == JS_STRING_KIND_SLICE) {
        JSStringSlice *slice = (void *)&part[1];
        buffer = slice->parent;
        start = slice->start >> part->is_wide_char;
    }
    end = start + part->len;

    int origin = buffer->atom_type ? 0 : buffer->hash_next;
    if (origin == JS_STRING_APPEND_BUFFER && buffer->is_wide_char == r->is_wide_char && start + r->len < buffer->len &&
        (end == buffer->atom_index || JS_REF_COUNT(buffer) == 1)) {
        JS_REF_COUNT(buffer)++;
        part = string_rope_iter_next(&parts);
    } else {
        uint32_t spare = origin && part->len > r->len / 2 ? min_uint32(r->len / 4, JS_STRING_LEN_MAX - r->len) : 0;
        if (!(buffer = js_alloc_string(ctx, r->len + spare, r->is_wide_char)))
            return JS_EXCEPTION;
        buffer->hash_next = spare ? JS_STRING_APPEND_BUFFER : JS_STRING_FLATTENED;
        if (!r->is_wide_char)
            str8(buffer)[r->len] = '\0';
        start = end = 0;
    }
    for (; part; end += part->len, part = string_rope_iter_next(&parts)) {
        if (r->is_wide_char)
            copy_str16(str16(buffer) + end, part, 0, part->len);
        else
            memcpy(str8(buffer) + end, str8(part), part->len);
    }
    buffer->atom_index = end;
    text = js_sub_string(ctx, buffer, start, end);
    js_free_string(ctx->rt, buffer);

    if (JS_REF_COUNT(r) > 1 && !JS_IsException(text)) {
        set_value(ctx, &r->left, js_dup(text));
        set_value(ctx, &r->right, js_empty_string(ctx->rt));
        r->is_wide_char = JS_VALUE_GET_STRING(text)->is_wide_char;
        r->depth = 1;
    }
    return text;
}

/* Whether rebalancing can treat 'val' as one leaf. Otherwise each rebalancing would visit every leaf. */
static bool js_is_balanced_rope(JSValueConst val)
{
    JSStringRope *r = JS_VALUE_GET_STRING_ROPE(val);

    return JS_VALUE_GET_TAG(val) == JS_TAG_STRING || (r->depth < ROPE_N_BUCKETS && r->len >= rope_bucket_len[r->depth]);
}

static JSValue js_string_concat(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSValue text = JS_IsString(this_val) ? js_dup(this_val) : JS_ToStringCheckObject(ctx, this_val);

    for (int i = 0; i < argc && !JS_IsException(text); i++)
        text = JS_ConcatString(ctx, text, js_dup(argv[i]));
    return text;
}

/* Repeats the end of the buffer, from 'start' on, until that part has 'len' code units. The buffer has room for it. */
static void string_buffer_repeat(StringBuffer *b, int start, int len)
{
    uint8_t *chars = (uint8_t *)strv(b->str) + (start << b->is_wide_char);

    for (int done; (done = b->len - start) < len; b->len += min_int(done, len - done))
        memcpy(chars + (done << b->is_wide_char), chars, min_int(done, len - done) << b->is_wide_char);
}

static int string_buffer_fill(StringBuffer *b, int c, int count)
{
    if (count == 0)
        return 0;
    if ((b->len + count > b->size && string_buffer_realloc(b, b->len + count, c)) || string_buffer_putc16(b, c))
        return -1;
    if (b->is_wide_char) {
        string_buffer_repeat(b, b->len - 1, count);
    } else {
        memset(str8(b->str) + b->len, c, count - 1);
        b->len += count - 1;
    }
    return 0;
}
