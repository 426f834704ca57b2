/*
 * Allocation and release of small blocks.
 *
 * Most blocks die young. A short free list for each size makes reuse a few instructions, and keeps an arena from
 * being released and requested again and again.
 */

/* JS_FreeValueRT() for hot paths */
static force_inline void js_drop(JSRuntime *rt, JSValue v)
{
    if (JS_VALUE_HAS_REF_COUNT(v)) {
        void *p = JS_VALUE_GET_PTR(v);
        if (unlikely(--JS_REF_COUNT(p) <= 0))
            js_free_value_rt(rt, v);
    }
}

static no_inline void *js_malloc_slow(JSRuntime *rt, size_t size)
{
    void *ptr;
    JSMallocState *s;

    /* Do not allocate zero bytes: behavior is platform dependent */
    if (unlikely(size == 0))
        return NULL;

    s = &rt->malloc_state;
    /* When malloc_limit is 0 (unlimited), malloc_limit - 1 will be SIZE_MAX. */
    if (unlikely(s->malloc_size + size > s->malloc_limit - 1))
        return NULL;

    ptr = js_arena_malloc(rt, size);
    if (!ptr)
        return NULL;

    s->malloc_count++;
    s->malloc_size += js_arena_usable_size(rt, ptr) + MALLOC_OVERHEAD;
    return ptr;
}

static force_inline void *js_malloc_inline(JSRuntime *rt, size_t size)
{
    if (likely(size - 1 < JS_ARENA_MAX_SMALL_SIZE - sizeof(JSMallocBlockHeader))) {
        int idx = arena_get_size_index(size + sizeof(JSMallocBlockHeader));
        JSRecentBlocks *recent = &rt->arena_state.recent[idx];
        void *ptr = recent->first;
        if (likely(ptr)) {
            memcpy(&recent->first, ptr, sizeof(ptr));
            recent->count--;
            return ptr;
        }
    }
    return js_malloc_slow(rt, size);
}

no_inline void *js_malloc_rt(JSRuntime *rt, size_t size)
{
    return js_malloc_inline(rt, size);
}

static no_inline void js_free_slow(JSRuntime *rt, void *ptr)
{
    JSMallocState *s = &rt->malloc_state;
    size_t free_size = js_arena_usable_size(rt, ptr) + MALLOC_OVERHEAD;
    if (unlikely(free_size > s->malloc_size)) {
        printf("js_free_rt: malloc_size underflow: freeing %zu but only %zu tracked\n", free_size, s->malloc_size);
        abort();
    }
    s->malloc_count--;
    s->malloc_size -= free_size;
    js_arena_free(rt, ptr);
}

/* 'ptr' is not NULL */
static force_inline void js_free_inline(JSRuntime *rt, void *ptr)
{
    unsigned int idx = js_rc(ptr)->block_size_idx;

    if (likely(idx < JS_ARENA_BLOCK_SIZE_COUNT)) {
        JSRecentBlocks *recent = &rt->arena_state.recent[idx];
        if (likely(recent->count < JS_ARENA_RECENT_MAX)) {
            memcpy(ptr, &recent->first, sizeof(ptr));
            recent->first = ptr;
            recent->count++;
            return;
        }
    }
    js_free_slow(rt, ptr);
}

no_inline void js_free_rt(JSRuntime *rt, void *ptr)
{
    if (ptr)
        js_free_inline(rt, ptr);
}

static void js_release_recent_blocks(JSRuntime *rt)
{
    for (int i = 0; i < JS_ARENA_BLOCK_SIZE_COUNT; i++) {
        JSRecentBlocks *recent = &rt->arena_state.recent[i];
        for (; recent->count > 0; recent->count--) {
            void *ptr = recent->first;
            memcpy(&recent->first, ptr, sizeof(ptr));
            js_free_slow(rt, ptr);
        }
    }
}

void *js_realloc_rt(JSRuntime *rt, void *ptr, size_t size)
{
    JSMallocBlockHeader *b;
    size_t old_size;
    JSMallocState *s;

    if (!ptr) {
        if (size == 0)
            return NULL;
        return js_malloc_rt(rt, size);
    }
    if (unlikely(size == 0)) {
        js_free_rt(rt, ptr);
        return NULL;
    }
    old_size = js_arena_usable_size(rt, ptr);
    b = js_rc(ptr);
    if (b->u.block_idx != JS_ARENA_FREE_NIL) {
        void *new_ptr;
        if (size <= old_size)
            return ptr;
        new_ptr = js_malloc_inline(rt, size);
        if (!new_ptr)
            return NULL;
        JS_GC_TYPE(new_ptr) = b->gc_obj_type;
        JS_GC_MARK(new_ptr) = b->mark;
        JS_REF_COUNT(new_ptr) = b->ref_count;
        memcpy(new_ptr, ptr, old_size);
        js_free_inline(rt, ptr);
        return new_ptr;
    }
    s = &rt->malloc_state;
    /* When malloc_limit is 0 (unlimited), malloc_limit - 1 will be SIZE_MAX. */
    if (s->malloc_size + size - old_size > s->malloc_limit - 1)
        return NULL;

    b = rt->mf.js_realloc(s->opaque, b, sizeof(*b) + size);
    if (!b)
        return NULL;
    ptr = b->user_data;

    s->malloc_size += js_arena_usable_size(rt, ptr) - old_size;
    return ptr;
}

/* This is separate from js_alloc_string() so that small strings do not pay for the safe point. */
static no_inline JSString *js_alloc_large_string(JSContext *ctx, int max_len, int is_wide_char)
{
    JSString *string;

    js_prepare_allocation(ctx->rt, (size_t)max_len << is_wide_char);
    if (!(string = js_alloc_string_rt(ctx->rt, max_len, is_wide_char)))
        JS_ThrowOutOfMemory(ctx);
    return string;
}
