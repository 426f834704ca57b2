// Builds apps from a table of files, and runs them where those files are not.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { spawnSync } = require('node:child_process');
const { createTempDirectory, spawnRuntimeSync } = require('../harness');

/** Builds `app.js` in `folder`, or what a `--build` among the options names. */
function tryBuild(folder, ...options) {
  const file = `${createTempDirectory()}/app`;
  return { file, ...spawnRuntimeSync(['--build', 'app.js', '--output', file, ...options], { cwd: folder }) };
}

/** Builds, and removes the sources. */
function build(files, ...options) {
  const folder = typeof files === 'string' ? files : createTempDirectory(files);
  const built = tryBuild(folder, ...options);
  assert.equal(built.status, 0, built.stderr);
  fs.rmSync(folder, { recursive: true });
  return built;
}

function start({ file }, args = [], options = {}) {
  const env = { ...process.env, ...options.env };
  return spawnSync(file, args, { encoding: 'utf8', cwd: createTempDirectory(), ...options, env });
}

/** The output of a run that must succeed. */
function output(built, args, options) {
  const { stdout, stderr, status } = start(built, args, options);
  assert.deepEqual([stderr, status], ['', 0]);
  return stdout;
}

module.exports = { tryBuild, build, start, output };
