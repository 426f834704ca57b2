// Sends one request of fetch or WebSocket with the `http` client.

const { ClientRequest } = require('node/http/request');
const { GLOBAL_OPTIONS } = require('node/http/agent');
const { Buffer } = require('node/buffer');

/** How long a server may stay silent, and how long an idle connection is kept. */
const SILENCE_LIMIT = 300000;
const IDLE_LIMIT = 4000;

/** The Fetch standard's ports of other protocols, which a request could be mistaken for. */
const BAD_PORTS =
  ' 1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117 119 123 ' +
  '135 137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636 989 990 993 ' +
  '995 1719 1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697 10080 ';

/** @type {Record<string, any>} Not the global agents, which programs replace for `http` alone. */
const agents = {};

/** Requests with these methods declare their length even when it is zero. */
const PAYLOAD_METHODS = new Set(['POST', 'PUT', 'PATCH', 'QUERY', 'PROPFIND', 'PROPPATCH']);
const CONDITIONAL_FIELD = /^if-(?:modified-since|none-match|unmodified-since|match|range)$/;

/** Where undici from npm stores the argument of `setGlobalDispatcher`. */
const DISPATCHER_KEYS = [Symbol.for('undici.globalDispatcher.1'), Symbol.for('undici.globalDispatcher.2')];

function createAgent(protocol, keepAlive) {
  const { Agent } = require(protocol === 'https:' ? 'node/https/agent' : 'node/http/agent');
  const variables = GLOBAL_OPTIONS.proxyEnv;
  return new Agent({ keepAlive, timeout: IDLE_LIMIT, proxyEnv: variables && addHttpsFallback(variables) });
}

/** Unlike `https`, fetch uses the HTTP proxy when there is no HTTPS proxy. */
const addHttpsFallback = (variables) => ({
  ...variables,
  HTTPS_PROXY: variables.HTTPS_PROXY || variables.http_proxy || variables.HTTP_PROXY,
});

/** Throws if a global dispatcher would divert the request. Loading undici installs a plain Agent, which would not. */
function checkGlobalDispatcher(protocol, host, port) {
  for (const key of DISPATCHER_KEYS) {
    const className = globalThis[key]?.constructor?.name;
    if (className === undefined || !/Proxy|Mock|Snapshot/.test(className)) continue;
    const isDirect =
      className.includes('EnvHttpProxyAgent') &&
      !require('node/http/proxy_env').findProxyError(addHttpsFallback(process.env), protocol, { host, port });
    if (!isDirect) require('internal/errors').throwNotSupported(`setGlobalDispatcher() with a ${className}`);
  }
}

/**
 * @param {InstanceType<typeof import('web/url').URL>} url
 * @param {string} method
 * @param {string[]} headers names and values in turn, including any that frame the body
 * @param {boolean} [needsNewConnection]
 * @returns {any} a ClientRequest, whose head is fixed
 */
function open(url, method, headers, needsNewConnection = false) {
  const { hostname } = url;
  if (url.port !== '' && BAD_PORTS.includes(` ${url.port} `)) throw new Error('bad port');
  const protocol = url.protocol === 'https:' || url.protocol === 'wss:' ? 'https:' : 'http:';
  const host = hostname[0] === '[' ? hostname.slice(1, -1) : hostname;
  // A string, because ClientRequest replaces the number 0 with the default port.
  const port = url.port || (protocol === 'https:' ? '443' : '80');
  checkGlobalDispatcher(protocol, host, port);
  const agent = needsNewConnection ? createAgent(protocol, false) : (agents[protocol] ??= createAgent(protocol, true));
  // `search` is empty for an empty query too.
  const path = url.pathname + (url.search || (url.href.split('#', 1)[0].endsWith('?') ? '?' : ''));
  const options = { protocol, host, port, path, agent, _defaultAgent: agent, setHost: false, timeout: SILENCE_LIMIT };
  // Given the method, the constructor would convert it to upper case and choose the framing of the body.
  const request = new ClientRequest(options);
  request.method = method;
  request.maxHeadersCount = 0;
  try {
    request._storeHeader(`${method} ${path} HTTP/1.1`, ['host', url.host, ...headers]);
  } catch (error) {
    request.on('error', () => {}).destroy();
    throw error;
  }
  return request.on('timeout', onSilence);
}

/** @this {any} */
function onSilence() {
  // A response that the program is slow to read is not the server's fault.
  if (this.socket.isPaused()) return void this.socket.once('timeout', this.timeoutCb);
  const [message, code] = this.res ? ['Body', 'UND_ERR_BODY_TIMEOUT'] : ['Headers', 'UND_ERR_HEADERS_TIMEOUT'];
  (this.res ?? this).destroy(require('internal/errors').createNativeError(code, `${message} Timeout Error`));
}

function listHeaders({ fields, body, method, mode, cache, referrer }, keepsAlive) {
  const headers = ['connection', keepsAlive ? 'keep-alive' : 'close'];
  for (const [key, { name }] of fields.fields) {
    if (/^(?:transfer-encoding|keep-alive|upgrade|expect)$/.test(key)) throw new Error(`invalid ${key} header`);
    if (cache === 'default' && CONDITIONAL_FIELD.test(key)) cache = 'no-store';
    if (!/^(?:host|connection|content-length|sec-fetch-mode)$/.test(key)) headers.push(name, fields.get(key));
  }
  const addMissing = (key, value) => fields.has(key) || headers.push(key, value);
  addMissing('accept', '*/*');
  addMissing('accept-language', '*');
  if (referrer.startsWith('http')) addMissing('referer', referrer);
  headers.push('sec-fetch-mode', mode);
  addMissing('user-agent', 'node');
  if (cache === 'no-cache') addMissing('cache-control', 'max-age=0');
  if (cache === 'no-store' || cache === 'reload') {
    addMissing('pragma', 'no-cache');
    addMissing('cache-control', 'no-cache');
  }
  addMissing('accept-encoding', fields.has('range') ? 'identity' : 'gzip, deflate');

  const source = body?.source;
  const declared = fields.get('content-length');
  const length = source == null ? declared : `${source.size ?? Buffer.byteLength(source)}`;
  if (body !== null && length === null) {
    headers.push('transfer-encoding', 'chunked');
    return headers;
  }
  if (body !== null && (!/^\d+$/.test(declared ?? length) || +(declared ?? length) !== +length)) {
    throw new Error('Request body length does not match content-length header');
  }
  if (body !== null && (+length > 0 || source === null)) headers.push('content-length', length);
  else if (PAYLOAD_METHODS.has(method)) headers.push('content-length', '0');
  return headers;
}

async function upload(request, stream) {
  const { checkChunk } = require('web/fetch/body');
  const reader = stream.getReader();
  let resume;
  request.strictContentLength = true;
  request.on('drain', () => resume?.());
  request.on('close', () => {
    reader.cancel().catch(() => {});
    resume?.();
  });
  for (let result; !(result = await reader.read()).done && !request.destroyed;) {
    if (request.write(checkChunk(result.value))) continue;
    await new Promise((resolve) => {
      resume = resolve;
    });
  }
  if (!request.destroyed) request.end();
}

/**
 * Starts a request, as `describeRequest` gives it.
 * @param {any} state
 * @param {boolean} needsNewConnection
 * @returns {any} a ClientRequest
 */
function send(state, needsNewConnection) {
  // Some servers send a body in response to HEAD, which would precede the next response.
  const keepsAlive =
    state.method !== 'HEAD' && !/(?:^|,)\s*close\s*(?:,|$)/i.test(state.fields.get('connection') ?? '');
  const request = open(state.url, state.method, listHeaders(state, keepsAlive), needsNewConnection);
  request.shouldKeepAlive = keepsAlive;
  const { body } = state;
  const source = body?.source;
  if (body === null) request.end();
  else if (typeof source === 'string' || source instanceof Uint8Array) request.end(source);
  else upload(request, source?.stream() ?? body.stream).catch((error) => request.destroy(error));
  return request;
}

module.exports = { open, send };
