// QEMU's Versatile Express: a TMP105 sensor and an EEPROM on a bit-banged I²C bus.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const i2c = require('mote:i2c');
const { qemu, loadModules, outputOf } = require('./guest');

const SENSOR = 0x48;
const EEPROM = 0x57;
const [TEMPERATURE, CONFIGURATION, LOW_LIMIT] = [0, 1, 2];

const descriptors = () => fs.readdirSync('/proc/self/fd').length;
let bus;

module.exports = {
  async 'a scan finds the devices'() {
    loadModules('i2c-dev', 'i2c-versatile');
    const isOurs = (address) => address === SENSOR || address === EEPROM;
    bus = i2c.list().find((path) => i2c.scanSync(path).includes(SENSOR));
    assert.deepEqual((await i2c.scan(bus)).filter(isOurs), [SENSOR, EEPROM]);
    assert.ok(!i2c.scanSync(bus).includes(SENSOR + 1));
  },

  async 'the thermometer example reads the sensor'() {
    qemu('qom-set', { path: '/machine/peripheral/sensor', property: 'temperature', value: -12500 });
    assert.equal(await outputOf(require.resolve('../../examples/thermometer.js'), bus), '-12.5 °C\n');
  },

  async 'registers keep what is written, in both forms'() {
    const sensor = i2c.open(bus, SENSOR);
    for (const [form, seed] of [
      ['', 0x20],
      ['Sync', 0x40],
    ]) {
      const call = (name, ...args) => sensor[name + form](...args);
      await call('writeByte', CONFIGURATION, seed);
      assert.equal(await call('readByte', CONFIGURATION), seed);
      await call('writeWord', LOW_LIMIT, 0x8000 + seed);
      assert.equal(await call('readWord', LOW_LIMIT), 0x8000 + seed);
      assert.deepEqual([...(await call('readRegisters', LOW_LIMIT, 2))], [seed, 0x80]);
      await call('writeRegisters', LOW_LIMIT, [seed + 1, 0]);
      await call('sendByte', LOW_LIMIT);
      assert.equal(await call('receiveByte'), seed + 1);
      await call('write', [CONFIGURATION]);
      assert.deepEqual([...(await call('read', 1))], [seed]);
    }
    assert.throws(() => sensor.writeByteSync(CONFIGURATION, 256), { code: 'ERR_OUT_OF_RANGE' });
    await assert.rejects(sensor.writeRegisters(TEMPERATURE, Buffer.alloc(33)), { code: 'ERR_OUT_OF_RANGE' });
    await assert.rejects(sensor.transfer([{}]), { code: 'ERR_INVALID_ARG_VALUE' });
    await sensor.close();
  },

  async 'transfers keep their order, and finish before a close'() {
    const before = descriptors();
    const eeprom = i2c.open(bus, EEPROM);
    const calls = ['one', 'two', 'six'].flatMap((word) => [
      eeprom.write([1, 0, ...Buffer.from(word)]),
      eeprom.transfer([{ write: [1, 0] }, { read: 3 }]),
    ]);
    await eeprom.close();
    assert.deepEqual((await Promise.all(calls)).filter(Boolean).map(String), ['one', 'two', 'six']);
    await assert.rejects(eeprom.read(1), { code: 'ERR_DEVICE_CLOSED' });
    assert.equal(descriptors(), before);
  },

  async 'a silent address is explained'() {
    const absent = i2c.open(bus, 0x49);
    await assert.rejects(absent.readByte(0), { path: bus, message: /address 0x49.*wiring/ });
    await absent.close();
  },

  async 'an SMBus block carries its length'() {
    const eeprom = i2c.open(bus, EEPROM);
    // The chip takes the register and the length for the two halves of an address.
    await eeprom.writeBlock(2, [7, 8, 9]);
    assert.deepEqual([...(await eeprom.transfer([{ write: [2, 3] }, { read: 3 }]))[0]], [7, 8, 9]);
    await eeprom.close();

    const sensor = i2c.open(bus, SENSOR);
    await sensor.writeRegisters(LOW_LIMIT, [1, 0x50]);
    assert.deepEqual([...(await sensor.readBlock(LOW_LIMIT))], [0x50]);
    await sensor.close();
  },

  async 'the package i2c-bus makes every transfer, in both forms'() {
    const descriptorCount = descriptors();
    const syncBus = require('i2c-bus').openSync(Number(bus.slice('/dev/i2c-'.length)));
    const asyncBus = syncBus.promisifiedBus();
    for (const [call, seed] of [
      [(name, ...args) => asyncBus[name](...args), 0x20],
      [async (name, ...args) => syncBus[`${name}Sync`](...args), 0x40],
    ]) {
      const buffer = Buffer.alloc(3);
      const readInto = async (...args) => {
        const result = await call(...args, buffer);
        return [...buffer.subarray(0, result.bytesRead ?? result)];
      };
      assert.deepEqual(await call('scan', SENSOR, SENSOR + 1), [SENSOR]);
      const functions = await call('i2cFuncs');
      assert.deepEqual([functions.i2c, functions.smbusReadWord, functions.smbusReadI2cBlock], [true, true, true]);
      await call('writeQuick', SENSOR, 0);
      await call('writeByte', SENSOR, CONFIGURATION, seed);
      assert.equal(await call('readByte', SENSOR, CONFIGURATION), seed);
      await call('writeWord', SENSOR, LOW_LIMIT, 0x8000 + seed);
      assert.equal(await call('readWord', SENSOR, LOW_LIMIT), 0x8000 + seed);
      assert.deepEqual(await readInto('readI2cBlock', SENSOR, LOW_LIMIT, 2), [seed, 0x80]);
      await call('writeI2cBlock', SENSOR, LOW_LIMIT, 2, Buffer.from([1, seed, 9]));
      assert.deepEqual(await readInto('readBlock', SENSOR, LOW_LIMIT), [seed]);
      await call('sendByte', SENSOR, LOW_LIMIT);
      assert.equal(await call('receiveByte', SENSOR), 1);
      await call('writeBlock', EEPROM, 2, 3, Buffer.from([seed, 8, 9]));
      await call('i2cWrite', EEPROM, 2, Buffer.from([2, 3]));
      assert.deepEqual(await readInto('i2cRead', EEPROM, 3), [seed, 8, 9]);

      await call('writeWord', SENSOR, LOW_LIMIT, 4);
      await assert.rejects(call('readBlock', SENSOR, LOW_LIMIT, buffer), { code: 'EINVAL', message: /4 bytes/ });
      const noAnswer = { code: 'ENXIO', errno: 6, message: 'ENXIO, No such device or address' };
      await assert.rejects(call('readByte', SENSOR + 1, 0), { ...noAnswer, syscall: /^readByte/ });
      await assert.rejects(call('deviceId', SENSOR), noAnswer);
    }
    await asyncBus.close();
    assert.equal(descriptors(), descriptorCount);
  },

  async 'a wrong packet error code is refused'() {
    const sensor = i2c.open(bus, SENSOR, { pec: true });
    await assert.rejects(sensor.readWord(LOW_LIMIT), { code: 'EBADMSG', message: /packet error code/ });
    await sensor.close();
  },
};
