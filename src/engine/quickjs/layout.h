/*
 * The engine's data layouts, for code that cannot include its private structs, such as generated machine code.
 *
 * js_layout holds the offsets for the target. The assertions state all else that such code may assume, so a change
 * here or upstream that breaks an assumption fails the build.
 */

/* FIELD(name, struct, member, the type as which the member is accessed) */
// clang-format off
#define JS_LAYOUT_FIELDS(FIELD) \
    FIELD(runtime_current_frame,     JSRuntime,          current_stack_frame,       void *) \
    FIELD(runtime_frame_top,         JSRuntime,          frame_top,                 void *) \
    FIELD(runtime_frame_end,         JSRuntime,          frame_end,                 void *) \
    FIELD(runtime_proto_epoch,       JSRuntime,          proto_epoch,               uint64_t) \
    FIELD(context_runtime,           JSContext,          rt,                        void *) \
    FIELD(context_interrupt_counter, JSContext,          interrupt_counter,         int32_t) \
    FIELD(context_global_object,     JSContext,          global_obj,                JSValue) \
    FIELD(frame_previous,            JSStackFrame,       prev_frame,                void *) \
    FIELD(frame_function,            JSStackFrame,       cur_func,                  JSValue) \
    FIELD(frame_this,                JSStackFrame,       this_val,                  JSValue) \
    FIELD(frame_slots,               JSStackFrame,       arg_buf,                   void *) \
    FIELD(frame_locals,              JSStackFrame,       var_buf,                   void *) \
    FIELD(frame_pc,                  JSStackFrame,       cur_pc,                    void *) \
    FIELD(frame_bytecode,            JSStackFrame,       bytecode,                  void *) \
    FIELD(frame_closure_refs,        JSStackFrame,       closure_refs,              void *) \
    FIELD(bytecode_arg_count,        JSFunctionBytecode, arg_count,                 uint16_t) \
    FIELD(bytecode_var_count,        JSFunctionBytecode, var_count,                 uint16_t) \
    FIELD(bytecode_stack_size,       JSFunctionBytecode, stack_size,                uint16_t) \
    FIELD(bytecode_frame_size,       JSFunctionBytecode, frame_size,                uint32_t) \
    FIELD(bytecode_realm,            JSFunctionBytecode, realm,                     void *) \
    FIELD(bytecode_code,             JSFunctionBytecode, byte_code_buf,             void *) \
    FIELD(bytecode_code_length,      JSFunctionBytecode, byte_code_len,             int32_t) \
    FIELD(bytecode_constants,        JSFunctionBytecode, cpool,                     void *) \
    FIELD(var_ref_value_pointer,     JSVarRef,           pvalue,                    void *) \
    FIELD(object_class_id,           JSObject,           class_id,                  uint16_t) \
    FIELD(object_shape,              JSObject,           shape,                     void *) \
    FIELD(object_properties,         JSObject,           prop,                      void *) \
    FIELD(function_bytecode,         JSObject,           u.func.function_bytecode,  void *) \
    FIELD(function_closure_refs,     JSObject,           u.func.var_refs,           void *) \
    FIELD(array_capacity,            JSObject,           u.array.u1.size,           uint32_t) \
    FIELD(array_elements,            JSObject,           u.array.u.ptr,             void *) \
    FIELD(array_count,               JSObject,           u.array.count,             uint32_t) \
    FIELD(shape_prototype,           JSShape,            proto,                     void *) \
    FIELD(shape_property_count,      JSShape,            prop_count,                int32_t) \
    FIELD(shape_first_atom,          JSShape,            prop[0].atom,              uint32_t)
// clang-format on

#define JS_DECLARE_OFFSET(name, type, member, access_type) uint32_t name;
#define JS_DEFINE_OFFSET(name, type, member, access_type) offsetof(type, member),
#define JS_ASSERT_FIELD(name, type, member, access_type)                                                               \
    _Static_assert(sizeof(((type *)0)->member) == sizeof(access_type) &&                                               \
                       offsetof(type, member) % _Alignof(access_type) == 0,                                            \
                   #name " is an aligned " #access_type);

typedef struct JSLayout {
    uint32_t frame_size;  /* the slots of a function that is not a coroutine follow its frame */
    uint32_t string_size; /* the characters of a string of JS_STRING_KIND_NORMAL follow it */
    JS_LAYOUT_FIELDS(JS_DECLARE_OFFSET)
} JSLayout;

const JSLayout js_layout = {sizeof(JSStackFrame), sizeof(JSString), JS_LAYOUT_FIELDS(JS_DEFINE_OFFSET)};

JS_LAYOUT_FIELDS(JS_ASSERT_FIELD)

#if defined(JS_NAN_BOXING) && JS_NAN_BOXING
_Static_assert(sizeof(void *) == 4 && sizeof(JSValue) == 8,
               "a value is one NaN-boxed word, with its tag in the high half");
#else
_Static_assert(sizeof(void *) == 8 && sizeof(JSValue) == 16 && offsetof(JSValue, tag) == 8,
               "a value is a payload and a tag");
#endif
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low half of a word comes first");
_Static_assert(JS_TAG_INT == 0 && JS_TAG_BOOL == 1 && JS_TAG_NULL == 2 && JS_TAG_UNDEFINED == 3,
               "a tag of at most 3 has its truth value as its payload");
_Static_assert(JS_TAG_OBJECT == -1 && JS_TAG_FIRST < 0, "a negative tag has a reference count");
_Static_assert(offsetof(JSMallocBlockHeader, user_data) - offsetof(JSMallocBlockHeader, ref_count) == sizeof(int32_t),
               "the reference count is the int32_t before the block");
_Static_assert(sizeof(JSProperty) == sizeof(JSValue) && offsetof(JSProperty, u.value) == 0,
               "an object's data properties are an array of values");
_Static_assert(sizeof(JSShapeProperty) == 8, "the atoms of a shape are 8 bytes apart");
_Static_assert(sizeof(JSStackFrame) % _Alignof(JSValue) == 0, "the slots after a frame are aligned");
