//! Prepares the engine's source: copies the locked upstream files, applies the patches, and removes the functions that
//! `src/engine/quickjs` replaces.

use crate::{Result, crates::find_crate_directory, list, write_if_changed};
use diffy::patch_set::{ParseOptions, PatchSet};
use std::{collections::BTreeMap, env, fs, ops::Range, path::Path, path::PathBuf};

pub const OWN_SOURCE: &str = "src/engine/quickjs";
const PATCHES: &str = "src/engine/patches";
const REMOVED_FUNCTIONS: &str = "src/engine/removed-functions.txt";
const HASH_DIGITS: usize = 16;

/// The built-in functions that upstream writes in JavaScript, each in `builtin-NAME.js`. A file of that name in
/// `OWN_SOURCE` replaces upstream's.
const SCRIPTED_BUILTINS: [&str; 3] = ["array-fromasync", "iterator-zip", "iterator-zip-keyed"];

/// The text of each file, by name.
type Files = BTreeMap<String, String>;

/// Returns the directory that holds the prepared upstream files.
pub fn prepare_source(out: &Path) -> Result<PathBuf> {
    for input in [OWN_SOURCE, PATCHES, REMOVED_FUNCTIONS] {
        println!("cargo::rerun-if-changed={input}");
    }
    let upstream = find_crate_directory("rquickjs-sys", "quickjs")?;
    let mut files = Files::new();
    for path in list(&upstream)? {
        if path.extension().is_some_and(|extension| extension == "c" || extension == "h") {
            files.insert(path.file_name().unwrap_or_default().display().to_string(), fs::read_to_string(&path)?);
        }
    }
    for patch in list(Path::new(PATCHES))? {
        apply_patch(&fs::read_to_string(&patch)?, &mut files)
            .map_err(|error| format!("{} no longer applies to the engine: {error}", patch.display()))?;
    }
    remove_functions(&mut files).map_err(|error| format!("{REMOVED_FUNCTIONS}: {error}"))?;
    files.insert("builtin-sources.h".to_owned(), embed_scripts(&upstream)?);

    let directory = out.join("quickjs");
    fs::create_dir_all(&directory)?;
    for (name, text) in files {
        write_if_changed(&directory.join(name), text.as_bytes())?;
    }
    // Bytecode is good only for the engine that made it.
    let mut identity = blake3::Hasher::new();
    identity.update(env::var("CARGO_PKG_VERSION")?.as_bytes());
    for path in list_inputs(&directory)? {
        identity.update(&fs::read(path)?);
    }
    println!("cargo::rustc-env=MOTE_ENGINE_ID={}", identity.finalize());
    Ok(directory)
}

/// Lists the files that the engine is compiled from: those of `prepared_directory`, and mote's own.
pub fn list_inputs(prepared_directory: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut directories = vec![prepared_directory.to_owned(), PathBuf::from(OWN_SOURCE)];
    while let Some(directory) = directories.pop() {
        for path in list(&directory)? {
            if path.is_dir() { directories.push(path) } else { files.push(path) }
        }
    }
    Ok(files)
}

/// Applies one patch file, which may change several source files.
fn apply_patch(patch: &str, files: &mut Files) -> Result<()> {
    for section in PatchSet::parse(patch, ParseOptions::gitdiff()) {
        let section = section?;
        let diff = section.patch().as_text().ok_or("not a text diff")?;
        let name = diff.modified().and_then(|name| name.strip_prefix("b/")).ok_or("no file name")?;
        let text = files.get_mut(name).ok_or(format!("upstream has no {name}"))?;
        *text = diffy::apply(text, diff).map_err(|error| format!("{name}: {error}"))?;
    }
    Ok(())
}

/// Blanks the listed definitions, which keeps the line numbers of a checkout valid in compiler messages.
fn remove_functions(files: &mut Files) -> Result<()> {
    for line in fs::read_to_string(REMOVED_FUNCTIONS)?.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let [expected_hash, file, name] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(format!("expected a hash, a file and a function, but found \"{line}\"").into());
        };
        let text = files.get_mut(file).ok_or(format!("upstream has no {file}"))?;
        let range = find_definition(text, name).ok_or(format!("{file} does not define {name}"))?;
        let definition = &text[range.clone()];
        let hash = &blake3::hash(definition.as_bytes()).to_hex()[..HASH_DIGITS];
        if hash != expected_hash {
            return Err(format!(
                "{name} has the hash {hash}, not {expected_hash}. Carry upstream's change over to {OWN_SOURCE}, then update the hash"
            )
            .into());
        }
        text.replace_range(range, &"\n".repeat(definition.lines().count()));
    }
    Ok(())
}

/// Finds a function's definition. In upstream's style, its first line and its closing brace are not indented.
fn find_definition(text: &str, name: &str) -> Option<Range<usize>> {
    text.match_indices(&format!("{name}(")).find_map(|(index, _)| {
        let start = text[..index].rfind('\n')? + 1;
        let (prefix, rest) = (&text[start..index], &text[index..]);
        let is_declaration = prefix.starts_with(char::is_alphabetic) && prefix.ends_with([' ', '*']);
        let has_body = is_declaration && rest.matches([';', '{']).next() == Some("{");
        if has_body { Some(start..index + rest.find("\n}\n")? + "\n}\n".len()) } else { None }
    })
}

/// Returns a C header with the source of each scripted built-in, less its indentation and comment lines.
fn embed_scripts(upstream: &Path) -> Result<String> {
    let mut header = String::new();
    for name in SCRIPTED_BUILTINS {
        header += &format!("static const char js_builtin_{}[] =\n", name.replace('-', "_"));
        let file_name = format!("builtin-{name}.js");
        let replacement = Path::new(OWN_SOURCE).join(&file_name);
        let script = fs::read_to_string(if replacement.exists() { replacement } else { upstream.join(file_name) })?;
        for line in script.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")) {
            header += &format!("    {:?}\n", format!("{line}\n"));
        }
        header += ";\n";
    }
    Ok(header)
}
