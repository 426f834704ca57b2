//! A worker: an engine and a loop on a thread of their own.

use super::port::{Endpoint, Port};
use crate::bindings::{prelude::*, program};
use crate::cli::{self, Invocation};
use crate::engine::{heap, interrupt::InterruptGuard};
use crate::event_loop::timing::{self, Milestone, Timing};
use crate::platform::accounting::{Charge, get_account};
use crate::platform::resources;
use smol::channel::{Receiver, Sender, bounded, unbounded};
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU32, Ordering};

/// The code of a worker that is stopped from outside.
const TERMINATED: i32 = 1;

static LAST_THREAD_ID: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static EXIT_CODE: Cell<Option<i32>> = const { Cell::new(None) };
    static IS_OUT_OF_MEMORY: Cell<bool> = const { Cell::new(false) };
}

pub fn init(exports: &Exports) {
    exports.function("spawn", spawn);
    exports.function("terminate", |worker: Native<Worker>| worker.running.close());
    exports.function("refWorker", |worker: Native<Worker>, referenced: bool| worker.keep_alive.set(referenced));
    exports.function("timingOf", |worker: Native<Worker>| worker.timing.read());
    exports.function("probe", probe);
    exports.function("takeParentPort", || engine::local::<ParentPort>().0.take().map(Port::new));
}

/// In a worker, its end of the port that `spawn` returned.
#[derive(Default)]
struct ParentPort(RefCell<Option<Endpoint>>);

/// Asks a worker for its user and system time in microseconds, its used heap, external memory and limit in bytes,
/// and the figures of `realm::get_heap_counts`.
type Probe = Sender<[f64; 8]>;

struct Worker {
    /// Closing this, or dropping it, stops the worker.
    running: Sender<Probe>,
    timing: Timing,
    keep_alive: KeepAlive,
}

/// Calls back with the answer, or with none if the worker ends first.
fn probe(worker: Native<Worker>, on_answer: Callback) {
    let ((probe, answer), keep_alive) = (bounded(1), KeepAlive::new());
    worker.running.try_send(probe).ok();
    event_loop::spawn(async move {
        let answer = answer.recv().await.ok().map(Vec::from);
        drop(keep_alive);
        on_answer.call((answer,));
    })
    .detach();
}

fn answer(probe: Probe) {
    let [user, system] = resources::cpu_times(&resources::usage(libc::RUSAGE_THREAD));
    let heap::Statistics { heap_used, external, .. } = heap::compute_statistics();
    let [realms, allocated, used] = engine::realm::get_heap_counts();
    probe
        .try_send([user, system, heap_used as f64, external as f64, heap::limit() as f64, realms, allocated, used])
        .ok();
}

/// Starts a worker. Given an `exec_argv` or an `environment`, it has options of its own, and otherwise ours. Returns
/// `[handle, port, thread id]`.
///
/// `on_exit` gets the exit code, and whether the worker ran out of memory.
fn spawn(
    exec_argv: Option<Vec<OwnedText>>,
    environment: Option<Object>,
    heap_megabytes: Option<f64>,
    stack_megabytes: Option<f64>,
    on_exit: Callback,
) -> Result<impl IntoJs<'static>> {
    let mut invocation = Invocation { arguments: Vec::new(), ..program::invocation().borrow().clone() };
    if exec_argv.is_some() || environment.is_some() {
        let own_words = exec_argv.map(|words| words.into_iter().map(|word| word.0).collect());
        invocation.exec_argv = own_words.unwrap_or(invocation.exec_argv);
        let get_variable = |name: &str| {
            let value = environment.as_ref()?.get::<_, Option<OwnedText>>(name).ok()??.0;
            // A privileged process ignores the variables that it inherited, for its workers too.
            let is_inherited = std::env::var_os(name).is_some_and(|inherited| inherited.to_string_lossy() == value);
            (!is_inherited || platform::env::secure_getenv(name).is_some()).then_some(value)
        };
        let parsed = cli::parse_options(&invocation.exec_argv, &get_variable);
        invocation.options = parsed.map_err(|reason| {
            let source = if reason.contains("NODE_OPTIONS") { "NODE_OPTIONS env variable" } else { "execArgv flags" };
            let message =
                format!("Initiated Worker with invalid {source}: {}", reason.trim_start_matches("bad option: "));
            Error::coded("ERR_WORKER_INVALID_EXEC_ARGV", message)
        })?;
    }
    let mut limits = invocation.options.limits();
    limits.heap_bytes = heap_megabytes.map(|size| (size * f64::from(1 << 20)) as usize).or(limits.heap_bytes);
    limits.stack_kilobytes = stack_megabytes.map(|size| (size * 1024.0) as usize).or(limits.stack_kilobytes);

    let [ours, theirs] = Endpoint::pair();
    let ((running, stop_signal), (report, outcome)) = (unbounded(), bounded(1));
    let late_probes = stop_signal.clone();
    let timing = Timing::default();
    let its_timing = timing.clone();
    let body = move || {
        its_timing.adopt();
        timing::reach(Milestone::EngineStart);
        heap::on_exhausted(|| {
            IS_OUT_OF_MEMORY.set(true);
            event_loop::stop();
        });
        let charge = Charge::open_account();
        charge.account.reset_peak_size();
        charge.run_in_account(|| engine::run(limits, || run(invocation, theirs, stop_signal)).ok());
        let outcome = (EXIT_CODE.get().unwrap_or(TERMINATED), IS_OUT_OF_MEMORY.get());
        report.try_send((outcome, charge.account.get_peak_size())).ok();
    };
    platform::spawn_thread(Box::new(body))
        .map_err(|error| Error::coded("ERR_WORKER_INIT_FAILED", format!("Worker initialization failure: {error}")))?;

    let worker = Native::new(Worker { running, timing, keep_alive: KeepAlive::new() });
    let held = worker.clone();
    event_loop::spawn(async move {
        let (outcome, peak_size) = outcome.recv().await.unwrap_or(((TERMINATED, false), 0));
        // This thread releases the pages that the worker has freed.
        get_account().add_to_peak_size(peak_size);
        held.keep_alive.set(false);
        // Probes that came too late get no answer.
        late_probes.close();
        while late_probes.try_recv().is_ok() {}
        on_exit.call(outcome);
    })
    .detach();
    Ok(List((worker, Port::new(ours), LAST_THREAD_ID.fetch_add(1, Ordering::Relaxed) + 1)))
}

fn run(invocation: Invocation, parent: Endpoint, stop_signal: Receiver<Probe>) {
    program::ON_WORKER_EXIT.set(Some(|code| EXIT_CODE.set(EXIT_CODE.get().or(Some(code)))));
    engine::local::<ParentPort>().0.replace(Some(parent));

    // One of these reaches a busy worker, and the other an idle one.
    let signal = stop_signal.clone();
    let _watch = InterruptGuard::new(move || {
        signal.try_recv().into_iter().for_each(answer);
        if signal.is_closed() {
            event_loop::stop();
        }
        event_loop::is_stopped()
    });
    let _waiter = event_loop::spawn(async move {
        while let Ok(probe) = stop_signal.recv().await {
            answer(probe);
        }
        event_loop::stop();
    });
    program::run_program(invocation);
}
