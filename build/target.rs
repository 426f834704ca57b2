//! Facts about the target that `process.config` and `process.report` give to the loaders of prebuilt addons.

use super::{Result, write_if_changed};
use std::{env, path::Path};

/// Sets `MOTE_ARM_VERSION` for a 32-bit ARM target, and `MOTE_GLIBC_VERSION` for a glibc one.
pub fn set_variables(output_directory: &Path) -> Result<()> {
    if env::var("CARGO_CFG_TARGET_ARCH")? == "arm" {
        // The `arm-` targets are ARMv6. Rust has no stable `cfg` for the version.
        let version = if env::var("TARGET")?.starts_with("arm-") { 6 } else { 7 };
        println!("cargo::rustc-env=MOTE_ARM_VERSION={version}");
    }
    if env::var("CARGO_CFG_TARGET_ENV")? == "gnu" {
        let source = output_directory.join("glibc_version.c");
        write_if_changed(&source, b"#include <features.h>\n__GLIBC__ __GLIBC_MINOR__\n")?;
        let expanded = String::from_utf8(cc::Build::new().file(source).flag("-P").try_expand()?)?;
        let version = expanded.trim().lines().last().unwrap_or_default().replace(' ', ".");
        println!("cargo::rustc-env=MOTE_GLIBC_VERSION={version}");
    }
    Ok(())
}
