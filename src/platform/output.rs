//! Standard output and error on a pipe or a stream socket, whose reader may stall.
//!
//! Other processes share the open file description, so its flags stay as they are and each call is non-blocking by
//! itself. What a stalled reader does not take goes into a private pipe, from which a thread forwards it. That thread
//! makes progress while JavaScript is busy or blocked, and takes no lock until it has written everything, so a signal
//! handler can wait for it.

use super::descriptors::{borrow_fd, get_identity, write_blocking};
use super::{errno, lock, signals, spawn_thread, terminal};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::FileType;
use rustix::io::{Errno, ReadWriteFlags};
use rustix::net::{SendFlags, SocketType, sockopt::socket_type};
use rustix::pipe::{PIPE_BUF, PipeFlags};
use smol::channel::{Receiver, bounded};
use std::io::{self, IoSlice};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// The capacity of a queue. A write past it blocks.
const QUEUE_BYTES: usize = 1 << 20;
/// A reader that makes room within this time is keeping up, and waiting for it is cheaper than a queue.
const STALL_TIMEOUT: Timespec = Timespec { tv_sec: 0, tv_nsec: 2_000_000 };
/// How long a fatal signal waits for a reader that takes nothing.
const SIGNAL_TIMEOUT_MILLISECONDS: u32 = 1000;

/// The output that waits for one pipe or socket. It exists only while it has some.
pub struct Queue {
    /// Of the destination. Standard output and error share a queue if they share that.
    identity: (u64, u64),
    input: OwnedFd,
    byte_count: AtomicUsize,
    /// The error number with which forwarding failed, or 0.
    errno: AtomicI32,
    /// Closed when the queue is empty.
    drained: Receiver<()>,
}

static QUEUES: Mutex<Vec<Arc<Queue>>> = Mutex::new(Vec::new());
/// The sum of every queue's `byte_count`.
static QUEUED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// Writes all of `bytes` to `fd`, and returns whether some of them wait in a queue.
pub fn write(fd: RawFd, mut bytes: &[u8]) -> io::Result<bool> {
    let file_type = terminal::get_initial_type(fd).filter(|_| fd > 0);
    let Some(file_type @ (FileType::Fifo | FileType::Socket)) = file_type else {
        return super::write_all(fd, bytes).map(|()| false);
    };
    if QUEUED_BYTES.load(SeqCst) > 0 && enqueue(fd, bytes, false)? {
        return Ok(true);
    }
    let mut has_waited = false;
    while !bytes.is_empty() {
        match try_write(borrow_fd(fd), file_type, bytes) {
            Ok(count) => (bytes, has_waited) = (&bytes[count..], false),
            Err(Errno::INTR) => {}
            Err(Errno::AGAIN) if !has_waited && is_writable(borrow_fd(fd), &STALL_TIMEOUT) => has_waited = true,
            Err(Errno::AGAIN) if enqueue(fd, bytes, true)? => return Ok(true),
            // No queue could be created, or the program has put another kind of file at this number.
            Err(Errno::AGAIN | Errno::NOTSOCK) => return write_blocking(fd, bytes).map(|()| false),
            Err(errno) => return Err(errno.into()),
        }
    }
    Ok(false)
}

/// Also true if a write would fail at once.
fn is_writable(fd: BorrowedFd, timeout: &Timespec) -> bool {
    poll(&mut [PollFd::new(&fd, PollFlags::OUT)], Some(timeout)) == Ok(1)
}

fn try_write(fd: BorrowedFd, file_type: FileType, bytes: &[u8]) -> rustix::io::Result<usize> {
    // Named pipes lack the flag, and so do all pipes before Linux 6.4.
    static SUPPORTS_NOWAIT: AtomicBool = AtomicBool::new(true);
    if file_type == FileType::Socket {
        return rustix::net::send(fd, bytes, SendFlags::DONTWAIT);
    }
    if SUPPORTS_NOWAIT.load(SeqCst) {
        match rustix::io::pwritev2(fd, &[IoSlice::new(bytes)], u64::MAX, ReadWriteFlags::NOWAIT) {
            Err(Errno::OPNOTSUPP | Errno::NOSYS | Errno::INVAL | Errno::PERM) => SUPPORTS_NOWAIT.store(false, SeqCst),
            result => return result,
        }
    }
    if !is_writable(fd, &Timespec::default()) {
        return Err(Errno::AGAIN);
    }
    // A writable pipe has room for this much.
    rustix::io::write(fd, &bytes[..bytes.len().min(PIPE_BUF)])
}

/// Appends `bytes` to the queue of `fd`, which `may_create` allows to be new. Returns false if there is no queue.
#[cold]
fn enqueue(fd: RawFd, bytes: &[u8], may_create: bool) -> io::Result<bool> {
    let identity = get_identity(fd)?;
    let mut queues = lock(&QUEUES);
    let existing = queues.iter().find(|queue| queue.identity == identity).cloned();
    let create = || Queue::start(borrow_fd(fd), identity).inspect(|queue| queues.push(queue.clone()));
    let Some(queue) = existing.or_else(|| may_create.then(create)?) else { return Ok(false) };
    queue.get_result()?;
    queue.byte_count.fetch_add(bytes.len(), SeqCst);
    QUEUED_BYTES.fetch_add(bytes.len(), SeqCst);
    drop(queues);
    write_blocking(queue.input.as_raw_fd(), bytes).map(|()| true)
}

impl Queue {
    fn start(fd: BorrowedFd, identity: (u64, u64)) -> Option<Arc<Self>> {
        // A queue would merge datagrams.
        if socket_type(fd).is_ok_and(|socket_type| socket_type != SocketType::STREAM) {
            return None;
        }
        // A duplicate, because the program may close `fd` while output is queued.
        let destination = rustix::io::fcntl_dupfd_cloexec(fd, 3).ok()?;
        let (source, input) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC).ok()?;
        rustix::pipe::fcntl_setpipe_size(&input, QUEUE_BYTES).ok();
        let (sender, drained) = bounded(1);
        let queue = Arc::new(Self { identity, input, byte_count: 0.into(), errno: 0.into(), drained });
        let forwarded_queue = queue.clone();
        let body = move || {
            signals::block_all();
            forwarded_queue.forward(source, destination);
            drop(sender);
        };
        spawn_thread(Box::new(body)).ok().map(|()| queue)
    }

    /// Copies from `source` to `destination` until the queue is empty. After a failure it discards the rest.
    fn forward(&self, source: OwnedFd, destination: OwnedFd) {
        let (mut buffer, mut length) = ([0; PIPE_BUF], 0);
        loop {
            length += rustix::io::read(&source, &mut buffer[length..]).unwrap_or(0);
            // Writes of this size are atomic. Ending them at a newline keeps other processes' output out of a line.
            let has_more = self.byte_count.load(SeqCst) > length;
            let count = memchr::memrchr(b'\n', &buffer[..length]).filter(|_| has_more).map_or(length, |end| end + 1);
            if self.errno.load(SeqCst) == 0
                && let Err(error) = write_blocking(destination.as_raw_fd(), &buffer[..count])
            {
                self.errno.store(errno(error).raw_os_error(), SeqCst);
            }
            buffer.copy_within(count..length, 0);
            length -= count;
            QUEUED_BYTES.fetch_sub(count, SeqCst);
            if self.byte_count.fetch_sub(count, SeqCst) == count {
                let mut queues = lock(&QUEUES);
                if self.byte_count.load(SeqCst) == 0 {
                    return queues.retain(|queue| !std::ptr::eq(&**queue, self));
                }
            }
        }
    }

    pub fn get_byte_count(&self) -> usize {
        self.byte_count.load(SeqCst)
    }

    fn get_result(&self) -> io::Result<()> {
        match self.errno.load(SeqCst) {
            0 => Ok(()),
            errno => Err(io::Error::from_raw_os_error(errno)),
        }
    }

    /// Waits until the queue is empty, and returns whether all of it was written.
    pub async fn wait_until_drained(&self) -> io::Result<()> {
        self.drained.recv().await.ok();
        self.get_result()
    }
}

/// The queue for the pipe or socket that `fd` refers to, if output waits for it.
pub fn find_queue(fd: RawFd) -> Option<Arc<Queue>> {
    if QUEUED_BYTES.load(SeqCst) == 0 {
        return None;
    }
    let identity = get_identity(fd).ok()?;
    lock(&QUEUES).iter().find(|queue| queue.identity == identity).cloned()
}

/// Blocks until the output that is queued for `fd` is written. Call it before anything else writes to `fd`.
pub fn flush(fd: RawFd) {
    if let Some(queue) = find_queue(fd) {
        queue.drained.recv_blocking().ok();
    }
}

/// Blocks until all queued output is written, before the process ends or is replaced.
pub(super) fn flush_all() {
    while QUEUED_BYTES.load(SeqCst) > 0 {
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub(super) fn has_queued_bytes() -> bool {
    QUEUED_BYTES.load(SeqCst) > 0
}

/// As `flush_all`, but gives up on a reader that takes nothing. A signal handler may call it.
pub fn flush_with_timeout() {
    let (mut lowest_count, mut stalled_milliseconds) = (usize::MAX, 0);
    while stalled_milliseconds < SIGNAL_TIMEOUT_MILLISECONDS {
        match QUEUED_BYTES.load(SeqCst) {
            0 => return,
            count if count < lowest_count => (lowest_count, stalled_milliseconds) = (count, 0),
            _ => stalled_milliseconds += 5,
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}
