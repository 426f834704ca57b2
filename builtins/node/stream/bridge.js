// One Duplex in front of a separate writable and readable stream, for `compose` and `Duplex.from`.

const Duplex = require('node/stream/duplex');
const { AbortError } = require('internal/errors');

/** A callback that is kept until something happens. */
class Slot {
  callback = null;

  fire = () => {
    const { callback } = this;
    this.callback = null;
    callback?.();
  };
}

/**
 * @param {object} parts
 * @param {any} parts.sink takes the writes; null if the result is not writable
 * @param {any} parts.source gives the reads; null if the result is not readable
 * @param {(flushed: () => void) => void} parts.whenFlushed says when the result may finish
 * @param {(error: unknown) => void} parts.tearDown destroys what is behind, which must then call `settle`
 * @returns {{ duplex: any, settle: (error?: unknown) => void }} `settle` reports that what is behind is done
 */
function bridge({ sink, source, whenFlushed, tearDown }) {
  /** @type {any} */
  const duplex = new Duplex({
    writable: sink !== null,
    readable: source !== null,
    writableObjectMode: !!sink?.writableObjectMode,
    readableObjectMode: !!source?.readableObjectMode,
  });

  if (sink !== null) {
    const drained = new Slot();
    const flushed = new Slot();
    sink.on('drain', drained.fire);
    whenFlushed(flushed.fire);
    duplex._write = (chunk, encoding, callback) => {
      if (sink.write(chunk, encoding)) callback();
      else drained.callback = callback;
    };
    duplex._final = (callback) => {
      flushed.callback = callback;
      sink.end();
    };
  }

  if (source !== null) {
    const readable = new Slot();
    source.on('readable', readable.fire);
    source.on('end', () => duplex.push(null));
    duplex._read = () => {
      for (let chunk; (chunk = source.read()) !== null;) if (!duplex.push(chunk)) return;
      readable.callback = duplex._read;
    };
  }

  let isSettled = false;
  let destroyed = null;
  duplex._destroy = (error, callback) => {
    if (!isSettled) {
      error ||= new AbortError();
      destroyed = callback;
    }
    tearDown(error);
    if (destroyed === null) callback(error);
  };

  function settle(error) {
    isSettled = true;
    if (destroyed !== null) destroyed(error);
    else if (error || (sink === null && source === null)) duplex.destroy(error);
  }
  return { duplex, settle };
}

module.exports = { bridge };
