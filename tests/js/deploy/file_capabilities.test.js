// requires: root native setcap
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { execFileSync } = require('node:child_process');
const { test, createTempDirectory } = require('../harness');

const directory = createTempDirectory();
const executable = `${directory}/runtime`;
fs.chmodSync(directory, 0o755);
fs.copyFileSync(process.execPath, executable);

function evaluateWith(capabilities, env, expression) {
  execFileSync('setcap', [`${capabilities}=+ep`, executable], { env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin` } });
  const options = { cwd: '/', uid: 65534, gid: 65534, env, encoding: 'utf8', stdio: 'pipe' };
  return execFileSync(executable, ['-p', expression], options).trim();
}

test('NODE_OPTIONS applies only if the sole capability is to bind a low port', () => {
  const readsOptions = (capabilities) =>
    evaluateWith(capabilities, { NODE_OPTIONS: '--title=gateway' }, 'process.title === "gateway"');
  assert.equal(readsOptions('cap_net_bind_service'), 'true');
  assert.equal(readsOptions('cap_net_bind_service,cap_chown'), 'false');
});

test("a privileged process follows TZ, but reads no file of its caller's choice", () => {
  const getOffset = (TZ) => evaluateWith('cap_chown', { TZ }, 'new Date(0).getTimezoneOffset()');
  assert.equal(getOffset('JST-9'), '-540');
  const block = Buffer.alloc(51);
  block.write('TZif3');
  block[39] = block[43] = 1;
  fs.writeFileSync(`${directory}/zone`, Buffer.concat([block, block, Buffer.from('\nJST-9\n')]));
  assert.equal(evaluateWith('cap_net_bind_service', { TZ: `${directory}/zone` }, 'new Date(0).getHours()'), '9');
  assert.equal(getOffset(`${directory}/zone`), '0');
  assert.equal(getOffset(`../../..${directory}/zone`), '0');
});
