//! Compression: deflate, gzip, brotli and Zstandard behind one stepwise interface.

mod allocator;
#[cfg(feature = "brotli")]
mod brotli;
mod crc32c;
mod flate;
#[cfg(feature = "zip")]
mod zip;
#[cfg(feature = "zstd")]
mod zstd;

use crate::bindings::prelude::*;
use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex, PoisonError};

pub fn init(exports: &Exports) {
    exports.function("openFlate", flate::open);
    #[cfg(feature = "brotli")]
    exports.function("openBrotli", brotli::open);
    #[cfg(feature = "zstd")]
    exports.function("openZstd", zstd::open);
    exports.function("run", run);
    exports.function("runLater", run_later);
    exports.function("adjust", adjust);
    exports.function("join", |parts: Vec<Bytes>| Buffer::join(&parts.iter().map(|part| &part[..]).collect::<Vec<_>>()));
    exports.function("close", |handle: Native<Handle>| drop(handle.0.0.take()));
    exports.function("crc32", |data: Bytes, start: u32| f64::from(flate::crc32(start, &data)));
    exports.function("crc32c", crc32c::compute_checksum);
    #[cfg(feature = "zip")]
    exports.function("readZipBuffer", zip::read_buffer);
    #[cfg(feature = "zip")]
    exports.blocking("readZipFile", zip::read_file);
}

/// A compressor or a decompressor.
trait Codec: Send {
    /// Moves as much as it can from `input` to `output`. `flush` is one of the format's own flush constants.
    fn step(&mut self, input: &[u8], output: &mut [MaybeUninit<u8>], flush: i32) -> Step;

    /// Whether a job of this size takes about as long as handing it to another thread.
    fn is_quick(&self, input_length: usize, output_limit: usize) -> bool;

    /// Changes the level and the strategy, where the format has them.
    fn adjust(&mut self, _level: i32, _strategy: i32) {}
}

struct Step {
    read: usize,
    written: usize,
    /// Whether the compressed stream has reached its end.
    ended: std::result::Result<bool, Failure>,
}

struct Failure {
    errno: i32,
    /// Left out for the numbers of zlib and Zstandard, whose names JavaScript has.
    code: Option<String>,
    message: String,
}

impl Failure {
    fn new(errno: i32, message: &str) -> Self {
        Self { errno, code: None, message: message.into() }
    }

    fn truncated() -> Self {
        Self::new(libz_rs_sys::Z_BUF_ERROR, "unexpected end of file")
    }

    fn out_of_memory() -> Self {
        Self::new(libz_rs_sys::Z_MEM_ERROR, "Out of memory")
    }
}

type Shared = Arc<Mutex<dyn Codec>>;

/// Empty once closed. A job on the pool keeps its own reference.
struct Handle(std::cell::RefCell<Option<Shared>>);

impl Handle {
    fn new(codec: impl Codec + 'static) -> Native<Self> {
        Native::new(Self(Some(Arc::new(Mutex::new(codec)) as Shared).into()))
    }

    fn codec(&self) -> Result<Shared> {
        self.0.borrow().clone().ok_or_else(|| Error::type_error("zlib binding closed"))
    }
}

fn lock(codec: &Shared) -> std::sync::MutexGuard<'_, dyn Codec + 'static> {
    codec.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `[output, bytes read, ended]`, or `[null, errno, message, code]`.
struct Outcome(std::result::Result<(Vec<u8>, usize, bool), Failure>);

impl rquickjs::IntoJs<'static> for Outcome {
    fn into_js(self, ctx: &rquickjs::Ctx<'static>) -> rquickjs::Result<Value> {
        match self.0 {
            Ok((output, read, ended)) => List((Buffer(output), read, ended)).into_js(ctx),
            Err(Failure { errno, code, message }) => List((rquickjs::Null, errno, message, code)).into_js(ctx),
        }
    }
}

/// Steps until the codec has nothing more to give, or has given `limit` bytes.
fn convert(codec: &Shared, input: &[u8], flush: i32, limit: usize) -> Outcome {
    let mut codec = lock(codec);
    let mut output = Vec::new();
    let mut read = 0;
    loop {
        let remaining = limit - output.len();
        let min_room = input.len().clamp(4 << 10, 16 << 10).min(remaining);
        if platform::accounting::reserve_amortized(&mut output, min_room).is_err() {
            return Outcome(Err(Failure::out_of_memory()));
        }
        let room = (output.capacity() - output.len()).min(remaining);
        let step = codec.step(&input[read..], &mut output.spare_capacity_mut()[..room], flush);
        // SAFETY: the codec has written that many bytes after the old length.
        unsafe { output.set_len(output.len() + step.written) };
        read += step.read;
        if step.written < room || output.len() == limit || step.ended.is_err() {
            return Outcome(step.ended.map(|ended| (output, read, ended)));
        }
    }
}

fn run(handle: Native<Handle>, input: Bytes, flush: i32, limit: f64) -> Result<Outcome> {
    engine::heap::check_native_growth();
    Ok(convert(&handle.codec()?, &input, flush, limit as usize))
}

/// The same with a callback. Only a slow job goes to the pool.
fn run_later(handle: Native<Handle>, input: Bytes, flush: i32, limit: usize, callback: Callback) -> Result<()> {
    let codec = handle.codec()?;
    engine::heap::check_native_growth();
    if lock(&codec).is_quick(input.len(), limit) {
        callback.queue((rquickjs::Null, convert(&codec, &input, flush, limit)));
    } else {
        let Buffer(input) = Buffer::join(&[&input])?;
        event_loop::spawn_blocking(callback, move || convert(&codec, &input, flush, limit));
    }
    Ok(())
}

fn adjust(handle: Native<Handle>, level: i32, strategy: i32) -> Result<()> {
    lock(&handle.codec()?).adjust(level, strategy);
    Ok(())
}

/// The most output that a decompressor makes on the main thread.
const QUICK_OUTPUT: usize = 64 << 10;
