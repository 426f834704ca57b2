// QEMU's i.MX6 board: a flash chip on SPI, and several GPIO chips.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { promisify } = require('node:util');
const gpio = require('mote:gpio');
const spi = require('mote:spi');
const { loadModules, until, outputOf } = require('./guest');

const FLASH = '/dev/spidev0.0';
const FLASH_ID = 'bf2541';

module.exports = {
  async 'the flash example reads the chip'() {
    loadModules('gpio-mxc', 'spi-imx');
    await until(() => fs.existsSync('/sys/bus/spi/devices/spi0.0'));
    fs.writeFileSync('/sys/bus/spi/devices/spi0.0/driver_override', 'spidev');
    fs.writeFileSync('/sys/bus/spi/drivers/spidev/bind', 'spi0.0');
    assert.deepEqual(spi.list(), [FLASH]);
    assert.equal(await outputOf(require.resolve('../../examples/flash-id.js'), FLASH), `${FLASH_ID}\n`);
  },

  async 'an SPI transfer is full duplex, and bounded'() {
    const flash = spi.open(FLASH, { mode: 3 });
    assert.equal((await flash.transfer([0x9f, 0, 0, 0], { speed: 500_000 })).toString('hex', 1), FLASH_ID);
    await assert.rejects(flash.transfer(Buffer.alloc(5000)), { code: 'EMSGSIZE', message: /bufsiz/ });
    assert.throws(() => spi.open(FLASH, { lsbFirst: true }), { code: 'EINVAL', path: FLASH });
    await flash.close();
  },

  async 'the package spi-device transfers messages and keeps options'() {
    const { open, openSync, MODE3 } = require('spi-device');
    let flash;
    await promisify((callback) => (flash = open(0, 0, { mode: MODE3, maxSpeedHz: 500_000 }, callback)))();
    const flags = { lsbFirst: false, threeWire: false, loopback: false, noChipSelect: false, ready: false };
    const options = { mode: 3, chipSelectHigh: false, ...flags, bitsPerWord: 8, maxSpeedHz: 500_000 };
    assert.deepEqual(await promisify(flash.getOptions).call(flash), options);
    await promisify(flash.setOptions).call(flash, { maxSpeedHz: 1_000_000 });
    assert.deepEqual(flash.setOptionsSync({ mode: 0 }).getOptionsSync(), { ...options, mode: 0, maxSpeedHz: 1e6 });

    const sendBuffer = Buffer.from([0x9f, 0, 0, 0]);
    const message = [{ sendBuffer, receiveBuffer: Buffer.alloc(4), byteLength: 4, speedHz: 250_000 }];
    assert.equal(await promisify(flash.transfer).call(flash, message), message);
    assert.equal(message[0].receiveBuffer.toString('hex', 1), FLASH_ID);
    // The chip stays selected between the transfers of one message.
    const receiveBuffer = Buffer.alloc(4, 0xee);
    flash.transferSync([
      { sendBuffer, byteLength: 1, microSecondDelay: 10 },
      { receiveBuffer, byteLength: 3 },
    ]);
    assert.deepEqual([receiveBuffer.toString('hex'), sendBuffer[0]], [`${FLASH_ID}ee`, 0x9f]);

    assert.throws(() => flash.transferSync([{ sendBuffer, byteLength: 5 }]), { code: 'EINVAL', message: /less than/ });
    assert.throws(() => flash.transferSync(Array(512).fill({ sendBuffer, byteLength: 1 })), { code: 'EMSGSIZE' });
    assert.throws(() => openSync(0, 0, { lsbFirst: true }), { code: 'EINVAL', syscall: 'openSync' });
    await promisify(flash.close).call(flash);
    assert.throws(() => flash.transferSync(message), { code: 'EPERM' });
  },

  'lines are found by name'() {
    const relay = gpio.open('RELAY', { direction: 'output' });
    assert.deepEqual([relay.chip, relay.offset], ['/dev/gpiochip1', 5]);
    assert.throws(() => gpio.open(5, { chip: 1 }), { code: 'EBUSY' });
    relay.close();
    assert.throws(() => gpio.open('TWIN'), { code: 'ERR_GPIO_LINE_AMBIGUOUS', message: /gpiochip0.*gpiochip1/ });
    gpio.open('TWIN', { chip: '/dev/gpiochip1', direction: 'as-is' }).close();
    assert.throws(() => gpio.open('NOWHERE'), { code: 'ERR_GPIO_LINE_NOT_FOUND' });
  },
};
