const { createCodedError, createCodedErrorAs } = require('internal/errors');
const common = require('web/streams/common');
const { WritableCore, WriteLock } = require('web/streams/writable_core');

const { INTERNAL, invalidState, throwInvalidThis, rejectThis, checkDictionary, methodOf, readStrategy, expose } =
  common;

const kStream = Symbol('kWritable');
const kWriter = Symbol('kWriter');
const kController = Symbol('kController');
const WRITER = 'WritableStreamDefaultWriter';

const coreOf = (stream) => stream?.[kStream] ?? throwInvalidThis('WritableStream');

function createCore(sink, strategy) {
  checkDictionary(sink, 'sink', false);
  const limits = readStrategy(strategy, 1);
  const [abort, close, start, write] = ['abort', 'close', 'start', 'write'].map((key) => methodOf(sink, key, 'sink'));
  if (sink.type !== undefined) throw createCodedErrorAs(RangeError, 'ERR_INVALID_ARG_VALUE', 'type', sink.type);
  const core = new WritableCore({ write, close, abort, receiver: sink }, limits);
  core.controller = new WritableStreamDefaultController(INTERNAL, core);
  return core.start(start?.call(sink, core.controller));
}

function whileUnlocked(stream, action) {
  const core = stream?.[kStream];
  if (core === undefined) return rejectThis('WritableStream');
  return core.lock === null ? action(core) : Promise.reject(invalidState('WritableStream is locked'));
}

class WritableStream {
  /**
   * @param {any} [sink]
   * @param {any} [strategy]
   */
  constructor(sink = {}, strategy = undefined) {
    /** @type {any} */ (this)[kStream] = sink === INTERNAL ? strategy : createCore(sink, strategy);
  }

  get locked() {
    return coreOf(this).lock !== null;
  }

  abort(reason = undefined) {
    return whileUnlocked(this, (core) => core.abort(reason));
  }

  close() {
    return whileUnlocked(this, (core) => core.close());
  }

  getWriter() {
    coreOf(this);
    return new WritableStreamDefaultWriter(this);
  }

  // What `node:stream`, and its copy on npm, ask of a web stream.

  get [Symbol.for('nodejs.stream.errored')]() {
    return this[kStream]?.state === 'errored';
  }
  get [Symbol.for('nodejs.stream.writable')]() {
    return this[kStream]?.state === 'writable';
  }
  get [Symbol.for('nodejs.webstream.isClosedPromise')]() {
    const core = this[kStream];
    return core && (core.end ??= core.watch());
  }
  [Symbol.for('nodejs.webstream.controllerErrorFunction')](error) {
    this[kStream].fail(error);
  }
}
expose(WritableStream, (stream) => ({ locked: coreOf(stream).lock !== null, state: coreOf(stream).state }));

/** @type {(core: any) => any} Makes the public stream for a core that has been started. */
const wrap = (core) => new WritableStream(INTERNAL, core);

/** @type {(stream: any, name: string) => any} */
function coreOfArgument(stream, name) {
  if (stream?.[kStream] === undefined) throw createCodedError('ERR_INVALID_ARG_TYPE', name, 'WritableStream', stream);
  return stream[kStream];
}

const lockOf = (writer) => writer?.[kWriter] ?? throwInvalidThis(WRITER);
const unbound = () => invalidState('Writer is not bound to a WritableStream');

/** The rejection for a writer that cannot be used, if it is one. */
function refusal(writer) {
  const lock = writer?.[kWriter];
  if (lock === undefined) return rejectThis(WRITER);
  return lock.core === null ? Promise.reject(unbound()) : undefined;
}

class WritableStreamDefaultWriter {
  constructor(stream) {
    /** @type {any} */ (this)[kWriter] = new WriteLock(coreOfArgument(stream, 'stream'));
  }

  get closed() {
    return this?.[kWriter]?.closed.promise ?? rejectThis(WRITER);
  }

  get ready() {
    return this?.[kWriter]?.ready.promise ?? rejectThis(WRITER);
  }

  get desiredSize() {
    const { core } = lockOf(this);
    if (core === null) throw unbound();
    return core.desiredSize;
  }

  abort(reason = undefined) {
    return refusal(this) ?? this[kWriter].core.abort(reason);
  }

  close() {
    return refusal(this) ?? this[kWriter].core.close();
  }

  releaseLock() {
    lockOf(this).release(true);
  }

  write(chunk = undefined) {
    const lock = this?.[kWriter];
    const core = lock?.core;
    if (!core) return refusal(this);
    // A strategy's `size` is the program's code, and may release the lock.
    const size = core.measure(chunk);
    if (lock.core === null) return refusal(this);
    const request = Promise.withResolvers();
    core.write(chunk, size, request);
    return request.promise;
  }
}
expose(WritableStreamDefaultWriter, (writer) => {
  const { core, closed, ready } = lockOf(writer);
  return {
    stream: core ? wrap(core) : undefined,
    close: closed.promise,
    ready: ready.promise,
    desiredSize: core?.desiredSize,
  };
});

const controlled = (controller) => controller?.[kController] ?? throwInvalidThis('WritableStreamDefaultController');

class WritableStreamDefaultController {
  constructor(key = undefined, core = undefined) {
    if (key !== INTERNAL) throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    /** @type {any} */ (this)[kController] = core;
  }

  get signal() {
    return controlled(this).getAborter().signal;
  }

  error(reason = undefined) {
    controlled(this).fail(reason);
  }
}
expose(WritableStreamDefaultController, (controller) => ({ stream: wrap(controlled(controller)) }));

module.exports = { WritableStream, WritableStreamDefaultWriter, WritableStreamDefaultController, wrap, coreOfArgument };
