// The thread on which the hooks of module.register run.

const { validateObject, validateString } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { runOnAsyncHooks, checkResult, lastSteps } = require('internal/esm/hooks');
const { importDynamically } = require('internal/esm/loader');
const { flatten } = require('node/worker_threads/errors');

/** @type {Record<string, { hook: Function, owner: string }[]>} the last registered runs first */
const chains = { resolve: [], load: [] };
/** Registrations that were made on this thread, which cannot block for them. */
let registering = Promise.resolve();
let hasWarned = false;

function warnOfAssertions() {
  if (!hasWarned) process.emitWarning('Use `importAttributes` instead of `importAssertions`', 'ExperimentalWarning');
  hasWarned = true;
}

/** Hooks that also serve Node 18 use the attributes' former name. */
function withAssertions(context) {
  return Object.defineProperty(context, 'importAssertions', {
    get() {
      warnOfAssertions();
      return context.importAttributes;
    },
    set(value) {
      warnOfAssertions();
      context.importAttributes = value;
    },
  });
}

function runChain(name, subject, given) {
  const chain = chains[name];
  const nextName = name === 'load' ? 'nextLoad' : 'nextResolve';
  const context = withAssertions(given);
  async function step(index, current, changes) {
    if (changes !== context) Object.assign(context, changes);
    if (index < 0) return lastSteps[name](current, context);
    const { hook, owner } = chain[index];
    const place = `${owner} '${name}' hook's ${nextName}()`;
    let hasCalledNext = false;
    const callNext = async (next, nextChanges) => {
      hasCalledNext = true;
      validateString(next, `${place} ${name === 'load' ? 'url' : 'specifier'}`);
      if (name === 'load' && !require('web/url').URL.canParse(next))
        throw createCodedError('ERR_INVALID_ARG_VALUE', `${place} url`, next, 'should be a URL string');
      if (nextChanges) validateObject(nextChanges, `${place} context`);
      return step(index - 1, next, nextChanges);
    };
    Object.defineProperty(callNext, 'name', { value: nextName });
    const result = await hook(current, context, callNext);
    if (typeof result !== 'object' || result === null) {
      throw createCodedError('ERR_INVALID_RETURN_VALUE', 'an object', place, result);
    }
    if (!hasCalledNext && result.shortCircuit !== true)
      throw createCodedError('ERR_LOADER_CHAIN_INCOMPLETE', owner, name);
    checkResult(name, result, true, `${owner} '${name}'`);
    if (name === 'resolve' && !require('web/url').URL.canParse(result.url)) {
      throw createCodedError(
        'ERR_INVALID_RETURN_PROPERTY_VALUE',
        'a URL string',
        `${owner} '${name}'`,
        'url',
        result.url,
      );
    }
    return result;
  }
  return step(chain.length - 1, subject, undefined);
}

/** Each gives only the fields that count, since a hook's result may hold what cannot be cloned. */
const steps = {
  async register(specifier, parentUrl, data) {
    const hooks = await importDynamically(specifier, parentUrl);
    for (const name of ['resolve', 'load']) {
      if (hooks[name] !== undefined) chains[name] = [...chains[name], { hook: hooks[name], owner: specifier }];
    }
    const { initialize } = hooks;
    await initialize?.(data);
  },

  async resolve(specifier, context) {
    const { url, format, importAttributes, importAssertions } = await runChain('resolve', specifier, context);
    if (importAttributes === undefined && importAssertions !== undefined) warnOfAssertions();
    return { url, format, importAttributes: importAttributes ?? importAssertions };
  },

  async load(url, { format: resolvedFormat, importAttributes }) {
    const { format, source } = await runChain('load', url, { format: resolvedFormat, importAttributes });
    return { format, source: source == null ? null : require('internal/esm/load').asText(source) };
  },
};

/** @type {(specifier: string, parentUrl: string, data: unknown) => void} */
function registerSoon(specifier, parentUrl, data) {
  registering = registering.then(() => steps.register(specifier, parentUrl, data));
}

/** Answers the requests of the thread that started this one. */
function serve() {
  /** @type {any} */
  const self = require('node/worker_threads/self');
  const { port, bell } = self.workerData;
  self.workerData = self.parentPort = null;
  const unanswered = new Set();

  function tell(message) {
    if (unanswered.delete(message.id) && unanswered.size === 0) port.ref();
    port.postMessage(message);
    Atomics.add(bell, 0, 1);
    Atomics.notify(bell, 0);
  }

  port.on('message', async ({ id, step, args }) => {
    // So that this loop runs dry if a hook waits for what can never come.
    port.unref();
    unanswered.add(id);
    try {
      await registering;
      const result = await steps[step](...args);
      // Warnings are ticks, and the program may end as soon as it has its answer.
      process.nextTick(() => unanswered.has(id) && answer(id, result));
    } catch (error) {
      if (unanswered.has(id)) tell({ id, error: flatten(error) });
    }
  });

  function answer(id, result) {
    try {
      tell({ id, result });
    } catch (error) {
      tell({ id, error: flatten(error) });
    }
  }

  process.on('beforeExit', () => {
    for (const id of unanswered) tell({ id, isStuck: true });
  });
  process.on('exit', (exitCode) => tell({ exitCode }));
  process.on('uncaughtException', (error) => tell({ error: flatten(error) }));
  // Later hook modules load through the earlier ones.
  runOnAsyncHooks({ ask: (step, ...args) => steps[step](...args) });
}

module.exports = { serve, registerSoon };
