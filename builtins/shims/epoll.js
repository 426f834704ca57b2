// The addon of the package epoll, on the event loop instead of a thread.

const { binding } = require('internal/hardware');
const { EPOLL_EVENTS, EPOLL_CTL, describeErrno } = require('shims/support');

class Epoll {
  #callback;
  /** @type {Set<number>} */
  #descriptors = new Set();
  /** @type {NativePollSet | undefined} It exists only while it has descriptors, as onoff never calls `close`. */
  #pollSet;

  /** @param {(error: null, fd: number, events: number) => void} callback */
  constructor(callback) {
    if (typeof callback !== 'function') throw new Error('First argument to constructor must be a callback');
    this.#callback = callback;
  }

  get closed() {
    return this.#callback === undefined;
  }

  #update(method, operation, fd, events) {
    if (this.closed) throw new Error(`${method} can't be called after calling close`);
    if (typeof fd !== 'number' || (fd | 0) !== fd || typeof events !== 'number') {
      throw new Error(`incorrect arguments passed to ${method}(int fd${method === 'remove' ? '' : ', int events'})`);
    }
    // A descriptor that was closed first has left the kernel's set, and must not keep the process alive.
    if (operation === EPOLL_CTL.DEL) this.#descriptors.delete(fd);
    try {
      const callback = this.#callback;
      this.#pollSet ??= binding.createPollSet((readyFd, readyEvents) => callback(null, readyFd, readyEvents));
      binding.refPollSet(this.#pollSet, true);
      binding.updatePollSet(this.#pollSet, operation, fd, events | 0);
      if (operation === EPOLL_CTL.ADD) this.#descriptors.add(fd);
    } catch (error) {
      throw new Error(describeErrno(error.errno));
    } finally {
      if (this.#descriptors.size === 0) this.#releasePollSet();
    }
    return this;
  }

  #releasePollSet() {
    if (this.#pollSet !== undefined) binding.closePollSet(this.#pollSet);
    this.#pollSet = undefined;
  }

  /** @type {(fd: number, events: number) => Epoll} */
  add(fd, events) {
    return this.#update('add', EPOLL_CTL.ADD, fd, events);
  }

  /** @type {(fd: number, events: number) => Epoll} */
  modify(fd, events) {
    return this.#update('modify', EPOLL_CTL.MOD, fd, events);
  }

  /** @type {(fd: number) => Epoll} */
  remove(fd) {
    return this.#update('remove', EPOLL_CTL.DEL, fd, 0);
  }

  close() {
    if (this.closed) throw new Error("close can't be called more than once");
    this.#callback = undefined;
    this.#releasePollSet();
    return null;
  }
}
Object.assign(Epoll, EPOLL_EVENTS);

module.exports = { createBinding: () => ({ Epoll }) };
