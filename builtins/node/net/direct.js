// Lets a protocol bypass a socket's Readable and Writable sides. types/socket.d.ts has the contract.

const { Socket } = require('node/net/socket');
const { kReceiver, kOutcome, kTimer, copyOf } = require('node/net/flow');

// As they are now, to notice a program that wraps them.
const { write, _write } = Socket.prototype;

/** @type {(socket: any, receive: (socket: any, length: number, bytes: Uint8Array) => void) => boolean} */
function takeInput(socket, receive) {
  if (socket[kReceiver] !== null || !socket._handle || socket.connecting) return false;
  const state = socket._readableState;
  if (state.length > 0 || state.decoder !== null || state.ended) return false;
  socket[kReceiver] = receive;
  socket._handle.readStart();
  return true;
}

/** @param {any} socket */
function returnInput(socket) {
  if (!socket[kReceiver]) return;
  socket[kReceiver] = null;
  const state = socket._readableState;
  state.flowing = null;
  state.paused = false;
  if (!state.ended) socket._handle?.readStart();
}

/** @type {(socket: any, data: string | any[]) => boolean | undefined} */
function writeNow(socket, data) {
  const handle = socket._handle;
  if (!handle || socket.write !== write || socket._write !== _write || socket.connecting) return;
  const state = socket._writableState;
  if (state.length || state.writing || state.corked || state.ending || state.errored || state.destroyed) return;
  if (state.writable === false) return;
  const outcome = typeof data === 'string' ? handle.write(data) : handle.writev(data);
  if (outcome === 0) {
    socket[kTimer]?.refresh();
    return true;
  }
  // The Writable side now only accounts for the bytes, and waits for them.
  socket[kOutcome] = outcome;
  const pieces = typeof data === 'string' ? [data, false] : data;
  socket.cork();
  for (let i = 0; i < pieces.length; i += 2) socket.write(pieces[i], pieces[i + 1] ? 'latin1' : 'utf8');
  socket.uncork();
  return false;
}

module.exports = { takeInput, returnInput, writeNow, copyOf };
