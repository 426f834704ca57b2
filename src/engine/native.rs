//! Rust values that JavaScript holds.

use super::{Ctx, Value, owned, raw_context, raw_runtime};
use rquickjs::{FromJs, IntoJs, qjs};
use std::{any::Any, cell::RefCell, ops::Deref, ptr, rc::Rc};

/// A shared `T`, which JavaScript sees as an opaque object. `T` drops with its last reference on either side.
pub struct Native<T>(pub Rc<T>);

impl<T> Native<T> {
    pub fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for Native<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Native<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// What each object owns, by the number in its opaque pointer. The collector cannot see through a Rust value, so it is
/// this table that lets a worker's engine break the cycles through them when it ends.
struct Table {
    class: qjs::JSClassID,
    values: Vec<Option<Rc<dyn Any>>>,
    free: Vec<usize>,
}

thread_local! {
    static TABLE: RefCell<Table> = const { RefCell::new(Table { class: 0, values: Vec::new(), free: Vec::new() }) };
}

unsafe extern "C" fn finalize(_: *mut qjs::JSRuntime, object: qjs::JSValue) {
    // SAFETY: the engine lends the object.
    let slot = unsafe { qjs::JS_GetAnyOpaque(object, &mut 0) }.addr() - 1;
    // Dropped outside the borrow, since it may own other objects.
    let _value = TABLE.with_borrow_mut(|table| {
        table.free.push(slot);
        table.values[slot].take()
    });
}

fn class() -> qjs::JSClassID {
    let mut id = TABLE.with_borrow(|table| table.class);
    if id == 0 {
        let class = qjs::JSClassDef {
            class_name: c"Native".as_ptr(),
            finalizer: Some(finalize),
            gc_mark: None,
            call: None,
            exotic: ptr::null_mut(),
        };
        // SAFETY: the engine copies the definition.
        unsafe { qjs::JS_NewClass(raw_runtime(), qjs::JS_NewClassID(raw_runtime(), &mut id), &class) };
        TABLE.with_borrow_mut(|table| table.class = id);
    }
    id
}

fn wrap(value: Rc<dyn Any>) -> rquickjs::Result<Value> {
    // SAFETY: the class is registered.
    let object = unsafe { owned(qjs::JS_NewObjectClass(raw_context(), class())) }?;
    let slot = TABLE.with_borrow_mut(|table| {
        let slot = table.free.pop().unwrap_or_else(|| {
            table.values.push(None);
            table.values.len() - 1
        });
        table.values[slot] = Some(value);
        slot
    });
    // SAFETY: the pointer is only ever read back as a number.
    unsafe { qjs::JS_SetOpaque(object.as_raw(), ptr::without_provenance_mut(slot + 1)) };
    Ok(object)
}

/// What `value` owns, if it is a native object.
pub(super) fn unwrap(value: &Value) -> Option<Rc<dyn Any>> {
    // SAFETY: the value is alive; for any other class the pointer is null.
    let slot = unsafe { qjs::JS_GetOpaque(value.as_raw(), class()) }.addr().checked_sub(1)?;
    TABLE.with_borrow(|table| table.values[slot].clone())
}

/// The bytes that the table of native objects has allocated, and the bytes of its entries in use.
pub(super) fn measure_native_table() -> [usize; 2] {
    TABLE
        .with_borrow(|table| [table.values.capacity(), table.values.len() - table.free.len()])
        .map(|count| count * size_of::<Option<Rc<dyn Any>>>())
}

/// Drops what every object owns, and returns whether there was anything.
pub(super) fn release_all() -> bool {
    !TABLE.with_borrow_mut(|table| table.values.iter_mut().filter_map(Option::take).collect::<Vec<_>>()).is_empty()
}

impl<T: 'static> IntoJs<'static> for Native<T> {
    fn into_js(self, _: &Ctx) -> rquickjs::Result<Value> {
        wrap(self.0)
    }
}

impl<T: 'static> FromJs<'static> for Native<T> {
    fn from_js(_: &Ctx, value: Value) -> rquickjs::Result<Self> {
        let native = unwrap(&value).and_then(|any| any.downcast().ok());
        native.map(Self).ok_or_else(|| rquickjs::Error::new_from_js(value.type_name(), "handle"))
    }
}
