/* Calls from C into functions and constructors, and the frames of coroutines. */

static force_inline JSValue js_call_bytecode(JSContext *ctx, JSObject *func, JSValueConst this_obj,
                                             JSObject *new_target, int argc, JSValueConst *argv)
{
    JSStackFrame *sf;

    if (js_check_stack_overflow(ctx->rt, 0))
        return JS_ThrowStackOverflow(ctx);
    sf = js_push_frame(ctx->rt, ctx, func);
    if (unlikely(!sf))
        return JS_EXCEPTION;
    js_init_frame(sf, (JSValue *)(sf + 1), func, this_obj, argc, (JSValue *)argv, JS_FRAME_FROM_C, false);
    sf->new_target = new_target;
    sf->is_constructor = new_target != NULL;
    return js_run_frame(ctx, js_frame_stack(sf), false);
}

JSValue JS_Call(JSContext *ctx, JSValueConst func_obj, JSValueConst this_obj, int argc, JSValueConst *argv)
{
    JSObject *p = JS_VALUE_GET_OBJ(func_obj);
    JSClassCall *call_func;

    if (unlikely(JS_VALUE_GET_TAG(func_obj) != JS_TAG_OBJECT))
        return JS_ThrowTypeErrorNotAFunction(ctx);
    if (likely(p->class_id == JS_CLASS_BYTECODE_FUNCTION))
        return js_call_bytecode(ctx, p, this_obj, NULL, argc, argv);
    if (js_poll_interrupts(ctx))
        return JS_EXCEPTION;
    call_func = ctx->rt->class_array[p->class_id].call;
    if (!call_func)
        return JS_ThrowTypeErrorNotAFunction(ctx);
    return call_func(ctx, func_obj, this_obj, argc, argv, 0);
}

JSValue JS_CallConstructor2(JSContext *ctx, JSValueConst func_obj, JSValueConst new_target, int argc,
                            JSValueConst *argv)
{
    JSValue obj = JS_UNDEFINED, ret;
    JSObject *p;

    if (js_poll_interrupts(ctx))
        return JS_EXCEPTION;
    if (unlikely(JS_VALUE_GET_TAG(func_obj) != JS_TAG_OBJECT))
        goto not_a_function;
    p = JS_VALUE_GET_OBJ(func_obj);
    if (unlikely(!p->is_constructor))
        return JS_ThrowTypeErrorNotAConstructor(ctx, func_obj);
    if (unlikely(p->class_id != JS_CLASS_BYTECODE_FUNCTION)) {
        JSClassCall *call_func;
        call_func = ctx->rt->class_array[p->class_id].call;
        if (!call_func) {
        not_a_function:
            return JS_ThrowTypeErrorNotAFunction(ctx);
        }
        return call_func(ctx, func_obj, new_target, argc, argv, JS_CALL_FLAG_CONSTRUCTOR);
    }

    if (!p->u.func.function_bytecode->is_derived_class_constructor) {
        /* legacy constructor behavior */
        obj = js_create_from_ctor(ctx, new_target, JS_CLASS_OBJECT);
        if (JS_IsException(obj))
            return JS_EXCEPTION;
    }
    ret = js_call_bytecode(ctx, p, obj, object_or_null(new_target), argc, argv);
    if (JS_IsObject(ret) || JS_IsException(ret) || JS_IsUndefined(obj)) {
        JS_FreeValue(ctx, obj);
        return ret;
    }
    JS_FreeValue(ctx, ret);
    return obj;
}

/* JSAsyncFunctionState (used by generator and async functions) */
static __exception int async_func_init(JSContext *ctx, JSAsyncFunctionState *s, JSValueConst func_obj,
                                       JSValueConst this_obj, int argc, JSValueConst *argv)
{
    JSObject *p;
    JSFunctionBytecode *b;
    JSStackFrame *sf;
    JSValue *values;
    int i, copy_count;

    sf = &s->frame;
    p = JS_VALUE_GET_OBJ(func_obj);
    b = p->u.func.function_bytecode;
    if (unlikely(!b->byte_code_buf) && js_load_function(b))
        return -1;
    /* if some arguments have no name, a copy of all comes first */
    copy_count = argc > b->arg_count ? argc : 0;
    values = js_malloc(ctx, sizeof(JSValue) * copy_count + b->frame_size - sizeof(*sf));
    if (!values)
        return -1;
    for (i = 0; i < copy_count; i++)
        values[i] = js_dup(argv[i]);
    /* cur_gc_obj is set by the caller once the owning coroutine GC object exists */
    js_init_frame(sf, values + copy_count, p, this_obj, argc, (JSValue *)argv, JS_FRAME_COROUTINE, false);
    sf->argv = values;
    sf->cur_sp = js_frame_stack(sf);
    js_dup(func_obj);
    s->this_val = js_dup(this_obj);
    return 0;
}

static JSValue async_func_resume(JSContext *ctx, JSAsyncFunctionState *s)
{
    JSStackFrame *sf = &s->frame;
    JSValue *sp = sf->cur_sp;

    if (js_check_stack_overflow(ctx->rt, 0))
        return JS_ThrowStackOverflow(ctx);
    if (js_poll_interrupts(ctx))
        return JS_EXCEPTION;
    sf->cur_sp = NULL; /* cur_sp is NULL if the function is running */
    sf->prev_frame = ctx->rt->current_stack_frame;
    ctx->rt->current_stack_frame = sf;
    return js_run_frame(ctx, sp, s->throw_flag);
}

static JSValue *build_arg_list(JSContext *ctx, uint32_t *plen, JSValueConst array_arg)
{
    int64_t len64;
    uint32_t len, i;
    JSValue *tab, ret;
    JSObject *p;

    if (JS_VALUE_GET_TAG(array_arg) != JS_TAG_OBJECT) {
        JS_ThrowTypeError(ctx, "CreateListFromArrayLike called on non-object");
        return NULL;
    }
    if (js_get_length64(ctx, &len64, array_arg))
        return NULL;
    if (len64 > JS_MAX_APPLIED_ARGUMENTS) {
        JS_ThrowStackOverflow(ctx);
        return NULL;
    }
    len = len64;
    /* avoid allocating 0 bytes */
    tab = js_mallocz(ctx, sizeof(tab[0]) * max_uint32(1, len));
    if (!tab)
        return NULL;
    p = JS_VALUE_GET_OBJ(array_arg);
    if ((p->class_id == JS_CLASS_ARRAY || p->class_id == JS_CLASS_ARGUMENTS) && p->fast_array &&
        len == p->u.array.count) {
        for (i = 0; i < len; i++) {
            tab[i] = js_dup(p->u.array.u.values[i]);
        }
    } else {
        for (i = 0; i < len; i++) {
            ret = JS_GetPropertyUint32(ctx, array_arg, i);
            if (JS_IsException(ret)) {
                free_arg_list(ctx, tab, i);
                return NULL;
            }
            tab[i] = ret;
        }
    }
    *plen = len;
    return tab;
}
