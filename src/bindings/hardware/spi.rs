//! Devices on an SPI bus, through spidev.

use super::Descriptor;
use crate::bindings::prelude::*;
use rustix::io::Errno;
use spidev::{SpiModeFlags, SpidevTransfer, spidevioctl};
use std::{io, os::fd::AsRawFd, sync::Mutex};

/// The most that fit the size field of the ioctl's number.
const MAX_SEGMENTS: usize = 511;
const SEND: u32 = 1;
const RECEIVE: u32 = 2;

pub fn init(exports: &Exports) {
    exports.blocking("configureSpi", configure);
    exports.blocking("transferSpi", transfer);
}

/// Sets the bits of the mode that are in `mask`; the others describe the board's wiring. Returns the new settings.
fn configure(device: Descriptor, mode: u32, mask: u32, word_size: Option<u8>, speed: Option<u32>) -> Result<Vec<f64>> {
    static MODE_UPDATE: Mutex<()> = Mutex::new(());
    let fd = device.0.as_raw_fd();
    let apply = || -> io::Result<_> {
        if mask != 0 {
            let _guard = platform::lock(&MODE_UPDATE);
            let wiring = spidevioctl::get_mode_u32(fd)? & !mask;
            spidevioctl::set_mode(fd, SpiModeFlags::from_bits_retain(wiring | mode))?;
        }
        word_size.map_or(Ok(()), |word_size| spidevioctl::set_bits_per_word(fd, word_size))?;
        speed.map_or(Ok(()), |speed| spidevioctl::set_max_speed_hz(fd, speed))?;
        let (mode, word_size) = (spidevioctl::get_mode_u32(fd)?, spidevioctl::get_bits_per_word(fd)?);
        Ok(vec![mode.into(), word_size.into(), spidevioctl::get_max_speed_hz(fd)?.into()])
    };
    apply().syscall("ioctl")
}

/// `data` holds the segments end to end, and what is received replaces it. `fields` has six numbers for each segment.
fn transfer(device: Descriptor, mut data: Buffer, fields: Vec<u32>) -> Result<Buffer> {
    let (mut rest, mut segments) = (&mut data.0[..], Vec::new());
    for &[length, direction, speed, word_size, delay, toggles_chip_select] in fields.as_chunks().0 {
        let part = rest.split_off_mut(..length as usize).ok_or(Errno::INVAL).syscall("ioctl")?;
        let mut segment = match direction {
            SEND => SpidevTransfer::write(part),
            RECEIVE => SpidevTransfer::read(part),
            _ => SpidevTransfer::read_write_in_place(part),
        };
        segment.speed_hz = speed;
        segment.bits_per_word = word_size as u8;
        segment.delay_usecs = delay as u16;
        segment.cs_change = toggles_chip_select as u8;
        segments.push(segment);
    }
    if segments.len() > MAX_SEGMENTS {
        return Err(Errno::MSGSIZE).syscall("ioctl");
    }
    spidevioctl::transfer_multiple(device.0.as_raw_fd(), &mut segments).syscall("ioctl")?;
    Ok(data)
}
