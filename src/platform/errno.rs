//! The system's error numbers, between libc, std, rustix and JavaScript.

use rustix::io::Errno;
use std::io;

/// Turns libc's "-1 and errno" into a result.
pub fn cvt<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// The error's number. One that std made up itself gets the nearest.
pub fn errno(error: io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(match error.kind() {
        io::ErrorKind::InvalidInput => Errno::INVAL,
        io::ErrorKind::NotFound => Errno::NOENT,
        io::ErrorKind::OutOfMemory => Errno::NOMEM,
        _ => Errno::IO,
    })
}

/// Zero, or a negative error number: the answer of a binding whose caller makes the error.
pub fn to_negative_errno(outcome: rustix::io::Result<()>) -> i32 {
    outcome.map_or_else(|errno| -errno.raw_os_error(), |()| 0)
}
