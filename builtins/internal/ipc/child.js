// The child's end of the channel that `fork` makes.

/** @param {number | string} fd */
exports.connect = (fd) => {
  const serialization = process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  // Grandchildren must not take the channel for theirs.
  delete process.env.NODE_CHANNEL_FD;
  delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  const { handle, control } = require('internal/ipc/channel')(process, Number(fd), serialization);
  handle.unref();
  const needsChannel = (event) => event === 'message' || event === 'disconnect';
  process.on('newListener', (event) => needsChannel(event) && control.refCounted());
  process.on('removeListener', (event) => needsChannel(event) && control.unrefCounted());
};
