//! Makes objects and arrays for JavaScript.

use super::ffi::JS_NewRecord;
use super::{Error, Object, Result, Value, borrow_ctx, ctx, owned, raw_context, retained};
use rquickjs::{IntoJs, qjs};

/// Makes a plain object: `object! { "pid": pid, "signal": signal }` is a `Result<Object>`.
#[macro_export]
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::engine::ObjectBuilder::new()$(.field($key, $value))*.finish()
    };
}

/// What `object!` expands to. The first failure is kept, and the fields after it are dropped.
pub struct ObjectBuilder(Result<Object>);

impl ObjectBuilder {
    #[inline(never)]
    pub fn new() -> Self {
        Self(Object::new(ctx()).map_err(Error::from))
    }

    #[inline(never)]
    pub fn field(&mut self, key: &str, value: impl IntoJs<'static>) -> &mut Self {
        self.define(key, value.into_js(&borrow_ctx()))
    }

    fn define(&mut self, key: &str, value: rquickjs::Result<Value>) -> &mut Self {
        let property = |value| rquickjs::object::Property::from(value).writable().enumerable().configurable();
        if let Ok(Err(error)) = self.0.as_ref().map(|object| object.prop(key, property(value?))) {
            self.0 = Err(error.into());
        }
        self
    }

    pub fn finish(&mut self) -> Result<Object> {
        std::mem::replace(&mut self.0, Err(Error::THROWN))
    }
}

/// Makes an array in one step, where rquickjs's conversions grow it item by item.
pub fn new_array(items: impl IntoIterator<Item = Value>) -> Result<Value> {
    let items: Vec<_> = items.into_iter().map(|item| retained(&item)).collect();
    // SAFETY: the engine takes the new references over, even if it fails.
    Ok(unsafe { owned(qjs::JS_NewArrayFrom(raw_context(), items.len() as _, items.as_ptr())) }?)
}

/// Makes an object with the prototype and the keys of `model`, and with `numbers` as its values.
pub fn new_record(model: &Object, numbers: &[f64]) -> Result<Value> {
    // SAFETY: the engine only reads the model and the numbers.
    Ok(unsafe { owned(JS_NewRecord(raw_context(), model.as_raw(), numbers.len() as _, numbers.as_ptr())) }?)
}
