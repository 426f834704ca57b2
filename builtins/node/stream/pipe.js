// `pipe` and `unpipe`.

const { fail } = require('node/stream/lifecycle');
const { Listeners } = require('node/stream/listeners');

const isHeard = (emitter, type) => (emitter.listenerCount?.(type) ?? emitter.listeners(type).length) > 0;

/** The standard streams outlive whatever is piped to them. */
const shouldEnd = (destination, options) => options?.end !== false && !destination._isStdio;

function startWaiting(state, destination) {
  if (state.multiAwaitDrain) state.awaitDrainWriters.add(destination);
  else state.awaitDrainWriters = destination;
}

/** Returns whether the source now waits for no destination at all. */
function stopWaiting(state, destination) {
  if (state.multiAwaitDrain) {
    state.awaitDrainWriters.delete(destination);
    return state.awaitDrainWriters.size === 0;
  }
  if (state.awaitDrainWriters === destination) state.awaitDrainWriters = null;
  return state.awaitDrainWriters === null;
}

/**
 * @param {any} source
 * @param {any} destination
 * @param {{ end?: boolean }} [options]
 */
function pipe(source, destination, options) {
  const state = source._readableState;
  if (state.pipes.push(destination) === 2 && !state.multiAwaitDrain) {
    state.multiAwaitDrain = true;
    state.awaitDrainWriters = new Set(state.awaitDrainWriters ? [state.awaitDrainWriters] : []);
  }

  const listeners = new Listeners();
  let connected = true;
  let hasWaited = false;
  const disconnect = () => source.unpipe(destination);

  function drained() {
    if (stopWaiting(state, destination) && state.dataListening) source.resume();
  }

  function waitForDrain() {
    if (!connected) return;
    if (state.pipes.includes(destination)) startWaiting(state, destination);
    source.pause();
    if (!hasWaited) listeners.add(destination, 'drain', drained);
    hasWaited = true;
  }

  function destinationFailed(error) {
    disconnect();
    destination.removeListener('error', destinationFailed);
    if (isHeard(destination, 'error')) return;
    // This listener must not be what keeps the error from being thrown.
    const side = destination._writableState || destination._readableState;
    if (side && !side.errorEmitted) fail(destination, error);
    else destination.emit('error', error);
  }

  const sourceEnded = shouldEnd(destination, options) ? () => destination.end() : disconnect;
  if (state.endEmitted) process.nextTick(sourceEnded);
  else listeners.add(source, 'end', sourceEnded, 'once');

  listeners.add(destination, 'unpipe', (from, notice) => {
    // With the same pair piped twice, one `unpipe` undoes one of them.
    if (from !== source || notice?.hasUnpiped !== false) return;
    notice.hasUnpiped = true;
    connected = false;
    listeners.removeAll();
    if (hasWaited && state.awaitDrainWriters) drained();
  });
  listeners.add(source, 'data', (chunk) => {
    try {
      if (destination.write(chunk) === false) waitForDrain();
    } catch (error) {
      if (typeof destination.destroy !== 'function') throw error;
      destination.destroy(error);
    }
  });
  listeners.add(destination, 'error', destinationFailed, 'prependListener');
  listeners.add(destination, 'close', disconnect);
  listeners.add(destination, 'finish', disconnect);

  destination.emit('pipe', source);
  if (destination.writableNeedDrain === true) waitForDrain();
  else if (!state.flowing) source.resume();
  return destination;
}

/**
 * @param {any} source
 * @param {any} [destination] every one, if left out
 */
function unpipe(source, destination) {
  const { pipes } = source._readableState;
  const at = destination ? pipes.indexOf(destination) : 0;
  if (at < 0 || pipes.length === 0) return source;
  const removed = pipes.splice(at, destination ? 1 : pipes.length);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit('unpipe', source, { hasUnpiped: false });
  return source;
}

/**
 * The `pipe` of a bare Stream, which has no buffer.
 * @param {any} source
 * @param {any} destination
 * @param {{ end?: boolean }} [options]
 */
function pipeLegacy(source, destination, options) {
  const listeners = new Listeners();
  const disconnect = () => listeners.removeAll();

  listeners.add(source, 'data', (chunk) => {
    if (destination.writable && destination.write(chunk) === false) source.pause?.();
  });
  listeners.add(destination, 'drain', () => {
    if (source.readable) source.resume?.();
  });
  if (shouldEnd(destination, options)) {
    let isOver = false;
    const conclude = (method) => () => {
      if (isOver) return;
      isOver = true;
      destination[method]?.();
    };
    listeners.add(source, 'end', conclude('end'));
    listeners.add(source, 'close', conclude('destroy'));
  }
  for (const stream of [source, destination]) {
    const failed = (error) => {
      disconnect();
      if (!isHeard(stream, 'error')) stream.emit('error', error);
    };
    listeners.add(stream, 'error', failed, 'prependListener');
    listeners.add(stream, 'close', disconnect);
  }
  listeners.add(source, 'end', disconnect);
  destination.emit('pipe', source);
  return destination;
}

module.exports = { pipe, unpipe, pipeLegacy };
