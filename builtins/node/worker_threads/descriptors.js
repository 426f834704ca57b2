// A worker's `trackUnmanagedFds`: what it opens with `fs` is closed when it ends.

const fs = internalBinding('fs');
const { trackDescriptor } = internalBinding('worker');
const { open, close } = fs;

function noteOpened(fd) {
  if (trackDescriptor(fd, true)) process.emitWarning(`File descriptor ${fd} opened in unmanaged mode twice`);
  return fd;
}

/** @type {any} */
const tracked = {
  open(path, flags, mode, done) {
    if (done === undefined) return noteOpened(open(path, flags, mode));
    open(path, flags, mode, (error, fd) => (error ? done(error) : done(null, noteOpened(fd))));
  },
  close(fd, done) {
    if (!trackDescriptor(fd, false))
      process.emitWarning(`File descriptor ${fd} closed but not opened in unmanaged mode`);
    close(fd, done);
  },
};
Object.assign(fs, tracked);
