// util.getCallSites.

const { validateBoolean, validateInteger, validateObject } = require('internal/validators');
const { callSites } = internalBinding('stack');

const scriptIds = new Map();

function describe(site, usesMaps) {
  const scriptName = site.getScriptNameOrSourceURL() ?? '';
  if (!scriptIds.has(scriptName)) scriptIds.set(scriptName, `${scriptIds.size + 1}`);
  const place = [scriptName, site.getLineNumber(), site.getColumnNumber()];
  const [name, lineNumber, column] = (usesMaps && require('internal/source_maps').originalSite(place)) || place;
  return {
    __proto__: null,
    functionName: site.getFunctionName() ?? '',
    scriptId: scriptIds.get(scriptName),
    scriptName: name,
    lineNumber,
    columnNumber: column,
    column,
  };
}

/**
 * @param {number | { sourceMap?: boolean }} [frameCount]
 * @param {{ sourceMap?: boolean }} [options]
 */
function getCallSites(frameCount = 10, options = undefined) {
  const onlyOptions = options === undefined && typeof frameCount === 'object';
  const [count, settings = {}] = /** @type {any} */ (onlyOptions ? [10, frameCount] : [frameCount, options]);
  validateObject(settings, 'options');
  if (settings.sourceMap !== undefined) validateBoolean(settings.sourceMap, 'options.sourceMap');
  validateInteger(count, 'frameCount', 1, 200);
  const usesMaps = settings.sourceMap ?? process.sourceMapsEnabled;
  // Native frames are left out, so more than `count` are asked for.
  const sites = callSites(2 * count + 1).filter((site) => site.getLineNumber() !== null);
  return sites.slice(1, count + 1).map((site) => describe(site, usesMaps));
}

module.exports = { getCallSites };
