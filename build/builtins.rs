//! Compiles `builtins/` into the table that `src/engine/builtins.rs` includes.

use crate::{Result, dictionary, engine, is_fresh, list, write_if_changed};
use std::{
    collections::BTreeMap, env, fmt::Write as _, fs, io::Write as _, path::Path, path::PathBuf, process::Command,
};

include!("../src/engine/builtin_format.rs");

/// The ids, with everything below them, that each Cargo feature brings.
const FEATURES: [(&str, &[&str]); 6] = [
    ("crypto", &["node/crypto", "node/tls", "node/https", "web/crypto"]),
    (
        "hardware",
        &[
            "mote",
            "internal/hardware",
            "shims/epoll",
            "shims/i2c_bus",
            "shims/node_pty",
            "shims/sd_notify",
            "shims/serialport",
            "shims/spi_device",
            "shims/support",
            "shims/unix_dgram",
        ],
    ),
    ("intl", &["web/intl"]),
    ("repl", &["node/repl", "main/repl"]),
    ("tools", &["node/test", "main/test", "node/vm/module", "internal/build", "main/build"]),
    ("zip", &["node/zlib/zip"]),
];

fn find_disabled_feature(id: &str) -> Option<&'static str> {
    let is_off = |feature: &str| env::var_os(format!("CARGO_FEATURE_{}", feature.to_uppercase())).is_none();
    let has_id = |roots: &[&str]| roots.iter().any(|root| Path::new(id).starts_with(root));
    FEATURES.iter().find(|(feature, roots)| is_off(feature) && has_id(roots)).map(|(feature, _)| *feature)
}

fn scripts(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for path in list(folder)? {
        if path.is_dir() {
            scripts(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "js") {
            found.push(path);
        }
    }
    Ok(())
}

fn compile(compiler: &Path, script: &Path, id: &str, stem: &Path) -> Result<Vec<u8>> {
    let (wrapped, bytecode) = (stem.with_added_extension("js"), stem.with_added_extension("bc"));
    write_if_changed(&wrapped, wrap(&fs::read_to_string(script)?).as_bytes())?;
    if !is_fresh(&bytecode, &[wrapped.clone(), compiler.to_owned()]) {
        let mut command = Command::new(compiler);
        // Line tables and local names are a third of the size, and only help those who work on mote.
        command.args((env::var("PROFILE")? == "release").then_some("-l"));
        let output =
            command.args(["-b", "-C", "-s", "-n", &script_name(id), "-o"]).args([&bytecode, &wrapped]).output()?;
        if !output.status.success() {
            fs::remove_file(&bytecode).ok();
            let path = script.display().to_string();
            let report = String::from_utf8_lossy(&output.stderr).replace(&script_name(id), &path);
            return Err(format!("{path} does not compile\n{report}").into());
        }
    }
    Ok(fs::read(bytecode)?)
}

pub fn deflate(bytes: &[u8], dictionary: &[u8]) -> Result<Vec<u8>> {
    let mut compress = flate2::Compress::new(flate2::Compression::best(), false);
    compress.set_dictionary(dictionary)?;
    let mut encoder = flate2::write::ZlibEncoder::new_with_compress(Vec::new(), compress);
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

#[derive(Default)]
struct Packed {
    bytecode: Vec<u8>,
    /// How each id is stored, as Rust source.
    rows: BTreeMap<String, String>,
    dictionary: Vec<u8>,
}

fn pack(engine_source: &Path, out: &Path) -> Result<Packed> {
    println!("cargo::rerun-if-changed=builtins");
    let compiler = engine::host_compiler(engine_source, out)?;
    let scratch = out.join("bytecode");
    fs::create_dir_all(&scratch)?;
    let mut files = Vec::new();
    scripts(Path::new("builtins"), &mut files)?;

    let (mut blob, mut rows, mut compiled) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for script in files {
        let id = id_of(&script.strip_prefix("builtins")?.to_string_lossy());
        if let Some(feature) = find_disabled_feature(&id) {
            rows.insert(id, format!("FeatureDisabled(&{feature:?})"));
        } else {
            let bytecode = compile(&compiler, &script, &id, &scratch.join(id.replace('/', "+")))?;
            compiled.insert(id, bytecode);
        }
    }
    // What most programs load is stored as it is, and together, so that they touch few pages.
    for id in fs::read_to_string("builtins/start-up.txt")?.lines() {
        let start = blob.len();
        blob.extend(compiled.remove(id).ok_or(format!("builtins/start-up.txt names {id}, which is no built-in"))?);
        rows.insert(id.to_owned(), format!("Plain({start}..{})", blob.len()));
    }
    let dictionary = dictionary::train(&compiled.values().map(Vec::as_slice).collect::<Vec<_>>());
    for (id, bytecode) in compiled {
        let start = blob.len();
        blob.extend(deflate(&bytecode, &dictionary)?);
        rows.insert(id, format!("Deflated({start}..{}, {})", blob.len(), bytecode.len()));
    }
    Ok(Packed { bytecode: blob, rows, dictionary })
}

/// Writes the bytecode, its index sorted by id, and the dictionary that it was compressed with.
pub fn write_table(engine_source: &Path, out: &Path) -> Result<()> {
    println!("cargo::rerun-if-env-changed=MOTE_BUILTINS");
    let is_embedded = env::var_os("MOTE_BUILTINS").is_none();
    let Packed { bytecode, rows, dictionary } = if is_embedded { pack(engine_source, out)? } else { Packed::default() };
    let mut table = String::from("&[\n");
    for (id, body) in rows {
        writeln!(table, "    ({id:?}, Stored::{body}),")?;
    }
    write_if_changed(&out.join("builtins.bin"), &bytecode)?;
    write_if_changed(&out.join("builtins.dictionary"), &dictionary)?;
    write_if_changed(&out.join("builtins.rs"), (table + "]\n").as_bytes())
}
