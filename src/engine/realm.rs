//! Realms: sets of globals that share the engine's heap. `node:vm` calls them contexts.

use super::ffi::{JS_ExecuteHeldJobs, JS_ForbidEval, JS_GetContextSizes, JS_GetRealm, JS_HoldJobs, JS_SetSandbox};
use super::module::{self, Module};
use super::script::{self, SourceOffset};
use super::{Ctx, Error, Native, Result, Value, local, owned, raw_context, raw_runtime, retained};
use rquickjs::{FromJs, qjs};
use std::{ffi::c_int, rc::Rc};

/// The same globals as the main realm's `Intrinsics`.
const INTRINSICS: [unsafe extern "C" fn(*mut qjs::JSContext) -> c_int; 10] = [
    qjs::JS_AddIntrinsicBaseObjects,
    qjs::JS_AddIntrinsicDate,
    qjs::JS_AddIntrinsicEval,
    qjs::JS_AddIntrinsicRegExp,
    qjs::JS_AddIntrinsicJSON,
    qjs::JS_AddIntrinsicProxy,
    qjs::JS_AddIntrinsicMapSet,
    qjs::JS_AddIntrinsicTypedArrays,
    qjs::JS_AddIntrinsicPromise,
    qjs::JS_AddIntrinsicWeakRef,
];

/// A realm, which JavaScript names by any function of it. That way the collector sees who keeps it alive.
pub struct Realm {
    raw: *mut qjs::JSContext,
    _function: Value,
}

impl FromJs<'static> for Realm {
    fn from_js(_: &Ctx, function: Value) -> rquickjs::Result<Self> {
        // SAFETY: the engine borrows the value. It returns null only when it has thrown.
        let raw = unsafe { JS_GetRealm(raw_context(), function.as_raw()) };
        if raw.is_null() { Err(rquickjs::Error::Exception) } else { Ok(Self { raw, _function: function }) }
    }
}

/// Counts realms by its references. JavaScript keeps one for as long as each realm but the main one lives.
#[derive(Default)]
pub struct RealmToken;

pub fn create_token() -> Native<RealmToken> {
    Native(local())
}

/// The number of live realms, the main one included; then the allocated and the used bytes of native objects' handles.
pub fn get_heap_counts() -> [f64; 3] {
    let [allocated, used] = super::native::measure_native_table();
    // Of the two references that are no tokens, one stands for the main realm.
    [Rc::strong_count(&local::<RealmToken>()) - 1, allocated, used].map(|count| count as f64)
}

/// An array of the bytes in each realm's objects and bytecode, the main realm first.
pub fn measure_realms() -> Result<Value> {
    // SAFETY: the engine returns a new array, or throws.
    Ok(unsafe { owned(JS_GetContextSizes(raw_context())) }?)
}

/// Makes a realm, and returns its global object.
pub fn create(allows_eval: bool, holds_jobs: bool) -> Result<Value> {
    // SAFETY: the new context is used only while we hold it. Afterwards its own functions do.
    unsafe {
        let raw = qjs::JS_NewContextRaw(raw_runtime());
        if raw.is_null() {
            return Err(Error::coded("ERR_CONTEXT_NOT_INITIALIZED", "Context not initialized"));
        }
        let is_whole = INTRINSICS.iter().all(|add| add(raw) == 0);
        if !allows_eval {
            JS_ForbidEval(raw);
        }
        if holds_jobs {
            JS_HoldJobs(raw);
        }
        let global = owned(if is_whole { qjs::JS_GetGlobalObject(raw) } else { qjs::JS_EXCEPTION });
        qjs::JS_FreeContext(raw);
        Ok(global?)
    }
}

impl Realm {
    /// Puts the properties of `sandbox` in front of the realm's globals.
    pub fn set_sandbox(&self, sandbox: &Value) -> Result<()> {
        // SAFETY: the realm is alive, and takes its own reference.
        if unsafe { JS_SetSandbox(self.raw, sandbox.as_raw()) } < 0 { Err(Error::THROWN) } else { Ok(()) }
    }

    /// See [`script::compile_terminated`].
    pub fn compile(&self, source: &[u8], filename: &str, flags: u32, offset: SourceOffset) -> Result<Value> {
        // SAFETY: the realm is alive.
        unsafe { script::compile_in(self.raw, source, filename, flags, offset) }
    }

    /// Compiles an ES module.
    ///
    /// # Safety
    /// The realm outlives every use of the result.
    pub unsafe fn compile_module(&self, source: &[u8], name: &str, offset: SourceOffset) -> Result<Module> {
        // SAFETY: the caller's promise.
        unsafe { Module::in_realm(self.compile(source, name, module::KIND, offset)?, self.raw) }
    }

    /// Runs a script that was compiled or read in this realm.
    pub fn run(&self, compiled: &Value) -> Result<Value> {
        // SAFETY: the engine consumes one reference, and throws if the value is not bytecode.
        Ok(unsafe { owned(qjs::JS_EvalFunction(self.raw, retained(compiled))) }?)
    }

    /// Runs the jobs of a realm that holds them back.
    pub fn run_held_jobs(&self) -> Result<()> {
        // SAFETY: the realm is alive.
        if unsafe { JS_ExecuteHeldJobs(self.raw) } < 0 { Err(Error::THROWN) } else { Ok(()) }
    }

    /// Reads what [`write_with_source`] made.
    ///
    /// # Safety
    /// The engine does not verify bytecode: `bytes` must come, unchanged, from this build of it.
    pub unsafe fn read(&self, bytes: &[u8]) -> Result<Value> {
        let flags = qjs::JS_READ_OBJ_BYTECODE;
        // SAFETY: the caller's promise. The engine copies the bytes.
        Ok(unsafe { owned(qjs::JS_ReadObject(self.raw, bytes.as_ptr(), bytes.len() as _, flags as _)) }?)
    }
}

/// Serialises a compiled script with its source text.
pub fn write_with_source(compiled: &Value) -> Result<Vec<u8>> {
    super::bytecode::write_with(compiled, qjs::JS_WRITE_OBJ_BYTECODE)
}
