//! The memory of a `SharedArrayBuffer`, which outlives any one engine. It counts against its creator's limit.

use super::{Bytes, Error, Result, Value, heap, owned, raw_context, raw_runtime};
use crate::platform::accounting::{self, Charge};
use crate::platform::counting_allocator::get_uncounted_size;
use rquickjs::qjs;
use std::alloc::{self, Layout};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::{any::Any, ffi::c_void, ptr};

/// A Rust value that lives as long as a shared buffer, and so as long as a message that holds the buffer.
pub type Attachment = Arc<dyn Any + Send + Sync>;

/// Stands just before the bytes.
#[repr(C, align(16))]
struct Header {
    references: AtomicUsize,
    layout: Layout,
    charge: Charge,
    attachment: OnceLock<Attachment>,
}

unsafe extern "C" fn allocate(_: *mut c_void, size: qjs::size_t) -> *mut c_void {
    let refuse = || {
        // The engine leaves the exception to us.
        Error::range_error("Array buffer allocation failed").throw();
        ptr::null_mut()
    };
    let layout = Layout::from_size_align((size as usize).saturating_add(size_of::<Header>()), align_of::<Header>());
    let Ok(layout) = layout else { return refuse() };
    let mut header = ptr::null_mut::<Header>();
    let result = accounting::allocate_within_limit(layout.size(), &mut || {
        // SAFETY: the layout is not empty.
        header = unsafe { alloc::alloc(layout) }.cast();
        !header.is_null()
    });
    if result.is_err() {
        return refuse();
    }
    heap::check_native_growth();
    let charge = Charge::new(get_uncounted_size(layout.size()));
    charge.account.shared_size.fetch_add(layout.size() - size_of::<Header>(), Ordering::Relaxed);
    // SAFETY: the block has room and alignment for the header.
    unsafe {
        header.write(Header { references: AtomicUsize::new(1), layout, charge, attachment: OnceLock::new() });
        header.add(1).cast()
    }
}

unsafe extern "C" fn retain(_: *mut c_void, data: *mut c_void) {
    // SAFETY: `data` came from `allocate`, and the caller holds a reference.
    unsafe { (*data.cast::<Header>().sub(1)).references.fetch_add(1, Ordering::Relaxed) };
}

unsafe extern "C" fn release(_: *mut c_void, data: *mut c_void) {
    // SAFETY: `data` came from `allocate`, and the caller gives its reference up.
    unsafe {
        let header = data.cast::<Header>().sub(1);
        if (*header).references.fetch_sub(1, Ordering::AcqRel) == 1 {
            let Header { layout, charge, .. } = header.read();
            charge.account.shared_size.fetch_sub(layout.size() - size_of::<Header>(), Ordering::Relaxed);
            alloc::dealloc(header.cast(), layout);
        }
    }
}

pub(super) fn install() {
    let functions = qjs::JSSharedArrayBufferFunctions {
        sab_alloc: Some(allocate),
        sab_free: Some(release),
        sab_dup: Some(retain),
        sab_opaque: ptr::null_mut(),
    };
    // SAFETY: the engine copies the table, and has made no shared buffer yet.
    unsafe { qjs::JS_SetSharedArrayBufferFunctions(raw_runtime(), &functions) };
}

/// A reference to a shared buffer's bytes that can go to another thread.
pub struct SharedMemory {
    data: *mut c_void,
    length: usize,
}

// SAFETY: the count is atomic, and Rust never touches the bytes.
unsafe impl Send for SharedMemory {}

impl SharedMemory {
    pub fn of(buffer: Value) -> Result<Self> {
        if super::introspect::class_of(buffer.clone())?.get::<Option<String>>()?.as_deref() != Some("SharedArrayBuffer")
        {
            return Err(Error::type_error("not a SharedArrayBuffer"));
        }
        let mut bytes: Bytes = buffer.get()?;
        let lent = std::mem::ManuallyDrop::new(Self { data: bytes.as_mut_ptr().cast(), length: bytes.len() });
        Ok(Self::clone(&lent))
    }

    pub fn get_attachment(&self) -> &OnceLock<Attachment> {
        // SAFETY: `self` holds a reference, so the header is alive.
        unsafe { &(*self.data.cast::<Header>().sub(1)).attachment }
    }

    /// A `SharedArrayBuffer` of this thread's engine over the same bytes.
    pub fn to_buffer(&self) -> Result<Value> {
        let (data, length) = (self.data.cast(), self.length as _);
        // SAFETY: the engine takes a reference of its own, through `retain`.
        Ok(unsafe { owned(qjs::JS_NewArrayBuffer(raw_context(), data, length, 0, None, ptr::null_mut(), true)) }?)
    }
}

impl Clone for SharedMemory {
    fn clone(&self) -> Self {
        // SAFETY: `self` holds a reference.
        unsafe { retain(ptr::null_mut(), self.data) };
        Self { ..*self }
    }
}

impl Drop for SharedMemory {
    fn drop(&mut self) {
        // SAFETY: `self` holds a reference.
        unsafe { release(ptr::null_mut(), self.data) };
    }
}
