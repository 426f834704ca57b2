// The built-in modules that programs may require.

/** A name maps to `true` if its id is "node/" and the name, to another id, or to an id and one of its exports. */
const PUBLIC = {
  __proto__: null,
  _http_agent: 'node/http',
  _http_client: 'node/http',
  _http_common: 'node/http/common',
  _http_incoming: 'node/http',
  _http_outgoing: 'node/http',
  _http_server: 'node/http',
  _tls_common: 'node/tls/deprecated_common',
  _tls_wrap: 'node/tls/deprecated_wrap',
  assert: true,
  'assert/strict': ['node/assert', 'strict'],
  async_hooks: true,
  buffer: true,
  child_process: true,
  cluster: true,
  console: true,
  constants: true,
  crypto: true,
  dgram: true,
  diagnostics_channel: true,
  dns: true,
  'dns/promises': ['node/dns', 'promises'],
  domain: true,
  events: true,
  fs: true,
  'fs/promises': ['node/fs', 'promises'],
  http: true,
  http2: true,
  https: true,
  inspector: true,
  'inspector/promises': true,
  module: true,
  net: true,
  os: true,
  path: true,
  'path/posix': ['node/path', 'posix'],
  'path/win32': ['node/path', 'win32'],
  perf_hooks: true,
  process: 'bootstrap/process',
  punycode: true,
  querystring: true,
  readline: true,
  'readline/promises': true,
  repl: true,
  stream: true,
  'stream/consumers': true,
  'stream/promises': true,
  'stream/web': 'web/streams',
  string_decoder: true,
  sys: 'node/util',
  timers: 'node/timers/public',
  'timers/promises': true,
  tls: true,
  trace_events: ['node/unsupported', 'traceEvents'],
  tty: true,
  url: true,
  util: true,
  'util/types': true,
  v8: true,
  vm: true,
  wasi: ['node/unsupported', 'wasi'],
  worker_threads: true,
  zlib: true,
  // These exist only with their prefix.
  'node:ffi': ['node/unsupported', 'ffi'],
  'node:sea': ['node/unsupported', 'sea'],
  'node:sqlite': ['node/unsupported', 'sqlite'],
  'node:test': 'node/test',
  'node:test/reporters': 'node/test/reporters',
  'mote:gpio': 'mote/gpio',
  'mote:i2c': 'mote/i2c',
  'mote:serial': 'mote/serial',
  'mote:spi': 'mote/spi',
};

/**
 * The key in the table of `request`, which may have the `node:` prefix.
 * @param {string} request
 * @returns {string | undefined}
 */
function keyOf(request) {
  if (PUBLIC[request] !== undefined) return request;
  if (request[4] !== ':' || !primordials.startsWith(request, 'node:')) return undefined;
  const name = primordials.slice(request, 5);
  return PUBLIC[name] === undefined || name[4] === ':' ? undefined : name;
}

/**
 * The exports of a built-in module.
 * @param {string} key what `keyOf` returned
 * @returns {any}
 */
function load(key) {
  const target = PUBLIC[key];
  if (target === true) return require(`node/${key}`);
  return typeof target === 'string' ? require(target) : require(target[0])[target[1]];
}

/**
 * Whether `request` can only mean a built-in.
 * @param {string} request
 */
const hasPrefix = (request) =>
  request[4] === ':' && (primordials.startsWith(request, 'node:') || primordials.startsWith(request, 'mote:'));

/** Node's modules alone, since programs load each name that `builtinModules` lists. */
const names = () => primordials.keys(PUBLIC).filter((name) => !name.startsWith('mote:'));

module.exports = { keyOf, hasPrefix, load, names };
