const {
  validateAbortSignal,
  validateBoolean,
  validateInteger,
  validateObject,
  validateOneOf,
} = require('internal/validators');
const { createCodedError, throwIfAborted } = require('internal/errors');
const { toPath } = require('node/fs/arguments');
const { watch } = require('node/fs/watch');

/**
 * `fs.promises.watch`.
 * @param {any} path
 * @param {any} [options]
 */
module.exports = async function* watchEvents(path, options = {}) {
  path = toPath(path);
  validateObject(options, 'options');
  const { persistent = true, maxQueue = 2048, overflow = 'ignore', signal } = options;
  validateBoolean(persistent, 'options.persistent');
  validateInteger(maxQueue, 'options.maxQueue');
  validateOneOf(overflow, 'options.overflow', ['ignore', 'error']);
  validateAbortSignal(signal, 'options.signal');
  throwIfAborted(signal);

  const queue = [];
  let wake = () => {};
  let failure;
  const fail = (error) => {
    failure ??= error;
    wake();
  };
  const watcher = watch(path, options, (eventType, filename) => {
    if (queue.length < maxQueue) queue.push({ __proto__: null, eventType, filename });
    else if (overflow === 'error') fail(createCodedError('ERR_FS_WATCH_QUEUE_OVERFLOW', maxQueue));
    else process.emitWarning('fs.watch maxQueue exceeded');
    wake();
  });
  watcher.on('error', fail).on('close', () => wake());
  try {
    for (;;) {
      throwIfAborted(signal);
      if (failure) throw failure;
      if (queue.length > 0) yield queue.shift();
      else await new Promise((resolve) => (wake = () => resolve(undefined)));
    }
  } finally {
    watcher.close();
  }
};
