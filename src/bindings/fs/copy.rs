//! Copies files and trees.

use super::entries::{make_all, readlink, resolve, symlink, unlink};
use super::{between, listing, packed, status::type_of};
use crate::bindings::prelude::*;
use rustix::fs::{self, AtFlags, CWD, FileType, Mode, OFlags, Stat, Timespec, Timestamps};
use rustix::io::Errno;
use std::{fs::File, io, path::Path, path::PathBuf};

pub fn init(exports: &Exports) {
    exports.blocking("copyFile", |source: OsPath, target: OsPath, mode: u32| copy_file(&source, &target, mode));
    exports.blocking("copyTree", copy_tree);
    exports.blocking("copyEntry", copy_entry);
}

// `COPYFILE_*`.
const EXCLUSIVE: u32 = 1;
const CLONE: u32 = 2;
const ONLY_CLONE: u32 = 4;

// The switches of `cp`, as `node/fs/copy` packs them.
const DEREFERENCE: u32 = 1;
const ERROR_ON_EXIST: u32 = 2;
const FORCE: u32 = 4;
const PRESERVE_TIMESTAMPS: u32 = 8;
const RECURSIVE: u32 = 16;
const VERBATIM_SYMLINKS: u32 = 32;
const KEEP_DIRECTORIES_APART: u32 = 64;

fn is_same(one: &Stat, other: &Stat) -> bool {
    (one.st_dev, one.st_ino) == (other.st_dev, other.st_ino)
}

fn is_directory(stat: &Stat) -> bool {
    type_of(stat) == FileType::Directory
}

fn copy_file(source: &Path, target: &Path, how: u32) -> Result<()> {
    let copy = || -> io::Result<()> {
        let mut input = File::from(packed::open(source, OFlags::RDONLY, Mode::empty())?);
        let original = fs::fstat(&input)?;
        if is_directory(&original) {
            return Err(Errno::ISDIR.into());
        }
        let mode = Mode::from_raw_mode(original.st_mode);
        let exclusive = if how & EXCLUSIVE != 0 { OFlags::EXCL } else { OFlags::empty() };
        let mut output = File::from(packed::open(target, OFlags::WRONLY | OFlags::CREATE | exclusive, mode)?);
        let before = fs::fstat(&output)?;
        if is_same(&original, &before) {
            return Ok(());
        }
        let is_regular = type_of(&before) == FileType::RegularFile;
        if is_regular && how & (CLONE | ONLY_CLONE) != 0 {
            match fs::ioctl_ficlone(&output, &input) {
                Ok(()) => return Ok(fs::ftruncate(&output, original.st_size as u64).and(fs::fchmod(&output, mode))?),
                Err(errno) if how & ONLY_CLONE != 0 => {
                    if before.st_size == 0 {
                        fs::unlink(target).ok();
                    }
                    return Err(errno.into());
                }
                Err(_) => {}
            }
        }
        if is_regular && before.st_size > 0 {
            fs::ftruncate(&output, 0)?;
        }
        if is_regular && before.st_mode != original.st_mode {
            // FAT and CIFS have no modes to set.
            fs::fchmod(&output, mode).or_else(|errno| if errno == Errno::PERM { Ok(()) } else { Err(errno) })?;
        }
        let result = io::copy(&mut input, &mut output);
        if result.is_err() && is_regular {
            fs::unlink(target).ok();
        }
        result.map(drop)
    };
    between(copy(), "copyfile", source, target)
}

/// The code, errno, message and path of a copy that makes no sense.
type Refusal = List<(&'static str, i32, String, OsPath)>;

enum Outcome {
    Done,
    Refused(Refusal),
    /// A directory is ready for its entries. If it is new, it gets this mode after them.
    Directory(Option<u32>),
}

fn refuse(code: &'static str, errno: i32, message: String, path: &Path) -> Result<Outcome> {
    Ok(Outcome::Refused(List((code, errno, message, OsPath(path.into())))))
}

fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(resolve(Path::new("/"), &std::path::absolute(path).syscall("getcwd")?))
}

#[derive(Clone, Copy)]
struct Copier {
    switches: u32,
    file_mode: u32,
}

impl Copier {
    fn has(self, switch: u32) -> bool {
        self.switches & switch != 0
    }

    fn stat(self, path: &Path) -> Result<Stat> {
        let follow = self.has(DEREFERENCE);
        packed::stat(path, follow).syscall_at(if follow { "stat" } else { "lstat" }, path)
    }

    fn entry(self, source: &Path, target: &Path, is_root: bool) -> Result<Outcome> {
        let (from, to) = (source.display(), target.display());
        let original = self.stat(source)?;
        // A target that only the pack holds counts as existing only if it is a file that must be kept.
        let existing = match self.stat(target).and_then(|stat| {
            let must_keep = !self.has(FORCE) && !is_directory(&stat);
            if must_keep { Ok(stat) } else { fs::lstat(target).map(|_| stat).syscall("lstat") }
        }) {
            Err(error) if error.errno() == Some(libc::ENOENT) => None,
            other => Some(other?),
        };
        let is_folder = is_directory(&original);
        match &existing {
            Some(existing) if is_same(existing, &original) => {
                return refuse("ERR_FS_CP_EINVAL", libc::EINVAL, "src and dest cannot be the same".into(), target);
            }
            Some(existing) if is_folder && !is_directory(existing) => {
                let message = format!("cannot overwrite non-directory {to} with directory {from}");
                return refuse("ERR_FS_CP_DIR_TO_NON_DIR", libc::EISDIR, message, target);
            }
            Some(existing) if !is_folder && is_directory(existing) => {
                let message = format!("cannot overwrite directory {to} with non-directory {from}");
                return refuse("ERR_FS_CP_NON_DIR_TO_DIR", libc::ENOTDIR, message, target);
            }
            _ => {}
        }
        if is_root && is_folder && Self::holds(&original, target)? {
            return refuse(
                "ERR_FS_CP_EINVAL",
                libc::EINVAL,
                format!("cannot copy {from} to a subdirectory of self {to}"),
                target,
            );
        }
        if is_folder && !self.has(RECURSIVE) {
            return refuse("ERR_FS_EISDIR", libc::EISDIR, format!("{from} is a directory (not copied)"), source);
        }
        if let Some(parent) = target.parent().filter(|parent| is_root && existing.is_none() && *parent != Path::new(""))
        {
            make_all(parent, Mode::from_bits_truncate(0o777)).syscall_at("mkdir", parent)?;
        }

        let must_keep = existing.is_some() && !self.has(FORCE);
        match type_of(&original) {
            FileType::Symlink => self.link(source, target, existing.is_some()),
            FileType::Socket => {
                refuse("ERR_FS_CP_SOCKET", libc::EINVAL, format!("cannot copy a socket file: {to}"), target)
            }
            FileType::Fifo => {
                refuse("ERR_FS_CP_FIFO_PIPE", libc::EINVAL, format!("cannot copy a FIFO pipe: {to}"), target)
            }
            _ if must_keep && self.has(ERROR_ON_EXIST) && (!is_folder || self.has(KEEP_DIRECTORIES_APART)) => {
                refuse("ERR_FS_CP_EEXIST", libc::EEXIST, format!("{to} already exists"), target)
            }
            FileType::Directory if existing.is_some() => Ok(Outcome::Directory(None)),
            FileType::Directory => {
                packed::writable(target)
                    .and_then(|target| fs::mkdir(target, Mode::from_raw_mode(original.st_mode) | Mode::RWXU))
                    .syscall_at("mkdir", target)?;
                Ok(Outcome::Directory(Some(original.st_mode & 0o7777)))
            }
            _ if must_keep => Ok(Outcome::Done),
            _ => self.file(source, target, &original, existing.is_some()).map(|()| Outcome::Done),
        }
    }

    /// Whether `path`, which need not exist, is below `folder`.
    fn holds(folder: &Stat, path: &Path) -> Result<bool> {
        let nearest = absolute(path)?.ancestors().skip(1).find_map(|above| std::fs::canonicalize(above).ok());
        Ok(nearest
            .unwrap_or_default()
            .ancestors()
            .any(|above| fs::stat(above).is_ok_and(|stat| is_same(&stat, folder))))
    }

    fn file(self, source: &Path, target: &Path, original: &Stat, replaces: bool) -> Result<()> {
        if replaces {
            unlink(target)?;
        }
        copy_file(source, target, self.file_mode)?;
        if !self.has(PRESERVE_TIMESTAMPS) {
            return Ok(());
        }
        // Reading may have moved the time of access.
        let original = &fs::stat(source).unwrap_or(*original);
        let times = Timestamps {
            last_access: Timespec { tv_sec: original.st_atime as _, tv_nsec: original.st_atime_nsec as _ },
            last_modification: Timespec { tv_sec: original.st_mtime as _, tv_nsec: original.st_mtime_nsec as _ },
        };
        fs::utimensat(CWD, target, &times, AtFlags::empty()).syscall_at("utime", target)
    }

    fn link(self, source: &Path, target: &Path, replaces: bool) -> Result<Outcome> {
        let beside =
            |link: &Path, text: &Path| absolute(link).map(|link| resolve(link.parent().unwrap_or(&link), text));
        let text = readlink(source)?;
        let new = if self.has(VERBATIM_SYMLINKS) || text.is_absolute() { text } else { beside(source, &text)? };
        // Anything but a link stays, and `symlink` reports it.
        if let Some(old) = replaces.then(|| readlink(target).ok()).flatten() {
            let old = beside(target, &old)?;
            let (new_name, old_name) = (new.display(), old.display());
            let is_to_folder = |link: &Path| fs::stat(link).is_ok_and(|stat| is_directory(&stat));
            if is_to_folder(source) && old.starts_with(&new) {
                let message = format!("cannot copy {new_name} to a subdirectory of self {old_name}");
                return refuse("ERR_FS_CP_EINVAL", libc::EINVAL, message, target);
            }
            if is_to_folder(target) && new.starts_with(&old) {
                let message = format!("cannot overwrite {old_name} with {new_name}");
                return refuse("ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY", libc::EINVAL, message, target);
            }
            unlink(target)?;
        }
        symlink(&new, target).map(|()| Outcome::Done)
    }

    fn tree(self, source: &Path, target: &Path, is_root: bool) -> Result<Option<Refusal>> {
        let final_mode = match self.entry(source, target, is_root)? {
            Outcome::Done => return Ok(None),
            Outcome::Refused(refusal) => return Ok(Some(refusal)),
            Outcome::Directory(mode) => mode,
        };
        for entry in listing::sorted(source)? {
            if let Some(refusal) = self.tree(&source.join(entry.name()), &target.join(entry.name()), false)? {
                return Ok(Some(refusal));
            }
        }
        final_mode
            .map_or(Ok(()), |mode| fs::chmod(target, Mode::from_bits_truncate(mode)))
            .syscall_at("chmod", target)?;
        Ok(None)
    }
}

fn copy_tree(source: OsPath, target: OsPath, switches: u32, file_mode: u32) -> Result<Option<Refusal>> {
    Copier { switches, file_mode }.tree(&source, &target, true)
}

/// A refusal; or for a directory, the names in it and the mode to give it after them.
type Step = List<(Option<Refusal>, Vec<OsPath>, Option<u32>)>;

fn copy_entry(source: OsPath, target: OsPath, switches: u32, file_mode: u32, is_root: bool) -> Result<Step> {
    Ok(List(match (Copier { switches, file_mode }).entry(&source, &target, is_root)? {
        Outcome::Done => (None, Vec::new(), None),
        Outcome::Refused(refusal) => (Some(refusal), Vec::new(), None),
        Outcome::Directory(mode) => {
            (None, listing::sorted(&source)?.iter().map(|entry| OsPath(entry.name().into())).collect(), mode)
        }
    }))
}
