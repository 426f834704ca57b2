/* Case conversion and normalization, with shortcuts for the text that they do not change. */

#define JS_EACH_BYTE(byte) (UINTPTR_MAX / 0xff * (byte))

static bool js_is_ascii_string(JSString *p)
{
    return !p->is_wide_char && ascii_prefix_len(str8(p), p->len) == p->len;
}

/* Returns 0x20 in each byte of 'chars' that is one of the 26 letters from 'first' on. All bytes are ASCII. */
static force_inline uintptr_t js_get_case_bits(uintptr_t chars, int first)
{
    return ((chars + JS_EACH_BYTE(0x80 - first)) & ~(chars + JS_EACH_BYTE(0x80 - first - 26)) & JS_EACH_BYTE(0x80)) >>
           2;
}

/* Converts the case of an ASCII string, which it takes over. */
static JSValue js_convert_ascii_case(JSContext *ctx, JSValue str, bool to_lower)
{
    JSString *p = JS_VALUE_GET_STRING(str);
    const uint8_t *chars = str8(p);
    int first = to_lower ? 'A' : 'a', len = p->len, i = 0;
    uintptr_t word;

    for (; i + (int)sizeof(word) <= len; i += sizeof(word)) {
        memcpy(&word, chars + i, sizeof(word));
        if (js_get_case_bits(word, first))
            break;
    }
    while (i < len && (uint8_t)(chars[i] - first) >= 26)
        i++;
    if (i == len)
        return str;
    set_value(ctx, &str, js_new_string8_len(ctx, (const char *)chars, len));
    if (JS_IsException(str))
        return str;
    uint8_t *out = str8(JS_VALUE_GET_STRING(str));
    for (; i + (int)sizeof(word) <= len; i += sizeof(word)) {
        memcpy(&word, out + i, sizeof(word));
        word ^= js_get_case_bits(word, first);
        memcpy(out + i, &word, sizeof(word));
    }
    for (; i < len; i++)
        out[i] ^= js_get_case_bits(out[i], first);
    return str;
}

/* True only for a character that 'form' keeps, and that combines with none before it. */
static force_inline bool js_is_stable_in_form(uint32_t c, UnicodeNormalizationEnum form)
{
    if (c < 0xa0 || (c >= 0x3400 && c < 0xa000)) /* ASCII and the CJK ideographs */
        return true;
    /* Latin, Cyrillic, kana and Hangul syllables */
    return form == UNICODE_NFC && (c < 0x300 || (c >= 0x400 && c < 0x483) || (c >= 0x3041 && c < 0x3097) ||
                                   (c >= 0x30a1 && c < 0x30fb) || (c >= 0xac00 && c < 0xd7a4));
}

JS_COMPACT_BEGIN
/* Appends the normal form of the code units of 'p' in [start, end). */
static int string_buffer_put_normalized(StringBuffer *b, JSString *p, int start, int end, UnicodeNormalizationEnum form)
{
    uint32_t *input = js_malloc(b->ctx, (size_t)(end - start) * sizeof(*input)), *output;
    int count = 0;

    if (!input)
        return string_buffer_set_error(b);
    while (start < end)
        input[count++] = string_getc(p, &start);
    count = unicode_normalize(&output, input, count, form, b->ctx, js_dbuf_realloc);
    js_free(b->ctx, input);
    if (count < 0)
        return string_buffer_set_error(b);
    for (int i = 0; i < count; i++)
        string_buffer_putc(b, output[i]);
    js_free(b->ctx, output);
    return b->error_status;
}
JS_COMPACT_END

static JSValue js_string_normalize(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    static const char form_names[][5] = {"NFC", "NFD", "NFKC", "NFKD"};
    JSValue str = JS_ToStringCheckObject(ctx, this_val);
    UnicodeNormalizationEnum form = UNICODE_NFC;
    JSString *p = JS_VALUE_GET_STRING(str);
    StringBuffer b;
    int copied = 0;

    if (JS_IsException(str))
        return str;
    if (argc > 0 && !JS_IsUndefined(argv[0])) {
        size_t name_len;
        const char *name = JS_ToCStringLen(ctx, &name_len, argv[0]);
        while (name && form < countof(form_names) && (name_len != strlen(name) || strcmp(name, form_names[form])))
            form++;
        JS_FreeCString(ctx, name);
        if (form == countof(form_names))
            JS_ThrowRangeError(ctx, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
        if (!name || form == countof(form_names)) {
            JS_FreeValue(ctx, str);
            return JS_EXCEPTION;
        }
    }
    if (js_is_ascii_string(p))
        return str;
    /* Each run of other characters is normalized together with the stable one before it. */
    for (int i = 0, len = p->len; i < len; i++) {
        if (js_is_stable_in_form(string_get(p, i), form))
            continue;
        int start = max_int(i - 1, 0);
        while (i < len && !js_is_stable_in_form(string_get(p, i), form))
            i++;
        if ((!copied && string_buffer_init(ctx, &b, len)) || string_buffer_concat(&b, p, copied, start) ||
            string_buffer_put_normalized(&b, p, start, i, form)) {
            JS_FreeValue(ctx, str);
            return JS_EXCEPTION;
        }
        copied = i;
    }
    if (copied) {
        string_buffer_concat(&b, p, copied, p->len);
        set_value(ctx, &str, string_buffer_end(&b));
    }
    return str;
}

/* Whether escape() keeps 'c'. */
static int isUnescaped(int c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || (c >= '*' && c <= '9' && c != ',') || c == '@' || c == '_';
}
