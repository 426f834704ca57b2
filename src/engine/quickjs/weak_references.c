/*
 * WeakRef and FinalizationRegistry.
 *
 * Reference counting frees a target as soon as it is unreachable, so the guarantees of the language are explicit here:
 * a target that a WeakRef has given out is kept until the embedder ends the job, and cleanup callbacks wait until the
 * embedder runs them.
 */

/* What all the weak references to one value share. The value owns one reference, and each WeakRef another. */
typedef struct JSWeakCell {
    JSWeakRefRecord record; /* in the value's list, beside those of weak maps */
    JSValueConst target;    /* undefined once it is freed */
    int ref_count;
    bool is_kept;
    struct JSWeakCell *next_kept;
    struct list_head target_uses, token_uses; /* of JSRegistration */
} JSWeakCell;

typedef struct JSRegistration {
    struct list_head registry_link;
    struct list_head target_link; /* in rt->pending_cleanups once the target is freed */
    struct list_head token_link;
    JSObject *registry;
    bool is_pending; /* then it owns a reference to the registry */
    JSValue held_value;
} JSRegistration;

/* Leaves `link` as an empty list, so that it can be unlinked again. */
static void js_unlink(struct list_head *link)
{
    list_del(link);
    init_list_head(link);
}

static JSWeakCell *js_find_weak_cell(JSValueConst target)
{
    JSWeakRefRecord *record = *get_first_weak_ref(target);

    while (record && record->kind == JS_WEAK_REF_KIND_MAP)
        record = record->next_weak_ref;
    return (JSWeakCell *)record;
}

/* Returns NULL after throwing. */
static JSWeakCell *js_get_weak_cell(JSContext *ctx, JSValueConst target)
{
    JSWeakCell *cell = js_find_weak_cell(target);

    if (!cell && (cell = js_malloc(ctx, sizeof(*cell)))) {
        *cell = (JSWeakCell){.record.kind = JS_WEAK_REF_KIND_WEAK_REF, .target = target, .ref_count = 1};
        init_list_head(&cell->target_uses);
        init_list_head(&cell->token_uses);
        insert_weakref_record(target, &cell->record);
    }
    return cell;
}

static void js_release_weak_cell(JSRuntime *rt, JSWeakCell *cell)
{
    if (cell && --cell->ref_count == 0)
        js_free_rt(rt, cell);
}

static void js_clear_weak_cell(JSRuntime *rt, JSWeakCell *cell)
{
    cell->target = JS_UNDEFINED;
    while (!list_empty(&cell->token_uses))
        js_unlink(cell->token_uses.next);
    while (!list_empty(&cell->target_uses)) {
        JSRegistration *registration = list_entry(cell->target_uses.next, JSRegistration, target_link);
        JSObject *registry = registration->registry;

        js_unlink(&registration->target_link);
        /* a registry that is being freed, or is in a cycle that is, cannot be revived */
        if (rt->in_free || registry->free_mark || JS_GC_MARK(registry) || JS_REF_COUNT(registry) == 0)
            continue;
        JS_REF_COUNT(registry)++;
        registration->is_pending = true;
        list_add_tail(&registration->target_link, &rt->pending_cleanups);
    }
}

/* Called when a value with weak references is freed. */
static void reset_weak_ref(JSRuntime *rt, JSWeakRefRecord **first_record)
{
    JSWeakRefRecord *record, *next;

    /* everything is unlinked first, since freeing a map's value can free a map or a WeakRef */
    for (record = *first_record; record; record = record->next_weak_ref) {
        if (record->kind == JS_WEAK_REF_KIND_MAP) {
            JSMapRecord *entry = record->u.map_record;
            map_unlink_record(entry->map, entry);
            list_del(&entry->link);
            entry->map->record_count--;
        } else {
            js_clear_weak_cell(rt, (JSWeakCell *)record);
        }
    }
    for (record = *first_record; record; record = next) {
        next = record->next_weak_ref;
        if (record->kind == JS_WEAK_REF_KIND_MAP) {
            JS_FreeValueRT(rt, record->u.map_record->value);
            js_free_rt(rt, record->u.map_record);
            js_free_rt(rt, record);
        } else {
            js_release_weak_cell(rt, (JSWeakCell *)record);
        }
    }
    *first_record = NULL;
}

static void js_keep_target(JSRuntime *rt, JSWeakCell *cell)
{
    if (cell->is_kept || JS_IsUndefined(cell->target))
        return;
    js_dup(cell->target);
    cell->is_kept = true;
    cell->next_kept = rt->kept_cells;
    rt->kept_cells = cell;
}

void JS_ClearKeptObjects(JSRuntime *rt)
{
    for (JSWeakCell *cell; (cell = rt->kept_cells);) {
        rt->kept_cells = cell->next_kept;
        cell->is_kept = false;
        JS_FreeValueRT(rt, unsafe_unconst(cell->target));
    }
}

JS_COMPACT_BEGIN

static JSValue js_new_weak_ref(JSContext *ctx, JSValueConst new_target, JSValueConst target)
{
    JSWeakCell *cell;
    JSValue reference;

    if (!is_valid_weakref_target(target))
        return JS_ThrowTypeError(ctx, "WeakRef: invalid target");
    if (!(cell = js_get_weak_cell(ctx, target)))
        return JS_EXCEPTION;
    reference = js_create_from_ctor(ctx, new_target, JS_CLASS_WEAK_REF);
    if (!JS_IsException(reference)) {
        cell->ref_count++;
        JS_SetOpaqueInternal(reference, cell);
    }
    return reference;
}

JSValue JS_NewWeakHandle(JSContext *ctx, JSValueConst target)
{
    if (is_valid_weakref_target(target))
        return js_new_weak_ref(ctx, JS_UNDEFINED, target);
    return JS_IsSymbol(target) ? js_dup(target) : JS_UNDEFINED;
}

JSValue JS_GetWeakTarget(JSValueConst handle)
{
    JSWeakCell *cell = JS_GetOpaque(handle, JS_CLASS_WEAK_REF);
    return js_dup(cell ? cell->target : handle);
}

static JSValue js_weakref_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv)
{
    JSValue reference;

    if (JS_IsUndefined(new_target))
        return js_throw(ctx, JS_TYPE_ERROR, "Constructor %n requires 'new'");
    reference = js_new_weak_ref(ctx, new_target, argv[0]);
    if (!JS_IsException(reference))
        js_keep_target(ctx->rt, JS_GetOpaque(reference, JS_CLASS_WEAK_REF));
    return reference;
}

static JSValue js_weakref_deref(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSWeakCell *cell = JS_GetOpaque2(ctx, this_val, JS_CLASS_WEAK_REF);

    if (!cell)
        return JS_EXCEPTION;
    js_keep_target(ctx->rt, cell);
    return js_dup(cell->target);
}

static void js_weakref_finalizer(JSRuntime *rt, JSValueConst reference)
{
    js_release_weak_cell(rt, JS_GetOpaque(reference, JS_CLASS_WEAK_REF));
}

/* Takes a registration out of every list, and appends it to `removed`. */
static void js_remove_registration(JSRegistration *registration, struct list_head *removed)
{
    list_del(&registration->target_link);
    list_del(&registration->token_link);
    list_del(&registration->registry_link);
    list_add_tail(&registration->registry_link, removed);
}

/* This is a separate step because freeing a held value can free the target or token of another registration. */
static void js_free_registrations(JSRuntime *rt, struct list_head *removed)
{
    struct list_head *link, *next;

    list_for_each_safe(link, next, removed) {
        JSRegistration *registration = list_entry(link, JSRegistration, registry_link);

        JS_FreeValueRT(rt, registration->held_value);
        if (registration->is_pending)
            JS_FreeValueRT(rt, JS_MKPTR(JS_TAG_OBJECT, registration->registry));
        js_free_rt(rt, registration);
    }
}

static void js_finrec_finalizer(JSRuntime *rt, JSValueConst value)
{
    JSFinalizationRegistryData *registry = JS_GetOpaque(value, JS_CLASS_FINALIZATION_REGISTRY);
    struct list_head removed = LIST_HEAD_INIT(removed);

    if (!registry)
        return;
    while (!list_empty(&registry->entries))
        js_remove_registration(list_entry(registry->entries.next, JSRegistration, registry_link), &removed);
    js_free_registrations(rt, &removed);
    JS_FreeValueRT(rt, registry->cb);
    js_free_rt(rt, registry);
}

static void js_finrec_mark(JSRuntime *rt, JSValueConst value, JS_MarkFunc *mark_func)
{
    JSFinalizationRegistryData *registry = JS_GetOpaque(value, JS_CLASS_FINALIZATION_REGISTRY);
    struct list_head *link;

    if (!registry)
        return;
    JS_MarkValue(rt, registry->cb, mark_func);
    list_for_each(link, &registry->entries)
        JS_MarkValue(rt, list_entry(link, JSRegistration, registry_link)->held_value, mark_func);
}

static JSValue js_finrec_register(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSFinalizationRegistryData *registry = JS_GetOpaque2(ctx, this_val, JS_CLASS_FINALIZATION_REGISTRY);
    JSValueConst target = argv[0], held_value = argv[1], token = argc > 2 ? argv[2] : JS_UNDEFINED;
    JSWeakCell *target_cell, *token_cell = NULL;
    JSRegistration *registration;

    if (!registry)
        return JS_EXCEPTION;
    if (!is_valid_weakref_target(target))
        return JS_ThrowTypeError(ctx, "FinalizationRegistry.prototype.register: invalid target");
    if (js_same_value(ctx, target, held_value))
        return JS_ThrowTypeError(ctx, "FinalizationRegistry.prototype.register: target and holdings must not be same");
    if (!JS_IsUndefined(token) && !is_valid_weakref_target(token))
        return js_throw(ctx, JS_TYPE_ERROR, "Invalid unregisterToken ('%v')", token);
    if (!(target_cell = js_get_weak_cell(ctx, target)) ||
        (!JS_IsUndefined(token) && !(token_cell = js_get_weak_cell(ctx, token))) ||
        !(registration = js_malloc(ctx, sizeof(*registration))))
        return JS_EXCEPTION;
    *registration = (JSRegistration){.registry = JS_VALUE_GET_OBJ(this_val), .held_value = js_dup(held_value)};
    list_add_tail(&registration->registry_link, &registry->entries);
    list_add_tail(&registration->target_link, &target_cell->target_uses);
    init_list_head(&registration->token_link);
    if (token_cell)
        list_add_tail(&registration->token_link, &token_cell->token_uses);
    return JS_UNDEFINED;
}

static JSValue js_finrec_unregister(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    struct list_head removed = LIST_HEAD_INIT(removed), *link, *next;
    JSWeakCell *cell;

    if (!JS_GetOpaque2(ctx, this_val, JS_CLASS_FINALIZATION_REGISTRY))
        return JS_EXCEPTION;
    if (!is_valid_weakref_target(argv[0]))
        return js_throw(ctx, JS_TYPE_ERROR, "Invalid unregisterToken ('%v')", argv[0]);
    if (!(cell = js_find_weak_cell(argv[0])))
        return JS_FALSE;
    list_for_each_safe(link, next, &cell->token_uses) {
        JSRegistration *registration = list_entry(link, JSRegistration, token_link);

        if (registration->registry == JS_VALUE_GET_OBJ(this_val))
            js_remove_registration(registration, &removed);
    }
    if (list_empty(&removed))
        return JS_FALSE;
    js_free_registrations(ctx->rt, &removed);
    return JS_TRUE;
}

/* Removes the oldest pending registration, and calls its callback unless `ctx` is NULL. Returns -1 if that throws. */
static int js_finish_cleanup(JSRuntime *rt, JSContext *ctx)
{
    JSRegistration *registration = list_entry(rt->pending_cleanups.next, JSRegistration, target_link);
    JSFinalizationRegistryData *registry = registration->registry->u.opaque;
    struct list_head removed = LIST_HEAD_INIT(removed);
    JSValue result = JS_UNDEFINED;

    js_remove_registration(registration, &removed);
    if (ctx)
        result = JS_Call(ctx, registry->cb, JS_UNDEFINED, 1, vc(&registration->held_value));
    js_free_registrations(rt, &removed);
    JS_FreeValueRT(rt, result);
    return JS_IsException(result) ? -1 : 0;
}

static void js_free_weak_state(JSRuntime *rt)
{
    JS_ClearKeptObjects(rt);
    while (!list_empty(&rt->pending_cleanups))
        js_finish_cleanup(rt, NULL);
}

size_t JS_CountPendingCleanups(JSRuntime *rt)
{
    struct list_head *link;
    size_t count = 0;

    list_for_each(link, &rt->pending_cleanups)
        count++;
    return count;
}

int JS_RunCleanup(JSContext *ctx)
{
    return list_empty(&ctx->rt->pending_cleanups) ? 0 : js_finish_cleanup(ctx->rt, ctx);
}

JS_COMPACT_END
