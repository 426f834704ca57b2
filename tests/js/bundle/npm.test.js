// requires: tools static unshare npm
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { spawnSync } = require('node:child_process');
const { test, createTempDirectory, spawnRuntimeSync } = require('../harness');

const cases = path.join(__dirname, '../../cases/npm/cases');

for (const script of ['express.js', 'mqtt.mjs']) {
  test(`${script} runs as one file, in a root that holds only an empty /tmp besides`, () => {
    const root = createTempDirectory();
    fs.mkdirSync(`${root}/tmp`);
    const built = spawnRuntimeSync(['--build', `${cases}/${script}`, '--output', `${root}/app`]);
    assert.equal(built.status, 0, built.stderr);
    const env = { PATH: process.env.PATH, QEMU_CPU: process.env.QEMU_CPU };
    const { stdout, stderr } = spawnSync('unshare', ['--map-root-user', `--root=${root}`, '/app'], {
      encoding: 'utf8',
      env,
    });
    assert.equal(stderr, '');
    assert.equal(stdout, fs.readFileSync(`${cases}/${path.parse(script).name}.out`, 'utf8'));
  });
}
