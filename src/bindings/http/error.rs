//! The errors of the HTTP/1 parser.

pub type Result<T> = std::result::Result<T, ParseError>;

/// Why a message was rejected, with the code that Node gives.
#[derive(Clone, Copy, PartialEq)]
pub struct ParseError {
    pub code: &'static str,
    pub reason: &'static str,
    /// The offset of the error in the bytes that the failing function was given.
    pub offset: usize,
}

impl ParseError {
    pub const fn new(code: &'static str, reason: &'static str) -> Self {
        Self { code, reason, offset: 0 }
    }

    pub const fn because(self, reason: &'static str) -> Self {
        Self { reason, ..self }
    }

    pub const fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }
}

pub const HEADER_OVERFLOW: ParseError = ParseError::new("HPE_HEADER_OVERFLOW", "Header overflow");
pub const BAD_CODING: ParseError =
    ParseError::new("HPE_INVALID_TRANSFER_ENCODING", "Request has invalid `Transfer-Encoding`");
