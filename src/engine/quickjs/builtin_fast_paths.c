/* Shortcuts for built-in operations on ordinary objects, dense arrays, short strings and short numbers. */

static JSValue js_new_string_char(JSContext *ctx, uint16_t c)
{
    JSRuntime *rt = ctx->rt;

    if (c < countof(rt->char_atoms)) {
        if (unlikely(!rt->char_atoms[c])) {
            char ch8 = c;
            rt->char_atoms[c] = __JS_NewAtomInit(rt, &ch8, 1, JS_ATOM_TYPE_STRING);
            if (!rt->char_atoms[c])
                return JS_ThrowOutOfMemory(ctx);
        }
        return js_dup(JS_MKPTR(JS_TAG_STRING, rt->atom_array[rt->char_atoms[c]]));
    }
    if (c < 0x100) {
        char ch8 = c;
        return js_new_string8_len(ctx, &ch8, 1);
    } else {
        uint16_t ch16 = c;
        return js_new_string16_len(ctx, &ch16, 1);
    }
}

JSValue JS_GetProperty(JSContext *ctx, JSValueConst this_obj, JSAtom prop)
{
    JSObject *p = object_or_null(this_obj);

    /* plain values of ordinary objects and arrays */
    while (p) {
        JSProperty *pr;
        JSShapeProperty *prs = find_own_property(&pr, p, prop);
        if (prs && !(prs->flags & JS_PROP_TMASK))
            return js_dup(pr->u.value);
        if (prs || (p->is_exotic && (p->class_id != JS_CLASS_ARRAY || __JS_AtomIsTaggedInt(prop))))
            break;
        if (!(p = p->shape->proto))
            return JS_UNDEFINED;
    }
    return JS_GetPropertyInternal(ctx, this_obj, prop, this_obj, false);
}

/* return < 0 in case if exception, 0 if OK. ptab and its atoms must
   be freed by the user. */
/* true if the own keys of 'p' are those of its shape in that order: strings, none an index */
static bool js_has_only_names(JSRuntime *rt, JSObject *p)
{
    JSShape *sh = p->shape;

    if (p->is_exotic)
        return false;
    for (int i = 0; i < sh->prop_count; i++) {
        JSAtom atom = sh->prop[i].atom;
        JSString *name;
        if (atom == JS_ATOM_NULL)
            continue;
        if (__JS_AtomIsTaggedInt(atom) || (sh->prop[i].flags & JS_PROP_TMASK) == JS_PROP_VARREF)
            return false;
        name = rt->atom_array[atom];
        if (name->atom_type != JS_ATOM_TYPE_STRING || (name->len == 10 && is_num(string_get(name, 0))))
            return false;
    }
    return true;
}

/* The atom that a key already is, without a new reference, or JS_ATOM_NULL. It is never
   an array index. */
static force_inline JSAtom js_peek_atom(JSValueConst key)
{
    JSString *p = JS_VALUE_GET_PTR(key);

    if (JS_VALUE_GET_TAG(key) == JS_TAG_STRING) {
        if (p->atom_type == JS_ATOM_TYPE_STRING && !p->is_wide_char && !is_num(*(uint8_t *)&p[1]))
            return p->atom_index;
    } else if (JS_VALUE_GET_TAG(key) == JS_TAG_SYMBOL) {
        return p->atom_index;
    }
    return JS_ATOM_NULL;
}

/* shortcut to add or redefine a new property value */
int JS_DefinePropertyValue(JSContext *ctx, JSValueConst this_obj, JSAtom prop, JSValue val, int flags)
{
    int ret;

    if (likely(JS_VALUE_GET_TAG(this_obj) == JS_TAG_OBJECT && !(flags & (JS_PROP_HAS_GET | JS_PROP_HAS_SET)))) {
        JSObject *p = JS_VALUE_GET_OBJ(this_obj);
        JSProperty *pr;
        JSShapeProperty *prs = find_own_property(&pr, p, prop);
        /* such as the name of a function */
        if (prs && prs->flags == (flags & JS_PROP_C_W_E) && (flags & JS_PROP_CONFIGURABLE)) {
            set_value(ctx, &pr->u.value, val);
            return true;
        }
        if (!prs && !p->is_exotic && p->extensible) {
            pr = add_property(ctx, p, prop, flags & JS_PROP_C_W_E);
            if (unlikely(!pr)) {
                JS_FreeValue(ctx, val);
                return -1;
            }
            pr->u.value = val;
            return true;
        }
    }
    ret = JS_DefinePropertyValueConst(ctx, this_obj, prop, val, flags);
    JS_FreeValue(ctx, val);
    return ret;
}

/*---- floating point number to string conversions ----*/

/* Prints a number that has at most nine digits before the point and six after it: with so few,
   the first that reads back is the only one. Returns the length, or 0 for other numbers. */
static int js_print_short_decimal(char *buf, double d)
{
    double a = fabs(d), scale = 1;
    int len = 0;

    if (FLT_EVAL_METHOD != 0 || !(a < 1e9))
        return 0;
    for (int digits = 0; digits <= 6; digits++, scale *= 10) {
        double scaled = (double)(int64_t)(a * scale + 0.5);
        if (scaled / scale != a)
            continue;
        if (d < 0)
            buf[len++] = '-';
        len += u32toa(buf + len, a);
        if (digits) {
            /* the leading 1 keeps the zeros, and gives way to the point */
            u32toa(buf + len, scaled - (uint32_t)a * scale + scale);
            buf[len] = '.';
            len += 1 + digits;
        }
        return len;
    }
    return 0;
}

/* true if the prototypes of 'p' certainly add nothing to a for-in loop */
static bool js_prototypes_are_quiet(JSObject *p)
{
    if (p->class_id == JS_CLASS_PROXY)
        return false;
    while ((p = p->shape->proto)) {
        if (p->is_exotic && !(p->fast_array && p->u.array.count == 0))
            return false;
        for (int i = 0; i < p->shape->prop_count; i++) {
            if (p->shape->prop[i].flags & JS_PROP_ENUMERABLE)
                return false;
        }
    }
    return true;
}

/* Defines 'count' elements of 'arr' from 'index' on, if that is the end of its fast array part.
   Returns 1 if done, 0 if that takes the general algorithm, or -1. */
static int js_append_values(JSContext *ctx, JSValueConst arr, int64_t index, const JSValue *values, uint32_t count)
{
    JSObject *p = JS_VALUE_GET_OBJ(arr);
    uint32_t end = index + count;

    if (!js_is_fast_array(ctx, arr) || index != p->u.array.count || p->shape != ctx->array_shape || !p->extensible ||
        JS_VALUE_GET_TAG(p->prop[0].u.value) != JS_TAG_INT ||
        (values >= p->u.array.u.values && values < p->u.array.u.values + index))
        return 0;
    if (end > p->u.array.u1.size && expand_fast_array(ctx, p, end))
        return -1;
    for (uint32_t i = 0; i < count; i++)
        p->u.array.u.values[index + i] = js_dup(values[i]);
    p->u.array.count = end;
    p->prop[0].u.value = js_int32(max_int(end, JS_VALUE_GET_INT(p->prop[0].u.value)));
    return 1;
}

/* the length of an Array if it is an int32, otherwise -1 */
static force_inline int js_peek_array_length(JSValueConst obj)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);

    if (JS_VALUE_GET_TAG(obj) == JS_TAG_OBJECT && p->class_id == JS_CLASS_ARRAY &&
        JS_VALUE_GET_TAG(p->prop[0].u.value) == JS_TAG_INT)
        return JS_VALUE_GET_INT(p->prop[0].u.value);
    return -1;
}

/* An Array without holes that may change its length, or NULL. */
static force_inline JSObject *js_get_dense_array(JSValueConst obj)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);
    int len = js_peek_array_length(obj);

    if (len >= 0 && p->fast_array && len == p->u.array.count && p->extensible &&
        (p->shape->prop[0].flags & JS_PROP_WRITABLE))
        return p;
    return NULL;
}

/* Gives a new array its length and, unless that is large, room for the elements. */
static JSValue js_new_array_of_length(JSContext *ctx, JSValue arr, uint32_t len)
{
    if (JS_IsException(arr))
        return arr;
    JS_VALUE_GET_OBJ(arr)->prop[0].u.value = js_uint32(len);
    if (len > 0 && len <= 4096 && expand_fast_array(ctx, JS_VALUE_GET_OBJ(arr), len))
        set_value(ctx, &arr, JS_EXCEPTION);
    return arr;
}
