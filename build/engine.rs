//! Compiles the engine, for the target and for the host.

use crate::engine_source::{OWN_SOURCE, list_inputs};
use crate::{Result, compile_library, is_fresh};
use std::{env, path::Path, path::PathBuf};

const LIBRARY_FILES: [&str; 4] = ["quickjs.c", "libregexp.c", "libunicode.c", "dtoa.c"];
const SANITIZER_OPTIONS: &str = "build/sanitizer_options.c";
const IGNORED_WARNINGS: [&str; 7] = [
    "array-bounds",
    "implicit-fallthrough",
    "maybe-uninitialized",
    "missing-field-initializers",
    "sign-compare",
    "unused-but-set-variable",
    "unused-parameter",
];

fn settings(source: &Path) -> cc::Build {
    let mut build = cc::Build::new();
    build.files(LIBRARY_FILES.map(|name| source.join(name))).includes([source, Path::new(OWN_SOURCE)]);
    build.define("_GNU_SOURCE", None).warnings(false).debug(false);
    build
}

/// Adds the engine's assertions, the sanitizers, and upstream's set of warnings as errors.
fn add_checks(build: &mut cc::Build) -> Result<()> {
    build.warnings(true).extra_warnings(true).warnings_into_errors(true).flag("-g1");
    for warning in IGNORED_WARNINGS {
        build.flag(format!("-Wno-{warning}"));
    }
    build.flag("-fsanitize=address,undefined").flag("-fno-sanitize-recover=all");
    println!("cargo::rerun-if-changed={SANITIZER_OPTIONS}");
    let prefix = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("target/sanitizer-reports/report");
    build.file(SANITIZER_OPTIONS).define("REPORT_PREFIX", format!("{prefix:?}").as_str());
    println!("cargo::rustc-link-lib=asan");
    println!("cargo::rustc-link-lib=ubsan");
    Ok(())
}

/// Compiles the engine for the target, and links it whole so that it hides the stock one.
pub fn link(source: &Path, out: &Path) -> Result<()> {
    let mut build = settings(source);
    // clang's -Os is as quick here as its -O2, and a quarter smaller. gcc's is not.
    let best = if build.get_compiler().is_like_clang() { "s" } else { "2" };
    build.opt_level_str(if env::var("PROFILE")? == "release" { best } else { "1" });
    if cfg!(feature = "sanitize") {
        add_checks(&mut build)?;
    } else {
        build.define("NDEBUG", None).flag("-fomit-frame-pointer");
        build.flag("-fno-asynchronous-unwind-tables").flag("-fno-unwind-tables").flag("-fno-stack-protector");
    }
    build.pic(env::var("CARGO_CFG_TARGET_ENV")? != "musl");
    build.flag("-fwrapv");
    // The engine then takes each object from malloc, where `tools/memcheck` can see a use after free.
    println!("cargo::rerun-if-env-changed=MOTE_ENGINE_WITHOUT_POOLS");
    if env::var_os("MOTE_ENGINE_WITHOUT_POOLS").is_some() {
        build.define("__SANITIZE_ADDRESS__", None);
    }
    compile_library(&mut build, "mote_engine", &list_inputs(source)?, out)
}

/// Builds the engine's own bytecode compiler for the host. Bytecode is the same on every little-endian target.
pub fn host_compiler(source: &Path, out: &Path) -> Result<PathBuf> {
    let program = out.join("qjsc");
    if !is_fresh(&program, &list_inputs(source)?) {
        let mut build = settings(source);
        build.target(&env::var("HOST")?).opt_level(0).define("NDEBUG", None).cargo_metadata(false);
        let mut command = build.get_compiler().to_command();
        command.args(build.get_files()).args(["qjsc.c", "quickjs-libc.c"].map(|name| source.join(name)));
        if !command.arg("-o").arg(&program).args(["-lm", "-ldl", "-lpthread"]).status()?.success() {
            return Err("the engine's bytecode compiler did not build".into());
        }
    }
    Ok(program)
}
