// util.styleText.

const { createCodedError } = require('internal/errors');
const { validateBoolean, validateObject, validateOneOf, validateString } = require('internal/validators');
const { inspect } = require('internal/inspect');
const { wantsColors } = require('internal/inspect/colors');

const HEX_COLOR = /^#(?:[\da-f]{3}){1,2}$/i;

/** The codes that turn a style on and off. */
function codesOf(format) {
  if (typeof format === 'string' && format[0] === '#') {
    if (!HEX_COLOR.test(format)) {
      throw createCodedError('ERR_INVALID_ARG_VALUE', 'format', format, 'must be a valid hex color (#RGB or #RRGGBB)');
    }
    const digits = format.length === 4 ? format.slice(1).replace(/./g, '$&$&') : format.slice(1);
    return [
      `38;2;${digits
        .match(/../g)
        .map((pair) => Number.parseInt(pair, 16))
        .join(';')}`,
      39,
    ];
  }
  const codes = typeof format === 'string' ? inspect.colors[format] : undefined;
  if (!codes) validateOneOf(format, 'format', Object.getOwnPropertyNames(inspect.colors));
  return codes;
}

function checkStream(stream) {
  if (['write', 'pipe', 'getReader', 'getWriter'].some((method) => typeof stream?.[method] === 'function')) return;
  throw createCodedError('ERR_INVALID_ARG_TYPE', 'stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
}

/**
 * @param {string | string[]} format
 * @param {string} text
 * @param {{ validateStream?: boolean, stream?: any }} [options]
 * @returns {string}
 */
function styleText(format, text, options = {}) {
  validateString(text, 'text');
  validateObject(options, 'options');
  const { validateStream = true } = options;
  validateBoolean(validateStream, 'options.validateStream');
  const stream = validateStream ? (options.stream ?? process.stdout) : undefined;
  if (validateStream) checkStream(stream);
  const styles = (Array.isArray(format) ? format : [format]).filter((name) => name !== 'none').map(codesOf);
  if (validateStream && !wantsColors(stream)) return text;

  let opening = '';
  let closing = '';
  for (const { 0: on, 1: off } of styles) {
    const start = `\x1b[${on}m`;
    const stop = `\x1b[${off}m`;
    // Where styled text inside ends, this style resumes. Bold and dim share a stop code and add up, so it stays.
    const resume = off === 22 ? stop + start : start;
    text = text.replaceAll(stop, (_, at, whole) => (at + stop.length < whole.length ? resume : stop));
    opening += start;
    closing = stop + closing;
  }
  return opening + text + closing;
}

module.exports = { styleText };
