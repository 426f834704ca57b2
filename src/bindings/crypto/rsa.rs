//! RSA. A key is made from the list n, e, and for a private one also d, p, q, dp, dq and qi.
//!
//! The `rsa` crate must be 0.10 or later: earlier ones leak through timing (RUSTSEC-2023-0071). Every private
//! operation is blinded as well.

use super::hash::{Algorithm, unsupported};
use super::numbers::{number, to_bytes};
use super::{Shared, failure, rng};
use crate::bindings::prelude::*;
use ring::signature as ring_rsa;
use rsa::traits::{PrivateKeyParts, PublicKeyParts};
use rsa::{BoxedUint, Oaep, Pkcs1v15Encrypt, Pkcs1v15Sign, PrivateKey, Pss, PublicKey};
use std::sync::{Arc, OnceLock};

pub fn init(exports: &Exports) {
    exports.function("rsaKey", |parts: Vec<Buffer>| Native::new(Arc::new(Key { parts, ..Key::default() })));
    exports.blocking("rsaGenerate", generate);
    exports.blocking("rsaSign", sign);
    exports.blocking("rsaVerify", verify);
    exports.blocking("rsaOaep", oaep);
    exports.function("rsaPkcs1", pkcs1);
    exports.function("rsaRaw", raw);
}

const MAX_BITS: usize = 16384;

fn explain(error: rsa::Error) -> Error {
    match error {
        rsa::Error::MessageTooLong => failure(
            "ERR_OSSL_RSA_DATA_TOO_LARGE_FOR_KEY_SIZE",
            "error:0200006E:rsa routines::data too large for key size",
        ),
        rsa::Error::Decryption => {
            failure("ERR_OSSL_RSA_OAEP_DECODING_ERROR", "error:02000079:rsa routines::oaep decoding error")
        }
        other => failure("ERR_CRYPTO_OPERATION_FAILED", &format!("RSA failed: {other}")),
    }
}

/// Each library's form of a key is made, and checked, when first needed.
#[derive(Default)]
struct Key {
    parts: Vec<Buffer>,
    public: OnceLock<PublicKey>,
    private: OnceLock<PrivateKey>,
    /// `None` for a key whose size or exponent ring does not take.
    in_ring: OnceLock<Option<ring::rsa::KeyPair>>,
}

fn kept<T>(cell: &OnceLock<T>, make: impl FnOnce() -> rsa::Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make().map_err(explain)?;
    Ok(cell.get_or_init(|| value))
}

impl Key {
    fn public(&self) -> Result<&PublicKey> {
        kept(&self.public, || {
            let [n, e, ..] = &self.parts[..] else { return Err(rsa::Error::InvalidModulus) };
            PublicKey::new_with_size_limits(number(&n.0), number(&e.0), 512..=MAX_BITS)
        })
    }

    fn private(&self) -> Result<&PrivateKey> {
        self.public()?;
        kept(&self.private, || {
            let [n, e, d, p, q, ..] = &self.parts[..] else { return Err(rsa::Error::InvalidPrime) };
            let primes = vec![number(&p.0), number(&q.0)];
            let (n, e, d) = (number(&n.0), number(&e.0), number(&d.0));
            // Primes of unlike size take six times as long. Timing thus shows whether a key has them, as it does in ring.
            match primes.iter().all(|prime| prime.bit_width() <= n.bit_width().div_ceil(2)) {
                true => PrivateKey::from_components(n, e, d, primes),
                false => PrivateKey::from_components_with_wide_primes(n, e, d, primes),
            }
        })
    }

    fn sign_in_ring(&self, encoding: &'static dyn ring_rsa::RsaEncoding, message: &[u8]) -> Option<Buffer> {
        let pair = self.in_ring.get_or_init(|| {
            let parts = <&[Buffer; 8]>::try_from(&self.parts[..]).ok()?;
            let [n, e, d, p, q, dp, dq, qi] = parts.each_ref().map(|part| &part.0[..]);
            let public_key = ring::rsa::PublicKeyComponents { n, e };
            let components = ring::rsa::KeyPairComponents { public_key, d, p, q, dP: dp, dQ: dq, qInv: qi };
            ring::rsa::KeyPair::from_components(&components).ok()
        });
        let pair = pair.as_ref()?;
        let mut signature = vec![0; pair.public().modulus_len()];
        pair.sign(encoding, &ring::rand::SystemRandom::new(), message, &mut signature).ok()?;
        Some(Buffer(signature))
    }
}

fn generate(bits: usize, exponent: u32) -> Result<Vec<Buffer>> {
    if !(512..=MAX_BITS).contains(&bits) {
        return Err(failure("ERR_OSSL_KEY_SIZE_TOO_SMALL", "An RSA key has from 512 to 16384 bits"));
    }
    if exponent < 3 || exponent.is_multiple_of(2) {
        return Err(failure(
            "ERR_OSSL_RSA_PUB_EXPONENT_OUT_OF_RANGE",
            "error:020000B2:rsa routines::invalid modulus or exponent",
        ));
    }
    let key = PrivateKey::new_with_exp_unchecked(&mut rng(), bits, exponent.into()).map_err(explain)?;
    let (Some(dp), Some(dq), Some(qi), [p, q]) = (key.dp(), key.dq(), key.crt_coefficient(), key.primes()) else {
        return Err(explain(rsa::Error::InvalidPrime));
    };
    let parts: [&BoxedUint; 8] = [key.n(), key.e(), key.d(), p, q, dp, dq, &qi];
    Ok(parts.iter().map(|part| to_bytes(part, part.bit_width().div_ceil(8) as usize)).collect())
}

/// Runs `$body` with `$digest` as the hash's type, which the `rsa` crate needs for its masks.
macro_rules! with_digest {
    ($hash:expr, $digest:ident => $body:expr) => {
        with_digest!($hash, $digest => $body; "sha1" sha1::Sha1, "sha224" sha2::Sha224, "sha256" sha2::Sha256,
            "sha384" sha2::Sha384, "sha512" sha2::Sha512)
    };
    ($hash:expr, $digest:ident => $body:expr; $($name:literal $type:ty),*) => {
        match $hash.name {
            $($name => {
                type $digest = $type;
                $body
            })*
            _ => return Err(unsupported()),
        }
    };
}

type RingRsa = (&'static dyn ring_rsa::RsaEncoding, &'static ring_rsa::RsaParameters);

/// ring is several times faster, but takes whole messages only, with SHA-2 and a salt as long as the hash.
fn in_ring(hash: &Algorithm, is_digest: bool, salt: Option<i32>) -> Option<RingRsa> {
    if is_digest || salt.is_some_and(|length| length != hash.size as i32) {
        return None;
    }
    Some(match (hash.name, salt) {
        ("sha256", None) => (&ring_rsa::RSA_PKCS1_SHA256, &ring_rsa::RSA_PKCS1_2048_8192_SHA256),
        ("sha384", None) => (&ring_rsa::RSA_PKCS1_SHA384, &ring_rsa::RSA_PKCS1_2048_8192_SHA384),
        ("sha512", None) => (&ring_rsa::RSA_PKCS1_SHA512, &ring_rsa::RSA_PKCS1_2048_8192_SHA512),
        ("sha256", _) => (&ring_rsa::RSA_PSS_SHA256, &ring_rsa::RSA_PSS_2048_8192_SHA256),
        ("sha384", _) => (&ring_rsa::RSA_PSS_SHA384, &ring_rsa::RSA_PSS_2048_8192_SHA384),
        ("sha512", _) => (&ring_rsa::RSA_PSS_SHA512, &ring_rsa::RSA_PSS_2048_8192_SHA512),
        _ => return None,
    })
}

/// PSS with a salt of that length; without one, PKCS #1 v1.5 with `prefix` before the digest.
fn sign(
    Shared(key): Shared<Key>,
    hash: usize,
    data: Buffer,
    is_digest: bool,
    prefix: Buffer,
    salt: Option<i32>,
) -> Result<Buffer> {
    let hash = Algorithm::get(hash)?;
    if let Some(signature) =
        in_ring(hash, is_digest, salt).and_then(|(encoding, _)| key.sign_in_ring(encoding, &data.0))
    {
        return Ok(signature);
    }
    let (key, digest) = (key.private()?, hash.reduce(data.0, is_digest));
    let signature = match salt {
        None => key.sign_with_rng(&mut rng(), Pkcs1v15Sign { hash_len: None, prefix: prefix.0.into() }, &digest),
        Some(length) => {
            let length = usize::try_from(length).ok().filter(|length| length + hash.size + 2 <= key.size());
            let length = length.ok_or_else(|| explain(rsa::Error::MessageTooLong))?;
            with_digest!(hash, D => key.sign_with_rng(&mut rng(), Pss::<D>::new_blinded_with_salt(length), &digest))
        }
    };
    signature.map(Buffer).map_err(explain)
}

/// As for `sign`; a negative salt length accepts any.
fn verify(
    Shared(key): Shared<Key>,
    hash: usize,
    data: Buffer,
    is_digest: bool,
    prefix: Buffer,
    salt: Option<i32>,
    signature: Buffer,
) -> Result<bool> {
    let hash = Algorithm::get(hash)?;
    if let (Some((_, parameters)), [n, e, ..]) = (in_ring(hash, is_digest, salt), &key.parts[..])
        && (256..=1024).contains(&n.0.len())
    {
        let key = ring::rsa::PublicKeyComponents { n: &n.0[..], e: &e.0[..] };
        return Ok(key.verify(parameters, &data.0, &signature.0).is_ok());
    }
    let (key, digest) = (key.public()?, hash.reduce(data.0, is_digest));
    let outcome = match salt.map(|length| usize::try_from(length).ok()) {
        None => key.verify(Pkcs1v15Sign { hash_len: None, prefix: prefix.0.into() }, &digest, &signature.0),
        Some(salt_len) => {
            with_digest!(hash, D => key.verify(Pss { salt_len, ..Pss::<D>::new() }, &digest, &signature.0))
        }
    };
    Ok(outcome.is_ok())
}

fn crypt(key: &Key, padding: impl rsa::traits::PaddingScheme, data: &[u8], encrypts: bool) -> Result<Buffer> {
    let output = match encrypts {
        true => key.public()?.encrypt(&mut rng(), padding, data),
        false => key.private()?.decrypt_blinded(&mut rng(), padding, data),
    };
    output.map(Buffer).map_err(explain)
}

fn oaep(Shared(key): Shared<Key>, data: Buffer, encrypts: bool, hash: usize, label: Buffer) -> Result<Buffer> {
    with_digest!(Algorithm::get(hash)?, D => crypt(&key, Oaep::<D>::new_with_label(label.0), &data.0, encrypts))
}

/// Bad padding decrypts to a made-up message (implicit rejection), as in OpenSSL 3.2 and later.
fn pkcs1(Shared(key): Shared<Key>, data: Bytes, encrypts: bool) -> Result<Buffer> {
    crypt(&key, Pkcs1v15Encrypt, &data, encrypts)
}

/// Raises `data` to the public or the private exponent, without padding.
fn raw(Shared(key): Shared<Key>, data: Bytes, is_public: bool) -> Result<Buffer> {
    let public = key.public()?;
    let input =
        BoxedUint::from_be_slice(&data, public.n_bits_precision()).ok().filter(|input| input < public.n().as_ref());
    let input = input.ok_or_else(|| {
        failure("ERR_OSSL_RSA_DATA_TOO_LARGE_FOR_MODULUS", "error:02000084:rsa routines::data too large for modulus")
    })?;
    let output = match is_public {
        true => rsa::hazmat::rsa_encrypt(public, &input),
        false => rsa::hazmat::rsa_decrypt_and_check(key.private()?, Some(&mut rng()), &input),
    };
    Ok(to_bytes(&output.map_err(explain)?, public.size()))
}
