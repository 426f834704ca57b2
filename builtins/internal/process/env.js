// process.env. Reads go straight to a copy of the environment; writes go to both.

const { createCodedError } = require('internal/errors');
const binding = internalBinding('process');

const field = (value) => ({ value, enumerable: true, writable: true, configurable: true });

/** Changes a variable of the process, and returns what the system made of it: it cuts at a NUL and refuses some names. */
function setInProcess(name, value) {
  binding.setEnv(name, value);
  return binding.getEnv(name);
}

let hasWarnedOfConversion = false;

function warnOfConversion(value) {
  if (hasWarnedOfConversion || typeof value === 'number' || typeof value === 'boolean') return;
  if (!require('internal/options').pendingDeprecation) return;
  hasWarnedOfConversion = true;
  const message =
    'Assigning any value other than a string, number, or boolean to a process.env property is deprecated. ' +
    'Please make sure to convert the value to a string before setting process.env with it.';
  process.emitWarning(message, 'DeprecationWarning', 'DEP0104');
}

/**
 * @param {Record<string, string>} variables
 * @param {(name: string, value: string | undefined) => string | undefined} store
 * @param {ProxyHandler<any>} [traps] receives the proxy's traps
 * @returns {Record<string, string | undefined>}
 */
function makeEnv(variables, store, traps = Object.create(null)) {
  const proxy = new Proxy(variables, traps);
  const assign = (name, value) => {
    if (typeof value !== 'string') warnOfConversion(value);
    const stored = store(`${name}`, `${value}`);
    return stored === undefined || primordials.tryDefineProperty(variables, name, field(stored));
  };
  // An object that inherits from process.env keeps its own values.
  traps.set = (_, name, value, receiver) =>
    receiver === proxy ? assign(name, value) : primordials.tryDefineProperty(receiver, name, field(value));
  traps.defineProperty = (_, name, descriptor) => {
    if ('get' in descriptor || 'set' in descriptor) {
      throw createCodedError(
        'ERR_INVALID_OBJECT_DEFINE_PROPERTY',
        'does not accept an accessor(getter/setter) descriptor',
      );
    }
    if (!(descriptor.configurable && descriptor.writable && descriptor.enumerable)) {
      const rule = 'only accepts a configurable, writable, and enumerable data descriptor';
      throw createCodedError('ERR_INVALID_OBJECT_DEFINE_PROPERTY', rule);
    }
    return assign(name, descriptor.value);
  };
  traps.deleteProperty = (_, name) => {
    if (typeof name !== 'string') return true;
    store(name, undefined);
    return delete variables[name];
  };
  traps.preventExtensions = () => false;
  return proxy;
}

const processTraps = Object.create(null);
const env = makeEnv(binding.environment(), setInProcess, processTraps);

/** With SHARE_ENV another thread can change the environment, so reads no longer trust the copy. */
function share() {
  const current = (name) => (typeof name === 'string' ? binding.getEnv(name) : undefined);
  Object.assign(processTraps, {
    get: (_, name) => current(name) ?? Object.prototype[name],
    has: (_, name) => current(name) !== undefined || name in Object.prototype,
    ownKeys: () => Object.keys(binding.environment()),
    getOwnPropertyDescriptor: (_, name) => (current(name) === undefined ? undefined : field(current(name))),
  });
  return env;
}

/** @param {Record<string, string> | undefined} variables a worker's own, unless it shares the process's */
const forWorker = (variables) => (variables === undefined ? share() : makeEnv(variables, (_, value) => value));

/**
 * Sets the variables of a `.env` file that are not set already.
 * @param {any} [path]
 */
function loadEnvFile(path) {
  const file = require('node/fs/arguments').toPath(path ?? '.env');
  const found = binding.parseEnv(require('node/fs').readFileSync(file, 'utf8'));
  for (let i = 0; i < found.length; i += 2) {
    if (!primordials.hasOwn(process.env, found[i])) process.env[found[i]] = found[i + 1];
  }
}

module.exports = { env, share, forWorker, loadEnvFile };
