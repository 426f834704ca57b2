// What both kinds of readline interface share: input, prompts, questions and closing.
//
// Programs replace the methods that begin with "_", to hide a password for one, so they are called through `this`.

const { createCodedError, createAbortError } = require('internal/errors');
const {
  validateAbortSignal,
  validateArray,
  validateNumber,
  validateString,
  validateUint32,
} = require('internal/validators');
const EventEmitter = require('node/events');
const { StringDecoder } = require('node/string_decoder');

/** The interface's own state. */
const STATE = Symbol('readline');

const isDumbTerminal = () => process.env.TERM === 'dumb';

function applyOptions(rl, options) {
  const {
    completer,
    history = [],
    historySize = 30,
    tabSize = 8,
    escapeCodeTimeout = 500,
    crlfDelay,
    signal,
  } = options;
  if (completer !== undefined && typeof completer !== 'function')
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'completer', completer);
  validateArray(history, 'history');
  validateNumber(historySize, 'historySize', 0);
  validateUint32(tabSize, 'tabSize', 1);
  validateAbortSignal(signal, 'options.signal');
  if (!Number.isFinite(escapeCodeTimeout))
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'input.escapeCodeTimeout', escapeCodeTimeout);
  Object.assign(rl, { completer, history, historySize, tabSize, escapeCodeTimeout });
  rl.input = options.input;
  rl.output = options.output;
  rl.terminal = Boolean(options.terminal ?? options.output?.isTTY);
  rl.crlfDelay = Math.max(100, crlfDelay || 0);
  rl.removeHistoryDuplicates = Boolean(options.removeHistoryDuplicates);
  rl._prompt = options.prompt ?? '> ';
}

function listen(rl, emitter, type, listener) {
  emitter.on(type, listener);
  rl.once('close', () => emitter.removeListener(type, listener));
}

function connect(rl) {
  const { input, output } = rl;
  listen(rl, input, 'error', (error) => rl.emit('error', error));
  listen(rl, input, 'end', () => {
    const rest = rl.terminal ? rl.line : rl._line_buffer;
    if (rest) rl.emit('line', rest);
    rl.close();
  });
  if (rl.terminal) {
    require('node/readline/keys').emitKeypressEvents(input, rl);
    listen(rl, input, 'keypress', (text, key) => rl._ttyWrite(text, key));
    rl._setRawMode(true);
    if (output) listen(rl, output, 'resize', () => rl._refreshLine());
  } else {
    rl._decoder = new StringDecoder('utf8');
    listen(rl, input, 'data', (chunk) => rl._normalWrite(chunk));
  }
}

/**
 * @this {any}
 * @param {any} input a stream, or all the options
 * @param {any} [output]
 * @param {Function} [completer]
 * @param {boolean} [terminal]
 */
function BaseInterface(input, output, completer, terminal) {
  EventEmitter.call(this);
  const options = input?.input ? input : { input, output, completer, terminal };
  applyOptions(this, options);
  Object.assign(this, { line: '', cursor: 0, prevRows: 0, historyIndex: -1, isCompletionEnabled: true });
  Object.assign(this, {
    _line_buffer: '',
    _questionCallback: null,
    _previousKey: null,
    _sawReturnAt: 0,
    _sawKeyPress: false,
  });
  this[STATE] = { undone: [], edits: [], killed: [], search: null, abandonQuestion: null, lines: null };
  connect(this);

  const { signal } = options;
  if (signal?.aborted) {
    process.nextTick(() => this.close());
  } else if (signal) {
    const subscription = EventEmitter.addAbortListener(signal, () => this.close());
    this.once('close', () => subscription[Symbol.dispose]());
  }
  this.input.resume();
}

function refuseIfClosed(rl) {
  if (rl.closed) throw createCodedError('ERR_USE_AFTER_CLOSE', 'readline');
}

/**
 * Asks a question, unless `signal` aborts first.
 * @param {any} rl
 * @param {string} query
 * @param {any} signal
 * @param {(answer: string) => void} onAnswer
 * @param {(error: Error) => void} [onAbort]
 */
function ask(rl, query, signal, onAnswer, onAbort) {
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) return onAbort?.(createAbortError(signal));
  refuseIfClosed(rl);
  if (rl._questionCallback) return rl.prompt();

  const subscription =
    signal &&
    EventEmitter.addAbortListener(signal, () => {
      if (takeQuestion(rl)) rl.clearLine();
      onAbort?.(createAbortError(signal));
    });
  rl._oldPrompt = rl._prompt;
  rl.setPrompt(query);
  rl[STATE].abandonQuestion = onAbort;
  rl._questionCallback = (answer) => {
    subscription?.[Symbol.dispose]();
    onAnswer(answer);
  };
  rl.prompt();
}

/** Ends the open question, and returns its callback. */
function takeQuestion(rl) {
  const callback = rl._questionCallback;
  if (callback) rl.setPrompt(rl._oldPrompt);
  rl._questionCallback = rl[STATE].abandonQuestion = null;
  return callback;
}

function splitLines(text) {
  const unixText = text.includes('\r') ? text.replaceAll('\r\n', '\n').replaceAll('\r', '\n') : text;
  return unixText.includes('\u2028') || unixText.includes('\u2029')
    ? unixText.split(/[\n\u2028\u2029]/)
    : unixText.split('\n');
}

/** @type {ThisType<any> & Record<PropertyKey, any>} */
const methods = {
  get columns() {
    return this.output?.columns || Infinity;
  },

  setPrompt(prompt) {
    this._prompt = prompt;
  },

  getPrompt() {
    return this._prompt;
  },

  prompt(preserveCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || isDumbTerminal()) return this._writeToOutput(this._prompt);
    if (!preserveCursor) this.cursor = 0;
    this._refreshLine();
  },

  pause() {
    refuseIfClosed(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    refuseIfClosed(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  },

  write(data, key) {
    refuseIfClosed(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  },

  _setRawMode(mode) {
    const wasRaw = this.input.isRaw;
    this.input.setRawMode?.(mode);
    return wasRaw;
  },

  _writeToOutput(text) {
    validateString(text, 'stringToWrite');
    this.output?.write(text);
  },

  _onLine(line) {
    if (this._questionCallback) takeQuestion(this)(line);
    else this.emit('line', line);
  },

  _normalWrite(chunk) {
    if (chunk === undefined) return;
    let text = this._decoder.write(chunk);
    if (text === '') return;
    if (text[0] === '\n' && this._sawReturnAt && Date.now() - this._sawReturnAt <= this.crlfDelay) text = text.slice(1);
    this._sawReturnAt = text.endsWith('\r') ? Date.now() : 0;
    const lines = splitLines(text);
    lines[0] = this._line_buffer + lines[0];
    this._line_buffer = lines.pop();
    for (let i = 0; i < lines.length; i++) this._onLine(lines[i]);
  },

  [Symbol.asyncIterator]() {
    if (this[STATE].lines) return this[STATE].lines;
    // Lines that are still queued may be read after the input has closed the interface.
    const source = {
      on: (type, listener) => this.on(type, listener),
      removeListener: (type, listener) => this.removeListener(type, listener),
      pause: () => this.closed || this.pause(),
      resume: () => this.closed || this.resume(),
    };
    const { iterate } = require('node/events/helpers');
    return (this[STATE].lines = iterate(source, 'line', { close: ['close'], highWaterMark: 1024 }, (args) => args[0]));
  },

  [Symbol.dispose]() {
    this.close();
  },
};

module.exports = { BaseInterface, STATE, ask, isDumbTerminal };

Object.setPrototypeOf(BaseInterface, EventEmitter);
Object.setPrototypeOf(BaseInterface.prototype, EventEmitter.prototype);
for (const part of [methods, require('node/readline/editor').methods]) {
  Object.defineProperties(BaseInterface.prototype, Object.getOwnPropertyDescriptors(part));
}
