//! A serial port's settings and modem lines. Its bytes go through the `socket` or the `fs` binding.

use super::Descriptor;
use crate::bindings::prelude::*;
use libc::{c_int, termios2};
use rustix::fs::{FlockOperation, Mode, OFlags};
use rustix::io::{Errno, retry_on_intr};
use rustix::termios::{self, QueueSelector};
use std::os::fd::{AsRawFd, IntoRawFd};
use std::{io, ptr, sync::Arc};

/// The rates that have a `CBAUD` code, in the order of the codes. `BOTHER` is the code at index 16.
const STANDARD_RATES: [u32; 32] = [
    0, 50, 75, 110, 134, 150, 200, 300, 600, 1200, 1800, 2400, 4800, 9600, 19200, 38400, 0, 57600, 115_200, 230_400,
    460_800, 500_000, 576_000, 921_600, 1_000_000, 1_152_000, 1_500_000, 2_000_000, 2_500_000, 3_000_000, 3_500_000,
    4_000_000,
];
const ASYNC_LOW_LATENCY: c_int = 1 << 13;

// The bits of `PORT_FLAGS` in builtins/internal/hardware.js.
const RTS_CTS: u8 = 1;
const XON: u8 = 2;
const XOFF: u8 = 4;
const XANY: u8 = 8;
const HANG_UP_ON_CLOSE: u8 = 16;
const DROP_DAMAGED_INPUT: u8 = 32;

pub fn init(exports: &Exports) {
    exports.blocking("openPort", open);
    exports.blocking("configurePort", configure);
    exports.blocking("getBaudRate", |port: Descriptor| {
        get_modes(&port).map(|modes| f64::from(modes.c_ospeed)).syscall("tcgetattr")
    });
    exports.blocking("setBaudRate", set_baud_rate);
    exports.blocking("getSignals", get_signals);
    exports.blocking("setSignals", set_signals);
    exports.blocking("accessLowLatency", access_low_latency);
    exports.function("getErrorCounts", get_error_counts);
    exports.function("invalidatePort", invalidate);
    exports.blocking("discard", |port: Descriptor, input: bool, output: bool| {
        let queue = match (input, output) {
            (true, true) => QueueSelector::IOFlush,
            (true, false) => QueueSelector::IFlush,
            _ => QueueSelector::OFlush,
        };
        termios::tcflush(&port.0, queue).syscall("tcflush")
    });
    exports.blocking("drain", |port: Descriptor| retry_on_intr(|| termios::tcdrain(&port.0)).syscall("tcdrain"));
}

fn open(path: OsPath, lock: bool) -> Result<i32> {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let port = Descriptor(Arc::new(rustix::fs::open(&*path, flags, Mode::empty()).syscall("open")?));
    get_modes(&port).syscall("tcgetattr")?;
    if lock {
        rustix::fs::flock(&port.0, FlockOperation::NonBlockingLockExclusive)
            .map_err(|errno| if errno == Errno::WOULDBLOCK { Errno::BUSY } else { errno })
            .syscall("flock")?;
    }
    Ok(Arc::into_inner(port.0).map_or(-1, IntoRawFd::into_raw_fd))
}

/// Like `set_modes`, this uses the termios2 request only for a nonstandard rate, since qemu-user lacks it.
fn get_modes(port: &Descriptor) -> io::Result<termios2> {
    // SAFETY: the structure holds only integers.
    let mut modes: termios2 = unsafe { std::mem::zeroed() };
    // SAFETY: the request writes the kernel's termios, which is a prefix of termios2.
    unsafe { port.ioctl(libc::TCGETS, &raw mut modes) }?;
    match modes.c_cflag & libc::CBAUD {
        // SAFETY: the request writes one termios2.
        libc::BOTHER => drop(unsafe { port.ioctl(libc::TCGETS2, &raw mut modes) }?),
        code => modes.c_ospeed = STANDARD_RATES[(code & 15 | code >> 8) as usize],
    }
    Ok(modes)
}

fn set_modes(port: &Descriptor, mut modes: termios2, rate: u32) -> io::Result<()> {
    let index = STANDARD_RATES.iter().position(|&standard| standard == rate);
    let code = index.map_or(libc::BOTHER, |index| (index & 15 | (index & 16) << 8) as u32);
    // With no code of its own in the upper half, the input has the output's rate.
    modes.c_cflag = modes.c_cflag & !(libc::CBAUD | libc::CBAUD << 16) | code;
    (modes.c_ispeed, modes.c_ospeed) = (rate, rate);
    // SAFETY: the requests read one termios2, or a prefix of it.
    unsafe { port.ioctl(if index.is_some() { libc::TCSETS } else { libc::TCSETS2 }, &raw mut modes) }.map(drop)
}

/// Also discards the queued bytes, which belong to the previous rate.
fn set_baud_rate(port: Descriptor, rate: u32) -> Result<()> {
    let modes = get_modes(&port).syscall("tcgetattr")?;
    termios::tcflush(&port.0, QueueSelector::IOFlush).syscall("tcflush")?;
    set_modes(&port, modes, rate).syscall("tcsetattr")
}

/// Returns the rate that the driver chose, and whether it took the frame format and the flow control.
fn configure(
    port: Descriptor,
    rate: u32,
    data_bits: u8,
    parity: OwnedText,
    stop_bits: u8,
    flags: u8,
    read_limits: Vec<u8>,
) -> Result<List<(f64, bool)>> {
    let select = |flag: u8, bits: libc::tcflag_t| if flags & flag == 0 { 0 } else { bits };
    let size = match data_bits {
        5 => libc::CS5,
        6 => libc::CS6,
        7 => libc::CS7,
        _ => libc::CS8,
    };
    let parity = match &*parity.0 {
        "even" => libc::PARENB,
        "odd" => libc::PARENB | libc::PARODD,
        "space" => libc::PARENB | libc::CMSPAR,
        "mark" => libc::PARENB | libc::CMSPAR | libc::PARODD,
        _ => 0,
    };
    let format = size | parity | select(RTS_CTS, libc::CRTSCTS) | if stop_bits == 2 { libc::CSTOPB } else { 0 };
    let format_mask = libc::CSIZE | libc::PARENB | libc::PARODD | libc::CMSPAR | libc::CSTOPB | libc::CRTSCTS;

    let apply = || {
        let mut modes = get_modes(&port)?;
        modes.c_cflag &= !format_mask;
        modes.c_cflag |= format | libc::CLOCAL | libc::CREAD | select(HANG_UP_ON_CLOSE, libc::HUPCL);
        modes.c_iflag = libc::IGNPAR | select(DROP_DAMAGED_INPUT, libc::IGNBRK | libc::INPCK);
        modes.c_iflag |= select(XON, libc::IXON) | select(XOFF, libc::IXOFF) | select(XANY, libc::IXANY);
        (modes.c_oflag, modes.c_lflag) = (0, 0);
        (modes.c_cc[libc::VSTART], modes.c_cc[libc::VSTOP]) = (0x11, 0x13);
        for (index, &limit) in [libc::VMIN, libc::VTIME].into_iter().zip(&read_limits) {
            modes.c_cc[index] = limit;
        }
        set_modes(&port, modes, rate)?;
        get_modes(&port)
    };
    let applied = apply().syscall("tcsetattr")?;
    Ok(List((applied.c_ospeed.into(), applied.c_cflag & format_mask == format)))
}

fn get_modem_bits(port: &Descriptor) -> Result<c_int> {
    let mut bits: c_int = 0;
    // SAFETY: the request writes one int.
    unsafe { port.ioctl(libc::TIOCMGET, &raw mut bits) }.syscall("ioctl")?;
    Ok(bits)
}

/// CTS, DSR, DCD and RI.
fn get_signals(port: Descriptor) -> Result<Vec<bool>> {
    let bits = get_modem_bits(&port)?;
    Ok([libc::TIOCM_CTS, libc::TIOCM_DSR, libc::TIOCM_CD, libc::TIOCM_RI].map(|line| bits & line != 0).into())
}

/// DTR and RTS change in one request, as the reset circuits of some boards need.
fn set_signals(port: Descriptor, dtr: Option<bool>, rts: Option<bool>, is_break: Option<bool>) -> Result<()> {
    if let Some(is_break) = is_break {
        let request = if is_break { libc::TIOCSBRK } else { libc::TIOCCBRK };
        // SAFETY: neither request takes an argument.
        unsafe { port.ioctl(request, ptr::null_mut::<()>()) }.syscall("ioctl")?;
    }
    if dtr.or(rts).is_none() {
        return Ok(());
    }
    let mut bits = get_modem_bits(&port)?;
    for (line, state) in [(libc::TIOCM_DTR, dtr), (libc::TIOCM_RTS, rts)] {
        bits = state.map_or(bits, |is_asserted| if is_asserted { bits | line } else { bits & !line });
    }
    // SAFETY: the request reads one int.
    unsafe { port.ioctl(libc::TIOCMSET, &raw mut bits) }.map(drop).syscall("ioctl")
}

/// Sets the driver's low-latency flag if `new_state` is given. Returns the flag's previous state.
fn access_low_latency(port: Descriptor, new_state: Option<bool>) -> Result<bool> {
    const FLAGS_INDEX: usize = 4;
    let mut settings = [0; 18];
    // SAFETY: the request writes one serial_struct, which has at most 72 bytes.
    unsafe { port.ioctl(libc::TIOCGSERIAL, &raw mut settings) }.syscall("ioctl")?;
    let old_state = settings[FLAGS_INDEX] & ASYNC_LOW_LATENCY != 0;
    if new_state == Some(!old_state) {
        settings[FLAGS_INDEX] ^= ASYNC_LOW_LATENCY;
        // SAFETY: the request reads one serial_struct.
        unsafe { port.ioctl(libc::TIOCSSERIAL, &raw mut settings) }.syscall("ioctl")?;
    }
    Ok(old_state)
}

/// The driver's counts of framing errors, overruns, parity errors, breaks and buffer overruns.
fn get_error_counts(port: Descriptor) -> Result<Vec<c_int>> {
    let mut counters: [c_int; 20] = [0; 20];
    // SAFETY: the request writes one serial_icounter_struct, which is 20 ints.
    unsafe { port.ioctl(libc::TIOCGICOUNT, &raw mut counters) }.syscall("ioctl")?;
    Ok(counters[6..11].into())
}

/// Releases the port but keeps `fd` allocated, so that reads and writes fail with `EBADF` until it is closed.
fn invalidate(fd: i32) -> Result<()> {
    let placeholder = rustix::fs::open("/", OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).syscall("open")?;
    // SAFETY: the caller owns `fd`, which stays open.
    platform::cvt(unsafe { libc::dup3(placeholder.as_raw_fd(), fd, libc::O_CLOEXEC) }).map(drop).syscall("dup3")
}
