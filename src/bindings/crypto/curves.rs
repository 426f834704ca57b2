//! Elliptic curves. Scalars are big-endian and of the curve's size, points are in SEC 1 form, signatures are r then s.

use super::{Shared, failure, hash::Algorithm, rng};
use crate::bindings::prelude::*;
use ecdsa::EcdsaCurve;
use ecdsa::elliptic_curve::point::AffineCoordinates;
use ecdsa::elliptic_curve::sec1::{FromSec1Point, ModulusSize, ToSec1Point};
use ecdsa::elliptic_curve::{
    AffinePoint, CurveArithmetic, CurveGroup, FieldBytesSize, Generate, NonZeroScalar, ProjectivePoint, PublicKey,
};
use ring::agreement::{self, ECDH_P256, EphemeralPrivateKey, X25519};
use ring::signature::{self, KeyPair, UnparsedPublicKey};
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

pub fn init(exports: &Exports) {
    exports.function("ecGenerate", |name: Text| -> Result<Buffer> { Ok(Buffer(curve(&name)?.generate())) });
    exports.function("ecPublic", ec_public);
    exports.function("ecConvert", ec_convert);
    exports.function("ecAgree", ec_agree);
    exports.function("ecKey", |name: OwnedText, Buffer(scalar), Buffer(point)| {
        Native::new(Arc::new(SigningKey { name, scalar, point, in_ring: OnceLock::new() }))
    });
    exports.blocking("ecSign", ec_sign);
    exports.blocking("ecVerify", ec_verify);
    exports.function("edPublic", |seed: Bytes| -> Result<Buffer> {
        Ok(Buffer(ed_pair(&seed)?.public_key().as_ref().to_vec()))
    });
    exports.blocking("edSign", ed_sign);
    exports.blocking("edVerify", ed_verify);
    exports
        .function("x25519", |scalar: Bytes, point: Option<Bytes>| multiply_in_ring(&X25519, &scalar, point.as_deref()));
}

const P256: &str = "prime256v1";

/// Each method gives `None` for a scalar that is out of range or a point that is not on the curve.
trait Curve {
    fn generate(&self) -> Vec<u8>;
    fn public(&self, scalar: &[u8]) -> Option<Vec<u8>>;
    fn convert(&self, point: &[u8], compresses: bool) -> Option<Vec<u8>>;
    fn agree(&self, scalar: &[u8], point: &[u8]) -> Option<Vec<u8>>;
    fn sign(&self, scalar: &[u8], digest: &[u8]) -> Option<Vec<u8>>;
    fn verify(&self, point: &[u8], digest: &[u8], signature: &[u8]) -> Option<()>;
}

struct Named<C>(PhantomData<C>);

/// The one multiplication by a secret, which keeps each curve's code small.
#[inline(never)]
fn multiply<C: CurveArithmetic>(point: ProjectivePoint<C>, scalar: &[u8]) -> Option<AffinePoint<C>> {
    Some((point * *NonZeroScalar::<C>::try_from(scalar).ok()?).to_affine())
}

impl<C> Curve for Named<C>
where
    C: EcdsaCurve + CurveArithmetic,
    AffinePoint<C>: FromSec1Point<C> + ToSec1Point<C>,
    FieldBytesSize<C>: ModulusSize,
{
    fn generate(&self) -> Vec<u8> {
        ecdsa::elliptic_curve::FieldBytes::<C>::from(NonZeroScalar::<C>::generate_from_rng(&mut rng())).to_vec()
    }

    fn public(&self, scalar: &[u8]) -> Option<Vec<u8>> {
        let generator = <ProjectivePoint<C> as ecdsa::elliptic_curve::Group>::generator();
        Some(multiply::<C>(generator, scalar)?.to_sec1_point(false).as_bytes().to_vec())
    }

    fn convert(&self, point: &[u8], compresses: bool) -> Option<Vec<u8>> {
        Some(PublicKey::<C>::from_sec1_bytes(point).ok()?.to_sec1_point(compresses).as_bytes().to_vec())
    }

    fn agree(&self, scalar: &[u8], point: &[u8]) -> Option<Vec<u8>> {
        Some(multiply::<C>(PublicKey::<C>::from_sec1_bytes(point).ok()?.to_projective(), scalar)?.x().to_vec())
    }

    fn sign(&self, scalar: &[u8], digest: &[u8]) -> Option<Vec<u8>> {
        let nonce = NonZeroScalar::<C>::generate_from_rng(&mut rng());
        let (signature, _) = ecdsa::hazmat::sign_prehashed::<C>(&scalar.try_into().ok()?, &nonce, digest).ok()?;
        Some(signature.to_bytes().to_vec())
    }

    fn verify(&self, point: &[u8], digest: &[u8], signature: &[u8]) -> Option<()> {
        let point = PublicKey::<C>::from_sec1_bytes(point).ok()?.to_projective();
        // OpenSSL accepts either s on every curve; k256 wants the low one.
        let signature = ecdsa::Signature::<C>::from_slice(signature).ok()?.normalize_s();
        ecdsa::hazmat::verify_prehashed::<C>(&point, digest, &signature).ok()
    }
}

fn curve(name: &str) -> Result<&'static dyn Curve> {
    Ok(match name {
        P256 => &Named::<p256::NistP256>(PhantomData),
        "secp384r1" => &Named::<p384::NistP384>(PhantomData),
        "secp521r1" => &Named::<p521::NistP521>(PhantomData),
        "secp256k1" => &Named::<k256::Secp256k1>(PhantomData),
        _ => return Err(failure("ERR_CRYPTO_INVALID_CURVE", "Invalid EC curve name")),
    })
}

fn invalid_key<E>(_: E) -> Error {
    failure("ERR_CRYPTO_INVALID_KEYPAIR", "Invalid key pair")
}

/// What `scalar` agrees on with `point`, or without one its public key. Both of ring's curves here are of 32 bytes.
fn multiply_in_ring(curve: &'static agreement::Algorithm, scalar: &[u8], point: Option<&[u8]>) -> Option<Buffer> {
    #[allow(deprecated, reason = "ring takes a private key only from a generator, and this one repeats its bytes")]
    let source = ring::test::rand::FixedSliceRandom { bytes: <&[u8; 32]>::try_from(scalar).ok()? };
    let key = EphemeralPrivateKey::generate(curve, &source).ok()?;
    let product = match point {
        None => key.compute_public_key().map(|public| public.as_ref().to_vec()),
        Some(point) => {
            agreement::agree_ephemeral(key, &agreement::UnparsedPublicKey::new(curve, point), <[u8]>::to_vec)
        }
    };
    product.ok().map(Buffer)
}

fn ec_public(name: Text, scalar: Bytes) -> Result<Option<Buffer>> {
    if &*name == P256 {
        return Ok(multiply_in_ring(&ECDH_P256, &scalar, None));
    }
    Ok(curve(&name)?.public(&scalar).map(Buffer))
}

fn ec_convert(name: Text, point: Bytes, compresses: bool) -> Result<Option<Buffer>> {
    Ok(curve(&name)?.convert(&point, compresses).map(Buffer))
}

fn ec_agree(name: Text, scalar: Bytes, point: Bytes) -> Result<Option<Buffer>> {
    if &*name == P256 {
        return Ok(multiply_in_ring(&ECDH_P256, &scalar, Some(&point)));
    }
    Ok(curve(&name)?.agree(&scalar, &point).map(Buffer))
}

type RingEcdsa = (&'static signature::EcdsaSigningAlgorithm, &'static signature::EcdsaVerificationAlgorithm);

/// ring is several times faster, but takes whole messages only, and each curve with its own hash.
fn in_ring(name: &str, hash: &Algorithm, is_digest: bool) -> Option<RingEcdsa> {
    match (name, hash.name, is_digest) {
        (P256, "sha256", false) => {
            Some((&signature::ECDSA_P256_SHA256_FIXED_SIGNING, &signature::ECDSA_P256_SHA256_FIXED))
        }
        ("secp384r1", "sha384", false) => {
            Some((&signature::ECDSA_P384_SHA384_FIXED_SIGNING, &signature::ECDSA_P384_SHA384_FIXED))
        }
        _ => None,
    }
}

struct SigningKey {
    name: OwnedText,
    scalar: Vec<u8>,
    point: Vec<u8>,
    /// Kept, since ring checks a key by working its point out again. It has one algorithm for each curve.
    in_ring: OnceLock<Option<signature::EcdsaKeyPair>>,
}

fn ec_sign(Shared(key): Shared<SigningKey>, hash: usize, data: Buffer, is_digest: bool) -> Result<Buffer> {
    let hash = Algorithm::get(hash)?;
    let signature = if let Some((algorithm, _)) = in_ring(&key.name, hash, is_digest) {
        let random = ring::rand::SystemRandom::new();
        let pair = key.in_ring.get_or_init(|| {
            signature::EcdsaKeyPair::from_private_key_and_public_key(algorithm, &key.scalar, &key.point, &random).ok()
        });
        pair.as_ref().and_then(|pair| Some(pair.sign(&random, &data.0).ok()?.as_ref().to_vec()))
    } else {
        curve(&key.name)?.sign(&key.scalar, &hash.reduce(data.0, is_digest))
    };
    signature.map(Buffer).ok_or_else(|| invalid_key(()))
}

fn ec_verify(
    name: OwnedText,
    point: Buffer,
    hash: usize,
    data: Buffer,
    is_digest: bool,
    signature: Buffer,
) -> Result<bool> {
    let hash = Algorithm::get(hash)?;
    Ok(match in_ring(&name, hash, is_digest) {
        Some((_, algorithm)) => UnparsedPublicKey::new(algorithm, &point.0).verify(&data.0, &signature.0).is_ok(),
        None => curve(&name)?.verify(&point.0, &hash.reduce(data.0, is_digest), &signature.0).is_some(),
    })
}

fn ed_pair(seed: &[u8]) -> Result<signature::Ed25519KeyPair> {
    signature::Ed25519KeyPair::from_seed_unchecked(seed).map_err(invalid_key)
}

fn ed_sign(seed: Buffer, message: Buffer) -> Result<Buffer> {
    Ok(Buffer(ed_pair(&seed.0)?.sign(&message.0).as_ref().to_vec()))
}

fn ed_verify(public: Buffer, message: Buffer, signature: Buffer) -> Result<bool> {
    Ok(UnparsedPublicKey::new(&signature::ED25519, &public.0).verify(&message.0, &signature.0).is_ok())
}
