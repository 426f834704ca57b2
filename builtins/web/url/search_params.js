// URLSearchParams, and the hooks by which a URL keeps its own in step.

const { parseQuery, serializeQuery } = internalBinding('url');
const { createCodedError } = require('internal/errors');
const { validateFunction } = require('internal/validators');
const { defineInterface, iterateEntries, INSPECT } = require('web/idl');
const { isObjectOrFunction } = require('internal/util');

const toText = (value) => `${value}`.toWellFormed();
const parseSearch = (text) => (text === '' ? [] : parseQuery(text[0] === '?' ? text.slice(1) : text));
const missing = (...names) => createCodedError('ERR_MISSING_ARGS', ...names);

function fromPairs(pairs) {
  const list = [];
  for (const pair of pairs) {
    const items = isObjectOrFunction(pair) && typeof pair[Symbol.iterator] === 'function' ? [...pair] : [];
    if (items.length !== 2) throw createCodedError('ERR_INVALID_TUPLE', 'Each query pair', '[name, value]');
    list.push(toText(items[0]), toText(items[1]));
  }
  return list;
}

function fromRecord(record) {
  // Two keys can become one once their lone surrogates are replaced.
  const fields = new Map();
  for (const key of Reflect.ownKeys(record)) {
    if (Reflect.getOwnPropertyDescriptor(record, key)?.enumerable) fields.set(toText(key), toText(record[key]));
  }
  return [...fields].flat();
}

/** @type {(params: any) => string[]} Checks the receiver and gives its names and values in turn. */
let listOf;
/** @type {(search: string, onChange: () => void) => URLSearchParams} */
let attach;
/** @type {(params: URLSearchParams, search: string) => void} */
let reload;

class URLSearchParams {
  /** @type {string[]} */
  #list;
  /** @type {(() => void) | undefined} */
  #onChange;

  static {
    listOf = (params) => {
      if (typeof params === 'object' && params !== null && #list in params) return params.#list;
      throw createCodedError('ERR_INVALID_THIS', 'URLSearchParams');
    };
    attach = (search, onChange) => {
      const params = new URLSearchParams(search);
      params.#onChange = onChange;
      return params;
    };
    reload = (params, search) => {
      params.#list = parseSearch(search);
    };
  }

  /** @param {any} [init] */
  constructor(init = undefined) {
    if (!isObjectOrFunction(init)) {
      this.#list = parseSearch(init === undefined ? '' : `${init}`);
      return;
    }
    const iterate = init[Symbol.iterator];
    if (iterate === undefined || iterate === null) this.#list = fromRecord(init);
    else if (typeof iterate === 'function') this.#list = fromPairs(init);
    else throw createCodedError('ERR_ARG_NOT_ITERABLE', 'Query pairs');
  }

  get size() {
    return listOf(this).length / 2;
  }

  append(name, value) {
    listOf(this);
    if (arguments.length < 2) throw missing('name', 'value');
    name = toText(name);
    value = toText(value);
    this.#list.push(name, value);
    this.#onChange?.();
  }

  delete(name, value = undefined) {
    listOf(this);
    if (arguments.length < 1) throw missing('name');
    this.#remove(toText(name), value === undefined ? value : toText(value), 0);
    this.#onChange?.();
  }

  #remove(name, value, from) {
    const list = this.#list;
    let kept = from;
    for (let i = from; i < list.length; i += 2) {
      if (list[i] === name && (value === undefined || list[i + 1] === value)) continue;
      list[kept++] = list[i];
      list[kept++] = list[i + 1];
    }
    list.length = kept;
  }

  #find(name, from) {
    let at = this.#list.indexOf(name, from);
    while (at % 2 === 1) at = this.#list.indexOf(name, at + 1);
    return at;
  }

  get(name) {
    listOf(this);
    if (arguments.length < 1) throw missing('name');
    const at = this.#find(toText(name), 0);
    return at < 0 ? null : this.#list[at + 1];
  }

  #valuesOf(name) {
    const values = [];
    for (let at = this.#find(name, 0); at >= 0; at = this.#find(name, at + 2)) values.push(this.#list[at + 1]);
    return values;
  }

  getAll(name) {
    listOf(this);
    if (arguments.length < 1) throw missing('name');
    return this.#valuesOf(toText(name));
  }

  has(name, value = undefined) {
    listOf(this);
    if (arguments.length < 1) throw missing('name');
    name = toText(name);
    return value === undefined ? this.#find(name, 0) >= 0 : this.#valuesOf(name).includes(toText(value));
  }

  set(name, value) {
    listOf(this);
    if (arguments.length < 2) throw missing('name', 'value');
    name = toText(name);
    value = toText(value);
    const at = this.#find(name, 0);
    if (at < 0) {
      this.#list.push(name, value);
    } else {
      this.#list[at + 1] = value;
      this.#remove(name, undefined, at + 2);
    }
    this.#onChange?.();
  }

  sort() {
    const list = listOf(this);
    const pairs = Array.from({ length: list.length / 2 }, (_, at) => [list[2 * at], list[2 * at + 1]]);
    this.#list = pairs.sort((a, b) => (a[0] < b[0] ? -1 : +(a[0] > b[0]))).flat();
    this.#onChange?.();
  }

  entries() {
    return new ParamsIterator(this, pickEntry);
  }

  forEach(callback, thisArg = undefined) {
    listOf(this);
    validateFunction(callback, 'callback');
    for (let i = 0; i < this.#list.length; i += 2) callback.call(thisArg, this.#list[i + 1], this.#list[i], this);
  }

  keys() {
    return new ParamsIterator(this, (name) => name);
  }

  values() {
    return new ParamsIterator(this, (_, value) => value);
  }

  toString() {
    return serializeQuery(listOf(this));
  }

  [INSPECT](depth, options) {
    return require('web/url/inspect').showParams(listOf(this), this.constructor.name, depth, options);
  }
}
defineInterface(URLSearchParams);
iterateEntries(URLSearchParams);

const pickEntry = (name, value) => [name, value];

class ParamsIterator {
  #params;
  #pick;
  #at = 0;

  constructor(params, pick) {
    listOf(params);
    this.#params = params;
    this.#pick = pick;
  }

  next() {
    if (!isObjectOrFunction(this) || !(#at in this))
      throw createCodedError('ERR_INVALID_THIS', 'URLSearchParamsIterator');
    const list = listOf(this.#params);
    if (this.#at >= list.length) return { value: undefined, done: true };
    return { value: this.#pick(list[this.#at++], list[this.#at++]), done: false };
  }

  [INSPECT](depth, options) {
    const rest = new ParamsIterator(this.#params, this.#pick);
    rest.#at = this.#at;
    return require('web/url/inspect').showIterator(rest, depth, options);
  }
}
Object.setPrototypeOf(ParamsIterator.prototype, Iterator.prototype);
defineInterface(ParamsIterator, 'URLSearchParams Iterator');
delete ParamsIterator.prototype.constructor;

/** @type {(params: URLSearchParams) => string} */
const serialize = (params) => serializeQuery(listOf(params));

module.exports = { URLSearchParams, attach, reload, serialize };
