/* Lets the embedder link modules itself, and ask what they import and whether they can run synchronously. */

/* Whether two resolved exports are one binding. Modules with the same integer
   as their private value are views of one host module. */
static bool js_is_same_binding(JSModuleDef *m1, JSExportEntry *me1, JSModuleDef *m2, JSExportEntry *me2)
{
    if (me1->export_type != me2->export_type)
        return false;
    if (me1->export_type == JS_EXPORT_TYPE_INDIRECT) /* two namespaces */
        return m1->req_module_entries[me1->u.req_module_idx].module ==
               m2->req_module_entries[me2->u.req_module_idx].module;
    /* bytecode does not keep the local names */
    if (m1 == m2)
        return m1->init_func ? me1 == me2 : me1->u.local.var_idx == me2->u.local.var_idx;
    return JS_VALUE_IS_BOTH_INT(m1->private_value, m2->private_value) &&
           JS_VALUE_GET_INT(m1->private_value) == JS_VALUE_GET_INT(m2->private_value) &&
           me1->export_name == me2->export_name;
}

static int js_append_free(JSContext *ctx, JSValueConst array, JSValue val)
{
    JSValue length = JS_IsException(val) ? val : js_array_push(ctx, array, 1, vc(&val), 0);
    JS_FreeValue(ctx, val);
    return JS_IsException(length) ? -1 : 0;
}

static int js_append_import_name(JSContext *ctx, JSValueConst request, JSAtom name)
{
    return js_append_free(ctx, request, name == JS_ATOM__star_ ? js_new_string8(ctx, "*") : JS_AtomToString(ctx, name));
}

static int js_append_request_names(JSContext *ctx, JSValueConst request, JSModuleDef *m, int index)
{
    int i, ret = 0;

    for (i = 0; i < m->import_entries_count; i++) {
        if (m->import_entries[i].req_module_idx == index)
            ret |= js_append_import_name(ctx, request, m->import_entries[i].import_name);
    }
    for (i = 0; i < m->export_entries_count; i++) {
        JSExportEntry *me = &m->export_entries[i];
        if (me->export_type == JS_EXPORT_TYPE_INDIRECT && me->u.req_module_idx == index)
            ret |= js_append_import_name(ctx, request, me->local_name);
    }
    for (i = 0; i < m->star_export_entries_count; i++) {
        if (m->star_export_entries[i].req_module_idx == index)
            ret |= js_append_import_name(ctx, request, JS_ATOM__star_);
    }
    return ret;
}

JSValue JS_GetModuleRequests(JSContext *ctx, JSModuleDef *m)
{
    JSValue requests = JS_NewArray(ctx), request;
    int i;

    for (i = 0; i < m->req_module_entries_count && !JS_IsException(requests); i++) {
        JSReqModuleEntry *rme = &m->req_module_entries[i];
        request = JS_NewArray(ctx);
        if (js_append_free(ctx, requests, request) ||
            js_append_free(ctx, request, JS_AtomToString(ctx, rme->module_name)) ||
            js_append_free(ctx, request, js_dup(rme->attributes)) ||
            js_append_free(ctx, request, js_bool(rme->is_source_phase)) ||
            js_append_request_names(ctx, request, m, i)) {
            JS_FreeValue(ctx, requests);
            return JS_EXCEPTION;
        }
    }
    return requests;
}

void JS_SetModuleImport(JSModuleDef *m, int request, JSModuleDef *imported)
{
    if (request >= 0 && request < m->req_module_entries_count) {
        m->req_module_entries[request].module = imported;
        m->resolved = true;
    }
}

int JS_LinkModule(JSContext *ctx, JSModuleDef *m)
{
    if (js_create_module_function(ctx, m) < 0)
        return -1;
    return js_link_module(ctx, m);
}

bool JS_ModuleHasTopLevelAwait(JSModuleDef *m)
{
    return m->has_tla;
}

int JS_GetModuleAwaitLine(JSContext *ctx, JSModuleDef *m, int *pcol)
{
    JSFunctionBytecode *b;

    if (m->status != JS_MODULE_STATUS_EVALUATING_ASYNC || !m->await_pc)
        return 0;
    b = JS_VALUE_GET_OBJ(m->func_obj)->u.func.function_bytecode;
    return find_line_num(ctx, b, m->await_pc - b->byte_code_buf - 1, pcol);
}

bool JS_ModuleIsEvaluating(JSModuleDef *m)
{
    return m->status == JS_MODULE_STATUS_EVALUATING;
}

JSValue JS_GetModuleOutcome(JSContext *ctx, JSModuleDef *m)
{
    if (m->status < JS_MODULE_STATUS_EVALUATING_ASYNC)
        return JS_UNDEFINED;
    return js_create_array(ctx, m->eval_has_exception, vc(&m->eval_exception));
}
