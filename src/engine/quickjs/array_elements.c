/*
 * The storage of an Array's elements. It has three forms:
 *
 * - Fast: u.array.count elements with no hole between them, and room for u.array.u1.size.
 * - Holey: u.array.u1.size slots, in which JS_UNINITIALIZED is a hole, after a JSHoleyHeader. A sealed or frozen array
 *   has this form too. fast_array is false and u.array.count is 0, so code for the fast form sees no element, and
 *   upstream's general code finds them through js_holey_exotic_methods.
 * - Dictionary: the elements are properties of the shape. This is for sparse arrays and for unusual attributes.
 *
 * u.array.front unused slots precede the first one, so that shift() and unshift() move nothing. A function that returns
 * false has changed nothing observable and throws nothing, also when memory is short: the general algorithm follows.
 */

#define JS_HOLEY_MAX_SLOTS (1 << 28)

/* It occupies the slot before the first. */
typedef struct JSHoleyHeader {
    uint32_t capacity;
    uint32_t element_count : 29;
    uint32_t flags : 3; /* the attributes of every element */
} JSHoleyHeader;

static inline bool js_is_holey(JSObject *p)
{
    return p->class_id == JS_CLASS_ARRAY && !p->fast_array && p->u.array.u.values;
}

static inline JSHoleyHeader *js_get_holey_header(JSObject *p)
{
    return (JSHoleyHeader *)(p->u.array.u.values - 1);
}

static inline uint32_t js_get_slot_count(JSObject *p)
{
    return p->fast_array ? p->u.array.count : p->u.array.u1.size;
}

static inline uint32_t *js_get_capacity(JSObject *p)
{
    return p->fast_array ? &p->u.array.u1.size : &js_get_holey_header(p)->capacity;
}

static uint32_t js_get_element_count(JSObject *p)
{
    return p->fast_array ? p->u.array.count : js_get_holey_header(p)->element_count;
}

/* Whether an Array is fast or holey, and elements can be added to it and removed. */
static bool js_has_mutable_slots(JSObject *p)
{
    return p->extensible && js_peek_array_length(JS_MKPTR(JS_TAG_OBJECT, p)) >= 0 &&
           (p->shape->prop[0].flags & JS_PROP_WRITABLE) && (p->fast_array || js_is_holey(p));
}

/* Whether no prototype of an Array has an element, so that a hole is an absent property. */
static bool js_inherits_no_elements(JSContext *ctx, JSObject *p)
{
    JSObject *proto = ctx->array_shape->proto;

    return p->shape->proto == proto && ctx->std_array_prototype && proto->u.array.count == 0;
}

static void js_free_slots(JSRuntime *rt, JSObject *p)
{
    if (p->u.array.u.values)
        js_free_rt(rt, p->u.array.u.values - p->u.array.front);
}

static void js_array_finalizer(JSRuntime *rt, JSValueConst val)
{
    JSObject *p = JS_VALUE_GET_OBJ(val);

    for (uint32_t i = 0, count = js_get_slot_count(p); i < count; i++)
        js_drop(rt, p->u.array.u.values[i]);
    js_free_slots(rt, p);
}

static void js_array_mark(JSRuntime *rt, JSValueConst val, JS_MarkFunc *mark_func)
{
    JSObject *p = JS_VALUE_GET_OBJ(val);

    for (uint32_t i = 0, count = js_get_slot_count(p); i < count; i++)
        JS_MarkValue(rt, p->u.array.u.values[i], mark_func);
}

/* Leaves 'front' slots before the first one, and room for at least 'capacity' from there on. */
static bool js_resize_slots(JSRuntime *rt, JSObject *p, uint32_t front, uint32_t capacity)
{
    uint32_t old_front = p->u.array.front, header_size = !p->fast_array;
    uint64_t total = (uint64_t)front + capacity, old_total = old_front + *js_get_capacity(p);
    JSValue *block = old_front ? p->u.array.u.values - old_front : p->u.array.u.values;

    if (total > old_total && total <= SIZE_MAX / 2 / sizeof(JSValue))
        js_prepare_allocation(rt, (total - old_total) * sizeof(JSValue));
    if (total <= old_total)
        total = old_total;
    else if (total > UINT32_MAX || total > SIZE_MAX / 2 / sizeof(JSValue) ||
             !(block = js_realloc_rt(rt, block, total * sizeof(JSValue))))
        return false;
    if (front != old_front)
        memmove(block + front - header_size, block + old_front - header_size,
                (js_get_slot_count(p) + header_size) * sizeof(JSValue));
    p->u.array.u.values = block + front;
    p->u.array.front = front;
    *js_get_capacity(p) = total - front;
    return true;
}

static bool js_reserve_slots(JSRuntime *rt, JSObject *p, uint32_t slot_count)
{
    uint32_t capacity = *js_get_capacity(p), header_size = !p->fast_array;

    if (slot_count <= capacity)
        return true;
    if (slot_count > INT32_MAX)
        return false;
    /* A queue reuses the slots that it has left behind, once they pay for the move. */
    if (p->u.array.front > header_size + js_get_slot_count(p) / 2)
        return js_resize_slots(rt, p, header_size, slot_count);
    return js_resize_slots(rt, p, p->u.array.front, max_uint32(slot_count, capacity + capacity / 2));
}

static int expand_fast_array(JSContext *ctx, JSObject *p, uint32_t new_len)
{
    uint32_t capacity = max_uint32(new_len, p->u.array.u1.size + p->u.array.u1.size / 2);
    JSValue *values;

    /* Most new arrays come here, with no front slots and a small size. */
    if (likely(!p->u.array.front && capacity < JS_GC_LARGE_ALLOCATION / sizeof(JSValue))) {
        if ((values = js_realloc_rt(ctx->rt, p->u.array.u.values, capacity * sizeof(*values)))) {
            p->u.array.u.values = values;
            p->u.array.u1.size = capacity;
            return 0;
        }
    } else if (js_reserve_slots(ctx->rt, p, new_len)) {
        return 0;
    }
    JS_ThrowOutOfMemory(ctx);
    return -1;
}

/* Makes a fast or holey Array holey, with at least 'slot_count' slots. js_settle_slots() must follow. */
static bool js_make_holey(JSRuntime *rt, JSObject *p, uint32_t slot_count)
{
    uint32_t count = js_get_slot_count(p);

    slot_count = max_uint32(slot_count, count);
    /* std_array_prototype tracks only the elements of a dictionary. */
    if (slot_count > JS_HOLEY_MAX_SLOTS || p->is_prototype || !js_reserve_slots(rt, p, slot_count))
        return false;
    if (p->fast_array) {
        if (!p->u.array.front && !js_resize_slots(rt, p, 1, p->u.array.u1.size))
            return false;
        *js_get_holey_header(p) = (JSHoleyHeader){p->u.array.u1.size, count, JS_PROP_C_W_E};
        p->fast_array = false;
        p->u.array.count = 0;
    }
    while (count < slot_count)
        p->u.array.u.values[count++] = JS_UNINITIALIZED;
    p->u.array.u1.size = slot_count;
    return true;
}

/* Makes the length of a holey Array cover its slots, and makes the array fast if they have no hole. */
static void js_settle_slots(JSObject *p)
{
    JSHoleyHeader *header = js_get_holey_header(p);
    uint32_t slot_count = p->u.array.u1.size;

    if (JS_VALUE_GET_TAG(p->prop[0].u.value) == JS_TAG_INT && JS_VALUE_GET_INT(p->prop[0].u.value) < slot_count)
        p->prop[0].u.value = js_int32(slot_count);
    if (header->element_count == slot_count && header->flags == JS_PROP_C_W_E) {
        p->fast_array = true;
        p->u.array.count = slot_count;
        p->u.array.u1.size = header->capacity;
    }
}

/* Whether 'slot_count' slots would take no more than about twice the memory of a dictionary. */
static bool js_is_dense_enough(JSObject *p, uint32_t slot_count)
{
    return slot_count <= *js_get_capacity(p) || slot_count / 4 <= js_get_element_count(p) + 8;
}

JS_COMPACT_BEGIN
/* Converts a fast or holey Array, or an arguments object, to a dictionary. */
static no_inline __exception int convert_fast_array_to_array(JSContext *ctx, JSObject *p)
{
    uint32_t slot_count = js_get_slot_count(p), prop_count = p->shape->prop_count + js_get_element_count(p);
    int flags = p->fast_array ? JS_PROP_C_W_E : js_get_holey_header(p)->flags;

    if (p == JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_ARRAY]))
        ctx->std_array_prototype = false;
    /* After this, add_property() cannot fail. */
    if (js_shape_prepare_update(ctx, p, NULL) || (p->inline_slots && js_move_properties_out(ctx, p)) ||
        (prop_count > p->shape->prop_size && resize_properties(ctx, &p->shape, p, prop_count)))
        return -1;
    for (uint32_t i = 0; i < slot_count; i++) {
        if (p->class_id == JS_CLASS_MAPPED_ARGUMENTS)
            add_property(ctx, p, __JS_AtomFromUInt32(i), flags | JS_PROP_VARREF)->u.var_ref = p->u.array.u.var_refs[i];
        else if (!JS_IsUninitialized(p->u.array.u.values[i]))
            add_property(ctx, p, __JS_AtomFromUInt32(i), flags)->u.value = p->u.array.u.values[i];
    }
    js_free_slots(ctx->rt, p);
    p->u.array.u.values = NULL;
    p->u.array.count = p->u.array.u1.size = p->u.array.front = 0;
    p->fast_array = false;
    return 0;
}

/* Converts a dictionary Array that is a third full to a holey one. It looks only when the number of properties has
   doubled, which pays for the scan. */
static void js_try_leave_dictionary(JSContext *ctx, JSObject *p)
{
    JSShape *sh = p->shape;
    int length = js_peek_array_length(JS_MKPTR(JS_TAG_OBJECT, p));
    uint32_t element_count = 0;
    JSValue *block;

    if ((sh->prop_count & (sh->prop_count - 1)) || length <= 0 || length > JS_HOLEY_MAX_SLOTS / 2 ||
        length / 3 > sh->prop_count - sh->deleted_prop_count || sh->is_hashed || p->is_prototype)
        return;
    for (int i = 0; i < sh->prop_count; i++) {
        if (__JS_AtomIsTaggedInt(sh->prop[i].atom) && sh->prop[i].flags != JS_PROP_C_W_E)
            return;
    }
    if (!(block = js_malloc_rt(ctx->rt, (length + 1) * sizeof(JSValue))))
        return;
    for (int i = 0; i < length; i++) {
        JSProperty *pr;
        block[i + 1] = JS_UNINITIALIZED;
        if (find_own_property(&pr, p, __JS_AtomFromUInt32(i))) {
            block[i + 1] = js_dup(pr->u.value);
            element_count++;
            delete_property(ctx, p, __JS_AtomFromUInt32(i));
        }
    }
    p->u.array.u.values = block + 1;
    p->u.array.front = 1;
    p->u.array.u1.size = length;
    *js_get_holey_header(p) = (JSHoleyHeader){length, element_count, JS_PROP_C_W_E};
    js_settle_slots(p);

    /* The shortest paths test for the initial shape. */
    sh = p->shape;
    if (sh->prop_count - sh->deleted_prop_count == 1 && sh->proto == ctx->array_shape->proto &&
        sh->prop[0].flags == ctx->array_shape->prop[0].flags && sh->prop_size >= ctx->array_shape->prop_size) {
        p->shape = js_dup_shape(ctx->array_shape);
        js_free_shape(ctx->rt, sh);
    }
}
JS_COMPACT_END

/* Defines an element with the default attributes in an Array that is or may become holey. */
static no_inline bool js_store_element(JSContext *ctx, JSObject *p, uint32_t idx, JSValueConst val)
{
    if (!js_has_mutable_slots(p) || idx >= JS_HOLEY_MAX_SLOTS || !js_is_dense_enough(p, idx + 1) ||
        !js_make_holey(ctx->rt, p, idx + 1))
        return false;
    js_get_holey_header(p)->element_count += JS_IsUninitialized(p->u.array.u.values[idx]);
    set_value(ctx, &p->u.array.u.values[idx], js_dup(val));
    js_settle_slots(p);
    return true;
}

/* Returns the slot of the element 'atom' of a holey Array, or NULL. */
static JSValue *js_find_holey_element(JSObject *p, JSAtom atom)
{
    uint32_t idx = __JS_AtomToUInt32(atom);

    if (!__JS_AtomIsTaggedInt(atom) || p->fast_array || idx >= p->u.array.u1.size ||
        JS_IsUninitialized(p->u.array.u.values[idx]))
        return NULL;
    return &p->u.array.u.values[idx];
}

/* The start of JS_CreateProperty() for an Array. Returns true with the result in *pret, or false if the array is now
   fast or a dictionary, or 'prop' is no index. */
static bool js_try_define_element(JSContext *ctx, JSObject *p, JSAtom prop, JSValueConst val, JSValueConst getter,
                                  JSValueConst setter, int flags, int *pret)
{
    JSValue *slot = js_find_holey_element(p, prop);
    int old_flags = slot ? js_get_holey_header(p)->flags : 0;
    int new_flags = flags & (JS_PROP_HAS_GET | JS_PROP_HAS_SET) ? -1 : get_prop_flags(flags, old_flags);
    uint32_t idx;

    if (!JS_AtomIsArrayIndex(ctx, &idx, prop))
        return false;
    *pret = true;
    if (slot) {
        if (new_flags != old_flags || ((flags & JS_PROP_HAS_VALUE) && !(old_flags & JS_PROP_WRITABLE)))
            *pret = convert_fast_array_to_array(ctx, p)
                        ? -1
                        : JS_DefineProperty(ctx, JS_MKPTR(JS_TAG_OBJECT, p), prop, val, getter, setter, flags);
        else if (flags & JS_PROP_HAS_VALUE)
            set_value(ctx, slot, js_dup(val));
        return true;
    }
    if (!p->extensible) {
        *pret = js_refuse(ctx, flags, "Cannot define property %a, object is not extensible", prop);
        return true;
    }
    if (new_flags == JS_PROP_C_W_E && !(p->fast_array && idx == p->u.array.count)) {
        if (!p->fast_array && !js_is_holey(p) && idx / 4 < p->shape->prop_count)
            js_try_leave_dictionary(ctx, p);
        if (js_store_element(ctx, p, idx, flags & JS_PROP_HAS_VALUE ? val : JS_UNDEFINED))
            return true;
    }
    *pret = -1;
    return js_is_holey(p) && convert_fast_array_to_array(ctx, p);
}

static int js_holey_get_own_property(JSContext *ctx, JSPropertyDescriptor *desc, JSValueConst obj, JSAtom prop)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);
    JSValue *slot = js_find_holey_element(p, prop);

    if (slot && desc)
        *desc = (JSPropertyDescriptor){js_get_holey_header(p)->flags, js_dup(*slot), JS_UNDEFINED, JS_UNDEFINED};
    return slot != NULL;
}

static int js_holey_delete_property(JSContext *ctx, JSValueConst obj, JSAtom prop)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);
    JSValue *slot = js_find_holey_element(p, prop);

    if (!slot)
        return true;
    if (!(js_get_holey_header(p)->flags & JS_PROP_CONFIGURABLE))
        return false;
    js_get_holey_header(p)->element_count--;
    set_value(ctx, slot, JS_UNINITIALIZED);
    return true;
}

static const JSClassExoticMethods js_holey_exotic_methods = {
    .get_own_property = js_holey_get_own_property,
    .delete_property = js_holey_delete_property,
};

/* Writes the keys of a holey Array's elements to 'keys', and returns their number. */
static uint32_t js_list_holey_keys(JSObject *p, JSPropertyEnum *keys)
{
    uint32_t key_count = 0;

    for (uint32_t i = 0; i < p->u.array.u1.size; i++) {
        if (!JS_IsUninitialized(p->u.array.u.values[i]))
            keys[key_count++] = (JSPropertyEnum){.is_enumerable = true, .atom = __JS_AtomFromUInt32(i)};
    }
    return key_count;
}

/* Removes the elements of a holey Array from 'length' on, or makes it a dictionary if they are sealed. */
static int js_truncate_holey(JSContext *ctx, JSObject *p, uint32_t length)
{
    if (length < p->u.array.u1.size && !(js_get_holey_header(p)->flags & JS_PROP_CONFIGURABLE))
        return convert_fast_array_to_array(ctx, p);
    for (; p->u.array.u1.size > length; p->u.array.u1.size--)
        js_holey_delete_property(ctx, JS_MKPTR(JS_TAG_OBJECT, p), __JS_AtomFromUInt32(p->u.array.u1.size - 1));
    p->prop[0].u.value = js_uint32(length);
    js_settle_slots(p);
    return 0;
}

/* Seals or freezes the elements of a fast or holey Array that is not extensible. Returns their number, or 0. */
static uint32_t js_seal_elements(JSContext *ctx, JSObject *p, bool freezes)
{
    if (p->class_id != JS_CLASS_ARRAY || !js_get_slot_count(p) || !js_make_holey(ctx->rt, p, 0))
        return 0;
    js_get_holey_header(p)->flags &= JS_PROP_ENUMERABLE | (freezes ? 0 : JS_PROP_WRITABLE);
    return js_get_element_count(p);
}
