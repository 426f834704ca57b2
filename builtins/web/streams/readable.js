const { createCodedError, createCodedErrorAs } = require('internal/errors');
const common = require('web/streams/common');
const { ReadableCore, Lock, PromisedRead } = require('web/streams/readable_core');

const { INTERNAL, invalidState, throwInvalidThis, rejectThis, checkDictionary, methodOf, readStrategy, expose } =
  common;

const kStream = Symbol('kReadable');
const kReader = Symbol('kReader');
const kController = Symbol('kController');

const coreOf = (stream) => stream?.[kStream] ?? throwInvalidThis('ReadableStream');

function createCore(source, strategy) {
  checkDictionary(source, 'source', false);
  const { autoAllocateChunkSize } = source;
  const cancel = methodOf(source, 'cancel', 'source');
  const pull = methodOf(source, 'pull', 'source');
  const start = methodOf(source, 'start', 'source');
  const { type } = source;
  const methods = { pull, cancel, receiver: source };

  let core;
  if (type === undefined) {
    core = new ReadableCore(methods, readStrategy(strategy, 1));
    core.controller = new ReadableStreamDefaultController(INTERNAL, core);
  } else if (`${type}` === 'bytes') {
    const { highWaterMark, size } = readStrategy(strategy, 0);
    if (size !== undefined) throw createCodedErrorAs(RangeError, 'ERR_INVALID_ARG_VALUE', 'strategy.size', size);
    core = require('web/streams/byob').createByteCore(methods, highWaterMark, autoAllocateChunkSize);
  } else {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'source.type', type);
  }
  return core.start(start?.call(source, core.controller));
}

class ReadableStream {
  /**
   * @param {any} [source]
   * @param {any} [strategy]
   */
  constructor(source = {}, strategy = undefined) {
    /** @type {any} */ (this)[kStream] = source === INTERNAL ? strategy : createCore(source, strategy);
  }

  static from(iterable) {
    return wrap(require('web/streams/iteration').coreFromIterable(iterable));
  }

  get locked() {
    return coreOf(this).lock !== null;
  }

  cancel(reason = undefined) {
    const core = this?.[kStream];
    if (core === undefined) return rejectThis('ReadableStream');
    return core.lock === null ? core.cancel(reason) : Promise.reject(invalidState('ReadableStream is locked'));
  }

  getReader(options = undefined) {
    coreOf(this);
    checkDictionary(options, 'options');
    const mode = options?.mode;
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    if (`${mode}` !== 'byob') throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.mode', mode);
    return new (require('web/streams/byob').ReadableStreamBYOBReader)(this);
  }

  pipeThrough(transform, options = undefined) {
    const core = coreOf(this);
    const readable = transform?.readable;
    if (!readable?.[kStream])
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'transform.readable', 'ReadableStream', readable);
    require('web/streams/pipe').pipe(core, transform.writable, 'transform.writable', options).catch(common.ignore);
    return readable;
  }

  pipeTo(destination, options = undefined) {
    try {
      return require('web/streams/pipe').pipe(coreOf(this), destination, 'destination', options);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  tee() {
    return require('web/streams/tee').tee(coreOf(this)).map(wrap);
  }

  values(options = undefined) {
    const core = coreOf(this);
    checkDictionary(options, 'options');
    return require('web/streams/iteration').iterate(core, !!options?.preventCancel);
  }

  // What `node:stream`, and its copy on npm, ask of a web stream.

  get [Symbol.for('nodejs.stream.disturbed')]() {
    return this[kStream]?.disturbed;
  }
  get [Symbol.for('nodejs.stream.errored')]() {
    return this[kStream]?.state === 'errored';
  }
  get [Symbol.for('nodejs.stream.readable')]() {
    return this[kStream]?.state === 'readable';
  }
  get [Symbol.for('nodejs.webstream.isClosedPromise')]() {
    const core = this[kStream];
    return core && (core.end ??= core.watch());
  }
  [Symbol.for('nodejs.webstream.controllerErrorFunction')](error) {
    this[kStream].fail(error);
  }
}
expose(ReadableStream, (stream) => {
  const core = coreOf(stream);
  return { locked: core.lock !== null, state: core.state, supportsBYOB: !(core instanceof ReadableCore) };
});
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});

/** @type {(core: any) => any} Makes the public stream for a core that has been started. */
const wrap = (core) => new ReadableStream(INTERNAL, core);

/**
 * Gives a reader class the members that both kinds have.
 * @param {Function} Class
 * @param {symbol} key where an instance keeps its lock
 * @param {string} requestsName what `inspect` calls the waiting reads
 */
function defineReader(Class, key, requestsName) {
  const members = {
    releaseLock() {
      (this?.[key] ?? throwInvalidThis(Class.name)).release(true);
    },
    get closed() {
      return this?.[key]?.closed.promise ?? rejectThis(Class.name);
    },
    cancel(reason = undefined) {
      const lock = this?.[key];
      if (lock === undefined) return rejectThis(Class.name);
      return lock.core?.cancel(reason) ?? Promise.reject(detached());
    },
  };
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
  expose(Class, (reader) => {
    const { core, requests, closed } = reader?.[key] ?? throwInvalidThis(Class.name);
    return { stream: core ? wrap(core) : undefined, [requestsName]: requests.length, close: closed.promise };
  });
}

const detached = () => invalidState('The reader is not attached to a stream');

/** @type {(stream: any) => any} */
function coreOfArgument(stream) {
  if (stream?.[kStream] === undefined)
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'stream', 'ReadableStream', stream);
  return stream[kStream];
}

class ReadableStreamDefaultReader {
  constructor(stream) {
    /** @type {any} */ (this)[kReader] = new Lock(coreOfArgument(stream));
  }

  read() {
    const lock = this?.[kReader];
    if (lock === undefined) return rejectThis('ReadableStreamDefaultReader');
    if (lock.core === null) return Promise.reject(detached());
    const request = new PromisedRead();
    lock.read(request);
    return request.deferred.promise;
  }
}
defineReader(ReadableStreamDefaultReader, kReader, 'readRequests');

const controlled = (controller) => controller?.[kController] ?? throwInvalidThis('ReadableStreamDefaultController');

/** @type {(core: any) => any} */
function checkOpen(core) {
  if (core.state !== 'readable' || core.closeRequested) throw invalidState('Controller is already closed');
  return core;
}

class ReadableStreamDefaultController {
  constructor(key = undefined, core = undefined) {
    if (key !== INTERNAL) throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    /** @type {any} */ (this)[kController] = core;
  }

  get desiredSize() {
    return controlled(this).desiredSize;
  }

  close() {
    checkOpen(controlled(this)).requestClose();
  }

  enqueue(chunk = undefined) {
    checkOpen(controlled(this)).enqueue(chunk);
  }

  error(reason = undefined) {
    controlled(this).fail(reason);
  }
}
expose(ReadableStreamDefaultController);

/** @type {(value: any) => boolean} */
const isReadableStream = (value) => value?.[kStream] !== undefined;

module.exports = {
  ReadableStream,
  ReadableStreamDefaultReader,
  ReadableStreamDefaultController,
  isReadableStream,
  wrap,
  defineReader,
  detached,
  coreOfArgument,
  checkOpen,
};
