//! Async work: an addon's function on the blocking pool, then another on the loop.

use crate::bindings::prelude::*;
use crate::engine::napi::{Data, Env, Handle, Out, Outcome, Status, Table, ensure};
use crate::node_api;
use smol::channel::{Receiver, bounded};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{cell::RefCell, io, ptr, rc::Rc, sync::Arc};

/// Its arguments are the environment and the addon's data, as addresses, which is how they cross threads.
type Execute = extern "C" fn(usize, usize);
type Complete = extern "C" fn(&Env, Status, Data);

pub struct Work {
    /// Runs on the pool.
    execute: Arc<dyn Fn() + Send + Sync>,
    /// Runs on the loop, with `Ok` or `Cancelled`.
    complete: Box<dyn Fn(Status)>,
    queued: RefCell<Option<Queued>>,
}

struct Queued {
    /// Set by whichever is first: the pool, to run the work, or the addon, to cancel it.
    is_claimed: Arc<AtomicBool>,
    /// Closed when the work has run or is cancelled.
    end: Receiver<()>,
    status: Status,
    _keep_alive: KeepAlive,
}

pub fn get_table() -> Rc<Table<Rc<Work>>> {
    engine::local()
}

impl Work {
    pub fn new(execute: Arc<dyn Fn() + Send + Sync>, complete: Box<dyn Fn(Status)>) -> Rc<Self> {
        Rc::new(Self { execute, complete, queued: RefCell::new(None) })
    }

    /// Fails if the pool has no thread and cannot create one.
    pub fn queue(self: Rc<Self>) -> io::Result<()> {
        let (is_claimed, (running, end)) = (Arc::new(AtomicBool::new(false)), bounded(1));
        let queued = Queued {
            is_claimed: is_claimed.clone(),
            end: end.clone(),
            status: Status::Ok,
            _keep_alive: KeepAlive::new(),
        };
        let execute = self.execute.clone();
        event_loop::pool::run(move || {
            if !is_claimed.swap(true, Ordering::AcqRel) {
                execute();
            }
            drop(running);
        })?
        .detach();
        self.queued.replace(Some(queued));
        event_loop::spawn(async move {
            end.recv().await.ok();
            self.finish();
        })
        .detach();
        Ok(())
    }

    /// Returns whether it was in time.
    pub fn cancel(&self) -> bool {
        let mut queued = self.queued.borrow_mut();
        let Some(queued) = queued.as_mut().filter(|it| !it.is_claimed.swap(true, Ordering::AcqRel)) else {
            return false;
        };
        queued.status = Status::Cancelled;
        queued.end.close();
        true
    }

    /// Waits for the work to end, if it has not, and tells the addon.
    fn finish(&self) {
        let Some(Queued { end, status, .. }) = self.queued.take() else { return };
        end.recv_blocking().ok();
        (self.complete)(status);
    }
}

/// Waits for all the work that is queued, and returns whether there was any.
pub fn finish_all() -> bool {
    let table = get_table();
    let queued = table.ids().into_iter().rev().filter_map(|id| table.get(id).ok());
    queued.filter(|work| work.queued.borrow().is_some()).map(|work| work.finish()).count() > 0
}

node_api! {
    fn napi_create_async_work(
        env, resource: Handle, name: Handle, execute: Option<Execute>, complete: Option<Complete>, data: Data,
        result: Out<usize>,
    ) {
        let (execute, context) = (execute.ok_or(Status::InvalidArg)?, super::callbacks::capture(env, resource, name)?);
        let (env_address, data_address) = (ptr::from_ref(env).expose_provenance(), data.expose_provenance());
        let env = env.share();
        let complete = move |status| {
            if let Some(complete) = complete {
                super::call_addon(&env, &context, || complete(&env, status, data));
            }
        };
        let work = Work::new(Arc::new(move || execute(env_address, data_address)), Box::new(complete));
        result.set(get_table().add(work))
    }

    fn napi_delete_async_work(_, work: usize) {
        get_table().remove(work).map(drop)
    }

    fn napi_queue_async_work(_, work: usize) {
        let work = get_table().get(work)?;
        ensure(work.queued.borrow().is_none(), Status::GenericFailure)?;
        ensure(work.queue().is_ok(), Status::GenericFailure)
    }

    fn napi_cancel_async_work(_, work: usize) {
        ensure(get_table().get(work)?.cancel(), Status::GenericFailure)
    }
}
