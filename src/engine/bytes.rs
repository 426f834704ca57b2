//! Binary data between JavaScript and Rust.

use super::ffi::JS_GetBufferSource;
use super::{Ctx, Error, Result, Value, builtins, heap, local, owned, raw_context};
use crate::platform::{accounting, counting_allocator};
use rquickjs::{FromJs, IntoJs, qjs};
use std::{cell::OnceCell, ffi::c_void, ops::Deref, ops::DerefMut, ptr, ptr::NonNull, slice};

/// An `ArrayBuffer`, a typed array or a `DataView`, as a slice. A detached one is empty.
///
/// The bytes are looked up on each dereference, so holding a `Bytes` while JavaScript runs is safe; holding the slice
/// is not. Two arguments may share memory: copy between them with `ptr::copy`.
#[derive(Clone)]
pub struct Bytes(Value);

impl Bytes {
    pub(super) fn find(value: &Value) -> Option<(*mut u8, usize)> {
        let (mut data, mut length) = (ptr::null_mut(), 0);
        // SAFETY: the value is alive.
        let found = unsafe { JS_GetBufferSource(value.as_raw(), &mut data, &mut length) };
        found.then_some(if data.is_null() { (NonNull::dangling().as_ptr(), 0) } else { (data, length) })
    }

    #[inline(always)]
    pub fn borrow(&self) -> super::ValueRef<'_> {
        (&self.0).into()
    }

    fn parts(&self) -> (*mut u8, usize) {
        Self::find(&self.0).unwrap_or((NonNull::dangling().as_ptr(), 0))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        let (data, length) = self.parts();
        // SAFETY: only JavaScript can detach or shrink the buffer, and none runs while the slice is held.
        unsafe { slice::from_raw_parts(data, length) }
    }
}

impl DerefMut for Bytes {
    fn deref_mut(&mut self) -> &mut [u8] {
        let (data, length) = self.parts();
        // SAFETY: as for `deref`.
        unsafe { slice::from_raw_parts_mut(data, length) }
    }
}

impl FromJs<'static> for Bytes {
    fn from_js(_: &Ctx, value: Value) -> rquickjs::Result<Self> {
        match Self::find(&value) {
            Some(_) => Ok(Self(value)),
            None => Err(rquickjs::Error::new_from_js(value.type_name(), "buffer")),
        }
    }
}

impl IntoJs<'static> for Bytes {
    fn into_js(self, _: &Ctx) -> rquickjs::Result<Value> {
        Ok(self.0)
    }
}

/// Bytes that Rust owns. JavaScript receives them as a `Buffer`.
#[derive(Default)]
pub struct Buffer(pub Vec<u8>);

/// Below this, copying into the engine's own memory is cheaper than handing the vector over.
const HAND_OVER_FROM: usize = 16 * 1024;

/// `Uint8Array` and `Buffer`.
#[derive(Default)]
struct Constructors(OnceCell<(Value, Value)>);

pub(super) fn no_memory() -> Error {
    Error::range_error("Failed to allocate memory").with_code("ERR_MEMORY_ALLOCATION_FAILED")
}

impl Buffer {
    /// The parts end to end, or an exception if there is no memory for that.
    pub fn join(parts: &[&[u8]]) -> Result<Self> {
        let mut bytes = Vec::new();
        let size = parts.iter().map(|part| part.len()).fold(0, usize::saturating_add);
        accounting::reserve(&mut bytes, size).map_err(|_| no_memory())?;
        parts.iter().for_each(|part| bytes.extend_from_slice(part));
        Ok(Self(bytes))
    }

    /// A `Buffer` with a copy of `bytes`.
    pub fn copy_of(bytes: &[u8]) -> Result<Value> {
        // SAFETY: the engine copies the bytes.
        Self::over(unsafe { owned(qjs::JS_NewArrayBufferCopy(raw_context(), bytes.as_ptr(), bytes.len() as _)) }?)
    }

    pub(super) fn over(array_buffer: Value) -> Result<Value> {
        let constructors = local::<Constructors>();
        let (uint8_array, buffer) = match constructors.0.get() {
            Some(pair) => pair,
            None => {
                let buffer: Value = builtins::require("node/buffer")?.get("Buffer")?;
                let uint8_array = builtins::require("bootstrap/primordials")?.get("Uint8Array")?;
                constructors.0.get_or_init(|| (uint8_array, buffer))
            }
        };
        let mut argument = array_buffer.as_raw();
        // SAFETY: all three values are alive, and the engine only borrows them.
        Ok(unsafe {
            owned(qjs::JS_CallConstructor2(raw_context(), uint8_array.as_raw(), buffer.as_raw(), 1, &mut argument))
        }?)
    }

    /// An `ArrayBuffer` that owns the bytes.
    pub fn into_array_buffer(mut self) -> Result<Value> {
        /// Resizes the vector behind a buffer, or with a size of 0 frees it.
        unsafe extern "C" fn resize(
            _: *mut qjs::JSRuntime,
            opaque: *mut c_void,
            _: *mut c_void,
            size: qjs::size_t,
        ) -> *mut c_void {
            // SAFETY: `opaque` is the box made below, and the engine frees it once.
            let bytes = unsafe { &mut *opaque.cast::<Vec<u8>>() };
            let (old, new) = (bytes.len(), size as usize);
            let mut reserve = || bytes.try_reserve_exact(new.saturating_sub(old)).is_ok();
            if !heap::admit_resize(old, new) || !accounting::run_uncounted(&mut reserve) {
                return ptr::null_mut();
            }
            heap::resize_adopted(old, new);
            if new == 0 {
                // SAFETY: as above.
                drop(unsafe { Box::from_raw(bytes) });
                return ptr::null_mut();
            }
            bytes.resize(new, 0);
            bytes.shrink_to_fit();
            bytes.as_mut_ptr().cast()
        }

        self.0.shrink_to_fit();
        counting_allocator::stop_counting(&mut self.0);
        if !heap::admit_adopted(self.0.len()) {
            return Err(no_memory());
        }
        let (data, length) = (self.0.as_mut_ptr(), self.0.len());
        let opaque = Box::into_raw(Box::new(self.0));
        // SAFETY: on success the engine owns `opaque` and the bytes in it; on failure it is still ours.
        unsafe {
            let made = qjs::JS_NewArrayBuffer(raw_context(), data, length as _, 0, Some(resize), opaque.cast(), false);
            let array_buffer = owned(made).inspect_err(|_| drop(Box::from_raw(opaque)))?;
            heap::resize_adopted(0, length);
            Ok(array_buffer)
        }
    }
}

impl IntoJs<'static> for Buffer {
    fn into_js(self, _: &Ctx) -> rquickjs::Result<Value> {
        Ok(if self.0.len() < HAND_OVER_FROM { Self::copy_of(&self.0) } else { Self::over(self.into_array_buffer()?) }?)
    }
}
