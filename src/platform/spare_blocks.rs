//! Large blocks that were just freed, kept for the next large request. Fresh pages cost a fault each, which takes
//! longer than most of what is then done with them.

#![cfg_attr(not(target_env = "musl"), allow(dead_code, reason = "glibc's allocator does this itself"))]

use super::mapped_blocks;
use std::alloc::Layout;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

pub const LIFETIME: Duration = Duration::from_millis(250);
const MOST_BYTES: usize = 12 << 20;
/// A program that frees only a few large blocks, as many do while they start, keeps none.
const FREES_BEFORE_KEEPING: u8 = 4;

struct Block(*mut u8, Layout);

// SAFETY: a spare block has no other owner.
unsafe impl Send for Block {}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the block came from `mapped_blocks` with this layout.
        unsafe { mapped_blocks::free(self.0, self.1.size()) }
    }
}

struct Spares {
    blocks: [Option<Block>; 3],
    budget: usize,
    frees: u8,
    last_kept: Duration,
}

fn spares() -> MutexGuard<'static, Spares> {
    static SPARES: Mutex<Spares> =
        Mutex::new(Spares { blocks: [None, None, None], budget: 0, frees: 0, last_kept: Duration::ZERO });
    super::lock(&SPARES)
}

/// Lets a small share of the process's `memory` be kept. Until then none is.
fn allow(memory: u64) {
    spares().budget = (memory / 64).min(MOST_BYTES as u64) as usize;
}

/// Keeps a block or frees it.
///
/// # Safety
/// `mapped_blocks` allocated `start` with `layout`, and nothing uses it any more.
pub unsafe fn give(start: *mut u8, layout: Layout) {
    let block = Block(start, layout);
    let frees = {
        let mut spares = spares();
        spares.frees = spares.frees.saturating_add(1);
        spares.frees
    };
    // Outside the lock, since it allocates.
    if frees == FREES_BEFORE_KEEPING {
        allow(super::memory::limit());
    }
    let mut spares = spares();
    if frees <= FREES_BEFORE_KEEPING || layout.size() > spares.budget {
        return;
    }
    // Newest first. The oldest give way, as the program has moved on from their sizes.
    let mut room = spares.budget;
    let mut newer = Some(block);
    for slot in &mut spares.blocks {
        if newer.is_some() {
            newer = std::mem::replace(slot, newer);
        }
        match room.checked_sub(slot.as_ref().map_or(0, |block| block.1.size())) {
            Some(left) => room = left,
            None => *slot = None,
        }
    }
    spares.last_kept = super::uptime();
}

/// Whether `mapped_blocks` may resize a block in place. Shrinking a mapping corrupts a 32-bit process under QEMU 7.
pub fn can_resize(from: usize, to: usize) -> bool {
    to >= from || cfg!(target_pointer_width = "64")
}

/// The spare block nearest in size, resized to `layout`, if it has at least `least` bytes.
pub fn take(layout: Layout, least: usize) -> Option<*mut u8> {
    let fits = |block: &Block| {
        block.1.align() == layout.align() && block.1.size() >= least && can_resize(block.1.size(), layout.size())
    };
    let distance = |slot: &&mut Option<Block>| {
        slot.as_ref().filter(|block| fits(block)).map_or(usize::MAX, |block| block.1.size().abs_diff(layout.size()))
    };
    let block = spares().blocks.iter_mut().min_by_key(distance)?.take_if(|block| fits(block))?;
    // SAFETY: the block came from `mapped_blocks` with its layout, and a spare has no other owner.
    let resized = unsafe { mapped_blocks::resize(block.0, block.1.size(), layout.size()) };
    if resized.is_null() {
        return None;
    }
    std::mem::forget(block);
    Some(resized)
}

/// Frees the blocks if they have outlived [`LIFETIME`], and returns whether any are left.
pub fn expire() -> bool {
    let mut spares = spares();
    if spares.blocks.iter().all(Option::is_none) {
        return false;
    }
    let is_recent = super::uptime() < spares.last_kept + LIFETIME;
    if !is_recent {
        spares.blocks = [None, None, None];
    }
    is_recent
}
