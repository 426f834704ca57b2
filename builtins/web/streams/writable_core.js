// The workings of a WritableStream and of its lock.

const { Queue } = require('internal/queue');
const { RESOLVED, invalidState, Outcome, SizedQueue, attempt } = require('web/streams/common');

class WritableCore {
  /** 'writable', then 'closed', or 'erroring' while the sink finishes what it is doing and then 'errored'. */
  state = 'writable';
  error = undefined;
  /** @type {WriteLock | null} */
  lock = null;
  /** @type {any} Settles with the stream, for `stream.finished`. */
  end = null;
  /** @type {any} What the sink's methods get. */
  controller = this;
  /** Whether the sink is starting, writing or closing. */
  busy = true;
  queue = new SizedQueue();
  /** The `{ resolve, reject }` of each queued write, of the close and of the abort. */
  writes = new Queue();
  closing = null;
  aborting = null;
  aborter = null;

  /**
   * @param {{ write?: Function, close?: Function, abort?: Function, receiver?: unknown }} sink
   * @param {{ highWaterMark: number, size?: Function }} strategy
   */
  constructor(sink, { highWaterMark, size }) {
    this.sink = sink;
    this.highWaterMark = highWaterMark;
    this.size = size;
    this.backpressure = highWaterMark <= 0;
  }

  get isOver() {
    return this.state === 'closed' || this.state === 'errored';
  }

  get desiredSize() {
    if (this.state === 'writable') return this.highWaterMark - this.queue.total;
    return this.state === 'closed' ? 0 : null;
  }

  getAborter() {
    return (this.aborter ??= new (require('web/abort').AbortController)());
  }

  /** @param {unknown} [ready] what the sink's `start` returned */
  start(ready) {
    const started = () => {
      this.busy = false;
      this.advance();
    };
    (ready === undefined ? RESOLVED : new Promise((resolve) => resolve(ready))).then(started, (error) =>
      this.sinkFailed(error),
    );
    return this;
  }

  measure(chunk) {
    const { size } = this;
    try {
      return size === undefined ? 1 : size(chunk);
    } catch (error) {
      this.fail(error);
      return 1;
    }
  }

  write(chunk, size, request) {
    if (this.state !== 'errored' && this.closing !== null)
      return request.reject(invalidState('WritableStream is closed'));
    if (this.state !== 'writable') return request.reject(this.error);
    this.writes.push(request);
    try {
      this.queue.push(chunk, size);
    } catch (error) {
      return this.fail(error);
    }
    this.updateBackpressure();
    this.advance();
  }

  updateBackpressure() {
    const backpressure = this.queue.total >= this.highWaterMark;
    if (backpressure === this.backpressure) return;
    this.backpressure = backpressure;
    if (this.lock === null) return;
    if (backpressure) this.lock.ready = new Outcome();
    else this.lock.ready.resolve();
  }

  advance() {
    if (this.busy) return;
    if (this.state === 'erroring') return this.finishErroring();
    if (this.state !== 'writable' || (this.queue.length === 0 && this.closing === null)) return;
    this.busy = true;
    const { sink } = this;
    if (this.queue.length === 0) return this.closeSink();
    attempt(sink.write, sink.receiver, this.queue.peek(), this.controller).then(this.written, this.writeFailed);
  }

  written = () => {
    this.busy = false;
    this.writes.shift().resolve();
    this.queue.shift();
    if (this.closing === null && this.state === 'writable') this.updateBackpressure();
    this.advance();
  };

  writeFailed = (error) => {
    this.writes.shift().reject(error);
    this.sinkFailed(error);
  };

  sinkFailed(error) {
    this.busy = false;
    if (this.state === 'writable') this.fail(error);
    else this.finishErroring();
  }

  closeSink() {
    const { close, receiver } = this.sink;
    this.sink = {};
    const closed = () => {
      this.closing.resolve();
      // An abort that came while the sink was closing came too late.
      this.aborting?.resolve();
      this.aborting = null;
      this.error = undefined;
      this.state = 'closed';
      this.lock?.closed.resolve();
      this.end?.resolve();
    };
    attempt(close, receiver).then(closed, (error) => {
      this.closing.reject(error);
      this.aborting?.reject(error);
      this.aborting = null;
      this.sinkFailed(error);
    });
  }

  close() {
    if (this.isOver) return Promise.reject(invalidState('WritableStream is closed'));
    if (this.closing !== null) return Promise.reject(invalidState('Failure closing WritableStream'));
    this.closing = Promise.withResolvers();
    if (this.state === 'writable') this.lock?.ready.resolve();
    this.advance();
    return this.closing.promise;
  }

  abort(reason) {
    if (!this.isOver) this.getAborter().abort(reason);
    if (this.isOver) return Promise.resolve();
    if (this.aborting !== null) return this.aborting.promise;
    const request = { ...Promise.withResolvers(), reason, isLate: this.state === 'erroring' };
    this.aborting = request;
    this.fail(reason);
    return request.promise;
  }

  fail(error) {
    if (this.state !== 'writable') return;
    this.state = 'erroring';
    this.error = error;
    if (this.lock !== null) this.lock.ready = this.lock.ready.reject(error);
    this.advance();
  }

  finishErroring() {
    const { error, aborting, sink } = this;
    this.state = 'errored';
    this.aborting = null;
    this.sink = {};
    this.queue = new SizedQueue();
    while (this.writes.length > 0) this.writes.shift().reject(error);

    const announce = () => {
      this.closing?.reject(error);
      if (this.lock?.closed.isPending) this.lock.closed.reject(error);
      this.end?.reject(error);
    };
    if (aborting === null || aborting.isLate) {
      aborting?.reject(error);
      return announce();
    }
    const conclude = (settle) => (value) => {
      settle(value);
      announce();
    };
    attempt(sink.abort, sink.receiver, aborting.reason).then(
      conclude(() => aborting.resolve()),
      conclude(aborting.reject),
    );
  }

  /** An outcome that follows the stream's state from here on, once it is stored in `end` or in the lock. */
  watch() {
    const outcome = new Outcome();
    if (this.state === 'closed') return outcome.resolve();
    return this.state === 'errored' ? outcome.reject(this.error) : outcome;
  }
}

/** The hold of one writer on a stream. */
class WriteLock {
  ready = new Outcome();

  /** @param {WritableCore} core */
  constructor(core) {
    if (core.lock !== null) throw invalidState('WritableStream is locked');
    /** @type {WritableCore | null} Null once released. */
    this.core = core;
    this.closed = core.watch();
    core.lock = this;
    if (core.state === 'erroring' || core.state === 'errored') this.ready.reject(core.error);
    else if (!core.backpressure || core.closing !== null) this.ready.resolve();
  }

  /** @param {boolean} [isWatched] false if no program can see this lock's promises */
  release(isWatched = false) {
    if (this.core === null) return;
    this.core = this.core.lock = null;
    if (!isWatched) return;
    const error = invalidState('Writer has been released');
    this.ready = this.ready.reject(error);
    this.closed = this.closed.reject(error);
  }
}

module.exports = { WritableCore, WriteLock };
