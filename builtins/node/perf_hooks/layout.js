// Maps a histogram's values to bucket indexes as HdrHistogram does: each doubling of the value has one block of equally
// wide buckets.

const { validateInteger } = require('internal/validators');
const { createCodedError, createNativeError } = require('internal/errors');
const { clz32, floor } = Math;

/** @typedef {{ lowest: bigint, highest: bigint, figures: number }} Range */

const MAX_VALUE = 2n ** 63n - 1n;

const getBitLength = (value) => (value < 4294967296 ? 32 - clz32(value) : 64 - clz32(value / 4294967296));

/** Rounds down, so that `value` stays in its bucket. */
const truncateToNumber = (value) => Number(value > Number.MAX_SAFE_INTEGER ? (value >> 11n) << 11n : value);

/**
 * Validates a value to record.
 * @param {number | bigint} value
 * @param {string} [name]
 * @param {number} [minimum]
 * @returns {number}
 */
function toSample(value, name = 'val', minimum = 0) {
  if (typeof value !== 'bigint') {
    validateInteger(value, name, minimum);
    return value;
  }
  if (value >= minimum && value <= MAX_VALUE) return truncateToNumber(value);
  throw createCodedError('ERR_OUT_OF_RANGE', name, `>= ${minimum}n && <= ${MAX_VALUE}n`, value);
}

class Layout {
  #bits;

  /** @param {{ lowest?: number | bigint, highest?: number | bigint, figures?: number }} options */
  constructor({ lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 }) {
    const unitBits = getBitLength(toSample(lowest, 'options.lowest', 1)) - 1;
    this.highest = toSample(highest, 'options.highest', 1);
    const minimum = 2n * BigInt(lowest);
    if (highest < minimum)
      throw createCodedError('ERR_OUT_OF_RANGE', 'options.highest', `>= 2 * options.lowest (${minimum}n)`, highest);
    validateInteger(figures, 'options.figures', 1, 5);
    this.unit = 2 ** unitBits;
    this.#bits = getBitLength(2 * 10 ** figures);
    if (unitBits + this.#bits > 62) throw createNativeError('ERR_INVALID_ARG_VALUE', 'Invalid histogram options');
    /** @type {Range} */
    this.range = { lowest: BigInt(lowest), highest: BigInt(highest), figures };
    this.blockSize = 2 ** (this.#bits - 1);
    this.length = Math.max(floor(this.getIndex(this.highest) / this.blockSize) + 1, 2) * this.blockSize;
  }

  /** @type {(other: Layout) => boolean} */
  isSameAs({ range }) {
    const { lowest, highest, figures } = this.range;
    return range.lowest === lowest && range.highest === highest && range.figures === figures;
  }

  /** @type {(value: number) => number} */
  getIndex(value) {
    const units = value / this.unit;
    const shift = getBitLength(units) - this.#bits;
    return shift > 0 ? shift * this.blockSize + floor(units / 2 ** shift) : floor(units);
  }

  /** @type {(index: number) => { index: number, low: number, width: number, middle: number }} */
  getBucket(index) {
    const shift = Math.max(floor(index / this.blockSize) - 1, 0);
    const width = 2 ** shift * this.unit;
    const low = (index - shift * this.blockSize) * width;
    return { index, low, width, middle: low + floor(width / 2) };
  }
}

module.exports = { Layout, MAX_VALUE, toSample };
