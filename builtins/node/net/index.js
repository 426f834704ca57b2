// `node:net`. Many programs want only `isIP`, so the classes load when they are used.

const { ipVersion } = internalBinding('socket');
const { defineLazyProperties, defineLazyProperty } = require('internal/lazy');

const dialDefaults = () => require('node/net/connect').defaults;

/** @type {(input: unknown) => number} 4, 6, or 0 for anything else. */
const isIP = (input) => ipVersion(`${input}`);

/** @param {...any} args */
function connect(...args) {
  const normalized = require('node/net/arguments').normalizeArgs(args);
  const options = normalized[0];
  const socket = new (require('node/net/socket').Socket)(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(normalized);
}

module.exports = {
  // Loaded when read; see below.
  Socket: undefined,
  Server: undefined,
  connect,
  createConnection: connect,
  createServer: (options, listener) => new (require('node/net/server').Server)(options, listener),
  isIP,
  isIPv4: (input) => isIP(input) === 4,
  isIPv6: (input) => isIP(input) === 6,
  getDefaultAutoSelectFamily: () => dialDefaults().autoSelectFamily,
  setDefaultAutoSelectFamily(value) {
    require('internal/validators').validateBoolean(value, 'value');
    dialDefaults().autoSelectFamily = value;
  },
  getDefaultAutoSelectFamilyAttemptTimeout: () => dialDefaults().attemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout(value) {
    require('internal/validators').validateInt32(value, 'value', 1);
    dialDefaults().attemptTimeout = Math.max(value, 10);
  },
  _normalizeArgs: (args) => require('node/net/arguments').normalizeArgs(args),
};

defineLazyProperties(module.exports, 'node/net/socket', ['Socket']);
defineLazyProperties(module.exports, 'node/net/server', ['Server']);
defineLazyProperties(module.exports, 'node/net/block_list', ['BlockList']);
defineLazyProperties(module.exports, 'node/net/socket_address', ['SocketAddress']);
defineLazyProperties(module.exports, 'node/net/bound_socket', ['BoundSocket']);
defineLazyProperty(module.exports, 'Stream', () => require('node/net/socket').Socket);
