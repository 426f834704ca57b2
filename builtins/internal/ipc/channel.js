// One end of the channel between a parent and a child.

const { validateObject } = require('internal/validators');
const { createCodedError, createSystemError } = require('internal/errors');
const EventEmitter = require('node/events/emitter');
const { Buffer } = require('node/buffer');
const { Handle } = require('node/net/handle');
const framing = require('internal/ipc/framing');

/** Past this many queued bytes `send` returns false. */
const HIGH_WATER_MARK = 128 * 1024;
const SENDABLE = ['string', 'object', 'number', 'boolean'];

const isInternal = (message) => typeof message?.cmd === 'string' && /^NODE_./.test(message.cmd);

/** `process.channel` and `child.channel`. */
class Control extends EventEmitter {
  #handle;
  #isExplicit = false;
  #users = 0;

  constructor(handle) {
    super();
    this.#handle = handle;
  }

  get fd() {
    return this.#handle.fd;
  }

  ref() {
    this.#isExplicit = true;
    this.#handle.ref();
  }

  unref() {
    this.#isExplicit = true;
    this.#handle.unref();
  }

  /** These two keep the process alive while something needs the channel, unless the program has decided that. */
  refCounted() {
    if (++this.#users === 1 && !this.#isExplicit) this.#handle.ref();
  }

  unrefCounted() {
    if (--this.#users === 0 && !this.#isExplicit) this.#handle.unref();
  }
}

class Channel {
  /** The callbacks of the writes that are still queued. */
  #unsent = [];
  /** Messages that came before anything listened. */
  #unheard = [];
  #isOpen = true;
  #passing;

  constructor(target, fd, serialization, onClose) {
    this.target = target;
    this.onClose = onClose;
    this.framing = framing[serialization] ?? framing.json;
    this.handle = Handle.open(fd);
    this.control = new Control(this.handle);

    const read = this.framing.reader((message) => this.#receive(message));
    this.handle.onread = (length, bytes) => {
      if (length > 0) read(Buffer.from(bytes.buffer, bytes.byteOffset, length));
      else this.#endInput();
    };
    this.handle.ondrain = (status) => {
      for (const sent of this.#unsent.splice(0)) sent(status);
      if (!target.connected) process.nextTick(() => this.#close());
    };
    this.handle.acceptFds();
    this.handle.readStart();
    target.on('newListener', (event) => {
      if (event !== 'message' || this.#unheard.length === 0) return;
      // As in Node, a listener that is added after the channel has closed gets no earlier message.
      process.nextTick(() => target.channel && this.#deliverUnheard());
    });
  }

  get passing() {
    return (this.#passing ??= new (require('internal/ipc/handles'))(this));
  }

  #deliverUnheard() {
    while (this.#unheard.length > 0 && this.target.listenerCount('message') > 0) {
      this.target.emit('message', ...this.#unheard.shift());
    }
  }

  #receive(message) {
    if (isInternal(message) && message.cmd.startsWith('NODE_HANDLE')) this.passing.receive(message);
    else this.deliver(message, undefined);
  }

  deliver(message, handle) {
    process.nextTick(() => {
      if (isInternal(message)) return this.target.emit('internalMessage', message, handle);
      this.#unheard.push([message, handle]);
      this.#deliverUnheard();
    });
  }

  /** `sent` is called later with zero or an errno. */
  write(message, fd, sent) {
    const data = this.framing.encode(message);
    const status = fd === undefined ? this.handle.write(data) : this.handle.writeWithFd(data, fd);
    if (status > 0) {
      this.control.refCounted();
      this.#unsent.push((result) => {
        this.control.unrefCounted();
        sent?.(result);
      });
    } else if (sent) process.nextTick(sent, status);
    return status < HIGH_WATER_MARK;
  }

  send(message, handle, options, callback) {
    if (typeof handle === 'function') [handle, options, callback] = [undefined, undefined, handle];
    else if (typeof options === 'function') [options, callback] = [undefined, options];
    else if (options !== undefined) validateObject(options, 'options');
    if (typeof callback !== 'function') callback = undefined;
    const fail = (error) => (callback ? callback(error) : this.target.emit('error', error));
    if (!this.target.connected) {
      process.nextTick(fail, createCodedError('ERR_IPC_CHANNEL_CLOSED'));
      return false;
    }
    if (message === undefined) throw createCodedError('ERR_MISSING_ARGS', 'message');
    if (!SENDABLE.includes(typeof message))
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'message', SENDABLE, message);
    const sent = (status) => {
      if (status === 0) callback?.(null);
      else if (callback || !options?.swallowErrors) fail(createSystemError(status, 'write', { brief: true }));
    };
    return handle ? this.passing.send(message, handle, options, sent) : this.write(message, undefined, sent);
  }

  disconnect() {
    if (!this.target.connected) return void this.target.emit('error', createCodedError('ERR_IPC_DISCONNECTED'));
    this.target.connected = false;
    this.target.channel = null;
    if (this.#unsent.length === 0) process.nextTick(() => this.#close());
  }

  #endInput() {
    this.target.connected = false;
    this.target.channel = null;
    process.nextTick(() => this.#close());
    this.#reportClose();
  }

  #reportClose() {
    const { onClose } = this;
    this.onClose = undefined;
    onClose?.();
  }

  #close() {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.handle.close();
    for (const sent of this.#unsent.splice(0)) sent(0);
    this.#passing?.close();
    this.target.emit('disconnect');
    this.#reportClose();
  }
}

/**
 * Gives `target`, which is `process` or a ChildProcess, its `send`, `disconnect`, `connected` and `channel`.
 * @param {any} target
 * @param {number} fd
 * @param {string} [serialization]
 * @param {() => void} [onClose]
 */
module.exports = function openChannel(target, fd, serialization, onClose) {
  const channel = new Channel(target, fd, serialization, onClose);
  target.channel = channel.control;
  target.connected = true;
  target.send = (message, handle, options, callback) => channel.send(message, handle, options, callback);
  target.disconnect = () => channel.disconnect();
  return channel;
};
