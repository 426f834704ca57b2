//! The system calls that must also see a built app's files.

use crate::platform::{self, packed, packed::Entry};
use rustix::fs::{self, Access, FileType, MemfdFlags, Mode, OFlags, SealFlags, Stat, Timespec, Timestamps};
use rustix::io::{self, Errno, Result};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path, path::PathBuf};

const WRITE_FLAGS: OFlags = OFlags::WRONLY.union(OFlags::RDWR).union(OFlags::CREATE).union(OFlags::TRUNC);
const SEALS: SealFlags = SealFlags::WRITE.union(SealFlags::GROW).union(SealFlags::SHRINK);

/// Passes on a path that is about to be changed.
pub fn writable(path: &Path) -> Result<&Path> {
    if packed::is_inside(path) { Err(Errno::ROFS) } else { Ok(path) }
}

/// Returns `path` if the entry that it names can be changed or removed, which a packed entry cannot.
pub fn check_modifiable(path: &Path) -> Result<&Path> {
    if packed::find(path, false).is_some() { Err(Errno::ROFS) } else { Ok(path) }
}

/// Returns `path` if a new entry can be created there, after `prepare_parent`.
pub fn prepare_new_entry(path: &Path) -> Result<&Path> {
    if matches!(packed::find(path, false), Some(Ok(_))) { Err(Errno::EXIST) } else { prepare_parent(path) }
}

/// Returns `path` if `rename` can move an entry there. That entry may hide a packed file, but not a packed directory.
pub fn prepare_rename_target(path: &Path) -> Result<&Path> {
    match packed::find(path, false) {
        Some(Ok(entry)) if entry.kind() == FileType::Directory => Err(Errno::ROFS),
        _ => prepare_parent(path),
    }
}

/// Creates the parent directory of `path` on the disk if only the pack holds it, and returns `path`.
pub fn prepare_parent(path: &Path) -> Result<&Path> {
    let parent = writable(path)?.parent().unwrap_or(path);
    if let Some(found) = packed::find(parent, true) {
        found?.children().map(drop)?;
        std::fs::create_dir_all(parent).map_err(platform::errno)?;
    }
    Ok(path)
}

pub fn stat_of(entry: Entry) -> Stat {
    // SAFETY: the structure holds only integers.
    let mut stat: Stat = unsafe { std::mem::zeroed() };
    let (size, time) = (entry.size(), entry.modified());
    (stat.st_mode, stat.st_ino, stat.st_nlink) = (entry.mode(), (entry.index + 1) as _, 1);
    (stat.st_size, stat.st_blksize, stat.st_blocks) = (size as _, 4096, size.div_ceil(512) as _);
    (stat.st_atime, stat.st_mtime, stat.st_ctime) = (time as _, time as _, time as _);
    stat
}

pub fn stat(path: &Path, follow: bool) -> Result<Stat> {
    match packed::find(path, follow) {
        Some(found) => found.map(stat_of),
        None if follow => fs::stat(path),
        None => fs::lstat(path),
    }
}

pub fn access(path: &Path, wanted: Access) -> Result<()> {
    let Some(found) = packed::find(path, true) else { return fs::access(path, wanted) };
    match found?.kind() {
        _ if wanted.contains(Access::WRITE_OK) => Err(Errno::ROFS),
        FileType::RegularFile if wanted.contains(Access::EXEC_OK) => Err(Errno::ACCESS),
        _ => Ok(()),
    }
}

pub fn real_path(path: &Path) -> Option<Result<PathBuf>> {
    packed::find(path, true).map(|found| Ok(found?.path().into()))
}

pub fn read_link(path: &Path) -> std::io::Result<PathBuf> {
    let Some(found) = packed::find(path, false) else { return std::fs::read_link(path) };
    let link = Some(found?).filter(|entry| entry.kind() == FileType::Symlink).ok_or(Errno::INVAL)?;
    Ok(OsStr::from_bytes(link.link_target()).into())
}

/// The packed file that `open` would give with these flags, or `None` if that is for the disk.
pub fn file(path: &Path, flags: OFlags) -> Option<Result<Entry>> {
    if flags.intersects(WRITE_FLAGS) {
        return writable(path).err().map(Err);
    }
    packed::find(path, !flags.contains(OFlags::NOFOLLOW)).map(|found| match found?.kind() {
        FileType::Directory => Err(Errno::ISDIR),
        FileType::Symlink => Err(Errno::LOOP),
        _ if flags.contains(OFlags::DIRECTORY) => Err(Errno::NOTDIR),
        _ => found,
    })
}

/// A packed file opens as a sealed copy in memory, on which every call that takes a descriptor works.
pub fn open(path: &Path, flags: OFlags, mode: Mode) -> Result<OwnedFd> {
    match file(path, flags) {
        Some(found) => found.and_then(|entry| in_memory(entry, &entry.read_content()?)),
        None => {
            if packed::is_present() && flags.intersects(WRITE_FLAGS) {
                prepare_for_write(path, flags)?;
            }
            io::retry_on_intr(|| fs::open(path, flags | OFlags::CLOEXEC, mode))
        }
    }
}

/// Before `path` is opened for writing, creates on the disk what only the pack holds: the parent directories, and the
/// file itself unless `flags` discard its content.
fn prepare_for_write(path: &Path, flags: OFlags) -> Result<()> {
    let entry = packed::find(path, true).transpose()?;
    if entry.is_some_and(|entry| entry.kind() == FileType::Directory) {
        return Err(Errno::ISDIR);
    }
    if entry.is_some() {
        std::fs::create_dir_all(path.parent().unwrap_or(path)).map_err(platform::errno)?;
    } else if flags.contains(OFlags::CREATE) {
        prepare_parent(path)?;
    }
    match entry {
        // An exclusive open must find the file, and fail.
        Some(entry) if !flags.contains(OFlags::TRUNC) || flags.contains(OFlags::EXCL) => extract_file(entry, path),
        _ => Ok(()),
    }
}

/// Writes the content of `entry` to `path` atomically, since a partial copy would hide the packed file for good.
fn extract_file(entry: Entry, path: &Path) -> Result<()> {
    let content = entry.read_content()?;
    let temporary_path = path.with_file_name(format!(".mote-extract-{}", rustix::thread::gettid().as_raw_pid()));
    let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let file = fs::open(&temporary_path, flags, Mode::from_raw_mode(entry.mode()))?;
    let result = platform::write_all(file.as_raw_fd(), &content)
        .map_err(platform::errno)
        .and_then(|()| fs::fsync(&file))
        .and_then(|()| match fs::renameat_with(fs::CWD, &temporary_path, fs::CWD, path, fs::RenameFlags::NOREPLACE) {
            // The file system or the kernel has no such flag.
            Err(Errno::INVAL | Errno::NOSYS) => fs::link(&temporary_path, path),
            result => result,
        });
    fs::unlink(&temporary_path).ok();
    // Another writer may have extracted the file first, and may already have appended to it.
    if result == Err(Errno::EXIST) { Ok(()) } else { result }
}

fn in_memory(entry: Entry, content: &[u8]) -> Result<OwnedFd> {
    let copy = fs::memfd_create(c"packed", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
    platform::write_all(copy.as_raw_fd(), content).map_err(|_| Errno::NOMEM)?;
    fs::seek(&copy, fs::SeekFrom::Start(0))?;
    fs::fcntl_add_seals(&copy, SEALS)?;
    fs::fchmod(&copy, Mode::from_raw_mode(entry.mode()))?;
    // The nanoseconds identify the entry to `find_opened_entry`, through any duplicate of the descriptor.
    let time = Timespec { tv_sec: entry.modified(), tv_nsec: entry.index as _ };
    fs::futimens(&copy, &Timestamps { last_access: time, last_modification: time })?;
    Ok(copy)
}

/// The packed file that `fd` is a copy of. Static file servers compare its inode with that of the path.
#[allow(clippy::unnecessary_cast, reason = "the fields' types differ between targets")]
pub fn find_opened_entry(fd: BorrowedFd) -> Option<Entry> {
    let is_copy = packed::is_present() && fs::fcntl_get_seals(fd).is_ok_and(|seals| seals.contains(SEALS));
    let stat = is_copy.then(|| fs::fstat(fd))?.ok()?;
    Entry::from_index(stat.st_mtime_nsec as usize).filter(|entry| entry.modified() == stat.st_mtime as i64)
}

/// For `opendir`, the packed directory `entry` opens as a file that holds `path`, which is absolute.
pub fn open_directory(entry: Entry, path: &Path) -> Result<OwnedFd> {
    entry.children().and_then(|_| in_memory(entry, path.as_os_str().as_bytes()))
}

/// The path that `open_directory` stored, on the first call only.
pub fn take_directory_path(opened: BorrowedFd) -> Option<PathBuf> {
    let mut path = [0; libc::PATH_MAX as usize];
    let length = io::read(opened, &mut path).ok().filter(|&length| length > 0)?;
    Some(OsStr::from_bytes(&path[..length]).into())
}
