/* V8's CallSite class, and the text of one frame. */

/* Reads an own data property without running code. The result is borrowed. */
static JSValueConst js_peek_own(JSObject *p, JSAtom atom)
{
    JSProperty *pr;
    JSShapeProperty *prs = find_own_property(&pr, p, atom);

    if (!prs || (prs->flags & JS_PROP_TMASK) != JS_PROP_NORMAL)
        return JS_UNDEFINED;
    return pr->u.value;
}

static bool js_is_filled_string(JSValueConst val)
{
    return JS_IsString(val) && !JS_IsEmptyString(val);
}

/* The name of a function, or null. Runs no code. */
static JSValue js_get_debug_name(JSContext *ctx, JSValueConst func)
{
    JSValueConst name;
    JSFunctionBytecode *b;

    if (!JS_IsObject(func))
        return JS_NULL;
    name = js_peek_own(JS_VALUE_GET_OBJ(func), JS_ATOM_name);
    if (js_is_filled_string(name))
        return JS_ToString(ctx, name);
    b = JS_GetFunctionBytecode(func);
    if (b && b->func_name && b->func_name != JS_ATOM_empty_string)
        return JS_AtomToString(ctx, b->func_name);
    return JS_NULL;
}

/* The tag of an object or the name of its constructor. Runs no code. */
static JSValue js_get_type_name(JSContext *ctx, JSObject *obj)
{
    JSObject *p;
    JSProperty *pr;
    JSShapeProperty *prs;
    JSValue name;

    for (p = obj; p && p->class_id != JS_CLASS_PROXY; p = p->shape->proto) {
        name = p == obj ? JS_NULL : js_get_debug_name(ctx, js_peek_own(p, JS_ATOM_constructor));
        if (JS_IsString(name))
            return name;
        prs = find_own_property(&pr, p, JS_ATOM_Symbol_toStringTag);
        if (prs && (prs->flags & JS_PROP_TMASK) == JS_PROP_AUTOINIT)
            JS_AutoInitProperty(ctx, p, JS_ATOM_Symbol_toStringTag, pr, prs);
        if (js_is_filled_string(js_peek_own(p, JS_ATOM_Symbol_toStringTag)))
            return JS_ToString(ctx, js_peek_own(p, JS_ATOM_Symbol_toStringTag));
    }
    return JS_AtomToString(ctx, p == obj ? JS_ATOM_Proxy : JS_ATOM_Object);
}

static int js_site_position(JSContext *ctx, const JSCallSite *site, int *pcol)
{
    JSFunctionBytecode *b = js_script_bytecode(site->func);

    *pcol = b->col_num;
    return site->pc ? find_line_num(ctx, b, site->pc - 1, pcol) : b->line_num;
}

static bool js_string_is(JSValueConst val, const char *text)
{
    JSString *p = JS_VALUE_GET_STRING(val);

    return JS_VALUE_GET_TAG(val) == JS_TAG_STRING && !p->is_wide_char && p->len == strlen(text) &&
           !memcmp(str8(p), text, p->len);
}

static JSValue js_site_function_name(JSContext *ctx, const JSCallSite *site)
{
    JSFunctionBytecode *b = js_script_bytecode(site->func);
    JSValue name;

    if (site->combinator)
        return JS_NewString(ctx, site->combinator == 1 + PROMISE_MAGIC_all   ? "all"
                                 : site->combinator == 1 + PROMISE_MAGIC_any ? "any"
                                                                             : "allSettled");
    name = js_get_debug_name(ctx, site->func);
    if (b && (b->func_name == JS_ATOM__eval_ || (b->is_eval_code && js_string_is(name, "anonymous"))))
        set_value(ctx, &name, JS_NULL);
    if (JS_IsNull(name) && b && b->cpool_count >= 2 && JS_IsBool(b->cpool[b->cpool_count - 1]))
        return js_dup(b->cpool[b->cpool_count - 2]);
    if (JS_IsNull(name) && b && b->is_eval_code)
        return JS_AtomToString(ctx, JS_ATOM_eval);
    return name;
}

static bool js_site_is_toplevel(JSContext *ctx, const JSCallSite *site)
{
    JSFunctionBytecode *b = js_script_bytecode(site->func);

    if (JS_IsUndefined(site->this_val) || JS_IsNull(site->this_val))
        return !site->is_constructor;
    return js_same_value(ctx, site->this_val, (b ? b->realm : ctx)->global_obj);
}

/* The receiver of a method call, or the prototype of one that is a primitive; else NULL. */
static JSObject *js_site_receiver(JSContext *ctx, const JSCallSite *site)
{
    if (site->is_constructor || js_site_is_toplevel(ctx, site))
        return NULL;
    if (JS_IsObject(site->this_val))
        return JS_VALUE_GET_OBJ(site->this_val);
    return JS_VALUE_GET_OBJ(JS_GetPrototypePrimitive(ctx, site->this_val));
}

static JSValue js_site_type_name(JSContext *ctx, const JSCallSite *site)
{
    JSObject *p = js_site_receiver(ctx, site);
    JSValue name = JS_NULL;

    if (!p)
        return JS_NULL;
    if (!JS_IsObject(site->this_val))
        name = js_get_debug_name(ctx, js_peek_own(p, JS_ATOM_constructor));
    else if (JS_IsFunction(ctx, site->this_val))
        name = js_get_debug_name(ctx, site->this_val);
    return JS_IsNull(name) ? js_get_type_name(ctx, p) : name;
}

static bool js_property_holds(JSShapeProperty *prs, JSProperty *pr, JSValueConst val)
{
    JSObject *p = JS_VALUE_GET_OBJ(val);

    if ((prs->flags & JS_PROP_TMASK) == JS_PROP_GETSET)
        return pr->u.getset.getter == p || pr->u.getset.setter == p;
    return (prs->flags & JS_PROP_TMASK) == JS_PROP_NORMAL && JS_IsObject(pr->u.value) &&
           JS_VALUE_GET_OBJ(pr->u.value) == p;
}

/* The key under which the receiver has the function: its own name, or else the only one. */
static JSValue js_site_method_name(JSContext *ctx, const JSCallSite *site)
{
    JSValue name = js_get_debug_name(ctx, site->func);
    JSAtom found = JS_ATOM_NULL, own = JS_IsString(name) ? JS_ValueToAtom(ctx, name) : JS_ATOM_NULL;
    JSObject *p, *receiver = js_site_receiver(ctx, site);
    JSShapeProperty *prs;
    JSProperty *pr;

    for (p = own ? receiver : NULL; p && !found; p = p->shape->proto) {
        if ((prs = find_own_property(&pr, p, own)) && js_property_holds(prs, pr, site->func))
            found = own;
    }
    JS_FreeAtom(ctx, own);
    if (found)
        return name;
    JS_FreeValue(ctx, name);
    for (p = receiver; p; p = p->shape->proto) {
        prs = get_shape_prop(p->shape);
        for (int i = 0; i < p->shape->prop_count; i++, prs++) {
            if (!prs->atom || !js_property_holds(prs, &p->prop[i], site->func) ||
                JS_AtomGetKind(ctx, prs->atom) != JS_ATOM_KIND_STRING)
                continue;
            if (found && found != prs->atom)
                return JS_NULL;
            found = prs->atom;
        }
    }
    return found ? JS_AtomToString(ctx, found) : JS_NULL;
}

static void js_put_position(StringBuffer *out, const JSCallSite *site)
{
    char buf[32];
    int col, line = js_site_position(out->ctx, site, &col);

    snprintf(buf, sizeof(buf), ":%d:%d", line, col);
    string_buffer_puts8(out, buf);
}

static void js_put_location(StringBuffer *out, const JSCallSite *site)
{
    JSFunctionBytecode *b = js_script_bytecode(site->func);

    if (b && b->origin)
        js_put_atom(out, b->origin);
    if (b && b->origin && !b->has_source_url)
        string_buffer_puts8(out, ", <anonymous>");
    else if (!b || (!b->origin && b->filename == JS_ATOM_empty_string))
        string_buffer_puts8(out, "<anonymous>");
    else if (!b->origin)
        js_put_atom(out, b->filename);
    if (b)
        js_put_position(out, site);
}

static bool js_is_identifier(JSString *p)
{
    for (uint32_t i = 0; i < p->len; i++) {
        if (!lre_js_is_ident_next(string_get(p, i)))
            return false;
    }
    return true;
}

/* Whether `name` is `key`, or ends in it after a dot or a space. */
static bool js_ends_in_key(JSString *name, JSString *key)
{
    int start = (int)name->len - (int)key->len;

    if (start < 0 || string_cmp(name, key, start, 0, key->len))
        return false;
    return start == 0 || string_get(name, start - 1) == '.' || string_get(name, start - 1) == ' ';
}

static void js_put_method(StringBuffer *out, const JSCallSite *site, JSValueConst name)
{
    JSContext *ctx = out->ctx;
    JSValue type = js_site_type_name(ctx, site), key = js_site_method_name(ctx, site);

    if (JS_IsString(type) &&
        (!JS_IsString(name) || (js_is_identifier(JS_VALUE_GET_STRING(name)) && !js_same_value(ctx, name, type)))) {
        string_buffer_concat_value(out, type);
        string_buffer_putc8(out, '.');
    }
    if (JS_IsString(name)) {
        string_buffer_concat_value(out, name);
        if (JS_IsString(key) && !js_ends_in_key(JS_VALUE_GET_STRING(name), JS_VALUE_GET_STRING(key))) {
            string_buffer_puts8(out, " [as ");
            string_buffer_concat_value(out, key);
            string_buffer_putc8(out, ']');
        }
    } else if (JS_IsString(key)) {
        string_buffer_concat_value(out, key);
    } else {
        string_buffer_puts8(out, "<anonymous>");
    }
    JS_FreeValue(ctx, type);
    JS_FreeValue(ctx, key);
}

static void js_put_name(StringBuffer *out, JSValueConst name)
{
    if (JS_IsString(name))
        string_buffer_concat_value(out, name);
    else
        string_buffer_puts8(out, "<anonymous>");
}

static void js_put_site(StringBuffer *out, const JSCallSite *site)
{
    JSContext *ctx = out->ctx;
    JSValue name = js_site_function_name(ctx, site);
    bool is_method = js_site_receiver(ctx, site) != NULL;

    if (site->is_async)
        string_buffer_puts8(out, "async ");
    if (site->combinator) {
        string_buffer_puts8(out, "Promise.");
        string_buffer_concat_value_free(out, name);
        string_buffer_puts8(out, " (index ");
        string_buffer_concat_value(out, js_uint32(site->pc));
        string_buffer_putc8(out, ')');
        return;
    }
    if (!is_method && !site->is_constructor && !JS_IsString(name)) {
        js_put_location(out, site);
        return;
    }
    if (site->is_constructor)
        string_buffer_puts8(out, "new ");
    if (is_method)
        js_put_method(out, site, name);
    else
        js_put_name(out, name);
    JS_FreeValue(ctx, name);
    string_buffer_puts8(out, " (");
    js_put_location(out, site);
    string_buffer_putc8(out, ')');
}

/* "eval at f (file:1:2)", for code that the current script is evaluating. */
static JSAtom js_get_eval_origin(JSContext *ctx)
{
    JSStackFrame *sf = js_script_frame(ctx->rt);
    JSFunctionBytecode *b = js_frame_bytecode(sf);
    JSCallSite site;
    StringBuffer out;
    JSValue text;
    JSAtom atom;

    if (!b)
        return JS_ATOM_NULL;
    site = js_frame_site(sf);
    text = js_get_debug_name(ctx, site.func);
    string_buffer_init(ctx, &out, 64);
    string_buffer_puts8(&out, "eval at ");
    js_put_name(&out, b->func_name == JS_ATOM__eval_ ? JS_NULL : text);
    JS_FreeValue(ctx, text);
    string_buffer_puts8(&out, " (");
    /* cut short, so that evals within evals do not cost the square of their depth */
    if (b->origin && ctx->rt->atom_array[b->origin]->len > 1024)
        string_buffer_puts8(&out, "unknown source");
    else if (b->origin && !b->has_source_url)
        js_put_atom(&out, b->origin);
    else
        js_put_location(&out, &site);
    string_buffer_putc8(&out, ')');
    text = string_buffer_end(&out);
    atom = JS_IsException(text) ? JS_ATOM_NULL : JS_ValueToAtom(ctx, text);
    JS_FreeValue(ctx, text);
    return atom;
}

enum {
    SITE_COLUMN,
    SITE_ENCLOSING_COLUMN,
    SITE_ENCLOSING_LINE,
    SITE_EVAL_ORIGIN,
    SITE_FILE_NAME,
    SITE_FUNCTION,
    SITE_FUNCTION_NAME,
    SITE_LINE,
    SITE_METHOD_NAME,
    SITE_POSITION,
    SITE_PROMISE_INDEX,
    SITE_SCRIPT_NAME,
    SITE_SCRIPT_HASH,
    SITE_THIS,
    SITE_TYPE_NAME,
    SITE_IS_ASYNC,
    SITE_IS_CONSTRUCTOR,
    SITE_IS_EVAL,
    SITE_IS_NATIVE,
    SITE_IS_PROMISE_ALL,
    SITE_IS_TOPLEVEL,
    SITE_TEXT,
};

static JSValue js_callsite_get(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv, int magic)
{
    JSStackTrace *trace = JS_GetOpaque2(ctx, this_val, JS_CLASS_CALL_SITE);
    JSFunctionBytecode *b;
    JSCallSite *site;
    StringBuffer out;
    int line, col;

    if (!trace)
        return JS_EXCEPTION;
    site = trace->sites;
    b = js_script_bytecode(site->func);
    switch (magic) {
    case SITE_LINE:
    case SITE_COLUMN:
        if (!b)
            return JS_NULL;
        line = js_site_position(ctx, site, &col);
        return js_int32(magic == SITE_LINE ? line : col);
    case SITE_ENCLOSING_LINE:
        return b ? js_int32(b->line_num) : JS_NULL;
    case SITE_ENCLOSING_COLUMN:
        return b ? js_int32(b->col_num) : JS_NULL;
    case SITE_EVAL_ORIGIN:
        return b && b->is_eval_code && b->origin ? JS_AtomToString(ctx, b->origin) : JS_UNDEFINED;
    case SITE_SCRIPT_NAME:
        if (b && b->has_source_url && b->origin)
            return JS_AtomToString(ctx, b->origin);
        /* fall through */
    case SITE_FILE_NAME:
        return !b ? JS_NULL : b->is_eval_code ? JS_UNDEFINED : JS_AtomToString(ctx, b->filename);
    case SITE_FUNCTION:
        return site->is_strict ? JS_UNDEFINED : js_dup(site->func);
    case SITE_THIS:
        if (site->is_strict)
            return JS_UNDEFINED;
        return js_dup(js_site_is_toplevel(ctx, site) ? b->realm->global_obj : site->this_val);
    case SITE_FUNCTION_NAME:
        return js_site_function_name(ctx, site);
    case SITE_METHOD_NAME:
        return js_site_method_name(ctx, site);
    case SITE_TYPE_NAME:
        return js_site_type_name(ctx, site);
    case SITE_POSITION:
        if (!b)
            return js_int32(site->combinator ? site->pc : 0);
        line = js_site_position(ctx, site, &col);
        return js_get_script_offset(ctx, b, line, col);
    case SITE_SCRIPT_HASH:
        return js_get_script_hash(ctx, b);
    case SITE_PROMISE_INDEX:
        return site->combinator ? js_uint32(site->pc) : JS_NULL;
    case SITE_IS_PROMISE_ALL:
        return js_bool(site->combinator == 1 + PROMISE_MAGIC_all);
    case SITE_IS_ASYNC:
        return js_bool(site->is_async);
    case SITE_IS_CONSTRUCTOR:
        return js_bool(site->is_constructor);
    case SITE_IS_EVAL:
        return js_bool(b && b->is_eval_code);
    case SITE_IS_TOPLEVEL:
        return js_bool(js_site_is_toplevel(ctx, site));
    case SITE_TEXT:
        string_buffer_init(ctx, &out, 64);
        js_put_site(&out, site);
        return string_buffer_end(&out);
    default:
        return JS_FALSE;
    }
}

static const JSCFunctionListEntry js_callsite_proto_funcs[] = {
    JS_CFUNC_MAGIC_DEF("getColumnNumber", 0, js_callsite_get, SITE_COLUMN),
    JS_CFUNC_MAGIC_DEF("getEnclosingColumnNumber", 0, js_callsite_get, SITE_ENCLOSING_COLUMN),
    JS_CFUNC_MAGIC_DEF("getEnclosingLineNumber", 0, js_callsite_get, SITE_ENCLOSING_LINE),
    JS_CFUNC_MAGIC_DEF("getEvalOrigin", 0, js_callsite_get, SITE_EVAL_ORIGIN),
    JS_CFUNC_MAGIC_DEF("getFileName", 0, js_callsite_get, SITE_FILE_NAME),
    JS_CFUNC_MAGIC_DEF("getFunction", 0, js_callsite_get, SITE_FUNCTION),
    JS_CFUNC_MAGIC_DEF("getFunctionName", 0, js_callsite_get, SITE_FUNCTION_NAME),
    JS_CFUNC_MAGIC_DEF("getLineNumber", 0, js_callsite_get, SITE_LINE),
    JS_CFUNC_MAGIC_DEF("getMethodName", 0, js_callsite_get, SITE_METHOD_NAME),
    JS_CFUNC_MAGIC_DEF("getPosition", 0, js_callsite_get, SITE_POSITION),
    JS_CFUNC_MAGIC_DEF("getPromiseIndex", 0, js_callsite_get, SITE_PROMISE_INDEX),
    JS_CFUNC_MAGIC_DEF("getScriptNameOrSourceURL", 0, js_callsite_get, SITE_SCRIPT_NAME),
    JS_CFUNC_MAGIC_DEF("getScriptHash", 0, js_callsite_get, SITE_SCRIPT_HASH),
    JS_CFUNC_MAGIC_DEF("getThis", 0, js_callsite_get, SITE_THIS),
    JS_CFUNC_MAGIC_DEF("getTypeName", 0, js_callsite_get, SITE_TYPE_NAME),
    JS_CFUNC_MAGIC_DEF("isAsync", 0, js_callsite_get, SITE_IS_ASYNC),
    JS_CFUNC_MAGIC_DEF("isConstructor", 0, js_callsite_get, SITE_IS_CONSTRUCTOR),
    JS_CFUNC_MAGIC_DEF("isEval", 0, js_callsite_get, SITE_IS_EVAL),
    JS_CFUNC_MAGIC_DEF("isNative", 0, js_callsite_get, SITE_IS_NATIVE),
    JS_CFUNC_MAGIC_DEF("isPromiseAll", 0, js_callsite_get, SITE_IS_PROMISE_ALL),
    JS_CFUNC_MAGIC_DEF("isToplevel", 0, js_callsite_get, SITE_IS_TOPLEVEL),
    JS_CFUNC_MAGIC_DEF("toString", 0, js_callsite_get, SITE_TEXT),
};

static JSValue js_callsite_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv)
{
    return JS_ThrowTypeError(ctx, "Unsupported operation");
}

static JSValue js_new_callsites(JSContext *ctx, JSStackTrace *trace)
{
    JSValue sites, *proto = &ctx->class_proto[JS_CLASS_CALL_SITE];
    DynBuf buf;

    if (JS_IsNull(*proto)) {
        JSValue ctor = JS_NewCConstructor(
            ctx, JS_CLASS_CALL_SITE, "CallSite", js_callsite_constructor, 0, JS_CFUNC_constructor_or_func, 0,
            JS_UNDEFINED, NULL, 0, js_callsite_proto_funcs, countof(js_callsite_proto_funcs), JS_NEW_CTOR_NO_GLOBAL);
        if (JS_IsException(ctor))
            return ctor;
        JS_FreeValue(ctx, ctor);
    }
    sites = JS_NewArray(ctx);
    for (int i = 0; trace && i < trace->count && !JS_IsException(sites); i++) {
        js_begin_trace(ctx, &buf, 1);
        js_add_site(&buf, trace->sites[i]);
        JSValue site = js_new_trace(ctx, &buf, *proto);
        if (JS_IsException(site) || JS_DefinePropertyValueUint32(ctx, sites, i, site, JS_PROP_C_W_E) < 0)
            set_value(ctx, &sites, JS_EXCEPTION);
    }
    return sites;
}

JSValue JS_GetCallSites(JSContext *ctx, int limit)
{
    JSValue sites, trace = js_collect_trace(ctx, ctx->rt->current_stack_frame, limit, NULL);

    if (JS_IsException(trace))
        return trace;
    sites = js_new_callsites(ctx, JS_GetOpaque(trace, JS_CLASS_CALL_SITE));
    JS_FreeValue(ctx, trace);
    return sites;
}
