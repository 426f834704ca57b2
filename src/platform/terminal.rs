//! Hands the standard descriptors back as they were found, on every way out.

use super::borrow_fd;
use rustix::fs::{FileType, OFlags, fcntl_getfl, fcntl_setfl, fstat};
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetpgrp, tcsetattr};
use std::sync::OnceLock;

struct Saved {
    /// Tells whether the number still means the same file.
    identity: (u64, u64),
    file_type: FileType,
    flags: OFlags,
    modes: Option<Termios>,
}

static SAVED: OnceLock<[Option<Saved>; 3]> = OnceLock::new();

fn read(fd: i32) -> Option<Saved> {
    let fd = borrow_fd(fd);
    let stat = fstat(fd).ok()?;
    Some(Saved {
        identity: (stat.st_dev as _, stat.st_ino as _),
        file_type: FileType::from_raw_mode(stat.st_mode),
        flags: fcntl_getfl(fd).ok()?,
        modes: tcgetattr(fd).ok(),
    })
}

pub(super) fn save() {
    SAVED.get_or_init(|| [0, 1, 2].map(read));
}

/// The type that a standard descriptor had when the process started.
pub(super) fn get_initial_type(fd: i32) -> Option<FileType> {
    Some(SAVED.get()?.get(fd as usize)?.as_ref()?.file_type)
}

/// Restores blocking mode and terminal modes. It only makes system calls, so a signal handler may call it.
pub fn restore() {
    for (number, saved) in (0..).zip(SAVED.get().into_iter().flatten()) {
        let (Some(saved), Some(now)) = (saved, read(number)) else { continue };
        if saved.identity != now.identity {
            continue;
        }
        let fd = borrow_fd(number);
        if (saved.flags ^ now.flags).contains(OFlags::NONBLOCK) {
            fcntl_setfl(fd, now.flags ^ OFlags::NONBLOCK).ok();
        }
        // A background job would be stopped for this, and the terminal is not its own to change.
        let is_background = || tcgetpgrp(fd).is_ok_and(|group| group != rustix::process::getpgrp());
        if let Some(modes) = saved.modes.as_ref().filter(|_| !is_background()) {
            tcsetattr(fd, OptionalActions::Now, modes).ok();
        }
    }
}
