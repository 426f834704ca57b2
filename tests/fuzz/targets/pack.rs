//! The checks of the `pack` target. This is a child of `platform::packed`, since a process can open only its own app.

use super::{App, Entry, ROOT, parse_index};
use rustix::fs::FileType;
use std::os::unix::ffi::OsStrExt;

/// Reads every entry of `file`, which starts with an index.
pub fn check_pack(file: &[u8]) {
    // SAFETY: no reference to `file` outlives this call.
    let file: &'static [u8] = unsafe { &*std::ptr::from_ref(file) };
    let Some((rows, main_row)) = parse_index(file) else { return };
    let app = App { file, rows, modified: 0, file_id: (0, 0), has_loaded: false.into() };
    // SAFETY: no reference to `app` outlives this call.
    let app: &'static App = unsafe { &*std::ptr::from_ref(&app) };
    app.entry(main_row).path();

    let entries: Vec<_> = (0..rows.len()).map(|index| app.entry(index)).collect();
    let is_sorted = entries.is_sorted_by(|left, right| get_path(left) < get_path(right));
    for entry in &entries {
        for suffix in ["", ".", "..", "../a", "a/"] {
            for follow in [false, true] {
                app.find(&entry.path().join(suffix), follow);
            }
        }
        if let Ok(content) = entry.inflate_content() {
            assert!(content.len() <= entry.size());
            entry.has_content(&content);
        }
        entry.get_bytecode(0);
        let children = entry.children().map(|children| children.map(|(_, child)| child.index).collect::<Vec<_>>());
        if is_sorted {
            compare_with_linear_search(entry, children.ok(), &entries);
        }
    }
}

fn get_path(entry: &Entry) -> &'static [u8] {
    entry.path().as_os_str().as_bytes()
}

fn compare_with_linear_search(entry: &Entry, children: Option<Vec<usize>>, entries: &[Entry]) {
    let is_child = |other: &&Entry| matches!(get_path(other).strip_prefix(get_path(entry)), Some([b'/', name @ ..]) if !name.contains(&b'/'));
    let expected = entries.iter().filter(is_child).map(|child| child.index);
    assert_eq!(children, (entry.kind() == FileType::Directory).then(|| expected.collect()));
    if entry.kind() != FileType::Symlink
        && matches!(get_path(entry).strip_prefix(ROOT.as_bytes()), Some([] | [b'/', ..]))
    {
        assert_eq!(entry.app.find(entry.path(), true).unwrap().unwrap().index, entry.index);
    }
}
