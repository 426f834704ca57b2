/* How much of the heap belongs to each context, for vm.measureMemory(). Strings and shapes are shared, and left out. */

/* An object belongs to the context whose Object.prototype ends its chain. `hint` is tried first. */
static int js_find_context_index(JSContext **contexts, int count, int hint, JSGCObjectHeader *header, size_t *psize)
{
    JSContext *realm = NULL;
    JSObject *root = NULL;

    if (JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_FUNCTION_BYTECODE) {
        JSFunctionBytecode *b = (JSFunctionBytecode *)header;
        *psize = sizeof(*b) + b->byte_code_len + b->pc2line_len;
        realm = b->realm;
    } else if (JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_JS_OBJECT) {
        JSObject *p = (JSObject *)header;
        *psize =
            js_malloc_usable_size(contexts[0], p) + (p->inline_slots ? 0 : p->shape->prop_size * sizeof(JSProperty));
        if (p->class_id == JS_CLASS_ARRAY)
            *psize += p->u.array.u1.size * sizeof(JSValue);
        for (root = p; root->shape->proto;)
            root = root->shape->proto;
    } else {
        return -1;
    }
    for (int i = 0; i < count; i++) {
        int index = (hint + i) % count;
        if (contexts[index] == realm || JS_VALUE_GET_OBJ(contexts[index]->class_proto[JS_CLASS_OBJECT]) == root)
            return index;
    }
    return -1;
}

JSValue JS_GetContextSizes(JSContext *ctx)
{
    JSRuntime *rt = ctx->rt;
    struct list_head *el;
    JSContext **contexts;
    JSValue list;
    size_t *sizes, size;
    int count = 0, hint = 0;

    list_for_each(el, &rt->context_list)
        count++;
    contexts = js_mallocz(ctx, count * (sizeof(*contexts) + sizeof(*sizes)));
    if (!contexts)
        return JS_EXCEPTION;
    sizes = (size_t *)(contexts + count);
    count = 0;
    list_for_each(el, &rt->context_list)
        contexts[count++] = list_entry(el, JSContext, link);
    js_for_each_gc_object(el, rt)
    {
        int index = js_find_context_index(contexts, count, hint, list_entry(el, JSGCObjectHeader, link), &size);
        if (index >= 0)
            sizes[hint = index] += size;
    }
    list = JS_NewArray(ctx);
    for (int i = 0; i < count; i++)
        js_list_append(ctx, &list, js_number(sizes[i]));
    js_free(ctx, contexts);
    return list;
}
