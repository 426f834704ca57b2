//! `file:` URLs with empty path segments or Windows drive letters, for which the `url` crate follows an old standard.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::{Position, Url};

use super::Parts;
use crate::bindings::prelude::*;

const PREFIX: &str = "file://";
const SLASHES: [char; 2] = ['/', '\\'];
const IGNORED_CHARACTERS: [char; 3] = ['\t', '\n', '\r'];

#[derive(Default)]
pub struct FileUrl {
    host: String,
    /// Not yet percent-encoded.
    segments: Vec<String>,
    /// The query and the fragment, with their delimiters.
    suffix: String,
}

/// Whether `text`, a `file:` URL or a reference relative to one, may be a case for this module.
pub fn is_unusual(text: &str) -> bool {
    let path = if text.starts_with("file:///") { &text[PREFIX.len()..] } else { text };
    path.contains("//") || path.bytes().any(|byte| matches!(byte, b':' | b'|' | b'\\' | ..b' '))
}

fn is_drive_letter(segment: &str) -> bool {
    matches!(segment.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b':' | b'|'])
}

/// Splits `text` before the first of `delimiters`.
fn split_before<'a>(text: &'a str, delimiters: &[char]) -> (&'a str, &'a str) {
    text.split_at(text.find(delimiters).unwrap_or(text.len()))
}

impl FileUrl {
    /// `input` has the scheme `file`, or is relative to `base`.
    pub fn parse(input: &str, base: Option<Self>) -> Option<Self> {
        let input = input.trim_matches(|character| character <= ' ').replace(IGNORED_CHARACTERS, "");
        let has_scheme = input.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("file:"));
        let (reference, suffix) = split_before(&input[if has_scheme { 5 } else { 0 }..], &['?', '#']);
        let starts_with_drive = |path| is_drive_letter(split_before(path, &SLASHES).0);
        let has_base = base.is_some();
        let mut url = base.unwrap_or_default();
        if reference.is_empty() && has_base {
            let query = if suffix.starts_with('?') { "" } else { split_before(&url.suffix, &['#']).0 };
            url.suffix = [query, suffix].concat();
            return Some(url);
        }
        url.suffix = suffix.into();
        let Some(path) = reference.strip_prefix(SLASHES) else {
            if starts_with_drive(reference) {
                url.segments.clear();
            }
            url.remove_last_segment();
            return Some(url.append_path(reference));
        };
        let Some(authority_and_path) = path.strip_prefix(SLASHES) else {
            let keeps_drive = !starts_with_drive(path) && url.segments.first().is_some_and(|s| is_drive_letter(s));
            url.segments.truncate(keeps_drive.into());
            return Some(url.append_path(path));
        };
        url.segments.clear();
        let (host, path) = split_before(authority_and_path, &SLASHES);
        if is_drive_letter(host) {
            url.host.clear();
            return Some(url.append_path(authority_and_path));
        }
        url.host = Url::parse(&[PREFIX, host, "/"].concat()).ok()?.host_str().unwrap_or_default().into();
        Some(url.append_path(path.get(1..).unwrap_or_default()))
    }

    fn remove_last_segment(&mut self) {
        if !matches!(&self.segments[..], [only] if is_drive_letter(only)) {
            self.segments.pop();
        }
    }

    fn append_path(mut self, path: &str) -> Self {
        let mut segments = path.split(SLASHES).peekable();
        while let Some(segment) = segments.next() {
            match segment.replace("%2e", ".").replace("%2E", ".").as_str() {
                dots @ ("." | "..") => {
                    if dots == ".." {
                        self.remove_last_segment();
                    }
                    if segments.peek().is_none() {
                        self.segments.push(String::new());
                    }
                }
                _ if self.segments.is_empty() && is_drive_letter(segment) => {
                    self.segments.push(segment.replace('|', ":"))
                }
                _ => self.segments.push(segment.into()),
            }
        }
        self
    }

    pub fn set_path(&mut self, path: &str) {
        let path = path.replace(IGNORED_CHARACTERS, "");
        self.segments.clear();
        *self = std::mem::take(self).append_path(path.strip_prefix(SLASHES).unwrap_or(&path));
    }

    /// Takes all but the path from `url`, which the crate has parsed.
    pub fn set_other_components(&mut self, url: &Url) {
        (self.host, self.suffix) = (url.host_str().unwrap_or_default().into(), url[Position::AfterPath..].into());
    }

    /// The same path, query and fragment under another special scheme.
    pub fn to_url(&self, scheme: &str, host: &str) -> Option<Url> {
        // The crate would end the path at these, trim them or leave them unencoded.
        const ENCODED: &AsciiSet = &CONTROLS.add(b' ').add(b'?').add(b'#').add(b'^');
        let path = utf8_percent_encode(&self.segments.join("/"), ENCODED).to_string();
        Url::parse(&[scheme, "://", host, "/", &path, &self.suffix].concat()).ok()
    }

    pub fn to_parts(&self) -> Option<Parts> {
        // Every special scheme has the same percent-encoding.
        let encoded = self.to_url("http", "h")?;
        let (start, host_end) = (PREFIX.len() as u32, (PREFIX.len() + self.host.len()) as u32);
        let [path_end, query_end] = [Position::AfterPath, Position::AfterQuery]
            .map(|end| host_end + encoded[Position::BeforePath..end].len() as u32);
        let href = [PREFIX, &self.host, &encoded[Position::BeforePath..]].concat();
        Some(List((href, start - 2, start, start, start, host_end, host_end, host_end, path_end, query_end)))
    }
}
