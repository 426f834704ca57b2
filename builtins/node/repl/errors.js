// How a REPL shows what its input threw.

const { createCodedError } = require('internal/errors');
const asyncContext = require('internal/async_context');
const { isNativeError } = require('node/util/types');

const SESSION = Symbol.for('mote.repl.session');

/** A nameless frame of an input: its top level, or a callback. What lies below the last is not the user's. */
const TOP_FRAME = /^(?: {4}at )?(?:async )?(?:\w+\.<anonymous> \()?REPL\d+:\d+:\d+/;

/** The location, the source line and the caret that open a syntax error's stack. */
const SOURCE_EXCERPT = /^(.*:\d+)\n(.*\n[ \t]*\^*\n\n)/;

/** Cuts the REPL's own frames off, and returns the source excerpt that was in front, if any. */
function trimStack(error) {
  let { stack } = error;
  const excerpt = SOURCE_EXCERPT.exec(stack);
  if (excerpt) stack = stack.slice(excerpt[0].length);
  const lines = stack.split('\n');
  const top = lines.findLastIndex((line) => TOP_FRAME.test(line));
  const isSyntaxError = error.name === 'SyntaxError' || error.code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED';
  let kept = top === -1 ? lines : lines.slice(0, top);
  // Where a built-in module failed, its public function says enough.
  const entry = kept.findIndex((line) => /^ {4}at .*node:(?!internal)/.test(line));
  const isNoise = (line, at) => isSyntaxError || (at < entry && line.includes('node:internal/'));
  kept = kept.filter((line, at) => !line.startsWith('    at ') || !isNoise(line, at));
  // A custom Error.prepareStackTrace may end each line with a joint of its own.
  const joint = top > 0 ? /(?<=\d)\D*$/.exec(lines[top])?.[0] : '';
  const text = kept.join('\n');
  error.stack = joint && text.endsWith(joint) ? text.slice(0, -joint.length) : text;
  if (!excerpt || !isSyntaxError) return '';
  return /^REPL\d+:/.test(excerpt[1]) ? excerpt[2] : excerpt[0];
}

function describe(server, error) {
  let excerpt = '';
  if (isNativeError(error)) {
    try {
      if (typeof error.stack === 'string') excerpt = trimStack(error);
    } catch {
      // A frozen error shows as it is.
    }
  }
  let text = server.writer(error);
  // An error without frames prints in brackets.
  if (isNativeError(error) && text[0] === '[' && text.endsWith(']')) text = text.slice(1, -1);
  const isLong = text.indexOf('\n') >= 80 || (!text.includes('\n') && text.length >= 80);
  return `${excerpt}Uncaught${isLong ? ':\n' : ' '}${text}\n`;
}

/**
 * Offers `error` to the option `handleError`, and prints it unless that decides otherwise.
 * @type {(server: any, error: unknown) => boolean}
 * @returns whether the error is handled
 */
function handleError(server, error) {
  const handler = server[SESSION].handleError;
  const action = handler ? handler.call(server, error) : 'print';
  server.clearBufferedCommand();
  if (action === 'print') printError(server, error);
  else if (action !== 'ignore' && action !== 'unhandled') {
    const detail = 'External REPL error handler must return either "ignore", "print", or "unhandled", but received: ';
    throw createCodedError('ERR_INVALID_STATE', detail + String(action));
  }
  return action !== 'unhandled';
}

function printError(server, error) {
  const text = describe(server, error);
  if (!server.underscoreErrAssigned) server.lastError = error;
  if (server[SESSION].isStandalone && process.listenerCount('uncaughtException') > 0) {
    process.nextTick(() => {
      process.emit('uncaughtException', error);
      server.displayPrompt();
    });
  } else {
    server.output.write(text);
    server.displayPrompt();
  }
}

/** The server whose input started the running code. */
const getCurrentServer = () => asyncContext.find(asyncContext.current(), SESSION)?.value;

process.addUncaughtExceptionCaptureCallback((error) => {
  const server = getCurrentServer();
  return server !== undefined && handleError(server, error);
});

/** @type {(server: object, evaluate: Function) => Function} Routes asynchronous errors to `server`. */
function bindToServer(server, evaluate) {
  return function (...args) {
    const previous = asyncContext.enter(asyncContext.withEntry(asyncContext.current(), SESSION, server));
    try {
      return Reflect.apply(evaluate, this, args);
    } finally {
      asyncContext.enter(previous);
    }
  };
}

const guarded = new Set();

function refuseListener(type, listener) {
  if (type !== 'uncaughtException' || !guarded.has(getCurrentServer())) return;
  if (listener.name === 'domainUncaughtExceptionClear') return;
  throw createCodedError('ERR_INVALID_REPL_INPUT', 'Listeners for `uncaughtException` cannot be used in the REPL');
}

/** @type {(server: any) => void} The input of a REPL inside a program must not take over that program's errors. */
function guardProcess(server) {
  if (guarded.size === 0) process.prependListener('newListener', refuseListener);
  guarded.add(server);
  server.once('exit', () => {
    guarded.delete(server);
    if (guarded.size === 0) process.removeListener('newListener', refuseListener);
  });
}

module.exports = { bindToServer, guardProcess, handleError };
