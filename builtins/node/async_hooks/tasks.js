// The ids of callbacks. Loading this file starts to assign them; before that, deferring a callback costs nothing extra.
//
// A task describes one deferred callback, and travels in its async context under the key `tasks`.

const { createAsyncId, find, without } = require('internal/async_context');
const { setTaskTracker } = internalBinding('tasks');

/** @typedef {{ id: number, trigger: number, type?: string, resource?: object, isDestroyed?: boolean }} Task */

/** @type {Task} Stands for the time between callbacks, and for promise reactions while no hook tracks them. */
const NO_TASK = { id: 0, trigger: 0, resource: {} };

const tasks = {
  /** @type {any} The context in which the running callback started, or `null` if none runs. */
  entered: undefined,
  /** A timer and its task form a cycle, so tasks refer to their resources only once the program can ask for them. */
  keepsResources: false,
  /** @type {((event: string, ...args: unknown[]) => void) | undefined} set while a hook is enabled */
  emit: undefined,
  /** @type {((holder: object, id: number) => void) | undefined} */
  destroyWith: undefined,
  /** @type {((id: number, holder?: object) => void) | undefined} */
  destroy: undefined,
};

/**
 * @param {Task} task
 * @param {any} [context]
 * @returns {object} a copy of `context` that has `task`
 */
const withTask = (task, context) => ({
  key: tasks,
  value: task,
  next: context === undefined ? undefined : context.key === tasks ? context.next : without(context, tasks),
});

/** @returns {Task} */
function getRunningTask() {
  const { entered } = tasks;
  if (entered === null) return NO_TASK;
  if (entered?.key === tasks) return entered.value;
  // A callback that was deferred before this file was loaded gets its id now, and has no known trigger.
  tasks.entered = withTask(find(entered, tasks)?.value ?? { id: createAsyncId(), trigger: 0 });
  return tasks.entered.value;
}

/** Repeats the usual cases of `getRunningTask` and `withTask` inline, since every tick and timer comes here. */
function capture(type, resource, context) {
  const { entered } = tasks;
  const value = {
    id: createAsyncId(),
    trigger: (entered?.key === tasks ? entered.value : getRunningTask()).id,
    type,
    resource: tasks.keepsResources && type !== undefined ? resource : undefined,
  };
  return context?.key === tasks ? { key: tasks, value, next: context.next } : withTask(value, context);
}

if (require('bootstrap').isInMainScript()) tasks.entered = withTask({ ...NO_TASK, id: 1 });
setTaskTracker(capture, tasks);

module.exports = { tasks, getRunningTask, withTask };
