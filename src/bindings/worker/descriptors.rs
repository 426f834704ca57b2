//! The descriptors that a worker has opened with `fs`, which are closed however it ends.

use crate::bindings::prelude::*;
use std::{cell::RefCell, collections::BTreeMap};

/// With each, the file that it was opened on.
#[derive(Default)]
struct Open(RefCell<BTreeMap<i32, Option<(u64, u64)>>>);

fn file_of(fd: i32) -> Option<(u64, u64)> {
    rustix::fs::fstat(platform::borrow_fd(fd)).ok().map(|status| (status.st_dev as _, status.st_ino as _))
}

impl Drop for Open {
    fn drop(&mut self) {
        // Another thread, or a socket, may have closed one, whose number may be in other use by now.
        for (&fd, _) in self.0.get_mut().iter().filter(|(fd, file)| file.is_some() && file_of(**fd) == **file) {
            // SAFETY: the worker opened this descriptor, and nothing of the worker runs any more.
            unsafe { rustix::io::close(fd) };
        }
    }
}

/// Notes that a descriptor was opened, or is being closed. Returns whether it counted as open before.
pub fn track(fd: i32, is_open: bool) -> bool {
    let open = engine::local::<Open>();
    let mut open = open.0.borrow_mut();
    if is_open { open.insert(fd, file_of(fd)) } else { open.remove(&fd) }.is_some()
}
