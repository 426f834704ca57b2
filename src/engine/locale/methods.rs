//! `localeCompare` and the `toLocale…` methods, which `builtins/web/intl` implements.

use crate::engine::{Function, JsString, Result, Units, Value, borrowed, builtins, collation, ctx, function, local};
use rquickjs::{FromJs, IntoJs, qjs};
use std::{cell::OnceCell, ffi::c_int};

/// Who implements each of the patch's `JS_LOCALE_*` methods, as `(receiver, ...arguments)`.
const METHODS: [(&str, &str); 7] = [
    ("web/intl/collator", "localeCompare"),
    ("web/intl/letter_case", "toLocaleLowerCase"),
    ("web/intl/letter_case", "toLocaleUpperCase"),
    ("web/intl/number_format", "toLocaleString"),
    ("web/intl/date_time_format", "toLocaleDateString"),
    ("web/intl/date_time_format", "toLocaleTimeString"),
    ("web/intl/date_time_format", "toLocaleString"),
];
const COMPARE: usize = 0;

#[derive(Default)]
struct Loaded([OnceCell<Function>; METHODS.len()]);

pub unsafe extern "C" fn call(
    method: c_int,
    receiver: qjs::JSValue,
    count: c_int,
    values: *const qjs::JSValue,
) -> qjs::JSValue {
    // SAFETY: the engine lends the receiver and `count` values.
    let argument = |index| unsafe { borrowed(if index < count { *values.add(index as _) } else { qjs::JS_UNDEFINED }) };
    // SAFETY: as above.
    let receiver = unsafe { borrowed(receiver) };
    function::finish(match (method as usize, argument(0)) {
        // Sorting makes this the hot one.
        (COMPARE, other) if other.is_string() && (count == 1 || (count == 2 && is_english(argument(1)))) => {
            compare(receiver, other)
        }
        (method, first) => delegate(method, (receiver, first, argument(1), argument(2))),
    })
}

fn is_english(locales: Value) -> bool {
    JsString::from_js(&ctx(), locales).is_ok_and(|tag| matches!(tag.units(), Units::Latin1(b"en" | b"en-US")))
}

fn compare(left: Value, right: Value) -> Result<Value> {
    let ctx = ctx();
    let (left, right) = (JsString::from_js(&ctx, left)?, JsString::from_js(&ctx, right)?);
    Ok((collation::compare(&left, &right, collation::DEFAULT)? as i32).into_js(&ctx)?)
}

fn delegate(method: usize, arguments: (Value, Value, Value, Value)) -> Result<Value> {
    let loaded = local::<Loaded>();
    if let Some(function) = loaded.0[method].get() {
        return Ok(function.call(arguments)?);
    }
    let (id, name) = METHODS[method];
    let function = builtins::require(id)?.get(name)?;
    Ok(loaded.0[method].get_or_init(|| function).call(arguments)?)
}
