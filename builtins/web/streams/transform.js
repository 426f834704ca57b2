const { createCodedError, createCodedErrorAs } = require('internal/errors');
const common = require('web/streams/common');
const { ReadableCore } = require('web/streams/readable_core');
const { WritableCore } = require('web/streams/writable_core');
const readable = require('web/streams/readable');
const writable = require('web/streams/writable');

const { INTERNAL, invalidState, throwInvalidThis, Outcome, attempt, checkDictionary, methodOf, readStrategy, expose } =
  common;

const kStream = Symbol('kTransform');
const kController = Symbol('kController');

/** Is the sink of the writable side and the source of the readable side. */
class TransformCore {
  /** Whether writes must wait for a read, and what changes when that does. */
  backpressure = true;
  change = new Outcome();
  /** @type {Promise<void> | null} The one flush or cancellation. */
  finishing = null;

  constructor(transformer, writableStrategy, readableStrategy) {
    const [cancel, flush, start, transform] = ['cancel', 'flush', 'start', 'transform'].map((key) =>
      methodOf(transformer, key, 'transformer'),
    );
    for (const key of ['readableType', 'writableType']) {
      const type = transformer?.[key];
      if (type !== undefined) throw createCodedErrorAs(RangeError, 'ERR_INVALID_ARG_VALUE', `transformer.${key}`, type);
    }
    this.methods = { cancel, flush, transform };
    this.transformer = transformer;
    this.controller = new TransformStreamDefaultController(INTERNAL, this);

    const { write, close, abort, pull, cancelled } = this;
    this.output = new ReadableCore({ pull, cancel: cancelled, receiver: this }, readStrategy(readableStrategy, 0));
    this.input = new WritableCore({ write, close, abort, receiver: this }, readStrategy(writableStrategy, 1));
    const started = Promise.withResolvers();
    this.writable = writable.wrap(this.input.start(started.promise));
    this.readable = readable.wrap(this.output.start(started.promise));
    started.resolve(start?.call(transformer, this.controller));
  }

  setBackpressure(backpressure) {
    this.change.resolve();
    this.change = new Outcome();
    this.backpressure = backpressure;
  }

  pull() {
    this.setBackpressure(false);
    return this.change.promise;
  }

  write(chunk) {
    if (!this.backpressure) return this.transform(chunk);
    return this.change.promise.then(() => {
      if (this.input.state === 'erroring') throw this.input.error;
      return this.transform(chunk);
    });
  }

  transform(chunk) {
    // A write can slip in while the readable side is being cancelled.
    if (this.finishing !== null) return this.finishing.then(() => Promise.reject(this.input.error));
    const { transform } = this.methods;
    const failed = (error) => {
      this.fail(error);
      throw error;
    };
    try {
      const result =
        transform === undefined ? this.enqueue(chunk) : transform.call(this.transformer, chunk, this.controller);
      return result === undefined ? undefined : Promise.resolve(result).then(undefined, failed);
    } catch (error) {
      return Promise.reject(error).then(undefined, failed);
    }
  }

  enqueue(chunk) {
    const { output } = this;
    if (!output.isOpen) throw invalidState('Unable to enqueue');
    try {
      output.enqueue(chunk);
    } catch (error) {
      this.failInput(error);
      throw output.error;
    }
    const isWanted = output.isOpen && (output.queue.total < output.highWaterMark || output.lock?.requests.length > 0);
    if (!isWanted && !this.backpressure) this.setBackpressure(true);
  }

  /** Runs the transformer's last method, and then `succeeded` unless `other`, the opposite side, has failed. */
  finish(method, argument, other, failOther, succeeded) {
    if (this.finishing !== null) return this.finishing;
    const { promise, resolve, reject } = Promise.withResolvers();
    this.finishing = /** @type {Promise<void>} */ (promise);
    attempt(method, this.transformer, argument).then(
      () => (other.state === 'errored' ? reject(other.error) : resolve(succeeded())),
      (error) => {
        failOther(error);
        reject(error);
      },
    );
    return promise;
  }

  close() {
    const { output } = this;
    return this.finish(this.methods.flush, this.controller, output, output.fail, () => output.requestClose());
  }

  abort(reason) {
    const { output } = this;
    return this.finish(this.methods.cancel, reason, output, output.fail, () => output.fail(reason));
  }

  cancelled(reason) {
    const failInput = (error) => this.failInput(error);
    return this.finish(this.methods.cancel, reason, this.input, failInput, () => failInput(reason));
  }

  failInput(error) {
    this.methods = { cancel: undefined, flush: undefined, transform: undefined };
    this.input.fail(error);
    if (this.backpressure) this.setBackpressure(false);
  }

  fail(error) {
    this.output.fail(error);
    this.failInput(error);
  }
}

const coreOf = (stream) => stream?.[kStream] ?? throwInvalidThis('TransformStream');

class TransformStream {
  /**
   * @param {any} [transformer]
   * @param {any} [writableStrategy]
   * @param {any} [readableStrategy]
   */
  constructor(transformer = {}, writableStrategy = undefined, readableStrategy = undefined) {
    if (transformer !== INTERNAL) checkDictionary(transformer, 'transformer', false);
    /** @type {any} */ (this)[kStream] =
      transformer === INTERNAL ? writableStrategy : new TransformCore(transformer, writableStrategy, readableStrategy);
  }

  get readable() {
    return coreOf(this).readable;
  }

  get writable() {
    return coreOf(this).writable;
  }
}
expose(TransformStream, (stream) => {
  const { readable, writable, backpressure } = coreOf(stream);
  return { readable, writable, backpressure };
});

const controlled = (controller) => controller?.[kController] ?? throwInvalidThis('TransformStreamDefaultController');

class TransformStreamDefaultController {
  constructor(key = undefined, core = undefined) {
    if (key !== INTERNAL) throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    /** @type {any} */ (this)[kController] = core;
  }

  get desiredSize() {
    return controlled(this).output.desiredSize;
  }

  enqueue(chunk = undefined) {
    controlled(this).enqueue(chunk);
  }

  error(reason = undefined) {
    controlled(this).fail(reason);
  }

  terminate() {
    const core = controlled(this);
    core.output.requestClose();
    core.failInput(invalidState('TransformStream has been terminated'));
  }
}
expose(TransformStreamDefaultController);

/** @type {(readable: any, writable: any) => any} A TransformStream whose work is done elsewhere. */
const fromSides = (readable, writable) => new TransformStream(INTERNAL, { readable, writable });

module.exports = { TransformStream, TransformStreamDefaultController, fromSides };
