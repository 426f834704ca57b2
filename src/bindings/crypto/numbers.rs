//! Large integers, as big-endian bytes: primes, and the power that Diffie-Hellman needs.

use super::{failure, rng};
use crate::bindings::prelude::*;
use crypto_bigint::modular::{BoxedMontyForm, BoxedMontyParams};
use crypto_bigint::{BoxedUint, RandomBits, Resize};
use crypto_primes::Flavor;
use crypto_primes::hazmat::{SetBits, SmallFactorsSieveFactory};

pub fn init(exports: &Exports) {
    exports.function("modPow", mod_pow);
    exports.blocking("isPrime", is_prime);
    exports.blocking("generatePrime", generate_prime);
}

/// Takes a time that depends on the length alone.
pub fn number(bytes: &[u8]) -> BoxedUint {
    BoxedUint::from_be_slice_vartime(if bytes.is_empty() { &[0] } else { bytes })
}

/// The last `length` bytes of a number.
pub fn to_bytes(value: &BoxedUint, length: usize) -> Buffer {
    let bytes = value.resize_unchecked(length.max(1) as u32 * 8).to_be_bytes();
    Buffer(bytes[bytes.len() - length..].to_vec())
}

/// Constant-time in the exponent's value. The result is as long as the modulus, which must be odd.
fn mod_pow(base: Bytes, exponent: Bytes, modulus: Bytes) -> Option<Buffer> {
    let odd = number(&modulus).to_odd().into_option()?;
    let base = number(&base).rem(odd.as_nz_ref());
    let bits = u32::try_from(exponent.len()).ok()?.checked_mul(8)?;
    // The modulus is public.
    let power =
        BoxedMontyForm::new(base, &BoxedMontyParams::new_vartime(odd)).pow_bounded_exp(&number(&exponent), bits);
    Some(to_bytes(&power.retrieve(), modulus.len()))
}

fn flavor(safe: bool) -> Flavor {
    if safe { Flavor::Safe } else { Flavor::Any }
}

fn is_prime(candidate: Buffer, safe: bool) -> Result<bool> {
    Ok(crypto_primes::is_prime(flavor(safe), &number(&candidate.0)))
}

/// Unless `step` is empty, the prime leaves `remainder` when divided by it.
fn generate_prime(bits: u32, safe: bool, step: Buffer, remainder: Buffer) -> Result<Buffer> {
    if bits < if safe { 3 } else { 2 } {
        return Err(failure("ERR_OSSL_BN_BITS_TOO_SMALL", "error:01800076:bignum routines::bits too small"));
    }
    let none_fits = || failure("ERR_CRYPTO_OPERATION_FAILED", "No prime of that size fits the options");
    let length = bits.div_ceil(8) as usize;
    let Some(step) = number(&step.0).to_nz().into_option() else {
        // As in OpenSSL, so that the product of two has twice the bits. Some small sizes have no such safe prime.
        let top_bits = if safe { SetBits::Msb } else { SetBits::TwoMsb };
        let sieve = SmallFactorsSieveFactory::new(flavor(safe), bits, top_bits).map_err(|_| none_fits())?;
        let found =
            crypto_primes::sieve_and_find(&mut rng(), sieve, |_, each| crypto_primes::is_prime(flavor(safe), each));
        return Ok(to_bytes(&found.ok().flatten().ok_or_else(none_fits)?, length));
    };
    let remainder = number(&remainder.0).resize_unchecked(bits);
    // Far more tries than any progression that holds such primes needs.
    for _ in 0..u64::from(bits).pow(2) * 64 {
        let start = BoxedUint::random_bits(&mut rng(), bits);
        let candidate = start.wrapping_sub(start.rem(&step).resize_unchecked(bits)).wrapping_add(&remainder);
        if candidate.bit_width() == bits && crypto_primes::is_prime(flavor(safe), &candidate) {
            return Ok(to_bytes(&candidate, length));
        }
    }
    Err(none_fits())
}
