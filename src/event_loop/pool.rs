//! The pool of threads for blocking work. Threads start on demand and exit when idle.

use super::{Task, reactor};
use crate::engine;
use crate::platform::{self, lock};
use async_task::Runnable;
use std::sync::{Condvar, LazyLock, Mutex, PoisonError};
use std::{cell::Cell, collections::VecDeque, io, thread, time::Duration};

const DEFAULT_THREADS: usize = 4;
const MAX_THREADS: usize = 1024;
/// Addons run their own code on these threads.
const STACK_BYTES: usize = 2 << 20;
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);
/// How often the loop tries again to create a thread while jobs wait for one.
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

struct Pool {
    jobs: VecDeque<Runnable>,
    thread_count: usize,
    /// The threads that are not running a job.
    idle_count: usize,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { jobs: VecDeque::new(), thread_count: 0, idle_count: 0 });
static JOB_QUEUED: Condvar = Condvar::new();
static THREAD_LIMIT: LazyLock<usize> = LazyLock::new(|| {
    std::env::var("UV_THREADPOOL_SIZE").map_or(DEFAULT_THREADS, |text| text.parse().unwrap_or(0)).clamp(1, MAX_THREADS)
});

/// Starts `work` on the pool. It fails only if the pool has no thread and cannot create one. The task does not keep
/// the loop alive, and dropping it cancels work that has not started.
pub fn run<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<Task<T>> {
    // The future is never pending, so it is scheduled again only to be dropped.
    let (job, task) = async_task::spawn(async move { work() }, drop);
    submit_job(job).map(|()| task)
}

fn submit_job(job: Runnable) -> io::Result<()> {
    let mut pool = lock(&POOL);
    let job_count = pool.jobs.len() + 1;
    if pool.grow_for(job_count).is_err() {
        if pool.thread_count > 0 {
            retry_growth();
        } else {
            // A thread that has just exited still counts against the system's limit until the kernel releases it.
            thread::sleep(Duration::from_millis(1));
            pool.grow_for(job_count)?;
        }
    }
    pool.jobs.push_back(job);
    let has_idle_thread = pool.idle_count > 0;
    drop(pool);
    if has_idle_thread {
        JOB_QUEUED.notify_one();
    }
    Ok(())
}

impl Pool {
    /// Creates threads, up to the limit, until `job_count` of them are idle.
    fn grow_for(&mut self, job_count: usize) -> io::Result<()> {
        while self.idle_count < job_count && self.thread_count < *THREAD_LIMIT {
            platform::spawn_thread_with_stack(STACK_BYTES, Box::new(run_jobs))?;
            self.thread_count += 1;
            self.idle_count += 1;
        }
        Ok(())
    }
}

fn run_jobs() {
    let (mut pool, mut has_timed_out) = (lock(&POOL), false);
    loop {
        if let Some(job) = pool.jobs.pop_front() {
            pool.idle_count -= 1;
            drop(pool);
            job.run();
            (pool, has_timed_out) = (lock(&POOL), false);
            pool.idle_count += 1;
        } else if has_timed_out {
            break;
        } else {
            let (guard, result) = JOB_QUEUED.wait_timeout(pool, IDLE_TIMEOUT).unwrap_or_else(PoisonError::into_inner);
            (pool, has_timed_out) = (guard, result.timed_out());
        }
    }
    pool.idle_count -= 1;
    pool.thread_count -= 1;
    // Frees the capacity that a burst left.
    pool.jobs = VecDeque::new();
}

/// The existing threads may all be blocked for good, on a FIFO for example, so queued jobs do not wait only for them.
#[cold]
fn retry_growth() {
    #[derive(Default)]
    struct IsRetrying(Cell<bool>);
    let is_retrying = engine::local::<IsRetrying>();
    if is_retrying.0.replace(true) {
        return;
    }
    let try_grow = || {
        let mut pool = lock(&POOL);
        let job_count = pool.jobs.len();
        pool.grow_for(job_count).is_ok()
    };
    super::spawn(async move {
        while is_retrying.0.get() {
            reactor::pause(RETRY_INTERVAL).await;
            is_retrying.0.set(!try_grow());
        }
    })
    .detach();
}
