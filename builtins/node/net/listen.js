// Opens the handle that a server listens on, for net.Server and for the primary of a cluster.

const { Handle } = require('node/net/handle');

/**
 * Where to listen. `addressType` is 4 or 6, or -1 for the path of a Unix socket.
 * @typedef {{ address?: string | null, port?: number, addressType?: any, fd?: number, backlog?: number,
 *   ipv6Only?: boolean, reusePort?: boolean, readableAll?: boolean, writableAll?: boolean }} Place
 */

const errno = () => internalBinding('constants').os.errno;

/** @type {(family: number, address: string, place: Place) => any} */
function bindNew(family, address, { port, ipv6Only, reusePort }) {
  const handle = new Handle();
  const status =
    handle.create(family) || handle.bind(address, Math.max(port, 0), Boolean(ipv6Only), Boolean(reusePort));
  if (status === 0) return handle;
  handle.close();
  return status;
}

/** @type {(handle: any, place: Place) => any} */
function openUp(handle, { address, readableAll, writableAll }) {
  const fs = require('node/fs');
  try {
    fs.chmodSync(address, fs.statSync(address).mode | (readableAll ? 0o444 : 0) | (writableAll ? 0o222 : 0));
    return handle;
  } catch (error) {
    handle.close();
    return error.errno ?? -errno().EINVAL;
  }
}

/** @type {(place: Place) => InstanceType<typeof Handle> | Status} Also fills in the address and its type where they were left open. */
function bindPlace(place) {
  if (place.fd !== undefined) {
    try {
      return Handle.open(place.fd);
    } catch {
      return -errno().EINVAL;
    }
  }
  if (place.addressType === -1) {
    const handle = bindNew(0, place.address, place);
    if (handle === -errno().ENOENT) return -errno().EACCES;
    return typeof handle === 'object' && (place.readableAll || place.writableAll) ? openUp(handle, place) : handle;
  }
  if (place.address) return bindNew(place.addressType, place.address, place);
  const both = bindNew(6, (place.address = '::'), place);
  place.addressType = typeof both === 'object' || both === -errno().EADDRINUSE ? 6 : 4;
  return place.addressType === 6 ? both : bindNew(4, (place.address = '0.0.0.0'), place);
}

/** @type {(status: Status, place: Place) => Error} */
function listenError(status, { address, port }) {
  const error = require('internal/errors').createSystemError(status, 'listen', { address, port });
  const where = port > 0 ? ` ${address}:${port}` : address ? ` ${address}` : '';
  error.message = `listen ${error.code}: ${internalBinding('errno').describe(status)?.[1]}${where}`;
  Error.captureStackTrace(error, listenError);
  return error;
}

module.exports = { bindPlace, listenError, DEFAULT_BACKLOG: 511 };
