// Web streams as Node streams.

const { createCodedError } = require('internal/errors');
const { validateBoolean, validateObject } = require('internal/validators');
const { destroy } = require('node/stream/destroy');
const { isWebReadable, isWebWritable } = require('node/stream/status');

// Callbacks wait for a tick, so that what they throw is an uncaught exception and not a rejection.
function callBack(promise, callback) {
  promise.then(
    () => process.nextTick(callback),
    (error) => process.nextTick(callback, error),
  );
}

// Each of these ties one side of `stream` to a web stream, and returns what lets go of it.

function readFrom(source, stream) {
  const reader = source.getReader();
  let isClosed = false;
  const failed = (error) => {
    isClosed = true;
    destroy(stream, error);
  };
  const received = ({ value, done }) => {
    isClosed ||= done;
    stream.push(done ? null : value);
  };
  reader.closed.then(undefined, failed);
  stream._read = () => void reader.read().then(received, failed);
  return (error) => isClosed || reader.cancel(error);
}

function writeTo(sink, stream) {
  const writer = sink.getWriter();
  let isClosed = false;
  writer.closed.then(
    () => {
      isClosed = true;
      if (!stream.writableEnded) destroy(stream, createCodedError('ERR_STREAM_PREMATURE_CLOSE'));
    },
    (error) => {
      isClosed = true;
      destroy(stream, error);
    },
  );
  stream._write = (chunk, _encoding, callback) =>
    callBack(
      writer.ready.then(() => writer.write(chunk)),
      callback,
    );
  stream._final = (callback) => {
    if (isClosed) return callback();
    isClosed = true;
    callBack(writer.close(), callback);
  };
  return (error) => isClosed || (error ? writer.abort(error) : writer.close());
}

function adapt(Class, options, source, sink) {
  validateObject(options, 'options');
  const { highWaterMark, encoding, objectMode = false, decodeStrings = true, allowHalfOpen = false, signal } = options;
  validateBoolean(objectMode, 'options.objectMode');
  validateBoolean(decodeStrings, 'options.decodeStrings');
  if (encoding !== undefined && !require('node/buffer').Buffer.isEncoding(encoding)) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.encoding', encoding);
  }
  const stream = new Class({ highWaterMark, encoding, objectMode, decodeStrings, allowHalfOpen });
  const releases = [source && readFrom(source, stream), sink && writeTo(sink, stream)];
  stream._destroy = (error, callback) =>
    callBack(Promise.all(releases.map((release) => release?.(error))), (failure) => callback(error || failure));
  return signal ? require('node/stream/destroy').addAbortSignal(signal, stream) : stream;
}

function checkKind(stream, name, isRight, kind) {
  if (!isRight(stream)) throw createCodedError('ERR_INVALID_ARG_TYPE', name, kind, stream);
}

/** @type {(source: any, options?: object) => any} */
function readable(source, options = {}) {
  checkKind(source, 'readableStream', isWebReadable, 'ReadableStream');
  return adapt(require('node/stream/readable'), options, source, null);
}

/** @type {(sink: any, options?: object) => any} */
function writable(sink, options = {}) {
  checkKind(sink, 'writableStream', isWebWritable, 'WritableStream');
  return adapt(require('node/stream/writable'), options, null, sink);
}

/** @type {(pair: any, options?: object) => any} */
function duplex(pair, options = {}) {
  validateObject(pair, 'pair');
  checkKind(pair.readable, 'pair.readable', isWebReadable, 'ReadableStream');
  checkKind(pair.writable, 'pair.writable', isWebWritable, 'WritableStream');
  return adapt(require('node/stream/duplex'), options, pair.readable, pair.writable);
}

module.exports = { readable, writable, duplex };
