// Calls the enabled hooks, and queues their `destroy` events.

const context = require('internal/async_context');
const { nextTick } = require('bootstrap/tasks');
const { setAsyncHook, setPromiseHook } = internalBinding('tasks');
const { tasks } = require('node/async_hooks/tasks');

/** @typedef {{ hook: object, callbacks: Record<string, Function>, tracksPromises: boolean }} EnabledHook */

/** @type {EnabledHook[]} */
let enabled = [];
/** The enabled hooks that have not turned `trackPromises` off. */
let promiseHooks = [];
let hasDestroyHook = false;
let destroyed = [];
let observeContext;
const registry = new FinalizationRegistry(({ id, isPromise }) => destroy(id, undefined, isPromise));

/** @type {(isPromise: boolean, event: string, ...args: unknown[]) => void} */
function emitToHooks(isPromise, event, ...args) {
  try {
    for (const { hook, callbacks } of isPromise ? promiseHooks : enabled) {
      if (callbacks[event] !== undefined) primordials.apply(callbacks[event], hook, args);
    }
  } catch (error) {
    // A hook that happened to run at the end of the stack is not at fault.
    if (error instanceof RangeError && error.message === 'Maximum call stack size exceeded') throw error;
    // The hooks' records are now wrong, so no handler may keep the process going.
    setEnabled([]);
    require('internal/process/fatal_error').print(error instanceof Error ? error : new Error(String(error)));
    process.exit(1);
  }
}

/** @type {(holder: object, id: number, isPromise?: boolean) => void} Destroys `id` when `holder` is collected. */
function destroyWith(holder, id, isPromise = false) {
  if (hasDestroyHook) registry.register(holder, { id, isPromise }, holder);
}

/** @type {(holder: object) => unknown} Undoes `destroyWith`. */
const cancelDestroy = (holder) => registry.unregister(holder);

/** @type {(id: number, holder?: object, isPromise?: boolean) => void} */
function destroy(id, holder, isPromise = false) {
  if (holder !== undefined) cancelDestroy(holder);
  if (!hasDestroyHook || destroyed.push({ id, isPromise }) > 1) return;
  // The tick belongs to no resource, or there would be one more to destroy.
  const outer = context.enter(undefined);
  setAsyncHook(() => undefined);
  nextTick(emitDestroyed);
  setAsyncHook(observeContext);
  context.enter(outer);
}

function emitDestroyed() {
  const resources = destroyed;
  destroyed = [];
  for (const { id, isPromise } of resources) emitToHooks(isPromise, 'destroy', id);
}

/** @param {EnabledHook[]} list */
function setEnabled(list) {
  const observers = require('node/async_hooks/observers');
  const isOn = list.length > 0;
  enabled = list;
  promiseHooks = list.filter(({ tracksPromises }) => tracksPromises);
  hasDestroyHook = list.some(({ callbacks }) => callbacks.destroy !== undefined);
  observeContext = isOn ? observers.observeContext : undefined;
  const emit = isOn ? (event, ...args) => emitToHooks(false, event, ...args) : undefined;
  Object.assign(tasks, { emit, destroy, destroyWith });
  observers.setObserving(isOn);
  setAsyncHook(observeContext);
  setPromiseHook(promiseHooks.length > 0 ? observers.observePromise : undefined);
}

module.exports = {
  emitToHooks,
  destroy,
  destroyWith,
  cancelDestroy,
  setEnabled,
  getEnabled: () => enabled,
  tracksPromises: () => promiseHooks.length > 0,
};
