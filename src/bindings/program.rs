//! A program's life, from the bootstrap to its exit.

use super::prelude::*;
use crate::event_loop::timing::{Milestone, reach};
use crate::{cli::Invocation, engine::builtins};
use std::cell::{Cell, RefCell};

/// What this engine was started with.
pub fn invocation() -> std::rc::Rc<RefCell<Invocation>> {
    engine::local()
}

/// Whether this thread is a worker's.
pub fn is_worker() -> bool {
    ON_WORKER_EXIT.get().is_some()
}

thread_local! {
    /// How a worker's thread records its exit code.
    pub static ON_WORKER_EXIT: Cell<Option<fn(i32)>> = const { Cell::new(None) };
    /// What a worker does last, however it ends, while its engine is still whole.
    pub static ON_WORKER_END: Cell<Option<fn()>> = const { Cell::new(None) };
}

/// Ends the program: the process, or only this worker.
pub fn exit(code: i32) -> Result<()> {
    engine::code_cache::save(true);
    let Some(record) = ON_WORKER_EXIT.get() else { platform::exit(code) };
    record(code);
    event_loop::stop();
    Err(engine::interrupt::unwind())
}

fn internal_binding(name: Text) -> Result<Object> {
    Exports::build(super::initialiser(&name).ok_or_else(|| Error::type_error(format!("No such binding: {}", &*name)))?)
}

/// Starts the built-in loader, and returns the exports of `bootstrap/index.js`: the steps of a program's life.
fn bootstrap() -> Result<Object> {
    let loader: Function = builtins::load("bootstrap/loader")?.unwrap_or_else(engine::undefined).get()?;
    loader.call::<_, ()>(((), (), object! {}, engine::new_function("internalBinding", internal_binding)))?;
    builtins::require("bootstrap")
}

/// Runs a program on this thread's engine. On the main thread this ends the process; a worker's call returns.
pub fn run_program(started_with: Invocation) {
    reach(Milestone::EngineReady);
    invocation().replace(started_with);
    let Some(life) = event_loop::run_in_callback_scope(bootstrap) else { return };
    let step = |name: &str| {
        log::debug!("{name} at {:?}", platform::uptime());
        event_loop::run_in_callback_scope(|| Ok(life.get::<_, Function>(name)?.call::<_, ()>(())?));
    };
    reach(Milestone::Bootstrapped);
    step("start");
    reach(Milestone::LoopStart);
    loop {
        event_loop::run();
        step("beforeExit");
        if !event_loop::is_alive() {
            break;
        }
    }
    reach(Milestone::LoopExit);
    step("exit");
    if let Some(last_step) = ON_WORKER_END.take() {
        last_step();
    }
}
