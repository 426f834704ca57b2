// The control sequences that move a terminal's cursor and erase.

const { createCodedError } = require('internal/errors');
const { validateFunction } = require('internal/validators');

const step = (distance, back, forth) => (distance ? `\x1b[${Math.abs(distance)}${distance < 0 ? back : forth}` : '');

const sequences = {
  cursorTo: (x, y) => (typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`),
  moveCursor: (dx, dy) => step(dx, 'D', 'C') + step(dy, 'A', 'B'),
  clearLine: (direction) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: () => '\x1b[0J',
};

function send(stream, sequence, callback) {
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (stream !== undefined && stream !== null && sequence !== '') return stream.write(sequence, callback);
  if (callback) process.nextTick(callback, null);
  return true;
}

/** @type {(stream: any, x: number, y?: any, callback?: Function) => boolean} */
function cursorTo(stream, x, y, callback) {
  if (typeof y === 'function') return cursorTo(stream, x, undefined, y);
  if (Number.isNaN(x)) throw createCodedError('ERR_INVALID_ARG_VALUE', 'x', x);
  if (Number.isNaN(y)) throw createCodedError('ERR_INVALID_ARG_VALUE', 'y', y);
  if (stream && typeof x !== 'number' && typeof y === 'number') throw createCodedError('ERR_INVALID_CURSOR_POS');
  return send(stream, typeof x === 'number' ? sequences.cursorTo(x, y) : '', callback);
}

/** @type {(stream: any, dx: number, dy: number, callback?: Function) => boolean} */
const moveCursor = (stream, dx, dy, callback) => send(stream, sequences.moveCursor(dx, dy), callback);

/** @type {(stream: any, direction: number, callback?: Function) => boolean} */
const clearLine = (stream, direction, callback) => send(stream, sequences.clearLine(direction), callback);

/** @type {(stream: any, callback?: Function) => boolean} */
const clearScreenDown = (stream, callback) => send(stream, sequences.clearScreenDown(), callback);

module.exports = { sequences, cursorTo, moveCursor, clearLine, clearScreenDown };
