//! ES modules as handles, for `internal/esm` and `node/vm/module`. Those loaders keep the order that the calls need.

use crate::bindings::prelude::*;
use crate::engine::module::Module;
use rquickjs::promise::{Promise, PromiseState};

pub fn init(exports: &Exports) {
    exports.function("requestsOf", |module: Native<Module>| module.requests());
    exports
        .function("setImport", |module: Native<Module>, index: i32, to: Native<Module>| module.set_import(index, &to));
    exports.function("setOrigin", |module: Native<Module>, id: i32| module.set_origin(id));
    exports.function("hasTopLevelAwait", |module: Native<Module>| module.has_top_level_await());
    exports.function("isEvaluating", |module: Native<Module>| module.is_evaluating());
    exports.function("awaitPosition", |module: Native<Module>| module.await_position());
    exports.function("metaOf", |module: Native<Module>| module.meta());
    // SAFETY: a loader links a graph only when it has set every request and found nothing in it evaluating.
    exports.function("link", |module: Native<Module>| unsafe { module.link() });
    // SAFETY: as for `link`.
    exports.function("evaluate", |module: Native<Module>| unsafe { module.evaluate() });
    // SAFETY: a loader asks only after `link`.
    exports.function("namespaceOf", |module: Native<Module>| unsafe { module.namespace() });
    exports.function("throwIfRejected", throw_if_rejected);
}

fn throw_if_rejected(promise: Promise<'static>) -> Result<()> {
    if promise.state() == PromiseState::Rejected {
        promise.result::<()>().transpose()?;
    }
    Ok(())
}
