// The `inspect.custom` form of a Buffer.

const binding = internalBinding('buffer');
const bufferModule = require('node/buffer');
const { CODECS } = require('node/buffer/codecs');

function inspect(bytes, options) {
  const limit = bytes.length > 0 ? bufferModule.INSPECT_MAX_BYTES : 0;
  let shown = binding.decode(bytes, CODECS.hex, 0, limit).replace(/..(?!$)/g, '$& ');
  const hidden = bytes.length - limit;
  if (hidden > 0) shown += ` ... ${hidden} more byte${hidden > 1 ? 's' : ''}`;
  if (options) {
    const keys = internalBinding('types').namedKeys(bytes, Boolean(options.showHidden));
    if (keys.length > 0) {
      const extras = Object.fromEntries(keys.map((key) => [key, bytes[key]]));
      const text = require('internal/inspect').inspect(extras, { ...options, breakLength: Infinity, compact: true });
      shown += `${bytes.length > 0 ? ', ' : ''}${text.slice(2, -2)}`;
    }
  }
  return `<${bytes.constructor?.name || 'Buffer'} ${shown}>`;
}

module.exports = { inspect };
