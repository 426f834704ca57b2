//! QuickJS, through rquickjs. Every raw engine call is in this module.
//!
//! A thread has at most one engine, which lives as long as [`run`] does. That is why the value types here drop
//! rquickjs's lifetime. In return, values are kept only on the stack, in other values, or in [`local()`] state, all of
//! which go before the engine does.

pub mod async_context;
pub mod builtins;
pub mod bytecode;
mod bytes;
pub mod code_cache;
#[cfg(feature = "intl")]
pub mod collation;
mod error;
mod ffi;
mod function;
pub mod heap;
pub mod interrupt;
pub mod introspect;
pub mod jobs;
mod literals;
mod local;
mod locale;
pub mod module;
#[cfg(not(target_env = "musl"))]
pub mod napi;
mod native;
pub mod realm;
pub mod script;
pub mod shared_memory;
pub mod stack;
mod text;
pub mod trace;
mod value_ref;
pub mod waiter;
pub mod weak;

pub use bytes::{Buffer, Bytes};
pub use error::{Error, Result, Syscall};
pub use function::{Arguments, Callable, new_function, new_raw_function, to_value};
pub use literals::{ObjectBuilder, new_array, new_record};
pub use local::local;
pub use native::Native;
pub use text::{JsString, OsPath, OwnedText, Text, Units};
pub use value_ref::{Key, ValueRef};

use rquickjs::context::intrinsic::{Date, Eval, Json, MapSet, Promise, Proxy, RegExp, TypedArrays, WeakRef};
use rquickjs::qjs;
use std::{cell::Cell, mem::ManuallyDrop, ptr, ptr::NonNull};

pub type Ctx = rquickjs::Ctx<'static>;
pub type Value = rquickjs::Value<'static>;
pub type Object = rquickjs::Object<'static>;
pub type Function = rquickjs::Function<'static>;
pub type Array = rquickjs::Array<'static>;

/// The language's own globals. The web ones that the engine offers are built-ins here.
type Intrinsics = (Date, Eval, RegExp, Json, Proxy, MapSet, TypedArrays, Promise, WeakRef);

thread_local! {
    static CONTEXT: Cell<*mut qjs::JSContext> = const { Cell::new(ptr::null_mut()) };
}

/// What an engine may use.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub heap_bytes: Option<usize>,
    /// On V8's scale, where the default is 984.
    pub stack_kilobytes: Option<usize>,
}

/// Creates this thread's engine, runs `body` on the engine's own stack, and frees the engine.
pub fn run<R>(limits: Limits, body: impl FnOnce() -> R) -> std::io::Result<R> {
    stack::run(limits.stack_kilobytes, |stack_limit| {
        let runtime = rquickjs::Runtime::new_with_alloc(heap::Allocator::new(limits.heap_bytes));
        let runtime = runtime.map_err(std::io::Error::other)?;
        let context = rquickjs::Context::custom::<Intrinsics>(&runtime).map_err(std::io::Error::other)?;
        CONTEXT.set(context.as_raw().as_ptr());
        // SAFETY: the runtime is alive, and its stack has `stack_limit` bytes and a reserve below this frame.
        unsafe {
            qjs::JS_SetMaxStackSize(raw_runtime(), stack_limit as _);
            qjs::JS_SetCanBlock(raw_runtime(), true);
        }
        heap::start_collecting();
        locale::install();
        shared_memory::install();
        waiter::install();
        jobs::track_rejections();
        module::route_dynamic_imports();
        trace::install_script_hash();

        let result = body();

        // Dropping one piece of state may bring another back.
        while native::release_all() || local::drop_newest() {}
        heap::stop_collecting();
        drop((context, runtime));
        CONTEXT.set(ptr::null_mut());
        Ok(result)
    })?
}

fn raw_context() -> *mut qjs::JSContext {
    CONTEXT.get()
}

fn raw_runtime() -> *mut qjs::JSRuntime {
    // SAFETY: only code under `run` calls this, so the context is alive.
    unsafe { qjs::JS_GetRuntime(raw_context()) }
}

/// The main realm of this thread's engine.
pub fn ctx() -> Ctx {
    let context = NonNull::new(raw_context()).expect("this thread has no engine");
    // SAFETY: the context is alive, and the module's rule on keeping values stands in for the lifetime.
    unsafe { Ctx::from_raw(context) }
}

/// [`ctx`] without counting a reference, for the conversions of every native call.
#[inline(always)]
fn borrow_ctx() -> ManuallyDrop<Ctx> {
    // SAFETY: a `Ctx` is a pointer alone, as the sizes show; only code under `run` calls this, so that is not null.
    unsafe { std::mem::transmute(raw_context()) }
}

/// `undefined`.
pub fn undefined() -> Value {
    Value::new_undefined(ctx())
}

/// `null`.
pub fn null() -> Value {
    Value::new_null(ctx())
}

/// The engine's version.
pub fn version() -> String {
    // SAFETY: the engine returns a static C string.
    unsafe { std::ffi::CStr::from_ptr(qjs::JS_GetVersion()) }.to_string_lossy().into_owned()
}

/// Takes over the result of a raw call.
///
/// # Safety
/// `raw` is an owned value of this thread's engine, or the exception marker.
unsafe fn owned(raw: qjs::JSValue) -> rquickjs::Result<Value> {
    // SAFETY: the caller's promise.
    unsafe { if qjs::JS_IsException(raw) { Err(rquickjs::Error::Exception) } else { Ok(Value::from_raw(ctx(), raw)) } }
}

/// Adds a reference to a value that the engine lent.
///
/// # Safety
/// `raw` is a live value of this thread's engine.
unsafe fn borrowed(raw: qjs::JSValue) -> Value {
    // SAFETY: the caller's promise.
    unsafe { Value::from_raw(ctx(), qjs::JS_DupValue(raw_context(), raw)) }
}

/// A new reference to `value`, for a raw call that consumes one.
fn retained(value: &Value) -> qjs::JSValue {
    ValueRef::from(value).retained()
}
