// Errors of fs, os, tty and child_process.

const { inspect } = require('internal/errors/wording');

/** A SystemError, made from `{ errno, syscall, message?, path? }`. */
const createSystemError = (summary) => [
  Error,
  function (details) {
    const { errno, syscall, path } = details;
    const [code, description] = internalBinding('errno').describe(-Math.abs(errno));
    const { message = description } = details;
    Object.defineProperty(this, 'name', { value: 'SystemError', writable: true, configurable: true });
    Object.assign(this, { info: { errno, code, message, ...details }, errno, syscall }, path !== undefined && { path });
    return `${summary}: ${syscall} returned ${code} (${message})${path === undefined ? '' : ` ${path}`}`;
  },
];

module.exports = {
  ERR_CHILD_PROCESS_IPC_REQUIRED: [
    Error,
    (name) => `Forked processes must have an IPC channel, missing value 'ipc' in ${name}`,
  ],
  ERR_CHILD_PROCESS_STDIO_MAXBUFFER: [RangeError, (name) => `${name} maxBuffer length exceeded`],
  ERR_DIR_CLOSED: [Error, 'Directory handle was closed'],
  ERR_DIR_CONCURRENT_OPERATION: [
    Error,
    'Cannot do synchronous work on directory handle with concurrent asynchronous operations',
  ],
  ERR_FEATURE_UNAVAILABLE_ON_PLATFORM: [
    TypeError,
    (name) => `The feature ${name} is unavailable on the current platform, which is being used to run Node.js`,
  ],
  ERR_FS_CP_DIR_TO_NON_DIR: createSystemError('Cannot overwrite non-directory with directory'),
  ERR_FS_CP_EEXIST: createSystemError('Target already exists'),
  ERR_FS_CP_EINVAL: createSystemError('Invalid src or dest'),
  ERR_FS_CP_FIFO_PIPE: createSystemError('Cannot copy a FIFO pipe'),
  ERR_FS_CP_NON_DIR_TO_DIR: createSystemError('Cannot overwrite directory with non-directory'),
  ERR_FS_CP_SOCKET: createSystemError('Cannot copy a socket file'),
  ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY: createSystemError('Cannot overwrite symlink in subdirectory of self'),
  ERR_FS_FILE_TOO_LARGE: [RangeError, (size) => `File size (${size}) is greater than 2 GiB`],
  ERR_FS_EISDIR: createSystemError('Path is a directory'),
  ERR_FS_WATCH_QUEUE_OVERFLOW: [Error, (size) => `fs.watch() queued more than ${size} events`],
  ERR_INVALID_FD: [RangeError, (fd) => `"fd" must be a positive integer: ${fd}`],
  ERR_INVALID_HANDLE_TYPE: [TypeError, 'This handle type cannot be sent'],
  ERR_INVALID_SYNC_FORK_INPUT: [
    TypeError,
    (value) => `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${inspect(value)}`,
  ],
  ERR_IPC_CHANNEL_CLOSED: [Error, 'Channel closed'],
  ERR_IPC_DISCONNECTED: [Error, 'IPC channel is already disconnected'],
  ERR_IPC_ONE_PIPE: [Error, 'Child process can have only one IPC pipe'],
  ERR_IPC_SYNC_FORK: [Error, 'IPC cannot be used with synchronous forks'],
  ERR_SYSTEM_ERROR: createSystemError('A system error occurred'),
  ERR_TTY_INIT_FAILED: createSystemError('TTY initialization failed'),
};
