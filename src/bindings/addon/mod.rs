//! Native addons: loading them, and the half of Node-API that concerns the loop.

mod callbacks;
mod clean_up;
mod library;
mod target;
mod threadsafe;
mod uv;
mod work;

use crate::bindings::prelude::*;
use crate::engine::napi::{Env, Shared};

pub fn init(exports: &Exports) {
    exports.function("load", load);
    exports.function("cleanUp", clean_up::run);
    target::init(exports);
}

fn load(path: OsPath, url: Text, flags: i32, exports: Value) -> Result<Option<Value>> {
    // The library's constructors may already call libuv.
    uv::load_error_table()?;
    if !super::program::is_worker() {
        uv::set_main_loop();
    }
    let (initialise, version) =
        library::open(&path, flags).map_err(|reason| Error::coded("ERR_DLOPEN_FAILED", reason))?;
    let env = Env::new(version, &url, || event_loop::defer(run_finalizers))?;
    super::program::ON_WORKER_END.set(Some(clean_up::run));
    env.enter(|| initialise(&env, env.keep(exports)))
}

fn run_finalizers() {
    let shared = engine::local::<Shared>();
    for id in shared.take_due() {
        event_loop::run_in_callback_scope(|| shared.finalize(id));
    }
}

/// Runs an addon's code from the loop, in `context`.
fn call_addon(env: &Env, context: &Value, addon_code: impl FnOnce()) {
    run_in_context(context, || env.run(addon_code));
}

/// Runs `body`, which enters an addon, in `context`. Once the engine has stopped, it still runs, to free the addon's data.
fn run_in_context(context: &Value, body: impl FnOnce() -> Result<()>) {
    if event_loop::is_stopped() {
        engine::local::<Shared>().start_closing();
        return drop(body().map_err(Error::into_value));
    }
    event_loop::run_in_callback_scope(|| {
        engine::async_context::enter(context.into());
        body()
    });
}
