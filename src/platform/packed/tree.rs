//! Finds the files of a built app.

use super::{APP, App, number};
use rustix::fs::FileType;
use rustix::io::{Errno, Result};
use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

/// Where the packed files appear.
pub const ROOT: &str = "/@app";

/// Rows are in the order of their paths' bytes. Those that start with `./` are aliases, and come first.
pub(super) type Row = [u8; 11 * 4];

// A row's numbers. PATH, STORED_CONTENT and BYTECODE are each a start and a length in the executable.
const PATH: usize = 0;
/// A raw deflate stream if its length differs from SIZE. A link's target lies in the index, under its checksum.
pub(super) const STORED_CONTENT: usize = 2;
const SIZE: usize = 4;
/// Of the inflated content.
pub(super) const CONTENT_CHECKSUM: usize = 5;
pub(super) const BYTECODE: usize = 6;
pub(super) const BYTECODE_KIND: usize = 8;
pub(super) const BYTECODE_CHECKSUM: usize = 9;
const MODE: usize = 10;

/// A packed file, folder or symbolic link.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(super) app: &'static App,
    pub index: usize,
}

impl Entry {
    /// The entry whose `index` this is.
    pub fn from_index(index: usize) -> Option<Self> {
        APP.get().filter(|app| index < app.rows.len()).map(|app| app.entry(index))
    }

    pub(super) fn number(self, field: usize) -> usize {
        number(&self.app.rows[self.index], field)
    }

    pub(super) fn bytes(self, field: usize) -> &'static [u8] {
        self.app.bytes(&self.app.rows[self.index], field)
    }

    /// Its own path, which leads through no link.
    pub fn path(self) -> &'static Path {
        OsStr::from_bytes(self.bytes(PATH)).as_ref()
    }

    /// For a link, the path of what it finally leads to.
    pub fn link_target(self) -> &'static [u8] {
        self.bytes(STORED_CONTENT)
    }

    /// The length of the inflated content.
    pub fn size(self) -> usize {
        self.number(SIZE)
    }

    pub fn mode(self) -> u32 {
        self.number(MODE) as u32
    }

    pub fn kind(self) -> FileType {
        FileType::from_raw_mode(self.mode())
    }

    /// In seconds since 1970.
    pub fn modified(self) -> i64 {
        self.app.modified
    }

    /// A folder's entries with their names, in order.
    pub fn children(self) -> Result<impl Iterator<Item = (&'static [u8], Self)>> {
        if self.kind() != FileType::Directory {
            return Err(Errno::NOTDIR);
        }
        let prefix = [self.bytes(PATH), b"/"].concat();
        let first = self.app.search(&prefix).unwrap_or_else(|next| next);
        let below = (first..self.app.rows.len()).map(move |index| self.app.entry(index));
        Ok(below
            .map_while(move |entry| Some((entry.bytes(PATH).strip_prefix(&prefix[..])?, entry)))
            .filter(|(name, _)| !name.contains(&b'/')))
    }

    fn descend(mut self, path: &[u8], follow: bool) -> Result<Self> {
        let mut names = path.split(|&byte| byte == b'/').peekable();
        while let Some(name) = names.next() {
            if self.kind() != FileType::Directory {
                return Err(Errno::NOTDIR);
            }
            self = match name {
                b"" | b"." => self,
                b".." => self.app.exactly(self.path().parent().map_or(b"", |parent| parent.as_os_str().as_bytes()))?,
                _ => self.app.exactly(&[self.bytes(PATH), b"/", name].concat())?,
            };
            if self.kind() == FileType::Symlink && (follow || names.peek().is_some()) {
                self = self.app.exactly(self.link_target())?;
            }
        }
        Ok(self)
    }
}

impl App {
    pub(super) fn entry(&'static self, index: usize) -> Entry {
        Entry { app: self, index }
    }

    fn bytes(&self, row: &Row, field: usize) -> &'static [u8] {
        self.file.get(number(row, field)..).and_then(|rest| rest.get(..number(row, field + 1))).unwrap_or_default()
    }

    fn search(&self, path: &[u8]) -> std::result::Result<usize, usize> {
        self.rows.binary_search_by(|row| self.bytes(row, PATH).cmp(path))
    }

    fn exactly(&'static self, path: &[u8]) -> Result<Entry> {
        self.search(path).map(|index| self.entry(index)).map_err(|_| Errno::NOENT)
    }

    pub(super) fn find(&'static self, path: &Path, follow: bool) -> Option<Result<Entry>> {
        let Some(rest) = below_root(path) else {
            return self
                .through_alias(path, follow)
                .filter(|_| rustix::fs::lstat(path).err() == Some(Errno::NOENT))
                .map(Ok);
        };
        Some(match self.exactly(path.as_os_str().as_bytes()) {
            Ok(entry) if entry.kind() != FileType::Symlink => Ok(entry),
            _ => self.exactly(ROOT.as_bytes()).and_then(|root| root.descend(rest, follow)),
        })
    }

    /// What an alias gives for a path under the working folder.
    fn through_alias(&'static self, path: &Path, follow: bool) -> Option<Entry> {
        let alias_count = self.search(ROOT.as_bytes()).ok().filter(|&count| count > 0)?;
        let working = std::env::current_dir().ok()?;
        let relative = Path::new(".").join(working.join(path).strip_prefix(&working).ok()?);
        (0..alias_count).map(|index| self.entry(index)).find_map(|alias| {
            let rest = relative.strip_prefix(alias.path()).ok()?.as_os_str().as_bytes();
            let target = self.exactly(alias.link_target()).ok()?;
            if rest.is_empty() { Some(target) } else { target.descend(rest, follow).ok() }
        })
    }
}

fn below_root(path: &Path) -> Option<&[u8]> {
    path.as_os_str().as_bytes().strip_prefix(ROOT.as_bytes()).filter(|rest| matches!(rest, [] | [b'/', ..]))
}

/// Whether `path` is the app's to answer for, whether or not it exists.
pub fn is_inside(path: &Path) -> bool {
    super::is_present() && below_root(path).is_some()
}

/// What the app holds for a `path` under the working directory, whether or not the disk has that path too.
pub fn find_alias(path: &Path) -> Option<Entry> {
    APP.get()?.through_alias(path, true)
}

/// What `path` names in the app, or `None` if the question is for the disk. `follow` is about a link at its end.
pub fn find(path: &Path, follow: bool) -> Option<Result<Entry>> {
    APP.get()?.find(path, follow)
}
