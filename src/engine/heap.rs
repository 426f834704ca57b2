//! The engine's memory: how much is in use, when to collect, and what happens when there is no more.

use super::ffi::{JS_GetAllocatedSize, JS_GetArrayBufferTotal, JS_RequestInterruptPoll};
use super::ffi::{JS_RequestSafePoint, JS_ResizeExternalBlock, JS_SetSafePointHandler};
use super::raw_runtime;
use crate::platform::accounting::{self, MIN_CHECKED_USAGE, get_account};
use crate::platform::{self, counting_allocator::BaseAllocator};
use rquickjs::{allocator, qjs};
use std::alloc::{GlobalAlloc, Layout};
use std::{cell::Cell, ptr, sync::atomic::Ordering::Relaxed};

/// A request this large is refused with an exception, as a huge array or string is in Node.
const CATCHABLE_FROM: usize = 32 << 20;
/// So is a request this large, if it would fit without the native memory that it is usually a copy of.
const MIN_CATCHABLE_COPY_SIZE: usize = 1 << 20;
/// How much an exhausted heap may still grow. Most code then reaches its next interrupt poll without seeing an error.
const MAX_OVERDRAFT: usize = 2 << 20;
/// The engine cannot collect inside an allocation, so the heap may exceed the limit by this fraction of it until the
/// next safe point. The default limit leaves a third of itself to the rest of the process.
const UNSETTLED_EXCESS_DIVISOR: usize = 6;
/// Each block starts with its size, padded to the alignment that the engine needs.
const HEADER_SIZE: usize = 8;

/// The sizes here are totals of this thread's account: the heap and native memory.
struct Usage {
    /// Null while the engine is being created or freed.
    runtime: Cell<*mut qjs::JSRuntime>,
    is_collection_requested: Cell<bool>,
    /// The least in use since the last check: about what is not garbage.
    low_water: Cell<usize>,
    native_size_at_low_water: Cell<usize>,
    next_check: Cell<usize>,
    /// The part of the heap size that is in array buffers over Rust's vectors.
    adopted_size: Cell<usize>,
    /// Stops a worker. Without it, exhaustion ends the process.
    on_exhausted: Cell<Option<fn()>>,
    /// Set once the heap is exhausted: the heap size past which every allocation fails.
    overdraft_limit: Cell<Option<usize>>,
}

thread_local! {
    static USAGE: Usage = const {
        Usage {
            runtime: Cell::new(ptr::null_mut()),
            is_collection_requested: Cell::new(false),
            low_water: Cell::new(0),
            native_size_at_low_water: Cell::new(0),
            next_check: Cell::new(MIN_CHECKED_USAGE),
            adopted_size: Cell::new(0),
            on_exhausted: Cell::new(None),
            overdraft_limit: Cell::new(None),
        }
    };
}

fn end_process() -> ! {
    platform::write_all(2, b"\nFATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory\n")
        .ok();
    platform::exit(134)
}

impl Usage {
    /// Whether a block may grow from `old_size` to `new_size`.
    #[inline(always)]
    fn admits(&self, old_size: usize, new_size: usize) -> bool {
        let size = new_size.saturating_sub(old_size);
        get_account().get_total_size().saturating_add(size) < self.next_check.get() || self.check(old_size, size)
    }

    /// The engine paces its collector by its own allocations. This adds the limit, and native memory.
    #[cold]
    fn check(&self, old_size: usize, size: usize) -> bool {
        let account = get_account();
        let (limit, total_size) = (self.update_limit(), account.get_total_size().saturating_add(size));
        let heap_size = account.get_heap_size().saturating_add(size);
        if total_size > limit && self.overdraft_limit.get().is_none() {
            // A worker whose array or string outgrows the limit ends, as in Node.
            let is_huge = size >= CATCHABLE_FROM && (old_size == 0 || self.on_exhausted.get().is_none());
            let is_copy =
                size >= MIN_CATCHABLE_COPY_SIZE && account.get_native_size() >= size / 4 && heap_size <= limit;
            if is_huge || (is_copy && self.on_exhausted.get().is_none()) {
                return false;
            }
            if total_size - limit <= account.get_limit() / UNSETTLED_EXCESS_DIVISOR && self.request_collection() {
                self.next_check.set(0);
                return true;
            }
            self.report_exhaustion();
        }
        if let Some(overdraft_limit) = self.overdraft_limit.get() {
            return heap_size <= overdraft_limit;
        }
        let low_water = self.low_water.get();
        let is_near_limit = total_size / 2 >= limit.min(platform::memory::get_data_limits().soft) / 3;
        let native_growth = account.get_native_size().saturating_sub(self.native_size_at_low_water.get());
        if is_near_limit || (low_water > 0 && native_growth > total_size.saturating_sub(low_water) / 4) {
            self.request_collection();
        }
        self.set_low_water(total_size);
        true
    }

    /// Measures the free blocks of the engine's arenas, and returns the limit of the total size, which includes them.
    fn update_limit(&self) -> usize {
        let (account, runtime) = (get_account(), self.runtime.get());
        // SAFETY: this only reads a number in the live runtime.
        let allocated_size = if runtime.is_null() { usize::MAX } else { unsafe { JS_GetAllocatedSize(runtime) } };
        account.set_fragmented_size(account.get_heap_size().saturating_sub(allocated_size));
        account.get_total_limit()
    }

    /// Requests a full collection at the engine's next safe point. Returns false if there is no engine.
    fn request_collection(&self) -> bool {
        let runtime = self.runtime.get();
        if !runtime.is_null() {
            self.is_collection_requested.set(true);
            // SAFETY: this only stores numbers in the live runtime, so it may happen inside an allocation.
            unsafe { JS_RequestSafePoint(runtime) };
        }
        !runtime.is_null()
    }

    /// Returns whether `size` more bytes would exceed the limit, but might fit after a collection.
    fn lacks_capacity(&self, size: usize) -> bool {
        let total_size = get_account().get_total_size().saturating_add(size);
        total_size >= self.next_check.get() && size <= limit() && total_size > self.update_limit()
    }

    fn is_running(&self) -> bool {
        !self.runtime.get().is_null() && self.overdraft_limit.get().is_none()
    }

    /// Ends the process, or starts to stop the worker.
    #[cold]
    fn report_exhaustion(&self) {
        let Some(stop_worker) = self.on_exhausted.get() else { end_process() };
        if self.overdraft_limit.get().is_none() {
            self.overdraft_limit.set(Some(used().saturating_add(MAX_OVERDRAFT)));
            self.low_water.set(0);
            self.next_check.set(0);
            stop_worker();
            if !self.runtime.get().is_null() {
                // SAFETY: this only stores numbers in the live runtime's contexts.
                unsafe { JS_RequestInterruptPoll(self.runtime.get()) };
            }
        }
    }

    #[inline(never)]
    fn set_low_water(&self, used: usize) {
        let (limit, soft_limit) = (self.update_limit(), platform::memory::get_data_limits().soft);
        let target = if used < soft_limit { soft_limit.min(limit) } else { limit };
        let step = (target.saturating_sub(used) / 2).max(target / 64).min(used.max(MIN_CHECKED_USAGE));
        self.low_water.set(used);
        self.native_size_at_low_water.set(get_account().get_native_size());
        // A heap just below its limit would otherwise be collected after every few allocations.
        self.next_check.set(used.saturating_add(step).min(limit.saturating_add(limit / 64)));
    }

    fn resize(&self, old_size: usize, new_size: usize) {
        let account = get_account();
        account.set_heap_size(account.get_heap_size() + new_size - old_size);
        if account.get_total_size() < self.low_water.get() {
            self.set_low_water(account.get_total_size());
        }
    }
}

/// Collects garbage if that was requested, or if `size` more bytes would exceed the limit.
fn prepare_allocation(size: usize) {
    if USAGE.with(|usage| (usage.is_collection_requested.get() || usage.lacks_capacity(size)) && usage.is_running()) {
        collect();
    }
}

/// The engine calls this where it can collect: before a large allocation of `size` bytes, or with 0 on request.
extern "C" fn handle_safe_point(size: usize) {
    let was_requested = USAGE.with(|usage| usage.is_collection_requested.get());
    prepare_allocation(size);
    USAGE.with(|usage| {
        // A large allocation can still be refused with an exception, which releases its caller's temporary data.
        if size == 0 && was_requested && usage.is_running() && get_account().get_total_size() > usage.update_limit() {
            usage.report_exhaustion();
        }
    });
}

/// Returns whether the heap can take over `size` bytes that no account counts. Only a large buffer is refused.
pub(super) fn admit_adopted(size: usize) -> bool {
    prepare_allocation(size);
    USAGE.with(|usage| usage.admits(0, size))
}

/// Counts the bytes of an array buffer over a Rust vector as part of the heap.
pub(super) fn resize_adopted(old_size: usize, new_size: usize) {
    USAGE.with(|usage| {
        usage.adopted_size.set(usage.adopted_size.get() + new_size - old_size);
        if !usage.runtime.get().is_null() {
            // SAFETY: this only stores a number in the live runtime.
            unsafe { JS_ResizeExternalBlock(usage.runtime.get(), old_size, new_size) };
        }
        usage.resize(old_size, new_size);
    });
}

/// Returns whether such a buffer may grow. Unlike [`admit_adopted`], this can be called inside the engine.
pub(super) fn admit_resize(old_size: usize, new_size: usize) -> bool {
    new_size <= old_size || USAGE.with(|usage| usage.admits(old_size, new_size))
}

/// Paces the collector after native memory has grown that garbage could keep alive.
pub fn check_native_growth() {
    admit_adopted(0);
}

/// The engine has been created.
pub(super) fn start_collecting() {
    accounting::COLLECTOR.set(Some(collect));
    USAGE.with(|usage| usage.runtime.set(raw_runtime()));
    // SAFETY: the runtime is alive.
    unsafe { JS_SetSafePointHandler(raw_runtime(), handle_safe_point) };
}

/// The engine is about to be freed.
pub(super) fn stop_collecting() {
    accounting::COLLECTOR.set(None);
    get_account().serve_collection_request(None);
    USAGE.with(|usage| {
        usage.runtime.set(ptr::null_mut());
        usage.low_water.set(0);
        usage.next_check.set(usize::MAX);
    });
}

/// Makes exhaustion call `stop_worker`, once, from inside an allocation. By default it ends the process.
pub fn on_exhausted(stop_worker: fn()) {
    USAGE.with(|usage| usage.on_exhausted.set(Some(stop_worker)));
}

/// The bytes that the engine has taken.
fn used() -> usize {
    get_account().get_heap_size()
}

/// The most that it may take, together with its native memory.
pub fn limit() -> usize {
    get_account().get_limit()
}

/// Collects cyclic garbage now.
pub fn collect() {
    super::ctx().run_gc();
    USAGE.with(|usage| {
        usage.is_collection_requested.set(false);
        // Below the first check, the limit is not known yet.
        if usage.is_running() && (usage.low_water.get() > 0 || usage.next_check.get() == 0) {
            usage.set_low_water(get_account().get_total_size());
        }
    });
}

/// This engine's memory in the terms of `process.memoryUsage()`.
pub struct Statistics {
    pub heap_total: usize,
    pub heap_used: usize,
    /// Array buffers and native memory.
    pub external: usize,
    /// Includes the shared buffers that this engine created.
    pub array_buffers: usize,
}

/// Measures this engine's memory, which visits every object.
pub fn compute_statistics() -> Statistics {
    // SAFETY: the runtime is alive.
    let (allocated_size, buffer_size) =
        unsafe { (JS_GetAllocatedSize(raw_runtime()), JS_GetArrayBufferTotal(raw_runtime())) };
    let (account, adopted_size) = (get_account(), USAGE.with(|usage| usage.adopted_size.get()));
    let heap_total = used() - adopted_size - buffer_size;
    Statistics {
        heap_total,
        heap_used: (allocated_size - adopted_size - buffer_size).min(heap_total),
        external: buffer_size + adopted_size + account.get_native_size(),
        array_buffers: buffer_size + adopted_size + account.shared_size.load(Relaxed),
    }
}

/// The engine's allocator, with the accounting above.
pub(super) struct Allocator;

impl Allocator {
    pub(super) fn new(limit: Option<usize>) -> Self {
        get_account().set_limit(limit);
        USAGE.with(|usage| usage.next_check.set(MIN_CHECKED_USAGE.min(limit.unwrap_or(usize::MAX))));
        Self
    }

    /// `size` must be at most a half of `isize::MAX`, plus padding.
    #[inline(always)]
    fn get_layout(size: usize) -> Layout {
        // SAFETY: the alignment is a power of two, and such a size does not overflow.
        unsafe { Layout::from_size_align_unchecked(HEADER_SIZE + size, HEADER_SIZE) }
    }

    #[inline(always)]
    fn account(old_size: usize, size: usize, allocate: impl FnOnce(Layout) -> *mut u8) -> *mut u8 {
        if size > isize::MAX as usize / 2 || !USAGE.with(|usage| usage.admits(old_size, size)) {
            return ptr::null_mut();
        }
        let size = (size + HEADER_SIZE - 1) & !(HEADER_SIZE - 1);
        let header = allocate(Self::get_layout(size));
        if header.is_null() {
            if size < CATCHABLE_FROM {
                USAGE.with(Usage::report_exhaustion);
            }
            return header;
        }
        USAGE.with(|usage| usage.resize(old_size, size));
        // SAFETY: the block is aligned, and has room for the header.
        unsafe {
            header.cast::<usize>().write(size);
            header.add(HEADER_SIZE)
        }
    }
}

// SAFETY: every block comes from `BaseAllocator`, and goes back to it with the layout that its header records.
unsafe impl allocator::Allocator for Allocator {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        // SAFETY: the layout is not empty.
        Self::account(0, size, |layout| unsafe { BaseAllocator.alloc(layout) })
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        // SAFETY: the layout is not empty.
        Self::account(0, count.saturating_mul(size), |layout| unsafe { BaseAllocator.alloc_zeroed(layout) })
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        // SAFETY: the caller passes one of our blocks.
        unsafe {
            let size = Self::usable_size(block);
            USAGE.with(|usage| usage.resize(size, 0));
            BaseAllocator.dealloc(block.sub(HEADER_SIZE), Self::get_layout(size));
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        // SAFETY: the caller passes one of our blocks.
        unsafe {
            let (header, old_size) = (block.sub(HEADER_SIZE), Self::usable_size(block));
            Self::account(old_size, size, |layout| {
                BaseAllocator.realloc(header, Self::get_layout(old_size), layout.size())
            })
        }
    }

    #[inline(always)]
    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: the caller passes one of our blocks.
        unsafe { block.sub(HEADER_SIZE).cast::<usize>().read() }
    }
}
