// What the tests on an emulated board share.
const { execFileSync, fork } = require('node:child_process');
const { setTimeout: sleep } = require('node:timers/promises');

/** Asks something of drive.js, which reads the console. */
const tellHost = (request) => console.log(`@${JSON.stringify(request)}`);

/** Sends a command to QEMU's monitor. */
const qemu = (execute, args) => tellHost({ execute, arguments: args });

const busybox = (...args) => execFileSync('/busybox', args, { stdio: 'inherit' });

function loadModules(...names) {
  for (const name of names) busybox('insmod', `/modules/${name}.ko`);
}

async function until(condition) {
  while (!condition()) await sleep(100);
}

const start = (script, ...args) => fork(script, args, { stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });

const outputOf = async (script, ...args) => (await start(script, ...args).stdout.toArray()).join('');

module.exports = { tellHost, qemu, busybox, loadModules, until, start, outputOf };
