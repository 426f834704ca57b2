// The Console class, whose methods also serve the global console.

const { createCodedError } = require('internal/errors');
const { validateArray, validateInteger, validateObject, validateOneOf } = require('internal/validators');
const { inspect, formatValues } = require('internal/inspect');
const { wantsColors } = require('internal/inspect/colors');

const SINK = Symbol.for('mote.console.sink');
const OUT = 1;
const ERR = 2;

const ignore = () => {};

/** One for each stream, since a stream puts off equal callbacks as one. */
const writeCallbacks = new WeakMap();

function callbackFor(stream) {
  if (!writeCallbacks.has(stream)) {
    writeCallbacks.set(stream, (error) => {
      const willEmit = error && !stream._writableState?.errorEmitted;
      if (willEmit && stream.listenerCount('error') === 0) stream.once('error', ignore);
    });
  }
  return writeCallbacks.get(stream);
}

/** @type {(stream: any, text: string) => void} Logging must not end a program, whatever becomes of the stream. */
function writeQuietly(stream, text) {
  try {
    stream.once('error', ignore);
    stream.write(text, callbackFor(stream));
  } catch (error) {
    if (error instanceof RangeError && error.message.startsWith('Maximum call stack')) throw error;
  } finally {
    stream.removeListener?.('error', ignore);
  }
}

/** @type {(sink: { indent: string }, text: string) => string} */
const indented = ({ indent }, text) =>
  indent === '' ? `${text}\n` : `${indent}${text.replaceAll('\n', `\n${indent}`)}\n`;

const writeLine = (sink, fd, text) => sink.write(fd, indented(sink, text));
const formatFor = (sink, fd, values) => formatValues(sink.inspectOptions(fd), values);
const log = (console, fd, values) => writeLine(console[SINK], fd, formatFor(console[SINK], fd, values));

/** @type {(console: any) => Map<string, [number, number]>} */
const timersOf = (console) => (console[SINK].timers ??= new Map());
const countsOf = (console) => (console[SINK].counts ??= new Map());

function formatDuration(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(3)}s`;
  const hours = Math.floor(milliseconds / 3_600_000);
  const minutes = `${Math.floor(milliseconds / 60_000) % 60}`;
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3).padStart(6, '0');
  return hours > 0
    ? `${hours}:${minutes.padStart(2, '0')}:${seconds} (h:mm:ss.mmm)`
    : `${minutes}:${seconds} (m:ss.mmm)`;
}

function logTime(console, method, label, values) {
  const start = timersOf(console).get(label);
  if (!start) return process.emitWarning(`No such label '${label}' for console.${method}()`);
  const { 0: seconds, 1: nanoseconds } = process.hrtime(start);
  console.log('%s: %s', label, formatDuration(seconds * 1e3 + nanoseconds / 1e6), ...values);
}

function openGroup(console, labels) {
  if (labels.length > 0) console.log(...labels);
  console[SINK].indent += console[SINK].indentStep;
}

/** @type {Record<string, (this: any, ...args: any[]) => unknown>} */
const methods = {
  log(...values) {
    log(this, OUT, values);
  },

  info(...values) {
    log(this, OUT, values);
  },

  debug(...values) {
    log(this, OUT, values);
  },

  dirxml(...values) {
    log(this, OUT, values);
  },

  warn(...values) {
    log(this, ERR, values);
  },

  error(...values) {
    log(this, ERR, values);
  },

  dir(value, options) {
    const sink = this[SINK];
    writeLine(sink, OUT, inspect(value, { customInspect: false, ...sink.inspectOptions(OUT), ...options }));
  },

  time(label = 'default') {
    if (timersOf(this).has(`${label}`)) process.emitWarning(`Label '${label}' already exists for console.time()`);
    else timersOf(this).set(`${label}`, process.hrtime());
  },

  timeEnd(label = 'default') {
    logTime(this, 'timeEnd', `${label}`, []);
    timersOf(this).delete(`${label}`);
  },

  timeLog(label = 'default', ...values) {
    logTime(this, 'timeLog', `${label}`, values);
  },

  trace(...values) {
    const trace = { name: 'Trace', message: formatFor(this[SINK], ERR, values), stack: '' };
    Error.captureStackTrace(trace, this[SINK].entryOfTrace ?? methods.trace);
    this.error(trace.stack);
  },

  assert(condition, ...values) {
    if (condition) return;
    if (typeof values[0] === 'string') this.warn(`Assertion failed: ${values[0]}`, ...values.slice(1));
    else this.warn('Assertion failed', ...values);
  },

  clear() {
    if (this._stdout.isTTY && process.env.TERM !== 'dumb') this._stdout.write('\x1b[1;1H\x1b[0J');
  },

  count(label = 'default') {
    const count = (countsOf(this).get(`${label}`) ?? 0) + 1;
    countsOf(this).set(`${label}`, count);
    this.log(`${label}: ${count}`);
  },

  countReset(label = 'default') {
    if (!countsOf(this).delete(`${label}`)) process.emitWarning(`Count for '${label}' does not exist`);
  },

  group(...labels) {
    openGroup(this, labels);
  },

  groupCollapsed(...labels) {
    openGroup(this, labels);
  },

  groupEnd() {
    const sink = this[SINK];
    sink.indent = sink.indent.slice(sink.indentStep.length);
  },

  table(data, columns) {
    if (columns !== undefined) validateArray(columns, 'properties');
    const isTabular = typeof data === 'object' && data !== null;
    this.log(isTabular ? require('node/console/table').render(data, columns, this[SINK].inspectOptions(OUT)) : data);
  },
};

function checkOptions({ stdout, stderr, colorMode, inspectOptions, groupIndentation }) {
  if (typeof stdout?.write !== 'function') throw createCodedError('ERR_CONSOLE_WRITABLE_STREAM', 'stdout');
  if (stderr !== undefined && typeof stderr?.write !== 'function')
    throw createCodedError('ERR_CONSOLE_WRITABLE_STREAM', 'stderr');
  if (colorMode !== undefined) validateOneOf(colorMode, 'colorMode', ['auto', true, false]);
  if (groupIndentation !== undefined) validateInteger(groupIndentation, 'groupIndentation', 0, 1000);
  if (inspectOptions === undefined) return;
  validateObject(inspectOptions, 'options.inspectOptions');
  const each = inspectOptions instanceof Map ? [...inspectOptions.values()] : [inspectOptions];
  if (colorMode !== undefined && each.some(({ colors }) => colors !== undefined)) {
    throw createCodedError('ERR_INCOMPATIBLE_OPTION_PAIR', 'options.inspectOptions.color', 'colorMode');
  }
}

function createSink(console, { colorMode = 'auto', inspectOptions, groupIndentation = 2 }) {
  const streamOf = (fd) => (fd === OUT ? console._stdout : console._stderr);
  return {
    indent: '',
    indentStep: ' '.repeat(groupIndentation),
    write: (fd, text) => (console._ignoreErrors ? writeQuietly(streamOf(fd), text) : streamOf(fd).write(text)),
    inspectOptions(fd) {
      const given = inspectOptions instanceof Map ? inspectOptions.get(streamOf(fd)) : inspectOptions;
      return { ...given, colors: given?.colors ?? (colorMode === 'auto' ? wantsColors(streamOf(fd)) : colorMode) };
    },
  };
}

/**
 * @this {any}
 * @param {...any} args options, or `stdout, stderr, ignoreErrors`
 */
function Console(...args) {
  if (!Object.prototype.isPrototypeOf.call(Console.prototype, this)) return Reflect.construct(Console, args);
  const { 0: stdout, 1: stderr, 2: ignoreErrors } = args;
  const options = !stdout || typeof stdout.write === 'function' ? { stdout, stderr, ignoreErrors } : stdout;
  checkOptions(options);
  const hidden = (value) => ({ value, writable: true, configurable: true });
  Object.defineProperties(this, {
    [SINK]: { value: createSink(this, options) },
    [Symbol.toStringTag]: { value: 'console', configurable: true },
    _stdout: hidden(options.stdout),
    _stderr: hidden(options.stderr ?? options.stdout),
    _ignoreErrors: hidden(options.ignoreErrors === undefined || Boolean(options.ignoreErrors)),
  });
  Object.defineProperty(this, '_times', hidden(timersOf(this)));
  for (const name of Object.keys(methods))
    this[name] = Object.defineProperty(this[name].bind(this), 'name', { value: name });
}
Object.assign(Console.prototype, methods);
Object.defineProperty(Console, Symbol.hasInstance, { value: (value) => value?.[SINK] !== undefined });

const globalConsole = require('node/console');
globalConsole[SINK].entryOfTrace = globalConsole.trace;

/** The further methods of the global console speak to a debugger, and without one do nothing, as in Node. */
const globalMethods = {
  ...methods,
  profile: ignore,
  profileEnd: ignore,
  timeStamp: ignore,
  context: () => Object.fromEntries(Object.keys(methods).map((name) => [name, ignore])),
  createTask: () => ({ run: (action) => action() }),
};

module.exports = { Console, globalMethods, writeQuietly, indented, timersOf };
