//! Promise jobs, and the record of rejections that nothing handles.

use super::{Error, Function, Result, Value, async_context, borrowed, local, raw_context, raw_runtime};
use rquickjs::qjs;
use std::{cell::RefCell, ffi::c_int, ffi::c_void, ptr};

/// Runs jobs until none is left or one throws.
pub fn run_all() -> Result<()> {
    let runtime = raw_runtime();
    loop {
        // SAFETY: the runtime is alive.
        match unsafe { qjs::JS_ExecutePendingJob(runtime, &mut ptr::null_mut()) } {
            0 => return Ok(()),
            ..0 => return Err(enter_failed_context()),
            _ => {}
        }
    }
}

/// The async context of a microtask that has thrown. The engine leaves it before the error can be reported.
#[derive(Default)]
struct FailedContext(RefCell<Option<Value>>);

#[cold]
fn enter_failed_context() -> Error {
    if let Some(context) = local::<FailedContext>().0.take() {
        async_context::swap(context);
    }
    Error::THROWN
}

/// Queues `function` as a job.
pub fn enqueue(function: Function) {
    unsafe extern "C" fn call(context: *mut qjs::JSContext, _: c_int, arguments: *mut qjs::JSValue) -> qjs::JSValue {
        async_context::track_job(|| {
            // SAFETY: the job was queued with one argument, which the engine keeps alive.
            let result = unsafe { qjs::JS_Call(context, *arguments, qjs::JS_UNDEFINED, 0, ptr::null_mut()) };
            // SAFETY: this only reads the value's tag.
            if unsafe { qjs::JS_IsException(result) } {
                local::<FailedContext>().0.replace(Some(async_context::current()));
            }
            result
        })
    }
    let outer = async_context::swap(async_context::capture(super::undefined(), function.clone().into_value()));
    // SAFETY: the engine takes its own reference to the argument.
    unsafe { qjs::JS_EnqueueJob(raw_context(), Some(call), 1, &mut function.as_raw()) };
    async_context::swap(outer);
}

/// A promise that was rejected with no handler, or that got its first handler after that.
pub struct Rejection {
    pub promise: Value,
    pub reason: Value,
    pub is_handled: bool,
    /// The async context in which it happened.
    pub context: Value,
}

#[derive(Default)]
struct Rejections(RefCell<Vec<Rejection>>);

pub(super) fn track_rejections() {
    unsafe extern "C" fn track(
        _: *mut qjs::JSContext,
        promise: qjs::JSValue,
        reason: qjs::JSValue,
        is_handled: bool,
        _: *mut c_void,
    ) {
        // SAFETY: the engine lends both values for the call.
        let (promise, reason) = unsafe { (borrowed(promise), borrowed(reason)) };
        let rejections = local::<Rejections>();
        let mut list = rejections.0.borrow_mut();
        // Most rejections get their handler straight away, and JavaScript need not hear of those.
        if is_handled && list.last().is_some_and(|last| last.promise == promise) {
            list.pop();
        } else {
            list.push(Rejection { promise, reason, is_handled, context: async_context::current() });
        }
    }
    // SAFETY: the tracker uses no opaque data.
    unsafe { qjs::JS_SetHostPromiseRejectionTracker(raw_runtime(), Some(track), ptr::null_mut()) };
}

/// What has happened since the last call, in order.
pub fn take_rejections() -> Vec<Rejection> {
    local::<Rejections>().0.take()
}
