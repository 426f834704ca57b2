// Turns a fresh realm into a worker's, from the first message that its parent sends.

const { createCodedError } = require('internal/errors');
const { defineLazyProperty } = require('internal/lazy');
const { Sender, Receiver } = require('node/worker_threads/stdio');
const { receive, send } = require('web/messaging/port');
const binding = internalBinding('worker');

/** These would change the whole process, as would the setters of `internal/process/credentials`. */
const MAIN_THREAD_ONLY = ['abort', 'chdir', 'execve'];

const control = binding.takeParentPort();
const streams = [
  new Receiver(control, 0),
  ...[1, 2].map((fd) => new Sender(control, fd, (isWaiting) => hold(fd, isWaiting))),
];
/** The descriptors that wait for the parent, and so keep the worker alive. */
const waiting = new Set();

function hold(fd, isWaiting) {
  waiting[isWaiting ? 'add' : 'delete'](fd);
  binding.refPort(control, waiting.size > 0);
}

function refuse(name) {
  throw createCodedError('ERR_WORKER_UNSUPPORTED_OPERATION', name);
}

/**
 * What stands in a worker for a method of `process`.
 * @param {string} name
 */
const disabled = (name) => Object.assign(() => refuse(`process.${name}()`), { disabled: true });

function restrictProcess(env) {
  const hasChannel = (env ?? process.env).NODE_CHANNEL_FD !== undefined;
  for (const name of hasChannel ? ['channel', 'connected'] : [])
    Object.defineProperty(process, name, { get: () => refuse(`process.${name}`), configurable: true });
  for (const name of hasChannel ? [...MAIN_THREAD_ONLY, 'send', 'disconnect'] : MAIN_THREAD_ONLY)
    process[name] = disabled(name);
  process.umask = (mask) =>
    mask === undefined ? internalBinding('process').umask() : refuse('Setting process.umask()');
  // Signals go to the main thread.
  process.removeAllListeners('newListener');
}

function redirectStdio(hasStdin) {
  /** @type {any[]} */
  const [stdin, ...output] = streams;
  const openStdin = () => {
    const stream = stdin.open(() => hold(0, true)).on('end', () => hold(0, false));
    if (!hasStdin) stream.push(null);
    return stream;
  };
  require('internal/stdio').redirect(
    (fd) => (fd === 0 ? openStdin() : output[fd - 1].open()),
    (fd, text) => output[fd - 1].push(text),
  );
  if (hasStdin) process.stdin;
  process.on('exit', () => {
    for (const sender of output) sender.acknowledge(Number.POSITIVE_INFINITY);
  });
}

/**
 * Sends the parent the error that ends this worker.
 * @param {unknown} error
 */
function reportFailure(error) {
  send(control, { type: 'error', error: require('node/worker_threads/errors').flatten(error) });
}

/** @param {(entry: { source?: string, path?: string, url?: string, builtin?: string }) => void} start */
function whenReady(start) {
  let hasStarted = false;
  hold(-1, true);
  binding.watchPort(control, () => {
    const message = receive(control)?.data;
    if (message === undefined) {
      if (!hasStarted && binding.isDrained(control)) hold(-1, false);
      return false;
    }
    /** @type {any} */
    const stream = streams[message.fd];
    if (message.type === 'data') stream.accept(message.chunk);
    else if (message.type === 'taken') stream.acknowledge(message.length);
    else if (message.type === 'mail') require('node/worker_threads/mail').accept(message);
    if (hasStarted) return true;

    hasStarted = true;
    hold(-1, false);
    const { self, entry, env, argv, hasStdin } = message;
    Object.assign(require('node/worker_threads/self'), self, { isMainThread: false });
    defineLazyProperty(process, 'env', () => require('internal/process/env').forWorker(env));
    process.argv.push(entry.path ?? '[worker eval]', ...argv);
    restrictProcess(env);
    if (message.tracksDescriptors) require('node/worker_threads/descriptors');
    if (env?.NODE_OPTIONS) require('internal/process/apply_options');
    // The parent may be blocked on an internal thread, which therefore writes for itself.
    if (!self.isInternalThread) redirectStdio(hasStdin);
    send(control, { type: 'online' });
    start(entry);
    return true;
  });
}

module.exports = { whenReady, reportFailure, disabled };
