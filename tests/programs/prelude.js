// A script that defines the globals that generated programs use. Its value is called with `record(label, ...values)`.

(record) => {
  const { apply } = Reflect;

  // These texts are not specified, and would reach the trace through string conversion.
  Function.prototype.toString = () => 'function';
  Error.prototype.toString = () => 'error';

  const proxies = new WeakSet();

  /** A proxy that logs its traps, and calls `onTrap` in each. */
  function createProxy(target, onTrap) {
    const handler = { __proto__: null };
    for (const trap of ['get', 'set', 'has', 'deleteProperty', 'defineProperty']) {
      handler[trap] = (...args) => {
        if (globalThis.logsTraps) record('trap', trap, args[1]);
        onTrap?.();
        return apply(Reflect[trap], undefined, args);
      };
    }
    const proxy = new Proxy(target, handler);
    proxies.add(proxy);
    return proxy;
  }

  function inheritsFromProxy(value) {
    const prototype = Object.getPrototypeOf(value);
    return prototype !== null && (proxies.has(prototype) || inheritsFromProxy(prototype));
  }

  /** An object that converts to the result of `getValue`, and logs the hint. */
  const createCoercible = (getValue) => ({
    [Symbol.toPrimitive](hint) {
      record('convert', hint);
      return getValue();
    },
  });

  /** An iterator over `values` that logs each call. `mode` selects a deviation from the usual behavior. */
  function createIterator(values, mode, key = Symbol.iterator) {
    let index = 0;
    const createResult = (result) => (mode === 'promise' && key !== Symbol.iterator ? Promise.resolve(result) : result);
    const iterator = {
      [key]: () => iterator,
      next(...args) {
        record('next', index, args.length, args[0]);
        if (mode === 'throwInNext' && index === 1) throw 'next';
        if (mode === 'throwInValue' && index === 1) {
          return {
            get value() {
              throw 'value';
            },
          };
        }
        return createResult({ done: index >= values.length, value: values[index++] });
      },
      return(...args) {
        record('return', args.length, args[0]);
        if (mode === 'throwInReturn') throw 'return';
        return mode === 'primitiveReturn' ? 1 : createResult({ done: true });
      },
    };
    if (mode === 'noReturn') iterator.return = undefined;
    if (mode === 'nullReturn') iterator.return = null;
    return iterator;
  }

  /** A resource for `using` that calls `onDispose`. */
  const createResource = (id, onDispose, key = Symbol.dispose) => ({
    [key]() {
      record('dispose', id);
      return onDispose?.();
    },
  });

  /** Returns `value` if a class can extend it, and otherwise `Object`. */
  function toConstructor(value) {
    try {
      return Reflect.construct(Object, [], value) && value;
    } catch {
      return Object;
    }
  }

  /** Logs how `promise` settles. */
  async function observePromise(promise) {
    try {
      record('resolved', await promise);
    } catch (error) {
      record('rejected', error);
    }
  }

  /** Calls the `methods` of a generator in turn, and logs the results. */
  function driveGenerator(generator, methods) {
    for (let index = 0; index < methods.length; index++) {
      try {
        const result = generator[methods[index]](index);
        if (result instanceof Promise) observePromise(result);
        else record('yielded', result);
      } catch (error) {
        record('caught', error);
      }
    }
  }

  /** Logs the next `count` rounds of promise jobs, which shows in which round other jobs run. */
  async function countJobs(count) {
    for (let round = 0; round < count; round++) record('round', await round);
  }

  Object.assign(globalThis, {
    // Each call of a generated function takes one unit and returns early without, which ends recursion.
    fuel: 200,
    logsTraps: true,
    symbol: Symbol('symbol'),
    log: (...values) => record('log', ...values),
    logError: (error) => record('caught', error),
    tag: (strings, ...values) => record('tag', strings.raw.length, ...values),
    countJobs,
    createCoercible,
    createIterator,
    createProxy,
    createResource,
    driveGenerator,
    inheritsFromProxy,
    observePromise,
    toConstructor,
  });
};
