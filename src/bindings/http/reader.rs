//! Runs the parser over incoming bytes, and tells JavaScript of each step.

use std::cell::RefCell;

use super::head::{Head, Kind, Options};
use super::parser::{Event, Parser};
use crate::bindings::prelude::*;

/// The bits of a step, which builtins/node/http/reader.js names too.
mod bits {
    pub const HEAD: i32 = 1;
    pub const BODY: i32 = 2;
    pub const TRAILERS: i32 = 4;
    pub const FAULT: i32 = 6;
    pub const PHASE_SHIFT: i32 = 3;
    pub const KEEPS_ALIVE: i32 = 32;
    pub const UPGRADES: i32 = 64;
    pub const OTHER_VERSION: i32 = 128;
    pub const LACKS_HOST: i32 = 256;
    pub const HAS_EXPECT: i32 = 512;
    pub const DECLARES_BODY: i32 = 1024;
    pub const ENDS_MESSAGE: i32 = 2048;
    pub const VERSION_SHIFT: i32 = 12;
}

pub fn create_parser(
    kind: u32,
    max_size: f64,
    max_fields: f64,
    lenient: bool,
    relaxed_values: Option<bool>,
) -> Native<RefCell<Parser>> {
    let kind = match kind {
        0 => Kind::Request,
        1 => Kind::Response,
        2 => Kind::ResponseToHead,
        _ => Kind::ResponseToConnect,
    };
    Native::new(RefCell::new(Parser::new(Options {
        kind,
        max_size: max_size as usize,
        max_fields: max_fields as usize,
        relaxed_values: lenient || relaxed_values == Some(true),
        lenient,
    })))
}

fn head_flags(head: &Head) -> i32 {
    let (summary, version) = (&head.summary, i32::from(head.start_line.version));
    let declares_body = summary.length.is_some() || summary.chunked.is_some();
    let bit = |is_set: bool, bit: i32| if is_set { bit } else { 0 };
    bit(head.keep_alive, bits::KEEPS_ALIVE)
        | bit(head.upgrade, bits::UPGRADES)
        | bit(version != 11, bits::OTHER_VERSION | version << bits::VERSION_SHIFT)
        | bit(!summary.has_host, bits::LACKS_HOST)
        | bit(summary.has_expect, bits::HAS_EXPECT)
        | bit(declares_body, bits::DECLARES_BODY)
}

/// builtins/types/http.d.ts describes the arguments.
pub fn parse(arguments: Arguments) -> Result<Value> {
    let (parser, bytes, length): (Native<RefCell<Parser>>, Bytes, usize) =
        (arguments.get(0)?, arguments.get(1)?, arguments.get(2)?);
    let (mut at, mut scratch) = (0, Vec::new());
    let mut has_error = false;
    while at < length || has_error {
        let input = bytes.get(..length).ok_or_else(|| Error::range_error("the length lies outside the buffer"))?;
        let mut parser = parser.borrow_mut();
        let event = parser.step(input, &mut at, &mut scratch);
        let phase = (parser.phase() as i32) << bits::PHASE_SHIFT;
        has_error = parser.has_error();
        drop(parser);

        let is_fault = matches!(event, Event::ParseError(_));
        let mut joined_body = None;
        let (bits, number, texts) = match event {
            Event::Nothing => (0, 0, None),
            Event::Head(head) => {
                (bits::HEAD | head_flags(&head), head.start_line.code.into(), Some([head.start_line.text, head.fields]))
            }
            Event::Body(start) => (bits::BODY, start as i32, None),
            Event::Chunks(data) => {
                joined_body = Some(Buffer(data).into_js(&ctx())?);
                (bits::BODY, 0, None)
            }
            Event::Trailers(lines) => (bits::TRAILERS, 0, Some([b"", lines])),
            Event::ParseError(fault) => (bits::FAULT, 0, Some([fault.code.as_bytes(), fault.reason.as_bytes()])),
        };
        let texts = match texts {
            Some([text, lines]) => Some((JsString::latin1(text)?, JsString::latin1(lines)?)),
            None => None,
        };
        let (text, lines) = match &texts {
            Some((text, lines)) => (text.borrow(), lines.borrow()),
            None => (joined_body.as_ref().map_or(ValueRef::UNDEFINED, ValueRef::from), ValueRef::UNDEFINED),
        };
        let bits = bits | if phase == 0 && bits != 0 { bits::ENDS_MESSAGE } else { phase };
        let step =
            [bits.into(), number.into(), text, lines, arguments.borrow(1), (at as i32).into(), arguments.borrow(2)];
        let goes_on = arguments.borrow(3).call(arguments.borrow(4), &step)?;
        if is_fault || !ValueRef::from(&goes_on).is_true() {
            break;
        }
    }
    Ok(engine::undefined())
}
