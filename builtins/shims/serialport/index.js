// The addon of the package @serialport/bindings-cpp. Its JavaScript reads and writes the descriptor through `fs`.

const fs = require('node/fs');
const { binding, PORT_FLAGS } = require('internal/hardware');
const { describeErrno } = require('shims/support');
const { Poller } = require('shims/serialport/poller');
const { trackDescriptor } = internalBinding('worker');

/** @typedef {(error: Error | null, result?: unknown) => void} Callback */

/** Runs a call of the `hardware` binding, or of `fs`, on the blocking pool. */
const runOnPool = (call, ...args) =>
  new Promise((resolve, reject) => call(...args, (error, result) => (error ? reject(error) : resolve(result))));

/** Turns an async function into the addon's form. A system error's message is its description, then `getSuffix(...)`. */
const createMethod =
  (run, getSuffix) =>
  (...args) => {
    const callback = /** @type {Callback} */ (args.pop());
    const convertError = (error) =>
      error.errno ? new Error(`Error: ${describeErrno(error.errno)}${getSuffix(error, ...args)}`) : error;
    run(...args).then(
      (result) => process.nextTick(callback, null, result),
      (error) => process.nextTick(callback, convertError(error)),
    );
  };

/** The addon takes any prefix of a name, in either case, and means "none" by anything else. */
function parseParity(parity) {
  const prefix = `${parity}`.toLowerCase();
  return ['none', 'even', 'mark', 'odd', 'space'].find((name) => name.startsWith(prefix)) ?? 'none';
}

async function open(path, options) {
  if (typeof path !== 'string') throw new TypeError('First argument must be a string');
  const stopBits = Number(options.stopBits);
  // Linux has no 1.5 stop bits, which is the addon's setting 2.
  if (stopBits > 1.4 && stopBits < 1.6) throw new Error('Invalid stop bits setting 2');
  let flags = 0;
  for (const name of ['rtscts', 'xon', 'xoff', 'xany', 'hupcl']) flags |= options[name] ? PORT_FLAGS[name] : 0;
  const format = [options.baudRate >>> 0, options.dataBits & 255, parseParity(options.parity), stopBits === 2 ? 2 : 1];

  const fd = await runOnPool(binding.openPort, path, Boolean(options.lock)).catch((error) => {
    if (error.syscall !== 'flock') throw error;
    const description = error.code === 'EBUSY' ? 'Resource temporarily unavailable' : describeErrno(error.errno);
    throw new Error(`Error ${description} Cannot lock port`);
  });
  // A worker that ends then closes the port, which releases its lock.
  trackDescriptor(fd, true);
  try {
    await runOnPool(binding.configurePort, fd, ...format, flags, [options.vmin & 255, options.vtime & 255]);
    await flush(fd);
  } catch (error) {
    await close(fd);
    throw error;
  }
  return fd;
}

/** On the pool, as the kernel waits for unsent output. */
function close(fd) {
  const isClosed = runOnPool(fs.close, fd);
  // `fs.close` does this only in a worker with `trackUnmanagedFds`.
  trackDescriptor(fd, false);
  return isClosed;
}

const flush = (fd) => runOnPool(binding.discard, fd, true, true);
const drain = (fd) => runOnPool(binding.drain, fd);
const getBaudRate = async (fd) => ({ baudRate: await runOnPool(binding.getBaudRate, fd) });

const update = async (fd, { baudRate }) => runOnPool(binding.setBaudRate, fd, baudRate >>> 0);

/** Most drivers have no such flag, which is no error. */
const accessLowLatency = (fd, newState) => runOnPool(binding.accessLowLatency, fd, newState).catch(() => false);

// `set` and `get` start both of their calls at once, since `fd` may be closed by the time that one has ended.
async function set(fd, { dtr, rts, brk, lowLatency }) {
  const signalsAreSet = runOnPool(binding.setSignals, fd, Boolean(dtr), Boolean(rts), Boolean(brk));
  await Promise.all([signalsAreSet, accessLowLatency(fd, Boolean(lowLatency))]);
}

async function get(fd) {
  const [[cts, dsr, dcd], lowLatency] = await Promise.all([runOnPool(binding.getSignals, fd), accessLowLatency(fd)]);
  return { cts, dsr, dcd, lowLatency };
}

/** @param {{ directory: string }} owner */
function createBinding({ directory }) {
  require('shims/serialport/list').extendList(directory);
  const getRateSuffix = (_error, _port, { baudRate }) => ` setting custom baud rate of ${baudRate}`;
  return {
    open: createMethod(open, (error, path, options) =>
      error.syscall === 'open' ? `, cannot open ${path}` : getRateSuffix(error, path, options),
    ),
    close: createMethod(close, (_error, fd) => `, unable to close fd ${fd}`),
    update: createMethod(update, getRateSuffix),
    set: createMethod(set, () => ', cannot set'),
    get: createMethod(get, () => ', cannot get'),
    getBaudRate: createMethod(getBaudRate, () => ', cannot get baud rate'),
    flush: createMethod(flush, () => ', cannot flush'),
    drain: createMethod(drain, () => ', cannot drain'),
    Poller,
  };
}

module.exports = { createBinding };
