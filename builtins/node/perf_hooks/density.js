// `histogram.qrde()`: the density between Harrell-Davis estimates of quantiles.

const validators = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { estimateQuantiles } = internalBinding('process');

/** @typedef {{ bins?: number, probabilities?: number[], dequantize?: string, cache?: boolean }} DensityOptions */

function readProbabilities(options) {
  const { bins, probabilities } = options;
  if (probabilities === undefined) {
    const binCount = bins ?? 100;
    validators.validateInteger(binCount, 'options.bins', 1, 1000);
    return Array.from({ length: binCount + 1 }, (_, index) => index / binCount);
  }
  if (bins !== undefined) {
    const reason = '"bins" and "probabilities" are mutually exclusive';
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options', options, reason);
  }
  const name = 'options.probabilities';
  const createError = (reason) => createCodedError('ERR_INVALID_ARG_VALUE', name, probabilities, reason);
  validators.validateArray(probabilities, name);
  if (probabilities.length < 2) throw createError('must have a length of at least 2');
  validators.validateInteger(probabilities.length, `${name}.length`, 2, 1001);
  const copy = [...probabilities];
  copy.forEach((value, index) => validators.validateNumber(value, `${name}[${index}]`, 0, 1));
  if (copy.some((value, index) => value <= copy[index - 1])) throw createError('must be strictly increasing');
  if (copy[0] !== 0 || copy.at(-1) !== 1) throw createError('must start with 0 and end with 1');
  return copy;
}

/**
 * @param {import('./statistics.js').Buckets} buckets
 * @param {DensityOptions} options `cache` changes no result, so it is only validated
 * @returns {Promise<object>}
 */
function estimateDensity(buckets, options) {
  validators.validateObject(options, 'options');
  const probabilities = readProbabilities(options);
  const { dequantize = 'hdr', cache = false } = options;
  validators.validateOneOf(dequantize, 'options.dequantize', ['none', 'hdr', 'all']);
  validators.validateBoolean(cache, 'options.cache');

  const [filled, rows] = [buckets.listFilled(), []];
  let total = 0;
  for (const [position, { middle, width, count }] of filled.entries()) {
    const spread = count > 1 && (dequantize === 'all' || (dequantize === 'hdr' && width > 1)) ? width : 0;
    // The first and the last of several buckets are spread only inwards, so that the range does not grow.
    const below = position === 0 && filled.length > 1 ? 0 : spread / 2;
    const above = position > 0 && position === filled.length - 1 ? 0 : spread / 2;
    rows.push(total, (total += count), middle - below, below + above);
  }
  const { promise, resolve, reject } = Promise.withResolvers();
  estimateQuantiles(rows, probabilities, (error, quantiles) => {
    if (error) return reject(error);
    let corrections = 0;
    const densities = quantiles.slice(1).map((quantile, index) => {
      // Rounding errors can make a quantile smaller than the previous one.
      if (quantile < quantiles[index]) {
        quantiles[index + 1] = quantiles[index];
        corrections++;
      }
      return (probabilities[index + 1] - probabilities[index]) / (quantiles[index + 1] - quantiles[index]);
    });
    resolve({
      __proto__: null,
      probabilities: new Float64Array(probabilities),
      quantiles: new Float64Array(quantiles),
      densities: new Float64Array(densities),
      count: BigInt(total),
      bucketCount: filled.length,
      corrections,
      dequantize,
    });
  });
  return promise;
}

module.exports = { estimateDensity };
