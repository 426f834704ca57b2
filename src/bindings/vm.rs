//! Compiles scripts and runs them in any realm, for a limited time if asked.

use crate::bindings::{prelude::*, program};
use crate::engine::realm::{self, Realm};
use crate::engine::{bytecode, interrupt::InterruptGuard, module::Module, script};
use std::{cell::Cell, rc::Rc, time::Duration, time::Instant};

pub fn init(exports: &Exports) {
    exports.function("createRealm", realm::create);
    exports.function("createRealmToken", realm::create_token);
    exports.function("getHeapCounts", || Vec::from(realm::get_heap_counts()));
    exports.function("setSandbox", |realm: Realm, sandbox: Value| realm.set_sandbox(&sandbox));
    exports.function("compile", compile);
    exports.function("compileAwaiting", compile_awaiting);
    exports.function("compileModule", compile_module);
    exports.function("measureRealms", realm::measure_realms);
    exports.function("setReferrer", |code: Code, referrer: Value| script::set_import_referrer(&code.0, &referrer));
    exports
        .function("setModuleReferrer", |module: Native<Module>, referrer: Value| module.set_import_referrer(&referrer));
    exports.function("getModuleOutcome", |module: Native<Module>| module.get_outcome());
    exports.function("copy", copy);
    exports.function("save", save);
    exports.function("load", load);
    exports.function("run", run);
}

/// A compiled script. It is no JavaScript value, so it travels in an object that only this module opens.
struct Code(Value);

impl IntoJs<'static> for Code {
    fn into_js(self, _: &Ctx) -> rquickjs::Result<Value> {
        Ok(object! { "code": self.0 }?.into_value())
    }
}

impl FromJs<'static> for Code {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        Object::from_js(ctx, value)?.get("code").map(Self)
    }
}

/// As in V8, `--use-strict` applies to scripts, and not to function bodies.
fn get_strict_flag() -> u32 {
    if program::invocation().borrow().options.use_strict { rquickjs::qjs::JS_EVAL_FLAG_STRICT } else { 0 }
}

fn compile(realm: Realm, source: JsString, filename: Text, line: i32, column: i32, is_body: bool) -> Result<Code> {
    let flags = if is_body { script::FUNCTION_BODY } else { script::PLAIN | get_strict_flag() };
    let offset = script::SourceOffset { line_offset: line, column_offset: column };
    source.with_source_bytes(|source| realm.compile(source, &filename, flags, offset)).map(Code)
}

fn compile_awaiting(realm: Realm, source: JsString, filename: Text) -> Result<Code> {
    let flags = script::AWAITING | get_strict_flag();
    source.with_source_bytes(|source| realm.compile(source, &filename, flags, Default::default())).map(Code)
}

fn compile_module(realm: Realm, source: JsString, name: Text, line: i32, column: i32) -> Result<Native<Module>> {
    let offset = script::SourceOffset { line_offset: line, column_offset: column };
    // SAFETY: `node/vm/module` alone calls this, and keeps each handle in an object that also holds its realm.
    source.with_source_bytes(|source| unsafe { realm.compile_module(source, &name, offset) }).map(Native::new)
}

/// The same script for another realm.
fn copy(code: Code, realm: Realm) -> Result<Code> {
    let image = realm::write_with_source(&code.0)?;
    // SAFETY: this engine has just written the bytes.
    unsafe { realm.read(&image) }.map(Code)
}

/// Ties an image to this build, and to the `key` that stands for all that it was compiled from.
fn seal(image: &[u8], key: &JsString) -> Result<[u8; 32]> {
    key.with_source_bytes(|key| Ok(bytecode::fingerprint(&[key, image])))
}

fn save(code: Code, key: JsString) -> Result<Buffer> {
    let mut image = realm::write_with_source(&code.0)?;
    image.extend(seal(&image, &key)?);
    Ok(Buffer(image))
}

/// Gives `undefined` unless `data` is what `save` made with the same key.
fn load(data: Buffer, key: JsString, realm: Realm) -> Result<Option<Code>> {
    let Some((image, found)) = data.0.split_last_chunk() else { return Ok(None) };
    if seal(image, &key)? != *found {
        return Ok(None);
    }
    // SAFETY: the seal shows that this engine wrote the bytes. Like a script, cached data is code, and whoever
    // forges it is not kept out.
    Ok(unsafe { realm.read(image) }.map_err(Error::into_value).ok().map(Code))
}

/// Makes a watch that leaves the reason in `stop` once the time is up or SIGINT has come.
fn watch(stop: Rc<Cell<Option<Error>>>, timeout: Option<f64>, breaks_on_sigint: bool) -> Result<InterruptGuard> {
    let sigint = breaks_on_sigint.then(|| platform::signals::Subscription::new(libc::SIGINT));
    let sigint = sigint.transpose().syscall("sigaction")?;
    // A whole number, since Rust's printing of fractions would add 9 KB.
    let timeout = timeout.map(|ms| ms as u64);
    let start = Instant::now();
    Ok(InterruptGuard::new(move || {
        let reason = if let Some(limit) = timeout.filter(|&ms| start.elapsed() >= Duration::from_millis(ms)) {
            Error::coded("ERR_SCRIPT_EXECUTION_TIMEOUT", format!("Script execution timed out after {limit}ms"))
        } else if sigint.as_ref().is_some_and(|sigint| sigint.take()) {
            Error::coded("ERR_SCRIPT_EXECUTION_INTERRUPTED", "Script execution was interrupted by `SIGINT`")
        } else {
            return false;
        };
        stop.set(Some(reason));
        true
    }))
}

fn run(code: Code, realm: Realm, timeout: Option<f64>, breaks_on_sigint: bool) -> Result<Value> {
    let stop = Rc::new(Cell::new(None));
    let is_watched = timeout.is_some() || breaks_on_sigint;
    let _watch = is_watched.then(|| watch(stop.clone(), timeout, breaks_on_sigint)).transpose()?;
    let result = realm.run(&code.0).and_then(|value| realm.run_held_jobs().map(|()| value));
    let Some(reason) = stop.take() else { return result };
    // The uncatchable error has come as far as it should.
    drop(result.map_err(Error::into_value));
    Err(reason)
}
