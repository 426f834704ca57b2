// How a built-in is named and wrapped. The build script includes this file too.

/// `node/fs/index.js` is `node/fs`.
fn id_of(path: &str) -> String {
    let stem = path.trim_suffix(".js");
    stem.trim_suffix("/index").to_owned()
}

/// The name in stack traces. Packages hide frames by the `node:` and `node:internal/` prefixes.
fn script_name(id: &str) -> String {
    match id.strip_prefix("node/") {
        Some(name) if !name.contains('/') => format!("node:{name}"),
        Some(name) => format!("node:internal/{name}"),
        None => format!("node:internal/{}", id.trim_prefix("internal/")),
    }
}

fn wrap(source: &str) -> String {
    format!(
        "(function (exports, require, module, internalBinding, process, primordials) {{ 'use strict'; {source}\n}})"
    )
}
