//! Thread-safe functions: a queue that any thread fills and the loop empties.

use super::clean_up::{Hook, hooks};
use crate::bindings::prelude::*;
use crate::engine::napi::{self, Data, Env, Finalize, Handle, Out, Outcome, Status, Table, ensure};
use crate::node_api;
use smol::channel::{Receiver, Sender, bounded};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{cell::Cell, collections::VecDeque, ffi::c_int, ptr, rc::Rc};

/// How many calls are made before timers and I/O get a turn.
const CALLS_PER_TURN: usize = 1000;

/// Takes the function, the context and one item. With no environment, it only frees the item.
type Deliver = extern "C" fn(Option<&Env>, Handle, Data, Data);

/// What the threads share. The addon's pointers are kept as addresses.
struct Queue {
    state: Mutex<State>,
    has_room: Condvar,
    wake_loop: Sender<()>,
    /// 0 is no limit.
    capacity: usize,
    context: usize,
}

#[derive(Default)]
struct State {
    items: VecDeque<usize>,
    threads: usize,
    is_closing: bool,
    /// The number of the loop's half, until that is closed.
    consumer: Option<usize>,
    /// What the addon's pointer stands on, until both the loop and the last thread are done.
    itself: Option<Arc<Queue>>,
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, State> {
        platform::lock(&self.state)
    }

    fn start_closing(&self, state: &mut State) {
        state.is_closing = true;
        self.has_room.notify_all();
        self.wake_loop.try_send(()).ok();
    }
}

impl State {
    fn is_done(&self) -> bool {
        self.is_closing || self.threads == 0 && self.items.is_empty()
    }

    fn free_if_unused(&mut self) {
        if self.threads == 0 && self.consumer.is_none() {
            self.itself = None;
        }
    }
}

/// `napi_threadsafe_function`.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Pointer(*const Queue);

impl Pointer {
    fn queue(self) -> Option<Arc<Queue>> {
        // SAFETY: the pointer is from `Arc::as_ptr`, and `State::itself` holds the queue while the addon may use it.
        (!self.0.is_null()).then(|| unsafe {
            Arc::increment_strong_count(self.0);
            Arc::from_raw(self.0)
        })
    }

    fn set_referenced(self, referenced: bool) -> Outcome {
        let id = self.queue().ok_or(Status::InvalidArg)?.lock().consumer;
        id.map_or(Ok(()), |id| consumers().get(id).map(|consumer| consumer.keep_alive.set(referenced)))
    }
}

/// The loop's half.
struct Consumer {
    queue: Arc<Queue>,
    env: Rc<Env>,
    function: Option<Value>,
    deliver: Option<Deliver>,
    finalize: Finalize,
    finalize_data: Data,
    async_context: Value,
    keep_alive: KeepAlive,
    hook: Cell<usize>,
}

fn consumers() -> Rc<Table<Rc<Consumer>>> {
    engine::local()
}

impl Consumer {
    fn context(&self) -> Data {
        ptr::with_exposed_provenance_mut(self.queue.context)
    }

    fn run_callback(&self, addon_code: impl FnOnce()) {
        super::run_in_context(&self.async_context, || self.env.run_threadsafe_callback(addon_code));
    }

    /// Makes the next call, and returns whether there was one.
    fn call_next(&self) -> bool {
        let mut state = self.queue.lock();
        let item = if state.is_closing || event_loop::is_stopped() { None } else { state.items.pop_front() };
        drop(state);
        let Some(item) = item else { return false };
        if self.queue.capacity > 0 {
            self.queue.has_room.notify_one();
        }
        let env = &*self.env;
        self.run_callback(|| {
            let function = self.function.clone().map_or(Handle::NONE, |function| env.keep(function));
            match self.deliver {
                Some(deliver) => deliver(Some(env), function, self.context(), ptr::with_exposed_provenance_mut(item)),
                None => _ = env.conclude(napi::call(env, Some(Handle::UNDEFINED), function, &[]).map(drop)),
            }
        });
        true
    }

    async fn serve(self: Rc<Self>, id: usize, wake_ups: Receiver<()>) {
        while wake_ups.recv().await.is_ok() {
            while (0..CALLS_PER_TURN).all(|_| self.call_next()) {
                event_loop::next_turn().await;
            }
            if self.queue.lock().is_done() {
                return close(id);
            }
            event_loop::next_turn().await;
        }
    }
}

/// Has every thread-safe function of this engine answer `napi_closing`.
pub fn refuse_calls() {
    let all = consumers();
    for consumer in all.ids().into_iter().filter_map(|id| all.get(id).ok()) {
        consumer.queue.start_closing(&mut consumer.queue.lock());
    }
}

/// Frees the items that are left, and runs the finalizer.
pub fn close(id: usize) {
    let Ok(consumer) = consumers().remove(id) else { return };
    let (env, queue, context) = (&*consumer.env, &consumer.queue, consumer.context());
    hooks().remove(consumer.hook.get()).ok();
    consumer.keep_alive.set(false);
    queue.start_closing(&mut queue.lock());
    let left = std::mem::take(&mut queue.lock().items);
    if let Some(deliver) = consumer.deliver {
        left.into_iter().for_each(|item| deliver(None, Handle::NONE, context, ptr::with_exposed_provenance_mut(item)));
    }
    if let Some(finalize) = consumer.finalize {
        consumer.run_callback(|| finalize(env, consumer.finalize_data, context));
    }
    let mut state = queue.lock();
    state.consumer = None;
    state.free_if_unused();
}

#[unsafe(no_mangle)]
extern "C" fn napi_get_threadsafe_function_context(function: Pointer, result: Out<usize>) -> Status {
    function.queue().and_then(|queue| result.set(queue.context).ok()).map_or(Status::InvalidArg, |()| Status::Ok)
}

#[unsafe(no_mangle)]
extern "C" fn napi_call_threadsafe_function(function: Pointer, item: usize, may_block: c_int) -> Status {
    let Some(queue) = function.queue() else { return Status::InvalidArg };
    let mut state = queue.lock();
    while queue.capacity > 0 && state.items.len() >= queue.capacity && !state.is_closing {
        if may_block == 0 {
            return Status::QueueFull;
        }
        state = queue.has_room.wait(state).unwrap_or_else(PoisonError::into_inner);
    }
    if !state.is_closing {
        state.items.push_back(item);
        queue.wake_loop.try_send(()).ok();
        return Status::Ok;
    }
    // A thread that gets this answer has thereby released the function.
    let Some(threads) = state.threads.checked_sub(1) else { return Status::InvalidArg };
    state.threads = threads;
    state.free_if_unused();
    Status::Closing
}

#[unsafe(no_mangle)]
extern "C" fn napi_acquire_threadsafe_function(function: Pointer) -> Status {
    let Some(queue) = function.queue() else { return Status::InvalidArg };
    let mut state = queue.lock();
    if state.is_closing {
        return Status::Closing;
    }
    state.threads += 1;
    Status::Ok
}

#[unsafe(no_mangle)]
extern "C" fn napi_release_threadsafe_function(function: Pointer, aborts: c_int) -> Status {
    let Some(queue) = function.queue() else { return Status::InvalidArg };
    let mut state = queue.lock();
    let Some(threads) = state.threads.checked_sub(1) else { return Status::InvalidArg };
    state.threads = threads;
    if aborts != 0 {
        queue.start_closing(&mut state);
    }
    queue.wake_loop.try_send(()).ok();
    state.free_if_unused();
    Status::Ok
}

node_api! {
    fn napi_create_threadsafe_function(
        env, function: Handle, resource: Handle, name: Handle, capacity: usize, threads: usize,
        finalize_data: Data, finalize: Finalize, context: usize, deliver: Option<Deliver>, result: Out<Pointer>,
    ) {
        ensure(threads > 0 && result.is_wanted(), Status::InvalidArg)?;
        let needs_function = function != Handle::NONE || deliver.is_none();
        let function = needs_function.then(|| env.value_if(function, Value::is_function, Status::InvalidArg));
        let (wake_loop, wake_ups) = bounded(1);
        let queue = Arc::new(Queue { state: Mutex::default(), has_room: Condvar::new(), wake_loop, capacity, context });
        let consumer = Rc::new(Consumer {
            queue: queue.clone(),
            env: env.share(),
            function: function.transpose()?,
            deliver,
            finalize,
            finalize_data,
            async_context: super::callbacks::capture(env, resource, name)?,
            keep_alive: KeepAlive::new(),
            hook: Cell::new(0),
        });
        let id = consumers().add(consumer.clone());
        consumer.hook.set(hooks().add(Hook::Threadsafe(id)));
        *queue.lock() = State { threads, consumer: Some(id), itself: Some(queue.clone()), ..State::default() };
        event_loop::spawn(consumer.serve(id, wake_ups)).detach();
        result.set(Pointer(Arc::as_ptr(&queue)))
    }

    fn napi_ref_threadsafe_function(_, function: Pointer) {
        function.set_referenced(true)
    }

    fn napi_unref_threadsafe_function(_, function: Pointer) {
        function.set_referenced(false)
    }
}
