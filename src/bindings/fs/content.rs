//! Reads and writes files.

use super::{Output, Target, packed, status::type_of};
use crate::bindings::prelude::*;
use crate::platform::{accounting, borrow_fd, cvt};
use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{self, FileType, Mode, OFlags};
use rustix::io::{self, Errno, retry_on_intr};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::{borrow::Cow, path::Path};

pub fn init(exports: &Exports) {
    exports.blocking("open", |path: OsPath, flags: i32, mode: u32| open(&path, flags, mode).map(OwnedFd::into_raw_fd));
    exports.blocking("close", close);
    exports.blocking("fsync", |fd: i32| fs::fsync(borrow_fd(fd)).syscall("fsync"));
    exports.blocking("fdatasync", |fd: i32| fs::fdatasync(borrow_fd(fd)).syscall("fdatasync"));
    exports.blocking("truncate", truncate);
    exports.blocking("read", read);
    exports.blocking("write", |fd: i32, data: Buffer, position: f64| write_copy(fd, data.0, position));
    exports.blocking("writev", writev);
    exports.blocking("readFile", read_file);
    exports.blocking("writeFile", |file: Target, data: Buffer, flags: i32, mode: u32| {
        write_file(file, &data.0, flags, mode)
    });
    // These use JavaScript's memory without a copy, so they cannot run on the pool.
    exports.function("readInto", read_into);
    exports.function("writeFrom", |fd: i32, bytes: Bytes, offset: usize, length: usize, position: f64| {
        write(fd, bytes.get(offset..offset.saturating_add(length)).ok_or(Errno::FAULT).syscall("write")?, position)
    });
    exports.function("writeFileFrom", |file: Target, data: Bytes, flags: i32, mode: u32| {
        write_file(file, &data, flags, mode)
    });
}

/// The largest file that `readFile` takes.
const MAX_FILE: u64 = (1 << 31) - 1;
/// How much is read at first from a file of unknown size.
const FIRST_READ: usize = 16 * 1024;
/// The address alignment that satisfies `O_DIRECT` for logical blocks of up to this size.
const DIRECT_ALIGNMENT: usize = 4096;

fn open(path: &Path, flags: i32, mode: u32) -> Result<OwnedFd> {
    packed::open(path, OFlags::from_bits_retain(flags as u32), Mode::from_bits_truncate(mode)).syscall_at("open", path)
}

fn close(fd: i32) -> Result<()> {
    // SAFETY: the program asked for it, and answers for the number.
    match cvt(unsafe { libc::close(fd) }) {
        Err(error) if error.raw_os_error() != Some(libc::EINTR) => Err(error).syscall("close"),
        _ => Ok(()),
    }
}

/// Lends the descriptor of `file`. A path is open only meanwhile.
fn with_descriptor<T>(file: Target, flags: i32, mode: u32, body: impl FnOnce(BorrowedFd) -> Result<T>) -> Result<T> {
    match file {
        Target::Descriptor(fd) => body(borrow_fd(fd)),
        Target::Path(path) => {
            let fd = open(&path, flags, mode)?;
            let result = body(fd.as_fd())?;
            // Some file systems report a failed write only now.
            close(fd.into_raw_fd()).map(|()| result)
        }
    }
}

fn truncate(file: Target, length: f64) -> Result<()> {
    with_descriptor(file, libc::O_RDWR, 0, |fd| fs::ftruncate(fd, length as u64).syscall("ftruncate"))
}

/// A negative position means the descriptor's own. The highest ones reach here rounded up.
fn offset(position: f64, length: usize) -> Option<u64> {
    (position >= 0.0).then(|| (position as u64).min(i64::MAX as u64 - length as u64))
}

fn read_into(fd: i32, mut bytes: Bytes, start: usize, length: usize, position: f64) -> Result<usize> {
    read_slice(fd, bytes.get_mut(start..start.saturating_add(length)).ok_or(Errno::FAULT).syscall("read")?, position)
}

fn read_slice(fd: i32, target: &mut [u8], position: f64) -> Result<usize> {
    let attempt = || match offset(position, target.len()) {
        Some(offset) => io::pread(borrow_fd(fd), &mut *target, offset),
        None => io::read(borrow_fd(fd), &mut *target),
    };
    retry_on_intr(attempt).syscall("read")
}

/// Whether `result` can be the failure of `O_DIRECT` on the pool's copy of a buffer, which is not aligned.
fn needs_alignment(fd: i32, result: &Result<usize>) -> bool {
    result.as_ref().is_err_and(|error| error.errno() == Some(libc::EINVAL))
        && fs::fcntl_getfl(borrow_fd(fd)).is_ok_and(|flags| flags.contains(OFlags::DIRECT))
}

/// Moves the content of `bytes` to an aligned address in the same vector, and returns its start index.
fn align_content(bytes: &mut Vec<u8>) -> Result<usize> {
    reserve(bytes, DIRECT_ALIGNMENT)?;
    let (length, start) = (bytes.len(), bytes.as_ptr().addr().wrapping_neg() % DIRECT_ALIGNMENT);
    bytes.resize(start + length, 0);
    bytes.copy_within(..length, start);
    Ok(start)
}

fn reserve(bytes: &mut Vec<u8>, more: usize) -> Result<()> {
    accounting::reserve(bytes, more).syscall("read")
}

fn read(fd: i32, length: usize, position: f64) -> Result<Buffer> {
    let mut bytes = Vec::new();
    reserve(&mut bytes, length)?;
    let attempt = || {
        let room = &mut bytes.spare_capacity_mut()[..length];
        let filled = match offset(position, length) {
            Some(offset) => io::pread(borrow_fd(fd), room, offset),
            None => io::read(borrow_fd(fd), room),
        };
        filled.map(|(filled, _)| filled.len())
    };
    let result = retry_on_intr(attempt).syscall("read");
    if needs_alignment(fd, &result) {
        bytes.resize(length, 0);
        let start = align_content(&mut bytes)?;
        let count = read_slice(fd, &mut bytes[start..], position)?;
        bytes.copy_within(start..start + count, 0);
        bytes.truncate(count);
        return Ok(Buffer(bytes));
    }
    let count = result?;
    // SAFETY: the system has filled that many bytes.
    unsafe { bytes.set_len(count) };
    Ok(Buffer(bytes))
}

/// Carries on after a partial write. A failure after some progress is left for the next call to find.
fn write(fd: i32, bytes: &[u8], position: f64) -> Result<usize> {
    platform::output::flush(fd);
    let mut written = 0;
    loop {
        let attempt = || match offset(position, bytes.len()) {
            Some(offset) => io::pwrite(borrow_fd(fd), &bytes[written..], offset + written as u64),
            None => io::write(borrow_fd(fd), &bytes[written..]),
        };
        match retry_on_intr(attempt) {
            Ok(count) if count > 0 && written + count < bytes.len() => written += count,
            Ok(count) => return Ok(written + count),
            Err(_) if written > 0 => return Ok(written),
            Err(errno) => return Err(errno).syscall("write"),
        }
    }
}

/// Writes the pool's copy of a buffer.
fn write_copy(fd: i32, mut bytes: Vec<u8>, position: f64) -> Result<usize> {
    let result = write(fd, &bytes, position);
    if !needs_alignment(fd, &result) {
        return result;
    }
    let start = align_content(&mut bytes)?;
    write(fd, &bytes[start..], position)
}

/// The bytes of an array of views, copied end to end.
struct Gathered(Vec<u8>);

impl FromJs<'static> for Gathered {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        let views = Vec::<Bytes>::from_js(ctx, value)?;
        Ok(Self(Buffer::join(&views.iter().map(|view| &view[..]).collect::<Vec<_>>())?.0))
    }
}

fn writev(fd: i32, data: Gathered, position: f64) -> Result<usize> {
    if data.0.is_empty() {
        // Unlike an empty `write`, this checks the descriptor and never reaches the device.
        return io::writev(borrow_fd(fd), &[]).syscall("write");
    }
    write_copy(fd, data.0, position)
}

fn check_size(size: u64) -> Result<()> {
    if size <= MAX_FILE {
        return Ok(());
    }
    Err(Error::range_error(format!("File size ({size}) is greater than 2 GiB")).with_code("ERR_FS_FILE_TOO_LARGE"))
}

/// Reads the rest of a file, or fails if it exceeds 2 GiB or the heap limit.
pub fn read_to_end(fd: BorrowedFd) -> Result<Vec<u8>> {
    let stat = fs::fstat(fd).syscall("fstat")?;
    let size = if type_of(&stat) == FileType::RegularFile { stat.st_size as u64 } else { 0 };
    check_size(size)?;
    let mut bytes = Vec::new();
    // With a byte to spare, one read shows that the file ends where it should.
    reserve(&mut bytes, if size > 0 { size as usize + 1 } else { FIRST_READ })?;
    loop {
        if bytes.len() == bytes.capacity() {
            check_size(bytes.len() as u64)?;
            accounting::reserve_amortized(&mut bytes, FIRST_READ).syscall("read")?;
        }
        match io::read(fd, spare_capacity(&mut bytes)) {
            Ok(count) if count == 0 || bytes.len() as u64 == size => return Ok(bytes),
            Ok(_) | Err(Errno::INTR) => {}
            // Standard input may have been made non-blocking by another of its users.
            Err(Errno::AGAIN) if fd.as_raw_fd() == 0 => drop(poll(&mut [PollFd::new(&fd, PollFlags::IN)], None)),
            Err(errno) => return Err(errno).syscall("read"),
        }
    }
}

fn read_file(file: Target, flags: i32, raw: bool) -> Result<Output> {
    if let Target::Path(path) = &file
        && let Some(found) = packed::file(path, OFlags::from_bits_retain(flags as u32))
    {
        let bytes = match found.syscall_at("open", path)?.read_content().syscall_at("read", path)? {
            Cow::Borrowed(content) => Buffer::join(&[content])?.0,
            Cow::Owned(content) => content,
        };
        return Ok(Output { bytes, raw });
    }
    with_descriptor(file, flags, 0o666, read_to_end).map(|bytes| Output { bytes, raw })
}

fn write_file(file: Target, bytes: &[u8], flags: i32, mode: u32) -> Result<()> {
    with_descriptor(file, flags, mode, |fd| platform::write_all(fd.as_raw_fd(), bytes).syscall("write"))
}
