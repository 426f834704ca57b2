// Transfers TCP sockets and servers. A port carries a duplicate of the descriptor, and the original closes.

const { createCodedError } = require('internal/errors');
const net = require('node/net');
const { Handle } = require('node/net/handle');
const { MessageChannel } = require('web/messaging');
const { handleOf } = require('web/messaging/port');
const binding = internalBinding('worker');

/** A socket that has read or written has state that the descriptor does not carry. */
const isUnused = (socket) =>
  !(socket.connecting || socket.encrypted || socket.bytesRead || socket.bytesWritten || socket.readableLength);

/**
 * Makes the port that is sent in place of `original`, which is unchanged until `connect` is called.
 * @param {string} kind 'net.Socket' or 'net.Server'
 * @param {InstanceType<typeof net.Socket> & InstanceType<typeof net.Server>} original
 * @returns {import('./proxies').Proxy}
 */
function prepare(kind, original) {
  const isServer = kind === 'net.Server';
  const handle = original._handle;
  if (handle?.kind !== 'tcp' || !(handle.fd >= 0) || !(isServer || isUnused(original))) {
    throw createCodedError('ERR_WORKER_HANDLE_NOT_TRANSFERABLE', kind);
  }
  const { allowHalfOpen, pauseOnConnect, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark } = original;
  const options = { allowHalfOpen };
  if (isServer) {
    const milliseconds = keepAliveInitialDelay * 1000;
    Object.assign(options, { pauseOnConnect, noDelay, keepAlive, keepAliveInitialDelay: milliseconds, highWaterMark });
  }
  const { port1, port2 } = new MessageChannel();
  function connect() {
    // A getter in the message may have closed the original.
    if (original._handle !== handle) throw createCodedError('ERR_WORKER_HANDLE_NOT_TRANSFERABLE', kind);
    binding.storeDescriptor(handleOf(port2), handle.fd);
    port1.close();
    if (isServer) original.close();
    else original.destroy();
  }
  return { kind, ports: [port2], options, connect };
}

/** @type {(kind: string, ports: object[], options: object) => object} */
function restore(kind, [port], options) {
  const handle = Handle.open(binding.takeDescriptor(handleOf(port)));
  if (kind === 'net.Server') return new net.Server(options).listen(handle);
  return new net.Socket({ ...options, handle, readable: true, writable: true });
}

module.exports = { prepare, restore };
