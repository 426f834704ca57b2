/* Comparisons, conversions and string appends that the interpreter does without a call. */

static force_inline bool js_is_truthy(JSContext *ctx, JSValueConst val)
{
    if (likely((uint32_t)JS_VALUE_GET_TAG(val) <= JS_TAG_UNDEFINED))
        return JS_VALUE_GET_INT(val);
    if (likely(JS_VALUE_GET_TAG(val) == JS_TAG_OBJECT))
        return !JS_VALUE_GET_OBJ(val)->is_HTMLDDA;
    return JS_ToBool(ctx, val);
}

/* val == null */
static force_inline bool js_is_loosely_null(JSValueConst val)
{
    return JS_IsNull(val) || JS_IsUndefined(val) || (JS_IsObject(val) && JS_VALUE_GET_OBJ(val)->is_HTMLDDA);
}

static force_inline bool js_strings_are_equal(JSString *p1, JSString *p2)
{
    return p1 == p2 || (p1->len == p2->len && js_string_eq(p1, p2));
}

static force_inline bool js_is_identical(JSContext *ctx, JSValueConst op1, JSValueConst op2)
{
    /* of these types, a value equals none of another tag */
    const uint32_t lone_tags = 1 << (JS_TAG_OBJECT - JS_TAG_FIRST) | 1 << (JS_TAG_SYMBOL - JS_TAG_FIRST) |
                               1 << (JS_TAG_BOOL - JS_TAG_FIRST) | 1 << (JS_TAG_NULL - JS_TAG_FIRST) |
                               1 << (JS_TAG_UNDEFINED - JS_TAG_FIRST);
    int tag1 = JS_VALUE_GET_NORM_TAG(op1), tag2 = JS_VALUE_GET_NORM_TAG(op2);

    if (likely(tag1 == tag2)) {
        if ((uint32_t)tag1 <= JS_TAG_UNDEFINED)
            return JS_VALUE_GET_INT(op1) == JS_VALUE_GET_INT(op2);
        if (tag1 == JS_TAG_STRING)
            return js_strings_are_equal(JS_VALUE_GET_STRING(op1), JS_VALUE_GET_STRING(op2));
        if (tag1 == JS_TAG_OBJECT || tag1 == JS_TAG_SYMBOL)
            return JS_VALUE_GET_PTR(op1) == JS_VALUE_GET_PTR(op2);
    } else if (((lone_tags >> (tag1 - JS_TAG_FIRST)) | (lone_tags >> (tag2 - JS_TAG_FIRST))) & 1) {
        return false;
    }
    return js_strict_eq(ctx, op1, op2);
}

/* ToInt32 of an integer, or of a double of the size that bit operations produce */
static force_inline bool js_peek_int32(JSValueConst val, uint32_t *pres)
{
    if (likely(JS_VALUE_GET_TAG(val) == JS_TAG_INT))
        *pres = JS_VALUE_GET_INT(val);
    else if (JS_TAG_IS_FLOAT64(JS_VALUE_GET_TAG(val)) && fabs(JS_VALUE_GET_FLOAT64(val)) < 0x1p62)
        *pres = (int64_t)JS_VALUE_GET_FLOAT64(val);
    else
        return false;
    return true;
}

static force_inline bool js_peek_doubles(JSValueConst op1, JSValueConst op2, double *d1, double *d2)
{
    if (!JS_VALUE_IS_BOTH_FLOAT(op1, op2))
        return js_arith_to_float64(op1, d1) && js_arith_to_float64(op2, d2);
    *d1 = JS_VALUE_GET_FLOAT64(op1);
    *d2 = JS_VALUE_GET_FLOAT64(op2);
    return true;
}

/* Stores `value` + `step` in *result, if `value` and the sum are both int32. */
static force_inline bool js_step_integer(JSValueConst value, int step, JSValue *result)
{
    int sum;

    if (unlikely(JS_VALUE_GET_TAG(value) != JS_TAG_INT || __builtin_add_overflow(JS_VALUE_GET_INT(value), step, &sum)))
        return false;
    *result = js_int32(sum);
    return true;
}

/* Appends to a flat string that no one else sees, and leaves room for more. Returns the
   string, which may have moved, or NULL if it stays as it was. */
static JSString *js_string_append(JSContext *ctx, JSString *p, JSString *tail)
{
    uint32_t len = p->len + tail->len;
    size_t size = sizeof(*p) + ((size_t)len << p->is_wide_char) + 1;

    if (p->atom_type || p->kind != JS_STRING_KIND_NORMAL || tail->is_wide_char > p->is_wide_char ||
        len > JS_STRING_LEN_MAX)
        return NULL;
    if (size > js_arena_usable_size(ctx->rt, p)) {
#ifdef ENABLE_DUMPS // JS_DUMP_LEAKS
        list_del(&p->link);
#endif
        JSString *moved = js_realloc_rt(ctx->rt, p, size + size / 4);
#ifdef ENABLE_DUMPS // JS_DUMP_LEAKS
        list_add_tail(&(moved ? moved : p)->link, &ctx->rt->string_list);
#endif
        if (!(p = moved))
            return NULL;
    }
    if (p->is_wide_char) {
        copy_str16(str16(p) + p->len, tail, 0, tail->len);
    } else {
        memcpy(str8(p) + p->len, str8(tail), tail->len);
        str8(p)[len] = '\0';
    }
    p->len = len;
    p->hash = 0;
    return p;
}

/* The variable or property that the instruction at 'pc' will certainly store the sum of the
   two top operands in, or NULL. */
static JSValue *js_sum_target(JSStackFrame *sf, JSValue *sp, const uint8_t *pc)
{
    switch (*pc) {
    case OP_put_slot:
    case OP_set_slot:
        return &sf->arg_buf[pc[1]];
    case OP_put_var_ref:
    case OP_set_var_ref:
    case OP_put_var_ref_check:
        return sf->closure_refs[get_u16(pc + 1)]->pvalue;
    case OP_put_field:
        return (JSValue *)js_hinted_writable(sp[-3], pc + 1);
    default:
        return NULL;
    }
}

/* Replaces two flat strings on top of the stack with their sum. In `s += t`, s grows in place. */
static no_inline int js_add_strings(JSContext *ctx, JSStackFrame *sf, JSValue *sp)
{
    JSString *p = JS_VALUE_GET_STRING(sp[-2]);
    JSValue *target = JS_REF_COUNT(p) == 2 ? js_sum_target(sf, sp, sf->cur_pc) : NULL;

    if (target && JS_VALUE_GET_TAG(*target) == JS_TAG_STRING && JS_VALUE_GET_STRING(*target) == p &&
        (p = js_string_append(ctx, p, JS_VALUE_GET_STRING(sp[-1])))) {
        sp[-2] = *target = JS_MKPTR(JS_TAG_STRING, p);
        js_drop(ctx->rt, sp[-1]);
        return 0;
    }
    sp[-2] = JS_ConcatString(ctx, sp[-2], sp[-1]);
    sp[-1] = JS_UNDEFINED;
    return -JS_IsException(sp[-2]);
}

/* Steps the built-in iterator over the values of an Array, as long as the next one is there.
   'record' is the iterator and its next method. */
static force_inline JSValue *js_next_array_element(const JSValue *record)
{
    JSObject *p = JS_VALUE_GET_OBJ(record[0]), *next = JS_VALUE_GET_OBJ(record[1]);
    JSArrayIteratorData *it;

    if (!JS_IsObject(record[0]) || p->class_id != JS_CLASS_ARRAY_ITERATOR || !JS_IsObject(record[1]) ||
        next->class_id != JS_CLASS_C_FUNCTION || next->u.cfunc.c_function.iterator_next != js_array_iterator_next)
        return NULL;
    it = p->u.array_iterator_data;
    p = JS_VALUE_GET_OBJ(it->obj);
    if (!JS_IsObject(it->obj) || it->kind != JS_ITERATOR_KIND_VALUE || p->class_id != JS_CLASS_ARRAY ||
        it->idx >= p->u.array.count)
        return NULL;
    return &p->u.array.u.values[it->idx++];
}

/* Pushes one value if the array has room and nothing can intervene. */
static force_inline bool js_push_in_place(JSContext *ctx, JSValueConst obj, JSValueConst val)
{
    JSObject *p = JS_VALUE_GET_OBJ(obj);

    if (!JS_IsObject(obj) || p->shape != ctx->array_shape || p->class_id != JS_CLASS_ARRAY ||
        p->u.array.count >= p->u.array.u1.size || js_peek_length(obj) != p->u.array.count || !p->extensible ||
        !ctx->std_array_prototype)
        return false;
    p->u.array.u.values[p->u.array.count++] = js_dup(val);
    p->prop[0].u.value = js_int32(p->u.array.count);
    return true;
}
