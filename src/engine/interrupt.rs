//! Stops running JavaScript from outside.

use super::{local, raw_runtime};
use rquickjs::qjs;
use std::{cell::RefCell, ffi::c_int, ffi::c_void, ptr, rc::Rc};

type Check = Rc<dyn Fn() -> bool>;

#[derive(Default)]
struct Checks(RefCell<Vec<Check>>);

/// While it lives, the engine asks its check every few thousand calls and jumps, and throws an uncatchable error if
/// that returns true.
pub struct InterruptGuard(Check);

impl InterruptGuard {
    pub fn new(must_stop: impl Fn() -> bool + 'static) -> Self {
        unsafe extern "C" fn ask(_: *mut qjs::JSContext, _: *mut c_void) -> c_int {
            local::<Checks>().0.borrow().iter().any(|must_stop| must_stop()).into()
        }
        let check: Check = Rc::new(must_stop);
        local::<Checks>().0.borrow_mut().push(check.clone());
        // SAFETY: the handler uses no opaque data.
        unsafe { qjs::JS_SetInterruptHandler(raw_runtime(), Some(ask), ptr::null_mut()) };
        Self(check)
    }
}

impl Drop for InterruptGuard {
    fn drop(&mut self) {
        local::<Checks>().0.borrow_mut().retain(|check| !Rc::ptr_eq(check, &self.0));
    }
}

/// Throws an error that no `catch` or `finally` sees.
pub fn unwind() -> super::Error {
    // SAFETY: the error is new, and the engine takes it over.
    unsafe {
        let error = qjs::JS_NewError(super::raw_context());
        qjs::JS_SetUncatchableError(super::raw_context(), error);
        qjs::JS_Throw(super::raw_context(), error);
    }
    super::Error::THROWN
}
