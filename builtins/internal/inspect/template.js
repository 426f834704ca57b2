// The placeholders of util.format: %s, %d and the rest.

const { inspect } = require('internal/inspect');

/** Whether a program, not the language, decides how an object turns into a string. */
function hasOwnConversion(value) {
  const { unwrap } = require('internal/inspect/proxies');
  const { isStandardClass } = require('internal/inspect/outline');
  const target = unwrap(value);
  if (target === null) return false;
  const keys = ['toString', Symbol.toPrimitive].filter((key) => typeof target[key] === 'function');
  if (keys.length === 0) return false;
  let holder = target;
  while (!keys.some((key) => Object.hasOwn(holder, key))) holder = Object.getPrototypeOf(holder);
  return holder === target || !isStandardClass(Object.getOwnPropertyDescriptor(holder, 'constructor')?.value?.name);
}

function number(value, options) {
  if (options?.numericSeparator ?? inspect.defaultOptions.numericSeparator) {
    return inspect(value, { numericSeparator: true, colors: false });
  }
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : `${value}`;
}

const numeric = (convert) => (value, options) => {
  if (typeof value === 'symbol') return 'NaN';
  return number(typeof value === 'bigint' && convert !== parseFloat ? value : convert(value), options);
};

const CONVERSIONS = {
  __proto__: null,
  s(value, options) {
    if (typeof value === 'string') return value;
    if (typeof value === 'number' || typeof value === 'bigint') return number(value, options);
    if (typeof value !== 'object' || value === null || hasOwnConversion(value)) return String(value);
    return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
  },
  d: numeric(Number),
  i: numeric(parseInt),
  f: numeric(parseFloat),
  j(value) {
    try {
      return `${JSON.stringify(value)}`;
    } catch (error) {
      if (error instanceof TypeError && /^(?:Converting )?circular/.test(error.message)) return '[Circular]';
      throw error;
    }
  },
  o: (value, options) => inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
  O: (value, options) => inspect(value, options),
  c: () => '',
};

/**
 * @param {object | undefined} options
 * @param {any[]} values the template, then what goes into it
 * @returns {{ text: string, next: number }} `next` is the first value that was not used
 */
function fill(options, values) {
  const template = values[0];
  let text = '';
  let next = 1;
  let copied = 0;
  for (let at = template.indexOf('%'); at !== -1; at = template.indexOf('%', at + 2)) {
    const letter = template[at + 1];
    const convert = CONVERSIONS[letter];
    if (letter === '%') text += template.slice(copied, at + 1);
    else if (convert && next < values.length) text += template.slice(copied, at) + convert(values[next++], options);
    else continue;
    copied = at + 2;
  }
  return { text: text + template.slice(copied), next };
}

module.exports = { fill };
