// The REPL's default evaluator. The engine compiles top-level await itself, so input is never rewritten.

const { createCodedError } = require('internal/errors');
const vm = require('node/vm');

const { internalValues } = internalBinding('types');

const SESSION = Symbol.for('mote.repl.session');
const ALLOWS_AWAIT = Symbol.for('mote.vm.allowsAwait');
const MAY_BE_EARLY_END = /Unexpected end|[Mm]issing|Unterminated|Invalid or unexpected/;

/** What an evaluator reports when the input is unfinished rather than wrong. */
class Recoverable extends SyntaxError {
  /** @param {unknown} [cause] */
  constructor(cause) {
    super();
    this.err = cause;
  }
}

/** @returns {{ script?: any, error?: any, awaits: boolean }} */
function tryCompile(source, filename, awaits) {
  const importModuleDynamically = require('node/vm/imports').REPL_LOADER;
  try {
    return { script: new vm.Script(source, { filename, importModuleDynamically, [ALLOWS_AWAIT]: awaits }), awaits };
  } catch (error) {
    return { error, awaits };
  }
}

/** Input in braces is an object if it can be; `await` is a keyword if it can be. */
function compile(source, filename, isStrict) {
  const prologue = isStrict && source.trim() !== '' ? "'use strict'; void 0;" : '';
  const mayBeObject = /^\s*\{/.test(source) && !source.trimEnd().endsWith(';');
  const attempts = [];
  for (const text of mayBeObject ? [`(${source})`, source] : [source]) {
    for (const awaits of source.includes('await') ? [true, false] : [false]) {
      const attempt = tryCompile(prologue + text, filename, awaits);
      if (attempt.script) return attempt;
      if (text === source) attempts.push(attempt);
    }
  }
  return attempts[0];
}

/** Whether the parser ran out of input: then its complaint changes once something follows. */
function isUnfinished(source) {
  const complaint = (text) => {
    const { error } = tryCompile(text, 'REPL', source.includes('await'));
    return error && `${internalBinding('stack').throwSite(error)?.slice(1, 3)} ${error.message}`;
  };
  const endsEarly = (text) => {
    const original = complaint(text);
    return (
      MAY_BE_EARLY_END.test(original ?? '') &&
      ['\n\n', '`', '*/', "'", '"'].some((ending) => complaint(text + ending) !== original)
    );
  };
  // What is wrong as a block may be the start of an object.
  return endsEarly(source) || (/^\s*\{/.test(source) && endsEarly(`0, ${source}`));
}

/** @type {(source: string) => boolean} */
const isValidSyntax = (source) => compile(source, 'REPL', false).script !== undefined;

function explainImport(error) {
  const before = error.message;
  if (before !== 'Cannot use import statement outside a module') return error;
  error.message =
    'Cannot use import statement inside the Node.js REPL, alternatively use dynamic import: await import(…)';
  error.stack = error.stack.replace(before, error.message);
  return error;
}

function runScript(server, script, context) {
  const { breakEvalOnSigint: breakOnSigint } = server;
  // Only outside raw mode does the terminal turn Ctrl+C into a signal.
  const wasRaw = breakOnSigint && server.terminal && server._setRawMode(false);
  try {
    const options = { displayErrors: false, breakOnSigint };
    return server.useGlobal ? script.runInThisContext(options) : script.runInContext(context, options);
  } finally {
    if (wasRaw) server._setRawMode(true);
  }
}

/** Holds further lines back until the promise settles or the user interrupts. */
function awaitResult(server, promise, succeed, fail) {
  const session = server[SESSION];
  const waiting = { lines: [], mustClose: false, interrupt: null };
  const ending = (report) => (outcome) => {
    if (session.waiting !== waiting) return;
    session.waiting = null;
    process.removeListener('SIGINT', waiting.interrupt);
    report(outcome);
    for (const line of waiting.lines) server.emit('line', line);
    if (waiting.mustClose) server.close();
  };
  waiting.interrupt = () => ending(fail)(createCodedError('ERR_SCRIPT_EXECUTION_INTERRUPTED'));
  session.waiting = waiting;
  if (server.breakEvalOnSigint) process.on('SIGINT', waiting.interrupt);
  promise.then(ending(succeed), ending(fail));
}

/**
 * @param {any} server
 * @param {...any} args source, context, file name, and an `(error, result)` callback
 */
function evaluate(server, ...args) {
  const { 0: source, 1: context, 2: filename, 3: callback } = args;
  if (source === '\n') return callback(null);
  const { script, error, awaits } = compile(source, filename, server[SESSION].isStrict());
  if (!script) return callback(isUnfinished(source) ? new Recoverable(error) : explainImport(error));

  // A callback cannot tell a thrown null from no error.
  const fail = (thrown) => (thrown ? callback(thrown) : require('node/repl/errors').handleError(server, thrown));
  const outerDomain = process.domain;
  let result;
  try {
    result = runScript(server, script, context);
  } catch (thrown) {
    // A domain that the input entered stays active after a throw, and has the first claim on the error.
    const { domain } = process;
    if (!domain || domain === outerDomain || domain.listenerCount('error') === 0) return fail(thrown);
    domain.exit();
    server.clearBufferedCommand();
    return void domain.emit('error', thrown);
  }
  if (!awaits) return callback(null, result);
  const succeed = ({ value }) => callback(null, value);
  const { 0: state, 1: outcome } = internalValues(result);
  if (state === 1) succeed(outcome);
  else awaitResult(server, result, succeed, fail);
}

module.exports = { Recoverable, evaluate, isValidSyntax };
