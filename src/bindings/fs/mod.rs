//! The file system. Sizes, offsets and times go through rustix, where they are 64 bits wide on every target.

mod attributes;
mod content;
mod copy;
mod entries;
mod listing;
mod packed;
mod status;
mod watch;

pub(super) use content::read_to_end;

use crate::bindings::prelude::*;
use std::os::unix::ffi::OsStringExt;
use std::{path::Path, path::PathBuf, time::Duration};

pub fn init(exports: &Exports) {
    attributes::init(exports);
    content::init(exports);
    copy::init(exports);
    entries::init(exports);
    listing::init(exports);
    status::init(exports);
    watch::init(exports);
    exports.function("sleep", |milliseconds: f64| std::thread::sleep(Duration::from_millis(milliseconds as u64)));
}

/// A file as an operation names it.
enum Target {
    Path(PathBuf),
    Descriptor(i32),
}

impl FromJs<'static> for Target {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        match value.as_number() {
            Some(fd) => Ok(Self::Descriptor(fd as i32)),
            None => Ok(Self::Path(OsPath::from_js(ctx, value)?.0)),
        }
    }
}

/// A name or a file's content: a `Buffer` if it is `raw`, and otherwise a string.
struct Output {
    bytes: Vec<u8>,
    raw: bool,
}

impl Output {
    fn path(path: PathBuf, raw: bool) -> Self {
        Self { bytes: path.into_os_string().into_vec(), raw }
    }
}

impl IntoJs<'static> for Output {
    fn into_js(self, ctx: &Ctx) -> rquickjs::Result<Value> {
        if self.raw { Buffer(self.bytes).into_js(ctx) } else { JsString::utf8(&self.bytes)?.into_js(ctx) }
    }
}

/// Names a system call that took two paths.
fn between<T>(
    result: std::result::Result<T, impl Into<std::io::Error>>,
    syscall: &'static str,
    from: &Path,
    to: &Path,
) -> Result<T> {
    result.syscall_at(syscall, from).map_err(|error| error.with_dest(to))
}
