// What the `mote:` hardware modules and the addon shims share.

const { Buffer } = require('node/buffer');
const { validateInteger, validateObject, validateUint32 } = require('internal/validators');
const { createCodedError } = require('internal/errors');

/** @typedef {Record<string, string | (() => string)>} Cures advice by error code */

/** @type {Bindings['hardware']} */
let binding;
try {
  binding = internalBinding('hardware');
} catch {
  throw createCodedError('ERR_FEATURE_LEFT_OUT', 'Access to hardware', 'hardware');
}

/** The bits of `configurePort`'s flags, as in src/bindings/hardware/serial.rs. */
const PORT_FLAGS = { rtscts: 1, xon: 2, xoff: 4, xany: 8, hupcl: 16, dropDamagedInput: 32 };

/** The operations of `binding.smbus`, as in src/bindings/hardware/i2c.rs. */
const SMBUS = {
  quick: 0,
  receiveByte: 1,
  sendByte: 2,
  readByte: 3,
  writeByte: 4,
  readWord: 5,
  writeWord: 6,
  readI2cBlock: 7,
  writeI2cBlock: 8,
  readBlock: 9,
  writeBlock: 10,
};

/** @type {(errno: number) => string | undefined} Also knows the numbers that Node has no wording for. */
function getErrnoName(errno) {
  const numbers = internalBinding('constants').os.errno;
  return (
    internalBinding('errno').describe(errno)?.[0] ??
    Object.keys(numbers).find((name) => numbers[name] === Math.abs(errno))
  );
}

function accessCure(path) {
  const fs = require('node/fs');
  try {
    const { gid, mode } = fs.statSync(path);
    if (gid !== 0 && (mode & 0o060) === 0o060) {
      const entry = new RegExp(`^([^:\\n]+):[^:\\n]*:${gid}:`, 'm').exec(fs.readFileSync('/etc/group', 'utf8'));
      const group = entry?.[1] ?? gid;
      return `Join the group ${group} (sudo usermod -aG ${group} $USER), then log in again`;
    }
  } catch {}
  return 'Give your group access with a udev rule, or run as root';
}

/**
 * Makes a system error name its device and the likely cure.
 * @param {any} error
 * @param {string} path
 * @param {Cures} cures
 * @param {string} [part] such as a line or an address
 */
function explain(error, path, cures, part) {
  if (error.syscall === undefined) return error;
  const { message, stack } = error;
  // Drivers use numbers that Node has no wording for.
  if (error.code.startsWith('Unknown')) {
    error.code = getErrnoName(error.errno) ?? error.code;
    error.message = `${error.code}: ${error.syscall}`;
  }
  const cure = error.code === 'EACCES' ? accessCure(path) : cures[error.code];
  error.message += ` '${path}'${part ? ` ${part}` : ''}`;
  if (cure) error.message += `. ${typeof cure === 'function' ? cure() : cure}`;
  error.stack = stack.replace(message, () => error.message);
  error.path = path;
  return error;
}

/**
 * The entries of `folder` that match, in natural order; none if it is missing.
 * @param {string} folder
 * @param {RegExp} pattern
 * @returns {string[]}
 */
function entries(folder, pattern) {
  const fs = require('node/fs');
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => pattern.test(name)) : [];
  const key = (name) => name.replace(/\d+/g, (digits) => digits.padStart(9, '0'));
  return names.sort((a, b) => (key(a) < key(b) ? -1 : 1));
}

/**
 * A device's path, given itself or its number.
 * @param {string | number} device
 * @param {string} name
 * @param {string} prefix
 */
function devicePath(device, name, prefix) {
  if (typeof device === 'string') return device;
  if (typeof device !== 'number') throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['string', 'number'], device);
  validateUint32(device, name);
  return prefix + device;
}

/**
 * Lays `options` over `defaults`. A misspelt option would drive the hardware wrongly, so it is refused.
 * @template {object} T
 * @param {T} defaults
 * @param {any} options
 * @returns {T}
 */
function withOptions(defaults, options = {}) {
  validateObject(options, 'options');
  const merged = { ...defaults };
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(defaults, name)) {
      const reason = `is not one of the options: ${Object.keys(defaults).join(', ')}`;
      throw createCodedError('ERR_INVALID_ARG_VALUE', `options.${name}`, value, reason);
    }
    if (value !== undefined) merged[name] = value;
  }
  return merged;
}

/**
 * A copy of a view's bytes or of an array of bytes.
 * @param {any} data
 * @param {string} name
 * @param {number} [limit]
 */
function toBytes(data, name, limit) {
  if (Array.isArray(data)) {
    for (const byte of data) validateInteger(byte, `${name}[]`, 0, 255);
  } else if (ArrayBuffer.isView(data)) {
    data = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  } else {
    throw createCodedError('ERR_INVALID_ARG_TYPE', name, ['Buffer', 'TypedArray', 'DataView', 'Array'], data);
  }
  validateInteger(data.length, `${name}.length`, 1, limit);
  return Buffer.from(data);
}

/** An open I²C or SPI device. Its asynchronous transfers run one at a time, in the order of the calls. */
class Channel {
  #native;
  #explain;
  #isClosed = false;
  #pending = 0;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * @param {(device: NativeDevice) => unknown} configure
   * @param {string} path
   * @param {Cures} cures
   * @param {string} [part]
   */
  constructor(configure, path, cures, part) {
    this.name = part ? `${path} ${part}` : path;
    this.#explain = (error) => explain(error, path, cures, part);
    try {
      this.#native = binding.openDevice(path);
      configure(this.#native);
    } catch (error) {
      if (this.#native) binding.closeDevice(this.#native);
      throw this.#explain(error);
    }
  }

  /** @type {(transfer: Function, args: unknown[]) => any} */
  now(transfer, args) {
    if (this.#isClosed) throw createCodedError('ERR_DEVICE_CLOSED', this.name);
    try {
      return transfer(this.#native, ...args);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  /** @type {(transfer: Function, args: unknown[]) => Promise<any>} */
  queue(transfer, args) {
    if (this.#isClosed) throw createCodedError('ERR_DEVICE_CLOSED', this.name);
    const { promise, resolve, reject } = Promise.withResolvers();
    const start = (done) =>
      transfer(this.#native, ...args, (error, reply) => {
        if (--this.#pending === 0 && this.#isClosed) binding.closeDevice(this.#native);
        if (error) reject(this.#explain(error));
        else resolve(reply);
        done();
      });
    this.#last = this.#pending++ === 0 ? new Promise(start) : this.#last.then(() => new Promise(start));
    return promise;
  }

  /** Lets queued transfers finish. */
  async close() {
    this.#isClosed = true;
    if (this.#pending === 0) binding.closeDevice(this.#native);
    await this.#last;
  }
}

module.exports = {
  binding,
  PORT_FLAGS,
  SMBUS,
  getErrnoName,
  explain,
  entries,
  devicePath,
  withOptions,
  toBytes,
  Channel,
};
