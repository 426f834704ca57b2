/* Fast paths for properties and elements. A getter is called in the same loop. */
{
CASE(OP_get_length):
    i = js_peek_length(sp[-1]);
    if (unlikely(i < 0)) {
        uint8_t hint = 0;
        field = (JSProperty *)FIELD_NOT_VALUE;
        if (JS_IsObject(sp[-1]))
            field = js_find_field(ctx, sp[-1], JS_ATOM_length, &hint);
        if (!((uintptr_t)field & FIELD_NOT_VALUE)) {
            js_store(rt, &sp[-1], js_dup(field->u.value));
            BREAK;
        }
        call.callee = (JSObject *)((uintptr_t)field - FIELD_NOT_VALUE);
        if (!call.callee || call.callee->class_id != JS_CLASS_C_FUNCTION ||
            call.callee->u.cfunc.c_function.getter != js_typed_array_get_length ||
            !is_typed_array(JS_VALUE_GET_OBJ(sp[-1])->class_id)) {
            field_name = JS_ATOM_length;
            call.operands_below = 1;
            goto get_field_slow;
        }
        i = JS_VALUE_GET_OBJ(sp[-1])->u.array.count;
    }
    js_store(rt, &sp[-1], js_int32(i));
    BREAK;

CASE(OP_get_field):
    field = js_hinted_field(sp[-1], pc);
    pc += 5;
    if (unlikely(!field)) {
        field = js_find_field(ctx, sp[-1], get_u32(pc - 5), pc - 1);
        if (unlikely((uintptr_t)field & FIELD_NOT_VALUE)) {
            field_name = get_u32(pc - 5);
            call.operands_below = 1;
            goto get_field_slow;
        }
    }
    js_store(rt, &sp[-1], js_dup(field->u.value));
    BREAK;

CASE(OP_get_field2):
get_field2:
    field = js_hinted_method(ctx, sp[-1], pc);
    pc += 5;
    if (unlikely(!field)) {
        field = js_find_field(ctx, sp[-1], get_u32(pc - 5), pc - 1);
        if (unlikely((uintptr_t)field & FIELD_NOT_VALUE)) {
            field_name = get_u32(pc - 5);
            call.operands_below = 0;
            goto get_field_slow;
        }
    }
    *sp++ = js_dup(js_load(&field->u.value));
    OFTEN_NEXT(OP_slot_call_method);
    BREAK;

get_field_slow: /* call.operands_below is 1 if the result replaces the object */
    sf->cur_pc = pc;
    call.this_val = sp[-1];
    call.callee = (JSObject *)((uintptr_t)field - FIELD_NOT_VALUE);
    if (!call.callee) {
        ret_val = JS_GetProperty(ctx, call.this_val, field_name);
        call.argv = sp;
        goto called;
    }
    *sp++ = js_dup(JS_MKPTR(JS_TAG_OBJECT, call.callee));
    call.argv = sp;
    call.argc = 0;
    call.operands_below++;
    goto call_object;

CASE(OP_put_field):
    field = js_hinted_writable(sp[-2], pc);
    if (likely(field) || (field = js_find_writable(ctx, sp[-2], get_u32(pc), pc + 4))) {
        pc += 5;
        sp -= 2;
        js_store(rt, &field->u.value, sp[1]);
        js_drop(rt, sp[0]);
        BREAK;
    }
    EXECUTE(put_field);

CASE(OP_get_private_field):
    if (likely(field = js_find_private(sp[-2], sp[-1]))) {
        js_drop(rt, *--sp);
        js_store(rt, &sp[-1], js_dup(field->u.value));
        BREAK;
    }
    EXECUTE(get_private_field);
CASE(OP_put_private_field):
    if (likely(field = js_find_private(sp[-3], sp[-1]))) {
        sp -= 3;
        js_store(rt, &field->u.value, sp[1]);
        js_drop(rt, sp[2]);
        js_drop(rt, sp[0]);
        BREAK;
    }
    EXECUTE(put_private_field);

CASE(OP_get_array_el):
    ret_val = js_peek_array_element(ctx, sp[-2], sp[-1]);
    if (likely(!JS_IsUninitialized(ret_val))) {
        js_drop(rt, *--sp);
        js_store(rt, &sp[-1], ret_val);
        BREAK;
    }
    EXECUTE(get_array_el);
CASE(OP_get_array_el2):
    ret_val = js_peek_element(ctx, sp[-2], sp[-1]);
    if (likely(!JS_IsUninitialized(ret_val))) {
        js_store(rt, &sp[-1], ret_val);
        BREAK;
    }
    EXECUTE(get_array_el2);
CASE(OP_put_array_el):
    if (likely(pval = js_find_array_element(sp[-3], sp[-2]))) {
        sp -= 3;
        js_store(rt, pval, sp[2]);
        js_drop(rt, sp[0]);
        BREAK;
    }
    EXECUTE(put_array_el);
}
