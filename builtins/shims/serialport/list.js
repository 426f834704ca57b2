// The package lists ports by running udevadm, which small systems and containers lack. This adds what sysfs knows.

const { Module } = require('internal/cjs');

/** The devices that the package counts as serial ports. */
const PORT_PATH = /tty(S|WCH|ACM|USB|AMA|MFD|O|XRUSB)|rfcomm/;

/** @typedef {Record<string, string | undefined>} PortInfo */

/** @returns {PortInfo[]} in udev's spelling */
function listFromSysfs() {
  const ports = require('mote/serial').list();
  return ports
    .filter(({ path }) => PORT_PATH.test(path))
    .map(({ path, manufacturer, serialNumber, stablePath, vendorId, productId }) => ({
      path,
      manufacturer: manufacturer ?? vendorId,
      serialNumber: serialNumber?.replace(/\s+/g, '_'),
      pnpId: stablePath?.slice(stablePath.lastIndexOf('/') + 1),
      locationId: undefined,
      vendorId,
      productId,
    }));
}

/** @type {(listFromUdev: () => Promise<PortInfo[]>) => Promise<PortInfo[]>} */
async function listPorts(listFromUdev) {
  const ports = await listFromUdev().catch(() => []);
  for (const port of listFromSysfs()) {
    const known = ports.find(({ path }) => path === port.path);
    if (known === undefined) ports.push(port);
    // Without udev's database, as in a container, udevadm gives only the path.
    else for (const [name, value] of Object.entries(port)) known[name] ??= value;
  }
  return ports;
}

/**
 * Wraps the Linux `list` of the package in `directory`.
 * @param {string} directory
 */
function extendList(directory) {
  const filename = Module._findPath('./linux-list.js', [`${directory}/dist`, `${directory}/lib`]);
  if (!filename) return;
  const exported = Module._load(filename, null, false);
  // The first 10.x releases export the function itself.
  const [owner, name] = typeof exported === 'function' ? [Module._cache[filename], 'exports'] : [exported, 'linuxList'];
  const listFromUdev = owner[name];
  // An argument replaces `spawn`, and then its output is the whole answer.
  owner[name] = (...args) => (args.length > 0 ? listFromUdev(...args) : listPorts(listFromUdev));
}

module.exports = { extendList };
