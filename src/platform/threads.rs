//! Threads, and the locks between them.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// JavaScript runs on a stack of its own, so a thread's needs to be no larger than this.
const STACK_BYTES: usize = 128 << 10;

/// Starts a thread that nobody joins. `body` is boxed, so that std's generic code is compiled once.
pub fn spawn_thread(body: Box<dyn FnOnce() + Send>) -> io::Result<()> {
    spawn_thread_with_stack(STACK_BYTES, body)
}

pub fn spawn_thread_with_stack(stack_bytes: usize, body: Box<dyn FnOnce() + Send>) -> io::Result<()> {
    std::thread::Builder::new().stack_size(stack_bytes).spawn(body).map(drop)
}

/// A panic ends the process, so no lock is ever poisoned.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
