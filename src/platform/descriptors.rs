//! Descriptors by number, and those that the process starts with.

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::io;
use std::os::fd::{BorrowedFd, IntoRawFd, RawFd};

/// A descriptor that JavaScript named by number.
pub fn borrow_fd(fd: RawFd) -> BorrowedFd<'static> {
    // SAFETY: the number is not negative, and one that is not open only makes the kernel answer EBADF.
    unsafe { BorrowedFd::borrow_raw(if fd < 0 { RawFd::MAX } else { fd }) }
}

/// The device and inode of the file that `fd` refers to.
pub(super) fn get_identity(fd: RawFd) -> io::Result<(u64, u64)> {
    let status = rustix::fs::fstat(borrow_fd(fd))?;
    Ok((status.st_dev as _, status.st_ino as _))
}

/// Writes all of `bytes`, after any output that is queued for the same pipe or socket.
pub fn write_all(fd: RawFd, bytes: &[u8]) -> io::Result<()> {
    super::output::flush(fd);
    write_blocking(fd, bytes)
}

/// Writes all of `bytes`, waiting even if the descriptor is non-blocking.
pub(super) fn write_blocking(fd: RawFd, mut bytes: &[u8]) -> io::Result<()> {
    let fd = borrow_fd(fd);
    while !bytes.is_empty() {
        match rustix::io::write(fd, bytes) {
            Ok(written) => bytes = &bytes[written..],
            Err(Errno::INTR) => {}
            Err(Errno::AGAIN) => drop(poll(&mut [PollFd::new(&fd, PollFlags::OUT)], None)),
            Err(errno) => return Err(errno.into()),
        }
    }
    Ok(())
}

pub(super) fn init() {
    fill_standard_descriptors();
    close_inherited_descriptors_on_exec();
    raise_open_file_limit();
}

/// A closed standard descriptor would be reused by the next file opened, and get the program's output.
fn fill_standard_descriptors() {
    for fd in 0..3 {
        if rustix::io::fcntl_getfd(borrow_fd(fd)).is_err() {
            // Without /dev/null, a pipe that has no writer also reads as empty.
            let empty_pipe = |_| rustix::pipe::pipe().map(|(reader, _)| reader);
            let filler = rustix::fs::open(c"/dev/null", OFlags::RDWR, Mode::empty()).or_else(empty_pipe);
            filler.map(IntoRawFd::into_raw_fd).ok();
        }
    }
}

fn close_inherited_descriptors_on_exec() {
    // SAFETY: these calls only change flags.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) != 0 {
            // Before Linux 5.11: the low numbers, then as far as they run on without a gap.
            (3..).find(|&fd| libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) != 0 && fd > 15);
            check_kernel_version();
        }
    }
}

/// Linux 3.17 added `getrandom` and `memfd_create`. This probes for the call, since vendors backport it.
fn check_kernel_version() {
    if rustix::rand::getrandom(&mut [0_u8; 1], rustix::rand::GetRandomFlags::NONBLOCK) == Err(Errno::NOSYS) {
        write_blocking(2, b"mote: Linux 3.17 or later is required: this kernel has no getrandom system call\n").ok();
        super::exit(1);
    }
}

fn raise_open_file_limit() {
    let limit = getrlimit(Resource::Nofile);
    let highest = limit.maximum.or(Some(1 << 20));
    if limit.current.is_some() && limit.current < highest {
        setrlimit(Resource::Nofile, Rlimit { current: highest, ..limit }).ok();
    }
}
