//! Asks about files.

use super::{Target, listing, packed};
use crate::bindings::prelude::*;
use crate::platform::borrow_fd;
use rustix::fs::{self, Access, AtFlags, CWD, FileType, StatxFlags};
use rustix::io::{self, Errno};
use std::{cell::OnceCell, os::fd::BorrowedFd, path::Path};

pub fn init(exports: &Exports) {
    exports.blocking("stat", stat);
    exports.function("setStatsModel", |model: Object| drop(engine::local::<StatsModel>().0.set(model)));
    exports
        .function("toStats", |numbers: Vec<f64>| numbers.try_into().ok().map(|numbers| Found::Stats(Numbers(numbers))));
    exports.blocking("statfs", statfs);
    exports.blocking("access", |path: OsPath, mode: u32| {
        packed::access(&path, Access::from_bits_retain(mode)).syscall_at("access", &path)
    });
    exports.blocking("exists", |path: OsPath| packed::access(&path, Access::EXISTS).is_ok());
    exports.blocking("typeOf", |path: OsPath| {
        packed::stat(&path, false).ok().map(|stat| listing::type_code(type_of(&stat)))
    });
}

pub fn type_of(stat: &fs::Stat) -> FileType {
    FileType::from_raw_mode(stat.st_mode)
}

/// The numbers in the order that `node/fs/stats` reads.
#[allow(clippy::unnecessary_cast, reason = "the fields' types differ between targets")]
fn numbers(folder: BorrowedFd, path: &Path, flags: AtFlags) -> io::Result<Numbers> {
    macro_rules! row {
        ($inode:expr; $($field:expr),*) => {
            Numbers(Box::new([$($field as f64,)* ($inode as u64 >> 32) as f64, $inode as u32 as f64]))
        };
    }
    let without_birth = |s: fs::Stat| {
        row![s.st_ino;
            s.st_dev, s.st_mode, s.st_nlink, s.st_uid, s.st_gid, s.st_rdev, s.st_blksize, s.st_ino, s.st_size,
            s.st_blocks, s.st_atime, s.st_atime_nsec, s.st_mtime, s.st_mtime_nsec,
            s.st_ctime, s.st_ctime_nsec, s.st_ctime, s.st_ctime_nsec
        ]
    };
    let packed_entry = match flags.contains(AtFlags::EMPTY_PATH) {
        true => packed::find_opened_entry(folder).map(Ok),
        false => platform::packed::find(path, !flags.contains(AtFlags::SYMLINK_NOFOLLOW)),
    };
    if let Some(found) = packed_entry {
        return found.map(packed::stat_of).map(without_birth);
    }
    match &fs::statx(folder, path, flags, StatxFlags::BASIC_STATS | StatxFlags::BTIME) {
        Ok(s) => Ok(row![s.stx_ino;
            fs::makedev(s.stx_dev_major, s.stx_dev_minor), s.stx_mode, s.stx_nlink, s.stx_uid, s.stx_gid,
            fs::makedev(s.stx_rdev_major, s.stx_rdev_minor), s.stx_blksize, s.stx_ino, s.stx_size, s.stx_blocks,
            s.stx_atime.tv_sec, s.stx_atime.tv_nsec, s.stx_mtime.tv_sec, s.stx_mtime.tv_nsec,
            s.stx_ctime.tv_sec, s.stx_ctime.tv_nsec, s.stx_btime.tv_sec, s.stx_btime.tv_nsec
        ]),
        // Before Linux 4.11 there is no time of birth.
        Err(Errno::NOSYS) => fs::statat(folder, path, flags).map(without_birth),
        Err(errno) => Err(*errno),
    }
}

/// Boxed, as a build for size copies an array slowly at each return.
struct Numbers(Box<[f64; 20]>);

/// A `Stats` whose shape all others take. Its constructor would cost half as much as the system call.
#[derive(Default)]
struct StatsModel(OnceCell<Object>);

enum Found {
    Exact(Numbers),
    Stats(Numbers),
}

impl IntoJs<'static> for Found {
    fn into_js(self, ctx: &Ctx) -> rquickjs::Result<Value> {
        let mut numbers = match self {
            Self::Exact(Numbers(numbers)) => {
                return Ok(engine::new_array(numbers.iter().map(|&number| Value::new_number(ctx.clone(), number)))?);
            }
            Self::Stats(Numbers(numbers)) => numbers,
        };
        for time in 0..4 {
            numbers[10 + time] = numbers[10 + 2 * time] * 1e3 + numbers[11 + 2 * time] / 1e6;
        }
        let model = engine::local::<StatsModel>();
        Ok(engine::new_record(model.0.get().ok_or_else(|| Error::type_error("Stats has no model"))?, &numbers[..14])?)
    }
}

fn stat(file: Target, follow: bool, must_exist: bool, is_exact: bool) -> Result<Option<Found>> {
    let (flags, syscall) = if follow { (AtFlags::empty(), "stat") } else { (AtFlags::SYMLINK_NOFOLLOW, "lstat") };
    let numbers = match file {
        Target::Descriptor(fd) => numbers(borrow_fd(fd), Path::new(""), AtFlags::EMPTY_PATH).syscall("fstat")?,
        Target::Path(path) => match numbers(CWD, &path, flags) {
            Err(Errno::NOENT | Errno::NOTDIR) if !must_exist => return Ok(None),
            result => result.syscall_at(syscall, path)?,
        },
    };
    Ok(Some(if is_exact { Found::Exact(numbers) } else { Found::Stats(numbers) }))
}

fn statfs(path: OsPath) -> Result<Vec<f64>> {
    let s = fs::statfs(&*path).syscall_at("statfs", &path)?;
    let counts = [s.f_blocks, s.f_bfree, s.f_bavail, s.f_files, s.f_ffree].map(|count| count as f64);
    Ok([&[s.f_type as u32 as f64, s.f_bsize as f64, s.f_frsize as f64][..], &counts].concat())
}
