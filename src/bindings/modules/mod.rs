//! What the module loaders need: finding files, and compiling them.

mod build;
mod commonjs_exports;
mod files;
mod packed_code;
mod records;
mod tokenizer;

use crate::bindings::prelude::*;
use crate::engine::{code_cache, module, script};
use crate::platform::packed;

pub fn init(exports: &Exports) {
    exports.function("kindOf", |path: Text| files::kind_of(&path) as i32);
    exports.function("findFile", files::find_file);
    exports.function("realPath", |path: Text| files::real_path(&path));
    exports.function("readText", files::read_text);
    exports.function("readIfFile", files::read_if_file);
    exports.function("resolve", |base: Text, request: Text| files::resolve(&base, &request));
    exports.function("dirname", |path: Text| files::dirname(&path).to_owned());
    exports.function("moduleFolders", files::module_folders);
    exports.function("compileWrapper", compile_wrapper);
    exports.function("compileModule", compile_module);
    records::init(exports);
    exports.function("runScript", run_script);
    exports.function("checkScript", |source: JsString, name: Text| compile_script(&source, &name).map(drop));
    exports.function("saveCodeCache", || code_cache::save(true));
    exports.function("getCodeCacheDirectory", || code_cache::get_directory().map(OsPath));
    exports.function("enableCodeCache", |path: OsPath| code_cache::enable(&path).syscall_at("open", &path));
    exports.function("scanExports", commonjs_exports::scan_exports);
    exports.value("isBuiltApp", packed::is_present());
    exports.function("buildTools", || Exports::build(build::init));
    exports.value("isTracing", log::log_enabled!(log::Level::Debug));
    exports.function("trace", |message: Text| log::debug!("{}", &*message));
}

fn without_bom(source: &[u8]) -> &[u8] {
    source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source)
}

/// A CommonJS module's `source` as a function, with a NUL after it.
fn wrap(source: &[u8]) -> Vec<u8> {
    const HEAD: &[u8] = b"(function (exports, require, module, __filename, __dirname) {\n";
    let source = without_bom(source);
    let (comment, source): (&[u8], _) = source.strip_prefix(b"#!").map_or((b"", source), |rest| (b"//", rest));
    [HEAD, comment, source, b"\n})\0"].concat()
}

/// Compiles the module at the path or URL `name`. A built app may have its bytecode, unless a hook changed `source`.
fn compile(source: &JsString, name: &str, kind: u32) -> Result<Value> {
    source.with_source_bytes(|terminated| {
        let source = &terminated[..terminated.len() - 1];
        let compile_source = || match kind {
            module::KIND => code_cache::compile(without_bom(terminated), name, kind),
            _ => code_cache::compile(&wrap(source), name, kind),
        };
        match packed_code::find_unchanged_entry(name, source) {
            Some(entry) => packed_code::load_code(entry, name, kind, &compile_source),
            None => compile_source(),
        }
    })
}

/// Compiles a CommonJS module's source to its wrapper function.
fn compile_wrapper(source: JsString, filename: Text) -> Result<Value> {
    script::run(compile(&source, &filename, script::FUNCTION_BODY)?)
}

fn compile_module(source: JsString, url: Text) -> Result<Native<module::Module>> {
    module::Module::new(compile(&source, &url, module::KIND)?).map(Native::new)
}

fn compile_script(source: &JsString, name: &str) -> Result<Value> {
    source.with_source_bytes(|source| script::compile_terminated(source, name, script::PLAIN))
}

fn run_script(source: JsString, name: Text) -> Result<Value> {
    script::run(compile_script(&source, &name)?)
}
