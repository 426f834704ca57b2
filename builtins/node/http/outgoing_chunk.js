// The chunked coding of an OutgoingMessage. The writes that are made while it is corked share one chunk.

const { utf8Length } = internalBinding('buffer');
const { Buffer } = require('node/buffer');
const { createCodedError } = require('internal/errors');
const { ASCII_HEAD } = require('node/http/flags');

/** Up to this length, joining a string to its framing is cheaper than writing the pieces. */
const JOIN_LIMIT = 16384;

/** @type {(encoding?: string | null) => boolean} */
const isUtf8 = (encoding) => !encoding || encoding === 'utf8' || encoding === 'utf-8';

const isString = (value) => typeof value === 'string';

/**
 * Adds `data` to the next chunk of `message`.
 * @type {(message: any, data: string | Uint8Array, encoding?: string, callback?: Function) => void}
 */
function appendToChunk(message, data, encoding, callback) {
  const pending = (message._pendingChunk ??= { parts: [], callbacks: [], length: 0 });
  const part = typeof data === 'string' && !isUtf8(encoding) ? Buffer.from(data, encoding) : data;
  pending.length += typeof part === 'string' ? utf8Length(part) : part.length;
  pending.parts.push(part);
  if (typeof callback === 'function') pending.callbacks.push(callback);
}

/** @type {(message: any) => boolean} Sends the pending chunk, and returns whether more may be written. */
function sendChunk(message) {
  const { parts, callbacks, length } = message._pendingChunk;
  message._pendingChunk = null;
  const callAll = callbacks.length === 0 ? undefined : (error) => callbacks.forEach((callback) => callback(error));
  if (message.destroyed || message.socket?.destroyed) {
    const error = message.errored ?? message.socket?.errored;
    if (callAll) process.nextTick(callAll, error ?? createCodedError('ERR_STREAM_DESTROYED', 'write'));
    return false;
  }
  // A chunk of no bytes would end the body.
  if (length === 0) return message._send('', 'latin1', callAll);
  const sizeLine = `${length.toString(16)}\r\n`;
  if (length <= JOIN_LIMIT && (message._headerSent || message._headFlags & ASCII_HEAD) && parts.every(isString)) {
    const text = parts.join('');
    // The length differs if a surrogate pair spans two parts.
    if (utf8Length(text) === length) return message._send(`${sizeLine}${text}\r\n`, null, callAll);
  }
  message._send(sizeLine, 'latin1');
  for (const part of parts) message._send(part);
  return message._send('\r\n', 'latin1', callAll);
}

/** @type {(message: any) => number} The bytes of the pending chunk, with the head if that goes before it. */
function getPendingLength(message) {
  const length = message._pendingChunk.length;
  const headLength = message._headerSent ? 0 : message._header.length;
  return headLength + (length === 0 ? 0 : length.toString(16).length + length + 4);
}

module.exports = { JOIN_LIMIT, isUtf8, appendToChunk, sendChunk, getPendingLength };
