//! The field lines of a message that has arrived, as a list or folded into an object.

use super::{syntax, to_string, wire_bytes};
use crate::bindings::prelude::*;

pub fn list_fields(lines: Value) -> Result<Vec<JsString>> {
    let lines = wire_bytes((&lines).into())?.unwrap_or_default();
    let names_and_values = syntax::fields(&lines).flat_map(|(name, value)| [name, value]);
    names_and_values.map(JsString::latin1).collect()
}

/// Fields that make no sense as a list, so that the first one stands.
const SINGLE_FIELDS: [&str; 18] = [
    "age",
    "authorization",
    "content-length",
    "content-type",
    "etag",
    "expires",
    "from",
    "host",
    "if-modified-since",
    "if-unmodified-since",
    "last-modified",
    "location",
    "max-forwards",
    "proxy-authorization",
    "referer",
    "retry-after",
    "server",
    "user-agent",
];

/// Makes the `headers` object of a message.
pub fn fold_fields(arguments: Arguments) -> Result<Value> {
    let headers = Object::new(ctx())?;
    let lines = wire_bytes(arguments.borrow(0))?.unwrap_or_default();
    let mut room = [0; 48];
    // One bit for each class of names spares most fields the look for an earlier value.
    let mut seen = 0u64;
    for (name, value) in syntax::fields(&lines) {
        let value = JsString::latin1(value)?;
        let mut sum = 0u8;
        for (lowered, byte) in room.iter_mut().zip(name) {
            *lowered = byte.to_ascii_lowercase();
            sum = sum.wrapping_mul(31).wrapping_add(*lowered);
        }
        let class = 1 << (sum % 64);
        match room.get(..name.len()) {
            Some(key) if seen & class == 0 && key != b"set-cookie" => {
                ValueRef::from(headers.as_value()).set(&Key::new(key)?, value.borrow())?
            }
            _ => {
                let key = String::from_utf8_lossy(name).to_ascii_lowercase();
                add_field(&headers, &key, value.borrow().to_owned(), arguments.get(1)?)?
            }
        }
        seen |= class;
    }
    Ok(headers.into_value())
}

pub fn fold_field(headers: Object, name: Text, value: Value, join_all: bool) -> Result<()> {
    add_field(&headers, &name.to_ascii_lowercase(), value, join_all)
}

fn add_field(headers: &Object, key: &str, value: Value, join_all: bool) -> Result<()> {
    let earlier: Value = headers.get(key)?;
    if key == "set-cookie" {
        return Ok(match earlier.as_array() {
            Some(cookies) => cookies.set(cookies.as_object().get::<_, f64>("length")? as usize, value),
            None => headers.set(key, vec![value]),
        }?);
    }
    let Ok(earlier) = earlier.get::<Text>() else {
        return Ok(headers.set(key, value)?);
    };
    if join_all || !SINGLE_FIELDS.contains(&key) {
        let separator = if key == "cookie" { "; " } else { ", " };
        headers.set(key, [&earlier, separator, &to_string(value)?.to_utf8()].concat())?;
    }
    Ok(())
}
