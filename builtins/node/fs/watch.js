// `fs.watch`. All watchers share one inotify instance, since a user may have only 128 of those.

const { validateBoolean } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const active = require('internal/active_handles');
const { current, enter } = require('internal/async_context');
const EventEmitter = require('node/events/emitter');
const { Buffer } = require('node/buffer');
const { basename, join, resolve } = require('node/path');
const { SYNC, toPath, pathText, toOptions, decode } = require('node/fs/arguments');
const binding = internalBinding('fs');

const CHANGED = 0x6; // IN_MODIFY, IN_ATTRIB
const ARRIVED = 0x180; // IN_MOVED_TO, IN_CREATE
const MOVED_AWAY = 0x40;
const ABOUT_ITSELF = 0xc00; // IN_DELETE_SELF, IN_MOVE_SELF
const QUEUE_OVERFLOW = 0x4000;
const ENDED = 0x8000;
const IS_DIRECTORY = 0x40000000;
const DIRECTORY = 2;
/** In milliseconds. FAT has the coarsest timestamps. */
const TIMESTAMP_RESOLUTION = 2000;

let inotify;
/** @type {Map<number, Set<(mask: number, name: any) => void>>} */
const listeners = new Map();
let referenced = 0;

function dispatch(id, mask, name) {
  if (mask & QUEUE_OVERFLOW) {
    // It concerns every watch. Each watcher rescans on its own tick, so that one exception does not affect the others.
    for (const group of listeners.values()) for (const listener of group) process.nextTick(listener, mask);
    return;
  }
  const hearing = listeners.get(id);
  if (mask & ENDED) listeners.delete(id);
  else for (const listener of [...(hearing ?? [])]) if (hearing.has(listener)) listener(mask, name);
}

const instance = () => (inotify ??= binding.openWatches(dispatch));

/** Returns the function that stops listening. */
function listen(path, listener) {
  const id = binding.addWatch(instance(), path);
  if (!listeners.has(id)) listeners.set(id, new Set());
  const hearing = listeners.get(id).add(listener);
  return () => {
    hearing.delete(listener);
    if (hearing.size === 0 && listeners.delete(id)) binding.removeWatch(inotify, id);
  };
}

/** Returns what `operation` returns, or undefined if the file is missing or inaccessible. */
function tryFileOperation(operation) {
  try {
    return operation();
  } catch (error) {
    if (error.syscall === undefined) throw error;
  }
}

function toIgnoreTest(rule, name) {
  if (typeof rule === 'function') return rule;
  if (typeof rule === 'string') {
    if (rule === '') throw createCodedError('ERR_INVALID_ARG_VALUE', name, rule, 'must be a non-empty string');
    return (path) => require('internal/glob').matches(rule.includes('/') ? path : basename(path), rule);
  }
  if (require('node/util/types').isRegExp(rule)) return (path) => path.search(rule) >= 0;
  throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['string', 'RegExp', 'Function'], rule);
}

function toIgnoreTests(ignore) {
  if (Array.isArray(ignore)) return ignore.map((rule, i) => toIgnoreTest(rule, `options.ignore[${i}]`));
  return ignore === undefined || ignore === null ? [] : [toIgnoreTest(ignore, 'options.ignore')];
}

class FSWatcher extends EventEmitter {
  /** From each watched folder, relative to the root, to the function that stops watching it. */
  #watches = new Map();
  #root;
  #recursive;
  #encoding;
  #ignoreTests;
  #context = current();
  /** No change before this time can have been lost. */
  #scanTime = Date.now();
  #referenced = false;
  #closed = false;
  #handle;

  constructor(path, { persistent = true, recursive, encoding, ignore, throwIfNoEntry = true }) {
    super();
    validateBoolean(recursive ?? false, 'options.recursive');
    if (recursive) validateBoolean(persistent ?? true, 'options.persistent');
    this.#ignoreTests = toIgnoreTests(ignore);
    this.#root = recursive ? resolve(pathText(path)) : path;
    this.#recursive = recursive;
    this.#encoding = encoding || 'utf8';
    try {
      this.#add('', false);
    } catch (error) {
      this.#remove('');
      if (error.code === 'ENOENT' && !throwIfNoEntry) return;
      error.filename = error.path;
      throw error;
    }
    this.#handle = new active.ActiveHandle('FSEventWrap', this);
    if (persistent) this.ref();
  }

  #isIgnored(path) {
    return this.#ignoreTests.some((test) => test(path));
  }

  /** What a new folder came to hold before its watch began is reported from the listing. */
  #add(folder, isNew) {
    const path = folder ? join(this.#root, folder) : this.#root;
    const stop = listen(path, (mask, name) => this.#hear(folder, mask, name));
    this.#watches.get(folder)?.();
    this.#watches.set(folder, stop);
    if (!this.#recursive || binding.typeOf(`${path}/`) !== DIRECTORY) return;
    const [[, names, types]] = binding.list(path, false, false);
    names.forEach((name, i) => {
      const child = join(folder, name);
      if (isNew) this.#report('rename', Buffer.from(child));
      if (types[i] === DIRECTORY) this.#addInner(child, isNew);
    });
  }

  #addInner(folder, isNew) {
    try {
      if (!this.#closed && !(folder && this.#isIgnored(folder))) this.#add(folder, isNew);
    } catch (error) {
      // A folder may be gone again already, or closed to this user.
      if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(error.code) || !['watch', 'scandir'].includes(error.syscall))
        throw error;
    }
  }

  #remove(folder) {
    for (const [other, stop] of this.#watches) {
      if (folder !== '' && other !== folder && !other.startsWith(`${folder}/`)) continue;
      stop();
      this.#watches.delete(other);
    }
  }

  #hear(folder, mask, name) {
    if (folder && !name) {
      // The parent's watch reports it.
      if (mask & ABOUT_ITSELF && !binding.exists(join(this.#root, folder))) this.#watches.delete(folder);
      return;
    }
    name ??= Buffer.from(basename(pathText(this.#root)));
    if (folder) name = Buffer.concat([Buffer.from(`${folder}/`), name]);
    const outer = enter(this.#context);
    try {
      if (mask & QUEUE_OVERFLOW) return this.#rescan(name);
      const isInnerFolder = this.#recursive && mask & IS_DIRECTORY;
      if (isInnerFolder && mask & MOVED_AWAY) this.#remove(name.toString());
      this.#report(mask & ~CHANGED ? 'rename' : 'change', name);
      if (isInnerFolder && mask & ARRIVED) this.#watchArrival(name.toString(), true);
    } finally {
      enter(outer);
    }
  }

  /**
   * Recovers from lost events: renews the watches, and reports each entry that changed since the last scan. A deleted
   * entry is reported as a change of its directory.
   */
  #rescan(rootName) {
    const minimumTime = this.#scanTime - TIMESTAMP_RESOLUTION;
    this.#scanTime = Date.now();
    const previousWatches = this.#watches;
    if (this.#recursive) {
      this.#watches = new Map();
      try {
        this.#watchArrival('', false);
      } finally {
        for (const stop of previousWatches.values()) stop();
      }
    }
    const { stat, lstat } = require('node/fs/stats');
    const root = pathText(this.#root);
    const hasChanged = (stats) => stats === undefined || stats.ctimeMs >= minimumTime;
    const rootStats = tryFileOperation(() => stat(SYNC, this.#root));
    if (hasChanged(rootStats)) this.#report(rootStats?.isDirectory() === false ? 'change' : 'rename', rootName);
    for (const directory of this.#watches.keys()) {
      const path = join(root, directory);
      const isNew = !previousWatches.has(directory);
      const mayHaveNewEntries = isNew || hasChanged(tryFileOperation(() => stat(SYNC, path)));
      for (const name of tryFileOperation(() => binding.names(path, false, false)) ?? []) {
        const stats = tryFileOperation(() => lstat(SYNC, join(path, name)));
        if (!isNew && !hasChanged(stats)) continue;
        const relativePath = Buffer.from(join(directory, name));
        if (mayHaveNewEntries || stats?.isDirectory()) this.#report('rename', relativePath);
        if (stats?.isDirectory() === false) this.#report('change', relativePath);
      }
    }
  }

  #watchArrival(folder, isNew) {
    try {
      this.#addInner(folder, isNew);
    } catch (error) {
      if (error.syscall !== 'watch' && error.syscall !== 'scandir') throw error;
      this.emit('error', error);
    }
  }

  #report(event, name) {
    if (this.#closed || this.#isIgnored(name.toString())) return;
    const emitChange = () => this.emit('change', event, decode(name, this.#encoding));
    if (active.observer === undefined) emitChange();
    else active.observer.run(this.#handle, emitChange);
  }

  #setReferenced(wanted) {
    if (wanted !== this.#referenced) binding.refWatches(instance(), (referenced += wanted ? 1 : -1) > 0);
    this.#referenced = wanted;
    this.#handle?.setReferenced(wanted);
    return this;
  }

  ref() {
    return this.#setReferenced(this.#watches.size > 0);
  }

  unref() {
    return this.#setReferenced(false);
  }

  /** Has no effect: a watcher starts when it is made. */
  start() {}

  close() {
    if (this.#closed) return;
    this.#closed = true;
    this.#remove('');
    this.unref();
    this.#handle?.close();
    process.nextTick(() => this.emit('close'));
  }
}

/** @type {(path: any, options?: any, listener?: any) => FSWatcher} */
exports.watch = (path, options, listener) => {
  if (typeof options === 'function') listener = options;
  options = toOptions(options);
  const watcher = new FSWatcher(toPath(path, 'filename'), options);
  if (listener) watcher.on('change', listener);
  const { signal } = options;
  const close = () => watcher.close();
  if (signal?.aborted) process.nextTick(close);
  else if (signal) watcher.once('close', require('internal/on_abort').onAbort(signal, close));
  return watcher;
};
