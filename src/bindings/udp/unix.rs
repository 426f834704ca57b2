//! Datagram sockets of the Unix domain. A path that starts with a NUL is an abstract address.

use super::{Handle, Outcome, count, start_receiving};
use crate::bindings::prelude::*;
use platform::{address::parse_unix, errno, to_negative_errno};
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{self, AddressFamily, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketAddrAny};
use rustix::net::{SocketAddrUnix, SocketFlags, SocketType, UCred};
use rustix::process::{Pid, getgid, getuid};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::{io::IoSlice, mem::MaybeUninit};

pub fn init(exports: &Exports) {
    exports.function("openUnix", open);
    exports.function("bindUnix", |udp: Handle, path: Text| {
        to_negative_errno(udp.with(|fd| net::bind(fd, &parse_unix(&path)?)))
    });
    exports.function("connectUnix", |udp: Handle, path: Text| {
        to_negative_errno(udp.with(|fd| net::connect(fd, &parse_unix(&path)?)))
    });
    exports.function("sendUnix", |udp: Handle, bytes: Bytes, path: Text| {
        count(udp.with(|fd| net::sendto(fd, &bytes, SendFlags::empty(), &parse_unix(&path)?)))
    });
    exports.function("sendNotification", |path: Text, state: Text, pid: i32| {
        to_negative_errno(send_notification(&path, state.as_bytes(), pid))
    });
    exports
        .function("sendJournalEntry", |path: Text, entry: Bytes| to_negative_errno(send_journal_entry(&path, &entry)));
}

/// `None` for a socket that is not bound.
fn format_address(address: SocketAddrAny) -> Option<String> {
    let address = SocketAddrUnix::try_from(address).ok()?;
    let bytes = match address.abstract_name() {
        Some(name) => &[b"\0", name].concat(),
        // rustix includes the terminator of a 107-byte path.
        None => address.path_bytes()?.split(|&byte| byte == 0).next()?,
    };
    Some(String::from_utf8_lossy(bytes).into_owned())
}

fn create_socket() -> Outcome<OwnedFd> {
    net::socket_with(AddressFamily::UNIX, SocketType::DGRAM, SocketFlags::CLOEXEC, None)
}

/// Gives `udp` a descriptor and starts to receive.
fn open(udp: Handle, on_message: Callback) -> i32 {
    fn deliver(on_message: &Callback, bytes: Vec<u8>, sender: Option<SocketAddrAny>) -> Outcome {
        on_message.call((Buffer(bytes), sender.and_then(format_address)));
        Ok(())
    }
    // Only the sender's buffer size limits the length of a Unix datagram.
    let get_capacity = |fd: &OwnedFd| Ok((rustix::io::ioctl_fionread(fd)? as usize).max(super::MAX_DATAGRAM));
    to_negative_errno(create_socket().and_then(|fd| udp.install(fd)).map(|()| {
        start_receiving(&udp, on_message, get_capacity, deliver);
    }))
}

/// Sends from a temporary socket, and blocks while the receiver's queue is full.
fn send_blocking(path: &str, bytes: &[u8], ancillary: Option<SendAncillaryMessage>) -> Outcome {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmCredentials(1))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    ancillary.map(|message| control.push(message));
    let (socket, address, slices) = (create_socket()?, parse_unix(path)?, [IoSlice::new(bytes)]);
    retry_on_intr(|| net::sendmsg_addr(&socket, &address, &slices, &mut control, SendFlags::NOSIGNAL)).map(drop)
}

/// A positive `pid` is given as the sender if this process has the privilege for that.
fn send_notification(path: &str, state: &[u8], pid: i32) -> Outcome {
    let credentials = Pid::from_raw(pid.max(0)).map(|pid| UCred { pid, uid: getuid(), gid: getgid() });
    match send_blocking(path, state, credentials.map(SendAncillaryMessage::ScmCredentials)) {
        Err(Errno::PERM | Errno::SRCH) => send_blocking(path, state, None),
        outcome => outcome,
    }
}

/// The journal takes an entry that exceeds the datagram size as a sealed memory file.
fn send_journal_entry(path: &str, entry: &[u8]) -> Outcome {
    match send_blocking(path, entry, None) {
        Err(Errno::MSGSIZE | Errno::NOBUFS) => {}
        outcome => return outcome,
    }
    let file = memfd_create(c"journal-entry", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
    platform::write_all(file.as_raw_fd(), entry).map_err(errno)?;
    fcntl_add_seals(&file, SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE)?;
    send_blocking(path, &[], Some(SendAncillaryMessage::ScmRights(&[file.as_fd()])))
}
