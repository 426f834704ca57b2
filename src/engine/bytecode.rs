//! Compiled scripts and modules as bytes.

use super::ffi::{JS_AttachSource, JS_AttachStaticSource, JS_DeferSource, JS_READ_OBJ_NO_CHECKSUM, JS_READ_OBJ_STATIC};
use super::{Error, Result, Value, owned, raw_context};
use rquickjs::qjs;

/// A hash of `parts` and of this build of the engine, to tie stored bytecode to both.
pub fn fingerprint(parts: &[&[u8]]) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    hasher.update(env!("MOTE_ENGINE_ID").as_bytes());
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().into()
}

/// Serialises what `script::compile` returned, without its source text.
pub fn write(compiled: &Value) -> Result<Vec<u8>> {
    write_with(compiled, qjs::JS_WRITE_OBJ_BYTECODE | qjs::JS_WRITE_OBJ_STRIP_SOURCE)
}

pub(super) fn write_with(compiled: &Value, flags: u32) -> Result<Vec<u8>> {
    let mut length = 0;
    // SAFETY: the engine returns null, or `length` bytes that are ours to free.
    unsafe {
        let data = qjs::JS_WriteObject(raw_context(), &mut length, compiled.as_raw(), flags as _);
        if data.is_null() {
            return Err(Error::THROWN);
        }
        let bytes = std::slice::from_raw_parts(data, length as usize).to_vec();
        qjs::js_free(raw_context(), data.cast());
        Ok(bytes)
    }
}

/// # Safety
/// The engine does not verify bytecode: `bytes` must come, unchanged, from this build of it.
unsafe fn read_as(bytes: &[u8], flags: u32) -> Result<Value> {
    let flags = flags | qjs::JS_READ_OBJ_BYTECODE | JS_READ_OBJ_NO_CHECKSUM;
    // SAFETY: the caller's promise.
    Ok(unsafe { owned(qjs::JS_ReadObject(raw_context(), bytes.as_ptr(), bytes.len() as _, flags as _)) }?)
}

/// Reads back what `write` made.
///
/// # Safety
/// `bytes` come, unchanged, from this build of the engine.
pub unsafe fn read(bytes: &[u8]) -> Result<Value> {
    // SAFETY: the caller's promise.
    unsafe { read_as(bytes, 0) }
}

/// The same with no copy: a function's body is read on its first call.
///
/// # Safety
/// As for `read`.
pub unsafe fn read_in_place(bytes: &'static [u8]) -> Result<Value> {
    // SAFETY: the caller's promise.
    unsafe { read_as(bytes, JS_READ_OBJ_STATIC) }
}

/// As `read_in_place`, and gives the functions back their text, again with no copy.
///
/// # Safety
/// As for `read_with_source`.
pub unsafe fn read_in_place_with_source(bytes: &'static [u8], source: &'static [u8]) -> Result<Value> {
    // SAFETY: the caller's promise; the text outlives the engine.
    unsafe {
        let compiled = read_in_place(bytes)?;
        let status = JS_AttachStaticSource(raw_context(), compiled.as_raw(), source.as_ptr(), source.len());
        if status < 0 { Err(Error::THROWN) } else { Ok(compiled) }
    }
}

/// As `read`, and gives the functions back their text.
///
/// # Safety
/// As for `read`; and `source` is what was compiled.
pub unsafe fn read_with_source(bytes: &[u8], source: &[u8]) -> Result<Value> {
    // SAFETY: the caller's promise; the engine copies the text.
    unsafe {
        let compiled = read(bytes)?;
        let status = JS_AttachSource(raw_context(), compiled.as_raw(), source.as_ptr(), source.len());
        if status < 0 { Err(Error::THROWN) } else { Ok(compiled) }
    }
}

/// Supplies the text that [`defer_source`] dropped.
pub trait SourceLoader {
    fn read_source(source_id: u32) -> Result<Vec<u8>>;
}

/// Frees the source text of `code`. The engine asks `Loader` for `source_id` when it first needs the text.
pub fn defer_source<Loader: SourceLoader>(code: &Value, source_id: u32) -> Result<()> {
    extern "C" fn attach<Loader: SourceLoader>(
        context: *mut qjs::JSContext,
        code: qjs::JSValue,
        source_id: u32,
    ) -> i32 {
        // The conversion makes the error the pending exception.
        Loader::read_source(source_id).map_err(rquickjs::Error::from).map_or(-1, |text| {
            // SAFETY: the engine passed a live context and live code, and it copies `text`.
            unsafe { JS_AttachSource(context, code, text.as_ptr(), text.len()) }
        })
    }
    // SAFETY: the context and `code` are alive, and the engine only borrows them.
    let status = unsafe { JS_DeferSource(raw_context(), code.as_raw(), attach::<Loader>, source_id) };
    (status >= 0).ok_or(Error::THROWN)
}
