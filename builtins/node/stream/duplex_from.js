// `Duplex.from`: a Duplex for nearly anything that gives or takes data.

const Duplex = require('node/stream/duplex');
const { createCodedError, throwIfAborted } = require('internal/errors');
const { bridge } = require('node/stream/bridge');
const { destroy } = require('node/stream/destroy');
const { finished } = require('node/stream/finished');
const { from } = require('node/stream/from');
const status = require('node/stream/status');

const { hasReadableSide, hasWritableSide } = status;

const KINDS = [
  'Blob',
  'ReadableStream',
  'WritableStream',
  'Stream',
  'Iterable',
  'AsyncIterable',
  'Function',
  '{ readable, writable } pair',
  'Promise',
];

function fromSides(source, sink) {
  if (source && typeof source.read !== 'function') source = require('node/stream/from').adopt(source);
  const sides = [source, sink].filter(Boolean);
  const { duplex, settle } = bridge({
    sink: status.isWritable(sink) ? sink : null,
    source: status.isReadable(source) ? source : null,
    whenFlushed: (flushed) => sink.on('finish', flushed),
    tearDown(error) {
      for (const side of sides) destroy(side, error);
    },
  });
  for (const side of sides) {
    finished(side, (error) => {
      if (error) for (const other of sides) destroy(other, error);
      settle(error);
    });
  }
  return duplex;
}

/** Stream options that pass each write to a function as it iterates. */
function callWithWrites(body) {
  const controller = new (require('web/abort').AbortController)();
  const { signal } = controller;
  let next = Promise.withResolvers();
  async function* writes() {
    for (;;) {
      const { chunk, isEnd, callback } = await next.promise;
      next = Promise.withResolvers();
      if (callback) process.nextTick(callback);
      if (isEnd) return;
      throwIfAborted(signal);
      yield chunk;
    }
  }
  const options = {
    objectMode: true,
    write: (chunk, _encoding, callback) => next.resolve({ chunk, callback }),
    final: (callback) => next.resolve({ isEnd: true, callback }),
    destroy(error, callback) {
      controller.abort(error ?? undefined);
      next.resolve({ isEnd: !error });
      callback(error);
    },
  };
  return { result: body(writes(), { signal }), options };
}

function fromFunction(body, name) {
  const { result, options } = callWithWrites(body);
  if (hasReadableSide(result) && hasWritableSide(result)) return result;
  if (status.isIterable(result)) return from(Duplex, result, options);
  const then = result?.then;
  if (typeof then !== 'function') {
    throw createCodedError('ERR_INVALID_RETURN_VALUE', 'Iterable, AsyncIterable or AsyncFunction', name, result);
  }
  const checkResult = (value) => {
    if (value != null) throw createCodedError('ERR_INVALID_RETURN_VALUE', 'nully', 'body', value);
  };
  const outcome = Promise.resolve(then.call(result, checkResult, (error) => destroy(duplex, error)));
  outcome.catch(() => {}); // `final` reports it
  const conclude = (callback) =>
    outcome.then(
      () => process.nextTick(callback, null),
      (error) => process.nextTick(callback, error),
    );
  const duplex = new Duplex({
    ...options,
    readable: false,
    final: (callback) => options.final(() => conclude(callback)),
  });
  return duplex;
}

function fromPromise(promise) {
  /** @type {any} */
  const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
  promise.then(
    (value) => {
      if (value != null) duplex.push(value);
      duplex.push(null);
    },
    (error) => destroy(duplex, error),
  );
  return duplex;
}

/**
 * @param {any} body
 * @param {string} name what errors call it
 */
function duplexFrom(body, name) {
  if (status.isNodeStream(body)) {
    if (body._readableState && hasReadableSide(body) && typeof body.write === 'function') return body;
    if (hasReadableSide(body)) return fromSides(body, null);
    return fromSides(null, hasWritableSide(body) ? body : null);
  }
  if (status.isWebReadable(body)) return fromSides(require('node/stream/from_web').readable(body), null);
  if (status.isWebWritable(body)) return fromSides(null, require('node/stream/from_web').writable(body));
  if (typeof body === 'function') return fromFunction(body, name);
  if (typeof body?.arrayBuffer === 'function' && body instanceof require('web/blob').Blob) {
    return fromPromise(body.arrayBuffer());
  }
  if (status.isIterable(body)) return from(Duplex, body, { writable: false });
  if (status.isWebReadable(body?.readable) && status.isWebWritable(body.writable)) return Duplex.fromWeb(body);
  if (typeof body?.readable === 'object' || typeof body?.writable === 'object') {
    const side = (stream, isReady) => stream && (isReady(stream) ? stream : duplexFrom(stream, name));
    return fromSides(side(body.readable, hasReadableSide), side(body.writable, hasWritableSide));
  }
  if (typeof body?.then === 'function') return fromPromise(body);
  throw createCodedError('ERR_INVALID_ARG_TYPE', name, KINDS, body);
}

module.exports = { duplexFrom };
