// Intl.ListFormat.

const { MATCHERS, match } = require('web/intl/locales');
const { WIDTHS, chooser, joined, service, strict } = require('web/intl/options');

const choose = chooser('Intl.ListFormat');

/** What stands between two items, in the middle of more, and before the last of more. */
function separators(type, style, isBritish) {
  if (type === 'unit' && style === 'narrow') return [' ', ' ', ' '];
  if (type === 'unit' || (type === 'conjunction' && style === 'narrow')) return [', ', ', ', ', '];
  const word = type === 'disjunction' ? ' or ' : style === 'short' && !isBritish ? ' & ' : ' and ';
  return [word, ', ', isBritish ? word : `,${word}`];
}

class ListFormat {
  #settings;
  #separators;

  constructor(locales = undefined, options = undefined) {
    const { name: locale, isBritish } = match(locales);
    options = strict(options);
    choose(options, 'localeMatcher', MATCHERS);
    const type = choose(options, 'type', ['conjunction', 'disjunction', 'unit'], 'conjunction');
    const style = choose(options, 'style', WIDTHS, 'long');
    this.#settings = { locale, type, style };
    this.#separators = separators(type, style, isBritish);
  }

  #parts(list = []) {
    const [pair, middle, last] = this.#separators;
    const parts = [];
    for (const value of list) {
      if (typeof value !== 'string') throw new TypeError(`Iterable yielded ${String(value)} which is not a string`);
      if (parts.length > 0) parts.push({ type: 'literal', value: middle });
      parts.push({ type: 'element', value });
    }
    if (parts.length > 1) parts.at(-2).value = parts.length === 3 ? pair : last;
    return parts;
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  format(list) {
    return joined(this.#parts(list));
  }

  formatToParts(list) {
    return this.#parts(list);
  }
}

module.exports = { ListFormat: service(ListFormat) };
