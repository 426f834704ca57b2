//! RustCrypto's ciphers and SHA-3, behind types that are not generic.
//!
//! Generic code is compiled in the crate that gives it its types. mote is compiled for size, which makes these loops
//! up to ten times slower, so they get their types here, in a crate that is compiled for speed.

#![forbid(unsafe_code)]

pub mod aead;
pub mod block;
pub mod ccm;
pub mod keccak;
pub mod modes;
