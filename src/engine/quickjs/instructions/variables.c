/* Instructions for global variables, for references to variables, and for `with`. */

static no_inline int js_execute_get_var(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    operands[4] = shape_find(JS_VALUE_GET_OBJ(ctx->global_obj)->shape, get_u32(operands)) - 1;
    return js_set_result(sp, JS_GetGlobalVar(ctx, get_u32(operands), true));
}

static no_inline int js_execute_get_var_undef(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_set_result(sp, JS_GetGlobalVar(ctx, get_u32(operands), false));
}

static no_inline int js_execute_put_var(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    bool is_initialization = operands[-1] == OP_put_var_init;

    return js_to_status(JS_SetGlobalVar(ctx, get_u32(operands), js_take_operand(&sp[-1]), is_initialization));
}

static no_inline int js_execute_check_define_var(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return JS_CheckDefineGlobalVar(ctx, get_u32(operands), operands[4]);
}

static no_inline int js_execute_define_var(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return JS_DefineGlobalVar(ctx, get_u32(operands), operands[4]);
}

static no_inline int js_execute_define_func(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_free_operands(ctx, sp, 1, JS_DefineGlobalFunction(ctx, get_u32(operands), sp[-1], operands[4]));
}

static no_inline int js_execute_delete_var(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    int is_deleted = JS_DeleteGlobalVar(ctx, get_u32(operands));

    return js_set_result(sp, is_deleted < 0 ? JS_EXCEPTION : js_bool(is_deleted));
}

static no_inline int js_execute_close_loc(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    close_lexical_var(ctx, sf->bytecode, sf, get_u16(operands));
    return 0;
}

/* Throws for a local variable that is used before its declaration, or for a second call of super(). */
static no_inline void js_throw_initialization_error(JSStackFrame *sf, int index)
{
    if (JS_IsUninitialized(sf->var_buf[index]))
        JS_ThrowReferenceErrorUninitialized2(js_frame_caller_realm(sf), sf->bytecode, index, false);
    else
        JS_ThrowReferenceError(js_frame_caller_realm(sf), "'this' can be initialized only once");
}

/* Also for make_arg_ref and make_var_ref_ref. A reference is an object with the variable as its property, and a name.
 */
static no_inline int js_execute_make_loc_ref(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue holder = JS_NewObjectProto(ctx, JS_NULL);
    JSAtom name = get_u32(operands);
    int index = get_u16(operands + 4);
    JSVarRef *var_ref;
    JSProperty *property;
    bool is_const;

    if (unlikely(JS_IsException(holder)))
        return -1;
    if (operands[-1] == OP_make_var_ref_ref) {
        JSClosureVar *variable = &sf->bytecode->closure_var[index];
        is_const = variable->is_const || variable->var_kind == JS_VAR_FUNCTION_NAME;
        var_ref = sf->closure_refs[index];
        JS_REF_COUNT(var_ref)++;
    } else {
        bool is_argument = operands[-1] == OP_make_arg_ref;
        JSVarDef *variable = &sf->bytecode->vardefs[index + (is_argument ? 0 : sf->bytecode->arg_count)];
        is_const = variable->is_const || variable->var_kind == JS_VAR_FUNCTION_NAME;
        var_ref = get_var_ref(ctx, sf, index, is_argument);
    }
    int flags = JS_PROP_VARREF | (is_const ? 0 : JS_PROP_WRITABLE);
    property = var_ref ? add_property(ctx, JS_VALUE_GET_OBJ(holder), name, flags) : NULL;
    if (unlikely(!property)) {
        free_var_ref(ctx->rt, var_ref);
        JS_FreeValue(ctx, holder);
        return -1;
    }
    property->u.var_ref = var_ref;
    sp[0] = holder;
    sp[1] = JS_AtomToValue(ctx, name);
    return 0;
}

static no_inline int js_execute_make_var_ref(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    /* A lexical variable is checked when the reference is used. */
    if (!find_own_property1(JS_VALUE_GET_OBJ(ctx->global_var_obj), get_u32(operands)))
        return JS_GetGlobalVarRef(ctx, get_u32(operands), sp);
    sp[0] = js_dup(ctx->global_var_obj);
    sp[1] = JS_AtomToValue(ctx, get_u32(operands));
    return 0;
}

static int js_throw_unresolvable(JSContext *ctx, JSValueConst name)
{
    JSAtom atom = JS_ValueToAtom(ctx, name);

    if (atom)
        JS_ThrowReferenceErrorNotDefined(ctx, atom);
    JS_FreeAtom(ctx, atom);
    return -1;
}

/* Throws if `reference`, an object and a name, denotes a variable that is uninitialized, or a constant to be stored. */
static int js_check_variable_reference(JSContext *ctx, const JSValue *reference, bool is_store)
{
    JSObject *object = JS_VALUE_GET_OBJ(reference[0]);
    JSShapeProperty *descriptor;
    JSProperty *property;
    JSAtom name;

    if (object->class_id != JS_CLASS_OBJECT || !(name = JS_ValueToAtom(ctx, reference[1])))
        return 0;
    descriptor = find_own_property(&property, object, name);
    JS_FreeAtom(ctx, name); /* the shape keeps it, if it was found */
    bool is_local = descriptor && (descriptor->flags & JS_PROP_TMASK) == JS_PROP_VARREF;
    if (!is_local && !(descriptor && object == JS_VALUE_GET_OBJ(ctx->global_var_obj)))
        return 0;
    if (JS_IsUninitialized(is_local ? *property->u.var_ref->pvalue : property->u.value))
        JS_ThrowReferenceErrorUninitialized(ctx, name);
    else if (is_store && !(descriptor->flags & JS_PROP_WRITABLE))
        JS_ThrowTypeError(ctx, "Assignment to constant variable.");
    else
        return 0;
    return -1;
}

/* object name -> object name value */
static no_inline int js_execute_get_ref_value(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    if (unlikely(JS_IsUndefined(sp[-2])))
        return js_throw_unresolvable(ctx, sp[-1]);
    if (js_check_variable_reference(ctx, sp - 2, false))
        return -1;
    return js_set_result(sp, JS_GetPropertyValue(ctx, sp[-2], js_dup(sp[-1])));
}

/* object name value -> */
static no_inline int js_execute_put_ref_value(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    int flags = JS_PROP_THROW_STRICT | (sf->is_strict_mode ? JS_PROP_NO_ADD : 0);

    if (unlikely(JS_IsUndefined(sp[-3]))) {
        if (sf->is_strict_mode)
            return js_throw_unresolvable(ctx, sp[-2]);
        sp[-3] = js_dup(ctx->global_obj);
    } else if (sf->is_strict_mode) {
        /* The right-hand side may have deleted the binding, which an exotic prototype hides from JS_PROP_NO_ADD. */
        JSAtom name = JS_ValueToAtom(ctx, sp[-2]);
        int exists = name == JS_ATOM_NULL ? -1 : JS_HasProperty(ctx, sp[-3], name);
        JS_FreeAtom(ctx, name);
        if (exists <= 0)
            return exists < 0 ? -1 : js_throw_unresolvable(ctx, sp[-2]);
    }
    if (js_check_variable_reference(ctx, sp - 3, true))
        return -1;
    return js_free_operands(
        ctx, sp - 2, 1, JS_SetPropertyValue(ctx, sp[-3], js_take_operand(&sp[-2]), js_take_operand(&sp[-1]), flags));
}

/* Returns whether the object of a with_* instruction binds the name, or -1. If so, the instruction jumps. */
static no_inline int js_has_with_binding(JSContext *ctx, JSValueConst object, const uint8_t *operands)
{
    int result = JS_HasProperty(ctx, object, get_u32(operands));
    bool is_with_statement = operands[8];

    if (result <= 0 || !is_with_statement)
        return result;
    result = js_has_unscopable(ctx, object, get_u32(operands));
    return result < 0 ? -1 : !result;
}

/* A getter of Symbol.unscopables may have deleted the binding. */
static JSValue js_get_with_binding(JSContext *ctx, JSStackFrame *sf, JSValueConst object, JSAtom name)
{
    int exists = JS_HasProperty(ctx, object, name);

    if (exists)
        return exists < 0 ? JS_EXCEPTION : JS_GetProperty(ctx, object, name);
    return sf->is_strict_mode ? JS_ThrowReferenceErrorNotDefined(ctx, name) : JS_UNDEFINED;
}

/* Does a with_* instruction whose object binds the name. Returns the new end of the stack, or NULL on an exception. */
static no_inline JSValue *js_access_with_binding(JSContext *ctx, JSStackFrame *sf, JSValue *sp, const uint8_t *operands)
{
    JSAtom name = get_u32(operands);
    int result;

    switch (operands[-1]) {
    case OP_with_get_var:
        return js_replace_operands(ctx, sp, 1, js_get_with_binding(ctx, sf, sp[-1], name)) ? NULL : sp;
    case OP_with_put_var:
        result = JS_SetPropertyInternal(ctx, sp[-1], name, js_take_operand(&sp[-2]), JS_PROP_THROW_STRICT);
        return js_free_operands(ctx, sp, 1, result) ? NULL : sp - 2;
    case OP_with_delete_var:
        result = JS_DeleteProperty(ctx, sp[-1], name, 0);
        return js_replace_operands(ctx, sp, 1, result < 0 ? JS_EXCEPTION : js_bool(result)) ? NULL : sp;
    case OP_with_make_ref:
        return js_set_result(sp, JS_AtomToValue(ctx, name)) ? NULL : sp + 1;
    case OP_with_get_ref:
        if (js_set_result(sp, js_get_with_binding(ctx, sf, sp[-1], name)))
            return NULL;
        if (!operands[8]) /* the variables of an eval(), whose object is never `this` */
            js_store(ctx->rt, &sp[-1], JS_UNDEFINED);
        return sp + 1;
    default: /* with_get_ref_undef: a function, to be called without `this` */
        if (js_set_result(sp, JS_GetProperty(ctx, sp[-1], name)))
            return NULL;
        js_store(ctx->rt, &sp[-1], JS_UNDEFINED);
        return sp + 1;
    }
}
