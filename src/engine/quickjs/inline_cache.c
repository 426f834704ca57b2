/*
 * Property access for the interpreter.
 *
 * Each access has a one-byte hint: the index at which it last found its property. It is checked against the shape at
 * each use, so it needs no invalidation. Inherited properties are in a table of the runtime, valid for one
 * proto_epoch.
 */

/* The own property of 'p' that an instruction names, if it is where the hint says and its
   flags under 'mask' are 'want'. A hint is checked at each use, so nothing can outdate it. */
static force_inline JSProperty *js_hinted_property(JSObject *p, const uint8_t *operands, int mask, int want)
{
    JSShape *sh = p->shape;
    uint32_t i = operands[4];

    if (likely(i < sh->prop_count && sh->prop[i].atom == get_u32(operands) && (sh->prop[i].flags & mask) == want)) {
        if (!p->prop)
            __builtin_unreachable();
        return &p->prop[i];
    }
    return NULL;
}

#define JS_PROP_PLAIN_MASK (JS_PROP_TMASK | JS_PROP_WRITABLE | JS_PROP_LENGTH)

static force_inline JSProperty *js_hinted_field(JSValueConst obj, const uint8_t *operands)
{
    if (unlikely(JS_VALUE_GET_TAG(obj) != JS_TAG_OBJECT))
        return NULL;
    return js_hinted_property(JS_VALUE_GET_OBJ(obj), operands, JS_PROP_TMASK, 0);
}

static force_inline JSProperty *js_hinted_writable(JSValueConst obj, const uint8_t *operands)
{
    if (unlikely(JS_VALUE_GET_TAG(obj) != JS_TAG_OBJECT))
        return NULL;
    return js_hinted_property(JS_VALUE_GET_OBJ(obj), operands, JS_PROP_PLAIN_MASK, JS_PROP_WRITABLE);
}

/* the same for a method, which is mostly on the nearest prototype */
static force_inline JSProperty *js_hinted_method(JSContext *ctx, JSValueConst obj, const uint8_t *operands)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);

    if (likely(JS_VALUE_GET_TAG(obj) == JS_TAG_OBJECT)) {
        if (!shape_may_have(p->shape, get_u32(operands)) && (!p->is_exotic || p->fast_array) && p->shape->proto)
            p = p->shape->proto;
    } else if (JS_VALUE_GET_TAG(obj) == JS_TAG_STRING) {
        p = JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_STRING]);
    } else {
        return NULL;
    }
    return js_hinted_property(p, operands, JS_PROP_TMASK, 0);
}

/* The result of js_find_field() has this bit set unless it points to the value. The other
   bits are then the getter, or 0 if the general algorithm is needed. */
#define FIELD_NOT_VALUE 1

static force_inline JSProperty *js_field_result(JSProperty *pr, int type)
{
    if (likely(type == JS_PROP_NORMAL))
        return pr;
    if (type == JS_PROP_VARREF && !JS_IsUninitialized(*pr->u.var_ref->pvalue))
        return (JSProperty *)pr->u.var_ref->pvalue;
    return (JSProperty *)((type == JS_PROP_GETSET ? (uintptr_t)pr->u.getset.getter : 0) | FIELD_NOT_VALUE);
}

static force_inline bool js_is_current(JSRuntime *rt, JSInherited *entry, JSObject *proto, JSAtom atom)
{
    return entry->proto == proto && entry->atom == atom && entry->epoch == rt->proto_epoch;
}

static force_inline JSProperty *js_inherited_result(JSInherited *entry, uint8_t *hint)
{
    *hint = entry->index;
    return js_field_result(entry->property, entry->is_accessor ? JS_PROP_GETSET : JS_PROP_NORMAL);
}

/* js_find_field() from a prototype upwards. It keeps what it finds in 'entry'. */
static no_inline JSProperty *js_find_inherited(JSRuntime *rt, JSObject *proto, JSAtom atom, uint8_t *hint,
                                               JSInherited *entry)
{
    JSProperty *pr = (JSProperty *)&rt->undefined_value;
    JSInherited *partner = &rt->inherited[(entry - rt->inherited) ^ 1];
    int type = JS_PROP_NORMAL;

    if (js_is_current(rt, partner, proto, atom))
        return js_inherited_result(partner, hint);
    for (JSObject *p = proto; p; p = p->shape->proto) {
        int i = shape_find(p->shape, atom) - 1;
        if (i >= 0) {
            *hint = i;
            pr = &p->prop[i];
            type = p->shape->prop[i].flags & JS_PROP_TMASK;
            break;
        }
        if (unlikely(p->is_exotic && !p->fast_array))
            return (JSProperty *)FIELD_NOT_VALUE;
    }
    if (proto && (type == JS_PROP_NORMAL || type == JS_PROP_GETSET)) {
        if (entry->epoch == rt->proto_epoch)
            *partner = *entry;
        *entry = (JSInherited){proto, rt->proto_epoch, pr, atom, *hint, type == JS_PROP_GETSET};
    }
    return js_field_result(pr, type);
}

/* Looks a property up without running anything, and updates the hint. 'atom' must not be a
   numeric index, nor the length of a string. */
static force_inline JSProperty *js_find_in_object(JSRuntime *rt, JSObject *p, JSAtom atom, uint8_t *hint)
{
    JSShape *sh = p->shape;
    JSInherited *entry;
    int i;

    if (shape_may_have(sh, atom) && (i = shape_find(sh, atom) - 1) >= 0) {
        *hint = i;
        return js_field_result(&p->prop[i], sh->prop[i].flags & JS_PROP_TMASK);
    }
    if (unlikely(p->is_exotic && !p->fast_array))
        return (JSProperty *)FIELD_NOT_VALUE;
    entry = &rt->inherited[hash32((uintptr_t)sh->proto + atom) >> (32 - JS_INHERITED_BITS)];
    if (unlikely(!js_is_current(rt, entry, sh->proto, atom)))
        return js_find_inherited(rt, sh->proto, atom, hint, entry);
    return js_inherited_result(entry, hint);
}

static no_inline JSProperty *js_find_in_primitive(JSContext *ctx, JSValueConst obj, JSAtom atom, uint8_t *hint)
{
    JSObject *p = object_or_null(JS_GetPrototypePrimitive(ctx, obj));

    return p ? js_find_in_object(ctx->rt, p, atom, hint) : (JSProperty *)FIELD_NOT_VALUE;
}

static no_inline JSProperty *js_find_field(JSContext *ctx, JSValueConst obj, JSAtom atom, uint8_t *hint)
{
    if (unlikely(JS_VALUE_GET_TAG(obj) != JS_TAG_OBJECT))
        return js_find_in_primitive(ctx, obj, atom, hint);
    return js_find_in_object(ctx->rt, JS_VALUE_GET_OBJ(obj), atom, hint);
}

static no_inline JSProperty *js_search_writable(JSContext *ctx, JSObject *p, JSAtom atom, uint8_t *hint)
{
    JSObject *holder = p;
    JSShapeProperty *prs;
    JSTransition *t;
    JSProperty *pr;

    do {
        prs = find_own_property(&pr, holder, atom);
        if (prs) {
            if ((prs->flags & JS_PROP_PLAIN_MASK) != JS_PROP_WRITABLE)
                return NULL;
            if (holder != p)
                break;
            *hint = pr - p->prop;
            return pr;
        }
        if (unlikely(holder->is_exotic && holder->class_id != JS_CLASS_ARRAY))
            return NULL;
        holder = holder->shape->proto;
    } while (holder);
    if (unlikely(!p->extensible))
        return NULL;
    if ((t = js_find_transition(ctx->rt, p, atom, JS_PROP_C_W_E)))
        t->unguarded_at = ctx->rt->proto_epoch;
    if ((pr = add_property(ctx, p, atom, JS_PROP_C_W_E)))
        pr->u.value = JS_UNDEFINED;
    return pr;
}

/* Returns the plain property that an assignment writes to, which is added if need be, or NULL
   if that takes the general algorithm. 'atom' must not be an array index. */
static no_inline JSProperty *js_find_writable(JSContext *ctx, JSValueConst obj, JSAtom atom, uint8_t *hint)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);
    JSTransition *t;
    JSProperty *pr;

    if (unlikely(JS_VALUE_GET_TAG(obj) != JS_TAG_OBJECT))
        return NULL;
    t = js_find_transition(ctx->rt, p, atom, JS_PROP_C_W_E);
    if (!t || t->unguarded_at != ctx->rt->proto_epoch || !js_may_take_transition(p, t))
        return js_search_writable(ctx, p, atom, hint);
    pr = js_take_transition(p, t->to);
    pr->u.value = JS_UNDEFINED;
    return pr;
}

/* obj[key] if that needs no conversion and runs nothing; otherwise JS_UNINITIALIZED */
static no_inline JSValue js_peek_element(JSContext *ctx, JSValueConst obj, JSValueConst key)
{
    JSValue val;

    if (likely(JS_VALUE_GET_TAG(obj) == JS_TAG_OBJECT)) {
        JSObject *p = JS_VALUE_GET_OBJ(obj);
        JSAtom atom;
        if (JS_VALUE_GET_TAG(key) == JS_TAG_INT) {
            if (js_get_fast_array_element(ctx, p, JS_VALUE_GET_INT(key), &val) && !JS_IsException(val))
                return val;
        } else if (JS_VALUE_GET_TAG(key) == JS_TAG_SYMBOL) {
            uint8_t hint = 0;
            JSProperty *pr = js_find_field(ctx, obj, js_peek_atom(key), &hint);
            if (!((uintptr_t)pr & FIELD_NOT_VALUE))
                return js_dup(pr->u.value);
        } else if ((atom = js_peek_atom(key))) {
            do {
                JSProperty *pr;
                JSShapeProperty *prs = find_own_property(&pr, p, atom);
                if (prs)
                    return prs->flags & JS_PROP_TMASK ? JS_UNINITIALIZED : js_dup(pr->u.value);
                if (p->is_exotic && p->class_id != JS_CLASS_ARRAY)
                    return JS_UNINITIALIZED;
            } while ((p = p->shape->proto));
            return JS_UNDEFINED;
        }
    } else if (JS_VALUE_GET_TAG(obj) == JS_TAG_STRING && JS_VALUE_GET_TAG(key) == JS_TAG_INT) {
        JSString *p = JS_VALUE_GET_STRING(obj);
        if ((uint32_t)JS_VALUE_GET_INT(key) < p->len) {
            val = js_new_string_char(ctx, string_get(p, JS_VALUE_GET_INT(key)));
            if (!JS_IsException(val))
                return val;
        }
    }
    return JS_UNINITIALIZED;
}

/* The element `key` of a dense Array, or NULL. */
static force_inline JSValue *js_find_array_element(JSValueConst obj, JSValueConst key)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);

    if (unlikely(JS_VALUE_GET_TAG(obj) != JS_TAG_OBJECT || JS_VALUE_GET_TAG(key) != JS_TAG_INT ||
                 p->class_id != JS_CLASS_ARRAY || (uint32_t)JS_VALUE_GET_INT(key) >= p->u.array.count))
        return NULL;
    if (!p->u.array.u.values)
        __builtin_unreachable();
    return &p->u.array.u.values[(uint32_t)JS_VALUE_GET_INT(key)];
}

/* js_peek_element(), with the elements of an Array inline */
static force_inline JSValue js_peek_array_element(JSContext *ctx, JSValueConst obj, JSValueConst key)
{
    JSValue *element = js_find_array_element(obj, key);

    return likely(element) ? js_dup(js_load(element)) : js_peek_element(ctx, obj, key);
}

/* the length of an Array or a flat string, if it is an int32; otherwise -1 */
static force_inline int js_peek_length(JSValueConst obj)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);

    if (JS_VALUE_GET_TAG(obj) == JS_TAG_OBJECT) {
        if (likely(p->class_id == JS_CLASS_ARRAY && JS_VALUE_GET_TAG(p->prop[0].u.value) == JS_TAG_INT))
            return JS_VALUE_GET_INT(p->prop[0].u.value);
    } else if (JS_VALUE_GET_TAG(obj) == JS_TAG_STRING) {
        return JS_VALUE_GET_STRING(obj)->len;
    }
    return -1;
}
/* the own property under a symbol or private name, if its flags under 'mask' are 'want' */
static force_inline JSProperty *js_find_symbol(JSValueConst obj, JSValueConst name, int mask, int want)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);
    uint32_t i;

    if (unlikely(!JS_IsObject(obj) || !JS_IsSymbol(name)))
        return NULL;
    i = shape_find(p->shape, JS_VALUE_GET_STRING(name)->atom_index);
    return likely(i && (p->shape->prop[i - 1].flags & mask) == want) ? &p->prop[i - 1] : NULL;
}

#define js_find_private(obj, name) js_find_symbol(obj, name, 0, 0)
