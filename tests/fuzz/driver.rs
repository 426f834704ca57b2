//! The global `fuzzer` of a build with the `fuzz` feature, with which a script runs a function under libFuzzer.

use crate::bindings::prelude::*;
use rquickjs::Coerced;
use std::ffi::{CString, c_char, c_int};
use std::{cell::OnceCell, ptr};

type TestFunction = unsafe extern "C" fn(*const u8, usize) -> c_int;

unsafe extern "C" {
    fn LLVMFuzzerRunDriver(count: *mut c_int, values: *mut *const *const c_char, test: TestFunction) -> c_int;
    /// Calls the body of `fuzz_target!`.
    fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> c_int;
}

#[derive(Default)]
struct Target(OnceCell<Function>);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Err(error) = call_target(input) {
        let error = error.into_value();
        let stack = error.as_object().and_then(|error| error.get("stack").ok());
        panic!("{}", stack.unwrap_or_else(|| error.get::<Coerced<String>>().unwrap().0));
    }
});

fn call_target(input: &[u8]) -> Result<()> {
    Ok(engine::local::<Target>().0.get().unwrap().call((Buffer::copy_of(input)?,))?)
}

/// Calls `target` with each input, as a `Buffer`. An exception is a crash. `arguments` is libFuzzer's command line.
fn run_fuzzer(arguments: Vec<String>, target: Function) {
    engine::local::<Target>().0.set(target).unwrap();
    let arguments: Vec<_> = arguments.into_iter().map(|argument| CString::new(argument).unwrap()).collect();
    let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).chain([ptr::null()]).collect();
    // SAFETY: `pointers` is a C argument vector that outlives the call, and the default disposition is always valid.
    platform::exit(unsafe {
        // libFuzzer installs its handler only for a signal that has none.
        for signal in [libc::SIGALRM, libc::SIGILL, libc::SIGINT, libc::SIGTERM] {
            libc::signal(signal, libc::SIG_DFL);
        }
        LLVMFuzzerRunDriver(&mut (arguments.len() as c_int), &mut pointers.as_ptr(), LLVMFuzzerTestOneInput)
    })
}

/// Calls `body`, and returns the peak size of what it allocated, on the engine's heap and natively.
fn measure_peak_size(body: Function) -> Result<f64> {
    let account = platform::accounting::get_account();
    account.reset_peak_size();
    let initial_size = account.get_peak_size();
    body.call::<_, ()>(())?;
    Ok((account.get_peak_size() - initial_size) as f64)
}

pub fn install_global() {
    let fuzzer = object! {
        "run": engine::new_function("run", run_fuzzer),
        "measurePeakSize": engine::new_function("measurePeakSize", measure_peak_size),
        "requireBuiltin": engine::new_function("requireBuiltin", |id: Text| engine::builtins::require(&id)),
        "checkPack": engine::new_function("checkPack", |file: Bytes| platform::packed::fuzz::check_pack(&file)),
    };
    ctx().globals().set("fuzzer", fuzzer).unwrap();
}
