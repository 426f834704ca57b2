//! The `process` object's view of the process.

mod env;
mod histogram;
mod histogram_format;
mod options;
mod signals;
mod statistics;
mod usage;

use crate::bindings::{prelude::*, program, program::invocation};
use crate::cli;
use std::cell::Cell;

pub fn init(exports: &Exports) {
    exports.function("identity", identity);
    exports.value("isWorker", program::is_worker());
    exports.function("versions", versions);
    exports.function("write", |fd: i32, text: Buffer| platform::output::write(fd, &text.0).map(drop).syscall("write"));
    exports.function("isTerminal", |fd: i32| rustix::termios::isatty(platform::borrow_fd(fd)));
    exports.function("exit", program::exit);
    exports.function("abort", || -> () { platform::abort() });
    exports.function("execve", execve);
    exports.function("cwd", cwd);
    exports.function("chdir", chdir);
    exports.function("umask", umask);
    exports.function("parentPid", std::os::unix::process::parent_id);
    exports.function("setTitle", |title: Text| platform::title::set(&title).to_owned());
    env::init(exports);
    histogram::init(exports);
    histogram_format::init(exports);
    options::init(exports);
    signals::init(exports);
    statistics::init(exports);
    usage::init(exports);
}

fn identity() -> Result<Object> {
    let invocation = invocation();
    let invocation = invocation.borrow();
    let arch = match std::env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    object! {
        "argv0": &invocation.argv0,
        "execArgv": &invocation.exec_argv,
        "arguments": &invocation.arguments,
        "execPath": OsPath(platform::executable().clone()),
        "pid": std::process::id(),
        "arch": arch,
        "nodeVersion": cli::NODE_VERSION,
    }
}

/// The version of the C library, where that is glibc.
fn glibc_version() -> Option<String> {
    #[cfg(target_env = "gnu")]
    // SAFETY: glibc returns a constant C string.
    return Some(unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) }.to_string_lossy().into_owned());
    #[cfg(not(target_env = "gnu"))]
    None
}

fn versions() -> Result<Object> {
    object! {
        "glibc": glibc_version(),
        "mote": env!("CARGO_PKG_VERSION"),
        "quickjs": engine::version(),
        "hasCrypto": cfg!(feature = "crypto"),
        "hasIntl": cfg!(feature = "intl"),
    }
}

/// The main thread's last answer. Only that thread can change folders, so a worker asks each time.
#[derive(Default)]
struct WorkingFolder(Cell<Option<Value>>);

fn cwd() -> Result<Value> {
    let known = engine::local::<WorkingFolder>();
    let folder = match known.0.take().filter(|_| !program::is_worker()) {
        Some(folder) => folder,
        None => OsPath(std::env::current_dir().syscall("uv_cwd")?).into_js(&ctx())?,
    };
    known.0.set(Some(folder.clone()));
    Ok(folder)
}

/// Returns only if it failed, with a negative error number.
fn execve(path: OsPath, arguments: Vec<OsPath>, variables: Vec<OsPath>) -> i32 {
    engine::code_cache::save(true);
    let words = |list: &[OsPath]| list.iter().map(|word| word.0.clone()).collect::<Vec<_>>();
    platform::to_negative_errno(Err(platform::errno(platform::replace_process(
        &path,
        &words(&arguments),
        &words(&variables),
    ))))
}

fn chdir(path: OsPath) -> Result<()> {
    engine::local::<WorkingFolder>().0.take();
    let from = std::env::current_dir().unwrap_or_default();
    std::env::set_current_dir(&path).syscall_at("chdir", from).map_err(|error| error.with_dest(&path))
}

fn umask(mask: Option<u32>) -> u32 {
    use rustix::{fs::Mode, process::umask};
    let old = umask(Mode::from_raw_mode(mask.unwrap_or(0o022)));
    if mask.is_none() {
        umask(old);
    }
    old.bits()
}
