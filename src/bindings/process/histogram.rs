//! The loops over the buckets of a `perf_hooks` histogram. builtins/node/perf_hooks/buckets.js owns the memory.

use crate::bindings::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub fn init(exports: &Exports) {
    exports.function("countBefore", count_before);
    exports.function("findByRank", find_by_rank);
    exports.function("mergeCounts", merge_counts);
    exports.function("sumMoments", sum_moments);
    exports.function("compareRanks", compare_ranks);
}

/// The number of cells before the buckets' counts, each with the total of one block.
const MAX_BLOCK_COUNT: usize = 64;

/// `HistogramCounts` in builtins/types/core.d.ts.
pub(super) struct Counts {
    cells: *const [AtomicU64],
    block_size: usize,
    /// The width of the narrowest bucket.
    unit: f64,
    _memory: Bytes,
}

impl FromJs<'static> for Counts {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        let List((mut memory, block_size, unit)) = List::<(Bytes, usize, f64)>::from_js(ctx, value)?;
        let cells = std::ptr::slice_from_raw_parts(memory.as_mut_ptr().cast(), memory.len() / 8);
        Ok(Self { cells, block_size, unit, _memory: memory })
    }
}

impl Counts {
    /// The blocks' totals, and the buckets' counts.
    fn split_cells(&self) -> (&[AtomicU64], &[AtomicU64]) {
        // SAFETY: `_memory` is a `BigInt64Array`, so it is aligned, on a `SharedArrayBuffer`, which cannot be detached.
        unsafe { &*self.cells }.split_at(MAX_BLOCK_COUNT)
    }

    pub(super) fn get_bucket_count(&self) -> usize {
        self.split_cells().1.len()
    }

    /// Adds `count`, in two's complement, to the bucket at `index`.
    pub(super) fn add_at_index(&self, index: usize, count: u64) {
        let (totals, counts) = self.split_cells();
        counts[index].fetch_add(count, Relaxed);
        totals[index / self.block_size].fetch_add(count, Relaxed);
    }

    /// The index and the count of each bucket that has samples. The memory of empty blocks stays untouched.
    pub(super) fn list_filled(&self) -> Vec<(usize, u64)> {
        let (totals, counts) = self.split_cells();
        let mut filled = Vec::new();
        for (block_index, block) in counts.chunks(self.block_size).enumerate() {
            if totals[block_index].load(Relaxed) == 0 {
                continue;
            }
            for (offset, cell) in block.iter().enumerate() {
                let count = cell.load(Relaxed);
                if count != 0 {
                    filled.push((block_index * self.block_size + offset, count));
                }
            }
        }
        filled
    }

    /// The lowest value and the width of the bucket at `index`, as `Layout.getBucket` gives them.
    pub(super) fn get_range(&self, index: usize) -> (u64, u64) {
        let shift = (index / self.block_size).saturating_sub(1);
        let width = (self.unit as u64) << shift;
        ((index - shift * self.block_size) as u64 * width, width)
    }
}

/// The number of samples in the buckets before the index `end`.
fn count_before(counts: Counts, end: usize) -> f64 {
    let (totals, cells) = counts.split_cells();
    let block_count = end / counts.block_size;
    let parts = totals[..block_count].iter().chain(&cells[block_count * counts.block_size..end]);
    parts.fold(0u64, |sum, cell| sum.saturating_add(cell.load(Relaxed))) as f64
}

/// The index of the bucket of the sample with this `rank`, which is 1 for the smallest.
fn find_by_rank(counts: Counts, rank: f64) -> Option<usize> {
    let mut remaining = (rank as u64).max(1);
    let mut find_cell = |cells: &[AtomicU64]| {
        cells.iter().position(|cell| {
            let count = cell.load(Relaxed);
            let is_found = count >= remaining;
            remaining -= if is_found { 0 } else { count };
            is_found
        })
    };
    let (totals, cells) = counts.split_cells();
    let start = find_cell(totals)? * counts.block_size;
    Some(start + find_cell(&cells[start..])?)
}

/// Adds or subtracts the counts of `source`, whose layout is that of `target`. No count falls below zero. Returns
/// whether each count was applied in full.
fn merge_counts(target: Counts, source: Counts, is_subtraction: bool) -> bool {
    let mut is_complete = true;
    for (index, count) in source.list_filled() {
        let applied = if is_subtraction { count.min(target.split_cells().1[index].load(Relaxed)) } else { count };
        target.add_at_index(index, if is_subtraction { applied.wrapping_neg() } else { applied });
        is_complete &= applied == count;
    }
    is_complete
}

/// The sample count, the mean, and the sums of the deviations' second, third and fourth powers. A sample counts as the
/// middle of its bucket.
fn sum_moments(counts: Counts) -> Vec<f64> {
    let filled = counts.list_filled();
    let get_middle = |index| {
        let (low, width) = counts.get_range(index);
        (low + width / 2) as f64
    };
    let (mut total, mut sum) = (0.0, 0.0);
    for &(index, count) in &filled {
        total += count as f64;
        sum += get_middle(index) * count as f64;
    }
    let (mean, mut squares, mut cubes, mut fourth_powers) = (sum / total, 0.0, 0.0, 0.0);
    for &(index, count) in &filled {
        let deviation = get_middle(index) - mean;
        let square = deviation * deviation * count as f64;
        squares += square;
        cubes += square * deviation;
        fourth_powers += square * deviation * deviation;
    }
    vec![total, mean, squares, cubes, fourth_powers]
}

/// Walks both histograms in ascending order. Returns the number of pairs in which the sample of `first` is larger, with
/// a tie as one half; the sum of `n³ - n` over each `n` equal samples; and the largest difference between the two
/// distribution functions.
fn compare_ranks(first: Counts, second: Counts, first_total: f64, second_total: f64) -> Vec<f64> {
    let (first_filled, second_filled) = (first.list_filled(), second.list_filled());
    let (mut first_rest, mut second_rest) = (&first_filled[..], &second_filled[..]);
    let (mut first_seen, mut second_seen, mut u_statistic, mut tie_term, mut max_distance) = (0.0, 0.0, 0.0, 0.0, 0.0);
    while !first_rest.is_empty() || !second_rest.is_empty() {
        let get_low =
            |counts: &Counts, rest: &[(usize, u64)]| rest.first().map_or(u64::MAX, |it| counts.get_range(it.0).0);
        let (first_low, second_low) = (get_low(&first, first_rest), get_low(&second, second_rest));
        let take_count = |rest: &mut &[(usize, u64)]| rest.split_off_first().map_or(0.0, |it| it.1 as f64);
        let first_count = if first_low <= second_low { take_count(&mut first_rest) } else { 0.0 };
        let second_count = if second_low <= first_low { take_count(&mut second_rest) } else { 0.0 };
        let tie_count = first_count + second_count;
        u_statistic += first_count * (second_seen + second_count / 2.0);
        tie_term += tie_count * tie_count * tie_count - tie_count;
        first_seen += first_count;
        second_seen += second_count;
        max_distance = (first_seen / first_total - second_seen / second_total).abs().max(max_distance);
    }
    vec![u_statistic, tie_term, max_distance]
}
