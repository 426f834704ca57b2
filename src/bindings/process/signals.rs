//! Sends signals, and hears of them.

use crate::bindings::prelude::*;
use crate::event_loop::signals::Listener;
use std::cell::RefCell;

pub fn init(exports: &Exports) {
    exports.function("kill", kill);
    exports.function("watchSignal", watch_signal);
    exports.function("unwatchSignal", |watcher: Native<SignalWatcher>| {
        watcher.listener.stop();
        watcher.callback.take();
    });
}

/// Returns 0 or a negative error number.
fn kill(pid: i32, signal: i32) -> i32 {
    // This signal has no handler that could wait for queued output.
    if signal == libc::SIGKILL && pid as u32 == std::process::id() {
        platform::output::flush_with_timeout();
    }
    // SAFETY: the call touches no memory of ours.
    platform::to_negative_errno(platform::cvt(unsafe { libc::kill(pid, signal) }).map(drop).map_err(platform::errno))
}

/// One for each signal's name. It is reused, because a cancelled task would be freed only in the loop's next turn.
struct SignalWatcher {
    listener: Listener,
    callback: RefCell<Option<Callback>>,
}

fn watch_signal(
    signal: i32,
    callback: Callback,
    stopped: Option<Native<SignalWatcher>>,
) -> Result<Native<SignalWatcher>> {
    if let Some(watcher) = stopped {
        watcher.listener.start(signal).syscall("uv_signal_start")?;
        watcher.callback.replace(Some(callback));
        return Ok(watcher);
    }
    let listener = Listener::new(signal).syscall("uv_signal_start")?;
    let watcher = Native::new(SignalWatcher { listener, callback: Some(callback).into() });
    let task_watcher = watcher.clone();
    event_loop::spawn(async move {
        loop {
            task_watcher.listener.next().await;
            task_watcher.callback.borrow().as_ref().inspect(|callback| callback.queue(()));
        }
    })
    .detach();
    Ok(watcher)
}
