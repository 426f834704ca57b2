// The table of packages whose native addon has a built-in replacement. The loader's half is internal/cjs/addon.js.

/**
 * Each row is `[built-in id, minimum version, first version that is not covered]`, by package name.
 * @type {Record<string, [string, string, string]>}
 */
const SHIMS = {
  '@serialport/bindings': ['shims/serialport', '8.0.0', '10.0.0'],
  '@serialport/bindings-cpp': ['shims/serialport', '10.0.0', '14.0.0'],
  'i2c-bus': ['shims/i2c_bus', '4.0.0', '6.0.0'],
  'spi-device': ['shims/spi_device', '2.0.0', '4.0.0'],
  epoll: ['shims/epoll', '2.0.0', '5.0.0'],
  'node-pty': ['shims/node_pty', '0.9.0', '2.0.0'],
  'node-pty-prebuilt-multiarch': ['shims/node_pty', '0.10.0', '0.11.0'],
  '@homebridge/node-pty-prebuilt-multiarch': ['shims/node_pty', '0.11.0', '0.16.0'],
  '@lydell/node-pty': ['shims/node_pty', '1.0.0', '2.0.0'],
  '@lydell/node-pty-linux-arm64': ['shims/node_pty', '1.0.0', '2.0.0'],
  '@lydell/node-pty-linux-x64': ['shims/node_pty', '1.0.0', '2.0.0'],
  'unix-dgram': ['shims/unix_dgram', '2.0.0', '3.0.0'],
  'sd-notify': ['shims/sd_notify', '2.0.0', '3.0.0'],
};

/**
 * Compares the major, minor and patch numbers; a prerelease counts as its release.
 * @param {string} left
 * @param {string} right
 * @returns {number} negative if `left` is older, positive if it is newer, and NaN if either is no version
 */
function compareVersions(left, right) {
  const [leftParts, rightParts] = [left, right].map((version) => /^v?(\d+)\.(\d+)\.(\d+)/.exec(version));
  if (!leftParts || !rightParts) return Number.NaN;
  const index = [1, 2].find((part) => +leftParts[part] !== +rightParts[part]) ?? 3;
  return +leftParts[index] - +rightParts[index];
}

/**
 * Looks up the `name` and `version` of a package.json.
 * @param {unknown} name
 * @param {unknown} version
 * @returns {{ id: string, range: string, isInRange: boolean } | undefined} undefined if no version has a shim
 */
function findShim(name, version) {
  if (typeof name !== 'string' || !Object.hasOwn(SHIMS, name)) return undefined;
  const [id, minimum, limit] = SHIMS[name];
  const isInRange = compareVersions(`${version}`, minimum) >= 0 && compareVersions(`${version}`, limit) < 0;
  return { id, range: `>=${minimum} <${limit}`, isInRange };
}

/**
 * Whether the addon of the package with this `name` and `version` is replaced, and so needs no compiler.
 * @param {unknown} name
 * @param {unknown} version
 * @returns {boolean}
 */
const isShimmed = (name, version) => findShim(name, version)?.isInRange === true;

module.exports = { SHIMS, compareVersions, findShim, isShimmed };
