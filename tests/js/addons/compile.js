const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { createTempDirectory } = require('../harness');

/** Builds a C++ source into `<name>.node` in a temporary folder, and returns that path. */
module.exports = function compile(source, ...flags) {
  const output = path.join(createTempDirectory(), `${path.basename(source, '.cc')}.node`);
  const headers = require('node-api-headers').include_dir;
  const common = ['-shared', '-fPIC', '-pthread', '-DNAPI_VERSION=10', '-isystem', headers];
  execFileSync('c++', [...common, ...flags, path.resolve(__dirname, source), '-o', output]);
  return output;
};
