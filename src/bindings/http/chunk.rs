//! The framing between the chunks of a body, read one byte at a time. httparse does not validate extensions.

use super::error::{ParseError, Result};
use super::syntax::{is_field_value, is_token};

const MAX_LINE_LENGTH: usize = 16 * 1024 + 20;

const BAD_SIZE: ParseError = ParseError::new("HPE_INVALID_CHUNK_SIZE", "Invalid character in chunk size");
const BAD_EXTENSION: ParseError = ParseError::new("HPE_STRICT", "Invalid character in chunk extensions");
const MISSING_LF: ParseError = ParseError::new("HPE_STRICT", "Expected LF after chunk data");
const MISSING_CR: ParseError = ParseError::new("HPE_CR_EXPECTED", "Missing expected CR after chunk data");

#[derive(Clone, Copy, Default, PartialEq)]
enum Position {
    DataEnd,
    DataEndLf,
    #[default]
    SizeStart,
    Size,
    SizePadding,
    NameStart,
    Name,
    Value,
    Quoted,
    Escape,
    QuotedEnd,
    LineEndLf,
}

#[derive(Default)]
pub struct ChunkLine {
    position: Position,
    size: u64,
    length: usize,
}

impl ChunkLine {
    pub fn is_after_cr(&self) -> bool {
        self.position == Position::LineEndLf
    }

    /// Returns the chunk's size at the end of its size line. The next byte to read is then the one after its data.
    pub fn read_byte(&mut self, byte: u8, lenient: bool) -> Result<Option<u64>> {
        use Position::*;
        self.length += 1;
        if self.length > MAX_LINE_LENGTH {
            return Err(ParseError::new("HPE_CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow"));
        }
        let may_end = matches!(self.position, Size | SizePadding | Name | Value | QuotedEnd);
        if byte == b'\n' && (self.position == LineEndLf || (may_end && lenient)) {
            return Ok(Some(std::mem::replace(self, Self { position: DataEnd, ..Self::default() }).size));
        }
        self.position = match (self.position, byte, char::from(byte).to_digit(16)) {
            (DataEnd, b'\r', _) => DataEndLf,
            (DataEnd, b'\n', _) if !lenient => return Err(MISSING_CR),
            (DataEnd | DataEndLf, b'\n', _) => SizeStart,
            (DataEnd | DataEndLf, ..) if !lenient => return Err(MISSING_LF),
            (DataEnd | DataEndLf | SizeStart | Size, _, Some(digit)) => {
                self.size =
                    self.size.checked_mul(16).ok_or(BAD_SIZE.because("Chunk size overflow"))? + u64::from(digit);
                Size
            }
            (_, b'\r', _) if may_end => LineEndLf,
            (_, b'\n', _) if may_end => return Err(MISSING_CR.because("Missing expected CR after chunk size")),
            (_, b';', _) if may_end => NameStart,
            (Size | SizePadding, b' ' | b'\t', _) if lenient => SizePadding,
            (DataEnd | DataEndLf | SizeStart | Size | SizePadding, ..) => return Err(BAD_SIZE),
            (LineEndLf, ..) => return Err(MISSING_LF.because("Expected LF after chunk size")),
            (NameStart | Name, ..) if is_token(&[byte]) => Name,
            (Value, ..) if is_token(&[byte]) => Value,
            (Name, b'=', _) => Value,
            (Value, b'"', _) => Quoted,
            (Quoted, b'"', _) => QuotedEnd,
            (Quoted, b'\\', _) => Escape,
            (Quoted | Escape, ..) if is_field_value(&[byte], false) => Quoted,
            _ => return Err(BAD_EXTENSION),
        };
        Ok(None)
    }
}
