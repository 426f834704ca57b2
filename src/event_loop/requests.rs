//! The jobs of the blocking pool that have yet to call back, for `process.getActiveResourcesInfo` and async hooks.

use crate::engine;
use std::{any::TypeId, cell::RefCell, rc::Rc};

/// Identifies a binding function by the type of its body, because the function itself can capture no name.
pub type JobKind = fn() -> TypeId;

#[derive(Default)]
struct Requests {
    names: Vec<(JobKind, &'static str)>,
    /// Each pending job's kind, and whether it settles a promise.
    slots: Vec<Option<(JobKind, bool)>>,
    free_indices: Vec<usize>,
    last_index: Option<usize>,
}

fn get_requests() -> Rc<RefCell<Requests>> {
    engine::local()
}

/// Records the name under which a binding exports the function of `kind`.
#[inline(never)]
pub fn register_name(kind: JobKind, name: &'static str) {
    get_requests().borrow_mut().names.push((kind, name));
}

pub(super) fn find_name(kind: JobKind) -> Option<&'static str> {
    let id = kind();
    get_requests().borrow().names.iter().find(|(other, _)| other() == id).map(|&(_, name)| name)
}

/// Lists a job, and returns the index for [`remove`].
pub(super) fn add(kind: JobKind) -> usize {
    let requests = get_requests();
    let requests = &mut *requests.borrow_mut();
    let index = requests.free_indices.pop().unwrap_or_else(|| {
        requests.slots.push(None);
        requests.slots.len() - 1
    });
    requests.slots[index] = Some((kind, false));
    requests.last_index = Some(index);
    index
}

pub(super) fn remove(index: usize) {
    let requests = get_requests();
    let requests = &mut *requests.borrow_mut();
    requests.slots[index] = None;
    requests.free_indices.push(index);
    if requests.free_indices.len() == requests.slots.len() && requests.slots.len() > 64 {
        // Returns the memory of a burst.
        (requests.slots, requests.free_indices) = Default::default();
    }
}

/// Says whether the last job that was added since the previous call, if any, settles a promise.
pub fn mark_last(is_promise: bool) {
    let requests = get_requests();
    let requests = &mut *requests.borrow_mut();
    if let Some(Some(job)) = requests.last_index.take().and_then(|index| requests.slots.get_mut(index)) {
        job.1 |= is_promise;
    }
}

/// The function names of the pending jobs that settle a promise or, without `is_promise`, of the others.
pub fn list_names(is_promise: bool) -> Vec<&'static str> {
    let requests = get_requests();
    requests
        .borrow()
        .slots
        .iter()
        .flatten()
        .filter(|job| job.1 == is_promise)
        .filter_map(|job| find_name(job.0))
        .collect()
}
