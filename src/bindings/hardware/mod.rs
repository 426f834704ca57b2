//! A board's serial ports, GPIO lines, and I²C and SPI buses. `builtins/types/hardware.d.ts` has the contract.

mod gpio;
mod i2c;
mod poll_set;
mod serial;
mod spi;

use crate::bindings::prelude::*;
use std::os::fd::{AsRawFd, OwnedFd};
use std::{cell::RefCell, fs::File, io, sync::Arc};

pub fn init(exports: &Exports) {
    exports.function("openDevice", open_device);
    exports.function("closeDevice", |device: Native<Device>| drop(device.0.0.take()));
    gpio::init(exports);
    i2c::init(exports);
    poll_set::init(exports);
    serial::init(exports);
    spi::init(exports);
}

/// An open device on a bus, which a transfer on the blocking pool may share.
struct Device(RefCell<Option<Arc<OwnedFd>>>);

fn open_device(path: OsPath) -> Result<Native<Device>> {
    let file = File::options().read(true).write(true).open(&*path).syscall("open")?;
    Ok(Native::new(Device(RefCell::new(Some(Arc::new(file.into()))))))
}

/// A `Device` or a descriptor's number as an argument. It stays open even if JavaScript closes the original while the
/// call is on the blocking pool.
struct Descriptor(Arc<OwnedFd>);

impl FromJs<'static> for Descriptor {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        if value.is_number() {
            let fd = platform::borrow_fd(i32::from_js(ctx, value)?);
            return Ok(Self(Arc::new(rustix::io::fcntl_dupfd_cloexec(fd, 3).syscall("dup")?)));
        }
        let open = Native::<Device>::from_js(ctx, value)?.0.0.borrow().clone();
        open.map(Self).ok_or_else(|| rquickjs::Error::new_from_js("handle", "open device"))
    }
}

impl Descriptor {
    /// # Safety
    /// `argument` must be what `request` takes: an integer, or a pointer that is valid for all that it reads and writes.
    unsafe fn ioctl<T>(&self, request: libc::Ioctl, argument: *mut T) -> io::Result<libc::c_int> {
        // SAFETY: the caller's contract.
        platform::cvt(unsafe { libc::ioctl(self.0.as_raw_fd(), request, argument) })
    }
}
