/* Instructions that define classes and methods, and those of constructors, private members and `super`. */

static no_inline int js_execute_define_class(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    bool is_computed = operands[-1] == OP_define_class_computed;

    return js_to_status(js_op_define_class(ctx, sp, get_u32(operands), operands[4], sf->closure_refs, sf, is_computed));
}

static int js_define_method(JSContext *ctx, JSValueConst object, JSAtom name, JSValue function, int method_flags)
{
    int flags = JS_PROP_HAS_CONFIGURABLE | JS_PROP_CONFIGURABLE | JS_PROP_HAS_ENUMERABLE | JS_PROP_THROW;
    JSValueConst value = JS_UNDEFINED, getter = JS_UNDEFINED, setter = JS_UNDEFINED;

    if (method_flags & OP_DEFINE_METHOD_ENUMERABLE)
        flags |= JS_PROP_ENUMERABLE;
    switch (method_flags & ~OP_DEFINE_METHOD_ENUMERABLE) {
    case OP_DEFINE_METHOD_METHOD:
        value = function;
        flags |= JS_PROP_HAS_VALUE | JS_PROP_HAS_WRITABLE | JS_PROP_WRITABLE;
        break;
    case OP_DEFINE_METHOD_GETTER:
        getter = function;
        flags |= JS_PROP_HAS_GET;
        break;
    default:
        setter = function;
        flags |= JS_PROP_HAS_SET;
    }
    if (js_method_set_properties(ctx, function, name, flags, object) < 0)
        return -1;
    return JS_DefineProperty(ctx, object, name, value, getter, setter, flags);
}

static no_inline int js_execute_define_method(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_free_operands(ctx, sp, 1, js_define_method(ctx, sp[-2], get_u32(operands), sp[-1], operands[4]));
}

static no_inline int js_execute_define_method_computed(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSAtom name = JS_ValueToAtom(ctx, sp[-2]);
    int result = name ? js_define_method(ctx, sp[-3], name, sp[-1], operands[0]) : -1;

    JS_FreeAtom(ctx, name);
    return js_free_operands(ctx, sp, 2, result);
}

static no_inline int js_execute_set_home_object(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    js_method_set_home_object(ctx, sp[-1], sp[-2]);
    return 0;
}

static no_inline int js_execute_check_ctor(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    if (likely(sf->new_target))
        return 0;
    JS_ThrowTypeError(ctx, "class constructors must be invoked with 'new'");
    return -1;
}

/* The body of a derived class's default constructor. */
static no_inline int js_execute_init_ctor(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue parent, result;

    if (js_execute_check_ctor(ctx, sf, sp, operands))
        return -1;
    parent = JS_GetPrototype(ctx, sf->cur_func);
    if (JS_IsException(parent))
        return -1;
    result = JS_CallConstructor2(ctx, parent, js_frame_new_target(sf), sf->arg_count, vc(sf->argv));
    js_drop(ctx->rt, parent);
    return js_set_result(sp, result);
}

/* Pushes whether a derived constructor returns `this` in place of the operand. */
static no_inline int js_execute_check_ctor_return(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    if (JS_IsObject(sp[-1]) || JS_IsUndefined(sp[-1]))
        return js_set_result(sp, js_bool(JS_IsUndefined(sp[-1])));
    JS_ThrowTypeError(js_frame_caller_realm(sf), "derived class constructor must return an object or undefined");
    return -1;
}

static no_inline int js_execute_private_symbol(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_set_result(sp, JS_NewSymbolFromAtom(ctx, get_u32(operands), JS_ATOM_TYPE_PRIVATE));
}

static no_inline int js_execute_add_brand(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_free_operands(ctx, sp, 2, JS_AddBrand(ctx, sp[-2], sp[-1]));
}

static no_inline int js_execute_check_brand(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    int has_brand = JS_CheckBrand(ctx, sp[-2], sp[-1]);

    if (!has_brand)
        JS_ThrowTypeError(ctx, "invalid brand on object");
    return has_brand > 0 ? 0 : -1;
}

/* object name value -> object */
static no_inline int js_execute_define_private_field(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_free_operands(ctx, sp - 1, 1, JS_DefinePrivateField(ctx, sp[-3], sp[-2], js_take_operand(&sp[-1])));
}

static no_inline int js_execute_get_private_field(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_replace_operands(ctx, sp, 2, JS_GetPrivateField(ctx, sp[-2], sp[-1]));
}

/* object value name -> */
static no_inline int js_execute_put_private_field(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_free_operands(ctx, sp, 3, JS_SetPrivateField(ctx, sp[-3], sp[-1], js_take_operand(&sp[-2])));
}

static no_inline int js_execute_private_in(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_operator_private_in(ctx, sp);
}

static no_inline int js_execute_get_super(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_replace_operands(ctx, sp, 1, JS_GetPrototype(ctx, sp[-1]));
}

/* this object key -> value */
static no_inline int js_execute_get_super_value(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue value = JS_IsObject(sp[-2]) ? js_peek_element(ctx, sp[-2], sp[-1]) : JS_UNINITIALIZED;

    if (JS_IsUninitialized(value)) {
        JSAtom key = JS_ValueToAtom(ctx, sp[-1]);
        value = key ? JS_GetPropertyInternal(ctx, sp[-2], key, sp[-3], false) : JS_EXCEPTION;
        JS_FreeAtom(ctx, key);
    }
    return js_replace_operands(ctx, sp, 3, value);
}

/* this object key value -> */
static no_inline int js_execute_put_super_value(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSAtom key;
    int result;

    if (!JS_IsObject(sp[-3])) {
        JS_ThrowTypeErrorNotAnObject(ctx);
        return -1;
    }
    key = JS_ValueToAtom(ctx, sp[-2]);
    if (unlikely(!key))
        return -1;
    result = JS_SetPropertyInternal2(ctx, sp[-3], key, js_take_operand(&sp[-1]), sp[-4], JS_PROP_THROW_STRICT);
    JS_FreeAtom(ctx, key);
    return js_free_operands(ctx, sp - 1, 3, result);
}
