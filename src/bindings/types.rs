//! What `util.inspect` and `util.types` need: a look inside objects, and the loops over a string's characters.

use crate::bindings::prelude::*;
use crate::engine::introspect;
use unicode_width::UnicodeWidthChar;

pub fn init(exports: &Exports) {
    exports.function("classOf", introspect::class_of);
    exports.function("namedKeys", introspect::named_keys);
    exports.function("internalValues", introspect::internal_values);
    exports.function("callerSource", introspect::caller_source);
    exports.function("quote", quote);
    exports.function("isPlainKey", is_plain_key);
    exports.function("isOneByte", |text: JsString| matches!(text.units(), Units::Latin1(_)));
    exports.function("textWidth", text_width);
}

/// Escapes a string, and puts it in the first kind of quotes that it does not contain.
fn quote(text: JsString) -> Result<JsString> {
    match text.units() {
        Units::Latin1(units) => JsString::latin1(&quoted(units)),
        Units::Utf16(units) => JsString::utf16(&quoted(units)),
    }
}

fn quoted<Unit: Copy + PartialEq + From<u8> + Into<u16>>(units: &[Unit]) -> Vec<Unit> {
    let has_placeholder = || units.windows(2).any(|pair| pair == [b'$'.into(), b'{'.into()]);
    let is_free = |mark: &u8| !(units.contains(&(*mark).into()) || *mark == b'`' && has_placeholder());
    let mark = b"'\"`".iter().copied().find(is_free).unwrap_or(b'\'');

    let mut result = Vec::with_capacity(units.len() + 2);
    result.push(mark.into());
    let mut rest = units;
    for decoded in char::decode_utf16(units.iter().map(|&unit| unit.into())) {
        let (own, after) = rest.split_at(decoded.as_ref().map_or(1, |character| character.len_utf16()));
        rest = after;
        let mut escape = |text: &str| result.extend(text.bytes().map(Unit::from));
        match decoded {
            Ok('\x08') => escape("\\b"),
            Ok('\t') => escape("\\t"),
            Ok('\n') => escape("\\n"),
            Ok('\x0c') => escape("\\f"),
            Ok('\r') => escape("\\r"),
            Ok('\\') => escape("\\\\"),
            Ok('\'') if mark == b'\'' => escape("\\'"),
            Ok(character) if character.is_control() => escape(&format!("\\x{:02X}", u32::from(character))),
            Ok(_) => result.extend_from_slice(own),
            Err(lone) => escape(&format!("\\u{:x}", lone.unpaired_surrogate())),
        }
    }
    result.push(mark.into());
    result
}

/// Whether a property's name prints without quotes.
fn is_plain_key(key: Text) -> bool {
    key.starts_with(|first: char| !first.is_ascii_digit())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The columns that text takes on a terminal. Each character counts by itself, as most terminals draw them.
fn text_width(text: Text) -> usize {
    text.chars().map(|character| character.width().unwrap_or(0)).sum()
}
