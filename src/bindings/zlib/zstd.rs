//! Zstandard, on the C library as `build/zstd.rs` compiles it.

use super::allocator::{allocate, free};
use super::{Codec, Failure, Handle, QUICK_OUTPUT, Step};
use crate::bindings::prelude::*;
use std::ffi::{CStr, c_int};
use std::{mem::MaybeUninit, ptr::NonNull, ptr::null_mut};
use z::ZSTD_EndDirective;

#[allow(warnings, clippy::all, clippy::undocumented_unsafe_blocks)]
mod z {
    include!(concat!(env!("OUT_DIR"), "/zstd_bindings.rs"));
}

const FLUSH: i32 = 1;
const END: i32 = 2;
/// `nbWorkers`, `jobSize` and `overlapLog`, which a library without threads would refuse.
const THREAD_PARAMETERS: std::ops::RangeInclusive<c_int> = 400..=402;
const MEMORY: z::ZSTD_customMem =
    z::ZSTD_customMem { customAlloc: Some(allocate), customFree: Some(free), opaque: null_mut() };

// The crate declares the keys as Rust enums, which could not hold an unknown one.
#[expect(clashing_extern_declarations)]
unsafe extern "C" {
    fn ZSTD_CCtx_setParameter(state: *mut z::ZSTD_CCtx, key: c_int, value: c_int) -> usize;
    fn ZSTD_DCtx_setParameter(state: *mut z::ZSTD_DCtx, key: c_int, value: c_int) -> usize;
}

/// `parameters` alternates keys and values. Returns nothing if one of them, or the dictionary, is refused.
pub(super) fn open(
    compresses: bool,
    parameters: Vec<u32>,
    dictionary: Option<Buffer>,
    pledged_size: Option<f64>,
) -> Option<Native<Handle>> {
    let dictionary = dictionary.unwrap_or_default().0;
    let pairs = parameters.as_chunks().0.iter().map(|&[key, value]| (key as c_int, value as c_int));
    // SAFETY: each state is alive until its owner drops, and the library copies the dictionary.
    unsafe {
        if compresses {
            let encoder = Encoder { state: NonNull::new(z::ZSTD_createCCtx_advanced(MEMORY))?, has_ended: false };
            let state = encoder.state.as_ptr();
            for (key, value) in pairs.filter(|(key, _)| !THREAD_PARAMETERS.contains(key)) {
                check(ZSTD_CCtx_setParameter(state, key, value)).ok()?;
            }
            check(z::ZSTD_CCtx_loadDictionary(state, dictionary.as_ptr().cast(), dictionary.len())).ok()?;
            check(z::ZSTD_CCtx_setPledgedSrcSize(state, pledged_size.map_or(u64::MAX, |size| size as u64))).ok()?;
            Some(Handle::new(encoder))
        } else {
            let state = NonNull::new(z::ZSTD_createDCtx_advanced(MEMORY))?;
            let decoder = Decoder { state, place: Place::Start, may_hold_output: false };
            for (key, value) in pairs {
                check(ZSTD_DCtx_setParameter(state.as_ptr(), key, value)).ok()?;
            }
            check(z::ZSTD_DCtx_loadDictionary(state.as_ptr(), dictionary.as_ptr().cast(), dictionary.len())).ok()?;
            Some(Handle::new(decoder))
        }
    }
}

/// The library's results are sizes, or else negated error numbers.
fn check(result: usize) -> std::result::Result<usize, Failure> {
    // SAFETY: both accept any number, and the messages are static C strings.
    unsafe {
        if z::ZSTD_isError(result) == 0 {
            return Ok(result);
        }
        Err(Failure::new(result.wrapping_neg() as i32, &CStr::from_ptr(z::ZSTD_getErrorName(result)).to_string_lossy()))
    }
}

fn buffers(input: &[u8], output: &mut [MaybeUninit<u8>]) -> (z::ZSTD_inBuffer, z::ZSTD_outBuffer) {
    (
        z::ZSTD_inBuffer { src: input.as_ptr().cast(), size: input.len(), pos: 0 },
        z::ZSTD_outBuffer { dst: output.as_mut_ptr().cast(), size: output.len(), pos: 0 },
    )
}

struct Encoder {
    state: NonNull<z::ZSTD_CCtx>,
    has_ended: bool,
}

// SAFETY: the state belongs to this value alone.
unsafe impl Send for Encoder {}

impl Codec for Encoder {
    fn step(&mut self, input: &[u8], output: &mut [MaybeUninit<u8>], flush: i32) -> Step {
        // The library would add an empty frame.
        if self.has_ended && input.is_empty() {
            return Step { read: 0, written: 0, ended: Ok(true) };
        }
        let directive = match flush {
            FLUSH => ZSTD_EndDirective::ZSTD_e_flush,
            END => ZSTD_EndDirective::ZSTD_e_end,
            _ => ZSTD_EndDirective::ZSTD_e_continue,
        };
        let (mut from, mut to) = buffers(input, output);
        // SAFETY: the state is alive, and the buffers are the two slices.
        let unwritten = check(unsafe { z::ZSTD_compressStream2(self.state.as_ptr(), &mut to, &mut from, directive) });
        self.has_ended = flush == END && matches!(unwritten, Ok(0));
        Step { read: from.pos, written: to.pos, ended: unwritten.map(|_| self.has_ended) }
    }

    /// Even one more byte can set off the compression of a whole block.
    fn is_quick(&self, _: usize, _: usize) -> bool {
        false
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // SAFETY: the state is not used again.
        unsafe { z::ZSTD_freeCCtx(self.state.as_ptr()) };
    }
}

#[derive(PartialEq)]
enum Place {
    Start,
    InFrame,
    AfterFrame,
}

struct Decoder {
    state: NonNull<z::ZSTD_DCtx>,
    place: Place,
    may_hold_output: bool,
}

// SAFETY: the state belongs to this value alone.
unsafe impl Send for Decoder {}

/// Whether `bytes` begin, as far as they go, with the magic number of a frame or of a skippable one.
fn starts_frame(bytes: &[u8]) -> bool {
    let rest: &[u8] = match bytes.first() {
        Some(0x28) => &[0xb5, 0x2f, 0xfd],
        Some(0x50..=0x5f) => &[0x2a, 0x4d, 0x18],
        _ => return false,
    };
    bytes[1..].iter().zip(rest).all(|(byte, expected)| byte == expected)
}

impl Codec for Decoder {
    fn step(&mut self, input: &[u8], output: &mut [MaybeUninit<u8>], flush: i32) -> Step {
        let (mut from, mut to) = buffers(input, output);
        let ended = loop {
            // The library counts calls that make no progress, and fails after a few.
            let has_work = match self.place {
                Place::AfterFrame => starts_frame(&input[from.pos..]),
                _ => from.pos < from.size || self.may_hold_output,
            };
            if !has_work || to.pos == to.size {
                let is_cut = self.place != Place::AfterFrame && flush == END && to.pos < to.size;
                break if is_cut { Err(Failure::truncated()) } else { Ok(self.place == Place::AfterFrame) };
            }
            // SAFETY: the state is alive, and the buffers are the two slices.
            match check(unsafe { z::ZSTD_decompressStream(self.state.as_ptr(), &mut to, &mut from) }) {
                Ok(wanted) => self.place = if wanted == 0 { Place::AfterFrame } else { Place::InFrame },
                Err(failure) => break Err(failure),
            }
            self.may_hold_output = to.pos == to.size;
        };
        Step { read: from.pos, written: to.pos, ended }
    }

    fn is_quick(&self, _: usize, output_limit: usize) -> bool {
        output_limit <= QUICK_OUTPUT
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        // SAFETY: the state is not used again.
        unsafe { z::ZSTD_freeDCtx(self.state.as_ptr()) };
    }
}
