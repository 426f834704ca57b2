//! Worker threads, and the ports through which they talk.

mod descriptors;
mod locks;
mod port;
mod thread;
mod wait;

use crate::bindings::prelude::*;

pub fn init(exports: &Exports) {
    exports.function("trackDescriptor", descriptors::track);
    locks::init(exports);
    port::init(exports);
    thread::init(exports);
    wait::init(exports);
}
