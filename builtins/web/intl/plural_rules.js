// Intl.PluralRules.

const { readDigitOptions, round, toDecimal } = require('web/intl/decimal');
const { MATCHERS, match } = require('web/intl/locales');
const { chooser, coerce, service } = require('web/intl/options');

const choose = chooser('Intl.PluralRules');
const CATEGORIES = { cardinal: ['one', 'other'], ordinal: ['one', 'two', 'few', 'other'] };

class PluralRules {
  #settings;

  constructor(locales = undefined, options = undefined) {
    const locale = match(locales).name;
    options = coerce(options, 'Intl.PluralRules');
    choose(options, 'localeMatcher', MATCHERS);
    const type = choose(options, 'type', ['cardinal', 'ordinal'], 'cardinal');
    const [digits, rounding] = readDigitOptions(options, choose, 0, 3);
    this.#settings = { locale, type, ...digits, pluralCategories: CATEGORIES[type], ...rounding };
  }

  resolvedOptions() {
    return { ...this.#settings, pluralCategories: [...this.#settings.pluralCategories] };
  }

  select(value) {
    const settings = this.#settings;
    const { integer, fraction } = round(toDecimal(+value), settings);
    if (settings.type === 'cardinal') return integer === '1' && fraction === '' ? 'one' : 'other';
    if (+fraction !== 0 || integer.at(-2) === '1') return 'other';
    return CATEGORIES.ordinal[+integer.at(-1) - 1] ?? 'other';
  }

  /** In English every range is plural. */
  selectRange(start, end) {
    void this.#settings;
    if (start === undefined || end === undefined) throw new TypeError('Invalid startRange or endRange : undefined');
    if ([+start, +end].includes(NaN)) throw new RangeError('Invalid startRange or endRange : NaN');
    return 'other';
  }
}

module.exports = { PluralRules: service(PluralRules) };
