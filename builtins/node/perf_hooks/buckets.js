// A histogram's counts. They are in shared memory, so that a clone in another thread is the same histogram.

const { countBefore, findByRank, mergeCounts } = internalBinding('process');
const { floor, min } = Math;
const { add: addAtomically } = Atomics;

// The indexes of the 64-bit cells. The first five are floats: the state of the moving average, in the export format's
// order.
const [ALPHA, MEAN, VARIANCE, ERROR_RATE, THRESHOLD] = [0, 1, 2, 3, 4];
const [HAS_MEAN, RESET_COUNT, EXCEEDS, BLOCK_TOTALS, COUNTS] = [5, 6, 7, 8, 72];

/** @typedef {InstanceType<typeof import('./layout.js').Layout>} Layout */
/** @typedef {ReturnType<Layout['getBucket']> & { count: number }} FilledBucket */

class Buckets {
  #cells;

  /**
   * @param {Layout} layout
   * @param {SharedArrayBuffer} [memory]
   */
  constructor(layout, memory = new SharedArrayBuffer(8 * (COUNTS + layout.length))) {
    this.layout = layout;
    this.memory = memory;
    this.#cells = new BigInt64Array(memory);
    /** @type {HistogramCounts} */
    this.counts = [this.#cells.subarray(BLOCK_TOTALS), layout.blockSize, layout.unit];
    this.movingAverage = new Float64Array(memory, 0, HAS_MEAN);
  }

  get exceeds() {
    return Number(this.#cells[EXCEEDS]);
  }

  get resetCount() {
    return Number(this.#cells[RESET_COUNT]);
  }

  get count() {
    return this.countThrough(this.layout.length - 1);
  }

  /** @type {(index: number) => number} */
  getCount(index) {
    return Number(this.#cells[COUNTS + index] ?? 0);
  }

  /** @type {(index: number, count: bigint) => void} */
  addAtIndex(index, count) {
    addAtomically(this.#cells, COUNTS + index, count);
    addAtomically(this.#cells, BLOCK_TOTALS + floor(index / this.layout.blockSize), count);
  }

  /** @type {(count: number) => void} */
  addExceeds(count) {
    addAtomically(this.#cells, EXCEEDS, BigInt(count));
  }

  /** @type {(value: number) => void} */
  record(value) {
    const { layout, movingAverage: state } = this;
    if (value > layout.highest) return this.addExceeds(1);
    this.addAtIndex(layout.getIndex(value), 1n);
    const alpha = state[ALPHA];
    if (alpha === 0) return;
    const weight = this.#cells[HAS_MEAN] ? alpha : 1;
    const deviation = value - state[MEAN];
    state[MEAN] += weight * deviation;
    state[VARIANCE] = (1 - weight) * (state[VARIANCE] + weight * deviation * deviation);
    if (state[THRESHOLD] > 0) state[ERROR_RATE] += weight * (Number(value > state[THRESHOLD]) - state[ERROR_RATE]);
    this.#cells[HAS_MEAN] = 1n;
  }

  /** @type {(state: ArrayLike<number>, hasMean: boolean) => void} */
  setMovingAverage(state, hasMean) {
    this.movingAverage.set(state);
    this.#cells[HAS_MEAN] = BigInt(hasMean);
  }

  /** @type {(index: number) => number} The number of samples in the buckets up to and including `index`. */
  countThrough(index) {
    return countBefore(this.counts, min(index + 1, this.layout.length));
  }

  /** @type {(rank: number) => ReturnType<Layout['getBucket']> | undefined} The smallest sample has rank 1. */
  findByRank(rank) {
    const index = findByRank(this.counts, rank);
    return index === undefined ? undefined : this.layout.getBucket(index);
  }

  /** @type {(layout: Layout) => Buckets} The same samples in `layout`, where those above its range are `exceeds`. */
  convertTo(layout) {
    if (layout.isSameAs(this.layout)) return this;
    const converted = new Buckets(layout);
    converted.addExceeds(this.exceeds);
    for (const { low, count } of this.listFilled()) {
      if (low > layout.highest) converted.addExceeds(count);
      else converted.addAtIndex(layout.getIndex(low), BigInt(count));
    }
    return converted;
  }

  /** @type {(other: Buckets) => void} */
  add(other) {
    const source = other.convertTo(this.layout);
    this.addExceeds(source.exceeds);
    mergeCounts(this.counts, source.counts, false);
  }

  /** @type {(other: Buckets) => boolean} Returns whether every sample of `other` was there to be removed. */
  subtract(other) {
    const source = other.convertTo(this.layout);
    const hasExceeds = source.exceeds <= this.exceeds;
    this.addExceeds(-min(source.exceeds, this.exceeds));
    return mergeCounts(this.counts, source.counts, true) && hasExceeds;
  }

  /** @returns {FilledBucket[]} in ascending order */
  listFilled() {
    const [cells, { layout }, filled] = [this.#cells, this, []];
    const { blockSize, length } = layout;
    for (let start = 0; start < length; start += blockSize) {
      if (!cells[BLOCK_TOTALS + start / blockSize]) continue;
      const { low: blockLow, width, middle } = layout.getBucket(start);
      for (let index = start, end = start + blockSize; index < end; index++) {
        const count = cells[COUNTS + index];
        if (!count) continue;
        const offset = (index - start) * width;
        filled[filled.length] = { index, low: blockLow + offset, width, middle: middle + offset, count: Number(count) };
      }
    }
    return filled;
  }

  /** Calls back with the range of cells of each block that has samples. Other pages of memory stay untouched. */
  #forEachFilledBlock(callback) {
    const { blockSize, length } = this.layout;
    for (let start = 0; start < length; start += blockSize) {
      if (this.#cells[BLOCK_TOTALS + start / blockSize]) callback(COUNTS + start, COUNTS + start + blockSize);
    }
  }

  copy() {
    const copy = new Buckets(this.layout);
    const copyCells = (start, end) => copy.#cells.set(this.#cells.subarray(start, end), start);
    this.#forEachFilledBlock(copyCells);
    copyCells(0, COUNTS);
    return copy;
  }

  incrementResetCount() {
    addAtomically(this.#cells, RESET_COUNT, 1n);
  }

  clear() {
    this.#forEachFilledBlock((start, end) => this.#cells.fill(0n, start, end));
    this.#cells.fill(0n, MEAN, THRESHOLD).fill(0n, HAS_MEAN, RESET_COUNT).fill(0n, EXCEEDS, COUNTS);
    this.incrementResetCount();
  }
}

module.exports = { Buckets, MEAN, VARIANCE, ERROR_RATE };
