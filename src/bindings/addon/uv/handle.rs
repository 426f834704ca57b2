//! `uv_handle_t`: the fields and functions that all handle types share.
//!
//! The addon allocates a handle, with the size that `uv.h` gives it. mote's state is in the private part.

use super::{Loop, async_handle::Async, phases::PhaseHandle, poll::Poll, timer::Timer};
use crate::engine::napi::Data;
use crate::event_loop;
use std::{cell::Cell, ffi::c_int, io, ops::Deref, ptr::NonNull};

/// `uv_handle_type`, less the types that are not implemented.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub(super) enum HandleType {
    Async = 1,
    Check = 2,
    Idle = 6,
    Poll = 8,
    Prepare = 9,
    Timer = 13,
}

/// `sizeof` of the struct in `uv.h` whose `uv_handle_type` is `handle_type`.
pub(super) const fn get_handle_size(handle_type: c_int) -> usize {
    const WORD: usize = size_of::<usize>();
    const HANDLE: usize = 12 * WORD;
    const BASE_TYPE: c_int = 5;
    match handle_type {
        BASE_TYPE => HANDLE,
        _ if handle_type == HandleType::Async as c_int => HANDLE + 4 * WORD,
        _ if handle_type == HandleType::Poll as c_int => HANDLE + 6 * WORD + 12usize.next_multiple_of(WORD),
        _ if handle_type == HandleType::Timer as c_int => HANDLE + 4 * WORD + 24,
        _ if handle_type == HandleType::Check as c_int
            || handle_type == HandleType::Idle as c_int
            || handle_type == HandleType::Prepare as c_int =>
        {
            HANDLE + 3 * WORD
        }
        _ => usize::MAX,
    }
}

pub(super) type Callback<T = ()> = Option<extern "C" fn(HandlePointer<T>)>;

/// A handle whose type has the state `T`. The first three fields are public in `uv.h`.
#[repr(C)]
pub(super) struct Handle<T> {
    data: Cell<Data>,
    uv_loop: *const Loop,
    pub(super) handle_type: HandleType,
    close_callback: Cell<Callback>,
    is_active: Cell<bool>,
    is_referenced: Cell<bool>,
    is_closing: Cell<bool>,
    pub(super) state: T,
}

/// A pointer from an addon, valid from the handle's initialization until its close callback starts.
#[repr(transparent)]
pub(super) struct HandlePointer<T = ()>(NonNull<Handle<T>>);

impl<T> Clone for HandlePointer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for HandlePointer<T> {}

impl<T> PartialEq for HandlePointer<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Deref for HandlePointer<T> {
    type Target = Handle<T>;

    fn deref(&self) -> &Handle<T> {
        // SAFETY: the addon keeps an initialized handle in place until its close callback, and mote's copies of the
        // pointer are removed by `uv_close`.
        unsafe { self.0.as_ref() }
    }
}

impl<T> HandlePointer<T> {
    /// Initializes every field but `data`, which addons often set first.
    pub(super) fn initialize(self, uv_loop: &Loop, handle_type: HandleType, state: T) -> io::Result<()> {
        uv_loop.ensure_backend()?;
        let handle = self.0.as_ptr();
        // SAFETY: the addon has allocated the struct of `handle_type`, and each type asserts that its state fits.
        unsafe {
            (&raw mut (*handle).uv_loop).write(uv_loop);
            (&raw mut (*handle).handle_type).write(handle_type);
            (&raw mut (*handle).close_callback).write(Cell::new(None));
            (&raw mut (*handle).is_active).write(Cell::new(false));
            (&raw mut (*handle).is_referenced).write(Cell::new(true));
            (&raw mut (*handle).is_closing).write(Cell::new(false));
            (&raw mut (*handle).state).write(state);
        }
        Ok(())
    }
}

impl HandlePointer {
    fn downcast<T>(self) -> HandlePointer<T> {
        HandlePointer(self.0.cast())
    }

    pub(super) fn finish_close(self) {
        if let Some(callback) = self.close_callback.get() {
            super::run_callback(|| callback(self));
        }
    }
}

impl<T> Handle<T> {
    pub(super) fn get_loop(&self) -> &Loop {
        // SAFETY: the loop lives as long as its engine, on whose thread the addon uses the handle.
        unsafe { &*self.uv_loop }
    }

    pub(super) fn is_active(&self) -> bool {
        self.is_active.get()
    }

    /// Fails with `EINVAL` if the handle is closing or `has_callback` is false.
    pub(super) fn validate_start(&self, has_callback: bool) -> io::Result<()> {
        (has_callback && !self.is_closing.get()).ok_or_else(|| io::ErrorKind::InvalidInput.into())
    }

    pub(super) fn set_active(&self, is_active: bool) {
        self.set_flag(&self.is_active, is_active);
    }

    /// Sets `flag`, which is `is_active` or `is_referenced`, and updates whether the loop stays alive.
    fn set_flag(&self, flag: &Cell<bool>, value: bool) {
        let keeps_alive = || usize::from(self.is_active.get() && self.is_referenced.get());
        let (uv_loop, previous) = (self.get_loop(), keeps_alive());
        flag.set(value);
        uv_loop.referenced_count.update(|count| count + keeps_alive() - previous);
        uv_loop.get_backend().keep_alive.set(uv_loop.referenced_count.get() > 0);
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_close(handle: HandlePointer, callback: Callback) {
    if handle.is_closing.replace(true) {
        return;
    }
    match handle.handle_type {
        HandleType::Async => handle.downcast::<Async>().stop(),
        HandleType::Poll => handle.downcast::<Poll>().stop(),
        HandleType::Timer => handle.downcast::<Timer>().stop(),
        HandleType::Check | HandleType::Idle | HandleType::Prepare => handle.downcast::<PhaseHandle>().stop(),
    }
    handle.close_callback.set(callback);
    handle.get_loop().closing_handles.borrow_mut().push(handle);
    event_loop::defer_close(super::run_close_callbacks);
}

#[unsafe(no_mangle)]
extern "C" fn uv_ref(handle: HandlePointer) {
    handle.set_flag(&handle.is_referenced, true);
}

#[unsafe(no_mangle)]
extern "C" fn uv_unref(handle: HandlePointer) {
    handle.set_flag(&handle.is_referenced, false);
}

// Addons also call the next three on a zeroed handle, which has no valid `handle_type`, so they read one field only.

macro_rules! export_flags {
    ($($name:ident => $field:ident,)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(handle: HandlePointer) -> c_int {
            // SAFETY: the handle is initialized or zeroed.
            unsafe { (*handle.0.as_ptr()).$field.get() }.into()
        }
    )*};
}

export_flags! {
    uv_has_ref => is_referenced,
    uv_is_active => is_active,
    uv_is_closing => is_closing,
}

/// Exports the getter and the setter of `data`, which is the first field of a handle, a request and a loop.
macro_rules! export_data_accessors {
    ($($getter:ident, $setter:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $getter(data: &Cell<Data>) -> Data {
            data.get()
        }

        #[unsafe(no_mangle)]
        extern "C" fn $setter(data: &Cell<Data>, value: Data) {
            data.set(value);
        }
    )*};
}

export_data_accessors! {
    uv_handle_get_data, uv_handle_set_data;
    uv_loop_get_data, uv_loop_set_data;
    uv_req_get_data, uv_req_set_data;
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_get_loop(handle: HandlePointer) -> *const Loop {
    handle.uv_loop
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_get_type(handle: HandlePointer) -> HandleType {
    handle.handle_type
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_size(handle_type: c_int) -> usize {
    get_handle_size(handle_type)
}

#[unsafe(no_mangle)]
extern "C" fn uv_fileno(handle: HandlePointer, fd: &mut c_int) -> c_int {
    match handle.handle_type {
        HandleType::Poll if handle.is_closing.get() => return -libc::EBADF,
        HandleType::Poll => *fd = handle.downcast::<Poll>().state.fd,
        _ => return -libc::EINVAL,
    }
    0
}
