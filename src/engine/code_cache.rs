//! Keeps modules' bytecode between runs, in one file for each program.
//!
//! The file is a count, then a row for each module, then the bytecode. A row is the module's key, the checksum of its
//! bytecode under that key, a short hash of its path, and its length. Whatever fails to match is a miss.

use super::{Result, Value, bytecode, bytecode::fingerprint, local, script};
use crate::platform::{self, cache_directory::CacheDirectory};
use std::cell::RefCell;
use std::time::Duration;
use std::{fs::File, io, io::Read, os::unix::fs::FileExt, path::Path, path::PathBuf};

/// Until a program has compiled this much, parsing is quicker than opening the cache.
const WORTHWHILE_SOURCE: usize = 8 << 10;
const MAX_FILE_BYTES: usize = 32 << 20;
/// New bytecode is written once there is this much of it, or as much again as the file has.
const MAX_UNSAVED_BYTES: usize = 4 << 20;
const ROW_BYTES: usize = 32 + 32 + 8 + 4;

struct Entry {
    key: [u8; 32],
    checksum: [u8; 32],
    /// A module's new bytecode takes the place of its old.
    path_hash: [u8; 8],
    length: usize,
    place: Place,
}

enum Place {
    InFile(u64),
    Unsaved(Vec<u8>),
}

struct Pack {
    folder: PathBuf,
    name: String,
    file: Option<File>,
    entries: Vec<Entry>,
    /// Programs load their modules in the same order each time, so the search starts after the last hit.
    next: usize,
    unsaved_bytes: usize,
    last_saved: Option<Duration>,
}

#[derive(Default)]
struct Cache {
    source_bytes: usize,
    program: Option<String>,
    /// The inner `None` is a cache that is off or unusable.
    pack: Option<Option<Pack>>,
}

/// As `script::compile_terminated`, through the cache.
pub fn compile(source: &[u8], path: &str, kind: u32) -> Result<Value> {
    let cache = local::<RefCell<Cache>>();
    let key =
        cache.borrow_mut().pack_for(source, path).map(|_| fingerprint(&[path.as_bytes(), &kind.to_le_bytes(), source]));
    let Some(key) = key else { return script::compile_terminated(source, path, kind) };

    let found = cache.borrow_mut().open_pack().and_then(|pack| pack.find(&key));
    log::debug!("code cache {} for {path}", if found.is_some() { "hit" } else { "miss" });
    if let Some(bytes) = found {
        // SAFETY: only this user can write to the cache, and the checksum ties the bytes to this engine and source.
        return unsafe { bytecode::read_with_source(&bytes, &source[..source.len() - 1]) };
    }
    let compiled = script::compile_terminated(source, path, kind)?;
    let bytes = bytecode::write(&compiled)?;
    if let Some(pack) = cache.borrow_mut().open_pack() {
        pack.add(key, path, bytes);
    }
    Ok(compiled)
}

/// Writes what is new. Unless the program is ending, each write waits until it has run twice as long as at the last.
pub fn save(is_ending: bool) {
    if let Some(pack) = local::<RefCell<Cache>>().borrow_mut().open_pack().filter(|pack| pack.unsaved_bytes > 0)
        && (is_ending || pack.last_saved.is_none_or(|then| platform::uptime() > then * 2))
    {
        pack.save();
    }
}

/// The directory in use, or `None` if the cache is off or unusable.
pub fn get_directory() -> Option<PathBuf> {
    local::<RefCell<Cache>>().borrow_mut().load_pack().map(|pack| pack.folder.clone())
}

/// From now on, caches modules of any size in `base_directory`. After a failure the previous directory stays in use.
pub fn enable(base_directory: &Path) -> io::Result<()> {
    let directory = CacheDirectory::resolve_path(base_directory)?;
    let cache = local::<RefCell<Cache>>();
    if cache.borrow_mut().open_pack().is_none_or(|pack| pack.folder != directory) {
        save(true);
        let pack = Pack::open(directory, cache.borrow().program.as_deref())?;
        cache.borrow_mut().pack = Some(Some(pack));
    }
    cache.borrow_mut().source_bytes = WORTHWHILE_SOURCE;
    Ok(())
}

impl Cache {
    fn open_pack(&mut self) -> Option<&mut Pack> {
        self.pack.as_mut()?.as_mut()
    }

    fn pack_for(&mut self, source: &[u8], path: &str) -> Option<&mut Pack> {
        self.program.get_or_insert_with(|| path.to_owned());
        self.source_bytes = self.source_bytes.saturating_add(source.len());
        if self.source_bytes < WORTHWHILE_SOURCE || !(path.starts_with('/') || path.starts_with("file:")) {
            return None;
        }
        self.load_pack()
    }

    fn load_pack(&mut self) -> Option<&mut Pack> {
        self.pack.get_or_insert_with(|| Pack::open(CacheDirectory::location()?, self.program.as_deref()).ok()).as_mut()
    }
}

fn read_index(mut file: &File) -> io::Result<Vec<Entry>> {
    let mut count = [0; 4];
    file.read_exact(&mut count)?;
    let index_bytes = u64::from(u32::from_le_bytes(count)) * ROW_BYTES as u64;
    let mut index = Vec::with_capacity(index_bytes.min(1 << 20) as usize);
    file.take(index_bytes.min(MAX_FILE_BYTES as u64)).read_to_end(&mut index)?;

    let mut offset = 4 + index_bytes;
    let read_row = |row: &[u8; ROW_BYTES]| {
        let (key, row) = row.split_first_chunk()?;
        let (checksum, row) = row.split_first_chunk()?;
        let (path_hash, row) = row.split_first_chunk()?;
        let length = u32::from_le_bytes(row.try_into().ok()?) as usize;
        let place = Place::InFile(offset);
        offset += length as u64;
        (length <= MAX_FILE_BYTES).then_some(Entry {
            key: *key,
            checksum: *checksum,
            path_hash: *path_hash,
            length,
            place,
        })
    };
    let entries = index.as_chunks().0.iter().map_while(read_row).collect();
    if offset == file.metadata()?.len() { Ok(entries) } else { Err(io::ErrorKind::InvalidData.into()) }
}

impl Pack {
    /// `program` is the path of the first module. A script from `--eval` or standard input has none.
    fn open(folder: PathBuf, program: Option<&str>) -> io::Result<Self> {
        let name = CacheDirectory::format_file_name(fingerprint(&[program.unwrap_or_default().as_bytes()]));
        let mut pack =
            Self { folder, name, file: None, entries: Vec::new(), next: 0, unsaved_bytes: 0, last_saved: None };
        pack.load(&CacheDirectory::open(&pack.folder)?);
        Ok(pack)
    }

    fn load(&mut self, folder: &CacheDirectory) {
        self.file = folder.read(&self.name).ok();
        self.entries = self.file.as_ref().and_then(|file| read_index(file).ok()).unwrap_or_default();
        (self.next, self.unsaved_bytes) = (0, 0);
    }

    fn bytes_of(&self, entry: &Entry) -> Option<Vec<u8>> {
        match &entry.place {
            Place::Unsaved(bytes) => Some(bytes.clone()),
            Place::InFile(offset) => {
                let mut bytes = vec![0; entry.length];
                self.file.as_ref()?.read_exact_at(&mut bytes, *offset).ok()?;
                (blake3::keyed_hash(&entry.key, &bytes) == entry.checksum).then_some(bytes)
            }
        }
    }

    fn find(&mut self, key: &[u8; 32]) -> Option<Vec<u8>> {
        let index =
            (self.next..self.entries.len()).chain(0..self.next).find(|&index| self.entries[index].key == *key)?;
        self.next = index + 1;
        self.bytes_of(&self.entries[index])
    }

    fn add(&mut self, key: [u8; 32], path: &str, bytes: Vec<u8>) {
        let path_hash = *fingerprint(&[path.as_bytes()]).first_chunk().unwrap_or(&[0; 8]);
        self.entries.retain(|entry| entry.path_hash != path_hash);
        self.next = 0;
        let total: usize = self.entries.iter().map(|entry| entry.length).fold(0, usize::saturating_add);
        if total.saturating_add(bytes.len()) > MAX_FILE_BYTES {
            return;
        }
        self.unsaved_bytes += bytes.len();
        let checksum = blake3::keyed_hash(&key, &bytes).into();
        self.entries.push(Entry { key, checksum, path_hash, length: bytes.len(), place: Place::Unsaved(bytes) });
        if self.unsaved_bytes > MAX_UNSAVED_BYTES.max(total / 2) {
            self.save();
        }
    }

    fn write(&self, output: &mut dyn io::Write) -> io::Result<()> {
        output.write_all(&(self.entries.len() as u32).to_le_bytes())?;
        for entry in &self.entries {
            output.write_all(
                &[&entry.key[..], &entry.checksum, &entry.path_hash, &(entry.length as u32).to_le_bytes()].concat(),
            )?;
        }
        // A damaged entry keeps its room, and is a miss until its module is next compiled.
        self.entries
            .iter()
            .try_for_each(|entry| output.write_all(&self.bytes_of(entry).unwrap_or_else(|| vec![0; entry.length])))
    }

    fn save(&mut self) {
        self.last_saved = Some(platform::uptime());
        let folder = CacheDirectory::open(&self.folder);
        match folder.and_then(|folder| folder.replace(&self.name, |output| self.write(output)).map(|()| folder)) {
            Ok(folder) => self.load(&folder),
            Err(error) => {
                log::debug!("cannot write the code cache: {error}");
                self.entries.retain(|entry| matches!(entry.place, Place::InFile(_)));
                (self.next, self.unsaved_bytes) = (0, 0);
            }
        }
    }
}
