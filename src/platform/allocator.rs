//! The allocator of the static build. musl's own maps and unmaps memory so eagerly that it dominates start-up.

use super::{mapped_blocks, spare_blocks};
use dlmalloc::Dlmalloc;
use rustix::mm::{self, Advice, MapFlags, ProtFlags};
use std::alloc::{GlobalAlloc, Layout};
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard};

/// From this size a block has a mapping of its own.
const LARGE: usize = 1 << 20;

pub struct Allocator;

/// dlmalloc's own source of pages shrinks them with `mremap`, which corrupts a 32-bit process under QEMU 7.
struct Pages {
    can_grow: bool,
}

// SAFETY: the pages are fresh, zeroed and private, and are unmapped only as dlmalloc gives them up.
unsafe impl dlmalloc::Allocator for Pages {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        if !self.can_grow {
            return (null_mut(), 0, 0);
        }
        // These pages are about to be used, and one call fills them in for much less than a fault each.
        let flags = MapFlags::PRIVATE | MapFlags::POPULATE;
        // SAFETY: a new mapping touches no other.
        let pages = unsafe { mm::mmap_anonymous(null_mut(), size, ProtFlags::READ | ProtFlags::WRITE, flags) };
        pages.map_or((null_mut(), 0, 0), |start| (start.cast(), size, 0))
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        null_mut()
    }

    fn free_part(&self, start: *mut u8, old_size: usize, new_size: usize) -> bool {
        self.free(start.wrapping_add(new_size), old_size - new_size)
    }

    fn free(&self, start: *mut u8, size: usize) -> bool {
        // SAFETY: dlmalloc passes pages that it got from `alloc` and no longer uses.
        unsafe { mm::munmap(start.cast(), size) }.is_ok()
    }

    fn can_release_part(&self, _: u32) -> bool {
        true
    }

    fn allocates_zeros(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        4096
    }
}

fn small_blocks() -> MutexGuard<'static, Dlmalloc<Pages>> {
    static HEAP: Mutex<Dlmalloc<Pages>> = Mutex::new(Dlmalloc::new_with_allocator(Pages { can_grow: true }));
    super::lock(&HEAP)
}

/// Returns the pages of free blocks to the kernel.
///
/// dlmalloc itself releases only the end of a segment, and cannot list its free blocks. So this allocates them all,
/// largest first, discards their pages, and frees them again.
pub fn release_free_pages() {
    let (mut heap, page_size) = (small_blocks(), rustix::param::page_size());
    heap.allocator_mut().can_grow = false;
    let (mut size, mut list) = (64 << 20, null_mut::<u8>());
    // SAFETY: each block is ours until it is freed. Its first word links the list, and only whole pages after that
    // word are discarded.
    unsafe {
        while size >= 2 * page_size {
            let block = heap.c_malloc(size);
            if block.is_null() {
                size /= 2;
                continue;
            }
            block.cast::<*mut u8>().write(std::mem::replace(&mut list, block));
            let offset = page_size - block.addr() % page_size;
            mm::madvise(block.add(offset).cast(), (size - offset) & !(page_size - 1), Advice::LinuxDontNeed).ok();
        }
        while !list.is_null() {
            let next = list.cast::<*mut u8>().read();
            heap.c_free(std::mem::replace(&mut list, next));
        }
    }
    heap.allocator_mut().can_grow = true;
}

/// # Safety
/// As for `GlobalAlloc::alloc`.
#[cold]
unsafe fn alloc_large(layout: Layout, zeroed: bool) -> *mut u8 {
    // Zeroing what a smaller spare lacks would touch pages that may never be used.
    let spare = spare_blocks::take(layout, if zeroed { layout.size() } else { 0 });
    // SAFETY: the caller's promise is passed on, and a spare block has the layout's size.
    unsafe {
        match (spare, zeroed) {
            (Some(block), true) => {
                block.write_bytes(0, layout.size());
                block
            }
            (Some(block), false) => block,
            (None, _) => mapped_blocks::allocate(layout),
        }
    }
}

// SAFETY: a block's size decides which allocator has it, and callers pass that size back.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            if layout.size() < LARGE {
                small_blocks().malloc(layout.size(), layout.align())
            } else {
                alloc_large(layout, false)
            }
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            if layout.size() < LARGE {
                small_blocks().calloc(layout.size(), layout.align())
            } else {
                alloc_large(layout, true)
            }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe {
            if layout.size() < LARGE {
                small_blocks().free(block, layout.size(), layout.align())
            } else {
                spare_blocks::give(block, layout)
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above; the caller also promises that `size` makes a valid layout with the old alignment.
        unsafe {
            match (layout.size() < LARGE, size < LARGE) {
                (true, true) => small_blocks().realloc(block, layout.size(), layout.align(), size),
                (false, false) if spare_blocks::can_resize(layout.size(), size) => {
                    mapped_blocks::resize(block, layout.size(), size)
                }
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}
