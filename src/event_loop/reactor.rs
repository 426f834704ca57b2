//! Waits for descriptors, for the next timer and for other threads, in one system call.
//!
//! smol's own reactor arms a descriptor anew for each event, and lets a helper thread wait in the loop's place, which
//! together triple the system calls of an HTTP request. Here a descriptor stays in a level-triggered epoll set until
//! it has input that nobody waits for.

use crate::platform;
use rustix::event::epoll::{self, EventData, EventFlags};
use rustix::event::{EventfdFlags, Timespec, eventfd};
use smol::future;
use std::cell::{Cell, OnceCell, RefCell};
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Wake, Waker};
use std::{io, mem::MaybeUninit, pin::pin, rc::Rc, thread, time::Duration};

const EVENTS_PER_TURN: usize = 256;
/// Older kernels take no longer timeout.
const LONGEST_WAIT: Duration = Duration::from_millis(i32::MAX as u64);
const DIRECTIONS: [EventFlags; 2] = [EventFlags::IN, EventFlags::OUT];
const READ: usize = 0;
const WRITE: usize = 1;

/// How another thread ends the loop's wait.
struct Bell {
    is_armed: AtomicBool,
    thread: thread::Thread,
    /// Until a descriptor is watched, the loop parks its thread and needs none of its own.
    counter: OnceLock<OwnedFd>,
}

impl Default for Bell {
    fn default() -> Self {
        Self { is_armed: AtomicBool::new(false), thread: thread::current(), counter: OnceLock::new() }
    }
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        if self.is_armed.swap(false, SeqCst) {
            match self.counter.get() {
                Some(counter) => drop(rustix::io::write(counter, &1_u64.to_ne_bytes())),
                None => self.thread.unpark(),
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Reactor {
    epoll: OnceCell<OwnedFd>,
    bell: Arc<Bell>,
    /// By descriptor.
    sources: RefCell<Vec<Option<Rc<Source>>>>,
    /// Tasks in [`pause`], and the uptime at which each goes on.
    paused: RefCell<Vec<(Duration, Waker)>>,
}

struct Source {
    fd: RawFd,
    /// What epoll watches for. With nothing, the descriptor is out of the set, which would still report a hang-up.
    interest: Cell<EventFlags>,
    is_ready: [Cell<bool>; 2],
    wakers: [Cell<Option<Waker>>; 2],
}

impl Reactor {
    fn epoll(&self) -> io::Result<&OwnedFd> {
        if let Some(epoll) = self.epoll.get() {
            return Ok(epoll);
        }
        let epoll = epoll::create(epoll::CreateFlags::CLOEXEC)?;
        let counter = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        // Edge-triggered, so that it need never be read.
        epoll::add(&epoll, &counter, EventData::new_u64(u64::MAX), EventFlags::IN | EventFlags::ET)?;
        self.bell.counter.get_or_init(|| counter);
        Ok(self.epoll.get_or_init(|| epoll))
    }

    fn set_interest(&self, source: &Source, interest: EventFlags) -> io::Result<()> {
        let (epoll, fd, key) = (self.epoll()?, platform::borrow_fd(source.fd), EventData::new_u64(source.fd as u64));
        match source.interest.get() {
            old if old == interest => {}
            old if old.is_empty() => epoll::add(epoll, fd, key, interest)?,
            _ if interest.is_empty() => epoll::delete(epoll, fd)?,
            _ => epoll::modify(epoll, fd, key, interest)?,
        }
        source.interest.set(interest);
        Ok(())
    }

    fn add(&self, fd: RawFd) -> io::Result<Rc<Source>> {
        let interest = Cell::new(EventFlags::empty());
        let source = Rc::new(Source { fd, interest, is_ready: Default::default(), wakers: Default::default() });
        self.set_interest(&source, EventFlags::IN)?;
        let mut sources = self.sources.borrow_mut();
        let length = sources.len().max(fd as usize + 1);
        sources.resize(length, None);
        sources[fd as usize] = Some(source.clone());
        Ok(source)
    }

    fn remove(&self, source: &Rc<Source>) {
        // A program may have closed the descriptor by its number, which another source then has.
        if self.sources.borrow_mut()[source.fd as usize].take_if(|held| Rc::ptr_eq(held, source)).is_some() {
            self.set_interest(source, EventFlags::empty()).ok();
        }
    }

    fn poll(&self, source: &Source, direction: usize, context: &Context) -> Poll<io::Result<()>> {
        if source.is_ready[direction].take() {
            return Poll::Ready(Ok(()));
        }
        self.set_interest(source, source.interest.get() | DIRECTIONS[direction])?;
        source.wakers[direction].set(Some(context.waker().clone()));
        Poll::Pending
    }

    fn dispatch(&self, source: &Source, happened: EventFlags) {
        // Room to write is seldom waited for twice running, and would end every wait.
        let mut interest = source.interest.get() - (happened & EventFlags::OUT);
        for (direction, flag) in DIRECTIONS.into_iter().enumerate() {
            if !happened.intersects(flag | EventFlags::HUP | EventFlags::ERR) {
                continue;
            }
            match source.wakers[direction].take() {
                Some(waker) => {
                    source.is_ready[direction].set(true);
                    waker.wake();
                }
                None => interest.remove(flag),
            }
        }
        self.set_interest(source, interest).ok();
    }

    /// Wakes the tasks whose descriptors are ready, waiting at most `timeout` for the first.
    pub(super) fn react(&self, mut timeout: Duration) {
        self.paused.borrow_mut().retain(|(end, waker)| {
            let left = end.saturating_sub(platform::uptime());
            timeout = timeout.min(left);
            if left.is_zero() {
                waker.wake_by_ref();
            }
            !left.is_zero()
        });
        let Some(epoll) = self.epoll.get() else {
            if !timeout.is_zero() {
                thread::park_timeout(timeout.min(LONGEST_WAIT));
            }
            return;
        };
        let timeout = (timeout != Duration::MAX).then(|| Timespec::try_from(timeout.min(LONGEST_WAIT)).ok()).flatten();
        let mut room = [const { MaybeUninit::uninit() }; EVENTS_PER_TURN];
        // A signal may cut the wait short, and the loop then turns again.
        let events = epoll::wait(epoll, &mut room, timeout.as_ref()).map_or_default(|(events, _)| events);
        self.bell.is_armed.store(false, SeqCst);
        let sources = self.sources.borrow();
        for &mut epoll::Event { flags, data, .. } in events {
            if let Some(Some(source)) = sources.get(data.u64() as usize) {
                self.dispatch(source, flags);
            }
        }
    }

    /// Polls `work` once, and calls `wait` if it is pending. Waking `work` then ends a `react` inside `wait`.
    pub(super) fn unless_ready(&self, work: impl Future, wait: impl FnOnce()) {
        let (mut work, waker) = (pin!(work), Waker::from(self.bell.clone()));
        self.bell.is_armed.store(true, SeqCst);
        if work.as_mut().poll(&mut Context::from_waker(&waker)).is_pending() {
            wait();
        }
        self.bell.is_armed.store(false, SeqCst);
    }
}

/// A descriptor that tasks can wait on, one to read and one to write. Readiness may be stale, so a call may still
/// find that it would block.
pub struct AsyncFd<T> {
    reactor: Rc<Reactor>,
    source: Rc<Source>,
    inner: T,
}

impl<T> AsyncFd<T> {
    pub fn get_ref(&self) -> &T {
        &self.inner
    }

    pub fn poll_readable(&self, context: &mut Context) -> Poll<io::Result<()>> {
        self.reactor.poll(&self.source, READ, context)
    }

    pub fn poll_writable(&self, context: &mut Context) -> Poll<io::Result<()>> {
        self.reactor.poll(&self.source, WRITE, context)
    }

    pub async fn readable(&self) -> io::Result<()> {
        future::poll_fn(|context| self.poll_readable(context)).await
    }
}

impl<T> Drop for AsyncFd<T> {
    fn drop(&mut self) {
        self.reactor.remove(&self.source);
    }
}

/// Takes the reactor's two descriptors now, for a caller that could not report a later failure.
pub fn start() -> io::Result<()> {
    super::state().reactor.epoll().map(drop)
}

/// Lets tasks wait on `inner`, whose blocking mode stays as it is.
pub fn watch<T: AsFd>(inner: T) -> io::Result<AsyncFd<T>> {
    let reactor = super::state().reactor.clone();
    Ok(AsyncFd { source: reactor.add(inner.as_fd().as_raw_fd())?, reactor, inner })
}

/// Lets a task rest. It needs no descriptor.
pub async fn pause(length: Duration) {
    let end = platform::uptime() + length;
    future::poll_fn(|context| {
        if platform::uptime() >= end {
            return Poll::Ready(());
        }
        super::state().reactor.paused.borrow_mut().push((end, context.waker().clone()));
        Poll::Pending
    })
    .await
}
