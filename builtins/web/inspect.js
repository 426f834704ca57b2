/**
 * The `inspect.custom` form of a web object: its class name, then `fields`.
 * @param {any} object
 * @param {object} fields
 * @param {number} depth
 * @param {any} options
 */
function inspectWebObject(object, fields, depth, options) {
  const { name } = object.constructor;
  if (depth < 0) return `[${name}]`;
  const inner = { ...options, depth: options?.depth == null ? null : options.depth - 1 };
  return `${name} ${require('internal/inspect').inspect(fields, inner)}`;
}

module.exports = { inspectWebObject };
