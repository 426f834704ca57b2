// Headers.

const { fieldKey } = internalBinding('http');
const { defineInterface, INSPECT } = require('web/idl');
const { needArguments, toByteString, iteratePairs } = require('web/fetch/idl');

/** The fields behind a Headers object, which the rest of fetch uses without the checks. */
class FieldList {
  /** @type {Map<string, { name: string, values: string[] }>} By the name in lower case. */
  fields = new Map();
  /** @type {string[][] | null} */
  sorted = null;
  isFrozen = false;

  get(key) {
    return this.fields.get(key)?.values.join(key === 'cookie' ? '; ' : ', ') ?? null;
  }

  has(key) {
    return this.fields.has(key);
  }

  set(key, value, name = key) {
    this.sorted = null;
    this.fields.set(key, { name, values: [value] });
  }

  append(key, value, name = key) {
    this.sorted = null;
    if (!this.fields.get(key)?.values.push(value)) this.set(key, value, name);
  }

  delete(key) {
    this.sorted = null;
    this.fields.delete(key);
  }

  pairs() {
    const toPairs = (key) =>
      (key === 'set-cookie' ? this.fields.get(key).values : [this.get(key)]).map((value) => [key, value]);
    return (this.sorted ??= [...this.fields.keys()].sort().flatMap(toPairs));
  }

  copy() {
    const list = new FieldList();
    for (const [key, { name, values }] of this.fields) list.fields.set(key, { name, values: [...values] });
    return list;
  }
}

function toKey(name, where) {
  const key = fieldKey(name);
  if (key === undefined) throw new TypeError(`${where}: "${toByteString(name)}" is an invalid header name.`);
  return key;
}

const isSpace = (char) => char === ' ' || char === '\t' || char === '\r' || char === '\n';

function toValue(value, where) {
  const text = toByteString(value);
  let start = 0;
  let end = text.length;
  while (isSpace(text[start])) start++;
  while (end > start && isSpace(text[end - 1])) end--;
  const trimmed = text.slice(start, end);
  if (/[\0\r\n]/.test(trimmed)) throw new TypeError(`${where}: "${trimmed}" is an invalid header value.`);
  return trimmed;
}

function change(list, method, name, value) {
  const where = `Headers.${method}`;
  name = `${name}`;
  const key = toKey(name, where);
  if (method !== 'delete') value = toValue(value, where);
  if (list.isFrozen) throw new TypeError('immutable');
  list[method](key, value, name);
}

/** @type {(init: any) => FieldList} */
function toFieldList(init) {
  if (Object(init) !== init) {
    const kinds = 'sequence<sequence<ByteString>>, record<ByteString, ByteString>';
    throw new TypeError(`Headers constructor: Argument 1 could not be converted to one of: ${kinds}.`);
  }
  const iterate = init[Symbol.iterator];
  if (iterate === Headers.prototype[Symbol.iterator]) return listOf(init).copy();
  const list = new FieldList();
  for (const item of typeof iterate === 'function' ? init : Object.entries(init)) {
    const pair = Object(item) === item ? [...item] : [item];
    if (pair.length !== 2) {
      throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
    }
    change(list, 'append', pair[0], pair[1]);
  }
  return list;
}

/** @type {(headers: any) => FieldList} */
let listOf;

class Headers {
  #list;

  static {
    listOf = (headers) => headers.#list;
  }

  /** @param {any} [init] */
  constructor(init = undefined) {
    this.#list = init === undefined ? new FieldList() : init instanceof FieldList ? init : toFieldList(init);
  }

  append(name, value) {
    needArguments(arguments.length, 2, 'Headers.append');
    change(this.#list, 'append', name, value);
  }

  delete(name) {
    needArguments(arguments.length, 1, 'Headers.delete');
    change(this.#list, 'delete', name);
  }

  get(name) {
    needArguments(arguments.length, 1, 'Headers.get');
    return this.#list.get(toKey(`${name}`, 'Headers.get'));
  }

  has(name) {
    needArguments(arguments.length, 1, 'Headers.has');
    return this.#list.has(toKey(`${name}`, 'Headers.has'));
  }

  set(name, value) {
    needArguments(arguments.length, 2, 'Headers.set');
    change(this.#list, 'set', name, value);
  }

  getSetCookie() {
    return [...(this.#list.fields.get('set-cookie')?.values ?? [])];
  }

  [INSPECT](depth, options) {
    const list = this.#list;
    const fields = Object.fromEntries([...list.fields].map(([key, { name }]) => [name, list.get(key)]));
    return require('web/inspect').inspectWebObject(this, fields, depth, options);
  }
}
iteratePairs(Headers, (headers) => listOf(headers).pairs());
defineInterface(Headers);

module.exports = { Headers, FieldList, toFieldList };
