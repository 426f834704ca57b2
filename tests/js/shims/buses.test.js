// Transfers are tested on emulated devices, in tests/board.
// requires: hardware npm
const assert = require('node:assert/strict');
const fs = require('node:fs');
const i2c = require('i2c-bus');
const spi = require('spi-device');
const { test, mustCall, mustNotCall, createTempDirectory } = require('../harness');

const ABSENT_BUS = 9999;

test("i2c-bus reports a failed ioctl in the addon's form", async () => {
  const bus = i2c.openSync(ABSENT_BUS);
  // A regular file stands for a device that refuses every request.
  bus._peripherals[0x48] = fs.openSync(`${createTempDirectory({ device: '' })}/device`, 'r+');
  // qemu-user answers an ioctl that it does not know itself.
  const expected = process.env.MOTE_UNDER_QEMU
    ? { code: 'ENOSYS', errno: 38, message: 'ENOSYS, Function not implemented' }
    : { code: 'ENOTTY', errno: 25, message: 'ENOTTY, Inappropriate ioctl for device' };
  assert.throws(() => bus.readWordSync(0x48, 0), { ...expected, syscall: 'readWordSync' });
  await assert.rejects(bus.promisifiedBus().writeByte(0x48, 0, 1), { ...expected, syscall: 'writeByte' });
  assert.throws(() => bus.writeBlockSync(0x48, 0, 33, Buffer.alloc(33)), { code: 'EINVAL', message: /32 bytes/ });
  bus.closeSync();
});

test('spi-device validates its arguments, and reports a missing device', () => {
  assert.deepEqual([spi.MODE0, spi.MODE3], [0, 3]);
  for (const args of [[-1, 0], [0], [ABSENT_BUS, 0, 5], [ABSENT_BUS, 0, { mode: 4 }], [ABSENT_BUS, 0, { ready: 1 }]]) {
    assert.throws(() => spi.openSync(...args), { code: 'EINVAL', errno: 22 });
  }
  assert.throws(() => spi.open(ABSENT_BUS, 0), { code: 'EINVAL', syscall: 'open' });
  assert.throws(() => spi.openSync(ABSENT_BUS, 0), { code: 'ENOENT', errno: 2, syscall: 'openSync' });
  const device = spi.open(
    ABSENT_BUS,
    0,
    mustCall((error) => assert.equal(error.message, 'ENOENT, No such file or directory')),
  );
  assert.throws(() => device.transfer([], mustNotCall()), { code: 'EPERM', syscall: 'transfer' });
});
