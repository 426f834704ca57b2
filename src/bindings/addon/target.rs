//! Facts about the build's target, by which the loaders of prebuilt addons choose a file.

use crate::bindings::prelude::*;

pub fn init(exports: &Exports) {
    exports.value("armVersion", option_env!("MOTE_ARM_VERSION"));
    exports.value("isHardFloat", cfg!(target_abi = "eabihf"));
    exports.value("glibcBuildVersion", option_env!("MOTE_GLIBC_VERSION"));
}
