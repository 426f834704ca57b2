//! The loops of POSIX `path`. They run over UTF-16 code units, so lone surrogates come back as they went in.

use crate::bindings::prelude::*;
use std::ops::Range;

pub fn init(exports: &Exports) {
    exports
        .function("normalize", |path: JsString, keep_trailing: bool| string(&normalize(&wide(&path), keep_trailing)));
    exports.function("relative", |from: JsString, to: JsString| string(&relative(&wide(&from), &wide(&to))));
    exports.function("dirname", |path: JsString| string(dirname(&wide(&path))));
    exports.function("basename", basename);
    exports.function("extname", extname);
    exports.function("parse", parse);
}

const SLASH: u16 = b'/' as u16;
const DOT: u16 = b'.' as u16;

fn wide(text: &JsString) -> Vec<u16> {
    match text.units() {
        Units::Latin1(units) => units.iter().map(|&unit| unit.into()).collect(),
        Units::Utf16(units) => units.to_vec(),
    }
}

fn string(units: &[u16]) -> Result<JsString> {
    let (mut short, mut long) = ([0; 128], Vec::new());
    let bytes = short.get_mut(..units.len()).unwrap_or_else(|| {
        long.resize(units.len(), 0);
        &mut long
    });
    for at in 0..units.len() {
        let Ok(byte) = units[at].try_into() else { return JsString::utf16(units) };
        bytes[at] = byte;
    }
    JsString::latin1(bytes)
}

fn names(path: &[u16]) -> impl Iterator<Item = &[u16]> + Clone {
    path.split(|&unit| unit == SLASH).filter(|name| !name.is_empty())
}

fn last_slash(path: &[u16]) -> Option<usize> {
    path.iter().rposition(|&unit| unit == SLASH)
}

fn append(path: &mut Vec<u16>, name: &[u16]) {
    if path.last().is_some_and(|&unit| unit != SLASH) {
        path.push(SLASH);
    }
    path.extend_from_slice(name);
}

fn normalize(path: &[u16], keep_trailing: bool) -> Vec<u16> {
    let is_absolute = path.first() == Some(&SLASH);
    let mut result = Vec::with_capacity(path.len() + 1);
    if is_absolute {
        result.push(SLASH);
    }
    // What `..` cannot take away: the root, or the `..` that lead a relative path.
    let mut floor = result.len();
    for name in names(path) {
        match name {
            [DOT] => {}
            [DOT, DOT] if result.len() > floor => result.truncate(last_slash(&result).unwrap_or(0).max(floor)),
            [DOT, DOT] if is_absolute => {}
            [DOT, DOT] => {
                append(&mut result, name);
                floor = result.len();
            }
            _ => append(&mut result, name),
        }
    }
    if result.is_empty() {
        result.push(DOT);
    }
    if keep_trailing && path.last() == Some(&SLASH) {
        append(&mut result, &[]);
    }
    result
}

/// Both paths are resolved.
fn relative(from: &[u16], to: &[u16]) -> Vec<u16> {
    let shared = names(from).zip(names(to)).take_while(|(one, other)| one == other).count();
    let mut result = Vec::with_capacity(to.len());
    names(from).skip(shared).for_each(|_| append(&mut result, &[DOT, DOT]));
    names(to).skip(shared).for_each(|name| append(&mut result, name));
    result
}

/// Where the last name is; empty, at the start, if there is none.
fn last_name(path: &[u16]) -> Range<usize> {
    let end = path.iter().rposition(|&unit| unit != SLASH).map_or(0, |last| last + 1);
    last_slash(&path[..end]).map_or(0, |slash| slash + 1)..end
}

fn dirname(path: &[u16]) -> &[u16] {
    match (last_name(path).start, path.first() == Some(&SLASH)) {
        (0, false) => &[DOT],
        (0 | 1, true) => &[SLASH],
        (2, true) => &path[..2],
        (start, _) => &path[..start - 1],
    }
}

fn basename(path: JsString, suffix: Option<JsString>) -> Result<JsString> {
    let (path, suffix) = (wide(&path), suffix.as_ref().map_or_default(wide));
    let name = &path[last_name(&path)];
    let stem = name.strip_suffix(&suffix[..]).filter(|stem| !stem.is_empty() || path == suffix);
    string(stem.unwrap_or(name))
}

fn split_extension(name: &[u16]) -> (&[u16], &[u16]) {
    let dot = name.iter().rposition(|&unit| unit == DOT).filter(|&dot| dot > 0 && name != [DOT, DOT]);
    name.split_at(dot.unwrap_or(name.len()))
}

fn extname(path: JsString) -> Result<JsString> {
    let path = wide(&path);
    string(split_extension(&path[last_name(&path)]).1)
}

/// The root, the directory, the base, the extension and the name.
fn parse(path: JsString) -> Result<Value> {
    let path = wide(&path);
    let root = usize::from(path.first() == Some(&SLASH));
    let base = last_name(&path);
    let directory = &path[..base.start.saturating_sub(1).max(root)];
    let (name, extension) = split_extension(&path[base.clone()]);
    let part = |units: &[u16]| -> Result<Value> { Ok(string(units)?.into_js(&ctx())?) };
    engine::new_array([part(&path[..root])?, part(directory)?, part(&path[base])?, part(extension)?, part(name)?])
}
