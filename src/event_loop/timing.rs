//! When a thread passed each point of its life, and how long its loop has waited. Other threads may read this.

use crate::platform;
use std::sync::{Arc, Mutex, MutexGuard};

/// In the order in which they are reached.
#[derive(Clone, Copy)]
pub enum Milestone {
    EngineStart,
    EngineReady,
    Bootstrapped,
    LoopStart,
    LoopExit,
}

/// In milliseconds since the process started.
#[derive(Default)]
struct Times {
    milestones: [Option<f64>; 5],
    idle: f64,
    waiting_since: Option<f64>,
}

#[derive(Clone, Default)]
pub struct Timing(Arc<Mutex<Times>>);

thread_local! {
    static CURRENT: std::cell::OnceCell<Timing> = const { std::cell::OnceCell::new() };
}

fn now() -> f64 {
    platform::uptime().as_secs_f64() * 1e3
}

impl Timing {
    pub fn current() -> Self {
        CURRENT.with(|current| current.get_or_init(Self::default).clone())
    }

    /// Makes this a new thread's own.
    pub fn adopt(self) {
        CURRENT.with(|current| current.set(self).ok());
    }

    fn times(&self) -> MutexGuard<'_, Times> {
        platform::lock(&self.0)
    }

    /// Each milestone, or -1 until it is reached; then the idle time.
    pub fn read(&self) -> Vec<f64> {
        let times = self.times();
        let idle = times.idle + times.waiting_since.map_or(0.0, |since| now() - since);
        times.milestones.iter().map(|time| time.unwrap_or(-1.0)).chain([idle]).collect()
    }
}

pub fn reach(milestone: Milestone) {
    Timing::current().times().milestones[milestone as usize] = Some(now());
}

/// Counts the time that `wait` takes as idle.
pub(super) fn idle(wait: impl FnOnce()) {
    let (timing, started) = (Timing::current(), now());
    timing.times().waiting_since = Some(started);
    wait();
    let mut times = timing.times();
    times.waiting_since = None;
    times.idle += now() - started;
}
