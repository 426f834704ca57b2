// `spawn` and `fork`.

const { validateAbortSignal, validateArray, validateObject } = require('internal/validators');
const { createCodedError, createAbortError } = require('internal/errors');
const { ChildProcess } = require('node/child_process/child');
const { readCommand, toKillSignal, checkNoNul, listStdio } = require('node/child_process/command');

/** Runs `undo` when the child has gone, or never came. */
function whenGone(child, undo) {
  if (child.pid === undefined) process.nextTick(undo);
  else child.once('exit', undo);
}

/** @type {(file: any, args?: any, options?: any) => any} */
function spawn(file, args, options) {
  const command = readCommand(file, args, options);
  const { timeout, signal } = command;
  validateAbortSignal(signal, 'options.signal');
  const killSignal = toKillSignal(command.killSignal);
  /** @type {any} */
  const child = new ChildProcess();
  child.spawn(command);

  if (timeout > 0) {
    const timers = require('node/timers');
    const timer = timers.setTimeout(() => (child.timedOut = child.kill(killSignal)), timeout);
    whenGone(child, () => timers.clearTimeout(timer));
  }
  const abort = () => {
    if (child.kill(killSignal)) child.emit('error', createAbortError(signal));
  };
  if (signal?.aborted) process.nextTick(abort);
  else if (signal) whenGone(child, require('internal/on_abort').onAbort(signal, abort));
  return child;
}

/** A child that inherited `-e script` would fork again, without end. */
function withoutScript(execArgv) {
  const script = process._eval;
  if (execArgv !== process.execArgv || script === undefined || script === null) return execArgv;
  const at = execArgv.lastIndexOf(script);
  return at > 0 ? execArgv.toSpliced(at - 1, 2) : execArgv.filter((option) => !/^--(?:eval|print)=/.test(option));
}

/** @type {(modulePath: any, args?: any, options?: any) => any} */
function fork(modulePath, args, given) {
  modulePath = require('node/fs/arguments').toPath(modulePath, 'modulePath');
  if (typeof args === 'object' && args !== null && !Array.isArray(args)) [args, given] = [[], args];
  args ??= [];
  validateArray(args, 'args');
  if (given !== undefined && given !== null) validateObject(given, 'options');

  /** @type {any} */
  const options = { __proto__: null, ...given, shell: false };
  const execPath = options.execPath || process.execPath;
  const execArgv = options.execArgv || process.execArgv;
  checkNoNul(execPath, 'options.execPath');
  execArgv.forEach((option, i) => checkNoNul(option, `options.execArgv[${i}]`));
  if (!Array.isArray(options.stdio)) {
    const usual = options.silent ? 'pipe' : 'inherit';
    options.stdio = [...listStdio(typeof options.stdio === 'string' ? options.stdio : usual), 'ipc'];
  }
  if (!options.stdio.includes('ipc')) throw createCodedError('ERR_CHILD_PROCESS_IPC_REQUIRED', 'options.stdio');
  return spawn(execPath, [...withoutScript(execArgv), modulePath, ...args], options);
}

module.exports = { spawn, fork };
