//! Finds the byte strings that many built-ins share, so that each can be compressed alone nearly as well as together.

use std::collections::{HashMap, HashSet};

/// The most that deflate can refer back to, less room for the file itself.
const SIZE: usize = 28 << 10;
const SEGMENT: usize = 48;
const GRAM: usize = 6;

/// Cuts the files into as many stretches as there are segments, and takes from each the segment whose grams, of those
/// not yet taken, occur in the most files. The best come last, where references are shortest.
pub fn train(files: &[&[u8]]) -> Vec<u8> {
    let mut spread: HashMap<&[u8], usize> = HashMap::new();
    for gram in files.iter().flat_map(|file| file.windows(GRAM).collect::<HashSet<_>>()) {
        *spread.entry(gram).or_default() += 1;
    }
    let corpus = files.concat();
    let mut chosen = Vec::new();
    for stretch in corpus.chunks_exact((corpus.len() / (SIZE / SEGMENT)).max(SEGMENT)) {
        let worth: Vec<usize> =
            stretch.windows(GRAM).map(|gram| spread.get(gram).map_or(0, |files| files - 1)).collect();
        let scores = worth.windows(SEGMENT - GRAM + 1).map(|grams| grams.iter().sum::<usize>());
        let Some((score, start)) = scores.zip(0..).max() else { continue };
        let segment = &stretch[start..start + SEGMENT];
        for gram in segment.windows(GRAM) {
            spread.remove(gram);
        }
        chosen.push((score, segment));
    }
    chosen.sort();
    chosen.into_iter().flat_map(|(_, segment)| segment).copied().collect()
}
