/* What mote adds to the embedder's interface in quickjs.h. src/engine/ffi.rs declares the same for Rust. */

/* The source is "(function (...) {\n", a body, and "\n})". The body cannot close the
   function, and the column offset is for its first line. */
#define JS_EVAL_FLAG_FUNCTION_BODY (1 << 13)

/* with JS_EVAL_FLAG_COMPILE_ONLY, leave a module's imports to JS_SetModuleImport() */
#define JS_EVAL_FLAG_NO_RESOLVE (1 << 12)

/* Returns [filename, line, column, length] for a syntax error or for the value that was
   thrown last, and undefined for any other. */
JS_EXTERN JSValue JS_GetThrowSite(JSContext *ctx, JSValueConst thrown);

/* An array of the CallSite objects of the innermost `limit` frames. */
JS_EXTERN JSValue JS_GetCallSites(JSContext *ctx, int limit);
/* Gives CallSite#getScriptHash() its result for UTF-8 text. Set it before any code runs. */
typedef JSValue JSScriptHashFunction(const char *text, size_t len);
JS_EXTERN void JS_SetScriptHashFunction(JSRuntime *rt, JSScriptHashFunction *hash);
/* The magic of a JS_CFUNC_generic function that stack traces leave out. */
#define JS_CFUNC_MAGIC_HIDDEN (-1)

JS_EXTERN JSValue JS_NewStringLatin1(JSContext *ctx, const uint8_t *buf, size_t len);
/* Returns the code units of a flat string (one that JS_ToString returned), valid while it lives. */
JS_EXTERN const void *JS_GetStringData(JSValueConst str, size_t *plen, bool *pwide);

/* [line of source, column] of the running call to `callee`, or undefined. */
JS_EXTERN JSValue JS_GetCallerSource(JSContext *ctx, JSValueConst callee);
/* The name of an object's class, with "Module", "Proxy" and "class" told apart; undefined for a primitive. */
JS_EXTERN JSValue JS_GetClassLabel(JSContext *ctx, JSValueConst val);
/* An ordinary object's or an array's own keys, without the indices. */
JS_EXTERN JSValue JS_GetNamedKeys(JSContext *ctx, JSValueConst val, bool with_hidden);
/* [target, handler] of a proxy, [state, result] of a promise, or the first `limit` entries of a collection, flat.
   An iterator gives whether it yields pairs, then the entries that it has left. */
JS_EXTERN JSValue JS_GetInternalValues(JSContext *ctx, JSValueConst val, uint32_t limit);

/* A plain object with the prototype and the keys of 'model', and these values. */
JS_EXTERN JSValue JS_NewRecord(JSContext *ctx, JSValueConst model, int count, const double *numbers);
/* Finds the elements of an Array without holes. They are valid until it changes. */
JS_EXTERN bool JS_PeekArray(JSValueConst val, const JSValue **pvalues, uint32_t *plen);

/* Gives a new context a global object that shows the properties of `sandbox` before its own, and writes to it. */
JS_EXTERN int JS_SetSandbox(JSContext *ctx, JSValueConst sandbox);
/* The context that a function belongs to, which lives at least as long as it does. */
JS_EXTERN JSContext *JS_GetRealm(JSContext *ctx, JSValueConst func);
/* An array of the bytes in each context's objects and bytecode, the oldest context first. */
JS_EXTERN JSValue JS_GetContextSizes(JSContext *ctx);
/* Makes eval() and Function() throw. */
JS_EXTERN void JS_ForbidEval(JSContext *ctx);
/* From now on, this context's jobs run only in JS_ExecuteHeldJobs(), which returns -1 if one throws. */
JS_EXTERN void JS_HoldJobs(JSContext *ctx);
JS_EXTERN int JS_ExecuteHeldJobs(JSContext *ctx);

/* Finds the bytes of a buffer, typed array or DataView; a detached or out-of-bounds one has none.
   Returns false, without throwing, for any other value. */
JS_EXTERN bool JS_GetBufferSource(JSValueConst obj, uint8_t **pdata, size_t *psize);

/* Runs where JS_RunGC() is safe: before a large string, buffer or array grows by `size` bytes, and with a `size` of 0
   after JS_RequestSafePoint(). */
typedef void JSSafePointHandler(size_t size);
JS_EXTERN void JS_SetSafePointHandler(JSRuntime *rt, JSSafePointHandler *handler);
/* Makes the next new object, call or jump run that handler. It may be called inside an allocation. */
JS_EXTERN void JS_RequestSafePoint(JSRuntime *rt);
/* Counts a block of the embedder that an object owns as allocated, so that it paces the collector. */
JS_EXTERN void JS_ResizeExternalBlock(JSRuntime *rt, size_t old_size, size_t new_size);
/* The bytes in allocated blocks, without the free blocks of the arenas. */
JS_EXTERN size_t JS_GetAllocatedSize(JSRuntime *rt);
/* The part of that size that is the data of array buffers. This visits every object. */
JS_EXTERN size_t JS_GetArrayBufferTotal(JSRuntime *rt);
/* Makes the next call or jump run the interrupt handler. It may be called inside an allocation. */
JS_EXTERN void JS_RequestInterruptPoll(JSRuntime *rt);

/* Ends the job for which WeakRefs keep the targets that they were given or gave out. */
JS_EXTERN void JS_ClearKeptObjects(JSRuntime *rt);
/* A weak reference that does not keep its target for the job. Its target reads as undefined once it is freed, or if it
   is a primitive other than a symbol. */
JS_EXTERN JSValue JS_NewWeakHandle(JSContext *ctx, JSValueConst target);
JS_EXTERN JSValue JS_GetWeakTarget(JSValueConst handle);
/* The number of FinalizationRegistry callbacks whose target has been freed. */
JS_EXTERN size_t JS_CountPendingCleanups(JSRuntime *rt);
/* Calls the oldest of those, if any. Returns -1 if it throws. */
JS_EXTERN int JS_RunCleanup(JSContext *ctx);

/* Whether the length of a typed array or DataView follows that of its buffer. Returns -1, without throwing, for an
   out-of-bounds view or any other value. */
JS_EXTERN int JS_IsLengthTrackingView(JSValueConst obj);

/* Takes the array, index, expected value, timeout and resolve function of an Atomics.waitAsync. Returns the result if
   there is no need to wait, or else undefined. Set it once, for all runtimes, before any of them runs code. */
typedef JSValue JSWaitAsyncFunction(JSValueConst arguments[5]);
JS_EXTERN void JS_SetWaitAsyncFunction(JSWaitAsyncFunction *start_wait);
/* For Atomics.waitAsync. Unless the bytes at 'ptr' differ from 'expected', has Atomics.notify call 'wake', from any
   thread and under a lock. Every waiter must be removed, which says whether it was notified. */
JS_EXTERN struct JSAtomicsWaiter *JS_AddAtomicsWaiter(JSRuntime *rt, void *ptr, const void *expected, size_t size,
                                                      void (*wake)(void *opaque), void *opaque);
JS_EXTERN bool JS_RemoveAtomicsWaiter(JSRuntime *rt, struct JSAtomicsWaiter *waiter);

/* An array of [specifier, attributes, is_source_phase, ...names] for the module's requests, where "*" stands for all
   names. A source-phase request imports "default": link it to a module that exports the source object. */
JS_EXTERN JSValue JS_GetModuleRequests(JSContext *ctx, JSModuleDef *m);
/* Says which module a request means. Every request of a graph must be set before it is linked or evaluated. */
JS_EXTERN void JS_SetModuleImport(JSModuleDef *m, int request, JSModuleDef *imported);
/* Has import() in a compiled script or module report the string 'referrer' in place of its file name. */
JS_EXTERN int JS_SetImportReferrer(JSContext *ctx, JSValueConst code, JSValueConst referrer);
JS_EXTERN int JS_LinkModule(JSContext *ctx, JSModuleDef *m);
JS_EXTERN bool JS_ModuleHasTopLevelAwait(JSModuleDef *m);
/* Whether the module's code, or that of its cycle, is on the stack. It cannot be evaluated again until that ends. */
JS_EXTERN bool JS_ModuleIsEvaluating(JSModuleDef *m);
/* undefined until the module's code has run, then an array of the error that it or a dependency threw, if any. */
JS_EXTERN JSValue JS_GetModuleOutcome(JSContext *ctx, JSModuleDef *m);
/* The line of the top-level await at which the module is suspended, or 0. */
JS_EXTERN int JS_GetModuleAwaitLine(JSContext *ctx, JSModuleDef *m, int *pcol);

/* The async context is a value of the embedder's, at first undefined. A job runs with the one that was
   current when it was queued or, for a promise reaction, when `then` or `await` added it. */
JS_EXTERN JSValue JS_GetAsyncContext(JSRuntime *rt);
/* Takes `value` over and returns the previous context. */
JS_EXTERN JSValue JS_SwapAsyncContext(JSRuntime *rt, JSValue value);
/* The same two, for work that is put off and for its start and end. While a hook is set, the first
   returns hook(type, resource), where a promise reaction has the type null, and the second calls hook(). */
JS_EXTERN JSValue JS_CaptureAsyncContext(JSContext *ctx, JSValueConst type, JSValueConst resource);
JS_EXTERN JSValue JS_EnterAsyncContext(JSContext *ctx, JSValue value);
JS_EXTERN void JS_SetAsyncHook(JSContext *ctx, JSValueConst hook);

/* write neither local names nor positions within functions; not for code that calls eval() directly */
#define JS_WRITE_OBJ_STRIP_DETAIL (1 << 6)

#define JS_READ_OBJ_STATIC (1 << 4)      /* 'buf' outlives the runtime unchanged: do not copy it */
#define JS_READ_OBJ_NO_CHECKSUM (1 << 5) /* 'buf' is known to be whole */
/* Gives the functions of a script or module that was written with JS_WRITE_OBJ_STRIP_SOURCE
   the text that it was compiled from. 'code' is the result of JS_ReadObject(), or one of the
   functions. JS_AttachSource() copies the text; JS_AttachStaticSource() needs it to outlive the
   runtime, and reads it only in Function.prototype.toString. Both return 0, or -1 and throw. */
JS_EXTERN int JS_AttachSource(JSContext *ctx, JSValueConst code, const char *source, size_t len);
JS_EXTERN int JS_AttachStaticSource(JSContext *ctx, JSValueConst code, const char *source, size_t len);
/* Frees the text of 'code'. When it is next needed, 'load_source' passes it to JS_AttachSource(),
   or throws and returns -1. */
typedef int JSSourceLoader(JSContext *ctx, JSValueConst code, uint32_t source_id);
JS_EXTERN int JS_DeferSource(JSContext *ctx, JSValueConst code, JSSourceLoader *load_source, uint32_t source_id);

enum {
    JS_LOCALE_COMPARE,
    JS_LOCALE_LOWER,
    JS_LOCALE_UPPER,
    JS_LOCALE_NUMBER,
    JS_LOCALE_DATE,
    JS_LOCALE_TIME,
    JS_LOCALE_DATE_TIME
};

typedef struct JSLocaleFunctions {
    /* seconds east of UTC at 'time', which is in ms and may itself be local */
    int32_t (*zone_offset)(int64_t time, bool is_local);
    /* writes UTF-8 and returns its length */
    size_t (*zone_name)(int64_t time, char *buf, size_t size);
    /* 'value' is the method's receiver as a primitive */
    JSValue (*method)(int method, JSValueConst value, int argc, JSValueConst *argv);
} JSLocaleFunctions;

/* Applies to all runtimes. Call it once, before any of them runs code. */
JS_EXTERN void JS_SetLocaleFunctions(const JSLocaleFunctions *functions);
