/* What the embedder needs to report memory usage and to enforce its limit. */

size_t JS_GetAllocatedSize(JSRuntime *rt)
{
    return rt->malloc_state.malloc_size;
}

void JS_ResizeExternalBlock(JSRuntime *rt, size_t old_size, size_t new_size)
{
    rt->malloc_state.malloc_size += new_size - old_size;
}

size_t JS_GetArrayBufferTotal(JSRuntime *rt)
{
    struct list_head *el;
    size_t total = 0;

    js_for_each_gc_object(el, rt)
    {
        JSGCObjectHeader *header = list_entry(el, JSGCObjectHeader, link);
        JSObject *p = (JSObject *)header;
        if (JS_GC_TYPE(header) != JS_GC_OBJ_TYPE_JS_OBJECT || p->class_id != JS_CLASS_ARRAY_BUFFER)
            continue;
        if (p->u.array_buffer && p->u.array_buffer->realloc_func == js_array_buffer_realloc)
            total += p->u.array_buffer->byte_length;
    }
    return total;
}

void JS_RequestInterruptPoll(JSRuntime *rt)
{
    struct list_head *el;

    list_for_each(el, &rt->context_list)
        list_entry(el, JSContext, link)->interrupt_counter = 0;
}
