//! Environment variables.

use crate::bindings::prelude::*;
use crate::platform::{env, env_file};

pub fn init(exports: &Exports) {
    exports.function("environment", environment);
    exports.function("getEnv", |name: OsPath| std::env::var_os(&name.0).map(|value| OsPath(value.into())));
    exports.function("secureGetenv", |name: Text| env::secure_getenv(&name).map(|value| OsPath(value.into())));
    exports.function("setEnv", set_env);
    exports.function("parseEnv", |text: Text| {
        env_file::parse(&text).into_iter().flat_map(<[_; 2]>::from).collect::<Vec<_>>()
    });
}

fn environment() -> Result<Object> {
    let variables = Object::new(ctx())?;
    for (name, value) in std::env::vars_os() {
        let property = rquickjs::object::Property::from(OsPath(value.into())).writable().enumerable().configurable();
        variables.prop(&*name.to_string_lossy(), property)?;
    }
    Ok(variables)
}

fn set_env(name: OsPath, value: Option<OsPath>) {
    env::set(name.as_os_str(), value.as_ref().map(|value| value.as_os_str()));
}
