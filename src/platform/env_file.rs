//! Node's dialect of `.env` files: no substitution, and `\n` as the only escape.

use std::{collections::BTreeMap, io, path::Path};

/// The variables in `text`. The last of a repeated name wins.
pub fn parse(text: &str) -> BTreeMap<String, String> {
    let text = text.trim_start_matches('\u{feff}').replace('\r', "");
    let mut variables = BTreeMap::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let line = rest.lines().next().unwrap_or_default();
        let mut consumed = line.len();
        if let Some((name, value)) = line.split_once('=').filter(|_| !line.starts_with('#')) {
            let value_start = line.len() - value.trim_start().len();
            let value = match quoted(&rest[value_start..]) {
                Some((value, length)) => {
                    let after = &rest[value_start + length..];
                    consumed = value_start + length + after.find('\n').unwrap_or(after.len());
                    value
                }
                None => value.split('#').next().unwrap_or_default().trim().to_owned(),
            };
            let name = name.trim_prefix("export ").trim();
            if !name.is_empty() {
                variables.insert(name.to_owned(), value);
            }
        }
        rest = rest[consumed..].trim_start();
    }
    variables
}

/// The quoted value that opens `text`, which may span lines, and its length with the quotes.
fn quoted(text: &str) -> Option<(String, usize)> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\'' | '`'))?;
    let (inner, _) = text[1..].split_once(quote)?;
    Some((if quote == '"' { inner.replace("\\n", "\n") } else { inner.to_owned() }, inner.len() + 2))
}

/// The variables in a file.
pub fn read(path: &Path) -> io::Result<BTreeMap<String, String>> {
    Ok(parse(&String::from_utf8_lossy(&std::fs::read(path)?)))
}
