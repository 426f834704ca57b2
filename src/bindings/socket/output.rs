//! Writing: at once as far as the system takes it, and the rest from a queue.

use super::{Event, Handle, Outcome, Socket, to_negative_errno};
use crate::bindings::prelude::*;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{self, SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use std::os::fd::{AsFd, OwnedFd, RawFd};
use std::{collections::VecDeque, io::IoSlice, mem::MaybeUninit, rc::Rc};

/// The most slices that Linux takes in one call.
const MAX_SLICES: usize = 1024;

pub fn init(exports: &Exports) {
    exports.raw_function("write", write);
    exports.function("writev", writev);
    exports.function("writeWithFd", write_with_fd);
    exports.function("setBlocking", |socket: Handle, on: bool| socket.is_blocking.set(on));
    exports.function("bytesWritten", |socket: Handle| socket.output.borrow().accepted as f64);
    exports.function("writeQueueSize", |socket: Handle| socket.output.borrow().size());
    exports.function("getWriteStatus", |socket: Handle| {
        to_negative_errno(socket.output.borrow().failure.map_or(Ok(()), Err))
    });
}

/// Bytes to write, left where they are if possible.
enum Data {
    View(Bytes),
    /// A string whose code units are the bytes.
    Narrow(JsString),
    Converted(Vec<u8>),
}

impl Data {
    fn new(value: Value, latin1: bool) -> Result<Self> {
        if value.is_object() {
            return Ok(Self::View(Bytes::from_js(&ctx(), value)?));
        }
        let string = JsString::from_js(&ctx(), value)?;
        Ok(match string.units() {
            Units::Latin1(units) if latin1 || units.is_ascii() => Self::Narrow(string),
            Units::Utf16(units) if latin1 => Self::Converted(units.iter().map(|&unit| unit as u8).collect()),
            _ => Self::Converted(string.to_utf8().into_owned().into_bytes()),
        })
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::View(bytes) => bytes,
            Self::Narrow(string) => match string.units() {
                Units::Latin1(units) => units,
                Units::Utf16(_) => &[],
            },
            Self::Converted(bytes) => bytes,
        }
    }
}

struct Chunk {
    data: Data,
    /// A descriptor that goes with the first byte.
    passenger: Option<OwnedFd>,
}

#[derive(Default)]
pub(super) struct Queue {
    chunks: VecDeque<Chunk>,
    /// How much of the first chunk is written.
    offset: usize,
    accepted: u64,
    written: u64,
    /// Why the queued write has failed, until that is reported.
    failure: Option<Errno>,
}

impl Queue {
    pub(super) fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Also frees the memory, which an idle socket should not hold.
    pub(super) fn clear(&mut self) {
        *self = Self { accepted: self.accepted, written: self.accepted, ..Self::default() };
    }

    fn size(&self) -> f64 {
        if self.is_empty() { 0.0 } else { self.accepted.saturating_sub(self.written).max(1) as f64 }
    }

    fn push(&mut self, data: Data, passenger: Option<OwnedFd>) {
        self.accepted += data.bytes().len() as u64;
        self.chunks.push_back(Chunk { data, passenger });
    }

    /// Makes one system call, and returns whether it took all that it was offered.
    fn write_some(&mut self, socket: &Socket) -> Outcome<bool> {
        let batch = self.chunks.iter().enumerate().take(MAX_SLICES);
        let batch = batch.take_while(|(index, chunk)| *index == 0 || chunk.passenger.is_none());
        // A view's buffer may have shrunk since it was queued.
        let unwritten = |index, bytes: &[u8]| if index == 0 { self.offset.min(bytes.len()) } else { 0 };
        let slices =
            batch.map(|(index, chunk)| IoSlice::new(&chunk.data.bytes()[unwritten(index, chunk.data.bytes())..]));
        let slices: Vec<_> = slices.collect();
        let mut left = socket.send(&slices, self.chunks[0].passenger.as_ref())?;
        self.written += left as u64;
        let whole =
            slices.iter().take_while(|slice| left.checked_sub(slice.len()).inspect(|&rest| left = rest).is_some());
        let (whole, offered) = (whole.count(), slices.len());
        self.chunks[0].passenger = None;
        self.chunks.drain(..whole);
        self.offset = if whole == 0 { self.offset + left } else { left };
        Ok(whole == offered)
    }
}

impl Socket {
    fn send(&self, slices: &[IoSlice], passenger: Option<&OwnedFd>) -> Outcome<usize> {
        const FLAGS: SendFlags = SendFlags::DONTWAIT.union(SendFlags::NOSIGNAL);
        let fd = self.fd()?;
        if !self.is_socket() {
            // A pipe has no flag for one call, and another process may have changed its mode.
            if !self.is_blocking.get() {
                rustix::io::ioctl_fionbio(&fd, true)?;
            }
            return retry_on_intr(|| rustix::io::writev(&fd, slices));
        }
        if let ([slice], None) = (slices, passenger) {
            return retry_on_intr(|| net::send(&fd, slice, FLAGS));
        }
        let passengers = passenger.map(AsFd::as_fd);
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if passenger.is_some() {
            control.push(SendAncillaryMessage::ScmRights(passengers.as_slice()));
        }
        retry_on_intr(|| net::sendmsg(&fd, slices, &mut control, FLAGS))
    }

    /// Writes until the system is full, and returns whether the queue is then empty.
    fn write_queue(&self) -> Outcome<bool> {
        let mut queue = self.output.borrow_mut();
        while !queue.is_empty() {
            match queue.write_some(self) {
                Ok(true) => {}
                Ok(false) | Err(Errno::AGAIN) if self.is_blocking.get() => self.wait_for_room()?,
                Ok(false) | Err(Errno::AGAIN) => return Ok(false),
                Err(errno) => return Err(errno),
            }
        }
        Ok(true)
    }

    fn wait_for_room(&self) -> Outcome {
        let fd = self.fd()?;
        retry_on_intr(|| poll(&mut [PollFd::new(&fd, PollFlags::OUT)], None)).map(drop)
    }

    /// Answers a write whose chunks are now in the queue. With earlier ones ahead of them, they only wait.
    fn submit(self: &Rc<Self>, was_idle: bool) -> f64 {
        match if was_idle { self.write_queue() } else { Ok(false) } {
            Ok(false) => {
                self.stir();
                self.output.borrow().size()
            }
            // As in Node, a write that fails after its first bytes does so asynchronously.
            Err(errno) if self.output.borrow().offset > 0 && !self.is_blocking.get() => {
                self.output.borrow_mut().failure = Some(errno);
                self.schedule_task(move |socket| socket.finish_writing(Err(errno)));
                self.output.borrow().size()
            }
            outcome => {
                self.output.borrow_mut().clear();
                to_negative_errno(outcome.map(drop)).into()
            }
        }
    }

    pub(super) fn flush(&self) {
        if self.output.borrow().is_empty() {
            return;
        }
        match self.write_queue() {
            Ok(false) => {}
            outcome => self.finish_writing(outcome.map(drop)),
        }
    }

    pub(super) fn finish_writing(&self, outcome: Outcome) {
        self.output.borrow_mut().clear();
        self.review_keep_alive();
        self.tell(Event::Drained, to_negative_errno(outcome));
    }

    /// Most writes go at once, and never need the queue's memory. Returns the answer if nothing is left to queue.
    fn write_at_once(&self, bytes: &[u8]) -> Option<i32> {
        let mut queue = self.output.borrow_mut();
        if !queue.is_empty() {
            return None;
        }
        let sent = match self.send(&[IoSlice::new(bytes)], None) {
            Ok(sent) => sent,
            Err(Errno::AGAIN) => 0,
            Err(errno) => {
                queue.accepted += bytes.len() as u64;
                queue.clear();
                return Some(to_negative_errno(Err(errno)));
            }
        };
        queue.written += sent as u64;
        if sent < bytes.len() {
            queue.offset = sent;
            return None;
        }
        queue.accepted += sent as u64;
        Some(0)
    }

    fn enqueue(self: &Rc<Self>, data: Data, passenger: Option<OwnedFd>) -> f64 {
        let was_idle = self.output.borrow().is_empty();
        self.output.borrow_mut().push(data, passenger);
        self.submit(was_idle)
    }
}

fn write(arguments: Arguments) -> Result<Value> {
    let socket: Handle = arguments.get(0)?;
    let convert = || Data::new(arguments.get(1)?, arguments.borrow(2).is_true());
    // ASCII is its own UTF-8, so unless some of it must wait, it is only looked at.
    let (answer, data) = match arguments.borrow(1).latin1().filter(|units| units.is_ascii()) {
        Some(ascii) => (socket.write_at_once(ascii), None),
        None => convert().map(|data| (socket.write_at_once(data.bytes()), Some(data)))?,
    };
    match answer {
        Some(answer) => Ok(Value::new_int(ctx(), answer)),
        None => engine::to_value(socket.0.enqueue(data.map_or_else(convert, Ok)?, None)),
    }
}

fn write_with_fd(socket: Handle, data: Value, fd: RawFd) -> Result<f64> {
    Ok(match rustix::io::fcntl_dupfd_cloexec(platform::borrow_fd(fd), 3) {
        Ok(passenger) => socket.0.enqueue(Data::new(data, false)?, Some(passenger)),
        Err(errno) => to_negative_errno(Err(errno)).into(),
    })
}

fn writev(socket: Handle, chunks: Array) -> Result<f64> {
    let convert = |at| Data::new(chunks.get(at)?, chunks.get::<Value>(at + 1)?.as_bool() == Some(true));
    let all = (0..chunks.len()).step_by(2).map(convert).collect::<Result<Vec<_>>>()?;
    let was_idle = socket.output.borrow().is_empty();
    all.into_iter().for_each(|data| socket.output.borrow_mut().push(data, None));
    Ok(socket.0.submit(was_idle))
}
