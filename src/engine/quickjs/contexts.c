/* What node:vm needs of a context: a sandbox, a ban on eval, and a job queue of its own. */

/* The realm of the function that a promise job calls. */
static JSContext *js_job_realm(JSContext *ctx, JSValueConst handler)
{
    JSClassID id = JS_GetClassID(handler);

    if (id == JS_CLASS_ASYNC_FUNCTION_RESOLVE || id == JS_CLASS_ASYNC_FUNCTION_REJECT) {
        JSAsyncFunctionData *s = JS_VALUE_GET_OBJ(handler)->u.async_function_data;
        return s->is_active ? JS_GetFunctionRealm(ctx, s->func_state.frame.cur_func) : ctx;
    }
    return id == JS_CLASS_C_FUNCTION || js_class_has_bytecode(id) ? JS_GetFunctionRealm(ctx, handler) : ctx;
}

static void js_free_jobs(JSRuntime *rt, struct list_head *list, bool has_context_refs)
{
    while (!list_empty(list)) {
        JSJobEntry *e = list_entry(list->next, JSJobEntry, link);
        list_del(&e->link);
        for (int i = 0; i < e->argc; i++)
            JS_FreeValueRT(rt, e->argv[i]);
        JS_FreeValueRT(rt, e->async_context);
        if (has_context_refs)
            JS_FreeContext(e->ctx);
        js_free_rt(rt, e);
    }
}

static int js_enqueue_job(JSContext *ctx, JSJobFunc *job_func, int argc, JSValueConst *argv, JSValueConst async_context)
{
    JSRuntime *rt = ctx->rt;
    JSJobEntry *e;
    int i;

    assert(!rt->in_free);

    e = js_malloc(ctx, sizeof(*e) + argc * sizeof(JSValue));
    if (!e)
        return -1;
    if (unlikely(rt->may_hold_jobs) && argc >= 3)
        ctx = js_job_realm(ctx, argv[2]);
    e->ctx = ctx->holds_jobs ? ctx : JS_DupContext(ctx);
    e->job_func = job_func;
    e->async_context = js_dup(async_context);
    e->argc = argc;
    for (i = 0; i < argc; i++) {
        e->argv[i] = js_dup(argv[i]);
    }
    list_add_tail(&e->link, ctx->holds_jobs ? &ctx->held_jobs : &rt->job_list);
    return 0;
}

int JS_EnqueueJob(JSContext *ctx, JSJobFunc *job_func, int argc, JSValueConst *argv)
{
    return js_enqueue_job(ctx, job_func, argc, argv, ctx->rt->async_context);
}

void JS_HoldJobs(JSContext *ctx)
{
    ctx->holds_jobs = ctx->rt->may_hold_jobs = true;
}

int JS_ExecuteHeldJobs(JSContext *ctx)
{
    JSContext *job_ctx;

    while (!list_empty(&ctx->held_jobs)) {
        struct list_head *el = ctx->held_jobs.next;
        list_del(el);
        list_add(el, &ctx->rt->job_list);
        JS_DupContext(ctx);
        if (JS_ExecutePendingJob(ctx->rt, &job_ctx) < 0)
            return -1;
    }
    return 0;
}

void JS_ForbidEval(JSContext *ctx)
{
    ctx->forbids_eval = true;
}

/* The global object of a context that has a sandbox */

typedef struct JSSandboxedGlobal {
    JSValue sandbox;
    JSValue inner; /* has the intrinsics and the declarations */
} JSSandboxedGlobal;

static JSSandboxedGlobal *js_sandboxed(JSValueConst obj)
{
    return JS_VALUE_GET_OBJ(obj)->u.opaque;
}

static void js_sandboxed_finalizer(JSRuntime *rt, JSValueConst obj)
{
    JS_FreeValueRT(rt, js_sandboxed(obj)->sandbox);
    JS_FreeValueRT(rt, js_sandboxed(obj)->inner);
    js_free_rt(rt, js_sandboxed(obj));
}

static void js_sandboxed_mark(JSRuntime *rt, JSValueConst obj, JS_MarkFunc *mark_func)
{
    JS_MarkValue(rt, js_sandboxed(obj)->sandbox, mark_func);
    JS_MarkValue(rt, js_sandboxed(obj)->inner, mark_func);
}

/* Sandboxes can be one another's globals, to any depth. */
static bool js_sandboxed_too_deep(JSContext *ctx)
{
    return js_check_stack_overflow(ctx->rt, 0) && JS_IsException(JS_ThrowStackOverflow(ctx));
}

static int js_sandboxed_get_own(JSContext *ctx, JSPropertyDescriptor *desc, JSValueConst obj, JSAtom prop)
{
    int ret = js_sandboxed_too_deep(ctx) ? -1 : JS_GetOwnProperty(ctx, desc, js_sandboxed(obj)->sandbox, prop);
    return ret ? ret : JS_GetOwnProperty(ctx, desc, js_sandboxed(obj)->inner, prop);
}

static int js_sandboxed_keys(JSContext *ctx, JSPropertyEnum **ptab, uint32_t *plen, JSValueConst obj)
{
    JSSandboxedGlobal *s = js_sandboxed(obj);
    JSPropertyEnum *outer, *all;
    uint32_t count;
    int flags = JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK;

    if (js_sandboxed_too_deep(ctx) || JS_GetOwnPropertyNames(ctx, &outer, &count, s->sandbox, flags))
        return -1;
    if (JS_GetOwnPropertyNames(ctx, ptab, plen, s->inner, flags)) {
        js_free_prop_enum(ctx, outer, count);
        return -1;
    }
    all = js_realloc(ctx, *ptab, sizeof(*all) * (*plen + count + 1));
    if (!all)
        js_free_prop_enum(ctx, *ptab, *plen);
    for (uint32_t i = 0; all && i < count; i++) {
        if (!find_own_property1(JS_VALUE_GET_OBJ(s->inner), outer[i].atom))
            all[(*plen)++].atom = JS_DupAtom(ctx, outer[i].atom);
    }
    js_free_prop_enum(ctx, outer, count);
    *ptab = all;
    return all ? 0 : -1;
}

static int js_sandboxed_delete(JSContext *ctx, JSValueConst obj, JSAtom prop)
{
    int ret = js_sandboxed_too_deep(ctx) ? -1 : JS_DeleteProperty(ctx, js_sandboxed(obj)->sandbox, prop, 0);
    return ret <= 0 ? ret : JS_DeleteProperty(ctx, js_sandboxed(obj)->inner, prop, 0);
}

static bool js_sandboxed_is_constant(JSSandboxedGlobal *s, JSAtom prop)
{
    JSShapeProperty *prs = find_own_property1(JS_VALUE_GET_OBJ(s->inner), prop);
    return prs && !(prs->flags & (JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE));
}

static int js_sandboxed_define(JSContext *ctx, JSValueConst obj, JSAtom prop, JSValueConst val, JSValueConst getter,
                               JSValueConst setter, int flags)
{
    JSSandboxedGlobal *s = js_sandboxed(obj);

    if (js_sandboxed_too_deep(ctx))
        return -1;
    return JS_DefineProperty(ctx, js_sandboxed_is_constant(s, prop) ? s->inner : s->sandbox, prop, val, getter, setter,
                             flags);
}

static JSValue js_sandboxed_get(JSContext *ctx, JSValueConst obj, JSAtom prop, JSValueConst receiver)
{
    JSSandboxedGlobal *s = js_sandboxed(obj);
    JSObject *proto = JS_VALUE_GET_OBJ(obj)->shape->proto;
    int found = js_sandboxed_too_deep(ctx) ? -1 : JS_HasProperty(ctx, s->sandbox, prop);
    JSValue val;

    if (found > 0) {
        val = JS_GetProperty(ctx, s->sandbox, prop);
        if (JS_IsObject(val) && JS_VALUE_GET_OBJ(val) == JS_VALUE_GET_OBJ(s->sandbox))
            set_value(ctx, &val, js_dup(obj));
        return val;
    }
    if (!found && find_own_property1(JS_VALUE_GET_OBJ(s->inner), prop))
        return JS_GetProperty(ctx, s->inner, prop);
    if (found || !proto)
        return found ? JS_EXCEPTION : JS_UNINITIALIZED;
    JSValue parent = js_dup(JS_MKPTR(JS_TAG_OBJECT, proto));
    found = JS_HasProperty(ctx, parent, prop);
    val = found > 0 ? JS_GetPropertyInternal(ctx, parent, prop, receiver, false)
          : found   ? JS_EXCEPTION
                    : JS_UNINITIALIZED;
    JS_FreeValue(ctx, parent);
    return val;
}

static int js_sandboxed_set(JSContext *ctx, JSValueConst obj, JSAtom prop, JSValueConst val, JSValueConst receiver,
                            int flags)
{
    JSSandboxedGlobal *s = js_sandboxed(obj);
    int ret;

    if (js_sandboxed_too_deep(ctx) || JS_GetOwnProperty(ctx, NULL, s->sandbox, prop) < 0)
        return -1;
    if (!js_same_value(ctx, obj, receiver))
        return JS_SetPropertyInternal2(ctx, s->sandbox, prop, js_dup(val), receiver, flags);
    if (find_own_property1(JS_VALUE_GET_OBJ(s->inner), prop)) {
        ret = JS_SetPropertyInternal(ctx, s->inner, prop, js_dup(val), flags);
        if (ret <= 0)
            return ret;
    }
    return JS_SetPropertyInternal(ctx, s->sandbox, prop, js_dup(val), flags & ~JS_PROP_NO_ADD);
}

int JS_SetSandbox(JSContext *ctx, JSValueConst sandbox)
{
    static JSClassExoticMethods methods = {
        .get_own_property = js_sandboxed_get_own,
        .get_own_property_names = js_sandboxed_keys,
        .delete_property = js_sandboxed_delete,
        .define_own_property = js_sandboxed_define,
        .get_property = js_sandboxed_get,
        .set_property = js_sandboxed_set,
    };
    JSClassDef def = {"Object", js_sandboxed_finalizer, js_sandboxed_mark, NULL, &methods};
    JSClassID *id = &ctx->rt->sandboxed_global_class_id;
    JSSandboxedGlobal *s;
    JSValue front;

    if (!*id && JS_NewClass(ctx->rt, JS_NewClassID(ctx->rt, id), &def))
        return -1;
    s = js_malloc(ctx, sizeof(*s));
    front = s ? JS_NewObjectProtoClass(ctx, ctx->class_proto[JS_CLASS_OBJECT], *id) : JS_EXCEPTION;
    if (JS_IsException(front)) {
        js_free(ctx, s);
        return -1;
    }
    s->sandbox = js_dup(sandbox);
    s->inner = ctx->global_obj;
    JS_SetOpaque(front, s);
    ctx->global_obj = front;
    return JS_SetProperty(ctx, s->inner, JS_ATOM_globalThis, js_dup(front));
}

JSContext *JS_GetRealm(JSContext *ctx, JSValueConst func)
{
    return JS_GetFunctionRealm(ctx, func);
}
