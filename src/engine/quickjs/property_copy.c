/*
 * Object spread, Object.assign and Object.defineProperties.
 *
 * A getter or setter can delete or redefine a later property of the source, so each key is checked when it is reached.
 */

/* Reads `key` if it is an own enumerable property of `source`. Returns 1 if it is, 0 if not, or -1. */
static int js_get_enumerable_own(JSContext *ctx, JSValue *value, JSObject *source, JSAtom key)
{
    JSProperty *property;
    JSShapeProperty *field = find_own_property(&property, source, key);
    int flags, is_present;

    if (field && (field->flags & (JS_PROP_TMASK | JS_PROP_ENUMERABLE)) == JS_PROP_ENUMERABLE) {
        *value = js_dup(property->u.value);
        return 1;
    }
    is_present = JS_GetOwnPropertyFlagsInternal(ctx, &flags, source, key);
    if (is_present <= 0 || !(flags & JS_PROP_ENUMERABLE))
        return min_int(is_present, 0);
    *value = JS_GetProperty(ctx, JS_MKPTR(JS_TAG_OBJECT, source), key);
    return JS_IsException(*value) ? -1 : 1;
}

/* `excluded` is an object with the keys to leave out, or a primitive. */
static __exception int JS_CopyDataProperties(JSContext *ctx, JSValue target, JSValue source, JSValue excluded,
                                             bool assigns)
{
    JSPropertyEnum *keys;
    uint32_t key_count;
    JSValue value;
    int status = 0;

    /* a string is the only primitive that has own enumerable properties */
    if (JS_IsString(source)) {
        value = JS_ToObject(ctx, source);
        status = JS_IsException(value) ? -1 : JS_CopyDataProperties(ctx, target, value, excluded, assigns);
        JS_FreeValue(ctx, value);
    }
    if (!JS_IsObject(source))
        return status;
    if (JS_GetOwnPropertyNames(ctx, &keys, &key_count, source, JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK))
        return -1;
    for (uint32_t index = 0; index < key_count && status >= 0; index++) {
        JSAtom key = keys[index].atom;

        if (JS_IsObject(excluded) && (status = JS_GetOwnProperty(ctx, NULL, excluded, key)))
            continue;
        if ((status = js_get_enumerable_own(ctx, &value, JS_VALUE_GET_OBJ(source), key)) > 0)
            status = assigns ? JS_SetProperty(ctx, target, key, value)
                             : JS_DefinePropertyValue(ctx, target, key, value, JS_PROP_C_W_E);
    }
    js_free_prop_enum(ctx, keys, key_count);
    return min_int(status, 0);
}

/* All descriptors are read and validated before the first is defined. */
static __exception int JS_ObjectDefineProperties(JSContext *ctx, JSValueConst target, JSValueConst properties)
{
    struct {
        JSAtom key;
        JSPropertyDescriptor descriptor;
    } *definitions = NULL;
    JSPropertyEnum *keys = NULL;
    uint32_t key_count = 0, count = 0;
    JSValue source, value;
    int status = -1;

    if (!JS_IsObject(target)) {
        JS_ThrowTypeError(ctx, "Object.defineProperties called on non-object");
        return -1;
    }
    source = JS_ToObject(ctx, properties);
    if (JS_IsException(source))
        return -1;
    if (!JS_GetOwnPropertyNames(ctx, &keys, &key_count, source, JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK) &&
        (definitions = js_calloc(ctx, key_count + 1, sizeof(*definitions))))
        status = 0;
    for (uint32_t index = 0; index < key_count && status >= 0; index++) {
        if ((status = js_get_enumerable_own(ctx, &value, JS_VALUE_GET_OBJ(source), keys[index].atom)) <= 0)
            continue;
        if ((status = js_obj_to_desc(ctx, &definitions[count].descriptor, value)) >= 0)
            definitions[count++].key = keys[index].atom;
        JS_FreeValue(ctx, value);
    }
    for (uint32_t index = 0; index < count; index++) {
        JSPropertyDescriptor *descriptor = &definitions[index].descriptor;

        if (status >= 0)
            status = JS_DefineProperty(ctx, target, definitions[index].key, descriptor->value, descriptor->getter,
                                       descriptor->setter, descriptor->flags | JS_PROP_THROW | JS_PROP_DEFINE_PROPERTY);
        js_free_desc(ctx, descriptor);
    }
    js_free(ctx, definitions);
    js_free_prop_enum(ctx, keys, key_count);
    JS_FreeValue(ctx, source);
    return min_int(status, 0);
}
