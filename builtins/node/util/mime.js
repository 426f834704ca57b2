// util.MIMEType and util.MIMEParams, after the WHATWG MIME Sniffing standard.

const { createCodedError } = require('internal/errors');

const NOT_TOKEN = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
const NOT_VALUE = /[^\t\x20-\x7e\x80-\xff]/;
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\[^]?)*)[^;]*|([^;]*)))?/y;

function trimEnd(text) {
  let end = text.length;
  while (end > 0 && '\t\n\r '.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

/** Returns `text` if it is a token. `whole` is the input that the message quotes. */
function token(text, role, whole = text) {
  const at = text.search(NOT_TOKEN);
  if (text === '' || at !== -1) throw createCodedError('ERR_INVALID_MIME_SYNTAX', role, whole, at);
  return text;
}

const normalizeName = (name) => `${name}`.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

class MIMEParams {
  #values = new Map();

  delete(name) {
    this.#values.delete(normalizeName(name));
  }

  get(name) {
    return this.#values.get(normalizeName(name)) ?? null;
  }

  has(name) {
    return this.#values.has(normalizeName(name));
  }

  set(name, value) {
    const key = token(`${name}`, 'parameter name').toLowerCase();
    const text = `${value}`;
    const at = text.search(NOT_VALUE);
    if (at !== -1) throw createCodedError('ERR_INVALID_MIME_SYNTAX', 'parameter value', text, at);
    this.#values.set(key, text);
  }

  *entries() {
    yield* this.#values.entries();
  }

  *keys() {
    yield* this.#values.keys();
  }

  *values() {
    yield* this.#values.values();
  }

  toString() {
    const quoted = (value) => (value === '' || NOT_TOKEN.test(value) ? `"${value.replace(/["\\]/g, '\\$&')}"` : value);
    return Array.from(this.#values, ([name, value]) => `${name}=${quoted(value)}`).join(';');
  }
}

/** Adds the parameters that start at `position`. Those that are malformed or repeated are left out. */
function readParameters(params, text, position) {
  PARAMETER.lastIndex = position;
  for (let match = PARAMETER.exec(text); match; match = PARAMETER.exec(text)) {
    const { 1: name, 2: quoted, 3: bare = '' } = match;
    const value = quoted?.replace(/\\([^])/g, '$1') ?? (trimEnd(bare) || undefined);
    if (value === undefined || name === '' || NOT_TOKEN.test(name) || NOT_VALUE.test(value)) continue;
    if (!params.has(name)) params.set(name, value);
  }
}

class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  /** @param {unknown} input */
  constructor(input) {
    const whole = `${input}`;
    const text = trimEnd(whole).replace(/^[\t\n\r ]+/, '');
    const slash = text.indexOf('/');
    this.#type = token(slash === -1 ? text : text.slice(0, slash), 'type', whole).toLowerCase();
    if (slash === -1) throw createCodedError('ERR_INVALID_MIME_SYNTAX', 'type', whole, -1);
    const end = `${text};`.indexOf(';', slash);
    this.#subtype = token(trimEnd(text.slice(slash + 1, end)), 'subtype', whole).toLowerCase();
    readParameters(this.#params, text, end);
  }

  /** @type {(input: unknown) => MIMEType | null} Returns null where the constructor throws a syntax error. */
  static parse(input) {
    const text = `${input}`;
    try {
      return new MIMEType(text);
    } catch (error) {
      if (error.code === 'ERR_INVALID_MIME_SYNTAX') return null;
      throw error;
    }
  }

  get type() {
    return this.#type;
  }

  set type(value) {
    this.#type = token(`${value}`, 'type').toLowerCase();
  }

  get subtype() {
    return this.#subtype;
  }

  set subtype(value) {
    this.#subtype = token(`${value}`, 'subtype').toLowerCase();
  }

  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }

  get params() {
    return this.#params;
  }

  toString() {
    const params = `${this.#params}`;
    return params === '' ? this.essence : `${this.essence};${params}`;
  }
}

const alias = (prototype, key, value) =>
  Object.defineProperty(prototype, key, { value, writable: true, configurable: true });
alias(MIMEParams.prototype, Symbol.iterator, MIMEParams.prototype.entries);
alias(MIMEParams.prototype, 'toJSON', MIMEParams.prototype.toString);
alias(MIMEType.prototype, 'toJSON', MIMEType.prototype.toString);

module.exports = { MIMEType, MIMEParams };
