//! Objects and their properties, arrays, dates and promises.

use super::functions::{Callback, Role, new_function};
use super::prelude::*;
use super::primitives::{Kind, kind_of};
use crate::engine::{Array, Function, Object};
use std::ffi::c_int;

/// A property's key.
pub(super) struct Key(qjs::JSAtom);

impl Key {
    fn checked(atom: qjs::JSAtom) -> Outcome<Self> {
        if atom == qjs::JS_ATOM_NULL as qjs::JSAtom { Err(Error::THROWN.into()) } else { Ok(Self(atom)) }
    }

    fn of(value: &Value) -> Outcome<Self> {
        // SAFETY: the engine borrows a live value.
        Self::checked(unsafe { qjs::JS_ValueToAtom(raw_context(), value.as_raw()) })
    }

    pub(super) fn named(name: &[u8]) -> Outcome<Self> {
        // The engine would match UTF-8 against the Latin-1 of the keys that it has.
        if !name.is_ascii() {
            return Self::of(&JsString::utf8(name)?.into_js(&ctx())?);
        }
        // SAFETY: the engine copies the name.
        Self::checked(unsafe { qjs::JS_NewAtomLen(raw_context(), name.as_ptr().cast(), name.len() as _) })
    }

    fn index(index: u32) -> Outcome<Self> {
        // SAFETY: the context is alive.
        Self::checked(unsafe { qjs::JS_NewAtomUInt32(raw_context(), index) })
    }

    pub(super) fn get(&self, object: &Value) -> Outcome<Value> {
        // SAFETY: the engine borrows a live value and key.
        Ok(unsafe { owned(qjs::JS_GetProperty(raw_context(), object.as_raw(), self.0)) }?)
    }

    fn is_in(&self, object: &Value) -> Outcome<bool> {
        // SAFETY: the engine borrows a live value and key.
        answer(unsafe { qjs::JS_HasProperty(raw_context(), object.as_raw(), self.0) })
    }

    fn delete(&self, object: &Value, result: Out<bool>) -> Outcome {
        // SAFETY: the engine borrows a live value and key.
        result.offer(answer(unsafe { qjs::JS_DeleteProperty(raw_context(), object.as_raw(), self.0, 0) })?);
        Ok(())
    }

    /// `parts` are the value, the getter and the setter.
    fn define(&self, object: &Value, parts: [&Value; 3], flags: u32) -> Outcome {
        let [value, getter, setter] = parts.map(Value::as_raw);
        let flags = (flags | qjs::JS_PROP_HAS_ENUMERABLE | qjs::JS_PROP_HAS_CONFIGURABLE) as c_int;
        // SAFETY: the engine borrows live values.
        let done =
            unsafe { qjs::JS_DefineProperty(raw_context(), object.as_raw(), self.0, value, getter, setter, flags) };
        ensure(answer(done)?, Status::InvalidArg)
    }

    pub(super) fn define_value(&self, object: &Value, value: &Value, flags: u32) -> Outcome {
        let flags = flags | qjs::JS_PROP_HAS_VALUE | qjs::JS_PROP_HAS_WRITABLE;
        self.define(object, [value, &undefined(), &undefined()], flags)
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        // SAFETY: the key owns one reference.
        unsafe { qjs::JS_FreeAtom(raw_context(), self.0) }
    }
}

/// Returns the engine's interned copy of `string`, which a property lookup does not have to hash.
pub(super) fn intern_string(string: JsString) -> Outcome<Value> {
    let key = Key::of(&string.into_js(&ctx())?)?;
    // SAFETY: the engine borrows a live key, and returns an owned value.
    Ok(unsafe { owned(qjs::JS_AtomToString(raw_context(), key.0)) }?)
}

/// The engine's yes, no, or exception.
fn answer(code: c_int) -> Outcome<bool> {
    if code < 0 { Err(Error::THROWN.into()) } else { Ok(code > 0) }
}

/// As in sloppy mode, a property that cannot be written is left alone.
fn assign(object: Value, key: Value, value: Value) -> Outcome {
    // SAFETY: the engine borrows the object, and takes over the two new references.
    answer(unsafe { qjs::JS_SetPropertyValue(raw_context(), object.as_raw(), retained(&key), retained(&value), 0) })
        .map(drop)
}

/// `napi_property_descriptor`.
#[repr(C)]
pub(super) struct Descriptor {
    utf8_name: Items<u8>,
    name: Handle,
    method: Option<Callback>,
    getter: Option<Callback>,
    setter: Option<Callback>,
    value: Handle,
    attributes: u32,
    data: Data,
}

impl Descriptor {
    const FLAGS: [(u32, u32); 3] =
        [(1, qjs::JS_PROP_WRITABLE), (2, qjs::JS_PROP_ENUMERABLE), (4, qjs::JS_PROP_CONFIGURABLE)];

    pub(super) fn is_static(&self) -> bool {
        self.attributes & 1 << 10 != 0
    }

    /// Adds the property to `object`. If it is a method, that plays `role`.
    pub(super) fn apply(&self, env: &Env, object: &Value, role: Role) -> Outcome {
        let name = match self.utf8_name.is_given() {
            true => JsString::utf8(self.utf8_name.terminated()?)?.into_js(&ctx())?,
            false => env.name(self.name)?,
        };
        let key = Key::of(&name)?;
        let flags = Self::FLAGS.iter().filter(|(bit, _)| self.attributes & bit != 0).map(|(_, flag)| flag).sum::<u32>();
        if self.getter.is_some() || self.setter.is_some() {
            let accessor = |callback: Option<Callback>| {
                callback.map_or(Ok(undefined()), |callback| new_function(env, "", callback, self.data, Role::Plain))
            };
            let flags = flags & !qjs::JS_PROP_WRITABLE | qjs::JS_PROP_HAS_GET | qjs::JS_PROP_HAS_SET;
            return key.define(object, [&undefined(), &accessor(self.getter)?, &accessor(self.setter)?], flags);
        }
        let Some(method) = self.method else { return key.define_value(object, &env.value(self.value)?, flags) };
        let name = JsString::from_js(&ctx(), name).ok().filter(|_| role != Role::Plain);
        let name = name.as_ref().map_or_default(JsString::to_utf8);
        key.define_value(object, &new_function(env, &name, method, self.data, role)?, flags)
    }
}

impl Env {
    pub(super) fn object(&self, handle: Handle) -> Outcome<Value> {
        self.coerce(handle, qjs::JS_ToObject, Status::ObjectExpected)
    }

    fn name(&self, handle: Handle) -> Outcome<Value> {
        self.value_if(handle, |name| matches!(kind_of(name), Kind::String | Kind::Symbol), Status::NameExpected)
    }

    fn key(&self, handle: Handle) -> Outcome<Key> {
        self.may_call()?;
        Key::of(&self.value(handle)?)
    }

    /// A deferred is a reference to the two functions that settle its promise.
    fn settle(&self, deferred: usize, which: usize, value: Handle) -> Outcome {
        self.may_call()?;
        let value = self.value(value)?;
        let functions: Array = self.shared.references.remove(deferred)?.target()?.ok_or(Status::InvalidArg)?.get()?;
        Ok(functions.get::<Function>(which)?.call((value,))?)
    }
}

fn is_date(value: &Value) -> bool {
    // SAFETY: the engine borrows a live value of any type.
    unsafe { qjs::JS_IsDate(value.as_raw()) }
}

node_api! {
    fn napi_get_global(env, result: Out<Handle>) {
        env.give(result, ctx().globals())
    }

    fn napi_create_object(env, result: Out<Handle>) {
        env.give(result, Object::new(ctx())?)
    }

    /// A `prototype` that is no object counts as `null`.
    fn node_api_create_object_with_properties(
        env, prototype: Handle, names: Items<Handle>, values: Items<Handle>, count: usize, result: Out<Handle>,
    ) {
        let prototype = env.value(prototype).ok().and_then(Value::into_object);
        let object = Object::new_proto(ctx(), prototype.as_ref())?.into_value();
        for (&name, &value) in names.take(count)?.iter().zip(values.take(count)?) {
            Key::of(&env.name(name)?)?.define_value(&object, &env.value(value)?, qjs::JS_PROP_C_W_E)?;
        }
        env.give(result, object)
    }

    fn node_api_set_prototype(env, object: Handle, prototype: Handle) {
        let (object, prototype) = (env.object(object)?, env.value(prototype)?);
        // SAFETY: the engine borrows live values.
        answer(unsafe { qjs::JS_SetPrototype(raw_context(), object.as_raw(), prototype.as_raw()) }).map(drop)
    }

    /// A proxy's trap is not asked.
    fn napi_get_prototype(env, object: Handle, result: Out<Handle>) {
        let object = env.object(object)?;
        if object.is_proxy() {
            return result.set(Handle::NULL);
        }
        // SAFETY: the engine borrows a live value, and returns an owned one.
        env.give(result, unsafe { owned(qjs::JS_GetPrototype(raw_context(), object.as_raw())) }?)
    }

    fn napi_instanceof(env, object: Handle, class: Handle, result: Out<bool>) {
        let (object, class) = (env.value(object)?, env.object(class)?);
        if !class.is_function() {
            let error = Error::type_error("Constructor must be a function").with_code("ERR_NAPI_CONS_FUNCTION");
            return Err(super::abi::Failure(Status::FunctionExpected, Some(error)));
        }
        // SAFETY: the engine borrows live values.
        result.set(answer(unsafe { qjs::JS_IsInstanceOf(raw_context(), object.as_raw(), class.as_raw()) })?)
    }

    fn napi_get_property(env, object: Handle, key: Handle, result: Out<Handle>) {
        env.give(result, env.key(key)?.get(&env.object(object)?)?)
    }

    fn napi_set_property(env, object: Handle, key: Handle, value: Handle) {
        assign(env.object(object)?, env.value(key)?, env.value(value)?)
    }

    fn napi_has_property(env, object: Handle, key: Handle, result: Out<bool>) {
        result.set(env.key(key)?.is_in(&env.object(object)?)?)
    }

    fn napi_has_own_property(env, object: Handle, key: Handle, result: Out<bool>) {
        result.set(env.helper("hasOwn", (env.object(object)?, env.name(key)?))?)
    }

    fn napi_delete_property(env, object: Handle, key: Handle, result: Out<bool>) {
        env.key(key)?.delete(&env.object(object)?, result)
    }

    fn napi_get_named_property(env, object: Handle, name: Items<u8>, result: Out<Handle>) {
        env.give(result, Key::named(name.terminated()?)?.get(&env.object(object)?)?)
    }

    fn napi_set_named_property(env, object: Handle, name: Items<u8>, value: Handle) {
        assign(env.object(object)?, JsString::utf8(name.terminated()?)?.into_js(&ctx())?, env.value(value)?)
    }

    fn napi_has_named_property(env, object: Handle, name: Items<u8>, result: Out<bool>) {
        result.set(Key::named(name.terminated()?)?.is_in(&env.object(object)?)?)
    }

    fn napi_get_element(env, object: Handle, index: u32, result: Out<Handle>) {
        env.give(result, Key::index(index)?.get(&env.object(object)?)?)
    }

    fn napi_set_element(env, object: Handle, index: u32, value: Handle) {
        assign(env.object(object)?, Value::new_number(ctx(), index.into()), env.value(value)?)
    }

    fn napi_has_element(env, object: Handle, index: u32, result: Out<bool>) {
        result.set(Key::index(index)?.is_in(&env.object(object)?)?)
    }

    fn napi_delete_element(env, object: Handle, index: u32, result: Out<bool>) {
        Key::index(index)?.delete(&env.object(object)?, result)
    }

    fn napi_define_properties(env, object: Handle, count: usize, properties: Items<Descriptor>) {
        let object = env.object(object)?;
        properties.take(count)?.iter().try_for_each(|property| property.apply(env, &object, Role::Plain))
    }

    fn napi_get_property_names(env, object: Handle, result: Out<Handle>) {
        const ENUMERABLE_STRINGS: u32 = 2 | 16;
        env.give(result, env.helper::<Value>("keysOf", (env.object(object)?, false, ENUMERABLE_STRINGS, true))?)
    }

    fn napi_get_all_property_names(env, object: Handle, mode: u32, filter: u32, conversion: u32, result: Out<Handle>) {
        let object = env.object(object)?;
        ensure(mode <= 1 && conversion <= 1, Status::InvalidArg)?;
        env.give(result, env.helper::<Value>("keysOf", (object, mode == 1, filter, conversion == 1))?)
    }

    fn napi_object_freeze(env, object: Handle) {
        let object = env.object(object)?;
        // SAFETY: the engine borrows a live value.
        answer(unsafe { qjs::JS_FreezeObject(raw_context(), object.as_raw()) }).map(drop)
    }

    fn napi_object_seal(env, object: Handle) {
        let object = env.object(object)?;
        // SAFETY: the engine borrows a live value.
        answer(unsafe { qjs::JS_SealObject(raw_context(), object.as_raw()) }).map(drop)
    }

    fn napi_create_array(env, result: Out<Handle>) {
        env.give(result, Array::new(ctx())?)
    }

    fn napi_create_array_with_length(env, length: usize, result: Out<Handle>) {
        let array = Array::new(ctx())?;
        array.as_object().set("length", (length as i32).max(0))?;
        env.give(result, array)
    }

    fn napi_is_array(env, value: Handle, result: Out<bool>) {
        result.set(env.value(value)?.is_array())
    }

    fn napi_get_array_length(env, array: Handle, result: Out<u32>) {
        env.may_throw()?;
        let (array, mut length) = (env.value_if(array, Value::is_array, Status::ArrayExpected)?, 0);
        // SAFETY: the engine borrows a live array, whose length cannot throw.
        unsafe { qjs::JS_GetLength(raw_context(), array.as_raw(), &mut length) };
        result.set(length as u32)
    }

    fn napi_create_date(env, time: f64, result: Out<Handle>) {
        env.may_throw()?;
        // SAFETY: the engine returns an owned value.
        env.give(result, unsafe { owned(qjs::JS_NewDate(raw_context(), time)) }?)
    }

    fn napi_is_date(env, value: Handle, result: Out<bool>) {
        result.set(is_date(&env.value(value)?))
    }

    fn napi_get_date_value(env, date: Handle, result: Out<f64>) {
        env.may_throw()?;
        result.set(env.helper("timeOf", (env.value_if(date, is_date, Status::DateExpected)?,))?)
    }

    fn napi_create_promise(env, deferred: Out<usize>, result: Out<Handle>) {
        env.may_throw()?;
        let (promise, resolve, reject) = ctx().promise()?;
        env.give(result, promise)?;
        deferred.set(env.refer(vec![resolve, reject].into_js(&ctx())?, 1, 0)?)
    }

    fn napi_resolve_deferred(env, deferred: usize, value: Handle) {
        env.settle(deferred, 0, value)
    }

    fn napi_reject_deferred(env, deferred: usize, reason: Handle) {
        env.settle(deferred, 1, reason)
    }

    fn napi_is_promise(env, value: Handle, result: Out<bool>) {
        result.set(env.value(value)?.is_promise())
    }
}
