// The WebSocket client of RFC 6455. It opens with the `http` client, and the binding reads and writes the frames.

const binding = internalBinding('http');
const { Buffer } = require('node/buffer');
const { throwNotSupported } = require('internal/errors');
const { Queue } = require('internal/queue');
const { EventTarget, fire, defineEventHandler } = require('web/events');
const { defineInterface } = require('web/idl');
const { URL } = require('web/url');
const { MessageEvent } = require('web/message_event');
const { CloseEvent, ErrorEvent } = require('web/websocket/events');
const { needArguments, isBlob } = require('web/fetch/idl');

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const { CONNECTING, OPEN, CLOSING, CLOSED } = STATES;

// Opcodes, and what the binding gives in place of one for a frame that breaks the rules.
const TEXT = 1;
const BINARY = 2;
const CLOSE = 8;
const PING = 9;
const PONG = 10;
const FAULT = -1;

const NO_STATUS = 1005;
const ABNORMAL = 1006;
const MESSAGE_TOO_BIG = 1009;
const MAX_REASON_BYTES = 123;
/** How long the server has to finish closing. */
const CLOSE_TIMEOUT = 30000;

const DEFAULT_HEADERS = {
  accept: '*/*',
  'accept-language': '*',
  'sec-fetch-mode': 'websocket',
  'user-agent': 'node',
  pragma: 'no-cache',
  'cache-control': 'no-cache',
};

const domError = (message, name) => new (require('web/dom_exception').DOMException)(message, name);

function toSocketUrl(input) {
  const url = URL.parse(input);
  if (url === null) throw domError('TypeError: Invalid URL', 'SyntaxError');
  if (/^https?:$/.test(url.protocol)) url.protocol = url.protocol.replace('http', 'ws');
  if (!/^wss?:$/.test(url.protocol)) throw domError('expected a ws: or wss: url', 'SyntaxError');
  if (url.href.includes('#')) throw domError('hash', 'SyntaxError');
  return url;
}

function toProtocols(given) {
  const protocols = (typeof given === 'object' && given !== null ? [...given] : [given]).map((name) => `${name}`);
  const keys = new Set(protocols.map((name) => binding.fieldKey(name)));
  if (keys.has(undefined) || keys.size < protocols.length) {
    throw domError('Invalid Sec-WebSocket-Protocol value', 'SyntaxError');
  }
  return protocols;
}

function handshakeHeaders(url, key, protocols, extra) {
  const fields = require('web/fetch/headers').toFieldList(extra ?? {});
  for (const name of ['host', 'content-length', 'transfer-encoding']) fields.delete(name);
  fields.set('connection', 'upgrade');
  fields.set('upgrade', 'websocket');
  fields.set('sec-websocket-key', key);
  fields.set('sec-websocket-version', '13');
  if (protocols.length > 0) fields.set('sec-websocket-protocol', protocols.join(', '));
  for (const [name, value] of Object.entries(DEFAULT_HEADERS)) if (!fields.has(name)) fields.set(name, value);
  if ((url.username || url.password) && !fields.has('authorization')) {
    const credentials = internalBinding('url').percentDecode(`${url.username}:${url.password}`);
    fields.set('authorization', `Basic ${credentials.toString('base64')}`);
  }
  return fields.pairs().flat();
}

/** Says what is wrong with the server's half of the handshake, if anything is. */
function findFault(headers, key, protocols) {
  const protocol = headers['sec-websocket-protocol'];
  if (headers.upgrade.toLowerCase() !== 'websocket') return 'Server did not set Upgrade header to "websocket".';
  if (headers['sec-websocket-accept'] !== binding.webSocketAccept(key).toString('base64')) {
    return 'Incorrect hash received in Sec-WebSocket-Accept header.';
  }
  if (headers['sec-websocket-extensions']) return 'Server used an extension that was not offered.';
  if (protocol === undefined ? protocols.length > 0 : !protocols.includes(protocol)) {
    return 'Server did not respond with sent protocols.';
  }
}

class WebSocket extends EventTarget {
  #url;
  #origin;
  #state = CONNECTING;
  #protocol = '';
  #binaryType = 'blob';
  #buffered = 0;
  #request;
  #socket;
  /** Null after the last frame that may be read. */
  #frames = binding.createFrameReader();
  /** Messages that have been read and not yet delivered. */
  #inbox = new Queue();
  /** @type {any} What waits behind a Blob that is being read. */
  #waiting = null;
  /** @type {{ code: number, reason: string } | undefined} */
  #receivedClose;
  #failure;
  #hasProtocolFault = false;
  #closeTimer;

  /**
   * @param {any} url
   * @param {any} [options] protocols, or `{ protocols, headers }`
   */
  constructor(url, options = []) {
    super();
    needArguments(arguments.length, 1, 'WebSocket constructor');
    const isInit = typeof options === 'object' && options !== null && !(Symbol.iterator in options);
    const {
      protocols: given = [],
      headers,
      dispatcher,
    } = isInit ? options : /** @type {any} */ ({ protocols: options });
    if (dispatcher) throwNotSupported('The dispatcher option of WebSocket');
    this.#url = toSocketUrl(url);
    this.#origin = this.#url.origin;
    const protocols = toProtocols(given);
    const key = binding.randomBytes(16).toString('base64');
    const fields = handshakeHeaders(this.#url, key, protocols, headers);
    try {
      this.#request = require('web/fetch/network').open(this.#url, 'GET', fields).end();
    } catch (cause) {
      this.#failure = new TypeError(cause.message, { cause });
      process.nextTick(() => this.#closed());
      return;
    }
    this.#request.on('error', (cause) => this.#fail(cause.message, cause));
    this.#request.on('response', () => this.#fail('Received network error or non-101 status code.'));
    this.#request.on('close', () => this.#socket || this.#closed());
    this.#request.on('upgrade', (response, socket, rest) => {
      this.#adopt(socket);
      const fault = findFault(response.headers, key, protocols);
      if (fault) return this.#fail(fault);
      this.#protocol = response.headers['sec-websocket-protocol'] ?? '';
      this.#state = OPEN;
      if (rest.length > 0) socket.unshift(rest);
      socket.on('data', (chunk) => this.#receive(chunk));
      fire(this, 'open');
    });
  }

  #adopt(socket) {
    this.#socket = socket;
    this.#request = undefined;
    socket.setTimeout(0);
    socket.on('error', (cause) => this.#receivedClose || this.#fail(cause.message, cause));
    socket.on('close', () => this.#inbox.length > 0 || this.#closed());
  }

  #fail(message, cause) {
    this.#failure ??= new TypeError(message, cause && { cause });
    if (this.#state !== CLOSED) this.#state = CLOSING;
    (this.#socket ?? this.#request)?.destroy();
  }

  #closed() {
    require('node/timers').clearTimeout(this.#closeTimer);
    this.#state = CLOSED;
    this.#frames = null;
    const { code = ABNORMAL, reason = '' } = this.#receivedClose ?? {};
    if (code === ABNORMAL) {
      const error = this.#failure ?? new TypeError('The connection was lost.');
      fire(this, new ErrorEvent('error', { error, message: error.message }));
    }
    fire(this, new CloseEvent('close', { wasClean: code !== ABNORMAL, code, reason }));
  }

  #receive(chunk) {
    if (this.#frames === null || this.#failure) return;
    const wasIdle = this.#inbox.length === 0;
    for (const message of binding.readFrames(this.#frames, chunk)) {
      this.#inbox.push(message);
      if (message[0] === FAULT || message[0] === CLOSE) this.#frames = null;
    }
    if (wasIdle && this.#inbox.length > 0) this.#deliverNext();
  }

  /** Each message is a task of its own, so that a program that awaits one can listen for the next in time. */
  #deliverNext() {
    const socket = this.#socket;
    this.#deliver(this.#inbox.shift());
    if (this.#inbox.length > 0) {
      socket.pause();
      require('node/timers').setImmediate(() => this.#deliverNext());
    } else if (socket._readableState.closeEmitted) {
      require('node/timers').setImmediate(() => this.#closed());
    } else {
      socket.resume();
    }
  }

  #deliver({ 0: opcode, 1: data, 2: code }) {
    if (this.#hasProtocolFault) return;
    if (opcode === TEXT || opcode === BINARY) {
      if (this.#state !== OPEN) return;
      if (opcode === BINARY && this.#binaryType === 'blob') {
        if (code === MESSAGE_TOO_BIG) return this.#deliver([FAULT, 'A Blob would exceed the available memory', code]);
        data = new (require('web/blob').Blob)([data]);
      }
      fire(this, new MessageEvent('message', { origin: this.#origin, data }));
    } else if (opcode === PING) {
      // Also after sending Close; only receiving one ends this duty (RFC 6455, section 5.5.2).
      this.#write(PONG, data, 0);
    } else if (opcode === CLOSE) {
      this.#receivedClose = { code, reason: data };
      this.#startClosing(code === NO_STATUS ? undefined : code, '');
    } else if (opcode === FAULT) {
      this.#hasProtocolFault = true;
      this.#failure = new TypeError(data);
      this.#startClosing(code, '');
      this.#socket.destroySoon();
    }
  }

  #write(opcode, data, size) {
    if (!this.#socket.writable) return;
    this.#socket.write(binding.writeFrame(opcode, data), (error) => {
      if (!error) this.#buffered -= size;
    });
  }

  /** Sends a frame after those before it. */
  #enqueue(opcode, data, size) {
    if (this.#waiting === null && !isBlob(data)) return this.#write(opcode, data, size);
    const isFirst = this.#waiting === null;
    const kept = ArrayBuffer.isView(data) ? Buffer.from(/** @type {any} */ (data)) : data;
    (this.#waiting ??= new Queue()).push([opcode, kept, size]);
    if (isFirst) this.#flush().catch((cause) => this.#fail(cause.message, cause));
  }

  async #flush() {
    while (this.#waiting.length > 0) {
      const { 0: opcode, 1: data, 2: size } = this.#waiting.shift();
      this.#write(opcode, isBlob(data) ? await data.arrayBuffer() : data, size);
    }
    this.#waiting = null;
  }

  #startClosing(code, reason) {
    if (this.#state !== OPEN) return;
    this.#state = CLOSING;
    const payload = Buffer.from(code === undefined ? '' : `  ${reason}`);
    if (code !== undefined) payload.writeUInt16BE(code);
    this.#enqueue(CLOSE, payload, 0);
    this.#closeTimer = require('node/timers')
      .setTimeout(() => this.#socket.destroy(), CLOSE_TIMEOUT)
      .unref();
  }

  close(code = undefined, reason = '') {
    if (code !== undefined) code = Math.round(code);
    if (code !== undefined && code !== 1000 && !(code >= 3000 && code <= 4999)) {
      throw domError('invalid code', 'InvalidAccessError');
    }
    reason = `${reason}`;
    const length = Buffer.byteLength(reason);
    if (length > MAX_REASON_BYTES)
      throw domError(`Reason must be less than 123 bytes; received ${length}`, 'SyntaxError');
    if (this.#state === CONNECTING) this.#fail('Connection was closed before it was established.');
    else this.#startClosing(code ?? (reason ? 1000 : undefined), reason);
  }

  send(data) {
    needArguments(arguments.length, 1, 'WebSocket.send');
    if (this.#state === CONNECTING) throw domError('Sent before connected.', 'InvalidStateError');
    if (ArrayBuffer.isView(data)) data = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    else if (data?.[Symbol.toStringTag] === 'ArrayBuffer') data = new Uint8Array(data);
    else if (!isBlob(data)) data = `${data}`;
    if (this.#state !== OPEN) return;
    const size = data.size ?? Buffer.byteLength(data);
    // First, because it throws if the heap has no room for the frame.
    this.#enqueue(typeof data === 'string' ? TEXT : BINARY, data, size);
    this.#buffered += size;
  }

  get readyState() {
    return this.#state;
  }

  get bufferedAmount() {
    return this.#buffered;
  }

  get url() {
    return this.#url.href;
  }

  get extensions() {
    return '';
  }

  get protocol() {
    return this.#protocol;
  }

  get binaryType() {
    return this.#binaryType;
  }

  set binaryType(type) {
    this.#binaryType = type === 'arraybuffer' ? type : 'blob';
  }
}
for (const type of ['open', 'error', 'close', 'message']) defineEventHandler(WebSocket.prototype, type);
defineInterface(WebSocket);
for (const [name, value] of Object.entries(STATES)) {
  for (const holder of [WebSocket, WebSocket.prototype])
    Object.defineProperty(holder, name, { value, enumerable: true });
}

module.exports = { WebSocket, CloseEvent };
