//! `uv_async_t`: lets any thread, or a signal handler, request a callback on the loop's thread.

use super::handle::{Callback, Handle, HandlePointer, HandleType, get_handle_size};
use super::{Loop, run_callback, to_status};
use crate::platform::borrow_fd;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::{cell::Cell, ffi::c_int};

pub(super) struct Async {
    callback: Callback<Async>,
    event_fd: RawFd,
    /// Keeps `event_fd` open until the handle closes.
    event_fd_owner: Cell<Option<Arc<OwnedFd>>>,
    is_pending: AtomicBool,
    /// The threads that are inside `uv_async_send`.
    sender_count: AtomicU32,
}

const _: () = assert!(size_of::<Handle<Async>>() <= get_handle_size(HandleType::Async as c_int));

impl HandlePointer<Async> {
    pub(super) fn stop(self) {
        // Later senders find the handle pending, and do not write.
        self.state.is_pending.store(true, SeqCst);
        while self.state.sender_count.load(SeqCst) > 0 {
            std::thread::yield_now();
        }
        self.state.event_fd_owner.take();
        self.get_loop().async_handles.borrow_mut().retain(|&other| other != self);
        self.set_active(false);
    }
}

impl Loop {
    pub(super) fn run_async_handles(&self) {
        // A handle that a callback closes stays allocated until the close phase.
        let handles = self.async_handles.borrow().clone();
        for handle in handles {
            if handle.is_active()
                && handle.state.is_pending.swap(false, SeqCst)
                && let Some(callback) = handle.state.callback
            {
                run_callback(|| callback(handle));
            }
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_async_init(uv_loop: &Loop, handle: HandlePointer<Async>, callback: Callback<Async>) -> c_int {
    to_status(|| {
        let event_fd = &uv_loop.ensure_backend()?.event_fd;
        let state = Async {
            callback,
            event_fd: event_fd.as_raw_fd(),
            event_fd_owner: Cell::new(Some(event_fd.clone())),
            is_pending: AtomicBool::new(false),
            sender_count: AtomicU32::new(0),
        };
        handle.initialize(uv_loop, HandleType::Async, state)?;
        uv_loop.async_handles.borrow_mut().push(handle);
        handle.set_active(true);
        Ok(())
    })
}

/// Takes no lock and allocates nothing, so a signal handler can call it.
#[unsafe(no_mangle)]
extern "C" fn uv_async_send(handle: HandlePointer<Async>) -> c_int {
    let Async { event_fd, is_pending, sender_count, .. } = &handle.state;
    sender_count.fetch_add(1, SeqCst);
    if !is_pending.swap(true, SeqCst) {
        rustix::io::write(borrow_fd(*event_fd), &1_u64.to_ne_bytes()).ok();
    }
    sender_count.fetch_sub(1, SeqCst);
    0
}
