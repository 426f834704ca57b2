//! WHATWG URLs, form encoding, IDNA and Punycode.

mod file;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use url::{Position, Url, form_urlencoded, quirks};

use crate::bindings::prelude::*;
use file::FileUrl;

pub fn init(exports: &Exports) {
    exports.function("parse", parse);
    exports.function("update", update);
    exports.function("origin", |href: Text| Url::parse(&href).ok().map(|url| origin(&url)));
    exports.function("domainToAscii", |domain: Text| quirks::domain_to_ascii(&domain));
    exports.function("domainToUnicode", |domain: Text| quirks::domain_to_unicode(&domain));
    exports.function("idnaToAscii", |domain: Text| idna::domain_to_ascii(&domain).unwrap_or_default());
    exports.function("encodePath", |path: Text| utf8_percent_encode(&path, FILE_PATH).to_string());
    exports.function("parseQuery", parse_query);
    exports.function("serializeQuery", serialize_query);
    exports.function("percentDecode", |text: Text| Buffer(percent_decode_str(&text).collect()));
    exports.function("punycodeEncode", |text: Text| idna::punycode::encode_str(&text));
    exports.function("punycodeDecode", |text: Text| idna::punycode::decode_to_string(&text));
}

/// What a file's path must escape to come back from a URL unchanged.
const FILE_PATH: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}')
    .add(b'~');

/// A URL's text and offsets into it. The text is ASCII, so they hold for a JavaScript string too.
type Parts = List<(String, u32, u32, u32, u32, u32, u32, u32, u32, u32)>;

fn parts(mut url: Url) -> Parts {
    // Two escapes that the standard has added and the crate has not.
    if !url.cannot_be_a_base() && url.path().contains('^') {
        url = with_path(&url, &url.path().replace('^', "%5E")).unwrap_or(url);
    } else if let Some(path) = url.path().strip_suffix(' ') {
        url = with_path(&url, &[path, "%20"].concat()).unwrap_or(url);
    }
    let [scheme, user_start, user_end, host_start, host_end, port_end, path_start, path_end, query_end] = [
        Position::AfterScheme,
        Position::BeforeUsername,
        Position::AfterUsername,
        Position::BeforeHost,
        Position::AfterHost,
        Position::AfterPort,
        Position::BeforePath,
        Position::AfterPath,
        Position::AfterQuery,
    ]
    .map(|position| url[..position].len() as u32);
    List((
        url.into(),
        scheme + 1,
        user_start,
        user_end,
        host_start,
        host_end,
        port_end,
        path_start,
        path_end,
        query_end,
    ))
}

fn with_path(url: &Url, path: &str) -> Option<Url> {
    Url::parse(&[&url[..Position::BeforePath], path, &url[Position::AfterPath..]].concat()).ok()
}

fn parse(input: Text, base_text: Option<Text>) -> Option<Parts> {
    let base = base_text.as_deref().map(Url::parse).transpose().ok()?;
    let mut input = &*input;
    // Against a web URL, any number of slashes may lead the host; the crate allows two.
    if base.as_ref().is_some_and(|base| base.is_special() && base.scheme() != "file") {
        let slashes = input.bytes().take_while(|byte| matches!(byte, b'/' | b'\\')).count();
        input = &input[slashes.saturating_sub(2)..];
    }
    // A backslash is no separator in other schemes, but the crate takes a leading one for a slash.
    let relative_path;
    if input.starts_with('\\') && base.as_ref().is_some_and(|base| !base.is_special()) {
        relative_path = ["./", input].concat();
        input = &relative_path;
    }
    let url = Url::options().base_url(base.as_ref()).parse(input).ok()?;
    if url.scheme() == "file" {
        let file_base = base_text.as_deref().filter(|_| base.is_some_and(|base| base.scheme() == "file"));
        if file::is_unusual(input) || file_base.is_some_and(file::is_unusual) {
            return FileUrl::parse(input, file_base.and_then(|base| FileUrl::parse(base, None)))?.to_parts();
        }
    }
    Some(parts(url))
}

fn update(href: Text, component: Text, value: Text) -> Option<Parts> {
    let mut url = Url::parse(&href).ok()?;
    match &*component {
        "protocol" => quirks::set_protocol(&mut url, &value).ok()?,
        "username" => quirks::set_username(&mut url, &value).ok()?,
        "password" => quirks::set_password(&mut url, &value).ok()?,
        "host" => quirks::set_host(&mut url, &value).ok()?,
        "hostname" => quirks::set_hostname(&mut url, &value).ok()?,
        "port" => quirks::set_port(&mut url, &value).ok()?,
        "pathname" => quirks::set_pathname(&mut url, &value),
        "search" => quirks::set_search(&mut url, &value),
        "hash" => quirks::set_hash(&mut url, &value),
        _ => return None,
    }
    if !href.starts_with("file:") || !(file::is_unusual(&href) || file::is_unusual(&value)) {
        return Some(parts(url));
    }
    let mut file_url = FileUrl::parse(&href, None)?;
    if url.scheme() != "file" {
        return file_url.to_url(url.scheme(), url.host_str()?).map(parts);
    }
    if &*component == "pathname" {
        file_url.set_path(&value);
    } else {
        file_url.set_other_components(&url);
    }
    file_url.to_parts()
}

fn origin(url: &Url) -> String {
    // Only a web URL lends its origin to a blob; this also keeps "blob:blob:…" from recursing.
    if url.scheme() == "blob" && !Url::parse(url.path()).is_ok_and(|inner| matches!(inner.scheme(), "http" | "https")) {
        return "null".into();
    }
    quirks::origin(url)
}

fn parse_query(text: Text, limit: Option<f64>) -> Vec<String> {
    let fields = text.split('&').take(limit.map_or(usize::MAX, |limit| limit as usize));
    fields
        .flat_map(|field| form_urlencoded::parse(field.as_bytes()))
        .flat_map(|(name, value)| [name.into_owned(), value.into_owned()])
        .collect()
}

fn serialize_query(list: Vec<Text>) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    for [name, value] in list.as_chunks().0 {
        query.append_pair(name, value);
    }
    query.finish()
}
