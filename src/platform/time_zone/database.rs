//! The bundled copy of IANA's zones, and their English names. `build/intl.rs` describes the data.

use super::Zone;
use crate::platform::inflate;
use std::sync::LazyLock;
use tz::TimeZone;

static NAMES: LazyLock<String> = LazyLock::new(|| {
    String::from_utf8(inflate(include_bytes!(concat!(env!("OUT_DIR"), "/zone-names")))).unwrap_or_default()
});

/// The English name of an offset in one zone.
pub struct Name {
    pub offset: i32,
    /// The time from which the name applies.
    pub start: i64,
    /// Empty if the offset had no name.
    pub text: &'static str,
}

impl Zone {
    /// Finds a zone by its IANA name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::from_id(row(name).map_or(name, |(spelling, _)| spelling))
    }

    /// The name that stands for all of this zone's aliases.
    pub fn canonical_id(&self) -> Option<&str> {
        let id = self.id.as_deref()?;
        row(id).map_or(Some(id), |(_, row)| row.split([' ', '\t']).next())
    }

    /// The zone's English names, the most recent first.
    pub fn list_names(&self) -> Vec<Name> {
        let row = self.id.as_deref().and_then(row).map_or("", |(_, row)| row);
        // A field is the offset in minutes, then "@" and the start in minutes unless it is the first, then the name.
        let parse_field = |field: &'static str| {
            let (key, text) = field.split_once(' ')?;
            let (offset, start) = key.split_once('@').map_or((key, None), |(offset, start)| (offset, Some(start)));
            let start =
                start.and_then(|start| start.parse::<i32>().ok()).map_or(i64::MIN, |start| i64::from(start) * 60);
            Some(Name { offset: offset.parse::<i32>().ok()? * 60, start, text })
        };
        row.split('\t').skip(1).filter_map(parse_field).collect()
    }

    /// Such as "Central European Summer Time" or, for an offset without a name, "GMT+09:00".
    pub fn get_name(&self, time: i64) -> String {
        let offset = self.offset(time);
        let mut names = self.names.get_or_init(|| self.list_names()).iter();
        match names.find(|name| name.offset == offset && name.start <= time).filter(|name| !name.text.is_empty()) {
            Some(name) => name.text.to_owned(),
            None => {
                let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60);
                format!("GMT{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
        }
    }
}

/// How `name` is spelled, and its row in the table of names.
fn row(name: &str) -> Option<(&'static str, &'static str)> {
    NAMES.lines().find_map(|row| {
        let ids = row.split('\t').next()?;
        Some((ids.split(' ').find(|id| id.eq_ignore_ascii_case(name))?, row))
    })
}

pub fn canonical_ids() -> Vec<&'static str> {
    NAMES.lines().filter_map(|row| row.split([' ', '\t']).next()).collect()
}

pub(super) fn find_bundled_rules(id: &str) -> Option<TimeZone> {
    let bundle = inflate(include_bytes!(concat!(env!("OUT_DIR"), "/zones")));
    let mut rest = &bundle[..];
    loop {
        let (names, after) = rest.split_at(memchr::memchr(b'\n', rest)?);
        let (length, after) = after[1..].split_first_chunk()?;
        let file;
        (file, rest) = after.split_at_checked(u16::from_le_bytes(*length).into())?;
        if names.split(|&byte| byte == b' ').any(|name| name == id.as_bytes()) {
            return TimeZone::from_tz_data(file).ok();
        }
    }
}
