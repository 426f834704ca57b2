// Sets the realm up, and gives the Rust side the three steps of a program's life.

require('bootstrap/process');
require('bootstrap/globals');
const options = require('internal/options');
const { getEnv, isTerminal, isWorker } = internalBinding('process');

let isInMainScript = false;

function chooseMain() {
  if (isWorker) return 'main/worker';
  if (options.build !== undefined) return 'main/build';
  if (options.test) return 'main/test';
  if (options.check) return 'main/check';
  if (options.eval !== undefined && !options.interactive) return 'main/eval';
  if (process.argv.length > 1 && process.argv[1] !== '-' && options.eval === undefined) return 'main/file';
  return options.interactive || isTerminal(0) ? 'main/repl' : 'main/stdin';
}

function start() {
  const main = chooseMain();
  if (main === 'main/file') process.argv[1] = internalBinding('modules').resolve('', process.argv[1]);
  process._preload_modules = options.require;
  if (process.execArgv.length > 0 || getEnv('NODE_OPTIONS') || getEnv('NODE_PENDING_DEPRECATION')) {
    require('internal/process/apply_options');
  }
  if (main === 'main/worker') return void require(main);
  if (process.pid === 1) internalBinding('child').reapOrphans();

  const channel = getEnv('NODE_CHANNEL_FD');
  if (channel !== undefined) {
    delete process.env.NODE_CHANNEL_FD;
    require('internal/ipc/child').connect(Number(channel));
  }
  if (main === 'main/file' && getEnv('NODE_UNIQUE_ID') !== undefined) {
    require('node/cluster/child').start();
    delete process.env.NODE_UNIQUE_ID;
  }

  isInMainScript = true;
  try {
    if (options.require.length > 0) require('internal/cjs').Module._preloadModules(options.require);
    require(main);
  } finally {
    isInMainScript = false;
  }
}

function beforeExit() {
  process.emit('beforeExit', process.exitCode ?? 0);
}

// Not `process.exit`, which programs replace. Promise jobs that the listeners queue still run.
function exit() {
  require('bootstrap/loader').ifLoaded('internal/esm/main')?.checkSettled();
  process._exiting = true;
  process.emit('exit', process.exitCode ?? 0);
  internalBinding('tasks').drain();
  const code = process.exitCode ?? 0;
  require('bootstrap/loader').ifLoaded('internal/addon')?.cleanUp?.();
  internalBinding('process').exit(code);
}

module.exports = { start, beforeExit, exit, isInMainScript: () => isInMainScript };
