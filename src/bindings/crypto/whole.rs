//! The modes of AES that take a whole message at once.

use crate::bindings::prelude::*;
use aes_kw::cipher::common::InnerInit;
use mote_primitives::block::Aes;

pub fn init(exports: &Exports) {
    exports.function("ccm", ccm);
    exports.function("keyWrap", key_wrap);
}

/// Encrypts or decrypts a text that is followed by its tag, or by room for it.
fn ccm(
    key: Bytes,
    nonce: Bytes,
    associated: Bytes,
    mut data: Buffer,
    tag_length: usize,
    encrypts: bool,
) -> Option<Buffer> {
    let text_length = data.0.len().checked_sub(tag_length)?;
    let (text, tag) = data.0.split_at_mut(text_length);
    mote_primitives::ccm::apply(&key, &nonce, &associated, text, tag, encrypts)?;
    Some(data)
}

/// AES key wrapping: RFC 3394, or with padding, RFC 5649.
fn key_wrap(key: Bytes, data: Bytes, padded: bool, wraps: bool) -> Option<Buffer> {
    let aes = Aes::new(&key)?;
    let mut output = vec![0; data.len() + 16];
    let result = match (padded, wraps) {
        (false, true) => aes_kw::AesKw::inner_init(aes).wrap_key(&data, &mut output),
        (false, false) => aes_kw::AesKw::inner_init(aes).unwrap_key(&data, &mut output),
        (true, true) => aes_kw::AesKwp::inner_init(aes).wrap_key(&data, &mut output),
        (true, false) => aes_kw::AesKwp::inner_init(aes).unwrap_key(&data, &mut output),
    };
    Some(Buffer(result.ok()?.to_vec()))
}
