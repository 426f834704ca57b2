const Duplex = require('node/stream/duplex');

/**
 * Two duplex streams, each of which reads what is written to the other.
 * @param {object} [options]
 */
function duplexPair(options) {
  /** For each side, the callback of the write that it has received but not yet asked to follow. */
  const held = [null, null];
  const sides = [0, 1].map((index) => {
    const side = new Duplex(options);
    const other = () => sides[1 - index];
    side._read = () => {
      const callback = held[index];
      held[index] = null;
      callback?.();
    };
    side._write = (chunk, _encoding, callback) => {
      if (chunk.length === 0 && !side.writableObjectMode) return process.nextTick(callback);
      other().push(chunk);
      held[1 - index] = callback;
    };
    side._final = (callback) => {
      other().on('end', callback);
      other().push(null);
    };
    // The other side hears of it, but the error stays on this one.
    side._destroy = (error, callback) => {
      if (error) process.nextTick(() => other().destroy());
      else if (!other().destroyed) other().push(null);
      callback(error);
    };
    return side;
  });
  return sides;
}

module.exports = { duplexPair };
