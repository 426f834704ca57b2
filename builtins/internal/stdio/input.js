const binding = internalBinding('tty');

function makeStream(kind) {
  if (kind === 'tty') return new (require('node/tty/streams').ReadStream)(0);
  if (kind === 'file') return new (require('node/fs/streams').ReadStream)(null, { fd: 0, autoClose: false });
  if (kind === 'pipe')
    return new (require('node/net').Socket)({ fd: 0, readable: true, writable: false, manualStart: true });
  const empty = new (require('node/stream/readable'))({ read() {} });
  empty.push(null);
  return empty;
}

/** Opens standard input. It keeps the process alive only while it is being read and is not paused. */
module.exports = function openInput() {
  // A channel on descriptor 0 has its own reader.
  const stdin = makeStream(process.channel?.fd === 0 ? 'unknown' : binding.kind(0));
  stdin.fd = 0;
  const stopReading = () => {
    if (!stdin._handle || stdin.readableFlowing) return;
    stdin._readableState.reading = false;
    stdin._handle.readStop();
  };
  stopReading();
  return stdin.on('pause', () => process.nextTick(stopReading));
};
