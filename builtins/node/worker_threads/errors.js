// Carries what a worker throws to its parent. A plain clone would lose an error's own properties, or fail on them.

const { pack, unpack } = require('internal/clone');

const CLASSES = { __proto__: null, Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

function tryClone(value) {
  try {
    const { bytes, shared } = pack(value, []);
    return { value: unpack(bytes, shared, []) };
  } catch {
    return undefined;
  }
}

/**
 * @param {any} thrown
 * @param {Set<unknown>} [seen]
 * @returns {object} something that can be cloned
 */
function flatten(thrown, seen = new Set()) {
  if (typeof thrown === 'symbol') return { symbol: thrown.description };
  if (internalBinding('types').classOf(thrown) !== 'Error' || seen.has(thrown)) {
    return tryClone(thrown) ?? { value: require('internal/inspect').inspect(thrown) };
  }
  seen.add(thrown);
  const fields = [];
  for (const name of new Set(['name', 'message', 'stack', ...Object.getOwnPropertyNames(thrown)])) {
    try {
      const value = thrown[name];
      if (typeof value !== 'function')
        fields.push([name, flatten(value, seen), Object.prototype.propertyIsEnumerable.call(thrown, name)]);
    } catch {
      // A getter that throws leaves its property out.
    }
  }
  return { className: Object.keys(CLASSES).findLast((name) => thrown instanceof CLASSES[name]), fields };
}

/** @param {any} flat what `flatten` made */
function rebuild(flat) {
  if ('symbol' in flat) return Symbol.for(flat.symbol);
  if (flat.fields === undefined) return flat.value;
  const error = new (CLASSES[flat.className] ?? Error)();
  delete error.stack;
  for (const [name, field, enumerable] of flat.fields) {
    const value = rebuild(field);
    if (error[name] !== value || enumerable)
      Object.defineProperty(error, name, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}

module.exports = { flatten, rebuild };
