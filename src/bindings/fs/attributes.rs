//! Changes a file's mode, owner and times.

use super::{Target, packed::check_modifiable};
use crate::bindings::prelude::*;
use crate::platform::borrow_fd;
use rustix::fs::{self, AtFlags, CWD, Gid, Mode, Timespec, Timestamps, Uid};

pub fn init(exports: &Exports) {
    exports.blocking("chmod", chmod);
    exports.blocking("chown", chown);
    exports.blocking("utimes", utimes);
}

fn chmod(file: Target, mode: u32) -> Result<()> {
    let mode = Mode::from_bits_truncate(mode);
    match file {
        Target::Descriptor(fd) => fs::fchmod(borrow_fd(fd), mode).syscall("fchmod"),
        Target::Path(path) => check_modifiable(&path).and_then(|path| fs::chmod(path, mode)).syscall_at("chmod", &path),
    }
}

fn flags(follow: bool) -> AtFlags {
    if follow { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW }
}

/// The highest id leaves that one unchanged.
fn chown(file: Target, follow: bool, user: u32, group: u32) -> Result<()> {
    let user = (user != u32::MAX).then(|| Uid::from_raw(user));
    let group = (group != u32::MAX).then(|| Gid::from_raw(group));
    match file {
        Target::Descriptor(fd) => fs::fchown(borrow_fd(fd), user, group).syscall("fchown"),
        Target::Path(path) => check_modifiable(&path)
            .and_then(|path| fs::chownat(CWD, path, user, group, flags(follow)))
            .syscall_at(if follow { "chown" } else { "lchown" }, &path),
    }
}

/// Rounds to a microsecond, which is about as fine as a double can say a present-day time.
fn timespec(seconds: f64) -> Timespec {
    let microseconds = ((seconds - seconds.floor()) * 1e6).round().min(999_999.0);
    let tv_nsec = if seconds.is_nan() { fs::UTIME_OMIT } else { (microseconds * 1e3) as _ };
    Timespec { tv_sec: seconds.floor() as i64, tv_nsec }
}

fn utimes(file: Target, follow: bool, accessed: f64, modified: f64) -> Result<()> {
    let times = Timestamps { last_access: timespec(accessed), last_modification: timespec(modified) };
    match file {
        Target::Descriptor(fd) => fs::futimens(borrow_fd(fd), &times).syscall("futime"),
        Target::Path(path) => check_modifiable(&path)
            .and_then(|path| fs::utimensat(CWD, path, &times, flags(follow)))
            .syscall_at(if follow { "utime" } else { "lutime" }, &path),
    }
}
