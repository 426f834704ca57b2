/* Numbers and strings for JSON.parse and JSON.stringify, without intermediate values. */

static int string_buffer_put_quoted(StringBuffer *b, JSString *p)
{
    int i, start;
    uint32_t c;
    char buf[16];

    if (!p->is_wide_char && !b->is_wide_char && p->len + 2 <= b->size - b->len) {
        const uint8_t *chars = str8(p);
        uint8_t *out = str8(b->str) + b->len;
        int len = p->len;
        for (i = 0; i < len && (c = chars[i]) >= 32 && c != '\"' && c != '\\'; i++)
            out[i + 1] = c;
        if (i == len) {
            out[0] = out[len + 1] = '\"';
            b->len += len + 2;
            return 0;
        }
    }
    if (string_buffer_putc8(b, '\"'))
        goto fail;
    for (i = 0; i < p->len;) {
        if (!p->is_wide_char) {
            const uint8_t *chars = str8(p);
            for (start = i; i < p->len && (c = chars[i]) >= 32 && c != '\"' && c != '\\'; i++)
                continue;
            if (string_buffer_write8(b, chars + start, i - start))
                goto fail;
        } else {
            const uint16_t *chars = str16(p);
            for (start = i; i < p->len && (c = chars[i]) >= 32 && c != '\"' && c != '\\' && !is_surrogate(c); i++)
                continue;
            if (string_buffer_write16(b, chars + start, i - start))
                goto fail;
        }
        if (i == p->len)
            break;
        c = string_getc(p, &i);
        switch (c) {
        case '\t':
            c = 't';
            goto quote;
        case '\r':
            c = 'r';
            goto quote;
        case '\n':
            c = 'n';
            goto quote;
        case '\b':
            c = 'b';
            goto quote;
        case '\f':
            c = 'f';
            goto quote;
        case '\"':
        case '\\':
        quote:
            if (string_buffer_putc8(b, '\\'))
                goto fail;
            if (string_buffer_putc8(b, c))
                goto fail;
            break;
        default:
            if (c < 32 || is_surrogate(c)) {
                snprintf(buf, sizeof(buf), "\\u%04x", c);
                if (string_buffer_write8(b, (uint8_t *)buf, 6))
                    goto fail;
            } else {
                if (string_buffer_putc(b, c))
                    goto fail;
            }
            break;
        }
    }
    return string_buffer_putc8(b, '\"');
fail:
    return -1;
}

/* the value of the valid number in [p, end) */
static double json_number_value(const uint8_t *p, const uint8_t *end)
{
    const uint8_t *q = p + (*p == '-');
    int64_t digits = 0, scale = 0;

    /* up to 15 digits and their power of ten are exact, and so one division rounds correctly */
    if (FLT_EVAL_METHOD == 0 && end - q <= 15) {
        for (; is_digit(*q) || (*q == '.' && q < end); q++) {
            scale = *q == '.' ? 1 : scale * 10;
            if (*q != '.')
                digits = digits * 10 + (*q - '0');
        }
        if (q == end) {
            double d = scale ? (double)digits / scale : digits;
            return *p == '-' ? -d : d;
        }
    }
    return strtod((const char *)p, NULL);
}

static int js_json_put_string(JSContext *ctx, StringBuffer *b, JSValueConst val)
{
    JSValue str;
    int ret;

    if (JS_VALUE_GET_TAG(val) == JS_TAG_STRING)
        return string_buffer_put_quoted(b, JS_VALUE_GET_STRING(val));
    str = JS_ToString(ctx, val);
    if (JS_IsException(str))
        return -1;
    ret = string_buffer_put_quoted(b, JS_VALUE_GET_STRING(str));
    JS_FreeValue(ctx, str);
    return ret;
}

JS_COMPACT_BEGIN
/* Keeps the first of each string in the fast array 'keys', which is the key list of JSON.stringify(). */
static int js_remove_duplicate_keys(JSContext *ctx, JSValueConst keys)
{
    JSObject *p = JS_VALUE_GET_OBJ(keys);
    JSValue seen = JS_NewObjectProto(ctx, JS_NULL), *values = p->u.array.u.values;
    int ret = -JS_IsException(seen), unique_count = 0;

    for (uint32_t i = 0; i < p->u.array.count && ret >= 0; i++) {
        JSValue key = values[i];
        /* The property is read-only, so defining it again with another value returns false. */
        if ((ret = JS_DefinePropertyValueValue(ctx, seen, js_dup(key), js_uint32(i), 0)) > 0) {
            values[i] = values[unique_count];
            values[unique_count++] = key;
        }
    }
    JS_FreeValue(ctx, seen);
    return ret < 0 ? -1 : set_array_length(ctx, p, js_int32(unique_count), 0);
}
JS_COMPACT_END

static int js_json_to_str(JSContext *ctx, JSONStringifyContext *jsc, JSValueConst holder, JSValue val,
                          JSValueConst indent)
{
    JSValue indent1, sep, sep1, tab, v, prop;
    JSObject *p, *stack = JS_VALUE_GET_OBJ(jsc->stack);
    JSShape *keys = NULL;
    int64_t i, len;
    int cl, ret;
    bool has_content, has_gap = !JS_IsEmptyString(jsc->gap);
    char buf[16];

    indent1 = JS_UNDEFINED;
    sep = JS_UNDEFINED;
    sep1 = JS_UNDEFINED;
    tab = JS_UNDEFINED;
    prop = JS_UNDEFINED;

    if (js_check_stack_overflow(ctx->rt, 0)) {
        JS_ThrowStackOverflow(ctx);
        goto exception;
    }

    if (JS_IsObject(val)) {
        p = JS_VALUE_GET_OBJ(val);
        cl = p->class_id;
        if (cl == JS_CLASS_STRING) {
            val = JS_ToStringFree(ctx, val);
            if (JS_IsException(val))
                goto exception;
            goto concat_primitive;
        } else if (cl == JS_CLASS_NUMBER) {
            val = JS_ToNumberFree(ctx, val);
            if (JS_IsException(val))
                goto exception;
            goto concat_primitive;
        } else if (cl == JS_CLASS_BOOLEAN || cl == JS_CLASS_BIG_INT) {
            set_value(ctx, &val, js_dup(p->u.object_data));
            goto concat_primitive;
        } else if (cl == JS_CLASS_RAWJSON) {
            JSValue val1;
            val1 = JS_GetProperty(ctx, val, JS_ATOM_rawJSON);
            if (JS_IsException(val1))
                goto exception;
            JS_FreeValue(ctx, val);
            val = val1;
            goto concat_value;
        }
        /* an object on the stack has references from there, from its own call and from this one */
        for (i = 0; JS_REF_COUNT(p) > 2 && i < stack->u.array.count; i++) {
            if (JS_VALUE_GET_OBJ(stack->u.array.u.values[i]) == p) {
                js_throw_circular_json(ctx, jsc->stack, val);
                goto exception;
            }
        }
        if (has_gap) {
            indent1 = JS_ConcatString(ctx, js_dup(indent), js_dup(jsc->gap));
            if (JS_IsException(indent1))
                goto exception;
            sep = JS_ConcatString3(ctx, "\n", js_dup(indent1), "");
            if (JS_IsException(sep))
                goto exception;
            sep1 = js_new_string8(ctx, " ");
            if (JS_IsException(sep1))
                goto exception;
        }
        if (add_fast_array_element(ctx, stack, js_dup(val), 0) < 0)
            goto exception;
        ret = js_is_array(ctx, val);
        if (ret < 0)
            goto exception;
        if (ret) {
            if (js_get_length64(ctx, &len, val))
                goto exception;
            string_buffer_putc8(jsc->b, '[');
            for (i = 0; i < len; i++) {
                if (i > 0)
                    string_buffer_putc8(jsc->b, ',');
                if (has_gap)
                    string_buffer_concat_value(jsc->b, sep);
                v = JS_GetPropertyInt64(ctx, val, i);
                if (JS_IsException(v))
                    goto exception;
                v = js_json_check(ctx, jsc, val, v, js_int64(i));
                if (JS_IsException(v))
                    goto exception;
                if (JS_IsUndefined(v))
                    v = JS_NULL;
                if (js_json_to_str(ctx, jsc, val, v, indent1))
                    goto exception;
            }
            if (len > 0 && !JS_IsEmptyString(jsc->gap)) {
                string_buffer_putc8(jsc->b, '\n');
                string_buffer_concat_value(jsc->b, indent);
            }
            string_buffer_putc8(jsc->b, ']');
        } else {
            if (!JS_IsUndefined(jsc->property_list))
                tab = js_dup(jsc->property_list);
            else if (p->shape->is_hashed && js_has_only_names(ctx->rt, p))
                keys = js_dup_shape(p->shape); /* which then cannot change */
            else
                tab = js_object_keys(ctx, JS_UNDEFINED, 1, vc(&val), JS_ITERATOR_KIND_KEY);
            if (JS_IsException(tab))
                goto exception;
            if (keys)
                len = keys->prop_count;
            else if (js_get_length64(ctx, &len, tab))
                goto exception;
            string_buffer_putc8(jsc->b, '{');
            has_content = false;
            for (i = 0; i < len; i++) {
                if (keys && !(keys->prop[i].flags & JS_PROP_ENUMERABLE))
                    continue;
                js_drop(ctx->rt, prop);
                prop = keys ? js_dup(JS_MKPTR(JS_TAG_STRING, ctx->rt->atom_array[keys->prop[i].atom]))
                            : JS_GetPropertyInt64(ctx, tab, i);
                if (JS_IsException(prop))
                    goto exception;
                if (p->shape == keys && !(keys->prop[i].flags & JS_PROP_TMASK))
                    v = js_dup(p->prop[i].u.value);
                else
                    v = JS_GetPropertyValue(ctx, val, js_dup(prop));
                if (JS_IsException(v))
                    goto exception;
                v = js_json_check(ctx, jsc, val, v, prop);
                if (JS_IsException(v))
                    goto exception;
                if (!JS_IsUndefined(v)) {
                    if (has_content)
                        string_buffer_putc8(jsc->b, ',');
                    if (has_gap)
                        string_buffer_concat_value(jsc->b, sep);
                    if (js_json_put_string(ctx, jsc->b, prop)) {
                        JS_FreeValue(ctx, v);
                        goto exception;
                    }
                    string_buffer_putc8(jsc->b, ':');
                    if (has_gap)
                        string_buffer_concat_value(jsc->b, sep1);
                    if (JS_VALUE_GET_TAG(v) == JS_TAG_STRING) {
                        ret = string_buffer_put_quoted(jsc->b, JS_VALUE_GET_STRING(v));
                        js_drop(ctx->rt, v);
                    } else {
                        ret = js_json_to_str(ctx, jsc, val, v, indent1);
                    }
                    if (ret)
                        goto exception;
                    has_content = true;
                }
            }
            if (has_content && JS_VALUE_GET_STRING(jsc->gap)->len != 0) {
                string_buffer_putc8(jsc->b, '\n');
                string_buffer_concat_value(jsc->b, indent);
            }
            string_buffer_putc8(jsc->b, '}');
        }
        stack->prop[0].u.value = js_int32(--stack->u.array.count);
        JS_REF_COUNT(p)--; /* 'val' is another */
        js_free_shape_null(ctx->rt, keys);
        JS_FreeValue(ctx, val);
        JS_FreeValue(ctx, tab);
        JS_FreeValue(ctx, sep);
        JS_FreeValue(ctx, sep1);
        JS_FreeValue(ctx, indent1);
        JS_FreeValue(ctx, prop);
        return 0;
    }
concat_primitive:
    switch (JS_VALUE_GET_NORM_TAG(val)) {
    case JS_TAG_STRING:
    case JS_TAG_STRING_ROPE:
        ret = js_json_put_string(ctx, jsc->b, val);
        JS_FreeValue(ctx, val);
        return ret;
    case JS_TAG_INT:
        return string_buffer_write8(jsc->b, (uint8_t *)buf, i32toa(buf, JS_VALUE_GET_INT(val)));
    case JS_TAG_FLOAT64:
        if (!isfinite(JS_VALUE_GET_FLOAT64(val))) {
            val = JS_NULL;
        }
        goto concat_value;
    case JS_TAG_BOOL:
    case JS_TAG_NULL:
    concat_value:
        return string_buffer_concat_value_free(jsc->b, val);
    case JS_TAG_SHORT_BIG_INT:
    case JS_TAG_BIG_INT:
        JS_ThrowTypeError(ctx, "Do not know how to serialize a BigInt");
        goto exception;
    default:
        JS_FreeValue(ctx, val);
        return 0;
    }

exception:
    js_free_shape_null(ctx->rt, keys);
    JS_FreeValue(ctx, val);
    JS_FreeValue(ctx, tab);
    JS_FreeValue(ctx, sep);
    JS_FreeValue(ctx, sep1);
    JS_FreeValue(ctx, indent1);
    JS_FreeValue(ctx, prop);
    return -1;
}
