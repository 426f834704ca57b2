// The addon of the package i2c-bus, whose JavaScript opens the descriptors and validates the arguments.

const { Buffer } = require('node/buffer');
const { binding, SMBUS } = require('internal/hardware');
const { createErrnoException, runSync, runAsync } = require('shims/support');

/** @typedef {import('shims/support').Request} Request */

/** From linux/i2c.h, without the prefix I2C_FUNC_. */
const FUNCTION_BITS = {
  I2C: 0,
  '10BIT_ADDR': 1,
  PROTOCOL_MANGLING: 2,
  SMBUS_PEC: 3,
  SMBUS_BLOCK_PROC_CALL: 15,
  SMBUS_QUICK: 16,
  SMBUS_READ_BYTE: 17,
  SMBUS_WRITE_BYTE: 18,
  SMBUS_READ_BYTE_DATA: 19,
  SMBUS_WRITE_BYTE_DATA: 20,
  SMBUS_READ_WORD_DATA: 21,
  SMBUS_WRITE_WORD_DATA: 22,
  SMBUS_PROC_CALL: 23,
  SMBUS_READ_BLOCK_DATA: 24,
  SMBUS_WRITE_BLOCK_DATA: 25,
  SMBUS_READ_I2C_BLOCK: 26,
  SMBUS_WRITE_I2C_BLOCK: 27,
};
/** The reserved address at which a device reports its id. */
const DEVICE_ID_ADDRESS = 0x7c;
const MAX_BLOCK = 32;
const NO_DATA = new Uint8Array(0);

/** @type {(operation: number, fd: number, command: number, data: Uint8Array, decode?: Request[2]) => Request} */
const createRequest = (operation, fd, command, data, decode) => [binding.smbus, [fd, operation, command, data], decode];

const decodeNumber = (reply) => [reply.readUIntLE(0, reply.length)];

const decodeInto = (buffer) => (reply) => {
  if (reply.length > buffer.length) {
    const message = `the block has ${reply.length} bytes, but the buffer has space for ${buffer.length}`;
    throw createErrnoException('EINVAL', 'readBlock', message);
  }
  return [reply.copy(buffer), buffer];
};

const createBlockWriter = (name) => (fd, command, length, buffer) => {
  if (length > MAX_BLOCK) {
    throw createErrnoException('EINVAL', name, `${name} can't write blocks with more than ${MAX_BLOCK} bytes`);
  }
  return createRequest(SMBUS[name], fd, command, buffer.subarray(0, length), () => [length, buffer]);
};

/** @type {Record<string, (...args: any[]) => Request>} Each becomes a function NAMESync and a function NAMEAsync. */
const REQUESTS = {
  setAddr: (fd, address, force) => [binding.selectI2cAddress, [fd, address, force, false]],
  i2cFuncs: (fd) => [binding.getI2cFunctions, [fd], (bits) => [bits]],
  deviceId: (fd, address) => [
    binding.transferI2c,
    [fd, Buffer.from([address << 1, 0, 0, 0]), [1 * 2, 3 * 2 + 1], DEVICE_ID_ADDRESS],
    (reply) => [reply.readUIntBE(1, 3)],
  ],
  writeQuick: (fd, bit) => createRequest(SMBUS.quick, fd, 0, Uint8Array.of(bit)),
  receiveByte: (fd) => createRequest(SMBUS.receiveByte, fd, 0, NO_DATA, decodeNumber),
  sendByte: (fd, byte) => createRequest(SMBUS.sendByte, fd, 0, Uint8Array.of(byte)),
  readByte: (fd, command) => createRequest(SMBUS.readByte, fd, command, NO_DATA, decodeNumber),
  writeByte: (fd, command, byte) => createRequest(SMBUS.writeByte, fd, command, Uint8Array.of(byte)),
  readWord: (fd, command) => createRequest(SMBUS.readWord, fd, command, NO_DATA, decodeNumber),
  writeWord: (fd, command, word) => createRequest(SMBUS.writeWord, fd, command, Uint8Array.of(word, word >> 8)),
  readBlock: (fd, command, buffer) => createRequest(SMBUS.readBlock, fd, command, NO_DATA, decodeInto(buffer)),
  writeBlock: createBlockWriter('writeBlock'),
  readI2cBlock: (fd, command, length, buffer) =>
    createRequest(SMBUS.readI2cBlock, fd, command, Uint8Array.of(length), decodeInto(buffer)),
  writeI2cBlock: createBlockWriter('writeI2cBlock'),
};

/** @returns {Record<string, number | Function>} */
function createBinding() {
  /** @type {Record<string, number | Function>} */
  const addon = {};
  for (const [name, getRequest] of Object.entries(REQUESTS)) {
    addon[`${name}Sync`] = (...args) => runSync(`${name}Sync`, getRequest(...args));
    addon[`${name}Async`] = (...args) => runAsync(name, getRequest(...args), args.at(-1));
  }
  for (const [name, bit] of Object.entries(FUNCTION_BITS)) addon[`I2C_FUNC_${name}`] = 1 << bit;
  return addon;
}

module.exports = { createBinding };
