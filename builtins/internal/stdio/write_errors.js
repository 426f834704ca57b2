// What the console does when a write fails.

const { opened } = require('internal/stdio');

const ignore = () => {};
/** By descriptor: false in the turn of the first EPIPE, and true after it. */
const isBroken = [];

/**
 * Ignores `error`, unless the reader closed the pipe in an earlier turn of the loop. So a script that only prints runs
 * to its end, and a program that would print for ever gets the stream's 'error' event, as in Node.
 * @param {1 | 2} fd
 * @param {Error & { code?: string }} error
 */
module.exports = function handleWriteError(fd, error) {
  if (error.code === 'EPIPE') {
    if (isBroken[fd]) return;
    if (isBroken[fd] === undefined) {
      isBroken[fd] = false;
      require('node/timers').setImmediate(() => {
        isBroken[fd] = true;
        // Opens the stream, through which the console then writes.
        void (fd === 1 ? process.stdout : process.stderr);
      });
    }
  }
  if (opened[fd]?.listenerCount('error') === 0) opened[fd].once('error', ignore);
};
