//! Reads and writes the numbers in a Buffer. A format is the size in bytes plus the flags below.

use crate::bindings::prelude::*;
use std::ops::Range;

const BIG_ENDIAN: i32 = 16;
const SIGNED: i32 = 32;
const FLOAT: i32 = 64;

/// Where the number lies, if `offset` is a whole number.
fn place(offset: &Value, format: i32) -> Option<Range<usize>> {
    let offset = offset.as_number()?;
    let start = offset as u32;
    (f64::from(start) == offset).then_some(start as usize..(start as usize).checked_add((format & 15).min(8) as usize)?)
}

fn as_bytes(value: Value) -> Option<Bytes> {
    Bytes::from_js(&ctx(), value).ok()
}

pub fn read(bytes: Value, offset: Value, format: i32) -> Option<f64> {
    let bytes = as_bytes(bytes)?;
    let field = bytes.get(place(&offset, format)?)?;
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    let bits = if format & BIG_ENDIAN != 0 { field.iter().fold(0, append) } else { field.iter().rfold(0, append) };
    let unused = 64 - 8 * field.len() as u32;
    Some(match (format & (SIGNED | FLOAT), field.len()) {
        (FLOAT, 4) => f32::from_bits(bits as u32).into(),
        (FLOAT, _) => f64::from_bits(bits),
        (SIGNED, _) => (bits as i64).wrapping_shl(unused).wrapping_shr(unused) as f64,
        _ => bits as i64 as f64,
    })
}

/// Returns the offset after the number.
pub fn write(bytes: Value, value: f64, offset: Value, format: i32) -> Option<usize> {
    let (mut bytes, place) = (as_bytes(bytes)?, place(&offset, format)?);
    let field = bytes.get_mut(place.clone())?;
    let bits = match (format & FLOAT, field.len()) {
        (FLOAT, 4) => (value as f32).to_bits().into(),
        (FLOAT, _) => value.to_bits(),
        (_, size) => {
            let span = 1_i64.checked_shl(8 * size as u32)? as f64;
            let least = if format & SIGNED != 0 { -span / 2.0 } else { 0.0 };
            if value < least || value > least + span - 1.0 {
                return None;
            }
            value as i64 as u64
        }
    };
    field.copy_from_slice(&bits.to_le_bytes()[..field.len()]);
    if format & BIG_ENDIAN != 0 {
        field.reverse();
    }
    Some(place.end)
}
