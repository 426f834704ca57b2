//! Where code is running, and where it threw.

use super::ffi::{JS_GetCallSites, JS_GetThrowSite, JS_SetScriptHashFunction};
use super::{Result, Value, function::finish, owned, raw_context, raw_runtime};
use rquickjs::qjs::JSValue;

/// The CallSite objects of the innermost `limit` frames.
pub fn call_sites(limit: i32) -> Result<Value> {
    // SAFETY: the engine returns a new array, or throws.
    Ok(unsafe { owned(JS_GetCallSites(raw_context(), limit.max(0))) }?)
}

/// `[filename, line, column, length]` for a syntax error or for the value that was thrown last; else `undefined`.
pub fn throw_site(thrown: Value) -> Result<Value> {
    // SAFETY: the engine borrows the value, and returns a new one or throws.
    Ok(unsafe { owned(JS_GetThrowSite(raw_context(), thrown.as_raw())) }?)
}

#[cfg(feature = "crypto")]
fn hash_script(text: &[u8]) -> Result<Value> {
    let digest = <sha2::Sha256 as sha2::Digest>::digest(text);
    super::to_value(hex_simd::encode_to_string(digest, hex_simd::AsciiCase::Lower))
}

#[cfg(not(feature = "crypto"))]
fn hash_script(_: &[u8]) -> Result<Value> {
    Err(super::Error::coded("ERR_NOT_SUPPORTED", "CallSite#getScriptHash needs the Cargo feature `crypto`"))
}

/// Makes `CallSite#getScriptHash` give the SHA-256 of a script, as in V8.
pub(super) fn install_script_hash() {
    unsafe extern "C" fn hash(text: *const u8, length: usize) -> JSValue {
        // SAFETY: the engine lends `length` bytes, and no JavaScript runs meanwhile.
        finish(hash_script(unsafe { std::slice::from_raw_parts(text, length) }))
    }
    // SAFETY: the runtime is alive.
    unsafe { JS_SetScriptHashFunction(raw_runtime(), hash) };
}
