// `fs.watchFile`: polls a file's status.

const { validateFunction, validateUint32 } = require('internal/validators');
const { ActiveHandle } = require('internal/active_handles');
const EventEmitter = require('node/events/emitter');
const { resolve } = require('node/path');
const { setTimeout, clearTimeout } = require('node/timers');
const { toPath, pathText } = require('node/fs/arguments');
const { converterFor } = require('node/fs/stats');
const binding = internalBinding('fs');

const MISSING = new Array(20).fill(0);
// Reading a file is no change.
const isAccessTime = (index) => index === 10 || index === 11;

/** @type {Map<string, StatWatcher>} */
const watchers = new Map();

class StatWatcher extends EventEmitter {
  #referenced;
  #stopped = false;
  /** @type {InstanceType<typeof ActiveHandle> & { timer?: ReturnType<typeof setTimeout> }} */
  #handle;

  constructor(path, options) {
    super();
    const { interval = 5007, persistent = true } = options;
    validateUint32(interval, 'interval');
    this.#referenced = persistent;
    this.#handle = new ActiveHandle('StatWatcher', this);
    this.#handle.setReferenced(persistent);
    const convert = converterFor(options);
    let lastFound = MISSING;
    let lastFailure;
    const compare = (error, now = MISSING) => {
      if (this.#stopped) return;
      this.#handle.timer = setTimeout(poll, interval);
      if (!this.#referenced) this.#handle.timer.unref();
      const before = lastFound;
      const differs = !error && before !== MISSING && now.some((value, i) => value !== before[i] && !isAccessTime(i));
      const isNews = differs || error?.code !== lastFailure;
      lastFailure = error?.code;
      if (!error) lastFound = now;
      if (isNews) this.emit('change', convert(now), convert(before));
    };
    const poll = () => binding.stat(path, true, true, true, compare);
    poll();
  }

  ref() {
    this.#referenced = true;
    this.#handle.timer?.ref();
    this.#handle.setReferenced(!this.#stopped);
    return this;
  }

  unref() {
    this.#referenced = false;
    this.#handle.timer?.unref();
    this.#handle.setReferenced(false);
    return this;
  }

  /** Has no effect: a watcher starts when it is made. */
  start() {}

  stop() {
    if (this.#stopped) return;
    this.#stopped = true;
    clearTimeout(this.#handle.timer);
    this.#handle.close();
    process.nextTick(() => this.emit('stop'));
  }
}

const keyOf = (path) => resolve(pathText(toPath(path)));

/** @type {(path: any, options?: any, listener?: any) => StatWatcher} */
exports.watchFile = (path, options, listener) => {
  path = keyOf(path);
  if (typeof options !== 'object' || options === null) [options, listener] = [{}, options];
  validateFunction(listener, 'listener');
  if (!watchers.has(path)) watchers.set(path, new StatWatcher(path, options));
  return watchers.get(path).addListener('change', listener);
};

/** @type {(path: any, listener?: any) => void} */
exports.unwatchFile = (path, listener) => {
  path = keyOf(path);
  const watcher = watchers.get(path);
  if (!watcher) return;
  if (typeof listener === 'function') watcher.removeListener('change', listener);
  else watcher.removeAllListeners('change');
  if (watcher.listenerCount('change') > 0) return;
  watcher.stop();
  watchers.delete(path);
};
