// Works out how every object that is not a plain object or array prints.

const { internalValues, namedKeys } = internalBinding('types');
const { inspect, arrayItems, moreItems } = require('internal/inspect');

const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn } = Object;

/** The classes of the language itself, whose methods `showHidden` leaves out. */
const STANDARD_CLASS = new RegExp(
  '^(?:Object|Function|Array|Number|Boolean|String|Symbol|Date|Promise|RegExp|BigInt|Iterator|DataView|Proxy|' +
    '(?:Aggregate|Eval|Range|Reference|Syntax|Type|URI|Suppressed)?Error|(?:Shared)?ArrayBuffer|' +
    '(?:Weak)?(?:Map|Set)|WeakRef|FinalizationRegistry|(?:Big)?(?:Int|Uint|Float)\\d+(?:Clamped)?Array)$',
);

/** @type {(name: string) => boolean} */
const isStandardClass = (name) => STANDARD_CLASS.test(name);

function isInstance(value, Class) {
  try {
    return value instanceof Class;
  } catch {
    return false;
  }
}

/** The name of the nearest class that the value belongs to; null for a value without a prototype. */
function classNameOf(printer, value, kind, level) {
  for (let holder = value; holder !== null; holder = getPrototypeOf(holder)) {
    const Class = getOwnPropertyDescriptor(holder, 'constructor')?.value;
    if (typeof Class === 'function' && Class.name !== '' && isInstance(value, Class)) return String(Class.name);
  }
  const prototype = getPrototypeOf(value);
  if (prototype === null) return null;
  if (level > printer.depth) return `${kind} <Complex prototype>`;
  const parent = classNameOf(printer, prototype, 'Object', level + 1);
  return `${kind} <${parent ?? inspect(prototype, { ...printer.options, customInspect: false, depth: -1 })}>`;
}

/** Prints the data and accessors that a program's own classes put on up to three prototypes. */
function inheritedEntries(printer, value, level) {
  const entries = [];
  const met = new Set(Reflect.ownKeys(value)).add('constructor');
  printer.ancestors.push(value);
  for (let holder = getPrototypeOf(value), step = 0; holder && step < 3; holder = getPrototypeOf(holder), step++) {
    if (isStandardClass(getOwnPropertyDescriptor(holder, 'constructor')?.value?.name)) break;
    for (const key of Reflect.ownKeys(holder)) {
      if (met.has(key)) continue;
      met.add(key);
      if (typeof getOwnPropertyDescriptor(holder, key).value === 'function') continue;
      const entry = printer.property(holder, key, level + 1, false, value);
      entries.push(printer.options.colors ? `\x1b[2m${entry}\x1b[22m` : entry);
    }
  }
  printer.ancestors.pop();
  return entries;
}

/** One object on its way to an outline. Each method named after an engine class fills in what is special to it. */
class Subject {
  // Declared, so that a setter of this name on Object.prototype is not called.
  name;

  constructor(printer, value, kind, level) {
    this.printer = printer;
    this.value = value;
    this.kind = kind;
    this.level = level;
    this.className = classNameOf(printer, value, kind, level);
    this.tag = this.ownTag();
    this.name = this.title(kind);
    this.base = '';
    this.open = '{';
    this.close = '}';
    this.keys = null;
    this.items = null;
    this.isList = false;
    this.inherited = undefined;
    /** The style of `base` when it stands alone. */
    this.baseStyle = '';
  }

  /** Symbol.toStringTag, unless it repeats the class or will show among the properties. */
  ownTag() {
    let tag;
    try {
      tag = this.value[Symbol.toStringTag];
    } catch {
      return '';
    }
    if (typeof tag !== 'string' || tag === this.className) return '';
    const own = getOwnPropertyDescriptor(this.value, Symbol.toStringTag);
    return own && (own.enumerable || this.printer.options.showHidden) ? '' : tag;
  }

  /** "Class(size) [tag]". `standIn` names an object that has no prototype. */
  title(standIn, size = '') {
    const { className, tag } = this;
    if (className === null) return `[${standIn}${size}: null prototype]${tag && tag !== standIn ? ` [${tag}]` : ''}`;
    const at = tag ? className.indexOf(tag) : 0;
    const following = className[at + tag.length];
    const isImplied = tag === '' || (at !== -1 && (following === undefined || following !== following.toLowerCase()));
    return isImplied ? className + size : `${className}${size} [${tag}]`;
  }

  /** Reads an accessor of the standard prototype, which the value may have lost. */
  read(Class, key) {
    return Reflect.get(Class.prototype, key, this.value);
  }

  list(open, items, length) {
    this.keys = namedKeys(this.value, Boolean(this.printer.options.showHidden));
    this.open = open;
    this.close = ']';
    this.isList = true;
    this.items = length === 0 ? null : items;
  }

  plain() {
    // Reached only where a URL's own inspect method is turned off, as in the diff of an assertion.
    if (this.className === 'URL' && typeof this.value.href === 'string') {
      this.base = this.value.href;
      return;
    }
    const isPlain = this.className === 'Object' && this.tag === '';
    if (this.kind === 'Arguments' && this.className === 'Object') this.open = '[Arguments] {';
    else if (!isPlain) this.open = `${this.name} {`;
  }

  array() {
    const { length } = this.value;
    const isPlain = this.className === 'Array' && this.tag === '';
    this.list(isPlain ? '[' : `${this.title('Array', `(${length})`)} [`, arrayItems, length);
  }

  typedArray() {
    const length = this.read(Uint8Array, 'length');
    const { showHidden } = this.printer.options;
    const items = (printer, array, level) => {
      const entries = [];
      for (let i = 0; i < length && i < printer.maxItems; i++) entries.push(printer.value(array[i], level));
      if (length > entries.length) entries.push(moreItems(length - entries.length));
      if (!showHidden) return entries;
      const buffer = `[buffer]: ArrayBuffer { [byteLength]: ${printer.value(array.buffer?.byteLength, level)} }`;
      const facts = ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset'];
      return [...entries, ...hiddenEntries(printer, array, facts, level), buffer];
    };
    this.list(`${this.title(this.kind, `(${length})`)} [`, items, showHidden ? 1 : length);
  }

  collection() {
    const isMap = this.kind === 'Map';
    const size = this.read(isMap ? Map : Set, 'size');
    this.open = `${this.title(this.kind, `(${size})`)} {`;
    if (size === 0) return;
    this.items = (printer, value, level) => {
      const entries = printEntries(printer, internalValues(value, Math.min(size, printer.maxItems)), isMap, level);
      return size > entries.length ? [...entries, moreItems(size - entries.length)] : entries;
    };
  }

  weakCollection() {
    this.container((printer, value, level) => {
      if (!printer.options.showHidden) return [printer.style('<items unknown>', 'special')];
      return limited(printer, printEntries(printer, internalValues(value), this.kind === 'WeakMap', level).sort());
    });
  }

  iterator() {
    const { 0: yieldsPairs } = internalValues(this.value, 0);
    const label = yieldsPairs ? this.kind.replace('Iterator', 'Entries') : this.kind;
    this.open = this.tag && this.tag !== this.kind ? `[${this.tag}] [${label}] {` : `[${label}] {`;
    this.items = (printer, value, level) => {
      const flat = internalValues(value).slice(1);
      const count = yieldsPairs ? flat.length / 2 : flat.length;
      const entries = [];
      printer.indent += 2;
      for (let i = 0; i < count && i < printer.maxItems; i++) {
        const parts = (yieldsPairs ? [flat[2 * i], flat[2 * i + 1]] : [flat[i]]).map((v) => printer.value(v, level));
        entries.push(yieldsPairs ? printer.arrange(parts, { base: '', open: '[', close: ']' }, level) : parts[0]);
      }
      printer.indent -= 2;
      return count > entries.length ? [...entries, moreItems(count - entries.length)] : entries;
    };
  }

  container(items) {
    this.open = `${this.name} {`;
    this.items = items;
  }

  promise() {
    this.container((printer, value, level) => {
      const { 0: state, 1: result } = internalValues(value);
      if (state === 0) return [printer.style('<pending>', 'special')];
      const text = printer.nested(result, level);
      return [state === 1 ? text : `${printer.style('<rejected>', 'special')} ${text}`];
    });
  }

  arrayBuffer() {
    this.container((printer, value, level) => {
      const length = hiddenEntries(printer, value, ['byteLength'], level);
      if (value.detached) return [printer.style('(detached)', 'special'), ...length];
      const bytes = new Uint8Array(value);
      const shown = Array.from(bytes.subarray(0, printer.maxItems), (byte) => byte.toString(16).padStart(2, '0'));
      const cut = bytes.length - shown.length;
      if (cut > 0) shown.push(`... ${cut} more byte${cut > 1 ? 's' : ''}`);
      return [`${printer.style('[Uint8Contents]', 'special')}: <${shown.join(' ')}>`, ...length];
    });
  }

  dataView() {
    const facts = ['byteLength', 'byteOffset', 'buffer'];
    this.container((printer, value, level) => hiddenEntries(printer, value, facts, level));
  }

  namespace() {
    this.name = this.title('Module');
    const names = Object.getOwnPropertyNames(this.value);
    this.keys = this.printer.options.showHidden ? [Symbol.toStringTag] : [];
    this.container((printer, value, level) =>
      names.map((name) => {
        try {
          return printer.property(value, name, level, false);
        } catch {
          // The export is still in its temporal dead zone.
          const entry = printer.property({ [name]: '' }, name, level, false);
          return entry.slice(0, entry.lastIndexOf(' ') + 1) + printer.style('<uninitialized>', 'special');
        }
      }),
    );
  }

  /** " Class [tag]", as far as these differ from what the engine's class implies. */
  suffix(usual) {
    const { className, tag } = this;
    return `${className !== null && className !== usual ? ` ${className}` : ''}${tag ? ` [${tag}]` : ''}`;
  }

  function() {
    const { value, kind, className } = this;
    const type = kind.endsWith('Function') ? kind : 'Function';
    const name = typeof value.name === 'string' ? value.name : this.printer.value(value.name, this.level);
    const label = `${className === null ? ' (null prototype)' : ''}${name === '' ? ' (anonymous)' : `: ${name}`}`;
    this.base = `[${type}${label}]${this.suffix(type)}`;
    this.baseStyle = 'special';
  }

  class() {
    const { value, className, tag } = this;
    const parent = className === null ? '[null prototype]' : getPrototypeOf(value).name;
    const words = ['class', String((hasOwn(value, 'name') && value.name) || '(anonymous)')];
    if (className !== null && className !== 'Function') words.push(`[${className}]`);
    if (tag) words.push(`[${tag}]`);
    if (parent) words.push('extends', String(parent));
    this.base = `[${words.join(' ')}]`;
    this.baseStyle = 'special';
  }

  /** A date or a pattern: its text, after its class if that is not the usual one. */
  literal(text) {
    this.base = this.name === this.kind ? text : `${this.name} ${text}`;
    this.baseStyle = this.kind.toLowerCase();
  }

  date() {
    const time = Date.prototype.getTime.call(this.value);
    this.literal(Number.isNaN(time) ? 'Invalid Date' : new Date(time).toISOString());
  }

  regExp() {
    this.literal(RegExp.prototype.toString.call(this.className === null ? new RegExp(this.value) : this.value));
    // Unlike the others, this text keeps its style before properties.
    this.base = this.printer.style(this.base, this.baseStyle);
    this.baseStyle = '';
  }

  boxed() {
    const { printer, kind, className, tag } = this;
    const primitive = { Number, String, Boolean, Symbol, BigInt }[kind].prototype.valueOf.call(this.value);
    if (kind === 'String') this.keys = printer.keysOf(this.value).slice(primitive.length);
    const text = inspect(primitive, { ...printer.options, colors: false, stylize: undefined });
    const remark = className === kind ? '' : ` (${className ?? 'null prototype'})`;
    this.base = `[${kind}${remark}: ${text}]${tag ? ` [${tag}]` : ''}`;
    this.baseStyle = kind.toLowerCase();
  }

  error() {
    this.keys = this.printer.keysOf(this.value);
    this.base = require('internal/inspect/error').describe(this);
  }
}

function hiddenEntries(printer, value, keys, level) {
  const name = (key) =>
    ArrayBuffer.isView(value) && 'length' in value ? `[${key}]` : printer.style(`[${key}]`, 'string');
  return keys.map((key) => `${name(key)}: ${printer.nested(value[key], level)}`);
}

function printEntries(printer, flat, arePairs, level) {
  const entries = [];
  for (let i = 0; i < flat.length; i++) {
    const text = printer.nested(flat[i], level);
    entries.push(arePairs ? `${text} => ${printer.nested(flat[++i], level)}` : text);
  }
  return entries;
}

function limited(printer, entries) {
  const cut = entries.splice(printer.maxItems).length;
  return cut > 0 ? [...entries, moreItems(cut)] : entries;
}

const METHOD_FOR_KIND = {
  __proto__: null,
  Array: 'array',
  Map: 'collection',
  Set: 'collection',
  WeakMap: 'weakCollection',
  WeakSet: 'weakCollection',
  'Map Iterator': 'iterator',
  'Set Iterator': 'iterator',
  Promise: 'promise',
  ArrayBuffer: 'arrayBuffer',
  SharedArrayBuffer: 'arrayBuffer',
  DataView: 'dataView',
  Module: 'namespace',
  class: 'class',
  Date: 'date',
  RegExp: 'regExp',
  Error: 'error',
  Number: 'boxed',
  String: 'boxed',
  Boolean: 'boxed',
  Symbol: 'boxed',
  BigInt: 'boxed',
};

function methodFor(value, kind) {
  const method = METHOD_FOR_KIND[kind];
  // A list that was given a prototype without an iterator prints as an object.
  if (method === 'array' || method === 'collection') {
    return Symbol.iterator in value || getPrototypeOf(value) === null ? method : 'plain';
  }
  if (method !== undefined) return method;
  if (typeof value === 'function') return 'function';
  if (ArrayBuffer.isView(value)) return 'typedArray';
  return value instanceof Error ? 'error' : 'plain';
}

/**
 * @param {any} printer
 * @param {any} value
 * @param {string} kind the engine's class
 * @param {number} level
 * @returns {any} the outline, or the whole text where there is nothing to open
 */
function outline(printer, value, kind, level) {
  const subject = new Subject(printer, value, kind, level);
  subject[methodFor(value, kind)]();
  subject.keys ??= printer.keysOf(value);
  if (printer.options.showHidden && level <= printer.depth) subject.inherited = inheritedEntries(printer, value, level);
  if (subject.className === null) subject.name = subject.name.replace(/^\[(.*)\]$/, '$1');

  const isEmpty = subject.keys.length === 0 && subject.items === null && !subject.inherited?.length;
  if (!isEmpty && !(kind === 'RegExp' && level > printer.depth)) return subject;
  if (subject.base === '') return subject.open + subject.close;
  return subject.baseStyle === '' ? subject.base : printer.style(subject.base, subject.baseStyle);
}

module.exports = { outline, isStandardClass };
