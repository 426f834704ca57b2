//! A zone's rules, from the system's files or from a POSIX `TZ` string.

use crate::platform::{env, write_all};
use std::{fs, path::Path, path::PathBuf};
use tz::{LocalTimeType, TimeZone};

const LOCAL_FILE: &str = "/etc/localtime";
const SYSTEM_DIRECTORY: &str = "/usr/share/zoneinfo";

pub struct Zone {
    /// `None` for rules that come with no IANA name.
    pub(super) id: Option<String>,
    rules: TimeZone,
    #[cfg(feature = "intl")]
    pub(super) names: std::sync::OnceLock<Vec<super::database::Name>>,
}

impl Zone {
    fn new(id: Option<String>, rules: TimeZone) -> Self {
        Self {
            id,
            rules,
            #[cfg(feature = "intl")]
            names: Default::default(),
        }
    }

    pub(super) fn from_id(id: &str) -> Option<Self> {
        let is_name = |part: &str| part.starts_with(|first: char| first.is_ascii_uppercase());
        if id == "Factory" || !id.split('/').all(is_name) {
            return None;
        }
        let rules = read_rules(&get_directory().join(id)).or_else(|| {
            cfg_select! {
                feature = "intl" => super::database::find_bundled_rules(id),
                _ => matches!(id.trim_prefix("Etc/"), "UTC" | "GMT").then(TimeZone::utc),
            }
        })?;
        Some(Self::new(Some(id.to_owned()), rules))
    }

    fn from_file(path: &Path) -> Option<Self> {
        let rules = read_rules(path)?;
        let target = fs::read_link(path).unwrap_or_else(|_| path.to_owned());
        let linked = target.to_str().and_then(|target| Some(target.rsplit_once("zoneinfo/")?.1));
        let id = linked.map(|id| strip_variant(id).to_owned()).or_else(|| {
            // The file may be a copy, or mounted over a container's own. Trust the name only if the rules agree.
            let id = fs::read_to_string("/etc/timezone").ok()?;
            Self::from_id(id.trim()).filter(|zone| zone.rules == rules)?.id
        });
        Some(Self::new(id, rules))
    }

    /// `setting` is an IANA name, a path, or a POSIX rule.
    fn from_setting(setting: &str) -> Option<Self> {
        let read_file = || {
            let path = get_directory().join(setting);
            // The caller of a privileged process must not choose which files it reads.
            let is_system_file = setting == LOCAL_FILE || path.starts_with(SYSTEM_DIRECTORY) && !setting.contains("..");
            (is_system_file || !env::is_privileged()).then(|| Self::from_file(&path))?
        };
        Self::from_id(strip_variant(setting))
            .or_else(read_file)
            .or_else(|| Some(Self::new(None, parse_posix_rule(setting)?)))
    }

    pub(super) fn from_environment() -> Self {
        let create_utc = |id: Option<&str>| Self::new(id.map(str::to_owned), TimeZone::utc());
        let Some(setting) = std::env::var_os("TZ") else {
            // OpenWrt and Buildroot keep a POSIX rule in /etc/TZ.
            let read_rule = || Self::from_setting(fs::read_to_string("/etc/TZ").ok()?.trim());
            return Self::from_file(LOCAL_FILE.as_ref()).or_else(read_rule).unwrap_or_else(|| create_utc(Some("UTC")));
        };
        let setting = setting.to_string_lossy();
        let setting = setting.trim_prefix(':');
        Self::from_setting(setting).unwrap_or_else(|| {
            if !setting.is_empty() && setting != LOCAL_FILE {
                let message = format!("mote: TZ={setting} is not a known time zone or a valid POSIX rule; using UTC\n");
                write_all(2, message.as_bytes()).ok();
            }
            create_utc(None)
        })
    }

    fn find_type(&self, time: i64) -> Option<&LocalTimeType> {
        let rules = self.rules.as_ref();
        // An old file has no rule for the time after its last transition.
        let last = || rules.local_time_types().get(rules.transitions().last()?.local_time_type_index());
        rules.find_local_time_type(time).ok().or_else(last)
    }

    pub fn offset(&self, time: i64) -> i32 {
        self.find_type(time).map_or(0, LocalTimeType::ut_offset)
    }

    /// The abbreviation, such as "CEST".
    #[cfg(not(feature = "intl"))]
    pub fn get_name(&self, time: i64) -> String {
        let abbreviation = self.find_type(time).map(LocalTimeType::time_zone_designation);
        abbreviation.filter(|text| !text.is_empty()).unwrap_or("UTC").to_owned()
    }
}

fn get_directory() -> PathBuf {
    env::secure_getenv("TZDIR").unwrap_or_else(|| SYSTEM_DIRECTORY.into()).into()
}

/// The two variants differ in leap seconds, which JavaScript's time does not count.
fn strip_variant(id: &str) -> &str {
    id.trim_prefix("posix/").trim_prefix("right/")
}

fn read_rules(path: &Path) -> Option<TimeZone> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() < 1 << 20)?;
    TimeZone::from_tz_data(&fs::read(path).ok()?).ok()
}

/// tz-rs takes POSIX.1-2024's times of change, from -167 to 167 hours, only in the footer of a version 3 TZif file.
fn parse_posix_rule(rule: &str) -> Option<TimeZone> {
    // The header, then one local time type and one byte of abbreviations, all zero.
    let mut block = [0; 51];
    block[..5].copy_from_slice(b"TZif3");
    (block[39], block[43]) = (1, 1);
    let parse = |dates: &str| {
        let file = [&block[..], &block, b"\n", rule.as_bytes(), dates.as_bytes(), b"\n"].concat();
        TimeZone::from_tz_data(&file).ok().filter(|zone| zone.as_ref().extra_rule().is_some())
    };
    // Daylight saving without dates has those of the United States, as in glibc and IANA's code.
    parse("").or_else(|| parse(",M3.2.0,M11.1.0"))
}
