// The parts of util that speak of the operating system: error numbers, signals and environment files.

const { createCodedError, createSystemError, throwNotSupported } = require('internal/errors');
const { validateNumber, validateOneOf, validateString } = require('internal/validators');

const errno = internalBinding('errno');

function describe(number) {
  validateNumber(number, 'err');
  if (number >= 0 || !Number.isSafeInteger(number))
    throw createCodedError('ERR_OUT_OF_RANGE', 'err', 'a negative integer', number);
  const unknown = `Unknown system error ${number}`;
  return (number >= -0x7fffffff && errno.describe(number)) || [unknown, unknown];
}

/** @type {(number: number) => string} */
exports.getSystemErrorName = (number) => describe(number)[0];

/** @type {(number: number) => string} */
exports.getSystemErrorMessage = (number) => describe(number)[1];

/** @type {() => Map<number, [string, string]>} */
exports.getSystemErrorMap = () => new Map(errno.entries());

/** @type {(number: number, syscall: string, detail?: string) => Error} */
exports._errnoException = (number, syscall, detail) => {
  describe(number);
  const error = createSystemError(number, syscall, { brief: true });
  if (detail) error.message += ` ${detail}`;
  return error;
};

/** @type {(number: number, syscall: string, address?: string, port?: number, local?: string) => Error} */
exports._exceptionWithHostPort = (number, syscall, address, port, local) => {
  const error = createSystemError(number, syscall, { address, port, brief: true });
  if (local) error.message += ` - Local (${local})`;
  Error.captureStackTrace(error, exports._exceptionWithHostPort);
  return error;
};

/** @type {(signal: string) => number} The status that a shell reports for a process that the signal ended. */
exports.convertProcessSignalToExitCode = (signal) => {
  const { signals } = internalBinding('constants').os;
  validateOneOf(signal, 'signalCode', Object.keys(signals));
  return 128 + signals[signal];
};

/** @type {(content: string) => Record<string, string>} */
exports.parseEnv = (content) => {
  validateString(content, 'content');
  const flat = internalBinding('process').parseEnv(content);
  const pairs = Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i], flat[2 * i + 1]]);
  pairs.sort((a, b) => (a[0] < b[0] ? -1 : Number(a[0] > b[0])));
  return Object.setPrototypeOf(Object.fromEntries(pairs), null);
};

/** @type {(enable: boolean) => void} */
exports.setTraceSigInt = (enable) => {
  if (internalBinding('process').isWorker)
    throw createCodedError('ERR_WORKER_UNSUPPORTED_OPERATION', 'Calling util.setTraceSigInt');
  if (enable) throwNotSupported('util.setTraceSigInt()');
};
