//! `uv_poll_t`: calls back while a descriptor is ready.

use super::handle::{Handle, HandlePointer, HandleType, get_handle_size};
use super::{Loop, run_callback, to_status};
use crate::platform::borrow_fd;
use rustix::event::epoll::{self, EventData, EventFlags};
use rustix::io::Errno;
use std::{cell::Cell, ffi::c_int, os::fd::RawFd};

/// Each `uv_poll_event`, with epoll's flag for it.
const EVENTS: [(c_int, EventFlags); 4] =
    [(1, EventFlags::IN), (2, EventFlags::OUT), (4, EventFlags::RDHUP), (8, EventFlags::PRI)];

/// Takes the handle, a status and the events.
type PollCallback = Option<extern "C" fn(HandlePointer<Poll>, c_int, c_int)>;

pub(super) struct Poll {
    pub(super) fd: RawFd,
    interest: Cell<EventFlags>,
    callback: Cell<PollCallback>,
}

const _: () = assert!(size_of::<Handle<Poll>>() <= get_handle_size(HandleType::Poll as c_int));

impl HandlePointer<Poll> {
    pub(super) fn stop(self) {
        if self.is_active() {
            let uv_loop = self.get_loop();
            uv_loop.polls.borrow_mut().remove(&self.state.fd);
            // This fails if the addon has closed the descriptor, which has then left the set.
            epoll::delete(uv_loop.get_backend().epoll.get_ref(), borrow_fd(self.state.fd)).ok();
            self.set_active(false);
        }
    }
}

impl Loop {
    /// Runs the callback of the handle on `fd`, for which epoll has reported `flags`.
    pub(super) fn run_poll_handle(&self, fd: RawFd, flags: EventFlags) {
        let Some(handle) = self.polls.borrow().get(&fd).copied() else { return };
        let Some(callback) = handle.state.callback.get() else { return };
        let interest = handle.state.interest.get();
        let mut ready = flags & interest;
        // sysfs reports a changed attribute, such as a GPIO edge, as an error together with priority data.
        if flags.contains(EventFlags::ERR) && !ready.contains(EventFlags::PRI) {
            handle.stop();
            return run_callback(|| callback(handle, -libc::EBADF, 0));
        }
        // The addon learns of a hang-up from its next read or write.
        if ready.is_empty() && flags.contains(EventFlags::HUP) {
            ready = interest;
        }
        let events = EVENTS.iter().filter(|(_, flag)| ready.contains(*flag)).map(|(event, _)| event).sum();
        if events != 0 {
            run_callback(|| callback(handle, 0, events));
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_init(uv_loop: &Loop, handle: HandlePointer<Poll>, fd: RawFd) -> c_int {
    to_status(|| {
        (fd >= 0).ok_or(Errno::BADF)?;
        // Fails for a descriptor that cannot be polled, or that an active handle has.
        let epoll = uv_loop.ensure_backend()?.epoll.get_ref();
        epoll::add(epoll, borrow_fd(fd), EventData::new_u64(fd as u64), EventFlags::IN)?;
        epoll::delete(epoll, borrow_fd(fd))?;
        rustix::io::ioctl_fionbio(borrow_fd(fd), true)?;
        let state = Poll { fd, interest: Cell::new(EventFlags::empty()), callback: Cell::new(None) };
        handle.initialize(uv_loop, HandleType::Poll, state)
    })
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_init_socket(uv_loop: &Loop, handle: HandlePointer<Poll>, fd: RawFd) -> c_int {
    uv_poll_init(uv_loop, handle, fd)
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_start(handle: HandlePointer<Poll>, events: c_int, callback: PollCallback) -> c_int {
    if events == 0 {
        return uv_poll_stop(handle);
    }
    to_status(|| {
        handle.validate_start(callback.is_some())?;
        let (uv_loop, fd) = (handle.get_loop(), handle.state.fd);
        uv_loop.polls.borrow().get(&fd).is_none_or(|&owner| owner == handle).ok_or(Errno::EXIST)?;
        let interest = EVENTS.iter().filter(|(event, _)| events & event != 0).map(|&(_, flag)| flag).collect();
        let (epoll, key) = (uv_loop.get_backend().epoll.get_ref(), EventData::new_u64(fd as u64));
        if !handle.is_active() || epoll::modify(epoll, borrow_fd(fd), key, interest).is_err() {
            epoll::add(epoll, borrow_fd(fd), key, interest)?;
        }
        uv_loop.polls.borrow_mut().insert(fd, handle);
        handle.state.interest.set(interest);
        handle.state.callback.set(callback);
        handle.set_active(true);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_stop(handle: HandlePointer<Poll>) -> c_int {
    handle.stop();
    0
}
