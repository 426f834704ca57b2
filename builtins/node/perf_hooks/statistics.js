// The moments, confidence intervals and two-sample tests of histograms. A sample counts as the middle of its bucket.

const binding = internalBinding('process');
const { betaCdf, erfc } = binding;
const { abs, sqrt } = Math;

/** @typedef {InstanceType<typeof import('./buckets.js').Buckets>} Buckets */

/**
 * `squares` is the sum of the squared deviations, and `stddev` is that of the population.
 * @param {Buckets} buckets
 */
function computeMoments(buckets) {
  const [count, mean, squares, cubes, fourthPowers] = binding.sumMoments(buckets.counts);
  const stddev = sqrt(squares / count);
  const skewness = count < 3 || squares === 0 ? 0 : cubes / count / stddev ** 3;
  const kurtosis = count < 4 || squares === 0 ? 0 : fourthPowers / count / stddev ** 4 - 3;
  return { count, mean, squares, stddev, skewness, kurtosis };
}

/** The two-sided p-value of Student's t. Each form keeps its precision where the other's argument is close to 1. */
function computeStudentPValue(t, degreesOfFreedom) {
  const sum = degreesOfFreedom + t * t;
  if (abs(t) < 1) return 1 - betaCdf((t * t) / sum, 0.5, degreesOfFreedom / 2);
  return betaCdf(degreesOfFreedom / sum, degreesOfFreedom / 2, 0.5);
}

/** The half-width of a confidence interval, in standard errors. */
function findCriticalT(confidence, degreesOfFreedom) {
  let [low, high] = [0, 1];
  const isTooSmall = (t) => computeStudentPValue(t, degreesOfFreedom) > 1 - confidence;
  while (isTooSmall(high)) high *= 2;
  for (let i = 0; i < 60; i++) {
    const middle = (low + high) / 2;
    if (isTooSmall(middle)) low = middle;
    else high = middle;
  }
  return high;
}

/** @type {(buckets: Buckets, confidence: number) => object} */
function computeMeanInterval(buckets, confidence) {
  const { count, mean, squares } = computeMoments(buckets);
  const margin = count < 2 ? Number.NaN : findCriticalT(confidence, count - 1) * sqrt(squares / (count - 1) / count);
  return { __proto__: null, mean, lower: mean - margin, upper: mean + margin };
}

/**
 * The ranks of the two samples between which a quantile lies, from the binomial distribution.
 * @type {(count: number, probability: number, confidence: number) => number[]}
 */
function computeRankInterval(count, probability, confidence) {
  if (count < 2) return [count, count];
  const findBinomialQuantile = (level) => {
    let low = 0;
    // The step limit ends the search if `count` is too large for exact arithmetic.
    for (let high = count, step = 0; low < high && step < 64; step++) {
      const middle = low + Math.floor((high - low) / 2);
      if (1 - betaCdf(probability, middle + 1, count - middle) < level) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const tail = (1 - confidence) / 2;
  return [findBinomialQuantile(tail), Math.min(findBinomialQuantile(1 - tail) + 1, count)];
}

/** @type {(first: Buckets, second: Buckets, confidence: number) => object} */
function runWelchTest(first, second, confidence) {
  const [a, b] = [computeMoments(first), computeMoments(second)];
  const [varianceA, varianceB] = [a, b].map(({ count, squares }) => squares / (count - 1) / count);
  const variance = varianceA + varianceB;
  const confidenceInterval = { __proto__: null, lower: 0, upper: 0 };
  const result = { __proto__: null, tStatistic: 0, degreesOfFreedom: 0, pValue: 1, confidenceInterval };
  if (first === second || !(variance > 0)) return result;
  const difference = a.mean - b.mean;
  result.tStatistic = difference / sqrt(variance);
  result.degreesOfFreedom = variance ** 2 / (varianceA ** 2 / (a.count - 1) + varianceB ** 2 / (b.count - 1));
  result.pValue = computeStudentPValue(result.tStatistic, result.degreesOfFreedom);
  const margin = findCriticalT(confidence, result.degreesOfFreedom) * sqrt(variance);
  confidenceInterval.lower = difference - margin;
  confidenceInterval.upper = difference + margin;
  return result;
}

/** @type {(first: Buckets, second: Buckets) => number} */
function computeCohensD(first, second) {
  const [a, b] = [computeMoments(first), computeMoments(second)];
  const pooledStddev = sqrt((a.squares + b.squares) / (a.count + b.count - 2));
  return a.count < 2 || b.count < 2 || pooledStddev === 0 ? 0 : (a.mean - b.mean) / pooledStddev;
}

/**
 * The statistics of the rank tests; `compare_ranks` in src/bindings/process/histogram.rs defines them.
 * @param {Buckets} first
 * @param {Buckets} second
 */
function compareRanks(first, second) {
  const [totalA, totalB] = [first.count, second.count];
  const pairCount = first === second ? 0 : totalA * totalB;
  const [uStatistic, tieTerm, maxDistance] =
    pairCount > 0 ? binding.compareRanks(first.counts, second.counts, totalA, totalB) : [0, 0, 0];
  const total = totalA + totalB;
  const uVariance = (pairCount / 12) * (total + 1 - tieTerm / (total * (total - 1)));
  return { uStatistic, uVariance, pairCount, maxDistance, dominance: (2 * uStatistic - pairCount) / pairCount || 0 };
}

/** @type {(first: Buckets, second: Buckets) => object} The normal approximation, corrected for ties. */
function runMannWhitneyTest(first, second) {
  const { uStatistic, uVariance, pairCount } = compareRanks(first, second);
  const zScore = uVariance > 0 ? (uStatistic - pairCount / 2) / sqrt(uVariance) : 0;
  return { __proto__: null, uStatistic, zScore, pValue: erfc(abs(zScore) * Math.SQRT1_2) };
}

module.exports = {
  compareRanks,
  computeCohensD,
  computeMeanInterval,
  computeMoments,
  computeRankInterval,
  runMannWhitneyTest,
  runWelchTest,
};
