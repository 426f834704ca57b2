//! What stands for the `addon` binding in the static build, which has no dynamic loader.

mod target;

use crate::bindings::prelude::*;

pub fn init(exports: &Exports) {
    exports.function("load", |path: Text| -> Result<()> {
        let advice = "the static build of mote cannot load native addons; use a mote-<target>-gnu build";
        Err(Error::coded("ERR_DLOPEN_FAILED", format!("{}: {advice}", &*path)))
    });
    target::init(exports);
}
