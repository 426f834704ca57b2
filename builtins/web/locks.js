// The Web Locks API: `navigator.locks` and `worker_threads.locks`. The queues are native, as all threads share them.

const { activeChannels } = require('internal/active_channels');
const { createCodedError, createNativeError } = require('internal/errors');
const { onAbort } = require('internal/on_abort');
const { validateAbortSignal, validateFunction } = require('internal/validators');
const { DOMException } = require('web/dom_exception');
const { defineInterface, isObjectOrFunction, throwInvalidThis } = require('web/idl');
const binding = internalBinding('worker');

/** @typedef {InstanceType<typeof import('web/abort').AbortSignal>} AbortSignal */
/** @typedef {{ mode?: string, ifAvailable?: boolean, steal?: boolean, signal?: AbortSignal }} LockOptions */

const kConstruct = Symbol('construct');

/**
 * This thread's held and pending requests, by id.
 * @type {Map<number, { name: string, mode: string, isHeld: boolean, onGrant?: () => void, reject: Function }>}
 */
const requests = new Map();

function handleEvent(id, isGranted) {
  const request = requests.get(id);
  if (request === undefined) return;
  if (isGranted) {
    request.isHeld = true;
    request.onGrant?.();
  } else {
    requests.delete(id);
    request.reject(new DOMException('The operation was aborted', 'AbortError'));
  }
}
binding.watchLockEvents(handleEvent);

/** The watcher does not keep the loop alive, so the events that this thread causes are handled at once. */
function drainEvents() {
  for (let event; (event = binding.takeLockEvent());) handleEvent(event[0], event[1]);
}

function readOptions(name, options) {
  if (options != null && !isObjectOrFunction(options)) {
    throw createNativeError('ERR_INVALID_ARG_TYPE', 'Value cannot be converted to a dictionary');
  }
  const { ifAvailable, mode: givenMode = 'exclusive', signal, steal } = options ?? {};
  const mode = `${givenMode}`;
  if (mode !== 'exclusive' && mode !== 'shared') {
    throw createNativeError('ERR_INVALID_ARG_VALUE', `mode '${mode}' is not a valid enum value of type LockMode.`);
  }
  validateAbortSignal(signal, 'options.signal');
  signal?.throwIfAborted();
  const conflict =
    (name[0] === '-' && 'Lock name may not start with hyphen') ||
    (steal && ifAvailable && 'ifAvailable and steal are mutually exclusive') ||
    (steal && mode === 'shared' && 'mode: "shared" and steal are mutually exclusive') ||
    (signal && (steal || ifAvailable) && 'signal cannot be used with steal or ifAvailable');
  if (conflict) throw new DOMException(conflict, 'NotSupportedError');
  return { ifAvailable: !!ifAvailable, mode, signal, steal: !!steal };
}

class Lock {
  #name;
  #mode;

  constructor(key = undefined, name = '', mode = '') {
    if (key !== kConstruct) throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
    this.#name = name;
    this.#mode = mode;
  }

  get name() {
    return this.#name;
  }

  get mode() {
    return this.#mode;
  }
}
defineInterface(Lock);

class LockManager {
  constructor() {
    throw createCodedError('ERR_ILLEGAL_CONSTRUCTOR');
  }

  /**
   * @param {string} name
   * @param {LockOptions | Function} [options]
   * @param {Function} [callback] holds the lock until its result settles
   * @returns {Promise<unknown>} the result of `callback`
   */
  async request(name, options, callback = undefined) {
    if (callback === undefined) [options, callback] = [undefined, /** @type {Function} */ (options)];
    name = `${name}`;
    validateFunction(callback, 'callback');
    const { ifAvailable, mode, signal, steal } = readOptions(name, options);
    activeChannels['locks.request.start']?.publish({ name, mode });

    // JSON escapes lone surrogates, which the conversion to UTF-8 would make equal.
    const key = JSON.stringify(name);
    const id = binding.requestLock(key, mode === 'shared', ifAvailable, steal);
    const { promise, resolve, reject } = Promise.withResolvers();
    const request = { name, mode, isHeld: false, onGrant: undefined, reject };
    if (id !== undefined) requests.set(id, request);
    drainEvents();

    async function runCallback() {
      if (id !== undefined && (signal || !request.isHeld)) {
        const removeListener = signal && onAbort(signal, () => reject(signal.reason));
        const grant = Promise.withResolvers();
        request.onGrant = grant.resolve;
        await (request.isHeld || grant.promise);
        removeListener?.();
        signal?.throwIfAborted();
      }
      activeChannels[id === undefined ? 'locks.request.miss' : 'locks.request.grant']?.publish({ name, mode });
      return await callback(id === undefined ? null : new Lock(kConstruct, name, mode));
    }
    runCallback().then(resolve, reject);

    let error;
    try {
      return await promise;
    } catch (thrown) {
      error = thrown;
      throw thrown;
    } finally {
      if (requests.delete(id)) binding.releaseLock(key, id);
      drainEvents();
      activeChannels['locks.request.end']?.publish({ name, mode, ifAvailable, steal, error });
    }
  }

  /** As in Node, lists only the requests of the calling thread. */
  async query() {
    if (this !== locks) throwInvalidThis('LockManager');
    drainEvents();
    const clientId = `node-${process.pid}-${require('node/worker_threads/self').threadId}`;
    const snapshot = { held: [], pending: [] };
    for (const { name, mode, isHeld } of requests.values()) {
      snapshot[isHeld ? 'held' : 'pending'].push({ name, mode, clientId });
    }
    return snapshot;
  }
}
defineInterface(LockManager);

/** @type {LockManager} */
const locks = Object.create(LockManager.prototype);

module.exports = { locks };
