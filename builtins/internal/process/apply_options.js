// Carries out the options that change the realm or `process`.

const options = require('internal/options');
const binding = internalBinding('process');

function defineFlag(name, isOn) {
  if (isOn) Object.defineProperty(process, name, { value: true, enumerable: true, writable: true, configurable: true });
}

defineFlag('noDeprecation', options.noDeprecation);
defineFlag('throwDeprecation', options.throwDeprecation);
defineFlag('traceDeprecation', options.traceDeprecation);
defineFlag('traceProcessWarnings', options.traceWarnings);
defineFlag('noProcessWarnings', options.noWarnings);
defineFlag('_print_eval', options.print);
defineFlag('_syntax_check_only', options.check);
defineFlag('_forceRepl', options.interactive);
options.pendingDeprecation ||= binding.getEnv('NODE_PENDING_DEPRECATION') === '1';
defineFlag('pendingDeprecation', options.pendingDeprecation);

options.startsLate = options.import.length > 0 || options.loader.length > 0;
if (options.eval !== undefined) process._eval = options.eval;
if (options.title !== undefined) process.title = options.title;
if (options.enableSourceMaps) require('internal/source_maps').setSourceMapsEnabled(true);
if (options.stackTraceLimit !== undefined) Error.stackTraceLimit = options.stackTraceLimit;
if (options.exposeGc)
  Object.defineProperty(globalThis, 'gc', { value: binding.collectGarbage, writable: true, configurable: true });
if (options.noWebsocket) for (const name of ['WebSocket', 'CloseEvent']) delete globalThis[name];
if (options.noNavigator) for (const name of ['navigator', 'Navigator']) delete globalThis[name];

if (options.disableProto === 'delete') {
  delete (/** @type {any} */ (Object.prototype).__proto__);
} else if (options.disableProto === 'throw') {
  const refuse = () => {
    throw require('internal/errors').createCodedError('ERR_PROTO_ACCESS');
  };
  Object.defineProperty(Object.prototype, '__proto__', { get: refuse, set: refuse });
}
