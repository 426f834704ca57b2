//! The stack that JavaScript runs on.
//!
//! Calls through built-ins recurse in C, and Node's depth needs more than a thread usually has. Mapping our own makes
//! the depth the same in every thread and under any `ulimit -s`. Only the pages that are touched cost memory.

use rustix::mm::{self, MapFlags, MprotectFlags, ProtFlags};
use std::{cell::Cell, io, ptr};

/// What `--stack-size` means by default in V8.
const V8_DEFAULT_KILOBYTES: usize = 984;
/// Room for over 10,000 calls of a small function. The engine's own frames may take half as much again, on the heap.
const DEFAULT_LIMIT: usize = if cfg!(target_pointer_width = "64") { 8 << 20 } else { 5 << 20 };
const MIN_LIMIT: usize = 256 << 10;
const MAX_LIMIT: usize = 16 * DEFAULT_LIMIT;
/// For the native code that runs below the engine's last check.
const RESERVE: usize = 1 << 20;
/// A multiple of every page size.
const GUARD: usize = 64 << 10;

thread_local! {
    static LOWEST_ADDRESS: Cell<usize> = const { Cell::new(0) };
}

/// Throws as the engine does when the stack is used up. For Rust code that recurses over a program's data.
pub fn check() -> super::Result<()> {
    let is_full = psm::stack_pointer().addr() < LOWEST_ADDRESS.get();
    if is_full { Err(super::Error::range_error("Maximum call stack size exceeded")) } else { Ok(()) }
}

/// Runs `body` on a new stack, and tells it how many bytes the engine may use.
pub(super) fn run<R>(kilobytes: Option<usize>, body: impl FnOnce(usize) -> R) -> io::Result<R> {
    let scaled = |kilobytes: usize| kilobytes.saturating_mul(DEFAULT_LIMIT / V8_DEFAULT_KILOBYTES);
    let limit = kilobytes.map_or(DEFAULT_LIMIT, scaled).clamp(MIN_LIMIT, MAX_LIMIT).next_multiple_of(GUARD);
    let size = GUARD + RESERVE + limit;
    let flags = MapFlags::PRIVATE | MapFlags::NORESERVE | MapFlags::STACK;
    // SAFETY: the mapping is new, aligned, ours alone, and outlives the call on it. The panic hook aborts, so nothing unwinds
    // across the switch.
    unsafe {
        let base = mm::mmap_anonymous(ptr::null_mut(), size, ProtFlags::READ | ProtFlags::WRITE, flags)?;
        mm::mprotect(base, GUARD, MprotectFlags::empty())?;
        // One huge page would cost more than all the rest of a small program. Kernels without them refuse.
        mm::madvise(base, size, mm::Advice::LinuxNoHugepage).ok();
        LOWEST_ADDRESS.set(base.addr() + GUARD + RESERVE);
        let result = psm::on_stack(base.cast::<u8>().add(GUARD), size - GUARD, || body(limit));
        mm::munmap(base, size)?;
        Ok(result)
    }
}
