//! Loads the modules of a built app. Their source text stays in the executable until `toString` needs it.

use super::{files, without_bom, wrap};
use crate::bindings::prelude::*;
use crate::engine::{bytecode, module};
use crate::platform::packed::{self, Entry};

/// The packed file at the path or URL `name`, if its content is `source`.
pub fn find_unchanged_entry(name: &str, source: &[u8]) -> Option<Entry> {
    let path = files::packed_path(name)?;
    packed::find(&path, true)?.ok().filter(|entry| entry.path() == path && entry.has_content(source))
}

/// Returns the bytecode of `entry` as `kind`, or else the result of `compile_source`.
pub fn load_code(entry: Entry, name: &str, kind: u32, compile_source: &dyn Fn() -> Result<Value>) -> Result<Value> {
    let (stored_bytecode, is_module) = (entry.get_bytecode(kind), kind == module::KIND);
    log::debug!("packed bytecode {} for {name}", if stored_bytecode.is_some() { "hit" } else { "miss" });
    // An ES module has no wrapper, so uncompressed text is usable in place.
    let text = entry.get_uncompressed_content().filter(|content| is_module && entry.has_content(content));
    let code = match (stored_bytecode, text) {
        // SAFETY: the builder checked that its engine is this one, and the checksums that the bytes are unchanged.
        (Some(bytes), Some(text)) => return unsafe { bytecode::read_in_place_with_source(bytes, without_bom(text)) },
        // SAFETY: as above.
        (Some(bytes), None) => unsafe { bytecode::read_in_place(bytes) }?,
        (None, _) => compile_source()?,
    };
    let source_id = entry.index as u32 * 2 + u32::from(is_module);
    bytecode::defer_source::<PackedSource>(&code, source_id).map(|()| code)
}

struct PackedSource;

impl bytecode::SourceLoader for PackedSource {
    /// The text that was compiled for the `source_id` that `load_code` made.
    fn read_source(source_id: u32) -> Result<Vec<u8>> {
        let entry = Entry::from_index(source_id as usize / 2).ok_or(rustix::io::Errno::NOENT).syscall("read")?;
        let content = entry.read_content().syscall_at("read", entry.path())?;
        if source_id % 2 == 1 {
            return Ok(without_bom(&content).to_vec());
        }
        let mut text = wrap(&content);
        text.pop();
        Ok(text)
    }
}
