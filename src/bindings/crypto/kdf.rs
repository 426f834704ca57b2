//! Key derivation.

use super::{failure, hash::Algorithm, zeroed};
use crate::bindings::prelude::*;
use crate::platform::accounting::run_with_charge;
use std::num::NonZeroU32;

pub fn init(exports: &Exports) {
    exports.blocking("pbkdf2", pbkdf2);
    exports.function("hkdf", hkdf);
    exports.blocking("scrypt", scrypt);
    exports.blocking("argon2", argon2);
}

fn failed<E>(_: E) -> Error {
    failure("ERR_CRYPTO_OPERATION_FAILED", "Deriving bits failed")
}

fn pbkdf2(hash: usize, password: Buffer, salt: Buffer, rounds: u32, length: usize) -> Result<Buffer> {
    let mut output = zeroed(length)?;
    let rounds = NonZeroU32::try_from(rounds).map_err(failed)?;
    (Algorithm::get(hash)?.keyed()?.pbkdf2)(&password.0, &salt.0, rounds, &mut output);
    Ok(Buffer(output))
}

/// RFC 5869, on any of the HMACs; ring has it for three.
fn hkdf(hash: usize, key: Bytes, salt: Bytes, info: Bytes, length: usize) -> Result<Buffer> {
    let algorithm = Algorithm::get(hash)?;
    let hmac = algorithm.keyed()?.hmac;
    let authenticate = |key: &[u8], parts: &[&[u8]]| {
        let (mut state, mut tag) = (hmac(key), vec![0; algorithm.size]);
        parts.iter().for_each(|part| state.update(part));
        state.finish(&mut tag);
        tag
    };
    let extracted = authenticate(&salt, &[&key]);
    let (mut output, mut block) = (Vec::new(), Vec::new());
    for counter in 1..=u8::try_from(length.div_ceil(algorithm.size)).map_err(failed)? {
        block = authenticate(&extracted, &[&block, &info, &[counter]]);
        output.extend_from_slice(&block);
    }
    output.truncate(length);
    Ok(Buffer(output))
}

fn scrypt(password: Buffer, salt: Buffer, log_n: u8, r: u32, p: u32, length: usize) -> Result<Buffer> {
    let params = scrypt::Params::new(log_n, r, p, scrypt::Params::RECOMMENDED_LEN).map_err(failed)?;
    let size = ((1 << log_n) + u64::from(p)).saturating_mul(128 * u64::from(r));
    let size = usize::try_from(size).map_err(failed)?;
    let mut output = zeroed(length)?;
    let derive = || {
        // The crate aborts if the system refuses its memory, so ask for that much first.
        Vec::<u8>::new().try_reserve_exact(size).map_err(failed)?;
        scrypt::scrypt(&password.0, &salt.0, &params, &mut output).map_err(failed)
    };
    if length > 0 {
        run_with_charge(size, derive).map_err(failed)??;
    }
    Ok(Buffer(output))
}

/// `costs` are the memory in KiB, the passes and the lanes.
fn argon2(
    variant: OwnedText,
    message: Buffer,
    nonce: Buffer,
    secret: Buffer,
    associated: Buffer,
    costs: Vec<u32>,
    length: usize,
) -> Result<Buffer> {
    let [memory, passes, lanes] = costs.try_into().map_err(failed)?;
    let associated = argon2::AssociatedData::new(&associated.0).map_err(failed)?;
    let mut builder = argon2::ParamsBuilder::new();
    let params = builder.m_cost(memory).t_cost(passes).p_cost(lanes).data(associated).build().map_err(failed)?;
    let variant = variant.parse().map_err(failed)?;
    let mut output = zeroed(length)?;
    let size = params.block_count().checked_mul(argon2::Block::SIZE).ok_or(()).map_err(failed)?;
    let derive = || {
        // The allocator can reuse a large block of bytes, but not one that is aligned as these are.
        let mut memory = Vec::<u8>::new();
        memory.try_reserve_exact(size + align_of::<argon2::Block>()).map_err(failed)?;
        // SAFETY: there is room for the blocks after the first aligned address, and a block is numbers alone.
        let blocks = unsafe {
            let start = memory.as_mut_ptr();
            let start = start.add(start.align_offset(align_of::<argon2::Block>())).cast::<argon2::Block>();
            start.write_bytes(0, params.block_count());
            std::slice::from_raw_parts_mut(start, params.block_count())
        };
        argon2::Argon2::new_with_secret(&secret.0, variant, argon2::Version::V0x13, params)
            .and_then(|context| context.hash_password_into_with_memory(&message.0, &nonce.0, &mut output, blocks))
            .map_err(failed)
    };
    run_with_charge(size, derive).map_err(failed)??;
    Ok(Buffer(output))
}
