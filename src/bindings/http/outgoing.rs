//! The fields of a message that is yet to be sent: names and values in turn, in a JavaScript array.

use std::borrow::Cow;

use super::{syntax, wire_bytes};
use crate::bindings::prelude::*;

/// A field's name, if it is one.
pub fn token(name: ValueRef<'_>) -> Option<Cow<'_, [u8]>> {
    text(name).filter(|name| syntax::is_token(name))
}

/// As `wire_bytes`, for strings alone, so that no JavaScript runs.
fn text(name: ValueRef<'_>) -> Option<Cow<'_, [u8]>> {
    match name.latin1() {
        Some(name) => Some(Cow::Borrowed(name)),
        None if name.to_owned().is_string() => wire_bytes(name).ok()?,
        None => None,
    }
}

pub fn is_value(value: ValueRef, is_relaxed: bool) -> Result<bool> {
    Ok(value.int().is_some() || wire_bytes(value)?.is_some_and(|text| syntax::is_field_value(&text, is_relaxed)))
}

/// The name in lower case.
pub fn field_key(name: Value) -> Result<Option<JsString>> {
    token((&name).into()).map(|name| JsString::latin1(&name.to_ascii_lowercase())).transpose()
}

/// The index of the field's name, or else the list's length.
fn position(fields: &[ValueRef], name: &[u8]) -> usize {
    let is_same = |other: Cow<[u8]>| syntax::is_named(&other, name);
    let mut at = 0;
    while at < fields.len() && !text(fields[at]).is_some_and(is_same) {
        at += 2;
    }
    at
}

fn index(at: Option<usize>) -> Result<Value> {
    Ok(Value::new_int(ctx(), at.map_or(-1, |at| at as i32)))
}

pub fn find_field(arguments: Arguments) -> Result<Value> {
    let (name, fields) = (text(arguments.borrow(1)), arguments.borrow(0).items()?);
    index(name.map(|name| position(fields, &name)).filter(|at| *at < fields.len()))
}

pub fn place_field(arguments: Arguments) -> Result<Value> {
    let value = arguments.borrow(2);
    let Some(name) = token(arguments.borrow(1)) else { return index(None) };
    if value.is_undefined() || !is_value(value, false)? {
        return index(None);
    }
    index(Some(position(arguments.borrow(0).items()?, &name)))
}
