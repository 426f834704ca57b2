// The legacy URL API: a lenient split into strings, which predates the WHATWG standard.

const { createCodedError } = require('internal/errors');
const { validateObject, validateString } = require('internal/validators');

const querystring = () => require('node/querystring');

/** Schemes whose host follows "//"; in any other, as in "mailto:a@b", it follows the colon. */
const isSlashed = (protocol) => /^(?:https?|ftp|gopher|file|wss?):?$/.test(protocol);

const PLAIN_PATH = /^\/(?!\/)[!$-&(-;=?A-[\]_a-z~]*$/;
const OUTER_SPACE = /[\0- \xa0\ufeff]/;
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;
const NOT_IN_HOST = /[ "%';<>\\^`{|}]/;
const FORBIDDEN_IN_NAME = /[\0\t\n\r #%/:<>?@[\\\]^|]/;
const FORBIDDEN_IN_ADDRESS = /[\0\t\n\r #%/<>?@\\^|]/;

const percent = (char) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
const isBracketed = (hostname) => hostname[0] === '[' && hostname.endsWith(']');

function trim(text) {
  let start = 0;
  let end = text.length;
  while (start < end && OUTER_SPACE.test(text[start])) start++;
  while (end > start && OUTER_SPACE.test(text[end - 1])) end--;
  return text.slice(start, end);
}

const BLANK = Object.fromEntries(
  'protocol slashes auth host port hostname hash search query pathname path href'.split(' ').map((key) => [key, null]),
);

/** @type {any} A plain function, because packages call it on objects of their own. */
const Url = function () {
  Object.assign(this, BLANK);
};

/** Takes the user, host and port off the front of `text`, and returns the rest. */
function takeAuthority(url, text, input) {
  let end = text.search(/[#/?]/);
  if (end < 0) end = text.length;
  let authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  let rest = text.slice(end);

  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  authority = authority.slice(at + 1);
  const stray = authority.search(NOT_IN_HOST);
  if (stray >= 0) rest = authority.slice(stray) + rest;
  url.host = stray >= 0 ? authority.slice(0, stray) : authority;
  url.parseHost();

  let hostname = url.hostname ?? '';
  const isAddress = isBracketed(hostname);
  // As in Node, the value and the reason are swapped.
  if (!isAddress && hostname.includes(':')) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'url', 'Invalid port in url', input);
  }
  hostname = hostname.length > 255 ? '' : hostname.toLowerCase();
  if (hostname !== '') {
    if (!isAddress && /[^\0-\x7f]/.test(hostname)) hostname = internalBinding('url').idnaToAscii(hostname);
    const forbidden = isAddress ? FORBIDDEN_IN_ADDRESS : FORBIDDEN_IN_NAME;
    if (hostname === '' || forbidden.test(hostname)) throw createCodedError('ERR_INVALID_URL', input);
  }
  url.host = url.port ? `${hostname}:${url.port}` : hostname;
  url.hostname = isAddress ? hostname.slice(1, -1) : hostname;
  return isAddress && rest[0] !== '/' ? `/${rest}` : rest;
}

function takePathAndQuery(url, text, parseQuery) {
  const mark = text.indexOf('?');
  if (mark !== 0 && text !== '') url.pathname = mark < 0 ? text : text.slice(0, mark);
  url.search = mark < 0 ? null : text.slice(mark);
  url.query = mark < 0 ? null : text.slice(mark + 1);
  if (parseQuery) url.query = querystring().parse(url.query);
}

Url.prototype.parse = function (input, parseQuery, slashesDenoteHost) {
  validateString(input, 'url');
  let text = input;
  const isPlain = PLAIN_PATH.test(text);
  if (!isPlain) text = trim(text).replace(/^[^?#]*/, (front) => front.replaceAll('\\', '/'));
  if (isPlain || (!slashesDenoteHost && /^\/(?!\/\/)[^\s#@]*$/.test(text))) {
    takePathAndQuery(this, text, parseQuery);
    this.path = this.href = text;
    return this;
  }

  const protocol = /^[a-z0-9.+-]+:/i.exec(text)?.[0].toLowerCase();
  if (protocol) {
    this.protocol = protocol;
    text = text.slice(protocol.length);
  }
  if (protocol !== 'javascript:') {
    if (text.startsWith('//') && (protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(text))) {
      this.slashes = true;
      text = takeAuthority(this, text.slice(2), input);
    } else if (protocol && !isSlashed(protocol)) {
      text = takeAuthority(this, text, input);
    }
    text = text.replace(UNSAFE, percent);
  }

  const mark = text.indexOf('#');
  if (mark >= 0) this.hash = text.slice(mark);
  takePathAndQuery(this, mark < 0 ? text : text.slice(0, mark), parseQuery);
  if (this.hostname && isSlashed(protocol)) this.pathname ||= '/';
  if (this.pathname || this.search) this.path = (this.pathname ?? '') + (this.search ?? '');
  this.href = this.format();
  return this;
};

function formatHost({ auth, host, hostname, port }) {
  if (!host && hostname) {
    host = hostname.includes(':') && !isBracketed(hostname) ? `[${hostname}]` : hostname;
    if (port) host += `:${port}`;
  }
  if (!host) return '';
  return auth ? `${querystring().escape(auth).replaceAll('%3A', ':')}@${host}` : `${host}`;
}

const withPrefix = (prefix, text) => (text === '' || text[0] === prefix ? text : prefix + text);

Url.prototype.format = function () {
  let front = `${this.protocol || ''}`;
  if (front !== '' && !front.endsWith(':')) front += ':';
  const host = formatHost(this);
  let path = `${this.pathname || ''}`.replace(/[#?]/g, percent);
  if (this.slashes || (host !== '' && isSlashed(front))) {
    front += '//';
    path = withPrefix('/', path);
  } else if (front === 'file:') {
    front += '//';
  }
  const hasQuery = typeof this.query === 'object' && this.query !== null;
  const search = `${this.search || (hasQuery ? querystring().stringify(this.query) : '')}`.replaceAll('#', '%23');
  return front + host + path + withPrefix('?', search) + withPrefix('#', `${this.hash || ''}`);
};

Url.prototype.resolve = function (relative) {
  return this.resolveObject(parse(relative, false, true)).format();
};

Url.prototype.resolveObject = function (relative) {
  const reference = typeof relative === 'string' ? parse(relative, false, true) : relative;
  const result = require('node/url/resolve').resolve(Object.assign(new Url(), this), reference, isSlashed);
  if (result.pathname || result.search) result.path = (result.pathname ?? '') + (result.search ?? '');
  else result.path = null;
  result.href = result.format();
  return result;
};

Url.prototype.parseHost = function () {
  const colon = this.host.lastIndexOf(':');
  const hasPort = colon >= 0 && /^\d*$/.test(this.host.slice(colon + 1));
  const hostname = hasPort ? this.host.slice(0, colon) : this.host;
  if (hasPort && colon + 1 < this.host.length) this.port = this.host.slice(colon + 1);
  if (hostname) this.hostname = hostname;
};

let hasWarned = false;
let parseCount = 0;

/** Emits DEP0169 unless the caller is a package. */
function warnOfParse() {
  if (require('internal/deprecate').isCalledByPackage()) return;
  hasWarned = true;
  const message =
    '`url.parse()` behavior is not standardized and prone to errors that have security implications. ' +
    'Use the WHATWG URL API instead. CVEs are not issued for `url.parse()` vulnerabilities.';
  process.emitWarning(message, 'DeprecationWarning', 'DEP0169');
}

/** @type {(url: any, parseQueryString?: boolean, slashesDenoteHost?: boolean) => any} */
function parse(url, parseQueryString, slashesDenoteHost) {
  // Reading the stack costs more than parsing, so after the first calls only a sample is checked.
  if (!hasWarned && (++parseCount <= 64 || parseCount % 251 === 0)) warnOfParse();
  return url instanceof Url ? url : new Url().parse(url, parseQueryString, slashesDenoteHost);
}

/** @type {(from: any, to: any) => string} */
const resolve = (from, to) => parse(from, false, true).resolve(to);

/** @type {(from: any, to: any) => any} */
const resolveObject = (from, to) => (from ? parse(from, false, true).resolveObject(to) : to);

function formatWhatwg(url, options) {
  if (!options) return url.href;
  validateObject(options, 'options');
  const copy = new (require('web/url').URL)(url.href);
  if (!(options.fragment ?? true)) copy.hash = '';
  if (!(options.search ?? true)) copy.search = '';
  if (!(options.auth ?? true)) copy.username = copy.password = '';
  const { href, hostname } = copy;
  if (!options.unicode || !hostname.includes('xn--')) return href;
  const at = href.indexOf(hostname, copy.username || copy.password ? href.indexOf('@') : copy.protocol.length);
  return href.slice(0, at) + internalBinding('url').domainToUnicode(hostname) + href.slice(at + hostname.length);
}

/** @type {(url: any, options?: object) => string} */
function format(url, options) {
  if (typeof url === 'string') url = parse(url);
  if (typeof url !== 'object' || url === null) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'urlObject', ['Object', 'string'], url);
  }
  const isWhatwg = url[Symbol.toStringTag] === 'URL' && url instanceof require('web/url').URL;
  return isWhatwg ? formatWhatwg(url, options) : Url.prototype.format.call(url);
}

module.exports = { Url, parse, resolve, resolveObject, format };
