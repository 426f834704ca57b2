// Prints proxies without running their traps.

const { classOf, internalValues } = internalBinding('types');

/** @type {(printer: { style: Function }, proxy: object, text: string) => string} Puts `text` in one "Proxy(…)" for each layer. */
function markProxies(printer, proxy, text) {
  for (let layer = proxy; classOf(layer) === 'Proxy'; layer = internalValues(layer)[0]) {
    text = printer.style('Proxy(', 'special') + text + printer.style(')', 'special');
  }
  return text;
}

/** @type {(printer: any, value: object, level: number) => string} */
function formatProxy(printer, value, level) {
  const { 0: target } = internalValues(value);
  if (target === null) return printer.style('<Revoked Proxy>', 'special');
  if (!printer.options.showProxy) {
    const innermost = unwrap(target);
    if (innermost !== null) return printer.reference(innermost, level, value);
    return printer.style('Proxy(', 'special') + formatProxy(printer, target, level) + printer.style(')', 'special');
  }
  if (level > printer.depth) return printer.style('Proxy [Array]', 'special');
  const entries = internalValues(value).map((part) => printer.nested(part, level + 1));
  return printer.arrange(entries, { base: '', open: 'Proxy [', close: ']' }, level + 1);
}

/** @type {(value: any) => any} The object behind any proxies, or null behind a revoked one. */
function unwrap(value) {
  while (classOf(value) === 'Proxy') value = internalValues(value)[0];
  return value;
}

module.exports = { formatProxy, markProxies, unwrap };
