//! The process's environment.

use rustix::thread::{CapabilitySet, capabilities};
use std::ffi::{OsStr, OsString};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_PRIVILEGED: AtomicBool = AtomicBool::new(true);

/// Runs before the program can change its ids or capabilities.
pub(super) fn init() {
    // SAFETY: reading the auxiliary vector has no preconditions.
    let get_entry = |key| unsafe { libc::getauxval(key) };
    // As in Node, the right to bind a low port does not count as a privilege.
    let can_only_bind = || {
        get_entry(libc::AT_UID) == get_entry(libc::AT_EUID)
            && get_entry(libc::AT_GID) == get_entry(libc::AT_EGID)
            && capabilities(None).is_ok_and(|sets| sets.permitted == CapabilitySet::NET_BIND_SERVICE)
    };
    IS_PRIVILEGED.store(get_entry(libc::AT_SECURE) != 0 && !can_only_bind(), Relaxed);
}

/// Whether the executable gave this process rights that its caller lacks: set-uid, set-gid or file capabilities.
pub fn is_privileged() -> bool {
    IS_PRIVILEGED.load(Relaxed)
}

/// A variable that loads code or trust. A privileged process has none, since its caller chose them.
pub fn secure_getenv(name: &str) -> Option<OsString> {
    if is_privileged() { None } else { std::env::var_os(name) }
}

/// Sets a variable, or with `None` removes it. Like C, this reads each string up to its first NUL.
pub fn set(name: &OsStr, value: Option<&OsStr>) {
    use std::os::unix::ffi::OsStrExt;
    let before_nul = |text: &OsStr| {
        OsStr::from_bytes(text.as_bytes().split(|&byte| byte == 0).next().unwrap_or_default()).to_owned()
    };
    let name = before_nul(name);
    if name.is_empty() || name.as_bytes().contains(&b'=') {
        return;
    }
    // SAFETY: Rust's readers take the same lock. C's do not: a name lookup on the pool may race with this, as in Node.
    unsafe {
        match value {
            Some(value) => std::env::set_var(&name, before_nul(value)),
            None => std::env::remove_var(&name),
        }
    }
    if name == "TZ" {
        super::time_zone::forget_local();
    }
}
