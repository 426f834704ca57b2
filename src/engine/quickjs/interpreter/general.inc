/* Instructions with no fast path. */
{
#define INSTRUCTION(id) CASE(OP_##id) : EXECUTE(id)

    INSTRUCTION(special_object);
    INSTRUCTION(rest);
    INSTRUCTION(fclosure);
    INSTRUCTION(fclosure8);
    INSTRUCTION(object);
    INSTRUCTION(object_sized);
    INSTRUCTION(regexp);
    INSTRUCTION(define_array_el);
    INSTRUCTION(append);
    INSTRUCTION(copy_data_properties);
    INSTRUCTION(set_proto);
    INSTRUCTION(set_name);
    INSTRUCTION(set_name_computed);

    INSTRUCTION(define_method);
    INSTRUCTION(define_method_computed);
    INSTRUCTION(set_home_object);
    INSTRUCTION(check_ctor);
    INSTRUCTION(init_ctor);
    INSTRUCTION(check_ctor_return);
    INSTRUCTION(private_symbol);
    INSTRUCTION(add_brand);
    INSTRUCTION(check_brand);
    INSTRUCTION(define_private_field);
    INSTRUCTION(private_in);
    INSTRUCTION(get_super);
    INSTRUCTION(get_super_value);
    INSTRUCTION(put_super_value);

    INSTRUCTION(get_var_undef);
    INSTRUCTION(check_define_var);
    INSTRUCTION(define_var);
    INSTRUCTION(define_func);
    INSTRUCTION(delete_var);
    INSTRUCTION(close_loc);
    INSTRUCTION(make_var_ref);
    INSTRUCTION(get_ref_value);
    INSTRUCTION(put_ref_value);

    INSTRUCTION(in);
    INSTRUCTION(delete);
    INSTRUCTION(instanceof);
    INSTRUCTION(check_object);
    INSTRUCTION(to_object);
    INSTRUCTION(to_propkey);
    INSTRUCTION(to_propkey2);
    INSTRUCTION(typeof);

    INSTRUCTION(for_in_start);
    INSTRUCTION(for_in_next);
    INSTRUCTION(iterator_get_value_done);
    INSTRUCTION(iterator_close);
    INSTRUCTION(iterator_next);
    INSTRUCTION(iterator_call);

    INSTRUCTION(using_check);
    INSTRUCTION(using_dispose);
    INSTRUCTION(using_dispose_async);
    INSTRUCTION(using_dispose_merge);
    INSTRUCTION(using_dispose_end);

    INSTRUCTION(apply);
    INSTRUCTION(apply_eval);
    INSTRUCTION(import);
    INSTRUCTION(throw);
    INSTRUCTION(throw_error);

CASE(OP_define_class_computed):
CASE(OP_define_class):
    EXECUTE(define_class);
CASE(OP_put_var_init):
CASE(OP_put_var):
    EXECUTE(put_var);
CASE(OP_make_arg_ref):
CASE(OP_make_var_ref_ref):
CASE(OP_make_loc_ref):
    EXECUTE(make_loc_ref);
CASE(OP_for_await_of_start):
CASE(OP_for_of_start):
    EXECUTE(for_of_start);
}
