//! The part of libuv that addons import, with libuv's ABI, on mote's event loop.
//!
//! The descriptors of an engine's handles are in an epoll set of their own, which the reactor watches as one
//! descriptor. An addon can thus poll for any event, and the handles still work after the event loop has stopped.
//!
//! Addons are trusted native code: a pointer is taken to be what libuv's documentation requires.

mod async_handle;
mod errors;
mod handle;
mod phases;
mod poll;
mod threads;
mod timer;
mod work;

pub use errors::load_error_table;

use crate::bindings::prelude::*;
use crate::engine::napi::{self, Data, Env, Out, Outcome, Shared, Status};
use crate::event_loop::reactor::{self, AsyncFd};
use crate::node_api;
use handle::{HandlePointer, HandleType};
use rustix::event::epoll::{self, EventData, EventFlags};
use rustix::event::{EventfdFlags, Timespec, eventfd};
use rustix::time::{TimerfdClockId, TimerfdFlags, timerfd_create};
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{CStr, c_char, c_int, c_uint};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{collections::BTreeMap, io, mem::MaybeUninit, ptr, rc::Rc, sync::Arc};

/// The release whose ABI this is, as in `process.versions.uv`.
const VERSION: (c_uint, &CStr) = (0x01_34_01, c"1.52.1");
const EVENTS_PER_TURN: usize = 64;

/// `uv_loop_t`. Only `data` is public.
#[repr(C)]
#[derive(Default)]
struct Loop {
    data: Cell<Data>,
    backend: OnceCell<Rc<Backend>>,
    /// The handles that are both active and referenced.
    referenced_count: Cell<usize>,
    polls: RefCell<BTreeMap<RawFd, HandlePointer<poll::Poll>>>,
    timers: timer::TimerQueue,
    async_handles: RefCell<Vec<HandlePointer<async_handle::Async>>>,
    phase_handles: RefCell<Vec<HandlePointer<phases::PhaseHandle>>>,
    closing_handles: RefCell<Vec<HandlePointer>>,
}

/// What a loop needs once it has a handle.
struct Backend {
    epoll: AsyncFd<OwnedFd>,
    /// Each open async handle shares it, so a handle that outlives its worker never writes to a reused descriptor.
    event_fd: Arc<OwnedFd>,
    timer_fd: OwnedFd,
    keep_alive: KeepAlive,
}

impl Backend {
    fn new() -> io::Result<Self> {
        let epoll = epoll::create(epoll::CreateFlags::CLOEXEC)?;
        let event_fd = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        let timer_fd = timerfd_create(TimerfdClockId::Monotonic, TimerfdFlags::CLOEXEC)?;
        for fd in [&event_fd, &timer_fd] {
            // Edge-triggered, so that neither has to be read.
            epoll::add(&epoll, fd, EventData::new_u64(fd.as_raw_fd() as u64), EventFlags::IN | EventFlags::ET)?;
        }
        let keep_alive = KeepAlive::unreferenced();
        Ok(Self { epoll: reactor::watch(epoll)?, event_fd: Arc::new(event_fd), timer_fd, keep_alive })
    }
}

impl Loop {
    /// Returns the backend, which the first call creates.
    fn ensure_backend(&self) -> io::Result<&Backend> {
        if let Some(backend) = self.backend.get() {
            return Ok(backend);
        }
        let backend = Rc::new(Backend::new()?);
        let watched = backend.clone();
        event_loop::spawn(async move {
            while watched.epoll.readable().await.is_ok() {
                engine::local::<Loop>().dispatch_events(false);
            }
        })
        .detach();
        Ok(self.backend.get_or_init(|| backend))
    }

    fn get_backend(&self) -> &Backend {
        self.backend.get().expect("initializing a handle creates the backend")
    }

    /// Runs the callbacks of the poll, async and timer handles that are ready. With `should_block`, waits for one.
    fn dispatch_events(&self, should_block: bool) {
        let backend = self.get_backend();
        let mut buffer = [const { MaybeUninit::uninit() }; EVENTS_PER_TURN];
        let timeout = (!should_block).then(Timespec::default);
        let ready = epoll::wait(backend.epoll.get_ref(), &mut buffer, timeout.as_ref());
        for &mut epoll::Event { flags, data, .. } in ready.map_or_default(|(events, _)| events) {
            match data.u64() as RawFd {
                fd if fd == backend.event_fd.as_raw_fd() => self.run_async_handles(),
                fd if fd == backend.timer_fd.as_raw_fd() => self.run_timers(),
                fd => self.run_poll_handle(fd, flags),
            }
        }
    }
}

/// Runs one iteration for an engine whose event loop has stopped. Returns false if no handle has work left.
pub fn run_shutdown_iteration() -> bool {
    let uv_loop = engine::local::<Loop>();
    let has_closing_handles = || !uv_loop.closing_handles.borrow().is_empty();
    if uv_loop.referenced_count.get() == 0 && !has_closing_handles() {
        return false;
    }
    uv_loop.run_phase(HandleType::Idle);
    uv_loop.run_phase(HandleType::Prepare);
    let has_immediate_work = uv_loop.has_idle_handle() || has_closing_handles();
    uv_loop.dispatch_events(!has_immediate_work && uv_loop.referenced_count.get() > 0);
    uv_loop.run_phase(HandleType::Check);
    run_close_callbacks();
    true
}

/// Runs the callbacks of the handles that `uv_close` was called on.
pub fn run_close_callbacks() {
    engine::local::<Loop>().closing_handles.take().into_iter().for_each(HandlePointer::finish_close);
}

/// Runs a callback of an addon in a handle scope, then the ticks and promise jobs.
fn run_callback(callback: impl FnOnce()) {
    super::run_in_context(&engine::undefined(), || engine::local::<Shared>().run(callback));
}

/// Returns 0 or a negative error number, as libuv's functions do.
fn to_status(operation: impl FnOnce() -> io::Result<()>) -> c_int {
    platform::to_negative_errno(operation().map_err(platform::errno))
}

/// What `uv_default_loop` returns to a thread that has no engine.
static MAIN_LOOP: AtomicPtr<Loop> = AtomicPtr::new(ptr::null_mut());

/// Called on the main thread before it loads an addon.
pub fn set_main_loop() {
    MAIN_LOOP.store(Rc::as_ptr(&engine::local::<Loop>()).cast_mut(), Ordering::Release);
}

/// A worker gets its own loop, where libuv gives the main thread's, which the worker could not use safely.
#[unsafe(no_mangle)]
extern "C" fn uv_default_loop() -> *const Loop {
    if napi::has_engine() { Rc::as_ptr(&engine::local()) } else { MAIN_LOOP.load(Ordering::Acquire) }
}

#[unsafe(no_mangle)]
extern "C" fn uv_version() -> c_uint {
    VERSION.0
}

#[unsafe(no_mangle)]
extern "C" fn uv_version_string() -> *const c_char {
    VERSION.1.as_ptr()
}

node_api! {
    fn napi_get_uv_event_loop(_, result: Out<*const Loop>) {
        result.set(uv_default_loop())
    }
}
