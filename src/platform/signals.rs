//! Signal dispositions, and delivery of signals through descriptors.

use super::{borrow_fd, cvt, descriptors, lock, output, terminal};
use rustix::event::{EventfdFlags, eventfd};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd};
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::{ffi::c_int, io, mem, ptr, sync::Mutex};

/// One subscription. Its descriptor is reused and never closed, so a handler on any thread can always write to it.
struct Slot {
    /// 0 while the slot is free.
    signal: AtomicI32,
    /// 0 until the slot is first used.
    fd: AtomicI32,
}

static SLOTS: [Slot; 512] = [const { Slot { signal: AtomicI32::new(0), fd: AtomicI32::new(0) } }; _];
/// Held while slots are claimed and released.
static CHANGING: Mutex<()> = Mutex::new(());

fn set_disposition(signal: c_int, handler: libc::sighandler_t) -> io::Result<()> {
    // SAFETY: a zeroed action is valid, and our handlers make only async-signal-safe calls.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_RESTART;
        cvt(libc::sigaction(signal, &action, ptr::null_mut())).map(drop)
    }
}

/// What a signal does while nothing listens for it.
fn usual_disposition(signal: c_int) -> libc::sighandler_t {
    match signal {
        libc::SIGPIPE | libc::SIGXFSZ | libc::SIGUSR1 => libc::SIG_IGN,
        libc::SIGINT | libc::SIGTERM | libc::SIGHUP | libc::SIGQUIT => end_process as *const () as _,
        libc::SIGUSR2 | libc::SIGALRM | libc::SIGXCPU => end_unless_init as *const () as _,
        libc::SIGILL | libc::SIGTRAP => report_trap as *const () as _,
        _ => libc::SIG_DFL,
    }
}

pub(super) fn init() {
    for signal in 1..32 {
        set_disposition(signal, usual_disposition(signal)).ok();
    }
    unblock_all();
}

/// An ignored signal would stay ignored in a program that `exec` starts, while a handled one gets its default back.
pub(super) fn prepare_for_exec() {
    for signal in (1..32).filter(|&signal| usual_disposition(signal) == libc::SIG_IGN) {
        // With no subscription, this handler does nothing; so it can stay if `exec` fails.
        set_disposition(signal, deliver as *const () as _).ok();
    }
}

/// Keeps handlers from running on this thread.
pub(super) fn block_all() {
    // SAFETY: the set is valid, and outlives both calls.
    unsafe {
        let mut all = mem::zeroed();
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, ptr::null_mut());
    }
}

fn unblock_all() {
    // SAFETY: a zeroed set is empty.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut()) };
}

extern "C" fn end_process(signal: c_int) {
    terminal::restore();
    set_disposition(signal, libc::SIG_DFL).ok();
    unblock_all();
    output::flush_with_timeout();
    // SAFETY: these calls are async-signal-safe.
    unsafe {
        // The kernel spares process 1 a signal's default effect.
        if libc::getpid() != 1 {
            libc::raise(signal);
        }
        libc::_exit(128 + signal)
    }
}

/// The default effect, which process 1 does not have, after queued output is written.
extern "C" fn end_unless_init(signal: c_int) {
    if std::process::id() != 1 {
        end_process(signal);
    }
}

/// In the static build a panic, or an allocation that the system refuses, is a trap.
extern "C" fn report_trap(signal: c_int) {
    output::flush_with_timeout();
    descriptors::write_blocking(2, b"\nFATAL ERROR: mote has run out of memory or hit a bug\n").ok();
    end_process(signal);
}

extern "C" fn deliver(signal: c_int) {
    // SAFETY: errno is this thread's own; the code that was interrupted must find it unchanged.
    let errno = unsafe { *libc::__errno_location() };
    for slot in SLOTS.iter().take_while(|slot| slot.fd.load(SeqCst) != 0) {
        if slot.signal.load(SeqCst) == signal {
            rustix::io::write(borrow_fd(slot.fd.load(SeqCst)), &1u64.to_ne_bytes()).ok();
        }
    }
    // SAFETY: as above.
    unsafe { *libc::__errno_location() = errno };
}

/// A descriptor that is readable while deliveries of one signal wait to be taken.
pub struct Subscription(&'static Slot);

impl Subscription {
    pub fn new(signal: c_int) -> io::Result<Self> {
        let _changing = lock(&CHANGING);
        let free = SLOTS.iter().find(|slot| slot.signal.load(SeqCst) == 0);
        let slot = free.ok_or(io::Error::from_raw_os_error(libc::EMFILE))?;
        if slot.fd.load(SeqCst) == 0 {
            let flags = EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK | EventfdFlags::SEMAPHORE;
            slot.fd.store(eventfd(0, flags)?.into_raw_fd(), SeqCst);
        }
        while slot.take() {}
        slot.signal.store(signal, SeqCst);
        set_disposition(signal, deliver as *const () as _).inspect_err(|_| slot.signal.store(0, SeqCst))?;
        Ok(Self(slot))
    }

    /// Takes one delivery, if any waits.
    pub fn take(&self) -> bool {
        self.0.take()
    }
}

impl Slot {
    fn take(&self) -> bool {
        rustix::io::read(borrow_fd(self.fd.load(SeqCst)), &mut [0; 8]).is_ok()
    }
}

impl AsFd for Subscription {
    fn as_fd(&self) -> BorrowedFd<'_> {
        borrow_fd(self.0.fd.load(SeqCst))
    }
}

/// With the last subscription to a signal, its usual effect returns.
impl Drop for Subscription {
    fn drop(&mut self) {
        let _changing = lock(&CHANGING);
        let signal = self.0.signal.swap(0, SeqCst);
        if SLOTS.iter().all(|slot| slot.signal.load(SeqCst) != signal) {
            set_disposition(signal, usual_disposition(signal)).ok();
        }
    }
}
