// monitorEventLoopDelay.

const { validateBoolean, validateInteger, validateObject } = require('internal/validators');
const { Buckets } = require('node/perf_hooks/buckets');
const { Layout, MAX_VALUE } = require('node/perf_hooks/layout');
const { Histogram, previousTimes, recordInterval, wrapBuckets } = require('node/perf_hooks/histogram');
const { now } = require('node/perf_hooks/clock');
const { createCodedError } = require('internal/errors');
const { timing } = internalBinding('process');

/** @type {WeakMap<object, { resolution: number, samplePerIteration: boolean, timer?: Disposable }>} */
const samplers = new WeakMap();

function getSampler(histogram) {
  if (!samplers.has(histogram)) throw createCodedError('ERR_INVALID_THIS', 'ELDHistogram');
  return samplers.get(histogram);
}

/** An unreferenced immediate runs once in each iteration and does not cause one. Idle time is no delay. */
function sampleIteration(histogram, sampler) {
  recordInterval(histogram, now() - timing().at(-1));
  sampler.timer = new (require('node/timers/immediate').Immediate)(sampleIteration, [histogram, sampler]).unref();
}

class ELDHistogram extends Histogram {
  enable() {
    const sampler = getSampler(this);
    if (sampler.timer !== undefined) return false;
    previousTimes.delete(this);
    if (sampler.samplePerIteration) sampleIteration(this, sampler);
    else {
      sampler.timer = require('node/timers')
        .setInterval(() => recordInterval(this, now()), sampler.resolution)
        .unref();
    }
    return true;
  }

  disable() {
    const sampler = getSampler(this);
    const { timer } = sampler;
    timer?.[Symbol.dispose]();
    sampler.timer = undefined;
    return timer !== undefined;
  }

  [Symbol.dispose]() {
    this.disable();
  }
}

/** @param {ConstructorParameters<typeof Layout>[0] & { resolution?: number, samplePerIteration?: boolean }} [options] */
function monitorEventLoopDelay(options = {}) {
  validateObject(options, 'options');
  const { samplePerIteration = false, resolution = 10, highest = MAX_VALUE, figures } = options;
  validateBoolean(samplePerIteration, 'options.samplePerIteration');
  validateInteger(resolution, 'options.resolution', 1);
  const { lowest = samplePerIteration ? 1 : 1000 } = options;
  const histogram = wrapBuckets(ELDHistogram, new Buckets(new Layout({ lowest, highest, figures })));
  samplers.set(histogram, { resolution: Math.min(resolution, 2 ** 31 - 1), samplePerIteration });
  return histogram;
}

module.exports = { monitorEventLoopDelay };
