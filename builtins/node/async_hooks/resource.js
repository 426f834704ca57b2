// AsyncResource.

const { validateFunction, validateString } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const context = require('internal/async_context');
const { tasks, getRunningTask, withTask } = require('node/async_hooks/tasks');

class AsyncResource {
  /** @type {import('node/async_hooks/tasks').Task} */
  #task;
  #context = context.current();

  /**
   * @param {string} type
   * @param {number | { triggerAsyncId?: number, requireManualDestroy?: boolean }} [options]
   */
  constructor(type, options = {}) {
    validateString(type, 'type');
    const given = typeof options === 'number' ? { triggerAsyncId: options } : options;
    const { triggerAsyncId: trigger = getRunningTask().id, requireManualDestroy } = /** @type {any} */ (given);
    if (!Number.isSafeInteger(trigger) || trigger < -1)
      throw createCodedError('ERR_INVALID_ASYNC_ID', 'triggerAsyncId', trigger);
    this.#task = { id: context.createAsyncId(), trigger, resource: undefined };
    if (tasks.emit === undefined) return;
    if (type === '') throw createCodedError('ERR_ASYNC_TYPE', type);
    tasks.emit('init', this.#task.id, type, trigger, this);
    if (!requireManualDestroy) tasks.destroyWith(this, this.#task.id);
  }

  /**
   * @param {Function} fn
   * @param {unknown} [thisArg]
   * @param {...unknown} args
   */
  runInAsyncScope(fn, thisArg, ...args) {
    const task = this.#task;
    const outerEntered = tasks.entered;
    const outerResource = task.resource;
    const outerContext = context.enter(this.#context);
    // Only for now, since a cycle would keep the resource until the next collection.
    task.resource = this;
    tasks.entered = withTask(task);
    try {
      tasks.emit?.('before', task.id);
      return primordials.apply(fn, thisArg, args);
    } finally {
      tasks.emit?.('after', task.id);
      task.resource = outerResource;
      tasks.entered = outerEntered;
      context.enter(outerContext);
    }
  }

  emitDestroy() {
    tasks.destroy?.(this.#task.id, this);
    return this;
  }

  asyncId() {
    return this.#task.id;
  }

  triggerAsyncId() {
    return this.#task.trigger;
  }

  /**
   * @param {Function} fn
   * @param {unknown} [thisArg] by default, that of each call
   */
  bind(fn, thisArg) {
    validateFunction(fn, 'fn');
    const resource = this;
    /** @this {unknown} */
    function bound(...args) {
      return resource.runInAsyncScope(fn, thisArg === undefined ? this : thisArg, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length });
  }

  /**
   * @param {Function} fn
   * @param {string} [type]
   * @param {unknown} [thisArg]
   */
  static bind(fn, type, thisArg) {
    return new AsyncResource(type || fn?.name || 'bound-anonymous-fn').bind(fn, thisArg);
  }
}

module.exports = { AsyncResource };
