//! Brotli, on Google's C library, which is less than half the size of the Rust port.

use super::allocator::{allocate, allocate_uncounted, free};
use super::{Codec, Failure, Handle, QUICK_OUTPUT, Step};
use crate::bindings::prelude::*;
use crate::platform::accounting::Charge;
use std::{ffi::CStr, mem::MaybeUninit, ptr::NonNull, ptr::null_mut, sync::Once};

#[allow(warnings, clippy::all, clippy::undocumented_unsafe_blocks)]
mod b {
    include!(concat!(env!("OUT_DIR"), "/brotli_bindings.rs"));
}

const FINISH: i32 = 2;
const RAW_DICTIONARY: i32 = 0;
const BEST_QUALITY: i32 = 11;
const DEFAULT_WINDOW_BITS: i32 = 22;
const QUALITY_KEY: i32 = 1;
const WINDOW_BITS_KEY: i32 = 2;

unsafe extern "C" {
    /// Computes the encoder's tables, which `build/brotli.rs` keeps out of the binary.
    fn BrotliEncoderLazyStaticInitInner();
    fn BrotliDecoderLazyStaticInitInner();
    fn BrotliSetDictionaryData(data: *const u8);
}

/// Unpacks the format's own dictionary, which `build/brotli.rs` compressed, and computes the decoder's table.
fn initialize_library() {
    static LOADED: Once = Once::new();
    let data = || platform::inflate(include_bytes!(concat!(env!("OUT_DIR"), "/brotli-dictionary"))).leak();
    // SAFETY: the bytes are the whole dictionary and are never freed, and no codec exists yet.
    LOADED.call_once(|| unsafe {
        BrotliSetDictionaryData(data().as_ptr());
        BrotliDecoderLazyStaticInitInner();
    });
}

/// `parameters` alternates keys and values. Returns nothing if one of them is refused.
pub(super) fn open(compresses: bool, parameters: Vec<u32>, dictionary: Option<Buffer>) -> Option<Native<Handle>> {
    initialize_library();
    let dictionary = dictionary.unwrap_or_default().0;
    let mut pairs = parameters.as_chunks().0.iter().map(|&[key, value]| (key as i32, value));
    if compresses {
        let mut encoder = Encoder::new(dictionary)?;
        pairs.all(|(key, value)| encoder.set_parameter(key, value)).then(|| Handle::new(encoder))
    } else {
        let decoder = Decoder::new(dictionary)?;
        // SAFETY: the state is alive.
        let set = |(key, value)| unsafe { b::BrotliDecoderSetParameter(decoder.state.as_ptr(), key, value) } != 0;
        pairs.all(set).then(|| Handle::new(decoder))
    }
}

struct Encoder {
    state: NonNull<b::BrotliEncoderState>,
    prepared: *mut b::BrotliEncoderPreparedDictionary,
    /// `prepared` points into it.
    dictionary: Vec<u8>,
    quality: i32,
    window_bits: i32,
    input_size: usize,
    /// The encoder exits if an allocation fails, and leaves most of its large blocks untouched. So an estimate is
    /// charged before each step, in place of its allocations.
    charge: Charge,
}

// SAFETY: the state and the dictionary belong to this value alone.
unsafe impl Send for Encoder {}

impl Encoder {
    fn new(dictionary: Vec<u8>) -> Option<Self> {
        static TABLES: Once = Once::new();
        // SAFETY: the tables are written once, before any encoder exists; the dictionary outlives the state.
        unsafe {
            TABLES.call_once(|| BrotliEncoderLazyStaticInitInner());
            let state = NonNull::new(b::BrotliEncoderCreateInstance(Some(allocate_uncounted), Some(free), null_mut()))?;
            let mut encoder = Self {
                state,
                prepared: null_mut(),
                dictionary,
                quality: BEST_QUALITY,
                window_bits: DEFAULT_WINDOW_BITS,
                input_size: 0,
                charge: Charge::new(0),
            };
            let (data, length) = (encoder.dictionary.as_ptr(), encoder.dictionary.len());
            if length == 0 {
                return Some(encoder);
            }
            encoder.prepared =
                b::BrotliEncoderPrepareDictionary(RAW_DICTIONARY, length, data, BEST_QUALITY, None, None, null_mut());
            let attached = !encoder.prepared.is_null()
                && b::BrotliEncoderAttachPreparedDictionary(state.as_ptr(), encoder.prepared) != 0;
            attached.then_some(encoder)
        }
    }

    fn set_parameter(&mut self, key: i32, value: u32) -> bool {
        match key {
            QUALITY_KEY => self.quality = value.cast_signed(),
            WINDOW_BITS_KEY => self.window_bits = value.cast_signed(),
            _ => {}
        }
        // SAFETY: the state is alive.
        unsafe { b::BrotliEncoderSetParameter(self.state.as_ptr(), key, value) != 0 }
    }

    /// Returns about how many bytes the encoder touches to compress `input_size` bytes.
    fn estimate_memory(&self, input_size: usize) -> usize {
        let window_bits = self.window_bits.min((input_size | 1 << 16).ilog2().cast_signed() + 1);
        // SAFETY: the function accepts any numbers.
        let estimate = unsafe { b::BrotliEncoderEstimatePeakMemoryUsage(self.quality, window_bits, input_size) };
        // For a small input the library's estimate is far too high. These bounds were measured.
        let bound = match self.quality {
            ..10 => input_size.saturating_mul(1024),
            _ => input_size.saturating_mul(16).saturating_add(input_size.min(256 << 10) * 32),
        };
        estimate.min(bound.saturating_add(256 << 10))
    }
}

impl Codec for Encoder {
    fn step(&mut self, input: &[u8], output: &mut [MaybeUninit<u8>], flush: i32) -> Step {
        if self.charge.grow_to(self.estimate_memory(self.input_size.saturating_add(input.len()))).is_err() {
            return Step { read: 0, written: 0, ended: Err(Failure::out_of_memory()) };
        }
        let (mut unread, mut unused, state) = (input.len(), output.len(), self.state.as_ptr());
        let (mut from, mut to) = (input.as_ptr(), output.as_mut_ptr().cast());
        // SAFETY: the state is alive, and the pointers and lengths are those of the two slices.
        let (succeeded, ended) = unsafe {
            let status =
                b::BrotliEncoderCompressStream(state, flush, &mut unread, &mut from, &mut unused, &mut to, null_mut());
            (status != 0, b::BrotliEncoderIsFinished(state) != 0)
        };
        self.input_size = self.input_size.saturating_add(input.len() - unread);
        let failure =
            || Failure { code: Some("ERR_BROTLI_COMPRESSION_FAILED".into()), ..Failure::new(-1, "Compression failed") };
        Step {
            read: input.len() - unread,
            written: output.len() - unused,
            ended: succeeded.then_some(ended).ok_or_else(failure),
        }
    }

    /// Even one more byte can set off the compression of megabytes.
    fn is_quick(&self, _: usize, _: usize) -> bool {
        false
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // SAFETY: neither is used again, and the second accepts null.
        unsafe {
            b::BrotliEncoderDestroyInstance(self.state.as_ptr());
            b::BrotliEncoderDestroyPreparedDictionary(self.prepared);
        }
    }
}

struct Decoder {
    state: NonNull<b::BrotliDecoderState>,
    /// `state` points into it.
    dictionary: Vec<u8>,
}

// SAFETY: the state and the dictionary belong to this value alone.
unsafe impl Send for Decoder {}

impl Decoder {
    fn new(dictionary: Vec<u8>) -> Option<Self> {
        // SAFETY: the dictionary outlives the state.
        unsafe {
            let decoder = Self {
                state: NonNull::new(b::BrotliDecoderCreateInstance(Some(allocate), Some(free), null_mut()))?,
                dictionary,
            };
            let (data, length) = (decoder.dictionary.as_ptr(), decoder.dictionary.len());
            (length == 0 || b::BrotliDecoderAttachDictionary(decoder.state.as_ptr(), RAW_DICTIONARY, length, data) != 0)
                .then_some(decoder)
        }
    }

    fn failure(&self) -> Failure {
        // SAFETY: the state is alive, and the library's names are static C strings.
        let (errno, name) = unsafe {
            let errno = b::BrotliDecoderGetErrorCode(self.state.as_ptr());
            (errno, CStr::from_ptr(b::BrotliDecoderErrorString(errno)))
        };
        Failure { code: Some(format!("ERR_{}", name.to_string_lossy())), ..Failure::new(errno, "Decompression failed") }
    }
}

impl Codec for Decoder {
    fn step(&mut self, input: &[u8], output: &mut [MaybeUninit<u8>], flush: i32) -> Step {
        let (mut unread, mut unused, state) = (input.len(), output.len(), self.state.as_ptr());
        let (mut from, mut to) = (input.as_ptr(), output.as_mut_ptr().cast());
        // SAFETY: the state is alive, and the pointers and lengths are those of the two slices.
        let result = unsafe {
            b::BrotliDecoderDecompressStream(state, &mut unread, &mut from, &mut unused, &mut to, null_mut())
        };
        let ended = match result {
            b::BrotliDecoderResult_BROTLI_DECODER_RESULT_ERROR => Err(self.failure()),
            b::BrotliDecoderResult_BROTLI_DECODER_RESULT_SUCCESS => Ok(true),
            _ if flush == FINISH && unused > 0 => Err(Failure::truncated()),
            _ => Ok(false),
        };
        Step { read: input.len() - unread, written: output.len() - unused, ended }
    }

    fn is_quick(&self, _: usize, output_limit: usize) -> bool {
        output_limit <= QUICK_OUTPUT
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        // SAFETY: the state is not used again.
        unsafe { b::BrotliDecoderDestroyInstance(self.state.as_ptr()) };
    }
}
