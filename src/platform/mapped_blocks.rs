//! Large blocks, each in a mapping of its own. Pages stay untouched until used, move without a copy, and go back to
//! the kernel when freed. The C library is not used for these, because zig's `calloc` writes to every page.

#![cfg_attr(not(target_env = "musl"), allow(dead_code, reason = "glibc's allocator does this itself"))]

use rustix::mm::{self, MapFlags, MremapFlags, ProtFlags};
use std::{alloc::Layout, ptr::null_mut};

const MIN_PAGE_SIZE: usize = 4096;

/// Returns zeroed memory, or null.
pub fn allocate(layout: Layout) -> *mut u8 {
    if layout.align() > MIN_PAGE_SIZE {
        return null_mut();
    }
    // SAFETY: a new mapping touches no other.
    unsafe { mm::mmap_anonymous(null_mut(), layout.size(), ProtFlags::READ | ProtFlags::WRITE, MapFlags::PRIVATE) }
        .map_or(null_mut(), <*mut _>::cast)
}

/// Returns the block's new address, or null if it is unchanged.
///
/// # Safety
/// `block` is a block of this module with `old_size` bytes, and nothing else refers to it.
pub unsafe fn resize(block: *mut u8, old_size: usize, new_size: usize) -> *mut u8 {
    // SAFETY: the caller's promise.
    unsafe { mm::mremap(block.cast(), old_size, new_size, MremapFlags::MAYMOVE) }.map_or(null_mut(), <*mut _>::cast)
}

/// # Safety
/// As for [`resize`].
pub unsafe fn free(block: *mut u8, size: usize) {
    // SAFETY: the caller's promise.
    unsafe { mm::munmap(block.cast(), size) }.ok();
}
