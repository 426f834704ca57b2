//! Exposes plain Rust functions to JavaScript.
//!
//! rquickjs's own wrapper boxes a closure and calls it through a class. Here each function gets a C entry point,
//! which is quicker to create and to call, and a missing argument is `undefined` and not an error.

use super::{Error, Function, Result, Value, ValueRef, borrow_ctx, owned, raw_context};
use rquickjs::{FromJs, IntoJs, qjs};
use std::{ffi::CString, ffi::c_int, mem::ManuallyDrop};

/// The arguments of a call from JavaScript.
#[derive(Clone, Copy)]
pub struct Arguments<'call>(&'call [ValueRef<'call>]);

impl<'call> Arguments<'call> {
    #[inline(always)]
    pub fn borrow(self, index: usize) -> ValueRef<'call> {
        if index < self.0.len() { self.0[index] } else { ValueRef::UNDEFINED }
    }

    /// Converts the argument at `index`.
    #[inline(never)]
    pub fn get<T: FromJs<'static> + 'static>(self, index: usize) -> Result<T> {
        self.borrow(index).get()
    }
}

/// A function whose parameters, the tuple `Args`, all come from JavaScript.
pub trait Callable<Args>: Copy + 'static {
    const ARITY: usize;
    type Output: IntoJs<'static>;

    fn convert(arguments: Arguments) -> Result<Args>;
    fn apply(self, args: Args) -> Self::Output;
}

macro_rules! callable {
    ($arity:literal; $($index:tt $Arg:ident)*) => {
        impl<Body, Output, $($Arg),*> Callable<($($Arg,)*)> for Body
        where
            Body: Fn($($Arg),*) -> Output + Copy + 'static,
            Output: IntoJs<'static>,
            $($Arg: FromJs<'static> + 'static,)*
        {
            const ARITY: usize = $arity;
            type Output = Output;

            fn convert(_arguments: Arguments) -> Result<($($Arg,)*)> {
                Ok(($(_arguments.get($index)?,)*))
            }

            fn apply(self, _args: ($($Arg,)*)) -> Output {
                self($(_args.$index),*)
            }
        }
    };
}

callable!(0;);
callable!(1; 0 A);
callable!(2; 0 A 1 B);
callable!(3; 0 A 1 B 2 C);
callable!(4; 0 A 1 B 2 C 3 D);
callable!(5; 0 A 1 B 2 C 3 D 4 E);
callable!(6; 0 A 1 B 2 C 3 D 4 E 5 F);
callable!(7; 0 A 1 B 2 C 3 D 4 E 5 F 6 G);
callable!(8; 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);
callable!(9; 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I);
callable!(10; 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J);

/// Makes a JavaScript function of `body`, which must capture nothing.
pub fn new_function<Args, Body: Callable<Args>>(name: &str, body: Body) -> Result<Function> {
    new_raw_function(name, move |arguments| to_value(body.apply(Body::convert(arguments)?)))
}

/// Not inlined, so that there is one copy for each type and not for each function.
#[inline(never)]
pub fn to_value(output: impl IntoJs<'static>) -> Result<Value> {
    Ok(output.into_js(&borrow_ctx())?)
}

/// As `new_function`, for a `body` that converts its own arguments.
pub fn new_raw_function<Body>(name: &str, _body: Body) -> Result<Function>
where
    Body: Fn(Arguments) -> Result<Value> + Copy + 'static,
{
    unsafe extern "C" fn entry<Body: Fn(Arguments) -> Result<Value>>(
        _: *mut qjs::JSContext,
        _this: qjs::JSValue,
        count: c_int,
        values: *mut qjs::JSValue,
    ) -> qjs::JSValue {
        const { assert!(size_of::<Body>() == 0, "a binding function must capture nothing") };
        // SAFETY: `Body` is `Copy` and has no bytes, and the caller of `new_raw_function` had one.
        let body: Body = unsafe { std::mem::zeroed() };
        // SAFETY: the engine lends `count` values for the call; with none, the pointer may be null.
        let values = if count > 0 { unsafe { std::slice::from_raw_parts(values.cast(), count as usize) } } else { &[] };
        finish(body(Arguments(values)))
    }
    from_entry(name, Some(entry::<Body>))
}

/// Turns a result into what the engine expects from a C function.
#[inline(never)]
pub(super) fn finish(result: Result<Value>) -> qjs::JSValue {
    match result {
        Ok(value) => {
            let value = ManuallyDrop::new(value);
            // SAFETY: the value's own reference goes to the engine, which leaves the one to its context.
            unsafe { qjs::JS_FreeContext(value.ctx().as_raw().as_ptr()) };
            value.as_raw()
        }
        Err(error) => {
            error.throw();
            qjs::JS_EXCEPTION
        }
    }
}

fn from_entry(name: &str, entry: qjs::JSCFunction) -> Result<Function> {
    let name = CString::new(name).map_err(|_| Error::type_error("a function's name holds NUL"))?;
    let generic = qjs::JSCFunctionEnum_JS_CFUNC_generic;
    let hidden = super::ffi::JS_CFUNC_MAGIC_HIDDEN;
    // SAFETY: `entry` has the generic signature, and the engine copies the name.
    let function = unsafe { owned(qjs::JS_NewCFunction2(raw_context(), entry, name.as_ptr(), 0, generic, hidden)) }?;
    Ok(Function::from_value(function)?)
}
