//! Symmetric ciphers that work piece by piece. A block mode takes whole blocks only.

use crate::{aead, block::Aes};
use aes::Block;
use aes::cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, KeyInit,
    StreamCipher, StreamCipherCoreWrapper,
};

pub trait Mode {
    /// Gives `None` once the key stream is used up.
    fn apply(&mut self, data: &mut [u8]) -> Option<()>;

    /// Adds data that is authenticated but not encrypted, which must come first.
    fn associate(&mut self, _data: &[u8]) -> Option<()> {
        None
    }

    /// Tells a decryption the tag to come, which may let it take a shorter way. The caller still compares the tags.
    fn expect(&mut self, _tag: &[u8]) {}

    fn tag(&mut self) -> Option<Vec<u8>> {
        None
    }
}

struct Plain<F>(F);

impl<F: FnMut(&mut [u8]) -> Option<()>> Mode for Plain<F> {
    fn apply(&mut self, data: &mut [u8]) -> Option<()> {
        self.0(data)
    }
}

fn endless(mut apply: impl FnMut(&mut [u8]) + 'static) -> Box<dyn Mode> {
    Box::new(Plain(move |data: &mut [u8]| {
        apply(data);
        Some(())
    }))
}

fn key_stream(mut stream: impl StreamCipher + 'static) -> Box<dyn Mode> {
    Box::new(Plain(move |data: &mut [u8]| stream.try_apply_keystream(data).ok()))
}

/// CBC, or ECB where there is no IV.
fn block_mode<C>(cipher: C, iv: &[u8], encrypts: bool) -> Option<Box<dyn Mode>>
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + 'static,
{
    Some(match (iv.is_empty(), encrypts) {
        (true, true) => endless(move |data| cipher.encrypt_blocks(Array::slice_as_chunks_mut(data).0)),
        (true, false) => endless(move |data| cipher.decrypt_blocks(Array::slice_as_chunks_mut(data).0)),
        (false, true) => {
            let mut mode = cbc::Encryptor::inner_iv_slice_init(cipher, iv).ok()?;
            endless(move |data| mode.encrypt_blocks(Array::slice_as_chunks_mut(data).0))
        }
        (false, false) => {
            let mut mode = cbc::Decryptor::inner_iv_slice_init(cipher, iv).ok()?;
            endless(move |data| mode.decrypt_blocks(Array::slice_as_chunks_mut(data).0))
        }
    })
}

/// Whole blocks can be decrypted side by side, which the crate does only for a text that it gets in one piece.
fn cfb_decryption(aes: Aes, iv: &[u8]) -> Option<Box<dyn Mode>> {
    let mut bytewise = cfb_mode::BufDecryptor::inner_iv_slice_init(aes.clone(), iv).ok()?;
    Some(endless(move |data| {
        let (head, rest) = data.split_at_mut(data.len().min(32 - bytewise.get_state().1));
        let (blocks, tail) = Block::slice_as_chunks_mut(rest);
        let (before, last) = (head.last_chunk().copied(), blocks.last().copied());
        bytewise.decrypt(head);
        if let (Some(before), Some(last)) = (before, last) {
            cfb_mode::Decryptor::inner_iv_init(aes.clone(), &Array(before)).decrypt_blocks(blocks);
            bytewise = cfb_mode::BufDecryptor::inner_iv_init(aes.clone(), &last);
        }
        bytewise.decrypt(tail);
    }))
}

/// A mode that does not authenticate.
pub fn start(mode: &str, key: &[u8], iv: &[u8], encrypts: bool) -> Option<Box<dyn Mode>> {
    Some(match mode {
        "cbc" if encrypts => {
            let (aes, mut iv) = (Aes::new(key)?, iv.try_into().ok()?);
            endless(move |data| aes.chain(&mut iv, Block::slice_as_chunks_mut(data).0))
        }
        "cbc" | "ecb" => block_mode(Aes::new(key)?, iv, encrypts)?,
        "des3" => block_mode(des::TdesEde3::new_from_slice(key).ok()?, iv, encrypts)?,
        "ctr" => key_stream(ctr::Ctr128BE::from_core(ctr::CtrCore::inner_iv_slice_init(Aes::new(key)?, iv).ok()?)),
        "ofb" => {
            key_stream(StreamCipherCoreWrapper::from_core(ofb::OfbCore::inner_iv_slice_init(Aes::new(key)?, iv).ok()?))
        }
        "cfb" if encrypts => {
            let mut mode = cfb_mode::BufEncryptor::inner_iv_slice_init(Aes::new(key)?, iv).ok()?;
            endless(move |data| mode.encrypt(data))
        }
        "cfb" => cfb_decryption(Aes::new(key)?, iv)?,
        "chacha20" => {
            let (counter, nonce) = iv.split_first_chunk()?;
            key_stream(aead::chacha20(key, nonce, u32::from_le_bytes(*counter))?)
        }
        _ => return None,
    })
}

/// Overwrites `output`, of less than 256 GiB, with a key stream. A key serves once.
pub fn stretch(key: &[u8; 32], output: &mut [u8]) -> Option<()> {
    output.fill(0);
    start(if aes::hardware_accelerated() { "ctr" } else { "chacha20" }, key, &[0; 16], true)?.apply(output)
}
