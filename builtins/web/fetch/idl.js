// Conversions of arguments, with the messages of Node's fetch.

/** @type {(count: number, needed: number, where: string) => void} */
function needArguments(count, needed, where) {
  if (count >= needed) return;
  const found = count > 0 ? `only ${count}` : count;
  throw new TypeError(`${where}: ${needed} argument${needed > 1 ? 's' : ''} required, but ${found} found.`);
}

/** @type {(value: unknown) => string} */
function toByteString(value) {
  const text = `${value}`;
  const at = text.search(/[^\0-\xff]/);
  if (at < 0) return text;
  const culprit = `the character at index ${at} has a value of ${text.charCodeAt(at)} which is greater than 255`;
  throw new TypeError(`Cannot convert argument to a ByteString because ${culprit}.`);
}

/** @type {(init: any, where: string) => Record<string, any>} */
function toDictionary(init, where) {
  if (init == null) return {};
  if (Object(init) === init) return init;
  throw new TypeError(`${where}: Expected ${String(init)} to be one of: Null, Undefined, Object.`);
}

/** @type {(input: unknown) => any} */
function parseUrl(input) {
  const text = `${input}`;
  try {
    return new (require('web/url').URL)(text);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
}

/** @type {(value: any) => boolean} Goes by the tag, so that asking does not load the class. */
const isBlob = (value) => /^(?:Blob|File)$/.test(value?.[Symbol.toStringTag]) && typeof value.stream === 'function';

/**
 * Gives a class the iteration of Web IDL, which sees changes made along the way.
 * @param {Function} Class
 * @param {(object: any) => any[][]} pairsOf
 */
function iteratePairs(Class, pairsOf) {
  const iteratorPrototype = Object.create(Iterator.prototype, {
    [Symbol.toStringTag]: { value: `${Class.name} Iterator`, configurable: true },
  });
  const iterate = (object, pick) => {
    let at = 0;
    pairsOf(object);
    const next = () => {
      const pair = pairsOf(object)[at];
      if (pair === undefined) return { value: undefined, done: true };
      at++;
      return { value: pick(pair), done: false };
    };
    return { __proto__: iteratorPrototype, next };
  };
  /** @type {ThisType<any> & object} */
  const methods = {
    keys() {
      return iterate(this, (pair) => pair[0]);
    },
    values() {
      return iterate(this, (pair) => pair[1]);
    },
    entries() {
      return iterate(this, (pair) => [pair[0], pair[1]]);
    },
    forEach(callback, thisArg = undefined) {
      require('internal/validators').validateFunction(callback, 'callback');
      for (let at = 0, pair; (pair = pairsOf(this)[at]); at++) callback.call(thisArg, pair[1], pair[0], this);
    },
  };
  Object.assign(Class.prototype, methods);
  require('web/idl').iterateEntries(Class);
}

module.exports = { needArguments, toByteString, toDictionary, parseUrl, isBlob, iteratePairs };
