// The global console. Printing strings needs only this file; class.js has the rest.

const { print, opened } = require('internal/stdio');

const binding = internalBinding('process');

/** Holds each console's sink: where its output goes, and how it is formatted. */
const SINK = Symbol.for('mote.console.sink');

const full = () => require('node/console/class');
const terminals = [];

/** Streams are numbered as descriptors are: 1 and 2. */
const sink = {
  indent: '',
  indentStep: '  ',
  /** Streams that the program put in place of the standard ones. */
  replaced: [],
  /** The diagnostics channels of the logging methods, once a program asks for them. */
  channels: null,

  stream: (fd) => sink.replaced[fd] ?? (fd === 1 ? process.stdout : process.stderr),

  write(fd, text) {
    if (sink.replaced[fd] === undefined) print(fd, text);
    else full().writeQuietly(sink.replaced[fd], text);
  },

  inspectOptions(fd) {
    const stream = sink.replaced[fd] ?? opened[fd];
    const isTerminal = stream ? stream.isTTY : (terminals[fd] ??= binding.isTerminal(fd));
    if (!isTerminal && binding.getEnv('FORCE_COLOR') === undefined) return undefined;
    return { colors: require('internal/inspect/colors').wantsColors(sink.stream(fd)) };
  },
};

function logger(name, fd) {
  return {
    [name](...values) {
      if (sink.channels !== null) sink.channels[`console.${name}`]?.publish(values);
      const count = values.length;
      let strings = 0;
      while (strings < count && typeof values[strings] === 'string') strings++;
      let text;
      if (strings === count && count === 1) text = values[0];
      else if (strings === count && !values[0]?.includes('%')) text = values.join(' ');
      else text = require('internal/inspect').formatValues(sink.inspectOptions(fd), values);
      sink.write(fd, sink.indent === '' ? `${text}\n` : full().indented(sink, text));
    },
  }[name];
}

const console = Object.create({});
console.log = logger('log', 1);
console.info = logger('info', 1);
console.debug = logger('debug', 1);
console.warn = logger('warn', 2);
console.error = logger('error', 2);

const OTHER_METHODS =
  'dir time timeEnd timeLog trace assert clear count countReset group groupCollapsed groupEnd table dirxml ' +
  'profile profileEnd timeStamp context createTask';
OTHER_METHODS.split(' ').forEach((name) => {
  console[name] = { [name]: (...args) => full().globalMethods[name].apply(console, args) }[name];
});
require('internal/lazy').defineLazyProperties(console, 'node/console/class', ['Console']);

const streamProperty = (fd) => ({
  configurable: true,
  get: () => sink.stream(fd),
  set(stream) {
    sink.replaced[fd] = stream;
  },
});

module.exports = Object.defineProperties(console, {
  [SINK]: { value: sink },
  [Symbol.toStringTag]: { value: 'console', configurable: true },
  _stdout: streamProperty(1),
  _stderr: streamProperty(2),
  _times: { configurable: true, get: () => full().timersOf(console) },
  _ignoreErrors: { value: true, writable: true, configurable: true },
});
