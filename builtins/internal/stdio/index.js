// Standard output without streams, until the program asks for them.

let { write } = internalBinding('process');
let open = (fd) => require('internal/stdio/streams').open(fd);

const NAMES = ['stdin', 'stdout', 'stderr'];
/** The streams that have been opened, by descriptor. */
const opened = [undefined, undefined, undefined];
const handleError = (fd, error) => error && require('internal/stdio/write_errors')(fd, error);
/** @type {((error: Error) => void)[]} */
const writeCallbacks = [];

/**
 * Defines `stdin`, `stdout` and `stderr`, each opened when first read.
 * @param {object} target
 */
function defineStreams(target) {
  for (let fd = 0; fd < 3; fd++) {
    const get = () => (opened[fd] ??= open(fd));
    primordials.defineProperty(target, NAMES[fd], { enumerable: true, configurable: true, get });
  }
}

/**
 * Writes to standard output or error as the console does: in order with the stream, and without throwing.
 * @param {1 | 2} fd
 * @param {string | Uint8Array} text
 */
function print(fd, text) {
  const stream = opened[fd];
  if (stream === undefined) {
    try {
      write(fd, text);
    } catch (error) {
      handleError(fd, error);
    }
  } else {
    stream.write(text, (writeCallbacks[fd] ??= (error) => handleError(fd, error)));
  }
}

/**
 * Sends a worker's output to its parent.
 * @param {(fd: number) => object} openStream
 * @param {typeof write} writeDirectly
 */
function redirect(openStream, writeDirectly) {
  open = openStream;
  write = writeDirectly;
}

module.exports = { redirect, defineStreams, print, opened };
