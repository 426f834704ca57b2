// Calls the `inspect.custom` methods of values.

const { inspect } = require('internal/inspect');
const { unwrap } = require('internal/inspect/proxies');
const { isObjectOrFunction } = require('internal/util');
const { getOwnPropertyDescriptor } = Object;

/** The options that a value's own inspect method gets. Another realm's object must gain no object of this one. */
function optionsFor(printer, receiver) {
  const options = { stylize: printer.style, ...printer.options };
  options.maxArrayLength ??= Infinity;
  options.maxStringLength ??= Infinity;
  if (internalBinding('types').classOf(receiver) !== 'Proxy' && receiver instanceof Object) return options;
  const bare = Object.fromEntries(Object.entries(options).filter(({ 1: value }) => !isObjectOrFunction(value)));
  bare.stylize = Object.setPrototypeOf((text, kind) => `${printer.style(text, kind)}`, null);
  return Object.setPrototypeOf(bare, null);
}

/**
 * Calls a value's own inspect method.
 * @type {(printer: any, hook: Function, receiver: any, level: number) => string | undefined}
 * @returns undefined if the value is to be printed as usual
 */
function custom(printer, hook, receiver, level) {
  const isPrototype = getOwnPropertyDescriptor(unwrap(receiver), 'constructor')?.value?.prototype === receiver;
  if (isPrototype) return undefined;
  const depthLeft = printer.options.depth === null ? null : printer.depth - level;
  const result = Reflect.apply(hook, receiver, [depthLeft, optionsFor(printer, receiver), inspect]);
  if (result === receiver) return undefined;
  const text = typeof result === 'string' ? result : printer.value(result, level);
  return typeof result === 'string' && printer.indent > 0
    ? text.replaceAll('\n', `\n${' '.repeat(printer.indent)}`)
    : text;
}

module.exports = { custom };
