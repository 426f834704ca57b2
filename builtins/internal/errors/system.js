// Builds the errors of failed system calls.

const { describe } = internalBinding('errno');

/**
 * @param {number} errno
 * @param {string} syscall
 * @param {{ path?: string, dest?: string, address?: string | null, port?: number, brief?: boolean } | undefined} details
 * @param {Function} caller the stack starts below this function
 */
function create(errno, syscall, details, caller) {
  if (errno > 0) errno = -errno;
  const { 0: code, 1: description } = describe(errno) ?? [
    `Unknown system error ${errno}`,
    `Unknown system error ${errno}`,
  ];
  const { path, dest, address, port, brief } = details ?? {};

  let message = `${code}: ${description}, ${syscall}`;
  if (syscall === 'uv_cwd' && code === 'ENOENT') {
    const cause = 'the current working directory was likely removed without changing the working directory';
    message = `${code}: process.cwd failed with error ${description}, ${cause}, ${syscall}`;
  }
  if (brief || address !== undefined) message = `${syscall} ${code}`;
  if (address) message += port > 0 ? ` ${address}:${port}` : ` ${address}`;
  if (path !== undefined) message += ` '${path}'`;
  if (dest !== undefined) message += ` -> '${dest}'`;
  if (code === 'ENOENT' && `${path}`.startsWith('/@app/') && internalBinding('modules').isBuiltApp) {
    message += '; if this app was built without it, build again with --asset PATH';
  }

  /** @type {any} */
  const error = new Error(message);
  error.errno = errno;
  error.code = code;
  error.syscall = syscall;
  if (path !== undefined) error.path = path;
  if (dest !== undefined) error.dest = dest;
  if (address !== undefined) error.address = address;
  if (port) error.port = port;
  primordials.captureStackTrace(error, caller);
  return error;
}

module.exports = { create };
