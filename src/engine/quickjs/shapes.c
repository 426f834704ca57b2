/*
 * Shapes, the transitions between them, and the creation of objects.
 *
 * A shape has a bit filter that rules most absent properties out. A transition remembers which shape follows when a
 * property is added or the prototype is set, since the shapes of half-built objects would otherwise be freed and
 * rebuilt for each object. An object's first properties are in its own block.
 */

static inline uint32_t *prop_hash(JSShape *sh)
{
    return (uint32_t *)(sh->prop + sh->prop_size);
}

/* false only if the shape has no such property */
static force_inline bool shape_may_have(const JSShape *sh, JSAtom atom)
{
    return (sh->atom_filter >> ATOM_FILTER_BIT(atom)) & 1;
}

static void js_use_as_prototype(JSRuntime *rt, JSObject *p)
{
    /* an earlier prototype may have had this address */
    rt->proto_epoch += !p->is_prototype;
    p->is_prototype = true;
}

static force_inline void js_init_object(JSObject *p, JSShape *sh, JSClassID class_id, int inline_slots,
                                        JSProperty *prop)
{
    /* the flags and class_id */
    memset(&p->header + 1, 0, offsetof(JSObject, shape) - sizeof(p->header));
    p->extensible = true;
    p->inline_slots = inline_slots;
    p->class_id = class_id;
    p->shape = sh;
    p->prop = prop;
    p->first_weak_ref = NULL;
    JS_REF_COUNT(p) = 1;
}

/* Makes a plain object with room for about 'slots' properties, and at least for those
   of 'sh', which are few and which the caller initializes. Takes 'sh' over. */
static JSValue js_new_plain_object(JSContext *ctx, JSShape *sh, unsigned int slots)
{
    JSRuntime *rt = ctx->rt;
    JSObject *p;
    size_t size;

    slots = min_uint32(max_uint32(slots, 2), JS_INLINE_SLOTS_MAX);
    size = offsetof(JSObject, u) + sizeof(JSProperty) * slots;
    js_trigger_gc(rt, size);
    p = js_malloc_inline(rt, size);
    if (unlikely(!p)) {
        js_free_shape(rt, sh);
        return JS_ThrowOutOfMemory(ctx);
    }
    js_init_object(p, sh, JS_CLASS_OBJECT, slots, (JSProperty *)&p->u);
    add_gc_object(rt, &p->header, JS_GC_OBJ_TYPE_JS_OBJECT);
    return JS_MKPTR(JS_TAG_OBJECT, p);
}

/* Moves the properties out of the object's block. */
static no_inline int js_move_properties_out(JSContext *ctx, JSObject *p)
{
    JSShape *sh = p->shape;
    JSProperty *prop;

    /* the next instance gets more room; Object.prototype has no typical instance */
    if (p->class_id == JS_CLASS_OBJECT && sh->proto && sh->proto->shape->proto &&
        sh->prop_count >= sh->proto->shape->instance_slots)
        sh->proto->shape->instance_slots = sh->prop_count + 1;
    prop = js_malloc(ctx, sizeof(*prop) * max_int(sh->prop_size, sh->prop_count * 3 / 2));
    if (!prop)
        return -1;
    p->prop = memcpy(prop, p->prop, sizeof(*prop) * sh->prop_count);
    p->inline_slots = 0;
    return 0;
}

static JSShape *js_get_empty_shape(JSContext *ctx, JSObject *proto)
{
    JSShape *sh = find_hashed_shape_proto(ctx->rt, proto);
    return likely(sh) ? js_dup_shape(sh) : js_new_shape(ctx, proto);
}

/* WARNING: proto must be an object or JS_NULL */
JSValue JS_NewObjectProtoClass(JSContext *ctx, JSValueConst proto_val, JSClassID class_id)
{
    JSShape *sh = js_get_empty_shape(ctx, object_or_null(proto_val));

    if (!sh)
        return JS_EXCEPTION;
    if (class_id == JS_CLASS_OBJECT)
        return js_new_plain_object(
            ctx, sh, sh->proto && sh->proto->shape->proto ? sh->proto->shape->instance_slots : JS_INLINE_SLOTS_DEFAULT);
    return JS_NewObjectFromShape(ctx, sh, class_id, NULL);
}

static JSValue js_new_object_sized(JSContext *ctx, unsigned int slots)
{
    if (unlikely(!ctx->object_shape)) {
        ctx->object_shape = js_get_empty_shape(ctx, object_or_null(ctx->class_proto[JS_CLASS_OBJECT]));
        if (!ctx->object_shape)
            return JS_EXCEPTION;
    }
    return js_new_plain_object(ctx, js_dup_shape(ctx->object_shape), slots);
}

/* returns the index of the property plus one, or 0 */
static force_inline uint32_t shape_find(JSShape *sh, JSAtom atom)
{
    uint32_t h = prop_hash(sh)[hash_atom(atom, sh->prop_hash_mask, sh->prop_hash_seed)];

    while (h && unlikely(sh->prop[h - 1].atom != atom))
        h = sh->prop[h - 1].hash_next;
    return h;
}

static force_inline JSShapeProperty *find_own_property(JSProperty **ppr, JSObject *p, JSAtom atom)
{
    JSShape *sh = p->shape;
    uint32_t h;

    if (shape_may_have(sh, atom) && (h = shape_find(sh, atom))) {
        *ppr = &p->prop[h - 1];
        return &sh->prop[h - 1];
    }
    *ppr = NULL;
    return NULL;
}

static inline JSShapeProperty *find_own_property1(JSObject *p, JSAtom atom)
{
    JSProperty *pr;
    return find_own_property(&pr, p, atom);
}

static void js_set_transition(JSRuntime *rt, JSTransition *t, JSShape *from, JSShape *to)
{
    JSTransition old = *t;

    t->from = from;
    t->to = to;
    t->unguarded_at = 0;
    js_free_shape_null(rt, old.from);
    js_free_shape_null(rt, old.to);
}

/* Gives 'p' another prototype by way of a shape that it shares with its like. Returns true or -1. */
static int js_take_proto_transition(JSContext *ctx, JSObject *p, JSObject *proto)
{
    JSRuntime *rt = ctx->rt;
    JSShape *sh = p->shape, *to;
    uint32_t h = shape_initial_hash(proto);
    JSTransition *t =
        &rt->transitions[(1 << JS_TRANSITION_BITS) + (hash32(h + sh->hash) >> (32 - JS_PROTO_TRANSITION_BITS))];

    if (t->from != sh || t->to->proto != proto) {
        if (!(to = js_clone_shape(ctx, sh)))
            return -1;
        if (to->proto)
            JS_REF_COUNT(to->proto)--; /* 'sh' has another */
        to->proto = JS_VALUE_GET_OBJ(js_dup(JS_MKPTR(JS_TAG_OBJECT, proto)));
        js_use_as_prototype(rt, proto);
        for (int i = 0; i < to->prop_count; i++)
            h = shape_hash(rt, h, to->prop[i].atom, to->prop[i].flags);
        to->hash = h;
        to->is_hashed = true;
        js_shape_hash_link(rt, to);
        rt->has_transitions = true;
        js_set_transition(rt, t, js_dup_shape(sh), to);
    }
    /* the next instance will probably go the same way, and need the same room */
    if (sh->proto && sh->proto->shape->instance_slots < proto->shape->instance_slots)
        sh->proto->shape->instance_slots = proto->shape->instance_slots;
    JS_REF_COUNT(sh)--; /* the table has another */
    p->shape = js_dup_shape(t->to);
    return true;
}

static JSProperty *add_property_uncached(JSContext *ctx, JSObject *p, JSAtom prop, int prop_flags)
{
    JSShape *sh, *new_sh;

    if (unlikely(p->is_prototype)) {
        /* track addition of small integer properties to
           Array.prototype and Object.prototype */
        if (unlikely((p == JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_ARRAY]) ||
                      p == JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_OBJECT])) &&
                     __JS_AtomIsTaggedInt(prop))) {
            ctx->std_array_prototype = false;
        }
    }
    sh = p->shape;
    if (p->inline_slots && sh->prop_count >= p->inline_slots && js_move_properties_out(ctx, p))
        return NULL;
    if (sh->is_hashed) {
        /* try to find an existing shape */
        new_sh = find_hashed_shape_prop(ctx->rt, sh, prop, prop_flags);
        if (new_sh) {
            /* matching shape found: use it */
            /*  the property array may need to be resized */
            if (!p->inline_slots && new_sh->prop_size != sh->prop_size) {
                JSProperty *new_prop;
                new_prop = js_realloc(ctx, p->prop, sizeof(p->prop[0]) * new_sh->prop_size);
                if (!new_prop)
                    return NULL;
                p->prop = new_prop;
            }
            p->shape = js_dup_shape(new_sh);
            js_free_shape(ctx->rt, sh);
            return &p->prop[new_sh->prop_count - 1];
        } else if (JS_REF_COUNT(sh) != 1) {
            /* if the shape is shared, clone it */
            new_sh = js_clone_shape(ctx, sh);
            if (!new_sh)
                return NULL;
            /* hash the cloned shape */
            new_sh->is_hashed = true;
            js_shape_hash_link(ctx->rt, new_sh);
            js_free_shape(ctx->rt, p->shape);
            p->shape = new_sh;
        }
    }
    assert(JS_REF_COUNT(p->shape) == 1);
    if (add_shape_property(ctx, &p->shape, p, prop, prop_flags))
        return NULL;
    return &p->prop[p->shape->prop_count - 1];
}

static force_inline uint32_t transition_hash(JSShape *sh, JSAtom atom)
{
    return hash32(sh->hash + atom);
}

/* The shape of 'p' with this property added, if known. If so, 'p' lacks the property. */
static force_inline JSTransition *js_find_transition(JSRuntime *rt, JSObject *p, JSAtom atom, int prop_flags)
{
    JSShape *sh = p->shape;
    uint32_t i = transition_hash(sh, atom) >> (32 - JS_TRANSITION_BITS);
    JSTransition *t = &rt->transitions[i];

    if (unlikely(t->from != sh || t->atom != atom)) {
        t = &rt->transitions[i ^ 1];
        if (t->from != sh || t->atom != atom)
            return NULL;
    }
    return t->flags == prop_flags ? t : NULL;
}

static force_inline bool js_has_room_for(JSObject *p, JSShape *to)
{
    if (p->inline_slots)
        return p->shape->prop_count < p->inline_slots;
    return to->prop_size <= p->shape->prop_size;
}

/* returns the new, uninitialized property */
static force_inline JSProperty *js_take_transition(JSObject *p, JSShape *to)
{
    JSShape *sh = p->shape;

    JS_REF_COUNT(sh)--; /* the table has another */
    p->shape = js_dup_shape(to);
    return &p->prop[sh->prop_count];
}

static force_inline bool js_may_take_transition(JSObject *p, JSTransition *t)
{
    return p->extensible && !p->is_exotic && !p->is_prototype && js_has_room_for(p, t->to);
}

static JSProperty *add_property(JSContext *ctx, JSObject *p, JSAtom prop, int prop_flags)
{
    JSRuntime *rt = ctx->rt;
    JSShape *sh = p->shape;
    JSTransition *t = js_find_transition(rt, p, prop, prop_flags);
    JSProperty *pr;
    uint32_t h, i;

    rt->proto_epoch += p->is_prototype;
    if (t) {
        JSShape *to = t->to;
        if (unlikely(!js_has_room_for(p, to))) {
            if (p->inline_slots && js_move_properties_out(ctx, p))
                return NULL;
            pr = js_realloc(ctx, p->prop, sizeof(*pr) * to->prop_size);
            if (!pr)
                return NULL;
            p->prop = pr;
        }
        return js_take_transition(p, to);
    }
    if (!sh->is_hashed || sh->prop_count >= JS_TRANSITION_MAX_PROPS || __JS_AtomIsTaggedInt(prop))
        return add_property_uncached(ctx, p, prop, prop_flags);
    h = transition_hash(sh, prop);
    i = h >> (32 - JS_TRANSITION_BITS);
    if (rt->transition_seen[i] != (uint16_t)h && rt->transition_seen[i ^ 1] != (uint16_t)h) {
        rt->transition_seen[i | 1] = rt->transition_seen[i & ~1];
        rt->transition_seen[i & ~1] = h;
        return add_property_uncached(ctx, p, prop, prop_flags);
    }
    if (rt->transitions[i].from) {
        JSTransition evicted = rt->transitions[i ^ 1];
        rt->transitions[i ^ 1] = rt->transitions[i];
        rt->transitions[i] = evicted;
    }
    /* first, while 'p' is whole: the evicted shapes may take objects with them */
    js_set_transition(rt, &rt->transitions[i], NULL, NULL);
    js_dup_shape(sh);
    pr = add_property_uncached(ctx, p, prop, prop_flags);
    if (!pr) {
        js_free_shape(rt, sh);
        return NULL;
    }
    rt->has_transitions = true;
    js_set_transition(rt, &rt->transitions[i], sh, js_dup_shape(p->shape));
    rt->transitions[i].atom = prop;
    rt->transitions[i].flags = prop_flags;
    return pr;
}

/* An ordinary function object with its properties, but without its code. */
static JSValue js_new_function_object(JSContext *ctx, JSClassID class_id, JSAtom name, int length, bool has_prototype)
{
    static const JSShapeProperty names[] = {
        {.atom = JS_ATOM_length, .flags = JS_PROP_CONFIGURABLE},
        {.atom = JS_ATOM_name, .flags = JS_PROP_CONFIGURABLE},
        /* made when first read, as it would put every function in a cycle */
        {.atom = JS_ATOM_prototype, .flags = JS_PROP_WRITABLE | JS_PROP_AUTOINIT},
    };
    JSShape **psh = &ctx->function_shapes[has_prototype];
    JSProperty props[3];
    JSValue obj;

    if (unlikely(!*psh) && js_new_shape_with(ctx, psh, ctx->function_proto, 2 + has_prototype, names))
        return JS_EXCEPTION;
    props[0].u.value = js_int32(length);
    props[1].u.value = JS_AtomToString(ctx, name ? name : JS_ATOM_empty_string);
    if (has_prototype) {
        props[2].u.init.realm_and_id = (uintptr_t)JS_DupContext(ctx) | JS_AUTOINIT_ID_PROTOTYPE;
        props[2].u.init.opaque = NULL;
    }
    obj = JS_NewObjectFromShape(ctx, js_dup_shape(*psh), class_id, props);
    if (!JS_IsException(obj))
        JS_VALUE_GET_OBJ(obj)->is_constructor = has_prototype;
    return obj;
}

/* make space to hold at least 'count' properties */
static no_inline int resize_properties(JSContext *ctx, JSShape **psh, JSObject *p, uint32_t count)
{
    JSShape *sh;
    uint32_t new_size, new_hash_size, new_hash_mask, i;
    JSShapeProperty *pr;
    void *sh_alloc;
    intptr_t h;

    sh = *psh;
    new_size = max_int(count, sh->prop_size * 3 / 2);
    /* Reallocate prop array first to avoid crash or size inconsistency
       in case of memory allocation failure */
    if (p && !p->inline_slots) {
        JSProperty *new_prop;
        new_prop = js_realloc(ctx, p->prop, sizeof(new_prop[0]) * new_size);
        if (unlikely(!new_prop))
            return -1;
        p->prop = new_prop;
    }
    new_hash_size = sh->prop_hash_mask + 1;
    while (new_hash_size < new_size)
        new_hash_size = 2 * new_hash_size;
    if (new_hash_size != (sh->prop_hash_mask + 1)) {
        JSShape *old_sh;
        /* resize the hash table and the properties */
        old_sh = sh;
        sh_alloc = js_malloc(ctx, get_shape_size(new_hash_size, new_size));
        if (!sh_alloc)
            return -1;
        sh = get_shape_from_alloc(sh_alloc, new_hash_size);
        list_del(&old_sh->header.link);
        /* copy the shape header, then the properties. Their location relative
           to the struct differs by layout, so copy via get_shape_prop(). */
        memcpy(sh, old_sh, sizeof(JSShape));
        add_gc_object(ctx->rt, &sh->header, JS_GC_OBJ_TYPE_SHAPE);
        /* the GC/refcount fields live in the block header, not the struct, so
           the memcpy above did not carry them: transfer them explicitly */
        JS_REF_COUNT(sh) = JS_REF_COUNT(old_sh);
        JS_GC_TYPE(sh) = JS_GC_TYPE(old_sh);
        JS_GC_MARK(sh) = JS_GC_MARK(old_sh);
        new_hash_mask = new_hash_size - 1;
        sh->prop_hash_mask = new_hash_mask;
        sh->prop_size = new_size;
        memcpy(get_shape_prop(sh), get_shape_prop(old_sh), sizeof(JSShapeProperty) * old_sh->prop_count);
        memset(prop_hash(sh), 0, sizeof(uint32_t) * new_hash_size);
        for (i = 0, pr = get_shape_prop(sh); i < sh->prop_count; i++, pr++) {
            if (pr->atom != JS_ATOM_NULL) {
                h = hash_atom(pr->atom, new_hash_mask, sh->prop_hash_seed);
                pr->hash_next = prop_hash(sh)[h];
                prop_hash(sh)[h] = i + 1;
            }
        }
        js_free(ctx, get_alloc_from_shape(old_sh));
    } else {
        /* only resize the properties */
        list_del(&sh->header.link);
        sh_alloc = js_realloc(ctx, get_alloc_from_shape(sh), get_shape_size(new_hash_size, new_size));
        if (unlikely(!sh_alloc)) {
            /* insert again in the GC list */
            add_gc_object(ctx->rt, &sh->header, JS_GC_OBJ_TYPE_SHAPE);
            return -1;
        }
        sh = get_shape_from_alloc(sh_alloc, new_hash_size);
        add_gc_object(ctx->rt, &sh->header, JS_GC_OBJ_TYPE_SHAPE);
        memmove(sh->prop + new_size, prop_hash(sh), sizeof(uint32_t) * new_hash_size);
    }
    *psh = sh;
    sh->prop_size = new_size;
    return 0;
}

static JSValue js_closure(JSContext *ctx, JSValue bfunc, JSVarRef **cur_var_refs, JSStackFrame *sf)
{
    JSFunctionBytecode *b;
    JSValue func_obj;
    JSAtom name_atom;

    b = JS_VALUE_GET_PTR(bfunc);
    if (likely(b->func_kind == JS_FUNC_NORMAL))
        func_obj = js_new_function_object(ctx, JS_CLASS_BYTECODE_FUNCTION, b->func_name, b->defined_arg_count,
                                          b->has_prototype);
    else
        func_obj = JS_NewObjectClass(ctx, func_kind_to_class_id[b->func_kind]);
    if (JS_IsException(func_obj)) {
        JS_FreeValue(ctx, bfunc);
        return JS_EXCEPTION;
    }
    func_obj = js_closure2(ctx, func_obj, b, cur_var_refs, sf);
    if (JS_IsException(func_obj)) {
        /* bfunc has been freed */
        goto fail;
    }
    if (likely(b->func_kind == JS_FUNC_NORMAL))
        return func_obj;
    name_atom = b->func_name;
    if (name_atom == JS_ATOM_NULL)
        name_atom = JS_ATOM_empty_string;
    js_function_set_properties(ctx, func_obj, name_atom, b->defined_arg_count);

    if (b->func_kind & JS_FUNC_GENERATOR) {
        JSValue proto;
        int proto_class_id;
        /* generators have a prototype field which is used as
           prototype for the generator object */
        if (b->func_kind == JS_FUNC_ASYNC_GENERATOR)
            proto_class_id = JS_CLASS_ASYNC_GENERATOR;
        else
            proto_class_id = JS_CLASS_GENERATOR;
        proto = JS_NewObjectProto(ctx, ctx->class_proto[proto_class_id]);
        if (JS_IsException(proto))
            goto fail;
        JS_DefinePropertyValue(ctx, func_obj, JS_ATOM_prototype, proto, JS_PROP_WRITABLE);
    }
    return func_obj;
fail:
    /* bfunc is freed when func_obj is freed */
    JS_FreeValue(ctx, func_obj);
    return JS_EXCEPTION;
}
