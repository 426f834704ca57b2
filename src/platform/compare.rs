//! `memcmp` for the static build. musl's goes byte by byte, ten times slower than glibc's.

use std::ffi::{c_int, c_void};

const WORD: usize = size_of::<usize>();

/// # Safety
/// Both pointers lead to `length` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(left: *const c_void, right: *const c_void, length: usize) -> c_int {
    /// # Safety
    /// Both pointers lead to a word at `at`.
    #[inline(always)]
    unsafe fn differences(left: *const c_void, right: *const c_void, at: usize) -> usize {
        // SAFETY: the caller's promise.
        unsafe {
            left.byte_add(at).cast::<usize>().read_unaligned() ^ right.byte_add(at).cast::<usize>().read_unaligned()
        }
    }
    let mut at = 0;
    // SAFETY: each loop checks that what it reads lies within `length`.
    unsafe {
        while length - at >= 2 * WORD && differences(left, right, at) | differences(left, right, at + WORD) == 0 {
            at += 2 * WORD;
        }
        while at < length {
            let difference = c_int::from(*left.cast::<u8>().add(at)) - c_int::from(*right.cast::<u8>().add(at));
            if difference != 0 {
                return difference;
            }
            at += 1;
        }
    }
    0
}

/// # Safety
/// As for `memcmp`.
#[unsafe(no_mangle)]
unsafe extern "C" fn bcmp(left: *const c_void, right: *const c_void, length: usize) -> c_int {
    // SAFETY: the caller's promise is passed on. The compiler would turn a plain call of `memcmp` into one of `bcmp`.
    unsafe { std::hint::black_box(memcmp as unsafe extern "C" fn(_, _, _) -> _)(left, right, length) }
}
