//! Rust's allocator for the compression libraries. musl's would map and unmap a codec's tables for each message.

use crate::platform::accounting;
use rquickjs::allocator::{Allocator, RustAllocator};
use std::{ffi::c_void, ptr::null_mut};

/// Returns null if `size` would exceed the memory limit.
pub extern "C" fn allocate(_: *mut c_void, size: usize) -> *mut c_void {
    let mut block = null_mut();
    let mut allocate = || {
        block = RustAllocator.alloc(size);
        !block.is_null()
    };
    accounting::allocate_within_limit(size, &mut allocate).ok();
    block.cast()
}

/// For a library that exits when an allocation fails. Its caller holds a charge instead.
#[cfg(feature = "brotli")]
pub extern "C" fn allocate_uncounted(_: *mut c_void, size: usize) -> *mut c_void {
    accounting::run_uncounted(|| RustAllocator.alloc(size).cast())
}

pub extern "C" fn free(_: *mut c_void, block: *mut c_void) {
    if !block.is_null() {
        // SAFETY: the libraries free only what the functions above gave them.
        unsafe { RustAllocator.dealloc(block.cast()) }
    }
}
