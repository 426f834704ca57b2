//! HTTP/1: reading messages, keeping their fields, and writing heads; and WebSocket frames.

mod chunk;
mod error;
mod head;
mod incoming;
mod outgoing;
mod parser;
mod reader;
mod start_line;
mod syntax;
mod websocket;
mod writer;

use std::{borrow::Cow, cell::RefCell};

use crate::bindings::prelude::*;

pub fn init(exports: &Exports) {
    exports.value("methods", start_line::METHODS.to_vec());
    exports.function("createParser", reader::create_parser);
    exports.raw_function("parse", reader::parse);
    exports.function("listFields", incoming::list_fields);
    exports.raw_function("foldFields", incoming::fold_fields);
    exports.function("foldField", incoming::fold_field);
    exports.function("fieldKey", outgoing::field_key);
    exports.function("isFieldValue", |value: Value, is_relaxed: Option<bool>| {
        outgoing::is_value((&value).into(), is_relaxed == Some(true))
    });
    exports.raw_function("findField", outgoing::find_field);
    exports.raw_function("placeField", outgoing::place_field);
    exports.raw_function("writeHead", writer::write_head);
    exports.function("now", now);
    exports.function("createFrameReader", || Native::new(RefCell::new(websocket::FrameReader::default())));
    exports.function("readFrames", websocket::read_frames);
    exports.function("writeFrame", websocket::write_frame);
    exports.function("applyMask", websocket::apply_mask);
    exports.function("webSocketAccept", websocket::accept);
    exports.function("randomBytes", websocket::random_bytes);
}

fn to_string(value: Value) -> Result<JsString> {
    let text = match value.is_string() {
        true => value,
        false => value.get::<rquickjs::Coerced<rquickjs::String>>()?.0.into_value(),
    };
    Ok(text.get()?)
}

/// A value's text as it goes on the wire, unless it holds a character that does not fit a byte.
#[inline(always)]
fn wire_bytes(value: ValueRef<'_>) -> Result<Option<Cow<'_, [u8]>>> {
    #[cold]
    fn convert(value: Value) -> Result<Option<Cow<'static, [u8]>>> {
        Ok(match to_string(value)?.units() {
            Units::Latin1(units) => Some(units.to_vec().into()),
            Units::Utf16(units) => units.iter().map(|&unit| u8::try_from(unit).ok()).collect(),
        })
    }
    match value.latin1() {
        Some(units) => Ok(Some(Cow::Borrowed(units))),
        None => convert(value.to_owned()),
    }
}

/// Milliseconds on a clock that setting the date does not move.
fn now() -> f64 {
    platform::monotonic_clock().as_secs_f64() * 1e3
}
