/* The Date constructor and Date.UTC(). */

/* Converts the arguments (year, month, day, ...) to a time value. It converts them all, even after a NaN. */
static int js_convert_date_fields(JSContext *ctx, double *time, int argc, JSValueConst *argv, bool is_local)
{
    double fields[] = {0, 0, 1, 0, 0, 0, 0};
    bool is_valid = argc > 0;

    for (int i = 0; i < min_int(argc, countof(fields)); i++) {
        if (JS_ToFloat64(ctx, &fields[i], argv[i]))
            return -1;
        is_valid &= isfinite(fields[i]) != 0;
        fields[i] = trunc(fields[i]);
    }
    if (fields[0] >= 0 && fields[0] < 100)
        fields[0] += 1900;
    *time = is_valid ? set_date_fields(fields, is_local) : NAN;
    return 0;
}

static JSValue js_Date_UTC(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    double time;

    return js_convert_date_fields(ctx, &time, argc, argv, false) ? JS_EXCEPTION : js_float64(time);
}

static JSValue js_date_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv)
{
    // Date(y, mon, d, h, m, s, ms)
    JSValue rv;
    int n;
    double val;

    if (JS_IsUndefined(new_target)) {
        /* invoked as function */
        argc = 0;
    }
    n = argc;
    if (n == 0) {
        val = date_now();
    } else if (n == 1) {
        JSValue v, dv;
        if (JS_VALUE_GET_TAG(argv[0]) == JS_TAG_OBJECT) {
            JSObject *p = JS_VALUE_GET_OBJ(argv[0]);
            if (p->class_id == JS_CLASS_DATE && JS_IsNumber(p->u.object_data)) {
                if (JS_ToFloat64(ctx, &val, p->u.object_data))
                    return JS_EXCEPTION;
                val = time_clip(val);
                goto has_val;
            }
        }
        v = JS_ToPrimitive(ctx, argv[0], HINT_NONE);
        if (JS_IsString(v)) {
            dv = js_Date_parse(ctx, JS_UNDEFINED, 1, vc(&v));
            JS_FreeValue(ctx, v);
            if (JS_IsException(dv))
                return JS_EXCEPTION;
            if (JS_ToFloat64Free(ctx, &val, dv))
                return JS_EXCEPTION;
        } else {
            if (JS_ToFloat64Free(ctx, &val, v))
                return JS_EXCEPTION;
        }
        val = time_clip(val);
    } else {
        if (js_convert_date_fields(ctx, &val, argc, argv, true))
            return JS_EXCEPTION;
    }
has_val:
    rv = js_create_from_ctor(ctx, new_target, JS_CLASS_DATE);
    if (!JS_IsException(rv))
        JS_SetObjectData(ctx, rv, js_float64(val));
    if (!JS_IsException(rv) && JS_IsUndefined(new_target)) {
        /* invoked as a function, return (new Date()).toString(); */
        JSValue s;
        s = get_date_string(ctx, rv, 0, NULL, 0x13);
        JS_FreeValue(ctx, rv);
        rv = s;
    }
    return rv;
}
