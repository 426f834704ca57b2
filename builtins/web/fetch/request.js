// Request.

const { fieldKey } = internalBinding('http');
const { defineInterface, INSPECT } = require('web/idl');
const { needArguments, toByteString, toDictionary, parseUrl } = require('web/fetch/idl');
const { Headers, FieldList, toFieldList } = require('web/fetch/headers');
const { toBody, addBodyMembers } = require('web/fetch/body');

const CHOICES = {
  referrerPolicy:
    ',no-referrer,no-referrer-when-downgrade,same-origin,origin,strict-origin,origin-when-cross-origin,' +
    'strict-origin-when-cross-origin,unsafe-url',
  mode: 'same-origin,no-cors,cors',
  credentials: 'omit,same-origin,include',
  cache: 'default,no-store,reload,no-cache,force-cache,only-if-cached',
  redirect: 'follow,manual,error',
  duplex: 'half',
};

const REFERRER_POLICIES = CHOICES.referrerPolicy.split(',').slice(1);

const DEFAULTS = {
  method: 'GET',
  destination: '',
  referrer: 'about:client',
  referrerPolicy: '',
  mode: 'cors',
  credentials: 'same-origin',
  cache: 'default',
  redirect: 'follow',
  integrity: '',
  keepalive: false,
  isReloadNavigation: false,
  isHistoryNavigation: false,
  duplex: 'half',
};

function toMethod(value) {
  const method = toByteString(value);
  const key = fieldKey(method);
  if (key === undefined) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(?:connect|trace|track)$/.test(key)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return /^(?:get|head|post|put|delete|options)$/.test(key) ? method.toUpperCase() : method;
}

function readOptions(state, init) {
  for (const name in CHOICES) {
    if (init[name] === undefined) continue;
    const value = (state[name] = `${init[name]}`);
    const choices = CHOICES[name].split(',');
    if (choices.includes(value)) continue;
    throw new TypeError(
      `Request constructor: ${value} is not an accepted type. Expected one of ${choices.join(', ')}.`,
    );
  }
  const { method, referrer, integrity, keepalive, signal, dispatcher } = init;
  if (method !== undefined) state.method = toMethod(method);
  if (referrer !== undefined) state.referrer = referrer === '' ? '' : parseUrl(referrer).href;
  if (integrity !== undefined) state.integrity = `${integrity}`;
  if (keepalive !== undefined) state.keepalive = !!keepalive;
  if (dispatcher !== undefined) state.dispatcher = dispatcher;
  if (signal === undefined) return;
  if (signal !== null && (typeof signal.aborted !== 'boolean' || typeof signal.addEventListener !== 'function')) {
    throw new TypeError(`RequestInit: Expected signal ("${String(signal)}") to be an instance of AbortSignal.`);
  }
  state.signal = signal;
}

/**
 * Reads the arguments of `new Request()` or `fetch()`.
 * @param {any} input
 * @param {any} options
 * @returns {Record<string, any>}
 */
function describeRequest(input, options) {
  const init = toDictionary(options, 'Request constructor');
  const original = isRequest(input) ? stateOf(input) : undefined;
  const state = { __proto__: DEFAULTS, signal: null, body: null, ...original };
  state.url ??= parseUrl(input);
  if (state.url.username || state.url.password) {
    throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
  }
  readOptions(state, init);
  if (state.cache === 'only-if-cached' && state.mode !== 'same-origin') {
    throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  }
  if (state.mode === 'no-cors' && !/^(?:GET|HEAD|POST)$/.test(state.method)) {
    throw new TypeError(`'${state.method}' is unsupported in no-cors mode.`);
  }
  state.fields = init.headers !== undefined ? toFieldList(init.headers) : (original?.fields.copy() ?? new FieldList());

  const { body } = init;
  if ((body != null || state.body) && (state.method === 'GET' || state.method === 'HEAD')) {
    throw new TypeError('Request with GET/HEAD method cannot have body.');
  }
  if (body != null) {
    state.body = toBody(body, state.fields);
    if (state.body.source === null && init.duplex === undefined) {
      throw new TypeError('RequestInit: duplex option is required when sending a body.');
    }
  } else if (state.body) {
    if (state.body.isUnusable) {
      throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
    }
    state.body = state.body.transfer();
  }
  return state;
}

/** A signal of the request's own, which aborts with the one that it was given. */
function follow(given) {
  const { AbortController, AbortSignal, isAbortSignal } = require('web/abort');
  if (isAbortSignal(given)) return AbortSignal.any([given]);
  const controller = new AbortController();
  if (given?.aborted) controller.abort(given.reason);
  else given?.addEventListener('abort', () => controller.abort(given.reason), { once: true });
  return controller.signal;
}

let stateOf;
let isRequest;

class Request {
  #state;
  #headers;
  #signal;

  static {
    stateOf = (request) => request.#state;
    isRequest = (value) => typeof value === 'object' && value !== null && #state in value;
  }

  /**
   * @param {any} input
   * @param {any} [init]
   */
  constructor(input, init = undefined) {
    needArguments(arguments.length, 1, 'Request constructor');
    this.#state = describeRequest(input, init);
  }

  get url() {
    return this.#state.url.href;
  }

  get headers() {
    return (this.#headers ??= new Headers(this.#state.fields));
  }

  get signal() {
    return (this.#signal ??= follow(this.#state.signal));
  }

  clone() {
    const state = this.#state;
    if (state.body?.isUnusable) throw new TypeError('unusable');
    const copy = new Request(state.url);
    Object.assign(copy.#state, state, { fields: state.fields.copy(), body: state.body?.clone() ?? null });
    return copy;
  }

  [INSPECT](depth, options) {
    const names = ['method', 'url', 'headers', ...Object.keys(DEFAULTS).slice(1, -1), 'signal'];
    return require('web/inspect').inspectWebObject(
      this,
      Object.fromEntries(names.map((name) => [name, this[name]])),
      depth,
      options,
    );
  }
}
for (const name in DEFAULTS) {
  Object.defineProperty(Request.prototype, name, {
    configurable: true,
    get() {
      return stateOf(this)[name];
    },
  });
}
addBodyMembers(Request, stateOf);
defineInterface(Request);

module.exports = { Request, describeRequest, REFERRER_POLICIES };
