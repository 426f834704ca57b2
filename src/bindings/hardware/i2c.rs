//! Devices on an I²C bus, through i2c-dev. The i2cdev crate cannot use a descriptor that it did not open.

use super::Descriptor;
use crate::bindings::prelude::*;
use rustix::io::Errno;
use std::ptr;

// From linux/i2c-dev.h and linux/i2c.h.
const I2C_SLAVE: libc::Ioctl = 0x0703;
const I2C_FUNCS: libc::Ioctl = 0x0705;
const I2C_SLAVE_FORCE: libc::Ioctl = 0x0706;
const I2C_RDWR: libc::Ioctl = 0x0707;
const I2C_PEC: libc::Ioctl = 0x0708;
const I2C_SMBUS: libc::Ioctl = 0x0720;
const QUICK: u32 = 0;
const BYTE: u32 = 1;
const BYTE_DATA: u32 = 2;
const WORD_DATA: u32 = 3;
const BLOCK_DATA: u32 = 5;
const I2C_BLOCK_DATA: u32 = 8;
const MAX_BLOCK: usize = 32;

#[repr(C)]
struct Message {
    address: u16,
    flags: u16,
    length: u16,
    data: *mut u8,
}

#[repr(C)]
struct TransferRequest {
    messages: *mut Message,
    message_count: u32,
}

#[repr(C)]
struct SmbusRequest {
    is_read: bool,
    command: u8,
    protocol: u32,
    data: *mut [u8; MAX_BLOCK + 2],
}

pub fn init(exports: &Exports) {
    exports.blocking("selectI2cAddress", select_address);
    exports.blocking("getI2cFunctions", get_functions);
    exports.blocking("transferI2c", transfer);
    exports.blocking("smbus", run_smbus_operation);
}

fn select_address(device: Descriptor, address: u16, force: bool, pec: bool) -> Result<()> {
    for (request, value) in [(if force { I2C_SLAVE_FORCE } else { I2C_SLAVE }, address), (I2C_PEC, pec.into())] {
        // SAFETY: these requests take an integer.
        unsafe { device.ioctl(request, ptr::without_provenance_mut::<()>(value.into())) }.syscall("ioctl")?;
    }
    Ok(())
}

fn get_functions(device: Descriptor) -> Result<i32> {
    let mut functions: libc::c_ulong = 0;
    // SAFETY: the request writes one unsigned long.
    unsafe { device.ioctl(I2C_FUNCS, &raw mut functions) }.syscall("ioctl")?;
    Ok(functions as i32)
}

/// `data` holds the messages end to end. Each has a step: its length times two, plus one if it is read.
fn transfer(device: Descriptor, mut data: Buffer, steps: Vec<u16>, address: u16) -> Result<Buffer> {
    let (mut rest, mut messages) = (&mut data.0[..], Vec::new());
    for step in steps {
        let part = rest.split_off_mut(..usize::from(step / 2)).ok_or(Errno::INVAL).syscall("ioctl")?;
        messages.push(Message { address, flags: step % 2, length: step / 2, data: part.as_mut_ptr() });
    }
    let mut request = TransferRequest { messages: messages.as_mut_ptr(), message_count: messages.len() as u32 };
    // SAFETY: each message points to `length` bytes of `data`, which outlives the call.
    if unsafe { device.ioctl(I2C_RDWR, &raw mut request) }.syscall("ioctl")? as usize != messages.len() {
        return Err(Errno::IO).syscall("ioctl");
    }
    Ok(data)
}

/// The operations are numbered as `SMBUS` in `builtins/internal/hardware.js`. Words are little-endian, as on the wire
/// and on every target.
fn run_smbus_operation(device: Descriptor, operation: u8, register: u8, data: Buffer) -> Result<Buffer> {
    let input = &data.0[..];
    let (is_read, protocol, command) = match (operation, input) {
        (0, &[bit]) => (bit != 0, QUICK, 0),
        (1, []) => (true, BYTE, 0),
        (2, &[byte]) => (false, BYTE, byte),
        (3, []) | (4, [_]) => (operation == 3, BYTE_DATA, register),
        (5, []) | (6, [_, _]) => (operation == 5, WORD_DATA, register),
        (7, [0..=32]) => (true, I2C_BLOCK_DATA, register),
        (8, _) if input.len() <= MAX_BLOCK => (false, I2C_BLOCK_DATA, register),
        (9 | 10, _) if input.len() <= MAX_BLOCK => (operation == 9, BLOCK_DATA, register),
        _ => return Err(Errno::INVAL).syscall("ioctl"),
    };
    // A block starts with its length.
    let mut block = [0; MAX_BLOCK + 2];
    block[0] = input.len() as u8;
    block[usize::from(protocol >= BLOCK_DATA && !is_read)..][..input.len()].copy_from_slice(input);
    let mut request = SmbusRequest { is_read, command, protocol, data: &raw mut block };
    // SAFETY: `block` has the size of the kernel's `i2c_smbus_data`, and outlives the call.
    unsafe { device.ioctl(I2C_SMBUS, &raw mut request) }.syscall("ioctl")?;
    let reply = match (is_read, protocol) {
        (false, _) | (_, QUICK) => &[],
        (_, BYTE | BYTE_DATA) => &block[..1],
        (_, WORD_DATA) => &block[..2],
        _ => &block[1..][..MAX_BLOCK.min(block[0].into())],
    };
    Ok(Buffer(reply.into()))
}
