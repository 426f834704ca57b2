//! Child processes.

mod exits;
mod launch;
mod run;
#[cfg(feature = "hardware")]
mod terminal;

use crate::bindings::prelude::*;
use launch::Command;
use std::os::fd::IntoRawFd;

pub fn init(exports: &Exports) {
    exports.function("spawn", spawn);
    exports.function("run", run::run);
    exports
        .function("kill", |pid: i32, signal: i32| exits::kill(pid, signal).map_or_else(|error| -errno(&error), |()| 0));
    exports.function("setReferenced", exits::set_referenced);
    exports.function("unreadBytes", |fd: i32| rustix::io::ioctl_fionread(platform::borrow_fd(fd)).unwrap_or(0) as f64);
    exports.function("reapOrphans", exits::reap_orphans);
    #[cfg(feature = "hardware")]
    terminal::init(exports);
}

fn errno(error: &std::io::Error) -> i32 {
    error.raw_os_error().unwrap_or(libc::EINVAL)
}

/// Returns the child's id or a negative errno, and our end of each pipe or -1. The pipes exist even if the program
/// could not be started. `on_exit` gets the exit status and the signal.
fn spawn(command: Command, on_exit: Callback) -> List<(i32, Vec<i32>)> {
    let (pipes, started) = match exits::listen().and_then(|()| command.make_pipes()) {
        Ok((ours, theirs)) => (ours, command.start(&theirs)),
        Err(error) => (Vec::new(), Err(error)),
    };
    let pid = started.inspect(|&pid| exits::watch(pid, on_exit)).unwrap_or_else(|error| -errno(&error));
    List((pid, pipes.into_iter().map(|pipe| pipe.map_or(-1, IntoRawFd::into_raw_fd)).collect()))
}
