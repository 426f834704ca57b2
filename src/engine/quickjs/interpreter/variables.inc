/* Instructions for variables. A slot is an argument or, after those, a local variable, with a one-byte index. */
{
#define LOCAL(n) (&sf->var_buf[get_u16(pc + n)])
#define ARGUMENT(n) (&arg_buf[get_u16(pc + n)])

CASE(OP_get_slot):
get_slot:
    *sp++ = js_dup(js_load(&arg_buf[*pc++]));
    BREAK;
CASE(OP_put_slot):
    js_store(rt, &arg_buf[*pc++], *--sp);
    BREAK;
CASE(OP_set_slot):
    js_store(rt, &arg_buf[*pc++], js_dup(sp[-1]));
    BREAK;
CASE(OP_get_loc):
    *sp++ = js_dup(*LOCAL(0));
    pc += 2;
    BREAK;
CASE(OP_put_loc):
    js_store(rt, LOCAL(0), *--sp);
    pc += 2;
    BREAK;
CASE(OP_set_loc):
    js_store(rt, LOCAL(0), js_dup(sp[-1]));
    pc += 2;
    BREAK;
CASE(OP_get_arg):
    *sp++ = js_dup(*ARGUMENT(0));
    pc += 2;
    BREAK;
CASE(OP_put_arg):
    js_store(rt, ARGUMENT(0), *--sp);
    pc += 2;
    BREAK;
CASE(OP_set_arg):
    js_store(rt, ARGUMENT(0), js_dup(sp[-1]));
    pc += 2;
    BREAK;
CASE(OP_get_var_ref):
    *sp++ = js_dup(*VAR_REF(0));
    pc += 2;
    BREAK;
CASE(OP_put_var_ref):
    js_store(rt, VAR_REF(0), *--sp);
    pc += 2;
    BREAK;
CASE(OP_set_var_ref):
    js_store(rt, VAR_REF(0), js_dup(sp[-1]));
    pc += 2;
    BREAK;

CASE(OP_set_loc_uninitialized):
    js_store(rt, LOCAL(0), JS_UNINITIALIZED);
    pc += 2;
    OFTEN_NEXT(OP_set_loc_uninitialized);
    BREAK;
CASE(OP_get_loc_check):
    pval = LOCAL(0);
    pc += 2;
    if (unlikely(JS_IsUninitialized(*pval)))
        goto local_error;
    *sp++ = js_dup(*pval);
    BREAK;
CASE(OP_put_loc_check):
    pval = LOCAL(0);
    pc += 2;
    if (unlikely(JS_IsUninitialized(*pval)))
        goto local_error;
    js_store(rt, pval, *--sp);
    BREAK;
CASE(OP_put_loc_check_init):
    pval = LOCAL(0);
    pc += 2;
    if (unlikely(!JS_IsUninitialized(*pval)))
        goto local_error;
    js_store(rt, pval, *--sp);
    BREAK;
local_error:
    js_throw_initialization_error(sf, get_u16(pc - 2));
    goto exception;

CASE(OP_get_var_ref_check):
get_var_ref_check:
    pval = VAR_REF(0);
    pc += 2;
    if (unlikely(JS_IsUninitialized(*pval)))
        goto var_ref_error;
    *sp++ = js_dup(*pval);
    BREAK;
CASE(OP_put_var_ref_check):
    pval = VAR_REF(0);
    pc += 2;
    if (unlikely(JS_IsUninitialized(*pval)))
        goto var_ref_error;
    js_store(rt, pval, *--sp);
    BREAK;
CASE(OP_put_var_ref_check_init):
    pval = VAR_REF(0);
    pc += 2;
    if (unlikely(!JS_IsUninitialized(*pval)))
        goto var_ref_error;
    js_store(rt, pval, *--sp);
    BREAK;
var_ref_error:
    JS_ThrowReferenceErrorUninitialized2(ctx, sf->bytecode, get_u16(pc - 2), true);
    goto exception;

CASE(OP_get_var):
    field = js_hinted_property(JS_VALUE_GET_OBJ(ctx->global_obj), pc, JS_PROP_TMASK, 0);
    if (likely(field && !find_own_property1(JS_VALUE_GET_OBJ(ctx->global_var_obj), get_u32(pc)))) {
        *sp++ = js_dup(js_load(&field->u.value));
        pc += 5;
        BREAK;
    }
    EXECUTE(get_var);

CASE(OP_push_this):
push_this:
    EXECUTE(push_this);

CASE(OP_get_arguments):
    /* arguments.length, arguments[i] and f.apply(x, arguments) need no object. */
    if (JS_IsUndefined(arg_buf[pc[0]])) {
        int next_opcode = js_unfused_op(pc[1]);
        if (next_opcode == OP_get_length) {
            *sp++ = js_int32(sf->arg_count);
            pc += 2;
            BREAK;
        }
        if ((next_opcode == OP_push_i8 || next_opcode == OP_get_slot) && pc[3] == OP_get_array_el) {
            JSValue key = next_opcode == OP_push_i8 ? js_int32(get_i8(pc + 2)) : arg_buf[pc[2]];
            if (JS_VALUE_GET_TAG(key) == JS_TAG_INT && (uint32_t)JS_VALUE_GET_INT(key) < sf->arg_count) {
                *sp++ = js_dup(sf->argv[JS_VALUE_GET_INT(key)]);
                pc += 4;
                BREAK;
            }
        }
        if (next_opcode == OP_call_method && get_u16(pc + 2) == 2 && JS_IsFunction(ctx, sp[-3]) &&
            JS_IsCFunction(ctx, sp[-2], (JSCFunctionType){.generic_magic = js_function_apply}.generic, 0)) {
            sf->cur_pc = pc += 4;
            ret_val = JS_Call(ctx, sp[-3], sp[-1], sf->arg_count, vc(sf->argv));
            call.argv = sp;
            call.operands_below = 3;
            goto called;
        }
    }
    EXECUTE(get_arguments);

CASE(OP_with_get_var):
CASE(OP_with_put_var):
CASE(OP_with_delete_var):
CASE(OP_with_make_ref):
CASE(OP_with_get_ref):
CASE(OP_with_get_ref_undef):
    sf->cur_pc = pc += 9;
    i = js_has_with_binding(ctx, sp[-1], pc - 9);
    if (!i) {
        js_drop(rt, *--sp);
        BREAK;
    }
    if (i < 0 || !(pval = js_access_with_binding(ctx, sf, sp, pc - 9)))
        goto exception;
    sp = pval;
    pc += get_i32(pc - 5) - 5;
    BREAK;
}
