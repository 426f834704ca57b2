// The types of resource that the `init` hook is told.

const { getRequestName } = require('internal/requests');
const { callSites } = internalBinding('stack');

/** By the binding function that runs on the thread pool. */
const CRYPTO_TYPES = Object.entries({
  PBKDF2REQUEST: /^pbkdf2/,
  SCRYPTREQUEST: /^scrypt/,
  ARGON2REQUEST: /^argon2/,
  CHECKPRIMEREQUEST: /^isPrime/,
  RANDOMPRIMEREQUEST: /^generatePrime/,
  KEYPAIRGENREQUEST: /Generate$/,
  SIGNREQUEST: /(Sign|Verify)$/,
  CIPHERREQUEST: /Oaep$/,
});
/** By the built-in that passes a callback to a binding. */
const CALLER_TYPES = Object.entries({
  ZLIB: /zlib/,
  QUERYWRAP: /dns/,
  UDPSENDWRAP: /dgram/,
  PROCESSWRAP: /pty/,
  SIGNALWRAP: /signals/,
  LOCKS: /locks/,
  MESSAGEPORT: /messaging|worker_threads/,
  NONE: /fs\/watch$|net\/handle/,
});
/** Callbacks of these types do not keep the process alive. */
const UNREFERENCED_TYPES = ['SIGNALWRAP', 'LOCKS', 'MESSAGEPORT'];
const OTHER_TYPES =
  'PROMISE NATIVECALLBACK FILEHANDLE FSREQCALLBACK FSREQPROMISE FSEVENTWRAP STATWATCHER GETADDRINFOREQWRAP GETNAMEINFOREQWRAP ' +
  'HTTPCLIENTREQUEST PIPESERVERWRAP PIPEWRAP TCPSERVERWRAP TCPWRAP TTYWRAP UDPWRAP WORKER';

const findType = (table, text) => table.find(([, pattern]) => pattern.test(text))?.[0];

/**
 * The type of a callback that a built-in is passing to a binding. The stack tells which built-in that is, so that none
 * has to pass a type along when no hook is enabled.
 * @param {string} [functionName] the binding function, if it runs on the thread pool
 * @returns {string} `NONE` for a callback that only serves handles, which are resources themselves
 */
function getCallbackType(functionName) {
  const files = callSites(10)
    .map((site) => site.getFileName() ?? 'node:')
    .filter((file) => !/^node:.*async_hooks/.test(file));
  if (functionName === undefined) return findType(CALLER_TYPES, files[0]) ?? 'NATIVECALLBACK';
  const lastCaller = files.find((file) => !file.startsWith('node:') || /fs\/(promises|handle_operations)/.test(file));
  const requestName = getRequestName(functionName, lastCaller?.startsWith('node:') === true);
  return requestName?.toUpperCase() ?? findType(CRYPTO_TYPES, functionName) ?? functionName;
}

/**
 * @param {{ resourceName?: string }} handle a member of `internal/active_handles`
 * @returns {string | undefined} nothing until the handle has a descriptor
 */
function getHandleType(handle) {
  const name = handle.resourceName;
  if (name === 'PipeWrap' && 'onconnection' in handle) return 'PIPESERVERWRAP';
  return name === 'TCPSocketWrap' ? 'TCPWRAP' : name?.toUpperCase();
}

const providers = new Set([
  'NONE',
  ...OTHER_TYPES.split(' '),
  ...[...CALLER_TYPES, ...CRYPTO_TYPES].map(([type]) => type),
]);

module.exports = {
  getCallbackType,
  getHandleType,
  UNREFERENCED_TYPES,
  asyncWrapProviders: Object.freeze({
    __proto__: null,
    ...Object.fromEntries([...providers].map((type, id) => [type, id])),
  }),
};
