//! What the tick queue, the timers and the immediates need from the loop.

use crate::bindings::prelude::*;
use crate::engine::{async_context, jobs};

pub fn init(exports: &Exports) {
    exports.function("setHooks", set_hooks);
    exports.function("requestTicks", event_loop::request_ticks);
    exports.function("setImmediates", event_loop::set_immediates);
    exports.function("setTimers", event_loop::set_timers);
    exports.function("startWithoutDelay", event_loop::start_without_delay);
    exports.function("now", event_loop::now);
    exports.function("drain", event_loop::drain);
    exports.function("enqueueJob", jobs::enqueue);
    exports.function("currentContext", async_context::capture);
    exports.raw_function("enterContext", |arguments| Ok(async_context::enter(arguments.borrow(0))));
    exports.function("peekContext", async_context::current);
    exports.function("swapContext", async_context::swap);
    exports.function("setAsyncHook", async_context::set_hook);
    exports.function("setPromiseHook", async_context::set_promise_hook);
    exports.function("setTaskTracker", async_context::set_tracker);
    exports.function("markLastRequest", event_loop::requests::mark_last);
    exports.function("listRequests", event_loop::requests::list_names);
}

fn set_hooks(
    run_ticks: Function,
    run_immediate: Function,
    run_timer: Function,
    on_rejections: Function,
    on_uncaught: Function,
) {
    event_loop::set_hooks(event_loop::Hooks { run_ticks, run_immediate, run_timer, on_rejections, on_uncaught });
}
