//! The format of `histogram.export()`, which is Node's: a CBOR map (RFC 8949) with integer keys.

use super::histogram::Counts;
use crate::bindings::prelude::*;
use minicbor::{Decoder, Encoder};

pub fn init(exports: &Exports) {
    exports.function("encodeHistogram", encode_histogram);
    exports.function("decodeHistogram", decode_histogram);
}

const VERSION: usize = 0;
const TOTAL: usize = 4;
const INDEX_OFFSET: usize = 7;
const CONVERSION_RATIO: usize = 8;
const LENGTH: usize = 9;
/// Alternates the distance from the previous filled bucket's index with the bucket's count.
const COUNTS: usize = 10;
/// A map whose keys, from 0, are alpha, the mean, the variance, the error rate and the threshold.
const MOVING_AVERAGE: usize = 11;
const THRESHOLD: usize = 4;

const MAX_VALUE: u64 = i64::MAX as u64;
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// `range` holds the lowest value, the highest value and the figures, which are the keys 1 to 3, as 64-bit integers.
fn encode_histogram(counts: Counts, range: Bytes, moving_average: Vec<f64>) -> Option<Buffer> {
    let filled = counts.list_filled();
    let total = filled.iter().fold(0u64, |sum, bucket| sum.saturating_add(bucket.1));
    // HdrHistogram's minimum leaves out zeros.
    let min = filled.iter().find(|bucket| bucket.0 > 0).map_or(MAX_VALUE, |bucket| counts.get_range(bucket.0).0);
    let max = filled.last().map(|bucket| counts.get_range(bucket.0)).map_or(0, |(low, width)| low + width - 1);
    let read_range = |index: usize| u64::from_ne_bytes(range.as_chunks().0[index]);
    let bucket_count = counts.get_bucket_count() as u64;
    let fields = [2, read_range(0), read_range(1), read_range(2), total, min, max, 0, 1, bucket_count];

    // An index takes at most 5 bytes, and a count 9.
    let capacity = 200 + 14 * filled.len();
    let mut bytes = vec![0; capacity];
    let mut encoder = Encoder::new(&mut bytes[..]);
    let has_moving_average = moving_average[0] > 0.0;
    encoder.map(MOVING_AVERAGE as u64 + u64::from(has_moving_average)).ok()?;
    for (key, &value) in fields.iter().enumerate() {
        encoder.u64(key as u64).ok()?;
        if key == CONVERSION_RATIO { encoder.f64(value as f64) } else { encoder.u64(value) }.ok()?;
    }
    encoder.u64(COUNTS as u64).ok()?.array(2 * filled.len() as u64).ok()?;
    let mut previous_index = 0;
    for (index, count) in filled {
        encoder.u64((index - previous_index) as u64).ok()?.u64(count).ok()?;
        previous_index = index;
    }
    if has_moving_average {
        encoder.u64(MOVING_AVERAGE as u64).ok()?.map(THRESHOLD as u64 + 1).ok()?;
        for (key, value) in moving_average.into_iter().enumerate() {
            encoder.u64(key as u64).ok()?;
            if key == THRESHOLD { encoder.u64(value as u64) } else { encoder.f64(value) }.ok()?;
        }
    }
    let unused_length = encoder.into_writer().len();
    bytes.truncate(capacity - unused_length);
    Some(Buffer(bytes))
}

/// Calls `read_value` for each key through `last_key`, and skips the others. Returns whether it skipped any.
fn read_map(
    decoder: &mut Decoder,
    last_key: usize,
    read_value: &mut dyn FnMut(&mut Decoder, usize) -> Option<()>,
) -> Option<bool> {
    let (mut seen_keys, mut has_unknown_key) = (0u32, false);
    for _ in 0..decoder.map().ok()?? {
        let key = decoder.u64().ok()?;
        if key > last_key as u64 {
            has_unknown_key = true;
            decoder.skip().ok()?;
        } else if seen_keys & 1 << key == 0 {
            seen_keys |= 1 << key;
            read_value(decoder, key as usize)?;
        } else {
            return None;
        }
    }
    Some(has_unknown_key)
}

/// Reads the array of counts, into `counts` if it is given. Returns their total.
fn read_counts(decoder: &mut Decoder, counts: Option<&Counts>) -> Option<u64> {
    let length = decoder.array().ok()?.filter(|length| length % 2 == 0)?;
    let (mut index, mut total) = (0u64, 0u64);
    for position in 0..length / 2 {
        index = index.checked_add(decoder.u64().ok().filter(|&distance| distance > 0 || position == 0)?)?;
        let count = decoder.u64().ok()?;
        total = total.checked_add(count).filter(|&total| total <= MAX_SAFE_INTEGER)?;
        if let Some(counts) = counts {
            counts.add_at_index((index < counts.get_bucket_count() as u64).then_some(index as usize)?, count);
        }
    }
    Some(total)
}

/// Returns the range, as `encode_histogram` takes it, and the state of the moving average; or nothing if `data` is
/// invalid. A second call, with the `counts` that were allocated for that range, fills them.
fn decode_histogram(data: Bytes, counts: Option<Counts>) -> Option<List<(Buffer, Vec<f64>)>> {
    let mut fields = [1, 1, MAX_VALUE, 3, u64::MAX, 0, 0, 0, 0, 0];
    let (mut moving_average, mut total, mut has_unknown_state) = (vec![0.0; THRESHOLD + 1], 0, false);
    let has_unknown_field = read_map(&mut Decoder::new(&data), MOVING_AVERAGE, &mut |decoder, key| {
        match key {
            CONVERSION_RATIO => drop(decoder.f64().ok()?),
            COUNTS => total = read_counts(decoder, counts.as_ref())?,
            MOVING_AVERAGE => {
                has_unknown_state = read_map(decoder, THRESHOLD, &mut |decoder, key| {
                    let value = if key == THRESHOLD { decoder.u64().ok()? as f64 } else { decoder.f64().ok()? };
                    moving_average[key] = value;
                    (0.0..=f64::MAX).contains(&value).then_some(())
                })?;
            }
            _ => fields[key] = decoder.u64().ok()?,
        }
        Some(())
    })?;
    // Only version 2 may have keys that a later release added.
    let is_valid = (fields[VERSION] == 2 || fields[VERSION] == 1 && !has_unknown_field && !has_unknown_state)
        && (fields[TOTAL] == total || fields[TOTAL] == u64::MAX)
        && fields[INDEX_OFFSET] == 0
        && counts.is_none_or(|counts| fields[LENGTH] == counts.get_bucket_count() as u64);
    let range = [fields[1].to_ne_bytes(), fields[2].to_ne_bytes(), fields[3].to_ne_bytes()];
    is_valid.then(|| List((Buffer(range.as_flattened().to_vec()), moving_average)))
}
