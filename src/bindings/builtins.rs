//! The table of built-ins, for their loader.

use crate::bindings::prelude::*;
use crate::engine::builtins;

pub fn init(exports: &Exports) {
    exports.function("load", |id: Text| builtins::load(&id));
    exports.function("ids", builtins::ids);
    exports.function("setLoader", builtins::set_loader);
}
