/* Calls from bytecode: entering and leaving a frame, native callees, and the rarer call instructions. */

/* A call whose operands are on the caller's stack. */
typedef struct JSCall {
    JSObject *callee;
    JSValueConst this_val;
    JSValue *argv;
    int argc;
    int operands_below; /* how many operands under argv belong to the call, such as the function and `this` */
} JSCall;

/* Pushes the frame of a bytecode function, which takes the named arguments over. Returns NULL on an exception. */
static force_inline JSStackFrame *js_enter_function(JSRuntime *rt, JSContext *ctx, const JSCall *call)
{
    JSStackFrame *sf = js_push_frame(rt, ctx, call->callee);

    if (likely(sf))
        js_init_frame(sf, (JSValue *)(sf + 1), call->callee, call->this_val, call->argc, call->argv,
                      call->operands_below, true);
    return sf;
}

/* The same for `new`, whose new.target is the operand under argv. */
static force_inline JSStackFrame *js_enter_constructor(JSRuntime *rt, JSContext *ctx, JSCall *call)
{
    JSValue instance = JS_UNDEFINED;
    JSStackFrame *sf;

    if (!call->callee->u.func.function_bytecode->is_derived_class_constructor) {
        instance = js_create_from_ctor(ctx, call->argv[-1], JS_CLASS_OBJECT);
        if (unlikely(JS_IsException(instance)))
            return NULL;
    }
    call->this_val = instance;
    sf = js_enter_function(rt, ctx, call);
    if (unlikely(!sf)) {
        js_drop(rt, instance);
        return NULL;
    }
    sf->new_target = JS_VALUE_GET_OBJ(call->argv[-1]);
    sf->is_constructor = true;
    sf->owns_this = JS_IsObject(instance);
    return sf;
}

/* Frees the values of the current frame `sf`, which end at `sp`, and pops it. A constructor's `result` may become its
   instance. Returns the caller's end of stack without the call's operands, or NULL if the caller is C. */
static force_inline JSValue *js_leave_function(JSRuntime *rt, JSStackFrame *sf, JSValue *sp, JSValue *result)
{
    int operands_below;

    if (unlikely(sf->var_ref_count != 0))
        close_var_refs(rt, sf);
    while (sp > (JSValue *)(sf + 1))
        js_drop(rt, *--sp);
    operands_below = sf->operands_below;
    if (likely(operands_below != JS_FRAME_FROM_C)) {
        sp = sf->argv;
        for (int i = sf->bytecode->arg_count; unlikely(i < sf->arg_count); i++)
            js_drop(rt, sp[i]);
        if (unlikely(sf->owns_this)) {
            if (JS_IsObject(*result) || JS_IsException(*result)) {
                js_drop(rt, sf->this_val);
            } else {
                js_drop(rt, *result);
                *result = sf->this_val;
            }
        }
    }
    rt->frame_top = (uint8_t *)sf;
    rt->current_stack_frame = sf->prev_frame;
    if (unlikely(rt->frame_top == rt->frame_start))
        js_leave_frame_chunk(rt);
    if (unlikely(operands_below == JS_FRAME_FROM_C))
        return NULL;
    do {
        js_drop(rt, *--sp);
    } while (--operands_below);
    if (!sp)
        __builtin_unreachable();
    return sp;
}

/* Turns a call of Function.prototype.call, or of a function bound without arguments, into one of its target, which
   then needs no native frame. Returns whether it did. */
static force_inline bool js_forward_call(JSContext *ctx, JSCall *call)
{
    JSObject *callee = call->callee;

    if (likely(callee->class_id == JS_CLASS_C_FUNCTION)) {
        if (likely(callee->u.cfunc.c_function.generic != js_function_call) || !call->argc || call->operands_below > 2 ||
            !JS_IsFunction(ctx, call->this_val))
            return false;
        call->callee = JS_VALUE_GET_OBJ(call->this_val);
        call->this_val = *call->argv++;
        call->argc--;
        call->operands_below++;
        return true;
    }
    if (callee->class_id != JS_CLASS_BOUND_FUNCTION || callee->u.bound_function->argc)
        return false;
    call->this_val = callee->u.bound_function->this_val;
    call->callee = JS_VALUE_GET_OBJ(callee->u.bound_function->func_obj);
    return true;
}

/* Calls any object but a bytecode function, and leaves the operands to the caller. */
static force_inline JSValue js_call_native(JSRuntime *rt, JSContext *ctx, const JSCall *call)
{
    JSObject *callee = call->callee;
    JSValueConst this_val = call->this_val;
    JSValue *argv = call->argv;

    if (unlikely(callee->class_id != JS_CLASS_C_FUNCTION))
        return JS_Call(ctx, JS_MKPTR(JS_TAG_OBJECT, callee), this_val, call->argc, vc(argv));
    if (callee->u.cfunc.c_function.generic == js_string_charCodeAt && call->argc == 1 &&
        JS_VALUE_GET_TAG(this_val) == JS_TAG_STRING && JS_VALUE_GET_TAG(*argv) == JS_TAG_INT &&
        (uint32_t)JS_VALUE_GET_INT(*argv) < JS_VALUE_GET_STRING(this_val)->len)
        return js_int32(string_get(JS_VALUE_GET_STRING(this_val), JS_VALUE_GET_INT(*argv)));
    if (callee->u.cfunc.c_function.generic_magic == js_array_push && call->argc == 1 && !callee->u.cfunc.magic &&
        js_push_in_place(ctx, this_val, js_load(argv)))
        return js_int32(JS_VALUE_GET_OBJ(this_val)->u.array.count);
    if (likely(callee->u.cfunc.cproto <= JS_CFUNC_generic_magic && call->argc >= callee->u.cfunc.length))
        return js_call_generic(rt, callee, this_val, call->argc, argv);
    return js_call_c_function(ctx, JS_MKPTR(JS_TAG_OBJECT, callee), this_val, call->argc, vc(argv), 0);
}

static no_inline int js_execute_apply(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_replace_operands(ctx, sp, 3, js_function_apply(ctx, sp[-3], 2, vc(&sp[-2]), get_u16(operands)));
}

/* Calls what is named `eval`: a direct eval, if it is the realm's own. */
static JSValue js_call_eval(JSContext *ctx, JSValueConst function, int argc, JSValue *argv, int scope_operand)
{
    if (!js_same_value(ctx, function, ctx->eval_obj))
        return JS_Call(ctx, function, JS_UNDEFINED, argc, vc(argv));
    return JS_EvalObject(ctx, JS_UNDEFINED, argc ? argv[0] : JS_UNDEFINED, JS_EVAL_TYPE_DIRECT,
                         eval_scope_operand_decode(scope_operand));
}

/* The first operand is the number of arguments, which the caller pops in addition to the stack effect. */
static no_inline int js_execute_eval(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    int argc = get_u16(operands);

    return js_replace_operands(ctx, sp, argc + 1,
                               js_call_eval(ctx, sp[-argc - 1], argc, sp - argc, get_u16(operands + 2)));
}

static no_inline int js_execute_apply_eval(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    uint32_t argc;
    JSValue *argv = build_arg_list(ctx, &argc, sp[-1]), result;

    if (!argv)
        return -1;
    result = js_call_eval(ctx, sp[-2], argc, argv, get_u16(operands));
    free_arg_list(ctx, argv, argc);
    return js_replace_operands(ctx, sp, 2, result);
}

static no_inline int js_execute_import(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_replace_operands(ctx, sp, 2, js_dynamic_import(ctx, sp[-2], sp[-1]));
}
