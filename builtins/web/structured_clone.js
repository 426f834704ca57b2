// structuredClone.

const { createCodedError, createNativeError } = require('internal/errors');
const { pack, unpack } = require('internal/clone');

function createConversionError(name, type) {
  const message = `Failed to execute 'structuredClone': ${name} cannot be converted to ${type}`;
  return createNativeError('ERR_INVALID_ARG_TYPE', message);
}

/**
 * @template T
 * @param {T} value
 * @param {{ transfer?: Iterable<unknown> }} [options]
 * @returns {T}
 */
function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw createCodedError('ERR_MISSING_ARGS', 'value');
  if (options != null && Object(options) !== options) throw createConversionError('Options', 'a dictionary');
  const { transfer = [] } = options ?? {};
  if (Object(transfer) !== transfer || !transfer[Symbol.iterator])
    throw createConversionError('transfer in Options', 'sequence.');
  const { bytes, shared, ports } = pack(value, [...transfer]);
  const moved = ports.map((port) => require('web/messaging/port').move(port));
  return unpack(bytes, shared, moved);
}

module.exports = { structuredClone };
