//! Names: the system's resolver, and the DNS messages of `dns.resolve`.

mod message;

use crate::bindings::prelude::*;
use platform::address;
use rustix::net::SocketAddrAny;
use std::ffi::{CStr, CString};
use std::{io, net::SocketAddr, ptr};

pub fn init(exports: &Exports) {
    exports.blocking("lookup", |name: OwnedText, family: u8, flags: i32| answer(lookup(&name, family, flags)));
    exports.blocking("lookupService", |text: OwnedText, port: u16| answer(lookup_service(&text, port)));
    exports.function("encodeQuery", message::encode_query);
    exports.function("decodeResponse", message::decode_response);
    exports.value("ADDRCONFIG", libc::AI_ADDRCONFIG);
    exports.value("ALL", libc::AI_ALL);
    exports.value("V4MAPPED", libc::AI_V4MAPPED);
}

/// Texts, or an error number as Node has it.
type Found = std::result::Result<Vec<String>, i32>;

fn answer(found: Found) -> List<(i32, Vec<String>)> {
    List(found.map_or_else(|errno| (errno, Vec::new()), |texts| (0, texts)))
}

fn check(result: i32) -> std::result::Result<(), i32> {
    Err(match result {
        0 => return Ok(()),
        libc::EAI_SYSTEM => -platform::errno(io::Error::last_os_error()).raw_os_error(),
        libc::EAI_AGAIN => -3001,
        libc::EAI_BADFLAGS => -3002,
        libc::EAI_FAIL => -3004,
        libc::EAI_FAMILY => -3005,
        libc::EAI_MEMORY => -3006,
        libc::EAI_NODATA => -3007,
        _ => -3008,
    })
}

/// Whether `name` is `localhost`, or under it, and the hosts file has no address of `family` for it.
fn is_unlisted_localhost(name: &str, family: u8) -> bool {
    let name = name.trim_suffix('.');
    if !name.rsplit('.').next().is_some_and(|top| top.eq_ignore_ascii_case("localhost")) {
        return false;
    }
    let hosts = std::fs::read("/etc/hosts").unwrap_or_default();
    let entries = hosts.split(|&byte| byte == b'\n').filter_map(|line| line.split(|&byte| byte == b'#').next());
    let entries = entries.filter(|entry| family == 0 || entry.contains(&b':') == (family == 6));
    !entries
        .flat_map(|entry| entry.split(u8::is_ascii_whitespace))
        .any(|word| word.eq_ignore_ascii_case(name.as_bytes()))
}

fn lookup(name: &str, family: u8, flags: i32) -> Found {
    // RFC 6761 reserves these names for the loopback addresses; a name server must not be asked.
    if is_unlisted_localhost(name, family) {
        let loopback =
            [(4, "127.0.0.1"), (6, "::1")].into_iter().filter(|(version, _)| family == 0 || family == *version);
        return Ok(loopback.map(|(_, address)| address.to_owned()).collect());
    }
    let name = CString::new(name).map_err(|_| -libc::EINVAL)?;
    // SAFETY: zeroes are a valid `addrinfo`.
    let mut hints: libc::addrinfo = unsafe { std::mem::zeroed() };
    hints.ai_flags = flags;
    hints.ai_socktype = libc::SOCK_STREAM;
    hints.ai_family = match family {
        4 => libc::AF_INET,
        6 => libc::AF_INET6,
        _ => libc::AF_UNSPEC,
    };
    let (mut list, mut found) = (ptr::null_mut(), Vec::new());
    // SAFETY: the arguments are valid; each entry and its address live until `freeaddrinfo`.
    unsafe {
        check(libc::getaddrinfo(name.as_ptr(), ptr::null(), &hints, &mut list))?;
        for entry in std::iter::successors(list.as_ref(), |entry| entry.ai_next.as_ref()) {
            let address = SocketAddr::try_from(SocketAddrAny::read(entry.ai_addr.cast(), entry.ai_addrlen));
            found.extend(address.map(|address| address.ip().to_string()));
        }
        libc::freeaddrinfo(list);
    }
    Ok(found)
}

/// Finds the host's name and the service's.
fn lookup_service(text: &str, port: u16) -> Found {
    let (address, length) = address::to_c(address::parse(text, port).map_err(|_| -libc::EINVAL)?);
    let (mut host, mut service) = ([0_u8; 1025], [0_u8; 32]);
    // SAFETY: each pointer comes with the size of what it points to.
    check(unsafe {
        let (host_size, service_size) = (host.len() as _, service.len() as _);
        let (host, service) = (host.as_mut_ptr().cast(), service.as_mut_ptr().cast());
        libc::getnameinfo(
            (&raw const address).cast(),
            length,
            host,
            host_size,
            service,
            service_size,
            libc::NI_NAMEREQD,
        )
    })?;
    let text = |bytes| CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_string_lossy().into_owned();
    Ok(vec![text(&host), text(&service)])
}
