//! The loop's part in memory management: it collects garbage for pool threads, and releases free pages after a burst.

use super::{Task, spawn};
use crate::engine;
use crate::platform::accounting::{Charge, get_account};
use crate::platform::{self, counting_allocator, spare_blocks};
use std::{cell::Cell, task::Poll, time::Duration};

/// About what a queued job holds in blocks that are too small for the allocator to count.
const JOB_SIZE: usize = 256;
/// Free memory is released once it has been unused for one whole interval.
const RELEASE_INTERVAL: Duration = Duration::from_secs(1);
const MIN_RELEASE_SIZE: usize = 1 << 20;

thread_local! {
    /// The highest usage since free pages were last released, up to the start of the current interval.
    static HIGH_WATER: Cell<usize> = const { Cell::new(0) };
    static INTERVAL_END: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Runs the collections that pool threads request before they refuse an allocation.
struct CollectionServer {
    _task: Task<()>,
}

impl Default for CollectionServer {
    fn default() -> Self {
        let serve = smol::future::poll_fn(|context| {
            get_account().serve_collection_request(Some(context.waker().clone()));
            Poll::Pending
        });
        Self { _task: spawn(serve) }
    }
}

/// Returns `work` with its allocations charged to this engine, on whichever thread it runs.
pub fn bind_to_account<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    engine::local::<CollectionServer>();
    // The job holds copies of its arguments.
    engine::heap::check_native_growth();
    let charge = Charge::new(JOB_SIZE);
    move || charge.run_in_account(work)
}

/// Releases memory that has stayed unused, and returns the longest wait before the next call.
pub(super) fn release_unused() -> Duration {
    let account = get_account();
    let high_water = HIGH_WATER.get().max(account.get_peak_size());
    let has_surplus = |size: usize| high_water.saturating_sub(size) > MIN_RELEASE_SIZE + size / 16;
    let is_pending = has_surplus(account.get_total_size());
    if is_pending && platform::uptime() >= INTERVAL_END.get() {
        let is_due = has_surplus(account.get_peak_size());
        if is_due {
            counting_allocator::release_free_pages();
        }
        HIGH_WATER.set(if is_due { account.get_peak_size() } else { high_water });
        INTERVAL_END.set(platform::uptime() + RELEASE_INTERVAL);
        account.reset_peak_size();
    }
    if spare_blocks::expire() || is_pending { spare_blocks::LIFETIME } else { Duration::MAX }
}
