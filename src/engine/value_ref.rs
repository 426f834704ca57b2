//! Values that are only looked at. A [`Value`] counts two references, which on a hot path costs more than the work.

use super::ffi::JS_PeekArray;
use super::{Error, Result, Value, borrow_ctx, borrowed, owned, raw_context, text};
use rquickjs::{FromJs, qjs};
use std::{any::TypeId, cell::OnceCell, marker::PhantomData, mem::transmute_copy, ptr, slice};

/// A value that something else keeps alive for `'owner`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct ValueRef<'owner>(qjs::JSValue, PhantomData<&'owner Value>);

impl<'owner> From<&'owner Value> for ValueRef<'owner> {
    #[inline(always)]
    fn from(value: &'owner Value) -> Self {
        Self(value.as_raw(), PhantomData)
    }
}

impl From<i32> for ValueRef<'_> {
    #[inline(always)]
    fn from(number: i32) -> Self {
        Self(qjs::JS_MKVAL(qjs::JS_TAG_INT, number), PhantomData)
    }
}

impl<'owner> ValueRef<'owner> {
    pub const UNDEFINED: Self = Self(qjs::JS_UNDEFINED, PhantomData);

    #[inline(always)]
    fn is(self, tag: i32) -> bool {
        // SAFETY: this only reads the value's own bits.
        unsafe { qjs::JS_VALUE_GET_TAG(self.0) == tag }
    }

    #[inline(always)]
    pub fn is_undefined(self) -> bool {
        self.is(qjs::JS_TAG_UNDEFINED)
    }

    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.is(qjs::JS_TAG_OBJECT)
    }

    #[inline(always)]
    fn payload(self, tag: i32) -> Option<i32> {
        // SAFETY: as in `is`.
        if self.is(tag) { Some(unsafe { qjs::JS_VALUE_GET_INT(self.0) }) } else { None }
    }

    #[inline(always)]
    pub fn is_true(self) -> bool {
        self.payload(qjs::JS_TAG_BOOL) == Some(1)
    }

    /// A number that the engine holds as an integer, as it does most.
    #[inline(always)]
    pub fn int(self) -> Option<i32> {
        self.payload(qjs::JS_TAG_INT)
    }

    /// A string that the engine holds in one piece and as bytes, as it does most.
    #[inline(always)]
    pub fn latin1(self) -> Option<&'owner [u8]> {
        if !self.is(qjs::JS_TAG_STRING) {
            return None;
        }
        // SAFETY: the string is flat, and its owner holds a reference.
        if let text::Units::Latin1(units) = unsafe { text::units_of(self.0) } { Some(units) } else { None }
    }

    /// The items of an array without holes; what is no object has none. As with the slice of a `Bytes`, JavaScript must
    /// not run while they are held.
    pub fn items(self) -> Result<&'owner [Self]> {
        let (mut items, mut length) = (ptr::null(), 0);
        // SAFETY: the value is alive.
        if !unsafe { JS_PeekArray(self.0, &mut items, &mut length) } && self.is_object() {
            return Err(Error::type_error("an array without holes is needed"));
        }
        // SAFETY: the engine has found that many values there, and `ValueRef` is a `JSValue`.
        Ok(if length == 0 { &[] } else { unsafe { slice::from_raw_parts(items.cast(), length as usize) } })
    }

    #[inline(always)]
    pub fn to_owned(self) -> Value {
        // SAFETY: the value is alive.
        unsafe { borrowed(self.0) }
    }

    /// A new reference, for a raw call that consumes one.
    #[inline(always)]
    pub(super) fn retained(self) -> qjs::JSValue {
        // SAFETY: the value is alive.
        unsafe { qjs::JS_DupValue(raw_context(), self.0) }
    }

    /// Converts as `FromJs` does. The commonest numbers and booleans need no `Value` on the way.
    #[inline(always)]
    pub fn get<T: FromJs<'static> + 'static>(self) -> Result<T> {
        macro_rules! short_cuts {
            ($($type:ty: $value:expr;)*) => {$(
                if TypeId::of::<T>() == TypeId::of::<$type>() && let Some(value) = $value {
                    // SAFETY: `T` is that type, and has nothing to drop.
                    return Ok(unsafe { transmute_copy::<$type, T>(&value) });
                }
            )*};
        }
        short_cuts! {
            bool: self.payload(qjs::JS_TAG_BOOL).map(|bit| bit != 0);
            i32: self.int();
            u32: self.int().and_then(|number| number.try_into().ok());
            usize: self.int().and_then(|number| number.try_into().ok());
            f64: self.int().map(f64::from);
            Option<f64>: self.int().map(|number| Some(number.into())).or(self.is(qjs::JS_TAG_NULL).then_some(None));
        }
        Ok(T::from_js(&borrow_ctx(), self.to_owned())?)
    }

    /// Calls this as a function.
    pub fn call(self, this: ValueRef, arguments: &[ValueRef]) -> Result<Value> {
        let (count, arguments) = (arguments.len() as _, arguments.as_ptr().cast_mut().cast());
        // SAFETY: all the values are alive, and the engine only reads them.
        Ok(unsafe { owned(qjs::JS_Call(raw_context(), self.0, this.0, count, arguments)) }?)
    }

    pub fn property(self, key: &Key) -> Result<Value> {
        // SAFETY: the value and the atom are alive.
        Ok(unsafe { owned(qjs::JS_GetProperty(raw_context(), self.0, key.0)) }?)
    }

    pub fn set(self, key: &Key, value: ValueRef) -> Result<()> {
        // SAFETY: as above; the engine takes the new reference over.
        let outcome = unsafe { qjs::JS_SetProperty(raw_context(), self.0, key.0, value.retained()) };
        if outcome < 0 { Err(Error::THROWN) } else { Ok(()) }
    }
}

/// The name of a property, looked up once. Like a value, it must not outlive the engine.
pub struct Key(qjs::JSAtom);

impl Key {
    pub fn new(ascii: &[u8]) -> Result<Self> {
        // SAFETY: the engine copies the name.
        match unsafe { qjs::JS_NewAtomLen(raw_context(), ascii.as_ptr().cast(), ascii.len() as _) } {
            qjs::JS_ATOM_NULL => Err(Error::THROWN),
            atom => Ok(Self(atom)),
        }
    }

    /// The key in `slot`, which is made on first use.
    #[inline(always)]
    pub fn kept_in<'slot>(slot: &'slot OnceCell<Self>, name: &str) -> Result<&'slot Self> {
        match slot.get() {
            Some(key) => Ok(key),
            None => Self::new(name.as_bytes()).map(|key| slot.get_or_init(|| key)),
        }
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        // SAFETY: `self` holds a reference to the atom.
        unsafe { qjs::JS_FreeAtom(raw_context(), self.0) }
    }
}
