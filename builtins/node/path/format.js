const { validateObject } = require('internal/validators');

/**
 * The inverse of `path.parse`.
 * @param {{ root?: string, dir?: string, base?: string, name?: string, ext?: string }} parts
 * @param {string} separator
 */
module.exports = function format(parts, separator) {
  validateObject(parts, 'pathObject');
  const { root, dir, base, name, ext } = parts;
  const file = base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
  if (!dir || dir === root) return `${root || ''}${file}`;
  return `${dir}${separator}${file}`;
};
