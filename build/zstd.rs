//! Compiles Zstandard at a fraction of its usual size.
//!
//! Its crate has no switch to leave out strategies or to keep the error messages, so only the crate's source is used.

use crate::crates::{copy_bindings, find_crate_directory};
use crate::{Result, compile_library, list, write_if_changed};
use std::{env, fmt::Write, path::Path, path::PathBuf};

const SWITCHES: [(&str, &str); 11] = [
    ("DYNAMIC_BMI2", "0"),
    ("HUF_FORCE_DECOMPRESS_X1", "1"),
    ("NDEBUG", "1"),
    ("XXH_NO_INLINE_HINTS", "1"),
    ("ZSTD_DISABLE_ASM", "1"),
    ("ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT", "1"),
    ("ZSTD_LEGACY_SUPPORT", "0"),
    ("ZSTD_TRACE", "0"),
    // The levels that would use these fall back on `lazy2`.
    ("ZSTD_EXCLUDE_BTLAZY2_BLOCK_COMPRESSOR", "1"),
    ("ZSTD_EXCLUDE_BTOPT_BLOCK_COMPRESSOR", "1"),
    ("ZSTD_EXCLUDE_BTULTRA_BLOCK_COMPRESSOR", "1"),
];

/// The loops over sequences, which take twice as long without inlining and have few variants.
const QUICK_FILES: [&str; 2] = ["zstd_compress_sequences.c", "zstd_decompress_block.c"];

pub fn compile(out: &Path) -> Result<()> {
    if env::var_os("CARGO_FEATURE_ZSTD").is_none() {
        return Ok(());
    }
    let source = find_crate_directory("zstd-sys", "zstd/lib")?;
    copy_bindings(&source.join("../../src/bindings_zstd_experimental.rs"), &out.join("zstd_bindings.rs"))?;
    let mut files = Vec::new();
    for folder in ["common", "compress", "decompress"] {
        files.extend(list(&source.join(folder))?);
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "c"));
    let (quick, small): (Vec<_>, _) =
        files.into_iter().partition(|file| QUICK_FILES.iter().any(|name| file.ends_with(name)));
    compile_unit("zstd_quick", &quick, false, out)?;
    compile_unit("zstd_small", &small, true, out)
}

fn compile_unit(name: &str, files: &[PathBuf], is_smallest: bool, out: &Path) -> Result<()> {
    // As one unit, the files share a single copy of the helpers in their headers.
    let mut unit = String::new();
    for file in files {
        writeln!(unit, "#include \"{}\"", file.display())?;
    }
    let file = out.join(name).with_extension("c");
    write_if_changed(&file, unit.as_bytes())?;

    let mut build = cc::Build::new();
    for (name, value) in SWITCHES {
        build.define(name, value);
    }
    if is_smallest {
        build.define("ZSTD_NO_INLINE", "1");
    }
    if env::var("PROFILE")? == "release" {
        build.opt_level_str("s");
        // zig turns a plain -Oz into -Os.
        if is_smallest && build.get_compiler().is_like_clang() {
            build.flag("-Xclang").flag("-Oz");
        }
    }
    build.flag("-fno-asynchronous-unwind-tables").flag("-fno-unwind-tables").flag("-fno-stack-protector");
    build.flag("-fomit-frame-pointer").flag("-fvisibility=hidden").pic(env::var("CARGO_CFG_TARGET_ENV")? != "musl");
    compile_library(build.file(file).warnings(false).debug(false), name, &[], out)
}
