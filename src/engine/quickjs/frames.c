/* The frame stack. A call from bytecode to bytecode uses no native stack and no C prologue. */

/* Reads a value field by field. Compilers would move both with one wide load, which stalls
   when they were just written one by one, or call memcpy() for a short loop. */
static force_inline JSValue js_load(const JSValue *p)
{
    JSValue v = *p;
#if defined(JS_NAN_BOXING) && JS_NAN_BOXING
    __asm__("" : "+r"(v));
#else
    __asm__("" : "+r"(v.tag));
#endif
    return v;
}

/* set_value() for hot paths */
static force_inline void js_store(JSRuntime *rt, JSValue *pval, JSValue new_val)
{
    JSValue old_val = *pval;
    *pval = js_load(&new_val);
    js_drop(rt, old_val);
}

/* There is one operand more than the code needs, for the getter of a property. */
static void js_set_frame_size(JSFunctionBytecode *b)
{
    size_t size = sizeof(JSStackFrame) + sizeof(JSVarRef *) * b->var_ref_count +
                  sizeof(JSValue) * (b->arg_count + b->var_count + b->stack_size + 1);
    b->frame_size = (size + JS_ARENA_ALIGN - 1) & -JS_ARENA_ALIGN;
}

static force_inline JSValue *js_frame_stack(JSStackFrame *sf)
{
    return sf->var_buf + sf->bytecode->var_count;
}

static inline JSValueConst js_frame_new_target(JSStackFrame *sf)
{
    return sf->new_target ? JS_MKPTR(JS_TAG_OBJECT, sf->new_target) : JS_UNDEFINED;
}

/* The errors that follow the body of a derived constructor belong to the realm of the code that called it. */
static JSContext *js_frame_caller_realm(JSStackFrame *sf)
{
    JSStackFrame *caller = sf->is_constructor && sf->prev_frame ? sf->prev_frame : sf;
    JSContext *realm = sf->bytecode->realm;

    return JS_GetFunctionRealm(realm, caller->cur_func) ?: realm;
}

/* Loads 'b' if need be, and makes sure that its frame fits into the current chunk. */
static no_inline int js_make_frame_room(JSContext *ctx, JSFunctionBytecode *b)
{
    JSRuntime *rt = ctx->rt;
    JSFrameChunk *chunk = rt->spare_frame_chunk;
    size_t size;

    if (!b->byte_code_buf && js_load_function(b))
        return -1;
    if (b->frame_size <= (size_t)(rt->frame_end - rt->frame_top))
        return 0;
    size = max_uint32(b->frame_size, JS_FRAME_CHUNK_SIZE);
    /* half the native limit already allows twice the depth that frames in C did */
    if (rt->stack_size && rt->frame_bytes + size > rt->stack_size / 2) {
        JS_ThrowStackOverflow(ctx);
        return -1;
    }
    if (chunk && size == JS_FRAME_CHUNK_SIZE)
        rt->spare_frame_chunk = NULL;
    else if (!(chunk = js_malloc(ctx, sizeof(*chunk) + size)))
        return -1;
    chunk->prev_start = rt->frame_start;
    chunk->prev_top = rt->frame_top;
    chunk->prev_end = rt->frame_end;
    chunk->size = size;
    rt->frame_bytes += size;
    rt->frame_start = rt->frame_top = chunk->frames;
    rt->frame_end = chunk->frames + size;
    return 0;
}

static no_inline void js_leave_frame_chunk(JSRuntime *rt)
{
    JSFrameChunk *chunk = container_of(rt->frame_start, JSFrameChunk, frames);

    rt->frame_start = chunk->prev_start;
    rt->frame_top = chunk->prev_top;
    rt->frame_end = chunk->prev_end;
    rt->frame_bytes -= chunk->size;
    if (!rt->spare_frame_chunk && chunk->size == JS_FRAME_CHUNK_SIZE)
        rt->spare_frame_chunk = chunk;
    else
        js_free_rt(rt, chunk);
}

/* js_call_c_function() for the commonest kinds, with all their arguments there. It checks no
   stack, as the interpreter did on entry. */
static no_inline JSValue js_call_generic(JSRuntime *rt, JSObject *func, JSValueConst this_val, int argc, JSValue *argv)
{
    JSContext *realm = func->u.cfunc.realm;
    JSStackFrame frame;
    JSValue result;

    frame.prev_frame = rt->current_stack_frame;
    frame.cur_func = JS_MKPTR(JS_TAG_OBJECT, func);
    frame.this_val = this_val;
    frame.arg_buf = argv;
    frame.arg_count = argc;
    frame.is_strict_mode = frame.is_constructor = false;
    rt->current_stack_frame = &frame;
    if (func->u.cfunc.cproto == JS_CFUNC_generic)
        result = func->u.cfunc.c_function.generic(realm, this_val, argc, vc(argv));
    else
        result = func->u.cfunc.c_function.generic_magic(realm, this_val, argc, vc(argv), func->u.cfunc.magic);
    rt->current_stack_frame = frame.prev_frame;
    return result;
}

/* Fills in a frame whose values start at 'slots'. With 'takes_args', it takes over the
   references of those arguments that have a name. */
static force_inline void js_init_frame(JSStackFrame *sf, JSValue *slots, JSObject *func, JSValueConst this_val,
                                       int argc, JSValue *argv, int operands_below, bool takes_args)
{
    JSFunctionBytecode *b = func->u.func.function_bytecode;
    JSValue *slot = slots, *end = slots + min_int(argc, b->arg_count), undefined = JS_UNDEFINED;
    JSValue *vars = slots + b->arg_count, *stack = vars + b->var_count;
    int var_ref_count = b->var_ref_count;

    sf->cur_func = JS_MKPTR(JS_TAG_OBJECT, func);
    sf->this_val = unsafe_unconst(this_val);
    sf->arg_buf = slots;
    sf->var_buf = vars;
    sf->cur_pc = b->byte_code_buf;
    sf->bytecode = b;
    sf->closure_refs = func->u.func.var_refs;
    sf->new_target = NULL;
    sf->argv = argv;
    sf->arg_count = argc;
    sf->var_ref_count = var_ref_count;
    sf->operands_below = operands_below;
    sf->owns_this = false;
    sf->is_strict_mode = b->is_strict_mode;
    sf->is_constructor = false;
    sf->cur_gc_obj = NULL;
    for (; slot < end; slot++, argv++)
        *slot = takes_args ? js_load(argv) : js_dup(js_load(argv));
    for (; slot < stack; slot++) {
        *slot = undefined;
        __asm__("" : "+r"(slot)); /* not worth unrolling */
    }
    if (unlikely(var_ref_count)) {
        sf->var_refs = (JSVarRef **)(stack + b->stack_size + 1);
        memset(sf->var_refs, 0, sizeof(JSVarRef *) * var_ref_count);
    }
}

/* Returns room for a frame of 'func', or NULL after throwing. */
static force_inline JSStackFrame *js_push_frame(JSRuntime *rt, JSContext *ctx, JSObject *func)
{
    JSFunctionBytecode *b = func->u.func.function_bytecode;
    JSStackFrame *sf;

    if (unlikely(js_poll_interrupts(ctx)) ||
        (unlikely(b->frame_size > (size_t)(rt->frame_end - rt->frame_top)) && js_make_frame_room(ctx, b)))
        return NULL;
    sf = (JSStackFrame *)rt->frame_top;
    rt->frame_top += b->frame_size;
    sf->prev_frame = rt->current_stack_frame;
    rt->current_stack_frame = sf;
    return sf;
}
