// FormData.

const { defineInterface, INSPECT } = require('web/idl');
const { needArguments, isBlob, iteratePairs } = require('web/fetch/idl');

const toText = (value) => `${value}`.toWellFormed();

function toEntry(where, count, name, value, filename) {
  needArguments(count, 2, where);
  if (!isBlob(value)) {
    if (count > 2 && filename !== undefined) throw new TypeError(`${where}: Expected value to be an instance of Blob.`);
    return [toText(name), toText(value)];
  }
  const isFile = value[Symbol.toStringTag] === 'File';
  if (isFile && filename === undefined) return [toText(name), value];
  const { type, lastModified } = value;
  return [toText(name), new (require('web/blob').File)([value], toText(filename ?? 'blob'), { type, lastModified })];
}

let entriesOf;

class FormData {
  /** @type {any[][]} */
  #entries = [];

  static {
    entriesOf = (form) => form.#entries;
  }

  constructor(form = undefined) {
    if (form !== undefined)
      throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
  }

  append(name, value, filename = undefined) {
    this.#entries.push(toEntry('FormData.append', arguments.length, name, value, filename));
  }

  delete(name) {
    needArguments(arguments.length, 1, 'FormData.delete');
    name = toText(name);
    this.#entries = this.#entries.filter((entry) => entry[0] !== name);
  }

  #valuesOf(name) {
    name = toText(name);
    return this.#entries.filter((entry) => entry[0] === name).map((entry) => entry[1]);
  }

  get(name) {
    needArguments(arguments.length, 1, 'FormData.get');
    return this.#valuesOf(name)[0] ?? null;
  }

  getAll(name) {
    needArguments(arguments.length, 1, 'FormData.getAll');
    return this.#valuesOf(name);
  }

  has(name) {
    needArguments(arguments.length, 1, 'FormData.has');
    return this.#valuesOf(name).length > 0;
  }

  set(name, value, filename = undefined) {
    const entry = toEntry('FormData.set', arguments.length, name, value, filename);
    const first = this.#entries.findIndex((other) => other[0] === entry[0]);
    this.#entries = this.#entries.filter((other) => other[0] !== entry[0]);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, entry);
  }

  [INSPECT](depth, options) {
    const groups = Map.groupBy(this.#entries, (entry) => entry[0]);
    const shown = [...groups].map(([name, all]) => [name, all.length > 1 ? all.map((entry) => entry[1]) : all[0][1]]);
    return require('web/inspect').inspectWebObject(this, Object.fromEntries(shown), depth, options);
  }
}
iteratePairs(FormData, entriesOf);
defineInterface(FormData);

module.exports = { FormData };
