// The addon of the package spi-device, which is the package's whole interface.

const { Buffer } = require('node/buffer');
const { isObjectOrFunction } = require('internal/util');
const fs = require('node/fs');
const { binding } = require('internal/hardware');
const { createErrnoException, runSync, runAsync } = require('shims/support');

/** @typedef {import('shims/support').Request} Request */

// The kernel's mode bits, from linux/spi/spi.h.
const CLOCK_MODE = 3;
const MODE_FLAGS = { chipSelectHigh: 4, lsbFirst: 8, threeWire: 16, loopback: 32, noChipSelect: 64, ready: 128 };
const ALL_MODE_BITS = 255;

const MAX_UINT32 = 2 ** 32 - 1;
const isUint32 = (value) => typeof value === 'number' && value >>> 0 === value;

function throwInvalid(syscall, message) {
  throw createErrnoException('EINVAL', syscall, message);
}

/** Returns `source[name]`, which must be undefined, or a boolean if there is no `maximum`, or else an integer. */
function getField(kind, source, name, maximum) {
  const value = source[name];
  let requirement;
  if (value === undefined) return value;
  if (maximum === undefined) requirement = typeof value !== 'boolean' && 'a boolean';
  else requirement = isUint32(value) ? value > maximum && `less than ${maximum + 1}` : 'an unsigned integer';
  if (!requirement) return value;
  throwInvalid(kind === 'option' ? 'toSpiOptions' : 'toSpiTransfers', `${kind} ${name} must be ${requirement}`);
}

/** @returns {[mode: number, mask: number, bitsPerWord: number | undefined, speed: number | undefined]} */
function encodeOptions(options) {
  let mode = getField('option', options, 'mode', CLOCK_MODE);
  let mask = mode === undefined ? 0 : CLOCK_MODE;
  for (const [name, flag] of Object.entries(MODE_FLAGS)) {
    const isSet = getField('option', options, name);
    if (isSet !== undefined) mask |= flag;
    if (isSet) mode |= flag;
  }
  const bitsPerWord = getField('option', options, 'bitsPerWord', 255);
  return [mode ?? 0, mask, bitsPerWord, getField('option', options, 'maxSpeedHz', MAX_UINT32)];
}

function decodeOptions([mode, bitsPerWord, maxSpeedHz]) {
  const flags = Object.entries(MODE_FLAGS).map(([name, flag]) => [name, (mode & flag) !== 0]);
  return [{ mode: mode & CLOCK_MODE, ...Object.fromEntries(flags), bitsPerWord, maxSpeedHz }];
}

/** Returns the first `length` bytes of the buffer `transfer[name]`, or undefined if there is none. */
function getBytes(transfer, name, length) {
  const view = transfer[name];
  if (view === undefined || view === null) return undefined;
  if (!ArrayBuffer.isView(view)) {
    throwInvalid('toSpiTransfers', `transfer ${name} must be null, undefined, or a Buffer object`);
  }
  if (view.byteLength < length) throwInvalid('toSpiTransfers', `transfer ${name} contains less than byteLength bytes`);
  return new Uint8Array(view.buffer, view.byteOffset, length);
}

/** @type {(fd: number, message: Record<string, unknown>[]) => Request} */
function createTransferRequest(fd, message) {
  const [parts, destinations, fields] = [[], [], []];
  for (const transfer of message) {
    if (!isObjectOrFunction(transfer)) throwInvalid('toSpiTransfers', 'a transfer must be an object');
    const length = getField('transfer', transfer, 'byteLength', MAX_UINT32);
    if (length === undefined) throwInvalid('toSpiTransfers', 'transfer byteLength not specified');
    const source = getBytes(transfer, 'sendBuffer', length);
    const destination = getBytes(transfer, 'receiveBuffer', length);
    if (!source && !destination) {
      throwInvalid('toSpiTransfers', 'transfer contains neither a sendBuffer nor a receiveBuffer');
    }
    parts.push(source ?? destination);
    destinations.push(destination);
    fields.push(
      length,
      (source ? 1 : 0) | (destination ? 2 : 0),
      getField('transfer', transfer, 'speedHz', MAX_UINT32) ?? 0,
      getField('transfer', transfer, 'bitsPerWord', 255) ?? 0,
      getField('transfer', transfer, 'microSecondDelay', 65535) ?? 0,
      getField('transfer', transfer, 'chipSelectChange') ? 1 : 0,
    );
  }
  const decode = (reply) => {
    let offset = 0;
    for (const [index, { length }] of parts.entries()) {
      if (destinations[index]) reply.copy(destinations[index], 0, offset, offset + length);
      offset += length;
    }
    return [message];
  };
  return [binding.transferSpi, [fd, parts.length === 1 ? parts[0] : Buffer.concat(parts), fields], decode];
}

/** Returns the device's path, and the settings that opening applies. */
function parseOpenArguments(name, busNumber, deviceNumber, options = {}, callback = () => {}) {
  if (
    !isUint32(busNumber) ||
    !isUint32(deviceNumber) ||
    !isObjectOrFunction(options) ||
    typeof callback !== 'function'
  ) {
    const parameters = `busNumber, deviceNumber[, options]${name === 'open' ? ', cb' : ''}`;
    throwInvalid(name, `incorrect arguments passed to ${name}(${parameters})`);
  }
  const [mode, , bitsPerWord = 8, speed] = encodeOptions(options);
  return { path: `/dev/spidev${busNumber}.${deviceNumber}`, settings: [mode, ALL_MODE_BITS, bitsPerWord, speed] };
}

class SpiDevice {
  #fd = -1;

  static open(busNumber, deviceNumber, ...rest) {
    const [options, callback = null] = rest.length > 1 ? rest : [undefined, rest[0]];
    const { path, settings } = parseOpenArguments('open', busNumber, deviceNumber, options, callback);
    const device = new SpiDevice();
    runAsync('open', [fs.open, [path, 'r+'], (fd) => [fd]], (openError, fd) => {
      if (openError) return callback(openError);
      runAsync('open', [binding.configureSpi, [fd, ...settings]], (error) => {
        if (error) fs.closeSync(fd);
        else device.#fd = fd;
        callback(error);
      });
    });
    return device;
  }

  static openSync(busNumber, deviceNumber, options) {
    const { path, settings } = parseOpenArguments('openSync', busNumber, deviceNumber, options);
    const device = new SpiDevice();
    device.#fd = runSync('openSync', [fs.openSync, [path, 'r+'], (fd) => [fd]]);
    try {
      runSync('openSync', [binding.configureSpi, [device.#fd, ...settings]]);
    } catch (error) {
      device.closeSync();
      throw error;
    }
    return device;
  }

  /** Returns the descriptor, if the device is open and the arguments of the method `name` are valid. */
  #validateCall(name, parameters = '', areValid = true) {
    if (this.#fd === -1) throw createErrnoException('EPERM', name, 'device closed, operation not permitted');
    if (!areValid) throwInvalid(name, `incorrect arguments passed to ${name}(${parameters})`);
    return this.#fd;
  }

  close(callback) {
    runAsync('close', [fs.close, [this.#validateCall('close', 'cb', typeof callback === 'function')]], callback);
    this.#fd = -1;
    return null;
  }

  closeSync() {
    const fd = this.#validateCall('closeSync');
    this.#fd = -1;
    runSync('closeSync', [fs.closeSync, [fd]]);
    return null;
  }

  transfer(message, callback) {
    const fd = this.#validateCall('transfer', 'message, cb', Array.isArray(message) && typeof callback === 'function');
    runAsync('transfer', createTransferRequest(fd, message), callback);
    return this;
  }

  transferSync(message) {
    const fd = this.#validateCall('transferSync', 'message', Array.isArray(message));
    runSync('transferSync', createTransferRequest(fd, message));
    return this;
  }

  getOptions(callback) {
    const fd = this.#validateCall('getOptions', 'cb', typeof callback === 'function');
    runAsync('getOptions', [binding.configureSpi, [fd, ...encodeOptions({})], decodeOptions], callback);
    return this;
  }

  getOptionsSync() {
    const fd = this.#validateCall('getOptionsSync');
    return runSync('getOptionsSync', [binding.configureSpi, [fd, ...encodeOptions({})], decodeOptions]);
  }

  setOptions(options, callback) {
    const fd = this.#validateCall(
      'setOptions',
      'options, cb',
      isObjectOrFunction(options) && typeof callback === 'function',
    );
    runAsync('setOptions', [binding.configureSpi, [fd, ...encodeOptions(options)]], callback);
    return this;
  }

  setOptionsSync(options) {
    const fd = this.#validateCall('setOptionsSync', 'options', isObjectOrFunction(options));
    runSync('setOptionsSync', [binding.configureSpi, [fd, ...encodeOptions(options)]]);
    return this;
  }
}

const { open, openSync } = SpiDevice;

module.exports = { createBinding: () => ({ open, openSync, MODE0: 0, MODE1: 1, MODE2: 2, MODE3: 3 }) };
