//! The engine's interface beyond what rquickjs declares. `quickjs/mote.h` documents each item.

use rquickjs::qjs::{JSContext, JSModuleDef, JSRuntime, JSValue};
use std::ffi::{c_char, c_int, c_void};

pub const JS_CFUNC_MAGIC_HIDDEN: c_int = -1;
pub const JS_EVAL_FLAG_NO_RESOLVE: u32 = 1 << 12;
pub const JS_EVAL_FLAG_FUNCTION_BODY: u32 = 1 << 13;
pub const JS_READ_OBJ_STATIC: u32 = 1 << 4;
pub const JS_READ_OBJ_NO_CHECKSUM: u32 = 1 << 5;

pub type RawSourceLoader = extern "C" fn(context: *mut JSContext, code: JSValue, source_id: u32) -> i32;
pub type LocaleMethod = unsafe extern "C" fn(c_int, JSValue, c_int, *const JSValue) -> JSValue;

#[repr(C)]
pub struct LocaleFunctions {
    pub zone_offset: extern "C" fn(i64, bool) -> i32,
    pub zone_name: unsafe extern "C" fn(i64, *mut u8, usize) -> usize,
    /// With `None` the engine keeps its plain methods.
    pub method: Option<LocaleMethod>,
}

/// Version 2 of the engine's `JSEvalOptions`.
#[repr(C)]
pub struct EvalOptions {
    pub version: c_int,
    pub flags: u32,
    pub filename: *const c_char,
    pub line: c_int,
    pub column_offset: c_int,
}

unsafe extern "C" {
    // Strings
    pub fn JS_NewStringLatin1(context: *mut JSContext, units: *const u8, length: usize) -> JSValue;
    pub fn JS_GetStringData(string: JSValue, length: &mut usize, is_wide: &mut bool) -> *const c_void;

    // Buffers
    pub fn JS_GetBufferSource(value: JSValue, data: &mut *mut u8, length: &mut usize) -> bool;

    // Arrays
    pub fn JS_PeekArray(array: JSValue, items: &mut *const JSValue, length: &mut u32) -> bool;

    // Records
    pub fn JS_NewRecord(_: *mut JSContext, model: JSValue, count: c_int, _: *const f64) -> JSValue;

    // Introspection
    pub fn JS_GetCallerSource(context: *mut JSContext, callee: JSValue) -> JSValue;
    pub fn JS_GetClassLabel(context: *mut JSContext, value: JSValue) -> JSValue;
    pub fn JS_GetNamedKeys(context: *mut JSContext, value: JSValue, with_hidden: bool) -> JSValue;
    pub fn JS_GetInternalValues(context: *mut JSContext, value: JSValue, limit: u32) -> JSValue;
    pub fn JS_IsLengthTrackingView(value: JSValue) -> c_int;

    // Stack traces
    pub fn JS_GetCallSites(context: *mut JSContext, limit: c_int) -> JSValue;
    pub fn JS_GetThrowSite(context: *mut JSContext, thrown: JSValue) -> JSValue;
    pub fn JS_SetScriptHashFunction(runtime: *mut JSRuntime, hash: unsafe extern "C" fn(*const u8, usize) -> JSValue);

    // The async context
    pub fn JS_GetAsyncContext(runtime: *mut JSRuntime) -> JSValue;
    pub fn JS_SwapAsyncContext(runtime: *mut JSRuntime, value: JSValue) -> JSValue;
    pub fn JS_CaptureAsyncContext(context: *mut JSContext, kind: JSValue, resource: JSValue) -> JSValue;
    pub fn JS_EnterAsyncContext(context: *mut JSContext, value: JSValue) -> JSValue;
    pub fn JS_SetAsyncHook(context: *mut JSContext, hook: JSValue);

    // Contexts
    pub fn JS_SetSandbox(context: *mut JSContext, sandbox: JSValue) -> c_int;
    pub fn JS_GetRealm(context: *mut JSContext, function: JSValue) -> *mut JSContext;
    pub fn JS_GetContextSizes(context: *mut JSContext) -> JSValue;
    pub fn JS_ForbidEval(context: *mut JSContext);
    pub fn JS_HoldJobs(context: *mut JSContext);
    pub fn JS_ExecuteHeldJobs(context: *mut JSContext) -> c_int;

    // Scripts
    pub fn JS_SetImportReferrer(context: *mut JSContext, code: JSValue, referrer: JSValue) -> c_int;

    // Modules
    pub fn JS_GetModuleRequests(context: *mut JSContext, module: *mut JSModuleDef) -> JSValue;
    pub fn JS_SetModuleImport(module: *mut JSModuleDef, request: c_int, imported: *mut JSModuleDef);
    pub fn JS_LinkModule(context: *mut JSContext, module: *mut JSModuleDef) -> c_int;
    pub fn JS_ModuleHasTopLevelAwait(module: *mut JSModuleDef) -> bool;
    pub fn JS_GetModuleOutcome(context: *mut JSContext, module: *mut JSModuleDef) -> JSValue;
    pub fn JS_ModuleIsEvaluating(module: *mut JSModuleDef) -> bool;
    pub fn JS_GetModuleAwaitLine(context: *mut JSContext, module: *mut JSModuleDef, column: *mut c_int) -> c_int;

    // Source text
    pub fn JS_AttachSource(context: *mut JSContext, code: JSValue, source: *const u8, length: usize) -> i32;
    pub fn JS_AttachStaticSource(context: *mut JSContext, code: JSValue, source: *const u8, length: usize) -> i32;
    pub fn JS_DeferSource(context: *mut JSContext, code: JSValue, load: RawSourceLoader, source_id: u32) -> i32;

    // The heap
    pub fn JS_GetAllocatedSize(runtime: *mut JSRuntime) -> usize;
    pub fn JS_GetArrayBufferTotal(runtime: *mut JSRuntime) -> usize;
    pub fn JS_RequestInterruptPoll(runtime: *mut JSRuntime);
    pub fn JS_SetSafePointHandler(runtime: *mut JSRuntime, handler: extern "C" fn(usize));
    pub fn JS_RequestSafePoint(runtime: *mut JSRuntime);
    pub fn JS_ResizeExternalBlock(runtime: *mut JSRuntime, old_size: usize, new_size: usize);

    // Weak references
    pub fn JS_ClearKeptObjects(runtime: *mut JSRuntime);
    pub fn JS_CountPendingCleanups(runtime: *mut JSRuntime) -> usize;
    pub fn JS_RunCleanup(context: *mut JSContext) -> c_int;

    // Weak handles
    #[cfg(not(target_env = "musl"))]
    pub fn JS_NewWeakHandle(context: *mut JSContext, target: JSValue) -> JSValue;
    #[cfg(not(target_env = "musl"))]
    pub fn JS_GetWeakTarget(handle: JSValue) -> JSValue;

    // Atomic waits
    pub fn JS_AddAtomicsWaiter(
        runtime: *mut JSRuntime,
        address: *const u8,
        expected: *const u8,
        size: usize,
        wake: unsafe extern "C" fn(*const c_void),
        opaque: *const c_void,
    ) -> *mut c_void;
    pub fn JS_RemoveAtomicsWaiter(runtime: *mut JSRuntime, waiter: *mut c_void) -> bool;
    pub fn JS_SetWaitAsyncFunction(start_wait: unsafe extern "C" fn(&[JSValue; 5]) -> JSValue);

    // The locale
    pub fn JS_SetLocaleFunctions(functions: &LocaleFunctions);

    // Upstream's libunicode.h
    #[cfg(feature = "intl")]
    pub fn unicode_normalize(
        result: &mut *mut u32,
        codes: *const u32,
        length: c_int,
        form: c_int,
        opaque: *mut c_void,
        resize: unsafe extern "C" fn(*mut c_void, *mut c_void, usize) -> *mut c_void,
    ) -> c_int;
}
