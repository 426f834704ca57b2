//! The host's part of `WeakRef` and `FinalizationRegistry`: where a job ends, and when cleanup callbacks run.

use super::ffi::{JS_ClearKeptObjects, JS_CountPendingCleanups, JS_RunCleanup};
use super::{Error, Result, raw_context, raw_runtime};

/// Releases the targets that `WeakRef`s have kept for the current job.
pub fn clear_kept_objects() {
    // SAFETY: the runtime is alive.
    unsafe { JS_ClearKeptObjects(raw_runtime()) }
}

/// Counts the cleanup callbacks whose target has been freed.
pub fn count_pending_cleanups() -> usize {
    // SAFETY: the runtime is alive.
    unsafe { JS_CountPendingCleanups(raw_runtime()) }
}

/// Calls the oldest pending cleanup callback, if there is one.
pub fn run_cleanup() -> Result<()> {
    // SAFETY: the context is alive.
    if unsafe { JS_RunCleanup(raw_context()) } < 0 { Err(Error::THROWN) } else { Ok(()) }
}
