//! Lists directories.

use super::{Output, packed, status::type_of};
use crate::bindings::prelude::*;
use crate::platform::borrow_fd;
use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, RawDir};
use rustix::io;
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::{collections::VecDeque, ffi::OsStr, path::Path, path::PathBuf};

pub fn init(exports: &Exports) {
    exports.blocking("names", names);
    exports.blocking("list", list);
    exports.blocking("opendir", |path: OsPath| {
        open_for_iteration(&path).map(OwnedFd::into_raw_fd).syscall_at("opendir", &path)
    });
    exports.blocking("readSome", read_some);
}

/// The kernel's record for a short name, and room for the longest.
const USUAL_RECORD: usize = 32;
const LONGEST_RECORD: usize = 512;
const BATCH_BYTES: usize = 32 * 1024;

pub struct Entry {
    name: Vec<u8>,
    kind: FileType,
}

impl Entry {
    pub fn name(&self) -> &OsStr {
        OsStr::from_bytes(&self.name)
    }
}

/// Node's `UV_DIRENT_*` number.
pub fn type_code(kind: FileType) -> u8 {
    use FileType::*;
    let known = [RegularFile, Directory, Symlink, Fifo, Socket, CharacterDevice, BlockDevice];
    known.iter().position(|&other| other == kind).map_or(0, |index| index as u8 + 1)
}

fn open(path: &Path) -> io::Result<OwnedFd> {
    fs::open(path, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())
}

fn open_for_iteration(path: &Path) -> std::io::Result<OwnedFd> {
    Ok(match platform::packed::find(path, true).transpose()?.or_else(|| find_overlaid_directory(path)) {
        Some(entry) => packed::open_directory(entry, &std::path::absolute(path)?)?,
        None => open(path)?,
    })
}

/// The packed directory whose entries also appear in the directory `path` of the disk.
fn find_overlaid_directory(path: &Path) -> Option<platform::packed::Entry> {
    platform::packed::find_alias(path).filter(|entry| entry.kind() == FileType::Directory)
}

fn read_packed(folder: platform::packed::Entry) -> io::Result<Vec<Entry>> {
    Ok(folder.children()?.map(|(name, child)| Entry { name: name.into(), kind: child.kind() }).collect())
}

/// Reads to the end, or if `just_some`, until one call to the kernel has given an entry.
fn read(folder: BorrowedFd, batch_bytes: usize, just_some: bool) -> io::Result<Vec<Entry>> {
    let mut buffer = Vec::with_capacity(batch_bytes);
    let mut records = RawDir::new(folder, buffer.spare_capacity_mut());
    let mut entries = Vec::new();
    while let Some(record) = records.next() {
        let record = record?;
        let name = record.file_name();
        if name != c"." && name != c".." {
            let kind = match record.file_type() {
                FileType::Unknown => {
                    fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW).map_or(FileType::Unknown, |stat| type_of(&stat))
                }
                known => known,
            };
            entries.push(Entry { name: name.to_bytes().into(), kind });
        }
        if just_some && records.is_buffer_empty() && !entries.is_empty() {
            break;
        }
    }
    Ok(entries)
}

/// A directory's entries, by name.
pub fn sorted(path: &Path) -> Result<Vec<Entry>> {
    if let Some(found) = platform::packed::find(path, true) {
        return found.and_then(read_packed).syscall_at("scandir", path);
    }
    let mut entries =
        open(path).and_then(|folder| read(folder.as_fd(), BATCH_BYTES, false)).syscall_at("scandir", path)?;
    let overlaid = find_overlaid_directory(path).and_then(|directory| read_packed(directory).ok());
    let has_overlay = overlaid.is_some();
    entries.extend(overlaid.unwrap_or_default());
    // In a build for size the stable sort makes half as many comparisons. It also keeps the disk's entry first.
    entries.sort_by(|one, other| one.name.cmp(&other.name));
    if has_overlay {
        entries.dedup_by(|one, other| one.name == other.name);
    }
    Ok(entries)
}

/// Visits `root` and, if `recursive`, the directories below it, breadth first and with their paths from `root`.
///
/// It follows links to directories, but not those that lead back to where it came through.
fn walk(root: &Path, recursive: bool, visit: &mut dyn FnMut(PathBuf, Vec<Entry>)) -> Result<()> {
    let identity = |path: &Path| {
        packed::stat(path, true)
            .ok()
            .filter(|stat| type_of(stat) == FileType::Directory)
            .map(|stat| (stat.st_dev, stat.st_ino))
    };
    let leads_onward = |link: &Path| {
        let target = identity(&root.join(link));
        target.is_some() && link.ancestors().skip(1).all(|above| identity(&root.join(above)) != target)
    };
    let mut waiting = VecDeque::from([PathBuf::new()]);
    while let Some(folder) = waiting.pop_front() {
        let entries = if folder.is_empty() { sorted(root) } else { sorted(&root.join(&folder)) }?;
        for entry in
            entries.iter().filter(|entry| recursive && matches!(entry.kind, FileType::Directory | FileType::Symlink))
        {
            let path = folder.join(entry.name());
            if entry.kind == FileType::Directory || leads_onward(&path) {
                waiting.push_back(path);
            }
        }
        visit(folder, entries);
    }
    Ok(())
}

fn names(path: OsPath, recursive: bool, raw: bool) -> Result<Vec<Output>> {
    let mut found = Vec::new();
    walk(&path, recursive, &mut |folder, entries| {
        let is_root = folder.is_empty();
        let output = |entry: Entry| {
            if is_root { Output { bytes: entry.name, raw } } else { Output::path(folder.join(entry.name()), raw) }
        };
        found.extend(entries.into_iter().map(output));
    })?;
    Ok(found)
}

fn names_and_types(entries: Vec<Entry>, raw: bool) -> (Vec<Output>, Vec<u8>) {
    entries.into_iter().map(|entry| (Output { bytes: entry.name, raw }, type_code(entry.kind))).unzip()
}

/// A folder's path from the root, and the names and types of its entries.
type Folder = List<(OsPath, Vec<Output>, Vec<u8>)>;

fn list(path: OsPath, recursive: bool, raw: bool) -> Result<Vec<Folder>> {
    let mut folders = Vec::new();
    walk(&path, recursive, &mut |folder, entries| {
        let (names, types) = names_and_types(entries, raw);
        folders.push(List((OsPath(folder), names, types)));
    })?;
    Ok(folders)
}

/// About `count` more entries, or none at the end.
fn read_some(fd: i32, count: f64, raw: bool) -> Result<List<(Vec<Output>, Vec<u8>)>> {
    let batch_bytes = (count as usize).saturating_mul(USUAL_RECORD).clamp(LONGEST_RECORD, BATCH_BYTES);
    let entries = match read(borrow_fd(fd), batch_bytes, true) {
        Err(io::Errno::NOTDIR) if platform::packed::is_present() => {
            Ok(packed::take_directory_path(borrow_fd(fd)).map_or(Ok(Vec::new()), |path| sorted(&path))?)
        }
        other => other,
    };
    Ok(List(names_and_types(entries.syscall("readdir")?, raw)))
}
