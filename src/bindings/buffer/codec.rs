//! Node's encodings, between strings and bytes.

use super::clamp;
use crate::bindings::prelude::*;
use base64_simd::{AsOut, Base64};
use encoding_rs::mem;
use std::alloc::{Layout, alloc_zeroed};
use std::{borrow::Cow, ptr::NonNull};

const MAX_STRING_LENGTH: usize = (1 << 30) - 1;

/// In the order of `builtins/node/buffer/codecs.js`.
#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    Utf8,
    Latin1,
    Ascii,
    Utf16,
    Hex,
    Base64,
    Base64Url,
}

impl FromJs<'static> for Codec {
    fn from_js(_: &Ctx, value: Value) -> rquickjs::Result<Self> {
        let all = [Self::Utf8, Self::Latin1, Self::Ascii, Self::Utf16, Self::Hex, Self::Base64, Self::Base64Url];
        let codec = value.as_int().and_then(|index| all.get(index as usize).copied());
        codec.ok_or_else(|| rquickjs::Error::new_from_js(value.type_name(), "codec"))
    }
}

fn check_string_length(length: usize) -> Result<usize> {
    if length <= MAX_STRING_LENGTH {
        return Ok(length);
    }
    let message = format!("Cannot create a string longer than {MAX_STRING_LENGTH:#x} characters");
    Err(Error::coded("ERR_STRING_TOO_LONG", message))
}

/// A code unit, for which zeroed memory is a value.
pub trait Unit {}
impl Unit for u8 {}
impl Unit for u16 {}

/// Room to convert into. Its pages cost nothing until they are used, and a lack of memory is an error, not an abort.
pub fn scratch<T: Unit>(length: usize) -> Result<Vec<T>> {
    if length == 0 {
        return Ok(Vec::new());
    }
    // SAFETY: the layout's size is not zero.
    let memory = Layout::array::<T>(length).ok().and_then(|layout| NonNull::new(unsafe { alloc_zeroed(layout) }));
    let failure = || Error::range_error("Failed to allocate memory").with_code("ERR_MEMORY_ALLOCATION_FAILED");
    let memory = memory.ok_or_else(failure)?.cast().as_ptr();
    // SAFETY: the global allocator gave `length` zeroed units.
    Ok(unsafe { Vec::from_raw_parts(memory, length, length) })
}

/// Makes the string with one byte for each character where it can.
pub fn narrowest_string(units: &[u16]) -> Result<JsString> {
    check_string_length(units.len())?;
    if !mem::is_utf16_latin1(units) {
        return JsString::utf16(units);
    }
    let mut bytes = scratch(units.len())?;
    mem::convert_utf16_to_latin1_lossy(units, &mut bytes);
    JsString::latin1(&bytes)
}

fn low_bytes(units: Units<'_>) -> Result<Cow<'_, [u8]>> {
    Ok(match units {
        Units::Latin1(units) => units.into(),
        Units::Utf16(units) => {
            let mut bytes = scratch(units.len())?;
            bytes.iter_mut().zip(units).for_each(|(byte, &unit)| *byte = unit as u8);
            bytes.into()
        }
    })
}

pub fn decode(bytes: Bytes, codec: Codec, start: Option<f64>, end: Option<f64>) -> Result<JsString> {
    let bytes = &bytes[..];
    let bytes = &bytes[clamp(start.unwrap_or(0.0), end.unwrap_or(f64::INFINITY), bytes.len())];
    let text_room = |length| scratch::<u8>(check_string_length(length)?);
    if codec != Codec::Utf16 {
        check_string_length(bytes.len())?;
    }
    match codec {
        Codec::Latin1 => JsString::latin1(bytes),
        Codec::Utf8 | Codec::Ascii if bytes.is_ascii() => JsString::latin1(bytes),
        Codec::Utf8 => {
            let mut units = scratch(bytes.len() + 1)?;
            let length = mem::convert_utf8_to_utf16(bytes, &mut units);
            narrowest_string(&units[..length])
        }
        Codec::Ascii => {
            let mut text = text_room(bytes.len())?;
            text.iter_mut().zip(bytes).for_each(|(unit, byte)| *unit = byte & 0x7f);
            JsString::latin1(&text)
        }
        // SAFETY: any two bytes are a valid `u16`, and every target is little-endian.
        Codec::Utf16 => match unsafe { bytes.align_to() } {
            ([], units, [] | [_]) => narrowest_string(units),
            _ => {
                let mut units = scratch(bytes.len() / 2)?;
                units.iter_mut().zip(bytes.as_chunks().0).for_each(|(unit, &pair)| *unit = u16::from_le_bytes(pair));
                narrowest_string(&units)
            }
        },
        Codec::Hex => {
            JsString::latin1(hex_simd::encode(bytes, text_room(bytes.len() * 2)?.as_out(), hex_simd::AsciiCase::Lower))
        }
        Codec::Base64 | Codec::Base64Url => {
            let alphabet = if codec == Codec::Base64 { &base64_simd::STANDARD } else { &base64_simd::URL_SAFE_NO_PAD };
            JsString::latin1(alphabet.encode(bytes, text_room(alphabet.encoded_length(bytes.len()))?.as_out()))
        }
    }
}

/// Stops at the first pair that is not hexadecimal.
fn from_hex(text: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = scratch(text.len() / 2)?;
    if hex_simd::decode(&text[..bytes.len() * 2], bytes.as_out()).is_ok() {
        return Ok(bytes);
    }
    from_hex(&text[..text.iter().take_while(|digit| digit.is_ascii_hexdigit()).count()])
}

fn from_strict_base64(text: &[u8], alphabet: &Base64) -> Result<Option<Vec<u8>>> {
    let mut bytes = scratch(text.len().div_ceil(4) * 3)?;
    let length = alphabet.decode(text, bytes.as_out()).map(|decoded| decoded.len());
    Ok(length.ok().map(|length| {
        bytes.truncate(length);
        bytes
    }))
}

/// For each byte, the digit of the standard alphabet that it stands for, or 0.
static BASE64_DIGITS: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'+' | b'-' => b'+',
            b'/' | b'_' => b'/',
            _ if byte.is_ascii_alphanumeric() => byte,
            _ => 0,
        };
        byte += 1;
    }
    table
};

/// Takes both alphabets, skips any other character, and stops at the first `=`.
fn from_base64(text: &[u8], codec: Codec) -> Result<Vec<u8>> {
    let text = &text[..memchr::memchr(b'=', text).unwrap_or(text.len())];
    let likely = if codec == Codec::Base64 { &base64_simd::STANDARD_NO_PAD } else { &base64_simd::URL_SAFE_NO_PAD };
    if let Some(bytes) = from_strict_base64(text, likely)? {
        return Ok(bytes);
    }
    let (mut digits, mut count) = (scratch(text.len() + 3)?, 0);
    for &character in text {
        digits[count] = BASE64_DIGITS[usize::from(character)];
        count += usize::from(digits[count] != 0);
    }
    digits[count..count + 3].fill(b'A');
    let padded = &digits[..count.next_multiple_of(4)];
    let mut bytes = from_strict_base64(padded, &base64_simd::STANDARD_NO_PAD)?.unwrap_or_default();
    bytes.truncate(count * 3 / 4);
    Ok(bytes)
}

pub fn atob(text: JsString) -> Result<Value> {
    const STRAY_CHARACTER: i32 = -1;
    const BAD_LENGTH: i32 = -2;
    let mut digits = text.to_utf8().into_owned().into_bytes();
    if base64_simd::STANDARD.check(&digits).is_err() {
        digits.retain(|character| !character.is_ascii_whitespace());
        if digits.len().is_multiple_of(4) {
            digits.truncate(digits.len() - digits.iter().rev().take(2).take_while(|&&last| last == b'=').count());
        }
        if digits.iter().any(|&digit| digit == 0 || BASE64_DIGITS[usize::from(digit)] != digit) {
            return Ok(STRAY_CHARACTER.into_js(&ctx())?);
        }
        if digits.len() % 4 == 1 {
            return Ok(BAD_LENGTH.into_js(&ctx())?);
        }
    }
    Ok(JsString::latin1(&from_base64(&digits, Codec::Base64)?)?.into_js(&ctx())?)
}

pub fn is_latin1(text: JsString) -> bool {
    match text.units() {
        Units::Latin1(_) => true,
        Units::Utf16(units) => mem::is_utf16_latin1(units),
    }
}

/// The length of the string that the UTF-8 in `bytes` decodes to.
pub fn count_utf16_units(bytes: Bytes) -> usize {
    // encoding_rs's decoder would link the tables of every encoding.
    let count_valid = |text: &[u8]| {
        const LOW_BITS: u64 = u64::from_ne_bytes([1; 8]);
        let (words, tail) = text.as_chunks();
        let mut last_word = [0x80; 8];
        last_word[..tail.len()].copy_from_slice(tail);
        // Each byte but 10xxxxxx starts a character, and 1111xxxx starts a surrogate pair.
        let count_word = |word: &[u8; 8]| {
            let word = u64::from_ne_bytes(*word);
            let (starts, pairs) = (!word >> 7 | word >> 6, word >> 7 & word >> 6 & word >> 5 & word >> 4);
            (((starts & LOW_BITS) + (pairs & LOW_BITS)).wrapping_mul(LOW_BITS) >> 56) as usize
        };
        words.iter().map(count_word).sum::<usize>() + count_word(&last_word)
    };
    let (valid, rest) = bytes.split_at(encoding_rs::Encoding::utf8_valid_up_to(&bytes));
    let valid_count: usize = if valid.is_ascii() { valid.len() } else { count_valid(valid) };
    rest.utf8_chunks().fold(valid_count, |count, chunk| {
        count + count_valid(chunk.valid().as_bytes()) + usize::from(!chunk.invalid().is_empty())
    })
}

pub fn utf8_length(units: Units) -> usize {
    match units {
        Units::Latin1(units) if units.is_ascii() => units.len(),
        Units::Latin1(units) => units.len() + units.iter().filter(|unit| !unit.is_ascii()).count(),
        Units::Utf16(units) => utf8_length_of_wide(units),
    }
}

/// Takes four units at a time, as the lanes of one number.
fn utf8_length_of_wide(units: &[u16]) -> usize {
    const ONES: u64 = 0x0001_0001_0001_0001;
    /// 1 in each lane that is at least `limit`, which is even.
    #[inline(always)]
    fn reaches(lanes: u64, limit: u64) -> u64 {
        ((lanes >> 1 & (ONES * 0x7fff)) + ONES * (0x8000 - limit / 2)) >> 15 & ONES
    }
    let (groups, tail) = units.as_chunks();
    let mut last = [0; 4];
    last[..tail.len()].copy_from_slice(tail);
    let (mut length, mut before) = (units.len(), 0);
    for groups in [groups, &[last]] {
        for &[a, b, c, d] in groups {
            let lanes = u64::from(a) | u64::from(b) << 16 | u64::from(c) << 32 | u64::from(d) << 48;
            let mut more = reaches(lanes, 0x80) + reaches(lanes, 0x800);
            if reaches(lanes, 0xdc00) != 0 {
                // A surrogate counts three bytes, but the two of a pair make four.
                let earlier = lanes << 16 | before >> 48;
                let firsts = reaches(earlier, 0xd800) ^ reaches(earlier, 0xdc00);
                more -= 2 * (firsts & (reaches(lanes, 0xdc00) ^ reaches(lanes, 0xe000)));
            }
            length += (more.wrapping_mul(ONES) >> 48) as usize;
            before = lanes;
        }
    }
    length
}

/// Returns the units read and the bytes written. What follows them in `room` stays as it was.
fn write_utf8(units: Units, room: &mut [u8]) -> (usize, usize) {
    match units {
        Units::Latin1(units) if units.len() <= room.len() && units.is_ascii() => {
            room[..units.len()].copy_from_slice(units);
            (units.len(), units.len())
        }
        Units::Latin1(units) => mem::convert_latin1_to_utf8_partial(units, room),
        Units::Utf16(units) => mem::convert_utf16_to_utf8_partial(units, room),
    }
}

fn to_bytes(units: Units<'_>, codec: Codec) -> Result<Cow<'_, [u8]>> {
    Ok(match (codec, units) {
        (Codec::Utf8, Units::Latin1(units)) if units.is_ascii() => units.into(),
        (Codec::Utf8, _) => {
            let mut bytes = scratch(match units {
                Units::Latin1(units) => units.len() * 2,
                Units::Utf16(units) => units.len() * 3,
            })?;
            let (_, length) = write_utf8(units, &mut bytes);
            bytes.truncate(length);
            bytes.into()
        }
        (Codec::Latin1 | Codec::Ascii, _) => low_bytes(units)?,
        (Codec::Utf16, Units::Latin1(units)) => {
            let mut bytes = scratch(units.len() * 2)?;
            bytes.as_chunks_mut().0.iter_mut().zip(units).for_each(|(pair, &unit)| *pair = [unit, 0]);
            bytes.into()
        }
        // SAFETY: any `u16` is two valid bytes, and every target is little-endian.
        (Codec::Utf16, Units::Utf16(units)) => unsafe { units.align_to::<u8>() }.1.into(),
        (Codec::Hex, _) => from_hex(&low_bytes(units)?)?.into(),
        (Codec::Base64 | Codec::Base64Url, _) => from_base64(&low_bytes(units)?, codec)?.into(),
    })
}

pub fn encode(text: JsString, codec: Codec) -> Result<Value> {
    match to_bytes(text.units(), codec)? {
        Cow::Borrowed(bytes) => Buffer::copy_of(bytes),
        Cow::Owned(bytes) => Ok(Buffer(bytes).into_js(&ctx())?),
    }
}

pub fn write(mut bytes: Bytes, text: JsString, codec: Codec, start: f64, end: f64) -> Result<usize> {
    let bytes = &mut bytes[..];
    let range = clamp(start, end, bytes.len());
    let room = &mut bytes[range];
    if codec == Codec::Utf8 {
        return Ok(write_utf8(text.units(), room).1);
    }
    let encoded = to_bytes(text.units(), codec)?;
    let count = encoded.len().min(if codec == Codec::Utf16 { room.len() & !1 } else { room.len() });
    room[..count].copy_from_slice(&encoded[..count]);
    Ok(count)
}

pub fn encode_into(text: JsString, mut bytes: Bytes) -> List<(usize, usize)> {
    List(write_utf8(text.units(), &mut bytes))
}
