// util.inspect. This file prints primitives, plain objects and short arrays; everything else loads when it is met.

const { classOf, namedKeys, quote, isPlainKey } = internalBinding('types');
const { defineLazyProperties } = require('internal/lazy');

const { keys: enumerableNames, getOwnPropertySymbols, getOwnPropertyDescriptor, getPrototypeOf, hasOwn } = Object;
const { ownKeys } = Reflect;
const OBJECT_PROTOTYPE = getPrototypeOf({});
const ARRAY_PROTOTYPE = getPrototypeOf([]);
const CUSTOM = Symbol.for('nodejs.util.inspect.custom');
const TAG = Symbol.toStringTag;

/** Once this many characters are printed at one indentation, nothing more is opened: the result must fit a string. */
const OUTPUT_LIMIT = 2 ** 27;

const defaults = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

/**
 * How one object prints: `base open items keys close`.
 * @typedef {object} Outline
 * @property {string} name what stands for it beyond the depth limit
 * @property {string} base the text that describes a function, an error, a date and the like
 * @property {string} open
 * @property {string} close
 * @property {(string | symbol)[]} keys
 * @property {((printer: Printer, value: any, level: number) => string[]) | null} items
 * @property {boolean} isList
 * @property {string[]} [inherited] entries from the prototypes, already printed
 */

const unstyled = (text, _kind) => text;

/** The state of one call of `inspect`. */
class Printer {
  /** @param {Record<string, any>} [given] */
  constructor(given) {
    /** @type {Record<string, any>} */
    const options = given === undefined ? defaults : { ...defaults, ...given };
    this.options = options;
    this.given = given;
    /** @type {(text: string, kind: string) => string} */
    this.style = options.colors ? require('internal/inspect/colors').stylize : (options.stylize ?? unstyled);
    this.depth = options.depth ?? Infinity;
    this.maxItems = options.maxArrayLength === null ? Infinity : Math.max(0, options.maxArrayLength ?? 100);
    this.indent = 0;
    /** The level of the object that was opened last, which tells how deeply an entry nests. */
    this.lastOpened = 0;
    this.ancestors = [];
    /** @type {Map<object, number> | null} */
    this.cycles = null;
    this.printed = [];
  }

  /**
   * @param {any} value
   * @param {number} level
   * @returns {string}
   */
  value(value, level) {
    const { options } = this;
    switch (typeof value) {
      case 'string':
        if (value.length > 16 && (value.length > options.maxStringLength || value.includes('\n'))) break;
        if (options.maxStringLength < 16) break;
        return this.style(quote(value), 'string');
      case 'number':
        if (options.numericSeparator)
          return this.style(require('internal/inspect/primitives').separateDigits(value), 'number');
        return this.style(value === 0 && 1 / value < 0 ? '-0' : `${value}`, 'number');
      case 'bigint':
        return this.style(
          `${options.numericSeparator ? require('internal/inspect/primitives').separateDigits(value) : value}n`,
          'bigint',
        );
      case 'object':
      case 'function':
        return value === null ? this.style('null', 'null') : this.reference(value, level);
      default:
        return this.style(String(value), typeof value);
    }
    return require('internal/inspect/primitives').longString(this, value);
  }

  /** Prints a value that stands two columns further in. */
  nested(value, level) {
    this.indent += 2;
    const text = this.value(value, level);
    this.indent -= 2;
    return text;
  }

  /** `receiver` differs from `value` where it is a proxy of `value`. */
  reference(value, level, receiver = value) {
    const kind = classOf(value);
    if (kind === 'Proxy') return require('internal/inspect/proxies').formatProxy(this, value, level);
    if (this.options.customInspect) {
      const hook = value[CUSTOM];
      if (typeof hook === 'function' && hook !== inspect) {
        const text = require('internal/inspect/custom').custom(this, hook, receiver, level);
        if (text !== undefined) return text;
      }
    }
    if (this.ancestors.includes(value)) {
      this.cycles ??= new Map();
      if (!this.cycles.has(value)) this.cycles.set(value, this.cycles.size + 1);
      return this.style(`[Circular *${this.cycles.get(value)}]`, 'special');
    }

    const outline = this.outline(value, kind, level);
    let text;
    if (typeof outline === 'string') text = outline;
    else text = level > this.depth ? this.style(`[${outline.name}]`, 'special') : this.contents(value, outline, level);
    return receiver === value ? text : require('internal/inspect/proxies').markProxies(this, receiver, text);
  }

  /** @returns {Outline | string} a string where there is nothing to open */
  outline(value, kind, level) {
    const prototype = getPrototypeOf(value);
    if (!this.options.showHidden && value[TAG] === undefined && !hasOwn(value, 'constructor')) {
      if (kind === 'Object' && prototype === OBJECT_PROTOTYPE) {
        const keys = this.keysOf(value);
        if (keys.length === 0) return '{}';
        return { name: 'Object', base: '', open: '{', close: '}', keys, items: null, isList: false };
      }
      if (kind === 'Array' && prototype === ARRAY_PROTOTYPE) {
        const keys = namedKeys(value, false);
        if (keys.length === 0 && value.length === 0) return '[]';
        return { name: 'Array', base: '', open: '[', close: ']', keys, items: arrayItems, isList: true };
      }
    }
    return require('internal/inspect/outline').outline(this, value, kind, level);
  }

  /** @returns {(string | symbol)[]} */
  keysOf(value) {
    if (this.options.showHidden) return ownKeys(value);
    /** @type {(string | symbol)[]} */
    const keys = enumerableNames(value);
    const symbols = getOwnPropertySymbols(value);
    for (let i = 0; i < symbols.length; i++) {
      if (getOwnPropertyDescriptor(value, symbols[i]).enumerable) keys.push(symbols[i]);
    }
    return keys;
  }

  /** @param {Outline} outline */
  contents(value, outline, level) {
    const { indent, ancestors } = this;
    const { keys, isList } = outline;
    const count = ancestors.push(value);
    this.lastOpened = level;
    let entries;
    try {
      entries = outline.items === null ? [] : outline.items(this, value, level + 1);
      for (let i = 0; i < keys.length; i++) entries.push(this.property(value, keys[i], level + 1, isList));
    } catch (error) {
      if (!(error instanceof RangeError) || !error.message.startsWith('Maximum call stack')) throw error;
      ancestors.length = count - 1;
      this.indent = indent;
      const notice = 'Inspection interrupted prematurely. Maximum call stack size exceeded.';
      return this.style(`[${outline.name}: ${notice}]`, 'special');
    }
    ancestors.length = count - 1;
    if (outline.inherited) entries.push(...outline.inherited);
    if (this.options.sorted)
      entries = require('internal/inspect/layout').sort(this, entries, isList ? keys.length : entries.length);

    if (this.cycles?.has(value)) {
      const mark = this.style(`<ref *${this.cycles.get(value)}>`, 'special');
      if (this.options.compact === true) outline.open = `${mark} ${outline.open}`;
      else outline.base = outline.base === '' ? mark : `${mark} ${outline.base}`;
    }
    const text = this.arrange(entries, outline, level, value);
    this.printed[indent] = (this.printed[indent] ?? 0) + text.length;
    if (this.printed[indent] > OUTPUT_LIMIT) this.depth = -1;
    return text;
  }

  /** Prints `key: value`. */
  property(holder, key, level, inList, receiver = holder) {
    const descriptor = getOwnPropertyDescriptor(holder, key) ?? { value: holder[key], enumerable: true };
    let name;
    if (typeof key === 'symbol') name = this.style(quote(String(key)).slice(1, -1), 'symbol');
    else if (key === '__proto__') name = "['__proto__']";
    else name = isPlainKey(key) ? this.style(key, 'name') : this.style(quote(key), 'string');
    if (!descriptor.enumerable && key !== '__proto__') name = `[${name}]`;

    if (descriptor.value === undefined)
      return `${name}: ${require('internal/inspect/accessors').accessor(this, descriptor, receiver, level)}`;
    if (this.options.compact === true && !inList)
      return require('internal/inspect/layout').compactProperty(this, name, descriptor.value, level);
    name += ': ';
    return name + this.nested(descriptor.value, level);
  }

  /** The length of the entries as a terminal shows them. */
  lengthOf(entries) {
    const removeColors = this.options.colors ? require('internal/inspect/colors').removeColors : null;
    let length = 0;
    for (let i = 0; i < entries.length; i++) length += (removeColors ? removeColors(entries[i]) : entries[i]).length;
    return length;
  }

  /**
   * Puts entries on one line if they are few, short and shallow; otherwise on a line each, or in columns.
   * @param {string[]} entries
   * @param {Pick<Outline, 'base' | 'open' | 'close'> & { isList?: boolean }} outline
   * @param {number} level
   * @param {any} [value]
   */
  arrange(entries, outline, level, value) {
    const { compact, breakLength } = this.options;
    if (compact === true) return require('internal/inspect/layout').arrangeCompactly(this, entries, outline);
    const { base, open, close } = outline;
    const start = base === '' ? open : `${base} ${open}`;
    let rows = entries;
    if (typeof compact === 'number' && compact >= 1) {
      if (outline.isList && entries.length > 6) rows = require('internal/inspect/columns').rows(this, entries, value);
      if (rows === entries && this.lastOpened - level < compact) {
        const frame = 2 * entries.length + this.indent + open.length + base.length + 10;
        if (frame + entries.length <= breakLength && frame + this.lengthOf(entries) <= breakLength) {
          const line = `${start} ${entries.join(', ')} ${close}`;
          if (!line.includes('\n')) return line;
        }
      }
    }
    const margin = `\n${' '.repeat(this.indent)}`;
    const separator = `,${margin}  `;
    // Unlike `join`, adding does not copy a long entry again at each level of nesting.
    let text = `${start}${margin}  `;
    for (let i = 0; i < rows.length; i++) text = i === 0 ? text + rows[i] : text + separator + rows[i];
    return text + margin + close;
  }
}

/** @type {(count: number) => string} */
const moreItems = (count) => `... ${count} more item${count > 1 ? 's' : ''}`;

/** @type {Outline['items']} */
function arrayItems(printer, array, level) {
  const shown = Math.min(array.length, printer.maxItems);
  const entries = [];
  for (let i = 0; i < shown; i++) {
    const value = getOwnPropertyDescriptor(array, i)?.value;
    if (value === undefined)
      return require('internal/inspect/accessors').irregularItems(printer, array, level, entries);
    entries.push(printer.nested(value, level));
  }
  if (array.length > shown) entries.push(moreItems(array.length - shown));
  return entries;
}

/**
 * Describes a value for people to read.
 * @param {unknown} value
 * @param {any} [options] or, in the old form, `showHidden`, followed by `depth` and `colors`
 * @param {...any} rest
 * @returns {string}
 */
function inspect(value, options, ...rest) {
  let given = typeof options === 'object' && options !== null ? options : undefined;
  if (typeof options === 'boolean' || rest.length > 0) {
    const { 0: depth = defaults.depth, 1: colors = defaults.colors } = rest;
    given = { depth, colors, ...(typeof options === 'boolean' ? { showHidden: options } : given) };
  }
  return new Printer(given).value(value, 0);
}

inspect.custom = CUSTOM;
Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaults,
  set(options) {
    require('internal/validators').validateObject(options, 'options');
    Object.assign(defaults, options);
  },
});
defineLazyProperties(inspect, 'internal/inspect/colors', ['colors', 'styles']);

/**
 * Fills in a leading template's placeholders, then appends the other values.
 * @param {object | undefined} options
 * @param {any[]} values
 * @returns {string}
 */
function formatValues(options, values) {
  let text = '';
  let next = 0;
  if (values.length > 1 && typeof values[0] === 'string' && values[0].includes('%')) {
    ({ text, next } = require('internal/inspect/template').fill(options, values));
  }
  for (; next < values.length; next++) {
    const value = values[next];
    if (next > 0) text += ' ';
    text += typeof value === 'string' ? value : new Printer(options).value(value, 0);
  }
  return text;
}

/** @type {(...values: any[]) => string} */
const format = (...values) => formatValues(undefined, values);

/** @type {(options: object, ...values: any[]) => string} */
function formatWithOptions(options, ...values) {
  if (typeof options !== 'object' || options === null)
    require('internal/validators').validateObject(options, 'inspectOptions');
  return formatValues(options, values);
}

module.exports = {
  inspect: /** @type {typeof inspect & Record<string, any>} */ (inspect),
  format,
  formatWithOptions,
  formatValues,
  arrayItems,
  moreItems,
};
