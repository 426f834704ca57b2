// Intl.NumberFormat, and toLocaleString for numbers and BigInts.

const { readDigitOptions, toDecimal } = require('web/intl/decimal');
const { MATCHERS, match, settle } = require('web/intl/locales');
const { NumberWriter, currencyDigits, unitWords } = require('web/intl/number_parts');
const { WIDTHS, chooser, coerce, joined, keyword, outOfRange, remembering, service } = require('web/intl/options');

const OWNER = 'Intl.NumberFormat';
const choose = chooser(OWNER);

function readStyle(options) {
  const style = choose(options, 'style', ['decimal', 'percent', 'currency', 'unit'], 'decimal');
  const currency = choose(options, 'currency');
  if (currency === undefined) {
    if (style === 'currency') throw new TypeError('Currency code is required with currency style.');
  } else if (!/^[a-z]{3}$/i.test(currency)) throw new RangeError(`Invalid currency code : ${currency}`);
  const currencyDisplay = choose(options, 'currencyDisplay', ['code', 'symbol', 'narrowSymbol', 'name'], 'symbol');
  const currencySign = choose(options, 'currencySign', ['standard', 'accounting'], 'standard');
  const unit = choose(options, 'unit');
  if (unit === undefined ? style === 'unit' : unitWords(unit, 'long', false) === undefined) {
    throw new (unit === undefined ? TypeError : RangeError)(`Invalid unit argument for ${OWNER}() '${unit ?? ''}'`);
  }
  const unitDisplay = choose(options, 'unitDisplay', WIDTHS, 'short');
  if (style === 'currency') return { style, currency: currency.toUpperCase(), currencyDisplay, currencySign };
  return style === 'unit' ? { style, unit, unitDisplay } : { style };
}

function readGrouping(value, fallback) {
  if (value === undefined) return fallback;
  if (value === true || !value) return value === true && 'always';
  const text = `${value}`;
  if (text === 'true' || text === 'false') return fallback;
  if (!['min2', 'auto', 'always'].includes(text)) throw outOfRange(text, OWNER, 'useGrouping');
  return text;
}

/** @type {(locales: unknown, options: any) => InstanceType<typeof NumberWriter>} */
function createWriter(locales, options) {
  const matched = match(locales);
  options = coerce(options, OWNER);
  choose(options, 'localeMatcher', MATCHERS);
  const [locale] = settle(matched, [['nu', ['latn'], keyword(options, 'numberingSystem')]]);
  const style = readStyle(options);
  const notation = choose(options, 'notation', ['standard', 'scientific', 'engineering', 'compact'], 'standard');
  const isCompact = notation === 'compact';
  const isMoney = style.style === 'currency' && notation === 'standard';
  const least = isMoney ? currencyDigits(style.currency) : 0;
  const most = isMoney || style.style === 'percent' ? least : 3;
  const [digits, rounding] = readDigitOptions(options, choose, least, most, isCompact);
  const compactDisplay = choose(options, 'compactDisplay', ['short', 'long'], 'short');
  const settings = {
    locale,
    numberingSystem: 'latn',
    ...style,
    ...digits,
    useGrouping: readGrouping(options.useGrouping, isCompact ? 'min2' : 'auto'),
    notation,
    ...(isCompact && { compactDisplay }),
    signDisplay: choose(options, 'signDisplay', ['auto', 'never', 'always', 'exceptZero', 'negative'], 'auto'),
    ...rounding,
  };
  return new NumberWriter(settings, matched.isBritish);
}

function rangeParts(writer, start, end) {
  if (start === undefined) throw new TypeError('Invalid start : undefined');
  if (end === undefined) throw new TypeError('Invalid end : undefined');
  const [from, to] = [toDecimal(start), toDecimal(end)];
  if (from.special === 'nan') throw new RangeError('Invalid start : NaN');
  if (to.special === 'nan') throw new RangeError('Invalid end : NaN');
  return writer.rangeParts(from, to);
}

const formatter = (writer) => (value) => writer.text(toDecimal(value));

class NumberFormat {
  #writer;
  #format;

  constructor(locales = undefined, options = undefined) {
    this.#writer = createWriter(locales, options);
  }

  resolvedOptions() {
    return { ...this.#writer.settings };
  }

  formatToParts(value) {
    return this.#writer.parts(toDecimal(value));
  }

  get format() {
    return (this.#format ??= formatter(this.#writer));
  }

  formatRange(start, end) {
    return joined(rangeParts(this.#writer, start, end));
  }

  formatRangeToParts(start, end) {
    return rangeParts(this.#writer, start, end);
  }
}

const writerFor = remembering(createWriter);

/** @type {(value: number | bigint, locales: unknown, options: unknown) => string} */
const formatValue = (value, locales, options) => writerFor(locales, options).text(toDecimal(value));

module.exports = { NumberFormat: service(NumberFormat, true), toLocaleString: formatValue, writerFor };
