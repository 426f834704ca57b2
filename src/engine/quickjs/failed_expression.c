/*
 * Names the expression that is not a function, a constructor or an iterable.
 *
 * It is reconstructed from the bytecode when the error is thrown, so code that works pays nothing.
 */

/* Naming the expression that an instruction failed on. The code before it is run
   abstractly: a stack slot holds the index of the instruction that filled it. */

#define JS_EXPR_WINDOW 2048 /* bytes of code that are looked at */

typedef struct JSExprNode {
    uint16_t left, right; /* the operands; 0 if unknown */
    uint16_t target_top;  /* at the target of a jump, the top of the stack */
    uint8_t target_depth;
    bool is_target : 1;
    bool is_optional : 1;
} JSExprNode;

typedef struct JSExprScan {
    JSFunctionBytecode *b;
    const uint8_t *code; /* node i is the instruction at code + i - 1 */
    int len;
    JSExprNode *nodes;
    uint8_t depth; /* relative, and wraps around */
    uint16_t stack[256];
    StringBuffer out;
} JSExprScan;

#define EXPR_SLOT(s, n) ((s)->stack[(uint8_t)((s)->depth - (n))]) /* 1 is the top */

static int js_op_pop_count(const uint8_t *p)
{
    const JSOpCode *oi = &short_opcode_info(*p);

    if (oi->fmt == OP_FMT_npop || oi->fmt == OP_FMT_npop_u16)
        return oi->n_pop + get_u16(p + 1);
    return oi->n_pop + (oi->fmt == OP_FMT_npopx ? *p - OP_call0 : 0);
}

/* The distance from an instruction to its target; 0 if it is no jump. */
static int js_op_jump(const uint8_t *p)
{
    switch (short_opcode_info(*p).fmt) {
    case OP_FMT_label8:
        return 1 + get_i8(p + 1);
    case OP_FMT_label16:
        return 1 + get_i16(p + 1);
    case OP_FMT_label:
        return *p == OP_catch || *p == OP_gosub ? 0 : 1 + get_i32(p + 1);
    default:
        return 0;
    }
}

static bool js_op_is_goto(int op)
{
    return op == OP_goto || op == OP_goto8 || op == OP_goto16;
}

static bool js_op_is_call(int op)
{
    return op == OP_call || op == OP_call_method || op == OP_eval || (op >= OP_call0 && op <= OP_call3);
}

/* The slot of the function that a call, or an OP_apply, calls. */
static int js_op_callee_slot(const uint8_t *p)
{
    return js_op_pop_count(p) - (*p == OP_call_method);
}

/* Leaves the stack as the instruction at `end` finds it. */
static void js_expr_scan(JSExprScan *s, int end)
{
    int op, prev = OP_invalid;

    memset(s->nodes, 0, (s->len + 2) * sizeof(*s->nodes));
    memset(s->stack, 0, sizeof(s->stack));
    for (int i = 0;; prev = op, i += short_opcode_info(op).size) {
        const uint8_t *p = s->code + i;
        JSExprNode *node = &s->nodes[i + 1];
        int jump = js_op_jump(p), pops = js_op_pop_count(p), pushes = short_opcode_info(*p).n_push;
        uint16_t top;

        op = *p;
        if (node->is_target &&
            (js_op_is_goto(prev) || prev == OP_return || prev == OP_return_undef || prev == OP_throw)) {
            s->depth = node->target_depth;
            EXPR_SLOT(s, 1) = node->target_top;
        } else if (node->is_target && EXPR_SLOT(s, 1) != node->target_top) {
            EXPR_SLOT(s, 1) = 0; /* it depends on the path */
        }
        if (i >= end)
            return;
        top = EXPR_SLOT(s, 1);
        node->left = EXPR_SLOT(s, js_op_is_call(op) ? js_op_callee_slot(p) : max_int(pops, 1));
        node->right = top;
        if (op == OP_dup) {
            s->stack[s->depth++] = top;
        } else if (op == OP_swap) {
            EXPR_SLOT(s, 1) = EXPR_SLOT(s, 2);
            EXPR_SLOT(s, 2) = top;
        } else if (op == OP_perm3) {
            top = EXPR_SLOT(s, 2);
            EXPR_SLOT(s, 2) = EXPR_SLOT(s, 3);
            EXPR_SLOT(s, 3) = top;
        } else if (op != OP_check_brand) {
            s->depth -= pops;
            /* of several results, the last is the instruction's own */
            for (int k = pushes; k > 1; k--)
                s->stack[s->depth++] = op == OP_get_field2 || op == OP_get_array_el2 ? node->left : 0;
            if (pushes)
                s->stack[s->depth++] = i + 1;
        }
        if (jump > 0 && i + jump < s->len &&
            !(prev == OP_undefined && js_op_is_goto(op) && s->nodes[i + 1 + short_opcode_info(op).size].is_optional)) {
            JSExprNode *target = node + jump;
            bool differs = target->is_target && target->target_top != EXPR_SLOT(s, 1);
            target->target_top = differs ? 0 : EXPR_SLOT(s, 1);
            target->target_depth = s->depth;
            target->is_target = true;
            target->is_optional = prev == OP_is_undefined_or_null;
        }
    }
}

static JSAtom js_local_name(JSFunctionBytecode *b, int idx)
{
    return b->vardefs ? b->vardefs[idx].var_name : JS_ATOM_NULL;
}

/* The variable that an instruction leaves on top of the stack, if any. */
static JSAtom js_op_variable(JSFunctionBytecode *b, const uint8_t *p)
{
    int op = *p;

    switch (short_opcode_info(op).fmt) {
    case OP_FMT_loc:
        return js_local_name(b, b->arg_count + get_u16(p + 1));
    case OP_FMT_slot:
        return js_local_name(b, p[1]);
    case OP_FMT_arg:
        return js_local_name(b, get_u16(p + 1));
    case OP_FMT_var_ref:
        return b->closure_var[get_u16(p + 1)].var_name;
    default:
        return op == OP_get_var ? get_u32(p + 1) : op == OP_push_this ? JS_ATOM_this : JS_ATOM_NULL;
    }
}

/* The name that an instruction reads from an object, if any. */
static JSAtom js_op_field(const uint8_t *p)
{
    if (*p == OP_get_field || *p == OP_get_field2)
        return get_u32(p + 1);
    return *p == OP_get_length ? JS_ATOM_length : JS_ATOM_NULL;
}

static void js_expr_print(JSExprScan *s, int index, int level)
{
    static const uint8_t unknown = OP_invalid;
    const uint8_t *p = !index || level > 32 ? &unknown : s->code + index - 1;
    const JSExprNode *node = &s->nodes[index];
    StringBuffer *out = &s->out;
    JSAtom name;

    if ((name = js_op_variable(s->b, p))) {
        js_put_atom(out, name);
    } else if ((name = js_op_field(p))) {
        js_expr_print(s, node->left, level + 1);
        string_buffer_puts8(out, node->is_optional ? "?." : ".");
        js_put_atom(out, name);
    } else if (*p == OP_get_array_el || *p == OP_get_array_el2 || *p == OP_get_private_field) {
        const uint8_t *key = node->right && node->right <= s->len ? s->code + node->right - 1 : &unknown;
        js_expr_print(s, node->left, level + 1);
        string_buffer_putc8(out, *key == OP_push_atom_value ? '.' : '[');
        if (*key == OP_push_atom_value) {
            js_put_atom(out, get_u32(key + 1));
        } else {
            js_expr_print(s, node->right, level + 1);
            string_buffer_putc8(out, ']');
        }
    } else if (js_op_is_call(*p) || (*p == OP_apply && !get_u16(p + 1))) {
        js_expr_print(s, node->left, level + 1);
        string_buffer_puts8(out, "(...)");
    } else if (*p == OP_push_atom_value) {
        string_buffer_putc8(out, '"');
        js_put_atom(out, get_u32(p + 1));
        string_buffer_putc8(out, '"');
    } else if (*p == OP_push_i8 || *p == OP_push_i16) {
        js_put_value(out, js_int32(*p == OP_push_i16 ? get_i16(p + 1) : get_i8(p + 1)));
    } else if (*p == OP_add || *p == OP_sub) {
        string_buffer_putc8(out, '(');
        js_expr_print(s, node->left, level + 1);
        string_buffer_puts8(out, *p == OP_add ? " + " : " - ");
        js_expr_print(s, node->right, level + 1);
        string_buffer_putc8(out, ')');
    } else {
        string_buffer_puts8(out, *p == OP_undefined                         ? "undefined"
                                 : *p == OP_null                            ? "null"
                                 : *p == OP_object || *p == OP_object_sized ? "{}"
                                                                            : "(intermediate value)");
    }
}

static JSValue js_expr_text(JSContext *ctx, JSExprScan *s, int index)
{
    string_buffer_init(ctx, &s->out, 32);
    js_expr_print(s, index, 0);
    return string_buffer_end(&s->out);
}

/* A pattern comes before its initialiser, which jumps back to it. Returns that value's node, or -1. */
static int js_expr_initializer(JSExprScan *s, int at)
{
    for (int i = at; i < s->len; i += short_opcode_info(s->code[i]).size) {
        int target = i + js_op_jump(s->code + i);
        if (js_op_is_goto(s->code[i]) &&
            (target == at || (target == at - 1 && target >= 0 && s->code[target] == OP_dup))) {
            js_expr_scan(s, i);
            return EXPR_SLOT(s, 1);
        }
    }
    return -1;
}

static void js_explain_pattern(JSContext *ctx, JSExprScan *s, int at, JSValueConst val)
{
    int from = EXPR_SLOT(s, 1), init = js_expr_initializer(s, at);
    JSAtom key = JS_ATOM_NULL;
    JSValue text;

    for (int i = at + 1, n = 0; i < s->len && n < 8 && !key && s->code[i] != OP_drop; n++) {
        key = js_op_field(s->code + i);
        i += short_opcode_info(s->code[i]).size;
    }
    if (init < 0 && key && from && from <= s->len && js_op_field(s->code + from - 1)) {
        js_set_message(ctx, "Cannot read properties of %v (reading '%a')", val, key);
        return;
    }
    text = init < 0 ? JS_NewString(ctx, JS_IsNull(val) ? "object null" : "undefined") : js_expr_text(ctx, s, init);
    if (key)
        js_set_message(ctx, "Cannot destructure property '%a' of '%S' as it is %v.", key, text, val);
    else
        js_set_message(ctx, "Cannot destructure '%S' as it is %v.", text, val);
    JS_FreeValue(ctx, text);
}

static void js_explain_operand(JSContext *ctx, JSFunctionBytecode *b, int start, int at, const JSValue *sp)
{
    size_t scan_size = sizeof(JSExprScan) + (3 * JS_EXPR_WINDOW + 2) * sizeof(JSExprNode);
    int code_len = min_int(b->byte_code_len - start, 3 * JS_EXPR_WINDOW);
    JSExprScan *s = js_malloc_rt(ctx->rt, scan_size + code_len);
    uint8_t *code;
    const char *fmt = "%S is not iterable";
    const uint8_t *p = b->byte_code_buf + at;
    JSValue text;
    int index;

    if (!s)
        return;
    s->b = b;
    s->code = code = memcpy((uint8_t *)s + scan_size, b->byte_code_buf + start, code_len);
    for (int i = 0; i < code_len; i += short_opcode_info(code[i]).size)
        code[i] = js_unfused_op(code[i]);
    s->nodes = (JSExprNode *)(s + 1);
    s->depth = 0;
    at -= start;
    s->len = min_int(b->byte_code_len - start, at + JS_EXPR_WINDOW / 2);
    js_expr_scan(s, at);
    index = EXPR_SLOT(s, 1);
    if (*p == OP_to_object) {
        js_explain_pattern(ctx, s, at, sp[-1]);
        goto done;
    }
    if (*p == OP_call_constructor || (*p == OP_apply && get_u16(p + 1))) {
        fmt = "%S is not a constructor";
        index = EXPR_SLOT(s, js_op_callee_slot(p));
    } else if (js_op_is_call(*p) || *p == OP_apply) {
        fmt = "%S is not a function";
        index = EXPR_SLOT(s, js_op_callee_slot(p));
    } else {
        int init = js_expr_initializer(s, at);
        if (init < 0)
            js_expr_scan(s, at);
        index = init < 0 ? index : init;
        if (*p == OP_for_await_of_start)
            fmt = "%S is not async iterable";
        if (index && index <= s->len && js_op_is_call(s->code[index - 1]) && *p != OP_for_await_of_start) {
            fmt = "%S is not a function or its return value is not iterable";
            index = s->nodes[index].left;
        } else if (!index || (init < 0 && s->code[at + short_opcode_info(*p).size] == OP_for_of_next)) {
            goto done;
        }
    }
    text = js_expr_text(ctx, s, index);
    js_set_message(ctx, fmt, text);
    JS_FreeValue(ctx, text);
done:
    js_free_rt(ctx->rt, s);
}

/* Rewords the error that the instruction which ends at `end` has thrown, where its place says more. */
static void js_explain_instruction(JSContext *ctx, JSFunctionBytecode *b, int end, const JSValue *sp)
{
    JSValueConst message = js_peek_own(JS_VALUE_GET_OBJ(ctx->rt->current_exception), JS_ATOM_message);
    const uint8_t *code = b->byte_code_buf;
    const char *text;
    int at = 0, start = 0, next;

    if (JS_VALUE_GET_TAG(message) != JS_TAG_STRING || !(text = JS_ToCString(ctx, message)))
        return;
    while ((next = at + short_opcode_info(code[at]).size) < end) {
        at = next;
        while (at - start > JS_EXPR_WINDOW * 2)
            start += short_opcode_info(code[start]).size;
    }
#define SAYS(part) (strstr(text, part) != NULL)
    switch (code[at]) {
    case OP_check_ctor:
    case OP_init_ctor:
        if (SAYS("invoked with 'new'"))
            js_set_message(ctx, "Class constructor %n cannot be invoked without 'new'");
        break;
    case OP_check_ctor_return:
        js_set_message(ctx, "Derived constructors may only return object or undefined");
        break;
    case OP_put_loc_check_init:
    case OP_put_var_ref_check_init:
        js_set_message(ctx, "Super constructor may only be called once");
        break;
    case OP_check_brand:
        js_set_message(ctx, "Receiver must be an instance of the class that declares this private method");
        break;
    case OP_to_propkey2:
        if (SAYS("has no property"))
            js_set_message(ctx, "Cannot read properties of %v (reading '%v')", sp[-2], sp[-1]);
        break;
    case OP_to_object:
        if (SAYS("undefined or null"))
            js_explain_operand(ctx, b, start, at, sp);
        break;
    case OP_for_of_start:
    case OP_for_await_of_start:
    case OP_append:
        if (SAYS("is not iterable") || (code[at] == OP_for_await_of_start && SAYS("not a function")))
            js_explain_operand(ctx, b, start, at, sp);
        break;
    default:
        /* of the operators, only unary plus converts a BigInt on its own account */
        if (code[at] != OP_plus && short_opcode_info(code[at]).n_push && SAYS("a BigInt value to a number"))
            js_set_message(ctx, "Cannot mix BigInt and other types, use explicit conversions");
        else if ((js_op_is_call(code[at]) || code[at] == OP_call_constructor || code[at] == OP_apply) &&
                 (SAYS("not a function") || SAYS("not a constructor")))
            js_explain_operand(ctx, b, start, at, sp);
    }
#undef SAYS
    JS_FreeCString(ctx, text);
}
