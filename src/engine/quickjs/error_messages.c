/* V8's wording of run-time errors, with the value that caused them. Packages match these texts. */

/* Shows a value without running any code, and never at great length. */
static void js_put_value(StringBuffer *out, JSValueConst val)
{
    JSContext *ctx = out->ctx;
    JSValue str;

    if (JS_IsSymbol(val)) {
        JSAtomStruct *p = JS_VALUE_GET_PTR(val);
        bool is_private = p->atom_type == JS_ATOM_TYPE_SYMBOL && p->hash == JS_ATOM_HASH_PRIVATE;
        string_buffer_puts8(out, is_private ? "" : "Symbol(");
        string_buffer_concat(out, p, 0, p->len);
        string_buffer_puts8(out, is_private ? "" : ")");
        return;
    }
    if (JS_IsObject(val) && !JS_IsFunction(ctx, val)) {
        bool is_array = JS_GetClassID(val) == JS_CLASS_ARRAY;
        string_buffer_puts8(out, is_array ? "[object " : "#<");
        string_buffer_concat_value_free(out, js_get_type_name(ctx, JS_VALUE_GET_OBJ(val)));
        string_buffer_putc8(out, is_array ? ']' : '>');
        return;
    }
    str = JS_IsObject(val) ? js_function_toString(ctx, val, 0, NULL) : JS_ToString(ctx, val);
    if (JS_IsException(str))
        return;
    string_buffer_concat(out, JS_VALUE_GET_STRING(str), 0, min_int(JS_VALUE_GET_STRING(str)->len, 1024));
    if (JS_VALUE_GET_STRING(str)->len > 1024)
        string_buffer_puts8(out, "...");
    JS_FreeValue(ctx, str);
}

/* "undefined", "object", "object null", "number 1", "string \"a\"" */
static void js_put_typed_value(StringBuffer *out, JSValueConst val)
{
    js_put_atom(out, js_operator_typeof(out->ctx, unsafe_unconst(val)));
    if (JS_IsNull(val) || JS_IsBool(val) || JS_IsNumber(val) || JS_IsString(val)) {
        string_buffer_puts8(out, JS_IsString(val) ? " \"" : " ");
        js_put_value(out, val);
        string_buffer_puts8(out, JS_IsString(val) ? "\"" : "");
    }
}

/* Formats an error message. %s is ASCII text, %d an int, %a an atom, %v a value, %t a value with
   its type, %y only its type, %S a whole string, and %n the name of the running function. */
static JSValue js_format_message(JSContext *ctx, const char *fmt, va_list ap)
{
    JSStackFrame *sf = ctx->rt->current_stack_frame;
    StringBuffer out;
    JSValue val;

    string_buffer_init(ctx, &out, 64);
    for (; *fmt; fmt++) {
        if (*fmt != '%') {
            string_buffer_putc8(&out, *fmt);
            continue;
        }
        switch (*++fmt) {
        case 's':
            string_buffer_puts8(&out, va_arg(ap, const char *));
            break;
        case 'd':
            js_put_value(&out, js_int32(va_arg(ap, int)));
            break;
        case 'a':
            val = JS_AtomToValue(ctx, va_arg(ap, JSAtom));
            js_put_value(&out, val);
            JS_FreeValue(ctx, val);
            break;
        case 'v':
            js_put_value(&out, va_arg(ap, JSValue));
            break;
        case 't':
            js_put_typed_value(&out, va_arg(ap, JSValue));
            break;
        case 'y':
            js_put_atom(&out, js_operator_typeof(ctx, va_arg(ap, JSValue)));
            break;
        case 'S':
            string_buffer_concat_value(&out, va_arg(ap, JSValue));
            break;
        case 'n':
            val = sf ? js_get_debug_name(ctx, sf->cur_func) : JS_NULL;
            if (JS_IsString(val))
                string_buffer_concat_value_free(&out, val);
            break;
        }
    }
    return string_buffer_end(&out);
}

static void js_set_message_v(JSContext *ctx, const char *fmt, va_list ap)
{
    JSValue error = JS_GetException(ctx), message = js_format_message(ctx, fmt, ap);

    if (JS_IsError(error) && !JS_IsException(message))
        JS_DefinePropertyValue(ctx, error, JS_ATOM_message, message, JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    else
        JS_FreeValue(ctx, message);
    JS_Throw(ctx, error);
}

/* Replaces the message of the error that the engine has just thrown. */
static void js_set_message(JSContext *ctx, const char *fmt, ...)
{
    va_list ap;

    va_start(ap, fmt);
    js_set_message_v(ctx, fmt, ap);
    va_end(ap);
}

static JSValue JS_PRINTF_FORMAT_ATTR(3, 4)
    js_throw_text(JSContext *ctx, JSErrorEnum error_num, JS_PRINTF_FORMAT const char *fmt, ...)
{
    va_list ap;

    va_start(ap, fmt);
    JS_ThrowError(ctx, error_num, fmt, ap);
    va_end(ap);
    return JS_EXCEPTION;
}

/* See js_format_message() for `fmt`. */
static no_inline JSValue js_throw(JSContext *ctx, JSErrorEnum error_num, const char *fmt, ...)
{
    va_list ap;

    js_throw_text(ctx, error_num, "%s", "");
    va_start(ap, fmt);
    js_set_message_v(ctx, fmt, ap);
    va_end(ap);
    return JS_EXCEPTION;
}

/* Returns false or, if `flags` ask for it, throws a TypeError. */
static no_inline int js_refuse(JSContext *ctx, int flags, const char *fmt, ...)
{
    va_list ap;

    if (!JS_ThrowTypeErrorOrFalse(ctx, flags, "%s", ""))
        return false;
    va_start(ap, fmt);
    js_set_message_v(ctx, fmt, ap);
    va_end(ap);
    return -1;
}

static int js_refuse_read_only(JSContext *ctx, int flags, JSValueConst obj, JSAtom atom)
{
    return js_refuse(ctx, flags, "Cannot assign to read only property '%a' of %y '%v'", atom, obj, obj);
}

static JSValue js_throw_not_iterable(JSContext *ctx, JSValueConst val)
{
    return js_throw(ctx, JS_TYPE_ERROR, "%t is not iterable (cannot read property Symbol(Symbol.iterator))", val);
}

static JSValue js_throw_null_read(JSContext *ctx, JSValueConst obj, JSAtom atom)
{
    if (atom == JS_ATOM_Symbol_iterator)
        return js_throw_not_iterable(ctx, obj);
    return js_throw(ctx, JS_TYPE_ERROR, "Cannot read properties of %v (reading '%a')", obj, atom);
}

static JSValue JS_ThrowTypeErrorNotAConstructor(JSContext *ctx, JSValueConst func_obj)
{
    return js_throw(ctx, JS_TYPE_ERROR, "%v is not a constructor", func_obj);
}

static JSValue JS_ThrowTypeErrorNotAnObject(JSContext *ctx)
{
    JSStackFrame *sf = ctx->rt->current_stack_frame;
    JSValue owner;

    if (!sf || JS_GetClassID(sf->cur_func) != JS_CLASS_C_FUNCTION || !JS_IsObject(sf->this_val))
        return JS_ThrowTypeError(ctx, "not an object");
    owner = js_get_debug_name(ctx, sf->this_val);
    if (JS_IsNull(owner))
        owner = js_get_type_name(ctx, JS_VALUE_GET_OBJ(sf->this_val));
    js_throw(ctx, JS_TYPE_ERROR, "%S.%n called on non-object", owner);
    JS_FreeValue(ctx, owner);
    return JS_EXCEPTION;
}

static JSValue JS_ThrowTypeErrorInvalidClass(JSContext *ctx, int class_id)
{
    JSRuntime *rt = ctx->rt;
    JSAtom name;
    name = rt->class_array[class_id].class_name;
    JSStackFrame *sf = rt->current_stack_frame;
    if (sf && JS_GetClassID(sf->cur_func) == JS_CLASS_C_FUNCTION && !sf->is_constructor &&
        JS_GetClassID(sf->this_val) != class_id) {
        JSValue method = js_get_debug_name(ctx, sf->cur_func);
        JSString *p = JS_IsString(method) ? JS_VALUE_GET_STRING(method) : NULL;
        bool is_getter = p && p->len > 4 && string_get(p, 3) == ' ';
        if (is_getter)
            set_value(ctx, &method, js_sub_string(ctx, p, 4, p->len));
        js_throw(ctx, JS_TYPE_ERROR, "Method %s%a.prototype.%S called on incompatible receiver %v",
                 is_getter ? "get " : "", name, method, sf->this_val);
        JS_FreeValue(ctx, method);
        return JS_EXCEPTION;
    }
    return JS_ThrowTypeErrorAtom(ctx, "%s object expected", name);
}

static void js_put_atom(StringBuffer *out, JSAtom atom)
{
    string_buffer_concat_value_free(out, JS_AtomToString(out->ctx, atom));
}
