/* Instructions that create objects, closures and the implicit variables of a function. */

static no_inline int js_execute_push_this(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    if (sf->bytecode->is_strict_mode || JS_IsObject(sf->this_val))
        return js_set_result(sp, js_dup(sf->this_val));
    if (JS_IsNull(sf->this_val) || JS_IsUndefined(sf->this_val))
        return js_set_result(sp, js_dup(ctx->global_obj));
    return js_set_result(sp, JS_ToObject(ctx, sf->this_val));
}

static JSValue js_new_arguments(JSContext *ctx, JSStackFrame *sf, bool is_mapped)
{
    if (!is_mapped)
        return js_build_arguments(ctx, sf->arg_count, vc(sf->argv));
    return js_build_mapped_arguments(ctx, sf->arg_count, vc(sf->argv), sf,
                                     min_int(sf->arg_count, sf->bytecode->arg_count));
}

static no_inline int js_execute_get_arguments(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue *slot = &sf->arg_buf[operands[0]];

    if (JS_IsUndefined(*slot)) {
        JSFunctionBytecode *b = sf->bytecode;
        JSValue arguments = js_new_arguments(ctx, sf, !b->is_strict_mode && b->has_simple_parameter_list);
        if (unlikely(JS_IsException(arguments)))
            return -1;
        *slot = arguments;
    }
    *sp = js_dup(*slot);
    return 0;
}

static no_inline int js_execute_special_object(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSObject *home_object;

    switch (operands[0]) {
    case OP_SPECIAL_OBJECT_ARGUMENTS:
    case OP_SPECIAL_OBJECT_MAPPED_ARGUMENTS:
        return js_set_result(sp, js_new_arguments(ctx, sf, operands[0] == OP_SPECIAL_OBJECT_MAPPED_ARGUMENTS));
    case OP_SPECIAL_OBJECT_THIS_FUNC:
        return js_set_result(sp, js_dup(sf->cur_func));
    case OP_SPECIAL_OBJECT_NEW_TARGET:
        return js_set_result(sp, js_dup(js_frame_new_target(sf)));
    case OP_SPECIAL_OBJECT_HOME_OBJECT:
        home_object = JS_VALUE_GET_OBJ(sf->cur_func)->u.func.home_object;
        return js_set_result(sp, home_object ? js_dup(JS_MKPTR(JS_TAG_OBJECT, home_object)) : JS_UNDEFINED);
    case OP_SPECIAL_OBJECT_VAR_OBJECT:
    case OP_SPECIAL_OBJECT_NULL_PROTO:
        return js_set_result(sp, JS_NewObjectProto(ctx, JS_NULL));
    case OP_SPECIAL_OBJECT_IMPORT_META:
        return js_set_result(sp, js_import_meta(ctx));
    case OP_SPECIAL_OBJECT_STRICT_MODE:
    case OP_SPECIAL_OBJECT_SLOPPY_MODE:
        sf->is_strict_mode = operands[0] == OP_SPECIAL_OBJECT_STRICT_MODE;
        return js_set_result(sp, JS_UNDEFINED);
    default:
        abort();
    }
}

static no_inline int js_execute_rest(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    int first = min_int(get_u16(operands), sf->arg_count), count = sf->arg_count - first;

    return js_set_result(sp, js_create_array(ctx, count, count ? vc(&sf->argv[first]) : NULL));
}

static no_inline int js_execute_fclosure(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_set_result(sp, js_closure(ctx, js_dup(sf->bytecode->cpool[get_u32(operands)]), sf->closure_refs, sf));
}

static no_inline int js_execute_fclosure8(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_set_result(sp, js_closure(ctx, js_dup(sf->bytecode->cpool[operands[0]]), sf->closure_refs, sf));
}

static no_inline int js_execute_object(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_set_result(sp, JS_NewObject(ctx));
}

static no_inline int js_execute_object_sized(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_set_result(sp, js_new_object_sized(ctx, operands[0]));
}

/* The operand is the number of elements, which the caller pops in addition to the stack effect. */
static no_inline int js_execute_array_from(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    int count = get_u16(operands);
    JSValue array = JS_NewArrayFrom(ctx, count, sp - count);

    if (unlikely(JS_IsException(array))) {
        while (count)
            sp[-count--] = JS_UNDEFINED;
        return -1;
    }
    sp[-count] = array;
    return 0;
}

static no_inline int js_execute_regexp(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue bytecode = js_take_operand(&sp[-1]);

    return js_set_result(&sp[-2], js_regexp_constructor_internal(ctx, JS_UNDEFINED, sp[-2], bytecode));
}

static no_inline int js_execute_define_field(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_to_status(JS_DefinePropertyValue(ctx, sp[-2], get_u32(operands), js_take_operand(&sp[-1]),
                                               JS_PROP_C_W_E | JS_PROP_THROW));
}

static no_inline int js_execute_define_array_el(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_to_status(JS_DefinePropertyValueValue(ctx, sp[-3], js_dup(sp[-2]), js_take_operand(&sp[-1]),
                                                    JS_PROP_C_W_E | JS_PROP_THROW));
}

/* array index iterable -> array index */
static no_inline int js_execute_append(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_free_operands(ctx, sp, 1, js_append_enumerate(ctx, sp));
}

/* The operand holds the depths on the stack of the target (2 bits), the source (3) and the excluded keys (3). */
static no_inline int js_execute_copy_data_properties(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    int depths = operands[0];

    return js_to_status(
        JS_CopyDataProperties(ctx, sp[-1 - (depths & 3)], sp[-1 - ((depths >> 2) & 7)], sp[-1 - (depths >> 5)], false));
}

static no_inline int js_execute_set_proto(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    bool is_prototype = JS_IsObject(sp[-1]) || JS_IsNull(sp[-1]);

    return js_free_operands(ctx, sp, 1, is_prototype ? JS_SetPrototypeInternal(ctx, sp[-2], sp[-1], true) : 0);
}

static no_inline int js_execute_set_name(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_to_status(JS_DefineObjectName(ctx, sp[-1], get_u32(operands), JS_PROP_CONFIGURABLE));
}

static no_inline int js_execute_set_name_computed(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_to_status(JS_DefineObjectNameComputed(ctx, sp[-1], sp[-2], JS_PROP_CONFIGURABLE));
}
