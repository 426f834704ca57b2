//! A socket's names and TCP options.

use super::{Handle, Kind, Outcome, to_negative_errno};
use crate::bindings::prelude::*;
use rustix::io::Errno;
use rustix::net::{self, AddressFamily, sockopt};
use std::{net::SocketAddr, time::Duration};

pub fn init(exports: &Exports) {
    exports.function("name", name);
    exports.function("setNoDelay", |socket: Handle, on: bool| {
        to_negative_errno(socket.fd().and_then(|fd| sockopt::set_tcp_nodelay(fd, on)))
    });
    exports.function(
        "setKeepAlive",
        |socket: Handle, on: bool, delay: i32, interval: Option<i32>, count: Option<i32>| {
            to_negative_errno(set_keep_alive(&socket, on, delay, interval.unwrap_or(1), count.unwrap_or(10)))
        },
    );
    exports.function("setResetOnClose", |socket: Handle| {
        to_negative_errno(socket.fd().and_then(|fd| sockopt::set_socket_linger(fd, Some(Duration::ZERO))))
    });
    exports.function("typeOfService", |socket: Handle, value: Option<u8>| {
        type_of_service(&socket, value).unwrap_or_else(|errno| to_negative_errno(Err(errno)))
    });
}

fn name(socket: Handle, of_peer: bool) -> Result<Option<Object>> {
    let lookup = |fd| if of_peer { net::getpeername(fd) } else { net::getsockname(fd).map(Some) };
    let Some(Ok(name)) = socket.fd().and_then(lookup).ok().flatten().map(SocketAddr::try_from) else { return Ok(None) };
    let (address, family) = platform::address::describe(name);
    object! { "address": address, "family": family, "port": name.port() }.map(Some)
}

/// `delay` and `interval` are in seconds. A value that is not positive leaves its socket option unchanged.
fn set_keep_alive(socket: &Handle, on: bool, delay: i32, interval: i32, count: i32) -> Outcome {
    // The largest values that Linux accepts.
    const MAX_SECONDS: i32 = 32767;
    const MAX_COUNT: i32 = 127;
    let to_duration = |seconds: i32| Duration::from_secs(seconds.min(MAX_SECONDS) as u64);
    let fd = socket.fd()?;
    sockopt::set_socket_keepalive(&fd, on)?;
    if on && delay > 0 {
        sockopt::set_tcp_keepidle(&fd, to_duration(delay))?;
        if interval > 0 {
            sockopt::set_tcp_keepintvl(&fd, to_duration(interval))?;
        }
        if count > 0 {
            sockopt::set_tcp_keepcnt(&fd, count.min(MAX_COUNT) as u32)?;
        }
    }
    Ok(())
}

fn type_of_service(socket: &Handle, value: Option<u8>) -> Outcome<i32> {
    let fd = socket.fd()?;
    if socket.kind.get() != Kind::Tcp {
        return value.map(i32::from).ok_or(Errno::NOTSUP);
    }
    if let Some(value) = value {
        // An IPv6 socket may carry IPv4, so it gets both.
        sockopt::set_ip_tos(&fd, value)?;
        if sockopt::socket_domain(&fd)? == AddressFamily::INET6 {
            sockopt::set_ipv6_tclass(&fd, value.into())?;
        }
    }
    sockopt::ip_tos(&fd).map(i32::from)
}
