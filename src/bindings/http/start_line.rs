//! The request line or status line. httparse accepts only HTTP/1.0 and 1.1, and reports no error offset.

use super::error::{ParseError, Result};
use super::syntax::is_printable;

pub const METHODS: [&str; 35] = [
    "ACL",
    "BIND",
    "CHECKOUT",
    "CONNECT",
    "COPY",
    "DELETE",
    "GET",
    "HEAD",
    "LINK",
    "LOCK",
    "M-SEARCH",
    "MERGE",
    "MKACTIVITY",
    "MKCALENDAR",
    "MKCOL",
    "MOVE",
    "NOTIFY",
    "OPTIONS",
    "PATCH",
    "POST",
    "PROPFIND",
    "PROPPATCH",
    "PURGE",
    "PUT",
    "QUERY",
    "REBIND",
    "REPORT",
    "SEARCH",
    "SOURCE",
    "SUBSCRIBE",
    "TRACE",
    "UNBIND",
    "UNLINK",
    "UNLOCK",
    "UNSUBSCRIBE",
];

const BAD_METHOD: ParseError = ParseError::new("HPE_INVALID_METHOD", "Invalid method encountered");
const BAD_URL: ParseError = ParseError::new("HPE_INVALID_URL", "Invalid characters in url");
const BAD_PROTOCOL: ParseError = ParseError::new("HPE_INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/");
const BAD_VERSION: ParseError = ParseError::new("HPE_INVALID_VERSION", "Invalid HTTP version");
const BAD_STATUS: ParseError = ParseError::new("HPE_INVALID_STATUS", "Invalid response status");

const PROTOCOLS: [&str; 3] = ["HTTP/", "RTSP/", "ICE/"];

pub struct StartLine<'a> {
    /// An index into `METHODS`, or the status code.
    pub code: u16,
    /// The request target, or the reason phrase.
    pub text: &'a [u8],
    /// The major version times 10, plus the minor version.
    pub version: u8,
}

/// Returns the index of the word that `line` has at `start`, or an error at the first byte that matches no word.
fn find_word(line: &[u8], start: usize, words: &[&str], error: ParseError) -> Result<usize> {
    let rest = &line[start..];
    words.iter().position(|word| rest.starts_with(word.as_bytes())).ok_or_else(|| {
        let count_matches = |word: &&str| word.bytes().zip(rest).take_while(|(left, right)| left == *right).count();
        error.at(start + words.iter().map(count_matches).max().unwrap_or(0))
    })
}

fn read_digit(line: &[u8], index: usize, error: ParseError) -> Result<u8> {
    line.get(index).filter(|byte| byte.is_ascii_digit()).map(|byte| byte - b'0').ok_or(error.at(index))
}

fn skip_spaces(line: &[u8], mut index: usize) -> usize {
    while line.get(index) == Some(&b' ') {
        index += 1;
    }
    index
}

/// Reads the protocol and version at `start`. Returns the version and the offset after it.
fn read_version(line: &[u8], start: usize, lenient: bool) -> Result<(u8, usize)> {
    if line[start..].first_chunk() == Some(b"HTTP/1.1") {
        return Ok((11, start + 8));
    }
    let index = start + PROTOCOLS[find_word(line, start, &PROTOCOLS, BAD_PROTOCOL)?].len();
    let major = read_digit(line, index, BAD_VERSION.because("Invalid major version"))?;
    if line.get(index + 1) != Some(&b'.') {
        return Err(BAD_VERSION.because("Expected dot").at(index + 1));
    }
    let version = 10 * major + read_digit(line, index + 2, BAD_VERSION.because("Invalid minor version"))?;
    if lenient || matches!(version, 9..=11 | 20) { Ok((version, index + 3)) } else { Err(BAD_VERSION.at(index + 3)) }
}

/// Checks that the line ends at `index`. `bare_lf` is the error for an LF without a CR.
fn check_line_end(line: &[u8], index: usize, lenient: bool, bare_lf: ParseError) -> Result<()> {
    match line[index..] {
        [b'\r', b'\n'] => Ok(()),
        [b'\n'] if lenient => Ok(()),
        [b'\n'] => Err(bare_lf.at(index + 1)),
        [b'\r', ..] => Err(ParseError::new("HPE_STRICT", "Expected LF after CR").at(index + 1)),
        _ => Err(bare_lf.at(index)),
    }
}

/// Checks the target at `start`, and returns the offset after it.
fn read_target(line: &[u8], start: usize, is_connect: bool) -> Result<usize> {
    let rest = &line[start..];
    if !is_connect && !matches!(rest.first(), Some(b'/' | b'*')) {
        match rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count() {
            0 => return Err(BAD_URL.because("Unexpected start char in url").at(start)),
            length => find_word(line, start + length, &["://"], BAD_URL.because("Unexpected char in url schema"))?,
        };
    }
    let mut length = memchr::memchr(b' ', rest).unwrap_or(rest.len());
    if !is_printable(&rest[..length]) {
        length = rest.iter().take_while(|byte| byte.is_ascii_graphic()).count();
    }
    match rest.get(length) {
        Some(b' ' | b'\r' | b'\n') if length > 0 => Ok(start + length),
        _ => Err(BAD_URL.at(start + length)),
    }
}

/// `line` includes its line end. A valid prefix of a line gives an error whose offset is the length of `line`.
pub fn parse_request_line(line: &[u8], lenient: bool) -> Result<StartLine<'_>> {
    let name_length = line.iter().position(|&byte| byte == b' ').unwrap_or(0);
    let Some(method) = METHODS.iter().position(|method| method.as_bytes() == &line[..name_length]) else {
        let method = METHODS[find_word(line, 0, &METHODS, BAD_METHOD)?];
        return Err(BAD_METHOD.because("Expected space after method").at(method.len()));
    };
    let target_start = skip_spaces(line, name_length);
    let target_end = read_target(line, target_start, METHODS[method] == "CONNECT")?;
    let (version, end) = match skip_spaces(line, target_end) {
        // An HTTP/0.9 request has no version.
        start if start == target_end => (9, start),
        start => {
            let version = read_version(line, start, lenient)?;
            if !matches!(
                (line[start], METHODS[method]),
                (b'H', _) | (b'R', "GET" | "POST" | "OPTIONS") | (b'I', "SOURCE")
            ) {
                return Err(BAD_PROTOCOL.because("Invalid method for the protocol").at(start));
            }
            version
        }
    };
    check_line_end(line, end, lenient, BAD_VERSION.because("Expected CRLF after version"))?;
    Ok(StartLine { code: method as u16, text: &line[target_start..target_end], version })
}

/// As `parse_request_line`.
pub fn parse_status_line(line: &[u8], lenient: bool) -> Result<StartLine<'_>> {
    let (version, start) = read_version(line, 0, lenient)?;
    find_word(line, start, &[" "], BAD_VERSION.because("Expected space after version"))?;
    let mut code = 0;
    for index in start + 1..start + 4 {
        code = 10 * code + u16::from(read_digit(line, index, BAD_STATUS.because("Invalid status code"))?);
    }
    let [b' ', rest @ ..] = &line[start + 4..] else {
        check_line_end(line, start + 4, lenient, BAD_STATUS)?;
        return Ok(StartLine { code, text: b"", version });
    };
    let text = &rest[..memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len())];
    let bare_lf = ParseError::new("HPE_CR_EXPECTED", "Missing expected CR after response line");
    check_line_end(line, start + 5 + text.len(), lenient, bare_lf)?;
    Ok(StartLine { code, text, version })
}
