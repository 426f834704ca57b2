//! The waiting half of `Atomics.waitAsync`.

use crate::bindings::prelude::*;
use crate::engine::waiter::Waiter;

pub fn init(exports: &Exports) {
    exports.function("startWait", start);
    exports.function("endWait", |wait: Native<(Waiter, Task<()>)>| wait.0.0.leave());
}

fn start(cell: Bytes, expected: Bytes, on_notify: Callback) -> Option<Native<(Waiter, Task<()>)>> {
    let (signal, notified) = smol::channel::bounded(1);
    // The message keeps the loop alive from the notification until the task receives it.
    let reference = event_loop::get_remote_reference();
    let waiter = Waiter::new(cell, &expected, Box::new(move || drop(signal.try_send(reference.upgrade()))))?;
    let task = event_loop::spawn(async move {
        notified.recv().await.ok();
        on_notify.call(());
    });
    Some(Native::new((waiter, task)))
}
