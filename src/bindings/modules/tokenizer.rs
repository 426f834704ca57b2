//! Splits JavaScript source into tokens in one pass, without parsing or validating it.

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    End,
    /// An identifier or a keyword.
    Name,
    String,
    /// One byte, so `===` is three tokens.
    Punctuator,
    /// A number, a regular expression, a private name or a part of a template.
    Other,
}

#[derive(Clone, Copy, Default)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a [u8],
}

/// The unread source. It has no context, so it reads `/` and `` ` `` as punctuators; a copy serves for lookahead.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

/// The byte count of the non-ASCII white space character that starts `bytes`, or 0.
fn measure_unicode_space(bytes: &[u8]) -> usize {
    match bytes {
        [0xc2, 0xa0, ..] => 2,
        [0xe1, 0x9a, 0x80, ..]
        | [0xe2, 0x80, 0x80..=0x8a | 0xa8 | 0xa9 | 0xaf, ..]
        | [0xe2, 0x81, 0x9f, ..]
        | [0xe3, 0x80, 0x80, ..]
        | [0xef, 0xbb, 0xbf, ..] => 3,
        _ => 0,
    }
}

#[inline(always)]
fn starts_with_name_part(bytes: &[u8]) -> bool {
    match bytes {
        [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$', ..] => true,
        [0x80..=0xff, ..] => measure_unicode_space(bytes) == 0,
        _ => false,
    }
}

impl<'a> Cursor<'a> {
    fn skip_spaces_and_comments(&mut self) {
        let mut rest = self.0;
        loop {
            rest = match rest {
                [b' ' | b'\t'..=b'\r', tail @ ..] => tail,
                [b'/', b'/', tail @ ..] | [b'#', b'!', tail @ ..] => {
                    &tail[memchr::memchr2(b'\n', b'\r', tail).unwrap_or(tail.len())..]
                }
                [b'/', b'*', tail @ ..] => {
                    let end = memchr::memchr_iter(b'/', tail).find(|&index| index > 0 && tail[index - 1] == b'*');
                    &tail[end.map_or(tail.len(), |index| index + 1)..]
                }
                [0x80..=0xff, ..] if measure_unicode_space(rest) > 0 => &rest[measure_unicode_space(rest)..],
                _ => break,
            };
        }
        self.0 = rest;
    }

    /// Skips the rest of a literal that ends with `delimiter`. Returns false if it stops at the `${` of a template.
    fn skip_literal(&mut self, delimiter: u8) -> bool {
        let mut is_in_class = false;
        let mut rest = self.0;
        let is_complete = loop {
            rest = match rest {
                [b'\\', b'\r', b'\n', tail @ ..] | [b'\\', _, tail @ ..] => tail,
                [b'$', b'{', tail @ ..] if delimiter == b'`' => {
                    rest = tail;
                    break false;
                }
                [b'\n' | b'\r', ..] if delimiter != b'`' => break true,
                [byte @ (b'[' | b']'), tail @ ..] if delimiter == b'/' => {
                    is_in_class = *byte == b'[';
                    tail
                }
                [byte, tail @ ..] if *byte == delimiter && !is_in_class => {
                    rest = tail;
                    break true;
                }
                [_, tail @ ..] => tail,
                [] => break true,
            };
        };
        self.0 = rest;
        is_complete
    }

    pub fn read_token(&mut self) -> Token<'a> {
        self.skip_spaces_and_comments();
        let start = self.0;
        let [first, tail @ ..] = start else { return Token::default() };
        let mut rest = tail;
        let kind = match first {
            b'"' | b'\'' => Kind::String,
            b'0'..=b'9' | b'#' => Kind::Other,
            _ if starts_with_name_part(start) => Kind::Name,
            _ => Kind::Punctuator,
        };
        if matches!(kind, Kind::Name | Kind::Other) {
            while let [byte, tail @ ..] = rest
                && (starts_with_name_part(rest) || (*byte == b'.' && first.is_ascii_digit()))
            {
                rest = tail;
            }
        }
        self.0 = rest;
        if kind == Kind::String {
            self.skip_literal(*first);
        }
        Token { kind, text: &start[..start.len() - self.0.len()] }
    }
}

/// What follows the bracket that closes an open one.
#[derive(Clone, Copy, PartialEq)]
enum Continuation {
    Operator,
    Statement,
    Template,
}

/// Tracks the context that distinguishes regular expressions and templates from code.
pub struct Tokenizer<'a> {
    pub cursor: Cursor<'a>,
    /// One entry for each open `(`, `{` and `${`.
    open_brackets: Vec<Continuation>,
    previous: Token<'a>,
    /// Whether `previous` is a property name, a postfix operator, or the end of a literal or a bracketed expression.
    follows_operand: bool,
}

impl<'a> Tokenizer<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        Self { cursor: Cursor(source), open_brackets: Vec::new(), previous: Token::default(), follows_operand: false }
    }

    pub fn is_at_top_level(&self) -> bool {
        self.open_brackets.is_empty()
    }

    /// Whether the last token, which is a `Kind::Name`, follows a dot.
    pub fn is_property_name(&self) -> bool {
        self.follows_operand
    }

    fn follows_keyword(&self, keywords: &[u8]) -> bool {
        !self.follows_operand && keywords.split(|&byte| byte == b' ').any(|keyword| keyword == self.previous.text)
    }

    fn expects_operand(&self) -> bool {
        match self.previous.kind {
            Kind::Name => {
                self.follows_keyword(b"return typeof case in of instanceof void delete throw new do else yield await")
            }
            _ => !self.follows_operand,
        }
    }

    /// Returns whether the template ended, as opposed to opening a substitution.
    fn skip_template(&mut self) -> bool {
        let is_complete = self.cursor.skip_literal(b'`');
        if !is_complete {
            self.open_brackets.push(Continuation::Template);
        }
        is_complete
    }

    pub fn read_token(&mut self) -> Token<'a> {
        let mut token = self.cursor.read_token();
        self.follows_operand = match (token.kind, token.text) {
            (Kind::Name, _) => matches!(self.previous.text, b"."),
            (Kind::Punctuator, [b'/']) if self.expects_operand() => {
                token.kind = Kind::Other;
                self.cursor.skip_literal(b'/')
            }
            (Kind::Punctuator, [b'`']) => {
                token.kind = Kind::Other;
                self.skip_template()
            }
            (Kind::Punctuator, [bracket @ (b'(' | b'{')]) => {
                let is_statement = match bracket {
                    b'(' => !self.follows_operand && matches!(self.previous.text, b"if" | b"for" | b"while" | b"with"),
                    _ => !matches!(self.previous.text, [b'=' | b'(' | b'[' | b',' | b'?' | b'&' | b'|' | b'+']),
                };
                self.open_brackets.push(if is_statement { Continuation::Statement } else { Continuation::Operator });
                false
            }
            (Kind::Punctuator, [b')' | b'}']) => match self.open_brackets.pop() {
                Some(Continuation::Template) => self.skip_template(),
                continuation => continuation == Some(Continuation::Operator),
            },
            (Kind::Punctuator, [sign @ (b'+' | b'-')]) => {
                !self.follows_operand
                    && self.previous.text == [*sign]
                    && self.previous.text.as_ptr_range().end == token.text.as_ptr()
            }
            (Kind::Punctuator, text) => matches!(text, b"]"),
            _ => true,
        };
        self.previous = token;
        token
    }
}
