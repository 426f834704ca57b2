// The text of a value in a trace. It does not use `util.inspect`, whose output includes private fields.

const MAX_TEXT_LENGTH = 60;

/** Long text is replaced by its length and a hash. */
function abbreviateText(text) {
  if (text.length <= MAX_TEXT_LENGTH) return JSON.stringify(text);
  return `${JSON.stringify(text.slice(0, 16))}...(${text.length}, crc ${require('node:zlib').crc32(text)})`;
}

/** An error is described by its name and code, and an object in `targets` by its key. */
function describeValue(value, targets = {}, depth = 0) {
  if (typeof value === 'string') return abbreviateText(value);
  if (typeof value === 'function') return 'function';
  if (typeof value !== 'object' || value === null) return String(value);
  for (const name in targets) if (targets[name] === value) return `<${name}>`;
  if (value instanceof Error) return `${value.name}[${value.code ?? ''}]`;
  const className = value.constructor?.name ?? 'Object';
  if (ArrayBuffer.isView(value)) {
    return `${className}(${abbreviateText(Buffer.from(value.buffer, value.byteOffset, value.byteLength).latin1Slice())})`;
  }
  if (depth > 3 || (className !== 'Object' && className !== 'Array')) return `<${className}>`;
  const describeNested = (nested) => describeValue(nested, targets, depth + 1);
  if (Array.isArray(value)) return `[${value.map(describeNested).join(', ')}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${key}: ${describeNested(value[key])}`).join(', ')}}`;
}

module.exports = { describeValue };
