//! The small rules of HTTP's grammar that reading and writing share.

const IS_TOKEN_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte as usize] = matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'!' | b'#'..=b'\'' | b'*' | b'+' | b'-' | b'.' | b'^'..=b'`' | b'|' | b'~');
        byte += 1;
    }
    table
};

pub fn is_token(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(|&byte| IS_TOKEN_BYTE[usize::from(byte)])
}

/// Whether every byte is from a space to a tilde, as in nearly all field values.
pub fn is_printable(text: &[u8]) -> bool {
    const ONES: u64 = u64::MAX / 255;
    // A byte outside that range has its top bit set, or gets it from one of the two sums.
    let is_plain = |word: &[u8; 8]| {
        let word = u64::from_ne_bytes(*word);
        (word | word.wrapping_sub(0x20 * ONES) | word.wrapping_add(ONES)) & (0x80 * ONES) == 0
    };
    match text.last_chunk() {
        Some(last) => is_plain(last) && text.as_chunks().0.iter().all(is_plain),
        None => text.iter().all(|byte| matches!(byte, b' '..=b'~')),
    }
}

/// `is_relaxed` selects the Fetch standard's rule, which forbids only NUL, CR and LF.
pub fn is_field_value(text: &[u8], is_relaxed: bool) -> bool {
    let is_allowed = |&byte: &u8| match byte {
        b'\0' | b'\r' | b'\n' => false,
        _ => is_relaxed || byte == b'\t' || !byte.is_ascii_control(),
    };
    is_printable(text) || text.iter().all(is_allowed)
}

/// Whether a field has the name `known`. Most are ruled out by their length, without a call.
#[inline(always)]
pub fn is_named(name: &[u8], known: &[u8]) -> bool {
    name.len() == known.len() && name.eq_ignore_ascii_case(known)
}

/// The items of a comma-separated list.
pub fn tokens(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == b',').map(<[u8]>::trim_ascii)
}

pub fn has_token(list: &[u8], token: &str) -> bool {
    tokens(list).any(|item| item.eq_ignore_ascii_case(token.as_bytes()))
}

/// The names and values in field lines that have already been checked.
pub fn fields(lines: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', lines).filter_map(move |end| {
        let line = &lines[std::mem::replace(&mut start, end + 1)..end];
        let colon = line.iter().position(|&byte| byte == b':')?;
        Some((line[..colon].trim_ascii_end(), line[colon + 1..].trim_ascii()))
    })
}
