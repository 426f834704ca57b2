//! Authenticated ciphers on ring, which is faster than the streaming modes but takes only whole messages.
//!
//! Most messages come in one piece. That piece is kept, and if another follows, a streaming mode takes over.

use mote_primitives::modes::Mode;
use ring::aead::{Aad, Algorithm, LessSafeKey, Nonce, Tag, UnboundKey};

/// The most that is kept. A longer message is streamed from its start.
const MOST_KEPT: usize = 16 << 20;

type Start = fn(key: &[u8], nonce: &[u8], encrypts: bool) -> Option<Box<dyn Mode>>;

struct Sealed {
    sealer: LessSafeKey,
    key: Vec<u8>,
    nonce: [u8; 12],
    encrypts: bool,
    associated: Vec<u8>,
    /// The only input so far, and the tag if the message ends there.
    first: Option<(Vec<u8>, Tag)>,
    expected: Option<Tag>,
    start_streaming: Start,
    streaming: Option<Box<dyn Mode>>,
}

/// `streaming` also serves the sizes of key and nonce that ring lacks.
pub fn start(
    algorithm: &'static Algorithm,
    streaming: Start,
    key: &[u8],
    nonce: &[u8],
    encrypts: bool,
) -> Option<Box<dyn Mode>> {
    let (Ok(sealer), Ok(nonce)) = (UnboundKey::new(algorithm, key), nonce.try_into()) else {
        return streaming(key, nonce, encrypts);
    };
    Some(Box::new(Sealed {
        sealer: LessSafeKey::new(sealer),
        key: key.to_vec(),
        nonce,
        encrypts,
        associated: Vec::new(),
        first: None,
        expected: None,
        start_streaming: streaming,
        streaming: None,
    }))
}

impl Sealed {
    fn seal(&self, text: &mut [u8]) -> Option<Tag> {
        let nonce = Nonce::assume_unique_for_key(self.nonce);
        self.sealer.seal_in_place_separate_tag(nonce, Aad::from(&self.associated[..]), text).ok()
    }

    /// Decrypts `text`, of which `input` is a copy, and gives the tag that it has if the message ends there.
    fn open(&self, text: &mut [u8], input: &mut [u8]) -> Option<Tag> {
        if let Some(tag) = self.expected {
            let (nonce, associated) = (Nonce::assume_unique_for_key(self.nonce), Aad::from(&self.associated[..]));
            if self.sealer.open_in_place_separate_tag(nonce, associated, tag, text, 0..).is_ok() {
                return Some(tag);
            }
        }
        // Sealing is its own inverse: once gives the plain text, and twice gives the input back with its tag.
        let _ = self.seal(input)?;
        text.copy_from_slice(input);
        self.seal(input)
    }

    fn can_keep(&self, data: &[u8]) -> bool {
        self.streaming.is_none() && self.first.is_none() && self.associated.len() + data.len() <= MOST_KEPT
    }

    fn stream(&mut self) -> Option<&mut Box<dyn Mode>> {
        if self.streaming.is_none() {
            let mut mode = (self.start_streaming)(&self.key, &self.nonce, self.encrypts)?;
            mode.associate(&std::mem::take(&mut self.associated))?;
            if let Some((mut input, _)) = self.first.take() {
                mode.apply(&mut input)?;
            }
            self.streaming = Some(mode);
        }
        self.streaming.as_mut()
    }
}

impl Mode for Sealed {
    fn associate(&mut self, data: &[u8]) -> Option<()> {
        if !self.can_keep(data) {
            return self.stream()?.associate(data);
        }
        self.associated.extend_from_slice(data);
        Some(())
    }

    fn apply(&mut self, data: &mut [u8]) -> Option<()> {
        if data.is_empty() {
            return Some(());
        }
        if !self.can_keep(data) {
            return self.stream()?.apply(data);
        }
        let mut input = data.to_vec();
        let tag = if self.encrypts { self.seal(data) } else { self.open(data, &mut input) }?;
        self.first = Some((input, tag));
        Some(())
    }

    fn expect(&mut self, tag: &[u8]) {
        self.expected = tag.try_into().ok();
    }

    fn tag(&mut self) -> Option<Vec<u8>> {
        if let Some(mode) = &mut self.streaming {
            return mode.tag();
        }
        let tag = self.first.take().map(|(_, tag)| tag).or_else(|| self.seal(&mut []))?;
        Some(tag.as_ref().to_vec())
    }
}
