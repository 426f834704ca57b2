//! What addons have done when their engine ends.

use crate::bindings::prelude::*;
use crate::engine::napi::{Data, Env, Out, Outcome, Shared, Status, Table};
use crate::node_api;
use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

#[derive(Clone)]
pub enum Hook {
    Plain(Rc<Env>, extern "C" fn(Data), Data),
    /// It is told its own number.
    Async(Rc<Env>, extern "C" fn(usize, Data), Data),
    /// Closes the thread-safe function with this number.
    Threadsafe(usize),
}

pub fn hooks() -> Rc<Table<Hook>> {
    engine::local()
}

/// The async hooks that have started, and that the addon has yet to remove.
#[derive(Default)]
struct RunningHooks(RefCell<BTreeSet<usize>>);

/// Waits for async work, runs the hooks, newest first, and then the finalizers. No JavaScript runs after this.
pub fn run() {
    let (shared, hooks, running) = (engine::local::<Shared>(), hooks(), engine::local::<RunningHooks>());
    event_loop::stop();
    shared.start_closing();
    // Work may be waiting for room in a queue.
    super::threadsafe::refuse_calls();
    super::work::finish_all();
    while let ids @ [_, ..] = &hooks.ids()[..] {
        for &id in ids {
            match hooks.remove(id) {
                Ok(Hook::Plain(env, hook, data)) => super::call_addon(&env, &engine::undefined(), || hook(data)),
                Ok(Hook::Async(env, hook, data)) => {
                    running.0.borrow_mut().insert(id);
                    super::call_addon(&env, &engine::undefined(), || hook(id, data));
                }
                Ok(Hook::Threadsafe(function)) => super::threadsafe::close(function),
                Err(_) => {}
            }
        }
        super::work::finish_all();
        super::uv::run_close_callbacks();
        while !running.0.borrow().is_empty() && (super::work::finish_all() || super::uv::run_shutdown_iteration()) {}
    }
    shared.finalize_all();
    super::uv::run_close_callbacks();
    shared.close();
}

#[unsafe(no_mangle)]
extern "C" fn napi_remove_async_cleanup_hook(id: usize) -> Status {
    hooks().remove(id).ok();
    engine::local::<RunningHooks>().0.borrow_mut().remove(&id);
    if id == 0 { Status::InvalidArg } else { Status::Ok }
}

node_api! {
    fn napi_add_env_cleanup_hook(env, hook: Option<extern "C" fn(Data)>, data: Data) {
        hooks().add(Hook::Plain(env.share(), hook.ok_or(Status::InvalidArg)?, data));
        Ok(())
    }

    fn napi_remove_env_cleanup_hook(_, hook: Option<extern "C" fn(Data)>, data: Data) {
        let (hook, hooks) = (hook.ok_or(Status::InvalidArg)?, hooks());
        let is_it = |id: &usize| match hooks.get(*id) {
            Ok(Hook::Plain(_, added, with)) => std::ptr::fn_addr_eq(added, hook) && with == data,
            _ => false,
        };
        hooks.ids().into_iter().find(is_it).map_or(Ok(()), |id| hooks.remove(id).map(drop))
    }

    fn napi_add_async_cleanup_hook(env, hook: Option<extern "C" fn(usize, Data)>, data: Data, result: Out<usize>) {
        result.offer(hooks().add(Hook::Async(env.share(), hook.ok_or(Status::InvalidArg)?, data)));
        Ok(())
    }
}
