/* The `defineProperty` and `getOwnPropertyDescriptor` traps of a Proxy, and their invariants. */

/* IsCompatiblePropertyDescriptor: whether a definition with 'flags' may apply to the property 'current'. */
static bool js_is_compatible_descriptor(JSContext *ctx, const JSPropertyDescriptor *current, JSValueConst value,
                                        JSValueConst getter, JSValueConst setter, int flags)
{
    if (!check_define_prop_flags(current->flags, flags))
        return false;
    if (current->flags & (JS_PROP_CONFIGURABLE | JS_PROP_WRITABLE))
        return true;
    return (!(flags & JS_PROP_HAS_VALUE) || js_same_value(ctx, value, current->value)) &&
           (!(flags & JS_PROP_HAS_GET) || js_same_value(ctx, getter, current->getter)) &&
           (!(flags & JS_PROP_HAS_SET) || js_same_value(ctx, setter, current->setter));
}

/* Whether a trap may claim that the property 'current' of its target, NULL if absent, has the given attributes. */
static bool js_matches_proxy_target(JSContext *ctx, const JSPropertyDescriptor *current, bool is_extensible,
                                    JSValueConst value, JSValueConst getter, JSValueConst setter, int flags)
{
    bool is_nonconfigurable = (flags & (JS_PROP_HAS_CONFIGURABLE | JS_PROP_CONFIGURABLE)) == JS_PROP_HAS_CONFIGURABLE;
    bool is_read_only = (flags & (JS_PROP_HAS_WRITABLE | JS_PROP_WRITABLE)) == JS_PROP_HAS_WRITABLE;

    if (!current)
        return is_extensible && !is_nonconfigurable;
    if (!js_is_compatible_descriptor(ctx, current, value, getter, setter, flags))
        return false;
    return current->flags & JS_PROP_CONFIGURABLE ? !is_nonconfigurable
                                                 : !(is_read_only && (current->flags & JS_PROP_WRITABLE));
}

static int js_proxy_define_own_property(JSContext *ctx, JSValueConst obj, JSAtom prop, JSValueConst val,
                                        JSValueConst getter, JSValueConst setter, int flags)
{
    JSProxyData *s;
    JSValue method, ret1, prop_val, desc_val;
    int res, extensible_target;
    JSObject *p;
    JSValueConst args[3];
    JSPropertyDescriptor desc;
    bool ret;

    s = get_proxy_method(ctx, &method, obj, JS_ATOM_defineProperty);
    if (!s)
        return -1;
    if (JS_IsUndefined(method)) {
        return JS_DefineProperty(ctx, s->target, prop, val, getter, setter, flags);
    }
    prop_val = JS_AtomToValue(ctx, prop);
    if (JS_IsException(prop_val)) {
        JS_FreeValue(ctx, method);
        return -1;
    }
    desc_val = js_create_desc(ctx, val, getter, setter, flags);
    if (JS_IsException(desc_val)) {
        JS_FreeValue(ctx, prop_val);
        JS_FreeValue(ctx, method);
        return -1;
    }
    args[0] = s->target;
    args[1] = prop_val;
    args[2] = desc_val;
    ret1 = JS_CallFree(ctx, method, s->handler, 3, args);
    JS_FreeValue(ctx, prop_val);
    JS_FreeValue(ctx, desc_val);
    if (JS_IsException(ret1))
        return -1;
    ret = JS_ToBoolFree(ctx, ret1);
    if (!ret) {
        if (flags & JS_PROP_THROW) {
            JS_ThrowTypeError(ctx, "proxy: defineProperty exception");
            return -1;
        } else {
            return 0;
        }
    }
    p = JS_VALUE_GET_OBJ(s->target);
    res = JS_GetOwnPropertyInternal(ctx, &desc, p, prop);
    if (res < 0)
        return -1;
    /* must go through IsExtensible(): the target can be a proxy itself, in
       which case its isExtensible trap is observable and may throw */
    extensible_target = JS_IsExtensible(ctx, s->target);
    ret = extensible_target >= 0 &&
          js_matches_proxy_target(ctx, res ? &desc : NULL, extensible_target, val, getter, setter, flags);
    if (res)
        js_free_desc(ctx, &desc);
    if (!ret && extensible_target >= 0)
        JS_ThrowTypeError(ctx, "proxy: inconsistent defineProperty");
    return ret ? 1 : -1;
}

static int js_proxy_get_own_property(JSContext *ctx, JSPropertyDescriptor *pdesc, JSValueConst obj, JSAtom prop)
{
    JSProxyData *s;
    JSValue method, trap_result_obj, prop_val;
    int target_desc_ret, is_extensible, flags, ret = -1;
    JSObject *p;
    JSValueConst args[2];
    JSPropertyDescriptor result_desc, target_desc;

    s = get_proxy_method(ctx, &method, obj, JS_ATOM_getOwnPropertyDescriptor);
    if (!s)
        return -1;
    p = JS_VALUE_GET_OBJ(s->target);
    if (JS_IsUndefined(method)) {
        return JS_GetOwnPropertyInternal(ctx, pdesc, p, prop);
    }
    prop_val = JS_AtomToValue(ctx, prop);
    if (JS_IsException(prop_val)) {
        JS_FreeValue(ctx, method);
        return -1;
    }
    args[0] = s->target;
    args[1] = prop_val;
    trap_result_obj = JS_CallFree(ctx, method, s->handler, 2, args);
    JS_FreeValue(ctx, prop_val);
    if (JS_IsException(trap_result_obj))
        return -1;
    if (!JS_IsObject(trap_result_obj) && !JS_IsUndefined(trap_result_obj)) {
        target_desc_ret = 0;
        goto inconsistent;
    }
    target_desc_ret = JS_GetOwnPropertyInternal(ctx, &target_desc, p, prop);
    if (target_desc_ret < 0) {
        JS_FreeValue(ctx, trap_result_obj);
        return -1;
    }
    if (JS_IsUndefined(trap_result_obj)) {
        if (!target_desc_ret)
            return false;
        if (!(target_desc.flags & JS_PROP_CONFIGURABLE))
            goto inconsistent;
    }
    is_extensible = JS_IsExtensible(ctx, s->target);
    if (is_extensible < 0)
        goto done;
    if (JS_IsUndefined(trap_result_obj)) {
        if (!is_extensible)
            goto inconsistent;
        ret = false;
        goto done;
    }
    if (js_obj_to_desc(ctx, &result_desc, trap_result_obj) < 0)
        goto done;
    /* CompletePropertyDescriptor */
    if (result_desc.flags & (JS_PROP_HAS_GET | JS_PROP_HAS_SET))
        result_desc.flags |= JS_PROP_GETSET;
    result_desc.flags &= JS_PROP_C_W_E | JS_PROP_GETSET;
    flags = result_desc.flags | JS_PROP_HAS_CONFIGURABLE | JS_PROP_HAS_ENUMERABLE |
            (result_desc.flags & JS_PROP_GETSET ? JS_PROP_HAS_GET | JS_PROP_HAS_SET
                                                : JS_PROP_HAS_VALUE | JS_PROP_HAS_WRITABLE);
    if (js_matches_proxy_target(ctx, target_desc_ret ? &target_desc : NULL, is_extensible, result_desc.value,
                                result_desc.getter, result_desc.setter, flags)) {
        if (pdesc)
            *pdesc = result_desc;
        else
            js_free_desc(ctx, &result_desc);
        ret = true;
        goto done;
    }
    js_free_desc(ctx, &result_desc);
inconsistent:
    JS_ThrowTypeError(ctx, "proxy: inconsistent getOwnPropertyDescriptor");
done:
    if (target_desc_ret)
        js_free_desc(ctx, &target_desc);
    JS_FreeValue(ctx, trap_result_obj);
    return ret;
}
