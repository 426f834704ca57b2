// Worker, as its parent sees it.

const active = require('internal/active_handles');
const EventEmitter = require('node/events');
const { validateArray, validateNumber, validateObject, validateString } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { environmentData, isMainThread } = require('node/worker_threads/self');
const { Sender, Receiver } = require('node/worker_threads/stdio');
const { MessageChannel } = require('web/messaging');
const { deliverNext, handleOf, receive, send } = require('web/messaging/port');
const binding = internalBinding('worker');

const DEFAULT_LIMITS = {
  maxYoungGenerationSizeMb: -1,
  maxOldGenerationSizeMb: -1,
  codeRangeSizeMb: -1,
  stackSizeMb: 4,
};

/** In place of a file name, an object with the id of a built-in under this key starts one of mote's own threads. */
const kBuiltinEntry = Symbol('builtinEntry');

/** What the worker is to run: `{ source }`, `{ path }`, `{ url }` or `{ builtin }`. */
function readEntry(filename, isEval) {
  if (filename?.[kBuiltinEntry] !== undefined) return { builtin: filename[kBuiltinEntry] };
  if (isEval) {
    if (typeof filename === 'string') return { source: filename };
    throw createCodedError(
      'ERR_INVALID_ARG_VALUE',
      'options.eval',
      isEval,
      "must be false when 'filename' is not a string",
    );
  }
  if (typeof filename?.href === 'string' && filename.protocol) {
    return filename.protocol === 'data:'
      ? { url: filename.href }
      : { path: require('node/url/file').fileURLToPath(filename) };
  }
  if (typeof filename !== 'string')
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'filename', ['string', 'URL'], filename);
  if (!/^\.{0,2}\//.test(filename)) throw createCodedError('ERR_WORKER_PATH', filename);
  return { path: internalBinding('modules').resolve('', filename) };
}

/** The worker's variables, or undefined if it shares ours. */
function readEnv(env = process.env) {
  if (env === Symbol.for('nodejs.worker_threads.SHARE_ENV')) return void require('internal/process/env').share();
  if (typeof env !== 'object') {
    throw createCodedError(
      'ERR_INVALID_ARG_TYPE',
      'options.env',
      ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'],
      env,
    );
  }
  return Object.fromEntries(Object.entries(env ?? process.env).map(([name, value]) => [name, `${value}`]));
}

/** These concern the whole process. */
const PROCESS_WIDE = /^--(?:title|version|help|abort[-_]on[-_]uncaught[-_]exception)(?:=|$)/;

function readExecArgv(execArgv) {
  if (!execArgv) return undefined;
  validateArray(execArgv, 'options.execArgv');
  const words = execArgv.map(String).filter((word) => word !== '--');
  const refused = words.filter((word) => PROCESS_WIDE.test(word));
  if (refused.length > 0) throw createCodedError('ERR_WORKER_INVALID_EXEC_ARGV', refused.join(', '));
  return words;
}

class Worker extends EventEmitter {
  #handle;
  #activeHandle;
  #control;
  #port;
  #threadId;
  #threadName;
  #limits;
  #stdin;
  #stdinStream = null;
  #output;
  /** @type {{ error: unknown } | undefined} */
  #failure;
  #isOnline = false;
  #isTerminating = false;

  /**
   * @param {any} filename
   * @param {any} [options]
   */
  constructor(filename, options = {}) {
    super();
    validateObject(options, 'options');
    const { argv = [], name = '', workerData, transferList, trackUnmanagedFds } = options;
    const execArgv = readExecArgv(options.execArgv);
    validateArray(argv, 'options.argv');
    validateString(name, 'options.name');
    const entry = readEntry(filename, options.eval);
    const env = readEnv(options.env);
    const asked = (limit) => (options.resourceLimits?.[limit] > 0 ? Number(options.resourceLimits[limit]) : undefined);
    this.#limits = Object.fromEntries(
      Object.entries(DEFAULT_LIMITS).map(([limit, usual]) => [limit, asked(limit) ?? usual]),
    );
    this.#threadName = name.trim();

    if (isMainThread) require('node/worker_threads/mail').openMainMailbox();
    const onExit = (code, isOutOfMemory) => this.#finish(code, isOutOfMemory);
    const heap = asked('maxOldGenerationSizeMb');
    this.#activeHandle = new active.ActiveHandle('Worker', this);
    active.observer?.attach(this.#activeHandle);
    [this.#handle, this.#control, this.#threadId] = binding.spawn(
      execArgv,
      execArgv || (env && options.env) ? (env ?? process.env) : undefined,
      heap,
      asked('stackSizeMb'),
      onExit,
    );

    const { port1, port2 } = new /** @type {any} */ (MessageChannel)();
    this.#port = port1;
    const self = {
      threadId: this.#threadId,
      threadName: this.#threadName,
      isInternalThread: entry.builtin !== undefined,
      parentPort: port2,
      workerData,
      resourceLimits: this.#limits,
      environmentData,
    };
    const setup = { self, entry, env, argv: argv.map(String), hasStdin: !!options.stdin };
    try {
      send(this.#control, { ...setup, tracksDescriptors: !!(trackUnmanagedFds ?? true) }, [
        port2,
        ...(transferList ?? []),
      ]);
    } catch (error) {
      // With nothing to read, the thread ends by itself.
      binding.closePort(this.#control);
      port1.close();
      this.#port = undefined;
      throw error;
    }

    this.#activeHandle.setReferenced(true);
    binding.nameThread(this.#control, this.#threadId);
    binding.watchPort(this.#control, () => this.#takeControlMessage());
    port1.on('message', (message) => this.emit('message', message));
    port1.on('messageerror', (error) => this.emit('messageerror', error));
    port1.unref();
    this.on('newListener', (type) => type === 'message' && this.listenerCount(type) === 0 && port1.ref());
    this.on('removeListener', (type) => type === 'message' && this.listenerCount(type) === 0 && port1.unref());

    this.#output = [undefined, new Receiver(this.#control, 1), new Receiver(this.#control, 2)];
    if (options.stdout) this.#output[1].open();
    if (options.stderr) this.#output[2].open();
    if (options.stdin) {
      this.#stdin = new Sender(this.#control, 0, () => {});
      this.#stdinStream = this.#stdin.open();
    }
    if (self.isInternalThread) return;
    process.nextTick(() => process.emit('worker', this));
    require('bootstrap/loader')
      .ifLoaded('node/diagnostics_channel')
      ?.channel('worker_threads')
      .publish({ worker: this });
  }

  #takeControlMessage() {
    const message = receive(this.#control)?.data;
    if (message?.type === 'data') this.#output[message.fd].accept(message.chunk);
    else if (message?.type === 'taken') this.#stdin.acknowledge(message.length);
    else if (message?.type === 'error')
      this.#failure = { error: require('node/worker_threads/errors').rebuild(message.error) };
    else if (message?.type === 'online') {
      this.#isOnline = true;
      this.emit('online');
    }
    return message !== undefined;
  }

  #finish(code, isOutOfMemory) {
    this.#activeHandle.close();
    if (this.#port === undefined) return;
    while (this.#takeControlMessage());
    while (deliverNext(this.#port, handleOf(this.#port)));
    binding.closePort(this.#control);
    this.#port.close();
    this.#handle = undefined;
    for (const receiver of this.#output) receiver?.accept(null);
    if (isOutOfMemory) this.#failure = { error: createCodedError('ERR_WORKER_OUT_OF_MEMORY') };
    try {
      if (this.#failure !== undefined) this.emit('error', this.#failure.error);
    } finally {
      this.emit('exit', this.#isTerminating && !this.#isOnline ? 0 : code);
      this.removeAllListeners();
    }
  }

  /** A stream that is asked for late still goes on to our own. */
  #stream(fd, name) {
    const receiver = this.#output[fd];
    if (receiver.stream === undefined) {
      receiver.open().on('data', (chunk) => process[name].write(chunk));
      if (this.#handle === undefined) receiver.accept(null);
    }
    return receiver.stream;
  }

  get stdin() {
    return this.#stdinStream;
  }

  get stdout() {
    return this.#stream(1, 'stdout');
  }

  get stderr() {
    return this.#stream(2, 'stderr');
  }

  get threadId() {
    return this.#handle === undefined ? -1 : this.#threadId;
  }

  get threadName() {
    return this.#handle === undefined ? null : this.#threadName;
  }

  get resourceLimits() {
    return this.#handle === undefined ? {} : { ...this.#limits };
  }

  get performance() {
    const timing = () => (this.#isOnline && this.#handle !== undefined ? binding.timingOf(this.#handle) : undefined);
    return {
      eventLoopUtilization: (first, second) =>
        require('node/perf_hooks/utilization').utilization(timing(), first, second),
    };
  }

  /** The worker answers even while it is busy. */
  async #probe() {
    const answer = this.#handle && (await new Promise((resolve) => binding.probe(this.#handle, resolve)));
    if (!answer) throw createCodedError('ERR_WORKER_NOT_RUNNING');
    return answer;
  }

  /** @param {{ user: number, system: number }} [since] */
  cpuUsage(since) {
    if (since) {
      validateObject(since, 'prev');
      for (const field of ['user', 'system']) validateNumber(since[field], `prev.${field}`, 0);
    }
    const { user: userBefore = 0, system: systemBefore = 0 } = since || {};
    return this.#probe().then(([user, system]) => ({ user: user - userBefore, system: system - systemBefore }));
  }

  async getHeapStatistics() {
    const [, , heapUsed, external, limit, ...counts] = await this.#probe();
    return require('node/v8/heap').describeHeap(heapUsed, external, limit, counts);
  }

  /** @param {[value: unknown, transfer?: unknown]} args */
  postMessage(...args) {
    if (this.#handle !== undefined) this.#port.postMessage(...args);
  }

  /** @returns {Promise<number | undefined>} the exit code */
  terminate() {
    if (this.#handle === undefined) return Promise.resolve(undefined);
    this.#isTerminating = true;
    this.ref();
    binding.terminate(this.#handle);
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }

  ref() {
    if (this.#handle === undefined) return;
    binding.refWorker(this.#handle, true);
    this.#activeHandle.setReferenced(true);
    if (this.listenerCount('message') > 0) this.#port.ref();
  }

  unref() {
    if (this.#handle === undefined) return;
    binding.refWorker(this.#handle, false);
    this.#activeHandle.setReferenced(false);
    this.#port.unref();
  }
}

for (const name of ['getHeapSnapshot', 'startCpuProfile', 'startHeapProfile']) {
  Worker.prototype[name] = () => Promise.reject(createCodedError('ERR_NOT_SUPPORTED', `worker.${name}()`));
}

module.exports = { Worker, kBuiltinEntry };
