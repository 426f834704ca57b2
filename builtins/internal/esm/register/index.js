// module.register: asynchronous hooks. They run on a thread of their own, so that `require` and `import.meta.resolve`
// can block until they answer.

const { createCodedError } = require('internal/errors');
const { runOnAsyncHooks } = require('internal/esm/hooks');
const { ifLoaded } = require('bootstrap/loader');

/**
 * The way to the registered hooks. On their own thread nothing can wait for them.
 * @typedef {object} Link
 * @property {(step: string, ...args: unknown[]) => Promise<any>} ask
 * @property {(step: string, args: unknown[], transfer?: unknown[]) => any} [askNow]
 */

/** @type {Link | undefined} */
let link;

/** @returns {Link} */
function startThread() {
  const { Worker, kBuiltinEntry } = require('node/worker_threads/worker');
  const { MessageChannel, receiveMessageOnPort } = /** @type {any} */ (require('node/worker_threads'));
  const { rebuild } = require('node/worker_threads/errors');
  const { port1: port, port2 } = new MessageChannel();
  /** Counts the thread's messages. */
  const bell = new Int32Array(new SharedArrayBuffer(4));
  const entry = { [kBuiltinEntry]: 'internal/esm/register/thread' };
  new Worker(entry, { workerData: { port: port2, bell }, transferList: [port2] }).unref();

  const waiting = new Map();
  let lastId = 0;

  function take({ id, result, error, isStuck, exitCode }) {
    if (exitCode !== undefined) return process.exit(exitCode);
    if (id === undefined) return require('internal/process/uncaught').handle(rebuild(error));
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (waiting.size === 0) port.unref();
    // An import then stays pending, as it would if the hook ran here.
    if (isStuck) return;
    if (error === undefined) resolve(result);
    else reject(rebuild(error));
  }

  function send(step, args, transfer, resolve, reject) {
    port.postMessage({ id: ++lastId, step, args }, transfer);
    waiting.set(lastId, { resolve, reject });
    port.ref();
  }

  function askNow(step, args, transfer = []) {
    /** @type {{ result?: unknown, error?: unknown } | undefined} */
    let outcome;
    const succeed = (result) => (outcome = { result });
    send(step, args, transfer, succeed, (error) => (outcome = { error }));
    const id = lastId;
    while (waiting.has(id)) {
      const rung = Atomics.load(bell, 0);
      const received = receiveMessageOnPort(port);
      if (received === undefined) Atomics.wait(bell, 0, rung);
      else take(received.message);
    }
    if (outcome === undefined) throw createCodedError('ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED');
    if ('error' in outcome) throw outcome.error;
    return outcome.result;
  }

  port.on('message', take).unref();
  return { askNow, ask: (step, ...args) => new Promise((resolve, reject) => send(step, args, [], resolve, reject)) };
}

/**
 * @param {any} specifier
 * @param {any} [parentURL] may be left out, or given among the options
 * @param {{ parentURL?: any, data?: unknown, transferList?: unknown[] }} [options]
 */
function register(specifier, parentURL = undefined, options = undefined) {
  if (typeof parentURL === 'object' && parentURL !== null && typeof parentURL.href !== 'string') {
    [options, parentURL] = [parentURL, parentURL.parentURL];
  }
  const args = [`${specifier}`, `${parentURL ?? 'data:'}`, options?.data];
  const ownThread = ifLoaded('internal/esm/register/thread');
  if (ownThread !== undefined) return void ownThread.registerSoon(...args);
  link ??= startThread();
  link.askNow('register', args, options?.transferList);
  runOnAsyncHooks(link);
  require('internal/options').startsLate = true;
}

module.exports = { register };
