//! The clocks.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// The time since the process started, on the monotonic clock.
pub fn uptime() -> Duration {
    static STARTED: OnceLock<Instant> = OnceLock::new();
    STARTED.get_or_init(Instant::now).elapsed()
}

/// The system's monotonic clock. In the static build rustix reads clocks by a system call, and std does not.
pub fn monotonic_clock() -> Duration {
    static AT_START: OnceLock<Duration> = OnceLock::new();
    let now = || Duration::try_from(rustix::time::clock_gettime(rustix::time::ClockId::Monotonic)).unwrap_or_default();
    *AT_START.get_or_init(|| now().saturating_sub(uptime())) + uptime()
}

/// The time since 1970, or zero if the clock is set earlier. Unlike `SystemTime`'s, this is right after 2038 on 32 bits.
pub fn wall_clock() -> Duration {
    Duration::try_from(rustix::time::clock_gettime(rustix::time::ClockId::Realtime)).unwrap_or_default()
}
