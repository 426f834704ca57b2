// The addon's `Poller`, which reports once that a port is readable, writable or disconnected.

const { binding } = require('internal/hardware');
const { EPOLL_EVENTS, EPOLL_CTL } = require('shims/support');

const { EPOLLIN, EPOLLOUT, EPOLLRDHUP, EPOLLERR, EPOLLHUP, EPOLLET } = EPOLL_EVENTS;
// libuv's poll events.
const READABLE = 1;
const WRITABLE = 2;
const DISCONNECT = 4;
/** Always watched, as a hang-up wakes only readers and writers. Edge-triggered, so unread input costs nothing. */
const BASE_EVENTS = EPOLLIN | EPOLLRDHUP | EPOLLET;

class Poller {
  #fd;
  #callback;
  /** @type {NativePollSet | undefined} Undefined once the port has hung up, or the poller is destroyed. */
  #pollSet;
  #pendingEvents = 0;

  /**
   * @param {number} fd
   * @param {(error: Error | null, events?: number) => void} callback
   */
  constructor(fd, callback) {
    if (typeof fd !== 'number') throw new TypeError('First argument must be an int');
    if (typeof callback !== 'function') throw new TypeError('Second argument must be a function');
    this.#fd = fd;
    this.#callback = callback;
    this.#pollSet = binding.createPollSet((_fd, events) => this.#handleEvents(events));
    try {
      binding.updatePollSet(this.#pollSet, EPOLL_CTL.ADD, fd, BASE_EVENTS);
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  #handleEvents(events) {
    if (events & EPOLLERR) {
      // A port that has hung up reads as empty, which the package retries forever. EBADF makes it close the port.
      if (events & EPOLLHUP) {
        this.#releasePollSet();
        binding.invalidatePort(this.#fd);
      }
      return this.#reportError();
    }
    let readyEvents = (events & EPOLLIN ? READABLE : 0) | (events & EPOLLOUT ? WRITABLE : 0);
    if (events & EPOLLRDHUP) readyEvents |= DISCONNECT;
    if (events & EPOLLHUP) readyEvents = READABLE | WRITABLE | DISCONNECT;
    readyEvents &= this.#pendingEvents;
    if (readyEvents === 0) return;
    this.#setPendingEvents(this.#pendingEvents & ~readyEvents);
    this.#callback(null, readyEvents);
  }

  #reportError() {
    if (this.#pendingEvents === 0) return;
    this.stop();
    this.#callback(new Error('bad file descriptor'), undefined);
  }

  #setPendingEvents(events) {
    this.#pendingEvents = events;
    if (this.#pollSet !== undefined) binding.refPollSet(this.#pollSet, events !== 0);
  }

  #releasePollSet() {
    if (this.#pollSet !== undefined) binding.closePollSet(this.#pollSet);
    this.#pollSet = undefined;
  }

  /** @param {number} events are added to those that are already awaited */
  poll(events) {
    if (typeof events !== 'number') throw new TypeError('events must be an int');
    this.#setPendingEvents(this.#pendingEvents | (events & (READABLE | WRITABLE | DISCONNECT)));
    if (this.#pollSet === undefined) return void require('node/timers').setImmediate(() => this.#reportError());
    // A modification makes epoll report the present state again.
    const epollEvents = BASE_EVENTS | (this.#pendingEvents & WRITABLE ? EPOLLOUT : 0);
    binding.updatePollSet(this.#pollSet, EPOLL_CTL.MOD, this.#fd, epollEvents);
  }

  stop() {
    this.#setPendingEvents(0);
  }

  destroy() {
    this.stop();
    this.#releasePollSet();
  }
}

module.exports = { Poller };
