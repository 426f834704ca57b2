// The repl module: a readline interface that evaluates what it reads.

const { createCodedError } = require('internal/errors');
const { validateFunction } = require('internal/validators');
const { inspect } = require('internal/inspect');
const { Interface } = require('node/readline');
const { Recoverable, evaluate, isValidSyntax } = require('node/repl/evaluate');
const contexts = require('node/repl/context');
const { bindToServer, guardProcess, handleError } = require('node/repl/errors');

const REPL_MODE_SLOPPY = Symbol('repl-sloppy');
const REPL_MODE_STRICT = Symbol('repl-strict');
const CONTINUATION = '| ';

/** The server's own state. */
const SESSION = Symbol.for('mote.repl.session');

/** @type {((value: unknown) => string) & { options?: Record<string, any> }} */
const writer = (value) => inspect(value, writer.options);
writer.options = { ...inspect.defaultOptions, showProxy: true };

/** Reads the options, or the old form: `prompt, stream, eval, useGlobal, ignoreUndefined, replMode`. */
function readOptions(args) {
  const { 0: first, 1: stream, 2: evaluator, 3: useGlobal, 4: ignoreUndefined, 5: replMode } = args;
  const isObject = typeof first === 'object' && first !== null;
  const options = isObject
    ? { ...first }
    : { prompt: first, stream, eval: evaluator, useGlobal, ignoreUndefined, replMode };
  if (options.breakEvalOnSigint && options.eval) throw createCodedError('ERR_INVALID_REPL_EVAL_CONFIG');
  if (options.domain !== undefined)
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.domain', options.domain, 'is no longer supported');
  if (options.handleError !== undefined) validateFunction(options.handleError, 'options.handleError');
  if (!options.input && !options.output) {
    const both = options.stream ?? options.socket ?? process;
    options.input = both.stdin ?? both;
    options.output = both.stdout ?? both;
  }
  options.terminal = Boolean(options.terminal ?? options.output.isTTY);
  if (options.terminal) options.useColors ??= require('internal/inspect/colors').wantsColors(options.output);
  return options;
}

function runCommand(server, line) {
  const { 1: keyword, 2: rest } = /^\.([^\s.\d]\S*)\s*(.*)$/.exec(line.trim()) ?? [];
  if (keyword === undefined) return false;
  if (server.commands[keyword]) {
    server.commands[keyword].action.call(server, rest);
    return true;
  }
  // In the middle of an expression, this is a method call.
  if (server[SESSION].buffer !== '') return false;
  server.output.write('Invalid REPL keyword\n');
  server.displayPrompt();
  return true;
}

function submit(server, line) {
  const session = server[SESSION];
  const source = `${session.buffer}${line}\n`;
  server.eval(source, server.context, contexts.nextSourceName(), (error, ...results) => {
    if (line !== '') server.lines.push(line);
    if (error instanceof Recoverable && !session.mustFinish) {
      session.buffer = source;
    } else if (error && /^npm /.test(source)) {
      server.output.write(
        'npm should be run outside of the Node.js REPL, in your normal shell.\n(Press Ctrl+D to exit.)\n',
      );
      session.buffer = '';
    } else {
      require('node/repl/history').joinEntries(server, source);
      session.buffer = '';
      if (error) return handleError(server, error instanceof Recoverable ? error.err : error);
      if (results.length > 0 && !(server.ignoreUndefined && results[0] === undefined)) {
        if (!server.underscoreAssigned) server.last = results[0];
        server.output.write(`${server.writer(results[0])}\n`);
      }
    }
    server.displayPrompt();
  });
}

function onLine(server, given) {
  const line = given ?? '';
  const session = server[SESSION];
  session.sawInterrupt = false;
  if (session.waiting) {
    session.waiting.lines.push(line);
  } else if (server.editorMode) {
    session.buffer += `${line}\n`;
    if (line !== '') server.lines.push(line);
    const indentation = server._sawKeyPress && /^\s+/.exec(line);
    if (indentation) server.write(indentation[0]);
  } else if (!runCommand(server, line)) {
    submit(server, line);
  }
}

function onInterrupt(server) {
  const session = server[SESSION];
  if (session.waiting) return session.waiting.interrupt();
  const isIdle = server.line === '' && session.buffer === '';
  server.clearLine();
  setEditorMode(server, false);
  if (isIdle && session.sawInterrupt) return server.close();
  if (isIdle) server.output.write('(To exit, press Ctrl+C again or Ctrl+D or type .exit)\n');
  session.sawInterrupt = isIdle;
  session.buffer = '';
  server.displayPrompt();
}

function setEditorMode(server, isOn) {
  server.editorMode = isOn;
  server._prompt = isOn ? '' : server._initialPrompt;
}

/** Evaluates what is buffered, as it is: there is no more to come. */
function finishInput(server) {
  const session = server[SESSION];
  setEditorMode(server, false);
  session.mustFinish = true;
  try {
    submit(server, '');
  } finally {
    session.mustFinish = false;
  }
}

/** Defines `target[name]`, as a non-enumerable accessor that warns under `--pending-deprecation`. */
function definePendingDeprecation(target, name, get, set, message, code) {
  const wrapAccessor = (accessor) =>
    require('internal/options').pendingDeprecation
      ? require('internal/deprecate').deprecate(accessor, message, code)
      : accessor;
  Object.defineProperty(target, name, { get: wrapAccessor(get), set: wrapAccessor(set), configurable: true });
}

class REPLServer extends /** @type {new (options: object) => Record<PropertyKey, any>} */ (
  /** @type {any} */ (Interface)
) {
  /** @param {...any} args */
  constructor(...args) {
    const options = readOptions(args);
    const { input, output, terminal, historySize, prompt } = options;
    const completer =
      options.completer ?? ((line, callback) => require('node/repl/complete').complete(this, line, callback));
    super({ input, output, terminal, historySize, prompt, completer });
    const { replMode = REPL_MODE_SLOPPY } = options;
    const isStandalone = options[SESSION] === true;
    this[SESSION] = {
      buffer: '',
      isStandalone,
      handleError: options.handleError,
      sawInterrupt: false,
      mustFinish: false,
      waiting: null,
      finishInput,
      setEditorMode,
    };
    for (const flag of ['useColors', 'useGlobal', 'ignoreUndefined', 'breakEvalOnSigint', 'allowBlockingCompletions']) {
      this[flag] = Boolean(options[flag]);
    }
    Object.assign(this, { replMode, editorMode: false, last: undefined, lastError: undefined });
    this[SESSION].isStrict = () => this.replMode === REPL_MODE_STRICT;

    this.eval = bindToServer(this, options.eval ?? ((...rest) => evaluate(this, ...rest)));
    for (const name of ['input', 'output']) {
      const message = 'repl.inputStream and repl.outputStream are deprecated. Use repl.input and repl.output instead';
      definePendingDeprecation(
        this,
        `${name}Stream`,
        () => this[name],
        (stream) => (this[name] = stream),
        message,
        'DEP0141',
      );
    }
    this._initialPrompt = this._prompt;

    this.writer = options.writer ?? module.exports.writer;
    if (this.writer === writer) writer.options.colors = this.useColors;
    this.commands = Object.create(null);
    require('node/repl/commands').defineCommands(this);
    this.resetContext();
    if (!isStandalone) guardProcess(this);

    this.on('close', () => this.emit('exit'));
    this.on('SIGINT', () => onInterrupt(this));
    this.on('SIGCONT', () => this.displayPrompt(true));
    this.on('line', (line) => onLine(this, line));
    this.displayPrompt();
  }

  displayPrompt(preserveCursor) {
    if (this.closed) return;
    if (!this.editorMode) this._prompt = this[SESSION].buffer === '' ? this._initialPrompt : CONTINUATION;
    this.prompt(preserveCursor);
  }

  setPrompt(prompt) {
    this._initialPrompt = this._prompt = prompt;
  }

  clearBufferedCommand() {
    this[SESSION].buffer = '';
  }

  defineCommand(keyword, command) {
    const definition = typeof command === 'function' ? { action: command } : command;
    validateFunction(definition?.action, 'cmd.action');
    this.commands[keyword] = definition;
  }

  complete(line, callback) {
    if (this.completer.length === 2) this.completer(line, callback);
    else callback(null, this.completer(line));
  }

  createContext() {
    return contexts.createContext(this);
  }

  resetContext() {
    this.context = this.createContext();
    Object.assign(this, { underscoreAssigned: false, underscoreErrAssigned: false, lines: [] });
    contexts.defineLastValue(this, '_', 'last', 'underscoreAssigned');
    contexts.defineLastValue(this, '_error', 'lastError', 'underscoreErrAssigned');
    this.emit('reset', this.context);
  }

  setupHistory(settings, callback) {
    const given = typeof settings === 'object' && settings !== null ? settings : { filePath: settings };
    require('node/repl/history').setUp(this, given, given.onHistoryFileLoaded ?? callback);
  }

  /** Input that ends while a top-level await is pending closes the server only after that, and the lines behind it. */
  close() {
    const { waiting } = this[SESSION];
    if (waiting) waiting.mustClose = true;
    else process.nextTick(() => Interface.prototype.close.call(this));
  }

  _ttyWrite(text, key) {
    if (this.editorMode && key?.ctrl && key.name === 'd') {
      this._line();
      finishInput(this);
    } else if (!this.editorMode || !/^(?:up|down)$/.test(key?.name)) {
      Interface.prototype._ttyWrite.call(this, text, key);
    }
  }
}

/** @type {(...args: any[]) => any} */
const start = (...args) => new REPLServer(...args);

module.exports = { start, writer, REPLServer, REPL_MODE_SLOPPY, REPL_MODE_STRICT, Recoverable, isValidSyntax };

let builtinModules = require('node/module').builtinModules.filter((name) => !/^(?:_|node:)/.test(name));
for (const [name, code] of [
  ['builtinModules', 'DEP0191'],
  ['_builtinLibs', 'DEP0142'],
]) {
  const message = `repl.${name} is deprecated. Check module.builtinModules instead`;
  definePendingDeprecation(
    module.exports,
    name,
    () => builtinModules,
    (names) => (builtinModules = names),
    message,
    code,
  );
}
