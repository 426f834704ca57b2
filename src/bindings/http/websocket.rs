//! The frames of a WebSocket client (RFC 6455), without extensions.

use std::{
    cell::RefCell,
    io,
    mem::{take, transmute},
};

use crate::bindings::prelude::*;
use platform::accounting;

const CONTINUATION: u8 = 0;
const TEXT: u8 = 1;
const BINARY: u8 = 2;
const CLOSE: u8 = 8;
const PONG: u8 = 10;
const FINAL: u8 = 0x80;
const MASKED: u8 = 0x80;
const MAX_MESSAGE_SIZE: u64 = 128 << 20;

/// An opcode, or -1 for a fault; the payload, or the fault's reason; and a close code. A binary message
/// has the code 1009 if the heap has no room for a copy of it.
type Message = List<(i32, Value, u16)>;

/// A close code and the reason for it.
struct ParseError(u16, &'static str);

const NOT_UTF8: ParseError = ParseError(1007, "Received invalid UTF-8 in text frame.");
const NO_MEMORY: ParseError = ParseError(1009, "Payload size exceeds the available memory");

/// Whether the heap has room for `size` more bytes, after a collection if necessary.
fn has_heap_room(size: usize) -> bool {
    size < accounting::MIN_REFUSABLE_SIZE || accounting::allocate_within_limit(size, &mut || true).is_ok()
}

/// The payload received so far. Its capacity counts against the heap limit, which all connections share.
#[derive(Default)]
struct Payload(Vec<u8>);

impl Payload {
    fn reserve(&mut self, length: usize) -> std::result::Result<(), ParseError> {
        accounting::reserve_amortized(&mut self.0, length).or(Err(NO_MEMORY))
    }

    fn into_value(self, opcode: u8) -> std::result::Result<Value, ParseError> {
        let value = if matches!(opcode, TEXT | CLOSE) {
            let text = str::from_utf8(&self.0).map_err(|_| NOT_UTF8)?;
            // A string has at most one two-byte code unit for each byte.
            if !has_heap_room(text.len() * if text.is_ascii() { 1 } else { 2 }) {
                return Err(NO_MEMORY);
            }
            text.into_js(&ctx()).map_err(Error::from)
        } else {
            Buffer(self.0).into_array_buffer()
        };
        value.map_err(|error| {
            // Clears the pending exception.
            error.into_value();
            NO_MEMORY
        })
    }
}

#[derive(Default)]
pub struct FrameReader {
    /// The start of an incomplete frame header.
    header: Vec<u8>,
    /// The frame whose payload is arriving.
    frame: Option<Frame>,
    /// The opcode of a data message whose last frame has not ended.
    message_opcode: Option<u8>,
    message: Payload,
    /// A control frame may come between the fragments of a message.
    control: Payload,
}

#[derive(Clone, Copy)]
struct Frame {
    opcode: u8,
    is_final: bool,
    remaining_length: u64,
}

/// Returns `None` while `header` is incomplete.
fn parse_header(header: &[u8]) -> std::result::Result<Option<Frame>, ParseError> {
    let &[first, second, ref digits @ ..] = header else {
        return Ok(None);
    };
    let (opcode, is_final) = (first & 0x0f, first & FINAL != 0);
    if first & 0x70 != 0 || second & MASKED != 0 || !matches!(opcode, CONTINUATION..=BINARY | CLOSE..=PONG) {
        return Err(ParseError(1002, "Received an invalid frame."));
    }
    if opcode >= CLOSE && (!is_final || second > 125) {
        return Err(ParseError(1002, "Control frame either too large or fragmented"));
    }
    let remaining_length = match (second, digits.len()) {
        (..126, _) => second.into(),
        (126, 2) | (127, 8) => digits.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
        _ => return Ok(None),
    };
    Ok(Some(Frame { opcode, is_final, remaining_length }))
}

/// Removes the status code from the payload of a Close frame.
fn take_close_code(payload: &mut Vec<u8>) -> std::result::Result<u16, ParseError> {
    match payload.first_chunk().map(|code| u16::from_be_bytes(*code)) {
        None if payload.is_empty() => Ok(1005),
        Some(code @ (1000..=1003 | 1007..=1014 | 3000..=4999)) => {
            payload.drain(..2);
            Ok(code)
        }
        _ => Err(ParseError(1002, "Invalid status code")),
    }
}

impl FrameReader {
    /// Reads a frame header and reserves memory for its payload, so that an oversized one is refused before it arrives.
    fn read_header(&mut self, input: &mut &[u8]) -> std::result::Result<Option<Frame>, ParseError> {
        let frame = loop {
            let Some(&byte) = input.split_off_first() else { return Ok(None) };
            self.header.push(byte);
            if let Some(frame) = parse_header(&self.header)? {
                break frame;
            }
        };
        self.header.clear();
        match (frame.opcode, self.message_opcode) {
            (CLOSE.., _) => return self.control.reserve(frame.remaining_length as usize).map(|()| Some(frame)),
            (CONTINUATION, Some(_)) => {}
            (TEXT | BINARY, None) => self.message_opcode = Some(frame.opcode),
            _ => return Err(ParseError(1002, "Received a frame that does not continue the message.")),
        }
        if frame.remaining_length > MAX_MESSAGE_SIZE - self.message.0.len() as u64 {
            return Err(ParseError(1009, "Payload size exceeds maximum allowed size"));
        }
        self.message.reserve(frame.remaining_length as usize).map(|()| Some(frame))
    }

    /// Reads up to the end of the next message or control frame.
    fn read_message(&mut self, input: &mut &[u8]) -> std::result::Result<Option<Message>, ParseError> {
        loop {
            if self.frame.is_none() {
                self.frame = self.read_header(input)?;
            }
            let Some(frame) = &mut self.frame else { return Ok(None) };
            let payload = if frame.opcode >= CLOSE { &mut self.control } else { &mut self.message };
            let (bytes, rest) = input.split_at(input.len().min(frame.remaining_length as usize));
            *input = rest;
            payload.0.extend_from_slice(bytes);
            frame.remaining_length -= bytes.len() as u64;
            let Some(Frame { opcode, is_final, .. }) = self.frame.take_if(|frame| frame.remaining_length == 0) else {
                return Ok(None);
            };
            if is_final {
                let opcode = self.message_opcode.take_if(|_| opcode < CLOSE).unwrap_or(opcode);
                let mut payload = take(payload);
                let code = match opcode {
                    CLOSE => take_close_code(&mut payload.0)?,
                    BINARY if !has_heap_room(payload.0.len()) => NO_MEMORY.0,
                    _ => 0,
                };
                return Ok(Some(List((opcode.into(), payload.into_value(opcode)?, code))));
            }
        }
    }
}

pub fn read_frames(reader: Native<RefCell<FrameReader>>, bytes: Bytes) -> Result<Vec<Message>> {
    let (mut reader, mut input, mut messages) = (reader.borrow_mut(), &bytes[..], Vec::new());
    while !matches!(messages.last(), Some(List((opcode, _, _))) if *opcode == i32::from(CLOSE)) {
        match reader.read_message(&mut input) {
            Ok(Some(message)) => messages.push(message),
            Ok(None) => break,
            Err(ParseError(code, reason)) => {
                *reader = FrameReader::default();
                messages.push(List((-1, reason.into_js(&ctx())?, code)));
                break;
            }
        }
    }
    Ok(messages)
}

pub fn write_frame(opcode: u8, Buffer(payload): Buffer) -> Result<Buffer> {
    let mut header = vec![FINAL | opcode];
    let length = (payload.len() as u64).to_be_bytes();
    let (marker, digits) = match payload.len() {
        short @ ..126 => (short as u8, &length[8..]),
        126..65536 => (126, &length[6..]),
        _ => (127, &length[..]),
    };
    let Buffer(mask) = random_bytes(4)?;
    header.push(MASKED | marker);
    header.extend_from_slice(digits);
    header.extend_from_slice(&mask);
    let Buffer(mut frame) = Buffer::join(&[&header, &payload])?;
    mask_in_place(&mut frame[header.len()..], [mask[0], mask[1], mask[2], mask[3]]);
    Ok(Buffer(frame))
}

fn mask_in_place(bytes: &mut [u8], mask: [u8; 4]) {
    let wide_mask = u64::from(u32::from_ne_bytes(mask)) * 0x1_0000_0001;
    let (blocks, tail) = bytes.as_chunks_mut::<32>();
    for block in blocks {
        // SAFETY: both arrays have 32 bytes, and every bit pattern is valid for both.
        let [a, b, c, d] = unsafe { transmute::<[u8; 32], [u64; 4]>(*block) };
        // SAFETY: as above. A build for size neither unrolls nor vectorizes a loop over single words.
        *block =
            unsafe { transmute::<[u64; 4], [u8; 32]>([a ^ wide_mask, b ^ wide_mask, c ^ wide_mask, d ^ wide_mask]) };
    }
    for (index, byte) in tail.iter_mut().enumerate() {
        *byte ^= mask[index % 4];
    }
}

/// Writes `length` masked bytes of `source` to `output` at `offset`. The three views may overlap.
pub fn apply_mask(source: Bytes, mask: Bytes, mut output: Bytes, offset: usize, length: usize) -> Result<()> {
    let range_error = || Error::range_error("offset or length is outside the buffer");
    let mask = *mask.first_chunk().ok_or_else(range_error)?;
    let source = source.get(..length).ok_or_else(range_error)?.as_ptr();
    let output = output.get_mut(offset..).and_then(|bytes| bytes.get_mut(..length)).ok_or_else(range_error)?;
    if source != output.as_ptr() {
        // SAFETY: both ranges have `length` bytes, and `copy_from` allows them to overlap.
        unsafe { output.as_mut_ptr().copy_from(source, length) };
    }
    mask_in_place(output, mask);
    Ok(())
}

/// What a server must answer to a handshake's key.
pub fn accept(key: Text) -> Buffer {
    let mut hash = sha1_smol::Sha1::from(key.as_bytes());
    hash.update(b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
    Buffer(hash.digest().bytes().to_vec())
}

/// The system never cuts a request of under 256 bytes short.
pub fn random_bytes(count: u8) -> Result<Buffer> {
    let mut bytes = vec![0; count.into()];
    let fill = || rustix::rand::getrandom(&mut bytes[..], rustix::rand::GetRandomFlags::empty());
    rustix::io::retry_on_intr(fill).map_err(io::Error::from).syscall("getrandom")?;
    Ok(Buffer(bytes))
}
