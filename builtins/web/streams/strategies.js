const { createCodedError } = require('internal/errors');
const { throwInvalidThis, checkDictionary, expose } = require('web/streams/common');

function defineStrategy(name, size) {
  const kMark = Symbol('kHighWaterMark');
  const markOf = (strategy) => strategy?.[kMark] ?? throwInvalidThis(name);
  class Strategy {
    constructor(init) {
      checkDictionary(init, 'init', false);
      const { highWaterMark } = init;
      if (highWaterMark === undefined) throw createCodedError('ERR_MISSING_OPTION', 'init.highWaterMark');
      this[kMark] = +highWaterMark;
    }

    get highWaterMark() {
      return markOf(this);
    }

    get size() {
      markOf(this);
      return size;
    }
  }
  Object.defineProperty(Strategy, 'name', { value: name });
  Object.defineProperty(size, 'name', { value: 'size' });
  expose(Strategy, (strategy) => ({ highWaterMark: markOf(strategy) }));
  return Strategy;
}

exports.ByteLengthQueuingStrategy = defineStrategy('ByteLengthQueuingStrategy', (chunk) => chunk.byteLength);
exports.CountQueuingStrategy = defineStrategy('CountQueuingStrategy', () => 1);
