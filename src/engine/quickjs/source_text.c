/* The source text of a script or module, which its functions share and refer to by range. */

static JSCodeUnit *js_new_code_unit(JSContext *ctx)
{
    JSCodeUnit *unit = js_mallocz(ctx, sizeof(*unit));
    if (unit)
        unit->ref_count = 1;
    return unit;
}

static int js_code_unit_set_text(JSContext *ctx, JSCodeUnit *unit, const char *text, size_t len, bool copy)
{
    if (copy && !(text = js_strndup(ctx, text, len)))
        return -1;
    if (unit->owns_text)
        js_free(ctx, (char *)unit->text);
    unit->text = text;
    unit->text_len = len;
    unit->owns_text = copy;
    return 0;
}

static void js_free_code_unit(JSRuntime *rt, JSCodeUnit *unit)
{
    if (!unit || --unit->ref_count > 0)
        return;
    if (unit->owns_text)
        js_free_rt(rt, (char *)unit->text);
    if (unit->owns_image)
        js_free_rt(rt, (uint8_t *)unit->image);
    for (uint32_t i = 0; i < unit->atom_count; i++)
        JS_FreeAtomRT(rt, unit->atoms[i]);
    JS_FreeAtomRT(rt, unit->referrer);
    js_free_rt(rt, unit->atoms);
    js_free_rt(rt, unit);
}

/* The bytecode of a compiled script, a module or a function. Throws for any other value. */
static JSFunctionBytecode *js_get_code_bytecode(JSContext *ctx, JSValueConst code)
{
    JSFunctionBytecode *b;

    if (JS_VALUE_GET_TAG(code) == JS_TAG_MODULE)
        code = ((JSModuleDef *)JS_VALUE_GET_PTR(code))->func_obj;
    if (JS_VALUE_GET_TAG(code) == JS_TAG_FUNCTION_BYTECODE)
        b = JS_VALUE_GET_PTR(code);
    else
        b = JS_GetFunctionBytecode(code);
    if (!b)
        JS_ThrowTypeError(ctx, "bytecode function expected");
    return b;
}

static int js_attach_source(JSContext *ctx, JSValueConst code, const char *source, size_t len, bool copy)
{
    JSFunctionBytecode *b = js_get_code_bytecode(ctx, code);

    return b ? js_code_unit_set_text(ctx, b->unit, source, len, copy) : -1;
}

int JS_AttachSource(JSContext *ctx, JSValueConst code, const char *source, size_t len)
{
    return js_attach_source(ctx, code, source, len, true);
}

int JS_AttachStaticSource(JSContext *ctx, JSValueConst code, const char *source, size_t len)
{
    return js_attach_source(ctx, code, source, len, false);
}

int JS_DeferSource(JSContext *ctx, JSValueConst code, JSSourceLoader *load_source, uint32_t source_id)
{
    JSFunctionBytecode *b;

    if (js_attach_source(ctx, code, NULL, 0, false))
        return -1;
    if (JS_VALUE_GET_TAG(code) == JS_TAG_MODULE)
        code = ((JSModuleDef *)JS_VALUE_GET_PTR(code))->func_obj;
    b = JS_IsObject(code) ? JS_GetFunctionBytecode(code) : JS_VALUE_GET_PTR(code);
    b->unit->load_source = load_source;
    b->unit->source_id = source_id;
    return 0;
}

static int js_load_source(JSContext *ctx, JSFunctionBytecode *b)
{
    if (b->unit->text || !b->unit->load_source)
        return 0;
    return b->unit->load_source(ctx, JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, b), b->unit->source_id);
}

static JSValue js_function_toString(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSObject *p;

    if (check_function(ctx, this_val))
        return JS_EXCEPTION;

    p = JS_VALUE_GET_OBJ(this_val);
    if (js_class_has_bytecode(p->class_id)) {
        JSFunctionBytecode *b = p->u.func.function_bytecode;
        JSCodeUnit *unit = b->unit;
        if (js_load_source(ctx, b))
            return JS_EXCEPTION;
        if (b->source_len && (uint64_t)b->source_start + b->source_len <= unit->text_len)
            return JS_NewStringLen(ctx, unit->text + b->source_start, b->source_len);
    }
    {
        JSValue name;

        name = p->class_id == JS_CLASS_BOUND_FUNCTION ? JS_NULL : js_get_debug_name(ctx, this_val);
        if (JS_IsException(name))
            return name;
        /* the text must parse, which it would not with a name such as "get $&" */
        for (uint32_t i = 0; JS_IsString(name) && i < JS_VALUE_GET_STRING(name)->len; i++) {
            int c = string_get(JS_VALUE_GET_STRING(name), i);
            if (!lre_js_is_ident_next(c) && c != ' ' && c != '.' && c != '[' && c != ']')
                set_value(ctx, &name, JS_NULL);
        }
        if (JS_IsNull(name))
            name = js_empty_string(ctx->rt);
        return JS_ConcatString3(ctx, "function ", name, "() { [native code] }");
    }
}

JSValue JS_GetCallerSource(JSContext *ctx, JSValueConst callee)
{
    JSStackFrame *sf = js_find_frame(ctx->rt->current_stack_frame, callee);
    JSFunctionBytecode *b = NULL;
    const char *start, *end, *text_end;
    JSValue list;
    int line, col;

    while (sf && (sf = sf->prev_frame) && !(b = js_frame_bytecode(sf)))
        continue;
    if (b && js_load_source(ctx, b))
        return JS_EXCEPTION;
    if (!b || !b->unit->text || !sf->cur_pc || b->source_start > b->unit->text_len)
        return JS_UNDEFINED;
    line = find_line_num(ctx, b, sf->cur_pc - b->byte_code_buf - 1, &col);
    text_end = b->unit->text + b->unit->text_len;
    start = b->unit->text + b->source_start;
    while (start > b->unit->text && start[-1] != '\n')
        start--;
    for (; (end = memchr(start, '\n', text_end - start)) && line > b->line_num; line--)
        start = end + 1;
    list = JS_NewArray(ctx);
    js_list_append(ctx, &list, JS_NewStringLen(ctx, start, (end ? end : text_end) - start));
    js_list_append(ctx, &list, js_int32(col));
    return list;
}
