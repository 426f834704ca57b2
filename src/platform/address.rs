//! Socket addresses as programs spell them, for the TCP, UDP and DNS bindings.

use rustix::{io::Errno, net::SocketAddrUnix};
use std::ffi::{CStr, CString};
use std::net::{IpAddr, SocketAddr, SocketAddrV6};

/// Parses an address. An IPv6 one may have a zone, as in `fe80::1%eth0`.
pub fn parse_ip(text: &str) -> Option<(IpAddr, &str)> {
    let Some((address, zone)) = text.split_once('%') else { return Some((text.parse().ok()?, "")) };
    let is_zone = !zone.is_empty() && zone.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.:_".contains(&byte));
    is_zone.then_some((IpAddr::V6(address.parse().ok()?), zone))
}

pub fn parse(text: &str, port: u16) -> Result<SocketAddr, Errno> {
    Ok(match parse_ip(text).ok_or(Errno::INVAL)? {
        (IpAddr::V6(ip), zone) if !zone.is_empty() => SocketAddrV6::new(ip, port, 0, interface_index(zone)).into(),
        (ip, _) => SocketAddr::new(ip, port),
    })
}

/// 0, which stands for any interface, if there is no such one.
fn interface_index(zone: &str) -> u32 {
    // SAFETY: the name is a C string.
    let by_name = |name: CString| unsafe { libc::if_nametoindex(name.as_ptr()) };
    zone.parse().unwrap_or_else(|_| CString::new(zone).map_or(0, by_name))
}

/// The address, with its zone if it has one, and the name of its family.
pub fn describe(address: SocketAddr) -> (String, &'static str) {
    let SocketAddr::V6(address) = address else { return (address.ip().to_string(), "IPv4") };
    let mut name = [0_u8; libc::IF_NAMESIZE];
    // SAFETY: the buffer has the size that the function asks for.
    let has_zone = address.scope_id() != 0
        && !unsafe { libc::if_indextoname(address.scope_id(), name.as_mut_ptr().cast()) }.is_null();
    match CStr::from_bytes_until_nul(&name) {
        Ok(zone) if has_zone => (format!("{}%{}", address.ip(), zone.to_string_lossy()), "IPv6"),
        _ => (address.ip().to_string(), "IPv6"),
    }
}

/// The address as C has it, and its length.
pub fn to_c(address: SocketAddr) -> (libc::sockaddr_storage, libc::socklen_t) {
    let address = rustix::net::SocketAddrAny::from(address);
    // SAFETY: zeroes are a valid `sockaddr_storage`, and it has room for any address.
    unsafe {
        let mut storage: libc::sockaddr_storage = std::mem::zeroed();
        address.as_ptr().cast::<u8>().copy_to((&raw mut storage).cast(), address.addr_len() as usize);
        (storage, address.addr_len())
    }
}

/// Parses the path of a Unix socket. A leading NUL marks an abstract address.
pub fn parse_unix(path: &str) -> Result<SocketAddrUnix, Errno> {
    match path.strip_prefix('\0') {
        Some(name) => SocketAddrUnix::new_abstract_name(name.as_bytes()),
        None => SocketAddrUnix::new(path),
    }
}
