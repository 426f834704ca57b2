//! The process's arguments, and the title that `ps` shows in their place.

use super::lock;
use std::ffi::{CStr, CString, OsStr, OsString, c_char, c_int};
use std::{os::unix::ffi::OsStrExt, sync::Mutex};

/// The address and length of the memory in which the kernel laid the arguments out.
static AREA: Mutex<(usize, usize)> = Mutex::new((0, 0));

/// Copies the arguments, so that the title may overwrite them.
///
/// # Safety
/// The parameters are those of the C `main`.
pub unsafe fn take_arguments(count: c_int, values: *const *const c_char) -> Vec<OsString> {
    // SAFETY: the caller's promise.
    let argument = |index| unsafe { CStr::from_ptr(*values.add(index)) };
    let all: Vec<&CStr> = (0..count as usize).map(argument).collect();
    if let Some(first) = all.first() {
        let start = first.as_ptr() as usize;
        let extend = |end, next: &&CStr| if next.as_ptr() as usize == end { end + next.count_bytes() + 1 } else { end };
        *lock(&AREA) = (start, all.iter().fold(start, extend) - start);
    }
    all.iter().map(|text| OsStr::from_bytes(text.to_bytes()).to_owned()).collect()
}

/// Sets the title, cut to the room that the arguments took. Returns what fitted.
pub fn set(title: &str) -> &str {
    let area = lock(&AREA);
    let (start, length) = *area;
    let title = title.split('\0').next().unwrap_or_default();
    let title = &title[..title.floor_char_boundary(length.saturating_sub(1))];
    if length > 0 {
        // SAFETY: the area is writable for the life of the process, and only `take_arguments` ever read it.
        let bytes = unsafe { std::slice::from_raw_parts_mut(start as *mut u8, length) };
        bytes.fill(0);
        bytes[..title.len()].copy_from_slice(title.as_bytes());
    }
    rustix::thread::set_name(&CString::new(title).unwrap_or_default()).ok();
    title
}
