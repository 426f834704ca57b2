//! What an object is and holds, found without running any script.

use super::ffi::{
    JS_GetCallerSource, JS_GetClassLabel, JS_GetInternalValues, JS_GetNamedKeys, JS_IsLengthTrackingView,
};
use super::{Function, Result, Value, owned, raw_context};
use rquickjs::qjs;

/// The name of an object's engine class, or `undefined` for a primitive.
pub fn class_of(value: Value) -> Result<Value> {
    // SAFETY: the engine borrows a live value of any type, and returns an owned one.
    Ok(unsafe { owned(JS_GetClassLabel(raw_context(), value.as_raw())) }?)
}

/// An array's own keys without its indices, at a cost that does not grow with its length.
pub fn named_keys(value: Value, with_hidden: bool) -> Result<Value> {
    // SAFETY: the engine borrows a live value of any type, and returns an owned one.
    Ok(unsafe { owned(JS_GetNamedKeys(raw_context(), value.as_raw(), with_hidden)) }?)
}

/// The line of source and the column of the running call to `callee`, or `undefined`.
pub fn caller_source(callee: Function) -> Result<Value> {
    // SAFETY: the engine borrows a live function, and returns an owned value.
    Ok(unsafe { owned(JS_GetCallerSource(raw_context(), callee.as_raw())) }?)
}

/// What a proxy, a promise, a collection or a collection's iterator holds, up to `limit` entries.
pub fn internal_values(value: Value, limit: Option<u32>) -> Result<Value> {
    // SAFETY: the engine borrows a live value of any type, and returns an owned one.
    Ok(unsafe { owned(JS_GetInternalValues(raw_context(), value.as_raw(), limit.unwrap_or(u32::MAX))) }?)
}

/// Whether the length of `view` follows that of its buffer, or `None` if it is out of bounds or no view.
pub fn is_length_tracking(view: Value) -> Option<bool> {
    // SAFETY: the engine borrows a live value of any type.
    let result = unsafe { JS_IsLengthTrackingView(view.as_raw()) };
    (result >= 0).then_some(result > 0)
}

/// Whether `value` is an object with no internal state, as `{}` is.
pub fn is_ordinary_object(value: &Value) -> bool {
    // The first class that the engine defines.
    const OBJECT: qjs::JSClassID = 1;
    // SAFETY: the engine borrows a live value of any type.
    unsafe { qjs::JS_GetClassID(value.as_raw()) == OBJECT }
}
