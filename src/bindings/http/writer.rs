//! Writes the head of a message, adding the fields that frame its body and keep or close the connection.

use std::cell::{Cell, OnceCell, RefCell};
use std::time::{Duration, UNIX_EPOCH};

use super::syntax::{has_token, is_field_value, is_named, is_printable};
use super::{outgoing::token, wire_bytes};
use crate::bindings::prelude::*;

// A message's flags, which builtins/node/http/flags.js explains.
const SEND_DATE: u32 = 1;
const KEEP_ALIVE: u32 = 2;
const MAY_CHUNK: u32 = 4;
const HAS_BODY: u32 = 8;
const OMIT_CONNECTION: u32 = 16;
const OMIT_LENGTH: u32 = 32;
const OMIT_CODING: u32 = 64;
const POOLED: u32 = 128;
const AT_REQUEST_LIMIT: u32 = 256;
const CHUNKED: u32 = 512;
const LAST: u32 = 1024;
const ASCII_HEAD: u32 = 2048;
const EXPECTS: u32 = 4096;
const DECLARES_TRAILERS: u32 = 8192;
const RELAXED_VALUES: u32 = 16384;

/// The last second that an HTTP date can express.
const LAST_DATE: Duration = Duration::from_secs(253_402_300_799);

/// Room past this is not kept for the next head.
const USUAL_SIZE: usize = 2048;

/// What one head leaves for the next.
#[derive(Default)]
struct Leftovers {
    room: Cell<Vec<u8>>,
    header_key: OnceCell<Key>,
    /// The latest `Date` field, and when its second ends on the loop's clock.
    date_line: RefCell<(f64, String)>,
}

#[derive(Default)]
struct Writer {
    text: Vec<u8>,
    flags: u32,
    has_connection: bool,
    has_keep_alive: bool,
    has_length: bool,
    has_coding: bool,
    has_date: bool,
}

impl Writer {
    #[inline(always)]
    fn is(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn put_bytes(&mut self, bytes: &[u8]) {
        let length = self.text.len();
        if self.text.capacity() - length < bytes.len() {
            self.text.reserve(bytes.len());
        }
        // SAFETY: there is room. In a build for size, `extend_from_slice` takes three calls for this.
        unsafe {
            self.text.as_mut_ptr().add(length).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            self.text.set_len(length + bytes.len());
        }
    }

    fn put(&mut self, text: &str) {
        self.put_bytes(text.as_bytes());
    }

    fn put_number(&mut self, mut number: u64) {
        let mut digits = [0; 20];
        let mut start = digits.len();
        while start == digits.len() || number > 0 {
            start -= 1;
            digits[start] = b'0' + (number % 10) as u8;
            number /= 10;
        }
        self.put_bytes(&digits[start..]);
    }

    /// Returns false if the value may not stand in a head.
    fn put_value(&mut self, value: ValueRef) -> Result<bool> {
        if let Some(number @ 0..) = value.int() {
            self.put_number(number as u64);
            return Ok(true);
        }
        if value.is_undefined() {
            return Ok(false);
        }
        let Some(text) = wire_bytes(value)? else { return Ok(false) };
        self.put_bytes(&text);
        if is_printable(&text) {
            return Ok(true);
        }
        self.flags &= !ASCII_HEAD;
        Ok(is_field_value(&text, self.is(RELAXED_VALUES)))
    }

    /// Writes one line, with the values joined as cookies are.
    fn put_line(&mut self, name: &[u8], values: &[ValueRef]) -> Result<bool> {
        self.put_bytes(name);
        let start = self.text.len() + 2;
        for (index, value) in values.iter().enumerate() {
            self.put(if index == 0 { ": " } else { "; " });
            if !self.put_value(*value)? {
                return Ok(false);
            }
        }
        self.note(name, start);
        self.put("\r\n");
        Ok(true)
    }

    fn put_field(&mut self, name: ValueRef, value: ValueRef) -> Result<bool> {
        let Some(name) = token(name) else { return Ok(false) };
        if value.is_object() {
            self.put_object(name.into_owned(), value.to_owned())
        } else {
            self.put_line(&name, &[value])
        }
    }

    /// It owns its arguments, as converting an object runs JavaScript, which may change the list that lent them.
    #[cold]
    fn put_object(&mut self, name: Vec<u8>, value: Value) -> Result<bool> {
        let Some(list) = value.as_array() else {
            return self.put_line(&name, &[(&value).into()]);
        };
        // One by one, as a sparse array may claim any length.
        let mut values = Vec::new();
        for index in 0..list.as_object().get::<_, f64>("length")? as usize {
            let item: Value = list.get(index)?;
            if item.is_undefined() {
                return Ok(false);
            }
            values.push(item);
        }
        let values: Vec<_> = values.iter().map(ValueRef::from).collect();
        let per_line = if name.eq_ignore_ascii_case(b"cookie") { values.len().max(1) } else { 1 };
        for line in values.chunks(per_line) {
            if !self.put_line(&name, line)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes in what the field just written, whose value begins at `start`, means for the message.
    fn note(&mut self, name: &[u8], start: usize) {
        let value = &self.text[start..];
        let is = |known: &str| is_named(name, known.as_bytes());
        if is("content-length") {
            self.has_length = true;
        } else if is("connection") {
            self.has_connection = true;
            self.flags |= if has_token(value, "close") { LAST } else { KEEP_ALIVE };
        } else if is("transfer-encoding") {
            self.has_coding = true;
            self.flags |= if has_token(value, "chunked") { CHUNKED } else { 0 };
        } else if is("date") {
            self.has_date = true;
        } else if is("keep-alive") {
            self.has_keep_alive = true;
        } else if is("expect") {
            self.flags |= EXPECTS;
        } else if is("trailer") {
            self.flags |= DECLARES_TRAILERS;
        }
    }

    fn put_date(&mut self, leftovers: &Leftovers) {
        let (good_until, line) = &mut *leftovers.date_line.borrow_mut();
        if event_loop::phase_start() >= *good_until {
            let now = platform::wall_clock().min(LAST_DATE);
            *good_until = event_loop::now() + f64::from(1000 - now.subsec_millis());
            *line = format!("Date: {}\r\n", httpdate::HttpDate::from(UNIX_EPOCH + now));
        }
        self.put(line);
    }

    fn put_connection(&mut self, timeout_ms: f64, max_requests: f64) {
        if self.is(OMIT_CONNECTION) {
            self.flags |= if self.is(KEEP_ALIVE) { 0 } else { LAST };
        } else if !self.is(KEEP_ALIVE) || !(self.has_length || self.is(MAY_CHUNK | POOLED)) {
            self.flags |= LAST;
            self.put("Connection: close\r\n");
        } else if self.is(AT_REQUEST_LIMIT) {
            self.put("Connection: close\r\n");
        } else {
            self.put("Connection: keep-alive\r\n");
            if timeout_ms > 0.0 && !self.has_keep_alive {
                self.put("Keep-Alive: timeout=");
                self.put_number(timeout_ms as u64 / 1000);
                if max_requests >= 1.0 {
                    self.put(", max=");
                    self.put_number(max_requests as u64);
                }
                self.put("\r\n");
            }
        }
    }

    fn put_framing(&mut self, body_length: Option<f64>) {
        let length = body_length.filter(|_| !self.is(DECLARES_TRAILERS | OMIT_LENGTH));
        if !self.is(HAS_BODY) {
            self.flags &= !CHUNKED;
        } else if !self.is(MAY_CHUNK) {
            self.flags |= LAST;
        } else if let Some(length) = length {
            self.put("Content-Length: ");
            self.put_number(length as u64);
            self.put("\r\n");
        } else if self.is(OMIT_CODING) {
            self.flags |= LAST;
        } else {
            self.put("Transfer-Encoding: chunked\r\n");
            self.flags |= CHUNKED;
        }
    }
}

/// builtins/types/http.d.ts describes the arguments and the result.
pub fn write_head(arguments: Arguments) -> Result<Value> {
    let (message, first_line, fields) = (arguments.borrow(0), arguments.borrow(2), arguments.borrow(3));
    let (status, flags): (u32, u32) = (arguments.get(1)?, arguments.get(4)?);
    let amount = |index| arguments.get::<Option<f64>>(index);
    let outcome = |number| Ok(Value::new_int(ctx(), number));
    let leftovers = engine::local::<Leftovers>();
    let flags = flags & !(EXPECTS | DECLARES_TRAILERS) | ASCII_HEAD;
    let mut writer = Writer { text: leftovers.room.take(), flags, ..Writer::default() };
    if status > 0 {
        writer.put("HTTP/1.1 ");
        writer.put_number(status.into());
        writer.put(" ");
    }
    if !writer.put_value(first_line)? {
        return outcome(-1);
    }
    writer.put("\r\n");
    let mut index = 0;
    while let Some(&[name, value, ..]) = fields.items()?.get(index..) {
        if !writer.put_field(name, value)? {
            return outcome(-2 - index as i32);
        }
        index += 2;
    }

    if writer.is(SEND_DATE) && !writer.has_date {
        writer.put_date(&leftovers);
    }
    // These have no body, so the peer could take a last chunk for the start of the next message.
    if writer.is(CHUNKED) && matches!(status, 204 | 304) {
        writer.flags &= !(CHUNKED | KEEP_ALIVE);
    }
    if !writer.has_connection {
        writer.put_connection(amount(6)?.unwrap_or_default(), amount(7)?.unwrap_or_default());
    }
    if !writer.has_length && !writer.has_coding {
        writer.put_framing(amount(5)?);
    }
    writer.put("\r\n");
    if !writer.is(DECLARES_TRAILERS) || writer.is(CHUNKED) {
        message.set(Key::kept_in(&leftovers.header_key, "_header")?, JsString::latin1(&writer.text)?.borrow())?;
    }
    if writer.text.capacity() <= USUAL_SIZE {
        writer.text.clear();
        leftovers.room.set(writer.text);
    }
    outcome(writer.flags as i32)
}
