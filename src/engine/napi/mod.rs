//! The half of Node-API that concerns values. The half that concerns the loop is the `addon` binding.
//!
//! Addons are trusted native code: a pointer that is not null is taken to be what Node-API says that it is.

/// Exports functions of Node-API. Each takes the environment first, and its body is an [`Outcome`].
#[macro_export]
macro_rules! node_api {
    ($($(#[$doc:meta])* fn $name:ident($env:pat_param $(, $argument:ident: $Type:ty)* $(,)?) $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        extern "C" fn $name(env: Option<&Env>, $($argument: $Type),*) -> Status {
            let Some(env) = env else { return Status::InvalidArg };
            let body = |$env: &Env| -> Outcome { $body };
            env.conclude(body(env))
        }
    )*};
}

mod abi;
mod buffers;
mod env;
mod errors;
mod functions;
mod handles;
mod lifetime;
mod objects;
mod primitives;

pub use abi::{Data, Finalize, Handle, Items, Out, Outcome, Status, ensure};
pub use env::{Env, Shared, Table};
pub use functions::call;

/// The newest version of Node-API that is here.
pub const VERSION: u32 = 10;

/// Whether this thread runs JavaScript.
pub fn has_engine() -> bool {
    !super::raw_context().is_null()
}

/// What the files of this module share.
mod prelude {
    pub(super) use super::{Data, Env, Finalize, Handle, Items, Out, Outcome, Status, ensure};
    pub(super) use crate::engine::{Error, JsString, Value, ctx, owned, raw_context, retained, undefined};
    pub(super) use rquickjs::{FromJs, IntoJs, qjs};
}
