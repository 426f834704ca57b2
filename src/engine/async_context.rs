//! The value that `AsyncLocalStorage` carries from where work is started to where it continues.
//!
//! The engine holds it, so that promise jobs carry it too. `async_hooks` can watch [`capture`] and [`enter`].

use super::ffi::{
    JS_CaptureAsyncContext, JS_EnterAsyncContext, JS_GetAsyncContext, JS_SetAsyncHook, JS_SwapAsyncContext,
};
use super::{Error, Key, Result, Value, ValueRef, borrowed, ctx, local, raw_context, raw_runtime, retained};
use rquickjs::qjs::{self, JSContext, JSValue};
use std::{cell::Cell, cell::OnceCell, cell::RefCell, ffi::c_void};

/// What observes callbacks. It is `Disabled` until the program loads `async_hooks`.
#[derive(Clone, Copy, PartialEq)]
enum Observer {
    Disabled,
    /// Gives ids to all callbacks but promise reactions, and is not called when they start or end.
    Tracker,
    Hook,
}

thread_local! {
    static OBSERVER: Cell<Observer> = const { Cell::new(Observer::Disabled) };
}

struct Tracker {
    capture: Value,
    state: Value,
    entered_key: Key,
}

#[derive(Default)]
struct Observers {
    tracker: OnceCell<Tracker>,
    promise_hook: RefCell<Option<Value>>,
}

pub fn is_observed() -> bool {
    OBSERVER.get() != Observer::Disabled
}

/// While no hook is set, has `capture(kind, resource, context)` answer for [`capture`], and keeps in `state.entered` the
/// context in which the running callback started, or `null` between callbacks.
pub fn set_tracker(capture: Value, state: Value) -> Result<()> {
    let tracker = Tracker { capture, state, entered_key: Key::new(b"entered")? };
    local::<Observers>().tracker.get_or_init(|| tracker);
    OBSERVER.set(Observer::Tracker);
    Ok(())
}

#[cold]
fn record_entered(context: ValueRef) {
    if let Some(tracker) = local::<Observers>().tracker.get() {
        ValueRef::from(&tracker.state).set(&tracker.entered_key, context).map_err(Error::into_value).ok();
    }
}

/// Gives `None` if the tracker runs out of stack or memory.
#[cold]
fn capture_tracked(kind: &Value, resource: &Value) -> Option<Value> {
    let (observers, context) = (local::<Observers>(), current());
    let capture = ValueRef::from(&observers.tracker.get()?.capture);
    capture
        .call(ValueRef::UNDEFINED, &[kind.into(), resource.into(), (&context).into()])
        .map_err(Error::into_value)
        .ok()
}

/// Runs `job`, whose context the engine has entered without telling the tracker.
pub(super) fn track_job<T>(job: impl FnOnce() -> T) -> T {
    if OBSERVER.get() == Observer::Tracker {
        record_entered((&current()).into());
    }
    let result = job();
    if OBSERVER.get() == Observer::Tracker {
        record_entered((&super::null()).into());
    }
    result
}

/// The current context; `undefined` outside any.
pub fn current() -> Value {
    // SAFETY: the engine returns a new reference.
    unsafe { Value::from_raw(ctx(), JS_GetAsyncContext(raw_runtime())) }
}

/// Makes `context` current in the middle of a callback, and returns the one that was.
pub fn swap(context: Value) -> Value {
    // SAFETY: the engine takes one reference over, and hands one back.
    unsafe { Value::from_raw(ctx(), JS_SwapAsyncContext(raw_runtime(), retained(&context))) }
}

/// The context for a callback that is put off. Hooks are told its `kind` and `resource`, which may be `undefined`.
pub fn capture(kind: Value, resource: Value) -> Value {
    if OBSERVER.get() == Observer::Tracker {
        return capture_tracked(&kind, &resource).unwrap_or_else(current);
    }
    // SAFETY: the engine borrows the arguments, never throws, and returns a new reference.
    unsafe { Value::from_raw(ctx(), JS_CaptureAsyncContext(raw_context(), kind.as_raw(), resource.as_raw())) }
}

/// Makes `context` current because a callback starts, and returns the one that was.
pub fn enter(context: ValueRef) -> Value {
    if OBSERVER.get() == Observer::Tracker {
        record_entered(context);
    }
    switch_to(context)
}

/// Makes no context current, because a callback has ended.
pub fn leave() {
    if OBSERVER.get() == Observer::Tracker {
        record_entered((&super::null()).into());
    }
    switch_to(ValueRef::UNDEFINED);
}

fn switch_to(context: ValueRef) -> Value {
    // SAFETY: the engine takes one reference over, and hands one back.
    unsafe { Value::from_raw(ctx(), JS_EnterAsyncContext(raw_context(), context.retained())) }
}

/// Has `hook` answer for [`capture`] and hear of [`enter`] and [`leave`]; `undefined` returns to the tracker.
pub fn set_hook(hook: Value) {
    OBSERVER.set(if hook.is_undefined() { Observer::Tracker } else { Observer::Hook });
    // SAFETY: the engine takes its own reference.
    unsafe { JS_SetAsyncHook(raw_context(), hook.as_raw()) };
}

/// Has `hook(event, promise, parent)` called for each `JSPromiseHookType` event; `None` ends that.
pub fn set_promise_hook(hook: Option<Value>) {
    unsafe extern "C" fn report(
        _: *mut JSContext,
        event: qjs::JSPromiseHookType,
        promise: JSValue,
        parent: JSValue,
        _: *mut c_void,
    ) {
        let Some(hook) = local::<Observers>().promise_hook.borrow().clone() else { return };
        // SAFETY: the engine lends both values for the call.
        let (promise, parent) = unsafe { (borrowed(promise), borrowed(parent)) };
        let arguments = [(event as i32).into(), (&promise).into(), (&parent).into()];
        ValueRef::from(&hook).call(ValueRef::UNDEFINED, &arguments).map_err(Error::into_value).ok();
    }
    // SAFETY: the callback uses no opaque data.
    unsafe { qjs::JS_SetPromiseHook(raw_runtime(), hook.is_some().then_some(report as _), std::ptr::null_mut()) };
    local::<Observers>().promise_hook.replace(hook);
}
