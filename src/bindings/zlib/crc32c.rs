//! CRC-32C. The crates that use the processor's instruction carry 20 KB of tables, to run three streams at once.

use crate::bindings::prelude::*;

/// Continues the checksum `start` over `data`.
pub(super) fn compute_checksum(data: Bytes, start: u32) -> f64 {
    static CASTAGNOLI: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISCSI);
    let (words, tail) = data.as_chunks();
    let (register, rest) = try_update_register(!start, words).map_or((!start, &*data), |register| (register, tail));
    // The crate takes the register's value before its reflection.
    let mut digest = CASTAGNOLI.digest_with_initial(register.reverse_bits());
    digest.update(rest);
    digest.finalize().into()
}

/// Returns nothing if the processor lacks the instruction.
#[cfg(target_arch = "x86_64")]
fn try_update_register(register: u32, words: &[[u8; 8]]) -> Option<u32> {
    #[target_feature(enable = "sse4.2")]
    fn update_register(mut register: u64, words: &[[u8; 8]]) -> u32 {
        for word in words {
            register = std::arch::x86_64::_mm_crc32_u64(register, u64::from_le_bytes(*word));
        }
        register as u32
    }
    // SAFETY: the processor has SSE 4.2.
    is_x86_feature_detected!("sse4.2").then(|| unsafe { update_register(register.into(), words) })
}

#[cfg(target_arch = "aarch64")]
fn try_update_register(register: u32, words: &[[u8; 8]]) -> Option<u32> {
    #[target_feature(enable = "crc")]
    fn update_register(mut register: u32, words: &[[u8; 8]]) -> u32 {
        for word in words {
            register = std::arch::aarch64::__crc32cd(register, u64::from_le_bytes(*word));
        }
        register
    }
    // SAFETY: the processor has the CRC extension.
    std::arch::is_aarch64_feature_detected!("crc").then(|| unsafe { update_register(register, words) })
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn try_update_register(_register: u32, _words: &[[u8; 8]]) -> Option<u32> {
    None
}
