// The `require` of a CommonJS module whose source came from a hook of module.register. It goes through those hooks.

const builtins = require('bootstrap/modules');
const { Module, isAddonRequest, requireShim } = require('internal/cjs');
const { Record, find } = require('internal/esm/loader');
const { toUrl } = require('internal/esm/resolve');

/**
 * @param {object} parent the module that calls `require`
 * @param {string} parentUrl
 * @param {string} request
 * @returns {unknown}
 */
module.exports = function requireThroughHooks(parent, parentUrl, request) {
  require('internal/validators').validateString(request, 'id');
  const shim = isAddonRequest(request) ? requireShim(request, parent) : undefined;
  if (shim !== undefined) return shim;
  const isBuiltin = builtins.keyOf(request) !== undefined;
  const filename = isBuiltin ? request : Module._resolveFilename(request, parent, false);
  if (filename.endsWith('.node')) return Module._load(filename, parent, false);
  const attributes = filename.endsWith('.json') ? { type: 'json' } : undefined;
  const record = find(isBuiltin ? request : toUrl(filename), parentUrl, attributes);
  if (!(record instanceof Record)) return record.foreign.load();
  return require('internal/esm/require').requireRecord(filename, '', parent, () => record);
};
