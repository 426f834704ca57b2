//! What a socket takes in: bytes, descriptors and connections.

use super::{Event, Handle, NEW_SOCKET, Outcome, Role, Socket, to_negative_errno};
use crate::bindings::prelude::*;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::{cell::OnceCell, cell::RefCell, collections::VecDeque, io::IoSliceMut, mem::MaybeUninit};

const READ_SIZE: usize = 64 * 1024;
/// How many reads or accepts one socket gets before the others have their turn.
const BURST: usize = 16;

pub fn init(exports: &Exports) {
    exports.function("setReading", |socket: Handle, on: bool| {
        socket.is_reading.set(on);
        if on { socket.0.stir() } else { socket.review_keep_alive() }
    });
    exports.function("hasInput", |fd: i32| retry_on_intr(|| poll_input(platform::borrow_fd(fd))) != Ok(false));
    exports.function("acceptFds", |socket: Handle| {
        socket.extras().received_fds.get_or_init(RefCell::default);
    });
    exports.function("takeFd", |socket: Handle| {
        socket.received_fds().and_then(|fds| fds.borrow_mut().pop_front()).map_or(-1, IntoRawFd::into_raw_fd)
    });
}

/// What all sockets of an engine share.
#[derive(Default)]
struct Intake {
    buffer: OnceCell<Bytes>,
    onread: OnceCell<Key>,
}

impl Intake {
    fn buffer(&self) -> Result<&Bytes> {
        if let Some(bytes) = self.buffer.get() {
            return Ok(bytes);
        }
        let bytes = Bytes::from_js(&ctx(), Buffer(vec![0; READ_SIZE]).into_js(&ctx())?)?;
        Ok(self.buffer.get_or_init(|| bytes))
    }

    fn hand_over(&self, target: ValueRef, length: usize) -> Result<Value> {
        let onread = target.property(Key::kept_in(&self.onread, "onread")?)?;
        ValueRef::from(&onread).call(target, &[(length as i32).into(), self.buffer()?.borrow()])
    }
}

/// Whether a read would return at once, with data, the end of input or an error.
fn poll_input(fd: BorrowedFd) -> Outcome<bool> {
    poll(&mut [PollFd::new(&fd, PollFlags::IN)], Some(&Timespec::default())).map(|count| count > 0)
}

fn receive_with_fds(fd: &OwnedFd, room: &mut [u8], fds: &mut VecDeque<OwnedFd>) -> Outcome<usize> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(16))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
    let received = net::recvmsg(fd, &mut [IoSliceMut::new(room)], &mut control, flags)?;
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            fds.extend(rights);
        }
    }
    Ok(received.bytes)
}

impl Socket {
    fn received_fds(&self) -> Option<&RefCell<VecDeque<OwnedFd>>> {
        self.extras.get()?.received_fds.get()
    }

    fn read_once(&self, room: &mut [u8]) -> Outcome<usize> {
        let fd = self.fd()?;
        if let Some(fds) = self.received_fds() {
            return receive_with_fds(&fd, room, &mut fds.borrow_mut());
        }
        if self.is_socket() {
            return Ok(net::recv(&fd, room, RecvFlags::DONTWAIT)?.0);
        }
        // Other processes share a pipe's or a terminal's flags, so it is left blocking and asked first.
        if !poll_input(fd.as_fd())? {
            return Err(Errno::AGAIN);
        }
        rustix::io::read(&fd, room)
    }

    /// Reads until a read comes short: another would only find nothing.
    pub(super) fn read(&self) {
        let intake = engine::local::<Intake>();
        let Ok(mut buffer) = intake.buffer().cloned().map_err(Error::into_value) else {
            return self.end_input(Err(Errno::NOBUFS));
        };
        for _ in 0..BURST {
            let length = match retry_on_intr(|| self.read_once(&mut buffer)) {
                Err(Errno::AGAIN) => break,
                Ok(length @ 1..) => length,
                outcome => return self.end_input(outcome.map(drop)),
            };
            let Some(audience) = self.audience.borrow().clone() else { break };
            audience.on_event.within_context(|| intake.hand_over((&audience.target).into(), length));
            if length < READ_SIZE || !self.is_reading.get() {
                break;
            }
        }
    }

    pub(super) fn end_input(&self, outcome: Outcome) {
        self.is_reading.set(false);
        self.review_keep_alive();
        self.tell(Event::Ended, to_negative_errno(outcome));
        // A child's pipes thus finish before its exit is reported, as in Node.
        self.complete_shutdown();
    }

    /// Fails if trying again at once would be no use.
    pub(super) fn accept(&self) -> Outcome {
        for _ in 0..BURST {
            if self.role.get() != Role::Listening {
                break;
            }
            let client = net::accept_with(self.fd()?, NEW_SOCKET);
            match client {
                Ok(client) => self.tell(Event::Accepted, Native::new(Self::new(Some(client), self.kind.get()))),
                Err(Errno::AGAIN) => break,
                Err(Errno::CONNABORTED | Errno::INTR | Errno::PROTO) => {}
                Err(errno) => return Err(errno),
            }
        }
        Ok(())
    }
}
