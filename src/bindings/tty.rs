//! Terminals, and what the standard streams need to know about their descriptors.

use crate::bindings::prelude::*;
use crate::platform::{borrow_fd, errno, output, to_negative_errno};
use rustix::fs::{FileType, Mode, OFlags};
use rustix::net::{SocketType, sockopt::socket_type};
use rustix::termios::{
    self, ControlModes, InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Termios,
};
use std::os::fd::AsRawFd;

pub fn init(exports: &Exports) {
    exports.function("kind", kind);
    exports.function("windowSize", window_size);
    exports.function("reopen", reopen);
    exports.function("modes", |fd: i32| termios::tcgetattr(borrow_fd(fd)).ok().map(Native::new));
    exports.function("setModes", set_modes);
    exports.function("writeText", |fd: i32, text: Text| write_output(fd, text.as_bytes()));
    exports.function("writeBytes", |fd: i32, bytes: Bytes| write_output(fd, &bytes));
    exports.function("getQueuedSize", |fd: i32| output::find_queue(fd).map_or(0, |queue| queue.get_byte_count()));
    exports.function("waitForDrain", wait_for_drain);
    exports.function("endOutput", |fd: i32| rustix::net::shutdown(borrow_fd(fd), rustix::net::Shutdown::Write).is_ok());
}

/// Returns 0, 1 if output is queued, or a negative error number.
fn write_output(fd: i32, bytes: &[u8]) -> i32 {
    output::write(fd, bytes).map_or_else(|error| to_negative_errno(Err(errno(error))), i32::from)
}

/// Calls back with 0 or a negative error number once no output is queued for `fd`.
fn wait_for_drain(fd: i32, callback: Callback) {
    let Some(queue) = output::find_queue(fd) else { return callback.queue((0,)) };
    let keep_alive = KeepAlive::new();
    event_loop::spawn(async move {
        let status = to_negative_errno(queue.wait_until_drained().await.map_err(errno));
        drop(keep_alive);
        callback.call((status,));
    })
    .detach();
}

fn kind(fd: i32) -> &'static str {
    let fd = borrow_fd(fd);
    match rustix::fs::fstat(fd).map(|stat| FileType::from_raw_mode(stat.st_mode)) {
        Ok(FileType::CharacterDevice) if termios::isatty(fd) => "tty",
        Ok(FileType::RegularFile | FileType::CharacterDevice | FileType::BlockDevice) => "file",
        Ok(FileType::Fifo) => "pipe",
        Ok(FileType::Socket) if socket_type(fd) == Ok(SocketType::STREAM) => "pipe",
        _ => "unknown",
    }
}

/// Columns and rows.
fn window_size(fd: i32) -> Option<Vec<u32>> {
    termios::tcgetwinsize(borrow_fd(fd)).ok().map(|size| vec![size.ws_col.into(), size.ws_row.into()])
}

/// Gives `fd` an open file of its own on the same terminal, so that making it non-blocking does not disturb the shell
/// and others that share it. Where that cannot be done, it stays as it is.
fn reopen(fd: i32) {
    let replace = || {
        let shared = borrow_fd(fd);
        let name = termios::ttyname(shared, Vec::new())?;
        // Opening the master side again would make a new terminal.
        if name.to_bytes().ends_with(b"/ptmx") {
            return Ok(());
        }
        let access = rustix::fs::fcntl_getfl(shared)? & OFlags::ACCMODE;
        let own = rustix::fs::open(name, access | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
        // SAFETY: `fd` stays open, on the same terminal.
        unsafe { libc::dup3(own.as_raw_fd(), fd, if fd > 2 { libc::O_CLOEXEC } else { 0 }) };
        rustix::io::Result::Ok(())
    };
    replace().ok();
}

/// Raw mode gives each key as it is pressed, without echo or signals. Output still turns "\n" into a new line,
/// unless `is_binary` turns off all processing of input and output.
fn set_modes(fd: i32, original: Native<Termios>, raw: bool, is_binary: bool) -> i32 {
    let mut modes = Termios::clone(&original);
    if is_binary {
        modes.make_raw();
    } else if raw {
        modes.input_modes -=
            InputModes::BRKINT | InputModes::ICRNL | InputModes::INPCK | InputModes::ISTRIP | InputModes::IXON;
        modes.output_modes |= OutputModes::ONLCR;
        modes.control_modes |= ControlModes::CS8;
        modes.local_modes -= LocalModes::ECHO | LocalModes::ICANON | LocalModes::IEXTEN | LocalModes::ISIG;
        modes.special_codes[SpecialCodeIndex::VMIN] = 1;
        modes.special_codes[SpecialCodeIndex::VTIME] = 0;
    }
    to_negative_errno(termios::tcsetattr(borrow_fd(fd), OptionalActions::Drain, &modes))
}
