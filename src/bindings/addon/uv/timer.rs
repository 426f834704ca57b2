//! `uv_timer_t`, and libuv's clocks.

use super::handle::{Callback, Handle, HandlePointer, HandleType, get_handle_size};
use super::{Loop, run_callback, to_status};
use crate::platform::monotonic_clock;
use rustix::time::{Itimerspec, TimerfdTimerFlags, Timespec, timerfd_settime};
use std::cell::{Cell, RefCell};
use std::{collections::BTreeMap, ffi::c_int, time::Duration};

/// The longest that the timerfd is set for, which a 32-bit kernel interface still takes.
const MAX_DELAY: Duration = Duration::from_secs(i32::MAX as u64 / 2);

/// The deadline on the clock of `uv_now`, then a sequence number that keeps timers in the order of their start.
type TimerKey = (u64, u64);

#[derive(Default)]
pub(super) struct Timer {
    key: Cell<TimerKey>,
    repeat: Cell<u64>,
    callback: Cell<Callback<Timer>>,
}

const _: () = assert!(size_of::<Handle<Timer>>() <= get_handle_size(HandleType::Timer as c_int));

#[derive(Default)]
pub(super) struct TimerQueue {
    handles: RefCell<BTreeMap<TimerKey, HandlePointer<Timer>>>,
    next_sequence: Cell<u64>,
    /// The deadline that the timerfd is set to.
    armed_deadline: Cell<Option<u64>>,
}

impl HandlePointer<Timer> {
    fn start(self, timeout: u64) {
        self.stop();
        let uv_loop = self.get_loop();
        let key = (uv_now().saturating_add(timeout), uv_loop.timers.next_sequence.get());
        uv_loop.timers.next_sequence.set(key.1 + 1);
        uv_loop.timers.handles.borrow_mut().insert(key, self);
        uv_loop.arm_timer_fd(key.0);
        self.state.key.set(key);
        self.set_active(true);
    }

    pub(super) fn stop(self) {
        if self.is_active() {
            self.get_loop().timers.handles.borrow_mut().remove(&self.state.key.get());
            self.set_active(false);
        }
    }
}

impl Loop {
    /// Makes the timerfd expire no later than `deadline`.
    fn arm_timer_fd(&self, deadline: u64) {
        if self.timers.armed_deadline.get().is_some_and(|armed| armed <= deadline) {
            return;
        }
        self.timers.armed_deadline.set(Some(deadline));
        // A delay of zero would disarm it.
        let delay = Duration::from_millis(deadline).saturating_sub(monotonic_clock());
        let it_value = delay.clamp(Duration::from_nanos(1), MAX_DELAY).try_into().unwrap_or_default();
        let setting = Itimerspec { it_interval: Timespec::default(), it_value };
        timerfd_settime(&self.get_backend().timer_fd, TimerfdTimerFlags::empty(), &setting).ok();
    }

    /// Runs the timers that are due. One that a callback starts waits for the next iteration.
    pub(super) fn run_timers(&self) {
        let limit = (uv_now(), self.timers.next_sequence.get());
        let get_first = || self.timers.handles.borrow().first_key_value().map(|(&key, &handle)| (key, handle));
        while let Some((_, handle)) = get_first().filter(|(key, _)| *key < limit) {
            handle.stop();
            uv_timer_again(handle);
            if let Some(callback) = handle.state.callback.get() {
                run_callback(|| callback(handle));
            }
        }
        self.timers.armed_deadline.set(None);
        if let Some(((deadline, _), _)) = get_first() {
            self.arm_timer_fd(deadline);
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_init(uv_loop: &Loop, handle: HandlePointer<Timer>) -> c_int {
    to_status(|| handle.initialize(uv_loop, HandleType::Timer, Timer::default()))
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_start(
    handle: HandlePointer<Timer>,
    callback: Callback<Timer>,
    timeout: u64,
    repeat: u64,
) -> c_int {
    to_status(|| {
        handle.validate_start(callback.is_some())?;
        handle.state.callback.set(callback);
        handle.state.repeat.set(repeat);
        handle.start(timeout);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_stop(handle: HandlePointer<Timer>) -> c_int {
    handle.stop();
    0
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_again(handle: HandlePointer<Timer>) -> c_int {
    to_status(|| {
        handle.validate_start(handle.state.callback.get().is_some())?;
        if let repeat @ 1.. = handle.state.repeat.get() {
            handle.start(repeat);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_set_repeat(handle: HandlePointer<Timer>, repeat: u64) {
    handle.state.repeat.set(repeat);
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_get_repeat(handle: HandlePointer<Timer>) -> u64 {
    handle.state.repeat.get()
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_get_due_in(handle: HandlePointer<Timer>) -> u64 {
    handle.state.key.get().0.saturating_sub(uv_now())
}

/// Reads the clock on each call, so it does not need its loop parameter.
#[unsafe(no_mangle)]
extern "C" fn uv_now() -> u64 {
    monotonic_clock().as_millis() as u64
}

/// `uv_now` caches nothing, so it is always up to date.
#[unsafe(no_mangle)]
extern "C" fn uv_update_time(_: &Loop) {}

#[unsafe(no_mangle)]
extern "C" fn uv_hrtime() -> u64 {
    monotonic_clock().as_nanos() as u64
}
