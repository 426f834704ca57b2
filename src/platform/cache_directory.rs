//! The folder of the code cache. What is read from it runs unchecked, so it must be this user's alone.

use super::env;
use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, Stat};
use std::{fs::File, io, io::Write, os::fd::OwnedFd, path::Path, path::PathBuf};

/// Past this, the files that were written longest ago go.
const MAX_TOTAL_BYTES: u64 = 64 << 20;
/// With a hash before it, this identifies the cache's own files, since the directory can hold others.
const FILE_EXTENSION: &str = ".mote-code-cache";
const HASH_LENGTH: usize = 32;

pub struct CacheDirectory(OwnedFd);

fn is_ours(stat: &Stat) -> bool {
    stat.st_uid == rustix::process::geteuid().as_raw()
}

fn check_private(fd: OwnedFd) -> io::Result<OwnedFd> {
    let stat = fs::fstat(&fd)?;
    if is_ours(&stat) && stat.st_mode & 0o077 == 0 { Ok(fd) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}

/// Whether `name` comes from `CacheDirectory::format_file_name`, with or without the thread id of a temporary file.
fn is_cache_file_name(name: &[u8]) -> bool {
    name.split_at_checked(HASH_LENGTH).is_some_and(|(hash, rest)| {
        hash.iter().all(u8::is_ascii_hexdigit)
            && rest.strip_prefix(FILE_EXTENSION.as_bytes()).is_some_and(|id| id.iter().all(u8::is_ascii_digit))
    })
}

/// Whether `path` is a symbolic link through which another user could redirect the cache.
fn is_untrusted_link(path: &Path) -> bool {
    fs::lstat(path).is_ok_and(|stat| {
        FileType::from_raw_mode(stat.st_mode) == FileType::Symlink && stat.st_uid != 0 && !is_ours(&stat)
    })
}

/// Makes a folder and its parents, but not inside someone else's home, as root would under `sudo`.
fn create(path: &Path) -> io::Result<()> {
    let parent = path.parent().ok_or(io::ErrorKind::NotFound)?;
    match fs::stat(parent) {
        Ok(stat) if is_ours(&stat) || stat.st_mode & 0o002 != 0 => {}
        Ok(_) => return Err(io::ErrorKind::PermissionDenied.into()),
        Err(_) => create(parent)?,
    }
    match fs::mkdir(path, Mode::RWXU) {
        // Another process created it first.
        Err(rustix::io::Errno::EXIST) => Ok(()),
        result => Ok(result?),
    }
}

impl CacheDirectory {
    /// Where the environment says that the cache is, unless it is turned off.
    pub fn location() -> Option<PathBuf> {
        let variable = |name| env::secure_getenv(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        if variable("NODE_DISABLE_COMPILE_CACHE").is_some() {
            return None;
        }
        let usual = || {
            variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME").filter(|home| home.is_dir())?.join(".cache")))
        };
        Self::resolve_path(&variable("NODE_COMPILE_CACHE").or_else(usual)?).ok()
    }

    /// The absolute path of the cache in `base_directory`.
    pub fn resolve_path(base_directory: &Path) -> io::Result<PathBuf> {
        std::path::absolute(base_directory.join("mote"))
    }

    pub fn format_file_name(hash: [u8; 32]) -> String {
        [&blake3::Hash::from(hash).to_hex()[..HASH_LENGTH], FILE_EXTENSION].concat()
    }

    /// Opens the directory `path`, which must not be a symbolic link, and creates it if it is missing.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path.ancestors().skip(1).any(is_untrusted_link) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let open = || fs::open(path, OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty());
        let fd = match open() {
            Err(rustix::io::Errno::NOENT) => create(path).and_then(|()| Ok(open()?))?,
            result => result?,
        };
        check_private(fd).map(Self)
    }

    pub fn read(&self, name: &str) -> io::Result<File> {
        let flags = OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK;
        check_private(fs::openat(&self.0, name, flags, Mode::empty())?).map(File::from)
    }

    /// Replaces a file in one step, so that a reader sees the old one or the new.
    pub fn replace(&self, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let draft = format!("{name}{}", rustix::thread::gettid());
        fs::unlinkat(&self.0, &draft, AtFlags::empty()).ok();
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut file = io::BufWriter::with_capacity(
            64 << 10,
            File::from(fs::openat(&self.0, &draft, flags, Mode::RUSR | Mode::WUSR)?),
        );
        let written = fill(&mut file)
            .and_then(|()| file.flush())
            .and_then(|()| Ok(fs::renameat(&self.0, &draft, &self.0, name)?));
        if written.is_err() {
            fs::unlinkat(&self.0, &draft, AtFlags::empty()).ok();
        }
        self.trim(name).and(written)
    }

    fn trim(&self, keep: &str) -> io::Result<()> {
        let mut files = Vec::new();
        for entry in fs::Dir::read_from(&self.0)? {
            let name = entry?.file_name().to_owned();
            if is_cache_file_name(name.to_bytes())
                && let Ok(stat) = fs::statat(&self.0, &name, AtFlags::SYMLINK_NOFOLLOW)
                && FileType::from_raw_mode(stat.st_mode) == FileType::RegularFile
            {
                files.push((name.to_bytes() == keep.as_bytes(), stat.st_mtime, stat.st_size as u64, name));
            }
        }
        let mut total: u64 = files.iter().map(|file| file.2).sum();
        let mut oldest_first: std::collections::BinaryHeap<_> = files.into_iter().map(std::cmp::Reverse).collect();
        while let Some(std::cmp::Reverse((_, _, size, name))) = oldest_first.pop().filter(|_| total > MAX_TOTAL_BYTES) {
            fs::unlinkat(&self.0, &name, AtFlags::empty()).ok();
            total -= size;
        }
        Ok(())
    }
}
