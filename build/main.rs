//! Builds the patched engine, then compiles `builtins/` to bytecode with it.

mod brotli;
mod builtins;
mod crates;
mod dictionary;
mod engine;
mod engine_source;
#[cfg(feature = "intl")]
mod intl;
#[cfg(feature = "crypto")]
mod roots;
mod target;
mod zstd;

use std::{env, error::Error, fs, path::Path, path::PathBuf, process::ExitCode};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let source = engine_source::prepare_source(&out)?;
    engine::link(&source, &out)?;
    brotli::compile(&out)?;
    zstd::compile(&out)?;
    set_link_options()?;
    target::set_variables(&out)?;
    #[cfg(feature = "crypto")]
    roots::write(&out)?;
    #[cfg(feature = "intl")]
    intl::write_data(&out)?;
    builtins::write_table(&source, &out)
}

fn set_link_options() -> Result<()> {
    let root = env::var("CARGO_MANIFEST_DIR")?;
    if env::var("CARGO_CFG_TARGET_ENV")? == "musl" {
        println!("cargo::rerun-if-changed=targets/layout.ld");
        println!("cargo::rustc-link-arg-bins=-Wl,-T,{root}/targets/layout.ld");
    } else {
        // Addons link to Node-API. zig takes no list of symbols to export, so all are, and the script then hides the
        // rest under the linkers that heed it.
        println!("cargo::rerun-if-changed=build/exports.map");
        println!("cargo::rustc-link-arg-bins=-rdynamic");
        println!("cargo::rustc-link-arg-bins=-Wl,--version-script={root}/build/exports.map");
    }
    Ok(())
}

/// Leaves an unchanged file's time alone, so that what was made from it stays fresh.
fn write_if_changed(path: &Path, content: &[u8]) -> Result<()> {
    if fs::read(path).ok().as_deref() != Some(content) {
        fs::write(path, content)?;
    }
    Ok(())
}

/// Whether `product` exists and is newer than each of `inputs`.
fn is_fresh(product: &Path, inputs: &[PathBuf]) -> bool {
    let time = |path: &Path| fs::metadata(path).and_then(|meta| meta.modified()).ok();
    time(product).is_some_and(|made| inputs.iter().all(|input| time(input).is_some_and(|time| time <= made)))
}

/// Compiles and links a static library, unless it is newer than its files, `included_files` and its options.
fn compile_library(build: &mut cc::Build, name: &str, included_files: &[PathBuf], out: &Path) -> Result<()> {
    let files: Vec<_> = build.get_files().map(Path::to_owned).collect();
    let command = out.join(format!("{name}-command"));
    write_if_changed(&command, format!("{:?} {files:?}", build.get_compiler().to_command()).as_bytes())?;
    if !is_fresh(&out.join(format!("lib{name}.a")), &[&files, included_files, &[command]].concat()) {
        build.cargo_metadata(false).try_compile(name)?;
    }
    println!("cargo::rustc-link-search=native={}", out.display());
    println!("cargo::rustc-link-lib=static:+whole-archive={name}");
    Ok(())
}

/// The entries of a folder, sorted.
fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = entries.collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
