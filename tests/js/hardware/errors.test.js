// requires: hardware
const assert = require('node:assert/strict');
const gpio = require('mote:gpio');
const i2c = require('mote:i2c');
const serial = require('mote:serial');
const spi = require('mote:spi');
const { test, createTempDirectory } = require('../harness');

const folder = createTempDirectory({ plain: '' });
const OPENERS = {
  serial: (path) => serial.open(path, { baudRate: 9600 }),
  gpio: (chip) => gpio.open(0, { chip }),
  i2c: (path) => i2c.open(path, 0x48),
  spi: (path) => spi.open(path),
};

test('require and import give the same modules', async () => {
  for (const name of Object.keys(OPENERS)) {
    const namespace = await import(`mote:${name}`);
    assert.equal(namespace.default, require(`mote:${name}`));
    assert.equal(namespace.open, namespace.default.open);
    assert.ok(require('node:module').isBuiltin(`mote:${name}`));
  }
  assert.throws(() => require('mote:other'), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
  assert.throws(() => require('node:mote:gpio'), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
  await assert.rejects(import('mote:other'), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
});

test('a missing device is named, with a cure', async () => {
  const path = `${folder}/absent`;
  const isExplained = (error) =>
    error.code === 'ENOENT' &&
    error.path === path &&
    /absent'.*list\(\)/.test(error.message) &&
    error.stack.startsWith(`Error: ${error.message}\n`);
  for (const open of Object.values(OPENERS)) assert.throws(() => open(path), isExplained);
  assert.throws(() => i2c.scanSync(path), isExplained);
  await assert.rejects(i2c.scan(path), isExplained);
});

test('a file that is not such a device is refused', () => {
  for (const open of Object.values(OPENERS)) {
    assert.throws(() => open(`${folder}/plain`), { path: `${folder}/plain` });
    assert.throws(() => open(`${folder}/nul\0`), { code: /^(EINVAL|ERR_INVALID_ARG_VALUE)$/ });
  }
});

test('bad settings are refused before anything is opened', () => {
  const path = `${folder}/absent`;
  for (const [open, message] of [
    [() => serial.open(path), /baudRate/],
    [() => serial.open(path, { baudRate: 0 }), /baudRate/],
    [() => serial.open(path, { baudrate: 9600 }), /baudrate.*one of the options: baudRate/],
    [() => serial.open(path, { baudRate: 9600, parity: 'yes' }), /parity/],
    [() => gpio.open(-1, { chip: path }), /line/],
    [() => gpio.open(0, { chip: path, direction: 'out' }), /'input', 'output'/],
    [() => gpio.open(0, { chip: path, direction: 'output', edge: 'both' }), /edge.*direction 'input'/],
    [() => gpio.open(0, { chip: path, value: 1 }), /value.*direction 'output'/],
    [() => gpio.open(0, { chip: path, direction: 'output', value: '0' }), /0, 1 or a boolean/],
    [() => gpio.open(0, { chip: path, debounce: Number.NaN }), /debounce/],
    [() => i2c.open(path, 0x90), /address/],
    [() => i2c.open({}, 0x48), /bus/],
    [() => spi.open(path, { mode: 4 }), /mode/],
    [() => spi.open(path, { speed: 0 }), /speed/],
  ]) {
    assert.throws(open, { code: /^ERR_/, message });
  }
});
