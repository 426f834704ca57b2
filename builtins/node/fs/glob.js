// Finds the paths that match glob patterns, reading only the directories that a pattern can reach.

const {
  validateArray,
  validateBoolean,
  validateInteger,
  validateObject,
  validateString,
} = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { ANY_DEPTH, compile, matches, matchesName } = require('internal/glob');
const { basename, dirname, join, relative, resolve } = require('node/path');
const { call, checkCallback, toPath, pathText } = require('node/fs/arguments');
const { Dirent, readdir } = require('node/fs/dirent');
const runSteps = require('node/fs/steps');
const binding = internalBinding('fs');

const DIRECTORY = 2;

function checkStrings(values, name) {
  validateArray(values, name);
  values.forEach((value, i) => validateString(value, `${name}[${i}]`));
}

/** One search. A cursor is a pattern's segments and how many of them the path so far has used. */
class Search {
  #root;
  #withFileTypes;
  #follow;
  #maxDepth;
  #isExcluded;
  /** The folders still to visit, each with its cursors, the next one last. */
  #pending = [];
  #found = new Set();
  #results = [];

  constructor(pattern, options = {}) {
    validateObject(options, 'options');
    const { cwd, exclude, withFileTypes, followSymlinks = false } = options;
    validateBoolean(followSymlinks, 'options.followSymlinks');
    this.#maxDepth = options.maxDepth ?? Infinity;
    if (this.#maxDepth !== Infinity) validateInteger(this.#maxDepth, 'options.maxDepth', 0);
    this.#root = pathText(toPath(cwd ?? '.', 'options.cwd'));
    this.#withFileTypes = Boolean(withFileTypes);
    this.#follow = followSymlinks;
    if (Array.isArray(exclude)) {
      checkStrings(exclude, 'options.exclude');
      const absolute = exclude.map((other) => resolve(this.#root, other));
      this.#isExcluded = (path) => absolute.some((other) => matches(resolve(this.#root, path), other));
    } else if (typeof exclude === 'function') {
      // Node also asks about the bare names that a `**` meets, and programs rely on that.
      this.#isExcluded = (path, entry, isDeep) =>
        withFileTypes ? exclude(entry) : exclude(path) || (isDeep && path !== entry.name && exclude(entry.name));
    } else if (exclude !== undefined && exclude !== null) {
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.exclude', ['string[]', 'function'], exclude);
    }
    if (typeof pattern === 'object') checkStrings(pattern, 'patterns');
    else validateString(pattern, 'patterns');

    const all = [pattern].flat().flatMap((text) => (text ? compile(text) : []));
    for (const path of ['/', '.']) {
      const mine = all.filter((segments) => (segments[0] === '') === (path === '/'));
      const cursors = mine.map((segments) => ({ segments, at: path === '/' ? 1 : 0 }));
      if (cursors.length > 0) this.#pending.push({ path, cursors, ancestors: [] });
    }
  }

  get isDone() {
    return this.#pending.length === 0;
  }

  #locate(path) {
    return path[0] === '/' ? path : join(this.#root, path);
  }

  /** The segments of the path from `cwd` to `path`, whose count `maxDepth` limits. */
  #getRelativeSegments(path) {
    return relative(this.#root, this.#locate(path)).split('/').filter(Boolean);
  }

  /** Whether every match that `cursors` can find inside `path` is deeper than `maxDepth`. */
  #isAtMaxDepth(path, cursors) {
    if (this.#maxDepth === Infinity || cursors.some(({ segments, at }) => segments.includes('..', at))) return false;
    const segments = this.#getRelativeSegments(path);
    return segments.length >= this.#maxDepth && segments.at(-1) !== '..';
  }

  #report(path, entry) {
    if (this.#maxDepth !== Infinity && this.#getRelativeSegments(path).length > this.#maxDepth) return;
    if (this.#found.size === this.#found.add(path).size) return;
    this.#results.push(this.#withFileTypes ? entry : path);
  }

  *#entryAt(path) {
    const place = this.#locate(path);
    const type = yield (done) => call(done, binding.typeOf, [place]);
    return type === undefined ? undefined : new Dirent(basename(place), type, dirname(place));
  }

  *#list(path) {
    try {
      return yield (done) => readdir(done, this.#locate(path), { withFileTypes: true });
    } catch {
      return []; // what cannot be read holds no match
    }
  }

  /** Adds the cursors that a `**` matching nothing leads to. */
  #spread(cursors) {
    const all = [];
    const add = (segments, at) => {
      if (all.some((other) => other.segments === segments && other.at === at)) return;
      all.push({ segments, at });
      if (segments[at] === ANY_DEPTH || segments[at] === '.') add(segments, at + 1);
    };
    for (const { segments, at } of cursors) add(segments, at);
    return all;
  }

  /** Visits one folder, and returns the matches that it gave. */
  *visit() {
    let { path, entry, cursors, ancestors } = this.#pending.pop();
    const place = this.#locate(path);
    if (!entry?.isDirectory() && (yield (done) => call(done, binding.typeOf, [`${place}/`])) !== DIRECTORY) return [];
    cursors = this.#spread(cursors);
    if (cursors.some(({ segments, at }) => !segments[at])) this.#report(path, entry ?? (yield* this.#entryAt(path)));
    cursors = cursors.filter(({ segments, at }) => segments[at] && segments[at] !== '.');
    if (this.#isAtMaxDepth(path, cursors)) return this.#results.splice(0);
    if (this.#follow) {
      const real = yield (done) => call(done, binding.realpath, [place, false]);
      if (ancestors.includes(real)) cursors = cursors.filter(({ segments, at }) => segments[at] !== ANY_DEPTH);
      ancestors = [...ancestors, real];
    }

    const wanted = cursors.map(({ segments, at }) => segments[at]);
    const mustList = wanted.some((segment) => typeof segment !== 'string');
    const entries = mustList ? yield* this.#list(path) : [];
    const names = entries.map(({ name }) => name);
    for (const name of new Set(wanted)) {
      if (typeof name !== 'string' || (mustList && name !== '..')) continue;
      const named = yield* this.#entryAt(join(path, name));
      if (named) entries[names.push(name) - 1] = named;
    }

    const prefix = path === '.' ? '' : path === '/' ? path : `${path}/`;
    const below = [];
    for (let i = 0; i < entries.length; i++) {
      const child = names[i] === '..' ? join(path, '..') : prefix + names[i];
      const next = this.#advance(cursors, child, names[i], entries[i]);
      if (next.length > 0) below.push({ path: child, entry: entries[i], cursors: next, ancestors });
    }
    for (let i = below.length - 1; i >= 0; i--) this.#pending.push(below[i]);
    return this.#results.splice(0);
  }

  /** Reports the entry if it ends a pattern, and returns the cursors that go on inside it. */
  #advance(cursors, path, name, entry) {
    const next = [];
    const isLink = entry.isSymbolicLink();
    let isMatch = false;
    let isAnyDeep = false;
    for (let i = 0; i < cursors.length; i++) {
      const { segments, at } = cursors[i];
      const isDeep = segments[at] === ANY_DEPTH;
      if (isDeep ? name[0] === '.' : !matchesName(segments[at], name)) continue;
      isAnyDeep ||= isDeep;
      if (at === segments.length - 1) isMatch = true;
      // Without `followSymlinks`, only a literal name that does not follow `**` leads through a link.
      const followsLink =
        isLink && (this.#follow || (typeof segments[at] === 'string' && segments[at - 1] !== ANY_DEPTH));
      if (!followsLink && !entry.isDirectory()) continue;
      if (isDeep) next.push(cursors[i]);
      else if (at < segments.length - 1) next.push({ segments, at: at + 1 });
    }
    if ((isMatch || next.length > 0) && this.#isExcluded?.(path, entry, isAnyDeep)) return [];
    if (isMatch) this.#report(path, entry);
    return next;
  }

  *all() {
    const found = [];
    while (!this.isDone) found.push(yield* this.visit());
    return found.flat();
  }
}

/** @type {(done: import('node/fs/arguments').Done, pattern: any, options?: any) => any} */
exports.glob = (done, pattern, options) => {
  checkCallback(done);
  return runSteps(done, new Search(pattern, options).all());
};

/** @type {(pattern: any, options?: any) => AsyncGenerator<any>} */
exports.iterate = async function* (pattern, options) {
  const search = new Search(pattern, options);
  while (!search.isDone) {
    yield* await new Promise((fulfil, reject) => {
      runSteps((error, found) => (error ? reject(error) : fulfil(found)), search.visit());
    });
  }
};
