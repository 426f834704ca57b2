// The ChildProcess class.

const active = require('internal/active_handles');
const { validateArray, validateObject, validateOneOf, validateString } = require('internal/validators');
const { activeChannels } = require('internal/active_channels');
const { createCodedError, createSystemError } = require('internal/errors');
const EventEmitter = require('node/events/emitter');
const shared = require('node/child_process/command');
const binding = internalBinding('child');

/** The child's id while it runs. */
const kRunning = Symbol('running');
/** How many of the exit, the output pipes and the channel have still to end before 'close'. */
const kOpen = Symbol('open');
/** The child's entry in the set of active handles. */
const kHandle = Symbol('handle');
/** Marks a pipe that another child reads, so that this process leaves its data alone. */
const lent = new WeakSet();

const ESRCH = -3;
// These say something about the program or the machine's state, and are emitted; the rest are thrown.
const RUNTIME_FAILURES = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];

/** @this {any} */
function ChildProcess() {
  EventEmitter.call(this);
  Object.assign(this, {
    connected: false,
    signalCode: null,
    exitCode: null,
    killed: false,
    timedOut: false,
    spawnfile: null,
  });
  Object.defineProperties(this, {
    [kRunning]: { writable: true },
    [kOpen]: { value: 1, writable: true },
    [kHandle]: { writable: true },
  });
  activeChannels.child_process?.publish({ process: this });
}
Object.setPrototypeOf(ChildProcess, EventEmitter);
Object.setPrototypeOf(ChildProcess.prototype, EventEmitter.prototype);

function setReferenced(child, on) {
  if (!child[kRunning]) return;
  child[kHandle].setReferenced(on);
  binding.setReferenced(child[kRunning], on);
}

function partEnded(child) {
  if (--child[kOpen] === 0) child.emit('close', child.exitCode, child.signalCode);
}

function ended(child, status, signal, error) {
  child[kRunning] = undefined;
  child[kHandle]?.close();
  child[kHandle] = undefined;
  if (signal) child.signalCode = shared.signalName(signal);
  else child.exitCode = status;
  child.stdin?.destroy();
  if (error) child.emit('error', error);
  else child.emit('exit', child.exitCode, child.signalCode);
  // Output that nobody reads would hold 'close' back for ever.
  process.nextTick(() => {
    for (const stream of child.stdio ?? []) if (stream?.readable && !lent.has(stream)) stream.resume();
  });
  partEnded(child);
}

/** Programs expect to have a child's output by 'exit', but the news of the exit can overtake it. */
function afterOutput(child, then) {
  const isReading = (stream) => stream?._handle?.reading;
  const goals = child.stdio
    .filter(isReading)
    .map((pipe) => [pipe, pipe.bytesRead + binding.unreadBytes(pipe._handle.fd)]);
  const proceed = () => {
    if (goals.some(([pipe, goal]) => isReading(pipe) && pipe.bytesRead < goal))
      require('node/timers').setImmediate(proceed);
    else then();
  };
  proceed();
}

function connectPipes(child, stdio, fds, serialization) {
  child.stdio = fds.map((fd, i) => {
    if (fd < 0) return null;
    if (i > 0) child[kOpen]++;
    if (stdio[i] === 'ipc') {
      require('internal/ipc/channel')(child, fd, serialization, i > 0 ? () => partEnded(child) : undefined);
      return null;
    }
    const socket = new (require('node/net').Socket)({ fd, readable: i > 0, writable: true });
    return i > 0 ? socket.on('close', () => partEnded(child)) : socket;
  });
  [child.stdin, child.stdout, child.stderr] = child.stdio;
}

function lend(stream, index) {
  if (index !== 0 || typeof stream?._handle?.readStop !== 'function') return;
  lent.add(stream);
  stream.pause();
  stream._handle.readStop();
  stream._readableState.reading = false;
}

/**
 * @this {any}
 * @param {any} options
 */
ChildProcess.prototype.spawn = function spawn(options) {
  validateObject(options, 'options');
  const command = { __proto__: null, ...options };
  const { file, args, envPairs, serialization } = command;
  const stdio = shared.listStdio(command.stdio || 'pipe');
  const sources = stdio.map(shared.toSource);
  if (sources.includes(undefined))
    throw createCodedError('ERR_INVALID_SYNC_FORK_INPUT', stdio[sources.indexOf(undefined)]);
  const channel = stdio.indexOf('ipc');
  if (channel !== stdio.lastIndexOf('ipc')) throw createCodedError('ERR_IPC_ONE_PIPE');
  validateOneOf(serialization, 'options.serialization', [undefined, 'json', 'advanced']);
  if (envPairs !== undefined) validateArray(envPairs, 'options.envPairs');
  if (channel >= 0) {
    const mode = `NODE_CHANNEL_SERIALIZATION_MODE=${serialization ?? 'json'}`;
    command.envPairs = [...(envPairs ?? []), `NODE_CHANNEL_FD=${channel}`, mode];
  }
  validateString(file, 'options.file');
  if (args !== undefined) validateArray(args, 'options.args');
  this.spawnfile = file;
  this.spawnargs = args ?? [];

  const onExit = (status, signal) => afterOutput(this, () => ended(this, status, signal));
  activeChannels['tracing:child_process.spawn:start']?.publish({ process: this, options });
  const nativeCommand = shared.toNative(command, sources);
  const handle = new active.ActiveHandle('ProcessWrap', this);
  active.observer?.attach(handle);
  const [pid, fds] = binding.spawn(nativeCommand, onExit);
  if (pid < 0) {
    handle.close();
    const error = shared.spawnError(pid, 'spawn', file, this.spawnargs);
    activeChannels['tracing:child_process.spawn:error']?.publish({ process: this, error });
    if (!RUNTIME_FAILURES.includes(/** @type {any} */ (error).code)) {
      for (const fd of fds) if (fd >= 0) internalBinding('fs').close(fd);
      throw createSystemError(pid, 'spawn', { brief: true });
    }
    process.nextTick(ended, this, pid, 0, error);
  } else {
    this[kRunning] = pid;
    this[kHandle] = handle;
    handle.setReferenced(true);
    process.nextTick(() => this.emit('spawn'));
    stdio.forEach(lend);
    activeChannels['tracing:child_process.spawn:end']?.publish({ process: this });
  }
  this.pid = pid > 0 ? pid : undefined;
  if (fds.length > 0) connectPipes(this, stdio, fds, serialization);
  return Math.min(pid, 0);
};

/**
 * @this {any}
 * @param {string | number} [signal]
 */
ChildProcess.prototype.kill = function kill(signal = 'SIGTERM') {
  const number = signal === 0 ? 0 : shared.signalNumber(signal);
  const status = this[kRunning] ? binding.kill(this[kRunning], number) : ESRCH;
  if (status === 0) this.killed = true;
  else if (status !== ESRCH) this.emit('error', createSystemError(status, 'kill', { brief: true }));
  return status === 0;
};

Object.assign(ChildProcess.prototype, {
  ref() {
    setReferenced(this, true);
  },

  unref() {
    setReferenced(this, false);
  },

  /** @this {any} */
  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  },
});

module.exports = { ChildProcess };
