// The `cluster` module of the primary: starts workers and follows their lives.

const { Worker, Link, createCluster } = require('node/cluster/worker');

const SCHED_NONE = 1;
const SCHED_RR = 2;

const cluster = Object.assign(createCluster(true), {
  workers: {},
  settings: {},
  SCHED_NONE,
  SCHED_RR,
  schedulingPolicy: process.env.NODE_CLUSTER_SCHED_POLICY === 'none' ? SCHED_NONE : SCHED_RR,
  setupPrimary,
  setupMaster: setupPrimary,
  fork,
  disconnect,
});
module.exports = cluster;

/** @type {WeakMap<object, InstanceType<typeof Link>>} */
const links = new WeakMap();
const shares = () => require('node/cluster/shares');
let policy;
let lastId = 0;
let onceEmpty = [];

/** @param {object} [options] */
function setupPrimary(options) {
  const usual = { args: process.argv.slice(2), exec: process.argv[1], execArgv: process.execArgv, silent: false };
  const settings = (cluster.settings = { ...usual, ...cluster.settings, ...options });
  policy ??= cluster.schedulingPolicy;
  require('internal/validators').validateOneOf(policy, 'cluster.schedulingPolicy', [SCHED_NONE, SCHED_RR]);
  process.nextTick(() => cluster.emit('setup', settings));
}

function announce(worker, event, ...args) {
  worker.emit(event, ...args);
  cluster.emit(event, worker, ...args);
}

function forget(worker) {
  delete cluster.workers[worker.id];
  if (Object.keys(cluster.workers).length > 0) return;
  const callbacks = onceEmpty;
  onceEmpty = [];
  for (const callback of callbacks) callback();
}

/** What the primary does on a worker's messages. */
function actionsFor(worker) {
  const reply = ({ seq }, fields, handle) => links.get(worker).send({ ...fields, ack: seq }, handle);
  return {
    online() {
      worker.state = 'online';
      announce(worker, 'online');
    },
    queryServer(message) {
      if (worker.exitedAfterDisconnect) return;
      const { handle, ...fields } = shares().join(links.get(worker), message, policy === SCHED_RR);
      reply(message, fields, handle);
    },
    listening({ addressType, address, port, fd }) {
      worker.state = 'listening';
      announce(worker, 'listening', { addressType, address, port, fd });
    },
    close({ key }) {
      shares().leave(links.get(worker), key);
    },
    exitedAfterDisconnect(message) {
      worker.exitedAfterDisconnect = true;
      reply(message);
    },
  };
}

/** @param {Record<string, string>} [env] */
function fork(env) {
  cluster.setupPrimary();
  const id = ++lastId;
  const { exec, args, cwd, execArgv, serialization, silent, stdio, uid, gid, windowsHide } = cluster.settings;
  const child = require('node/child_process').fork(exec, args, {
    ...{ cwd, serialization, silent, stdio, uid, gid, windowsHide },
    execArgv: [...execArgv],
    env: { ...process.env, ...env, NODE_UNIQUE_ID: `${id}` },
  });
  /** @type {any} */
  const worker = new Worker({ id, process: child });
  const link = new Link(child, actionsFor(worker));
  links.set(worker, link);
  worker.on('message', (message, handle) => cluster.emit('message', worker, message, handle));

  const ending =
    (event, state) =>
    (...details) => {
      // Until the channel has closed, the worker's last messages may be on their way.
      if (!worker.isConnected()) shares().leaveAll(link);
      if (!worker.isConnected() && worker.isDead()) forget(worker);
      worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
      worker.state = state;
      announce(worker, event, ...details);
    };
  child.once('disconnect', ending('disconnect', 'disconnected'));
  const exited = ending('exit', 'dead');
  child.once('exit', (code, signal) => {
    if (!child.connected) return exited(code, signal);
    // 'disconnect' comes first. The channel has closed too: one turn reads what is left in it, and the next its end.
    const { setImmediate } = require('node/timers');
    setImmediate(setImmediate, exited, code, signal);
  });
  process.nextTick(() => cluster.emit('fork', worker));
  cluster.workers[id] = worker;
  return worker;
}

/** @param {() => void} [callback] */
function disconnect(callback) {
  const workers = Object.values(cluster.workers);
  for (const worker of workers) if (worker.isConnected()) worker.disconnect();
  if (typeof callback !== 'function') return;
  if (workers.length === 0) process.nextTick(callback);
  else onceEmpty.push(callback);
}

Object.assign(
  Worker.prototype,
  /** @type {ThisType<any>} */ ({
    disconnect() {
      this.exitedAfterDisconnect = true;
      const link = links.get(this);
      link.send({ act: 'disconnect' });
      shares().leaveAll(link);
      forget(this);
      return this;
    },
    destroy(signal) {
      this.process.kill(signal || 'SIGTERM');
    },
  }),
);
