//! Symmetric ciphers that work piece by piece. JavaScript pads, and gives a block mode whole blocks only.

use super::{failure, sealed};
use crate::bindings::prelude::*;
use mote_primitives::{aead, modes, modes::Mode};
use ring::aead::{AES_128_GCM, AES_256_GCM, CHACHA20_POLY1305};
use std::cell::RefCell;

pub fn init(exports: &Exports) {
    exports.function("cipherNew", cipher_new);
    exports.function("cipherAssociate", cipher_associate);
    exports.function("cipherExpect", |cipher: Native<Cipher>, tag: Bytes| cipher.borrow_mut().expect(&tag));
    exports.function("cipherUpdate", cipher_update);
    exports.function("cipherTag", cipher_tag);
}

type Cipher = RefCell<Box<dyn Mode>>;

fn cipher_new(mode: Text, key: Bytes, iv: Bytes, encrypts: bool) -> Result<Native<Cipher>> {
    let mode = match &*mode {
        "gcm" if key.len() == 16 => sealed::start(&AES_128_GCM, aead::gcm, &key, &iv, encrypts),
        "gcm" => sealed::start(&AES_256_GCM, aead::gcm, &key, &iv, encrypts),
        "chacha20-poly1305" => sealed::start(&CHACHA20_POLY1305, aead::chacha20_poly1305, &key, &iv, encrypts),
        plain => modes::start(plain, &key, &iv, encrypts),
    };
    let mode = mode.ok_or_else(|| failure("ERR_CRYPTO_INVALID_IV", "Invalid initialization vector"))?;
    Ok(Native::new(RefCell::new(mode)))
}

fn cipher_associate(cipher: Native<Cipher>, data: Bytes) -> bool {
    cipher.borrow_mut().associate(&data).is_some()
}

fn cipher_update(cipher: Native<Cipher>, mut data: Buffer) -> Result<Buffer> {
    let applied = cipher.borrow_mut().apply(&mut data.0);
    applied.map(|()| data).ok_or_else(|| failure("ERR_CRYPTO_INVALID_MESSAGELEN", "Invalid message length"))
}

fn cipher_tag(cipher: Native<Cipher>) -> Option<Buffer> {
    cipher.borrow_mut().tag().map(Buffer)
}
