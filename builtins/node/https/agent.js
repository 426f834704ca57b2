// https.Agent, which also remembers TLS sessions so as to resume them.

const { Agent: HttpAgent, GLOBAL_OPTIONS } = require('node/http/agent');

/** Connections that differ in one of these options are not interchangeable. The order is that of Node's names. */
const DISTINGUISHING = (
  'ca cert clientCertEngine ciphers key pfx rejectUnauthorized servername minVersion maxVersion secureProtocol crl ' +
  'honorCipherOrder ecdhCurve dhparam secureOptions sessionIdContext sigalgs privateKeyIdentifier privateKeyEngine'
).split(' ');

/** Each `checkServerIdentity` or `secureContext` gets a number, as it vouches only for connections made with it. */
const identities = new WeakMap();
let identityCount = 0;

function identify(object) {
  if (Object(object) !== object) return '';
  if (!identities.has(object)) identities.set(object, ++identityCount);
  return `:#${identities.get(object)}`;
}

function describe(value) {
  if (Array.isArray(value)) return value.map(describe).join(',');
  // A key or a pfx may come as `{ pem, passphrase }` or `{ buf, passphrase }`.
  return `${value?.pem ?? value?.buf ?? value ?? ''}`;
}

/**
 * @this {any}
 * @param {any} [options]
 */
function Agent(options) {
  if (!(this instanceof Agent)) return new /** @type {any} */ (Agent)(options);
  const self = /** @type {any} */ (this);
  HttpAgent.call(self, {
    ...options,
    defaultPort: options?.defaultPort ?? 443,
    protocol: options?.protocol ?? 'https:',
  });
  self.maxCachedSessions = self.options.maxCachedSessions ?? 100;
  self._sessionCache = { map: { __proto__: null }, list: [] };
}
Object.setPrototypeOf(Agent.prototype, HttpAgent.prototype);
Object.setPrototypeOf(Agent, HttpAgent);

/** @type {ThisType<any> & object} */
const methods = {
  /** Takes `([port], [host], [options], [callback])`. */
  createConnection(...args) {
    const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
    const options = { ...args.find((arg) => typeof arg === 'object' && arg !== null) };
    if (typeof args[0] === 'number') options.port = args[0];
    if (typeof args[1] === 'string') options.host = args[1];
    const name = options._agentKey;
    if (name) options.session ??= this._getSession(name);

    const socket = require('node/tls').connect(options, callback);
    if (name) {
      socket.on('session', (session) => this._cacheSession(name, session));
      socket.once('close', (hadError) => hadError && this._evictSession(name));
    }
    return socket;
  },

  getName(options = /** @type {any} */ ({})) {
    let name = HttpAgent.prototype.getName.call(this, options);
    for (const key of DISTINGUISHING) {
      const value = options[key];
      if (value === undefined || (key === 'servername' && value === options.host)) name += ':';
      else name += `:${key === 'sigalgs' ? JSON.stringify(value) : describe(value)}`;
    }
    // The agent's own options hold for all its connections.
    for (const key of ['checkServerIdentity', 'secureContext']) {
      if (options[key] !== this.options?.[key]) name += identify(options[key]);
    }
    return name;
  },

  _getSession(name) {
    return this._sessionCache.map[name];
  },

  _cacheSession(name, session) {
    if (this.maxCachedSessions === 0) return;
    const { map, list } = this._sessionCache;
    if (!map[name] && list.push(name) > this.maxCachedSessions) delete map[list.shift()];
    map[name] = session;
  },

  _evictSession(name) {
    const { map, list } = this._sessionCache;
    if (map[name]) list.splice(list.indexOf(name), 1);
    delete map[name];
  },
};
Object.assign(Agent.prototype, methods);

module.exports = { Agent, globalAgent: new /** @type {any} */ (Agent)(GLOBAL_OPTIONS) };
