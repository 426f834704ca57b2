//! The global allocator. It charges each block to an [`Account`], whose address it stores after the block's last byte.

use super::accounting::{self, Account};
use std::alloc::{GlobalAlloc, Layout};
use std::ptr::null_mut;

/// The allocator that this one wraps. The engine uses it directly, and counts its own blocks.
#[cfg(target_env = "musl")]
pub use super::allocator::{Allocator as BaseAllocator, release_free_pages};
#[cfg(not(target_env = "musl"))]
pub use std::alloc::System as BaseAllocator;

/// Smaller blocks are the most frequent, and go uncounted. A queue of them needs an [`accounting::Charge`].
const MIN_COUNTED_SIZE: usize = 512;

type Owner = &'static Account;

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Makes all threads share one glibc arena. Otherwise each would keep its own peak resident, outside the limit.
pub fn init() {
    #[cfg(target_env = "gnu")]
    // SAFETY: the function has no preconditions.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1)
    };
}

/// Returns the pages of free blocks to the kernel.
#[cfg(not(target_env = "musl"))]
pub fn release_free_pages() {
    // SAFETY: the function has no preconditions.
    unsafe { libc::malloc_trim(0) };
}

/// Returns how many bytes of a block of `size` bytes the allocator does not count.
pub fn get_uncounted_size(size: usize) -> usize {
    if size < MIN_COUNTED_SIZE { size } else { 0 }
}

/// Removes the block of `bytes` from its account, because the caller counts it from now on.
pub fn stop_counting(bytes: &mut Vec<u8>) {
    let (block, size) = (bytes.as_mut_ptr(), bytes.capacity());
    // SAFETY: a vector of bytes with a capacity has a block of that size from the global allocator.
    unsafe {
        if let Some(owner) = get_owner(block, size) {
            owner.resize_native(set_owner(block, size, &accounting::UNCOUNTED), 0);
        }
    }
}

/// Returns the layout with room for the owner, or `None` if its size overflows.
#[inline(always)]
fn pad_layout(size: usize, align: usize) -> Option<Layout> {
    if size < MIN_COUNTED_SIZE {
        // SAFETY: the alignment is that of a valid layout, and a small size cannot overflow with it.
        return Some(unsafe { Layout::from_size_align_unchecked(size, align) });
    }
    let size = size + size_of::<Owner>();
    // SAFETY: as above, and the size is checked.
    (size <= isize::MAX as usize - (align - 1)).then(|| unsafe { Layout::from_size_align_unchecked(size, align) })
}

/// Records the `owner` of a block, if it is large enough to be counted, and returns the size to charge.
///
/// # Safety
/// `block` has the padded layout for `size`.
#[inline(always)]
unsafe fn set_owner(block: *mut u8, size: usize, owner: Owner) -> usize {
    if size < MIN_COUNTED_SIZE {
        return 0;
    }
    // SAFETY: the caller's promise.
    unsafe { block.add(size).cast::<Owner>().write_unaligned(owner) };
    size
}

/// Charges a new block to this thread's account, and returns the block.
///
/// # Safety
/// `block` is null, or has the padded layout for `size`.
#[inline(always)]
unsafe fn charge_block(block: *mut u8, size: usize) -> *mut u8 {
    if size >= MIN_COUNTED_SIZE && !block.is_null() {
        let owner = accounting::get_account();
        // SAFETY: the caller's promise.
        owner.resize_native(0, unsafe { set_owner(block, size, owner) });
    }
    block
}

/// Returns the account that a block is charged to, if it is counted.
///
/// # Safety
/// `block` is a live block of this allocator with `size` bytes.
#[inline(always)]
unsafe fn get_owner(block: *mut u8, size: usize) -> Option<Owner> {
    // SAFETY: the caller's promise.
    (size >= MIN_COUNTED_SIZE).then(|| unsafe { block.add(size).cast::<Owner>().read_unaligned() })
}

// SAFETY: each block comes from `BaseAllocator` and returns to it, with a layout that depends on the caller's alone.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(padded) = pad_layout(layout.size(), layout.align()) else { return null_mut() };
        // SAFETY: the caller's promise is passed on.
        unsafe { charge_block(BaseAllocator.alloc(padded), layout.size()) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let Some(padded) = pad_layout(layout.size(), layout.align()) else { return null_mut() };
        // SAFETY: as above.
        unsafe { charge_block(BaseAllocator.alloc_zeroed(padded), layout.size()) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above; the padded layout was valid when the block was allocated.
        unsafe {
            if let Some(owner) = get_owner(block, layout.size()) {
                owner.resize_native(layout.size(), 0);
            }
            BaseAllocator.dealloc(block, pad_layout(layout.size(), layout.align()).unwrap_unchecked());
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let Some(padded) = pad_layout(size, layout.align()) else { return null_mut() };
        // SAFETY: as for `dealloc`; after a failure the old block is unchanged.
        unsafe {
            let old_padded = pad_layout(layout.size(), layout.align()).unwrap_unchecked();
            let owner = get_owner(block, layout.size());
            let resized = BaseAllocator.realloc(block, old_padded, padded.size());
            match owner {
                Some(owner) if !resized.is_null() => {
                    owner.resize_native(layout.size(), set_owner(resized, size, owner))
                }
                _ => return charge_block(resized, size),
            }
            resized
        }
    }
}
