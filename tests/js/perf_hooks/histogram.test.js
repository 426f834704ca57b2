const assert = require('node:assert/strict');
const { createHistogram, createSlidingWindowHistogram, importHistogram } = require('node:perf_hooks');
const { setTimeout: sleep } = require('node:timers/promises');
const { test } = require('../harness');

function createFilled(values, options) {
  const histogram = createHistogram(options);
  for (const value of values) histogram.record(value);
  return histogram;
}

function assertClose(actual, expected) {
  assert.equal(actual.length, expected.length);
  for (const [index, value] of expected.entries())
    assert.ok(Math.abs(actual[index] - value) <= 1e-8 * Math.abs(value), `${actual[index]} is not close to ${value}`);
}

const FIRST = [1, 2, 2, 5, 9, 100, 5000, 70000];
const SECOND = [2, 3, 5, 5, 8, 13, 6000];
const EWMA_OPTIONS = { halfLife: 3, threshold: 15, lowest: 2, highest: 1000, figures: 2 };

test('zero is a sample, and a value next to a power of two stays in its bucket', () => {
  assert.equal(createFilled([0, 0n, 3]).countAt(0), 2);
  const histogram = createFilled([2n ** 62n - 1n], { highest: 2n ** 63n - 1n });
  assert.equal(histogram.maxBigInt, 2n ** 62n - 1n);
  assert.equal(createFilled([2 ** 53 - 1]).max, 2 ** 53 - 1);
  for (const value of [-1, -1n, 2n ** 63n, 1.5])
    assert.throws(() => histogram.record(value), { code: 'ERR_OUT_OF_RANGE' });
});

test('the distribution can be queried and regrouped', () => {
  const histogram = createFilled(FIRST);
  assert.deepEqual([histogram.cdf(4), histogram.ccdf(5), histogram.cdf(-1), histogram.countAt(2)], [0.375, 0.5, 0, 2]);
  assertClose([histogram.skewness, histogram.kurtosis], [2.245716781117788, 3.084291268466398]);
  assert.equal([...histogram.percentilesAt([90, 50])].join(' '), '50,5 90,5003');
  assert.equal([...histogram.linearBuckets(20000)].join(' '), '20000,7 40000,0 60000,0 80000,1');
  assert.equal([...histogram.logBuckets(2, 10)].join(' '), '2,3 20,2 200,1 2000,0 20000,1 199936,1');
  assert.throws(() => histogram.logBuckets(1, 1), { code: 'ERR_OUT_OF_RANGE' });
});

test('confidence intervals follow the t and binomial distributions', () => {
  assertClose(Object.values(createFilled(FIRST).meanCI()), [9388.125, -11133.21538422061, 29909.46538422061]);
  assert.deepEqual(Object.values(createFilled([7]).meanCI()), [7, Number.NaN, Number.NaN]);
  const uniform = createFilled(Array.from({ length: 100 }, (_, index) => index + 1));
  assert.deepEqual({ ...uniform.percentileCI(50) }, { value: 50, lower: 40, upper: 61 });
  assert.deepEqual({ ...uniform.percentileCI(90, { confidence: 0.5 }) }, { value: 90, lower: 88, upper: 93 });
  assert.throws(() => uniform.meanCI({ confidence: 1 }), { code: 'ERR_OUT_OF_RANGE' });
});

test('two histograms can be compared', () => {
  const [first, second, constant] = [FIRST, SECOND, [4, 4, 4]].map((values) => createFilled(values));
  const { tStatistic, degreesOfFreedom, pValue, confidenceInterval } = first.welchTest(second);
  assertClose([tStatistic, degreesOfFreedom, pValue], [0.9776284383632448, 7.13625999455208, 0.36022856078320487]);
  assertClose(Object.values(confidenceInterval), [-12015.952208020744, 29067.059350877884]);
  assertClose(Object.values(constant.mannWhitneyTest(second)), [6, -1.0415476122441205, 0.29762146789111604]);
  assertClose(
    [first.cohensD(second), constant.cliffsD(second), constant.ksTest(second)],
    [0.4716022548655121, -3 / 7, 5 / 7],
  );
  assert.equal(createHistogram().welchTest(second).pValue, 1);
  assert.throws(() => first.ksTest({}), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('halfLife enables the moving averages, and reset clears them', () => {
  const histogram = createFilled([10, 20, 300, 5, 5000], EWMA_OPTIONS);
  const { ewmaMean, ewmaStddev } = histogram;
  assertClose(
    [ewmaMean, ewmaStddev, histogram.burnRate(0.9)],
    [57.75270818002717, 107.27705480670915, 2.937005259840997],
  );
  histogram.reset();
  histogram.record(40);
  assert.deepEqual(
    [histogram.ewmaMean, histogram.ewmaErrorRate, histogram.exceeds, histogram.resetCount],
    [40, 1, 0, 1],
  );
});

test('recordCorrected adds the omitted samples', () => {
  const histogram = createHistogram();
  histogram.recordCorrected(30000, 7);
  const expected = createFilled(Array.from({ length: 4285 }, (_, index) => 30000 - 7 * index));
  assert.deepEqual(histogram.toJSON(), expected.toJSON());
  assert.throws(() => histogram.recordCorrected(5n, 1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a snapshot is independent, and diff needs one from after the last removal', () => {
  const histogram = createFilled([1, 2], { highest: 100 });
  const snapshot = histogram.snapshot();
  histogram.add(createFilled([2, 9, 101], { highest: 100 }));
  const { count, min, max, exceeds } = histogram.diff(snapshot);
  assert.deepEqual([snapshot.count, snapshot.record, count, min, max, exceeds], [2, undefined, 2, 2, 9, 1]);
  assert.throws(() => snapshot.diff(histogram), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => histogram.diff(createHistogram()), { code: 'ERR_INVALID_ARG_VALUE' });
  histogram.subtract(createFilled([1, 1, 2], { highest: 100 }));
  assert.deepEqual([histogram.count, histogram.min], [2, 2]);
  assert.throws(() => histogram.diff(snapshot), { code: 'ERR_INVALID_STATE' });
});

test('qrde estimates quantiles and densities', async () => {
  const result = await createFilled(FIRST).qrde({ bins: 4 });
  assertClose(result.quantiles, [1, 7.576247306783074, 569.8188406290403, 15479.060504117437, 69984]);
  assert.deepEqual([result.count, result.bucketCount, result.dequantize], [8n, 7, 'hdr']);
  const spread = await createFilled([4, 4, 8, 8]).qrde({ probabilities: [0, 0.25, 1], dequantize: 'all' });
  assertClose(spread.densities, [0.25 / 0.563423840625851, 0.75 / 3.436576159374149]);
  assert.equal((await createHistogram().qrde()).quantiles.length, 0);
  assert.throws(() => createHistogram().qrde({ probabilities: [0, 0.5] }), { code: 'ERR_INVALID_ARG_VALUE' });
});

// Exported by Node.js 26: the samples 10, 20, 300 and 4, with EWMA_OPTIONS.
const EXPORTED =
  'ac00020102021903e80302040405040619012d070008fb3ff0000000000000091901800a88020103010501188c010ba500fb3fca68056b0a470c' +
  '01fb404ce058bddc52fe02fb40c67a2ee9142eca03fb3fd2cbfd4a7adc78040f';

test("export and importHistogram use Node's format", () => {
  const histogram = importHistogram(Uint8Array.fromHex(EXPORTED));
  assert.deepEqual([histogram.count, histogram.min, histogram.max, histogram.ewmaMean], [4, 4, 301, 57.75270818002717]);
  assert.equal(histogram.export().toHex(), EXPORTED);
  assert.equal(importHistogram(createHistogram().export()).count, 0);
});

test('importHistogram ignores unknown keys in version 2 only, and rejects damaged data', () => {
  const withUnknownKey = `ad${EXPORTED.slice(2)}186382616101`;
  assert.equal(importHistogram(Uint8Array.fromHex(withUnknownKey)).count, 4);
  const invalid = [
    withUnknownKey.replace('0002', '0001'),
    EXPORTED.replace('0002', '0003'),
    EXPORTED.replace('0404', '0405'),
  ];
  for (let length = 0; length < EXPORTED.length; length += 2) invalid.push(EXPORTED.slice(0, length));
  for (const hex of invalid)
    assert.throws(() => importHistogram(Uint8Array.fromHex(hex)), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a sliding window drops its oldest chunk', async () => {
  const byCount = createSlidingWindowHistogram({ chunks: 2, recordsPerChunk: 2, highest: 100 });
  for (const value of [1, 2, 3, 4, 1000]) byCount.record(value);
  const { count, min, exceeds } = byCount.snapshot();
  assert.deepEqual([count, min, exceeds], [2, 3, 1]);
  byCount.reset();
  assert.equal(byCount.snapshot().count, 0);

  const [short, long] = [1, 1e9].map((chunkDuration) => createSlidingWindowHistogram({ chunks: 2, chunkDuration }));
  for (const window of [short, long]) window.record(5);
  await sleep(10);
  assert.deepEqual([short.snapshot().count, long.snapshot().count], [0, 1]);
  assert.throws(() => createSlidingWindowHistogram({ chunks: 2 }), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('add and subtract take the histogram itself, and one of another range', () => {
  const histogram = createFilled([1, 2], { highest: 1000, figures: 2 });
  histogram.add(histogram);
  assert.equal(histogram.count, 4);
  const other = createFilled([2, 50]);
  histogram.add(other);
  assert.deepEqual([histogram.count, histogram.countAt(2), histogram.max], [6, 3, 50]);
  histogram.subtract(histogram);
  assert.equal(histogram.count, 0);
});
