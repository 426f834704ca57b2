// What kind of stream a value is, and how far along. Packages bring their own stream classes, of every age, so these
// go by shape. Null means that there is no telling.

const kDestroyed = Symbol.for('nodejs.stream.destroyed');
const kDisturbed = Symbol.for('nodejs.stream.disturbed');
const kErrored = Symbol.for('nodejs.stream.errored');
const kReadable = Symbol.for('nodejs.stream.readable');
const kWritable = Symbol.for('nodejs.stream.writable');

/** @typedef {(value: any) => boolean} Test */
/** @typedef {(stream: any) => boolean | null} Question */

const has = (value, one, other) => typeof value?.[one] === 'function' && typeof value[other] === 'function';

/** @type {Test} */
const isNodeStream = (value) =>
  !!(value?._readableState || value?._writableState) || has(value, 'on', 'write') || has(value, 'on', 'pipe');

/** @type {Test} */
function hasReadableSide(value) {
  if (!has(value, 'on', 'pipe')) return false;
  // A Writable has a `pipe` too, which fails.
  return !value._writableState || (!!value._readableState && value._readableState.readable !== false);
}

/** @type {Test} */
const hasWritableSide = (value) =>
  has(value, 'on', 'write') && !(value._readableState && value._writableState?.writable === false);

/** @type {Test} */
const isWebReadable = (value) => has(value, 'getReader', 'pipeThrough') && !isNodeStream(value);
/** @type {Test} */
const isWebWritable = (value) => has(value, 'getWriter', 'abort') && !isNodeStream(value);
/** @type {Test} */
const isWebPair = (value) =>
  typeof value?.readable === 'object' && typeof value.writable === 'object' && !isNodeStream(value);
/** @type {Test} */
const isWebStream = (value) => isWebReadable(value) || isWebWritable(value) || isWebPair(value);

/** @type {Test} */
const isAsyncIterable = (value) => typeof value?.[Symbol.asyncIterator] === 'function';
/** @type {Test} */
const isIterable = (value) => isAsyncIterable(value) || typeof value?.[Symbol.iterator] === 'function';

/** @type {Test} */
const isClientRequest = (value) => !!value?.setHeader && typeof value.abort === 'function';
/** @type {Test} */
const isOutgoingMessage = (value) => has(value, 'setHeader', '_implicitHeader') && !value._writableState;
/** @type {Test} */
const isServerResponse = (value) => isOutgoingMessage(value) && !isClientRequest(value);
/** @type {Test} */
const isServerRequest = (value) =>
  typeof value.httpVersion === 'string' && !!value.method && !value.stream && !value.req;

/** @type {Question} */
function isDestroyed(stream) {
  if (!isNodeStream(stream)) return null;
  return !!(stream.destroyed || stream[kDestroyed] || (stream._writableState || stream._readableState)?.destroyed);
}

/** @type {(stream: any, orDrained?: boolean) => boolean | null} Whether 'end' has come, or only has to be emitted. */
function hasEnded(stream, orDrained = false) {
  if (!hasReadableSide(stream)) return null;
  const state = stream._readableState;
  if (state?.errored) return false;
  if (typeof state?.endEmitted !== 'boolean') return null;
  return state.endEmitted || (orDrained && state.ended === true && state.length === 0);
}

/** @type {Question} Whether 'finish' has come, or the stream has ended and written everything. */
function hasFinished(stream) {
  if (!hasWritableSide(stream)) return null;
  if (stream.writableFinished === true) return true;
  const state = stream._writableState;
  if (state?.errored) return false;
  if (typeof state?.finished !== 'boolean') return null;
  return state.finished || (state.ended === true && state.length === 0);
}

/** @type {Question} */
function isReadable(stream) {
  if (stream?.[kReadable] != null) return stream[kReadable];
  if (typeof stream?.readable !== 'boolean') return null;
  return stream.readable && hasReadableSide(stream) && !isDestroyed(stream) && !hasEnded(stream);
}

/** @type {Question} */
function isWritable(stream) {
  if (stream?.[kWritable] != null) return stream[kWritable];
  if (typeof stream?.writable !== 'boolean') return null;
  const isEnded = stream.writableEnded === true || (stream._writableState?.ended && !stream._writableState.errored);
  return stream.writable && hasWritableSide(stream) && !isDestroyed(stream) && !isEnded;
}

/** @type {Test} */
const isDisturbed = (stream) => !!(stream?.[kDisturbed] ?? (stream?.readableDidRead || stream?.readableAborted));

/** @type {Test} */
function isErrored(stream) {
  const state = stream?._readableState ?? stream?._writableState;
  return !!(stream?.[kErrored] ?? state?.errorEmitted ?? state?.errored);
}

module.exports = {
  isNodeStream,
  hasReadableSide,
  hasWritableSide,
  isWebReadable,
  isWebWritable,
  isWebPair,
  isWebStream,
  isAsyncIterable,
  isIterable,
  isClientRequest,
  isOutgoingMessage,
  isServerResponse,
  isServerRequest,
  isDestroyed,
  hasEnded,
  hasFinished,
  isReadable,
  isWritable,
  isDisturbed,
  isErrored,
};
