// mote:i2c. i2c.d.ts documents the interface.

const { Buffer } = require('node/buffer');
const { validateArray, validateBoolean, validateInteger, validateObject } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { binding, SMBUS, entries, devicePath, withOptions, toBytes, Channel } = require('internal/hardware');

// The kernel's limits.
const MAX_MESSAGES = 42;
const MAX_MESSAGE = 8192;
const MAX_BLOCK = 32;

const SILENT = 'Nothing answered: check the address, the wiring, the power and the pull-up resistors';
const UNABLE = 'The adapter cannot make this kind of transfer';
const CURES = {
  ENOENT: "Enable the bus and load the kernel's i2c-dev module. require('mote:i2c').list() gives the buses",
  ENOTTY: 'It is not an I2C bus',
  EBUSY: 'A kernel driver owns this address: unbind it, or read the device through that driver',
  ENXIO: SILENT,
  EREMOTEIO: SILENT,
  EIO: SILENT,
  ETIMEDOUT: 'Something holds the clock or the data line low',
  EBADMSG: 'The packet error code is wrong',
  ENOTSUP: UNABLE,
};

/** @typedef {[transfer: Function, args: unknown[], decode: (reply: any) => any]} Request */

const NO_DATA = Buffer.alloc(0);
const nothing = () => undefined;
const whole = (reply) => reply;
const byte = (reply) => reply[0];

/** @returns {Request} */
function smbus(operation, register, data, decode) {
  validateInteger(register, 'register', 0, 255);
  return [binding.smbus, [operation, register, data], decode];
}

function number(value, name, min, max) {
  validateInteger(value, name, min, max);
  return Buffer.from(max > 255 ? [value & 255, value >> 8] : [value]);
}

/** @returns {Request} */
function transfer(messages, address, pick = whole) {
  validateArray(messages, 'messages');
  validateInteger(messages.length, 'messages.length', 1, MAX_MESSAGES);
  const steps = [];
  const parts = Array.from(messages, (message) => {
    validateObject(message, 'message');
    const { read, write } = message;
    if ((read === undefined) === (write === undefined)) {
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'message', message, "must have either 'read' or 'write'");
    }
    if (read !== undefined) validateInteger(read, 'length', 1, MAX_MESSAGE);
    const part = read ? Buffer.alloc(read) : toBytes(write, 'data', MAX_MESSAGE);
    steps.push(part.length * 2 + (read ? 1 : 0));
    return part;
  });
  const decode = (reply) => {
    let end = 0;
    return pick(steps.map((step) => reply.subarray(end, (end += step >> 1))).filter((_, index) => steps[index] & 1));
  };
  return [binding.transferI2c, [Buffer.concat(parts), steps, address], decode];
}

/** @type {Record<string, (...args: any[]) => Request>} Each becomes two methods of a device. */
const REQUESTS = {
  transfer: (messages, _, address) => transfer(messages, address),
  read: (length, _, address) => transfer([{ read: length ?? null }], address, (replies) => replies[0]),
  write: (data, _, address) => transfer([{ write: data ?? null }], address, nothing),
  receiveByte: () => smbus(SMBUS.receiveByte, 0, NO_DATA, byte),
  sendByte: (value) => smbus(SMBUS.sendByte, 0, number(value, 'value', 0, 255), nothing),
  readByte: (register) => smbus(SMBUS.readByte, register, NO_DATA, byte),
  writeByte: (register, value) => smbus(SMBUS.writeByte, register, number(value, 'value', 0, 255), nothing),
  readWord: (register) => smbus(SMBUS.readWord, register, NO_DATA, (reply) => reply.readUInt16LE(0)),
  writeWord: (register, value) => smbus(SMBUS.writeWord, register, number(value, 'value', 0, 65535), nothing),
  readRegisters: (register, length) =>
    smbus(SMBUS.readI2cBlock, register, number(length, 'length', 1, MAX_BLOCK), whole),
  writeRegisters: (register, data) => smbus(SMBUS.writeI2cBlock, register, toBytes(data, 'data', MAX_BLOCK), nothing),
  readBlock: (register) => smbus(SMBUS.readBlock, register, NO_DATA, whole),
  writeBlock: (register, data) => smbus(SMBUS.writeBlock, register, toBytes(data, 'data', MAX_BLOCK), nothing),
};

const busPath = (bus) => devicePath(bus, 'bus', '/dev/i2c-');

function connect(path, address, pec) {
  const part = `address 0x${address.toString(16).padStart(2, '0')}`;
  return new Channel((device) => binding.selectI2cAddress(device, address, false, pec), path, CURES, part);
}

class Device {
  #channel;
  #address;

  constructor(bus, address, options) {
    this.path = busPath(bus);
    validateInteger(address, 'address', 0, 0x7f);
    const { pec } = withOptions({ pec: false }, options);
    validateBoolean(pec, 'options.pec');
    this.address = this.#address = address;
    this.#channel = connect(this.path, address, pec);
  }

  close() {
    return this.#channel.close();
  }

  [Symbol.dispose]() {
    this.close();
  }

  static {
    for (const [name, request] of Object.entries(REQUESTS)) {
      Device.prototype[name] = async function (first, second) {
        const [transfer, args, decode] = request(first, second, this.#address);
        return decode(await this.#channel.queue(transfer, args));
      };
      Device.prototype[`${name}Sync`] = function (first, second) {
        const [transfer, args, decode] = request(first, second, this.#address);
        return decode(this.#channel.now(transfer, args));
      };
    }
  }
}

/**
 * Yields each probe, has its error thrown in, and returns the addresses that are taken.
 * @returns {Generator<[InstanceType<typeof Channel>, unknown[]], number[]>}
 */
function* probes(bus) {
  const path = busPath(bus);
  const found = [];
  let canWriteNothing = true;
  for (let address = 0x08; address <= 0x77; address++) {
    // An empty write can corrupt some EEPROMs, and a read can hang some write-only chips.
    const mayBeEeprom = (address >= 0x30 && address <= 0x37) || (address >= 0x50 && address <= 0x5f);
    const reads = mayBeEeprom || !canWriteNothing;
    let channel;
    try {
      channel = connect(path, address, false);
      yield [channel, reads ? [SMBUS.receiveByte, 0, NO_DATA] : [SMBUS.quick, 0, Buffer.alloc(1)]];
      found.push(address);
    } catch (error) {
      if (error.code === 'EBUSY' && !channel) found.push(address);
      else if (CURES[error.code] === UNABLE && !reads) {
        canWriteNothing = false;
        address--;
      } else if (CURES[error.code] !== SILENT) throw error;
    } finally {
      channel?.close();
    }
  }
  return found;
}

/** @type {(bus: number | string) => number[]} */
function scanSync(bus) {
  const steps = probes(bus);
  let step = steps.next();
  while (step.done !== true) {
    try {
      step.value[0].now(binding.smbus, step.value[1]);
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next();
  }
  return step.value;
}

/** @type {(bus: number | string) => Promise<number[]>} */
async function scan(bus) {
  const steps = probes(bus);
  let step = steps.next();
  while (step.done !== true) {
    step = await step.value[0].queue(binding.smbus, step.value[1]).then(
      () => steps.next(),
      (error) => steps.throw(error),
    );
  }
  return step.value;
}

/** The paths of the buses. */
const list = () => entries('/dev', /^i2c-\d+$/).map((name) => `/dev/${name}`);

/** @type {(bus: number | string, address: number, options?: object) => Device} */
const open = (bus, address, options) => new Device(bus, address, options);

module.exports = { open, list, scan, scanSync, Device };
