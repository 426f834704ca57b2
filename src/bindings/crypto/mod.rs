//! Cryptographic primitives over raw bytes. Key formats and the API's shape are in `builtins/node/crypto`.
//!
//! `ring`, which TLS needs anyway, does whatever it can; RustCrypto's crates do the rest.

mod cipher;
mod curves;
mod hash;
mod kdf;
mod numbers;
mod rsa;
mod sealed;
mod whole;

use crate::bindings::prelude::*;
use der::{Decode, Reader};
use std::sync::Arc;

pub fn init(exports: &Exports) {
    exports.function("randomFill", random_fill);
    exports.function("randomUuid", random_uuid);
    exports.function("equal", equal);
    exports.function("splitDer", split_der);
    cipher::init(exports);
    curves::init(exports);
    hash::init(exports);
    kdf::init(exports);
    numbers::init(exports);
    rsa::init(exports);
    whole::init(exports);
}

/// A key that JavaScript holds, and that a job on the pool may use meanwhile.
struct Shared<T>(Arc<T>);

impl<T: 'static> FromJs<'static> for Shared<T> {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        Ok(Self(Arc::clone(&*Native::<Arc<T>>::from_js(ctx, value)?.0)))
    }
}

/// The kernel's generator, in the shape that RustCrypto takes.
fn rng() -> getrandom::rand_core::UnwrapErr<getrandom::SysRng> {
    getrandom::rand_core::UnwrapErr(getrandom::SysRng)
}

/// An error with the code and wording that Node passes on from OpenSSL.
fn failure(code: &'static str, reason: &str) -> Error {
    Error::coded(code, reason.to_owned())
}

fn fill(target: &mut [u8]) -> Result<()> {
    getrandom::fill(target).map_err(|error| failure("ERR_CRYPTO_OPERATION_FAILED", &error.to_string()))
}

/// Zeroed memory of a size that a program chose, which may be more than there is.
fn zeroed(length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::<u8>::new();
    // More than a Buffer can hold fails at once.
    let length = if i32::try_from(length).is_ok() { length } else { usize::MAX };
    platform::accounting::reserve(&mut bytes, length)
        .map_err(|_| failure("ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory"))?;
    // SAFETY: there is room for `length` bytes. In a build for size, `resize` would write them one by one.
    unsafe {
        bytes.as_mut_ptr().write_bytes(0, length);
        bytes.set_len(length);
    }
    Ok(bytes)
}

fn hex(bytes: &[u8]) -> String {
    base16ct::lower::encode_string(bytes)
}

fn random_fill(mut target: Bytes) -> Result<()> {
    /// From this length it is quicker to run a cipher here, under a key from the kernel.
    const STRETCH_FROM: usize = 1024;
    if target.len() < STRETCH_FROM {
        return fill(&mut target);
    }
    let mut key = [0; 32];
    fill(&mut key)?;
    mote_primitives::modes::stretch(&key, &mut target)
        .ok_or_else(|| failure("ERR_CRYPTO_OPERATION_FAILED", "Too many random bytes"))
}

/// A UUID of version 4.
fn random_uuid() -> Result<String> {
    let mut bytes = [0; 16];
    fill(&mut bytes)?;
    bytes[6] = bytes[6] & 0x0f | 0x40;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    let digits = hex(&bytes);
    Ok([&digits[..8], &digits[8..12], &digits[12..16], &digits[16..20], &digits[20..]].join("-"))
}

/// Compares in a time that depends on the lengths alone.
fn equal(one: Bytes, other: Bytes) -> bool {
    subtle::ConstantTimeEq::ct_eq(&one[..], &other[..]).into()
}

/// Where each DER element's content starts and ends, up to the first malformed element.
fn split_der(bytes: Bytes) -> Vec<u32> {
    let mut bounds = Vec::new();
    let Ok(mut reader) = der::SliceReader::new(&bytes) else { return bounds };
    while let Ok(header) = der::Header::decode(&mut reader) {
        let start = reader.position();
        if reader.read_slice(header.length()).is_err() {
            break;
        }
        bounds.extend([u32::from(start), u32::from(reader.position())]);
    }
    bounds
}
