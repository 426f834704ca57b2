//! User and group ids. These go through libc, which changes them for every thread.

use crate::bindings::prelude::*;
use crate::platform::cvt;
use rustix::process::{getegid, geteuid, getgid, getgroups, getuid};
use std::ffi::CString;

pub fn init(exports: &Exports) {
    exports.function("getuid", || i64::from(getuid().as_raw()));
    exports.function("geteuid", || i64::from(geteuid().as_raw()));
    exports.function("getgid", || i64::from(getgid().as_raw()));
    exports.function("getegid", || i64::from(getegid().as_raw()));
    exports.function("getgroups", || {
        getgroups()
            .map(|groups| groups.iter().map(|id| i64::from(id.as_raw())).collect::<Vec<_>>())
            .syscall("getgroups")
    });
    exports.function("setuid", |id: u32| set(libc::setuid, "setuid", id));
    exports.function("seteuid", |id: u32| set(libc::seteuid, "seteuid", id));
    exports.function("setgid", |id: u32| set(libc::setgid, "setgid", id));
    exports.function("setegid", |id: u32| set(libc::setegid, "setegid", id));
    exports.function("setgroups", set_groups);
    exports.function("initgroups", init_groups);
    exports.function("userId", user_id);
    exports.function("groupId", group_id);
}

fn set(setter: unsafe extern "C" fn(u32) -> i32, name: &'static str, id: u32) -> Result<()> {
    // SAFETY: the setters take only a number.
    cvt(unsafe { setter(id) }).map(drop).syscall(name)
}

fn set_groups(groups: Vec<u32>) -> Result<()> {
    // SAFETY: the pointer and length are the vector's.
    cvt(unsafe { libc::setgroups(groups.len(), groups.as_ptr()) }).map(drop).syscall("setgroups")
}

/// `user` is a name or a number.
fn init_groups(user: Value, extra_group: u32) -> Result<()> {
    let name = match user.as_number() {
        // SAFETY: the entry is null or valid until the next look-up, and only the main thread gets here.
        Some(id) => unsafe {
            libc::getpwuid(id as u32).as_ref().map(|entry| std::ffi::CStr::from_ptr(entry.pw_name).into())
        },
        None => CString::new(&*user.get::<Text>()?).ok(),
    };
    let name = name.ok_or_else(|| Error::coded("ERR_UNKNOWN_CREDENTIAL", "User identifier does not exist"))?;
    // SAFETY: the name is a C string.
    cvt(unsafe { libc::initgroups(name.as_ptr(), extra_group) }).map(drop).syscall("initgroups")
}

fn user_id(name: Text) -> Option<i64> {
    let name = CString::new(&*name).ok()?;
    // SAFETY: the entry is null or valid until the next look-up, and only the main thread gets here.
    unsafe { libc::getpwnam(name.as_ptr()).as_ref() }.map(|entry| entry.pw_uid.into())
}

fn group_id(name: Text) -> Option<i64> {
    let name = CString::new(&*name).ok()?;
    // SAFETY: as in `user_id`.
    unsafe { libc::getgrnam(name.as_ptr()).as_ref() }.map(|entry| entry.gr_gid.into())
}
