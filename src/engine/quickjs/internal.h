/*
 * The functions of this directory that are called before their definition: by upstream's code, or by a file that
 * mote.c includes earlier.
 */

typedef struct BCReaderState BCReaderState;
typedef struct BCWriterState BCWriterState;
typedef struct CodeContext CodeContext;
typedef struct JSFunctionDef JSFunctionDef;
typedef struct JSGlobalVar JSGlobalVar;
typedef struct JSONStringifyContext JSONStringifyContext;
typedef struct JSParseState JSParseState;
typedef struct StringBuffer StringBuffer;

static JSLocaleFunctions js_locale;

/* Upstream functions that an edit calls before their definition. */
static JSCFunction js_function_hasInstance;
static JSCFunctionMagic js_create_array_iterator;
static bool JS_IsCFunction(JSContext *ctx, JSValueConst val, JSCFunction *func, int magic);

/* allocator.c */
static force_inline void js_drop(JSRuntime *rt, JSValue v);
static force_inline void *js_malloc_inline(JSRuntime *rt, size_t size);
static force_inline void js_free_inline(JSRuntime *rt, void *ptr);
static void js_release_recent_blocks(JSRuntime *rt);
static no_inline JSString *js_alloc_large_string(JSContext *ctx, int max_len, int is_wide_char);

/* gc.c */
static void js_init_collector(JSRuntime *rt);
static no_inline void js_collect(JSRuntime *rt);
static force_inline void js_prepare_allocation(JSRuntime *rt, size_t size);

/* gc_subset.c */
static force_inline void js_visit_properties(JSRuntime *rt, JSObject *p, int start, int end, JS_MarkFunc *mark_func);
static force_inline void js_set_gc_color(JSGCObjectHeader *p, JSGCColor color);
static void js_add_to_garbage(JSRuntime *rt, JSGCObjectHeader *p);

/* name_index.c */
static int js_find_name(JSRuntime *rt, JSNameIndex **pindex, const void *keys, size_t stride, int count, JSAtom name);

/* shapes.c */
static JSValue js_closure(JSContext *ctx, JSValue bfunc, JSVarRef **cur_var_refs, JSStackFrame *sf);
static no_inline int resize_properties(JSContext *ctx, JSShape **psh, JSObject *p, uint32_t count);
static inline uint32_t *prop_hash(JSShape *sh);
static void js_use_as_prototype(JSRuntime *rt, JSObject *p);
static force_inline void js_init_object(JSObject *p, JSShape *sh, JSClassID class_id, int inline_slots,
                                        JSProperty *prop);
static no_inline int js_move_properties_out(JSContext *ctx, JSObject *p);
static JSValue js_new_object_sized(JSContext *ctx, unsigned int slots);
static force_inline JSShapeProperty *find_own_property(JSProperty **ppr, JSObject *p, JSAtom atom);
static inline JSShapeProperty *find_own_property1(JSObject *p, JSAtom atom);
static void js_set_transition(JSRuntime *rt, JSTransition *t, JSShape *from, JSShape *to);
static int js_take_proto_transition(JSContext *ctx, JSObject *p, JSObject *proto);
static JSValue js_new_function_object(JSContext *ctx, JSClassID class_id, JSAtom name, int length, bool has_prototype);

/* operators.c */
static force_inline bool js_is_identical(JSContext *ctx, JSValueConst op1, JSValueConst op2);

/* frames.c */
static force_inline JSValue js_load(const JSValue *p);
static void js_set_frame_size(JSFunctionBytecode *b);

/* calls.c */
static JSValue *build_arg_list(JSContext *ctx, uint32_t *plen, JSValueConst array_arg);
static __exception int async_func_init(JSContext *ctx, JSAsyncFunctionState *s, JSValueConst func_obj,
                                       JSValueConst this_obj, int argc, JSValueConst *argv);
static JSValue async_func_resume(JSContext *ctx, JSAsyncFunctionState *s);

/* builtin_fast_paths.c */
static JSValue js_new_string_char(JSContext *ctx, uint16_t c);
static bool js_has_only_names(JSRuntime *rt, JSObject *p);
static force_inline JSAtom js_peek_atom(JSValueConst key);
static int js_print_short_decimal(char *buf, double d);
static bool js_prototypes_are_quiet(JSObject *p);
static int js_append_values(JSContext *ctx, JSValueConst arr, int64_t index, const JSValue *values, uint32_t count);
static force_inline int js_peek_array_length(JSValueConst obj);
static force_inline JSObject *js_get_dense_array(JSValueConst obj);
static JSValue js_new_array_of_length(JSContext *ctx, JSValue arr, uint32_t len);

/* array_elements.c */
static const JSClassExoticMethods js_holey_exotic_methods;
static inline bool js_is_holey(JSObject *p);
static uint32_t js_get_element_count(JSObject *p);
static bool js_inherits_no_elements(JSContext *ctx, JSObject *p);
static bool js_make_holey(JSRuntime *rt, JSObject *p, uint32_t slot_count);
static no_inline __exception int convert_fast_array_to_array(JSContext *ctx, JSObject *p);
static no_inline bool js_store_element(JSContext *ctx, JSObject *p, uint32_t idx, JSValueConst val);
static bool js_try_define_element(JSContext *ctx, JSObject *p, JSAtom prop, JSValueConst val, JSValueConst getter,
                                  JSValueConst setter, int flags, int *pret);
static uint32_t js_list_holey_keys(JSObject *p, JSPropertyEnum *keys);
static int js_truncate_holey(JSContext *ctx, JSObject *p, uint32_t length);
static uint32_t js_seal_elements(JSContext *ctx, JSObject *p, bool freezes);

/* array_bulk.c */
static bool js_splice_slots(JSContext *ctx, JSValueConst obj, int64_t length, uint32_t start, uint32_t del_count,
                            JSValueConst *items, uint32_t item_count);
static bool js_shift_slot(JSContext *ctx, JSValueConst obj, JSValue *pval);
static bool js_reverse_slots(JSContext *ctx, JSValueConst obj, int64_t length);
static bool js_copy_slots(JSContext *ctx, JSValueConst target, int64_t index, JSValueConst source, int64_t start,
                          int64_t count);
static int64_t js_skip_other_elements(JSContext *ctx, JSValueConst obj, JSValueConst val, int64_t start);
static uint32_t js_take_iterated_elements(JSContext *ctx, JSValueConst target, uint32_t index, JSValueConst iterator,
                                          JSValueConst next_method);
static uint32_t js_copy_numbers(JSContext *ctx, JSValueConst target, int64_t offset, JSValueConst source,
                                int64_t count);
static int num_keys_cmp(const void *p1, const void *p2, void *opaque);

/* string_building.c */
static JSValue js_linearize_string_rope(JSContext *ctx, JSValueConst rope);
static bool js_is_balanced_rope(JSValueConst val);
static JSValue js_string_concat(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static void string_buffer_repeat(StringBuffer *b, int start, int len);
static int string_buffer_fill(StringBuffer *b, int c, int count);

/* string_search.c */
static int string_indexof_char(JSString *p, int c, int from);
static int memcmp16(const uint16_t *src1, const uint16_t *src2, int len);
static int string_cmp(JSString *p1, JSString *p2, int x1, int x2, int len);
static int string_indexof(JSString *p, JSString *pattern, int from);
static int string_last_indexof(JSString *p, JSString *pattern, int from);

/* string_unicode.c */
static bool js_is_ascii_string(JSString *p);
static JSValue js_convert_ascii_case(JSContext *ctx, JSValue str, bool to_lower);
static JSValue js_string_normalize(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static int isUnescaped(int c);

/* property_copy.c */
static __exception int JS_CopyDataProperties(JSContext *ctx, JSValue target, JSValue source, JSValue excluded,
                                             bool assigns);
static __exception int JS_ObjectDefineProperties(JSContext *ctx, JSValueConst target, JSValueConst properties);

/* array_join.c */
static JSValue js_array_join(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv, int toLocaleString);

/* sort.c */
static JSCFunction js_array_sort, js_typed_array_sort;
static int js_check_comparator(JSContext *ctx, JSValueConst comparator);

/* number_text.c */
static JSValue js_double_to_radix_string(JSContext *ctx, double number, int radix);

/* bigint_arithmetic.c */
static JSBigInt *js_bigint_pow(JSContext *ctx, const JSBigInt *a, JSBigInt *b);
static int js_mp_multiply(JSContext *ctx, js_limb_t *product, const js_limb_t *a, int a_count, const js_limb_t *b,
                          int b_count);
static int js_mp_divide(JSContext *ctx, js_limb_t *quotient, js_limb_t *dividend, int dividend_count,
                        const js_limb_t *divisor, int divisor_count);

/* bigint_text.c */
static char *js_format_long_bigint(JSContext *ctx, JSBigInt *number, int radix, char *buffer, char *end);
static JSBigInt *js_parse_long_bigint(JSContext *ctx, const char *text, int digit_count, bool is_negative);

/* weak_references.c */
static JSCFunction js_weakref_constructor, js_weakref_deref, js_finrec_register, js_finrec_unregister;
static JSClassFinalizer js_weakref_finalizer, js_finrec_finalizer;
static JSClassGCMark js_finrec_mark;
static void js_free_weak_state(JSRuntime *rt);

/* json.c */
static int js_json_to_str(JSContext *ctx, JSONStringifyContext *jsc, JSValueConst holder, JSValue val,
                          JSValueConst indent);
static int string_buffer_put_quoted(StringBuffer *b, JSString *p);
static double json_number_value(const uint8_t *p, const uint8_t *end);
static int js_json_put_string(JSContext *ctx, StringBuffer *b, JSValueConst val);
static int js_remove_duplicate_keys(JSContext *ctx, JSValueConst keys);

/* json_error.c */
static no_inline void json_explain_error(JSContext *ctx, const char *buf, size_t buf_len);
static void js_throw_circular_json(JSContext *ctx, JSValueConst stack, JSValueConst val);

/* regexp.c */
static JSObject *js_get_bare_regexp(JSContext *ctx, JSValueConst obj);
static int js_regexp_run(JSContext *ctx, JSRegExp *re, JSString *str, int64_t index, uint8_t **capture);
static uint8_t **js_regexp_new_captures(JSContext *ctx, JSRegExp *re);
static JSObject *js_get_plain_regexp(JSContext *ctx, JSValueConst obj);
static int js_regexp_collect(JSContext *ctx, JSObject *p, JSString *str, bool all, int count, DynBuf *out);
static JSValue js_plain_regexp_match_all(JSContext *ctx, JSObject *p, JSString *str);
static JSValue js_plain_regexp_replace(JSContext *ctx, JSObject *p, JSValueConst str, JSValueConst rep);
static JSValue js_plain_regexp_split(JSContext *ctx, JSRegExp *re, JSString *str);

/* regexp_statics.c */
static inline void js_set_string(JSRuntime *rt, JSString **pp, JSString *p);
static inline void js_regexp_note_match(JSContext *ctx, JSString *bytecode, JSString *subject, uint32_t index);
static JSValue js_regexp_get_static(JSContext *ctx, JSValueConst this_val, int part);
static JSValue js_regexp_set_static(JSContext *ctx, JSValueConst this_val, JSValueConst val, int part);
static JSValue js_regexp_get_input(JSContext *ctx, JSValueConst this_val);
static JSValue js_regexp_set_input(JSContext *ctx, JSValueConst this_val, JSValueConst val);

/* error_messages.c */
static void js_set_message(JSContext *ctx, const char *fmt, ...);
static no_inline JSValue js_throw(JSContext *ctx, JSErrorEnum error_num, const char *fmt, ...);
static no_inline int js_refuse(JSContext *ctx, int flags, const char *fmt, ...);
static int js_refuse_read_only(JSContext *ctx, int flags, JSValueConst obj, JSAtom atom);
static JSValue js_throw_not_iterable(JSContext *ctx, JSValueConst val);
static JSValue js_throw_null_read(JSContext *ctx, JSValueConst obj, JSAtom atom);
static JSValue JS_ThrowTypeErrorNotAConstructor(JSContext *ctx, JSValueConst func_obj);
static JSValue JS_ThrowTypeErrorNotAnObject(JSContext *ctx);
static JSValue JS_ThrowTypeErrorInvalidClass(JSContext *ctx, int class_id);
static void js_put_atom(StringBuffer *out, JSAtom atom);

/* lazy_bytecode.c */
static int JS_ReadFunctionBytecode(BCReaderState *s, JSFunctionBytecode *b, uint8_t *bc_buf, uint32_t bc_len);
static void free_function_body(JSRuntime *rt, JSFunctionBytecode *b);
static int JS_WriteFunctionTag(BCWriterState *s, JSValueConst obj);
static int bc_intern_atom(BCReaderState *s, JSAtom *patom);
static no_inline int js_load_function(JSFunctionBytecode *b);
static JSValue JS_ReadFunctionTag(BCReaderState *s);
static int bc_reader_keep_image(BCReaderState *s, bool is_static);

/* locale.c */
static JSValue js_locale_method_free(JSContext *ctx, int method, JSValue value, int argc, JSValueConst *argv);
static JSValue js_number_toLocaleString(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static JSValue js_string_toLocaleCase(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv,
                                      int to_lower);
static int32_t zone_offset(int64_t time, bool is_local);
static JSValue js_bigint_toLocaleString(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);

/* async_context.c */
static inline JSValue js_capture_async_context(JSContext *ctx, JSValueConst type, JSValueConst resource);

/* stack_trace.c */
static JSValue js_new_error_object(JSContext *ctx, JSValueConst proto);
static void js_add_backtrace(JSContext *ctx, JSValueConst error, JSStackFrame *sf, JSValueConst below);
static void js_set_origin(JSContext *ctx, JSFunctionBytecode *b, JSAtom origin, bool is_eval_code, bool is_source_url);
static JSFunctionBytecode *js_frame_bytecode(JSStackFrame *sf);
static JSStackFrame *js_script_frame(JSRuntime *rt);
static JSStackFrame *js_find_frame(JSStackFrame *sf, JSValueConst func);
static void js_callsite_finalizer(JSRuntime *rt, JSValueConst val);
static void js_callsite_mark(JSRuntime *rt, JSValueConst val, JS_MarkFunc *mark_func);
static int js_capture_stack(JSContext *ctx, JSValueConst obj, JSStackFrame *sf, JSValueConst below);
static no_inline void js_note_exception(JSContext *ctx, JSStackFrame *sf, JSValue *sp);

/* call_sites.c */
static JSValueConst js_peek_own(JSObject *p, JSAtom atom);
static JSValue js_get_debug_name(JSContext *ctx, JSValueConst func);
static JSValue js_get_type_name(JSContext *ctx, JSObject *obj);
static bool js_string_is(JSValueConst val, const char *text);
static JSAtom js_get_eval_origin(JSContext *ctx);

/* error_stack.c */
static JSValue js_error_prepare_stack_trace(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static int js_set_stack_slot(JSContext *ctx, JSValueConst obj, JSValue val);

/* failed_expression.c */
static void js_explain_instruction(JSContext *ctx, JSFunctionBytecode *b, int end, const JSValue *sp);

/* source_positions.c */
static int js_token_column(JSParseState *s);
static inline JSSourcePos token_pos(JSParseState *s);
static void emit_source_pos(JSParseState *s, JSSourcePos pos);
static __exception int next_token_in_statement(JSParseState *s, bool has_paren);

/* syntax_errors.c */
static int JS_PRINTF_FORMAT_ATTR(2, 3) js_parse_error(JSParseState *s, JS_PRINTF_FORMAT const char *fmt, ...);
static JSValue js_new_throw_site(JSContext *ctx, JSValue filename, int line_num, int col_num, int length);
static void js_locate_syntax_error(JSParseState *s);
static int js_parse_error_unexpected(JSParseState *s);
static int js_parse_expect(JSParseState *s, int tok);
static int js_parse_error_redeclared(JSParseState *s, JSAtom name);
static const char *js_regexp_error_text(char *text);

/* parser.c */
static bool js_may_open_binding(JSParseState *s);
static void infer_function_name(JSParseState *s, const uint8_t *p, const uint8_t *end);
static __exception int js_parse_expr_binary(JSParseState *s, int level, int parse_flags);
static void mark_vars_initialized(JSFunctionDef *fd, int first);
static bool is_disguised_operand(JSParseState *s, int previous_token);
static int emit_mode_change(JSParseState *s, int mode);
static int begin_strict_mode(JSParseState *s);
static void end_strict_mode(JSParseState *s, int start);

/* name_lookup.c */
static void free_name_indexes(JSFunctionDef *fd);
static JSIndexRange find_closure_var_range(JSFunctionDef *fd, JSAtom name);
static int skip_scoped_vars(JSFunctionDef *fd, int idx, JSAtom name);
static int skip_closure_vars(JSFunctionDef *fd, int idx, JSAtom name);
static int find_arg(JSContext *ctx, JSFunctionDef *fd, JSAtom name);
static int find_var(JSContext *ctx, JSFunctionDef *fd, JSAtom name);
static int find_var_in_child_scope(JSContext *ctx, JSFunctionDef *fd, JSAtom name, int scope_level);
static int find_private_class_field_all(JSContext *ctx, JSFunctionDef *fd, JSAtom name, int scope_level);
static int find_var_in_scope(JSContext *ctx, JSFunctionDef *fd, JSAtom name, int scope_level);
static int find_private_class_field(JSContext *ctx, JSFunctionDef *fd, JSAtom name, int scope_level);
static bool has_with_scope(JSFunctionDef *fd, int scope_level);
static JSGlobalVar *find_global_var(JSFunctionDef *fd, JSAtom name);
static int find_closure_var(JSContext *ctx, JSFunctionDef *fd, JSAtom name);
static JSExportEntry *find_export_entry(JSContext *ctx, JSModuleDef *m, JSAtom name);
/* parameters.c */
static JSVarDef *get_var_definition(JSFunctionDef *fd, int index);
static void hide_parameter_copies(JSFunctionDef *fd);
static void emit_assigned_parameters(JSParseState *s);

/* control_flow.c */
#define STATEMENT_IS_LABELED 2 /* in BlockEnv.is_regular_stmt: the label is followed by another */
struct BlockEnv;
static bool has_loop_label(struct BlockEnv *loop, JSAtom name);
static int note_for_head_token(JSParseState *s, int bits);
static void close_abandoned_scopes(JSParseState *s, int first_scope, int end_scope);
static int emit_catch_below_value(JSParseState *s, int label_catch, struct BlockEnv *entry);
static int js_parse_catch_pattern(JSParseState *s, int label_catch, int label_finally);
static int emit_await_with_handler(JSParseState *s, int label_catch);
static void emit_delegated_return(JSParseState *s, int label_no_method);
static void put_async_disposal(JSFunctionDef *s, DynBuf *bc_out, int scope);

/* instructions/literals.c */
#define OP_SPECIAL_OBJECT_STRICT_MODE 254 /* these two set the mode of the frame, and push undefined */
#define OP_SPECIAL_OBJECT_SLOPPY_MODE 255

/* instructions/iteration.c */
#define FOR_OF_SKIPS_VALUE                                                                                             \
    0x80 /* the operand of for_of_next for a hole in a pattern; otherwise it is a stack depth                          \
          */
static JSValue js_close_and_rethrow(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv, int magic,
                                    JSValueConst *data);

/* instructions/disposal.c */
static JSValue js_reject_with_exception(JSContext *ctx);

/* code_generation.c */
static bool needs_init_check(JSVarDef *vd, int pos);
static void put_short_code(JSFunctionDef *s, DynBuf *bc_out, int op, int idx);
static void put_hinted_code(DynBuf *bc_out, int op, JSAtom atom);
static bool can_defer_arguments(JSFunctionDef *s);
static void put_constant_assignment(JSFunctionDef *s, DynBuf *bc_out, int op, JSAtom name, int index, bool is_local);

/* fusion.c */
static inline int js_unfused_op(int op);
static void fuse_instructions(JSRuntime *rt, uint8_t *pc, int len);

/* source_text.c */
static JSCodeUnit *js_new_code_unit(JSContext *ctx);
static int js_code_unit_set_text(JSContext *ctx, JSCodeUnit *unit, const char *text, size_t len, bool copy);
static void js_free_code_unit(JSRuntime *rt, JSCodeUnit *unit);
static JSValue js_function_toString(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);

/* script_identity.c */
static void js_describe_code_unit(JSContext *ctx, JSCodeUnit *unit, JSParseState *s, int eval_type);
static JSModuleDef *js_find_running_module(JSContext *ctx);
static JSValue js_get_script_offset(JSContext *ctx, JSFunctionBytecode *b, int line, int column);
static JSValue js_get_script_hash(JSContext *ctx, JSFunctionBytecode *b);

/* iterables.c */
static JSValue js_map_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv, int magic);
static JSValue js_array_iterator_next(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv, int *pdone,
                                      int magic);
struct JSIteratorHelperData;
static JSValue js_array_from(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static JSValue js_object_groupBy(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static JSValue js_map_groupBy(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static JSValue js_iterator_wrap_next(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv, int magic);
static JSValue js_get_inner_next_method(JSContext *ctx, struct JSIteratorHelperData *helper);

/* set_operations.c */
static JSValue js_set_union(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static JSValue js_set_difference(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static JSValue js_set_symmetricDifference(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);

/* proxy_descriptors.c */
static int js_proxy_define_own_property(JSContext *ctx, JSValueConst obj, JSAtom prop, JSValueConst val,
                                        JSValueConst getter, JSValueConst setter, int flags);
static int js_proxy_get_own_property(JSContext *ctx, JSPropertyDescriptor *pdesc, JSValueConst obj, JSAtom prop);

/* typed_arrays.c */
static JSValue js_typed_array_set_internal(JSContext *ctx, JSValueConst dst, JSValueConst src, JSValueConst off);
static JSValue JS_AtomIsNumericIndex1(JSContext *ctx, JSAtom atom);
static JSValue js_typed_array_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv,
                                          int classid);
static JSValue js_typed_array_with(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);

/* regexp_source.c */
static JSValue js_regexp_escape(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static JSValue js_regexp_get_source(JSContext *ctx, JSValueConst this_val);
static JSValue js_compile_regexp(JSContext *ctx, JSValueConst pattern, JSValueConst flags);
static JSValue js_regexp_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv);

/* date_constructor.c */
static JSValue js_Date_UTC(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);
static JSValue js_date_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv);

/* function_constructor.c */
static JSValue js_function_constructor(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv,
                                       int magic);

/* function_accessors.c */
static int js_define_legacy_function_property(JSContext *ctx, JSAtom name);

/* module_completion.c */
static void js_set_module_evaluated(JSContext *ctx, JSModuleDef *m);
static JSValue js_async_module_execution_rejected(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv,
                                                  int magic, JSValueConst *func_data);

/* name_syntax.c */
static int add_import(JSParseState *s, JSModuleDef *m, JSAtom local_name, JSAtom import_name);
static JSExportEntry *add_export_entry(JSParseState *s, JSModuleDef *m, JSAtom local_name, JSAtom export_name,
                                       JSExportTypeEnum export_type);
static void update_token_ident(JSParseState *s);
static int __exception js_parse_property_name(JSParseState *s, JSAtom *pname, bool allow_method, bool allow_var,
                                              bool allow_private);

/* annex_b.c */
static void emit_block_function(JSParseState *s, JSAtom name, int pool_index, bool has_lexical_binding);
static void emit_call_target(JSParseState *s, int tok);
static int js_parse_block_function(JSParseState *s, int decl_mask);
static void remove_conflicting_hoists(JSContext *ctx, JSFunctionDef *fd);

/* atomics.c */
static JSValue js_atomics_store(JSContext *ctx, JSValueConst this_obj, int argc, JSValueConst *argv);
/* 'access' is this, or one of upstream's values: 0 to read, 1 to notify and 2 to wait. */
#define JS_ATOMICS_WRITE (-1)
static JSObject *js_atomics_get_buf(JSContext *ctx, JSValueConst obj, JSValueConst idx_val, JSArrayBuffer **pabuf,
                                    uint64_t *pindex, int access);
static JSValue js_throw_stale_atomic_index(JSContext *ctx, JSObject *array);
static JSValue js_atomics_waitAsync(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);

/* date_parse.c */
static JSValue js_Date_parse(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv);

/* contexts.c */
static void js_free_jobs(JSRuntime *rt, struct list_head *list, bool has_context_refs);
static int js_enqueue_job(JSContext *ctx, JSJobFunc *job_func, int argc, JSValueConst *argv,
                          JSValueConst async_context);

/* modules.c */
/* Upstream uses this atom only to mark a namespace import. As a symbol, it differs from the export name "*". */
#define JS_ATOM__star_ JS_ATOM_Private_brand
static bool js_is_same_binding(JSModuleDef *m1, JSExportEntry *me1, JSModuleDef *m2, JSExportEntry *me2);

/* source_imports.c */
static int js_parse_source_import(JSParseState *s, JSModuleDef *m);
static int js_parse_import_source_call(JSParseState *s, bool is_call_allowed, int line, int column);
static bool js_is_source_phase_marker(JSContext *ctx, JSValueConst options);

/* resolve_labels.c */
static __exception int resolve_labels(JSContext *ctx, JSFunctionDef *s);

/* variable_resolution.c */
struct LabelSlot;
static __exception int add_closure_variables(JSContext *ctx, JSFunctionDef *s, JSFunctionBytecode *b, int scope_idx);
static void add_eval_variables(JSContext *ctx, JSFunctionDef *s);
static int resolve_scope_var(JSContext *ctx, JSFunctionDef *s, JSAtom var_name, int scope_level, int op, DynBuf *bc,
                             uint8_t *bc_buf, struct LabelSlot *ls, int pos_next);
