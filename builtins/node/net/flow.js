// Moves bytes between a net.Socket and its handle.

const { Buffer } = require('node/buffer');
const { CODECS, codecOf } = require('node/buffer/codecs');
const { createCodedError, createSystemError, createNativeError } = require('internal/errors');

const { copy } = internalBinding('buffer');
const RawBuffer = Buffer[Symbol.species];

/** The function that takes the input in place of the Readable side. */
const kReceiver = Symbol('receiver');
/** The callback of the write or the shutdown that the handle has queued. */
const kWriteDone = Symbol('writeDone');
/** How much of that write was left when last seen. */
const kQueued = Symbol('queued');
/** What the handle answered to a write that was made ahead of the Writable side. */
const kOutcome = Symbol('outcome');
const kTimer = Symbol('timer');
const kBytesRead = Symbol('bytesRead');
/** What to add to the handle's count, or the whole count once the handle has closed. */
const kBytesWritten = Symbol('bytesWritten');

const BRIEF = { brief: true };

/** @type {(bytes: Uint8Array, start: number, end: number) => any} A Buffer of its own with these lent bytes. */
function copyOf(bytes, start, end) {
  const buffer = new RawBuffer(end - start);
  copy(bytes, start, end, buffer, 0);
  return buffer;
}

/** @this {SocketHandle} */
function onread(length, bytes) {
  const socket = this.owner;
  if (length > 0) {
    socket[kBytesRead] += length;
    socket[kTimer]?.refresh();
    const receive = socket[kReceiver];
    if (receive !== null) receive(socket, length, bytes);
    else if (!socket.push(copyOf(bytes, 0, length)) && !socket.destroyed) this.readStop();
  } else if (length < 0) {
    socket.destroy(createSystemError(length, 'read', BRIEF));
  } else {
    socket.push(null);
    socket.read(0);
  }
}

/** @this {SocketHandle} */
function ondrain(status) {
  finishWrite(this.owner, status);
}

/** @type {(socket: any, status: Status) => void} */
function finishWrite(socket, status) {
  const done = socket[kWriteDone];
  if (done === null) return;
  socket[kWriteDone] = null;
  socket[kTimer]?.refresh();
  if (status < 0) done(createSystemError(status, 'write', BRIEF));
  else done();
}

/** @type {(socket: any, handle: SocketHandle) => void} */
function adopt(socket, handle) {
  handle.owner = socket;
  handle.onread = onread;
  handle.ondrain = ondrain;
}

function writeOne(handle, data, encoding) {
  if (typeof data !== 'string' || encoding === 'utf8') return handle.write(data, false);
  if (encoding === 'buffer') {
    throw createNativeError('ERR_INVALID_ARG_TYPE', 'Second argument must be a buffer');
  }
  // An empty write reports a broken connection, at the cost of a system call. HTTP ends a streamed body with one.
  if (data === '' && handle.owner._httpMessage) return 0;
  const codec = codecOf(encoding);
  if (codec > CODECS.ascii) return handle.write(Buffer.from(data, encoding), false);
  return handle.write(data, codec !== CODECS.utf8);
}

function writeMany(handle, writes) {
  const chunks = [];
  for (let i = 0; i < writes.length; i++) {
    const { chunk, encoding } = writes[i];
    const codec = typeof chunk === 'string' && encoding !== 'buffer' ? codecOf(encoding) : CODECS.utf8;
    if (codec > CODECS.ascii) chunks.push(Buffer.from(chunk, encoding), false);
    else chunks.push(chunk, codec !== CODECS.utf8);
  }
  return handle.writev(chunks);
}

/**
 * Calls `onConnect` when the current attempt succeeds, or `onClose` if the socket closes first. The other one is
 * never called, even if the socket connects again.
 * @type {(socket: any, onConnect: () => void, onClose: () => void) => void}
 */
function deferUntilConnected(socket, onConnect, onClose) {
  const cancel = () => {
    socket.off('connect', proceed);
    onClose();
  };
  const proceed = () => {
    socket.off('close', cancel);
    onConnect();
  };
  socket.once('close', cancel).once('connect', proceed);
}

function sendOnceConnected(socket, data, encoding, done) {
  socket._pendingData = data;
  socket._pendingEncoding = encoding;
  const sendPending = () => {
    socket._pendingData = null;
    send(socket, data, encoding, done);
  };
  deferUntilConnected(socket, sendPending, () => {
    socket._pendingData = null;
    done(createCodedError('ERR_SOCKET_CLOSED_BEFORE_CONNECTION'));
  });
}

/**
 * The socket's `_write`, or its `_writev` if `encoding` is null.
 * @type {(socket: any, data: any, encoding: string | null, done: Function) => void}
 */
function send(socket, data, encoding, done) {
  if (socket.connecting) return sendOnceConnected(socket, data, encoding, done);
  const handle = socket._handle;
  if (!handle) return done(createCodedError('ERR_SOCKET_CLOSED'));
  socket[kTimer]?.refresh();
  let outcome = socket[kOutcome];
  if (outcome !== 0) socket[kOutcome] = 0;
  else outcome = encoding === null ? writeMany(handle, data) : writeOne(handle, data, encoding);
  if (outcome === 0) return done();
  if (outcome < 0) {
    // In Node, `bytesWritten` includes a failed write, unless it is a string in one of these encodings.
    if (typeof data === 'string' && /^(utf-?(8|16le)|ucs-?2|latin1|binary|ascii)$/.test(encoding))
      socket[kBytesWritten] -= Buffer.byteLength(data, encoding);
    return done(createSystemError(outcome, 'write', BRIEF));
  }
  socket[kWriteDone] = done;
  socket[kQueued] = outcome;
}

module.exports = {
  kReceiver,
  kWriteDone,
  kQueued,
  kOutcome,
  kTimer,
  kBytesRead,
  kBytesWritten,
  copyOf,
  adopt,
  send,
  finishWrite,
  deferUntilConnected,
};
