//! Array buffers and the views on them.

use super::{lifetime::Trigger, prelude::*};
use crate::engine::{Buffer, Bytes};
use rquickjs::convert::List;
use std::{ptr, slice};

/// The engine's kind, the class and the element size of each `napi_typedarray_type`.
const TYPED_ARRAYS: [(qjs::JSTypedArrayEnum, &str, usize); 12] = [
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_INT8, "Int8Array", 1),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_UINT8, "Uint8Array", 1),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_UINT8C, "Uint8ClampedArray", 1),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_INT16, "Int16Array", 2),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_UINT16, "Uint16Array", 2),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_INT32, "Int32Array", 4),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_UINT32, "Uint32Array", 4),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_FLOAT32, "Float32Array", 4),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_FLOAT64, "Float64Array", 8),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_BIG_INT64, "BigInt64Array", 8),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_BIG_UINT64, "BigUint64Array", 8),
    (qjs::JSTypedArrayEnum_JS_TYPED_ARRAY_FLOAT16, "Float16Array", 2),
];

/// A typed array's place in `TYPED_ARRAYS`.
fn typed_array_kind(value: &Value) -> Option<usize> {
    // SAFETY: the engine borrows a live value of any type.
    let kind = unsafe { qjs::JS_GetTypedArrayType(value.as_raw()) };
    TYPED_ARRAYS.iter().position(|entry| entry.0 as i32 == kind)
}

fn is_array_buffer(value: &Value) -> bool {
    // SAFETY: the engine borrows a live value of any type.
    unsafe { qjs::JS_IsArrayBuffer(value.as_raw()) }
}

/// Whether `value` is an `ArrayBuffer` or a `SharedArrayBuffer`.
fn is_any_array_buffer(value: &Value) -> bool {
    Bytes::find(value).is_some() && !is_view(value)
}

fn is_data_view(value: &Value) -> bool {
    // SAFETY: the engine borrows a live value of any type.
    unsafe { qjs::JS_IsDataView(value.as_raw()) }
}

fn is_view(value: &Value) -> bool {
    typed_array_kind(value).is_some() || is_data_view(value)
}

/// Offers where the bytes of a buffer or a view are, and returns how many they are.
fn locate(value: &Value, data: Out<Data>) -> usize {
    let (start, length) = Bytes::find(value).unwrap_or((ptr::null_mut(), 0));
    data.offer(if length == 0 { ptr::null_mut() } else { start.cast() });
    length
}

fn byte_length(value: &Value) -> usize {
    Bytes::find(value).map_or(0, |(_, length)| length)
}

fn out_of_range(code: &'static str, message: impl Into<String>) -> Error {
    Error::range_error(message).with_code(code)
}

/// An addon's memory under an `ArrayBuffer`.
struct Lent {
    length: usize,
    /// Takes the memory's place once `transfer()` has asked for another length.
    copy: Vec<u8>,
    _trigger: Trigger,
}

/// Resizes lent memory, or with a size of 0 gives it back.
unsafe extern "C" fn resize(_: *mut qjs::JSRuntime, opaque: Data, bytes: Data, size: qjs::size_t) -> Data {
    // SAFETY: `opaque` is the box that `lend` made, which the engine frees once, and `bytes` are `length` long.
    unsafe {
        let (lent, size, mut copy) = (&mut *opaque.cast::<Lent>(), size as usize, Vec::new());
        if size == 0 {
            drop(Box::from_raw(lent));
            return ptr::null_mut();
        }
        if copy.try_reserve_exact(size).is_err() {
            return ptr::null_mut();
        }
        if lent.length > 0 {
            copy.extend_from_slice(slice::from_raw_parts(bytes.cast(), lent.length.min(size)));
        }
        copy.resize(size, 0);
        (lent.length, lent.copy) = (size, copy);
        lent.copy.as_mut_ptr().cast()
    }
}

impl Env {
    /// `factory` names the helper that makes the buffer.
    fn allocate(&self, factory: &str, length: usize, data: Out<Data>) -> Outcome<Value> {
        self.may_throw()?;
        let buffer = self.helper(factory, (length as f64,))?;
        locate(&buffer, data);
        Ok(buffer)
    }

    fn lend(&self, data: Data, length: usize, callback: Finalize, hint: Data) -> Outcome<Value> {
        self.may_throw()?;
        ensure(!data.is_null() || length == 0, Status::InvalidArg)?;
        if i32::try_from(length).is_err() {
            return Err(out_of_range("ERR_BUFFER_TOO_LARGE", "Cannot create a Buffer of 2 GiB or more").into());
        }
        let lent = Lent { length, copy: Vec::new(), _trigger: self.trigger(callback, data, hint) };
        let lent = Box::into_raw(Box::new(lent));
        let data = if data.is_null() { ptr::dangling_mut::<u64>().cast() } else { data.cast() };
        // SAFETY: the addon keeps the memory until its finalizer runs. The engine owns `lent` only on success.
        unsafe {
            let made = qjs::JS_NewArrayBuffer(raw_context(), data, length as _, 0, Some(resize), lent.cast(), false);
            Ok(owned(made).inspect_err(|_| drop(Box::from_raw(lent)))?)
        }
    }

    /// Offers a view's buffer, and where in that it starts.
    fn offer_backing(&self, view: Value, buffer: Out<Handle>, offset: Out<usize>) -> Outcome {
        if !buffer.is_wanted() && !offset.is_wanted() {
            return Ok(());
        }
        let (backing, start) = if !is_data_view(&view) && byte_length(&view) > 0 {
            let (mut start, unwanted) = (0, ptr::null_mut());
            // SAFETY: the engine borrows a live typed array, and returns an owned value.
            let backing = unsafe {
                owned(qjs::JS_GetTypedArrayBuffer(raw_context(), view.as_raw(), &mut start, unwanted, unwanted))
            };
            (backing?, start as usize)
        } else {
            self.helper::<List<_>>("backingOf", (view.clone(), is_data_view(&view)))?.0
        };
        buffer.offer(self.keep(backing));
        offset.offer(start);
        Ok(())
    }
}

node_api! {
    fn napi_is_arraybuffer(env, value: Handle, result: Out<bool>) {
        result.set(is_array_buffer(&env.value(value)?))
    }

    fn napi_create_arraybuffer(env, length: usize, data: Out<Data>, result: Out<Handle>) {
        env.give(result, env.allocate("newArrayBuffer", length, data)?)
    }

    fn node_api_is_sharedarraybuffer(env, value: Handle, result: Out<bool>) {
        let value = env.value(value)?;
        result.set(is_any_array_buffer(&value) && !is_array_buffer(&value))
    }

    fn node_api_create_sharedarraybuffer(env, length: usize, data: Out<Data>, result: Out<Handle>) {
        env.give(result, env.allocate("newSharedArrayBuffer", length, data)?)
    }

    fn napi_create_external_arraybuffer(
        env, data: Data, length: usize, callback: Finalize, hint: Data, result: Out<Handle>,
    ) {
        env.give(result, env.lend(data, length, callback, hint)?)
    }

    fn napi_get_arraybuffer_info(env, buffer: Handle, data: Out<Data>, length: Out<usize>) {
        length.offer(locate(&env.value_if(buffer, is_any_array_buffer, Status::InvalidArg)?, data));
        Ok(())
    }

    fn napi_detach_arraybuffer(env, buffer: Handle) {
        let buffer = env.value_if(buffer, is_array_buffer, Status::ArrayBufferExpected)?;
        // SAFETY: the engine borrows a live buffer.
        unsafe { qjs::JS_DetachArrayBuffer(raw_context(), buffer.as_raw()) };
        Ok(())
    }

    fn napi_is_detached_arraybuffer(env, value: Handle, result: Out<bool>) {
        let value = env.value(value)?;
        result.set(is_array_buffer(&value) && env.helper("isDetached", (value,))?)
    }

    fn napi_is_buffer(env, value: Handle, result: Out<bool>) {
        result.set(is_view(&env.value(value)?))
    }

    fn napi_create_buffer(env, length: usize, data: Out<Data>, result: Out<Handle>) {
        env.give(result, Buffer::over(env.allocate("newArrayBuffer", length, data)?)?)
    }

    fn napi_create_buffer_copy(env, length: usize, source: Items<u8>, data: Out<Data>, result: Out<Handle>) {
        env.may_throw()?;
        let buffer = Buffer::copy_of(source.take(length)?)?;
        locate(&buffer, data);
        env.give(result, buffer)
    }

    fn napi_create_external_buffer(
        env, length: usize, data: Data, callback: Finalize, hint: Data, result: Out<Handle>,
    ) {
        env.give(result, Buffer::over(env.lend(data, length, callback, hint)?)?)
    }

    fn node_api_create_buffer_from_arraybuffer(env, buffer: Handle, offset: usize, length: usize, result: Out<Handle>) {
        env.may_throw()?;
        let buffer = env.value_if(buffer, is_array_buffer, Status::InvalidArg)?;
        if length.saturating_add(offset) > byte_length(&buffer) {
            return Err(out_of_range("ERR_OUT_OF_RANGE", "The byte offset + length is out of range").into());
        }
        env.give(result, env.helper::<Value>("newBufferView", (buffer, offset, length))?)
    }

    fn napi_get_buffer_info(env, buffer: Handle, data: Out<Data>, length: Out<usize>) {
        length.offer(locate(&env.value_if(buffer, is_view, Status::InvalidArg)?, data));
        Ok(())
    }

    fn napi_is_typedarray(env, value: Handle, result: Out<bool>) {
        result.set(typed_array_kind(&env.value(value)?).is_some())
    }

    fn napi_create_typedarray(env, kind: u32, length: usize, buffer: Handle, offset: usize, result: Out<Handle>) {
        env.may_throw()?;
        let buffer = env.value_if(buffer, is_any_array_buffer, Status::InvalidArg)?;
        let &(kind, class, size) = TYPED_ARRAYS.get(kind as usize).ok_or(Status::InvalidArg)?;
        let refuse =
            |code, message| Err(super::abi::Failure(Status::GenericFailure, Some(out_of_range(code, message))));
        if !offset.is_multiple_of(size) {
            let message = format!("start offset of {class} should be a multiple of {size}");
            return refuse("ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT", message);
        }
        if length.saturating_mul(size).saturating_add(offset) > byte_length(&buffer) {
            return refuse("ERR_NAPI_INVALID_TYPEDARRAY_LENGTH", "Invalid typed array length".to_owned());
        }
        let mut arguments = [buffer.as_raw(), qjs::JS_NewFloat64(offset as f64), qjs::JS_NewFloat64(length as f64)];
        // SAFETY: the engine borrows three live values, and returns an owned one.
        env.give(result, unsafe { owned(qjs::JS_NewTypedArray(raw_context(), 3, arguments.as_mut_ptr(), kind)) }?)
    }

    fn napi_get_typedarray_info(
        env, array: Handle, kind: Out<u32>, length: Out<usize>, data: Out<Data>,
        buffer: Out<Handle>, offset: Out<usize>,
    ) {
        let array = env.value(array)?;
        let index = typed_array_kind(&array).ok_or(Status::InvalidArg)?;
        kind.offer(index as u32);
        length.offer(locate(&array, data) / TYPED_ARRAYS[index].2);
        env.offer_backing(array, buffer, offset)
    }

    fn napi_is_dataview(env, value: Handle, result: Out<bool>) {
        result.set(is_data_view(&env.value(value)?))
    }

    fn napi_create_dataview(env, length: usize, buffer: Handle, offset: usize, result: Out<Handle>) {
        env.may_throw()?;
        let buffer = env.value_if(buffer, is_any_array_buffer, Status::InvalidArg)?;
        if length.saturating_add(offset) > byte_length(&buffer) {
            let rule =
                "byte_offset + byte_length should be less than or equal to the size in bytes of the array passed in";
            return Err(out_of_range("ERR_NAPI_INVALID_DATAVIEW_ARGS", rule).into());
        }
        env.give(result, env.helper::<Value>("newDataView", (buffer, offset, length))?)
    }

    fn napi_get_dataview_info(
        env, view: Handle, length: Out<usize>, data: Out<Data>, buffer: Out<Handle>, offset: Out<usize>,
    ) {
        let view = env.value_if(view, is_data_view, Status::InvalidArg)?;
        length.offer(locate(&view, data));
        env.offer_backing(view, buffer, offset)
    }
}
