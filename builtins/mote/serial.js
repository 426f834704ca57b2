// mote:serial. serial.d.ts documents the interface.

const Duplex = require('node/stream/duplex');
const { Buffer } = require('node/buffer');
const { Handle } = require('node/net/handle');
const { validateBoolean, validateInteger, validateOneOf, validateString } = require('internal/validators');
const { createCodedError, createSystemError } = require('internal/errors');
const { binding, PORT_FLAGS, explain, entries, withOptions } = require('internal/hardware');

const DEFAULTS = { baudRate: undefined, dataBits: 8, parity: 'none', stopBits: 1, flowControl: 'none' };
/** Beyond this, a frame's last bit is sampled outside its time. */
const RATE_TOLERANCE = 0.05;

const FLOW_CONTROL = { none: 0, hardware: PORT_FLAGS.rtscts, software: PORT_FLAGS.xon | PORT_FLAGS.xoff };

const CURES = {
  ENOENT: "Is it plugged in? require('mote:serial').list() gives the ports",
  EBUSY: 'Another program, or this one, has the port open. ModemManager and serial consoles often do',
  ENOTTY: 'It is not a serial port, or not one that can do this',
  EIO: 'No hardware answers behind this port',
};

/** A driver takes any settings without complaint and then does what it can, so this looks at what it did. */
function configure(fd, path, { baudRate, dataBits, parity, stopBits, flowControl }) {
  const flags = FLOW_CONTROL[flowControl] | PORT_FLAGS.dropDamagedInput;
  const [rate, tookFormat] = binding.configurePort(fd, baudRate, dataBits, parity, stopBits, flags, [1, 0]);
  if (Math.abs(rate - baudRate) > baudRate * RATE_TOLERANCE) {
    throw createCodedError('ERR_SERIAL_SETTING_REFUSED', path, `offers ${rate} baud in place of ${baudRate}`);
  }
  // A pseudo-terminal has no wire, and so no frames.
  if (!tookFormat && !/^\/dev\/(pts\/|ptmx$)/.test(require('node/fs').realpathSync(path))) {
    const format = `${dataBits} data bits, parity ${parity}, ${stopBits} stop bits and flow control ${flowControl}`;
    throw createCodedError('ERR_SERIAL_SETTING_REFUSED', path, `cannot do ${format}`);
  }
}

function checked(settings) {
  validateInteger(settings.baudRate, 'options.baudRate', 1, 2147483647);
  validateOneOf(settings.dataBits, 'options.dataBits', [5, 6, 7, 8]);
  validateOneOf(settings.parity, 'options.parity', ['none', 'even', 'odd', 'mark', 'space']);
  validateOneOf(settings.stopBits, 'options.stopBits', [1, 2]);
  validateOneOf(settings.flowControl, 'options.flowControl', ['none', 'hardware', 'software']);
  return Object.freeze(settings);
}

class SerialPort extends Duplex {
  #handle;
  #settings;
  /** The callback of a write that waits for room. */
  #written = null;
  /** The driver's error counts when the port was opened. */
  #initialErrorCounts = [0, 0, 0, 0, 0];
  /** The error that destroys the stream once its buffered input has been read. */
  #deferredError = null;
  #writeError = null;

  constructor(path, options) {
    validateString(path, 'path');
    const { lock, ...settings } = withOptions({ ...DEFAULTS, lock: true }, options);
    validateBoolean(lock, 'options.lock');
    super();
    this.path = path;
    this.#settings = checked(settings);
    try {
      this.#handle = Handle.open(binding.openPort(path, lock));
      configure(this.#handle.fd, path, settings);
    } catch (error) {
      this.#handle?.close();
      throw explain(error, path, CURES);
    }
    try {
      this.#initialErrorCounts = binding.getErrorCounts(this.#handle.fd);
    } catch {
      // `getErrorCounts` reports a driver that has no counters.
    }
    this.#handle.onread = (length, bytes) => {
      if (length <= 0) this.#destroyAfterInput(this.#failure(length, 'read'));
      else if (!this.push(Buffer.from(bytes.subarray(0, length)))) this.#handle.readStop();
    };
    this.#handle.ondrain = (status) => this.#finishWrite(status < 0 ? this.#failWrite(status) : null);
  }

  /** A port never ends: the kernel hangs it up when its device goes, and then reads give nothing and writes EIO. */
  #failure(status, syscall) {
    const error = status === 0 ? undefined : createSystemError(status, syscall);
    if (error && !['EIO', 'ENXIO', 'ENODEV'].includes(error.code)) return explain(error, this.path, CURES);
    return Object.assign(createCodedError('ERR_SERIAL_DISCONNECTED', this.path), { path: this.path });
  }

  #destroyAfterInput(error) {
    if (this.readableLength === 0) return super.destroy(error);
    this.#deferredError ??= error;
    this.#handle.readStop();
    // This lets `read(size)` return a short remainder. The error comes first, so 'end' is never emitted.
    this.push(null);
    return this;
  }

  read(size) {
    const chunk = super.read(size);
    if (this.#deferredError !== null && this.readableLength === 0) super.destroy(this.#deferredError);
    return chunk;
  }

  /** A failed write destroys the stream, which must not cost a reader the input that is still buffered. */
  destroy(error, callback) {
    const hasReader = this.listenerCount('data') + this.listenerCount('readable') > 0;
    const canWait = error && error === this.#writeError && hasReader && !this.writableEnded && !this.destroyed;
    return canWait ? this.#destroyAfterInput(error) : super.destroy(error, callback);
  }

  #failWrite(status) {
    this.#writeError = this.#failure(status, 'write');
    return this.#writeError;
  }

  #finishWrite(error) {
    const callback = this.#written;
    this.#written = null;
    callback?.(error);
  }

  #control(request, ...args) {
    if (this.destroyed) throw createCodedError('ERR_DEVICE_CLOSED', this.path);
    try {
      return request(this.#handle.fd, ...args);
    } catch (error) {
      throw this.#controlFailure(error);
    }
  }

  #controlFailure(error) {
    return error.code === 'EIO' ? this.#failure(0) : explain(error, this.path, CURES);
  }

  /** Calls back once the driver has sent all that it holds. */
  #transmit(callback) {
    try {
      this.#control(binding.drain, (error) => callback(error && this.#controlFailure(error)));
    } catch (error) {
      callback(error);
    }
  }

  _read() {
    this.#handle.readStart();
  }

  _write(chunk, _encoding, callback) {
    const queued = this.#handle.write(chunk);
    if (queued > 0) this.#written = callback;
    else callback(queued < 0 ? this.#failWrite(queued) : null);
  }

  _final(callback) {
    this.#transmit((error) => {
      this.#handle.readStop();
      callback(error);
      if (error) return;
      // With nobody reading, the input would never end and the port never close.
      if (!this._readableState.length) this.once('finish', () => this.read(0));
      this.push(null);
    });
  }

  _destroy(error, callback) {
    // Closing would otherwise block, for up to half a minute, on output that flow control holds back.
    if (!this.writableFinished) {
      try {
        binding.discard(this.#handle.fd, false, true);
      } catch {}
    }
    this.#handle.close(() => callback(error));
    this.#finishWrite(error ?? createCodedError('ERR_DEVICE_CLOSED', this.path));
  }

  get settings() {
    return this.#settings;
  }

  configure(options) {
    const settings = checked(withOptions(this.#settings, options));
    try {
      this.#control(configure, this.path, settings);
    } catch (error) {
      if (error.code === 'ERR_SERIAL_SETTING_REFUSED') this.#control(configure, this.path, this.#settings);
      throw error;
    }
    this.#settings = settings;
  }

  getSignals() {
    const [cts, dsr, dcd, ri] = this.#control(binding.getSignals);
    return { cts, dsr, dcd, ri };
  }

  setSignals(signals) {
    const states = withOptions({ dtr: undefined, rts: undefined, break: undefined }, signals);
    for (const [name, state] of Object.entries(states)) {
      if (state !== undefined) validateBoolean(state, `signals.${name}`);
    }
    this.#control(binding.setSignals, states.dtr, states.rts, states.break);
  }

  getErrorCounts() {
    const [framing, overrun, parity, breaks, bufferOverrun] = this.#control(binding.getErrorCounts).map(
      (count, index) => (count - this.#initialErrorCounts[index]) >>> 0,
    );
    return { parity, framing, overrun: overrun + bufferOverrun, break: breaks };
  }

  /** @returns {Promise<void>} */
  drain() {
    return new Promise((resolve, reject) => {
      const settle = (error) => (error ? reject(error) : resolve());
      if (!this.writable) settle(createCodedError('ERR_DEVICE_CLOSED', this.path));
      // An empty write is called back after all those before it.
      else this.write(Buffer.alloc(0), (error) => (error ? settle(error) : this.#transmit(settle)));
    });
  }

  discardInput() {
    this.#control(binding.discard, true, false);
    const state = this._readableState;
    state.decoder?.end();
    if (state.length === 0) return;
    state.buffer = [];
    state.length = 0;
    // Reading has stopped if the buffer was full.
    this.read(0);
  }

  /** @returns {Promise<void>} */
  close() {
    return new Promise((resolve, reject) => {
      if (this.closed) return resolve();
      this.once('error', reject).once('close', resolve);
      if (this.#deferredError === null) this.end(() => this.destroy());
      else super.destroy(this.#deferredError);
    });
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  ref() {
    this.#handle.ref();
    return this;
  }

  unref() {
    this.#handle.unref();
    return this;
  }
}

/** The ports that have hardware behind them. */
function list() {
  const fs = require('node/fs');
  const orNothing = (read) => {
    try {
      return read();
    } catch {}
  };
  const text = (file) => orNothing(() => fs.readFileSync(file, 'utf8').trim());
  const target = (link) => orNothing(() => fs.realpathSync(link));
  const links = entries('/dev/serial/by-id', /./).map((name) => `/dev/serial/by-id/${name}`);

  return entries('/sys/class/tty', /./).flatMap((name) => {
    let folder = target(`/sys/class/tty/${name}/device`);
    // The 8250 driver makes spare ports, whose type is 0.
    if (folder === undefined || text(`/sys/class/tty/${name}/type`) === '0') return [];
    const port = { path: `/dev/${name}` };
    const stablePath = links.find((link) => target(link) === port.path);
    if (stablePath) port.stablePath = stablePath;
    while (folder && !fs.existsSync(`${folder}/idVendor`)) folder = folder.slice(0, folder.lastIndexOf('/'));
    if (!folder) return [port];
    const [vendorId, productId, manufacturer, product, serialNumber] = 'idVendor idProduct manufacturer product serial'
      .split(' ')
      .map((file) => text(`${folder}/${file}`));
    return [{ ...port, vendorId, productId, manufacturer, product, serialNumber }];
  });
}

/** @type {(path: string, options: object) => SerialPort} */
const open = (path, options) => new SerialPort(path, options);

module.exports = { open, list, SerialPort };
