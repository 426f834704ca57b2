// qemu-user executes /proc/self/exe by its path, which names the new version.
// requires: tools native
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('../harness');
const { build } = require('./building');

const buildVersion = (version) =>
  build({
    'app.js': `process.send('ready');
      process.once('message', () => require('child_process').fork(__dirname + '/' + 'job.js', ['child']))`,
    'job.js': `console.log(${version}, process.argv[2], process.execPath);
      if (process.argv[2] === 'child') require('child_process').fork(__filename, ['grandchild'])`,
  }).file;

for (const [description, upgrade] of [
  ['replaced', (file) => fs.renameSync(buildVersion(2), file)],
  ['renamed', (file) => fs.renameSync(file, `${file}.old`)],
  ['deleted', (file) => fs.unlinkSync(file)],
]) {
  test(`an app whose file was ${description} forks its own version`, async () => {
    const file = fs.realpathSync(buildVersion(1));
    const app = spawn(file, { stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
    await once(app, 'message');
    upgrade(file);
    app.send('fork');
    assert.equal(await text(app.stdout), `1 child ${file}\n1 grandchild ${file}\n`);
  });
}
