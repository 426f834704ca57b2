// --enable-source-maps. A map is found and read only when a position in its file is first asked for.

const { validateBoolean, validateObject } = require('internal/validators');
const { readIfFile } = internalBinding('modules');

const support = { __proto__: null, enabled: false, nodeModules: false, generatedCode: false };
/** From a file's path or URL to the address of its map, for sources that are not what is on disk. */
const addresses = new Map();
const maps = new Map();
const plainStack = Error.prepareStackTrace;

const isUrl = (name) => /^[a-z][\w+.-]+:/i.test(name);
const toUrl = (name) => (isUrl(name) ? name : require('node/url/file').pathToFileURL(name).href);
const toPath = (name) => (name.startsWith('file:') ? require('node/url/file').fileURLToPath(name) : name);
const resolve = (address, base) => new (require('web/url').URL)(address, base).href;

/**
 * The value of the last `//# name=` comment.
 * @param {string} source
 * @param {string} name
 * @returns {string | undefined}
 */
function magicComment(source, name) {
  const start = source.lastIndexOf(`# ${name}=`);
  if (start < 2 || !['//', '/*'].includes(source.slice(start - 2, start))) return undefined;
  // An odd number of backticks after it means that this is the text of a template.
  if (source.slice(start).split('`').length % 2 === 0) return undefined;
  return /^([^\s'"`]+)[ \t]*(?:\*\/[ \t]*)?(?:[\r\n]|$)/.exec(source.slice(start + name.length + 3))?.[1];
}

function readPayload(address, url) {
  const inline = /^data:[^,]*?(;base64)?,/.exec(address);
  if (inline === null) return { text: readIfFile(toPath(resolve(address, url))), base: resolve(address, url) };
  const data = address.slice(inline[0].length);
  return {
    text: inline[1] ? require('node/buffer').Buffer.from(data, 'base64').toString() : decodeURIComponent(data),
    base: url,
  };
}

function readMap(url) {
  const source = url.startsWith('file:') ? (readIfFile(toPath(url)) ?? '') : '';
  const address = addresses.get(url) ?? magicComment(source, 'sourceMappingURL');
  if (address === undefined) return undefined;
  const { text, base } = readPayload(address, url);
  const payload = JSON.parse(text.replace(/^\ufeff/, ''));
  const contents = new Map();
  for (const map of payload.sections?.map((section) => section.map) ?? [payload]) {
    const root = map.sourceRoot ? map.sourceRoot.replace(/\/?$/, '/') : '';
    map.sources = map.sources.map((name) =>
      `${root}${name}`[0] === '/' ? toUrl(root + name) : resolve(root + name, base),
    );
    if (root !== '') map.sourceRoot = '';
    for (const [index, name] of map.sources.entries()) contents.set(name, map.sourcesContent?.[index] ?? undefined);
  }
  const lineLengths = addresses.has(url) ? undefined : source.split('\n').map((line) => line.length);
  return { map: new (require('internal/source_maps/map').SourceMap)(payload, { lineLengths }), contents };
}

function lookUp(name) {
  if (!support.enabled || typeof name !== 'string' || name.startsWith('node:')) return undefined;
  if (!support.nodeModules && name.includes('/node_modules/')) return undefined;
  const url = toUrl(name);
  if (!maps.has(url)) {
    // A map that is missing or broken counts as none, and errors made while it is read are not mapped.
    maps.set(url, undefined);
    try {
      maps.set(url, readMap(url));
    } catch {}
  }
  return maps.get(url);
}

/**
 * Notes the source that is compiled for a file, which a loader may have transformed.
 * @param {string} name a path or a URL
 * @param {string} source
 */
function noteSource(name, source) {
  const address = support.enabled ? magicComment(source, 'sourceMappingURL') : undefined;
  if (address === undefined) return;
  addresses.set(toUrl(name), address);
  maps.delete(toUrl(name));
}

/**
 * Maps a place in generated code.
 * @param {any[]} site the file, the line and the column
 * @returns {any[] | undefined} the same in the original, then a length and its text if the map has it
 */
function originalSite([name, line, column]) {
  const found = lookUp(name);
  const entry = found?.map.findEntry(line - 1, column - 1);
  if (entry?.originalSource === undefined) return undefined;
  const { originalSource: source } = entry;
  return [toPath(source), entry.originalLine + 1, entry.originalColumn + 1, 1, found.contents.get(source)];
}

function mappedFrame(site) {
  const name = site.getScriptNameOrSourceURL();
  const mapped = originalSite([name, site.getLineNumber(), site.getColumnNumber()]);
  if (mapped === undefined) return `${site}`;
  const { map } = lookUp(name);
  const declared = map.findEntry(site.getEnclosingLineNumber() - 1, site.getEnclosingColumnNumber() - 1).name;
  const type = site.getTypeName();
  const ownName = declared ?? site.getFunctionName() ?? site.getMethodName() ?? '<anonymous>';
  const prefix = site.isAsync() ? 'async ' : site.isConstructor() ? 'new ' : '';
  const owner = type === null || ownName.includes('.') ? '' : `${type}.`;
  return `${prefix}${owner}${ownName} (${mapped[0]}:${mapped[1]}:${mapped[2]})`;
}

function prepareStackTrace(error, sites) {
  return plainStack(error, sites.map(mappedFrame));
}

/**
 * @param {boolean} enabled
 * @param {{ nodeModules?: boolean, generatedCode?: boolean }} [options]
 */
function setSourceMapsSupport(enabled, options = {}) {
  validateBoolean(enabled, 'enabled');
  validateObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  validateBoolean(nodeModules, 'options.nodeModules');
  validateBoolean(generatedCode, 'options.generatedCode');
  Object.assign(support, { enabled, nodeModules, generatedCode });
  // A function that the program has put there stays.
  const isOurs =
    Error.prepareStackTrace === prepareStackTrace || `${Error.prepareStackTrace}`.includes('[native code]');
  if (isOurs) Error.prepareStackTrace = enabled ? prepareStackTrace : plainStack;
}

module.exports = {
  magicComment,
  noteSource,
  originalSite,
  setSourceMapsSupport,
  getSourceMapsSupport: () => Object.freeze({ __proto__: null, ...support }),
  /** @param {boolean} enabled */
  setSourceMapsEnabled: (enabled) => setSourceMapsSupport(enabled, { nodeModules: enabled, generatedCode: enabled }),
  /** @param {string} name */
  findSourceMap: (name) => lookUp(name)?.map,
};
