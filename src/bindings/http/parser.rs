//! Splits a stream of bytes into HTTP/1 messages, a step at a time. It keeps only an unfinished head or trailer section.

use std::mem::take;

use super::chunk::ChunkLine;
use super::error::{BAD_CODING, HEADER_OVERFLOW, ParseError, Result};
use super::head::{self, Framing, Head, Kind, Options, Section};
use super::syntax::is_named;

/// An unfinished head is checked on every read up to this size, and then each time it doubles.
const EAGER_CHECK_SIZE: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Head,
    Body(u64),
    UntilClose,
    ChunkLine,
    Chunk(u64),
    /// The size line of the last chunk had no CR. As in Node, a further LF then belongs to that line.
    AfterBareLastChunk,
    Trailers,
    /// The last message said that the connection closes.
    Closed,
    Failed(&'static str, &'static str),
}

/// Where in a message the parser stands.
#[derive(Clone, Copy)]
pub enum Phase {
    Between,
    Head,
    Body,
    UntilClose,
}

pub enum Event<'a> {
    Nothing,
    Head(Head<'a>),
    /// The bytes from this offset up to where the step ended.
    Body(usize),
    /// The data of consecutive chunks, joined.
    Chunks(Vec<u8>),
    /// The end of a chunked body, with its trailer lines.
    Trailers(&'a [u8]),
    ParseError(ParseError),
}

/// A head or trailers, as far as they have arrived.
#[derive(Default)]
struct Unfinished {
    bytes: Vec<u8>,
    lines: usize,
    checked: usize,
    /// How many of `bytes` are neither white space nor control characters.
    visible_count: usize,
}

impl Unfinished {
    /// A lower bound of what the complete section will count towards `max_size`.
    fn compute_min_size(&self) -> usize {
        let method_length = self.bytes.iter().take("UNSUBSCRIBE".len()).take_while(|&&byte| byte != b' ').count();
        let colon_count = self.lines;
        self.visible_count.saturating_sub(method_length + "HTTP/1.1".len() + colon_count)
    }
}

pub struct Parser {
    options: Options,
    state: State,
    keep_alive: bool,
    unfinished: Unfinished,
    chunk_line: ChunkLine,
}

impl Parser {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            state: State::Idle,
            keep_alive: true,
            unfinished: Unfinished::default(),
            chunk_line: ChunkLine::default(),
        }
    }

    pub fn phase(&self) -> Phase {
        match self.state {
            State::Idle | State::Closed => Phase::Between,
            State::Head => Phase::Head,
            State::UntilClose => Phase::UntilClose,
            _ => Phase::Body,
        }
    }

    /// Whether the next step reports an error, even without input.
    pub fn has_error(&self) -> bool {
        matches!(self.state, State::Failed(..))
    }

    /// Reads from `*at` up to the next event or the end of `input`. The event may borrow from `scratch`.
    pub fn step<'a>(&mut self, input: &'a [u8], at: &mut usize, scratch: &'a mut Vec<u8>) -> Event<'a> {
        self.advance(input, at, scratch).unwrap_or_else(|fault| {
            self.state = State::Failed(fault.code, fault.reason);
            self.unfinished = Unfinished::default();
            Event::ParseError(fault)
        })
    }

    fn advance<'a>(&mut self, input: &'a [u8], at: &mut usize, scratch: &'a mut Vec<u8>) -> Result<Event<'a>> {
        while *at < input.len() || self.has_error() {
            match self.state {
                State::Idle | State::Closed if matches!(input[*at], b'\r' | b'\n') => *at += 1,
                State::Idle => self.state = State::Head,
                State::Head | State::Trailers => return self.read_section(input, at, scratch),
                State::ChunkLine | State::Chunk(_) | State::AfterBareLastChunk => {
                    if let Some(event) = self.read_chunks(input, at) {
                        return Ok(event);
                    }
                }
                State::Body(left) => {
                    let start = *at;
                    let taken = left.min((input.len() - start) as u64);
                    *at += taken as usize;
                    self.state = if left == taken { self.after_message() } else { State::Body(left - taken) };
                    return Ok(Event::Body(start));
                }
                State::UntilClose => return Ok(Event::Body(std::mem::replace(at, input.len()))),
                State::Closed => {
                    return Err(ParseError::new("HPE_CLOSED_CONNECTION", "Data after `Connection: close`"));
                }
                State::Failed(code, reason) => return Err(ParseError::new(code, reason)),
            }
        }
        Ok(Event::Nothing)
    }

    /// Reads chunks up to the trailers, an error or the end of `input`, and returns their data as one event.
    fn read_chunks(&mut self, input: &[u8], at: &mut usize) -> Option<Event<'static>> {
        let mut data = Vec::new();
        while *at < input.len() {
            match self.state {
                State::ChunkLine => {
                    let has_cr = self.chunk_line.is_after_cr();
                    match self.chunk_line.read_byte(input[*at], self.options.lenient) {
                        Ok(size) => {
                            *at += 1;
                            self.state = match size {
                                None => State::ChunkLine,
                                Some(0) if has_cr => State::Trailers,
                                Some(0) => State::AfterBareLastChunk,
                                Some(size) => State::Chunk(size),
                            };
                        }
                        Err(error) => self.state = State::Failed(error.code, error.reason),
                    }
                }
                State::AfterBareLastChunk => {
                    *at += usize::from(input[*at] == b'\n');
                    self.state = State::Trailers;
                }
                State::Chunk(left) => {
                    let start = *at;
                    let taken = left.min((input.len() - start) as u64);
                    *at += taken as usize;
                    self.state = if left == taken { State::ChunkLine } else { State::Chunk(left - taken) };
                    if data.is_empty() && *at == input.len() {
                        return Some(Event::Body(start));
                    }
                    data.extend_from_slice(&input[start..*at]);
                }
                _ => break,
            }
        }
        (!data.is_empty()).then_some(Event::Chunks(data))
    }

    fn after_message(&self) -> State {
        if self.keep_alive || self.options.lenient { State::Idle } else { State::Closed }
    }

    /// Reads a head or trailers. Until the blank line arrives, it keeps the bytes.
    fn read_section<'a>(&mut self, input: &'a [u8], at: &mut usize, scratch: &'a mut Vec<u8>) -> Result<Event<'a>> {
        let fresh = &input[*at..];
        let kept = &self.unfinished.bytes;
        // A section starts on a new line.
        let byte_before = |index: usize, distance: usize| match index.checked_sub(distance) {
            Some(index) => fresh[index],
            None => kept.len().checked_sub(distance - index).map_or(b'\n', |index| kept[index]),
        };
        let lenient = self.options.lenient;
        let (mut end, mut has_bare_lf, mut line_count) = (None, false, self.unfinished.lines);
        for index in memchr::memchr_iter(b'\n', fresh) {
            let has_cr = byte_before(index, 1) == b'\r';
            has_bare_lf = !has_cr && !lenient;
            line_count += 1;
            if has_bare_lf || byte_before(index, 1 + usize::from(has_cr)) == b'\n' {
                end = Some(index + 1);
                break;
            }
        }

        let fresh = &fresh[..end.unwrap_or(fresh.len())];
        *at += fresh.len();
        // White space does not count towards `max_size`, so the length has its own limit. It allows lines of `a: b`.
        if (kept.len() + fresh.len()).saturating_sub(64) / 3 > self.options.max_size {
            return Err(HEADER_OVERFLOW);
        }
        let bytes = if end.is_some() && kept.is_empty() && !lenient {
            fresh
        } else {
            self.unfinished.bytes.extend_from_slice(fresh);
            if end.is_none() {
                self.unfinished.lines = line_count;
                self.unfinished.visible_count += fresh.iter().filter(|&&byte| byte > b' ').count();
                if self.unfinished.compute_min_size() >= self.options.max_size {
                    return Err(HEADER_OVERFLOW);
                }
            }
            let Unfinished { bytes, checked, .. } = &mut self.unfinished;
            if end.is_none() && bytes.len() > EAGER_CHECK_SIZE && bytes.len() < 2 * *checked {
                return Ok(Event::Nothing);
            }
            *checked = bytes.len();
            *scratch = if end.is_some() { take(&mut self.unfinished).bytes } else { bytes.clone() };
            if lenient {
                *scratch = normalize_lines(scratch, self.state == State::Head);
            }
            scratch
        };
        self.parse_section(Section { bytes, line_count, has_bare_lf })
            .inspect_err(|error| *at = at.saturating_sub(bytes.len() - error.offset))
    }

    fn parse_section<'a>(&mut self, section: Section<'a>) -> Result<Event<'a>> {
        if self.state == State::Trailers {
            let Some(lines) = head::parse_trailers(section, &self.options)? else { return Ok(Event::Nothing) };
            self.state = self.after_message();
            return Ok(Event::Trailers(lines));
        }
        let Some(head) = head::parse(section, &self.options)? else { return Ok(Event::Nothing) };
        let is_interim = self.options.kind != Kind::Request && head.start_line.code < 200;
        self.keep_alive = head.keep_alive || is_interim;
        self.chunk_line = ChunkLine::default();
        self.state = match head.framing {
            Framing::Length(0) => self.after_message(),
            Framing::Length(length) => State::Body(length),
            Framing::Chunked => State::ChunkLine,
            Framing::UntilClose => State::UntilClose,
            Framing::Unknowable => State::Failed(BAD_CODING.code, BAD_CODING.reason),
        };
        Ok(Event::Head(head))
    }
}

/// Rewrites what only a lenient parser accepts: folded lines, and spaces after the name of a field that controls the
/// connection. The last line of an incomplete section is left out, unless it is the start line.
fn normalize_lines(section: &[u8], has_start_line: bool) -> Vec<u8> {
    const CONTROL_FIELDS: [&str; 5] =
        ["connection", "content-length", "proxy-connection", "transfer-encoding", "upgrade"];
    let mut output = Vec::with_capacity(section.len());
    let mut lines = section.split_inclusive(|&byte| byte == b'\n');
    if has_start_line {
        output.extend_from_slice(lines.next().unwrap_or_default());
    }
    let fields_start = output.len();
    for mut line in lines.filter(|line| line.ends_with(b"\n")) {
        if matches!(line[0], b' ' | b'\t') {
            // Only the line end goes: another CR before it is an error.
            if output.len() > fields_start {
                output.pop();
                output.pop_if(|byte| *byte == b'\r');
            }
        } else if let Some(colon) = memchr::memchr(b':', line)
            && let name = line[..colon].trim_ascii_end()
            && CONTROL_FIELDS.iter().any(|known| is_named(name, known.as_bytes()))
        {
            output.extend_from_slice(name);
            line = &line[colon..];
        }
        output.extend_from_slice(line);
    }
    output
}
