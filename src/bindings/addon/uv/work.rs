//! `uv_work_t`, on the async work of Node-API.

use super::super::work::{self, Work};
use super::{Loop, run_callback};
use crate::engine::napi::{Data, Status};
use std::{ffi::c_int, ptr, rc::Rc, sync::Arc};

const UV_WORK: c_int = 7;

/// The start of `uv_work_t`.
#[repr(C)]
struct Request {
    data: Data,
    request_type: c_int,
    /// The first of the six private words.
    work_id: usize,
    reserved: [usize; 5],
    uv_loop: *const Loop,
}

#[unsafe(no_mangle)]
extern "C" fn uv_queue_work(
    uv_loop: *const Loop,
    request: *mut Request,
    execute: Option<extern "C" fn(*mut Request)>,
    complete: Option<extern "C" fn(*mut Request, c_int)>,
) -> c_int {
    let Some(execute) = execute else { return -libc::EINVAL };
    let address = request.expose_provenance();
    let work = Work::new(
        Arc::new(move || execute(ptr::with_exposed_provenance_mut(address))),
        Box::new(move |status| {
            // SAFETY: the addon keeps the request until `complete` runs.
            work::get_table().remove(unsafe { (*request).work_id }).ok();
            if let Some(complete) = complete {
                run_callback(|| complete(request, if status == Status::Cancelled { -libc::ECANCELED } else { 0 }));
            }
        }),
    );
    let work_id = work::get_table().add(Rc::clone(&work));
    // SAFETY: the addon has allocated a `uv_work_t`, which no other thread uses before it is queued.
    unsafe {
        (*request).request_type = UV_WORK;
        (*request).work_id = work_id;
        (*request).uv_loop = uv_loop;
    }
    if work.queue().is_err() {
        work::get_table().remove(work_id).ok();
        return -libc::EAGAIN;
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn uv_cancel(request: *const Request) -> c_int {
    // SAFETY: `request` is a `uv_req_t`, which has both fields, and the pool's thread writes neither.
    let (request_type, work_id) = unsafe { ((*request).request_type, (*request).work_id) };
    if request_type != UV_WORK {
        return -libc::EINVAL;
    }
    if work::get_table().get(work_id).is_ok_and(|work| work.cancel()) { 0 } else { -libc::EBUSY }
}
