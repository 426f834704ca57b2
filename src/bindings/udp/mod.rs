//! UDP sockets. Calls answer with a negative errno for failure; `builtins/types/udp.d.ts` has the contract.

#[cfg(feature = "hardware")]
mod unix;

use crate::bindings::prelude::*;
use event_loop::reactor::AsyncFd;
use platform::{address, errno, to_negative_errno};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, SocketAddrAny, SocketFlags, SocketType, sockopt};
use smol::future;
use std::cell::{Cell, RefCell};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::task::{Context, Poll};
use std::{io, rc::Rc};

const MAX_DATAGRAM: usize = 64 * 1024;
/// How many datagrams one socket delivers before the others have their turn.
const BURST: usize = 32;

pub fn init(exports: &Exports) {
    exports.function("create", |is_ipv6: bool| Native::new(Udp::new(is_ipv6)));
    exports.function("adopt", |udp: Handle, fd: RawFd| to_negative_errno(udp.adopt(fd)));
    exports.function("fd", |udp: Handle| udp.with(|fd| Ok(fd.as_raw_fd())).unwrap_or(-1));
    exports.function("bind", bind);
    exports.function("connect", |udp: Handle, text: Text, port: u16| {
        to_negative_errno(udp.with(|fd| net::connect(fd, &address::parse(&text, port)?)))
    });
    exports.function("disconnect", |udp: Handle| to_negative_errno(udp.with(|fd| net::connect_unspec(fd))));
    exports.function("name", name);
    exports.function("send", send);
    exports.function("whenWritable", when_writable);
    exports.function("receive", |udp: Handle, callback: Callback| {
        start_receiving(&udp, callback, |_| Ok(MAX_DATAGRAM), deliver);
    });
    exports.function("setReferenced", |udp: Handle, on: bool| udp.keep_alive.set(on));
    exports.function("close", |udp: Handle| {
        udp.receiver.take();
        udp.sender.take();
        udp.socket.take();
        udp.keep_alive.set(false);
    });
    exports.function("set", |udp: Handle, option: Text, value: i32| {
        to_negative_errno(udp.with(|fd| udp.set(fd, &option, value)))
    });
    exports.function("bufferSize", buffer_size);
    exports.function("setMulticastInterface", |udp: Handle, text: Text| {
        to_negative_errno(udp.with(|fd| set_interface(fd, &text)))
    });
    exports.function(
        "membership",
        |udp: Handle, join: bool, group: Text, interface: Option<Text>, source: Option<Text>| {
            to_negative_errno(
                udp.open().and_then(|()| {
                    udp.with(|fd| membership(fd, join, &group, interface.as_deref(), source.as_deref()))
                }),
            )
        },
    );
    #[cfg(feature = "hardware")]
    unix::init(exports);
}

type Handle = Native<Udp>;
type Outcome<T = ()> = rustix::io::Result<T>;

fn count(outcome: Outcome<usize>) -> i32 {
    outcome.map_or_else(|errno| to_negative_errno(Err(errno)), |count| count as i32)
}

struct Udp {
    is_ipv6: bool,
    socket: RefCell<Option<AsyncFd<OwnedFd>>>,
    receiver: Cell<Option<Task<()>>>,
    sender: Cell<Option<Task<()>>>,
    keep_alive: KeepAlive,
}

impl Udp {
    fn new(is_ipv6: bool) -> Self {
        let keep_alive = KeepAlive::unreferenced();
        Self { is_ipv6, socket: RefCell::default(), receiver: Cell::default(), sender: Cell::default(), keep_alive }
    }

    fn with<T>(&self, body: impl FnOnce(&OwnedFd) -> Outcome<T>) -> Outcome<T> {
        body(self.socket.borrow().as_ref().ok_or(Errno::BADF)?.get_ref())
    }

    fn install(&self, fd: OwnedFd) -> Outcome {
        rustix::io::ioctl_fionbio(&fd, true)?;
        self.socket.replace(Some(event_loop::reactor::watch(fd).map_err(errno)?));
        Ok(())
    }

    fn open(&self) -> Outcome {
        if self.socket.borrow().is_some() {
            return Ok(());
        }
        let family = if self.is_ipv6 { AddressFamily::INET6 } else { AddressFamily::INET };
        self.install(net::socket_with(family, SocketType::DGRAM, SocketFlags::CLOEXEC, None)?)
    }

    fn adopt(&self, fd: RawFd) -> Outcome {
        self.install(rustix::io::fcntl_dupfd_cloexec(platform::borrow_fd(fd), 3)?)
    }

    async fn until(&self, poll: fn(&AsyncFd<OwnedFd>, &mut Context) -> Poll<io::Result<()>>) -> Outcome {
        let poll = |context: &mut Context| match &*self.socket.borrow() {
            Some(socket) => poll(socket, context).map_err(errno),
            None => Poll::Ready(Err(Errno::BADF)),
        };
        future::poll_fn(poll).await
    }

    fn set(&self, fd: &OwnedFd, option: &str, value: i32) -> Outcome {
        let hops = |least| u8::try_from(value).ok().filter(|&hops| hops >= least).ok_or(Errno::INVAL);
        match (option, self.is_ipv6) {
            ("setBroadcast", _) => sockopt::set_socket_broadcast(fd, value != 0),
            ("setTTL", false) => sockopt::set_ip_ttl(fd, hops(1)?.into()),
            ("setTTL", true) => sockopt::set_ipv6_unicast_hops(fd, Some(hops(1)?)),
            ("setMulticastTTL", false) => sockopt::set_ip_multicast_ttl(fd, hops(0)?.into()),
            ("setMulticastTTL", true) => {
                set_raw(fd, libc::IPPROTO_IPV6, libc::IPV6_MULTICAST_HOPS, &i32::from(hops(0)?))
            }
            ("setMulticastLoopback", false) => sockopt::set_ip_multicast_loop(fd, value != 0),
            ("setMulticastLoopback", true) => sockopt::set_ipv6_multicast_loop(fd, value != 0),
            _ => Err(Errno::INVAL),
        }
    }
}

/// For the options that rustix lacks.
fn set_raw<T>(fd: &OwnedFd, level: i32, option: i32, value: &T) -> Outcome {
    // SAFETY: the kernel reads `size_of::<T>()` bytes of `value`.
    let result = unsafe {
        libc::setsockopt(fd.as_raw_fd(), level, option, std::ptr::from_ref(value).cast(), size_of::<T>() as _)
    };
    platform::cvt(result).map(drop).map_err(errno)
}

fn bind(udp: Handle, text: Text, port: u16, reuse_address: bool, reuse_port: bool, ipv6_only: bool) -> i32 {
    let bind = |fd: &OwnedFd| {
        sockopt::set_socket_reuseaddr(fd, reuse_address)?;
        if reuse_port {
            sockopt::set_socket_reuseport(fd, true)?;
        }
        if ipv6_only {
            sockopt::set_ipv6_v6only(fd, true)?;
        }
        let address = address::parse(&text, port)?;
        if address.is_ipv6() == udp.is_ipv6 { net::bind(fd, &address) } else { Err(Errno::INVAL) }
    };
    to_negative_errno(udp.open().and_then(|()| udp.with(bind)))
}

fn name(udp: Handle, of_peer: bool) -> Result<Value> {
    let lookup =
        |fd: &OwnedFd| if of_peer { net::getpeername(fd)?.ok_or(Errno::NOTCONN) } else { net::getsockname(fd) };
    match udp.with(lookup).and_then(SocketAddr::try_from) {
        Ok(name) => {
            let (address, family) = address::describe(name);
            Ok(object! { "address": address, "family": family, "port": name.port() }?.into_value())
        }
        Err(errno) => Ok(to_negative_errno(Err(errno)).into_js(&ctx())?),
    }
}

fn send(udp: Handle, bytes: Bytes, text: Option<Text>, port: Option<u16>) -> i32 {
    let send = |fd: &OwnedFd| match text.as_deref().zip(port) {
        Some((text, port)) => net::sendto(fd, &bytes, SendFlags::empty(), &address::parse(text, port)?),
        None => net::send(fd, &bytes, SendFlags::empty()),
    };
    count(retry_on_intr(|| udp.with(send)))
}

fn when_writable(udp: Handle, callback: Callback) {
    let (socket, keep_alive) = (udp.0.clone(), KeepAlive::new());
    udp.sender.set(Some(event_loop::spawn(async move {
        // A failure shows in the next `send`.
        socket.until(AsyncFd::poll_writable).await.ok();
        drop(keep_alive);
        callback.call(());
    })));
}

/// Returns a buffer size that holds the socket's next datagram.
type GetCapacity = fn(&OwnedFd) -> Outcome<usize>;
/// Calls the callback with a datagram and its sender's address.
type Deliver = fn(&Callback, Vec<u8>, Option<SocketAddrAny>) -> Outcome;

fn start_receiving(udp: &Handle, callback: Callback, get_capacity: GetCapacity, deliver: Deliver) {
    udp.receiver.set(Some(event_loop::spawn(receive(udp.0.clone(), callback, get_capacity, deliver))));
    udp.keep_alive.set(true);
}

fn deliver(callback: &Callback, bytes: Vec<u8>, sender: Option<SocketAddrAny>) -> Outcome {
    let sender = SocketAddr::try_from(sender.ok_or(Errno::INVAL)?)?;
    let (address, family) = address::describe(sender);
    callback.call((Buffer(bytes), address, family, sender.port()));
    Ok(())
}

async fn receive(udp: Rc<Udp>, callback: Callback, get_capacity: GetCapacity, deliver: Deliver) {
    #[derive(Default)]
    struct Room(RefCell<Vec<u8>>);

    let receive_one = |fd: &OwnedFd| {
        let room = engine::local::<Room>();
        let mut room = room.0.borrow_mut();
        room.clear();
        room.reserve(get_capacity(fd)?);
        let (_, _, sender) = net::recvfrom(fd, rustix::buffer::spare_capacity(&mut room), RecvFlags::empty())?;
        Ok((room.to_vec(), sender))
    };
    while udp.until(AsyncFd::poll_readable).await.is_ok() {
        for _ in 0..BURST {
            match udp.with(receive_one).and_then(|(bytes, sender)| deliver(&callback, bytes, sender)) {
                Ok(()) => {}
                Err(Errno::AGAIN | Errno::INTR | Errno::BADF) => break,
                Err(errno) => drop(callback.call((to_negative_errno(Err(errno)),))),
            }
        }
    }
}

fn buffer_size(udp: Handle, of_input: bool, size: Option<f64>) -> i32 {
    count(udp.with(|fd| match (of_input, size) {
        (_, Some(size)) if size > f64::from(i32::MAX) => Err(Errno::INVAL),
        (true, Some(size)) => sockopt::set_socket_recv_buffer_size(fd, size as usize).map(|()| 0),
        (false, Some(size)) => sockopt::set_socket_send_buffer_size(fd, size as usize).map(|()| 0),
        (true, None) => sockopt::socket_recv_buffer_size(fd),
        (false, None) => sockopt::socket_send_buffer_size(fd),
    }))
}

fn set_interface(fd: &OwnedFd, text: &str) -> Outcome {
    match address::parse(text, 0)? {
        SocketAddr::V4(address) => sockopt::set_ip_multicast_if(fd, address.ip()),
        SocketAddr::V6(address) => sockopt::set_ipv6_multicast_if(fd, address.scope_id()),
    }
}

fn membership(fd: &OwnedFd, join: bool, group: &str, interface: Option<&str>, source: Option<&str>) -> Outcome {
    let parse = |text| address::parse(text, 0);
    let (interface, source) =
        (interface.map(parse).transpose()?, source.map(parse).transpose()?.map(|source| source.ip()));
    match parse(group)?.ip() {
        IpAddr::V4(group) => {
            let interface = match interface {
                Some(SocketAddr::V4(interface)) => *interface.ip(),
                Some(SocketAddr::V6(_)) => return Err(Errno::INVAL),
                None => Ipv4Addr::UNSPECIFIED,
            };
            match source {
                None if join => sockopt::set_ip_add_membership(fd, &group, &interface),
                None => sockopt::set_ip_drop_membership(fd, &group, &interface),
                Some(IpAddr::V4(source)) => {
                    let option = if join { libc::IP_ADD_SOURCE_MEMBERSHIP } else { libc::IP_DROP_SOURCE_MEMBERSHIP };
                    set_raw(fd, libc::IPPROTO_IP, option, &[group, interface, source].map(|address| address.octets()))
                }
                Some(IpAddr::V6(_)) => Err(Errno::INVAL),
            }
        }
        IpAddr::V6(group) => {
            let interface = match interface {
                Some(SocketAddr::V6(interface)) => interface.scope_id(),
                Some(SocketAddr::V4(_)) => return Err(Errno::INVAL),
                None => 0,
            };
            match source {
                None if join => sockopt::set_ipv6_add_membership(fd, &group, interface),
                None => sockopt::set_ipv6_drop_membership(fd, &group, interface),
                Some(source @ IpAddr::V6(_)) => {
                    let option = if join { libc::MCAST_JOIN_SOURCE_GROUP } else { libc::MCAST_LEAVE_SOURCE_GROUP };
                    let request = SourceRequest {
                        interface,
                        group: address::to_c((group, 0).into()).0,
                        source: address::to_c((source, 0).into()).0,
                    };
                    set_raw(fd, libc::IPPROTO_IPV6, option, &request)
                }
                Some(IpAddr::V4(_)) => Err(Errno::INVAL),
            }
        }
    }
}

/// C's `group_source_req`.
#[repr(C)]
struct SourceRequest {
    interface: u32,
    group: libc::sockaddr_storage,
    source: libc::sockaddr_storage,
}
