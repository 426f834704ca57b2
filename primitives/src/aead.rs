//! Authenticated ciphers.
//!
//! Node's API encrypts piece by piece, which no AEAD crate does. So GCM (NIST SP 800-38D) and ChaCha20-Poly1305
//! (RFC 8439) are joined here from their key stream and their one-time authenticator.

use crate::{block::Aes, modes::Mode};
use aes::Block;
use aes::cipher::consts::U16;
use aes::cipher::{BlockCipherEncrypt, InnerIvInit, KeyInit, KeyIvInit, StreamCipher, StreamCipherSeek};
use ghash::universal_hash::UniversalHash;

struct Streaming<S, H> {
    stream: S,
    authenticator: H,
    encrypts: bool,
    /// Input for the authenticator that does not yet fill a block.
    partial: Vec<u8>,
    associated_length: u64,
    text_length: u64,
    max_text_length: u64,
    /// Makes a half of the last block from a length in bytes.
    encode_length: fn(u64) -> [u8; 8],
    tag_mask: Block,
}

impl<S, H: UniversalHash<BlockSize = U16>> Streaming<S, H> {
    fn absorb(&mut self, mut data: &[u8]) {
        if !self.partial.is_empty() {
            let (head, rest) = data.split_at(data.len().min(16 - self.partial.len()));
            self.partial.extend_from_slice(head);
            data = rest;
            if self.partial.len() == 16 {
                self.pad();
            }
        }
        let (blocks, tail) = Block::slice_as_chunks(data);
        self.authenticator.update(blocks);
        self.partial.extend_from_slice(tail);
    }

    fn pad(&mut self) {
        self.authenticator.update_padded(&self.partial);
        self.partial.clear();
    }
}

impl<S: StreamCipher, H: UniversalHash<BlockSize = U16> + Clone> Mode for Streaming<S, H> {
    fn associate(&mut self, data: &[u8]) -> Option<()> {
        (self.text_length == 0).then(|| {
            self.associated_length += data.len() as u64;
            self.absorb(data);
        })
    }

    fn apply(&mut self, data: &mut [u8]) -> Option<()> {
        if self.text_length == 0 && !data.is_empty() {
            self.pad();
        }
        self.text_length = Some(self.text_length + data.len() as u64).filter(|total| *total <= self.max_text_length)?;
        if !self.encrypts {
            self.absorb(data);
        }
        self.stream.try_apply_keystream(data).ok()?;
        if self.encrypts {
            self.absorb(data);
        }
        Some(())
    }

    fn tag(&mut self) -> Option<Vec<u8>> {
        self.pad();
        self.absorb([self.associated_length, self.text_length].map(self.encode_length).as_flattened());
        let tag = self.authenticator.clone().finalize();
        Some(tag.iter().zip(self.tag_mask).map(|(byte, mask)| byte ^ mask).collect())
    }
}

pub fn gcm(key: &[u8], iv: &[u8], encrypts: bool) -> Option<Box<dyn Mode>> {
    let encode_length: fn(u64) -> [u8; 8] = |bytes| (bytes * 8).to_be_bytes();
    let aes = Aes::new(key)?;
    let mut hash_key = Block::default();
    aes.encrypt_block(&mut hash_key);
    let authenticator = ghash::GHash::new(&hash_key);

    let mut counter = Block::default();
    if iv.len() == 12 {
        counter[..12].copy_from_slice(iv);
        counter[15] = 1;
    } else {
        let mut hash = authenticator.clone();
        hash.update_padded(iv);
        hash.update_padded([0, iv.len() as u64].map(encode_length).as_flattened());
        counter = hash.finalize();
    }
    let mut stream = ctr::Ctr32BE::from_core(ctr::CtrCore::inner_iv_init(aes, &counter));
    let mut tag_mask = Block::default();
    stream.try_apply_keystream(&mut tag_mask).ok()?;
    Some(Box::new(Streaming {
        stream,
        authenticator,
        encrypts,
        partial: Vec::new(),
        associated_length: 0,
        text_length: 0,
        max_text_length: (1 << 36) - 32,
        encode_length,
        tag_mask,
    }))
}

pub(crate) fn chacha20(key: &[u8], nonce: &[u8], first_block: u32) -> Option<chacha20::ChaCha20> {
    let mut stream = chacha20::ChaCha20::new_from_slices(key, nonce).ok()?;
    stream.try_seek(u64::from(first_block) * 64).ok()?;
    Some(stream)
}

pub fn chacha20_poly1305(key: &[u8], nonce: &[u8], encrypts: bool) -> Option<Box<dyn Mode>> {
    let mut stream = chacha20(key, nonce, 0)?;
    let mut first_block = [0; 64];
    stream.try_apply_keystream(&mut first_block).ok()?;
    Some(Box::new(Streaming {
        stream,
        authenticator: poly1305::Poly1305::new_from_slice(&first_block[..32]).ok()?,
        encrypts,
        partial: Vec::new(),
        associated_length: 0,
        text_length: 0,
        max_text_length: (1 << 38) - 64,
        encode_length: u64::to_le_bytes,
        tag_mask: Block::default(),
    }))
}
