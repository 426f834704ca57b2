/* The types and constants that upstream's structs and functions use. */

#include <float.h>

/* The functions between these are compiled for size alone: they run seldom, or do their work in others. */
#ifdef __clang__
#define JS_COMPACT_BEGIN _Pragma("clang attribute push(__attribute__((minsize)), apply_to = function)")
#define JS_COMPACT_END _Pragma("clang attribute pop")
#else
#define JS_COMPACT_BEGIN
#define JS_COMPACT_END
#endif

#define JS_ARENA_RECENT_MAX 48

/* Blocks of one size that were just freed, linked through their first word. For their
   arenas and for JSMallocState they are still in use. */
typedef struct JSRecentBlocks {
    void *first;
    unsigned int count;
} JSRecentBlocks;

#define JS_TRANSITION_BITS 10
#define JS_PROTO_TRANSITION_BITS 5
#define JS_TRANSITION_MAX_PROPS 48 /* each step keeps a whole shape */

/* 'to' is 'from' plus one property. Both are referenced, and so cannot change. */
typedef struct JSTransition {
    JSShape *from, *to;
    JSAtom atom; /* a copy of the added property, which spares a look at 'to' */
    int flags;
    uint64_t unguarded_at; /* the proto_epoch at which no prototype stood in the way of an assignment */
} JSTransition;

#define JS_INHERITED_BITS 9 /* as for transitions, an entry may be in either slot of a pair */

/* Where a search from 'proto' upwards ended, at some proto_epoch. It references nothing. */
typedef struct JSInherited {
    JSObject *proto;
    uint64_t epoch;
    struct JSProperty *property; /* or the runtime's undefined_value */
    JSAtom atom;
    uint8_t index;
    bool is_accessor;
} JSInherited;

#define JS_FRAME_FROM_C 0
#define JS_FRAME_COROUTINE (-1)

/* Frames of bytecode functions live in such chunks, each followed by its arguments, variables,
   operands and variable references. */
typedef struct JSFrameChunk {
    uint8_t *prev_start, *prev_top, *prev_end;
    size_t size;
    _Alignas(JS_ARENA_ALIGN) uint8_t frames[];
} JSFrameChunk;

#define JS_FRAME_CHUNK_SIZE (16 * 1024 - 64)

typedef enum JSGCColor {
    JS_GC_YOUNG,
    /* Each incremental collection gives the objects that it reaches the other of these two colors. */
    JS_GC_OLD_EVEN,
    JS_GC_OLD_ODD,
    JS_GC_DEFERRED, /* waits for the next pass */
    JS_GC_EXAMINED, /* is in the list JS_GC_SUBSET */
} JSGCColor;

#define JS_GC_COLOR(p) (js_rc(p)->color)
/* How many references to `p` come from objects that were not reached, modulo 256. */
#define JS_GC_INTERNAL_COUNT(p) (js_rc(p)->internal_count)

/* The lists that hold objects in place of gc_obj_list during a collection. */
enum {
    JS_GC_GRAY,           /* reached, with children that are not visited yet */
    JS_GC_PARTLY_VISITED, /* at most one large object */
    JS_GC_REACHED,
    JS_GC_UNCOUNTED,
    JS_GC_COUNTED,
    JS_GC_CANDIDATES,
    JS_GC_SUBSET,
    JS_GC_LIST_COUNT,
};

/* Iterates over the links of all objects. */
#define js_for_each_gc_object(el, rt)                                                                                  \
    for (int list_index = -1; list_index < JS_GC_LIST_COUNT; list_index++)                                             \
        list_for_each(el, (list_index < 0 ? &(rt)->gc_obj_list : &(rt)->gc.lists[list_index]))

typedef struct JSCollector {
    /* gc_incremental.c */
    struct list_head lists[JS_GC_LIST_COUNT];
    enum { JS_GC_IDLE, JS_GC_MARK_FROM_STACK, JS_GC_COUNT, JS_GC_CLASSIFY, JS_GC_SWEEP } phase;
    uint8_t pass;
    bool is_subset_limited; /* to JS_GC_MAX_OVERRUN_UNITS past the budget */
    bool has_large_cycles;  /* the latest subset that exceeded that size was mostly garbage */
    uint8_t reached_color, promoted_color;
    intptr_t budget; /* the units of work that remain in this slice */
    /* the position in the partly visited object */
    uint32_t property_index, element_index, remaining_record_count;
    struct JSMapRecord *last_record;

    /* gc.c; the sizes are values of malloc_size */
    size_t young_threshold, full_threshold;
    size_t live_size;  /* after the latest collection of the whole heap */
    size_t size_bound; /* which the next one is to keep the heap below */
    size_t size_after_slice;
    size_t growth_before_sweep; /* during the current or the latest incremental collection */
    size_t unexamined_growth;   /* since the current one chose its objects */
    size_t unit_debt;
    uint32_t fruitful_young_count; /* since live_size was set */
    bool is_fruitful;              /* the latest young or full collection found garbage */
    bool is_safe_point_requested;
    void (*safe_point_handler)(size_t size);
} JSCollector;

/* What the functions of one script or module share. */
typedef struct JSCodeUnit {
    int ref_count;
    bool owns_text;
    uint32_t text_len;
    const char *text;            /* UTF-8; NULL if stripped */
    JSSourceLoader *load_source; /* attaches the text when it is first needed */
    uint32_t source_id;
    int32_t first_line, column_offset; /* where the text, or the function body in it, starts */
    bool is_function_body;             /* see JS_EVAL_FLAG_FUNCTION_BODY */
    JSAtom referrer;                   /* see JS_SetImportReferrer() */
    /* for code from JS_ReadObject(): where functions are read from on their first call */
    const uint8_t *image;
    uint32_t image_len;
    bool owns_image;
    uint32_t atom_count;
    JSAtom *atoms; /* see BCReaderState.idx_to_atom */
} JSCodeUnit;
#define JS_INLINE_SLOTS_DEFAULT 4 /* for a plain object of unknown size */
#define JS_INLINE_SLOTS_MAX 26

typedef struct JSCallSite {
    JSValue func;
    JSValue this_val;
    uint32_t pc; /* or, for a promise combinator, the index of the promise */
    bool is_constructor;
    bool is_strict; /* this frame or one that it called: hides func and this_val */
    bool is_async;
    uint8_t combinator; /* 1 + its PROMISE_MAGIC_x for Promise.all and its like, else 0 */
} JSCallSite;

/* The data of a JS_CLASS_CALL_SITE object: a whole trace that is not yet
   formatted, which scripts never see, or the one frame of a CallSite. */
typedef struct JSStackTrace {
    bool is_pending;
    int count;
    JSCallSite sites[];
} JSStackTrace;

/* Without a least step, a small heap is collected again and again while a program starts. */
#define JS_GC_MIN_STEP (512 * 1024)
#define JS_GC_LARGE_ALLOCATION (16 * 1024)

#define ATOM_FILTER_BIT(atom) ((atom) & (sizeof(uintptr_t) * 8 - 1))

typedef struct JSNameIndex JSNameIndex;

typedef struct JSIndexRange {
    int start, end;
} JSIndexRange;

/* The arguments 'keys' and 'stride' of js_find_name(), for an array that may be NULL. */
#define JS_KEYS(records, type, field) (void *)((uintptr_t)(records) + offsetof(type, field)), sizeof(type)

/* The name indexes of a function that is being compiled. */
enum {
    JS_NAME_INDEX_VARS,   /* by name and scope */
    JS_NAME_INDEX_SCOPES, /* the same variables by scope */
    JS_NAME_INDEX_ARGS,
    JS_NAME_INDEX_GLOBAL_VARS,
    JS_NAME_INDEX_CLOSURE_VARS,
    JS_NAME_INDEX_COUNT,
};

/* Of a spread call or apply(). V8's limit is what fits on its stack, about half as many. */
#define JS_MAX_APPLIED_ARGUMENTS (1 << 18)

/* Longer BigInts are converted to and from text by halves. */
#define JS_BIGINT_TEXT_SPLIT_LIMBS 32
#define JS_BIGINT_TEXT_SPLIT_DIGITS 1000

typedef struct JSSourcePos {
    int line_num, col_num;
} JSSourcePos;

enum { LAST_PAREN = -1, LEFT_CONTEXT = -2, RIGHT_CONTEXT = -3 };

/* The operand of OP_throw_error. */
#define JS_THROW_VAR_RO 0
#define JS_THROW_VAR_REDECL 1
#define JS_THROW_VAR_UNINITIALIZED 2
#define JS_THROW_ERROR_DELETE_SUPER 3
#define JS_THROW_ERROR_ITERATOR_THROW 4
#define JS_THROW_ERROR_CALL_TARGET 5

/* The operand of OP_define_method. */
#define OP_DEFINE_METHOD_METHOD 0
#define OP_DEFINE_METHOD_GETTER 1
#define OP_DEFINE_METHOD_SETTER 2
#define OP_DEFINE_METHOD_ENUMERABLE 4
