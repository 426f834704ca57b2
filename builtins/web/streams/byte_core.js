// The workings of a byte stream.
//
// A "target" is memory that a reader lent, or that was allocated for it, and that the source fills:
// `{ buffer, capacity, offset, length, filled, minimum, View, owner }`. Its owner is 'byob', 'default', or null once that reader
// has let go. Buffers are transferred whenever they change hands, so that nobody else can write to them.

const { Queue } = require('internal/queue');
const { invalidState } = require('web/streams/common');
const { ReadableBase } = require('web/streams/readable_core');

/** @type {(buffer: any) => ArrayBuffer} */
const transfer = (buffer) => buffer.transferToFixedLength();

/** @type {any[]} A read gives back a view of the kind that it was given, but never a subclass. */
const VIEWS = [
  Uint8Array,
  Uint8ClampedArray,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float16Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
];

const elementSize = (target) => target.View.BYTES_PER_ELEMENT ?? 1;

/** Queued bytes, as Uint8Arrays. */
class ByteQueue {
  views = new Queue();
  total = 0;

  push(view) {
    this.views.push(view);
    this.total += view.length;
  }

  shift() {
    const view = this.views.shift();
    this.total -= view.length;
    return view;
  }

  /** Moves as much as fits into a target, in whole elements if that reaches its minimum, and says if it does. */
  fill(target) {
    let end = Math.min(target.filled + this.total, target.length);
    const whole = end - (end % elementSize(target));
    const isReady = whole >= target.minimum;
    if (isReady) end = whole;
    const memory = new Uint8Array(target.buffer, target.offset, target.length);
    while (target.filled < end) {
      const { views } = this;
      let piece = views.peek();
      const wanted = end - target.filled;
      if (piece.length > wanted) {
        views.items[views.head] = piece.subarray(wanted);
        piece = piece.subarray(0, wanted);
      } else {
        views.shift();
      }
      memory.set(piece, target.filled);
      target.filled += piece.length;
      this.total -= piece.length;
    }
    return isReady;
  }
}

class ByteCore extends ReadableBase {
  targets = new Queue();
  /** @type {any} What the current BYOB request shows: `{ core, view, face }`. */
  offer = null;

  /**
   * @param {{ pull?: Function, cancel?: Function, receiver?: unknown }} source
   * @param {number} highWaterMark
   * @param {number} [autoSize] how much to allocate for a default reader's read
   */
  constructor(source, highWaterMark, autoSize) {
    super(source, highWaterMark);
    this.autoSize = autoSize;
    this.queue = new ByteQueue();
  }

  currentOffer() {
    if (this.offer === null && this.targets.length > 0) {
      const { buffer, offset, length, filled } = this.targets.peek();
      this.offer = { core: this, view: new Uint8Array(buffer, offset + filled, length - filled), face: null };
    }
    return this.offer;
  }

  withdrawOffer() {
    if (this.offer !== null) this.offer = this.offer.core = this.offer.view = null;
  }

  clear() {
    this.withdrawOffer();
    this.targets = new Queue();
    this.queue = new ByteQueue();
  }

  released() {
    if (this.targets.length === 0) return;
    // The source may be writing to the first target; what it writes goes to the queue.
    const first = this.targets.peek();
    first.owner = null;
    this.targets = new Queue();
    this.targets.push(first);
  }

  afterTaking() {
    if (this.closeRequested && this.queue.total === 0) this.close();
    else this.pullIfNeeded();
  }

  read(request) {
    if (this.queue.total > 0) {
      const view = this.queue.shift();
      this.afterTaking();
      return request.chunk(view);
    }
    const length = this.autoSize;
    if (length !== undefined) {
      let buffer;
      try {
        buffer = new ArrayBuffer(length);
      } catch (error) {
        return request.error(error);
      }
      this.targets.push({
        buffer,
        capacity: length,
        offset: 0,
        length,
        filled: 0,
        minimum: 1,
        View: Uint8Array,
        owner: 'default',
      });
    }
    this.lock.requests.push(request);
    this.pullIfNeeded();
  }

  /** Reads at least `count` elements into `view`. */
  readInto(view, count, request) {
    this.disturbed = true;
    if (this.state === 'errored') return request.error(this.error);
    const View = VIEWS.find((Class) => Class.name === view[Symbol.toStringTag]) ?? DataView;
    const { byteOffset: offset, byteLength: length } = view;
    const minimum = count * (View.BYTES_PER_ELEMENT ?? 1);
    const target = {
      buffer: null,
      capacity: view.buffer.byteLength,
      offset,
      length,
      filled: 0,
      minimum,
      View,
      owner: 'byob',
    };
    try {
      target.buffer = transfer(view.buffer);
    } catch (error) {
      return request.error(error);
    }

    const isFirst = this.targets.length === 0;
    if (isFirst && this.state === 'closed') return request.close(new View(target.buffer, offset, 0));
    if (isFirst && this.queue.total > 0) {
      if (this.queue.fill(target)) {
        const result = resultOf(target);
        this.afterTaking();
        return request.chunk(result);
      }
      if (this.closeRequested) return request.error(this.failOnPartialElement());
    }
    this.targets.push(target);
    this.lock.requests.push(request);
    if (isFirst) this.pullIfNeeded();
  }

  failOnPartialElement() {
    const error = invalidState('Partial read');
    this.fail(error);
    return error;
  }

  requestClose() {
    if (!this.isOpen) return;
    if (this.queue.total > 0) {
      this.closeRequested = true;
      return;
    }
    const first = this.targets.peek();
    if (first !== undefined && first.filled % elementSize(first) !== 0) throw this.failOnPartialElement();
    this.close();
  }

  enqueue(chunk) {
    if (!this.isOpen) return;
    const { byteOffset, byteLength } = chunk;
    const view = new Uint8Array(transfer(chunk.buffer), byteOffset, byteLength);
    const first = this.targets.peek();
    if (first !== undefined) {
      if (first.buffer.detached) throw invalidState('Destination ArrayBuffer is detached');
      this.withdrawOffer();
      first.buffer = transfer(first.buffer);
      if (first.owner === null) this.requeueOrphan();
    }
    this.queue.push(view);
    this.serve([]);
    this.pullIfNeeded();
  }

  requeueOrphan() {
    const { buffer, offset, filled } = this.targets.shift();
    if (filled > 0) this.queue.push(new Uint8Array(buffer.slice(offset, offset + filled)));
  }

  /** Answers the reads that are `ready`, and those that the queue can now satisfy. */
  serve(ready) {
    const { lock, targets } = this;
    if (lock?.isByob) {
      while (targets.length > 0 && this.queue.total > 0 && this.queue.fill(targets.peek())) ready.push(targets.shift());
    }
    for (const target of ready) lock.requests.shift().chunk(resultOf(target));
    while (lock?.isByob === false && lock.requests.length > 0 && this.queue.total > 0) {
      if (targets.length > 0) targets.shift();
      lock.requests.shift().chunk(this.queue.shift());
    }
  }

  /** The source has written `count` more bytes to the first target, whose memory is now `buffer`. */
  respond(count, buffer) {
    const first = this.targets.peek();
    first.buffer = transfer(buffer);
    this.withdrawOffer();
    if (this.state === 'closed') {
      if (first.owner === null) this.targets.shift();
      const { lock } = this;
      while (lock?.isByob && lock.requests.length > 0) lock.requests.shift().close(resultOf(this.targets.shift()));
      return;
    }
    first.filled += count;
    if (first.owner === null) {
      this.requeueOrphan();
      this.serve([]);
    } else if (first.filled >= first.minimum) {
      const end = first.offset + first.filled;
      const excess = first.filled % elementSize(first);
      if (excess > 0) this.queue.push(new Uint8Array(first.buffer.slice(end - excess, end)));
      first.filled -= excess;
      this.serve([this.targets.shift()]);
    }
    this.pullIfNeeded();
  }
}

const resultOf = (target) =>
  new target.View(transfer(target.buffer), target.offset, target.filled / elementSize(target));

module.exports = { ByteCore };
