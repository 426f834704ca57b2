//! The event loop: I/O, immediates, close callbacks and timers, in Node's order, until nothing referenced is left.

mod callback;
mod memory;
pub mod pool;
pub mod reactor;
pub mod requests;
pub mod signals;
pub mod timing;

pub use callback::{Callback, collect_garbage, drain, run_in_callback_scope};
pub use smol::Task;

use crate::engine::{self, Function, Result, Syscall, Value};
use crate::platform;
use requests::JobKind;
use rquickjs::IntoJs;
use smol::{LocalExecutor, future};
use std::cell::{Cell, OnceCell, RefCell};
use std::task::{Poll, Waker};
use std::{rc::Rc, time::Duration};

/// How many tasks run in one I/O phase before timers and immediates get their turn.
const TASKS_PER_TURN: usize = 1024;

/// The JavaScript half of the loop, in `builtins/bootstrap/tasks.js`.
pub struct Hooks {
    pub run_ticks: Function,
    /// Takes whether this is the phase's first call, runs one immediate, and returns whether there was one.
    pub run_immediate: Function,
    /// Takes the time, runs one due timer, and returns whether there was one.
    pub run_timer: Function,
    pub on_rejections: Function,
    pub on_uncaught: Function,
}

/// What runs around each I/O phase, for the libuv handles of addons.
#[cfg(not(target_env = "musl"))]
#[derive(Clone, Copy)]
pub struct IoHooks {
    pub before: fn(),
    pub after: fn(),
}

type Job = Box<dyn FnOnce()>;

#[derive(Default)]
struct State {
    executor: LocalExecutor<'static>,
    reactor: Rc<reactor::Reactor>,
    hooks: OnceCell<Hooks>,
    #[cfg(not(target_env = "musl"))]
    io_hooks: Cell<Option<IoHooks>>,
    references: Rc<Cell<usize>>,
    is_stopped: Cell<bool>,
    has_ticks: Cell<bool>,
    /// Whether a job is queued to run the ticks behind one that threw.
    owes_drain: Cell<bool>,
    has_immediates: Cell<bool>,
    immediates_are_referenced: Cell<bool>,
    next_timer: Cell<Option<f64>>,
    next_timer_has_no_delay: Cell<bool>,
    /// When the loop last woke or looked for due timers.
    phase_started: Cell<Option<f64>>,
    /// Each clone keeps the loop alive.
    remote_references: std::sync::Arc<()>,
    timers_are_referenced: Cell<bool>,
    completions: RefCell<Vec<Job>>,
    closes: RefCell<Vec<Job>>,
    waiting_for_turn: RefCell<Vec<Waker>>,
    turns: Cell<u64>,
}

fn state() -> Rc<State> {
    engine::local()
}

pub fn set_hooks(hooks: Hooks) {
    state().hooks.get_or_init(|| hooks);
}

#[cfg(not(target_env = "musl"))]
pub fn set_io_hooks(hooks: IoHooks) {
    state().io_hooks.set(Some(hooks));
}

/// Asks for the tick queue to be run after the current callback.
pub fn request_ticks() {
    state().has_ticks.set(true);
}

/// Says whether immediates are waiting, and whether any of them is referenced.
pub fn set_immediates(any: bool, referenced: bool) {
    let state = state();
    state.has_immediates.set(any);
    state.immediates_are_referenced.set(referenced);
}

/// Says when, on the clock of [`now`], the next timer is due, whether it asked for no delay, and whether any timer is
/// referenced.
pub fn set_timers(next: Option<f64>, has_no_delay: bool, referenced: bool) {
    let state = state();
    state.next_timer_has_no_delay.set(has_no_delay);
    state.next_timer.set(next);
    state.timers_are_referenced.set(referenced);
}

/// Whole milliseconds since the process started. Timers set within one of them fire together, as in Node.
pub fn now() -> f64 {
    platform::uptime().as_millis() as f64
}

/// What [`now`] was when the loop last woke or looked for due timers, which needs no clock.
pub fn phase_start() -> f64 {
    state().phase_started.get().unwrap_or_else(now)
}

/// When a timer with no delay counts as set. The callback that sets it has used up its millisecond if the clock has
/// ticked meanwhile, so work that is cut into slices does not sleep between them, and polling still does.
pub fn start_without_delay() -> f64 {
    state().phase_started.get().unwrap_or(f64::MIN).max(now() - 1.0)
}

/// Runs a task in the I/O phase. Dropping the result cancels it. It does not keep the loop alive.
pub fn spawn(task: impl Future<Output = ()> + 'static) -> Task<()> {
    // Boxed, so that the executor's generic code is compiled once.
    fn spawn_boxed(task: future::BoxedLocal<()>) -> Task<()> {
        state().executor.spawn(task)
    }
    spawn_boxed(Box::pin(task))
}

/// Lets any thread keep this loop alive, for as long as the upgraded reference exists. Drop that on the loop's thread.
pub fn get_remote_reference() -> std::sync::Weak<()> {
    std::sync::Arc::downgrade(&state().remote_references)
}

/// Runs `job` at the end of the next I/O phase, where it may call JavaScript.
pub fn defer(job: impl FnOnce() + 'static) {
    state().completions.borrow_mut().push(Box::new(job));
}

/// Runs `job` in the next close phase, where it may call JavaScript.
pub fn defer_close(job: impl FnOnce() + 'static) {
    state().closes.borrow_mut().push(Box::new(job));
}

/// Lets the other phases run before a task goes on.
pub async fn next_turn() {
    let started = state().turns.get();
    future::poll_fn(|context| {
        let state = state();
        if state.turns.get() != started {
            return Poll::Ready(());
        }
        state.waiting_for_turn.borrow_mut().push(context.waker().clone());
        Poll::Pending
    })
    .await
}

/// Runs `work` on the blocking pool, keeps the loop alive meanwhile, and calls back with `(error, result)`.
pub fn spawn_blocking<T>(callback: Callback, work: impl FnOnce() -> T + Send + 'static)
where
    T: IntoJs<'static> + Send + 'static,
{
    spawn_request(None, callback, work);
}

/// As [`spawn_blocking`]. A job with a `kind` is listed in [`requests`] until it calls back.
pub fn spawn_request<T>(kind: Option<JobKind>, callback: Callback, work: impl FnOnce() -> T + Send + 'static)
where
    T: IntoJs<'static> + Send + 'static,
{
    type Outcome = Box<dyn FnOnce() -> Result<Value> + Send>;

    fn start(kind: Option<JobKind>, callback: Callback, work: Box<dyn FnOnce() -> Outcome + Send>) {
        let work = memory::bind_to_account(work);
        let (keep_alive, outcome) = match pool::run(work).syscall("pthread_create") {
            Ok(outcome) => (KeepAlive::new(), outcome),
            Err(error) => return defer(move || callback.settle(|| Err(error))),
        };
        let index = kind.map(requests::add);
        spawn(async move {
            let convert = outcome.await;
            index.into_iter().for_each(requests::remove);
            drop(keep_alive);
            callback.settle(convert);
        })
        .detach();
    }
    let work = || -> Outcome {
        let result = work();
        Box::new(|| Ok(result.into_js(&engine::ctx())?))
    };
    start(kind, callback, Box::new(work));
}

/// Keeps the loop running while it exists and is referenced.
pub struct KeepAlive {
    count: Rc<Cell<usize>>,
    is_referenced: Cell<bool>,
}

impl KeepAlive {
    pub fn new() -> Self {
        let keep_alive = Self::unreferenced();
        keep_alive.set(true);
        keep_alive
    }

    pub fn unreferenced() -> Self {
        Self { count: state().references.clone(), is_referenced: Cell::new(false) }
    }

    /// `ref()` and `unref()`.
    pub fn set(&self, referenced: bool) {
        let was = self.is_referenced.replace(referenced);
        self.count.set(self.count.get() + usize::from(referenced) - usize::from(was));
    }
}

impl Drop for KeepAlive {
    fn drop(&mut self) {
        self.set(false);
    }
}

/// Ends the loop for good. No more JavaScript is called.
pub fn stop() {
    state().is_stopped.set(true);
}

pub fn is_stopped() -> bool {
    state().is_stopped.get()
}

/// Whether there is referenced work left.
pub fn is_alive() -> bool {
    state().is_alive()
}

/// Turns the loop until it has no referenced work, or is stopped.
pub fn run() {
    state().turn_while_alive();
}

impl State {
    /// A delay is waited out in whole milliseconds, so that it is never cut short. No delay waits only for the clock.
    fn time_until(&self, due: f64) -> Duration {
        let from =
            if self.next_timer_has_no_delay.get() { platform::uptime() } else { Duration::from_millis(now() as u64) };
        Duration::from_millis(due.ceil() as u64).saturating_sub(from)
    }

    fn has_queued_work(&self) -> bool {
        self.immediates_are_referenced.get()
            || !self.completions.borrow().is_empty()
            || !self.closes.borrow().is_empty()
    }

    fn is_alive(&self) -> bool {
        !self.is_stopped.get()
            && (self.references.get() > 0
                || self.timers_are_referenced.get()
                || self.has_queued_work()
                || std::sync::Arc::strong_count(&self.remote_references) > 1)
    }

    fn turn_while_alive(&self) {
        if self.is_alive() {
            self.run_timers();
        }
        while self.is_alive() {
            #[cfg(not(target_env = "musl"))]
            self.io_hooks.get().inspect(|hooks| (hooks.before)());
            self.run_io();
            #[cfg(not(target_env = "musl"))]
            self.io_hooks.get().inspect(|hooks| (hooks.after)());
            self.run_immediates();
            run_jobs(&self.closes);
            self.run_timers();
        }
    }

    fn run_io(&self) {
        self.turns.set(self.turns.get() + 1);
        self.waiting_for_turn.take().into_iter().for_each(Waker::wake);

        let had_tasks = self.run_ready_tasks();
        callback::run_cleanups();
        let timer_is_due = self.next_timer.get().is_some_and(|due| due <= now());
        let may_wait = !had_tasks && !timer_is_due && !self.has_queued_work() && self.is_alive();
        if may_wait || self.turns.get().is_power_of_two() {
            // A service may never exit.
            engine::code_cache::save(false);
            platform::packed::release_pages();
        }
        if may_wait {
            self.reactor.unless_ready(self.executor.tick(), || self.wait());
        } else if !self.executor.is_empty() {
            self.reactor.react(Duration::ZERO);
        }
        self.run_ready_tasks();
        run_jobs(&self.completions);
    }

    fn wait(&self) {
        let longest = memory::release_unused();
        timing::idle(|| {
            self.reactor.react(self.next_timer.get().map_or(Duration::MAX, |due| self.time_until(due)).min(longest))
        });
        self.phase_started.set(Some(now()));
    }

    fn run_ready_tasks(&self) -> bool {
        (0..TASKS_PER_TURN).take_while(|_| self.executor.try_tick()).count() > 0
    }

    fn run_immediates(&self) {
        let Some(hooks) = self.hooks.get().filter(|_| self.has_immediates.get()) else { return };
        let mut is_first = true;
        self.repeat(|| Ok(hooks.run_immediate.call((std::mem::take(&mut is_first),))?));
    }

    fn run_timers(&self) {
        let Some(hooks) = self.hooks.get() else { return };
        let now = now();
        self.phase_started.set(Some(now));
        if self.next_timer.get().is_some_and(|due| due <= now) {
            self.repeat(|| Ok(hooks.run_timer.call((now,))?));
        }
    }
}

fn run_jobs(queue: &RefCell<Vec<Job>>) {
    queue.take().into_iter().for_each(|job| job());
}
