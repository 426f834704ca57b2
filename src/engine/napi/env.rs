//! `napi_env`: what one addon has in one engine, and what all of an engine's addons share.

use super::abi::Failure;
use super::handles::HandleStack;
use super::lifetime::{Finalizer, Reference};
use super::prelude::*;
use crate::engine::{Function, Object, Result, builtins, local};
use rquickjs::function::IntoArgs;
use std::cell::{Cell, RefCell};
use std::{collections::BTreeMap, ffi::CString, ffi::c_char, ptr, rc::Rc, rc::Weak};

/// Things that an addon knows by a number, which it takes for a pointer.
pub struct Table<T> {
    last_id: Cell<usize>,
    entries: RefCell<BTreeMap<usize, T>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { last_id: Cell::new(0), entries: RefCell::default() }
    }
}

impl<T: Clone> Table<T> {
    pub fn add(&self, entry: T) -> usize {
        loop {
            let id = self.last_id.get().wrapping_add(1).max(1);
            self.last_id.set(id);
            if !self.entries.borrow().contains_key(&id) {
                self.entries.borrow_mut().insert(id, entry);
                return id;
            }
        }
    }

    pub fn get(&self, id: usize) -> Outcome<T> {
        Ok(self.entries.borrow().get(&id).cloned().ok_or(Status::InvalidArg)?)
    }

    pub fn remove(&self, id: usize) -> Outcome<T> {
        Ok(self.entries.borrow_mut().remove(&id).ok_or(Status::InvalidArg)?)
    }

    /// Newest first.
    pub fn ids(&self) -> Vec<usize> {
        self.entries.borrow().keys().rev().copied().collect()
    }
}

/// The exports of `builtins/internal/addon/helpers.js`.
struct Helpers {
    all: Object,
    /// Looked up once, since every call of a method needs it.
    attachment_of: Function,
}

/// What the addons of one engine share.
#[derive(Default)]
pub struct Shared {
    envs: RefCell<Vec<Rc<Env>>>,
    helpers: RefCell<Option<Helpers>>,
    pub(super) handles: RefCell<HandleStack>,
    /// Kept here and not in the engine, where the next call that fails would replace it.
    pub(super) exception: RefCell<Option<Value>>,
    /// The uncatchable error that is stopping JavaScript. An addon cannot swallow it.
    unwinding: RefCell<Option<Value>>,
    is_closing: Cell<bool>,
    pub(super) references: Table<Rc<Reference>>,
    pub(super) finalizers: Table<Finalizer>,
    /// The finalizers whose objects are gone.
    pub(super) due: RefCell<Vec<usize>>,
    pub(super) on_due: Cell<Option<fn()>>,
    pub(super) external_bytes: Cell<i64>,
    pub(super) external_low_water: Cell<i64>,
}

impl Shared {
    /// From now on addons cannot call JavaScript.
    pub fn start_closing(&self) {
        self.is_closing.set(true);
        self.on_due.take();
    }

    /// Runs an addon's code in a scope of its own. Returns the value that it returns, or throws what it left pending.
    pub fn enter(&self, addon_code: impl FnOnce() -> Handle) -> Result<Option<Value>> {
        let frame = self.handles.borrow_mut().push_frame();
        let returned = addon_code();
        let result = self.handles.borrow().get(returned);
        self.handles.borrow_mut().pop_frame(frame);
        match self.unwinding.take().or(self.exception.take()) {
            Some(exception) => Err(ctx().throw(exception).into()),
            None => Ok(result),
        }
    }

    /// The same, for code that returns nothing.
    pub fn run(&self, addon_code: impl FnOnce()) -> Result<()> {
        let without_result = || {
            addon_code();
            Handle::NONE
        };
        self.enter(without_result).map(drop)
    }

    /// Runs every finalizer that is left.
    pub fn finalize_all(&self) {
        while let ids @ [_, ..] = &self.finalizers.ids()[..] {
            // Nothing is left to hear of an exception.
            ids.iter().for_each(|&id| drop(self.finalize(id).map_err(Error::into_value)));
        }
    }

    /// Releases every value and every environment.
    pub fn close(&self) {
        self.references.entries.take();
        self.handles.take();
        self.helpers.take();
        self.envs.take();
    }
}

/// `napi_extended_error_info`.
#[repr(C)]
#[derive(Clone, Copy)]
struct ErrorInfo {
    message: *const c_char,
    engine_reserved: Data,
    engine_code: u32,
    status: Status,
}

pub struct Env {
    pub(super) shared: Rc<Shared>,
    this: Weak<Env>,
    /// The version of Node-API that the addon was built for.
    pub(super) version: u32,
    file_url: CString,
    last_status: Cell<Status>,
    last_error: Cell<Option<ErrorInfo>>,
    /// The pointer, and the number of its finalizer.
    pub(super) instance_data: Cell<(Data, usize)>,
}

impl Env {
    /// `on_due` is called, perhaps in the middle of a collection, when [`Shared::take_due`] has something new.
    pub fn new(version: u32, file_url: &str, on_due: fn()) -> Result<Rc<Self>> {
        let shared = local::<Shared>();
        if shared.helpers.borrow().is_none() {
            let all = builtins::require("internal/addon/helpers")?;
            shared.helpers.replace(Some(Helpers { attachment_of: all.get("attachmentOf")?, all }));
            shared.handles.replace(HandleStack::with_constants());
            shared.on_due.set(Some(on_due));
        }
        let env = Rc::new_cyclic(|this| Self {
            shared: shared.clone(),
            this: this.clone(),
            version,
            file_url: CString::new(file_url).unwrap_or_default(),
            last_status: Cell::new(Status::Ok),
            last_error: Cell::new(None),
            instance_data: Cell::new((ptr::null_mut(), 0)),
        });
        shared.envs.borrow_mut().push(env.clone());
        Ok(env)
    }

    pub fn share(&self) -> Rc<Self> {
        self.this.upgrade().expect("an environment is only made in an `Rc`")
    }

    /// [`Shared::enter`], for code that is given this environment.
    pub fn enter(&self, addon_code: impl FnOnce() -> Handle) -> Result<Option<Value>> {
        self.last_status.set(Status::Ok);
        self.shared.enter(addon_code)
    }

    /// The same, for code that returns nothing.
    pub fn run(&self, addon_code: impl FnOnce()) -> Result<()> {
        self.last_status.set(Status::Ok);
        self.shared.run(addon_code)
    }

    /// [`Self::run`], for a callback of a thread-safe function. Before version 10, an exception is only a warning.
    pub fn run_threadsafe_callback(&self, addon_code: impl FnOnce()) -> Result<()> {
        self.run(|| {
            addon_code();
            if self.version < 10
                && let Some(exception) = self.shared.exception.take()
                && self.may_call().is_ok()
            {
                self.conclude(self.helper("warnOfUncaughtException", (exception,)));
            }
        })
    }

    /// Records how a call ended.
    pub fn conclude(&self, outcome: Outcome) -> Status {
        let Failure(status, error) = outcome.err().unwrap_or(Status::Ok.into());
        if let Some(exception) = error.map(Error::into_value) {
            if exception.is_uncatchable_error() {
                self.shared.unwinding.replace(Some(exception.clone()));
            }
            self.shared.exception.replace(Some(exception));
        }
        self.last_status.set(status);
        status
    }

    /// Fails while an exception is pending, as every call that might throw another does.
    pub fn may_throw(&self) -> Outcome {
        ensure(self.shared.exception.borrow().is_none(), Status::PendingException)
    }

    /// Also fails once the engine is stopping.
    pub fn may_call(&self) -> Outcome {
        self.may_throw()?;
        let status = if self.version >= 10 { Status::CannotRunJs } else { Status::PendingException };
        ensure(!self.shared.is_closing.get() && self.shared.unwinding.borrow().is_none(), status)
    }

    pub fn value(&self, handle: Handle) -> Outcome<Value> {
        Ok(self.shared.handles.borrow().get(handle).ok_or(Status::InvalidArg)?)
    }

    /// The value, if it passes `test`.
    pub fn value_if(&self, handle: Handle, test: fn(&Value) -> bool, otherwise: Status) -> Outcome<Value> {
        Ok(Some(self.value(handle)?).filter(test).ok_or(otherwise)?)
    }

    /// A handle that lasts as long as the current scope.
    pub fn keep(&self, value: Value) -> Handle {
        self.shared.handles.borrow_mut().push(value)
    }

    pub(super) fn give(&self, result: Out<Handle>, value: impl IntoJs<'static>) -> Outcome {
        result.set(self.keep(value.into_js(&ctx())?))
    }

    pub(super) fn helper<T: FromJs<'static>>(&self, name: &str, args: impl IntoArgs<'static>) -> Outcome<T> {
        let all = self.shared.helpers.borrow().as_ref().ok_or(Status::GenericFailure)?.all.clone();
        Ok(all.get::<_, Function>(name)?.call(args)?)
    }

    /// What `attach` in the helpers has tied to `object`, or `undefined`.
    pub(super) fn attachment_of(&self, object: &Value) -> Outcome<Value> {
        let helpers = self.shared.helpers.borrow();
        let find = helpers.as_ref().ok_or(Status::GenericFailure)?.attachment_of.as_raw();
        // SAFETY: the engine borrows live values.
        Ok(unsafe { owned(qjs::JS_Call(raw_context(), find, qjs::JS_UNDEFINED, 1, &mut object.as_raw())) }?)
    }
}

/// The one call that leaves the last status alone.
#[unsafe(no_mangle)]
extern "C" fn napi_get_last_error_info(env: Option<&Env>, result: Out<*const ErrorInfo>) -> Status {
    let Some(env) = env else { return Status::InvalidArg };
    let status = env.last_status.get();
    let message = status.message().map_or(ptr::null(), |message| message.as_ptr());
    env.last_error.set(Some(ErrorInfo { message, engine_reserved: ptr::null_mut(), engine_code: 0, status }));
    // SAFETY: the cell is only written above, and the environment is this thread's.
    let info = unsafe { &*env.last_error.as_ptr() }.as_ref().map_or(ptr::null(), ptr::from_ref);
    result.set(info).map_or_else(|failure| env.conclude(Err(failure)), |()| Status::Ok)
}

node_api! {
    fn napi_get_version(_, result: Out<u32>) {
        result.set(super::VERSION)
    }

    fn node_api_get_module_file_name(env, result: Out<*const c_char>) {
        result.set(env.file_url.as_ptr())
    }
}
