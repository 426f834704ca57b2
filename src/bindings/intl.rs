//! Time zones, collation and text boundaries, for `Intl`.

use crate::bindings::prelude::*;
use crate::platform::time_zone::{self, Zone, database};
use std::{cell::RefCell, sync::Arc};
use unicode_segmentation::UnicodeSegmentation;

type Handle = Native<Arc<Zone>>;

pub fn init(exports: &Exports) {
    exports.function("compare", compare);
    exports.function("boundaries", boundaries);
    exports.function("findZone", |name: Text| Zone::named(&name).map(|zone| Native::new(Arc::new(zone))));
    exports.function("localZone", local_zone);
    exports.function("zoneIds", database::canonical_ids);
    exports.function("zoneId", |zone: Handle| zone.canonical_id().map(str::to_owned));
    exports.function("zoneNames", |zone: Handle| {
        zone.list_names().iter().map(|name| List((name.offset, name.start as f64 * 1e3, name.text))).collect::<Vec<_>>()
    });
    exports.function("zoneOffset", |zone: Handle, time: f64| zone.offset((time / 1e3).floor() as i64));
}

fn compare(left: JsString, right: JsString, options: u32) -> Result<i32> {
    Ok(engine::collation::compare(&left, &right, options)? as i32)
}

/// The same object for as long as the zone stays the same.
fn local_zone() -> Result<Value> {
    #[derive(Default)]
    struct Last(RefCell<Option<(Arc<Zone>, Value)>>);
    let (zone, last) = (time_zone::local(), engine::local::<Last>());
    if let Some((_, handle)) = last.0.borrow().as_ref().filter(|(known, _)| Arc::ptr_eq(known, &zone)) {
        return Ok(handle.clone());
    }
    let handle = Native::new(zone.clone()).into_js(&ctx())?;
    last.0.replace(Some((zone, handle.clone())));
    Ok(handle)
}

/// Where each segment starts, and then the end, in UTF-16 code units.
fn boundaries(text: Text, granularity: Text) -> Vec<u32> {
    let segments: &mut dyn Iterator<Item = &str> = match &*granularity {
        "word" => &mut text.split_word_bounds(),
        "sentence" => &mut text.split_sentence_bounds(),
        _ => &mut text.graphemes(true),
    };
    let (mut found, mut end) = (vec![0], 0);
    for segment in segments {
        end += segment.chars().map(char::len_utf16).sum::<usize>() as u32;
        found.push(end);
    }
    found
}
