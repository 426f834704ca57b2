//! Hashes and HMAC. JavaScript names an algorithm by its place in `ALGORITHMS`.

use super::{failure, hex, zeroed};
use crate::bindings::prelude::*;
use mote_primitives::keccak;
use sha2::digest::{Digest, ExtendableOutput, FixedOutput, KeyInit, Update, common::BlockSizeUser};
use std::cell::RefCell;
use std::num::NonZeroU32;

pub fn init(exports: &Exports) {
    exports.value("hashNames", ALGORITHMS.iter().map(|algorithm| algorithm.name).collect::<Vec<_>>());
    exports.value("hashSizes", ALGORITHMS.iter().map(|algorithm| algorithm.size).collect::<Vec<_>>());
    exports.function("hashNew", hash_new);
    exports.function("hmacNew", hmac_new);
    exports.function("hashCopy", hash_copy);
    exports.function("hashUpdate", hash_update);
    exports.function("hashFinish", hash_finish);
    exports.function("hashOnce", hash_once);
}

/// A hash or an HMAC in progress.
pub trait State {
    fn update(&mut self, data: &[u8]);
    /// `output` has the algorithm's size, unless that is extendable.
    fn finish(&self, output: &mut [u8]);
    fn fork(&self) -> Box<dyn State>;
}

fn copy_prefix(output: &mut [u8], digest: &[u8]) {
    output.iter_mut().zip(digest).for_each(|(to, from)| *to = *from);
}

#[derive(Clone)]
struct Fixed<T>(T);

#[derive(Clone)]
struct Extendable<T>(T);

macro_rules! state {
    ([$($bounds:tt)*] $type:ty, |$this:ident, $data:ident| $update:expr, |$output:ident| $finish:expr) => {
        impl<$($bounds)*> State for $type {
            fn update(&mut self, $data: &[u8]) {
                let $this = self;
                $update
            }
            fn finish(&self, $output: &mut [u8]) {
                let $this = self.clone();
                $finish
            }
            fn fork(&self) -> Box<dyn State> {
                Box::new(self.clone())
            }
        }
    };
}

state!([] ring::digest::Context, |this, data| this.update(data), |output| copy_prefix(output, this.finish().as_ref()));
state!([] ring::hmac::Context, |this, data| this.update(data), |output| copy_prefix(output, this.sign().as_ref()));
state!([T: FixedOutput + Clone + 'static] Fixed<T>, |this, data| this.0.update(data),
    |output| copy_prefix(output, &this.0.finalize_fixed()));
state!([T: ExtendableOutput + Clone + 'static] Extendable<T>, |this, data| this.0.update(data),
    |output| this.0.finalize_xof_into(output));

/// What can be built on a hash of a fixed size.
pub struct Keyed {
    pub hmac: fn(key: &[u8]) -> Box<dyn State>,
    pub pbkdf2: fn(password: &[u8], salt: &[u8], rounds: NonZeroU32, output: &mut [u8]),
}

pub struct Algorithm {
    pub name: &'static str,
    pub size: usize,
    start: fn() -> Box<dyn State>,
    keyed: Option<Keyed>,
}

macro_rules! from_ring {
    ($name:literal, $size:literal, $digest:ident, $hmac:ident, $pbkdf2:ident) => {
        Algorithm {
            name: $name,
            size: $size,
            start: || Box::new(ring::digest::Context::new(&ring::digest::$digest)),
            keyed: Some(Keyed {
                hmac: |key| Box::new(ring::hmac::Context::with_key(&ring::hmac::Key::new(ring::hmac::$hmac, key))),
                pbkdf2: |password, salt, rounds, output| {
                    ring::pbkdf2::derive(ring::pbkdf2::$pbkdf2, rounds, salt, password, output)
                },
            }),
        }
    };
}

const fn fixed<D: Digest + FixedOutput + BlockSizeUser + Clone + 'static>(name: &'static str) -> Algorithm {
    with_hmac::<D, hmac::SimpleHmac<D>>(name)
}

/// For the hashes that can start from a prepared state, which saves a third of PBKDF2's work.
const fn eager<D: hmac::EagerHash + FixedOutput + Clone + 'static>(name: &'static str) -> Algorithm {
    with_hmac::<D, hmac::Hmac<D>>(name)
}

const fn with_hmac<D, Hmac>(name: &'static str) -> Algorithm
where
    D: Digest + FixedOutput + Clone + 'static,
    Hmac: KeyInit + FixedOutput + Clone + 'static,
{
    const ANY_KEY: &str = "HMAC takes a key of any length";
    Algorithm {
        name,
        size: size_of::<sha2::digest::Output<D>>(),
        start: || Box::new(Fixed(D::new())),
        keyed: Some(Keyed {
            hmac: |key| Box::new(Fixed(Hmac::new_from_slice(key).expect(ANY_KEY))),
            pbkdf2: |password, salt, rounds, output| {
                pbkdf2::pbkdf2::<Hmac>(password, salt, rounds.get(), output).expect(ANY_KEY)
            },
        }),
    }
}

const fn extendable<D: ExtendableOutput + Update + Default + Clone + 'static>(
    name: &'static str,
    size: usize,
) -> Algorithm {
    Algorithm { name, size, start: || Box::new(Extendable(D::default())), keyed: None }
}

const ON_X86: bool = cfg!(target_arch = "x86_64");

static ALGORITHMS: [Algorithm; 17] = [
    eager::<md5::Md5>("md5"),
    // ring's SHA-1 does not use the processor's SHA instructions.
    eager::<sha1::Sha1>("sha1"),
    eager::<sha2::Sha224>("sha224"),
    from_ring!("sha256", 32, SHA256, HMAC_SHA256, PBKDF2_HMAC_SHA256),
    // For these two, ring has vector code on ARM, and RustCrypto the better on x86-64.
    if ON_X86 {
        eager::<sha2::Sha384>("sha384")
    } else {
        from_ring!("sha384", 48, SHA384, HMAC_SHA384, PBKDF2_HMAC_SHA384)
    },
    if ON_X86 {
        eager::<sha2::Sha512>("sha512")
    } else {
        from_ring!("sha512", 64, SHA512, HMAC_SHA512, PBKDF2_HMAC_SHA512)
    },
    eager::<sha2::Sha512_224>("sha512-224"),
    eager::<sha2::Sha512_256>("sha512-256"),
    fixed::<keccak::Sha3_224>("sha3-224"),
    fixed::<keccak::Sha3_256>("sha3-256"),
    fixed::<keccak::Sha3_384>("sha3-384"),
    fixed::<keccak::Sha3_512>("sha3-512"),
    fixed::<ripemd::Ripemd160>("ripemd160"),
    fixed::<blake2::Blake2b512>("blake2b512"),
    fixed::<blake2::Blake2s256>("blake2s256"),
    extendable::<keccak::Shake128>("shake128", 16),
    extendable::<keccak::Shake256>("shake256", 32),
];

pub fn unsupported() -> Error {
    failure("ERR_OSSL_EVP_UNSUPPORTED", "Digest method not supported")
}

impl Algorithm {
    pub fn get(id: usize) -> Result<&'static Self> {
        ALGORITHMS.get(id).ok_or_else(unsupported)
    }

    pub fn keyed(&self) -> Result<&Keyed> {
        self.keyed.as_ref().ok_or_else(unsupported)
    }

    /// The digest of `data`, or `data` itself if it already is one.
    pub fn reduce(&self, data: Vec<u8>, is_digest: bool) -> Vec<u8> {
        if is_digest {
            return data;
        }
        let mut state = (self.start)();
        state.update(&data);
        let mut output = vec![0; self.size];
        state.finish(&mut output);
        output
    }
}

type Hasher = RefCell<Box<dyn State>>;

fn hash_new(id: usize) -> Result<Native<Hasher>> {
    Ok(Native::new(RefCell::new((Algorithm::get(id)?.start)())))
}

fn hmac_new(id: usize, key: Buffer) -> Result<Native<Hasher>> {
    Ok(Native::new(RefCell::new((Algorithm::get(id)?.keyed()?.hmac)(&key.0))))
}

fn hash_copy(hasher: Native<Hasher>) -> Native<Hasher> {
    Native::new(RefCell::new(hasher.borrow().fork()))
}

/// Takes a buffer, or a string as UTF-8.
fn absorb(state: &mut dyn State, data: Value) -> Result<()> {
    if data.is_string() {
        state.update(Text::from_js(&ctx(), data)?.as_bytes());
    } else {
        state.update(&Bytes::from_js(&ctx(), data)?);
    }
    Ok(())
}

/// Gives a `Buffer`, or for the forms from 1 on, hex, base64 or base64url: most digests are wanted as text.
fn squeeze(state: &dyn State, length: usize, form: u8) -> Result<Value> {
    let mut output = zeroed(length)?;
    state.finish(&mut output);
    let text = match form {
        0 => return Ok(Buffer(output).into_js(&ctx())?),
        1 => hex(&output),
        2 => base64_simd::STANDARD.encode_to_string(&output),
        _ => base64_simd::URL_SAFE_NO_PAD.encode_to_string(&output),
    };
    Ok(JsString::latin1(text.as_bytes())?.into_js(&ctx())?)
}

fn hash_update(hasher: Native<Hasher>, data: Value) -> Result<()> {
    absorb(&mut **hasher.borrow_mut(), data)
}

fn hash_finish(hasher: Native<Hasher>, length: usize, form: u8) -> Result<Value> {
    squeeze(&**hasher.borrow(), length, form)
}

fn hash_once(id: usize, data: Value, length: usize, form: u8) -> Result<Value> {
    let mut state = (Algorithm::get(id)?.start)();
    absorb(&mut *state, data)?;
    squeeze(&*state, length, form)
}
