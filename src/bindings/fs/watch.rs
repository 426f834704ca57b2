//! An inotify instance on the loop.

use crate::bindings::prelude::*;
use event_loop::reactor::AsyncFd;
use rustix::fs::inotify::{self, CreateFlags, Reader, WatchFlags};
use std::{os::fd::OwnedFd, rc::Rc};

pub fn init(exports: &Exports) {
    exports.function("openWatches", open);
    exports.function("addWatch", add);
    exports.function("removeWatch", |watches: Native<Watches>, id: i32| {
        inotify::remove_watch(watches.fd.get_ref(), id).is_ok()
    });
    exports.function("refWatches", |watches: Native<Watches>, referenced: bool| watches.keep_alive.set(referenced));
}

struct Watches {
    fd: Rc<AsyncFd<OwnedFd>>,
    keep_alive: KeepAlive,
    _reader: Task<()>,
}

/// Calls `on_event` with a watch's id, the event's mask, and the entry's name if it has one.
fn open(on_event: Callback) -> Result<Native<Watches>> {
    let fd = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).syscall("watch")?;
    let fd = Rc::new(event_loop::reactor::watch(fd).syscall("watch")?);
    let source = fd.clone();
    let reader = event_loop::spawn(async move {
        let mut buffer = Vec::with_capacity(4096);
        while source.readable().await.is_ok() {
            let mut events = Reader::new(source.get_ref(), buffer.spare_capacity_mut());
            // One batch in each turn, since a listener may itself cause events without end.
            while let Ok(event) = events.next() {
                on_event.call((
                    event.wd(),
                    event.events().bits(),
                    event.file_name().map(|name| Buffer(name.to_bytes().into())),
                ));
                if events.is_buffer_empty() {
                    break;
                }
            }
        }
    });
    Ok(Native::new(Watches { fd, keep_alive: KeepAlive::unreferenced(), _reader: reader }))
}

fn add(watches: Native<Watches>, path: OsPath) -> Result<i32> {
    let entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
    let itself = WatchFlags::ATTRIB | WatchFlags::MODIFY | WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF;
    inotify::add_watch(watches.fd.get_ref(), &*path, entries | itself).syscall_at("watch", &path)
}
