// `socket.connect()`: finds the host's addresses and tries them in turn.

const { ipVersion } = internalBinding('socket');
const { Handle } = require('node/net/handle');
const { applySettings, reopen } = require('node/net/socket');
const { adopt } = require('node/net/flow');
const { normalizeArgs, toPort } = require('node/net/arguments');
const { observers } = require('node/net/observers');
const { activeChannels } = require('internal/active_channels');
const { createCodedError, createSystemError } = require('internal/errors');
const {
  validateBoolean,
  validateFunction,
  validateInt32,
  validateNumber,
  validateString,
} = require('internal/validators');
const cli = require('internal/options');

const defaults = {
  autoSelectFamily: !cli.noNetworkFamilyAutoselection,
  attemptTimeout: Math.max(10, cli.networkFamilyAutoselectionAttemptTimeout ?? 500),
};

/** One call of `connect`. It is void once the socket has been destroyed, even if the socket connects again. */
class Dial {
  /** @type {{ address: string, family: number }[]} */
  targets = [];
  errors = [];
  port = 0;
  timer = null;

  constructor(socket, options) {
    this.socket = socket;
    this.handle = socket._handle;
    this.options = options;
  }

  get isVoid() {
    return this.socket._handle !== this.handle || !this.socket.connecting;
  }

  start(targets) {
    if (this.isVoid) return;
    this.targets = targets;
    if (targets.length > 1) this.socket.autoSelectFamilyAttemptedAddresses = [];
    this.report = targets[0].family === 0 ? undefined : observers.time?.('net', 'connect');
    this.attempt();
  }

  attempt() {
    const { socket, handle, port } = this;
    const { address, family } = this.targets[this.errors.length];
    if (family !== 0 && socket.blockList?.check(address, `ipv${family}`)) {
      return this.failed(createCodedError('ERR_IP_BLOCKED', address));
    }
    // A socket that came with a descriptor, or is connected already, keeps it.
    const isFresh = this.errors.length > 0 || handle.fd < 0;
    let status = isFresh ? handle.create(family) : 0;
    if (status === 0) applySettings(socket);
    const { localAddress, localPort } = this.options;
    if (status === 0 && family !== 0 && (localAddress || localPort)) {
      const local = localAddress || (family === 4 ? '0.0.0.0' : '::');
      status = handle.bind(local, localPort ?? 0);
      if (status < 0) return this.failed(createSystemError(status, 'bind', { address: local, port: localPort }));
    }
    if (this.targets.length > 1) socket.autoSelectFamilyAttemptedAddresses.push(`${address}:${port}`);
    this.emitAttemptEvent('connectionAttempt');
    if (this.isVoid) return;
    status ||= handle.connect(address, port, (outcome) => this.answered(outcome));
    if (status < 0) return this.reportStartFailure(status);
    if (this.errors.length + 1 < this.targets.length) {
      const patience = Math.max(10, this.options.autoSelectFamilyAttemptTimeout ?? defaults.attemptTimeout);
      this.timer = require('node/timers')
        .setTimeout(() => this.timedOut(), patience)
        .unref();
    }
  }

  answered(status) {
    const { socket } = this;
    if (this.timer) require('node/timers').clearTimeout(this.timer);
    if (this.isVoid) return;
    this.handle.onconnect = null;
    if (status < 0) return this.refused(status);
    socket.connecting = false;
    socket._sockname = null;
    socket._unrefTimer();
    this.report?.({ host: this.targets[this.errors.length].address, port: this.port });
    socket.emit('connect');
    socket.emit('ready');
    if (!socket.isPaused()) socket.read(0);
  }

  timedOut() {
    if (this.isVoid) return;
    const { address } = this.targets[this.errors.length];
    const { port } = this;
    this.emitAttemptEvent('connectionAttemptTimeout');
    this.failed(createSystemError(internalBinding('constants').os.errno.ETIMEDOUT, 'connect', { address, port }));
  }

  /** A Unix socket's events have no port and no family. */
  emitAttemptEvent(name, ...rest) {
    const { address, family } = this.targets[this.errors.length];
    this.socket.emit(name, address, family === 0 ? undefined : this.port, family || undefined, ...rest);
  }

  /** The attempt did not start, as when another one is in progress. */
  reportStartFailure(status) {
    const { address } = this.targets[this.errors.length];
    const error = createSystemError(status, 'connect', { address, port: this.port });
    const local = this.socket.address();
    if (local.address) error.message += ` - Local (${local.address}:${local.port})`;
    if (this.targets.length > 1) this.emitAttemptEvent('connectionAttemptFailed', error);
    this.failed(error);
  }

  refused(status) {
    const { address } = this.targets[this.errors.length];
    const { port } = this;
    const error = createSystemError(status, 'connect', { address, port });
    const { localAddress, localPort } = this.options;
    if (localAddress && localPort) {
      error.message += ` - Local (${localAddress}:${localPort})`;
      Object.assign(error, { localAddress, localPort });
    }
    this.emitAttemptEvent('connectionAttemptFailed', error);
    this.failed(error);
  }

  failed(error) {
    const { errors } = this;
    if (this.isVoid) return;
    if (errors.push(error) < this.targets.length) return this.attempt();
    const all = errors.length === 1 ? error : Object.assign(new AggregateError(errors), { code: errors[0].code });
    this.socket.destroy(all);
  }

  abandon(error) {
    // A custom `lookup` may answer at once, before the program could listen for errors.
    process.nextTick(() => this.isVoid || this.socket.destroy(error));
  }

  resolve(host) {
    const { socket, options } = this;
    const request = { family: options.family, hints: options.hints || 0 };
    // A second attempt would need a new descriptor, and so lose the bound address.
    if (this.handle.isPrebound) request.family = ipVersion(this.handle.localName().address);
    const isOpen = ![4, 6, 'IPv4', 'IPv6'].includes(request.family);
    const dns = require('node/dns');
    if (isOpen && request.hints === 0) request.hints = dns.ADDRCONFIG;
    if (isOpen && !options.localAddress && (options.autoSelectFamily ?? defaults.autoSelectFamily)) request.all = true;
    socket._host = host;
    (options.lookup ?? dns.lookup)(host, request, (error, result, family) => {
      if (request.all && this.isVoid) return;
      if (error) {
        socket.emit('lookup', error, undefined, undefined, host);
        return this.abandon(error);
      }
      const found = request.all && Array.isArray(result) ? result : [{ address: result, family }];
      for (const entry of found) {
        if (request.all && this.isVoid) return;
        socket.emit('lookup', null, entry.address, entry.family, host);
      }
      const isAddress = (entry) => typeof entry?.address === 'string' && ipVersion(entry.address) !== 0;
      const usable = found.filter((entry) => isAddress(entry) && (entry.family === 4 || entry.family === 6));
      if (usable.length > 0) this.start(alternate(usable));
      else if (!isAddress(found[0])) this.abandon(createCodedError('ERR_INVALID_IP_ADDRESS', found[0]?.address));
      else this.abandon(createCodedError('ERR_INVALID_ADDRESS_FAMILY', found[0].family, options.host, options.port));
    });
  }
}

/** Drops repeats and takes the two families in turn, starting with that of the first address (RFC 8305). */
function alternate(entries) {
  const unique = [...new Map(entries.map((entry) => [entry.address, entry])).values()];
  const first = unique.filter(({ family }) => family === unique[0].family);
  const second = unique.filter(({ family }) => family !== unique[0].family);
  return first.flatMap((entry) => [entry, ...second.splice(0, 1)]).concat(second);
}

/** Returns the port. */
function checkOptions({ host, port, localAddress, localPort, lookup, autoSelectFamily, ...rest }) {
  if (host) validateString(host, 'options.host');
  if (host && host.includes('\0')) {
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.host', host, 'must be a string without null bytes');
  }
  if (localAddress && !ipVersion(`${localAddress}`)) throw createCodedError('ERR_INVALID_IP_ADDRESS', localAddress);
  if (localPort) {
    validateNumber(localPort, 'options.localPort');
    toPort(localPort, 'options.localPort');
  }
  if (port !== undefined && typeof port !== 'number' && typeof port !== 'string') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.port', ['number', 'string'], port);
  }
  const number = toPort(port ?? 0);
  if (autoSelectFamily != null) validateBoolean(autoSelectFamily, 'options.autoSelectFamily');
  const timeout = rest.autoSelectFamilyAttemptTimeout;
  if (timeout != null) validateInt32(timeout, 'options.autoSelectFamilyAttemptTimeout', 1);
  if (lookup != null) validateFunction(lookup, 'options.lookup');
  return number;
}

/** @type {(socket: any, args: any[]) => any} */
function connect(socket, args) {
  const { 0: options, 1: callback } = normalizeArgs(args);
  const { path } = options;
  if (options.port === undefined && path == null)
    throw createCodedError('ERR_MISSING_ARGS', ['options', 'port', 'path']);
  if (path) validateString(path, 'options.path');
  const port = path ? 0 : checkOptions(options);
  const isPrebound = socket._handle?.isPrebound;
  if (isPrebound) {
    if (options.localAddress !== undefined || options.localPort !== undefined) {
      const reason = 'localAddress and localPort cannot be used with an adopted bound socket';
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'options', options, reason);
    }
    delete socket._read;
    socket._sockname = null;
  }
  activeChannels['net.client.socket']?.publish({ socket });
  if (callback !== null) socket.once('connect', callback);

  reopen(socket);
  if (!socket._handle) adopt(socket, (socket._handle = new Handle()));
  socket._unrefTimer();
  socket.connecting = true;
  const dial = new Dial(socket, options);
  dial.port = port;
  const host = options.host || 'localhost';
  if (path) dial.start([{ address: path, family: 0 }]);
  else if (ipVersion(host) === 0) dial.resolve(host);
  else if (isPrebound) dial.start([{ address: host, family: ipVersion(host) }]);
  else process.nextTick(() => dial.start([{ address: host, family: ipVersion(host) }]));
  return socket;
}

module.exports = { connect, defaults };
