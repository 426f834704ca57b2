//! What `mote --build` needs of the engine.

use crate::bindings::{prelude::*, program};
use crate::engine::{bytecode, module, script};
use crate::platform::packed;

/// Made on demand, since every program loads the `modules` binding.
pub fn init(exports: &Exports) {
    exports.function("settings", settings);
    exports.function("slot", || Buffer(packed::slot().into()));
    exports.function("checksum", |bytes: Bytes| f64::from(packed::checksum(&bytes)));
    exports.function("precompile", precompile);
    exports.value("root", packed::ROOT);
}

fn settings() -> Result<Object> {
    let options = program::invocation().borrow().options.clone();
    object! {
        "script": options.build,
        "output": options.output,
        "runtime": options.runtime,
        "includes": options.include,
        "assets": options.asset,
    }
}

/// Compiles a module as the loaders would, and returns what a built app keeps of that.
fn precompile(source: JsString, name: Text, is_module: bool) -> Result<Object> {
    let kind = if is_module { module::KIND } else { script::FUNCTION_BODY };
    let compiled = source.with_source_bytes(|source| match is_module {
        true => script::compile_terminated(super::without_bom(source), &name, kind),
        false => script::compile_terminated(&super::wrap(&source[..source.len() - 1]), &name, kind),
    })?;
    object! {
        "bytecode": Buffer(bytecode::write(&compiled)?),
        "kind": kind,
        "requests": if is_module { Some(module::Module::new(compiled)?.requests()?) } else { None },
    }
}
