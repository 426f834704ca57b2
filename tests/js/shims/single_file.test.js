// requires: hardware tools npm native
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

test('the shims work in a built file', () => {
  const cwd = createTempDirectory({
    'main.mjs': `import { SerialPort } from 'serialport';
      import epoll from 'epoll';
      import spi from 'spi-device';
      console.log(Array.isArray(await SerialPort.list()), epoll.Epoll.EPOLLPRI, spi.MODE3);`,
  });
  const packages = path.dirname(path.dirname(require.resolve('epoll')));
  fs.symlinkSync(packages, path.join(cwd, 'node_modules'));
  const executable = path.join(createTempDirectory(), 'app');
  const { status, stderr } = spawnRuntimeSync(['--build', 'main.mjs', '--output', executable], { cwd });
  assert.equal(status, 0, stderr);
  fs.rmSync(cwd, { recursive: true });
  assert.equal(execFileSync(executable, { encoding: 'utf8', env: { PATH: cwd } }), 'true 2 3\n');
});
