//! Reads the source of the crates whose C libraries the build script compiles.

use crate::{Result, write_if_changed};
use std::{env, fs, path::Path, path::PathBuf, process::Command};

/// Returns a directory inside the locked source of a dependency.
pub fn find_crate_directory(name: &str, directory: &str) -> Result<PathBuf> {
    let arguments =
        ["metadata", "--format-version=1", "--features=library-sources", "--filter-platform", &env::var("TARGET")?];
    let output = Command::new(env::var("CARGO")?).args(arguments).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == name);
    let manifest = package.and_then(|package| package["manifest_path"].as_str());
    Ok(Path::new(manifest.ok_or(format!("{name} is not a dependency"))?).with_file_name(directory))
}

/// Copies a crate's declarations of its C library into a file that a module of this edition can include.
pub fn copy_bindings(source_file: &Path, output_file: &Path) -> Result<()> {
    let text = fs::read_to_string(source_file)?.replace("\nextern \"C\" {", "\nunsafe extern \"C\" {");
    let items: Vec<_> = text.lines().filter(|line| !line.starts_with("#![")).collect();
    write_if_changed(output_file, items.join("\n").as_bytes())
}
