//! Keeps 290 KB of the brotli encoder's tables and 110 KB of its code out of the binary, and compresses its dictionary.
//!
//! The library can take the tables at run time, but its crate has no switch for that. So only the crate's source
//! is used.

use crate::crates::{copy_bindings, find_crate_directory};
use crate::{Result, builtins::deflate, compile_library, list, write_if_changed};
use std::path::{Path, PathBuf};

/// These force a copy of their whole search into each of a dozen variants.
const REPETITIVE: [&str; 3] = ["backward_references.c", "compress_fragment.c", "compress_fragment_two_pass.c"];

/// A file that compiles `name` with inlining left to the compiler.
fn without_forced_inlining(name: &str, out: &Path) -> Result<PathBuf> {
    let file = out.join(name);
    let head = "#include <common/platform.h>\n#undef BROTLI_INLINE\n#define BROTLI_INLINE inline\n";
    write_if_changed(&file, format!("{head}#include <enc/{name}>\n").as_bytes())?;
    Ok(file)
}

pub fn compile(out: &Path) -> Result<()> {
    if std::env::var_os("CARGO_FEATURE_BROTLI").is_none() {
        return Ok(());
    }
    let source = find_crate_directory("brotlic-sys", "brotli/c")?;
    copy_bindings(&source.join("../../src/lib.rs"), &out.join("brotli_bindings.rs"))?;
    write_if_changed(
        &out.join("brotli-dictionary"),
        &deflate(&std::fs::read(source.join("common/dictionary.bin"))?, &[])?,
    )?;
    let mut files = Vec::new();
    for directory in ["common", "dec", "enc"] {
        files.extend(list(&source.join(directory))?);
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "c"));
    for name in REPETITIVE {
        files.retain(|file| !file.ends_with(name));
        files.push(without_forced_inlining(name, out)?);
    }
    let mut build = cc::Build::new();
    build
        .files(files)
        .includes([&source, &source.join("include")])
        .define("BROTLI_BUILD_ENC_EXTRA_API", None)
        .define("BROTLI_EXTERNAL_DICTIONARY_DATA", None)
        .define("BROTLI_HAVE_LOG2", "1")
        .define("BROTLI_STATIC_INIT", "BROTLI_STATIC_INIT_LAZY")
        .flag("-fomit-frame-pointer")
        .warnings(false);
    compile_library(&mut build, "brotli", &[], out)
}
