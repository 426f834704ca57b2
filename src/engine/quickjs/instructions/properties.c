/* The general forms of the instructions that read, write and test properties. */

static no_inline int js_execute_put_field(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue value = js_take_operand(&sp[-1]);

    return js_free_operands(
        ctx, sp - 1, 1, JS_SetPropertyInternal2(ctx, sp[-2], get_u32(operands), value, sp[-2], JS_PROP_THROW_STRICT));
}

static no_inline int js_execute_get_array_el(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_replace_operands(ctx, sp - 1, 1, JS_GetPropertyValue(ctx, sp[-2], js_take_operand(&sp[-1])));
}

static no_inline int js_execute_get_array_el2(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_set_result(&sp[-1], JS_GetPropertyValue(ctx, sp[-2], sp[-1]));
}

/* Appends `value` as element `index` of a dense Array that has room for it. */
static force_inline bool js_append_in_place(JSContext *ctx, JSObject *p, uint32_t index, JSValue value)
{
    JSValue *length = &p->prop[0].u.value;

    if (p->class_id != JS_CLASS_ARRAY || index != p->u.array.count || !p->fast_array || !p->extensible ||
        p->shape->proto != JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_ARRAY]) || !ctx->std_array_prototype ||
        JS_VALUE_GET_TAG(*length) != JS_TAG_INT || index >= p->u.array.u1.size ||
        !(p->shape->prop[0].flags & JS_PROP_WRITABLE))
        return false;
    p->u.array.u.values[p->u.array.count++] = value;
    if (index >= (uint32_t)JS_VALUE_GET_INT(*length))
        *length = js_int32(index + 1);
    return true;
}

static no_inline int js_execute_put_array_el(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    JSValue value = js_take_operand(&sp[-1]);
    JSProperty *property;
    JSAtom key;
    uint8_t hint;

    if (JS_VALUE_GET_TAG(sp[-2]) == JS_TAG_INT) {
        if (JS_IsObject(sp[-3]) && js_append_in_place(ctx, JS_VALUE_GET_OBJ(sp[-3]), JS_VALUE_GET_INT(sp[-2]), value))
            return js_free_operands(ctx, sp - 2, 1, 0);
    } else if ((key = js_peek_atom(sp[-2])) &&
               ((property = js_find_symbol(sp[-3], sp[-2], JS_PROP_PLAIN_MASK, JS_PROP_WRITABLE)) ||
                (property = js_find_writable(ctx, sp[-3], key, &hint)))) {
        js_store(ctx->rt, &property->u.value, value);
        return js_free_operands(ctx, sp - 1, 2, 0);
    }
    return js_free_operands(ctx, sp - 2, 1,
                            JS_SetPropertyValue(ctx, sp[-3], js_take_operand(&sp[-2]), value, JS_PROP_THROW_STRICT));
}

static no_inline int js_execute_in(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_operator_in(ctx, sp);
}

static no_inline int js_execute_delete(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_operator_delete(ctx, sp);
}

static no_inline int js_execute_instanceof(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return js_operator_instanceof(ctx, sp);
}

static no_inline int js_execute_check_object(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    if (likely(JS_IsObject(sp[-1])))
        return 0;
    JS_ThrowTypeErrorNotAnObject(ctx);
    return -1;
}

static no_inline int js_execute_to_object(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    return JS_IsObject(sp[-1]) ? 0 : js_replace_operands(ctx, sp, 1, JS_ToObject(ctx, sp[-1]));
}

static no_inline int js_execute_to_propkey(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    int tag = JS_VALUE_GET_TAG(sp[-1]);

    /* A rope stays one, or a template that appends to a string would copy it. */
    if (tag == JS_TAG_INT || tag_is_string(tag) || tag == JS_TAG_SYMBOL)
        return 0;
    return js_replace_operands(ctx, sp, 1, JS_ToPropertyKey(ctx, sp[-1]));
}

/* The same for the key of `object[key]`, whose object is checked first. */
static no_inline int js_execute_to_propkey2(JSContext *ctx, JSStackFrame *sf, JSValue *sp, uint8_t *operands)
{
    if (likely(!JS_IsUndefined(sp[-2]) && !JS_IsNull(sp[-2])))
        return js_execute_to_propkey(ctx, sf, sp, operands);
    JS_ThrowTypeError(ctx, "value has no property");
    return -1;
}
