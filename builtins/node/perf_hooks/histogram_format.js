// `histogram.export()` and `importHistogram`. src/bindings/process/histogram_format.rs has the format.

const { createCodedError, createNativeError } = require('internal/errors');
const { isUint8Array } = require('node/util/types');
const { Buckets } = require('node/perf_hooks/buckets');
const { Layout } = require('node/perf_hooks/layout');
const { decodeHistogram, encodeHistogram } = internalBinding('process');

/** @type {() => never} */
function throwFormatError() {
  throw createNativeError('ERR_INVALID_ARG_VALUE', 'Invalid histogram export data');
}

/** @type {(buckets: import('./statistics.js').Buckets) => Uint8Array} */
function encodeBuckets({ counts, layout, movingAverage }) {
  const { lowest, highest, figures } = layout.range;
  const range = BigUint64Array.of(lowest, highest, BigInt(figures));
  return new Uint8Array(encodeHistogram(counts, range, [...movingAverage]));
}

/** @type {(data: Uint8Array) => import('./statistics.js').Buckets} */
function decodeBuckets(data) {
  if (!isUint8Array(data)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'data', 'Uint8Array', data);
  const [range, movingAverage] = decodeHistogram(data) ?? throwFormatError();
  const [lowest, highest, figures] = new BigUint64Array(new Uint8Array(range).buffer);
  let layout;
  try {
    layout = new Layout({ lowest, highest, figures: Number(figures) });
  } catch {
    throwFormatError();
  }
  const buckets = new Buckets(layout);
  if (!decodeHistogram(data, buckets.counts)) throwFormatError();
  if (movingAverage[0] > 0 && movingAverage[0] <= 1) buckets.setMovingAverage(movingAverage, buckets.count > 0);
  return buckets;
}

module.exports = { encodeBuckets, decodeBuckets };
