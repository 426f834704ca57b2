//! The loaders' view of the file system.

use crate::bindings::{fs::read_to_end, prelude::*};
use crate::platform::packed;
use rustix::fs::FileType;
use std::{cell::RefCell, collections::BTreeSet, fs, os::fd::AsFd, path::PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Missing = -1,
    File = 0,
    Folder = 1,
}

pub fn kind_of(path: &str) -> Kind {
    let on_disk = || rustix::fs::stat(path).map(|stat| FileType::from_raw_mode(stat.st_mode));
    match packed::find(path.as_ref(), true).map_or_else(on_disk, |found| found.map(packed::Entry::kind)) {
        Ok(FileType::Directory) => Kind::Folder,
        Ok(_) => Kind::File,
        Err(_) => Kind::Missing,
    }
}

/// The first file that is `base` with one of `extensions` added.
pub fn find_file(base: Text, extensions: Vec<Text>) -> Option<String> {
    extensions.iter().map(|extension| [&*base, &**extension].concat()).find(|path| kind_of(path) == Kind::File)
}

pub fn read_text(path: Text) -> Result<JsString> {
    match packed::find((*path).as_ref(), true) {
        Some(found) => JsString::utf8(&found.and_then(packed::Entry::read_content).syscall_at("open", &*path)?),
        None => JsString::utf8(&read_to_end(fs::File::open(&*path).syscall_at("open", &*path)?.as_fd())?),
    }
}

/// Returns `None` for a file that cannot be read, unless it is packed or too large: a damaged package.json is not a
/// missing one.
pub fn read_if_file(path: Text) -> Result<Option<JsString>> {
    let is_packed = packed::is_inside((*path).as_ref());
    match read_text(path) {
        Err(error)
            if error.errno().is_some_and(|errno| errno != libc::ENOMEM && !(is_packed && errno == libc::EIO)) =>
        {
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// The path that a module's file name or URL stands for, if that is inside a built app.
pub fn packed_path(name: &str) -> Option<PathBuf> {
    let encoded = name.strip_prefix("file://");
    packed::is_inside(encoded.unwrap_or(name).as_ref()).then(|| match encoded {
        Some(encoded) => percent_encoding::percent_decode_str(encoded).decode_utf8_lossy().into_owned().into(),
        None => name.into(),
    })
}

pub fn dirname(path: &str) -> &str {
    match path.trim_end_matches('/').rfind('/') {
        Some(0) => "/",
        Some(slash) => &path[..slash],
        None if path.starts_with('/') => "/",
        None => ".",
    }
}

/// `request` as an absolute path, relative to `base` and then to the working folder.
pub fn resolve(base: &str, request: &str) -> Result<String> {
    let is_absolute = |path: &str| path.starts_with('/');
    let base = if is_absolute(request) { "/" } else { base };
    let working = if is_absolute(base) { Default::default() } else { std::env::current_dir().syscall("uv_cwd")? };
    let working = working.to_string_lossy();
    let mut path = String::with_capacity(working.len() + base.len() + request.len() + 2);
    for piece in [&working, base, request] {
        // Most pieces have no name that means anything but itself.
        let has_dots_or_gaps = |pair: &[u8]| pair[0] == b'/' && matches!(pair[1], b'.' | b'/');
        if is_absolute(piece) && !piece.as_bytes().windows(2).any(has_dots_or_gaps) {
            path.push_str(piece.trim_suffix('/'));
            continue;
        }
        for name in piece.split('/') {
            match name {
                "" | "." => {}
                ".." => path.truncate(path.rfind('/').unwrap_or(0)),
                _ => path.extend(["/", name]),
            }
        }
    }
    Ok(if path.is_empty() { "/".into() } else { path })
}

/// The `node_modules` folders that a module in `folder` searches, nearest first.
pub fn module_folders(folder: Text) -> Result<Vec<String>> {
    const NAME: &str = "/node_modules";
    let folder = [resolve("", &folder)?.trim_end_matches('/'), "/"].concat();
    let ancestors = memchr::memrchr_iter(b'/', folder.as_bytes()).map(|end| &folder[..end]);
    Ok(ancestors.filter(|path| !path.ends_with(NAME)).map(|path| [path, NAME].concat()).collect())
}

/// Folders that are known to be no symbolic link and to lie under none.
#[derive(Default)]
struct PlainFolders(RefCell<BTreeSet<String>>);

/// Follows the symbolic links in an absolute, normalised path. This usually takes one system call.
pub fn real_path(path: &str) -> Result<String> {
    fn is_plain(path: &str, known: &mut BTreeSet<String>) -> bool {
        let folder = dirname(path);
        if folder.len() > 1 && !known.contains(folder) {
            if !is_plain(folder, known) {
                return false;
            }
            known.insert(folder.to_owned());
        }
        rustix::fs::lstat(path).is_ok_and(|stat| FileType::from_raw_mode(stat.st_mode) != FileType::Symlink)
    }
    if let Some(found) = packed::find(path.as_ref(), true) {
        return Ok(found.syscall_at("lstat", path)?.path().to_string_lossy().into_owned());
    }
    if is_plain(path, &mut engine::local::<PlainFolders>().0.borrow_mut()) {
        return Ok(path.to_owned());
    }
    match fs::canonicalize(path) {
        Ok(real) => Ok(real.to_string_lossy().into_owned()),
        // /dev/stdin may lead to a pipe, which has no path.
        Err(_) if kind_of(path) == Kind::File => Ok(path.to_owned()),
        Err(error) => Err(Error::system(error, "lstat", Some(path.as_ref()))),
    }
}
