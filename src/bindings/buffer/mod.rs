//! The loops over bytes behind Buffer, StringDecoder, TextEncoder and TextDecoder.

mod codec;
mod numbers;

use crate::bindings::prelude::*;
use memchr::memmem;
use std::ops::Range;

pub fn init(exports: &Exports) {
    exports.function("decode", codec::decode);
    exports.function("encode", codec::encode);
    exports.function("write", codec::write);
    exports.function("encodeInto", codec::encode_into);
    exports.function("utf8Length", |text: JsString| codec::utf8_length(text.units()));
    exports.function("atob", codec::atob);
    exports.function("isUtf8", |bytes: Bytes| encoding_rs::Encoding::utf8_valid_up_to(&bytes) == bytes.len());
    exports.function("isAscii", |bytes: Bytes| bytes.is_ascii());
    exports.function("isLatin1", codec::is_latin1);
    exports.function("countUtf16Units", codec::count_utf16_units);
    exports.function("getAlignmentOffset", |bytes: Bytes, alignment: usize| {
        bytes.as_ptr().addr().wrapping_neg() & alignment.saturating_sub(1)
    });
    exports.function("compare", |a: Bytes, b: Bytes| a[..].cmp(&b[..]) as i32);
    exports.function("equals", |a: Bytes, b: Bytes| a[..] == b[..]);
    exports.function("copy", copy);
    exports.function("repeat", repeat);
    exports.function("search", search);
    exports.function("searchByte", search_byte);
    exports.function("swap", swap);
    exports.function("readNumber", numbers::read);
    exports.function("writeNumber", numbers::write);
}

/// The part of `start..end` that lies within `length`.
fn clamp(start: f64, end: f64, length: usize) -> Range<usize> {
    let end = (end as usize).min(length);
    (start as usize).min(end)..end
}

fn copy(source: Bytes, start: f64, end: f64, mut target: Bytes, at: f64) -> usize {
    let source = &source[..];
    let source = std::ptr::from_ref(&source[clamp(start, end, source.len())]);
    let target = &mut target[..];
    let room = clamp(at, f64::INFINITY, target.len());
    let count = source.len().min(room.len());
    // SAFETY: both ranges hold `count` bytes, and `copy` allows them to overlap.
    unsafe { std::ptr::copy(source.cast::<u8>(), target[room].as_mut_ptr(), count) };
    count
}

fn repeat(mut bytes: Bytes, start: f64, end: f64, mut filled: usize) {
    let range = clamp(start, end, bytes.len());
    let bytes = &mut bytes[range];
    while (1..bytes.len()).contains(&filled) {
        let count = filled.min(bytes.len() - filled);
        bytes.copy_within(..count, filled);
        filled += count;
    }
}

fn position(found: Option<usize>) -> i32 {
    found.map_or(-1, |at| at as i32)
}

fn search_byte(bytes: Bytes, byte: u8, from: f64, forward: bool) -> i32 {
    let bytes = &bytes[..];
    position(if forward {
        let range = clamp(from, f64::INFINITY, bytes.len());
        memchr::memchr(byte, &bytes[range.clone()]).map(|at| range.start + at)
    } else {
        memchr::memrchr(byte, &bytes[clamp(0.0, from + 1.0, bytes.len())])
    })
}

/// The first match that starts at `from` or later, or else the last that starts there or earlier.
fn find(bytes: &[u8], needle: &[u8], from: usize, forward: bool) -> Option<usize> {
    if forward {
        return memmem::find(bytes.get(from..)?, needle).map(|at| from + at);
    }
    memmem::rfind(&bytes[..from.saturating_add(needle.len()).min(bytes.len())], needle)
}

/// Three bytes for each pair, of which only the first has its top bit set, so that no match starts within a pair.
fn marked(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut triples = codec::scratch(bytes.len() / 2 * 3)?;
    for (triple, &[low, high]) in triples.as_chunks_mut().0.iter_mut().zip(bytes.as_chunks().0) {
        *triple = [0x80 | low >> 7 | high >> 7 << 1, low & 0x7f, high & 0x7f];
    }
    Ok(triples)
}

/// With a `step` of 2, a match must start at an even place.
fn search(bytes: Bytes, Buffer(needle): Buffer, from: f64, forward: bool, step: usize) -> Result<i32> {
    let whole = |length: usize| if step == 2 { length & !1 } else { length };
    let (bytes, needle) = (&bytes[..], &needle[..whole(needle.len())]);
    let bytes = &bytes[..whole(bytes.len())];
    if needle.is_empty() {
        return Ok(-1);
    }
    let start = whole((from as usize).min(bytes.len()));
    // Each match at an odd place costs the needle's length, so only so many are passed over one by one.
    let mut from = start;
    for _ in 0..=bytes.len() / needle.len() {
        match find(bytes, needle, from, forward) {
            Some(at) if whole(at) != at => from = if forward { at + 1 } else { at - 1 },
            found => return Ok(position(found)),
        }
    }
    Ok(position(find(&marked(bytes)?, &marked(needle)?, start / 2 * 3, forward).map(|at| at / 3 * 2)))
}

fn swap(mut bytes: Bytes, size: usize) {
    match size {
        2 => bytes.as_chunks_mut().0.iter_mut().for_each(|unit| *unit = u16::from_le_bytes(*unit).to_be_bytes()),
        4 => bytes.as_chunks_mut().0.iter_mut().for_each(|unit| *unit = u32::from_le_bytes(*unit).to_be_bytes()),
        _ => bytes.as_chunks_mut().0.iter_mut().for_each(|unit| *unit = u64::from_le_bytes(*unit).to_be_bytes()),
    }
}
