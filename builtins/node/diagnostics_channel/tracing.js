// TracingChannel: five channels that follow one call from its start to its result.

const { validateFunction } = require('internal/validators');
const { defineChannels, subscribeHandlers, unsubscribeHandlers } = require('node/diagnostics_channel/group');
const { apply } = primordials;

const EVENTS = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];

/** Warns if `result`, which `fn` returned, is not a thenable. */
function checkThenable(result, fn) {
  if (typeof result?.then === 'function') return true;
  const name = fn.name || '<anonymous>';
  process.emitWarning(`tracePromise was called with the function '${name}', which returned a non-thenable.`);
  return false;
}

function fail(tracing, context, error) {
  context.error = error;
  tracing.error.publish(context);
}

/** Publishes the events of the synchronous part, which is `call`. */
function span(tracing, context, call) {
  return tracing.start.runStores(context, () => {
    try {
      return call();
    } catch (error) {
      fail(tracing, context, error);
      throw error;
    } finally {
      tracing.end.publish(context);
    }
  });
}

class TracingChannel {
  /** @param {string | Record<string, unknown>} nameOrChannels */
  constructor(nameOrChannels) {
    defineChannels(this, EVENTS, nameOrChannels, 'TracingChannel');
  }

  /** @returns {boolean} */
  get hasSubscribers() {
    const { start, end, asyncStart, asyncEnd, error } = /** @type {any} */ (this);
    if (start.hasSubscribers || end.hasSubscribers || error.hasSubscribers) return true;
    return asyncStart.hasSubscribers || asyncEnd.hasSubscribers;
  }

  /** @param {Record<string, Function>} handlers */
  subscribe(handlers) {
    subscribeHandlers(this, EVENTS, handlers);
  }

  /** @param {Record<string, Function>} handlers */
  unsubscribe(handlers) {
    return unsubscribeHandlers(this, EVENTS, handlers);
  }

  /** @type {(fn: Function, context?: any, thisArg?: unknown, ...args: unknown[]) => any} */
  traceSync(fn, context = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return apply(fn, thisArg, args);
    return span(this, context, () => {
      context.result = apply(fn, thisArg, args);
      return context.result;
    });
  }

  /** @type {(fn: Function, context?: any, thisArg?: unknown, ...args: unknown[]) => any} */
  tracePromise(fn, context = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) {
      const result = apply(fn, thisArg, args);
      checkThenable(result, fn);
      return result;
    }
    const { asyncStart, asyncEnd } = /** @type {any} */ (this);
    const publishSettlement = () => asyncStart.runStores(context, asyncEnd.publish, asyncEnd, context);
    const onFulfilled = (result) => {
      context.result = result;
      publishSettlement();
      return result;
    };
    const onRejected = (error) => {
      fail(this, context, error);
      publishSettlement();
    };
    return span(this, context, () => {
      const result = apply(fn, thisArg, args);
      if (!checkThenable(result, fn)) context.result = result;
      // Any thenable but a plain promise is returned itself, so that it keeps its own methods.
      else if (Object.getPrototypeOf(result) !== primordials.Promise.prototype) result.then(onFulfilled, onRejected);
      else {
        return result.then(onFulfilled, (error) => {
          onRejected(error);
          throw error;
        });
      }
      return result;
    });
  }

  /** @type {(fn: Function, position?: number, context?: any, thisArg?: unknown, ...args: any[]) => any} */
  traceCallback(fn, position = -1, context = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return apply(fn, thisArg, args);
    const tracing = /** @type {any} */ (this);
    const callback = args.at(position);
    validateFunction(callback, 'callback');
    /** @this {unknown} */
    function traced(...outcome) {
      if (outcome[0]) fail(tracing, context, outcome[0]);
      else context.result = outcome[1];
      return tracing.asyncStart.runStores(context, () => {
        try {
          return apply(callback, this, outcome);
        } finally {
          tracing.asyncEnd.publish(context);
        }
      });
    }
    return span(this, context, () => apply(fn, thisArg, args.with(position, traced)));
  }
}

module.exports = TracingChannel;
