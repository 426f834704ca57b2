// URL. Rust parses; an instance holds the text and the offsets of its components (UrlParts).

const binding = internalBinding('url');
const { createCodedError } = require('internal/errors');
const { defineLazyProperties } = require('internal/lazy');
const { defineInterface, INSPECT } = require('web/idl');

const searchParams = () => require('web/url/search_params');
const textOrNothing = (value) => (value === undefined ? undefined : `${value}`);

/** Unlike other coded errors, this one shows no code in its text, and programs compare that. */
function invalidUrl(input, base) {
  const error = Object.assign(new TypeError('Invalid URL'), { code: 'ERR_INVALID_URL', input });
  return base === undefined ? error : Object.assign(error, { base });
}

/** @type {UrlParts | undefined} What `URL.parse` hands to the constructor, so as not to parse twice. */
let parsedAhead;

class URL {
  /** @type {UrlParts | null} Null while a change to `searchParams` waits to be written into the text. */
  #parts;
  /** @type {{ params: any, hrefBefore: string } | undefined} */
  #query;

  /**
   * @param {any} input
   * @param {any} [base]
   */
  constructor(input, base = undefined) {
    if (parsedAhead) {
      this.#parts = parsedAhead;
      parsedAhead = undefined;
      return;
    }
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'url');
    input = `${input}`;
    if (base !== undefined) base = `${base}`;
    this.#parts = binding.parse(input, base);
    if (!this.#parts) throw invalidUrl(input, base);
  }

  #refresh() {
    const { params, hrefBefore } = this.#query;
    this.#parts = binding.update(hrefBefore, 'search', searchParams().serialize(params));
    return this.#parts;
  }

  #href() {
    return (this.#parts ?? this.#refresh())[0];
  }

  #search() {
    const parts = this.#parts ?? this.#refresh();
    return parts[9] - parts[8] > 1 ? parts[0].slice(parts[8], parts[9]) : '';
  }

  #reloadParams() {
    if (this.#query) searchParams().reload(this.#query.params, this.#search());
  }

  toString() {
    return this.#href();
  }

  get href() {
    return this.#href();
  }

  set href(value) {
    const hasParams = this.#query !== undefined;
    value = `${value}`;
    const parts = binding.parse(value);
    if (!parts) throw invalidUrl(value);
    this.#parts = parts;
    if (hasParams) this.#reloadParams();
  }

  get origin() {
    return binding.origin((this.#parts ?? this.#refresh())[0]);
  }

  get protocol() {
    const parts = this.#parts ?? this.#refresh();
    return parts[0].slice(0, parts[1]);
  }

  set protocol(value) {
    URL.#set(this, 'protocol', value);
  }

  get username() {
    const parts = this.#parts ?? this.#refresh();
    return parts[0].slice(parts[2], parts[3]);
  }

  set username(value) {
    URL.#set(this, 'username', value);
  }

  get password() {
    const parts = this.#parts ?? this.#refresh();
    return parts[0].slice(parts[3] + 1, parts[4] - 1);
  }

  set password(value) {
    URL.#set(this, 'password', value);
  }

  get host() {
    const parts = this.#parts ?? this.#refresh();
    return parts[0].slice(parts[4], parts[6]);
  }

  set host(value) {
    URL.#set(this, 'host', value);
  }

  get hostname() {
    const parts = this.#parts ?? this.#refresh();
    return parts[0].slice(parts[4], parts[5]);
  }

  set hostname(value) {
    URL.#set(this, 'hostname', value);
  }

  get port() {
    const parts = this.#parts ?? this.#refresh();
    return parts[0].slice(parts[5] + 1, parts[6]);
  }

  set port(value) {
    URL.#set(this, 'port', value);
  }

  get pathname() {
    const parts = this.#parts ?? this.#refresh();
    return parts[0].slice(parts[7], parts[8]);
  }

  set pathname(value) {
    URL.#set(this, 'pathname', value);
  }

  get search() {
    return this.#search();
  }

  set search(value) {
    URL.#set(this, 'search', value);
    this.#reloadParams();
  }

  get searchParams() {
    if (!this.#query) {
      const params = searchParams().attach(this.#search(), () => {
        if (this.#parts) this.#query.hrefBefore = this.#parts[0];
        this.#parts = null;
      });
      this.#query = { params, hrefBefore: '' };
    }
    return this.#query.params;
  }

  get hash() {
    const parts = this.#parts ?? this.#refresh();
    const hash = parts[0].slice(parts[9]);
    return hash === '#' ? '' : hash;
  }

  set hash(value) {
    URL.#set(this, 'hash', value);
  }

  toJSON() {
    return this.#href();
  }

  [INSPECT](depth, options) {
    return require('web/url/inspect').showUrl(this, depth, options);
  }

  static #set(url, component, value) {
    value = `${value}`;
    const href = (url.#parts ?? url.#refresh())[0];
    url.#parts = binding.update(href, component, value) ?? url.#parts;
  }

  static canParse(input, base = undefined) {
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'url');
    return binding.parse(`${input}`, textOrNothing(base)) !== undefined;
  }

  static parse(input, base = undefined) {
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'url');
    parsedAhead = binding.parse(`${input}`, textOrNothing(base));
    return parsedAhead ? new URL(input) : null;
  }

  static createObjectURL(blob) {
    return require('web/url/objects').register(blob);
  }

  static revokeObjectURL(url) {
    if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'url');
    require('web/url/objects').revoke(`${url}`);
  }
}
defineInterface(URL);

/**
 * Whether a value serves as a URL. As in Node, another library's URL does and a result of `url.parse()` does not.
 * @param {any} value
 * @returns {boolean}
 */
const isURL = (value) => Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

module.exports = { URL, isURL };
defineLazyProperties(module.exports, 'web/url/search_params', ['URLSearchParams']);
