// Drives the parser over incoming bytes and fills in each message. The server and the client each extend it.

const { createParser, parse, listFields } = internalBinding('http');
const { copyOf } = require('node/net/direct');

// The bits of a step: an event, the phase that the parser is in afterwards, and what a head says.
const EVENT = 7;
/** The only odd one. */
const HEAD = 1;
const BODY = 2;
const TRAILERS = 4;
const FAULT = 6;
const PHASE = 24;
const ENDS_MESSAGE = 2048;
const VERSION_SHIFT = 12;
const phases = { BETWEEN: 0, IN_HEAD: 8, IN_BODY: 16, UNTIL_CLOSE: 24 };
const headBits = {
  KEEPS_ALIVE: 32,
  UPGRADES: 64,
  OTHER_VERSION: 128,
  LACKS_HOST: 256,
  HAS_EXPECT: 512,
  DECLARES_BODY: 1024,
};
const { OTHER_VERSION } = headBits;

/** @type {(bits: number) => [number, number]} The major and minor version of a head. Most are 1.1, which has no bits. */
function getVersion(bits) {
  const version = bits & OTHER_VERSION ? bits >> VERSION_SHIFT : 11;
  return [Math.floor(version / 10), version % 10];
}

const DEFAULT_MAX_FIELDS = 1000;
const maxHeaderSize = () => Number(require('internal/options').maxHttpHeaderSize ?? 16384);

let hasWarned = false;
function isLenientByDefault() {
  if (!require('internal/options').insecureHttpParser) return false;
  if (!hasWarned) process.emitWarning('Using insecure HTTP parsing');
  return (hasWarned = true);
}

/** @type {(code: string, reason: string, bytesParsed: number) => Error & Record<string, any>} */
const parseError = (code, reason, bytesParsed) =>
  Object.assign(new Error(`Parse Error: ${reason}`), { bytesParsed, code, reason });

/** @type {(message: string) => Error} */
const connectionReset = (message) => require('internal/errors').createNativeError('ECONNRESET', message);

function rethrow(error) {
  throw error;
}

/**
 * @this {any}
 * @type {HttpStepListener}
 */
function onStep(bits, number, text, lines, bytes, end, length) {
  this.phase = bits & PHASE;
  try {
    if (!(bits & HEAD)) this.onRest(bits & EVENT, number, text, lines, bytes, end, length);
    else if (this.onHead(bits, number, text, lines)) this.upgrade(copyOf(bytes, end, length));
  } catch (error) {
    if (this.native === null) throw error;
    // A listener's exception must not cost the connection the rest of its input.
    process.nextTick(rethrow, error);
  }
  if (this.incoming !== null) {
    const isAborted = this.stopsWithSocket && this.socket.destroyed;
    if (isAborted && bits & HEAD) return false;
    if (bits & ENDS_MESSAGE) this.endMessage();
    if (isAborted && bits & ENDS_MESSAGE) return false;
  }
  return this.native !== null;
}

/**
 * A subclass has `onHead(bits, code, text, fieldLines)`, `onEnd(message)`, `onFault(error)` and
 * `onUpgrade(message, rest)`.
 */
class Reader {
  /**
   * @param {any} socket
   * @param {number} kind as for `createParser`
   * @param {{ maxHeaderSize?: number, maxHeadersCount?: number, insecureHTTPParser?: boolean, httpValidation?: string }} limits
   */
  constructor(socket, kind, limits) {
    const count = limits.maxHeadersCount;
    const maxFields = typeof count !== 'number' ? DEFAULT_MAX_FIELDS : count > 0 ? count : Infinity;
    const mode = limits.httpValidation;
    const lenient = mode === undefined ? (limits.insecureHTTPParser ?? isLenientByDefault()) : mode === 'insecure';
    this.socket = socket;
    /** Null once no more input is wanted. */
    this.native = createParser(kind, limits.maxHeaderSize || maxHeaderSize(), maxFields, !!lenient, mode === 'relaxed');
    this.phase = 0;
    /** @type {any} The message that is being read, or was last. */
    this.incoming = null;
    /** @type {Uint8Array[] | null | undefined} Undefined outside `read`; else what a listener has made arrive. */
    this.backlog = undefined;
    this.isInputLent = false;
    /** A server dispatches nothing more once its socket is destroyed; a client completes the response that it has. */
    this.stopsWithSocket = kind === 0;
  }

  /**
   * @this {any}
   * @param {any} bytes
   * @param {number} length
   * @param {boolean} isLent whether the bytes will be overwritten, so that a body must be copied
   */
  read(bytes, length, isLent) {
    if (this.backlog !== undefined) return void (this.backlog ??= []).push(copyOf(bytes, 0, length));
    this.backlog = null;
    this.isInputLent = isLent;
    if (this.native !== null) parse(this.native, bytes, length, onStep, this);
    const backlog = this.backlog;
    this.backlog = undefined;
    if (backlog !== null) for (const chunk of backlog) this.read(chunk, chunk.length, false);
  }

  /** @this {any} Takes any step but a head. */
  onRest(event, start, text, lines, bytes, end, length) {
    if (event === BODY) {
      this.deliver(text ?? (this.isInputLent ? copyOf(bytes, start, end) : bytes.subarray(start, end)));
    } else if (event === TRAILERS) {
      if (lines.length > 2 && this.incoming) this.incoming.rawTrailers = listFields(lines);
    } else if (event === FAULT) {
      const error = parseError(text, lines, end);
      error.rawPacket = copyOf(bytes, 0, length);
      // The end of input is no second fault.
      this.phase = phases.BETWEEN;
      this.onFault(error);
    }
  }

  /** Makes the message for a head. */
  begin(Message, bits, fieldLines) {
    const message = new Message(this.socket);
    this.incoming = message;
    message.httpVersionMajor = 1;
    message.httpVersionMinor = 1;
    message.httpVersion = '1.1';
    message._fieldLines = fieldLines;
    if (bits & OTHER_VERSION) {
      const [major, minor] = getVersion(bits);
      Object.assign(message, { httpVersionMajor: major, httpVersionMinor: minor, httpVersion: `${major}.${minor}` });
    }
    return message;
  }

  deliver(chunk) {
    const { incoming } = this;
    if (incoming !== null && !incoming._dumped && !incoming.push(chunk)) this.socket.pause();
  }

  /** @this {any} */
  endMessage() {
    const incoming = this.incoming;
    if (incoming === null || incoming.complete) return;
    incoming.complete = true;
    if (incoming._streamState !== null) {
      incoming.push(null);
      incoming._resumeSocket(this.socket);
    } else if (this.socket._readableState?.paused) {
      incoming._resumeSocket(this.socket);
    }
    this.onEnd(incoming);
  }

  /** @this {any} Leaves the socket, and what has been read past the head, to another protocol. */
  upgrade(rest) {
    const message = this.incoming;
    message.complete = true;
    if (message._streamState !== null) message.push(null);
    this.onUpgrade(message, rest);
  }
}

module.exports = {
  Reader,
  phases,
  headBits,
  events: { EVENT, PHASE, HEAD, BODY, TRAILERS, FAULT },
  getVersion,
  parseError,
  connectionReset,
  maxHeaderSize,
  isLenientByDefault,
};
