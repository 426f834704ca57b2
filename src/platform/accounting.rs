//! Counts the memory that each engine holds, on any thread, against the engine's heap limit.
//!
//! An [`Account`] has two parts. The engine's allocator maintains the heap size. The global allocator maintains the
//! native size: it charges a block to the account of the thread that allocates it, until any thread frees it. Counting
//! refuses nothing, so code that lets input choose a size asks first, with [`reserve`] or [`allocate_within_limit`].

use super::{lock, memory};
use rustix::io::{Errno, Result};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::{cell::Cell, task::Waker, thread, time::Duration};

/// Smaller buffers are counted but not refused, so that a program near its limit can still do I/O.
pub const MIN_REFUSABLE_SIZE: usize = 64 << 10;
/// Finding the system's limit takes a dozen system calls, so usage below this size is not compared with it.
pub const MIN_CHECKED_USAGE: usize = 3 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// How often a pool thread polls for the collection that it requested. The engine's thread may be blocked.
const MAX_COLLECTION_POLLS: u32 = 500;

pub struct Account {
    /// Only the engine's thread writes this.
    heap_size: AtomicUsize,
    native_size: AtomicUsize,
    /// The part of the heap size that is free blocks, and that does not count against the limit.
    exempt_size: AtomicUsize,
    /// The part of the native size that is shared buffers.
    pub shared_size: AtomicUsize,
    peak_size: AtomicUsize,
    /// 0 for the default, which depends on the system's memory.
    limit: AtomicUsize,
    /// How many calls of [`run_with_charge`] are running.
    #[cfg(feature = "crypto")]
    running_count: AtomicUsize,
    needs_collection: AtomicBool,
    collector_waker: Mutex<Option<Waker>>,
}

static MAIN: Account = Account::new();
/// Owns the blocks whose size is counted in some other way.
pub(super) static UNCOUNTED: Account = Account::new();
/// Blocks can outlive their worker, so its account is never freed, and is reused once its native size is 0.
/// The lock also makes a check of the limit and the following allocation atomic.
static WORKER_ACCOUNTS: Mutex<Vec<&'static Account>> = Mutex::new(Vec::new());

thread_local! {
    static CURRENT: Cell<&'static Account> = const { Cell::new(&MAIN) };
    /// Collects garbage, on a thread that has an engine.
    pub static COLLECTOR: Cell<Option<fn()>> = const { Cell::new(None) };
}

/// Returns the account that this thread's allocations are charged to.
#[inline(always)]
pub fn get_account() -> &'static Account {
    CURRENT.get()
}

impl Account {
    const fn new() -> Self {
        Self {
            heap_size: AtomicUsize::new(0),
            native_size: AtomicUsize::new(0),
            exempt_size: AtomicUsize::new(0),
            shared_size: AtomicUsize::new(0),
            peak_size: AtomicUsize::new(0),
            limit: AtomicUsize::new(0),
            #[cfg(feature = "crypto")]
            running_count: AtomicUsize::new(0),
            needs_collection: AtomicBool::new(false),
            collector_waker: Mutex::new(None),
        }
    }

    #[inline(always)]
    pub fn get_heap_size(&self) -> usize {
        self.heap_size.load(Relaxed)
    }

    #[inline(always)]
    pub fn set_heap_size(&self, size: usize) {
        self.heap_size.store(size, Relaxed);
        self.update_peak_size();
    }

    #[inline(always)]
    pub fn get_native_size(&self) -> usize {
        self.native_size.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn resize_native(&self, old_size: usize, new_size: usize) {
        self.native_size.fetch_add(new_size.wrapping_sub(old_size), Relaxed);
        self.update_peak_size();
    }

    #[inline(always)]
    pub fn get_total_size(&self) -> usize {
        self.get_heap_size().wrapping_add(self.get_native_size())
    }

    /// A race can lose an update, which only delays the release of free pages.
    #[inline(always)]
    fn update_peak_size(&self) {
        self.peak_size.store(self.get_peak_size().max(self.get_total_size()), Relaxed);
    }

    /// Returns the highest total size since [`Self::reset_peak_size`].
    #[inline(always)]
    pub fn get_peak_size(&self) -> usize {
        self.peak_size.load(Relaxed)
    }

    pub fn add_to_peak_size(&self, size: usize) {
        self.peak_size.store(self.get_peak_size().saturating_add(size), Relaxed);
    }

    pub fn reset_peak_size(&self) {
        self.peak_size.store(self.get_total_size(), Relaxed);
    }

    pub fn get_limit(&self) -> usize {
        match self.limit.load(Relaxed) {
            0 => memory::get_data_limits().hard,
            limit => limit,
        }
    }

    /// Returns the limit of [`Self::get_total_size`].
    pub fn get_total_limit(&self) -> usize {
        self.get_limit().saturating_add(self.exempt_size.load(Relaxed))
    }

    /// Records that `size` bytes of the heap are free blocks between live ones. They are resident, so they are exempt
    /// from the limit only up to twice its size, and only as far as the system has memory beyond it.
    pub fn set_fragmented_size(&self, size: usize) {
        let limit = self.get_limit();
        let max_exempt_size = memory::get_data_limits().hard.saturating_sub(limit).min(limit.saturating_mul(2));
        self.exempt_size.store(size.min(max_exempt_size), Relaxed);
    }

    /// `None` selects the default.
    pub fn set_limit(&self, limit: Option<usize>) {
        self.exempt_size.store(0, Relaxed);
        self.limit.store(limit.map_or(0, |limit| limit.max(1)), Relaxed);
    }

    /// Returns whether `size` more native bytes fit in this account's limit, and in the limit of the whole process.
    fn has_capacity(&self, size: usize, worker_accounts: &[&Account]) -> bool {
        // The heap cannot refuse a small allocation, so native memory leaves it room to handle an error.
        let native_size = self.get_native_size().saturating_add(size);
        let is_within = |used: usize, limit: usize| {
            used.saturating_add(size).saturating_add((native_size / 2).min(limit / 8)) <= limit
        };
        let process_size = worker_accounts.iter().map(|account| account.get_total_size());
        let process_size = process_size.fold(MAIN.get_total_size(), usize::saturating_add);
        if process_size.saturating_add(size) < MIN_CHECKED_USAGE && self.limit.load(Relaxed) == 0 {
            return true;
        }
        let limit = self.get_limit();
        // An explicit limit may be higher than the system's.
        let process_limit = memory::get_data_limits().hard.max(limit).max(MAIN.get_limit());
        is_within(self.get_total_size().saturating_sub(self.exempt_size.load(Relaxed)), limit)
            && is_within(process_size, process_limit)
    }

    /// Collects the engine's garbage, from its own thread or from the pool.
    fn collect_garbage(&self) {
        if let Some(collect) = COLLECTOR.get() {
            return collect();
        }
        self.needs_collection.store(true, Relaxed);
        lock(&self.collector_waker).iter().for_each(Waker::wake_by_ref);
        for _ in (0..MAX_COLLECTION_POLLS).take_while(|_| self.needs_collection.load(Relaxed)) {
            thread::sleep(POLL_INTERVAL);
        }
    }

    /// Runs a collection if a pool thread has requested one. The next request wakes `waker`.
    pub fn serve_collection_request(&self, waker: Option<Waker>) {
        *lock(&self.collector_waker) = waker;
        if self.needs_collection.load(Relaxed) {
            COLLECTOR.get().inspect(|collect| collect());
            self.needs_collection.store(false, Relaxed);
        }
    }
}

/// Native memory that the global allocator does not count. It stays charged until this drops.
pub struct Charge {
    pub account: &'static Account,
    size: usize,
}

impl Charge {
    /// Charges `size` bytes to this thread's account, without a check of the limit.
    pub fn new(size: usize) -> Self {
        let account = get_account();
        account.resize_native(0, size);
        Self { account, size }
    }

    /// Returns a charge of one byte, which keeps a new account from being reused.
    pub fn open_account() -> Self {
        let mut accounts = lock(&WORKER_ACCOUNTS);
        let account = accounts.iter().copied().find(|account| account.get_native_size() == 0).unwrap_or_else(|| {
            let account: &'static Account = Box::leak(Box::new(Account::new()));
            accounts.push(account);
            account
        });
        run_in_account(account, || Self::new(1))
    }

    /// Raises the charge to `size`, if that is within the limit. This thread must use the charge's account.
    #[cfg(feature = "brotli")]
    pub fn grow_to(&mut self, size: usize) -> Result<()> {
        if size > self.size {
            allocate_within_limit(size - self.size, &mut || {
                self.account.resize_native(std::mem::replace(&mut self.size, size), size);
                true
            })?;
        }
        Ok(())
    }

    /// Runs `body` with this thread's allocations charged to the same account.
    pub fn run_in_account<T>(&self, body: impl FnOnce() -> T) -> T {
        run_in_account(self.account, body)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.account.resize_native(self.size, 0);
    }
}

fn run_in_account<T>(account: &'static Account, body: impl FnOnce() -> T) -> T {
    let previous = CURRENT.replace(account);
    let result = body();
    CURRENT.set(previous);
    result
}

/// Runs `body`, whose allocations a [`Charge`] already covers. It must not call the engine.
pub fn run_uncounted<T>(body: impl FnOnce() -> T) -> T {
    run_in_account(&UNCOUNTED, body)
}

/// Calls `allocate`, which returns whether it succeeded, if `size` more bytes fit in the limit. A garbage collection
/// precedes a failure, so the caller must hold no lock or borrow that a finalizer needs.
pub fn allocate_within_limit(size: usize, allocate: &mut dyn FnMut() -> bool) -> Result<()> {
    let account = get_account();
    let mut attempt = || {
        let worker_accounts = lock(&WORKER_ACCOUNTS);
        account.has_capacity(size, &worker_accounts) && allocate()
    };
    if attempt() {
        return Ok(());
    }
    if size <= account.get_limit() {
        account.collect_garbage();
    }
    attempt().ok_or(Errno::NOMEM)
}

/// Runs `body`, which allocates `size` bytes and frees them again. If other calls hold the memory, this waits for them.
#[cfg(feature = "crypto")]
pub fn run_with_charge<T>(size: usize, body: impl FnOnce() -> T) -> Result<T> {
    let (account, mut charge) = (get_account(), Charge::new(0));
    loop {
        let was_contended = account.running_count.load(Relaxed) > 0;
        let result = allocate_within_limit(size, &mut || {
            charge = Charge::new(size);
            account.running_count.fetch_add(1, Relaxed);
            true
        });
        let running_count = account.running_count.load(Relaxed);
        if result.is_ok() || size > account.get_limit() || (running_count == 0 && !was_contended) {
            break result?;
        }
        while running_count > 0 && account.running_count.load(Relaxed) >= running_count {
            thread::sleep(POLL_INTERVAL);
        }
    }
    let result = run_uncounted(body);
    drop(charge);
    account.running_count.fetch_sub(1, Relaxed);
    Ok(result)
}

/// Fails with `ENOMEM` if `size` more bytes would exceed the limit, for memory that a library allocates.
pub fn check_capacity(size: usize) -> Result<()> {
    if size < MIN_REFUSABLE_SIZE { Ok(()) } else { allocate_within_limit(size, &mut || true) }
}

/// Reserves capacity for `additional` more bytes, or fails with `ENOMEM` if that would exceed the limit.
pub fn reserve(bytes: &mut Vec<u8>, additional: usize) -> Result<()> {
    let capacity = bytes.len().saturating_add(additional);
    if capacity < MIN_REFUSABLE_SIZE || capacity <= bytes.capacity() {
        return bytes.try_reserve_exact(additional).or(Err(Errno::NOMEM));
    }
    allocate_within_limit(capacity - bytes.capacity(), &mut || bytes.try_reserve_exact(additional).is_ok())
}

/// As [`reserve`], for a vector that grows repeatedly. Growth is geometric, and slows down near the limit.
#[inline]
pub fn reserve_amortized(bytes: &mut Vec<u8>, additional: usize) -> Result<()> {
    #[cold]
    fn grow(bytes: &mut Vec<u8>, additional: usize) -> Result<()> {
        let mut step = bytes.len().clamp(64, 1 << 20).max(bytes.len() / 2);
        while step > additional.max(MIN_REFUSABLE_SIZE) && !get_account().has_capacity(step, &lock(&WORKER_ACCOUNTS)) {
            step /= 2;
        }
        reserve(bytes, step.max(additional))
    }
    if bytes.capacity() - bytes.len() >= additional { Ok(()) } else { grow(bytes, additional) }
}
