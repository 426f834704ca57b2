//! Deflate, zlib and gzip, on zlib-rs. Its C interface is the one that has strategies and window sizes.

use super::allocator::{allocate, free};
use super::{Codec, Failure, Handle, QUICK_OUTPUT, Step};
use crate::bindings::prelude::*;
use libz_rs_sys as z;
use std::ffi::{CStr, c_int, c_uint, c_void};
use std::mem::MaybeUninit;

const GZIP_FIRST_BYTE: u8 = 0x1f;
/// The most input that is compressed on the main thread.
const QUICK_INPUT: usize = 4 << 10;

/// A compressor's state takes some 300 KiB, so it exists only from the first step to the end of the stream.
#[derive(PartialEq)]
enum Phase {
    Unopened,
    Open,
    Finished,
}

struct Flate {
    phase: Phase,
    window_bits: i32,
    level: i32,
    mem_level: i32,
    strategy: i32,
    /// Boxed, because zlib expects it to stay where it is.
    stream: Box<z::z_stream>,
    compresses: bool,
    dictionary: Vec<u8>,
    /// Whether the input is gzip whose further members are read too; unknown before its first byte.
    is_gzip: Option<bool>,
}

// SAFETY: the stream owns its state, and its other pointers are only followed during `step`, which sets them.
unsafe impl Send for Flate {}

/// `window_bits` also picks the wrapping, as in zlib: negated for none, plus 16 for gzip, plus 32 to detect it.
pub(super) fn open(
    compresses: bool,
    window_bits: i32,
    level: i32,
    mem_level: i32,
    strategy: i32,
    dictionary: Option<Buffer>,
    stops_after_first_member: bool,
) -> Native<Handle> {
    extern "C" fn allocate_items(opaque: *mut c_void, count: c_uint, size: c_uint) -> *mut c_void {
        allocate(opaque, count as usize * size as usize)
    }
    let is_gzip = if stops_after_first_member { Some(false) } else { (window_bits < 32).then_some(window_bits >= 16) };
    let stream = Box::new(z::z_stream { zalloc: Some(allocate_items), zfree: Some(free), ..Default::default() });
    let dictionary = dictionary.unwrap_or_default().0;
    Handle::new(Flate {
        phase: Phase::Unopened,
        window_bits,
        level,
        mem_level,
        strategy,
        stream,
        compresses,
        dictionary,
        is_gzip,
    })
}

pub(super) fn crc32(start: u32, data: &[u8]) -> u32 {
    // SAFETY: the pointer and the length are those of a slice.
    unsafe { z::crc32_z(start.into(), data.as_ptr(), data.len()) as _ }
}

impl Flate {
    fn open_stream(&mut self) -> c_int {
        let Self { window_bits, level, mem_level, strategy, compresses, .. } = *self;
        let (stream, version, size) = (&raw mut *self.stream, z::zlibVersion(), size_of::<z::z_stream>() as c_int);
        // SAFETY: the stream is not open, and `close_stream` ends it.
        let status = unsafe {
            match compresses {
                true => z::deflateInit2_(stream, level, z::Z_DEFLATED, window_bits, mem_level, strategy, version, size),
                false => z::inflateInit2_(stream, window_bits, version, size),
            }
        };
        if status != z::Z_OK {
            return status;
        }
        self.phase = Phase::Open;
        // A zlib stream asks for its dictionary, and gzip has none.
        let needs_dictionary = !self.dictionary.is_empty() && (window_bits < 0 || (compresses && window_bits < 16));
        if needs_dictionary { self.load_dictionary() } else { status }
    }

    fn close_stream(&mut self) {
        if std::mem::replace(&mut self.phase, Phase::Finished) == Phase::Open {
            // SAFETY: the stream is open.
            unsafe {
                if self.compresses { z::deflateEnd(&mut *self.stream) } else { z::inflateEnd(&mut *self.stream) }
            };
        }
    }

    fn load_dictionary(&mut self) -> c_int {
        let (data, length) = (self.dictionary.as_ptr(), self.dictionary.len() as _);
        // SAFETY: the stream is open, and zlib copies the bytes.
        unsafe {
            match self.compresses {
                true => z::deflateSetDictionary(&mut *self.stream, data, length),
                false => z::inflateSetDictionary(&mut *self.stream, data, length),
            }
        }
    }

    /// # Safety
    /// The stream's input and output must be valid.
    unsafe fn inflate(&mut self, flush: i32) -> c_int {
        // SAFETY: the stream is open, and the caller vouches for its pointers.
        unsafe {
            loop {
                let status = z::inflate(&mut *self.stream, if flush == z::Z_FINISH { flush } else { z::Z_NO_FLUSH });
                // Zeros after a gzip member are padding; anything else must be another member.
                let has_more = self.is_gzip == Some(true) && self.stream.avail_in > 0 && *self.stream.next_in != 0;
                match status {
                    z::Z_STREAM_END if has_more => drop(z::inflateReset(&mut *self.stream)),
                    z::Z_NEED_DICT if !self.dictionary.is_empty() && self.load_dictionary() == z::Z_OK => {}
                    _ => return status,
                }
            }
        }
    }

    fn failure(&self, status: c_int) -> Failure {
        match status {
            z::Z_MEM_ERROR => Failure::out_of_memory(),
            z::Z_NEED_DICT if self.dictionary.is_empty() => Failure::new(status, "Missing dictionary"),
            z::Z_NEED_DICT => Failure::new(status, "Bad dictionary"),
            _ if self.stream.msg.is_null() => Failure::new(status, "zlib error"),
            // SAFETY: zlib's messages are static C strings.
            _ => Failure::new(status, &unsafe { CStr::from_ptr(self.stream.msg) }.to_string_lossy()),
        }
    }
}

impl Codec for Flate {
    fn step(&mut self, input: &[u8], output: &mut [MaybeUninit<u8>], flush: i32) -> Step {
        let status = if self.phase == Phase::Unopened { self.open_stream() } else { z::Z_OK };
        if status != z::Z_OK {
            return Step { read: 0, written: 0, ended: Err(self.failure(status)) };
        }
        if self.phase == Phase::Finished {
            // These are zlib's results for a compressor that has ended.
            let ended = match (flush, input) {
                (z::Z_FINISH, []) => Ok(true),
                (z::Z_FINISH, _) => Err(Failure::truncated()),
                _ => Err(Failure::new(z::Z_STREAM_ERROR, "stream error")),
            };
            return Step { read: 0, written: 0, ended };
        }
        self.is_gzip = self.is_gzip.or(input.first().map(|&byte| byte == GZIP_FIRST_BYTE));
        // No buffer of the engine's, and no `room`, reaches 4 GiB.
        (self.stream.next_in, self.stream.avail_in) = (input.as_ptr(), input.len() as _);
        (self.stream.next_out, self.stream.avail_out) = (output.as_mut_ptr().cast(), output.len() as _);
        // SAFETY: the stream is open, and points to the two slices.
        let status =
            unsafe { if self.compresses { z::deflate(&mut *self.stream, flush) } else { self.inflate(flush) } };
        let (unread, unused) = (self.stream.avail_in as usize, self.stream.avail_out as usize);
        let ended = match status {
            z::Z_STREAM_END => Ok(true),
            z::Z_OK | z::Z_BUF_ERROR if flush == z::Z_FINISH && unused > 0 => Err(Failure::truncated()),
            z::Z_OK | z::Z_BUF_ERROR => Ok(false),
            _ => Err(self.failure(status)),
        };
        if self.compresses && status == z::Z_STREAM_END {
            self.close_stream();
        }
        Step { read: input.len() - unread, written: output.len() - unused, ended }
    }

    fn is_quick(&self, input_length: usize, output_limit: usize) -> bool {
        if self.compresses { input_length <= QUICK_INPUT } else { output_limit <= QUICK_OUTPUT }
    }

    fn adjust(&mut self, level: i32, strategy: i32) {
        (self.level, self.strategy) = (level, strategy);
        if !self.compresses || self.phase != Phase::Open {
            return;
        }
        // The caller has flushed, so there is no output; zlib still wants somewhere to put it.
        let mut nothing = [0];
        (self.stream.avail_in, self.stream.next_out, self.stream.avail_out) = (0, nothing.as_mut_ptr(), 0);
        // SAFETY: the stream is open, and may neither read nor write.
        unsafe { z::deflateParams(&mut *self.stream, level, strategy) };
    }
}

impl Drop for Flate {
    fn drop(&mut self) {
        self.close_stream();
    }
}
