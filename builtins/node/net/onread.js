// The `onread` option of net.Socket.

const { copy } = internalBinding('buffer');
const { kReceiver, copyOf } = require('node/net/flow');
const { createCodedError } = require('internal/errors');

/**
 * The `onread` option: input goes to `callback` through the program's own buffer.
 * @param {any} socket
 * @param {{ buffer: Uint8Array | (() => Uint8Array), callback: Function }} onread
 */
function readInto(socket, { buffer, callback }) {
  const isGenerator = typeof buffer === 'function';
  if (typeof callback !== 'function' || !(isGenerator || buffer instanceof Uint8Array)) return;
  let target;
  const nextTarget = () => {
    const next = isGenerator ? buffer() : buffer;
    if (next instanceof Uint8Array) target = next;
  };

  // The state of the Readable side does not decide this: a 'readable' listener, for one, must not stop the input.
  let isStopped = false;
  /** Input that was read before the callback or `pause` stopped it. */
  const heldChunks = [];

  function receive(_socket, length, bytes) {
    for (let at = 0; at < length && !socket.destroyed;) {
      if (isStopped) return void heldChunks.push(copyOf(bytes, at, length));
      if (!target?.length)
        return socket.destroy(createCodedError('ERR_INVALID_ARG_VALUE', 'options.onread.buffer', target));
      const count = copy(bytes, at, length, target, 0);
      at += count;
      if (callback.call(socket, count, target) === false) stopInput();
      nextTarget();
    }
  }

  function deliverHeldChunks() {
    for (const chunk of heldChunks.splice(0)) receive(socket, chunk.length, chunk);
  }

  function stopInput() {
    isStopped = true;
    socket._handle?.readStop();
  }

  function startInput() {
    isStopped = false;
    if (heldChunks.length > 0) process.nextTick(deliverHeldChunks);
    if (!socket._readableState.ended) socket._handle?.readStart();
  }

  for (const [name, switchInput] of Object.entries({ pause: stopInput, resume: startInput, read: startInput })) {
    const method = socket[name];
    socket[name] = (...args) => {
      if (!socket.connecting) switchInput();
      return method.apply(socket, args);
    };
  }

  socket.on('close', () => {
    isStopped = false;
    heldChunks.length = 0;
  });
  nextTarget();
  socket[kReceiver] = receive;
}

module.exports = { readInto };
