//! The built-in library: a table of bytecode, or the source folder that `MOTE_BUILTINS` named at build time.

use super::{Error, Object, Result, Value, bytecode, local, script};
use std::{cell::OnceCell, fs, ops::Range, path::Path};

include!("builtin_format.rs");

#[allow(dead_code, reason = "which variants occur depends on the build")]
enum Stored {
    Plain(Range<u32>),
    /// With the inflated length.
    Deflated(Range<u32>, u32),
    /// With the Cargo feature that would bring it.
    FeatureDisabled(&'static &'static str),
}

static TABLE: &[(&str, Stored)] = include!(concat!(env!("OUT_DIR"), "/builtins.rs"));
static BYTECODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/builtins.bin"));
static DICTIONARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/builtins.dictionary"));
const SOURCE_FOLDER: Option<&str> = option_env!("MOTE_BUILTINS");

/// The wrapper function of the built-in `id`, if there is one.
pub fn load(id: &str) -> Result<Option<Value>> {
    log::trace!("loading built-in {id}");
    if let Some(folder) = SOURCE_FOLDER {
        let read = |suffix| fs::read_to_string(format!("{folder}/{id}{suffix}"));
        let Ok(source) = read(".js").or_else(|_| read("/index.js")) else { return Ok(None) };
        return script::run(script::compile(&wrap(&source), &script_name(id))?).map(Some);
    }
    let Ok(index) = TABLE.binary_search_by_key(&id, |(id, _)| id) else { return Ok(None) };
    let stored = |range: &Range<u32>| &BYTECODE[range.start as usize..range.end as usize];
    let compiled = match &TABLE[index].1 {
        // SAFETY: the build wrote this bytecode with the same engine.
        Stored::Plain(range) => unsafe { bytecode::read_in_place(stored(range)) },
        Stored::Deflated(range, length) => {
            let (mut bytes, mut inflater) = (Vec::with_capacity(*length as usize), flate2::Decompress::new(false));
            inflater
                .set_dictionary(DICTIONARY)
                .and_then(|_| inflater.decompress_vec(stored(range), &mut bytes, flate2::FlushDecompress::Finish))
                .map_err(|_| Error::coded("ERR_INTERNAL_ASSERTION", format!("the built-in {id} is damaged")))?;
            // SAFETY: as above.
            unsafe { bytecode::read(&bytes) }
        }
        Stored::FeatureDisabled(feature) => return Err(Error::feature_disabled(&script_name(id), feature)),
    };
    script::run(compiled?).map(Some)
}

/// Every built-in's id.
pub fn ids() -> Vec<String> {
    fn walk(root: &str, folder: &Path, found: &mut Vec<String>) {
        for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            walk(root, &path, found);
            if path.extension().is_some_and(|extension| extension == "js") {
                found.push(id_of(&path.to_string_lossy()[root.len() + 1..]));
            }
        }
    }
    let mut found: Vec<_> = TABLE.iter().map(|(id, _)| (*id).to_owned()).collect();
    if let Some(folder) = SOURCE_FOLDER {
        walk(folder, folder.as_ref(), &mut found);
    }
    found
}

#[derive(Default)]
struct Loader(OnceCell<super::Function>);

/// Remembers the built-ins' own `require`.
pub fn set_loader(require: super::Function) {
    local::<Loader>().0.get_or_init(|| require);
}

/// The exports of the built-in `id`.
pub fn require(id: &str) -> Result<Object> {
    let loader = local::<Loader>();
    Ok(loader.0.get().ok_or_else(|| Error::type_error("the built-in loader has not started"))?.call((id,))?)
}
