//! Pseudoterminals, and children that have one as their controlling terminal.

use super::exits;
use super::launch::{Command, Failure, step};
use crate::bindings::prelude::*;
use platform::{borrow_fd, cvt, to_negative_errno};
use rustix::fs::{Mode, OFlags};
use rustix::io::ioctl_fionbio;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Winsize};
use std::io;
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd, RawFd};

pub fn init(exports: &Exports) {
    exports.function("openTerminal", |size: Size| open_terminal(size).syscall("openpty"));
    exports.function("spawnInTerminal", |command: Command, size: Size, is_utf8: bool, on_exit: Callback| {
        spawn_in_terminal(command, size, is_utf8, on_exit).syscall("forkpty")
    });
    exports.function("resizeTerminal", |fd: RawFd, size: Size| {
        to_negative_errno(termios::tcsetwinsize(borrow_fd(fd), to_winsize(size)))
    });
    exports.function("getForegroundGroup", |fd: RawFd| {
        termios::tcgetpgrp(borrow_fd(fd)).ok().map(|group| group.as_raw_nonzero().get())
    });
}

/// The column count, the row count, and the width and height in pixels.
type Size = List<(u16, u16, u16, u16)>;

fn to_winsize(List((ws_col, ws_row, ws_xpixel, ws_ypixel)): Size) -> Winsize {
    Winsize { ws_col, ws_row, ws_xpixel, ws_ypixel }
}

struct Terminal {
    master: OwnedFd,
    slave: OwnedFd,
    slave_path: String,
}

impl Terminal {
    /// Unlike libc's `openpty`, this sets close-on-exec, so no other child inherits either side.
    fn open(size: Size) -> io::Result<Self> {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        pty::unlockpt(&master)?;
        let path = pty::ptsname(&master, Vec::new())?;
        let slave = rustix::fs::open(&*path, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
        termios::tcsetwinsize(&slave, to_winsize(size))?;
        ioctl_fionbio(&master, true)?;
        Ok(Self { master, slave, slave_path: path.to_string_lossy().into_owned() })
    }

    /// Changes the kernel's default modes to those of node-pty. rustix would use termios2, which qemu-user lacks.
    fn set_modes(&self, is_utf8: bool) -> io::Result<()> {
        let fd = self.slave.as_raw_fd();
        // SAFETY: zeroes are a valid `termios`, and the calls access only that structure.
        unsafe {
            let mut modes: libc::termios = std::mem::zeroed();
            cvt(libc::tcgetattr(fd, &mut modes))?;
            modes.c_iflag |= libc::BRKINT | libc::IMAXBEL | libc::IXANY | if is_utf8 { libc::IUTF8 } else { 0 };
            modes.c_cflag |= libc::HUPCL;
            (modes.c_cc[libc::VEOL], modes.c_cc[libc::VEOL2]) = (u8::MAX, u8::MAX);
            cvt(libc::tcsetattr(fd, libc::TCSANOW, &modes)).map(drop)
        }
    }
}

fn open_terminal(size: Size) -> io::Result<List<(RawFd, RawFd, String)>> {
    let Terminal { master, slave, slave_path } = Terminal::open(size)?;
    ioctl_fionbio(&slave, true)?;
    Ok(List((master.into_raw_fd(), slave.into_raw_fd(), slave_path)))
}

/// Returns the master, the process id and the slave's path. A child that fails to run the program exits with status 1,
/// and the reason is the terminal's output.
fn spawn_in_terminal(
    mut command: Command,
    size: Size,
    is_utf8: bool,
    on_exit: Callback,
) -> io::Result<List<(RawFd, i32, String)>> {
    exits::listen()?;
    let terminal = Terminal::open(size)?;
    terminal.set_modes(is_utf8)?;
    command.set_terminal(terminal.slave.as_raw_fd());
    let (pid, failure) = command.launch(&vec![None, None, None])?;
    if let Some(failure) = failure {
        rustix::io::write(&terminal.slave, format_failure(failure).as_bytes()).ok();
    }
    exits::watch(pid, on_exit);
    Ok(List((terminal.master.into_raw_fd(), pid, terminal.slave_path)))
}

/// The line that node-pty's child prints.
fn format_failure(failure: Failure) -> String {
    let function = match failure.step {
        step::SET_UP => "login_tty(3)",
        step::CHANGE_DIRECTORY => "chdir(2)",
        step::SET_GID => "setgid(2)",
        step::SET_UID => "setuid(2)",
        _ => "execvp(3)",
    };
    let description = io::Error::from_raw_os_error(failure.errno).to_string();
    format!("{function} failed.: {}\n", description.split(" (os error").next().unwrap_or_default())
}
