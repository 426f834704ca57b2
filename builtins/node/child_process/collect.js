// `exec` and `execFile`: run a child and gather its output.

const { createCodedError } = require('internal/errors');
const { Buffer } = require('node/buffer');
const { readExecArguments, shellOptions, toMaxBuffer, toKillSignal, toTimeout } = require('node/child_process/command');
const { spawn } = require('node/child_process/start');

/** Gathers up to `limit` bytes of a stream, and returns the function that gives them. */
function gather(stream, encoding, limit, onOverflow) {
  const chunks = [];
  let room = limit;
  if (encoding) stream?.setEncoding(encoding);
  stream?.on('data', (chunk) => {
    if (room < 0) return;
    const size = room === Infinity ? 0 : Buffer.byteLength(chunk, stream.readableEncoding);
    chunks.push(size > room ? chunk.slice(0, room) : chunk);
    room -= size;
    if (room < 0) onOverflow();
  });
  return () => (encoding || stream?.readableEncoding ? chunks.join('') : Buffer.concat(chunks));
}

/** @type {(file: any, args?: any, options?: any, callback?: any) => any} */
function execFile(...given) {
  const { file, args, options: own, callback } = readExecArguments(given[0], given[1], given[2], given[3]);
  const options = { __proto__: null, encoding: 'utf8', maxBuffer: 1024 * 1024, ...own, stdio: 'pipe' };
  const timeout = toTimeout(options.timeout);
  const limit = toMaxBuffer(options.maxBuffer);
  const killSignal = toKillSignal(options.killSignal);
  const encoding = Buffer.isEncoding(options.encoding) ? options.encoding : undefined;
  const child = spawn(file, args, { ...options, timeout: undefined, detached: false });

  let failure;
  let wasStopped = false;
  let reported = false;
  const dropOutput = () => {
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const stop = () => {
    dropOutput();
    wasStopped = true;
    return child.kill(killSignal);
  };
  const [stdout, stderr] = ['stdout', 'stderr'].map((name) =>
    gather(child[name], encoding, limit, () => {
      failure ??= createCodedError('ERR_CHILD_PROCESS_STDIO_MAXBUFFER', name);
      stop();
    }),
  );
  const timer = timeout > 0 ? require('node/timers').setTimeout(() => (child.timedOut = stop()), timeout) : undefined;

  const report = (code, signal) => {
    if (reported) return;
    reported = true;
    timer?.close();
    if (!callback) return;
    if (!failure && code === 0) return callback(null, stdout(), stderr());
    const cmd = [file, ...args].join(' ');
    failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr()}`), {
      code: code < 0 ? internalBinding('errno').describe(code)?.[0] : code,
      killed: child.killed || wasStopped,
      signal,
    });
    failure.cmd = cmd;
    failure.timedOut = child.timedOut;
    callback(failure, stdout(), stderr());
  };
  return child.on('close', report).on('error', (error) => {
    failure = error;
    dropOutput();
    report();
  });
}

/** @type {(command: any, options?: any, callback?: any) => any} */
function exec(command, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  // Through the public function, which programs wrap to see every command.
  return require('node/child_process').execFile(command, shellOptions(command, options), callback);
}

module.exports = { exec, execFile };
