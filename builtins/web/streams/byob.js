// The public classes of byte streams.

const { createCodedError, createCodedErrorAs } = require('internal/errors');
const { validateArrayBufferView, validateNumber } = require('internal/validators');
const { INTERNAL, invalidState, throwInvalidThis, checkDictionary, expose } = require('web/streams/common');
const { ByteCore } = require('web/streams/byte_core');
const { Lock, PromisedRead } = require('web/streams/readable_core');
const { defineReader, detached, coreOfArgument, checkOpen } = require('web/streams/readable');

const kReader = Symbol('kByobReader');
const kRequest = Symbol('kByobRequest');
const kController = Symbol('kByteController');

const outOfRange = (name, value) => createCodedErrorAs(RangeError, 'ERR_INVALID_ARG_VALUE', name, value);

function checkView(view, name) {
  validateArrayBufferView(view, name);
  if (view.buffer[Symbol.toStringTag] === 'SharedArrayBuffer') {
    throw createCodedError('ERR_INVALID_ARG_VALUE', name, view, 'must not be backed by a SharedArrayBuffer');
  }
}

function checkFilledView(view, name) {
  checkView(view, name);
  if (view.buffer.byteLength === 0 || view.byteLength === 0) throw invalidState(`${name} is zero-length or detached`);
}

class ReadableStreamBYOBReader {
  constructor(stream) {
    const core = coreOfArgument(stream);
    if (core.lock === null && !(core instanceof ByteCore)) {
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'stream', stream, 'must be a byte stream');
    }
    /** @type {any} */ (this)[kReader] = new Lock(core, true);
  }

  read(view, options = undefined) {
    const request = new PromisedRead();
    try {
      const { core } = this?.[kReader] ?? throwInvalidThis('ReadableStreamBYOBReader');
      checkFilledView(view, 'view');
      checkDictionary(options, 'options');
      const min = options?.min ?? 1;
      validateNumber(min, 'options.min');
      if (!Number.isInteger(min) || min <= 0) {
        throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.min', min, 'must be an integer greater than 0');
      }
      if (min > (view.length ?? view.byteLength))
        throw createCodedError('ERR_OUT_OF_RANGE', 'options.min', '<= view.length', min);
      if (core === null) throw detached();
      core.readInto(view, min, request);
    } catch (error) {
      request.error(error);
    }
    return request.deferred.promise;
  }
}
defineReader(ReadableStreamBYOBReader, kReader, 'readIntoRequests');

const offerOf = (request) => request?.[kRequest] ?? throwInvalidThis('ReadableStreamBYOBRequest');

function answerable(request) {
  const { core } = offerOf(request);
  if (core === null) throw invalidState('This BYOB request has been invalidated');
  return core;
}

class ReadableStreamBYOBRequest {
  constructor(key = undefined, offer = undefined) {
    if (key !== INTERNAL) throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    /** @type {any} */ (this)[kRequest] = offer;
  }

  get view() {
    return offerOf(this).view;
  }

  respond(bytesWritten) {
    const core = answerable(this);
    const { buffer, length, filled } = core.targets.peek();
    if (buffer.detached) throw invalidState('Viewed ArrayBuffer is detached');
    const count = Math.trunc(Number(bytesWritten));
    if (core.state === 'closed' ? count !== 0 : !(count > 0)) {
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'bytesWritten', bytesWritten);
    }
    if (filled + count > length) throw outOfRange('bytesWritten', bytesWritten);
    core.respond(count, buffer);
  }

  respondWithNewView(view) {
    const core = answerable(this);
    checkView(view, 'view');
    if (view.buffer.detached) throw invalidState('Viewed ArrayBuffer is detached');
    const isClosed = core.state === 'closed';
    if (isClosed !== (view.byteLength === 0)) throw invalidState(`View is ${isClosed ? 'not ' : ''}zero-length`);
    const { offset, length, filled, capacity } = core.targets.peek();
    const fits = view.byteOffset === offset + filled && filled + view.byteLength <= length;
    if (!fits || view.buffer.byteLength !== capacity) throw outOfRange('view', view);
    core.respond(view.byteLength, view.buffer);
  }
}
expose(ReadableStreamBYOBRequest, (request) => {
  const { view, core } = offerOf(request);
  return { view, controller: core?.controller };
});

const controlled = (controller) => controller?.[kController] ?? throwInvalidThis('ReadableByteStreamController');

class ReadableByteStreamController {
  constructor(key = undefined, core = undefined) {
    if (key !== INTERNAL) throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    /** @type {any} */ (this)[kController] = core;
  }

  get byobRequest() {
    const offer = controlled(this).currentOffer();
    return offer && (offer.face ??= new ReadableStreamBYOBRequest(INTERNAL, offer));
  }

  get desiredSize() {
    return controlled(this).desiredSize;
  }

  close() {
    checkOpen(controlled(this)).requestClose();
  }

  enqueue(chunk) {
    const core = controlled(this);
    checkFilledView(chunk, 'chunk');
    checkOpen(core).enqueue(chunk);
  }

  error(reason = undefined) {
    controlled(this).fail(reason);
  }
}
expose(ReadableByteStreamController);

/** @type {(source: object, highWaterMark: number, autoSize: any) => any} */
function createByteCore(source, highWaterMark, autoSize) {
  if (autoSize !== undefined && !(autoSize >= 1 && autoSize <= Number.MAX_SAFE_INTEGER)) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'source.autoAllocateChunkSize', autoSize);
  }
  const core = new ByteCore(source, highWaterMark, autoSize && Math.trunc(autoSize));
  core.controller = new ReadableByteStreamController(INTERNAL, core);
  return core;
}

module.exports = { ReadableStreamBYOBReader, ReadableStreamBYOBRequest, ReadableByteStreamController, createByteCore };
