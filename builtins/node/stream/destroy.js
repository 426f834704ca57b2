// Destroying a stream of any kind from outside.

const { createCodedError, AbortError, createAbortError } = require('internal/errors');
const status = require('node/stream/status');

/**
 * @param {any} stream
 * @param {unknown} [error] an AbortError by default, if the stream has not run to its end
 */
function destroy(stream, error) {
  if (!stream || status.isDestroyed(stream)) return;
  if (!error && (status.isReadable(stream) || status.isWritable(stream))) error = new AbortError();

  if (status.isServerRequest(stream)) {
    // The connection stays, so that a response can still be sent.
    stream.socket = null;
    stream.destroy(error);
  } else if (status.isClientRequest(stream)) {
    stream.abort();
  } else if (status.isClientRequest(stream.req)) {
    stream.req.abort();
  } else if (typeof stream.destroy === 'function') {
    stream.destroy(error);
  } else if (typeof stream.close === 'function') {
    stream.close();
  } else {
    process.nextTick(() => {
      if (error) stream.emit('error', error);
      process.nextTick(() => stream.emit('close'));
    });
  }
  if (!stream.destroyed) stream[Symbol.for('nodejs.stream.destroyed')] = true;
}

/**
 * Fails `stream` when `signal` aborts.
 * @param {any} signal
 * @param {any} stream
 */
function addAbortSignal(signal, stream) {
  if (typeof signal !== 'object' || signal === null || !('aborted' in signal)) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'signal', 'AbortSignal', signal);
  }
  const isNode = status.isNodeStream(stream);
  if (!isNode && !status.isWebStream(stream)) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  const method = isNode ? 'destroy' : Symbol.for('nodejs.webstream.controllerErrorFunction');
  const abort = () => stream[method](createAbortError(signal));
  if (signal.aborted) abort();
  else require('node/stream/finished').finished(stream, require('internal/on_abort').onAbort(signal, abort));
  return stream;
}

module.exports = { destroy, addAbortSignal };
