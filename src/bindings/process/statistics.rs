//! The distribution functions behind the statistics of a `perf_hooks` histogram.

use crate::bindings::prelude::*;
use std::f64::consts::TAU;

// SAFETY: `erfc` is a pure function of the C library, defined for every argument.
unsafe extern "C" {
    safe fn erfc(x: f64) -> f64;
}

pub fn init(exports: &Exports) {
    exports.function("erfc", |x: f64| erfc(x));
    exports.function("betaCdf", compute_beta_cdf);
    exports.blocking("estimateQuantiles", estimate_quantiles);
}

/// `ln Γ(z)` minus Stirling's approximation of it.
fn compute_stirling_error(z: f64) -> f64 {
    if z < 20.0 {
        return compute_stirling_error(z + 1.0) + (z + 0.5) * (1.0 + 1.0 / z).ln() - 1.0;
    }
    let square = z * z;
    (1.0 / 12.0 - (1.0 / 360.0 - (1.0 / 1260.0 - 1.0 / (1680.0 * square)) / square) / square) / z
}

/// `xᵃ (1 - x)ᵇ / B(a, b)`, in a form that keeps its precision when `a` and `b` are large.
fn compute_beta_kernel(x: f64, a: f64, b: f64) -> f64 {
    let sum = a + b;
    let offset = x * sum - a;
    let compute_term = |shape: f64, fraction: f64, offset: f64| {
        let ratio = offset / shape;
        let logarithm = if ratio < -0.5 { (fraction * sum / shape).ln() } else { ratio.ln_1p() };
        shape * logarithm - compute_stirling_error(shape)
    };
    let exponent = compute_term(a, x, offset) + compute_term(b, 1.0 - x, -offset) + compute_stirling_error(sum);
    (a * b / (TAU * sum)).sqrt() * exponent.exp()
}

/// The regularized incomplete beta function, from its continued fraction (DLMF 8.17.22). `a` and `b` are positive.
fn compute_beta_cdf(x: f64, a: f64, b: f64) -> f64 {
    if x <= 0.0 || x >= 1.0 {
        return x.clamp(0.0, 1.0);
    }
    // The fraction converges quickly only below the mean.
    let is_mirrored = x > (a + 1.0) / (a + b + 2.0);
    let kernel = compute_beta_kernel(x, a, b);
    let (x, a, b) = if is_mirrored { (1.0 - x, b, a) } else { (x, a, b) };
    let (mut tail, mut numerator, mut denominator) = (kernel / a, f64::INFINITY, 1.0);
    for index in 1..1_000_000 {
        let m = f64::from(index / 2);
        let factor = if index % 2 == 0 { m * (b - m) } else { -(a + m) * (a + b + m) };
        let term = factor * x / ((a + f64::from(index - 1)) * (a + f64::from(index)));
        numerator = 1.0 + term / numerator;
        denominator = 1.0 / (1.0 + term * denominator);
        tail *= numerator * denominator;
        if tail == 0.0 || (index % 2 == 1 && (numerator * denominator - 1.0).abs() < 1e-15) {
            break;
        }
    }
    if is_mirrored { 1.0 - tail } else { tail }
}

/// The Harrell-Davis estimate of each quantile in `probabilities`. `buckets` has four numbers for each bucket, in
/// ascending order: the sample count below it, the sample count through it, and the start and width of the range over
/// which its samples are spread.
fn estimate_quantiles(buckets: Vec<f64>, probabilities: Vec<f64>) -> Vec<f64> {
    const NEGLIGIBLE_WEIGHT: f64 = 1e-18;
    let buckets = buckets.as_chunks::<4>().0;
    let (Some(first), Some(last)) = (buckets.first(), buckets.last()) else { return Vec::new() };
    let count = last[1];
    let estimate_quantile = |probability: f64| {
        if probability <= 0.0 || probability >= 1.0 {
            return if probability <= 0.0 { first[2] } else { last[2] + last[3] };
        }
        let (a, b) = (probability * (count + 1.0), (1.0 - probability) * (count + 1.0));
        let first_index =
            buckets.partition_point(|bucket| compute_beta_cdf(bucket[1] / count, a, b) < NEGLIGIBLE_WEIGHT);
        let (mut previous_cdf, mut previous_kernel) = (0.0, 0.0);
        // Values are summed relative to `origin`, so that equal values give an exact result.
        let (origin, mut sum) = (buckets.get(first_index).unwrap_or(last)[2], 0.0);
        for &[below, through, start, width] in &buckets[first_index..] {
            let cdf = compute_beta_cdf(through / count, a, b);
            let kernel = if through < count { compute_beta_kernel(through / count, a, b) } else { 0.0 };
            let weight = cdf - previous_cdf;
            // The integral of `rank - below` over the bucket, weighted by the beta density.
            let moment = (probability * count - below) * weight - (kernel - previous_kernel) * count / (a + b);
            sum += (start - origin) * weight + width * moment / (through - below);
            if cdf >= 1.0 {
                break;
            }
            (previous_cdf, previous_kernel) = (cdf, kernel);
        }
        origin + sum
    };
    probabilities.into_iter().map(estimate_quantile).collect()
}
