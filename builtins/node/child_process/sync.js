// Runs a child to its end.

const { createCodedError } = require('internal/errors');
const shared = require('node/child_process/command');
const binding = internalBinding('child');

const USUAL_MAX_BUFFER = 1024 * 1024;

function toInput(data, encoding) {
  if (ArrayBuffer.isView(data)) return data;
  if (typeof data === 'string') return encoding ? require('node/buffer').Buffer.from(data, encoding) : data;
  throw createCodedError(
    'ERR_INVALID_ARG_TYPE',
    'options.stdio[0]',
    ['string', 'Buffer', 'TypedArray', 'DataView'],
    data,
  );
}

function runCommand(command) {
  const maxBuffer = shared.toMaxBuffer('maxBuffer' in command ? command.maxBuffer : USUAL_MAX_BUFFER);
  const killSignal = shared.toKillSignal(command.killSignal);
  const encoding = command.encoding === 'buffer' ? undefined : command.encoding;
  const stdio = shared.listStdio(command.stdio || 'pipe');
  if (stdio.includes('ipc')) throw createCodedError('ERR_IPC_SYNC_FORK');
  const sources = stdio.map((entry, i) => shared.toSource(entry, i) ?? shared.PIPE);
  const input = command.input ? toInput(command.input, encoding) : undefined;
  if (input !== undefined) sources[0] = shared.PIPE;

  const native = shared.toNative(command, sources);
  const [pid, status, signal, errno, outputs] = binding.run(native, input, command.timeout, maxBuffer, killSignal);
  const decode = (bytes, i) => (i === 0 || !bytes ? null : encoding ? bytes.toString(encoding) : bytes);
  const output = pid ? outputs.map(decode) : null;
  return {
    ...(errno && { error: shared.spawnError(errno, 'spawnSync', command.file, command.args) }),
    status: pid && !signal ? status : null,
    signal: shared.signalName(signal),
    output,
    pid,
    stdout: output?.[1],
    stderr: output?.[2],
  };
}

/** `process.binding('spawn_sync')`. Coverage tools replace `spawn` to change the environment of every child. */
const legacyBinding = { spawn: runCommand };

/** @type {(file: any, args?: any, options?: any) => any} */
function spawnSync(file, args, options) {
  return legacyBinding.spawn(shared.readCommand(file, args, options));
}

function outputOrThrow(file, args, options) {
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length) process.stderr.write(result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const line = [options.argv0 || file, ...args].join(' ');
  const error =
    result.error ?? new Error(`Command failed: ${line}${result.stderr?.length ? `\n${result.stderr}` : ''}`);
  throw Object.assign(error, result);
}

/** @type {(file: any, args?: any, options?: any) => any} */
function execFileSync(file, args, options) {
  const given = shared.readExecArguments(file, args, options);
  return outputOrThrow(file, given.args, given.options);
}

/** @type {(command: any, options?: any) => any} */
const execSync = (command, options) => outputOrThrow(command, [], shared.shellOptions(command, options));

module.exports = { spawnSync, execFileSync, execSync, legacyBinding };
