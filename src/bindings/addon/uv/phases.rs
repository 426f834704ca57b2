//! `uv_idle_t`, `uv_prepare_t` and `uv_check_t`: callbacks before and after the I/O phase of every iteration.

use super::handle::{Callback, Handle, HandlePointer, HandleType, get_handle_size};
use super::{Loop, run_callback, to_status};
use crate::{engine, event_loop};
use std::{cell::Cell, ffi::c_int};

#[derive(Default)]
pub(super) struct PhaseHandle {
    callback: Cell<Callback<PhaseHandle>>,
}

const _: () = assert!(size_of::<Handle<PhaseHandle>>() <= get_handle_size(HandleType::Idle as c_int));

impl HandlePointer<PhaseHandle> {
    fn start(self, callback: Callback<PhaseHandle>) -> c_int {
        if self.is_active() {
            return 0;
        }
        to_status(|| {
            self.validate_start(callback.is_some())?;
            self.state.callback.set(callback);
            self.get_loop().phase_handles.borrow_mut().push(self);
            self.set_active(true);
            event_loop::set_io_hooks(event_loop::IoHooks { before: run_before_io, after: run_after_io });
            prevent_blocking_if_idle(self.get_loop());
            Ok(())
        })
    }

    pub(super) fn stop(self) {
        self.get_loop().phase_handles.borrow_mut().retain(|&other| other != self);
        self.set_active(false);
    }
}

impl Loop {
    /// Runs the active handles of `handle_type`, newest first.
    pub(super) fn run_phase(&self, handle_type: HandleType) {
        // A handle that a callback closes stays allocated until the close phase.
        let handles = self.phase_handles.borrow().clone();
        for handle in handles.into_iter().rev().filter(|handle| handle.handle_type == handle_type) {
            if let Some(callback) = handle.state.callback.get().filter(|_| handle.is_active()) {
                run_callback(|| callback(handle));
            }
        }
    }

    pub(super) fn has_idle_handle(&self) -> bool {
        self.phase_handles.borrow().iter().any(|handle| handle.handle_type == HandleType::Idle)
    }
}

/// An active idle handle makes the loop poll for I/O without blocking.
fn prevent_blocking_if_idle(uv_loop: &Loop) {
    if uv_loop.has_idle_handle() {
        rustix::io::write(&uv_loop.get_backend().event_fd, &1_u64.to_ne_bytes()).ok();
    }
}

fn run_before_io() {
    let uv_loop = engine::local::<Loop>();
    uv_loop.run_phase(HandleType::Idle);
    uv_loop.run_phase(HandleType::Prepare);
    prevent_blocking_if_idle(&uv_loop);
}

fn run_after_io() {
    engine::local::<Loop>().run_phase(HandleType::Check);
}

macro_rules! export_phase_handles {
    ($($handle_type:ident: $init:ident, $start:ident, $stop:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $init(uv_loop: &Loop, handle: HandlePointer<PhaseHandle>) -> c_int {
            to_status(|| handle.initialize(uv_loop, HandleType::$handle_type, PhaseHandle::default()))
        }

        #[unsafe(no_mangle)]
        extern "C" fn $start(handle: HandlePointer<PhaseHandle>, callback: Callback<PhaseHandle>) -> c_int {
            handle.start(callback)
        }

        #[unsafe(no_mangle)]
        extern "C" fn $stop(handle: HandlePointer<PhaseHandle>) -> c_int {
            handle.stop();
            0
        }
    )*};
}

export_phase_handles! {
    Check: uv_check_init, uv_check_start, uv_check_stop;
    Idle: uv_idle_init, uv_idle_start, uv_idle_stop;
    Prepare: uv_prepare_init, uv_prepare_start, uv_prepare_stop;
}
