//! The Web Locks manager, which all threads of the process share.

use crate::bindings::prelude::*;
use crate::platform::lock;
use smol::channel::{Receiver, Sender, unbounded};
use std::collections::{HashMap, VecDeque};
use std::sync::{LazyLock, Mutex};

pub fn init(exports: &Exports) {
    exports.function("requestLock", request_lock);
    exports.function("releaseLock", release_lock);
    exports.function("takeLockEvent", || engine::local::<Client>().receiver.try_recv().ok().map(List));
    exports.function("watchLockEvents", watch_events);
}

/// A request's id, and whether its lock was granted (true) or stolen (false).
type Event = (i64, bool);

struct Request {
    id: i64,
    is_shared: bool,
    client: Sender<Event>,
}

/// The requests for one name, sorted by id. The first `held_count` hold the lock.
#[derive(Default)]
struct Queue {
    requests: VecDeque<Request>,
    held_count: usize,
}

impl Queue {
    fn is_compatible(&self, is_shared: bool) -> bool {
        self.held_count == 0 || (is_shared && self.requests[0].is_shared)
    }

    fn grant_pending(&mut self) {
        while let Some(next) = self.requests.get(self.held_count).filter(|next| self.is_compatible(next.is_shared)) {
            next.client.try_send((next.id, true)).ok();
            self.held_count += 1;
        }
    }
}

#[derive(Default)]
struct Manager {
    queues: HashMap<String, Queue>,
    last_id: i64,
}

static MANAGER: LazyLock<Mutex<Manager>> = LazyLock::new(Mutex::default);

/// One engine's event channel. Dropping it, when the engine ends, removes that engine's requests.
struct Client {
    sender: Sender<Event>,
    receiver: Receiver<Event>,
}

impl Default for Client {
    fn default() -> Self {
        let (sender, receiver) = unbounded();
        Self { sender, receiver }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let is_foreign = |request: &Request| !request.client.same_channel(&self.sender);
        lock(&MANAGER).queues.retain(|_, queue| {
            queue.held_count = queue.requests.range(..queue.held_count).filter(|request| is_foreign(request)).count();
            queue.requests.retain(is_foreign);
            queue.grant_pending();
            !queue.requests.is_empty()
        });
    }
}

/// Returns the request's id, or `None` if `if_available` is set and the request would have to wait.
fn request_lock(name: OwnedText, is_shared: bool, if_available: bool, steal: bool) -> Option<i64> {
    let client = engine::local::<Client>().sender.clone();
    let mut manager = lock(&MANAGER);
    manager.last_id += 1;
    // A negative id keeps the queue sorted when the request goes to its front.
    let id = if steal { -manager.last_id } else { manager.last_id };
    let queue = manager.queues.entry(name.0).or_default();
    if if_available && (queue.requests.len() > queue.held_count || !queue.is_compatible(is_shared)) {
        return None;
    }
    let request = Request { id, is_shared, client };
    if steal {
        for holder in queue.requests.drain(..std::mem::take(&mut queue.held_count)) {
            holder.client.try_send((holder.id, false)).ok();
        }
        queue.requests.push_front(request);
    } else {
        queue.requests.push_back(request);
    }
    queue.grant_pending();
    Some(id)
}

/// Removes a held or pending request. Does nothing if its lock was stolen.
fn release_lock(name: Text, id: i64) {
    let queues = &mut lock(&MANAGER).queues;
    let Some(queue) = queues.get_mut(&*name) else { return };
    let Ok(index) = queue.requests.binary_search_by_key(&id, |request| request.id) else { return };
    queue.requests.remove(index);
    queue.held_count -= usize::from(index < queue.held_count);
    queue.grant_pending();
    if queue.requests.is_empty() {
        queues.remove(&*name);
    }
}

/// Calls `on_event` with each event that `takeLockEvent` has not taken. Does not keep the loop alive.
fn watch_events(on_event: Callback) {
    let receiver = engine::local::<Client>().receiver.clone();
    event_loop::spawn(async move {
        while let Ok(event) = receiver.recv().await {
            on_event.call(event);
        }
    })
    .detach();
}
