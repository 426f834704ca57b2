// The addon of unix-dgram. Its functions take a descriptor, and return zero or a negative errno.

const { createCodedError } = require('internal/errors');
const binding = internalBinding('udp');
const { EAGAIN, EBADF, ENOBUFS, EPROTONOSUPPORT } = internalBinding('constants').os.errno;

const AF_UNIX = 1;
const SOCK_DGRAM = 2;
/** What `send` returns when the receiver's queue is full. */
const CONGESTED = 1;

/** @typedef {{ native: NativeUdp, onWritable: () => void, isCongested: boolean }} Socket */
/** @typedef {(length: number, message: Uint8Array, senderPath: string | null) => void} MessageCallback */

/** @type {Map<number, Socket>} By descriptor. */
const sockets = new Map();

/** @type {(path: unknown) => string} */
function toAddress(path) {
  const text = `${path}`;
  // systemd writes an abstract address with '@', and programs pass the variable as it is.
  return text[0] === '@' && text === process.env.NOTIFY_SOCKET ? `\0${text.slice(1)}` : text;
}

/** @type {(buffer: unknown) => void} */
function validateView(buffer) {
  if (!ArrayBuffer.isView(buffer)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'buf', ['Buffer'], buffer);
}

/**
 * @param {number} domain
 * @param {number} type
 * @param {number} protocol
 * @param {MessageCallback} onMessage
 * @param {() => void} onWritable called when a congested socket can send again
 * @returns {number} the descriptor or a negative errno
 */
function createSocket(domain, type, protocol, onMessage, onWritable) {
  if (domain !== AF_UNIX || type !== SOCK_DGRAM || protocol !== 0) return -EPROTONOSUPPORT;
  const native = binding.create(false);
  const status = binding.openUnix(native, (message, senderPath) => {
    // The package cannot report a receive error. The only one is the peer's disconnection, which `send` reports too.
    if (typeof message !== 'number') onMessage(message.length, message, senderPath ?? null);
  });
  if (status < 0) return status;
  const fd = binding.fd(native);
  sockets.set(fd, { native, onWritable, isCongested: false });
  return fd;
}

/** @type {(fd: number, path: string) => Status} */
const bind = (fd, path) => (sockets.has(fd) ? binding.bindUnix(sockets.get(fd).native, toAddress(path)) : -EBADF);

/** @type {(fd: number, path: string) => Status} */
const connect = (fd, path) => (sockets.has(fd) ? binding.connectUnix(sockets.get(fd).native, toAddress(path)) : -EBADF);

/** @type {(fd: number, buffer: Uint8Array, offset: number, length: number, path: string) => Status} */
function sendTo(fd, buffer, offset, length, path) {
  validateView(buffer);
  offset >>>= 0;
  length >>>= 0;
  if (offset + length > buffer.byteLength) throw createCodedError('ERR_BUFFER_OUT_OF_BOUNDS', 'length');
  const socket = sockets.get(fd);
  if (socket === undefined) return -EBADF;
  const bytes =
    length === buffer.byteLength ? buffer : new Uint8Array(buffer.buffer, buffer.byteOffset + offset, length);
  return Math.min(binding.sendUnix(socket.native, bytes, toAddress(path)), 0);
}

/** @type {(fd: number, buffer: Uint8Array) => Status | typeof CONGESTED} */
function send(fd, buffer) {
  validateView(buffer);
  const socket = sockets.get(fd);
  if (socket === undefined) return -EBADF;
  const result = binding.send(socket.native, buffer);
  if (result !== -EAGAIN && result !== -ENOBUFS) return Math.min(result, 0);
  if (!socket.isCongested) {
    socket.isCongested = true;
    binding.whenWritable(socket.native, () => {
      socket.isCongested = false;
      socket.onWritable();
    });
  }
  return CONGESTED;
}

/** @type {(fd: number) => Status} */
function close(fd) {
  if (!sockets.has(fd)) return -EBADF;
  binding.close(sockets.get(fd).native);
  sockets.delete(fd);
  return 0;
}

/** @returns {object} */
const createBinding = () => ({ AF_UNIX, SOCK_DGRAM, socket: createSocket, bind, sendto: sendTo, send, connect, close });

module.exports = { createBinding };
