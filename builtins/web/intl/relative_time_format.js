// Intl.RelativeTimeFormat.

const { toDecimal } = require('web/intl/decimal');
const { MATCHERS, match, settle } = require('web/intl/locales');
const { writerFor } = require('web/intl/number_format');
const { WIDTHS, chooser, coerce, joined, keyword, service } = require('web/intl/options');

const OWNER = 'Intl.RelativeTimeFormat';
const choose = chooser(OWNER);

/** Each unit's abbreviation, and its narrow form. */
const UNITS = {
  __proto__: null,
  year: ['yr', 'y'],
  quarter: ['qtr', 'q'],
  month: ['mo', 'mo'],
  week: ['wk', 'w'],
  day: [undefined, 'd'],
  hour: ['hr', 'h'],
  minute: ['min', 'm'],
  second: ['sec', 's'],
};

function unitWord(unit, style, isOne, isBritish) {
  const [short, narrow] = UNITS[unit];
  if (style === 'narrow' && !isBritish) return narrow;
  if (style === 'long' || short === undefined) return isOne ? ` ${unit}` : ` ${unit}s`;
  if (isBritish) return ` ${short}`;
  return unit === 'quarter' && !isOne ? ' qtrs.' : ` ${short}.`;
}

/** Such as "yesterday", where English has one. */
function phrase(value, unit, style, isBritish) {
  if (unit === 'day') return ['yesterday', 'today', 'tomorrow'][value + 1];
  if (unit === 'second') return value === 0 ? 'now' : undefined;
  if (unit === 'hour' || unit === 'minute') return value === 0 ? `this ${unit}` : undefined;
  const which = ['last', 'this', 'next'][value + 1];
  return which && which + unitWord(unit, style === 'long' ? style : 'short', true, isBritish && unit !== 'quarter');
}

class RelativeTimeFormat {
  #settings;
  #isBritish;

  constructor(locales = undefined, options = undefined) {
    const matched = match(locales);
    options = coerce(options, OWNER);
    choose(options, 'localeMatcher', MATCHERS);
    const [locale] = settle(matched, [['nu', ['latn'], keyword(options, 'numberingSystem')]]);
    const style = choose(options, 'style', WIDTHS, 'long');
    const numeric = choose(options, 'numeric', ['always', 'auto'], 'always');
    this.#settings = { locale, style, numeric, numberingSystem: 'latn' };
    this.#isBritish = matched.isBritish;
  }

  #parts(amount, unitName, method) {
    const { style, numeric } = this.#settings;
    const [value, name] = [+amount, `${unitName}`];
    const caller = `${OWNER}.prototype.${method}()`;
    if (!Number.isFinite(value)) throw new RangeError(`Value need to be finite number for ${caller}`);
    const unit = name.endsWith('s') ? name.slice(0, -1) : name;
    if (!(unit in UNITS)) throw new RangeError(`Invalid unit argument for ${caller} '${name}'`);
    const literal = (text) => ({ type: 'literal', value: text });
    const whole = numeric === 'auto' && phrase(value, unit, style, this.#isBritish);
    if (whole) return [literal(whole)];
    const number = writerFor('en', undefined)
      .parts(toDecimal(Math.abs(value)))
      .map((part) => ({ ...part, unit }));
    const word = unitWord(unit, style, joined(number) === '1', this.#isBritish);
    return value < 0 || Object.is(value, -0)
      ? [...number, literal(`${word} ago`)]
      : [literal('in '), ...number, literal(word)];
  }

  resolvedOptions() {
    return { ...this.#settings };
  }

  format(value, unit) {
    return joined(this.#parts(value, unit, 'format'));
  }

  formatToParts(value, unit) {
    return this.#parts(value, unit, 'formatToParts');
  }
}

module.exports = { RelativeTimeFormat: service(RelativeTimeFormat) };
