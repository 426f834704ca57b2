// URLPattern (https://urlpattern.spec.whatwg.org/), on the engine's RegExp.

const binding = internalBinding('url');
const { createNativeError } = require('internal/errors');
const { defineInterface, isObjectOrFunction } = require('web/idl');
const { DEFAULT_PORTS, canonicalizers, splitUrl } = require('web/url/pattern/canonical');
const { compileComponent, escapePattern } = require('web/url/pattern/component');
const { throwInvalidPattern } = require('web/url/pattern/tokenizer');

/** @typedef {Record<string, string>} Init */
/** @typedef {ReturnType<typeof compileComponent>} Component */

const COMPONENTS = ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash'];
const INIT_KEYS = ['baseURL', ...COMPONENTS].sort();
const RESULT_KEYS = ['inputs', ...COMPONENTS].sort();
/** Most components of most patterns are this one. */
const WILDCARD = compileComponent('*', String);

function throwInvalidType(message) {
  throw createNativeError('ERR_INVALID_ARG_TYPE', message);
}

/** @type {(input: unknown, message: string) => string | Init} As in Node, members that are not strings are ignored. */
function toInput(input, message) {
  if (typeof input === 'string') return input.toWellFormed();
  if (input != null && !isObjectOrFunction(input)) throwInvalidType(message);
  /** @type {Init} */
  const init = {};
  for (const key of INIT_KEYS) {
    const value = input?.[key];
    if (typeof value === 'string') init[key] = value.toWellFormed();
  }
  return init;
}

/** @type {(init: Init, isPattern: boolean) => Init | undefined} Applies `baseURL` and removes the delimiters. */
function resolveInit(init, isPattern) {
  const result = { ...init };
  if (init.protocol?.endsWith(':')) result.protocol = init.protocol.slice(0, -1);
  if (init.search?.startsWith('?')) result.search = init.search.slice(1);
  if (init.hash?.startsWith('#')) result.hash = init.hash.slice(1);
  if (init.baseURL === undefined) return result;

  const parts = binding.parse(init.baseURL);
  if (!parts) return undefined;
  const base = splitUrl(parts);
  const inherit = isPattern ? escapePattern : String;
  // A component is inherited if `init` has no component before it. Credentials only affect each other.
  for (const name of COMPONENTS) {
    if (name === 'username' || name === 'password') continue;
    if (init[name] !== undefined) break;
    result[name] = inherit(base[name]);
    if (name !== 'port' || isPattern || init.username !== undefined) continue;
    result.username = base.username;
    result.password ??= base.password;
  }
  const isAbsolute = (isPattern ? /^[\\{]?\// : /^\//).test(init.pathname);
  if (init.pathname !== undefined && !isAbsolute && base.pathname.startsWith('/')) {
    result.pathname = inherit(base.pathname.slice(0, base.pathname.lastIndexOf('/') + 1)) + init.pathname;
  }
  return result;
}

/** @type {(init: Init) => Init | undefined} The components to match, or undefined if `init` is invalid. */
function canonicalizeInit(init) {
  const values = resolveInit(init, false);
  if (!values) return undefined;
  for (const name of COMPONENTS) {
    const isOpaque = name === 'pathname' && values.protocol !== '' && !(values.protocol in DEFAULT_PORTS);
    values[name] = values[name] ? canonicalizers[isOpaque ? 'opaquePathname' : name](values[name]) : '';
    if (values[name] === undefined) return undefined;
  }
  if (values.port === DEFAULT_PORTS[values.protocol]) values.port = '';
  return values;
}

const matchesSpecialScheme = ({ regExp }) => Object.keys(DEFAULT_PORTS).some((scheme) => regExp.test(scheme));

/** @type {(init: Init, ignoreCase: boolean) => Record<string, Component>} */
function compileComponents(init, ignoreCase) {
  const patterns = resolveInit(init, true) ?? throwInvalidPattern();
  if (patterns.port !== undefined && patterns.port === DEFAULT_PORTS[patterns.protocol]) patterns.port = '';
  /** @type {Record<string, Component>} */
  const components = {};
  for (const name of COMPONENTS) {
    const pattern = patterns[name] ?? '*';
    let encode = canonicalizers[name];
    let delimiter = '';
    if (name === 'hostname') {
      delimiter = '.';
      if (/^(?:\[.|[{\\]\[)/s.test(pattern)) encode = canonicalizers.ipv6Hostname;
    } else if (name === 'pathname') {
      if (matchesSpecialScheme(components.protocol)) delimiter = '/';
      else encode = canonicalizers.opaquePathname;
    }
    const ignoresCase = ignoreCase && (name === 'pathname' || name === 'search' || name === 'hash');
    components[name] = pattern === '*' ? WILDCARD : compileComponent(pattern, encode, delimiter, ignoresCase);
  }
  return components;
}

/** @type {(input: string | Init, baseURL: unknown, method: string) => Init | undefined} */
function getMatchValues(input, baseURL, method) {
  if (baseURL != null && typeof baseURL !== 'string') throwInvalidType('baseURL must be a string');
  if (typeof input === 'string') {
    const parts = binding.parse(input, baseURL === undefined ? undefined : `${baseURL}`);
    return parts ? splitUrl(parts) : undefined;
  }
  if (baseURL !== undefined)
    throw createNativeError('ERR_OPERATION_FAILED', `Failed to ${method} URLPattern`, TypeError);
  return canonicalizeInit(input);
}

const INPUT_TYPE_MESSAGE = 'URLPattern input needs to be a string or an object';

class URLPattern {
  /** @type {Record<string, Component>} */
  #components;

  /** @param {unknown[]} args the pattern, then the base URL, the options, or both */
  constructor(...args) {
    let input = toInput(args[0], 'Input must be an object or a string');
    const hasBase = args.length > 2 || typeof args[1] === 'string';
    const options = args[hasBase ? 2 : 1];
    if (args[1] != null && typeof args[1] !== 'string' && (hasBase || !isObjectOrFunction(args[1]))) {
      throwInvalidType(hasBase ? 'second argument must be a string' : 'second argument must be a string or object');
    }
    if (options != null && !isObjectOrFunction(options)) throwInvalidType('options must be an object');
    const ignoreCase = Boolean(options?.['ignoreCase']);
    if (typeof input === 'string') {
      const isSpecial = (protocol) => matchesSpecialScheme(compileComponent(protocol, canonicalizers.protocol));
      input = require('web/url/pattern/constructor_string').parseConstructorString(input, isSpecial);
      if (hasBase) input.baseURL = `${args[1]}`;
      else if (input.protocol === undefined) throwInvalidPattern();
    } else if (hasBase) {
      throwInvalidPattern();
    }
    this.#components = compileComponents(input, ignoreCase);
  }

  static #getComponents(pattern) {
    if (!isObjectOrFunction(pattern) || !(#components in pattern)) throw new TypeError('Illegal invocation');
    return pattern.#components;
  }

  static {
    for (const name of COMPONENTS) {
      Object.defineProperty(URLPattern.prototype, name, {
        configurable: true,
        get() {
          return URLPattern.#getComponents(this)[name].pattern;
        },
      });
    }
  }

  get hasRegExpGroups() {
    return Object.values(URLPattern.#getComponents(this)).some((component) => component.hasRegExpGroups);
  }

  /** @type {(input?: unknown, baseURL?: string) => Record<string, unknown> | null} */
  exec(input = undefined, baseURL = undefined) {
    const components = URLPattern.#getComponents(this);
    const subject = toInput(input, INPUT_TYPE_MESSAGE);
    const values = getMatchValues(subject, baseURL, 'exec');
    if (!values) return null;
    const result = { __proto__: null };
    for (const name of RESULT_KEYS) {
      const component = components[name];
      const value = values[name];
      if (name === 'inputs') result[name] = baseURL === undefined ? [subject] : [subject, baseURL];
      else if (component === WILDCARD) result[name] = { groups: { 0: value }, input: value };
      else {
        const match = component.regExp.exec(value);
        if (!match) return null;
        const groups = Object.fromEntries(component.names.map((group, index) => [group, match[index + 1]]));
        result[name] = { groups, input: value };
      }
    }
    return result;
  }

  /** @type {(input?: unknown, baseURL?: string) => boolean} */
  test(input = undefined, baseURL = undefined) {
    const components = URLPattern.#getComponents(this);
    const values = getMatchValues(toInput(input, INPUT_TYPE_MESSAGE), baseURL, 'test');
    if (!values) return false;
    for (const name of COMPONENTS) {
      if (components[name] !== WILDCARD && !components[name].regExp.test(values[name])) return false;
    }
    return true;
  }
}
defineInterface(URLPattern);

// A class cannot choose the error for a call without `new`.
URLPattern.prototype.constructor = new Proxy(URLPattern, {
  apply() {
    throw createNativeError('ERR_CONSTRUCT_CALL_REQUIRED', 'Cannot call constructor without `new`');
  },
});

module.exports = { URLPattern: URLPattern.prototype.constructor };
