//! The stack of values that `napi_value`s refer to, and handle scopes.

use super::prelude::*;
use crate::engine::null;

/// Closing a scope only lowers `top`. As in V8, its handles then keep their values until new handles overwrite them or
/// the addon returns, and addons rely on that: many return a value from a scope that they have just closed.
#[derive(Default)]
pub(super) struct HandleStack {
    values: Vec<Value>,
    /// The index of the next handle's value.
    top: usize,
    /// The scopes that the innermost frame has open.
    scope_count: usize,
}

/// The state of the stack before a call into an addon.
pub(super) struct Frame {
    length: usize,
    top: usize,
    scope_count: usize,
}

impl HandleStack {
    /// Returns a stack with the values of the constants of [`Handle`].
    pub(super) fn with_constants() -> Self {
        let values = vec![undefined(), null(), Value::new_bool(ctx(), false), Value::new_bool(ctx(), true)];
        Self { top: values.len(), values, scope_count: 0 }
    }

    pub(super) fn get(&self, handle: Handle) -> Option<Value> {
        self.values.get(handle.0.wrapping_sub(1)).cloned()
    }

    pub(super) fn push(&mut self, value: Value) -> Handle {
        match self.values.get_mut(self.top) {
            Some(slot) => *slot = value,
            None => self.values.push(value),
        }
        self.top += 1;
        Handle(self.top)
    }

    /// Starts a frame above every value of the current one, so that a nested call overwrites none.
    pub(super) fn push_frame(&mut self) -> Frame {
        let frame = Frame { length: self.values.len(), top: self.top, scope_count: self.scope_count };
        (self.top, self.scope_count) = (frame.length, 0);
        frame
    }

    pub(super) fn pop_frame(&mut self, frame: Frame) {
        self.values.truncate(frame.length);
        (self.top, self.scope_count) = (frame.top, frame.scope_count);
    }

    /// A scope is identified by the value of `top` when it opens.
    fn open_scope(&mut self, result: Out<usize>) -> Outcome {
        result.set(self.top)?;
        self.scope_count += 1;
        Ok(())
    }

    fn close_scope(&mut self, scope: usize) -> Outcome {
        ensure(scope >= Handle::TRUE.0, Status::InvalidArg)?;
        self.scope_count = self.scope_count.checked_sub(1).ok_or(Status::HandleScopeMismatch)?;
        self.top = self.top.min(scope);
        Ok(())
    }
}

node_api! {
    fn napi_open_handle_scope(env, result: Out<usize>) {
        env.shared.handles.borrow_mut().open_scope(result)
    }

    fn napi_close_handle_scope(env, scope: usize) {
        env.shared.handles.borrow_mut().close_scope(scope)
    }

    /// The handle just below the scope is reserved for the value that escapes.
    fn napi_open_escapable_handle_scope(env, result: Out<usize>) {
        env.keep(Value::new_uninitialized(ctx()));
        env.shared.handles.borrow_mut().open_scope(result)
    }

    fn napi_close_escapable_handle_scope(env, scope: usize) {
        env.shared.handles.borrow_mut().close_scope(scope)
    }

    fn napi_escape_handle(env, scope: usize, escapee: Handle, result: Out<Handle>) {
        let is_free = |slot: &Value| slot.type_of() == rquickjs::Type::Uninitialized;
        let value = env.value(escapee)?;
        env.value_if(Handle(scope), is_free, Status::EscapeCalledTwice)?;
        env.shared.handles.borrow_mut().values[scope - 1] = value;
        result.set(Handle(scope))
    }
}
