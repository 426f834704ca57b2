// `node:stream/promises`.

/**
 * @param {...any} stages the last may be the options
 * @returns {Promise<any>}
 */
function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const { isNodeStream, isWebStream, isIterable } = require('node/stream/status');
    const last = stages.at(-1);
    const hasOptions =
      last && typeof last === 'object' && !isNodeStream(last) && !isIterable(last) && !isWebStream(last);
    const options = hasOptions ? stages.pop() : undefined;
    require('node/stream/pipeline').run(stages, (error, value) => (error ? reject(error) : resolve(value)), options);
  });
}

/**
 * @param {any} stream
 * @param {any} [options]
 * @returns {Promise<void>}
 */
function finished(stream, options) {
  if (options?.cleanup) require('internal/validators').validateBoolean(options.cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const stopWatching = require('node/stream/finished').finished(stream, options, (error) => {
      if (options?.cleanup) stopWatching();
      if (error) reject(error);
      else resolve();
    });
  });
}

module.exports = { finished, pipeline };
