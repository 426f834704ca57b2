//! An epoll set inside the loop's own, for descriptors that JavaScript owns and for events such as `EPOLLPRI`.

use crate::bindings::prelude::*;
use event_loop::reactor::AsyncFd;
use rustix::event::Timespec;
use rustix::event::epoll::{self, EventData, EventFlags};
use rustix::io::Errno;
use smol::future;
use std::task::{Context, Poll, ready};
use std::{cell::Cell, cell::RefCell, mem::MaybeUninit, os::fd::OwnedFd};

pub fn init(exports: &Exports) {
    exports.function("createPollSet", create);
    exports.function("updatePollSet", update);
    exports.function("refPollSet", |set: Native<PollSet>, is_referenced: bool| set.keep_alive.set(is_referenced));
    exports.function("closePollSet", |set: Native<PollSet>| {
        set.keep_alive.set(false);
        set.task.take();
        set.epoll.take();
    });
}

struct PollSet {
    epoll: RefCell<Option<AsyncFd<OwnedFd>>>,
    task: Cell<Option<Task<()>>>,
    keep_alive: KeepAlive,
}

impl PollSet {
    /// Takes one event at a time, as a callback can make the next one stale.
    fn poll_event(&self, context: &mut Context) -> Poll<epoll::Event> {
        let Some(epoll) = &*self.epoll.borrow() else { return Poll::Pending };
        while ready!(epoll.poll_readable(context)).is_ok() {
            let mut events = [MaybeUninit::uninit()];
            if let Ok((&mut [event], _)) = epoll::wait(epoll.get_ref(), &mut events, Some(&Timespec::default())) {
                return Poll::Ready(event);
            }
        }
        Poll::Pending
    }
}

fn create(on_event: Callback) -> Result<Native<PollSet>> {
    let epoll = epoll::create(epoll::CreateFlags::CLOEXEC).syscall("epoll_create")?;
    let epoll = RefCell::new(Some(event_loop::reactor::watch(epoll).syscall("epoll_ctl")?));
    let set = Native::new(PollSet { epoll, task: Cell::default(), keep_alive: KeepAlive::unreferenced() });
    let source = set.clone();
    set.task.set(Some(event_loop::spawn(async move {
        loop {
            let epoll::Event { flags, data, .. } = future::poll_fn(|context| source.poll_event(context)).await;
            on_event.call((data.u64() as i32, flags.bits() as i32));
        }
    })));
    Ok(set)
}

/// `operation` is an `EPOLL_CTL_` number.
fn update(set: Native<PollSet>, operation: i32, fd: i32, events: i32) -> Result<()> {
    let epoll = set.epoll.borrow();
    let epoll = epoll.as_ref().filter(|_| fd >= 0).ok_or(Errno::BADF).syscall("epoll_ctl")?.get_ref();
    let (source, key) = (platform::borrow_fd(fd), EventData::new_u64(fd as u64));
    let events = EventFlags::from_bits_retain(events as u32);
    match operation {
        libc::EPOLL_CTL_ADD => epoll::add(epoll, source, key, events),
        libc::EPOLL_CTL_MOD => epoll::modify(epoll, source, key, events),
        _ => epoll::delete(epoll, source),
    }
    .syscall("epoll_ctl")
}
