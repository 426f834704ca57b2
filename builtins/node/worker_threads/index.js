// node:worker_threads

const { createNativeError, throwNotSupported } = require('internal/errors');
const { defineLazyProperties } = require('internal/lazy');
const { environmentData, ...self } = /** @type {any} */ (require('node/worker_threads/self'));

/** @param {any} port a MessagePort or a BroadcastChannel */
function receiveMessageOnPort(port) {
  const { isPort, handleOf, receive } = require('web/messaging/port');
  const channel = require('web/messaging').channels.get(port);
  if (channel === undefined && !isPort(port)) {
    throw createNativeError('ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');
  }
  const received = receive(channel === undefined ? handleOf(port) : channel.handle);
  return received && { message: received.data };
}

module.exports = {
  isInternalThread: false,
  ...self,
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  receiveMessageOnPort,
  /** @type {(key: unknown) => unknown} */
  getEnvironmentData: (key) => environmentData.get(key),
  /** @type {(key: unknown, value?: unknown) => void} */
  setEnvironmentData: (key, value) =>
    void (value === undefined ? environmentData.delete(key) : environmentData.set(key, value)),
  moveMessagePortToContext() {
    throwNotSupported('worker_threads.moveMessagePortToContext()');
  },
};
defineLazyProperties(module.exports, 'node/worker_threads/worker', ['Worker']);
defineLazyProperties(module.exports, 'node/worker_threads/mail', ['postMessageToThread']);
defineLazyProperties(module.exports, 'web/locks', ['locks']);
defineLazyProperties(module.exports, 'web/messaging', ['MessageChannel', 'MessagePort', 'BroadcastChannel']);
defineLazyProperties(module.exports, 'internal/clone', [
  'markAsUntransferable',
  'isMarkedAsUntransferable',
  'markAsUncloneable',
]);
