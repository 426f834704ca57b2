//! How a binding declares what it offers.

use crate::engine::{self, Arguments, Callable, Error, Object, Result, Value, ctx};
use crate::event_loop::{self, Callback, requests};
use rquickjs::IntoJs;
use std::{any::TypeId, cell::Cell};

/// A binding's exports. The first failure to add one is kept, and thrown once the binding's `init` has returned.
pub struct Exports {
    object: Object,
    failure: Cell<Option<Error>>,
}

impl Exports {
    pub(super) fn build(init: fn(&Self)) -> Result<Object> {
        let exports = Self { object: Object::new_proto(ctx(), None)?, failure: Cell::new(None) };
        init(&exports);
        exports.failure.take().map_or(Ok(exports.object), Err)
    }

    /// Adds a function that runs at once.
    pub fn function<Args>(&self, name: &str, body: impl Callable<Args>) {
        self.value(name, engine::new_function(name, body));
    }

    /// Adds a function that converts its own arguments, or only looks at them.
    pub fn raw_function(&self, name: &str, body: impl Fn(Arguments) -> Result<Value> + Copy + 'static) {
        self.value(name, engine::new_raw_function(name, body));
    }

    /// Adds a function that runs at once, or on the blocking pool if a callback follows its arguments.
    pub fn blocking<Args, Body>(&self, name: &'static str, body: Body)
    where
        Args: Send + 'static,
        Body: Callable<Args, Output: Send> + Send,
    {
        let either_way = move |arguments: Arguments| {
            let args = Body::convert(arguments)?;
            let last: Value = arguments.get(Body::ARITY)?;
            if !last.is_function() {
                return engine::to_value(body.apply(args));
            }
            let kind = TypeId::of::<Body>;
            event_loop::spawn_request(Some(kind), Callback::for_request(kind, last)?, move || body.apply(args));
            Ok(engine::undefined())
        };
        requests::register_name(TypeId::of::<Body>, name);
        self.raw_function(name, either_way);
    }

    /// Adds a value, or a `Result` of one.
    #[inline(never)]
    pub fn value(&self, name: &str, value: impl IntoJs<'static>) {
        self.add(name, value.into_js(&ctx()));
    }

    fn add(&self, name: &str, value: rquickjs::Result<Value>) {
        if let Err(error) = value.and_then(|value| self.object.set(name, value)) {
            self.failure.set(self.failure.take().or(Some(error.into())));
        }
    }
}

/// Makes an object of named numbers.
pub fn numbers(entries: &[(&str, i32)]) -> Result<Object> {
    let object = Object::new_proto(ctx(), None)?;
    for &(name, number) in entries {
        object.prop(name, rquickjs::object::Property::from(number).enumerable())?;
    }
    Ok(object)
}
