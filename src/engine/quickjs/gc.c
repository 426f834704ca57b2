/*
 * When the cycle collector runs, and which objects it examines: the young ones, all at once, or all in slices.
 *
 * A server leaves a cycle behind for each request; a full collection for those would walk all of its code and data.
 */

/* The growth after which young objects are collected. They are then still in the processor's cache. */
#define JS_GC_YOUNG_STEP (256 * 1024)
#define JS_GC_YOUNG_OBJECTS 4096
/* A smaller heap is collected all at once. */
#define JS_GC_MIN_INCREMENTAL_SIZE (4 << 20)
/* Each so many bytes of growth pay for one unit of incremental work, which is about the visit of one reference. */
#define JS_GC_BYTES_PER_UNIT (sizeof(JSValue) / 4)
#define JS_GC_SLICE_STEP (32 * 1024 * JS_GC_BYTES_PER_UNIT)
#define JS_GC_MIN_SLICE_UNITS 4096
#define JS_GC_MAX_SLICE_UNITS (96 * 1024)

static void js_init_collector(JSRuntime *rt)
{
    for (int i = 0; i < JS_GC_LIST_COUNT; i++)
        init_list_head(&rt->gc.lists[i]);
    rt->gc.promoted_color = JS_GC_OLD_EVEN;
    rt->malloc_gc_threshold = rt->gc.young_threshold = 2 * JS_GC_MIN_STEP;
    rt->gc.full_threshold = 4 * JS_GC_MIN_STEP;
}

static void js_collect_young(JSRuntime *rt)
{
    struct list_head *all = &rt->gc_obj_list, *subset = &rt->gc.lists[JS_GC_SUBSET], *last_old = all->prev, *el;

    for (int count = 0; count < JS_GC_YOUNG_OBJECTS && last_old != all; count++, last_old = last_old->prev) {
        if (JS_GC_COLOR(js_get_gc_header(last_old)) != JS_GC_YOUNG)
            break;
        JS_GC_COLOR(js_get_gc_header(last_old)) = JS_GC_EXAMINED;
    }
    js_splice_range(last_old, all, subset);
    list_for_each(el, subset)
        js_visit_children(rt, js_get_gc_header(el), js_subtract_reference);
    js_separate_garbage(rt);
    js_release_subset(rt, rt->gc.promoted_color, all->prev);
}

/* Caches hold shapes, and through them prototypes. */
static void js_clear_caches(JSRuntime *rt)
{
    for (int i = 0; i < countof(rt->regexps); i++) {
        js_set_string(rt, &rt->regexps[i].pattern, NULL);
        js_set_string(rt, &rt->regexps[i].bytecode, NULL);
    }
    if (rt->has_transitions) {
        rt->has_transitions = false;
        for (int i = 0; i < countof(rt->transitions); i++) {
            if (rt->transitions[i].from)
                js_set_transition(rt, &rt->transitions[i], NULL, NULL);
        }
    }
}

/* Schedules the next collection of the whole heap, after one that left `live_size` bytes. A heap of a few megabytes
   may double, or treble if it held no garbage, and a larger one grow by half. */
static void js_schedule_full_collection(JSCollector *gc, size_t live_size, bool is_fruitful)
{
    size_t headroom = max_int64(max_int64(live_size / 2, JS_GC_MIN_STEP),
                                min_int64(is_fruitful ? live_size : 2 * (int64_t)live_size, 4 << 20));

    gc->live_size = live_size;
    gc->fruitful_young_count = 0;
    gc->full_threshold = gc->size_bound = live_size + headroom;
    /* Slices start early, since the heap grows while they run and `live_size` includes what died meanwhile. */
    if (gc->size_bound >= JS_GC_MIN_INCREMENTAL_SIZE) {
        size_t start_size = gc->size_bound - min_int64(headroom / 4 + gc->growth_before_sweep, headroom * 3ull / 4);
        gc->full_threshold = max_int64(start_size, JS_GC_MIN_INCREMENTAL_SIZE);
    }
}

/* A program that is building its data up gains nothing from young collections, so they then only probe. */
static void js_schedule_young_collection(JSRuntime *rt, size_t size_before)
{
    size_t size = rt->malloc_state.malloc_size;

    rt->gc.is_fruitful = size + JS_GC_YOUNG_STEP / 4 < size_before;
    rt->gc.young_threshold = size + (rt->gc.is_fruitful ? JS_GC_YOUNG_STEP : max_int64(size / 8, 4 * JS_GC_YOUNG_STEP));
}

static void js_update_gc_threshold(JSRuntime *rt)
{
    JSCollector *gc = &rt->gc;
    size_t threshold = gc->full_threshold;

    if (gc->phase != JS_GC_IDLE)
        threshold = gc->size_after_slice + (gc->is_fruitful ? JS_GC_YOUNG_STEP : JS_GC_SLICE_STEP);
    rt->malloc_gc_threshold = min_int64(gc->young_threshold, threshold);
}

/* Does the incremental work that the growth since the previous slice pays for. */
static void js_run_paced_slice(JSRuntime *rt)
{
    JSCollector *gc = &rt->gc;
    size_t size = rt->malloc_state.malloc_size, growth = max_int64((int64_t)size - gc->size_after_slice, 0);
    bool is_first_pass = gc->pass == 0;
    int64_t unit_count;

    if (is_first_pass && gc->phase != JS_GC_SWEEP)
        gc->growth_before_sweep += growth;
    if (gc->phase != JS_GC_MARK_FROM_STACK)
        gc->unexamined_growth += growth;
    /* The work for one large allocation is spread over later slices, unless the heap is past its bound. */
    gc->unit_debt += growth / JS_GC_BYTES_PER_UNIT;
    unit_count = size > gc->size_bound ? gc->unit_debt : min_int64(gc->unit_debt, JS_GC_MAX_SLICE_UNITS);
    gc->unit_debt -= unit_count;
    js_run_slice(rt, JS_GC_MIN_SLICE_UNITS + unit_count);

    gc->size_after_slice = rt->malloc_state.malloc_size;
    gc->young_threshold = max_int64((int64_t)gc->young_threshold - size + gc->size_after_slice, 1);
    if (gc->phase == JS_GC_IDLE) {
        size = gc->size_after_slice;
        js_schedule_full_collection(gc, size - min_int64(gc->unexamined_growth, size / 4), true);
    }
}

static bool js_is_full_collection_due(JSCollector *gc, size_t size)
{
    /* After many young collections a full one costs little more, so less is left to pile up for it. */
    return size + JS_GC_YOUNG_STEP / 4 >= gc->full_threshold ||
           (gc->fruitful_young_count / 8 > gc->live_size / JS_GC_YOUNG_STEP &&
            size > gc->live_size + gc->live_size / 8 + JS_GC_MIN_STEP);
}

/* Runs at a safe point, once the heap has passed malloc_gc_threshold. */
static no_inline void js_collect(JSRuntime *rt)
{
    JSCollector *gc = &rt->gc;
    size_t size = rt->malloc_state.malloc_size;

    if (rt->gc_phase != JS_GC_PHASE_NONE)
        return;
    if (gc->is_safe_point_requested) {
        gc->is_safe_point_requested = false;
        js_update_gc_threshold(rt);
        gc->safe_point_handler(0);
        return;
    }
    if (gc->phase == JS_GC_IDLE && js_is_full_collection_due(gc, size)) {
        if (size + JS_GC_YOUNG_STEP / 4 < JS_GC_MIN_INCREMENTAL_SIZE) {
            JS_RunGC(rt);
            return;
        }
        js_clear_caches(rt);
        js_start_incremental_collection(rt);
        gc->size_after_slice = min_int64(size, gc->full_threshold);
        gc->growth_before_sweep = gc->unexamined_growth = gc->unit_debt = 0;
    }
    if (size + JS_GC_YOUNG_STEP / 4 >= gc->young_threshold) {
        js_collect_young(rt);
        js_schedule_young_collection(rt, size);
        gc->fruitful_young_count += gc->is_fruitful;
    }
    if (gc->phase != JS_GC_IDLE)
        js_run_paced_slice(rt);
    if (!gc->is_safe_point_requested)
        js_update_gc_threshold(rt);
}

void JS_RunGC(JSRuntime *rt)
{
    size_t size_before = rt->malloc_state.malloc_size;

    if (rt->gc_phase != JS_GC_PHASE_NONE)
        return;
    js_end_incremental_collection(rt);
    js_clear_caches(rt);
    gc_decref(rt);
    gc_scan(rt);
    gc_free_cycles(rt);
    js_release_recent_blocks(rt);

    js_schedule_young_collection(rt, size_before);
    js_schedule_full_collection(&rt->gc, rt->malloc_state.malloc_size, rt->gc.is_fruitful);
    if (!rt->gc.is_safe_point_requested)
        js_update_gc_threshold(rt);
}

/* Lets the embedder collect before a string, a buffer or an array grows by `size` bytes. Every object must be
   initialized, and the caller must hold references to those that it uses. */
static force_inline void js_prepare_allocation(JSRuntime *rt, size_t size)
{
    if (unlikely(size >= JS_GC_LARGE_ALLOCATION) && rt->gc.safe_point_handler)
        rt->gc.safe_point_handler(size);
}

void JS_SetSafePointHandler(JSRuntime *rt, JSSafePointHandler *handler)
{
    rt->gc.safe_point_handler = handler;
}

void JS_RequestSafePoint(JSRuntime *rt)
{
    rt->gc.is_safe_point_requested = true;
    rt->malloc_gc_threshold = 0;
    JS_RequestInterruptPoll(rt);
}
