//! The local time zone. Times are seconds since 1970, and offsets are seconds east of UTC.

#[cfg(feature = "intl")]
pub mod database;
mod zone;

pub use zone::Zone;

use super::lock;
use std::sync::{Arc, Mutex};

static LOCAL: Mutex<Option<Arc<Zone>>> = Mutex::new(None);

pub fn local() -> Arc<Zone> {
    lock(&LOCAL).get_or_insert_with(|| Arc::new(Zone::from_environment())).clone()
}

/// Call this when `TZ` has changed.
pub fn forget_local() {
    *lock(&LOCAL) = None;
}

pub fn local_offset(time: i64) -> i32 {
    local().offset(time)
}

pub fn local_name(time: i64) -> String {
    local().get_name(time)
}

/// The offset to take from a wall-clock time. Where clocks skip or repeat it, that is the one from before the change.
pub fn offset_of_wall_time(wall: i64) -> i32 {
    const DAY: i64 = 86_400;
    let (before, after) = (local_offset(wall - DAY), local_offset(wall + DAY));
    let fits = |offset| local_offset(wall - i64::from(offset)) == offset;
    if before == after || fits(before) || !fits(after) { before } else { after }
}
