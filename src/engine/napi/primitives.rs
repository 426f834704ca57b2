//! Numbers, strings, symbols and big integers, and the type of any value.

use super::{lifetime::external_data, objects::intern_string, prelude::*};
use crate::engine::{Text, Units};
use std::{ffi::c_int, fmt::Write};

/// `napi_valuetype`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Undefined,
    Null,
    Boolean,
    Number,
    String,
    Symbol,
    Object,
    Function,
    External,
    BigInt,
}

pub(super) fn kind_of(value: &Value) -> Kind {
    // SAFETY: this reads the tag of a live value.
    match unsafe { qjs::JS_VALUE_GET_NORM_TAG(value.as_raw()) } {
        qjs::JS_TAG_NULL => Kind::Null,
        qjs::JS_TAG_BOOL => Kind::Boolean,
        qjs::JS_TAG_INT | qjs::JS_TAG_FLOAT64 => Kind::Number,
        qjs::JS_TAG_STRING | qjs::JS_TAG_STRING_ROPE => Kind::String,
        qjs::JS_TAG_SYMBOL => Kind::Symbol,
        qjs::JS_TAG_BIG_INT | qjs::JS_TAG_SHORT_BIG_INT => Kind::BigInt,
        qjs::JS_TAG_OBJECT if value.is_function() => Kind::Function,
        qjs::JS_TAG_OBJECT if external_data(value).is_some() => Kind::External,
        qjs::JS_TAG_OBJECT => Kind::Object,
        _ => Kind::Undefined,
    }
}

impl Env {
    pub(super) fn string(&self, handle: Handle) -> Outcome<JsString> {
        let value = self.value_if(handle, |value| kind_of(value) == Kind::String, Status::StringExpected)?;
        Ok(JsString::from_js(&ctx(), value)?)
    }

    fn number(&self, handle: Handle) -> Outcome<f64> {
        Ok(self.value(handle)?.as_number().ok_or(Status::NumberExpected)?)
    }

    fn big_int(&self, handle: Handle) -> Outcome<Value> {
        self.value_if(handle, |value| kind_of(value) == Kind::BigInt, Status::BigintExpected)
    }

    fn give_number(&self, result: Out<Handle>, number: f64) -> Outcome {
        // Comparing the bits keeps -0.
        let is_small = f64::from(number as i32).to_bits() == number.to_bits();
        self.give(result, if is_small { Value::new_int(ctx(), number as i32) } else { Value::new_float(ctx(), number) })
    }

    /// The engine has no external strings, so this copies `text` and finalizes it at once, as Node-API allows.
    fn give_external_string(
        &self,
        string: JsString,
        (text, callback, hint): (Data, Finalize, Data),
        result: Out<Handle>,
        is_copied: Out<bool>,
    ) -> Outcome {
        self.give(result, string)?;
        is_copied.offer(true);
        if let Some(callback) = callback {
            callback(self, text, hint);
        }
        Ok(())
    }

    /// Applies one of the language's conversions. If that throws, the status is `otherwise`.
    pub(super) fn coerce(&self, handle: Handle, conversion: Conversion, otherwise: Status) -> Outcome<Value> {
        self.may_call()?;
        let value = self.value(handle)?;
        // SAFETY: the engine borrows a live value, and returns an owned one.
        let converted = unsafe { owned(conversion(raw_context(), value.as_raw())) };
        converted.map_err(|error| super::abi::Failure(otherwise, Some(error.into())))
    }

    /// The low 64 bits, and whether `rebuild` gives the same number from them.
    fn big_int_bits(&self, handle: Handle, rebuild: fn(u64) -> Outcome<Value>) -> Outcome<(u64, bool)> {
        let (value, mut bits) = (self.big_int(handle)?, 0);
        // SAFETY: the value is a live big integer, so this cannot throw.
        unsafe { qjs::JS_ToBigUint64(raw_context(), &mut bits, value.as_raw()) };
        Ok((bits, strictly_equal(&value, &rebuild(bits)?)))
    }
}

type Conversion = unsafe extern "C" fn(*mut qjs::JSContext, qjs::JSValue) -> qjs::JSValue;

fn strictly_equal(left: &Value, right: &Value) -> bool {
    // SAFETY: the engine borrows live values.
    unsafe { qjs::JS_IsStrictEqual(raw_context(), left.as_raw(), right.as_raw()) }
}

fn signed_big_int(bits: u64) -> Outcome<Value> {
    // SAFETY: the engine returns an owned value.
    Ok(unsafe { owned(qjs::JS_NewBigInt64(raw_context(), bits as i64)) }?)
}

fn unsigned_big_int(bits: u64) -> Outcome<Value> {
    // SAFETY: the engine returns an owned value.
    Ok(unsafe { owned(qjs::JS_NewBigUint64(raw_context(), bits)) }?)
}

/// The language's ToUint32. Infinities leave NaN, which casts to 0.
fn low_bits(number: f64) -> u32 {
    (if number.abs() < 1e18 { number } else { number % 4294967296.0 }) as i64 as u32
}

/// Copies as many units as `fitting` allows of those there is room for, and a NUL. With no buffer, gives the length.
fn copy_out<Unit: Copy + Default>(
    units: &[Unit],
    fitting: impl FnOnce(usize) -> usize,
    buffer: Out<Unit>,
    size: usize,
    result: Out<usize>,
) -> Outcome {
    if !buffer.is_wanted() {
        return result.set(units.len());
    }
    let count = fitting(units.len().min(size.saturating_sub(1)));
    if size > 0 {
        buffer.fill(units[..count].iter().copied().chain([Unit::default()]));
    }
    result.offer(count);
    Ok(())
}

node_api! {
    fn napi_typeof(env, value: Handle, result: Out<Kind>) {
        result.set(kind_of(&env.value(value)?))
    }

    fn napi_strict_equals(env, left: Handle, right: Handle, result: Out<bool>) {
        result.set(strictly_equal(&env.value(left)?, &env.value(right)?))
    }

    fn napi_get_undefined(_, result: Out<Handle>) {
        result.set(Handle::UNDEFINED)
    }

    fn napi_get_null(_, result: Out<Handle>) {
        result.set(Handle::NULL)
    }

    fn napi_get_boolean(_, value: bool, result: Out<Handle>) {
        result.set(if value { Handle::TRUE } else { Handle::FALSE })
    }

    fn napi_get_value_bool(env, value: Handle, result: Out<bool>) {
        result.set(env.value(value)?.as_bool().ok_or(Status::BooleanExpected)?)
    }

    fn napi_create_double(env, number: f64, result: Out<Handle>) {
        env.give_number(result, number)
    }

    fn napi_create_int32(env, number: i32, result: Out<Handle>) {
        env.give_number(result, number.into())
    }

    fn napi_create_uint32(env, number: u32, result: Out<Handle>) {
        env.give_number(result, number.into())
    }

    fn napi_create_int64(env, number: i64, result: Out<Handle>) {
        env.give_number(result, number as f64)
    }

    fn napi_get_value_double(env, value: Handle, result: Out<f64>) {
        result.set(env.number(value)?)
    }

    fn napi_get_value_int32(env, value: Handle, result: Out<i32>) {
        result.set(low_bits(env.number(value)?) as i32)
    }

    fn napi_get_value_uint32(env, value: Handle, result: Out<u32>) {
        result.set(low_bits(env.number(value)?))
    }

    fn napi_get_value_int64(env, value: Handle, result: Out<i64>) {
        let number = env.number(value)?;
        result.set(if number.is_finite() { number as i64 } else { 0 })
    }

    fn napi_create_string_latin1(env, text: Items<u8>, length: usize, result: Out<Handle>) {
        env.give(result, JsString::latin1(text.units(length)?)?)
    }

    fn napi_create_string_utf8(env, text: Items<u8>, length: usize, result: Out<Handle>) {
        env.give(result, JsString::utf8(text.units(length)?)?)
    }

    fn napi_create_string_utf16(env, text: Items<u16>, length: usize, result: Out<Handle>) {
        env.give(result, JsString::utf16(text.units(length)?)?)
    }

    fn node_api_create_external_string_latin1(
        env, text: Items<u8>, length: usize, callback: Finalize, hint: Data, result: Out<Handle>, is_copied: Out<bool>,
    ) {
        let string = JsString::latin1(text.units(length)?)?;
        env.give_external_string(string, (text.as_data(), callback, hint), result, is_copied)
    }

    fn node_api_create_external_string_utf16(
        env, text: Items<u16>, length: usize, callback: Finalize, hint: Data, result: Out<Handle>, is_copied: Out<bool>,
    ) {
        let string = JsString::utf16(text.units(length)?)?;
        env.give_external_string(string, (text.as_data(), callback, hint), result, is_copied)
    }

    fn node_api_create_property_key_latin1(env, text: Items<u8>, length: usize, result: Out<Handle>) {
        env.give(result, intern_string(JsString::latin1(text.units(length)?)?)?)
    }

    fn node_api_create_property_key_utf8(env, text: Items<u8>, length: usize, result: Out<Handle>) {
        env.give(result, intern_string(JsString::utf8(text.units(length)?)?)?)
    }

    fn node_api_create_property_key_utf16(env, text: Items<u16>, length: usize, result: Out<Handle>) {
        env.give(result, intern_string(JsString::utf16(text.units(length)?)?)?)
    }

    fn napi_get_value_string_latin1(env, value: Handle, buffer: Out<u8>, size: usize, result: Out<usize>) {
        match env.string(value)?.units() {
            Units::Latin1(units) => copy_out(units, |count| count, buffer, size, result),
            Units::Utf16(units) => {
                let narrowed: Vec<u8> = units.iter().map(|&unit| unit as u8).collect();
                copy_out(&narrowed, |count| count, buffer, size, result)
            }
        }
    }

    fn napi_get_value_string_utf8(env, value: Handle, buffer: Out<u8>, size: usize, result: Out<usize>) {
        let string = env.string(value)?;
        let text = string.to_utf8();
        copy_out(text.as_bytes(), |count| text.floor_char_boundary(count), buffer, size, result)
    }

    fn napi_get_value_string_utf16(env, value: Handle, buffer: Out<u16>, size: usize, result: Out<usize>) {
        match env.string(value)?.units() {
            Units::Utf16(units) => copy_out(units, |count| count, buffer, size, result),
            Units::Latin1(units) => {
                let widened: Vec<u16> = units.iter().map(|&unit| unit.into()).collect();
                copy_out(&widened, |count| count, buffer, size, result)
            }
        }
    }

    fn napi_create_symbol(env, description: Handle, result: Out<Handle>) {
        let description = (description != Handle::NONE).then(|| env.string(description)).transpose()?;
        env.give(result, env.helper::<Value>("Symbol", (description,))?)
    }

    fn node_api_symbol_for(env, text: Items<u8>, length: usize, result: Out<Handle>) {
        env.give(result, env.helper::<Value>("symbolFor", (JsString::utf8(text.units(length)?)?,))?)
    }

    fn napi_create_bigint_int64(env, number: i64, result: Out<Handle>) {
        env.give(result, signed_big_int(number as u64)?)
    }

    fn napi_create_bigint_uint64(env, number: u64, result: Out<Handle>) {
        env.give(result, unsigned_big_int(number)?)
    }

    fn napi_create_bigint_words(env, sign: c_int, count: usize, words: Items<u64>, result: Out<Handle>) {
        const MAX_WORDS: usize = 1 << 24;
        env.may_throw()?;
        if count > MAX_WORDS && i32::try_from(count).is_ok() {
            return Err(Error::range_error("Maximum BigInt size exceeded").into());
        }
        let mut digits = String::from("0x0");
        for word in words.take(count)?.iter().rev() {
            write!(digits, "{word:016x}").ok();
        }
        env.give(result, env.helper::<Value>("parseBigInt", (digits, sign % 2 != 0))?)
    }

    fn napi_get_value_bigint_int64(env, value: Handle, result: Out<i64>, is_lossless: Out<bool>) {
        let (bits, is_whole) = env.big_int_bits(value, signed_big_int)?;
        result.set(bits as i64).and(is_lossless.set(is_whole))
    }

    fn napi_get_value_bigint_uint64(env, value: Handle, result: Out<u64>, is_lossless: Out<bool>) {
        let (bits, is_whole) = env.big_int_bits(value, unsigned_big_int)?;
        result.set(bits).and(is_lossless.set(is_whole))
    }

    fn napi_get_value_bigint_words(env, value: Handle, sign: Out<c_int>, count: Out<usize>, words: Out<u64>) {
        let text: Text = env.helper("bigIntToHex", (env.big_int(value)?,))?;
        let groups = text.trim_start_matches(['-', '0']).as_bytes().rchunks(16);
        let needed = groups.len();
        if sign.is_wanted() || words.is_wanted() {
            ensure(words.is_wanted(), Status::InvalidArg)?;
            sign.set(text.starts_with('-').into())?;
            let parse = |group| u64::from_str_radix(str::from_utf8(group).unwrap_or_default(), 16).unwrap_or_default();
            words.fill(groups.take(count.get()?).map(parse));
        }
        count.set(needed)
    }

    fn napi_coerce_to_bool(env, value: Handle, result: Out<Handle>) {
        env.may_throw()?;
        env.give(result, env.value(value)?.get::<rquickjs::Coerced<bool>>()?.0)
    }

    fn napi_coerce_to_number(env, value: Handle, result: Out<Handle>) {
        env.give(result, env.coerce(value, qjs::JS_ToNumber, Status::NumberExpected)?)
    }

    fn napi_coerce_to_string(env, value: Handle, result: Out<Handle>) {
        env.give(result, env.coerce(value, qjs::JS_ToString, Status::StringExpected)?)
    }

    fn napi_coerce_to_object(env, value: Handle, result: Out<Handle>) {
        env.give(result, env.object(value)?)
    }
}
