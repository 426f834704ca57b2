//! References, finalizers, and the native data that addons tie to objects.

use super::{Shared, prelude::*};
use crate::engine::ffi::{JS_GetWeakTarget, JS_NewWeakHandle};
use crate::engine::{Native, Result, heap, native, owned, raw_context};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// An addon's finalizer. It may call JavaScript, so it waits for the loop and never runs inside a collection.
#[derive(Clone)]
pub(super) struct Finalizer {
    env: Rc<Env>,
    callback: extern "C" fn(&Env, Data, Data),
    data: Data,
    hint: Data,
}

/// Dropping this makes a finalizer due.
pub(super) struct Trigger {
    shared: Rc<Shared>,
    finalizer: usize,
}

impl Drop for Trigger {
    fn drop(&mut self) {
        let Some(on_due) = self.shared.on_due.get().filter(|_| self.finalizer != NO_FINALIZER) else { return };
        let mut due = self.shared.due.borrow_mut();
        due.push(self.finalizer);
        if due.len() == 1 {
            on_due();
        }
    }
}

const NO_FINALIZER: usize = 0;

impl Shared {
    pub fn take_due(&self) -> Vec<usize> {
        self.due.take()
    }

    /// Runs a finalizer, unless it has run or was withdrawn.
    pub fn finalize(&self, id: usize) -> Result<()> {
        let Ok(Finalizer { env, callback, data, hint }) = self.finalizers.remove(id) else { return Ok(()) };
        env.run(|| callback(&env, data, hint))
    }
}

/// What addons have tied to an object. A `WeakMap` holds it, so it is dropped with the object.
#[derive(Default)]
pub(super) struct Attached {
    /// The class whose constructor made the object.
    pub(super) class: Cell<usize>,
    /// The pointer, and the number of its finalizer.
    wrapped: Cell<Option<(Data, usize)>>,
    type_tag: Cell<Option<[u64; 2]>>,
    triggers: RefCell<Vec<Trigger>>,
}

struct External {
    data: Data,
    _trigger: Trigger,
}

pub(super) fn external_data(value: &Value) -> Option<Data> {
    Some(native::unwrap(value)?.downcast_ref::<External>()?.data)
}

pub(super) struct Reference {
    count: Cell<u32>,
    /// The value, or while the count is 0, a weak handle to it. Unlike a `WeakRef`, that does not keep it for the job.
    held: RefCell<Value>,
    /// Deleting the reference withdraws this.
    finalizer: usize,
}

impl Reference {
    pub(super) fn target(&self) -> Outcome<Option<Value>> {
        let held = self.held.borrow().clone();
        if self.count.get() > 0 {
            return Ok(Some(held));
        }
        // SAFETY: the handle is alive, and the result is a new reference.
        let target = unsafe { owned(JS_GetWeakTarget(held.as_raw())) }?;
        Ok((!target.is_undefined()).then_some(target))
    }

    /// A reference whose target is gone stays at 0.
    fn set_count(&self, count: u32) -> Outcome {
        if count > 0 && self.count.get() > 0 {
            self.count.set(count);
        } else if let Some(target) = self.target()? {
            // SAFETY: the target is alive, and the result is a new reference.
            let weaken = || unsafe { owned(JS_NewWeakHandle(raw_context(), target.as_raw())) };
            self.held.replace(if count > 0 { target } else { weaken()? });
            self.count.set(count);
        }
        Ok(())
    }
}

impl Env {
    fn register(&self, callback: Finalize, data: Data, hint: Data) -> usize {
        let finalizer = callback.map(|callback| Finalizer { env: self.share(), callback, data, hint });
        finalizer.map_or(NO_FINALIZER, |finalizer| self.shared.finalizers.add(finalizer))
    }

    pub(super) fn trigger(&self, callback: Finalize, data: Data, hint: Data) -> Trigger {
        Trigger { shared: self.shared.clone(), finalizer: self.register(callback, data, hint) }
    }

    pub(super) fn refer(&self, value: Value, count: u32, finalizer: usize) -> Outcome<usize> {
        let reference = Reference { count: Cell::new(1), held: RefCell::new(value), finalizer };
        reference.set_count(count)?;
        Ok(self.shared.references.add(Rc::new(reference)))
    }

    pub(super) fn attached(&self, object: &Value) -> Option<Rc<Attached>> {
        native::unwrap(&self.attachment_of(object).ok()?)?.downcast().ok()
    }

    pub(super) fn attach(&self, object: &Value) -> Outcome<Rc<Attached>> {
        if let Some(attached) = self.attached(object) {
            return Ok(attached);
        }
        let attached = Native::new(Attached::default());
        self.helper::<()>("attach", (object.clone(), attached.clone()))?;
        Ok(attached.0)
    }

    /// Has `trigger` go with `object`, and gives a weak reference if one is wanted.
    fn watch(&self, object: Value, attached: &Attached, trigger: Trigger, result: Out<usize>) -> Outcome {
        if result.is_wanted() {
            result.set(self.refer(object, 0, trigger.finalizer)?)?;
        }
        attached.triggers.borrow_mut().push(trigger);
        Ok(())
    }

    fn wrapper(&self, object: Handle) -> Outcome<Rc<Attached>> {
        self.may_throw()?;
        Ok(self.attached(&self.value(object)?).ok_or(Status::InvalidArg)?)
    }
}

node_api! {
    fn napi_wrap(env, object: Handle, data: Data, callback: Finalize, hint: Data, result: Out<usize>) {
        env.may_throw()?;
        let object = env.value_if(object, Value::is_object, Status::InvalidArg)?;
        let attached = env.attach(&object)?;
        ensure(attached.wrapped.get().is_none() && (callback.is_some() || !result.is_wanted()), Status::InvalidArg)?;
        let trigger = env.trigger(callback, data, hint);
        attached.wrapped.set(Some((data, trigger.finalizer)));
        env.watch(object, &attached, trigger, result)
    }

    fn napi_unwrap(env, object: Handle, result: Out<Data>) {
        result.set(env.wrapper(object)?.wrapped.get().ok_or(Status::InvalidArg)?.0)
    }

    fn napi_remove_wrap(env, object: Handle, result: Out<Data>) {
        let attached = env.wrapper(object)?;
        let (data, finalizer) = attached.wrapped.take().ok_or(Status::InvalidArg)?;
        env.shared.finalizers.remove(finalizer).ok();
        attached.triggers.borrow_mut().retain(|trigger| trigger.finalizer != finalizer);
        result.offer(data);
        Ok(())
    }

    fn napi_add_finalizer(env, object: Handle, data: Data, callback: Finalize, hint: Data, result: Out<usize>) {
        let object = env.value_if(object, Value::is_object, Status::InvalidArg)?;
        ensure(callback.is_some(), Status::InvalidArg)?;
        let attached = env.attach(&object)?;
        env.watch(object, &attached, env.trigger(callback, data, hint), result)
    }

    fn node_api_post_finalizer(env, callback: Finalize, data: Data, hint: Data) {
        drop(env.trigger(callback, data, hint));
        Ok(())
    }

    fn napi_type_tag_object(env, object: Handle, tag: Option<&[u64; 2]>) {
        let attached = env.attach(&env.object(object)?)?;
        ensure(tag.is_some() && attached.type_tag.get().is_none(), Status::InvalidArg)?;
        attached.type_tag.set(tag.copied());
        Ok(())
    }

    fn napi_check_object_type_tag(env, object: Handle, tag: Option<&[u64; 2]>, result: Out<bool>) {
        let found = env.attached(&env.object(object)?).and_then(|attached| attached.type_tag.get());
        result.set(found == Some(*tag.ok_or(Status::InvalidArg)?))
    }

    fn napi_create_external(env, data: Data, callback: Finalize, hint: Data, result: Out<Handle>) {
        env.may_throw()?;
        ensure(result.is_wanted(), Status::InvalidArg)?;
        env.give(result, Native::new(External { data, _trigger: env.trigger(callback, data, hint) }))
    }

    fn napi_get_value_external(env, value: Handle, result: Out<Data>) {
        result.set(external_data(&env.value(value)?).ok_or(Status::InvalidArg)?)
    }

    fn napi_create_reference(env, value: Handle, count: u32, result: Out<usize>) {
        let value = env.value(value)?;
        ensure(env.version >= 10 || value.is_object() || value.is_symbol(), Status::InvalidArg)?;
        result.set(env.refer(value, count, NO_FINALIZER)?)
    }

    fn napi_delete_reference(env, reference: usize) {
        env.shared.finalizers.remove(env.shared.references.remove(reference)?.finalizer).ok();
        Ok(())
    }

    fn napi_reference_ref(env, reference: usize, result: Out<u32>) {
        let reference = env.shared.references.get(reference)?;
        reference.set_count(reference.count.get().saturating_add(1))?;
        result.offer(reference.count.get());
        Ok(())
    }

    fn napi_reference_unref(env, reference: usize, result: Out<u32>) {
        let reference = env.shared.references.get(reference)?;
        reference.set_count(reference.count.get().checked_sub(1).ok_or(Status::GenericFailure)?)?;
        result.offer(reference.count.get());
        Ok(())
    }

    fn napi_get_reference_value(env, reference: usize, result: Out<Handle>) {
        result.set(env.shared.references.get(reference)?.target()?.map_or(Handle::NONE, |value| env.keep(value)))
    }

    /// The data that this replaces is not finalized.
    fn napi_set_instance_data(env, data: Data, callback: Finalize, hint: Data) {
        let (_, replaced) = env.instance_data.replace((data, env.register(callback, data, hint)));
        env.shared.finalizers.remove(replaced).ok();
        Ok(())
    }

    fn napi_get_instance_data(env, result: Out<Data>) {
        result.set(env.instance_data.get().0)
    }

    /// The engine cannot see this memory, so it is told to collect each time that the amount has doubled.
    fn napi_adjust_external_memory(env, change: i64, result: Out<i64>) {
        const LEAST_STEP: i64 = 8 << 20;
        let Shared { external_bytes, external_low_water: low_water, .. } = &*env.shared;
        let total = external_bytes.get().saturating_add(change);
        external_bytes.set(total);
        low_water.set(low_water.get().min(total));
        if total.saturating_sub(low_water.get()) > low_water.get().max(LEAST_STEP) {
            low_water.set(total);
            heap::collect();
        }
        result.set(total)
    }
}
