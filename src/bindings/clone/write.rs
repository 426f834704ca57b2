use super::tag;
use crate::bindings::prelude::*;
use rquickjs::{Atom, Type};
use std::{cell::RefCell, collections::HashMap};

pub fn init(exports: &Exports) {
    exports.function("newWriter", new_writer);
    exports.function("writeValue", |writer: Native<Writer>, value: Value, other: Function| writer.value(value, &other));
    exports.function("writeByte", |writer: Native<Writer>, byte: u8| writer.byte(byte));
    exports.function("writeVarint", |writer: Native<Writer>, low: u32, high: Option<u32>| {
        writer.varint(u64::from(high.unwrap_or(0)) << 32 | u64::from(low));
    });
    exports.function("writeDouble", |writer: Native<Writer>, number: f64| writer.bytes(&number.to_le_bytes()));
    exports.function("writeBytes", |writer: Native<Writer>, bytes: Bytes| writer.bytes(&bytes));
    exports.function("isLengthTracking", engine::introspect::is_length_tracking);
    exports.function("noteWritten", |writer: Native<Writer>, object: Value| writer.note(object));
    exports.function("takeWritten", |writer: Native<Writer>| Buffer(writer.output.take()));
}

struct Writer {
    output: RefCell<Vec<u8>>,
    ids: RefCell<HashMap<Value, u32>>,
    /// An object with this prototype is known to be plain.
    plain_prototype: Option<Object>,
}

fn new_writer(plain_prototype: Option<Object>) -> Native<Writer> {
    Native::new(Writer { output: RefCell::default(), ids: RefCell::default(), plain_prototype })
}

impl Writer {
    fn byte(&self, byte: u8) {
        self.output.borrow_mut().push(byte);
    }

    /// Reserves `length` bytes, and room for the tags that follow, since `byte` cannot fail.
    fn reserve(&self, length: usize) -> Result<()> {
        const TAGS_LENGTH: usize = 32;
        let result = platform::accounting::reserve_amortized(&mut self.output.borrow_mut(), length + TAGS_LENGTH);
        result.map_err(|_| Error::range_error("Data cannot be cloned, out of memory."))
    }

    fn bytes(&self, bytes: &[u8]) -> Result<()> {
        self.reserve(bytes.len())?;
        self.output.borrow_mut().extend_from_slice(bytes);
        Ok(())
    }

    fn varint(&self, mut number: u64) {
        while number >= 0x80 {
            self.byte(number as u8 | 0x80);
            number >>= 7;
        }
        self.byte(number as u8);
    }

    fn tagged(&self, tag: u8, number: usize) {
        self.byte(tag);
        self.varint(number as u64);
    }

    /// Gives an object the next id, by which later mentions refer to it.
    fn note(&self, object: Value) {
        let mut ids = self.ids.borrow_mut();
        let id = ids.len() as u32;
        ids.insert(object, id);
    }

    fn number(&self, number: f64) -> Result<()> {
        let integer = number as i32;
        if f64::from(integer).to_bits() == number.to_bits() {
            self.tagged(tag::INT32, ((integer << 1) ^ (integer >> 31)) as u32 as usize);
            return Ok(());
        }
        self.byte(tag::DOUBLE);
        self.bytes(&number.to_le_bytes())
    }

    fn string(&self, string: &JsString) -> Result<()> {
        match string.units() {
            Units::Latin1(units) => {
                self.tagged(tag::LATIN1, units.len());
                self.bytes(units)
            }
            Units::Utf16(units) => {
                let length = units.len() * 2;
                // The units start at an even offset.
                if (self.output.borrow().len() + length.max(1).ilog2() as usize / 7) % 2 == 1 {
                    self.byte(tag::PADDING);
                }
                self.tagged(tag::UTF16, length);
                self.bytes(&units.iter().flat_map(|unit| unit.to_le_bytes()).collect::<Vec<_>>())
            }
        }
    }

    /// `other` is offered each value that may not be plain, and returns whether it wrote it.
    fn value(&self, value: Value, other: &Function) -> Result<()> {
        self.reserve(0)?;
        if let Some(number) = value.as_number() {
            return self.number(number);
        }
        if value.is_string() {
            return self.string(&value.get()?);
        }
        match value.type_of() {
            Type::Undefined => self.byte(tag::UNDEFINED),
            Type::Null => self.byte(tag::NULL),
            Type::Bool => self.byte(if value.as_bool() == Some(true) { tag::TRUE } else { tag::FALSE }),
            _ => return self.compound(value, other),
        }
        Ok(())
    }

    fn compound(&self, value: Value, other: &Function) -> Result<()> {
        if let Some(&id) = self.ids.borrow().get(&value) {
            self.tagged(tag::REFERENCE, id as usize);
            return Ok(());
        }
        engine::stack::check()?;
        let is_ordinary = engine::introspect::is_ordinary_object(&value);
        let has_plain_prototype = || value.as_object().and_then(Object::get_prototype) == self.plain_prototype;
        let is_plain = self.plain_prototype.is_some() && (value.is_array() || is_ordinary && has_plain_prototype());
        if !is_plain && other.call((&value,))? {
            return Ok(());
        }
        self.note(value.clone());
        let object: Object = value.get()?;
        let keys: Vec<Atom<'static>> = object.keys().collect::<rquickjs::Result<_>>()?;
        if !object.is_array() {
            self.byte(tag::OBJECT);
            let count = self.properties(&object, &keys, other)?;
            self.tagged(tag::OBJECT_END, count);
            return Ok(());
        }

        // Indices come first and in order, so an array is dense if the last one is in its place.
        let length = object.get::<_, u32>("length")? as usize;
        let is_dense = length == 0 || keys.get(length - 1) == Some(&Atom::from_u32(ctx(), length as u32 - 1)?);
        self.tagged(if is_dense { tag::DENSE_ARRAY } else { tag::SPARSE_ARRAY }, length);
        let (elements, named) = keys.split_at(if is_dense { length } else { 0 });
        for index in elements {
            self.value(object.get(index.clone())?, other)?;
        }
        let count = self.properties(&object, named, other)?;
        self.tagged(if is_dense { tag::DENSE_ARRAY_END } else { tag::SPARSE_ARRAY_END }, count);
        self.varint(length as u64);
        Ok(())
    }

    fn properties(&self, object: &Object, keys: &[Atom<'static>], other: &Function) -> Result<usize> {
        let mut count = 0;
        for key in keys {
            let value: Value = object.get(key.clone())?;
            // A getter may have deleted it.
            if value.is_undefined() && !object.contains_key(key.clone())? {
                continue;
            }
            let name: JsString = key.to_js_string()?.into_value().get()?;
            match as_index(&name) {
                Some(index) => self.number(index.into())?,
                None => self.string(&name)?,
            }
            self.value(value, other)?;
            count += 1;
        }
        Ok(count)
    }
}

fn as_index(name: &JsString) -> Option<u32> {
    match name.units() {
        Units::Latin1(digits @ ([b'0'] | [b'1'..=b'9', ..])) => str::from_utf8(digits).ok()?.parse().ok(),
        _ => None,
    }
}
