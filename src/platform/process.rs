//! The running program's file, and the ways in which the process ends.

use super::{output, signals, terminal};
use std::{ffi::CStr, ffi::OsStr, fs, io, os::unix::ffi::OsStrExt, path::Path, path::PathBuf, sync::OnceLock};

static EXECUTABLE_PATH: OnceLock<PathBuf> = OnceLock::new();

/// The running binary's path, with or without /proc.
pub fn executable() -> &'static PathBuf {
    EXECUTABLE_PATH.get_or_init(|| {
        fs::read_link("/proc/self/exe")
            .or_else(|_| fs::canonicalize(get_execve_path()))
            .unwrap_or_else(|_| get_execve_path().into())
    })
}

/// Makes `executable` return `path`. It has no effect after the first call of `executable`.
pub(super) fn set_executable(path: PathBuf) {
    EXECUTABLE_PATH.set(path).ok();
}

/// The path that was passed to `execve` to start this process.
pub(super) fn get_execve_path() -> &'static OsStr {
    // SAFETY: the kernel always passes AT_EXECFN, a C string that lasts as long as the process.
    OsStr::from_bytes(unsafe { CStr::from_ptr(libc::getauxval(libc::AT_EXECFN) as *const _) }.to_bytes())
}

/// Ends the process once its queued output is written. Other threads may still be running.
pub fn exit(code: i32) -> ! {
    terminal::restore();
    if output::has_queued_bytes() {
        // No listener will run again, so a signal must be able to end this wait.
        signals::init();
        output::flush_all();
    }
    // SAFETY: null flushes every C stream, which only an addon can have used; `_exit` does not return.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(code)
    }
}

/// Ends the process with SIGABRT.
pub fn abort() -> ! {
    terminal::restore();
    output::flush_with_timeout();
    std::process::abort()
}

/// Runs another program in this process's place. Returns only if that failed.
pub fn replace_process(path: &Path, arguments: &[PathBuf], variables: &[PathBuf]) -> io::Error {
    let terminated = |word: &Path| [word.as_os_str().as_bytes(), b"\0"].concat();
    let [arguments, variables] =
        [arguments, variables].map(|list| list.iter().map(|word| terminated(word)).collect::<Vec<_>>());
    let [argv, envp] = [&arguments, &variables]
        .map(|list| list.iter().map(|word| word.as_ptr().cast()).chain([std::ptr::null()]).collect::<Vec<_>>());
    output::flush_all();
    terminal::restore();
    signals::prepare_for_exec();
    let path = terminated(path);
    // SAFETY: each string ends in a NUL and each list in a null pointer, and all outlive the call.
    unsafe { libc::execve(path.as_ptr().cast(), argv.as_ptr(), envp.as_ptr()) };
    io::Error::last_os_error()
}
