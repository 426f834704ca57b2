//! An addon's functions and classes, and its calls to JavaScript.

use super::objects::{Descriptor, Key};
use super::prelude::*;
use crate::engine::{Object, Result, borrowed, function::finish, local, raw_runtime, script, stack};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{ffi::c_int, ptr, rc::Rc, slice};

pub(super) type Callback = extern "C" fn(&Env, &Call) -> Handle;

/// How a function belongs to a class, which is known by a number.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    Constructor(usize),
    /// It refuses an object that the class did not make, whose native half would be of another type.
    Method(usize),
}

/// What a function's object owns.
struct Closure {
    env: Rc<Env>,
    callback: Callback,
    data: Data,
    role: Role,
}

/// `napi_callback_info`.
pub(super) struct Call {
    /// The arguments have the handles that follow this one, so they outlive every scope that the addon opens.
    this: Handle,
    new_target: Handle,
    argument_count: usize,
    data: Data,
}

impl Closure {
    /// With `is_new`, the receiver is `new.target`.
    fn invoke(&self, receiver: Value, arguments: &[qjs::JSValue], is_new: bool) -> Result<Value> {
        stack::check()?;
        let env = &*self.env;
        let this = if is_new { instance_for(&receiver)? } else { sloppy_this(receiver.clone())? };
        let is_fit = match self.role {
            Role::Constructor(class) if is_new => env.attach(&this).map(|attached| attached.class.set(class)).is_ok(),
            Role::Method(class) => env.attached(&this).is_some_and(|attached| attached.class.get() == class),
            _ => true,
        };
        if !is_fit {
            return Err(Error::type_error("Illegal invocation"));
        }
        let result = env.enter(|| {
            let new_target = if is_new { env.keep(receiver) } else { Handle::NONE };
            let this = env.keep(this.clone());
            for &argument in arguments {
                // SAFETY: the engine keeps the arguments alive during the call.
                env.keep(unsafe { borrowed(argument) });
            }
            (self.callback)(env, &Call { this, new_target, argument_count: arguments.len(), data: self.data })
        })?;
        Ok(if is_new { result.filter(Value::is_object).unwrap_or(this) } else { result.unwrap_or_else(undefined) })
    }
}

fn instance_for(new_target: &Value) -> Result<Value> {
    let prototype: Value = new_target.get::<Object>()?.get("prototype")?;
    let instance = prototype.as_object().map_or_else(|| Object::new(ctx()), |it| Object::new_proto(ctx(), Some(it)));
    Ok(instance?.into_value())
}

fn sloppy_this(receiver: Value) -> Result<Value> {
    if receiver.is_undefined() || receiver.is_null() {
        return Ok(ctx().globals().into_value());
    }
    // SAFETY: the engine borrows a live value, and returns an owned one.
    Ok(unsafe { owned(qjs::JS_ToObject(raw_context(), receiver.as_raw())) }?)
}

/// The engine's class for these functions. Its own kinds either carry no pointer or cannot tell a call from `new`.
struct Class(qjs::JSClassID);

impl Default for Class {
    fn default() -> Self {
        unsafe extern "C" fn call(
            _: *mut qjs::JSContext,
            function: qjs::JSValue,
            receiver: qjs::JSValue,
            count: c_int,
            values: *mut qjs::JSValue,
            flags: c_int,
        ) -> qjs::JSValue {
            let is_new = flags & qjs::JS_CALL_FLAG_CONSTRUCTOR as c_int != 0;
            // SAFETY: the function owns a closure, and the engine keeps it and `count` values alive during the call.
            unsafe {
                let closure = &*qjs::JS_GetAnyOpaque(function, &mut 0).cast::<Closure>();
                let arguments = if count > 0 { slice::from_raw_parts(values, count as usize) } else { &[] };
                finish(closure.invoke(borrowed(receiver), arguments, is_new))
            }
        }

        unsafe extern "C" fn finalize(_: *mut qjs::JSRuntime, function: qjs::JSValue) {
            // SAFETY: `new_function` boxed the closure, and the engine finalizes an object once.
            drop(unsafe { Box::from_raw(qjs::JS_GetAnyOpaque(function, &mut 0).cast::<Closure>()) });
        }

        let mut id = 0;
        let class = qjs::JSClassDef {
            class_name: c"Function".as_ptr(),
            finalizer: Some(finalize),
            gc_mark: None,
            call: Some(call),
            exotic: ptr::null_mut(),
        };
        // SAFETY: the engine copies the definition, and takes the prototype over.
        unsafe {
            qjs::JS_NewClass(raw_runtime(), qjs::JS_NewClassID(raw_runtime(), &mut id), &class);
            qjs::JS_SetClassProto(raw_context(), id, qjs::JS_GetFunctionProto(raw_context()));
        }
        Self(id)
    }
}

pub(super) fn new_function(env: &Env, name: &str, callback: Callback, data: Data, role: Role) -> Outcome<Value> {
    // SAFETY: the class is registered, and its object gets a closure before anything can free it.
    let function = unsafe {
        let function = owned(qjs::JS_NewObjectClass(raw_context(), local::<Class>().0))?;
        let closure = Box::new(Closure { env: env.share(), callback, data, role });
        qjs::JS_SetOpaque(function.as_raw(), Box::into_raw(closure).cast());
        qjs::JS_SetConstructorBit(raw_context(), function.as_raw(), true);
        function
    };
    let prototype = Object::new(ctx())?.into_value();
    Key::named(b"length")?.define_value(&function, &Value::new_int(ctx(), 0), qjs::JS_PROP_CONFIGURABLE)?;
    Key::named(b"name")?.define_value(&function, &name.into_js(&ctx())?, qjs::JS_PROP_CONFIGURABLE)?;
    Key::named(b"prototype")?.define_value(&function, &prototype, qjs::JS_PROP_WRITABLE)?;
    Key::named(b"constructor")?.define_value(
        &prototype,
        &function,
        qjs::JS_PROP_WRITABLE | qjs::JS_PROP_CONFIGURABLE,
    )?;
    Ok(function)
}

/// Calls `function`, or with no `this` constructs it.
pub fn call(env: &Env, this: Option<Handle>, function: Handle, arguments: &[Handle]) -> Outcome<Handle> {
    env.may_call()?;
    let function = env.value_if(function, Value::is_function, Status::InvalidArg)?;
    let this = this.map(|this| env.value(this)).transpose()?;
    let mut values = arguments.iter().map(|&handle| Ok(env.value(handle)?.as_raw())).collect::<Outcome<Vec<_>>>()?;
    let (count, values) = (values.len() as c_int, values.as_mut_ptr());
    // SAFETY: the engine borrows the values, which their handles keep alive, and returns an owned one.
    let result = unsafe {
        owned(match &this {
            Some(this) => qjs::JS_Call(raw_context(), function.as_raw(), this.as_raw(), count, values),
            None => qjs::JS_CallConstructor(raw_context(), function.as_raw(), count, values),
        })
    };
    Ok(env.keep(result?))
}

node_api! {
    fn napi_create_function(
        env, name: Items<u8>, length: usize, callback: Option<Callback>, data: Data, result: Out<Handle>,
    ) {
        env.may_throw()?;
        let callback = callback.ok_or(Status::InvalidArg)?;
        env.give(result, new_function(env, &name.text_or_empty(length), callback, data, Role::Plain)?)
    }

    fn napi_define_class(
        env, name: Items<u8>, length: usize, callback: Option<Callback>, data: Data,
        count: usize, properties: Items<Descriptor>, result: Out<Handle>,
    ) {
        static NEXT_CLASS: AtomicUsize = AtomicUsize::new(1);
        env.may_throw()?;
        let callback = callback.filter(|_| name.is_given()).ok_or(Status::InvalidArg)?;
        let class = NEXT_CLASS.fetch_add(1, Ordering::Relaxed);
        let constructor = new_function(env, &name.text_or_empty(length), callback, data, Role::Constructor(class))?;
        let prototype = Key::named(b"prototype")?.get(&constructor)?;
        for property in properties.take(count)? {
            match property.is_static() {
                true => property.apply(env, &constructor, Role::Plain)?,
                false => property.apply(env, &prototype, Role::Method(class))?,
            }
        }
        env.give(result, constructor)
    }

    fn napi_get_cb_info(
        _, call: Option<&Call>, count: Out<usize>, arguments: Out<Handle>, this: Out<Handle>, data: Out<Data>,
    ) {
        let call = call.ok_or(Status::InvalidArg)?;
        if arguments.is_wanted() {
            let given = (1..=call.argument_count).map(|offset| Handle(call.this.0 + offset));
            arguments.fill(given.chain(std::iter::repeat(Handle::UNDEFINED)).take(count.get()?));
        }
        count.offer(call.argument_count);
        this.offer(call.this);
        data.offer(call.data);
        Ok(())
    }

    fn napi_get_new_target(_, call: Option<&Call>, result: Out<Handle>) {
        result.set(call.ok_or(Status::InvalidArg)?.new_target)
    }

    fn napi_call_function(
        env, this: Handle, function: Handle, count: usize, arguments: Items<Handle>, result: Out<Handle>,
    ) {
        result.offer(call(env, Some(this), function, arguments.take(count)?)?);
        Ok(())
    }

    fn napi_new_instance(env, constructor: Handle, count: usize, arguments: Items<Handle>, result: Out<Handle>) {
        result.set(call(env, None, constructor, arguments.take(count)?)?)
    }

    fn napi_run_script(env, source: Handle, result: Out<Handle>) {
        env.may_call()?;
        let value = script::compile(&env.string(source)?.to_utf8(), "<anonymous>").and_then(script::run);
        env.give(result, value.map_err(|error| super::abi::Failure(Status::GenericFailure, Some(error)))?)
    }
}
