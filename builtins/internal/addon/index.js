// `process.dlopen`, which loads a native addon.

const { createCodedError } = require('internal/errors');
const binding = internalBinding('addon');

/**
 * @param {{ exports?: unknown }} target the module whose exports the addon fills in or replaces
 * @param {string} filename
 * @param {number} [flags] of `os.constants.dlopen`
 */
function dlopen(target, filename, flags = 0) {
  if (require('internal/options').noAddons) throw createCodedError('ERR_DLOPEN_DISABLED');
  if (filename === undefined) throw createCodedError('ERR_MISSING_ARGS', 'module', 'filename');
  if (!Number.isInteger(flags)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'flags', 'integer', flags);
  const { exports } = target;
  if (exports === undefined || exports === null) throw new TypeError('Cannot convert undefined or null to object');
  const url = require('node/url/file').pathToFileURL(`${filename}`).href;
  const replacement = binding.load(`${filename}`, url, flags, Object(exports));
  if (replacement !== undefined && replacement !== exports) target.exports = replacement;
}

module.exports = { dlopen, cleanUp: binding.cleanUp };
