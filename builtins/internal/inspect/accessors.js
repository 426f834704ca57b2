// Prints accessor properties, and arrays that have accessors or holes.

const { moreItems } = require('internal/inspect');
const { isObjectOrFunction } = require('internal/util');
const { getOwnPropertyDescriptor } = Object;

/** @type {(printer: any, descriptor: PropertyDescriptor, receiver: any, level: number) => string} */
function accessor(printer, { get, set }, receiver, level) {
  const { style, indent } = printer;
  if (!get) return set ? style('[Setter]', 'special') : style('undefined', 'undefined');
  const label = set ? 'Getter/Setter' : 'Getter';
  const { getters } = printer.options;
  if (getters !== true && getters !== (set ? 'set' : 'get')) return style(`[${label}]`, 'special');
  const around = (text) => `${style(`[${label}:`, 'special')} ${text}${style(']', 'special')}`;
  try {
    const value = Reflect.apply(get, receiver, []);
    const text = printer.nested(value, level);
    return isObjectOrFunction(value) ? `${style(`[${label}]`, 'special')} ${text}` : around(text);
  } catch (error) {
    printer.indent = indent;
    return around(`<Inspection threw (${printer.nested(error, level)})>`);
  }
}

/**
 * Goes on with an array that holds holes, accessors or undefined, after the `entries` that are already printed.
 * @type {(printer: any, array: any[], level: number, entries: string[]) => string[]}
 */
function irregularItems(printer, array, level, entries) {
  let indices;
  let position = 0;
  let at = entries.length;
  while (at < array.length && entries.length < printer.maxItems) {
    const descriptor = getOwnPropertyDescriptor(array, at);
    if (descriptor) {
      const { value } = descriptor;
      entries.push(value === undefined ? accessor(printer, descriptor, array, level) : printer.nested(value, level));
      at++;
      continue;
    }
    indices ??= Object.getOwnPropertyNames(array);
    while (Number(indices[position]) < at) position++;
    const end = indices[position] === 'length' ? array.length : Number(indices[position]);
    entries.push(printer.style(`<${end - at} empty item${end - at > 1 ? 's' : ''}>`, 'undefined'));
    at = end;
  }
  if (at < array.length) entries.push(moreItems(array.length - at));
  return entries;
}

module.exports = { accessor, irregularItems };
