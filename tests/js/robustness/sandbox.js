// Runs the runtime under test where it can reach no real file, process or address.
const { spawnSync } = require('node:child_process');
const { createTempDirectory } = require('../harness');

const NAMESPACES = ['--map-root-user', '--mount', '--net', '--ipc', '--uts', '--pid', '--fork', '--kill-child'];

const { PATH, QEMU_CPU, MOTE_UNDER_VALGRIND } = process.env;

/** Like the harness's `run`. `output[3]` is what the program wrote to descriptor 3. */
function runConfined(args, { disk = '32m', descriptors = 250, timeout = 200_000, env } = {}) {
  const command = [`${__dirname}/confine`, createTempDirectory(), disk, descriptors, process.execPath, ...args];
  return spawnSync('unshare', [...NAMESPACES, ...command], {
    encoding: 'utf8',
    env: { PATH, QEMU_CPU, MOTE_UNDER_VALGRIND, TMPDIR: '/scratch', ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    maxBuffer: 2 ** 29,
    killSignal: 'SIGKILL',
    timeout,
  });
}

module.exports = { runConfined };
