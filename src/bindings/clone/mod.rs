//! V8's serialisation format, version 15, in which structured clones travel and `v8.serialize` stores.
//!
//! Primitives, arrays and plain objects are read and written here. Every other kind of object goes to a function of
//! `internal/clone`, which comes back for the parts.

mod read;
mod write;

use crate::bindings::prelude::*;

pub fn init(exports: &Exports) {
    read::init(exports);
    write::init(exports);
}

mod tag {
    pub const PADDING: u8 = 0;
    pub const UNDEFINED: u8 = b'_';
    pub const NULL: u8 = b'0';
    pub const TRUE: u8 = b'T';
    pub const FALSE: u8 = b'F';
    pub const INT32: u8 = b'I';
    pub const UINT32: u8 = b'U';
    pub const DOUBLE: u8 = b'N';
    pub const UTF8: u8 = b'S';
    pub const LATIN1: u8 = b'"';
    pub const UTF16: u8 = b'c';
    pub const REFERENCE: u8 = b'^';
    pub const OBJECT: u8 = b'o';
    pub const OBJECT_END: u8 = b'{';
    pub const SPARSE_ARRAY: u8 = b'a';
    pub const SPARSE_ARRAY_END: u8 = b'@';
    pub const DENSE_ARRAY: u8 = b'A';
    pub const DENSE_ARRAY_END: u8 = b'$';
    pub const HOLE: u8 = b'-';
    pub const VIEW: u8 = b'V';
}
