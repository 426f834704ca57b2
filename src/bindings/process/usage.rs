//! The time and the memory that the process has used.

use crate::bindings::prelude::*;
use crate::engine::heap;
use crate::platform::{memory, resources};

pub fn init(exports: &Exports) {
    exports.function("uptime", || platform::uptime().as_secs_f64());
    exports.function("startTime", start_time);
    exports.function("clock", clock);
    exports.function("resourceUsage", resource_usage);
    exports.function("residentMemory", memory::resident);
    exports.function("constrainedMemory", memory::constrained);
    exports.function("availableMemory", memory::available);
    exports.function("heapUsage", get_heap_usage);
    exports.function("heapLimit", || heap::limit() as f64);
    exports.function("timing", || event_loop::timing::Timing::current().read());
    exports.function("collectGarbage", event_loop::collect_garbage);
}

fn get_heap_usage() -> Vec<f64> {
    let heap::Statistics { heap_total, heap_used, external, array_buffers } = heap::compute_statistics();
    [heap_total, heap_used, external, array_buffers].map(|size| size as f64).into()
}

/// When the process started, in milliseconds since 1970.
fn start_time() -> f64 {
    // Worked out once, so that every thread agrees.
    static TIME: std::sync::OnceLock<f64> = std::sync::OnceLock::new();
    *TIME.get_or_init(|| platform::wall_clock().saturating_sub(platform::uptime()).as_secs_f64() * 1e3)
}

/// Stores the monotonic clock's seconds and nanoseconds in a `Float64Array`.
fn clock(mut fields: Bytes) {
    let now = platform::monotonic_clock();
    for (field, value) in fields.as_chunks_mut().0.iter_mut().zip([now.as_secs() as f64, now.subsec_nanos().into()]) {
        *field = value.to_ne_bytes();
    }
}

fn resource_usage(of_thread: bool) -> Result<Object> {
    let usage = resources::usage(if of_thread { libc::RUSAGE_THREAD } else { libc::RUSAGE_SELF });
    let [user, system] = resources::cpu_times(&usage);
    object! {
        "userCPUTime": user,
        "systemCPUTime": system,
        "maxRSS": usage.ru_maxrss,
        "sharedMemorySize": usage.ru_ixrss,
        "unsharedDataSize": usage.ru_idrss,
        "unsharedStackSize": usage.ru_isrss,
        "minorPageFault": usage.ru_minflt,
        "majorPageFault": usage.ru_majflt,
        "swappedOut": usage.ru_nswap,
        "fsRead": usage.ru_inblock,
        "fsWrite": usage.ru_oublock,
        "ipcSent": usage.ru_msgsnd,
        "ipcReceived": usage.ru_msgrcv,
        "signalsCount": usage.ru_nsignals,
        "voluntaryContextSwitches": usage.ru_nvcsw,
        "involuntaryContextSwitches": usage.ru_nivcsw,
    }
}
