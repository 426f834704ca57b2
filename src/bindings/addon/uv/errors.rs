//! The names and descriptions of libuv's error numbers.

use crate::bindings::prelude::*;
use std::ffi::{CString, c_char, c_int};
use std::{collections::BTreeMap, sync::Mutex};

/// The name and the description of each error number. Entries are never removed, so addons can keep the pointers.
static ERRORS: Mutex<BTreeMap<c_int, [CString; 2]>> = Mutex::new(BTreeMap::new());
const NAME: usize = 0;
const DESCRIPTION: usize = 1;

/// An entry of the `errno` binding: the error number, then its name and description.
type Row = List<(c_int, List<(Text, Text)>)>;

fn to_c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

/// Copies the table of the `errno` binding, once, since addons read it from threads that have no engine.
pub fn load_error_table() -> Result<()> {
    let mut errors = platform::lock(&ERRORS);
    if errors.is_empty() {
        let binding = Exports::build(crate::bindings::initialiser("errno").expect("every build has this binding"))?;
        let rows: Vec<Row> = binding.get::<_, Function>("entries")?.call(())?;
        for List((errno, List((name, description)))) in rows {
            errors.insert(errno, [to_c_string(&name), to_c_string(&description)]);
        }
    }
    Ok(())
}

fn get_text(errno: c_int, column: usize) -> *const c_char {
    let describe_unknown = || std::array::repeat(to_c_string(&format!("Unknown system error {errno}")));
    platform::lock(&ERRORS).entry(errno).or_insert_with(describe_unknown)[column].as_ptr()
}

fn copy_text(errno: c_int, column: usize, buffer: *mut c_char, size: usize) -> *mut c_char {
    // SAFETY: the addon's `buffer` has `size` bytes, and the text ends with a NUL.
    unsafe { libc::snprintf(buffer, size, c"%s".as_ptr(), get_text(errno, column)) };
    buffer
}

#[unsafe(no_mangle)]
extern "C" fn uv_err_name(errno: c_int) -> *const c_char {
    get_text(errno, NAME)
}

#[unsafe(no_mangle)]
extern "C" fn uv_strerror(errno: c_int) -> *const c_char {
    get_text(errno, DESCRIPTION)
}

#[unsafe(no_mangle)]
extern "C" fn uv_err_name_r(errno: c_int, buffer: *mut c_char, size: usize) -> *mut c_char {
    copy_text(errno, NAME, buffer, size)
}

#[unsafe(no_mangle)]
extern "C" fn uv_strerror_r(errno: c_int, buffer: *mut c_char, size: usize) -> *mut c_char {
    copy_text(errno, DESCRIPTION, buffer, size)
}

#[unsafe(no_mangle)]
extern "C" fn uv_translate_sys_error(errno: c_int) -> c_int {
    if errno > 0 { -errno } else { errno }
}
