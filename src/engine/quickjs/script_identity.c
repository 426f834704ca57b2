/* What identifies a script and a point in it: its hash, an offset in its text, and its referrer for import(). */

void JS_SetScriptHashFunction(JSRuntime *rt, JSScriptHashFunction *hash)
{
    rt->hash_script = hash;
}

/* Records where the text of a new unit starts. Code from eval() imports as the script that evaluates it does. */
static void js_describe_code_unit(JSContext *ctx, JSCodeUnit *unit, JSParseState *s, int eval_type)
{
    JSFunctionBytecode *caller = js_frame_bytecode(js_script_frame(ctx->rt));

    unit->first_line = s->col_offset_line;
    unit->column_offset = s->col_offset;
    unit->is_function_body = s->body_end && eval_type != JS_EVAL_TYPE_INDIRECT;
    if (caller && eval_type >= JS_EVAL_TYPE_DIRECT)
        unit->referrer = JS_DupAtom(ctx, caller->unit->referrer);
}

int JS_SetImportReferrer(JSContext *ctx, JSValueConst code, JSValueConst referrer)
{
    JSFunctionBytecode *b = js_get_code_bytecode(ctx, code);
    JSAtom atom = b ? JS_ValueToAtom(ctx, referrer) : JS_ATOM_NULL;

    if (!atom)
        return -1;
    JS_FreeAtom(ctx, b->unit->referrer);
    b->unit->referrer = atom;
    return 0;
}

/* The module whose code is running, or NULL. Its name does not identify it, since vm modules may share one. */
static JSModuleDef *js_find_running_module(JSContext *ctx)
{
    JSFunctionBytecode *running = JS_GetFunctionBytecode(ctx->rt->current_stack_frame->cur_func);
    struct list_head *el;

    list_for_each(el, &ctx->loaded_modules) {
        JSModuleDef *m = list_entry(el, JSModuleDef, link);
        JSFunctionBytecode *b = JS_GetFunctionBytecode(m->func_obj);
        if (b && running && b->unit == running->unit)
            return m;
    }
    return NULL;
}

/* Finds a script's text, without the wrapper of a function body. Returns 0 if the text is not kept, and -1 on error. */
static int js_get_script_text(JSContext *ctx, JSFunctionBytecode *b, const char **pstart, const char **pend)
{
    if (b && js_load_source(ctx, b))
        return -1;
    if (!b || !b->unit->text_len)
        return 0;
    *pstart = b->unit->text;
    *pend = *pstart + b->unit->text_len;
    if (b->unit->is_function_body) {
        const char *newline = memchr(*pstart, '\n', b->unit->text_len);
        *pend -= strlen("\n})");
        if (!newline || newline >= *pend)
            return 0;
        *pstart = newline + 1;
    }
    return 1;
}

/* The offset, in UTF-16 units, of a line and a column of the script of `b`; null without its text. */
static JSValue js_get_script_offset(JSContext *ctx, JSFunctionBytecode *b, int line, int column)
{
    const char *p, *end;
    int offset = 0, found = js_get_script_text(ctx, b, &p, &end);

    if (found <= 0)
        return found ? JS_EXCEPTION : JS_NULL;
    if (line == b->unit->first_line)
        column -= b->unit->column_offset;
    for (; p < end && line > b->unit->first_line; p++) {
        offset += 1 - utf8_excess(*p);
        line -= *p == '\n' || (*p == '\r' && (p + 1 == end || p[1] != '\n'));
    }
    return js_int32(max_int(offset + column - 1, 0));
}

/* As in V8, the hash is empty without the script's text. */
static JSValue js_get_script_hash(JSContext *ctx, JSFunctionBytecode *b)
{
    const char *start, *end;
    int found = js_get_script_text(ctx, b, &start, &end);

    if (found <= 0)
        return found ? JS_EXCEPTION : js_empty_string(ctx->rt);
    return ctx->rt->hash_script(start, end - start);
}
