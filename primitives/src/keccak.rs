//! SHA-3 and SHAKE.

use sha3::digest::common::BlockSizeUser;
use sha3::digest::{ExtendableOutput, FixedOutput, HashMarker, Output, OutputSizeUser, Update, XofReader};

macro_rules! wrapper {
    ($name:ident, $inner:ty) => {
        #[derive(Clone, Default)]
        pub struct $name($inner);

        impl Update for $name {
            #[inline(never)]
            fn update(&mut self, data: &[u8]) {
                self.0.update(data);
            }
        }
    };
}

macro_rules! fixed {
    ($($name:ident),*) => {$(
        wrapper!($name, sha3::$name);

        impl HashMarker for $name {}

        impl BlockSizeUser for $name {
            type BlockSize = <sha3::$name as BlockSizeUser>::BlockSize;
        }

        impl OutputSizeUser for $name {
            type OutputSize = <sha3::$name as OutputSizeUser>::OutputSize;
        }

        impl FixedOutput for $name {
            #[inline(never)]
            fn finalize_into(self, output: &mut Output<Self>) {
                self.0.finalize_into(output);
            }
        }
    )*};
}

pub struct Reader(Box<dyn XofReader>);

impl XofReader for Reader {
    fn read(&mut self, output: &mut [u8]) {
        self.0.read(output);
    }
}

macro_rules! extendable {
    ($($name:ident),*) => {$(
        wrapper!($name, shake::$name);

        impl ExtendableOutput for $name {
            type Reader = Reader;

            #[inline(never)]
            fn finalize_xof(self) -> Reader {
                Reader(Box::new(self.0.finalize_xof()))
            }
        }
    )*};
}

fixed!(Sha3_224, Sha3_256, Sha3_384, Sha3_512);
extendable!(Shake128, Shake256);
