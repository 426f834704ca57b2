// process.stdin, process.stdout and process.stderr.
//
// Many programs only write strings to an output or ask whether it is a terminal, which needs no stream code. So an
// output starts as a shell, whose prototype is a proxy that turns it into the real stream when anything else is asked.

const binding = internalBinding('tty');

/** Absent unless the output is a terminal. */
const TERMINAL_FACTS = ['isTTY', 'columns', 'rows', 'getColorDepth', 'hasColors'];

function openOutput(fd) {
  const kind = binding.kind(fd);
  let prototype;
  const real = () => (prototype ??= require('internal/stdio/output')(output, fd, kind));

  function write(chunk, encoding, callback) {
    const isPlain =
      typeof chunk === 'string' && (encoding === undefined || typeof encoding === 'function') && !callback;
    const status = prototype || !isPlain ? -1 : binding.writeText(fd, chunk);
    // After a failure the stream tries again, and reports it. If `chunk` was queued, an empty write starts the wait.
    if (status !== 0) return real().write.call(this, status > 0 ? '' : chunk, encoding, callback);
    if (encoding) process.nextTick(encoding, null);
    return true;
  }

  function get(_, key, receiver) {
    if (!prototype && key === 'write') return write;
    if (!prototype && kind !== 'tty' && TERMINAL_FACTS.includes(key)) return undefined;
    if (!prototype && key === 'isTTY') return true;
    real();
    return Reflect.get(output, key, receiver);
  }

  const output = {
    __proto__: new Proxy(
      {},
      {
        get,
        set: (_, key, value, receiver) => real() && Reflect.set(output, key, value, receiver),
        has: (_, key) => real() && key in output,
        getPrototypeOf: real,
      },
    ),
    _type: kind === 'file' ? 'fs' : kind,
    fd,
    _isStdio: true,
  };
  return output;
}

/** @type {(fd: number) => any} */
exports.open = (fd) => (fd === 0 ? require('internal/stdio/input')() : openOutput(fd));
