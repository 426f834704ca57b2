//! Checks the head of an HTTP/1 message and works out how its body is framed.

use std::borrow::Cow;

use httparse::{Header, Status};

use super::error::{BAD_CODING, HEADER_OVERFLOW, ParseError, Result};
use super::start_line::{METHODS, StartLine, parse_request_line, parse_status_line};
use super::syntax::{has_token, is_named, is_token, tokens};

const BAD_FIELD: ParseError = ParseError::new("HPE_INVALID_HEADER_TOKEN", "Invalid header token");
const BAD_LENGTH: ParseError = ParseError::new("HPE_INVALID_CONTENT_LENGTH", "Invalid character in Content-Length");

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Request,
    Response,
    ResponseToHead,
    ResponseToConnect,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub kind: Kind,
    pub max_size: usize,
    /// A request with more fields is rejected. In a response they count for framing but are not reported.
    pub max_fields: usize,
    /// Whether field values may contain control characters other than NUL, CR and LF.
    pub relaxed_values: bool,
    /// Node's `insecureHTTPParser`.
    pub lenient: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    Length(u64),
    Chunked,
    UntilClose,
    /// A request whose last coding is not "chunked", so that nobody can tell where it ends.
    Unknowable,
}

/// What the fields say, as far as the connection cares.
#[derive(Default)]
pub struct Summary {
    pub length: Option<u64>,
    /// Whether the last transfer coding, if there is one, is "chunked".
    pub chunked: Option<bool>,
    pub has_host: bool,
    pub has_expect: bool,
    has_upgrade: bool,
    asks_upgrade: bool,
    asks_close: bool,
    asks_keep_alive: bool,
}

pub struct Head<'a> {
    pub start_line: StartLine<'a>,
    /// The field lines.
    pub fields: &'a [u8],
    pub keep_alive: bool,
    pub upgrade: bool,
    pub framing: Framing,
    pub summary: Summary,
}

impl Summary {
    fn note(&mut self, &Header { name, value }: &Header, options: &Options) -> Result<()> {
        let is = |known: &str| is_named(name.as_bytes(), known.as_bytes());
        if is("host") {
            self.has_host = true;
        } else if is("connection") || is("proxy-connection") {
            self.asks_close |= has_token(value, "close");
            self.asks_keep_alive |= has_token(value, "keep-alive");
            self.asks_upgrade |= has_token(value, "upgrade");
        } else if is("content-length") {
            self.note_length(value, options)?;
        } else if is("transfer-encoding") {
            self.note_codings(value, options)?;
        } else if is("upgrade") {
            self.has_upgrade |= !value.is_empty();
        } else if is("expect") {
            self.has_expect = true;
        }
        Ok(())
    }

    fn note_length(&mut self, value: &[u8], options: &Options) -> Result<()> {
        if self.length.is_some() {
            return Err(ParseError::new("HPE_UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length"));
        }
        if self.chunked.is_some() && !options.lenient {
            return Err(BAD_LENGTH.because("Content-Length can't be present with Transfer-Encoding"));
        }
        if value.is_empty() {
            return Err(BAD_LENGTH.because("Empty Content-Length"));
        }
        if !value.iter().all(u8::is_ascii_digit) {
            return Err(BAD_LENGTH);
        }
        let length = str::from_utf8(value).ok().and_then(|digits| digits.parse().ok());
        self.length = Some(length.ok_or(BAD_LENGTH.because("Content-Length overflow"))?);
        Ok(())
    }

    fn note_codings(&mut self, value: &[u8], options: &Options) -> Result<()> {
        if self.length.is_some() && !options.lenient {
            return Err(BAD_CODING.because("Transfer-Encoding can't be present with Content-Length"));
        }
        if value.is_empty() {
            return Err(BAD_CODING.because("Empty Transfer-Encoding"));
        }
        for coding in tokens(value) {
            if self.chunked == Some(true) && options.kind == Kind::Request && !options.lenient {
                return Err(BAD_CODING.because("Invalid `Transfer-Encoding` header value"));
            }
            self.chunked = Some(coding.eq_ignore_ascii_case(b"chunked"));
        }
        Ok(())
    }

    fn framing(&self, status: u16, options: &Options) -> Framing {
        let is_request = options.kind == Kind::Request;
        if !is_request && (options.kind != Kind::Response || matches!(status, 100..200 | 204 | 304)) {
            return Framing::Length(0);
        }
        match (self.chunked, self.length) {
            (Some(true), _) => Framing::Chunked,
            (Some(false), _) if is_request && !options.lenient => Framing::Unknowable,
            (None, Some(length)) => Framing::Length(length),
            (None, None) if is_request => Framing::Length(0),
            _ => Framing::UntilClose,
        }
    }
}

impl Options {
    fn allows_in_value(&self, byte: u8) -> bool {
        match byte {
            b'\r' | b'\n' => false,
            b'\0' => self.lenient,
            _ => self.relaxed_values || byte == b'\t' || !byte.is_ascii_control(),
        }
    }
}

/// A head or a trailer section, or a prefix of one.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub bytes: &'a [u8],
    pub line_count: usize,
    /// Whether `bytes` ends in an LF without a CR, which httparse accepts and a strict parser must not.
    pub has_bare_lf: bool,
}

/// Locates and classifies the first syntax error in rejected field `lines`, as httparse reports no offset.
#[cold]
fn find_syntax_error(lines: &[u8], options: &Options) -> ParseError {
    let mut start = 0;
    for line in lines.split_inclusive(|&byte| byte == b'\n') {
        let name_length = line.iter().take_while(|&&byte| is_token(&[byte])).count();
        if line[0] == b'\r' {
            return ParseError::new("HPE_STRICT", "Expected LF after headers").at(start + 1);
        }
        if name_length == 0 || line.get(name_length) != Some(&b':') {
            return BAD_FIELD.at(start + name_length);
        }
        let end = line.iter().take_while(|&&byte| options.allows_in_value(byte)).count();
        let (error, index) = match line[end..] {
            [b'\r', b'\n'] => (None, 0),
            [b'\n'] if options.lenient => (None, 0),
            [b'\n'] => (Some(ParseError::new("HPE_CR_EXPECTED", "Missing expected CR after header value")), end),
            [b'\r', ..] => {
                (Some(ParseError::new("HPE_LF_EXPECTED", "Missing expected LF after header value")), end + 1)
            }
            _ => (Some(BAD_FIELD.because("Invalid header value char")), end),
        };
        if let Some(error) = error {
            return error.at(start + index);
        }
        start += line.len();
    }
    BAD_FIELD.at(start)
}

/// Checks the field lines of `section` from offset `start` and adds them to `summary`. `size` is what the start line
/// counts towards the size limit. Returns the lines to report, or `None` if the section is incomplete.
fn parse_fields<'a>(
    section: Section<'a>,
    start: usize,
    mut size: usize,
    summary: &mut Summary,
    options: &Options,
) -> Result<Option<&'a [u8]>> {
    let lines = &section.bytes[start..];
    // httparse accepts no control characters, so it gets a copy in which the allowed ones are masked.
    let mask = |&byte: &u8| {
        if byte != b'\t' && byte.is_ascii_control() && options.allows_in_value(byte) { b'?' } else { byte }
    };
    let masked: Cow<[u8]> = if options.relaxed_values { lines.iter().map(mask).collect() } else { lines.into() };
    let get_offset = |field: &Header| field.name.as_ptr().addr() - masked.as_ptr().addr();
    // As part of a tuple, the array would be built and then copied.
    let mut inline_slots = [httparse::EMPTY_HEADER; 20];
    let mut heap_slots = Vec::new();
    let slots = if section.line_count < inline_slots.len() {
        &mut inline_slots[..]
    } else {
        heap_slots.resize(section.line_count + 1, httparse::EMPTY_HEADER);
        &mut heap_slots[..]
    };
    let fields = match httparse::parse_headers(&masked, slots) {
        Ok(Status::Complete((_, fields))) if !section.has_bare_lf => fields,
        Ok(Status::Partial) if !section.has_bare_lf => return Ok(None),
        _ => {
            let error = find_syntax_error(lines, options);
            return Err(error.at(start + error.offset));
        }
    };
    for field in fields {
        size += field.name.len() + field.value.len();
        summary.note(field, options).map_err(|error| error.at(start + get_offset(field) + field.name.len() + 1))?;
    }
    if size >= options.max_size || (fields.len() > options.max_fields && options.kind == Kind::Request) {
        return Err(HEADER_OVERFLOW.at(section.bytes.len()));
    }
    Ok(Some(&lines[..fields.get(options.max_fields).map_or(lines.len(), get_offset)]))
}

/// Returns the trailer lines to report, or `None` if `section` is incomplete.
pub fn parse_trailers<'a>(section: Section<'a>, options: &Options) -> Result<Option<&'a [u8]>> {
    parse_fields(section, 0, 0, &mut Summary { chunked: Some(true), ..Summary::default() }, options)
}

/// An incomplete head is checked as far as it goes, and gives `None`.
pub fn parse<'a>(section: Section<'a>, options: &Options) -> Result<Option<Head<'a>>> {
    let is_request = options.kind == Kind::Request;
    let line_end = memchr::memchr(b'\n', section.bytes);
    let line = &section.bytes[..line_end.map_or(section.bytes.len(), |index| index + 1)];
    let parse_line = if is_request { parse_request_line } else { parse_status_line };
    let start_line = match parse_line(line, options.lenient) {
        Err(error) if line_end.is_none() && error.offset == line.len() => return Ok(None),
        result => result?,
    };
    let StartLine { code, text, version } = start_line;
    let mut summary = Summary::default();
    let Some(fields) = parse_fields(section, line.len(), text.len(), &mut summary, options)? else {
        return Ok(None);
    };
    let framing = summary.framing(code, options);
    let is_tunnel = options.kind == Kind::ResponseToConnect || (is_request && METHODS[usize::from(code)] == "CONNECT");
    // Before HTTP/1.1, a Transfer-Encoding makes the framing unreliable (RFC 9112, section 6.1).
    let is_persistent = (version > 10 && version % 10 > 0) || (summary.asks_keep_alive && summary.chunked.is_none());
    Ok(Some(Head {
        start_line,
        fields,
        keep_alive: is_persistent && framing != Framing::UntilClose && !summary.asks_close,
        upgrade: is_tunnel || ((is_request || code == 101) && summary.has_upgrade && summary.asks_upgrade),
        framing,
        summary,
    }))
}
