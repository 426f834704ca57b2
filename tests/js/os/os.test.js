const assert = require('node:assert/strict');
const os = require('node:os');
const { test, spawnRuntimeSync } = require('../harness');

test('describes the machine', () => {
  assert.equal(os.type(), 'Linux');
  assert.equal(`${os.hostname}`, os.hostname());
  assert.ok(os.freemem() > 0 && os.freemem() <= os.totalmem());
  assert.ok(os.uptime() > 0 && os.availableParallelism() >= 1);
  assert.equal(os.loadavg().length, 3);
  assert.deepEqual(Object.keys(os.cpus()[0].times), ['user', 'nice', 'sys', 'idle', 'irq']);
  assert.equal(os.constants.signals.SIGKILL, 9);
});

test('lists the loopback address', () => {
  const loopback = os.networkInterfaces().lo.find(({ family }) => family === 'IPv4');
  assert.equal(loopback.cidr, '127.0.0.1/8');
  assert.equal(loopback.internal, true);
});

test('the environment names the home and temporary folders', () => {
  const env = { HOME: '/h', TMPDIR: '/t/' };
  assert.equal(spawnRuntimeSync(['-p', 'os.homedir() + os.tmpdir()'], { env }).stdout, '/h/t\n');
});

test('a priority can be lowered, and a missing process is reported', () => {
  assert.equal(spawnRuntimeSync(['-p', 'os.setPriority(19), os.getPriority()']).stdout, '19\n');
  assert.throws(() => os.getPriority(2 ** 30), { name: 'SystemError', code: 'ERR_SYSTEM_ERROR' });
});
