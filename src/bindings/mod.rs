//! The native half of the built-in modules: the table from a binding's name to its initialiser.

mod exports;
mod program;

pub use program::run_program;

/// What nearly every binding uses.
#[allow(unused_imports, reason = "which of these are used depends on the Cargo features")]
pub mod prelude {
    pub(crate) use super::exports::Exports;
    pub(crate) use crate::engine::{self, Array, Buffer, Bytes, Ctx, Function, Native, Object, Value, ctx};
    pub(crate) use crate::engine::{
        Arguments, Error, JsString, Key, OsPath, OwnedText, Result, Syscall, Text, Units, ValueRef,
    };
    pub(crate) use crate::event_loop::{self, Callback, KeepAlive, Task};
    pub(crate) use crate::{object, platform};
    pub(crate) use rquickjs::{FromJs, IntoJs, convert::List};
}

/// Declares each module, and finds its `init` by the module's name.
macro_rules! bindings {
    ($($(#[$condition:meta])? $name:ident $(or $stand_in:literal if $is_missing:meta)?,)*) => {
        $($(#[$condition])? $(#[cfg_attr($is_missing, path = $stand_in)])? mod $name;)*

        fn initialiser(name: &str) -> Option<fn(&prelude::Exports)> {
            match name {
                $($(#[$condition])? stringify!($name) => Some($name::init),)*
                _ => None,
            }
        }
    };
}

bindings! {
    addon or "addon/unavailable.rs" if target_env = "musl",
    buffer,
    builtins,
    child,
    clone,
    constants,
    #[cfg(feature = "crypto")] crypto,
    credentials,
    dns,
    errno,
    fs,
    #[cfg(feature = "hardware")] hardware,
    http,
    #[cfg(feature = "intl")] intl,
    modules,
    os,
    path,
    process,
    socket,
    stack,
    tasks,
    #[cfg(feature = "crypto")] tls,
    tty,
    types,
    udp,
    url,
    vm,
    worker,
    zlib,
}
