// Turns what the engine, the loop and the handles report into the events of async hooks.

const active = require('internal/active_handles');
const { createAsyncId, current, find, without } = require('internal/async_context');
const { tasks, getRunningTask, withTask } = require('node/async_hooks/tasks');
const { getCallbackType, getHandleType, UNREFERENCED_TYPES } = require('node/async_hooks/types');
const { emitToHooks, cancelDestroy, destroy, destroyWith, tracksPromises } = require('node/async_hooks/emit');

/** @typedef {import('node/async_hooks/tasks').Task & { runsOnce?: boolean }} Task */

// The engine's JSPromiseHookType. `BEFORE` and `AFTER` surround the call of a thenable.
const [INIT, BEFORE, AFTER] = [0, 1, 2];

/** @type {WeakMap<object, number>} */
const promiseIds = new WeakMap();
/** @type {WeakMap<object, Task>} */
const handleTasks = new WeakMap();
/** @type {Task | undefined} The task whose callback the loop or a job is running. */
let runningTask;
/** @type {Task | undefined} The task of the next callback that is passed to a binding. */
let nextNativeTask;
/** @type {{ parent: object, task: Task } | undefined} The promise that `then` has created for its next reaction. */
let derived;

const emit = (event, task, ...args) => emitToHooks(task.type === 'PROMISE', event, task.id, ...args);

/** @returns {Task} */
function createTask(type, resource, runsOnce, trigger = getRunningTask().id) {
  const task = { id: createAsyncId(), trigger, type, resource, runsOnce };
  emit('init', task, type, trigger, resource);
  return task;
}

function destroyTask(task) {
  if (task === undefined || task.isDestroyed) return;
  task.isDestroyed = true;
  destroy(task.id, task, task.type === 'PROMISE');
}

/** @returns {Task} one that is destroyed after its callback or, at the latest, when nothing can call that any more */
function createCallbackTask(type, resource, runsOnce, trigger) {
  const task = createTask(type, resource, runsOnce, trigger);
  destroyWith(task, task.id, type === 'PROMISE');
  return task;
}

function createReactionTask(promise) {
  const { parent, task } = derived ?? {};
  derived = undefined;
  // An `await` derives no promise.
  return parent === promise ? task : createCallbackTask('PROMISE', {}, true, promiseIds.get(promise));
}

function createNativeTask(functionName) {
  const task = nextNativeTask;
  nextNativeTask = undefined;
  if (task !== undefined) return task;
  const type = getCallbackType(functionName);
  if (type === 'NONE') return undefined;
  const resource = UNREFERENCED_TYPES.includes(type) ? { hasRef: () => false } : {};
  return createCallbackTask(type, resource, functionName !== undefined);
}

/** `type` is `null` for a promise reaction, and `undefined` for a microtask or a callback of a binding. */
function capture(type, resource) {
  let task;
  if (type === null) task = tracksPromises() ? createReactionTask(resource) : undefined;
  else if (type !== undefined) task = createCallbackTask(type, resource ?? {}, /^(TickObject|Immediate)$/.test(type));
  else if (typeof resource === 'function') task = createCallbackTask('Microtask', {}, true);
  else task = createNativeTask(resource);
  return task === undefined ? without(current(), tasks) : withTask(task, current());
}

function switchTask(task) {
  const previous = runningTask;
  if (previous !== undefined) {
    if (previous.runsOnce && previous.type === 'PROMISE') emit('promiseResolve', previous);
    emit('after', previous);
    if (previous.runsOnce) destroyTask(previous);
  }
  nextNativeTask = undefined;
  runningTask = task?.isDestroyed ? undefined : task;
  tasks.entered = runningTask === undefined ? null : withTask(runningTask);
  if (runningTask !== undefined) emit('before', runningTask);
}

/** The engine passes no arguments when a callback starts or ends. */
function observeContext(...args) {
  return args.length === 0 ? switchTask(find(current(), tasks)?.value) : capture(args[0], args[1]);
}

/** @type {(event: number, promise: object, parent?: object) => void} */
function observePromise(event, promise, parent) {
  if (event === INIT) {
    const task = createTask('PROMISE', promise, false, promiseIds.get(parent));
    promiseIds.set(promise, task.id);
    destroyWith(promise, task.id, true);
    if (parent !== undefined) derived = { parent, task };
    return;
  }
  const id = promiseIds.get(promise);
  if (id === undefined) return;
  const task = { id, trigger: getRunningTask().id, type: 'PROMISE', resource: promise };
  if (event === BEFORE) switchTask(task);
  else if (event !== AFTER) emit('promiseResolve', task);
}

function getHandleTask(handle) {
  if (!handleTasks.has(handle))
    handleTasks.set(handle, { id: handle.asyncId ?? createAsyncId(), trigger: getRunningTask().id, resource: handle });
  return handleTasks.get(handle);
}

/** @type {import('internal/active_handles').HandleObserver} */
const handleObserver = {
  open(handle) {
    const task = getHandleTask(handle);
    if (task.type !== undefined || (task.type = getHandleType(handle)) === undefined) return;
    handle.hasRef ??= () => active.has(handle);
    emit('init', task, task.type, task.trigger, handle);
    destroyWith(task, task.id);
  },

  attach(handle) {
    this.open(handle);
    nextNativeTask = getHandleTask(handle);
  },

  run(handle, callback) {
    const task = getHandleTask(handle);
    const outer = tasks.entered;
    tasks.entered = withTask(task);
    try {
      emit('before', task);
      callback();
    } finally {
      emit('after', task);
      tasks.entered = outer;
    }
  },

  close(handle, hasCallback) {
    const task = handleTasks.get(handle);
    if (task?.type === undefined) return;
    if (!hasCallback) return destroyTask(task);
    // A copy, because `task` itself may be running now.
    nextNativeTask = { ...task, runsOnce: true };
    cancelDestroy(task);
  },
};

/** @param {boolean} isOn whether any hook is enabled */
function setObserving(isOn) {
  if (isOn === (active.observer !== undefined)) return;
  active.observer = isOn ? handleObserver : undefined;
  const onTimerEnd = isOn ? (context) => destroyTask(find(context, tasks)?.value) : undefined;
  require('node/timers/timeout').setEndListener(onTimerEnd);
  require('node/timers/immediate').setEndListener(onTimerEnd);
  // A hook that is enabled in a callback hears of its end.
  runningTask = isOn && getRunningTask().type !== undefined ? getRunningTask() : undefined;
  nextNativeTask = derived = undefined;
}

module.exports = { observeContext, observePromise, setObserving };
