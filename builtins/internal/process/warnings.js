// process.emitWarning, and the listener that prints warnings.

const { createCodedError } = require('internal/errors');
const { validateString } = require('internal/validators');
const options = require('internal/options');
const { getEnv, secureGetenv } = internalBinding('process');

let hasShownHint = false;

/**
 * @param {string | Error} warning
 * @param {any} [type] a name, a constructor, or `{ type, code, ctor, detail }`
 * @param {any} [code]
 * @param {any} [ctor] the stack starts below this function
 */
function emitWarning(warning, type, code, ctor) {
  let detail;
  if (typeof type === 'function') {
    [ctor, type, code] = [type, undefined, undefined];
  } else if (typeof type === 'object' && type !== null && !Array.isArray(type)) {
    ({ ctor, code, detail, type } = type);
    type ||= undefined;
  }
  if (typeof code === 'function') [ctor, code] = [code, undefined];
  if (type !== undefined) validateString(type, 'type');
  if (code !== undefined) validateString(code, 'code');

  /** @type {any} */
  let error = warning;
  if (typeof warning === 'string') {
    error = new Error(warning);
    error.name = type || 'Warning';
    if (code !== undefined) error.code = code;
    if (typeof detail === 'string') error.detail = detail;
    primordials.captureStackTrace(error, ctor ?? emitWarning);
  } else if (!(warning instanceof Error)) {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'warning', ['Error', 'string'], warning);
  }

  const isDeprecation = error.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  const mustThrow = isDeprecation && process.throwDeprecation;
  process.nextTick(() => {
    if (mustThrow) throw error;
    process.emit('warning', error);
  });
}

function describe(warning) {
  const isDeprecation = warning.name === 'DeprecationWarning';
  const isTraced = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const summary = typeof warning.toString === 'function' ? `${warning}` : Error.prototype.toString.call(warning);
  let text = `(node:${process.pid}) ${warning.code ? `[${warning.code}] ` : ''}${(isTraced && warning.stack) || summary}`;
  if (typeof warning.detail === 'string') text += `\n${warning.detail}`;
  if (!isTraced && !hasShownHint) {
    hasShownHint = true;
    const flag = isDeprecation ? '--trace-deprecation' : '--trace-warnings';
    text += `\n(Use \`${process.argv0.split('/').at(-1)} ${flag} ...\` to show where the warning was created)`;
  }
  return `${text}\n`;
}

/** @param {any} warning */
function print(warning) {
  if (!(warning instanceof Error) || options.noWarnings || getEnv('NODE_NO_WARNINGS') === '1') return;
  if (warning.name === 'DeprecationWarning' && process.noDeprecation) return;
  const { code, name } = /** @type {any} */ (warning);
  if (options.disableWarning.includes(code) || options.disableWarning.includes(name)) return;

  const text = describe(warning);
  const file = options.redirectWarnings ?? secureGetenv('NODE_REDIRECT_WARNINGS');
  if (file) {
    try {
      return require('node/fs').appendFileSync(file, text);
    } catch {
      // The warning is then printed as usual.
    }
  }
  require('internal/stdio').print(2, text);
}

module.exports = { emitWarning, print };
