// How ECMA-402 reads options, and the shape that its constructors share.

const NONE = Object.freeze({ __proto__: null });
const WIDTHS = ['long', 'short', 'narrow'];

/** @type {(options: unknown, owner: string) => any} The older constructors take a primitive too. */
function coerce(options, owner) {
  if (options === null) throw new TypeError(`${owner} called on null or undefined`);
  return options === undefined ? NONE : Object(options);
}

/** @type {(options: unknown) => any} */
function strict(options) {
  if (options === undefined) return NONE;
  if (Object(options) !== options) throw new TypeError('invalid_argument');
  return options;
}

/** @type {(value: unknown, owner: string, name: string) => RangeError} */
const outOfRange = (value, owner, name) =>
  new RangeError(`Value ${value} out of range for ${owner} options property ${name}`);

/** @type {(owner: string) => (options: any, name: string, choices?: string[], fallback?: string) => any} */
const chooser = (owner) => (options, name, choices, fallback) => {
  const value = options[name];
  if (value === undefined) return fallback;
  const text = `${value}`;
  if (choices !== undefined && !choices.includes(text)) throw outOfRange(text, owner, name);
  return text;
};

/** @type {(value: unknown) => boolean | undefined} */
const flag = (value) => (value === undefined ? undefined : !!value);

/** @type {(value: any, name: string, min: number, max: number, fallback?: number) => number} */
function bounded(value, name, min, max, fallback) {
  if (value === undefined) return fallback;
  const number = +value;
  if (!(number >= min && number <= max)) throw new RangeError(`${name} value is out of range.`);
  return Math.floor(number);
}

/** @type {(options: any, name: string) => string | undefined} Reads the name of a calendar or the like. */
function keyword(options, name) {
  const value = options[name];
  if (value === undefined) return undefined;
  const text = `${value}`;
  if (!/^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i.test(text)) throw new RangeError(`Invalid ${name} : ${text}`);
  return text.toLowerCase();
}

/** @type {(settings: object) => any} A copy without what is undefined. */
const defined = (settings) => Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));

/** @type {(target: object, value: string) => void} */
function tag(target, value) {
  Object.defineProperty(target, Symbol.toStringTag, { value, configurable: true });
}

/**
 * Gives a class its tag and `supportedLocalesOf`.
 * @param {any} Class
 * @param {boolean} [isCallable] whether it also works without `new`
 * @returns {any}
 */
function service(Class, isCallable = false) {
  const { name, prototype } = Class;
  let Service = Class;
  if (isCallable) {
    Service = function (...args) {
      return Reflect.construct(Class, args, new.target ?? Service);
    };
    Object.defineProperties(Service, { name: { value: name }, prototype: { value: prototype, writable: false } });
    prototype.constructor = Service;
  }
  const { supportedLocalesOf } = {
    supportedLocalesOf: (locales, options = undefined) =>
      require('web/intl/locales').supported(locales, options, `Intl.${name}.supportedLocalesOf`),
  };
  Object.defineProperty(Service, 'supportedLocalesOf', {
    value: supportedLocalesOf,
    writable: true,
    configurable: true,
  });
  tag(prototype, `Intl.${name}`);
  return Service;
}

/**
 * Keeps the last few results of `make`, for the `toLocale…` methods, which programs call with the same arguments
 * again and again. Only plain data counts as the same.
 * @template T
 * @param {(locales: unknown, options: any) => T} make
 * @returns {(locales: unknown, options: unknown) => T}
 */
function remembering(make) {
  const known = new Map();
  const isPlain = (options) => options !== null && Object.getPrototypeOf(options) === Object.prototype;
  return (locales, options) => {
    if (locales !== undefined && typeof locales !== 'string') return make(locales, options);
    let key = locales;
    if (options !== undefined) {
      if (!isPlain(options)) return make(locales, options);
      key = `${typeof locales}\n${locales}`;
      for (const name of Object.getOwnPropertyNames(options)) {
        const value = options[name];
        const type = typeof value;
        if (type === 'object' || type === 'function' || type === 'symbol') return make(locales, options);
        key += `\n${name} ${type} ${value}`;
      }
    }
    let made = known.get(key);
    if (made === undefined) {
      if (known.size === 32) known.clear();
      made = make(locales, options);
      known.set(key, made);
    }
    return made;
  };
}

/** @type {(parts: { value: string }[]) => string} */
function joined(parts) {
  let text = '';
  for (let i = 0; i < parts.length; i++) text += parts[i].value;
  return text;
}

module.exports = {
  WIDTHS,
  bounded,
  chooser,
  coerce,
  defined,
  flag,
  joined,
  keyword,
  outOfRange,
  remembering,
  service,
  strict,
  tag,
};
