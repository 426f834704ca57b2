// Loads a graph through the asynchronous hooks while the loop goes on, since a hook may need this thread's help.

const { Record, records, keyOf, admit, connectTo } = require('internal/esm/loader');
const { contextFor } = require('internal/esm/hooks');
const { requestsOf } = internalBinding('modules');

/** @typedef {import('internal/esm/register').Link} Link */

/** The records that are on their way. */
const loading = new Map();

/** @param {Link} link */
async function find(link, specifier, parentURL, requested, isMain) {
  const resolved = await link.ask('resolve', specifier, contextFor({ parentURL }, requested));
  const { url, format, importAttributes: attributes = requested } = resolved;
  const key = keyOf(url, attributes);
  if (!records.has(key) && !loading.has(key)) {
    const loaded = link.ask('load', url, contextFor({ format }, attributes));
    const admitted = loaded.then((module) => records.get(key) ?? admit(key, url, module, isMain));
    loading.set(
      key,
      admitted.finally(() => loading.delete(key)),
    );
  }
  return records.get(key) ?? loading.get(key);
}

/**
 * The record of `specifier`, with every module below it connected.
 * @param {Link} link
 * @param {string} specifier
 * @param {string | undefined} parentUrl
 * @param {object | undefined} attributes
 * @param {boolean} isMain
 */
async function loadGraph(link, specifier, parentUrl, attributes, isMain) {
  const root = await find(link, specifier, parentUrl, attributes, isMain);
  const graph = new Set(root instanceof Record ? [root] : []);
  for (const record of graph) {
    if (record.imports === undefined) {
      const requests = requestsOf(record.handle);
      const found = await Promise.all(
        requests.map(([request, asked]) => find(link, request, record.url, asked, false)),
      );
      connectTo(record, (_specifier, _attributes, index) => found[index]);
    }
    for (const imported of record.imports) graph.add(imported);
  }
  return root;
}

module.exports = { find, loadGraph };
