//! The app that `mote --build` appended to this executable, if any. `docs/single-file.md` has the layout.

mod content;
#[cfg(feature = "fuzz")]
#[path = "../../../tests/fuzz/targets/pack.rs"]
pub mod fuzz;
mod tree;

pub use tree::{Entry, ROOT, find, find_alias, is_inside};

use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap};
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{ffi::OsStr, ffi::OsString, fs::File, io, sync::OnceLock};

/// Holds the executable's path in a child that is to take its arguments as mote does.
const CHILD_VARIABLE: &str = "MOTE_CHILD_OF";
/// Names the running executable even after its file was replaced.
const RUNNING_EXECUTABLE: &str = "/proc/self/exe";

const HEAD: &str = concat!("\u{1}mote app slot\u{2}\u{3}", env!("CARGO_PKG_VERSION"), " ", env!("MOTE_ENGINE_ID"));
const HEAD_BYTES: usize = 128;
const SLOT_BYTES: usize = HEAD_BYTES + 3 * 4;

/// The builder finds this by its head in a copy of the runtime, and fills in the numbers after it.
static SLOT: [u8; SLOT_BYTES] = {
    let mut slot = [0; SLOT_BYTES];
    slot.split_at_mut(HEAD.len()).0.copy_from_slice(HEAD.as_bytes());
    slot
};

struct App {
    file: &'static [u8],
    rows: &'static [tree::Row],
    /// The executable's own time, so that caches see a new build's assets as new.
    modified: i64,
    /// The executable's device and inode numbers.
    file_id: (u64, u64),
    /// Whether a file was read since the pages were last released.
    has_loaded: AtomicBool,
}

static APP: OnceLock<App> = OnceLock::new();

/// The slot as it is in this executable.
pub fn slot() -> [u8; SLOT_BYTES] {
    // SAFETY: a static is valid to read. Being volatile, the read is not replaced by what the compiler saw there.
    unsafe { (&raw const SLOT).read_volatile() }
}

/// Whether this executable is a built app.
pub fn is_present() -> bool {
    APP.get().is_some()
}

/// Lets go of the pages that loading modules touched, since few of them are needed again.
pub fn release_pages() {
    if let Some(app) = APP.get().filter(|app| app.has_loaded.swap(false, Ordering::Relaxed)) {
        // SAFETY: the mapping was never written to, so each page comes back from the file unchanged.
        unsafe { madvise(app.file.as_ptr().cast_mut().cast(), app.file.len(), Advice::LinuxDontNeed) }.ok();
    }
}

/// The path that starts this version of the app, if `program` is the app's path and now names another file or none.
pub fn find_replaced_executable(program: &OsStr) -> Option<&'static str> {
    let app = APP.get().filter(|_| program == super::executable())?;
    let is_current = std::fs::metadata(program).is_ok_and(|status| (status.dev(), status.ino()) == app.file_id);
    (!is_current).then_some(RUNNING_EXECUTABLE)
}

/// The CRC-32 that the index, each file and each module's bytecode carry.
pub fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

fn number(bytes: &[u8], index: usize) -> usize {
    bytes.as_chunks().0.get(index).map_or(0, |word| u32::from_le_bytes(*word) as usize)
}

/// Returns the rows of `index`, and the number of the main script's row.
fn parse_index(index: &[u8]) -> Option<(&[tree::Row], usize)> {
    let (row_count, main_row) = (number(index, 0), number(index, 1));
    let rows = index.get(2 * 4..)?.as_chunks().0.get(..row_count)?;
    (main_row < row_count).then_some((rows, main_row))
}

/// Maps the app, and returns the script to run, unless the arguments are to say. A plain mote makes no system call.
pub fn open() -> io::Result<Option<OsString>> {
    let slot = slot();
    let [length, index_start, index_checksum] = std::array::from_fn(|index| number(&slot[HEAD_BYTES..], index));
    if length == 0 {
        return Ok(None);
    }
    let executable = File::open(RUNNING_EXECUTABLE).or_else(|_| File::open(super::executable()))?;
    let status = executable.metadata()?;
    if status.len() < length as u64 {
        let found = status.len();
        return Err(io::Error::other(format!("the file is truncated, to {found} of {length} bytes; copy it again")));
    }
    // SAFETY: the file is that long, the mapping is never removed, and the kernel lets nobody write to a running program.
    let file = unsafe {
        let start = mmap(std::ptr::null_mut(), length, ProtFlags::READ, MapFlags::PRIVATE, &executable, 0)?;
        std::slice::from_raw_parts(start.cast::<u8>(), length)
    };
    let (rows, main_row) = (file.get(index_start..))
        .filter(|index| checksum(index) as usize == index_checksum)
        .and_then(parse_index)
        .ok_or_else(|| io::Error::other("the file is damaged; copy it again"))?;
    let (modified, file_id) = (status.mtime(), (status.dev(), status.ino()));
    let app = APP.get_or_init(|| App { file, rows, modified, file_id, has_loaded: AtomicBool::new(false) });

    let parent_path = super::env::secure_getenv(CHILD_VARIABLE);
    if let Some(path) = &parent_path {
        super::env::set(CHILD_VARIABLE.as_ref(), None);
        if super::process::get_execve_path() == RUNNING_EXECUTABLE {
            super::process::set_executable(path.into());
        }
    }
    // This also records the path before an upgrade can unlink it.
    let is_child = parent_path.as_deref() == Some(super::executable().as_os_str());
    Ok((!is_child).then(|| app.entry(main_row).path().into()))
}
