// The readline/promises module.

const { createCodedError } = require('internal/errors');
const { validateBoolean, validateInteger } = require('internal/validators');
const { BaseInterface, ask } = require('node/readline/interface');
const { sequences } = require('node/readline/cursor');

class Interface extends /** @type {new (...args: any[]) => any} */ (/** @type {any} */ (BaseInterface)) {
  /**
   * @param {string} query
   * @param {{ signal?: any }} [options]
   * @returns {Promise<string>}
   */
  question(query, options) {
    return new Promise((resolve, reject) => ask(this, query, options?.signal, resolve, reject));
  }
}

/** Gathers cursor movements and erasures, to send them together. */
class Readline {
  #stream;
  #commitsAtOnce;
  #pending = '';

  /**
   * @param {any} stream
   * @param {{ autoCommit?: boolean }} [options]
   */
  constructor(stream, options) {
    if (typeof stream?.write !== 'function')
      throw createCodedError('ERR_INVALID_ARG_TYPE', 'stream', 'Writable', stream);
    this.#stream = stream;
    this.#commitsAtOnce = options?.autoCommit ?? false;
    validateBoolean(this.#commitsAtOnce, 'options.autoCommit');
  }

  #add(sequence) {
    if (!this.#commitsAtOnce) this.#pending += sequence;
    else if (sequence !== '') process.nextTick(() => this.#stream.write(sequence));
    return this;
  }

  cursorTo(x, y) {
    validateInteger(x, 'x');
    if (y !== undefined && y !== null) validateInteger(y, 'y');
    return this.#add(sequences.cursorTo(x, y));
  }

  moveCursor(dx, dy) {
    if (!dx && !dy) return this;
    validateInteger(dx, 'dx');
    validateInteger(dy, 'dy');
    return this.#add(sequences.moveCursor(dx, dy));
  }

  clearLine(direction) {
    validateInteger(direction, 'dir', -1, 1);
    return this.#add(sequences.clearLine(direction));
  }

  clearScreenDown() {
    return this.#add(sequences.clearScreenDown());
  }

  commit() {
    const text = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

/** @type {(input: any, output?: any, completer?: Function, terminal?: boolean) => Interface} */
const createInterface = (input, output, completer, terminal) => new Interface(input, output, completer, terminal);

module.exports = { Interface, Readline, createInterface };
