//! libuv's threads and locks, whose types are those of pthreads.

use crate::engine::napi::Data;
use crate::platform;
use libc::{pthread_cond_t, pthread_key_t, pthread_mutex_t, pthread_rwlock_t, pthread_t, sem_t};
use std::ffi::{c_int, c_uint};
use std::{mem::MaybeUninit, ptr::null, ptr::null_mut, time::Duration};

/// Exports functions whose bodies pass the addon's pointers to libc.
macro_rules! export {
    ($(fn $name:ident($($parameter:ident: $Type:ty),*) $(-> $Result:ty)? $body:block)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($parameter: $Type),*) $(-> $Result)? {
            // SAFETY: libuv's requirements on each argument are those of the libc function that gets it.
            unsafe { $body }
        }
    )*};
}

type ThreadEntry = extern "C" fn(Data);

/// `uv_thread_options_t`.
#[repr(C)]
struct ThreadOptions {
    flags: c_uint,
    stack_size: usize,
}

const UV_THREAD_HAS_STACK_SIZE: c_uint = 1;

extern "C" fn run_thread(start: Data) -> Data {
    // SAFETY: `uv_thread_create_ex` boxed the pair for this thread alone.
    let (entry, argument) = *unsafe { Box::from_raw(start.cast::<(ThreadEntry, Data)>()) };
    entry(argument);
    null_mut()
}

/// Converts the result of a semaphore function, which sets `errno`, and repeats a call that a signal interrupted.
fn call_semaphore(operation: impl Fn() -> c_int) -> c_int {
    platform::to_negative_errno(rustix::io::retry_on_intr(|| {
        platform::cvt(operation()).map(drop).map_err(platform::errno)
    }))
}

/// The result of a failed attempt to take a lock is `UV_EBUSY`, whatever the cause.
fn to_try_status(result: c_int) -> c_int {
    if result == 0 { 0 } else { -libc::EBUSY }
}

export! {
    fn uv_thread_create_ex(thread: *mut pthread_t, options: &ThreadOptions, entry: ThreadEntry, argument: Data) -> c_int {
        let mut attributes = MaybeUninit::uninit();
        libc::pthread_attr_init(attributes.as_mut_ptr());
        if options.flags & UV_THREAD_HAS_STACK_SIZE != 0 && options.stack_size > 0 {
            libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), options.stack_size.max(libc::PTHREAD_STACK_MIN));
        }
        let start = Box::into_raw(Box::new((entry, argument)));
        let result = libc::pthread_create(thread, attributes.as_ptr(), run_thread, start.cast());
        if result != 0 {
            drop(Box::from_raw(start));
        }
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        -result
    }
    fn uv_thread_join(thread: &pthread_t) -> c_int { -libc::pthread_join(*thread, null_mut()) }
    fn uv_thread_detach(thread: &pthread_t) -> c_int { -libc::pthread_detach(*thread) }
    fn uv_thread_self() -> pthread_t { libc::pthread_self() }
    fn uv_thread_equal(left: &pthread_t, right: &pthread_t) -> c_int { libc::pthread_equal(*left, *right) }
    fn uv_os_getpid() -> libc::pid_t { libc::getpid() }
    fn uv_once(guard: *mut libc::pthread_once_t, callback: extern "C" fn()) { libc::pthread_once(guard, callback); }

    fn uv_key_create(key: *mut pthread_key_t) -> c_int { -libc::pthread_key_create(key, None) }
    fn uv_key_delete(key: &pthread_key_t) { libc::pthread_key_delete(*key); }
    fn uv_key_get(key: &pthread_key_t) -> Data { libc::pthread_getspecific(*key) }
    fn uv_key_set(key: &pthread_key_t, value: Data) { libc::pthread_setspecific(*key, value); }

    fn uv_mutex_init(mutex: *mut pthread_mutex_t) -> c_int { -libc::pthread_mutex_init(mutex, null()) }
    fn uv_mutex_init_recursive(mutex: *mut pthread_mutex_t) -> c_int {
        mutex.write(libc::PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP);
        0
    }
    fn uv_mutex_destroy(mutex: *mut pthread_mutex_t) { libc::pthread_mutex_destroy(mutex); }
    fn uv_mutex_lock(mutex: *mut pthread_mutex_t) { libc::pthread_mutex_lock(mutex); }
    fn uv_mutex_trylock(mutex: *mut pthread_mutex_t) -> c_int { to_try_status(libc::pthread_mutex_trylock(mutex)) }
    fn uv_mutex_unlock(mutex: *mut pthread_mutex_t) { libc::pthread_mutex_unlock(mutex); }

    fn uv_rwlock_init(lock: *mut pthread_rwlock_t) -> c_int { -libc::pthread_rwlock_init(lock, null()) }
    fn uv_rwlock_destroy(lock: *mut pthread_rwlock_t) { libc::pthread_rwlock_destroy(lock); }
    fn uv_rwlock_rdlock(lock: *mut pthread_rwlock_t) { libc::pthread_rwlock_rdlock(lock); }
    fn uv_rwlock_tryrdlock(lock: *mut pthread_rwlock_t) -> c_int { to_try_status(libc::pthread_rwlock_tryrdlock(lock)) }
    fn uv_rwlock_rdunlock(lock: *mut pthread_rwlock_t) { libc::pthread_rwlock_unlock(lock); }
    fn uv_rwlock_wrlock(lock: *mut pthread_rwlock_t) { libc::pthread_rwlock_wrlock(lock); }
    fn uv_rwlock_trywrlock(lock: *mut pthread_rwlock_t) -> c_int { to_try_status(libc::pthread_rwlock_trywrlock(lock)) }
    fn uv_rwlock_wrunlock(lock: *mut pthread_rwlock_t) { libc::pthread_rwlock_unlock(lock); }

    fn uv_sem_init(semaphore: *mut sem_t, value: c_uint) -> c_int { call_semaphore(|| libc::sem_init(semaphore, 0, value)) }
    fn uv_sem_destroy(semaphore: *mut sem_t) { libc::sem_destroy(semaphore); }
    fn uv_sem_post(semaphore: *mut sem_t) { libc::sem_post(semaphore); }
    fn uv_sem_wait(semaphore: *mut sem_t) { call_semaphore(|| libc::sem_wait(semaphore)); }
    fn uv_sem_trywait(semaphore: *mut sem_t) -> c_int { call_semaphore(|| libc::sem_trywait(semaphore)) }

    fn uv_cond_init(condition: *mut pthread_cond_t) -> c_int {
        let mut attributes = MaybeUninit::uninit();
        libc::pthread_condattr_init(attributes.as_mut_ptr());
        libc::pthread_condattr_setclock(attributes.as_mut_ptr(), libc::CLOCK_MONOTONIC);
        let result = libc::pthread_cond_init(condition, attributes.as_ptr());
        libc::pthread_condattr_destroy(attributes.as_mut_ptr());
        -result
    }
    fn uv_cond_destroy(condition: *mut pthread_cond_t) { libc::pthread_cond_destroy(condition); }
    fn uv_cond_signal(condition: *mut pthread_cond_t) { libc::pthread_cond_signal(condition); }
    fn uv_cond_broadcast(condition: *mut pthread_cond_t) { libc::pthread_cond_broadcast(condition); }
    fn uv_cond_wait(condition: *mut pthread_cond_t, mutex: *mut pthread_mutex_t) {
        libc::pthread_cond_wait(condition, mutex);
    }
    fn uv_cond_timedwait(condition: *mut pthread_cond_t, mutex: *mut pthread_mutex_t, timeout: u64) -> c_int {
        let deadline = platform::monotonic_clock() + Duration::from_nanos(timeout);
        let mut time: libc::timespec = std::mem::zeroed();
        time.tv_sec = deadline.as_secs().try_into().unwrap_or(libc::time_t::MAX);
        time.tv_nsec = deadline.subsec_nanos() as _;
        -libc::pthread_cond_timedwait(condition, mutex, &time)
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_thread_create(thread: *mut pthread_t, entry: ThreadEntry, argument: Data) -> c_int {
    uv_thread_create_ex(thread, &ThreadOptions { flags: 0, stack_size: 0 }, entry, argument)
}

#[unsafe(no_mangle)]
extern "C" fn uv_sleep(milliseconds: c_uint) {
    std::thread::sleep(Duration::from_millis(milliseconds.into()));
}
