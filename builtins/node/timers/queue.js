// The queue of timers. Those of one duration fall due in the order they were set, so each duration has a plain list,
// and only the lists are kept in a heap.

const { setTimers, now } = internalBinding('tasks');

/** A ring of timers through `_idleNext` and `_idlePrev`, of which the list itself is a member. */
class List {
  constructor(duration, due, hasNoDelay) {
    this._idleNext = this;
    this._idlePrev = this;
    this.duration = duration;
    /** No later than when the first timer is due. */
    this.due = due;
    /** Whether every timer that has joined asked for 0, and has 1 only as that is the least. */
    this.hasNoDelay = hasNoDelay;
    this.order = ++listCount;
    this.slot = heap.length;
  }
}

const lists = { __proto__: null };
/** @type {List[]} */
const heap = [];
let listCount = 0;
let referenced = 0;

const isBefore = (one, other) => one.due < other.due || (one.due === other.due && one.order < other.order);

function place(list, slot) {
  heap[slot] = list;
  list.slot = slot;
}

/** Moves a list up or down the heap to where it belongs. */
function settle(list) {
  let { slot } = list;
  for (let parent = (slot - 1) >> 1; slot > 0 && isBefore(list, heap[parent]); parent = (slot - 1) >> 1) {
    place(heap[parent], slot);
    slot = parent;
  }
  for (let child = slot * 2 + 1; child < heap.length; child = slot * 2 + 1) {
    if (child + 1 < heap.length && isBefore(heap[child + 1], heap[child])) child++;
    if (!isBefore(heap[child], list)) break;
    place(heap[child], slot);
    slot = child;
  }
  place(list, slot);
}

function tellLoop() {
  setTimers(heap[0]?.due, heap[0]?.hasNoDelay === true, referenced > 0);
}

/** @param {number} change in the number of timers that keep the process alive */
function reference(change) {
  referenced += change;
  if (referenced === 0 || referenced === change) tellLoop();
}

/**
 * Queues a timer that is in no list.
 * @param {any} timer
 * @param {number} [start]
 * @param {boolean} [hasNoDelay]
 */
function add(timer, start = now(), hasNoDelay = false) {
  const duration = timer._idleTimeout | 0;
  let list = lists[duration];
  if (list === undefined) {
    list = lists[duration] = new List(duration, start + duration, hasNoDelay);
    heap[heap.length] = list;
    settle(list);
    if (list.slot === 0) tellLoop();
  } else if (list.hasNoDelay && !hasNoDelay) {
    list.hasNoDelay = false;
    tellLoop();
  }
  const last = list._idlePrev;
  timer._idleStart = start;
  timer._idlePrev = last;
  timer._idleNext = list;
  last._idleNext = list._idlePrev = timer;
}

/**
 * Takes a timer out of its list, if it is in one.
 * @param {any} timer
 */
function remove(timer) {
  const { _idlePrev: previous, _idleNext: next } = timer;
  if (next === null) return;
  previous._idleNext = next;
  next._idlePrev = previous;
  timer._idleNext = timer._idlePrev = null;
  if (previous !== next) return;

  // Only the list is left in the ring.
  delete lists[next.duration];
  const last = heap[heap.length - 1];
  heap.length--;
  if (last !== next) {
    last.slot = next.slot;
    settle(last);
  }
  if (next.slot === 0) tellLoop();
}

/**
 * Removes and returns the next timer that is due at `time`.
 * @param {number} time
 */
function takeDue(time) {
  for (let list = heap[0]; list !== undefined && list.due <= time; list = heap[0]) {
    /** @type {any} */
    const timer = list._idleNext;
    const due = timer._idleStart + list.duration;
    if (due <= time) {
      remove(timer);
      return timer;
    }
    list.due = due;
    list.order = ++listCount;
    settle(list);
  }
  tellLoop();
}

module.exports = { add, remove, reference, takeDue, referencedCount: () => referenced };
