//! AES-CCM, which takes a whole message at once.

use crate::block::Aes;
use ccm::AeadInOut;
use ccm::consts::{U4, U7, U8, U9, U10, U11, U12, U13, U16};

fn run(
    mode: impl AeadInOut,
    nonce: &[u8],
    associated: &[u8],
    text: &mut [u8],
    tag: &mut [u8],
    encrypts: bool,
) -> Option<()> {
    let nonce = nonce.try_into().ok()?;
    if encrypts {
        tag.copy_from_slice(&mode.encrypt_inout_detached(nonce, associated, text.into()).ok()?);
        return Some(());
    }
    mode.decrypt_inout_detached(nonce, associated, text.into(), (&*tag).try_into().ok()?).ok()
}

/// The crate compiles each pair of lengths apart, so only the tag lengths that protocols use are here.
pub fn apply(
    key: &[u8],
    nonce: &[u8],
    associated: &[u8],
    text: &mut [u8],
    tag: &mut [u8],
    encrypts: bool,
) -> Option<()> {
    let aes = Aes::new(key)?;
    macro_rules! by_lengths {
        ($($length:literal => $nonce:ty),*) => {
            match (nonce.len(), tag.len()) {
                $(($length, 4) => by_lengths!($nonce, U4),
                ($length, 8) => by_lengths!($nonce, U8),
                ($length, 16) => by_lengths!($nonce, U16),)*
                _ => None,
            }
        };
        ($nonce:ty, $tag:ty) => {
            run(ccm::Ccm::<_, $tag, $nonce>::from(aes), nonce, associated, text, tag, encrypts)
        };
    }
    by_lengths!(7 => U7, 8 => U8, 9 => U9, 10 => U10, 11 => U11, 12 => U12, 13 => U13)
}
