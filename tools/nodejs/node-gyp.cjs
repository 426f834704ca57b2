// Replaces node-gyp, since the static binary cannot load what it would compile. It succeeds if the package that npm
// is installing has a shim, and otherwise prints the cause of the failure, unless given --mote-check-shim.

// tools/package installs builtins/shims/index.js under this name.
const { findShim } = require('./shims.cjs');

const { npm_package_name: name, npm_package_version: version } = process.env;
const shim = findShim(name, version);
if (!shim?.isInRange) {
  process.exitCode = 1;
  if (process.argv[2] !== '--mote-check-shim') {
    const subject = name ? `${name}@${version}` : 'This package';
    const coverage = shim ? `mote's shim covers only versions ${shim.range}` : 'mote has no shim for it';
    console.error(
      `${subject} needs a native addon, which the static build of mote cannot load, and ${coverage}.\n` +
        'shims.md lists the packages that have a shim, and addons.md the builds that load addons.',
    );
  }
}
