//! Strings between JavaScript and Rust.

use super::ffi::{JS_GetStringData, JS_NewStringLatin1};
use super::{Buffer, Bytes, Ctx, Result, Value, ValueRef, bytes::no_memory, owned, raw_context};
use crate::platform::accounting;
use encoding_rs::mem;
use rquickjs::{FromJs, IntoJs, qjs};
use std::os::unix::ffi::OsStringExt;
use std::{borrow::Cow, ffi::OsString, ops::Deref, path::Path, path::PathBuf, slice};

/// A string's code units, as the engine stores them.
#[derive(Clone, Copy)]
pub enum Units<'string> {
    Latin1(&'string [u8]),
    Utf16(&'string [u16]),
}

/// # Safety
/// `string` is flat, and something holds a reference for `'string`, so that its units neither move nor change.
#[inline(always)]
pub(super) unsafe fn units_of<'string>(string: qjs::JSValue) -> Units<'string> {
    let (mut length, mut is_wide) = (0, false);
    // SAFETY: the caller's promise.
    unsafe {
        let data = JS_GetStringData(string, &mut length, &mut is_wide);
        if is_wide {
            Units::Utf16(slice::from_raw_parts(data.cast(), length))
        } else {
            Units::Latin1(slice::from_raw_parts(data.cast(), length))
        }
    }
}

/// A flat JavaScript string, exact even where it holds lone surrogates.
#[derive(Clone)]
pub struct JsString(Value);

impl JsString {
    pub fn latin1(units: &[u8]) -> Result<Self> {
        // SAFETY: the engine copies the units.
        Ok(Self(unsafe { owned(JS_NewStringLatin1(raw_context(), units.as_ptr(), units.len())) }?))
    }

    pub fn utf16(units: &[u16]) -> Result<Self> {
        // SAFETY: the engine copies the units.
        Ok(Self(unsafe { owned(qjs::JS_NewStringUTF16(raw_context(), units.as_ptr(), units.len() as _)) }?))
    }

    /// Decodes UTF-8, with U+FFFD for what is malformed.
    pub fn utf8(bytes: &[u8]) -> Result<Self> {
        if bytes.is_ascii() {
            return Self::latin1(bytes);
        }
        let text = match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => {
                // U+FFFD takes three bytes.
                accounting::check_capacity(bytes.len().saturating_mul(3)).map_err(|_| no_memory())?;
                String::from_utf8_lossy(bytes)
            }
        };
        Ok(Self(text.as_ref().into_js(&super::ctx())?))
    }

    pub fn units(&self) -> Units<'_> {
        // SAFETY: the string is flat, and `self` holds a reference.
        unsafe { units_of(self.0.as_raw()) }
    }

    #[inline(always)]
    pub fn borrow(&self) -> ValueRef<'_> {
        (&self.0).into()
    }

    /// The string as UTF-8, with U+FFFD for lone surrogates. ASCII is not copied.
    pub fn to_utf8(&self) -> Cow<'_, str> {
        match self.units() {
            // SAFETY: ASCII is UTF-8.
            Units::Latin1(units) if units.is_ascii() => unsafe { str::from_utf8_unchecked(units) }.into(),
            Units::Latin1(units) => convert(units, mem::convert_latin1_to_utf8_partial).into(),
            Units::Utf16(units) => convert(units, mem::convert_utf16_to_utf8_partial).into(),
        }
    }

    /// Returns an upper bound of the size of [`Self::to_utf8`]. It is exact for a long string without surrogates.
    fn estimate_utf8_size(&self) -> usize {
        const MAX_UNSCANNED_LENGTH: usize = accounting::MIN_REFUSABLE_SIZE / 3;
        match self.units() {
            Units::Latin1(units) if units.len() <= MAX_UNSCANNED_LENGTH => units.len() * 2,
            Units::Utf16(units) if units.len() <= MAX_UNSCANNED_LENGTH => units.len() * 3,
            Units::Latin1(units) if units.is_ascii() => units.len(),
            Units::Latin1(units) => units.len() + units.iter().filter(|unit| !unit.is_ascii()).count(),
            Units::Utf16(units) => {
                units.iter().map(|&unit| 1 + usize::from(unit > 0x7f) + usize::from(unit > 0x7ff)).sum()
            }
        }
    }

    /// Lends the string as the engine's parser wants it: UTF-8 that keeps lone surrogates, with a NUL after it.
    pub fn with_source_bytes<R>(&self, body: impl FnOnce(&[u8]) -> Result<R>) -> Result<R> {
        let mut length = 0;
        // SAFETY: the C string is `length` bytes and a NUL, and is freed only after `body` is done with it.
        unsafe {
            let text = qjs::JS_ToCStringLen2(raw_context(), &mut length, self.0.as_raw(), false);
            if text.is_null() {
                return Err(super::Error::THROWN);
            }
            let result = body(slice::from_raw_parts(text.cast(), length as usize + 1));
            qjs::JS_FreeCString(raw_context(), text);
            result
        }
    }
}

/// Collects what `some` makes of the units. That returns how many it read and how many bytes of UTF-8 it wrote.
fn convert<Unit>(mut units: &[Unit], some: fn(&[Unit], &mut [u8]) -> (usize, usize)) -> String {
    let (mut text, mut room) = (String::with_capacity(units.len() + units.len() / 4), [0; 1024]);
    while !units.is_empty() {
        let (read, written) = some(units, &mut room);
        // SAFETY: encoding_rs writes whole characters only.
        text.push_str(unsafe { str::from_utf8_unchecked(&room[..written]) });
        units = &units[read..];
    }
    text
}

impl FromJs<'static> for JsString {
    fn from_js(_: &Ctx, value: Value) -> rquickjs::Result<Self> {
        // SAFETY: reading the tag of a live value, and flattening a rope, runs no JavaScript.
        unsafe {
            match qjs::JS_VALUE_GET_TAG(value.as_raw()) {
                qjs::JS_TAG_STRING => Ok(Self(value)),
                qjs::JS_TAG_STRING_ROPE => owned(qjs::JS_ToString(raw_context(), value.as_raw())).map(Self),
                _ => Err(rquickjs::Error::new_from_js(value.type_name(), "string")),
            }
        }
    }
}

impl IntoJs<'static> for JsString {
    fn into_js(self, _: &Ctx) -> rquickjs::Result<Value> {
        Ok(self.0)
    }
}

/// A string argument as `&str`. Lone surrogates become U+FFFD.
pub struct Text {
    string: JsString,
    /// `None` where the string is ASCII, and so is its own UTF-8.
    converted: Option<String>,
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match (&self.converted, self.string.units()) {
            // SAFETY: `from_js` found the units to be ASCII.
            (None, Units::Latin1(units)) => unsafe { str::from_utf8_unchecked(units) },
            (converted, _) => converted.as_deref().unwrap_or_default(),
        }
    }
}

impl FromJs<'static> for Text {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        let string = JsString::from_js(ctx, value)?;
        let converted = match string.to_utf8() {
            Cow::Borrowed(_) => None,
            Cow::Owned(text) => Some(text),
        };
        Ok(Self { string, converted })
    }
}

/// A string argument that can go to another thread. Lone surrogates become U+FFFD.
pub struct OwnedText(pub String);

impl Deref for OwnedText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl FromJs<'static> for OwnedText {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        Ok(Self(JsString::from_js(ctx, value)?.to_utf8().into_owned()))
    }
}

/// A path or another string of the system: from a string or a buffer, to a string.
#[derive(Clone)]
pub struct OsPath(pub PathBuf);

impl Deref for OsPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl AsRef<Path> for OsPath {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

impl FromJs<'static> for OsPath {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        Ok(Self(OsString::from_vec(Buffer::from_js(ctx, value)?.0).into()))
    }
}

impl IntoJs<'static> for OsPath {
    fn into_js(self, _: &Ctx) -> rquickjs::Result<Value> {
        Ok(JsString::utf8(self.0.as_os_str().as_encoded_bytes())?.0)
    }
}

/// A string's UTF-8, or a copy of a buffer's bytes.
impl FromJs<'static> for Buffer {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        if value.is_object() {
            return Ok(Self::join(&[&Bytes::from_js(ctx, value)?])?);
        }
        let string = JsString::from_js(ctx, value)?;
        // A queue of pool jobs could hold any number of copies.
        accounting::check_capacity(string.estimate_utf8_size()).map_err(|_| no_memory())?;
        Ok(Self(string.to_utf8().into_owned().into_bytes()))
    }
}
