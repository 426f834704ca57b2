// Node streams as web streams.

const { createCodedError, AbortError } = require('internal/errors');
const { validateObject, validateOneOf } = require('internal/validators');
const web = require('web/streams');
const { destroy } = require('node/stream/destroy');
const { finished } = require('node/stream/finished');
const { isReadable, isWritable } = require('node/stream/status');

const asAbort = (error) =>
  error?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? new AbortError(undefined, { cause: error }) : error;

/** Calls back when one side is done. Later errors stay handled, since the web stream has nowhere to put them. */
function whenDone(stream, sides, callback) {
  finished(stream, sides, (error) => callback(asAbort(error)));
}

/**
 * @param {any} stream
 * @param {{ strategy?: object, type?: string }} [options]
 */
function readable(stream, options = {}) {
  if (typeof stream?._readableState !== 'object') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'streamReadable', 'stream.Readable', stream);
  }
  validateObject(options, 'options');
  const { type } = options;
  if (type !== undefined) validateOneOf(type, 'options.type', ['bytes', undefined]);
  const { readableObjectMode: objectMode, readableHighWaterMark: highWaterMark } = stream;
  const size = objectMode || type ? undefined : (chunk) => chunk.byteLength ?? chunk.length;

  let isCancelled = false;
  const source = {
    type,
    start(controller) {
      const close = () => {
        controller.close();
        controller.byobRequest?.respond(0);
      };
      if (!isReadable(stream) && !stream.errored) return close();
      whenDone(stream, { writable: false }, (error) => {
        if (error) controller.error(error);
        else if (!isCancelled) close();
      });
      stream.pause().on('data', (chunk) => {
        if (isCancelled) return;
        // A copy, as a Buffer may share its memory with others.
        controller.enqueue((type || !objectMode) && chunk instanceof Uint8Array ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize <= 0) stream.pause();
      });
    },
    pull() {
      stream.resume();
    },
    cancel(reason) {
      isCancelled = true;
      destroy(stream, reason);
    },
  };
  return new web.ReadableStream(source, options.strategy ?? { highWaterMark, size });
}

/** @param {any} stream */
function writable(stream) {
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'streamWritable', 'stream.Writable', stream);
  }
  if (!isWritable(stream)) {
    const closed = new web.WritableStream();
    closed.close();
    return closed;
  }
  const { writableObjectMode: objectMode, writableHighWaterMark: highWaterMark } = stream;
  let drained = null;
  let closed = null;
  const sink = {
    start(controller) {
      stream.on('drain', () => drained?.resolve());
      whenDone(stream, { readable: false }, (error) => {
        if (!error && closed !== null) return closed.resolve();
        error ??= new AbortError();
        drained?.reject(error);
        closed?.reject(error);
        controller.error(error);
      });
    },
    write(chunk) {
      if (!objectMode && chunk instanceof ArrayBuffer) chunk = new Uint8Array(chunk);
      let hasRoom;
      try {
        hasRoom = stream.write(chunk);
      } catch (error) {
        destroy(stream, error);
        throw error;
      }
      if (hasRoom) return;
      drained = Promise.withResolvers();
      return drained.promise;
    },
    close() {
      if (stream.writableFinished) return;
      closed = Promise.withResolvers();
      stream.end();
      return closed.promise;
    },
    abort: (reason) => destroy(stream, reason),
  };
  const size = objectMode ? undefined : (chunk) => chunk?.byteLength ?? chunk?.length ?? 1;
  return new web.WritableStream(sink, { highWaterMark, size });
}

const warnOfTypeOption = require('internal/deprecate').deprecate(
  () => {},
  "Passing 'options.type' to Duplex.toWeb() is deprecated. To specify the ReadableStream type, use 'options.readableType'.",
  'DEP0201',
);

/**
 * @param {any} stream
 * @param {{ readableType?: string, type?: string }} [options]
 */
function duplex(stream, options = {}) {
  if (typeof stream?._writableState !== 'object' || typeof stream._readableState !== 'object') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'duplex', 'stream.Duplex', stream);
  }
  validateObject(options, 'options');
  if (options.readableType == null && options.type != null) warnOfTypeOption();
  return { writable: writable(stream), readable: readable(stream, { type: options.readableType ?? options.type }) };
}

module.exports = { readable, writable, duplex };
