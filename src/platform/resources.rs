//! What the kernel has counted for a process or a thread.

/// `who` is `RUSAGE_SELF` or `RUSAGE_THREAD`.
pub fn usage(who: i32) -> libc::rusage {
    // SAFETY: the structure is plain numbers, which the kernel fills in.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(who, &mut usage);
        usage
    }
}

/// The user and the system time, in microseconds.
pub fn cpu_times(usage: &libc::rusage) -> [f64; 2] {
    [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec as f64 * 1e6 + time.tv_usec as f64)
}
