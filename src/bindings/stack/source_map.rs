//! Reads the `mappings` of a source map.

use std::collections::BinaryHeap;

fn base64_digit(letter: u8) -> Option<i64> {
    Some(i64::from(match letter {
        b'A'..=b'Z' => letter - b'A',
        b'a'..=b'z' => letter - b'a' + 26,
        b'0'..=b'9' => letter - b'0' + 52,
        b'+' => 62,
        b'/' => 63,
        _ => return None,
    }))
}

/// Reads one variable-length quantity, whose lowest bit is its sign.
fn next_number(letters: &mut impl Iterator<Item = u8>) -> Option<i32> {
    let mut bits = 0;
    for shift in (0..35).step_by(5) {
        let digit = base64_digit(letters.next()?)?;
        bits |= (digit & 31) << shift;
        if digit < 32 {
            let size = (bits >> 1) as i32;
            return Some(if bits & 1 == 0 {
                size
            } else if size == 0 {
                i32::MIN
            } else {
                size.wrapping_neg()
            });
        }
    }
    None
}

/// Six 32-bit numbers for each segment, in the order of the generated code: its line and column there, then its
/// source, line, column and name in the original. A source or name that it lacks is -1.
pub fn decode_mappings(mappings: &str) -> Vec<u8> {
    let mut rows = Vec::new();
    let mut row = [0i32; 6];
    for line in mappings.split(';') {
        for segment in line.split(',') {
            let mut letters = segment.bytes();
            let deltas = std::iter::from_fn(|| next_number(&mut letters));
            let count =
                row[1..].iter_mut().zip(deltas).map(|(field, delta)| *field = field.wrapping_add(delta)).count();
            if count > 0 {
                let (source, name) = (if count >= 4 { row[2] } else { -1 }, if count == 5 { row[5] } else { -1 });
                rows.push([row[0], row[1], source, row[3], row[4], name]);
            }
        }
        row[0] += 1;
        row[1] = 0;
    }
    // Nearly every map is in order, and a heap's code is a fraction of a sort's.
    if !rows.is_sorted_by_key(|row| [row[0], row[1]]) {
        rows = BinaryHeap::from(rows).into_sorted_vec();
    }
    rows.as_flattened().iter().flat_map(|number| number.to_ne_bytes()).collect()
}
