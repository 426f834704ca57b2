// The `cluster` module of a worker, whose servers get their sockets from the primary.

const { Worker, Link, createCluster } = require('node/cluster/worker');

const cluster = createCluster(false);

/** The handles that the primary gave, by its keys. */
const handles = new Map();
/** For each place, the numbers of the servers that have asked for it. */
const indexes = new Map();
/** @type {InstanceType<typeof Link>} */
let link;

/** Stands for a listening handle while the primary accepts the connections. */
class Deputy {
  owner = null;
  #name;
  #keepAlive = null;

  constructor(name) {
    this.#name = name;
  }

  listen(_backlog, onconnection) {
    this.onconnection = onconnection;
    this.#keepAlive = require('node/timers').setInterval(() => {}, 2 ** 31 - 1);
    return 0;
  }

  localName() {
    return this.#name;
  }

  ref() {
    this.#keepAlive?.ref();
  }

  unref() {
    this.#keepAlive?.unref();
  }

  close() {
    require('node/timers').clearInterval(this.#keepAlive);
  }
}

function takeIndex(name) {
  if (!indexes.has(name)) indexes.set(name, new Set());
  const taken = indexes.get(name);
  let index = 0;
  while (taken.has(index)) index++;
  taken.add(index);
  return { index, release: () => taken.delete(index) && taken.size === 0 && indexes.delete(name) };
}

/**
 * Asks the primary for a bound handle.
 * @param {any} server a net.Server or a dgram.Socket
 * @param {import('node/net/listen').Place} place
 * @param {(status: Status, handle?: any) => void} callback
 */
cluster._getServer = (server, place, callback) => {
  const { port, addressType, fd } = place;
  const isFile = addressType === -1 && place.address[0] !== '\0';
  const address = isFile ? require('node/path').resolve(place.address) : place.address;
  const { index, release } = takeIndex(`${address}:${port}:${addressType}:${fd}`);
  const query = { ...place, act: 'queryServer', address, index, data: server._getServerData?.() };

  link.send(query, undefined, ({ errno, key, name, data }, shared) => {
    if (errno !== 0) {
      release();
      return callback(errno);
    }
    server._setServerData?.(data);
    const handle = shared ?? new Deputy(name);
    const { close } = handle;
    const announce = () => {
      cluster.worker.state = 'listening';
      link.send({ act: 'listening', addressType, address: place.address, port: server.address()?.port || port, fd });
    };
    handle.close = (done) => {
      if (handles.get(key) === handle && handles.delete(key)) {
        release();
        server.off('listening', announce);
        link.send({ act: 'close', key });
      }
      close.call(handle, done);
    };
    handles.set(key, handle);
    server.once('listening', announce);
    callback(0, handle);
  });
};

function takeConnection({ key, seq }, client) {
  const handle = handles.get(key);
  const server = handle?.owner;
  const isFull = server?.maxConnections != null && server._connections >= server.maxConnections;
  const accepted = Boolean(server && client) && (!isFull || Boolean(server.dropMaxConnection));
  link.send({ ack: seq, accepted });
  if (accepted) handle.onconnection(0, client);
  else client?.close();
}

/** Closes the servers, and the channel once their connections have ended. */
function windDown(worker, isAskedByPrimary) {
  worker.exitedAfterDisconnect = true;
  let open = 1;
  const hangUp = () => process.connected && process.disconnect();
  const closed = () => {
    if (--open > 0) return;
    if (isAskedByPrimary) hangUp();
    else link.send({ act: 'exitedAfterDisconnect' }, undefined, hangUp);
  };
  for (const { owner } of [...handles.values()]) {
    open++;
    owner.close(closed);
  }
  closed();
}

Object.assign(
  Worker.prototype,
  /** @type {ThisType<any>} */ ({
    disconnect() {
      if (this.state === 'disconnecting' || this.state === 'destroying') return this;
      this.state = 'disconnecting';
      windDown(this, false);
      return this;
    },
    destroy() {
      if (this.state === 'destroying') return;
      this.exitedAfterDisconnect = true;
      if (!this.isConnected()) process.exit(0);
      this.state = 'destroying';
      link.send({ act: 'exitedAfterDisconnect' }, undefined, () => process.connected && process.disconnect());
      process.once('disconnect', () => process.exit(0));
    },
  }),
);

/** Makes this process a worker. The channel to the primary must be open. */
exports.start = () => {
  /** @type {any} */
  const worker = new Worker({ id: Number(process.env.NODE_UNIQUE_ID), state: 'online', process });
  delete process.env.NODE_UNIQUE_ID;
  cluster.worker = worker;
  require('node/cluster/role').worker = cluster;
  process.once('disconnect', () => {
    worker.emit('disconnect');
    // A worker does not outlive a primary that died.
    if (!worker.exitedAfterDisconnect) process.exit(0);
  });
  link = new Link(process, { newconn: takeConnection, disconnect: () => windDown(worker, true) });
  link.send({ act: 'online' });
};
