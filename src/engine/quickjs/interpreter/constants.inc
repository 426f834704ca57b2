/* Instructions that push a constant or a new object. */
{
CASE(OP_push_i32):
    *sp++ = js_int32(get_u32(pc));
    pc += 4;
    BREAK;
CASE(OP_push_bigint_i32):
    *sp++ = __JS_NewShortBigInt(ctx, (int)get_u32(pc));
    pc += 4;
    BREAK;
CASE(OP_push_const):
    *sp++ = js_dup(sf->bytecode->cpool[get_u32(pc)]);
    pc += 4;
    BREAK;
CASE(OP_push_i8):
push_i8:
    *sp++ = js_int32(get_i8(pc));
    pc += 1;
    BREAK;
CASE(OP_push_i16):
push_i16:
    *sp++ = js_int32(get_i16(pc));
    pc += 2;
    BREAK;
CASE(OP_push_const8):
    *sp++ = js_dup(sf->bytecode->cpool[*pc++]);
    BREAK;
CASE(OP_push_empty_string):
    *sp++ = js_empty_string(rt);
    BREAK;
CASE(OP_push_atom_value):
push_atom_value:
    field_name = get_u32(pc);
    if (likely(!__JS_AtomIsTaggedInt(field_name) && rt->atom_array[field_name]->atom_type == JS_ATOM_TYPE_STRING))
        *sp++ = js_dup(JS_MKPTR(JS_TAG_STRING, rt->atom_array[field_name]));
    else
        *sp++ = JS_AtomToValue(ctx, field_name);
    pc += 4;
    BREAK;
CASE(OP_undefined):
    *sp++ = JS_UNDEFINED;
    BREAK;
CASE(OP_null):
    *sp++ = JS_NULL;
    BREAK;
CASE(OP_push_false):
    *sp++ = JS_FALSE;
    BREAK;
CASE(OP_push_true):
    *sp++ = JS_TRUE;
    BREAK;
CASE(OP_using_dispose_init):
    *sp++ = JS_UNINITIALIZED;
    BREAK;
CASE(OP_array_from):
    CALL_HELPER(array_from);
    sp = sp - get_u16(pc - 2) + JS_STACK_EFFECT_array_from;
    BREAK;
CASE(OP_define_field):
    if (likely(JS_IsObject(sp[-2]))) {
        JSObject *p = JS_VALUE_GET_OBJ(sp[-2]);
        JSTransition *t = js_find_transition(rt, p, get_u32(pc), JS_PROP_C_W_E);
        if (likely(t && js_may_take_transition(p, t))) {
            js_take_transition(p, t->to)->u.value = js_load(--sp);
            pc += 4;
            BREAK;
        }
    }
    EXECUTE(define_field);
}
