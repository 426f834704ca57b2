/*
 * Records the frames of a stack trace, and the position of the last throw.
 *
 * The async frames are read from the promises when the error is created, so an await costs nothing more.
 */

/* An error that a bytecode instruction throws holds this in place of a trace until
   the interpreter, which alone knows the current pc, sees it. */
#define JS_STACK_DEFERRED(detail) JS_MKVAL(JS_TAG_CATCH_OFFSET, detail)

static bool js_is_stack_deferred(JSValueConst val)
{
    return JS_IsError(val) && JS_VALUE_GET_TAG(JS_VALUE_GET_OBJ(val)->u.object_data) == JS_TAG_CATCH_OFFSET;
}

static bool js_is_last_thrown(JSRuntime *rt, JSValueConst val)
{
    return JS_VALUE_GET_NORM_TAG(val) == JS_VALUE_GET_NORM_TAG(rt->throw_value) &&
           (!JS_VALUE_HAS_REF_COUNT(val) || JS_VALUE_GET_PTR(val) == JS_VALUE_GET_PTR(rt->throw_value));
}

static JSValue js_new_error_object(JSContext *ctx, JSValueConst proto)
{
    JSValue obj = JS_NewObjectProtoClass(ctx, proto, JS_CLASS_ERROR);

    if (!JS_IsException(obj) && js_set_stack_slot(ctx, obj, JS_STACK_DEFERRED(0)) < 0) {
        JS_FreeValue(ctx, obj);
        return JS_EXCEPTION;
    }
    /* the error that was last thrown is gone, and this one has its address */
    if (js_is_last_thrown(ctx->rt, obj))
        ctx->rt->throw_value = JS_UNINITIALIZED;
    return obj;
}

/* Completes an error from js_new_error_object(). Never throws. */
static void js_add_backtrace(JSContext *ctx, JSValueConst error, JSStackFrame *sf, JSValueConst below)
{
    JSValue pending = JS_GetException(ctx);

    if (js_is_stack_deferred(error))
        js_capture_stack(ctx, error, sf, below);
    JS_Throw(ctx, pending);
}

static void js_set_origin(JSContext *ctx, JSFunctionBytecode *b, JSAtom origin, bool is_eval_code, bool is_source_url)
{
    b->origin = JS_DupAtom(ctx, origin);
    b->is_eval_code = is_eval_code;
    b->has_source_url = is_source_url;
    for (int i = 0; i < b->cpool_count; i++) {
        if (JS_VALUE_GET_TAG(b->cpool[i]) == JS_TAG_FUNCTION_BYTECODE)
            js_set_origin(ctx, JS_VALUE_GET_PTR(b->cpool[i]), origin, is_eval_code, is_source_url);
    }
}

/* NULL for a native function, and for one without debug information. */
static JSFunctionBytecode *js_script_bytecode(JSValueConst func)
{
    JSFunctionBytecode *b = JS_GetFunctionBytecode(func);
    return b && b->filename ? b : NULL;
}

static JSFunctionBytecode *js_frame_bytecode(JSStackFrame *sf)
{
    return sf ? js_script_bytecode(sf->cur_func) : NULL;
}

static JSStackFrame *js_script_frame(JSRuntime *rt)
{
    JSStackFrame *sf = rt->current_stack_frame;
    while (sf && !js_frame_bytecode(sf))
        sf = sf->prev_frame;
    return sf;
}

static JSStackFrame *js_find_frame(JSStackFrame *sf, JSValueConst func)
{
    while (sf && JS_VALUE_GET_PTR(sf->cur_func) != JS_VALUE_GET_PTR(func))
        sf = sf->prev_frame;
    return sf;
}

/* Stack traces */

static void js_free_sites(JSRuntime *rt, JSStackTrace *trace)
{
    for (int i = 0; i < trace->count; i++) {
        JS_FreeValueRT(rt, trace->sites[i].func);
        JS_FreeValueRT(rt, trace->sites[i].this_val);
    }
    js_free_rt(rt, trace);
}

static void js_callsite_finalizer(JSRuntime *rt, JSValueConst val)
{
    js_free_sites(rt, JS_GetOpaque(val, JS_CLASS_CALL_SITE));
}

static void js_callsite_mark(JSRuntime *rt, JSValueConst val, JS_MarkFunc *mark_func)
{
    JSStackTrace *trace = JS_GetOpaque(val, JS_CLASS_CALL_SITE);

    for (int i = 0; i < trace->count; i++) {
        JS_MarkValue(rt, trace->sites[i].func, mark_func);
        JS_MarkValue(rt, trace->sites[i].this_val, mark_func);
    }
}

static void js_begin_trace(JSContext *ctx, DynBuf *buf, int expected)
{
    static const JSStackTrace empty;

    js_dbuf_init(ctx, buf);
    if (!dbuf_claim(buf, sizeof(empty) + expected * sizeof(JSCallSite)))
        dbuf_put(buf, (const uint8_t *)&empty, sizeof(empty));
}

static void js_add_site(DynBuf *buf, JSCallSite site)
{
    if (dbuf_error(buf) || dbuf_put(buf, (const uint8_t *)&site, sizeof(site)))
        return;
    js_dup(site.func);
    js_dup(site.this_val);
    ((JSStackTrace *)buf->buf)->count++;
}

/* Takes over what js_begin_trace() began. Without a prototype, it is a pending trace. */
static JSValue js_new_trace(JSContext *ctx, DynBuf *buf, JSValueConst proto)
{
    JSStackTrace *trace = (JSStackTrace *)buf->buf;
    JSValue obj;

    if (!trace)
        return JS_ThrowOutOfMemory(ctx);
    trace->is_pending = JS_IsNull(proto);
    obj = JS_NewObjectProtoClass(ctx, proto, JS_CLASS_CALL_SITE);
    if (JS_IsException(obj))
        js_free_sites(ctx->rt, trace);
    else
        JS_SetOpaqueInternal(obj, trace);
    return obj;
}

static JSCallSite js_frame_site(JSStackFrame *sf)
{
    JSFunctionBytecode *b = js_frame_bytecode(sf);

    return (JSCallSite){
        .func = sf->cur_func,
        .this_val = unsafe_unconst(sf->this_val),
        .pc = b && sf->cur_pc ? sf->cur_pc - b->byte_code_buf : 0,
        .is_constructor = sf->is_constructor,
        /* a script's or a module's body is not for calling */
        .is_strict = !b || b->is_strict_mode || b->func_name == JS_ATOM__eval_,
    };
}

/* Hides the engine's and the embedder's closures, and the functions that only pass a call on. */
static bool js_is_frame_shown(JSStackFrame *sf)
{
    JSObject *p = JS_VALUE_GET_OBJ(sf->cur_func);
    JSCFunctionType f;

    if (p->class_id != JS_CLASS_C_FUNCTION)
        return js_class_has_bytecode(p->class_id);
    if (p->u.cfunc.cproto == JS_CFUNC_generic && p->u.cfunc.magic == JS_CFUNC_MAGIC_HIDDEN)
        return false;
    f = p->u.cfunc.c_function;
    return f.generic != js_function_call && f.generic_magic != js_function_apply && f.generic != js_reflect_apply &&
           f.generic != js_reflect_construct && f.generic != js_call_function && f.generic != js_global_eval;
}

static JSAtom js_private_atom(JSRuntime *rt, JSAtom *patom)
{
    if (!*patom)
        *patom = __JS_NewAtomInit(rt, "", 0, JS_ATOM_TYPE_PRIVATE);
    return *patom;
}

/* Borrows a data property of the Error constructor. */
static JSValueConst js_peek_error_setting(JSContext *ctx, JSAtom *patom, const char *name)
{
    if (!JS_IsObject(ctx->error_ctor))
        return JS_UNDEFINED;
    if (!*patom)
        *patom = JS_NewAtom(ctx, name);
    return js_peek_own(JS_VALUE_GET_OBJ(ctx->error_ctor), *patom);
}

/* The promise that a resolve or reject function settles, or NULL. */
static JSPromiseData *js_promise_of_resolver(JSValueConst func)
{
    JSPromiseFunctionData *s =
        JS_GetOpaque(func, JS_CLASS_PROMISE_RESOLVE_FUNCTION) ?: JS_GetOpaque(func, JS_CLASS_PROMISE_REJECT_FUNCTION);
    return s ? JS_GetOpaque(s->promise, JS_CLASS_PROMISE) : NULL;
}

/* The promise that the async function or async generator in `sf` settles next, or NULL. */
static JSPromiseData *js_get_frame_promise(JSStackFrame *sf)
{
    JSAsyncGeneratorData *generator;

    if (!js_frame_bytecode(sf) || !sf->cur_gc_obj)
        return NULL;
    if (JS_GC_TYPE(sf->cur_gc_obj) == JS_GC_OBJ_TYPE_ASYNC_FUNCTION)
        return js_promise_of_resolver(((JSAsyncFunctionData *)sf->cur_gc_obj)->resolving_funcs[0]);
    generator = JS_GetOpaque(JS_MKPTR(JS_TAG_OBJECT, sf->cur_gc_obj), JS_CLASS_ASYNC_GENERATOR);
    if (!generator || list_empty(&generator->queue))
        return NULL;
    return JS_GetOpaque(list_entry(generator->queue.next, JSAsyncGeneratorRequest, link)->promise, JS_CLASS_PROMISE);
}

/* The frame that `handler` resumes after an await, or NULL. */
static JSStackFrame *js_get_awaiting_frame(JSValueConst handler)
{
    JSAsyncFunctionData *function = JS_GetOpaque(handler, JS_CLASS_ASYNC_FUNCTION_RESOLVE);
    JSCFunctionDataRecord *closure = JS_GetOpaque(handler, JS_CLASS_C_FUNCTION_DATA);

    if (closure && closure->func == js_async_generator_resolve_function) {
        JSAsyncGeneratorData *generator = JS_GetOpaque(closure->data[0], JS_CLASS_ASYNC_GENERATOR);
        return generator->state == JS_ASYNC_GENERATOR_STATE_EXECUTING ? &generator->func_state.frame : NULL;
    }
    return function && function->is_active ? &function->func_state.frame : NULL;
}

/* The closure through which Promise.all, allSettled or any waits for `promise`, whose only reaction it is, or NULL. */
static JSCFunctionDataRecord *js_get_combinator_element(JSPromiseData *promise)
{
    for (int is_rejection = 0; is_rejection < 2; is_rejection++) {
        struct list_head *link = promise->promise_reactions[is_rejection].next;
        JSCFunctionDataRecord *closure =
            JS_GetOpaque(list_entry(link, JSPromiseReactionData, link)->handler, JS_CLASS_C_FUNCTION_DATA);

        if (closure && closure->func == js_promise_all_resolve_element)
            return closure;
    }
    return NULL;
}

/* Adds the async functions that wait, one on the next, for `promise`. */
static void js_add_async_sites(JSContext *ctx, DynBuf *buf, JSPromiseData *promise, int room)
{
    /* the steps are counted because promises can wait for each other */
    for (int steps = 0; promise && room > 0 && steps < 256; steps++) {
        struct list_head *list = &promise->promise_reactions[0];
        JSCFunctionDataRecord *element;
        JSPromiseReactionData *rd;
        JSStackFrame *sf;

        if (promise->promise_state != JS_PROMISE_PENDING || list_empty(list) || list->next != list->prev)
            break;
        rd = list_entry(list->next, JSPromiseReactionData, link);
        if ((sf = js_get_awaiting_frame(rd->handler))) {
            JSCallSite site = js_frame_site(sf);
            site.is_async = site.is_strict = true;
            js_add_site(buf, site);
            room--;
            promise = js_get_frame_promise(sf);
        } else if ((element = js_get_combinator_element(promise))) {
            js_add_site(buf, (JSCallSite){
                                 .func = ctx->promise_ctor,
                                 .this_val = JS_UNDEFINED,
                                 .pc = JS_VALUE_GET_INT(element->data[1]),
                                 .is_strict = true,
                                 .is_async = true,
                                 .combinator = 1 + (element->magic & 3),
                             });
            room--;
            promise = js_promise_of_resolver(element->data[3]);
        } else if (!(promise = js_promise_of_resolver(rd->handler))) {
            promise = js_promise_of_resolver(rd->resolving_funcs[0]);
        }
    }
}

/* Whether `callee` is a static block and `sf` the initializer that runs it, which are one frame in V8. */
static bool js_runs_static_block(JSContext *ctx, JSStackFrame *sf, JSStackFrame *callee)
{
    JSFunctionBytecode *b = js_frame_bytecode(sf), *block = js_frame_bytecode(callee);

    return b && block && !b->arguments_allowed && b->func_name && b->func_name == block->func_name &&
           JS_IsFunction(ctx, sf->this_val) && js_same_value(ctx, sf->this_val, callee->this_val);
}

/* `promise` is that of an async function's frame that is left out above `sf`, or NULL. */
static JSValue js_collect_trace(JSContext *ctx, JSStackFrame *sf, int room, JSPromiseData *promise)
{
    JSJobEntry *job = ctx->rt->running_job;
    bool is_strict = false;
    DynBuf buf;

    js_begin_trace(ctx, &buf, min_int(room, 10));
    for (JSStackFrame *callee = NULL; sf && room > 0; callee = sf, sf = sf->prev_frame) {
        if (!js_is_frame_shown(sf) || js_runs_static_block(ctx, sf, callee))
            continue;
        JSFunctionBytecode *b = js_frame_bytecode(sf);
        JSCallSite site = js_frame_site(sf);
        is_strict |= b && b->is_strict_mode;
        site.is_strict |= is_strict;
        js_add_site(&buf, site);
        promise = js_get_frame_promise(sf) ?: promise;
        room--;
        if (b && b->backtrace_barrier)
            break;
    }
    /* a callback of `then` settles the promise that `then` returned */
    if (!sf && job && job->job_func == promise_reaction_job)
        promise = js_promise_of_resolver(job->argv[0]) ?: promise;
    js_add_async_sites(ctx, &buf, promise, room);
    return js_new_trace(ctx, &buf, JS_NULL);
}

/* Gives `obj` a stack that starts at `sf` or, if `below` is a function, at its caller. */
static int js_capture_stack(JSContext *ctx, JSValueConst obj, JSStackFrame *sf, JSValueConst below)
{
    JSValueConst limit = js_peek_error_setting(ctx, &ctx->rt->stack_trace_limit_atom, "stackTraceLimit");
    int room;

    if (!JS_IsNumber(limit))
        return js_set_stack_slot(ctx, obj, JS_UNDEFINED);
    JS_ToInt32Clamp(ctx, &room, limit, 0, INT32_MAX, 0);
    if (JS_IsFunction(ctx, below) && JS_GetClassID(below) != JS_CLASS_BOUND_FUNCTION && !JS_IsProxy(below) &&
        (sf = js_find_frame(sf, below)))
        return js_set_stack_slot(ctx, obj, js_collect_trace(ctx, sf->prev_frame, room, js_get_frame_promise(sf)));
    return js_set_stack_slot(ctx, obj, js_collect_trace(ctx, sf, room, NULL));
}

/* Called for every frame that an exception reaches; `sp` is its operand stack. */
static no_inline void js_note_exception(JSContext *ctx, JSStackFrame *sf, JSValue *sp)
{
    JSRuntime *rt = ctx->rt;
    JSFunctionBytecode *b = js_frame_bytecode(sf);
    const uint8_t *pc = sf->cur_pc;

    /* passing through a frame or a finally block does not count as a throw */
    if (b && pc > b->byte_code_buf &&
        (!js_is_last_thrown(rt, rt->current_exception) ||
         (pc[-1] == OP_throw && !(pc - b->byte_code_buf >= 6 && pc[-6] == OP_gosub)))) {
        JS_FreeAtomRT(rt, rt->throw_filename);
        rt->throw_value = rt->current_exception;
        rt->throw_filename = b->is_eval_code ? JS_ATOM_NULL : JS_DupAtom(ctx, b->filename);
        rt->throw_line_num = find_line_num(ctx, b, pc - b->byte_code_buf - 1, &rt->throw_col_num);
    }
    if (js_is_stack_deferred(rt->current_exception)) {
        if (b && pc > b->byte_code_buf)
            js_explain_instruction(ctx, b, pc - b->byte_code_buf, sp);
        js_add_backtrace(ctx, rt->current_exception, sf, JS_UNDEFINED);
    }
}

JSValue JS_GetThrowSite(JSContext *ctx, JSValueConst thrown)
{
    JSRuntime *rt = ctx->rt;

    if (JS_IsError(thrown) && rt->syntax_site_atom) {
        JSValueConst site = js_peek_own(JS_VALUE_GET_OBJ(thrown), rt->syntax_site_atom);
        if (JS_IsObject(site))
            return js_dup(site);
    }
    if (!rt->throw_filename || !js_is_last_thrown(rt, thrown))
        return JS_UNDEFINED;
    return js_new_throw_site(ctx, JS_AtomToString(ctx, rt->throw_filename), rt->throw_line_num, rt->throw_col_num, 1);
}
