// new Worker(script)

const options = require('internal/options');

// These said what the parent was to run.
options.print = false;
options.eval = undefined;

require('node/worker_threads/setup').whenReady(({ source, path, url, builtin }) => {
  if (builtin !== undefined) require(builtin).serve();
  const { Module } = require('internal/cjs');
  Module._preloadModules(options.require);
  if (builtin !== undefined) return;
  if (path !== undefined) {
    Module.runMain(path);
  } else if (url !== undefined) {
    require('internal/esm/main').afterPreloads(() => require('internal/esm/loader').importDynamically(url));
  } else {
    const { runText, exposeBuiltins } = require('internal/run_text');
    exposeBuiltins(globalThis);
    runText(source, '[worker eval]');
  }
});
