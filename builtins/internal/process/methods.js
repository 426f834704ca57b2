// The methods of `process` that few programs call.

const { createCodedError } = require('internal/errors');
const { validateArray, validateObject, validateString, validateUint32 } = require('internal/validators');
const modules = require('bootstrap/modules');
const native = internalBinding('process');

/** @param {string} directory */
function chdir(directory) {
  validateString(directory, 'directory');
  native.chdir(directory);
}

/** @param {string | number} [mask] */
function umask(mask) {
  if (typeof mask === 'string') {
    if (!/^[0-7]+$/.test(mask)) {
      throw createCodedError(
        'ERR_INVALID_ARG_VALUE',
        'mask',
        mask,
        'must be a 32-bit unsigned integer or an octal string',
      );
    }
    mask = Number.parseInt(mask, 8);
  }
  if (mask !== undefined) validateUint32(mask, 'mask');
  return native.umask(mask);
}

/** @param {string} id */
function getBuiltinModule(id) {
  validateString(id, 'id');
  const key = modules.keyOf(id);
  return key === undefined ? undefined : modules.load(key);
}

/** @returns {(target: any) => void} */
const referenceSetter = (name) => (target) => (target?.[Symbol.for(`nodejs.${name}`)] ?? target?.[name])?.call(target);

/** Calls back with each object that is still alive at an event. */
const finalization = (() => {
  const registered = new Set();
  const registrar = (event) => (target, callback) => {
    if (typeof target !== 'function') validateObject(target, 'obj');
    const entry = new WeakRef(target);
    registered.add(entry);
    // The engine frees an object as soon as it is unreachable. This keeps it if the program ends without a loop turn.
    require('node/timers')
      .setImmediate(() => target)
      .unref();
    process.once(event, () => registered.delete(entry) && entry.deref() && callback(entry.deref(), event));
  };
  const unregister = (target) => {
    for (const entry of registered) if (entry.deref() === target) registered.delete(entry);
  };
  return { register: registrar('exit'), registerBeforeExit: registrar('beforeExit'), unregister };
})();

/**
 * @param {string} execPath
 * @param {string[]} [args] the first is the program's name
 * @param {Record<string, string>} [env]
 */
function execve(execPath, args = [], env = process.env) {
  const isWord = (value) => typeof value === 'string' && !value.includes('\0');
  validateString(execPath, 'execPath');
  validateArray(args, 'args');
  for (const [name, word] of [['execPath', execPath], ...Array.from(args, (arg, index) => [`args[${index}]`, arg])]) {
    if (!isWord(word))
      throw createCodedError('ERR_INVALID_ARG_VALUE', name, word, 'must be a string without null bytes');
  }
  validateObject(env, 'env');
  const variables = Object.entries(env);
  if (!variables.flat().every(isWord)) {
    throw createCodedError(
      'ERR_INVALID_ARG_VALUE',
      'env',
      env,
      'must be an object with string keys and values without null bytes',
    );
  }
  const errno = native.execve(
    execPath,
    [...args],
    variables.map((pair) => pair.join('=')),
  );
  // Node reports this failure unlike other system errors: `errno` is positive, and the message has another form.
  const [code, description] = internalBinding('errno').describe(errno) ?? ['UNKNOWN', 'unknown error'];
  const error = new Error(`${code}, ${description[0].toUpperCase()}${description.slice(1)} '${execPath}'`);
  throw Object.assign(error, { errno: -errno, code, path: execPath, syscall: 'execve' });
}

module.exports = {
  abort: () => native.abort(),
  chdir,
  umask,
  execve,
  finalization,
  getBuiltinModule,
  openStdin: () => process.stdin.resume(),
  ref: referenceSetter('ref'),
  unref: referenceSetter('unref'),
  _rawDebug: (...values) => native.write(2, `${require('internal/inspect').format(...values)}\n`),
  _tickCallback: () => internalBinding('tasks').drain(),
};
