// PerformanceObserver, and the buffers that it and the timeline read.

const { validateFunction, validateObject } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { now } = require('node/perf_hooks/clock');
const { PerformanceNodeEntry, fieldsOf, makeEntry } = require('node/perf_hooks/entries');
const { defineInterface } = require('web/idl');

const SUPPORTED_TYPES = Object.freeze(['dns', 'function', 'http', 'mark', 'measure', 'net', 'resource']);

/** @type {Record<string, any[]>} */
const buffers = { mark: [], measure: [], resource: [] };
/** @type {Map<object, { types: Set<string>, queue: any[], deliver: () => void }>} */
const active = new Map();

/** @type {(list: any[], name?: string, type?: string) => any[]} The matching entries, oldest first. */
const select = (list, name, type) =>
  list
    .filter(
      (entry) =>
        (name === undefined || fieldsOf(entry).name === name) &&
        (type === undefined || fieldsOf(entry).entryType === type),
    )
    .sort((one, other) => one.startTime - other.startTime);

function enqueue(state, entry) {
  if (state.queue.push(entry) === 1) require('node/timers').setImmediate(state.deliver);
}

/** @param {any} entry */
function announce(entry) {
  if (active.size === 0) return;
  for (const state of active.values()) if (state.types.has(entry.entryType)) enqueue(state, entry);
}

/**
 * Starts to time something, if it is observed.
 * @param {string} entryType
 * @param {string} name
 * @returns {((detail: unknown, extra?: object) => void) | undefined} ends it
 */
function startEntry(entryType, name) {
  if (!active.values().some((state) => state.types.has(entryType))) return undefined;
  const startTime = now();
  return (detail, extra) => {
    announce(
      Object.assign(
        makeEntry(PerformanceNodeEntry, { name, entryType, startTime, duration: now() - startTime, detail }),
        extra,
      ),
    );
  };
}

const lists = new WeakMap();

function entriesOf(list) {
  if (!lists.has(list)) throw createCodedError('ERR_INVALID_THIS', 'PerformanceObserverEntryList');
  return lists.get(list);
}

class PerformanceObserverEntryList {
  constructor() {
    throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  getEntries() {
    return select(entriesOf(this));
  }

  getEntriesByType(type) {
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'type');
    return select(entriesOf(this), undefined, `${type}`);
  }

  getEntriesByName(name, type = undefined) {
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'name');
    return select(entriesOf(this), `${name}`, type ?? undefined);
  }
}

class PerformanceObserver {
  #state;

  /** @param {(list: PerformanceObserverEntryList, observer: PerformanceObserver) => void} callback */
  constructor(callback) {
    validateFunction(callback, 'callback');
    const deliver = () => {
      const list = Object.create(PerformanceObserverEntryList.prototype);
      lists.set(list, this.takeRecords());
      if (lists.get(list).length > 0) callback.call(this, list, this);
    };
    this.#state = { types: new Set(), queue: [], deliver };
  }

  /** @param {{ entryTypes?: string[], type?: string, buffered?: boolean }} options */
  observe(options = {}) {
    validateObject(options, 'options');
    const { entryTypes, type, buffered } = options;
    if (entryTypes === undefined && type === undefined)
      throw createCodedError('ERR_MISSING_ARGS', 'options.entryTypes', 'options.type');
    if (entryTypes != null && type != null) {
      throw createCodedError(
        'ERR_INVALID_ARG_VALUE',
        'options.entryTypes',
        entryTypes,
        'options.entryTypes can not set with options.type together',
      );
    }
    const state = this.#state;
    if (entryTypes !== undefined) {
      if (!Array.isArray(entryTypes))
        throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.entryTypes', 'string[]', entryTypes);
      state.types = new Set(entryTypes);
    } else {
      state.types.add(type);
      if (buffered && Object.hasOwn(buffers, type)) for (const entry of buffers[type]) enqueue(state, entry);
    }
    active.set(this, state);
    require('node/net/observers').observers.time = (entryType, name) => startEntry(entryType, name) ?? (() => {});
  }

  disconnect() {
    active.delete(this);
    this.#state.types.clear();
    this.takeRecords();
    if (active.size === 0) require('node/net/observers').observers.time = undefined;
  }

  takeRecords() {
    return this.#state.queue.splice(0);
  }

  static get supportedEntryTypes() {
    return SUPPORTED_TYPES;
  }
}
defineInterface(PerformanceObserver);
defineInterface(PerformanceObserverEntryList);

module.exports = { PerformanceObserver, PerformanceObserverEntryList, announce, buffers, select, startEntry };
