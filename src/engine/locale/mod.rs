//! What the engine asks of its host: the local time zone, and the methods that depend on a locale.

#[cfg(feature = "intl")]
mod methods;

use crate::engine::ffi::{JS_SetLocaleFunctions, LocaleFunctions, LocaleMethod};
use crate::platform::time_zone;
use std::sync::Once;

pub(super) fn install() {
    static INSTALLED: Once = Once::new();
    let method: Option<LocaleMethod> = cfg_select! { feature = "intl" => Some(methods::call), _ => None };
    // SAFETY: the engine copies the table, and every thread passes here before it runs code.
    INSTALLED.call_once(|| unsafe { JS_SetLocaleFunctions(&LocaleFunctions { zone_offset, zone_name, method }) });
}

extern "C" fn zone_offset(milliseconds: i64, is_wall_time: bool) -> i32 {
    let time = milliseconds.div_euclid(1000);
    if is_wall_time { time_zone::offset_of_wall_time(time) } else { time_zone::local_offset(time) }
}

unsafe extern "C" fn zone_name(milliseconds: i64, buffer: *mut u8, size: usize) -> usize {
    let name = time_zone::local_name(milliseconds.div_euclid(1000));
    let length = name.floor_char_boundary(size);
    // SAFETY: the engine's buffer holds `size` bytes.
    unsafe { buffer.copy_from(name.as_ptr(), length) };
    length
}
