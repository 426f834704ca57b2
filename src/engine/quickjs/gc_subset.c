/*
 * Trial deletion on a subset of the objects: those in the list JS_GC_SUBSET, whose color is JS_GC_EXAMINED.
 *
 * A reference from any other object is not subtracted, so it counts as a root. This is sound for every subset, and
 * needs no write barrier.
 */

static inline JSGCObjectHeader *js_get_gc_header(struct list_head *link)
{
    return list_entry(link, JSGCObjectHeader, link);
}

static force_inline void js_move_after(JSGCObjectHeader *p, struct list_head *position)
{
    list_del(&p->link);
    list_add(&p->link, position);
}

/* Moves the elements between `before` and `after` to after `position`, which is in another list. */
static void js_splice_range(struct list_head *before, struct list_head *after, struct list_head *position)
{
    struct list_head *first = before->next, *last = after->prev;

    if (first == after)
        return;
    before->next = after;
    after->prev = before;
    last->next = position->next;
    last->next->prev = last;
    position->next = first;
    first->prev = position;
}

static void js_splice_list(struct list_head *list, struct list_head *position)
{
    js_splice_range(list, list, position);
}

static force_inline void js_set_gc_color(JSGCObjectHeader *p, JSGCColor color)
{
    JS_GC_COLOR(p) = color;
    JS_GC_INTERNAL_COUNT(p) = 0;
}

/* JS_MarkValue() for hot paths */
static force_inline void js_visit_value(JSRuntime *rt, JSValueConst value, JS_MarkFunc *mark_func)
{
    if (JS_VALUE_GET_TAG(value) == JS_TAG_OBJECT || JS_VALUE_GET_TAG(value) == JS_TAG_FUNCTION_BYTECODE)
        mark_func(rt, JS_VALUE_GET_PTR(value));
}

/* Visits the children of a property that holds no plain value. */
static no_inline void js_visit_special_property(JSRuntime *rt, JSProperty *pr, int flags, JS_MarkFunc *mark_func)
{
    if ((flags & JS_PROP_TMASK) == JS_PROP_GETSET) {
        if (pr->u.getset.getter)
            mark_func(rt, &pr->u.getset.getter->header);
        if (pr->u.getset.setter)
            mark_func(rt, &pr->u.getset.setter->header);
    } else if ((flags & JS_PROP_TMASK) == JS_PROP_AUTOINIT) {
        js_autoinit_mark(rt, pr, mark_func);
    } else if (pr->u.var_ref->is_detached || pr->u.var_ref->is_coro) {
        mark_func(rt, &pr->u.var_ref->header);
    }
}

static force_inline void js_visit_properties(JSRuntime *rt, JSObject *p, int start, int end, JS_MarkFunc *mark_func)
{
    JSShapeProperty *prs = get_shape_prop(p->shape) + start;

    for (JSProperty *pr = p->prop + start, *pr_end = p->prop + end; pr < pr_end; pr++, prs++) {
        /* A deleted property has no flags, and the value undefined. */
        if (likely(!(prs->flags & JS_PROP_TMASK)))
            js_visit_value(rt, pr->u.value, mark_func);
        else
            js_visit_special_property(rt, pr, prs->flags, mark_func);
    }
}

/* mark_children(), with `mark_func` inlined for the properties of objects and the elements of arrays. */
static force_inline void js_visit_children(JSRuntime *rt, JSGCObjectHeader *header, JS_MarkFunc *mark_func)
{
    JSObject *p = (JSObject *)header;

    if (JS_GC_TYPE(header) != JS_GC_OBJ_TYPE_JS_OBJECT || unlikely(p->first_weak_ref)) {
        mark_children(rt, header, mark_func);
        return;
    }
    mark_func(rt, &p->shape->header);
    js_visit_properties(rt, p, 0, p->shape->prop_count, mark_func);
    if (p->class_id == JS_CLASS_ARRAY) {
        for (uint32_t i = 0, count = js_get_slot_count(p); i < count; i++)
            js_visit_value(rt, p->u.array.u.values[i], mark_func);
    } else if (p->class_id != JS_CLASS_OBJECT && rt->class_array[p->class_id].gc_mark) {
        rt->class_array[p->class_id].gc_mark(rt, JS_MKPTR(JS_TAG_OBJECT, p), mark_func);
    }
}

static force_inline void js_subtract_reference(JSRuntime *rt, JSGCObjectHeader *p)
{
    assert(JS_REF_COUNT(p) > 0);
    if (JS_GC_COLOR(p) == JS_GC_EXAMINED)
        JS_REF_COUNT(p)--;
}

static force_inline void js_restore_reference(JSRuntime *rt, JSGCObjectHeader *p)
{
    if (JS_GC_COLOR(p) == JS_GC_EXAMINED)
        JS_REF_COUNT(p)++;
}

static void js_restore_live_reference(JSRuntime *rt, JSGCObjectHeader *p)
{
    js_restore_reference(rt, p);
    if (JS_GC_MARK(p)) {
        JS_GC_MARK(p) = 0;
        list_del(&p->link);
        list_add_tail(&p->link, &rt->gc.lists[JS_GC_SUBSET]);
    }
}

/* Once the references inside the subset are subtracted, this restores them and moves the garbage to tmp_obj_list. It
   returns the number of survivors. */
static size_t js_separate_garbage(JSRuntime *rt)
{
    struct list_head *subset = &rt->gc.lists[JS_GC_SUBSET], *last_live = subset, *el;
    size_t survivor_count = 0;

    init_list_head(&rt->tmp_obj_list);
    while ((el = last_live->next) != subset) {
        JSGCObjectHeader *p = js_get_gc_header(el);
        if (JS_REF_COUNT(p) > 0) {
            mark_children(rt, p, js_restore_live_reference);
            last_live = el;
            survivor_count++;
        } else {
            JS_GC_MARK(p) = 1;
            js_move_after(p, rt->tmp_obj_list.prev);
        }
    }
    list_for_each(el, &rt->tmp_obj_list)
        js_visit_children(rt, js_get_gc_header(el), js_restore_reference);
    return survivor_count;
}

/* Gives the survivors `color`, moves them to after `position`, and frees the garbage. */
static void js_release_subset(JSRuntime *rt, JSGCColor color, struct list_head *position)
{
    struct list_head *subset = &rt->gc.lists[JS_GC_SUBSET], *el;

    list_for_each(el, subset)
        js_set_gc_color(js_get_gc_header(el), color);
    js_splice_list(subset, position);
    gc_free_cycles(rt);
}

/* An object that was not examined has lost its last reference, which came from the garbage that is being freed. */
static void js_add_to_garbage(JSRuntime *rt, JSGCObjectHeader *p)
{
    JS_GC_MARK(p) = 1;
    js_move_after(p, rt->tmp_obj_list.prev);
}
