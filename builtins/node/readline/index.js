// The readline module.

const { defineLazyProperties, defineLazyProperty } = require('internal/lazy');
const { BaseInterface, ask } = require('node/readline/interface');
const { cursorTo, moveCursor, clearLine, clearScreenDown } = require('node/readline/cursor');

/**
 * @this {any}
 * @param {any} input a stream, or all the options
 * @param {any} [output]
 * @param {Function} [completer]
 * @param {boolean} [terminal]
 */
function Interface(input, output, completer, terminal) {
  if (!(this instanceof Interface)) return Reflect.construct(Interface, [input, output, completer, terminal]);
  BaseInterface.call(this, input, output, completer, terminal);
}
Object.setPrototypeOf(Interface, BaseInterface);
Object.setPrototypeOf(Interface.prototype, BaseInterface.prototype);

/** @type {(query: string, options: any, callback?: (answer: string) => void) => void} */
Interface.prototype.question = function question(query, options, callback) {
  const onAnswer = typeof options === 'function' ? options : callback;
  if (typeof onAnswer === 'function') ask(this, query, options?.signal, onAnswer);
};

Interface.prototype.question[Symbol.for('nodejs.util.promisify.custom')] = function question(query, options) {
  return new Promise((resolve, reject) => ask(this, query, options?.signal, resolve, reject));
};

/** @type {(input: any, output?: any, completer?: Function, terminal?: boolean) => any} */
const createInterface = (input, output, completer, terminal) => Interface(input, output, completer, terminal);

module.exports = { Interface, clearLine, clearScreenDown, createInterface, cursorTo, moveCursor };
defineLazyProperties(module.exports, 'node/readline/keys', ['emitKeypressEvents']);
defineLazyProperty(module.exports, 'promises', () => require('node/readline/promises'));
