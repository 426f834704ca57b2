//! Async contexts, fatal errors, and what an addon may ask of the runtime.
//!
//! An addon's code only ever runs below `event_loop::run_in_callback_scope`, which runs the ticks and promise jobs
//! afterwards. So all that a callback scope has to do is to set the async context.

use crate::bindings::prelude::*;
use crate::engine::napi::{self, Env, Handle, Items, Out, Outcome, Status, Table, ensure};
use crate::engine::{async_context, builtins};
use crate::node_api;
use std::{cell::RefCell, ffi::c_char, sync::OnceLock};

#[derive(Default)]
struct Contexts {
    made: Table<Value>,
    /// For each open callback scope, the context that it replaced.
    outer: RefCell<Vec<Value>>,
}

impl Contexts {
    /// Makes an addon's context current, if it gave one, and returns the one that was.
    fn switch_to(&self, id: usize) -> Value {
        async_context::swap(self.made.get(id).unwrap_or_else(|_| async_context::current()))
    }
}

/// The async context for work that is started now.
pub fn capture(env: &Env, resource: Handle, name: Handle) -> Outcome<Value> {
    Ok(async_context::capture(env.value(name)?, env.value(resource).unwrap_or_else(|_| engine::undefined())))
}

/// `napi_node_version`.
#[repr(C)]
struct NodeVersion {
    numbers: [u32; 3],
    release: &'static c_char,
}

#[unsafe(no_mangle)]
extern "C" fn napi_fatal_error(place: Items<u8>, place_length: usize, message: Items<u8>, length: usize) -> ! {
    let text = format!("FATAL ERROR: {} {}\n", place.text_or_empty(place_length), message.text_or_empty(length));
    platform::write_all(2, text.as_bytes()).ok();
    platform::abort()
}

node_api! {
    fn napi_async_init(env, resource: Handle, name: Handle, result: Out<usize>) {
        result.set(engine::local::<Contexts>().made.add(capture(env, resource, name)?))
    }

    fn napi_async_destroy(_, context: usize) {
        engine::local::<Contexts>().made.remove(context).map(drop)
    }

    fn napi_make_callback(
        env, context: usize, this: Handle, function: Handle, count: usize, arguments: Items<Handle>,
        result: Out<Handle>,
    ) {
        let arguments = arguments.take(count)?;
        let outer = engine::local::<Contexts>().switch_to(context);
        let returned = napi::call(env, Some(this), function, arguments);
        async_context::swap(outer);
        result.offer(returned?);
        Ok(())
    }

    fn napi_open_callback_scope(_, _resource: Handle, context: usize, result: Out<usize>) {
        let contexts = engine::local::<Contexts>();
        let mut outer = contexts.outer.borrow_mut();
        result.set(outer.len() + 1)?;
        outer.push(contexts.switch_to(context));
        Ok(())
    }

    fn napi_close_callback_scope(_, scope: usize) {
        ensure(scope != 0, Status::InvalidArg)?;
        let outer = engine::local::<Contexts>().outer.borrow_mut().pop();
        async_context::swap(outer.ok_or(Status::CallbackScopeMismatch)?);
        Ok(())
    }

    fn napi_fatal_exception(env, error: Handle) {
        env.may_call()?;
        Ok(builtins::require("internal/process/uncaught")?.get::<_, Function>("handle")?.call((env.value(error)?,))?)
    }

    fn napi_get_node_version(_, result: Out<*const NodeVersion>) {
        static VERSION: OnceLock<NodeVersion> = OnceLock::new();
        let mut parts = crate::cli::NODE_VERSION.split('.').map(|part| part.parse().unwrap_or(0));
        let numbers = std::array::from_fn(|_| parts.next().unwrap_or(0));
        // SAFETY: a literal lasts for ever.
        let release = unsafe { &*c"node".as_ptr() };
        result.set(VERSION.get_or_init(|| NodeVersion { numbers, release }))
    }
}
