//! Finds the names that a CommonJS module exports, without running it. The recognized forms are those of Node.js.

use super::tokenizer::{Cursor, Kind, Tokenizer};
use crate::bindings::prelude::*;

/// Each item is the source text of an identifier or a string literal.
#[derive(Default)]
struct ExportTokens<'a> {
    names: Vec<&'a [u8]>,
    /// Module specifiers, and variables of `imports`.
    reexports: Vec<&'a [u8]>,
    /// Pairs of a top-level variable and the module specifier that initializes it.
    imports: Vec<&'a [u8]>,
}

/// Looks ahead from one token. No match can extend over an unbounded number of others, so the scan is linear.
#[derive(Clone, Copy)]
struct Matcher<'a> {
    cursor: Cursor<'a>,
    /// The token that the last `NAME` or `STRING` matched.
    capture: &'a [u8],
    /// The variables of `Object.keys(SOURCE).forEach(function (KEY) {`.
    source: &'a [u8],
    key: &'a [u8],
}

impl<'a> Matcher<'a> {
    /// Consumes all the space-separated tokens of `pattern`, or none. A `?` suffix makes a token optional.
    fn accept(&mut self, pattern: &str) -> bool {
        let start = *self;
        let is_match = pattern.as_bytes().split(|&byte| byte == b' ').all(|item| match item {
            [optional @ .., b'?'] => {
                self.accept_item(optional);
                true
            }
            _ => self.accept_item(item),
        });
        if !is_match {
            *self = start;
        }
        is_match
    }

    fn accept_item(&mut self, item: &[u8]) -> bool {
        let mut cursor = self.cursor;
        let token = cursor.read_token();
        let is_match = match item {
            b"EXPORTS" => return self.accept("exports") || self.accept("module . exports"),
            b"GETTER" => return self.accept("get : function NAME? ( ) { return") || self.accept("get ( ) { return"),
            b"NAME" | b"STRING" => {
                self.capture = token.text;
                token.kind == if item == b"NAME" { Kind::Name } else { Kind::String }
            }
            b"SOURCE" => token.text == self.source,
            b"KEY" => token.text == self.key,
            [b'\'', content @ .., _] => matches!(token.text, [b'"' | b'\'', text @ .., _] if text == content),
            _ => token.text == item,
        };
        if is_match {
            self.cursor = cursor;
        }
        is_match
    }

    fn capture(&mut self, pattern: &str) -> Option<&'a [u8]> {
        self.accept(pattern).then_some(self.capture)
    }

    /// Whether `text` comes next, with no white space before it.
    fn is_adjacent(&self, text: &str) -> bool {
        self.cursor.0.starts_with(text.as_bytes())
    }

    /// After `exports`.
    fn match_assignment(&mut self) -> Option<&'a [u8]> {
        self.capture(". NAME =").or_else(|| self.capture("[ STRING ] ="))
    }

    /// After `Object`. Importing reads each name, so a getter counts only if it merely returns a variable or a property.
    fn match_definition(&mut self) -> Option<&'a [u8]> {
        let name = self.capture(". defineProperty ( EXPORTS , STRING , {")?;
        self.accept("enumerable : true ,");
        let is_safe = self.accept("value :")
            || (self.accept("GETTER NAME . NAME")
                || self.accept("GETTER NAME [ STRING ]")
                || self.accept("GETTER NAME"))
                && self.accept(";? } ,? } )");
        is_safe.then_some(name)
    }

    /// After `Object`: the loop that Babel and Rollup generate for `export *`. Returns the variable that it copies from.
    fn match_copy_loop(&mut self) -> Option<&'a [u8]> {
        self.source = self.capture(". keys ( NAME ) . forEach ( function (")?;
        self.key = self.capture("NAME ) { if (")?;
        if self.accept("KEY = = = 'default' | | KEY = = = '__esModule' ) return ;?") {
            self.accept("if ( Object . prototype? .? hasOwnProperty . call ( NAME , KEY ) ) return ;?");
            self.accept("if ( KEY in EXPORTS & & EXPORTS [ KEY ] = = = SOURCE [ KEY ] ) return ;?");
        } else if !self.accept("KEY ! = = 'default'")
            || !(self.accept(")")
                || self.accept("& & ! Object . prototype? .? hasOwnProperty . call ( NAME , KEY ) )")
                || self.accept("& & ! NAME . hasOwnProperty ( KEY ) )"))
        {
            return None;
        }
        let is_copy = self.accept("EXPORTS [ KEY ] = SOURCE [ KEY ]")
            || self.accept("Object . defineProperty ( EXPORTS , KEY , { enumerable : true ,")
                && self.accept("GETTER SOURCE [ KEY ] ;? } ,? } )");
        (is_copy && self.accept(";? } )")).then_some(self.source)
    }

    /// After `module.exports = {`. It stops at the first property whose value is more than an identifier.
    fn match_object_literal(&mut self, found: &mut ExportTokens<'a>) {
        loop {
            if let Some(specifier) = self.capture(". . . require ( STRING )") {
                found.reexports.push(specifier);
            } else if let Some(name) = self.capture("NAME :").or_else(|| self.capture("STRING :")) {
                let specifier = self.capture("require ( STRING )");
                if specifier.is_none() && !self.accept("NAME") {
                    return;
                }
                found.names.push(name);
                found.reexports.extend(specifier);
                if specifier.is_some() || !self.is_adjacent(",") {
                    return;
                }
            } else if self.accept("get NAME (") {
                return;
            } else if !self.accept(". . . NAME") {
                found.names.extend(self.capture("NAME"));
            }
            if !self.accept(",") {
                return;
            }
        }
    }
}

fn scan(source: &[u8]) -> ExportTokens<'_> {
    let mut found = ExportTokens::default();
    let mut tokenizer = Tokenizer::new(source);
    loop {
        let token = tokenizer.read_token();
        match token.kind {
            Kind::End => return found,
            Kind::Name => {}
            _ => continue,
        }
        let mut matcher = Matcher { cursor: tokenizer.cursor, capture: &[], source: &[], key: &[] };
        let is_top_level = tokenizer.is_at_top_level();
        match token.text {
            b"__export" | b"__exportStar" if is_top_level && matcher.is_adjacent("(require") => {
                found.reexports.extend(matcher.capture("( require ( STRING )"));
            }
            _ if tokenizer.is_property_name() => {}
            b"exports" => found.names.extend(matcher.match_assignment()),
            b"module" if matcher.accept(". exports =") => {
                found.reexports.clear();
                if matcher.accept("{") {
                    matcher.match_object_literal(&mut found);
                } else {
                    found.reexports.extend(matcher.capture("require ( STRING )"));
                }
            }
            b"module" if matcher.accept(". exports") => found.names.extend(matcher.match_assignment()),
            b"Object" => {
                found.names.extend(matcher.match_definition());
                found.reexports.extend(matcher.match_copy_loop().filter(|_| is_top_level));
            }
            b"var" | b"let" | b"const" if is_top_level => {
                if let Some(variable) = matcher.capture("NAME =")
                    && let Some(specifier) = matcher.capture("_interopRequireWildcard? (? require ( STRING )")
                {
                    found.imports.push(variable);
                    found.imports.push(specifier);
                }
            }
            // An ES module, which a re-export can lead to.
            b"import" | b"export" if is_top_level && !matcher.accept("(") => return ExportTokens::default(),
            _ => {}
        }
    }
}

/// Returns the `names`, `reexports` and `imports` of [`ExportTokens`].
pub fn scan_exports(source: Text) -> Vec<Vec<String>> {
    let ExportTokens { names, reexports, imports } = scan(source.as_bytes());
    let to_strings = |tokens: &Vec<&[u8]>| tokens.iter().map(|token| String::from_utf8_lossy(token).into()).collect();
    [names, reexports, imports].iter().map(to_strings).collect()
}
