// Canonicalizes the text of each URL component (https://urlpattern.spec.whatwg.org/#canon-encoding-callbacks).
// Each function returns undefined for invalid text.

const binding = internalBinding('url');

const DUMMY_URL = 'https://dummy.invalid/';
const DEFAULT_PORTS = { __proto__: null, ftp: '21', file: null, http: '80', https: '443', ws: '80', wss: '443' };

/** @type {(parts: UrlParts) => Record<string, string>} The components of a parsed URL, without their delimiters. */
function splitUrl(parts) {
  const href = parts[0];
  return {
    protocol: href.slice(0, parts[1] - 1),
    username: href.slice(parts[2], parts[3]),
    password: href.slice(parts[3] + 1, parts[4] - 1),
    hostname: href.slice(parts[4], parts[5]),
    port: href.slice(parts[5] + 1, parts[6]),
    pathname: href.slice(parts[7], parts[8]),
    search: href.slice(parts[8] + 1, parts[9]),
    hash: href.slice(parts[9] + 1),
  };
}

const readComponent = (parts, name) => (parts ? splitUrl(parts)[name] : undefined);
const applySetter = (name, text, href = DUMMY_URL) => readComponent(binding.update(href, name, text), name);

/** @type {Record<string, (text: string) => string | undefined>} */
const canonicalizers = {
  protocol: (text) => readComponent(binding.parse(`${text}://dummy.invalid/`), 'protocol'),
  username: (text) => applySetter('username', text),
  password: (text) => applySetter('password', text),
  hostname: (text) => applySetter('hostname', text),
  ipv6Hostname: (text) => (/^[\da-f[\]:]*$/i.test(text) ? text.toLowerCase() : undefined),
  // A scheme without a default port, which would be dropped.
  port: (text) => applySetter('port', text, 'dummy://dummy.invalid/'),
  // The text may be part of a path, so a missing slash is not added, and a leading dot is kept.
  pathname: (text) => (text[0] === '/' ? applySetter('pathname', text) : applySetter('pathname', `/-${text}`).slice(2)),
  // The last character protects trailing spaces.
  opaquePathname: (text) => binding.parse(`dummy:-${text.replace(/[?#].*/s, '')}-`)[0].slice(7, -1),
  search: (text) => applySetter('search', `?${text}`),
  hash: (text) => applySetter('hash', `#${text}`),
};

module.exports = { DEFAULT_PORTS, canonicalizers, splitUrl };
