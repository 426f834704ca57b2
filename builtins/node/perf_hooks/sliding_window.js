// createSlidingWindowHistogram: a histogram of the samples in the latest chunks, each a span of time or of records.

const { validateInteger, validateObject } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { Buckets } = require('node/perf_hooks/buckets');
const { Layout, toSample } = require('node/perf_hooks/layout');
const { Histogram, wrapBuckets } = require('node/perf_hooks/histogram');
const { now } = require('node/perf_hooks/clock');

/** @typedef {{ chunks: number, chunkDuration?: number, recordsPerChunk?: number }} WindowOptions */

const kConstruct = Symbol('construct');
const EXCEEDS_INDEX = -1;
/** The most milliseconds whose nanoseconds fit 64 bits. */
const MAX_CHUNK_DURATION = 18446744073709;

class SlidingWindowHistogram {
  #layout;
  /** @type {WindowOptions} */
  #options;
  /** @type {{ id: number, counts: Map<number, number> }[]} A ring. Each chunk stores only the buckets that it fills. */
  #chunks = [];
  #startTime = now();
  #recordCount = 0;

  constructor(key = undefined, layout = undefined, options = undefined) {
    if (key !== kConstruct) throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    this.#layout = layout;
    this.#options = options;
  }

  static #validateThis(value) {
    if (!(#layout in Object(value))) throw createCodedError('ERR_INVALID_THIS', 'SlidingWindowHistogram');
  }

  #getCurrentId() {
    const { chunkDuration, recordsPerChunk } = this.#options;
    return Math.floor(
      chunkDuration ? (now() - this.#startTime) / chunkDuration : (this.#recordCount - 1) / recordsPerChunk,
    );
  }

  /** @param {number | bigint} value */
  record(value) {
    SlidingWindowHistogram.#validateThis(this);
    const sample = toSample(value);
    this.#recordCount++;
    const id = this.#getCurrentId();
    const slot = id % this.#options.chunks;
    if (this.#chunks[slot]?.id !== id) this.#chunks[slot] = { id, counts: new Map() };
    const { counts } = this.#chunks[slot];
    const index = sample > this.#layout.highest ? EXCEEDS_INDEX : this.#layout.getIndex(sample);
    counts.set(index, (counts.get(index) ?? 0) + 1);
  }

  snapshot() {
    SlidingWindowHistogram.#validateThis(this);
    const buckets = new Buckets(this.#layout);
    const expiredId = this.#getCurrentId() - this.#options.chunks;
    const addCount = (count, index) =>
      index === EXCEEDS_INDEX ? buckets.addExceeds(count) : buckets.addAtIndex(index, BigInt(count));
    for (const chunk of this.#chunks) if (chunk?.id > expiredId) chunk.counts.forEach(addCount);
    return wrapBuckets(Histogram, buckets);
  }

  reset() {
    SlidingWindowHistogram.#validateThis(this);
    this.#chunks = [];
    this.#startTime = now();
    this.#recordCount = 0;
  }
}

/** @param {WindowOptions & ConstructorParameters<typeof Layout>[0]} options */
function createSlidingWindowHistogram(options) {
  validateObject(options, 'options');
  const { chunks, chunkDuration, recordsPerChunk } = options;
  validateInteger(chunks, 'options.chunks', 1, 1024);
  if ((chunkDuration === undefined) === (recordsPerChunk === undefined)) {
    const reason = 'must specify exactly one of "chunkDuration" or "recordsPerChunk"';
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options', options, reason);
  }
  if (chunkDuration === undefined) validateInteger(recordsPerChunk, 'options.recordsPerChunk', 1);
  else validateInteger(chunkDuration, 'options.chunkDuration', 1, MAX_CHUNK_DURATION);
  return new SlidingWindowHistogram(kConstruct, new Layout(options), { chunks, chunkDuration, recordsPerChunk });
}

module.exports = { SlidingWindowHistogram, createSlidingWindowHistogram };
