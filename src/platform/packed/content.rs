//! Inflates and verifies the content and the bytecode of a packed file.

use super::checksum;
use super::tree::{BYTECODE, BYTECODE_CHECKSUM, BYTECODE_KIND, CONTENT_CHECKSUM, Entry, STORED_CONTENT};
use crate::platform::{self, accounting};
use flate2::{Decompress, FlushDecompress};
use rustix::fs::FileType;
use rustix::io::{Errno, Result};
use std::{borrow::Cow, sync::atomic::Ordering};

/// Two bits of a deflate stream give at most 258 bytes.
const MAX_DEFLATE_RATIO: usize = 1032;

impl Entry {
    /// Returns the file's content, or `EIO` if it does not match its checksum.
    pub fn read_content(self) -> Result<Cow<'static, [u8]>> {
        if self.kind() == FileType::Directory {
            return Err(Errno::ISDIR);
        }
        self.app.has_loaded.store(true, Ordering::Relaxed);
        let content = self.inflate_content()?;
        if self.has_content(&content) {
            return Ok(content);
        }
        // Programs catch errors from optional files and modules, so the cause is also printed.
        let (executable, path) = (platform::executable().display(), self.path().display());
        let message = format!("{executable} is damaged: the checksum of {path} does not match; copy it again\n");
        platform::write_all(2, message.as_bytes()).ok();
        Err(Errno::IO)
    }

    /// Returns the content unverified. An invalid stream gives a part of it, which fails the checksum.
    pub(super) fn inflate_content(self) -> Result<Cow<'static, [u8]>> {
        if let Some(content) = self.get_uncompressed_content() {
            return Ok(content.into());
        }
        let (stored, mut inflated) = (self.bytes(STORED_CONTENT), Vec::new());
        accounting::reserve(&mut inflated, self.size().min(stored.len().saturating_mul(MAX_DEFLATE_RATIO)))?;
        Decompress::new(false).decompress_vec(stored, &mut inflated, FlushDecompress::Finish).ok();
        Ok(inflated.into())
    }

    /// Whether `content` has the size and the checksum of this file.
    pub fn has_content(self, content: &[u8]) -> bool {
        content.len() == self.size() && checksum(content) as usize == self.number(CONTENT_CHECKSUM)
    }

    /// Returns the content in place and unverified, if it is not compressed.
    pub fn get_uncompressed_content(self) -> Option<&'static [u8]> {
        Some(self.bytes(STORED_CONTENT)).filter(|stored| stored.len() == self.size())
    }

    /// Returns the bytecode in place, if the builder compiled the file as `kind` and the checksum matches.
    pub fn get_bytecode(self, kind: u32) -> Option<&'static [u8]> {
        self.app.has_loaded.store(true, Ordering::Relaxed);
        let bytecode = self.bytes(BYTECODE);
        let has_kind = !bytecode.is_empty() && self.number(BYTECODE_KIND) == kind as usize;
        (has_kind && checksum(bytecode) as usize == self.number(BYTECODE_CHECKSUM)).then_some(bytecode)
    }
}
