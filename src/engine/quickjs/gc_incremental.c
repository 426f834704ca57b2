/*
 * Collection of the whole heap in slices, between which the program runs.
 *
 * 1. Mark what the running functions reach. That is usually most of the live heap.
 * 2. Count the references among the other objects.
 * 3. Classify those: one with more references than were counted is held from outside, so mark from it too.
 * 4. Sweep the remaining candidates, by trial deletion of a few at a time with the candidates that they reach.
 *
 * There is no write barrier, so steps 1 to 3 only estimate, and step 4 alone decides what is freed. The estimate is
 * exact for what was garbage at the start, since garbage does not change.
 *
 * A candidate survives step 4 if it is live, or if garbage outside its subset refers to it. So the survivors repeat
 * steps 2 to 4: in a second pass with no limit on what a subset reaches, and in a third as one subset.
 */

/* An object with more properties and elements is visited in chunks of this size. */
#define JS_GC_CHUNK_SIZE 256
/* How far the first pass may exceed a slice's budget to complete a subset. */
#define JS_GC_MAX_OVERRUN_UNITS (128 * 1024)
/* A subset that was cut off at that limit is retried if it freed one object in so many, which keeps the work linear. */
#define JS_GC_MAX_EXAMINED_PER_FREED 32
#define JS_GC_LAST_PASS 2

static inline JSMapState *js_get_strong_map_state(JSObject *p)
{
    return p->class_id == JS_CLASS_MAP || p->class_id == JS_CLASS_SET ? p->u.map_state : NULL;
}

/* Returns the number of properties, elements and map records. */
static force_inline size_t js_count_slots(JSGCObjectHeader *header)
{
    JSObject *p = (JSObject *)header;
    JSMapState *map;

    if (JS_GC_TYPE(header) != JS_GC_OBJ_TYPE_JS_OBJECT)
        return 0;
    if (p->class_id == JS_CLASS_ARRAY)
        return (size_t)p->shape->prop_count + js_get_slot_count(p);
    map = js_get_strong_map_state(p);
    return (size_t)p->shape->prop_count + (map ? map->record_count : 0);
}

/* Visits the children that js_visit_chunk() leaves out. No reference keeps `p` alive: freeing it empties the list. */
static no_inline void js_start_large_object(JSRuntime *rt, JSObject *p, JS_MarkFunc *mark_func)
{
    JSCollector *gc = &rt->gc;
    JSMapState *map = js_get_strong_map_state(p);
    JSClassGCMark *gc_mark = rt->class_array[p->class_id].gc_mark;

    js_move_after(&p->header, &gc->lists[JS_GC_PARTLY_VISITED]);
    gc->property_index = gc->element_index = 0;
    gc->remaining_record_count = map ? map->record_count : 0;
    gc->last_record = NULL;
    mark_func(rt, &p->shape->header);
    mark_weak_map_value(rt, p->first_weak_ref, mark_func);
    if (gc_mark && !map && p->class_id != JS_CLASS_ARRAY)
        gc_mark(rt, JS_MKPTR(JS_TAG_OBJECT, p), mark_func);
}

/* As for an iterator, a counted reference keeps `record` in its map's list if it is deleted. */
static void js_set_last_record(JSRuntime *rt, JSMapRecord *record)
{
    if (record)
        record->ref_count++;
    if (rt->gc.last_record)
        map_decref_record(rt, rt->gc.last_record);
    rt->gc.last_record = record;
}

static void js_visit_records(JSRuntime *rt, JSMapState *map, JS_MarkFunc *mark_func)
{
    JSCollector *gc = &rt->gc;
    struct list_head *el = gc->last_record ? &gc->last_record->link : &map->records;

    for (int i = 0; i < JS_GC_CHUNK_SIZE && gc->remaining_record_count > 0; i++) {
        if ((el = el->next) == &map->records) {
            gc->remaining_record_count = 0;
            break;
        }
        JSMapRecord *record = list_entry(el, JSMapRecord, link);
        JS_MarkValue(rt, record->key, mark_func);
        JS_MarkValue(rt, record->value, mark_func);
        gc->remaining_record_count -= !record->empty;
    }
    js_set_last_record(rt, gc->remaining_record_count > 0 ? list_entry(el, JSMapRecord, link) : NULL);
    gc->budget -= JS_GC_CHUNK_SIZE;
}

/* Continues with the partly visited object, and moves it to `destination` after its last chunk. */
static no_inline void js_visit_chunk(JSRuntime *rt, JS_MarkFunc *mark_func, struct list_head *destination)
{
    JSCollector *gc = &rt->gc;
    JSObject *p = (JSObject *)js_get_gc_header(gc->lists[JS_GC_PARTLY_VISITED].next);

    gc->budget -= JS_GC_CHUNK_SIZE / 4;
    if (gc->property_index < p->shape->prop_count) {
        int end = min_int(gc->property_index + JS_GC_CHUNK_SIZE, p->shape->prop_count);
        js_visit_properties(rt, p, gc->property_index, end, mark_func);
        gc->property_index = end;
    } else if (p->class_id == JS_CLASS_ARRAY && gc->element_index < js_get_slot_count(p)) {
        uint32_t end = min_uint32(gc->element_index + JS_GC_CHUNK_SIZE, js_get_slot_count(p));
        for (uint32_t i = gc->element_index; i < end; i++)
            JS_MarkValue(rt, p->u.array.u.values[i], mark_func);
        gc->element_index = end;
    } else if (gc->remaining_record_count > 0) {
        js_visit_records(rt, p->u.map_state, mark_func);
    } else {
        js_move_after(&p->header, destination->prev);
    }
}

/* Visits the children of the objects in `source`, which `mark_func` may add to, and moves those objects to
   `destination`. Returns whether it has finished within the budget. */
static force_inline bool js_visit_list(JSRuntime *rt, struct list_head *source, JS_MarkFunc *mark_func,
                                       struct list_head *destination)
{
    JSCollector *gc = &rt->gc;

    while (gc->budget > 0) {
        JSGCObjectHeader *p = list_empty(source) ? NULL : js_get_gc_header(source->next);
        size_t slot_count = p ? js_count_slots(p) : SIZE_MAX;

        if (likely(slot_count <= JS_GC_CHUNK_SIZE)) {
            gc->budget -= 2 + slot_count / 4;
            list_del(&p->link);
            list_add_tail(&p->link, destination);
            js_visit_children(rt, p, mark_func);
        } else if (!list_empty(&gc->lists[JS_GC_PARTLY_VISITED])) {
            js_visit_chunk(rt, mark_func, destination);
        } else if (p) {
            js_start_large_object(rt, (JSObject *)p, mark_func);
        } else {
            return true;
        }
    }
    return false;
}

static force_inline void js_mark_reached(JSRuntime *rt, JSGCObjectHeader *p)
{
    rt->gc.budget--;
    if (JS_GC_COLOR(p) != rt->gc.reached_color) {
        js_set_gc_color(p, rt->gc.reached_color);
        js_move_after(p, &rt->gc.lists[JS_GC_GRAY]);
    }
}

static no_inline bool js_propagate_marks(JSRuntime *rt)
{
    return js_visit_list(rt, &rt->gc.lists[JS_GC_GRAY], js_mark_reached, &rt->gc.lists[JS_GC_REACHED]);
}

static force_inline void js_count_reference(JSRuntime *rt, JSGCObjectHeader *p)
{
    rt->gc.budget--;
    if (JS_GC_COLOR(p) != rt->gc.reached_color)
        JS_GC_INTERNAL_COUNT(p)++;
}

static inline JSGCColor js_get_candidate_color(JSCollector *gc)
{
    return JS_GC_OLD_EVEN + JS_GC_OLD_ODD - gc->reached_color;
}

/* Returns whether it has finished within the budget. */
static bool js_classify_objects(JSRuntime *rt)
{
    JSCollector *gc = &rt->gc;
    struct list_head *counted = &gc->lists[JS_GC_COUNTED], *el;

    while (js_propagate_marks(rt)) {
        if (list_empty(counted))
            return true;
        for (el = counted->next; el != counted && gc->budget > 0; el = el->next, gc->budget--) {
            JSGCObjectHeader *p = js_get_gc_header(el);
            if (JS_GC_INTERNAL_COUNT(p) != (uint8_t)JS_REF_COUNT(p))
                break;
            JS_GC_COLOR(p) = js_get_candidate_color(gc);
        }
        js_splice_range(counted, el, gc->lists[JS_GC_CANDIDATES].prev);
        if (el != counted && gc->budget > 0)
            js_mark_reached(rt, js_get_gc_header(el));
    }
    return false;
}

static force_inline void js_add_to_subset(JSCollector *gc, JSGCObjectHeader *p)
{
    JS_GC_COLOR(p) = JS_GC_EXAMINED;
    list_del(&p->link);
    list_add_tail(&p->link, &gc->lists[JS_GC_SUBSET]);
}

/* A child that this leaves out must not join the subset later, as its count would be restored too often. That holds
   because the budget only falls. */
static force_inline void js_include_and_subtract_reference(JSRuntime *rt, JSGCObjectHeader *p)
{
    JSCollector *gc = &rt->gc;

    gc->budget -= 2;
    if (JS_GC_COLOR(p) != JS_GC_EXAMINED) {
        if (JS_GC_COLOR(p) != js_get_candidate_color(gc) ||
            (gc->budget < -JS_GC_MAX_OVERRUN_UNITS && gc->is_subset_limited))
            return;
        js_add_to_subset(gc, p);
    }
    JS_REF_COUNT(p)--;
}

static void js_sweep_subset(JSRuntime *rt)
{
    JSCollector *gc = &rt->gc;
    struct list_head *subset = &gc->lists[JS_GC_SUBSET], *candidates = &gc->lists[JS_GC_CANDIDATES], *el = subset;
    size_t object_count = 0, survivor_count;
    bool needs_retry;

    for (;; object_count++) {
        if (el->next == subset) {
            if (list_empty(candidates) || (gc->budget <= 0 && gc->pass < JS_GC_LAST_PASS))
                break;
            js_add_to_subset(gc, js_get_gc_header(candidates->next));
        }
        el = el->next;
        gc->budget -= 4 + js_count_slots(js_get_gc_header(el)) / 2;
        js_visit_children(rt, js_get_gc_header(el), js_include_and_subtract_reference);
    }
    /* If it was mostly garbage, the subset may have ended inside a chain of cycles. */
    survivor_count = js_separate_garbage(rt);
    needs_retry = survivor_count <= object_count / 2;
    if (gc->budget < -JS_GC_MAX_OVERRUN_UNITS) {
        if (!gc->is_subset_limited) {
            gc->has_large_cycles = needs_retry;
        } else if (object_count - survivor_count > object_count / JS_GC_MAX_EXAMINED_PER_FREED) {
            /* The garbage was probably the root of a larger structure. If the survivors were deferred, their
               references would keep the rest of it alive until the next pass. */
            needs_retry = true;
        } else if (gc->has_large_cycles) {
            /* This is probably a part of another one, for which a second pass would double the work. */
            gc->is_subset_limited = false;
            needs_retry = true;
        }
    }
    if (gc->pass == JS_GC_LAST_PASS)
        js_release_subset(rt, gc->reached_color, gc->lists[JS_GC_REACHED].prev);
    else if (needs_retry)
        js_release_subset(rt, js_get_candidate_color(gc), candidates);
    else /* The next pass takes the subsets in reverse order, which suits garbage that refers to older garbage. */
        js_release_subset(rt, JS_GC_DEFERRED, &gc->lists[JS_GC_UNCOUNTED]);
}

static void js_start_incremental_collection(JSRuntime *rt)
{
    JSCollector *gc = &rt->gc;

    gc->phase = JS_GC_MARK_FROM_STACK;
    gc->pass = 0;
    gc->is_subset_limited = true;
    gc->reached_color = JS_GC_OLD_EVEN + JS_GC_OLD_ODD - gc->promoted_color;
    for (JSStackFrame *sf = rt->current_stack_frame; sf; sf = sf->prev_frame)
        JS_MarkValue(rt, sf->cur_func, js_mark_reached);
}

/* Returns every object to gc_obj_list. Unless the collection was complete, a full one must follow to reset colors. */
static void js_end_incremental_collection(JSRuntime *rt)
{
    if (!list_empty(&rt->gc.lists[JS_GC_PARTLY_VISITED]))
        js_set_last_record(rt, NULL);
    for (int i = 0; i < JS_GC_LIST_COUNT; i++)
        js_splice_list(&rt->gc.lists[i], &rt->gc_obj_list);
    rt->gc.phase = JS_GC_IDLE;
}

static void js_run_slice(JSRuntime *rt, int64_t unit_count)
{
    JSCollector *gc = &rt->gc;
    struct list_head *uncounted = &gc->lists[JS_GC_UNCOUNTED];

    for (gc->budget = min_int64(unit_count, INT32_MAX); gc->budget > 0 && gc->phase != JS_GC_IDLE;) {
        if (gc->phase == JS_GC_MARK_FROM_STACK) {
            if (js_propagate_marks(rt)) {
                /* Objects that are created from now on are left to the next collection. */
                js_splice_list(&rt->gc_obj_list, uncounted);
                gc->promoted_color = gc->reached_color;
                gc->phase = JS_GC_COUNT;
            }
        } else if (gc->phase == JS_GC_COUNT) {
            if (js_visit_list(rt, uncounted, js_count_reference, &gc->lists[JS_GC_COUNTED]))
                gc->phase = JS_GC_CLASSIFY;
        } else if (gc->phase == JS_GC_CLASSIFY) {
            if (js_classify_objects(rt))
                gc->phase = JS_GC_SWEEP;
        } else if (!list_empty(&gc->lists[JS_GC_CANDIDATES])) {
            js_sweep_subset(rt);
        } else if (!list_empty(uncounted)) {
            gc->pass++;
            gc->is_subset_limited = false;
            gc->phase = JS_GC_COUNT;
        } else {
            js_end_incremental_collection(rt);
        }
    }
}
