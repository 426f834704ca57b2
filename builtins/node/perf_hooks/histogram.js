// Histograms. Values are counted in buckets that keep a set number of figures, so memory stays bounded.

const { validateArray, validateInteger, validateNumber, validateObject } = require('internal/validators');
const { createCodedError, createNativeError } = require('internal/errors');
const { Buckets, MEAN, VARIANCE, ERROR_RATE } = require('node/perf_hooks/buckets');
const { Layout, MAX_VALUE, toSample } = require('node/perf_hooks/layout');
const { now } = require('node/perf_hooks/clock');
const { INSPECT } = require('web/idl');

/** @typedef {InstanceType<typeof Buckets>} Counts */
/** @typedef {{ confidence?: number }} ConfidenceOptions */

const kConstruct = Symbol('construct');
const loadStatistics = () => require('node/perf_hooks/statistics');

/** @type {(histogram: unknown, name?: string) => Counts} `name` is that of the argument, if it is not `this`. */
let getBuckets;

/**
 * @template T
 * @param {new (key: symbol, buckets: Counts) => T} Class
 * @param {Counts} buckets
 */
const wrapBuckets = (Class, buckets) => new Class(kConstruct, buckets);

const getHighestValue = (bucket) => (bucket === undefined ? 0n : BigInt(bucket.low) + BigInt(bucket.width) - 1n);
const getValueAtRank = (buckets, rank) => getHighestValue(buckets.findByRank(rank));

function validatePercentile(value, name) {
  validateNumber(value, name);
  if (!(value > 0 && value <= 100)) throw createCodedError('ERR_OUT_OF_RANGE', name, '> 0 && <= 100', value);
}

function validateFraction(value, name) {
  validateNumber(value, name);
  if (!(value > 0 && value < 1)) throw createCodedError('ERR_OUT_OF_RANGE', name, '> 0 && < 1', value);
}

function readConfidence(options = {}) {
  validateObject(options, 'options');
  const { confidence = 0.95 } = /** @type {ConfidenceOptions} */ (options);
  validateFraction(confidence, 'options.confidence');
  return confidence;
}

/** The index of the bucket of any number: -1 below the first bucket, and past the last one if it is too large. */
function findIndex({ layout }, value) {
  validateNumber(value, 'value');
  return value >= 0 ? layout.getIndex(Math.min(value, 2 ** 63)) : -1;
}

/** Regroups the counts by boundary. `getBoundary(value)` gives the smallest boundary that is at least `value`. */
function regroupBuckets(buckets, getBoundary) {
  const { layout, count } = buckets;
  const groups = new Map();
  const lastIndex = count > 0 ? (buckets.findByRank(count)?.index ?? -1) : -1;
  for (let previousIndex = -1, previousCount = 0, start = 0; previousIndex < lastIndex;) {
    const { index, low, width } = layout.getBucket(
      Math.min(findIndex(buckets, Math.max(start, getBoundary(start))), layout.length - 1),
    );
    const groupCount =
      index === previousIndex + 1 ? buckets.getCount(index) : buckets.countThrough(index) - previousCount;
    groups.set(low, groupCount);
    [previousIndex, previousCount, start] = [index, previousCount + groupCount, low + width];
  }
  return groups;
}

function summarizeHistogram(histogram) {
  const { mean, stddev, skewness, kurtosis } = loadStatistics().computeMoments(getBuckets(histogram));
  const { count, min, max, exceeds, percentiles } = histogram;
  return { min, max, mean, exceeds, stddev, skewness, kurtosis, count, percentiles };
}

class Histogram {
  #buckets;

  constructor(key = undefined, buckets = undefined) {
    if (key !== kConstruct) throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    this.#buckets = buckets;
  }

  static {
    getBuckets = (histogram, name) => {
      if (typeof histogram === 'object' && histogram !== null && #buckets in histogram) return histogram.#buckets;
      if (name === undefined) throw createCodedError('ERR_INVALID_THIS', 'Histogram');
      throw createCodedError('ERR_INVALID_ARG_TYPE', name, 'Histogram', histogram);
    };
  }

  get count() {
    return getBuckets(this).count;
  }

  get countBigInt() {
    return BigInt(getBuckets(this).count);
  }

  get exceeds() {
    return getBuckets(this).exceeds;
  }

  get exceedsBigInt() {
    return BigInt(getBuckets(this).exceeds);
  }

  get resetCount() {
    return getBuckets(this).resetCount;
  }

  get min() {
    return Number(this.minBigInt);
  }

  get minBigInt() {
    return BigInt(getBuckets(this).findByRank(1)?.low ?? MAX_VALUE);
  }

  get max() {
    return Number(this.maxBigInt);
  }

  get maxBigInt() {
    return getValueAtRank(getBuckets(this), this.count);
  }

  get mean() {
    return loadStatistics().computeMoments(getBuckets(this)).mean;
  }

  get stddev() {
    return loadStatistics().computeMoments(getBuckets(this)).stddev;
  }

  get skewness() {
    return loadStatistics().computeMoments(getBuckets(this)).skewness;
  }

  get kurtosis() {
    return loadStatistics().computeMoments(getBuckets(this)).kurtosis;
  }

  get ewmaMean() {
    return getBuckets(this).movingAverage[MEAN];
  }

  get ewmaStddev() {
    return Math.sqrt(getBuckets(this).movingAverage[VARIANCE]);
  }

  get ewmaErrorRate() {
    return getBuckets(this).movingAverage[ERROR_RATE];
  }

  /** @param {number} sloTarget */
  burnRate(sloTarget) {
    const errorRate = getBuckets(this).movingAverage[ERROR_RATE];
    validateFraction(sloTarget, 'sloTarget');
    return errorRate / (1 - sloTarget);
  }

  /** The percentiles 0, 50, 75, 87.5 and so on, until one reaches the largest value, and 100. */
  get percentiles() {
    const buckets = getBuckets(this);
    const { count } = buckets;
    const last = buckets.findByRank(count)?.low;
    const table = new Map();
    for (let rest = 1, low; low !== last && rest > 0; rest /= 2) {
      low = buckets.findByRank(Math.ceil(count * (1 - rest)))?.low ?? last;
      table.set(100 - 100 * rest, low);
    }
    return table.set(100, last ?? 0);
  }

  get percentilesBigInt() {
    return new Map([...this.percentiles].map(([percentile, value]) => [percentile, BigInt(value)]));
  }

  /** @param {number} percentile */
  percentile(percentile) {
    return Number(this.percentileBigInt(percentile));
  }

  /** @param {number} percentile */
  percentileBigInt(percentile) {
    const buckets = getBuckets(this);
    validatePercentile(percentile, 'percentile');
    return getValueAtRank(buckets, Math.round((percentile / 100) * buckets.count));
  }

  /** @param {number[]} percentiles */
  percentilesAt(percentiles) {
    getBuckets(this);
    validateArray(percentiles, 'percentiles');
    for (const [index, value] of percentiles.entries()) validatePercentile(value, `percentiles[${index}]`);
    return new Map(percentiles.toSorted((a, b) => a - b).map((value) => [value, this.percentile(value)]));
  }

  /** @type {(percentile: number, options?: ConfidenceOptions) => { value: number, lower: number, upper: number }} */
  percentileCI(percentile, options = undefined) {
    const [buckets, value] = [getBuckets(this), this.percentile(percentile)];
    const [lower, upper] = loadStatistics()
      .computeRankInterval(buckets.count, percentile / 100, readConfidence(options))
      .map((rank) => (rank > 0 ? Number(getValueAtRank(buckets, rank)) : (buckets.findByRank(1)?.low ?? 0)));
    return /** @type {{ value: number, lower: number, upper: number }} */ ({ __proto__: null, value, lower, upper });
  }

  /** @param {ConfidenceOptions} [options] */
  meanCI(options = undefined) {
    return loadStatistics().computeMeanInterval(getBuckets(this), readConfidence(options));
  }

  /** @param {number} value */
  cdf(value) {
    const buckets = getBuckets(this);
    return buckets.countThrough(findIndex(buckets, value)) / buckets.count || 0;
  }

  /** @param {number} value */
  ccdf(value) {
    return 1 - this.cdf(value);
  }

  /** @param {number} value */
  countAt(value) {
    const buckets = getBuckets(this);
    const index = findIndex(buckets, value);
    return index < 0 ? 0 : buckets.getCount(index);
  }

  /** @param {number} stepSize */
  linearBuckets(stepSize) {
    const buckets = getBuckets(this);
    validateInteger(stepSize, 'stepSize', 1);
    return regroupBuckets(buckets, (value) => (Math.ceil(value / stepSize) || 1) * stepSize);
  }

  /** @type {(firstBucket: number, base: number) => Map<number, number>} */
  logBuckets(firstBucket, base) {
    const buckets = getBuckets(this);
    validateInteger(firstBucket, 'firstBucket', 1);
    validateNumber(base, 'base');
    if (!(base > 1)) throw createCodedError('ERR_OUT_OF_RANGE', 'base', '> 1', base);
    return regroupBuckets(buckets, (value) => {
      // Rounding, and then comparing, tolerates the error of the logarithms.
      const boundary = firstBucket * base ** Math.round(Math.log(Math.max(value / firstBucket, 1)) / Math.log(base));
      return boundary < value ? boundary * base : boundary;
    });
  }

  /** @param {Histogram} other */
  ksTest(other) {
    return loadStatistics().compareRanks(getBuckets(this), getBuckets(other, 'other')).maxDistance;
  }

  /** @param {Histogram} other */
  cliffsD(other) {
    return loadStatistics().compareRanks(getBuckets(this), getBuckets(other, 'other')).dominance;
  }

  /** @param {Histogram} other */
  mannWhitneyTest(other) {
    return loadStatistics().runMannWhitneyTest(getBuckets(this), getBuckets(other, 'other'));
  }

  /** @param {Histogram} other */
  cohensD(other) {
    return loadStatistics().computeCohensD(getBuckets(this), getBuckets(other, 'other'));
  }

  /**
   * @param {Histogram} other
   * @param {ConfidenceOptions} [options]
   */
  welchTest(other, options = undefined) {
    return loadStatistics().runWelchTest(getBuckets(this), getBuckets(other, 'other'), readConfidence(options));
  }

  /** @param {import('./density.js').DensityOptions} [options] */
  qrde(options = {}) {
    return require('node/perf_hooks/density').estimateDensity(getBuckets(this), options);
  }

  /** @returns {Uint8Array} */
  export() {
    return require('node/perf_hooks/histogram_format').encodeBuckets(getBuckets(this));
  }

  snapshot() {
    return wrapBuckets(Histogram, getBuckets(this).copy());
  }

  /** @param {Histogram} other an earlier snapshot */
  diff(other) {
    const [current, earlier] = [getBuckets(this), getBuckets(other, 'other')];
    if (!current.layout.isSameAs(earlier.layout))
      throw createNativeError('ERR_INVALID_ARG_VALUE', 'other must have the same configuration as the histogram');
    if (current.resetCount !== earlier.resetCount)
      throw createNativeError('ERR_INVALID_STATE', 'Values were removed from the histogram after other was taken');
    const difference = new Buckets(current.layout);
    difference.add(current);
    if (!difference.subtract(earlier))
      throw createNativeError('ERR_INVALID_ARG_VALUE', 'other contains values that are not in the histogram');
    return wrapBuckets(Histogram, difference);
  }

  reset() {
    getBuckets(this).clear();
    previousTimes.delete(this);
  }

  toJSON() {
    const { count, percentiles, ...summary } = summarizeHistogram(this);
    const { ewmaMean, ewmaStddev, ewmaErrorRate } = this;
    return { count, ...summary, ewmaMean, ewmaStddev, ewmaErrorRate, percentiles: Object.fromEntries(percentiles) };
  }

  /** @returns {any} */
  [INSPECT](depth, options) {
    if (depth < 0) return `[${this.constructor.name}]`;
    return `Histogram ${require('internal/inspect').inspect(summarizeHistogram(this), options)}`;
  }
}

/** @type {WeakMap<Histogram, number>} The `time` of each histogram's last `recordInterval`. */
const previousTimes = new WeakMap();

/**
 * Records the nanoseconds since the previous call.
 * @param {Histogram} histogram
 * @param {number} time in milliseconds
 */
function recordInterval(histogram, time) {
  const [buckets, previousTime] = [getBuckets(histogram), previousTimes.get(histogram)];
  if (previousTime !== undefined) buckets.record(Math.max(Math.ceil((time - previousTime) * 1e6), 1));
  previousTimes.set(histogram, time);
}

function getRecordableBuckets(other) {
  if (other instanceof RecordableHistogram) return getBuckets(other);
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'other', 'RecordableHistogram', other);
}

class RecordableHistogram extends Histogram {
  /** @param {number | bigint} value */
  record(value) {
    getBuckets(this).record(toSample(value));
  }

  recordDelta() {
    recordInterval(this, now());
  }

  /** @type {(value: number | bigint, expectedInterval: number | bigint) => void} */
  recordCorrected(value, expectedInterval) {
    const buckets = getBuckets(this);
    const sample = toSample(value);
    if (typeof expectedInterval !== typeof value)
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'expectedInterval', typeof value, expectedInterval);
    const interval = toSample(expectedInterval, 'expectedInterval', 1);
    const { layout } = buckets;
    buckets.record(sample);
    if (sample > layout.highest) return;
    // The omitted samples are added a bucket at a time, so the cost does not depend on their number.
    const [step, first] = [BigInt(interval), BigInt(sample) - BigInt(interval)];
    for (let omitted = first; omitted >= step;) {
      const { index, low } = layout.getBucket(layout.getIndex(toSample(omitted)));
      const count = (omitted - BigInt(Math.max(low, interval))) / step + 1n;
      buckets.addAtIndex(index, count);
      omitted -= count * step;
    }
  }

  /** @param {RecordableHistogram} other */
  add(other) {
    getBuckets(this).add(getRecordableBuckets(other));
  }

  /** @param {RecordableHistogram} other */
  subtract(other) {
    const buckets = getBuckets(this);
    buckets.subtract(getRecordableBuckets(other));
    buckets.incrementResetCount();
  }
}

/** @param {ConstructorParameters<typeof Layout>[0] & { halfLife?: number, threshold?: number }} [options] */
function createHistogram(options = {}) {
  validateObject(options, 'options');
  const buckets = new Buckets(new Layout(options));
  const { halfLife = 0, threshold = 0 } = options;
  validateNumber(halfLife, 'options.halfLife', 0);
  validateNumber(threshold, 'options.threshold', 0);
  const alpha = 1 - Math.exp(-Math.LN2 / halfLife);
  if (halfLife > 0) buckets.setMovingAverage([alpha, 0, 0, 0, Math.floor(Math.min(threshold, 2 ** 62))], false);
  return wrapBuckets(RecordableHistogram, buckets);
}

/** @param {Uint8Array} data from `histogram.export()` */
const importHistogram = (data) =>
  wrapBuckets(RecordableHistogram, require('node/perf_hooks/histogram_format').decodeBuckets(data));

/** @typedef {[isRecordable: boolean, range: import('./layout.js').Range, memory: SharedArrayBuffer]} SavedHistogram */

module.exports = {
  Histogram,
  RecordableHistogram,
  createHistogram,
  importHistogram,
  previousTimes,
  recordInterval,
  wrapBuckets,
  /** @type {(histogram: Histogram) => SavedHistogram} A clone shares the counts. */
  save(histogram) {
    const { layout, memory } = getBuckets(histogram);
    return [histogram instanceof RecordableHistogram, layout.range, memory];
  },
  /** @type {(saved: SavedHistogram) => Histogram} */
  restore: ([isRecordable, range, memory]) =>
    wrapBuckets(isRecordable ? RecordableHistogram : Histogram, new Buckets(new Layout(range), memory)),
};
