//! The one way from the loop into JavaScript.

use super::{State, defer, defer_close, requests, state};
use crate::engine::{self, Ctx, Error, Function, Result, Value, async_context, heap, jobs, weak};
use rquickjs::{FromJs, convert::List, function::IntoArgs};

/// A JavaScript function, with the async context in which it was handed over.
#[derive(Clone)]
pub struct Callback {
    function: Function,
    context: Value,
}

impl FromJs<'static> for Callback {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        Ok(Self {
            function: Function::from_js(ctx, value)?,
            context: async_context::capture(engine::undefined(), engine::undefined()),
        })
    }
}

impl Callback {
    /// The callback of a pool job. Async hooks are told the name of the binding function of `kind`.
    pub fn for_request(kind: requests::JobKind, function: Value) -> Result<Self> {
        let name = async_context::is_observed().then(|| requests::find_name(kind)).flatten();
        let context = async_context::capture(engine::undefined(), engine::to_value(name)?);
        Ok(Self { function: Function::from_value(function)?, context })
    }

    /// Calls the function now, then the ticks and promise jobs. Returns `None` if it threw.
    ///
    /// Only for tasks and deferred jobs, where no JavaScript is on the stack.
    pub fn call(&self, args: impl IntoArgs<'static>) -> Option<Value> {
        self.within_context(|| Ok(self.function.call(args)?))
    }

    /// As `call`, for any JavaScript that is to run in this callback's context.
    pub fn within_context(&self, call: impl FnOnce() -> Result<Value>) -> Option<Value> {
        run_in_callback_scope(|| {
            async_context::enter((&self.context).into());
            call()
        })
    }

    /// Calls the function with `(null, result)`, or with `(error)`.
    pub fn settle(&self, result: impl FnOnce() -> Result<Value>) {
        match result() {
            Ok(value) => self.call((engine::null(), value)),
            Err(error) => self.call((error.into_value(),)),
        };
    }

    /// Calls the function at the end of the next I/O phase.
    pub fn queue(&self, args: impl IntoArgs<'static> + 'static) {
        let callback = self.clone();
        defer(move || drop(callback.call(args)));
    }

    /// Calls the function in the next close phase.
    pub fn queue_close(&self, args: impl IntoArgs<'static> + 'static) {
        let callback = self.clone();
        defer_close(move || drop(callback.call(args)));
    }
}

/// Runs `body`, which calls JavaScript; reports what it throws as uncaught; then runs the ticks and promise jobs.
pub fn run_in_callback_scope<T>(body: impl FnOnce() -> Result<T>) -> Option<T> {
    let state = state();
    if state.is_stopped.get() {
        return None;
    }
    let result = body().map_err(|error| state.report(error)).ok();
    state.drain();
    result
}

/// Runs ticks, then promise jobs, until both queues are empty; then reports unhandled rejections.
pub fn drain() {
    state().drain();
}

/// Runs the `FinalizationRegistry` callbacks that are pending now. One that these make pending waits for the next call,
/// so that a callback that registers garbage cannot starve the loop.
pub(super) fn run_cleanups() {
    let mut pending = 0..weak::count_pending_cleanups();
    while !pending.is_empty() && !super::is_stopped() {
        run_in_callback_scope(|| pending.try_for_each(|_| weak::run_cleanup()));
    }
}

/// `gc()`. The callbacks that it makes pending run even if nothing else keeps the loop alive.
pub fn collect_garbage() {
    heap::collect();
    if weak::count_pending_cleanups() > 0 {
        defer(run_cleanups);
    }
}

impl State {
    /// Calls `step` until it returns false. After one that throws, the next runs before any tick, as in Node.
    pub(super) fn repeat(&self, mut step: impl FnMut() -> Result<bool>) {
        let mut goes_on = true;
        while goes_on && !self.is_stopped.get() {
            match step() {
                Ok(had_work) => {
                    goes_on = had_work;
                    self.drain();
                }
                Err(error) => self.report(error),
            }
        }
    }

    fn drain(&self) {
        while !self.is_stopped.get() {
            async_context::leave();
            match self.drain_once() {
                Ok(true) => {}
                Ok(false) => return weak::clear_kept_objects(),
                Err(error) => self.report(error),
            }
        }
    }

    /// Returns whether there may be more to do.
    fn drain_once(&self) -> Result<bool> {
        let Some(hooks) = self.hooks.get() else { return Ok(false) };
        if self.has_ticks.get() {
            if let Err(error) = hooks.run_ticks.call::<_, ()>(()) {
                self.report(error.into());
                self.drain_later();
                return Ok(false);
            }
            self.has_ticks.set(false);
            async_context::leave();
        }
        while let Err(error) = jobs::run_all() {
            self.report(error);
            async_context::leave();
            if self.is_stopped.get() {
                return Ok(false);
            }
        }
        if self.has_ticks.get() {
            return Ok(true);
        }
        let rejections = jobs::take_rejections();
        if rejections.is_empty() {
            return Ok(false);
        }
        let rows = rejections.into_iter().map(|one| List((one.promise, one.reason, one.is_handled, one.context)));
        hooks.on_rejections.call::<_, ()>((rows.collect::<Vec<_>>(),))?;
        Ok(true)
    }

    /// Lets the loop go on after a tick threw. A handler that queues the same tick again would otherwise starve it.
    #[cold]
    fn drain_later(&self) {
        async_context::leave();
        if !self.owes_drain.replace(true) {
            defer(|| {
                state().owes_drain.set(false);
                drain();
            });
        }
    }

    fn report(&self, error: Error) {
        let thrown = error.into_value();
        if self.is_stopped.get() || thrown.is_uncatchable_error() {
            return self.is_stopped.set(true);
        }
        let failure = match self.hooks.get().map(|hooks| hooks.on_uncaught.call::<_, ()>((thrown.clone(),))) {
            Some(Ok(())) => return,
            Some(Err(error)) => Error::from(error).into_value(),
            None => thrown,
        };
        if self.is_stopped.get() || failure.is_uncatchable_error() {
            return self.is_stopped.set(true);
        }
        // The JavaScript that reports errors is itself broken.
        let stack = failure.as_object().and_then(|error| error.get::<_, engine::OwnedText>("stack").ok());
        let summary = failure.get::<rquickjs::Coerced<String>>().map_or_default(|text| text.0);
        let text = stack.map(|stack| stack.0).filter(|stack| stack.starts_with(&summary)).unwrap_or(summary);
        crate::platform::write_all(2, format!("{text}\n").as_bytes()).ok();
        crate::platform::exit(7);
    }
}
