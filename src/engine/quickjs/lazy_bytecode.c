/*
 * Serialized functions. A body, and the atoms that it names, are read on its first call, since most functions of a
 * library never run.
 */

static void free_function_body(JSRuntime *rt, JSFunctionBytecode *b)
{
    int i;

    if (b->byte_code_buf)
        free_bytecode_atoms(rt, b->byte_code_buf, b->byte_code_len, true);

    if (b->vardefs) {
        for (i = 0; i < b->arg_count + b->var_count; i++) {
            JS_FreeAtomRT(rt, b->vardefs[i].var_name);
        }
    }
    for (i = 0; i < b->cpool_count; i++)
        JS_FreeValueRT(rt, b->cpool[i]);

    for (i = 0; i < b->closure_var_count; i++) {
        JSClosureVar *cv = &b->closure_var[i];
        JS_FreeAtomRT(rt, cv->var_name);
    }
    js_free_rt(rt, b->body ? b->body : b->pc2line_buf);
}

/* predefined names, such as "this", may mean something to the engine */
static JSAtom bc_local_name(BCWriterState *s, JSAtom name)
{
    return s->allow_detail || name < JS_ATOM_END ? name : JS_ATOM_value;
}
/* the part of a function that only a call needs */
static int JS_WriteFunctionBody(BCWriterState *s, JSFunctionBytecode *b)
{
    int pc2line_len = s->allow_debug && s->allow_detail ? b->pc2line_len : 0;
    uint32_t flags;
    int idx, i;

    bc_put_leb128(s, b->arg_count);
    bc_put_leb128(s, b->var_count);
    bc_put_leb128(s, b->stack_size);
    bc_put_leb128(s, b->var_ref_count);
    bc_put_leb128(s, b->cpool_count);
    bc_put_leb128(s, b->byte_code_len);
    bc_put_leb128(s, pc2line_len);
    dbuf_put(&s->dbuf, b->pc2line_buf, pc2line_len);
    for (i = 0; i < b->arg_count + b->var_count; i++) {
        JSVarDef *vd = &b->vardefs[i];
        bc_put_atom(s, bc_local_name(s, vd->var_name));
        bc_put_leb128(s, s->allow_detail ? vd->scope_level : 0);
        bc_put_leb128(s, s->allow_detail ? vd->scope_next + 1 : 0);
        flags = idx = 0;
        bc_set_flags(&flags, &idx, vd->var_kind, 4);
        bc_set_flags(&flags, &idx, vd->is_const, 1);
        bc_set_flags(&flags, &idx, vd->is_lexical, 1);
        bc_set_flags(&flags, &idx, vd->is_captured, 1);
        assert(idx <= 8);
        bc_put_u8(s, flags);
        if (vd->is_captured)
            bc_put_leb128(s, vd->var_ref_idx);
    }
    for (i = 0; i < b->closure_var_count; i++) {
        JSClosureVar *cv = &b->closure_var[i];
        bool is_local = cv->closure_type <= JS_CLOSURE_REF;
        bc_put_atom(s, is_local ? bc_local_name(s, cv->var_name) : cv->var_name);
    }
    if (JS_WriteFunctionBytecode(s, b))
        return -1;
    for (i = 0; i < b->cpool_count; i++) {
        if (JS_WriteObjectRec(s, b->cpool[i]))
            return -1;
    }
    return 0;
}

static int JS_WriteFunctionTag(BCWriterState *s, JSValueConst obj)
{
    JSFunctionBytecode *b = JS_VALUE_GET_PTR(obj);
    bool allow_reference = s->allow_reference;
    uint32_t flags;
    size_t body_pos;
    int idx, i, ret;

    if (!b->byte_code_buf && js_load_function(b))
        return -1;
    bc_put_u8(s, BC_TAG_FUNCTION_BYTECODE);
    flags = idx = 0;
    bc_set_flags(&flags, &idx, b->has_prototype, 1);
    bc_set_flags(&flags, &idx, b->has_simple_parameter_list, 1);
    bc_set_flags(&flags, &idx, b->is_derived_class_constructor, 1);
    bc_set_flags(&flags, &idx, b->need_home_object, 1);
    bc_set_flags(&flags, &idx, b->func_kind, 2);
    bc_set_flags(&flags, &idx, b->new_target_allowed, 1);
    bc_set_flags(&flags, &idx, b->super_call_allowed, 1);
    bc_set_flags(&flags, &idx, b->super_allowed, 1);
    bc_set_flags(&flags, &idx, b->arguments_allowed, 1);
    bc_set_flags(&flags, &idx, b->backtrace_barrier, 1);
    bc_set_flags(&flags, &idx, s->allow_debug, 1);
    assert(idx <= 16);
    bc_put_u16(s, flags);
    bc_put_u8(s, b->is_strict_mode);
    if (!s->unit) {
        s->unit = b->unit;
        bc_put_sleb128(s, b->unit->first_line);
        bc_put_sleb128(s, b->unit->column_offset);
        bc_put_u8(s, b->unit->is_function_body);
        i = s->allow_source && s->allow_debug ? b->unit->text_len : 0;
        bc_put_leb128(s, i);
        dbuf_put(&s->dbuf, b->unit->text, i);
    }
    bc_put_atom(s, b->func_name);

    bc_put_leb128(s, b->defined_arg_count);
    bc_put_leb128(s, b->closure_var_count);
    for (i = 0; i < b->closure_var_count; i++) {
        JSClosureVar *cv = &b->closure_var[i];
        bc_put_leb128(s, cv->var_idx);
        flags = idx = 0;
        bc_set_flags(&flags, &idx, cv->closure_type, 3);
        bc_set_flags(&flags, &idx, cv->is_const, 1);
        bc_set_flags(&flags, &idx, cv->is_lexical, 1);
        bc_set_flags(&flags, &idx, cv->var_kind, 4);
        assert(idx <= 16);
        bc_put_leb128(s, flags);
    }

    if (s->allow_debug) {
        bc_put_atom(s, b->filename);
        bc_put_leb128(s, b->line_num);
        bc_put_leb128(s, s->allow_detail ? b->col_num : 1);
        bc_put_leb128(s, s->allow_detail ? b->source_start : 0);
        bc_put_leb128(s, s->allow_detail && b->unit == s->unit ? b->source_len : 0);
    }

    bc_put_u32(s, 0); /* the size of the body */
    body_pos = s->dbuf.size;
    s->allow_reference = false; /* bodies are read in any order */
    ret = JS_WriteFunctionBody(s, b);
    s->allow_reference = allow_reference;
    if (ret || dbuf_error(&s->dbuf))
        return -1;
    put_u32(s->dbuf.buf + body_pos - 4, s->dbuf.size - body_pos);
    return 0;
}

static int bc_intern_atom(BCReaderState *s, JSAtom *patom)
{
    const uint8_t *ptr = s->ptr;
    JSString *p;
    JSAtom atom;

    s->ptr = s->buf_start + __JS_AtomToUInt32(*patom);
    p = JS_ReadString(s);
    s->ptr = ptr;
    if (!p)
        return -1;
    atom = __JS_NewAtom(s->ctx->rt, p, JS_ATOM_TYPE_STRING);
    if (atom == JS_ATOM_NULL) {
        JS_ThrowOutOfMemory(s->ctx);
        return s->error_state = -1;
    }
    *patom = atom;
    return 0;
}

static int JS_ReadFunctionBody(BCReaderState *s, JSFunctionBytecode *b)
{
    uint32_t cpool_count, local_count;
    uint64_t size;
    uint8_t v8;
    int i, idx;

    if (bc_get_leb128_u16(s, &b->arg_count) || bc_get_leb128_u16(s, &b->var_count) ||
        bc_get_leb128_u16(s, &b->stack_size) || bc_get_leb128_u16(s, &b->var_ref_count) ||
        bc_get_leb128(s, &cpool_count) || bc_get_leb128_int(s, &b->byte_code_len) ||
        bc_get_leb128_int(s, &b->pc2line_len))
        return -1;
    size = (uint64_t)cpool_count + (uint32_t)b->byte_code_len + (uint32_t)b->pc2line_len;
    if (size > s->buf_end - s->ptr || b->byte_code_len == 0)
        return bc_read_error_end(s);
    if (b->pc2line_len)
        b->pc2line_buf = (uint8_t *)s->ptr;
    s->ptr += b->pc2line_len;

    local_count = b->arg_count + b->var_count;
    size = (uint64_t)cpool_count * sizeof(*b->cpool) + local_count * sizeof(*b->vardefs);
    if (size + b->byte_code_len > INT32_MAX)
        return bc_read_error_end(s);
    b->body = js_malloc(s->ctx, size + b->byte_code_len);
    if (!b->body)
        return -1;
    memset(b->body, 0, size);
    b->cpool = b->body;
    if (local_count)
        b->vardefs = (JSVarDef *)(b->cpool + cpool_count);

    for (i = 0; i < local_count; i++) {
        JSVarDef *vd = &b->vardefs[i];
        if (bc_get_atom(s, &vd->var_name) || bc_get_leb128_int(s, &vd->scope_level) ||
            bc_get_leb128_int(s, &vd->scope_next) || bc_get_u8(s, &v8))
            return -1;
        vd->scope_next--;
        idx = 0;
        vd->var_kind = bc_get_flags(v8, &idx, 4);
        vd->is_const = bc_get_flags(v8, &idx, 1);
        vd->is_lexical = bc_get_flags(v8, &idx, 1);
        vd->is_captured = bc_get_flags(v8, &idx, 1);
        if (vd->is_captured && bc_get_leb128_u16(s, &vd->var_ref_idx))
            return -1;
    }
    for (i = 0; i < b->closure_var_count; i++) {
        if (bc_get_atom(s, &b->closure_var[i].var_name))
            return -1;
    }
    if (JS_ReadFunctionBytecode(s, b, (uint8_t *)b->body + size, b->byte_code_len))
        return -1;
    while (b->cpool_count < cpool_count) {
        JSValue val = JS_ReadObjectRec(s);
        if (JS_IsException(val))
            return -1;
        b->cpool[b->cpool_count++] = val;
    }
    return 0;
}

/* Reads the body of a function. After a failure, 'b' is as it was. */
static no_inline int js_load_function(JSFunctionBytecode *b)
{
    JSFunctionBytecode loaded = *b;
    JSCodeUnit *unit = b->unit;
    BCReaderState s = {
        .ctx = b->realm,
        .buf_start = unit->image,
        .ptr = b->body,
        .buf_end = unit->image + unit->image_len,
        .first_atom = JS_ATOM_END,
        .idx_to_atom_count = unit->atom_count,
        .idx_to_atom = unit->atoms,
        .unit = unit,
        .has_text = true,
        .is_nested = true,
        .allow_bytecode = true,
    };

    loaded.body = NULL;
    if (JS_ReadFunctionBody(&s, &loaded)) {
        loaded.pc2line_buf = NULL;
        free_function_body(s.ctx->rt, &loaded);
        for (int i = 0; i < b->closure_var_count; i++)
            b->closure_var[i].var_name = JS_ATOM_NULL;
        return -1;
    }
    js_set_frame_size(&loaded);
    loaded.header = b->header; /* a collection may have moved it in its list */
    *b = loaded;
    return 0;
}

static int JS_ReadSourceText(BCReaderState *s)
{
    uint32_t len;
    uint8_t is_function_body;

    if (bc_get_sleb128(s, &s->unit->first_line) || bc_get_sleb128(s, &s->unit->column_offset) ||
        bc_get_u8(s, &is_function_body) || bc_get_leb128(s, &len))
        return -1;
    s->unit->is_function_body = is_function_body;
    if (s->buf_end - s->ptr < len)
        return bc_read_error_end(s);
    js_code_unit_set_text(s->ctx, s->unit, (const char *)s->ptr, len, false);
    s->has_text = true;
    s->ptr += len;
    return 0;
}

static JSValue JS_ReadFunctionTag(BCReaderState *s)
{
    JSContext *ctx = s->ctx;
    JSFunctionBytecode bc, *b;
    JSValue obj = JS_UNDEFINED;
    uint32_t body_size;
    uint16_t v16;
    uint8_t v8;
    int idx, i, has_debug_info;

    memset(&bc, 0, sizeof(bc));
    // bc.gc_header.mark = 0;

    if (bc_get_u16(s, &v16))
        goto fail;
    idx = 0;
    bc.has_prototype = bc_get_flags(v16, &idx, 1);
    bc.has_simple_parameter_list = bc_get_flags(v16, &idx, 1);
    bc.is_derived_class_constructor = bc_get_flags(v16, &idx, 1);
    bc.need_home_object = bc_get_flags(v16, &idx, 1);
    bc.func_kind = bc_get_flags(v16, &idx, 2);
    bc.new_target_allowed = bc_get_flags(v16, &idx, 1);
    bc.super_call_allowed = bc_get_flags(v16, &idx, 1);
    bc.super_allowed = bc_get_flags(v16, &idx, 1);
    bc.arguments_allowed = bc_get_flags(v16, &idx, 1);
    bc.backtrace_barrier = bc_get_flags(v16, &idx, 1);
    has_debug_info = bc_get_flags(v16, &idx, 1);
    if (bc_get_u8(s, &v8))
        goto fail;
    bc.is_strict_mode = (v8 > 0);
    if (!s->has_text && JS_ReadSourceText(s))
        goto fail;
    if (bc_get_atom(s, &bc.func_name) || bc_get_leb128_u16(s, &bc.defined_arg_count) ||
        bc_get_leb128_u16(s, &bc.closure_var_count))
        goto fail;

    b = js_malloc(ctx, sizeof(*b) + bc.closure_var_count * sizeof(*b->closure_var));
    if (!b)
        goto fail;
    *b = bc;
    b->frame_size = UINT32_MAX;
    bc.func_name = JS_ATOM_NULL;
    JS_REF_COUNT(b) = 1;
    b->unit = s->unit;
    b->unit->ref_count++;
    b->realm = JS_DupContext(ctx);
    if (b->closure_var_count)
        b->closure_var = (JSClosureVar *)(b + 1);
    add_gc_object(ctx->rt, &b->header, JS_GC_OBJ_TYPE_FUNCTION_BYTECODE);
    obj = JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, b);

    for (i = 0; i < b->closure_var_count; i++) {
        JSClosureVar *cv = &b->closure_var[i];
        uint32_t flags;
        if (bc_get_leb128_u16(s, &cv->var_idx) || bc_get_leb128(s, &flags))
            goto fail;
        idx = 0;
        cv->closure_type = bc_get_flags(flags, &idx, 3);
        cv->is_const = bc_get_flags(flags, &idx, 1);
        cv->is_lexical = bc_get_flags(flags, &idx, 1);
        cv->var_kind = bc_get_flags(flags, &idx, 4);
        cv->var_name = JS_ATOM_NULL;
    }
    if (has_debug_info &&
        (bc_get_atom(s, &b->filename) || bc_get_leb128_int(s, &b->line_num) || bc_get_leb128_int(s, &b->col_num) ||
         bc_get_leb128(s, &b->source_start) || bc_get_leb128(s, &b->source_len)))
        goto fail;

    if (bc_get_u32(s, &body_size))
        goto fail;
    if (s->buf_end - s->ptr < body_size) {
        bc_read_error_end(s);
        goto fail;
    }
    b->body = (void *)s->ptr;
    s->ptr += body_size;
    /* linking a module needs the names of its variables */
    if (!s->is_nested && js_load_function(b))
        goto fail;
    return obj;

fail:
    JS_FreeAtom(ctx, bc.func_name);
    JS_FreeValue(ctx, obj);
    return JS_EXCEPTION;
}

/* Functions are read on their first call, so bytecode is read from memory that stays. */
static int bc_reader_keep_image(BCReaderState *s, bool is_static)
{
    size_t len = s->buf_end - s->buf_start;
    uint8_t *copy;

    if (len > JS_ATOM_MAX_INT) {
        JS_ThrowRangeError(s->ctx, "bytecode too large");
        return -1;
    }
    s->unit = js_new_code_unit(s->ctx);
    if (!s->unit)
        return -1;
    if (!is_static) {
        copy = js_malloc(s->ctx, len + 1);
        if (!copy)
            return -1;
        s->ptr = s->buf_start = memcpy(copy, s->buf_start, len);
        s->buf_end = copy + len;
        s->unit->owns_image = true;
    }
    s->unit->image = s->buf_start;
    s->unit->image_len = len;
    return 0;
}

static void free_function_bytecode(JSRuntime *rt, JSFunctionBytecode *b)
{
    if (b->byte_code_buf)
        free_function_body(rt, b);
    if (b->realm)
        JS_FreeContext(b->realm);

    JS_FreeAtomRT(rt, b->origin);
    JS_FreeAtomRT(rt, b->func_name);
    JS_FreeAtomRT(rt, b->filename);
    js_free_code_unit(rt, b->unit);

    remove_gc_object(&b->header);
    if (rt->gc_phase == JS_GC_PHASE_REMOVE_CYCLES && JS_REF_COUNT(b) != 0) {
        list_add_tail(&b->header.link, &rt->gc_zero_ref_count_list);
    } else {
        js_free_rt(rt, b);
    }
}

static int JS_ReadFunctionBytecode(BCReaderState *s, JSFunctionBytecode *b, uint8_t *bc_buf, uint32_t bc_len)
{
    int pos, len, op;
    JSAtom atom;
    uint32_t idx;

    if (bc_get_buf(s, bc_buf, bc_len))
        return -1;
    b->byte_code_buf = bc_buf;

    pos = 0;
    while (pos < bc_len) {
        op = bc_buf[pos];
        len = short_opcode_info(op).size;
        switch (short_opcode_info(op).fmt) {
        case OP_FMT_atom:
        case OP_FMT_atom_u8:
        case OP_FMT_atom_u16:
        case OP_FMT_atom_label_u8:
        case OP_FMT_atom_label_u16:
            idx = get_u32(bc_buf + pos + 1);
            if (bc_idx_to_atom(s, &atom, idx)) {
                /* Note: the atoms will be freed up to this position */
                b->byte_code_len = pos;
                return -1;
            }
            put_u32(bc_buf + pos + 1, atom);
            break;
        default:
            break;
        }
        pos += len;
    }
    return 0;
}
