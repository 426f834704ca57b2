// Response.

const { isFieldValue } = internalBinding('http');
const { defineInterface, INSPECT } = require('web/idl');
const { needArguments, toByteString, toDictionary, parseUrl } = require('web/fetch/idl');
const { Headers, FieldList, toFieldList } = require('web/fetch/headers');
const { toBody, addBodyMembers } = require('web/fetch/body');

/** @type {(status: number) => boolean} */
const isRedirect = (status) => (status >= 301 && status <= 303) || status === 307 || status === 308;
/** @type {(status: number) => boolean} */
const hasNoBody = (status) => status === 204 || status === 205 || status === 304;

const DEFAULTS = { type: 'default', url: '', redirected: false, status: 200, statusText: '' };

let stateOf;
/** @type {(state: Record<string, any>) => Response} Makes a response whose headers cannot be changed. */
let makeResponse;

class Response {
  #state;
  #headers;

  static {
    stateOf = (response) => response.#state;
    makeResponse = (state) => {
      const response = new Response();
      Object.assign(response.#state, state).fields.isFrozen = true;
      return response;
    };
  }

  /**
   * @param {any} [body]
   * @param {any} [init]
   */
  constructor(body = null, init = undefined) {
    const { status, statusText, headers } = toDictionary(init, 'Response constructor');
    /** @type {any} */
    const state = { __proto__: DEFAULTS, body: null };
    if (status !== undefined) state.status = status & 0xffff;
    if (state.status < 200 || state.status > 599) {
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    }
    if (statusText !== undefined) state.statusText = toByteString(statusText);
    if (statusText !== undefined && !isFieldValue(state.statusText)) throw new TypeError('Invalid statusText');
    state.fields = headers === undefined ? new FieldList() : toFieldList(headers);
    if (body !== null) {
      if (hasNoBody(state.status)) throw new TypeError(`Response constructor: Invalid response status code ${status}`);
      state.body = toBody(body, state.fields);
    }
    this.#state = state;
  }

  static error() {
    return makeResponse({ type: 'error', status: 0 });
  }

  static json(data, init = undefined) {
    needArguments(arguments.length, 1, 'Response.json');
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    const { status, statusText, headers } = toDictionary(init, 'Response.json');
    const fields = headers === undefined ? new FieldList() : toFieldList(headers);
    if (!fields.has('content-type')) fields.set('content-type', 'application/json');
    return new Response(text, { status, statusText, headers: new Headers(fields) });
  }

  static redirect(url, status = 302) {
    needArguments(arguments.length, 1, 'Response.redirect');
    const fields = new FieldList();
    fields.set('location', parseUrl(url).href);
    if (!isRedirect(status & 0xffff)) throw new RangeError(`Invalid status code ${status}`);
    return makeResponse({ status: status & 0xffff, fields });
  }

  get ok() {
    return this.#state.status >= 200 && this.#state.status < 300;
  }

  get headers() {
    return (this.#headers ??= new Headers(this.#state.fields));
  }

  clone() {
    const state = this.#state;
    if (state.body?.isUnusable) throw new TypeError('Response.clone: Body has already been consumed.');
    const copy = makeResponse({ ...state, fields: state.fields.copy(), body: state.body?.clone() ?? null });
    copy.#state.fields.isFrozen = state.fields.isFrozen;
    return copy;
  }

  [INSPECT](depth, options) {
    const names = 'status statusText headers body bodyUsed ok redirected type url'.split(' ');
    return require('web/inspect').inspectWebObject(
      this,
      Object.fromEntries(names.map((name) => [name, this[name]])),
      depth,
      options,
    );
  }
}
for (const name in DEFAULTS) {
  Object.defineProperty(Response.prototype, name, {
    configurable: true,
    get() {
      return stateOf(this)[name];
    },
  });
}
addBodyMembers(Response, stateOf);
defineInterface(Response);

module.exports = { Response, makeResponse, isRedirect, hasNoBody };
