//! AES of any key size as one type, so that each mode is compiled once, not for every size and instruction set.

use aes::Block;
use aes::cipher::consts::{U16, U64};
use aes::cipher::{
    BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncBackend, BlockCipherEncClosure,
    BlockCipherEncrypt, BlockModeEncrypt, BlockSizeUser, InOut, InOutBuf, InnerIvInit, KeyInit, ParBlocks,
    ParBlocksSizeUser,
};
use std::rc::Rc;

/// The modes that chain go one block at a time, and should not pay for the set-up of many.
trait Rounds {
    fn forward_one(&self, block: InOut<'_, '_, Block>);
    fn backward_one(&self, block: InOut<'_, '_, Block>);
    fn forward(&self, blocks: InOutBuf<'_, '_, Block>);
    fn backward(&self, blocks: InOutBuf<'_, '_, Block>);
    fn chain(&self, iv: &Block, blocks: &mut [Block]);
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Rounds for C {
    fn forward_one(&self, block: InOut<'_, '_, Block>) {
        self.encrypt_block_inout(block);
    }

    fn backward_one(&self, block: InOut<'_, '_, Block>) {
        self.decrypt_block_inout(block);
    }

    fn forward(&self, blocks: InOutBuf<'_, '_, Block>) {
        self.encrypt_blocks_inout(blocks);
    }

    fn backward(&self, blocks: InOutBuf<'_, '_, Block>) {
        self.decrypt_blocks_inout(blocks);
    }

    fn chain(&self, iv: &Block, blocks: &mut [Block]) {
        cbc::Encryptor::inner_iv_init(self, iv).encrypt_blocks(blocks);
    }
}

#[derive(Clone)]
pub struct Aes(Rc<dyn Rounds>);

impl Aes {
    pub fn new(key: &[u8]) -> Option<Self> {
        Some(Self(match key.len() {
            16 => Rc::new(aes::Aes128::new_from_slice(key).ok()?),
            24 => Rc::new(aes::Aes192::new_from_slice(key).ok()?),
            _ => Rc::new(aes::Aes256::new_from_slice(key).ok()?),
        }))
    }

    /// CBC encryption. Each block waits for the one before it, so a call for each would take half as long again.
    pub(crate) fn chain(&self, iv: &mut Block, blocks: &mut [Block]) {
        self.0.chain(iv, blocks);
        *iv = *blocks.last().unwrap_or(iv);
    }
}

impl BlockSizeUser for Aes {
    type BlockSize = U16;
}

impl ParBlocksSizeUser for Aes {
    type ParBlocksSize = U64;
}

impl BlockCipherEncBackend for Aes {
    fn encrypt_block(&self, block: InOut<'_, '_, Block>) {
        self.0.forward_one(block);
    }

    fn encrypt_par_blocks(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
        self.0.forward(blocks.into_buf());
    }
}

impl BlockCipherDecBackend for Aes {
    fn decrypt_block(&self, block: InOut<'_, '_, Block>) {
        self.0.backward_one(block);
    }

    fn decrypt_par_blocks(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
        self.0.backward(blocks.into_buf());
    }
}

impl BlockCipherEncrypt for Aes {
    fn encrypt_with_backend(&self, run: impl BlockCipherEncClosure<BlockSize = U16>) {
        run.call(self);
    }
}

impl BlockCipherDecrypt for Aes {
    fn decrypt_with_backend(&self, run: impl BlockCipherDecClosure<BlockSize = U16>) {
        run.call(self);
    }
}
