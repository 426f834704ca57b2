// `stream.finished`: one callback when a stream of any kind has ended, failed or closed early.

const { createCodedError, createAbortError } = require('internal/errors');
const { validateAbortSignal, validateFunction, validateObject } = require('internal/validators');
const context = require('internal/async_context');
const { Listeners } = require('node/stream/listeners');
const status = require('node/stream/status');

const { hasReadableSide, hasWritableSide, hasEnded, hasFinished } = status;

/** Whether the stream closes by itself when it is done, in which case that is the event to wait for. */
function closesItself(stream) {
  const state = stream._writableState || stream._readableState;
  if (!state) return status.isServerResponse(stream);
  return !!state.autoDestroy && !!state.emitClose && state.closed === false;
}

function isClosed(stream) {
  if (typeof stream.closed === 'boolean') return stream.closed;
  const { _readableState: input, _writableState: output } = stream;
  return !!(input || output ? input?.closed || output?.closed : status.isOutgoingMessage(stream) && stream._closed);
}

/**
 * Watches a Node stream, and calls `report` one or more times. If the outcome is already known, or `options.signal`
 * is aborted, it returns the arguments for `report` instead.
 */
function watch(stream, options, listeners, report) {
  const { _readableState: input, _writableState: output } = stream;
  const canRead = hasReadableSide(stream);
  const canWrite = hasWritableSide(stream);
  const reads = options.readable ?? canRead;
  const writes = options.writable ?? canWrite;
  const awaitsClose = closesItself(stream) && reads === canRead && writes === canWrite;
  let ended = hasEnded(stream, true);
  let finished = hasFinished(stream);

  // A stream that was marked as destroyed by hand will never close.
  const closeIsComing = () => awaitsClose && !stream.destroyed;

  function onFinish() {
    finished = true;
    if (closeIsComing() && (reads || !stream.readable)) return;
    if (ended || !reads) report();
  }

  function onEnd() {
    ended = true;
    if (closeIsComing() && (writes || !stream.writable)) return;
    if (finished || !writes) report();
  }

  const getErrors = () => [output?.errored || input?.errored].filter(isError);

  function getOutcomeOfClose() {
    const errors = getErrors();
    if (errors.length > 0) return errors;
    const cutRead = reads && !ended && canRead && stream.pause && stream.resume && !hasEnded(stream, true);
    const cutWrite = writes && !finished && !hasFinished(stream);
    return cutRead || cutWrite ? [createCodedError('ERR_STREAM_PREMATURE_CLOSE')] : [];
  }
  const onClose = () => report(...getOutcomeOfClose());

  function isOver() {
    if (output?.errorEmitted || input?.errorEmitted) return !awaitsClose;
    const readable = status.isReadable(stream);
    const writable = status.isWritable(stream);
    const writingIsOver = (finished || writable === false) && !output?.pendingcb;
    if (!reads && (!awaitsClose || readable) && writingIsOver) return true;
    if (!writes && (!awaitsClose || writable) && (ended || readable === false)) return true;
    return input && stream.req && stream.aborted;
  }

  const outcome = isClosed(stream) ? getOutcomeOfClose() : isOver() && getErrors();
  if (outcome) {
    if (options.error !== false) listeners.add(stream, 'error', () => {});
    return outcome;
  }
  if (options.signal?.aborted) return [createAbortError(options.signal)];

  if (status.isClientRequest(stream)) {
    const watchRequest = () => listeners.add(stream.req, 'finish', onFinish);
    listeners.add(stream, 'complete', onFinish);
    if (!awaitsClose) listeners.add(stream, 'abort', onClose);
    if (stream.req) watchRequest();
    else listeners.add(stream, 'request', watchRequest);
  } else if (writes && !output) {
    const onLegacyEnd = () => stream.writable || onFinish();
    listeners.add(stream, 'end', onLegacyEnd);
    listeners.add(stream, 'close', onLegacyEnd);
  }
  if (!awaitsClose && typeof stream.aborted === 'boolean') listeners.add(stream, 'aborted', onClose);
  listeners.add(stream, 'end', onEnd);
  listeners.add(stream, 'finish', onFinish);
  if (options.error !== false) listeners.add(stream, 'error', report);
  listeners.add(stream, 'close', onClose);
}

const isError = (value) => !!value && typeof value !== 'boolean';

/**
 * @param {any} stream
 * @param {any} [options]
 * @param {(error?: any) => void} [callback]
 * @returns {() => void} removes the listeners, and calls the callback off
 */
function finished(stream, options, callback) {
  if (arguments.length === 2) {
    callback = options;
    options = null;
  }
  if (options != null) validateObject(options, 'options');
  validateFunction(callback, 'callback');
  const signal = options?.signal;
  validateAbortSignal(signal, 'options.signal');

  const listeners = new Listeners();
  const origin = context.current();
  let stopWatchingSignal;
  function report(...args) {
    const notify = callback;
    if (notify === null) return;
    callback = null;
    stopWatchingSignal?.();
    const outer = context.enter(origin);
    try {
      notify.apply(stream, args);
    } finally {
      context.enter(outer);
    }
  }

  let outcome;
  if (status.isNodeStream(stream)) {
    outcome = watch(stream, options ?? {}, listeners, report);
    if (outcome) process.nextTick(report, ...outcome);
  } else if (status.isWebReadable(stream) || status.isWebWritable(stream)) {
    const later = (...args) => process.nextTick(report, ...args);
    stream[Symbol.for('nodejs.webstream.isClosedPromise')].promise.then(later, later);
  } else {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }

  if (signal && !outcome) {
    const abort = () => {
      if (callback !== null) listeners.removeAll();
      report(createAbortError(signal));
    };
    if (signal.aborted) process.nextTick(abort);
    else stopWatchingSignal = require('internal/on_abort').onAbort(signal, abort);
  }
  return () => {
    callback = null;
    stopWatchingSignal?.();
    listeners.removeAll();
  };
}

Object.defineProperty(finished, Symbol.for('nodejs.util.promisify.custom'), {
  enumerable: true,
  get: () => require('node/stream/promises').finished,
});

module.exports = { finished };
