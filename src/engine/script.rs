//! Compiles and runs classic scripts in the main realm.

use super::ffi::{EvalOptions, JS_EVAL_FLAG_FUNCTION_BODY, JS_SetImportReferrer};
use super::{Error, Result, Value, owned, raw_context, retained};
use rquickjs::qjs;
use std::ffi::CString;

/// Compiles a sloppy-mode script without running it.
pub fn compile(source: &str, filename: &str) -> Result<Value> {
    compile_terminated(&[source.as_bytes(), b"\0"].concat(), filename, PLAIN)
}

/// Compiles `source`, whose last byte is a NUL that is not part of it, as a script or a module.
pub fn compile_terminated(source: &[u8], filename: &str, kind: u32) -> Result<Value> {
    // SAFETY: the main realm is alive.
    unsafe { compile_in(raw_context(), source, filename, kind, SourceOffset::default()) }
}

/// The kind of an ordinary script.
pub const PLAIN: u32 = qjs::JS_EVAL_TYPE_GLOBAL;
/// The kind of a script that may use `await` at its top level. Running it gives a promise of `{ value }`.
pub const AWAITING: u32 = qjs::JS_EVAL_FLAG_ASYNC;
/// The kind of a source that is `(function (...) {\n`, a body, and `\n})`. Positions count from the body, which cannot
/// close the function.
pub const FUNCTION_BODY: u32 = JS_EVAL_FLAG_FUNCTION_BODY;

/// Where a source starts in its file.
#[derive(Clone, Copy, Default)]
pub struct SourceOffset {
    pub line_offset: i32,
    pub column_offset: i32,
}

/// # Safety
/// `realm` is a live context of this thread's engine.
pub(super) unsafe fn compile_in(
    realm: *mut qjs::JSContext,
    source: &[u8],
    filename: &str,
    kind: u32,
    offset: SourceOffset,
) -> Result<Value> {
    let [text @ .., 0] = source else { return Err(Error::type_error("the source is not terminated")) };
    let filename = CString::new(filename.replace('\0', "")).unwrap_or_default();
    // The engine adds to the offsets in 32 bits.
    let bounded = |offset: i32| offset.clamp(-1 << 30, 1 << 30);
    let mut options = EvalOptions {
        version: 2,
        flags: kind | qjs::JS_EVAL_FLAG_COMPILE_ONLY,
        filename: filename.as_ptr(),
        line: bounded(offset.line_offset) + i32::from(kind & FUNCTION_BODY == 0),
        column_offset: bounded(offset.column_offset),
    };
    // SAFETY: the parser reads `text` and the NUL after it, and copies what it keeps.
    Ok(unsafe { owned(qjs::JS_Eval2(realm, text.as_ptr().cast(), text.len() as _, (&raw mut options).cast())) }?)
}

/// Has `import()` in a compiled script or module report the string `referrer` in place of the file name.
pub fn set_import_referrer(compiled: &Value, referrer: &Value) -> Result<()> {
    // SAFETY: the engine borrows both values, and throws if the first is not code.
    let status = unsafe { JS_SetImportReferrer(raw_context(), compiled.as_raw(), referrer.as_raw()) };
    if status < 0 { Err(Error::THROWN) } else { Ok(()) }
}

/// Runs a compiled script, and returns its completion value.
pub fn run(compiled: Value) -> Result<Value> {
    // SAFETY: the engine consumes one reference, and throws if the value is not bytecode.
    Ok(unsafe { owned(qjs::JS_EvalFunction(raw_context(), retained(&compiled))) }?)
}
