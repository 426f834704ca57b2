//! Makes, follows and removes directory entries.

use super::packed::{self, check_modifiable, prepare_new_entry, writable};
use super::{Output, between, status::type_of};
use crate::bindings::prelude::*;
use rustix::fs::{self, FileType, Mode};
use rustix::io::Errno;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, Path, PathBuf};

pub fn init(exports: &Exports) {
    exports.blocking("rename", |from: OsPath, to: OsPath| {
        let target = check_modifiable(&from).and_then(|_| packed::prepare_rename_target(&to));
        between(target.and_then(|to| fs::rename(&*from, to)), "rename", &from, &to)
    });
    exports.blocking("link", |from: OsPath, to: OsPath| {
        let target = check_modifiable(&from).and_then(|_| prepare_new_entry(&to));
        between(target.and_then(|to| fs::link(&*from, to)), "link", &from, &to)
    });
    exports.blocking("symlink", |target: OsPath, path: OsPath| {
        symlink(&target, between(prepare_new_entry(&path), "symlink", &target, &path)?)
    });
    exports.blocking("readlink", |path: OsPath, raw: bool| readlink(&path).map(|target| Output::path(target, raw)));
    exports.blocking("realpath", |path: OsPath, raw: bool| {
        let real = packed::real_path(&path).map_or_else(|| std::fs::canonicalize(&path), |real| Ok(real?));
        real.map(|real| Output::path(real, raw)).syscall_at("realpath", &path)
    });
    exports.blocking("followLinks", follow_links);
    exports.blocking("unlink", |path: OsPath| unlink(&path));
    exports.blocking("rmdir", |path: OsPath| check_modifiable(&path).and_then(fs::rmdir).syscall_at("rmdir", &path));
    exports.blocking("remove", remove);
    exports.blocking("mkdir", mkdir);
    exports.blocking("mkdtemp", mkdtemp);
    exports.blocking("mkstemp", mkstemp);
}

const MAX_LINKS: usize = 40;

pub fn symlink(target: &Path, path: &Path) -> Result<()> {
    between(writable(path).and_then(|path| fs::symlink(target, path)), "symlink", target, path)
}

pub fn readlink(path: &Path) -> Result<PathBuf> {
    packed::read_link(path).syscall_at("readlink", path)
}

pub fn unlink(path: &Path) -> Result<()> {
    check_modifiable(path).and_then(fs::unlink).syscall_at("unlink", path)
}

/// Joins two paths, of which the first is absolute, and takes `..` as it is written.
pub fn resolve(folder: &Path, path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in folder.join(path).components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}

/// Resolves the links in an absolute path. Unlike `realpath`, it can end at a pipe or a socket in /proc.
fn follow_links(path: OsPath, raw: bool) -> Result<Output> {
    if let Some(real) = packed::real_path(&path) {
        return Ok(Output::path(real.syscall_at("lstat", &path)?, raw));
    }
    let mut ahead: Vec<OsString> = path.iter().map(Into::into).rev().collect();
    let mut real = PathBuf::new();
    let mut links = 0;
    while let Some(name) = ahead.pop() {
        real.push(name);
        let target = match std::fs::read_link(&real) {
            Err(error) if error.raw_os_error() == Some(libc::EINVAL) => continue,
            other => other.syscall_at("lstat", &real)?,
        };
        links += 1;
        let is_anonymous = if links > MAX_LINKS { Err(Errno::LOOP) } else { fs::stat(&real) }
            .map(|stat| matches!(type_of(&stat), FileType::Fifo | FileType::Socket))
            .syscall_at("stat", &real)?;
        real.pop();
        let next = resolve(&real, &target);
        if is_anonymous && fs::lstat(&next).is_err() {
            return Ok(Output::path(next, raw));
        }
        ahead.extend(next.iter().map(Into::into).rev());
    }
    Ok(Output::path(real, raw))
}

/// The kernel would refuse `.`, `..` and `link/` too, but only after the directory had been emptied.
fn check_removable(path: &Path) -> std::io::Result<()> {
    let last = path.as_os_str().as_encoded_bytes().rsplit(|&byte| byte == b'/').find(|name| !name.is_empty());
    if matches!(last, None | Some(b"." | b"..")) {
        return Err(Errno::INVAL.into());
    }
    if type_of(&fs::lstat(path.components().as_path())?) == FileType::Symlink {
        Err(Errno::NOTDIR.into())
    } else {
        Ok(())
    }
}

/// Returns false for a directory that it may not remove.
fn remove(path: OsPath, recursive: bool, force: bool) -> Result<bool> {
    let is_directory = match writable(&path).and_then(fs::lstat) {
        Err(Errno::NOENT) if packed::stat(&path, false).is_ok() => return Err(Errno::ROFS).syscall_at("rm", &path),
        Err(Errno::NOENT) if force => return Ok(true),
        other => type_of(&other.syscall_at("lstat", &path)?) == FileType::Directory,
    };
    let result = match (is_directory, recursive) {
        (true, false) => return Ok(false),
        (true, true) => check_removable(&path).and_then(|()| std::fs::remove_dir_all(&path)).syscall_at("rm", &path),
        (false, _) => unlink(&path),
    };
    match result {
        Err(error) if error.errno() != Some(libc::ENOENT) => Err(error),
        _ => Ok(true),
    }
}

/// Makes a directory and its missing ancestors, and returns the first that it made.
pub fn make_all(path: &Path, mode: Mode) -> rustix::io::Result<Option<&Path>> {
    if let Err(errno) = writable(path) {
        let is_there = packed::stat(path, true).is_ok_and(|stat| type_of(&stat) == FileType::Directory);
        return if is_there { Ok(None) } else { Err(errno) };
    }
    // A directory on the disk would hide the packed file.
    let is_packed_file = |ancestor: &Path| {
        platform::packed::find(ancestor, true)
            .is_some_and(|found| found.is_ok_and(|entry| entry.kind() != FileType::Directory))
    };
    if let Some(depth) = path.ancestors().position(is_packed_file) {
        return Err(if depth == 0 { Errno::EXIST } else { Errno::NOTDIR });
    }
    let make = |folder: &Path| match fs::mkdir(folder, mode) {
        Ok(()) => Ok(true),
        Err(Errno::NOENT) => Err(Errno::NOENT),
        Err(errno) => match fs::stat(folder) {
            Ok(stat) if type_of(&stat) == FileType::Directory => Ok(false),
            Err(Errno::NOENT) if errno == Errno::EXIST => Err(Errno::NOENT),
            _ => Err(errno),
        },
    };
    let mut missing = Vec::new();
    let mut first = None;
    for folder in path.components().as_path().ancestors() {
        match make(folder) {
            Err(Errno::NOENT) if folder.parent().is_some_and(|parent| parent != Path::new("")) => missing.push(folder),
            result => {
                first = result?.then_some(folder);
                break;
            }
        }
    }
    for folder in missing.into_iter().rev() {
        first = first.or(make(folder)?.then_some(folder));
    }
    Ok(first)
}

fn mkdir(path: OsPath, mode: u32, recursive: bool) -> Result<Option<OsPath>> {
    let mode = Mode::from_bits_truncate(mode);
    let first = if recursive {
        make_all(&path, mode)
    } else {
        prepare_new_entry(&path).and_then(|path| fs::mkdir(path, mode)).map(|()| None)
    };
    Ok(first.syscall_at("mkdir", &path)?.map(|first| OsPath(first.into())))
}

/// Passes `create` the NUL-terminated template for `prefix`. Returns the generated path and the result of `create`.
fn create_temporary(prefix: OsPath, syscall: &'static str, create: fn(&mut [u8]) -> i32) -> Result<(Vec<u8>, i32)> {
    let mut template = prefix.0.into_os_string();
    template.push("XXXXXX");
    packed::prepare_parent(template.as_ref()).syscall_at(syscall, &template)?;
    let mut bytes = template.clone().into_vec();
    bytes.push(0);
    let result = platform::cvt(create(&mut bytes)).syscall_at(syscall, template)?;
    bytes.pop();
    Ok((bytes, result))
}

fn mkdtemp(prefix: OsPath, raw: bool) -> Result<Output> {
    let (bytes, _) = create_temporary(prefix, "mkdtemp", |template| {
        // SAFETY: `template` ends with a NUL, and the call changes only the bytes before it.
        if unsafe { libc::mkdtemp(template.as_mut_ptr().cast()) }.is_null() { -1 } else { 0 }
    })?;
    Ok(Output { bytes, raw })
}

fn mkstemp(prefix: OsPath, raw: bool) -> Result<List<(Output, i32)>> {
    let (bytes, fd) = create_temporary(prefix, "mkstemp", |template| {
        // SAFETY: `template` ends with a NUL, and the call changes only the bytes before it.
        unsafe { libc::mkostemp(template.as_mut_ptr().cast(), libc::O_CLOEXEC) }
    })?;
    Ok(List((Output { bytes, raw }, fd)))
}
