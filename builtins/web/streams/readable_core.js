// The workings of a ReadableStream and of its lock.
//
// A read request is `{ chunk(value), close(value), error(reason) }`, of which exactly one is called.

const { Queue } = require('internal/queue');
const { RESOLVED, ignore, invalidState, Outcome, SizedQueue, attempt } = require('web/streams/common');

/** What default and byte streams share. A subclass has the queue, `clear`, `read`, `enqueue` and `requestClose`. */
class ReadableBase {
  state = 'readable';
  error = undefined;
  disturbed = false;
  /** @type {Lock | null} */
  lock = null;
  /** @type {any} Settles with the stream, for `stream.finished`. */
  end = null;
  closeRequested = false;
  /** Starting or pulling. */
  busy = true;
  pullAgain = false;
  /** @type {any} What the source's methods get. */
  controller = this;
  /** @type {any} */
  queue;

  /**
   * @param {{ pull?: Function, cancel?: Function, receiver?: unknown }} source
   * @param {number} highWaterMark
   */
  constructor(source, highWaterMark) {
    this.source = source;
    this.highWaterMark = highWaterMark;
  }

  get isOpen() {
    return this.state === 'readable' && !this.closeRequested;
  }

  get desiredSize() {
    if (this.state === 'readable') return this.highWaterMark - this.queue.total;
    return this.state === 'closed' ? 0 : null;
  }

  /** @param {unknown} [ready] what the source's `start` returned */
  start(ready) {
    this.pullAgain = true;
    (ready === undefined ? RESOLVED : new Promise((resolve) => resolve(ready))).then(this.pulled, this.fail);
    return this;
  }

  pulled = () => {
    this.busy = false;
    if (!this.pullAgain) return;
    this.pullAgain = false;
    this.pullIfNeeded();
  };

  pullIfNeeded() {
    if (this.state !== 'readable' || this.closeRequested || this.source.pull === undefined) return;
    if (this.queue.total >= this.highWaterMark && !(this.lock?.requests.length > 0)) return;
    if (this.busy) {
      this.pullAgain = true;
      return;
    }
    this.busy = true;
    attempt(this.source.pull, this.source.receiver, this.controller).then(this.pulled, this.fail);
  }

  /** Drops what is queued. */
  clear() {}

  close() {
    this.state = 'closed';
    this.source = {};
    this.end?.resolve();
    const { lock } = this;
    if (lock === null) return;
    lock.closed.resolve();
    if (!lock.isByob) lock.answerAll('close');
  }

  fail = (error) => {
    if (this.state !== 'readable') return;
    this.clear();
    this.state = 'errored';
    this.error = error;
    this.source = {};
    this.end?.reject(error);
    this.lock?.closed.reject(error);
    this.lock?.answerAll('error', error);
  };

  cancel(reason) {
    this.disturbed = true;
    if (this.state !== 'readable') return this.state === 'closed' ? Promise.resolve() : Promise.reject(this.error);
    const { cancel, receiver } = this.source;
    this.close();
    this.lock?.answerAll('close');
    this.clear();
    return attempt(cancel, receiver, reason).then(ignore);
  }

  /** An outcome that follows the stream's state from here on, once it is stored in `end` or in the lock. */
  watch() {
    const outcome = new Outcome();
    if (this.state === 'closed') return outcome.resolve();
    return this.state === 'errored' ? outcome.reject(this.error) : outcome;
  }

  released() {}
}

class ReadableCore extends ReadableBase {
  /**
   * @param {{ pull?: Function, cancel?: Function, receiver?: unknown }} source
   * @param {{ highWaterMark: number, size?: Function }} strategy
   */
  constructor(source, { highWaterMark, size }) {
    super(source, highWaterMark);
    this.size = size;
    this.queue = new SizedQueue();
  }

  clear() {
    this.queue = new SizedQueue();
  }

  /** Removes the first chunk, of which there must be one. */
  take() {
    const chunk = this.queue.shift();
    if (this.closeRequested && this.queue.length === 0) this.close();
    else this.pullIfNeeded();
    return chunk;
  }

  read(request) {
    if (this.queue.length > 0) return request.chunk(this.take());
    this.lock.requests.push(request);
    this.pullIfNeeded();
  }

  enqueue(chunk) {
    if (this.state !== 'readable' || this.closeRequested) return;
    if (this.lock?.requests.length > 0) {
      this.lock.requests.shift().chunk(chunk);
    } else {
      try {
        const { size } = this;
        this.queue.push(chunk, size === undefined ? 1 : size(chunk));
      } catch (error) {
        this.fail(error);
        throw error;
      }
    }
    this.pullIfNeeded();
  }

  requestClose() {
    if (!this.isOpen) return;
    this.closeRequested = true;
    if (this.queue.length === 0) this.close();
  }
}

/** The hold of one reader on a stream. */
class Lock {
  requests = new Queue();

  /**
   * @param {any} core
   * @param {boolean} [isByob]
   */
  constructor(core, isByob = false) {
    if (core.lock !== null) throw invalidState('ReadableStream is locked');
    /** @type {any} Null once released. */
    this.core = core;
    this.isByob = isByob;
    this.closed = core.watch();
    core.lock = this;
  }

  read(request) {
    const { core } = this;
    core.disturbed = true;
    if (core.state === 'readable') core.read(request);
    else if (core.state === 'closed') request.close();
    else request.error(core.error);
  }

  answerAll(method, value) {
    const { requests } = this;
    if (requests.length === 0) return;
    this.requests = new Queue();
    while (requests.length > 0) requests.shift()[method](value);
  }

  /** @param {boolean} [isWatched] false if no program can see this lock's `closed` */
  release(isWatched = false) {
    const { core } = this;
    if (core === null) return;
    core.released();
    core.lock = this.core = null;
    if (isWatched) this.closed = this.closed.reject(invalidState('Reader released'));
    if (this.requests.length > 0) this.answerAll('error', invalidState('Releasing reader'));
  }
}

/** A read request that settles a promise with an iterator result. */
class PromisedRead {
  constructor() {
    this.deferred = Promise.withResolvers();
  }
  chunk(value) {
    this.deferred.resolve({ value, done: false });
  }
  close(value) {
    this.deferred.resolve({ value, done: true });
  }
  error(reason) {
    this.deferred.reject(reason);
  }
}

module.exports = { ReadableBase, ReadableCore, Lock, PromisedRead };
