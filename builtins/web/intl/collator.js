// Intl.Collator and localeCompare. The engine calls the native comparison itself where there are no options.

const { MATCHERS, match, settle } = require('web/intl/locales');
const { chooser, coerce, flag, keyword, remembering, service } = require('web/intl/options');
const { compare } = internalBinding('intl');

// The bits of src/engine/collation.rs.
const SENSITIVITIES = { base: 0, accent: 1, case: 2, variant: 7 };
const UPPER_FIRST = 8;
const NUMERIC = 16;
const IGNORE_PUNCTUATION = 32;

const CASE_ORDERS = ['upper', 'lower', 'false'];
const choose = chooser('Intl.Collator');

function resolve(locales, options) {
  const matched = match(locales);
  options = coerce(options, 'Intl.Collator');
  const usage = choose(options, 'usage', ['sort', 'search'], 'sort');
  choose(options, 'localeMatcher', MATCHERS);
  keyword(options, 'collation');
  const numericOption = flag(options.numeric)?.toString();
  const [locale, caseFirst = 'false', numeric] = settle(matched, [
    ['kf', CASE_ORDERS, choose(options, 'caseFirst', CASE_ORDERS)],
    ['kn', ['true', 'false'], numericOption],
  ]);
  const sensitivity = choose(options, 'sensitivity', Object.keys(SENSITIVITIES), 'variant');
  const ignorePunctuation = !!options.ignorePunctuation;
  return {
    locale,
    usage,
    sensitivity,
    ignorePunctuation,
    collation: 'default',
    numeric: numeric === 'true',
    caseFirst,
  };
}

const bitsOf = ({ sensitivity, caseFirst, numeric, ignorePunctuation }) =>
  SENSITIVITIES[sensitivity] |
  (caseFirst === 'upper' ? UPPER_FIRST : 0) |
  (numeric ? NUMERIC : 0) |
  (ignorePunctuation ? IGNORE_PUNCTUATION : 0);

const comparer = (bits) => (left, right) => compare(`${left}`, `${right}`, bits);

class Collator {
  #settings;
  #compare;

  constructor(locales = undefined, options = undefined) {
    this.#settings = resolve(locales, options);
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  get compare() {
    return (this.#compare ??= comparer(bitsOf(this.#settings)));
  }
}

const bitsFor = remembering((locales, options) => bitsOf(resolve(locales, options)));

/** @type {(text: string, other: unknown, locales: unknown, options: unknown) => number} */
const localeCompare = (text, other, locales, options) => compare(text, `${other}`, bitsFor(locales, options));

module.exports = { Collator: service(Collator, true), localeCompare };
