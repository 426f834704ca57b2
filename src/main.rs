//! mote: a Node.js-compatible runtime for small devices.

// Rust's own start-up aborts if a standard descriptor is closed and there is no /dev/null.
#![no_main]

mod bindings;
mod cli;
mod engine;
mod event_loop;
#[cfg(feature = "fuzz")]
#[path = "../tests/fuzz/driver.rs"]
mod fuzz;
mod platform;

use std::ffi::{c_char, c_int};

#[unsafe(no_mangle)]
extern "C" fn main(count: c_int, values: *const *const c_char) -> c_int {
    platform::init();
    if std::env::var_os("MOTE_LOG").is_some() {
        env_logger::init_from_env("MOTE_LOG");
    }

    // SAFETY: these are the C `main`'s own parameters.
    let arguments = unsafe { platform::title::take_arguments(count, values) };
    let invocation = cli::parse(arguments).unwrap_or_else(|early| early.exit());
    log::debug!("options parsed at {:?}: {:?}", platform::uptime(), invocation.exec_argv);

    event_loop::timing::reach(event_loop::timing::Milestone::EngineStart);
    // A program ends the process itself, so that the heap is not freed object by object.
    let outcome = engine::run(invocation.options.limits(), || {
        #[cfg(feature = "fuzz")]
        fuzz::install_global();
        bindings::run_program(invocation)
    });
    if let Err(error) = outcome {
        platform::write_all(2, format!("mote: cannot start the engine: {error}\n").as_bytes()).ok();
    }
    platform::exit(1)
}
