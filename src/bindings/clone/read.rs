use super::tag;
use crate::bindings::prelude::*;
use rquickjs::{Atom, object::Property};
use std::cell::Cell;

pub fn init(exports: &Exports) {
    exports.function("newReader", |input: Bytes| Native::new(Reader { input, position: Cell::new(0) }));
    exports.function("readValue", |reader: Native<Reader>, other: Function, objects: Array| {
        reader.value(&other, &objects)
    });
    exports.function("readByte", |reader: Native<Reader>| reader.byte());
    exports.function("readTagIf", |reader: Native<Reader>, tag: u8| reader.skip_tag(tag));
    exports.function("readVarint", |reader: Native<Reader>| {
        reader.varint().map(|number| List((number >> 32, u64::from(number as u32))))
    });
    exports.function("readDouble", |reader: Native<Reader>| reader.double());
    exports.function("skipBytes", |reader: Native<Reader>, length: f64| {
        reader.take(length as u64).map(|_| reader.position.get() - length as usize)
    });
}

struct Reader {
    input: Bytes,
    position: Cell<usize>,
}

fn malformed() -> Error {
    Error::coded("ERR_MALFORMED_CLONE", "Unable to deserialize cloned data.")
}

impl Reader {
    fn take(&self, length: u64) -> Result<&[u8]> {
        let rest = self.input.get(self.position.get()..);
        let bytes = rest
            .zip(length.try_into().ok())
            .and_then(|(rest, length): (_, usize)| rest.get(..length))
            .ok_or_else(malformed)?;
        self.position.set(self.position.get() + bytes.len());
        Ok(bytes)
    }

    fn byte(&self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    /// Passes over `tag` if it comes next.
    fn skip_tag(&self, tag: u8) -> bool {
        let is_next = self.input.get(self.position.get()) == Some(&tag);
        self.position.set(self.position.get() + usize::from(is_next));
        is_next
    }

    fn varint(&self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(malformed())
    }

    fn double(&self) -> Result<f64> {
        let number = f64::from_le_bytes(self.take(8)?.try_into().map_err(|_| malformed())?);
        // Other NaNs are pointers to an engine that boxes its values in them.
        Ok(if number.is_nan() { f64::NAN } else { number })
    }

    /// `other` takes a tag that is not read here, and for a view also its buffer. `objects` lists those read so far,
    /// by id. JavaScript keeps it: an error's frames lead back to the reader, and the collector must see that cycle.
    fn value(&self, other: &Function, objects: &Array) -> Result<Value> {
        while self.skip_tag(tag::PADDING) {}
        let number = |number: f64| {
            if number == 0.0 && number.is_sign_negative() {
                Value::new_float(ctx(), number)
            } else {
                Value::new_number(ctx(), number)
            }
        };
        let value = match self.byte()? {
            tag::UNDEFINED => engine::undefined(),
            tag::NULL => engine::null(),
            tag @ (tag::TRUE | tag::FALSE) => Value::new_bool(ctx(), tag == tag::TRUE),
            tag::INT32 => {
                self.varint().map(|bits| Value::new_int(ctx(), (bits as u32 >> 1) as i32 ^ -(bits as i32 & 1)))?
            }
            tag::UINT32 => number(f64::from(self.varint()? as u32)),
            tag::DOUBLE => number(self.double()?),
            tag::UTF8 => JsString::utf8(self.take(self.varint()?)?).into_js(&ctx())?,
            tag::LATIN1 => JsString::latin1(self.take(self.varint()?)?).into_js(&ctx())?,
            tag::UTF16 => {
                let (pairs, []) = self.take(self.varint()?)?.as_chunks() else { return Err(malformed()) };
                JsString::utf16(&pairs.iter().copied().map(u16::from_le_bytes).collect::<Vec<_>>()).into_js(&ctx())?
            }
            tag @ (tag::OBJECT | tag::DENSE_ARRAY | tag::SPARSE_ARRAY) => self.container(tag, other, objects)?,
            tag => {
                let object: Value = if tag == tag::REFERENCE {
                    let id = usize::try_from(self.varint()?).ok().filter(|&id| id < objects.len());
                    objects.get(id.ok_or_else(malformed)?)?
                } else {
                    other.call((tag,))?
                };
                let is_buffer = Bytes::from_js(&ctx(), object.clone()).is_ok();
                if is_buffer && self.skip_tag(tag::VIEW) { other.call((tag::VIEW, object))? } else { object }
            }
        };
        Ok(value)
    }

    fn container(&self, kind: u8, other: &Function, objects: &Array) -> Result<Value> {
        engine::stack::check()?;
        let object = if kind == tag::OBJECT { Object::new(ctx())? } else { Array::new(ctx())?.into_object() };
        objects.set(objects.len(), object.clone())?;
        let define = |key: Atom<'static>| -> Result<()> {
            Ok(object.prop(key, Property::from(self.value(other, objects)?).writable().enumerable().configurable())?)
        };

        let length = if kind == tag::OBJECT { 0 } else { u32::try_from(self.varint()?).map_err(|_| malformed())? };
        for index in 0..if kind == tag::DENSE_ARRAY { length } else { 0 } {
            if !self.skip_tag(tag::HOLE) {
                define(Atom::from_u32(ctx(), index)?)?;
            }
        }
        let end = match kind {
            tag::OBJECT => tag::OBJECT_END,
            tag::DENSE_ARRAY => tag::DENSE_ARRAY_END,
            _ => tag::SPARSE_ARRAY_END,
        };
        let mut count = 0;
        while !self.skip_tag(end) {
            let key = self.value(other, objects)?;
            if !key.is_string() && !key.is_number() {
                return Err(malformed());
            }
            define(Atom::from_value(ctx(), &key)?)?;
            count += 1;
        }
        if self.varint()? != count || (kind != tag::OBJECT && self.varint()? != u64::from(length)) {
            return Err(malformed());
        }
        // An index past the declared length has already extended the array.
        if kind != tag::OBJECT && object.get::<_, f64>("length")? < f64::from(length) {
            object.set("length", i64::from(length))?;
        }
        Ok(object.into_value())
    }
}
