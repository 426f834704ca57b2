// Turns the arguments of `spawn` and its relatives into a command for the binding.

const {
  validateBoolean,
  validateFunction,
  validateInt32,
  validateInteger,
  validateNumber,
  validateObject,
  validateString,
} = require('internal/validators');
const { createCodedError, createSystemError } = require('internal/errors');

// What the binding takes for a child's descriptor, besides one of ours to inherit.
const IGNORE = -1;
const PIPE = -2;

const isGiven = (value) => value !== undefined && value !== null;

/** @type {(value: any, name: string) => void} */
function checkNoNul(value, name) {
  if (typeof value !== 'string' || !value.includes('\0')) return;
  throw createCodedError('ERR_INVALID_ARG_VALUE', name, value, 'must be a string without null bytes');
}

/** @type {(value: any, name: string) => void} */
function checkText(value, name) {
  validateString(value, name);
  checkNoNul(value, name);
}

function toEnvPairs(env) {
  const pairs = [];
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    const pair = `${name}=${value}`;
    if (pair.includes('\0')) checkNoNul(name.includes('\0') ? name : `${value}`, `options.env['${name}']`);
    pairs[pairs.length] = pair;
  }
  return pairs;
}

let warnedOfShell = false;

function throughShell(shell, file, args) {
  if (args.length > 0 && !warnedOfShell) {
    warnedOfShell = true;
    process.emitWarning(
      'Passing args to a child process with shell option true can lead to security vulnerabilities, ' +
        'as the arguments are not escaped, only concatenated.',
      'DeprecationWarning',
      'DEP0190',
    );
  }
  return [shell === true ? '/bin/sh' : shell, ['-c', [file, ...args].join(' ')]];
}

/** @type {(file: any, args: any, options: any) => any} The options, with `file`, `args` and `envPairs` made final. */
function readCommand(file, args, options) {
  checkText(file, 'file');
  if (file === '') throw createCodedError('ERR_INVALID_ARG_VALUE', 'file', file, 'cannot be empty');
  if (!Array.isArray(args)) {
    if (isGiven(args) && typeof args !== 'object')
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'args', 'object', args);
    options = args ?? options;
    args = [];
  }
  for (let i = 0; i < args.length; i++) checkNoNul(`${args[i]}`, `args[${i}]`);
  if (options !== undefined) validateObject(options, 'options');

  const command = { __proto__: null, ...options };
  const { cwd, uid, gid, shell, argv0, timeout } = command;
  if (isGiven(cwd)) command.cwd = require('node/fs/arguments').toPath(cwd, 'options.cwd');
  if (isGiven(uid)) validateInt32(uid, 'options.uid');
  if (isGiven(gid)) validateInt32(gid, 'options.gid');
  if (isGiven(argv0)) checkText(argv0, 'options.argv0');
  for (const name of ['detached', 'windowsHide', 'windowsVerbatimArguments']) {
    if (isGiven(command[name])) validateBoolean(command[name], `options.${name}`);
  }
  if (isGiven(shell) && typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.shell', ['boolean', 'string'], shell);
  }
  checkNoNul(shell, 'options.shell');
  command.timeout = toTimeout(timeout);
  if (shell) [file, args] = throughShell(shell, file, args);
  command.file = file;
  command.args = [argv0 ?? file, ...args];
  command.envPairs = toEnvPairs(command.env || process.env);
  return command;
}

/** @type {(file: any, args: any, options: any, callback?: any) => any} Sorts out `execFile`'s optional arguments. */
function readExecArguments(file, args, options, callback) {
  if (typeof args === 'function') [args, options, callback] = [[], undefined, args];
  else if (typeof args === 'object' && args !== null && !Array.isArray(args))
    [args, options, callback] = [[], args, options];
  if (typeof options === 'function') [options, callback] = [undefined, options];
  if (isGiven(options)) validateObject(options, 'options');
  if (isGiven(callback)) validateFunction(callback, 'callback');
  return { file, args: args ?? [], options: { __proto__: null, ...options }, callback };
}

/** @type {(command: any, options: any) => any} */
function shellOptions(command, given) {
  checkText(command, 'command');
  const options = { __proto__: null, ...given };
  if (typeof options.shell !== 'string') options.shell = true;
  return options;
}

/** @type {(size: any) => number} */
function toMaxBuffer(size) {
  if (!isGiven(size)) return Infinity;
  validateNumber(size, 'options.maxBuffer', 0);
  return size;
}

/** @type {(timeout: any) => number} */
function toTimeout(timeout) {
  if (!isGiven(timeout)) return 0;
  validateInteger(timeout, 'timeout', 0);
  return timeout;
}

const signals = () => internalBinding('constants').os.signals;

/** @type {(number: number) => string | null} */
const signalName = (number) =>
  number ? (Object.keys(signals()).find((name) => signals()[name] === number) ?? '') : null;

/** @type {(signal: any) => number} */
function signalNumber(signal) {
  const number = typeof signal === 'string' ? signals()[signal.toUpperCase()] : signalName(signal) && signal;
  if (typeof number !== 'number') throw createCodedError('ERR_UNKNOWN_SIGNAL', signal);
  return number | 0;
}

/** @type {(signal: any) => number} */
function toKillSignal(signal) {
  if (!isGiven(signal)) return 15;
  if (typeof signal === 'string' || typeof signal === 'number') return signalNumber(signal);
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'options.killSignal', ['string', 'number'], signal);
}

/** @type {(stdio: any) => any[]} At least three entries, none of them left out. */
function listStdio(stdio) {
  if (['ignore', 'pipe', 'overlapped', 'inherit'].includes(stdio)) return [stdio, stdio, stdio];
  if (!Array.isArray(stdio)) throw createCodedError('ERR_INVALID_ARG_VALUE', 'stdio', stdio);
  return Array.from({ length: Math.max(stdio.length, 3) }, (_, i) => stdio[i] ?? (i < 3 ? 'pipe' : 'ignore'));
}

/** @type {(entry: any, index: number) => number | undefined} Undefined for data, which only `spawnSync` takes. */
function toSource(entry, index) {
  if (entry === 'ignore') return IGNORE;
  if (entry === 'pipe' || entry === 'overlapped' || entry === 'ipc') return PIPE;
  if (entry === 'inherit') return index;
  if (typeof entry === 'string' || ArrayBuffer.isView(entry)) return undefined;
  const fd = typeof entry === 'number' ? entry : (entry.fd ?? entry._handle?.fd ?? entry.handle?.fd);
  if (!Number.isInteger(fd) || fd > 0x7fffffff) throw createCodedError('ERR_INVALID_ARG_VALUE', 'stdio', entry);
  return fd < 0 ? PIPE : fd | 0;
}

/** A built app that starts its own executable means the runtime, and would otherwise get its main script again. */
function forOwnExecutable(file, words, env) {
  const { execPath } = process;
  const isOwn = file === execPath || file === process.argv0 || words.some((word) => word.includes(execPath));
  return isOwn ? [`MOTE_CHILD_OF=${execPath}`, ...env] : env;
}

/** @type {(command: any, sources: number[]) => ChildCommand} */
function toNative(command, sources) {
  const { file, args, envPairs, cwd, detached, uid, gid } = command;
  const words = (args ?? [file]).map(String);
  let env = envPairs ?? toEnvPairs(process.env);
  if (internalBinding('modules').isBuiltApp) env = forOwnExecutable(file, words, env);
  return [file, words, env, cwd || undefined, sources, Boolean(detached), uid ?? undefined, gid ?? undefined];
}

/** @type {(errno: number, call: string, file: string, args: any[]) => Error} */
function spawnError(errno, call, file, args) {
  const error = createSystemError(errno, `${call} ${file}`, { brief: true });
  return Object.assign(error, { path: file, spawnargs: args.slice(1) });
}

module.exports = {
  PIPE,
  checkNoNul,
  readCommand,
  readExecArguments,
  shellOptions,
  toMaxBuffer,
  toTimeout,
  signalName,
  signalNumber,
  toKillSignal,
  listStdio,
  toSource,
  toNative,
  spawnError,
};
