//! Waits for `Atomics.notify` without blocking.

use super::ffi::{JS_AddAtomicsWaiter, JS_RemoveAtomicsWaiter, JS_SetWaitAsyncFunction};
use super::{Bytes, Function, Result, Value, borrowed, builtins, function, raw_runtime};
use rquickjs::qjs;
use std::{cell::Cell, ffi::c_void, ptr, sync::Once};

/// Connects the engine's `Atomics.waitAsync`, in every realm, to `builtins/internal/wait_async.js`.
pub(super) fn install() {
    unsafe extern "C" fn start_wait(arguments: &[qjs::JSValue; 5]) -> qjs::JSValue {
        // SAFETY: the engine lends the values for the duration of the call.
        function::finish(call_builtin(arguments.map(|value| unsafe { borrowed(value) })))
    }
    fn call_builtin([array, index, expected, timeout, resolve]: [Value; 5]) -> Result<Value> {
        let start: Function = builtins::require("internal/wait_async")?.get("startAsyncWait")?;
        Ok(start.call((array, index, expected, timeout, resolve))?)
    }
    static INSTALLED: Once = Once::new();
    // SAFETY: every thread passes here before it runs code.
    INSTALLED.call_once(|| unsafe { JS_SetWaitAsyncFunction(start_wait) });
}

/// Runs on the thread that calls `Atomics.notify`, while the engine's waiter lock is held.
type Signal = Box<dyn Fn() + Sync>;

/// A place in the queue of those whom `Atomics.notify` wakes.
pub struct Waiter {
    raw: Cell<*mut c_void>,
    /// Boxed, as the engine points to it.
    _signal: Box<Signal>,
    _cell: Bytes,
}

impl Waiter {
    /// Joins the queue if `cell`, a view of a shared buffer, holds `expected`. A notification calls `signal`.
    pub fn new(cell: Bytes, expected: &[u8], signal: Signal) -> Option<Self> {
        unsafe extern "C" fn wake(signal: *const c_void) {
            // SAFETY: the closure lives until the waiter is removed, which takes the lock that is held now.
            unsafe { (*signal.cast::<Signal>())() };
        }
        let (signal, size) = (Box::new(signal), cell.len().min(expected.len()));
        // SAFETY: both slices have `size` bytes, and afterwards the engine only compares the address.
        let raw = unsafe {
            JS_AddAtomicsWaiter(
                raw_runtime(),
                cell.as_ptr(),
                expected.as_ptr(),
                size,
                wake,
                (&raw const *signal).cast(),
            )
        };
        (!raw.is_null()).then(|| Self { raw: Cell::new(raw), _signal: signal, _cell: cell })
    }

    /// Leaves the queue, and returns whether a notification came first.
    pub fn leave(&self) -> bool {
        let raw = self.raw.replace(ptr::null_mut());
        // SAFETY: the waiter is removed once, before the engine goes.
        !raw.is_null() && unsafe { JS_RemoveAtomicsWaiter(raw_runtime(), raw) }
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.leave();
    }
}
