//! Unicode's root collation, which is also English's, on the engine's own normalisation tables.

use super::ffi::unicode_normalize;
use super::{Error, JsString, Result, Units};
use crate::platform::inflate;
use std::{cell::RefCell, cmp::Ordering, ffi::c_int, ffi::c_void, ptr, slice, sync::LazyLock};

// The options, as bits. `builtins/web/intl/collator.js` has the same.
const ACCENTS: u32 = 1;
const CASE: u32 = 2;
const VARIANTS: u32 = 4;
const UPPER_FIRST: u32 = 8;
const NUMERIC: u32 = 16;
const IGNORE_PUNCTUATION: u32 = 32;
pub const DEFAULT: u32 = ACCENTS | CASE | VARIANTS;

/// The ranks of printable ASCII, which spare most comparisons the table. Other bytes have 0.
static ASCII_RANKS: [u8; 256] = {
    let order = b"\t\n\x0b\x0c\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
    let (mut ranks, mut index) = ([0; 256], 0);
    while index < order.len() {
        ranks[order[index] as usize] = index as u8 + 1;
        ranks[order[index].to_ascii_uppercase() as usize] = index as u8 + 1;
        index += 1;
    }
    ranks
};

/// A collation element. An accent has no `letter`, and what is ignored is all zeros: it still ends a number.
#[derive(Clone, Copy, Default)]
struct Weights {
    letter: u32,
    accent: u16,
    variant: u8,
    is_upper: bool,
}

const NO_ACCENT: u16 = 1;
/// A stroke or a ligature, which follows the accents that combine.
const ALTERED: u16 = 0x8000;
/// Characters outside the table follow it, by code point.
const UNLISTED: u32 = 0x10_0000;

impl Weights {
    /// The next weights at `level`, `steps` times over.
    fn advanced(self, level: u32, steps: u32) -> Self {
        match level {
            1 => Self { letter: self.letter + steps, ..Self::default() },
            2 => Self { accent: self.accent + steps as u16, variant: 0, ..self },
            3 => Self { variant: self.variant.saturating_add(steps as u8), ..self },
            _ => self,
        }
    }
}

/// Code points whose weights follow each other.
struct Run {
    first: u32,
    count: u32,
    level: u32,
    before: Weights,
}

/// From `build/data/collation.txt`, sorted by code point.
static RUNS: LazyLock<Vec<Run>> = LazyLock::new(|| {
    let text = inflate(include_bytes!(concat!(env!("OUT_DIR"), "/collation")));
    let mut numbers = str::from_utf8(&text).unwrap_or_default().split_ascii_whitespace().flat_map(str::parse);
    let (mut runs, mut before) = (Vec::<Run>::new(), Weights::default());
    while let (Some(level), Some(first), Some(count)) = (numbers.next(), numbers.next(), numbers.next()) {
        runs.insert(runs.partition_point(|run| run.first < first), Run { first, count, level, before });
        before = before.advanced(level, count);
    }
    runs
});

fn listed(code: u32) -> Option<Weights> {
    let run = RUNS[..RUNS.partition_point(|run| run.first <= code)].last()?;
    (code - run.first < run.count).then(|| run.before.advanced(run.level, code - run.first + 1))
}

const NFC: c_int = 0;
const NFD: c_int = 1;
const NFKD: c_int = 3;

fn normalize(codes: &[u32], form: c_int) -> Result<Vec<u32>> {
    unsafe extern "C" fn resize(_: *mut c_void, block: *mut c_void, size: usize) -> *mut c_void {
        // SAFETY: the block is null, or came from here.
        unsafe { libc::realloc(block, size) }
    }
    let mut result = ptr::null_mut();
    // SAFETY: the engine reads `codes`, which is not empty, and gives back a block of the length that it returns.
    unsafe {
        let length = unicode_normalize(&mut result, codes.as_ptr(), codes.len() as _, form, ptr::null_mut(), resize);
        let length = usize::try_from(length).map_err(|_| Error::range_error("The string is too long to compare"))?;
        let normal = slice::from_raw_parts(result, length).to_vec();
        libc::free(result.cast());
        Ok(normal)
    }
}

/// Appends the weights of one character.
fn weigh(code: u32, into: &mut Vec<Weights>) -> Result<()> {
    let start = into.len();
    let lower = char::from_u32(code).and_then(|upper| upper.to_lowercase().next()).map_or(code, u32::from);
    let pair = match char::from_u32(code) {
        Some('æ') => Some(*b"ae"),
        Some('œ') => Some(*b"oe"),
        Some('ß') => Some(*b"ss"),
        _ => None,
    };
    if let Some([first, second]) = pair {
        weigh(first.into(), into)?;
        into.push(Weights { accent: ALTERED, ..Weights::default() });
        weigh(second.into(), into)?;
    } else if let Some(Weights { letter, accent, variant, .. }) = listed(code) {
        if letter != 0 {
            into.push(Weights { letter, accent: NO_ACCENT, variant, is_upper: false });
        }
        if accent != 0 {
            let accent = accent + if letter == 0 { NO_ACCENT } else { ALTERED };
            into.push(Weights { accent, ..Weights::default() });
        } else if letter == 0 {
            into.push(Weights::default());
        }
    } else if lower != code && code != u32::from('İ') {
        weigh(lower, into)?;
        into[start..].iter_mut().for_each(|weights| weights.is_upper = weights.letter != 0);
    } else {
        let parts = normalize(&[code], NFKD)?;
        if parts == [code] {
            into.push(Weights { letter: UNLISTED + code, accent: NO_ACCENT, ..Weights::default() });
            return Ok(());
        }
        parts.iter().try_for_each(|&part| weigh(part, into))?;
        if parts != normalize(&[code], NFD)? {
            into[start..].iter_mut().for_each(|weights| weights.variant = weights.variant.saturating_add(1));
        }
    }
    Ok(())
}

/// The weights of characters seen lately, each in the slot of its code point's low bits.
struct Recent(Vec<Option<(u32, Vec<Weights>)>>);

impl Recent {
    const SLOTS: usize = 512;

    fn get(&mut self, code: u32) -> Result<&[Weights]> {
        let slot = &mut self.0[code as usize % Self::SLOTS];
        if slot.as_ref().is_none_or(|(known, _)| *known != code) {
            let mut weights = Vec::new();
            weigh(code, &mut weights)?;
            *slot = Some((code, weights));
        }
        Ok(slot.as_ref().map_or(&[], |(_, weights)| weights))
    }

    /// The one letter of the code unit at `index`; `None` if it has more or fewer, or there is no such unit.
    fn letter_at(&mut self, text: Units, index: usize) -> Option<u32> {
        let code = match text {
            Units::Latin1(units) => u32::from(*units.get(index)?),
            Units::Utf16(units) => char::from_u32((*units.get(index)?).into())?.into(),
        };
        let (first, rest) = self.get(code).ok()?.split_first()?;
        (first.letter != 0 && rest.iter().all(|weights| weights.letter == 0)).then_some(first.letter)
    }

    /// Most pairs differ in an early letter, which spares making their keys.
    fn by_first_letters(&mut self, left: Units, right: Units) -> Option<Ordering> {
        let mut index = 0;
        loop {
            let order = self.letter_at(left, index)?.cmp(&self.letter_at(right, index)?);
            index += 1;
            if order.is_ne() {
                // A mark that follows could still change the letter.
                let mut is_settled = |text| match text {
                    Units::Utf16(units) if index < units.len() => self.letter_at(text, index).is_some(),
                    _ => true,
                };
                return (is_settled(left) && is_settled(right)).then_some(order);
            }
        }
    }

    fn key(&mut self, text: &JsString, options: u32) -> Result<Vec<Weights>> {
        let codes: Vec<u32> = match text.units() {
            Units::Latin1(units) => units.iter().copied().map(u32::from).collect(),
            Units::Utf16(units) => char::decode_utf16(units.iter().copied())
                .map(|decoded| decoded.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from))
                .collect(),
        };
        let mut key = Vec::with_capacity(codes.len() + 4);
        // Combining marks may stand in any order, and may make another letter of their base.
        if self.append(&codes, &mut key)? {
            key.clear();
            self.append(&normalize(&codes, NFC)?, &mut key)?;
        }
        if options & IGNORE_PUNCTUATION != 0 {
            let first_symbol = self.get('`'.into())?[0].letter;
            let mut is_kept = true;
            for weights in &mut key {
                is_kept = if weights.letter == 0 { is_kept } else { weights.letter >= first_symbol };
                *weights = if is_kept { *weights } else { Weights::default() };
            }
        }
        if options & NUMERIC != 0 {
            key = with_numbers(&key, self.get('0'.into())?[0]);
        }
        Ok(key)
    }

    /// Returns whether there was a combining mark.
    fn append(&mut self, codes: &[u32], key: &mut Vec<Weights>) -> Result<bool> {
        let mut has_mark = false;
        for &code in codes {
            let weights = self.get(code)?;
            has_mark |= weights.first().is_some_and(|first| first.letter == 0 && first.accent != 0);
            weights.iter().for_each(|&each| key.push(each));
        }
        Ok(has_mark)
    }
}

/// Drops each number's leading zeros and puts its length in front, so that it sorts by value.
fn with_numbers(key: &[Weights], zero: Weights) -> Vec<Weights> {
    let is_digit = |weights: &Weights| weights.letter.wrapping_sub(zero.letter) < 10;
    let mut result = Vec::with_capacity(key.len() + 4);
    for mut run in key.chunk_by(|left, right| is_digit(left) == is_digit(right)) {
        if is_digit(&run[0]) {
            run = &run[run.iter().take_while(|digit| digit.letter == zero.letter).count()..];
            result.extend([zero, Weights { letter: run.len() as u32 + 1, ..zero }]);
        }
        result.extend(run);
    }
    result
}

fn ascii_rank(byte: u8) -> Option<u8> {
    Some(ASCII_RANKS[usize::from(byte)]).filter(|&rank| rank != 0)
}

/// The number that `text` starts with, without leading zeros, unless what follows might continue it.
fn ascii_number(text: &[u8]) -> Option<(usize, &[u8])> {
    let end = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let start = text[..end].iter().take_while(|&&byte| byte == b'0').count();
    (end > 0 && text.get(end).is_none_or(|&next| ascii_rank(next).is_some())).then(|| (end - start, &text[start..end]))
}

/// `None` where printable ASCII does not settle it.
fn compare_ascii(left: &[u8], right: &[u8], options: u32) -> Option<Ordering> {
    let is_number = |byte: u8| options & NUMERIC != 0 && byte.is_ascii_digit();
    let mut by_case = Ordering::Equal;
    for (index, (&one, &other)) in left.iter().zip(right).enumerate().filter(|(_, (one, other))| one != other) {
        if is_number(one) || is_number(other) {
            let start = left[..index].iter().rposition(|byte| !byte.is_ascii_digit());
            start.map_or(Some(0), |before| ascii_rank(left[before]))?;
            let start = start.map_or(0, |before| before + 1);
            return Some(ascii_number(&left[start..])?.cmp(&ascii_number(&right[start..])?))
                .filter(|order| order.is_ne());
        }
        match ascii_rank(one)?.cmp(&ascii_rank(other)?) {
            Ordering::Equal => by_case = by_case.then(other.cmp(&one)),
            order => return Some(order),
        }
    }
    if let Some(&next) = left.get(right.len()).or(right.get(left.len())) {
        return ascii_rank(next).filter(|_| !is_number(next)).map(|_| left.len().cmp(&right.len()));
    }
    Some(match (options & CASE, options & UPPER_FIRST) {
        (0, _) => Ordering::Equal,
        (_, 0) => by_case,
        _ => by_case.reverse(),
    })
}

/// Compares by one level of weights, passing over those that are zero.
fn by_level(left: &[Weights], right: &[Weights], level: impl Fn(&Weights) -> u32) -> Ordering {
    left.iter().map(&level).filter(|&weight| weight != 0).cmp(right.iter().map(&level).filter(|&weight| weight != 0))
}

pub fn compare(left: &JsString, right: &JsString, options: u32) -> Result<Ordering> {
    thread_local! {
        static RECENT: RefCell<Recent> = RefCell::new(Recent(vec![None; Recent::SLOTS]));
    }
    if options & IGNORE_PUNCTUATION == 0
        && let (Units::Latin1(left), Units::Latin1(right)) = (left.units(), right.units())
        && let Some(order) = compare_ascii(left, right, options)
    {
        return Ok(order);
    }
    if options & (NUMERIC | IGNORE_PUNCTUATION) == 0
        && let Some(order) = RECENT.with_borrow_mut(|recent| recent.by_first_letters(left.units(), right.units()))
    {
        return Ok(order);
    }
    let (left, right) = RECENT.with_borrow_mut(|recent| (recent.key(left, options), recent.key(right, options)));
    let (left, right) = (left?, right?);
    let mut order = by_level(&left, &right, |weights| weights.letter);
    if order.is_eq() && options & ACCENTS != 0 {
        order = by_level(&left, &right, |weights| weights.accent.into());
    }
    if order.is_eq() && options & CASE != 0 {
        order = by_level(&left, &right, |weights| {
            let is_later = weights.is_upper == (options & UPPER_FIRST == 0);
            let variant = if options & VARIANTS == 0 { 0 } else { weights.variant };
            if weights.letter == 0 { 0 } else { 1 + (u32::from(is_later) << 8) + u32::from(variant) }
        });
    }
    Ok(order)
}
