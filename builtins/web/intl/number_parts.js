// Writes a number in English, given the resolved options of an Intl.NumberFormat.

const { round } = require('web/intl/decimal');
const { joined } = require('web/intl/options');

/** @typedef {{ type: string, value: string }} Part */

const COMPACT = {
  american: ['', 'K', 'M', 'B', 'T'],
  british: ['', 'k', 'm', 'bn', 'tn'],
  long: ['', ' thousand', ' million', ' billion', ' trillion'],
};
const part = (type, value) => ({ type, value });

/** A word that follows the number, with any space before it as a part of its own. */
function word(type, text) {
  const value = text.trimStart();
  if (value === text) return text === '' ? [] : [part(type, text)];
  return [part('literal', text[0]), part(type, value)];
}

function lookUp(file, key, isBritish) {
  const { american, british } = require(`web/intl/data/${file}`);
  return Object.hasOwn(american, key) ? ((isBritish && british[key]) || american[key]).split('|') : undefined;
}

/** @type {(code: string) => number} */
const currencyDigits = (code) => Number(lookUp('currencies', code, false)?.[0] ?? 2);

/** @type {(unit: string, width: string, isBritish: boolean) => string[] | undefined} For one, and for many. */
function unitWords(unit, width, isBritish) {
  const at = ['long', 'short', 'narrow'].indexOf(width) * 3;
  const whole = lookUp('units', unit, isBritish);
  if (whole !== undefined) return whole.slice(at, at + 2);
  const [above, below, extra] = unit.split('-per-').map((name) => lookUp('units', name, isBritish) ?? null);
  return above && below && extra === undefined ? [above[at] + below[at + 2], above[at + 1] + below[at + 2]] : undefined;
}

/** The parts before the number, after one, and after many. */
function affixes({ style, currency, currencyDisplay, unit, unitDisplay, notation }, isBritish) {
  const after = (type, words) => [[], ...words.map((text) => word(type, text))];
  if (style === 'percent') return after(notation === 'compact' ? 'unit' : 'percentSign', ['%', '%']);
  if (style === 'unit') return after('unit', unitWords(unit, unitDisplay, isBritish));
  if (style === 'decimal') return [[], [], []];
  if (currencyDisplay === 'name') {
    const [, one = currency, many = currency] = require('web/intl/data/currency_names')[currency]?.split('|') ?? [];
    return after('currency', [` ${one}`, ` ${many}`]);
  }
  const symbol = lookUp('currencies', currency, isBritish)?.[
    ['symbol', 'narrowSymbol'].indexOf(currencyDisplay) + 1 || 3
  ];
  const sign = part('currency', symbol || currency);
  return [/[\p{L}.]$/u.test(sign.value) ? [sign, part('literal', '\u00a0')] : [sign], [], []];
}

function grouped(integer) {
  let at = integer.length % 3 || 3;
  let text = integer.slice(0, at);
  for (; at < integer.length; at += 3) text += `,${integer.slice(at, at + 3)}`;
  return text;
}

class NumberWriter {
  before;
  afterOne;
  afterMany;
  textBefore;
  textAfterOne;
  textAfterMany;

  /**
   * @param {any} settings
   * @param {boolean} isBritish
   */
  constructor(settings, isBritish) {
    const { style, notation, useGrouping, currencySign, currencyDisplay, compactDisplay } = settings;
    this.settings = settings;
    [this.before, this.afterOne, this.afterMany] = affixes(settings, isBritish);
    this.isAccounting = currencySign === 'accounting' && currencyDisplay !== 'name';
    this.groupsFrom = useGrouping === false ? Infinity : useGrouping === 'min2' ? 5 : 4;
    const isLong = compactDisplay === 'long' && (style !== 'currency' || currencyDisplay === 'name');
    this.compactWords = COMPACT[isLong ? 'long' : isBritish ? 'british' : 'american'];
    this.isPlain = notation === 'standard' && !this.isAccounting;
    [this.textBefore, this.textAfterOne, this.textAfterMany] = [this.before, this.afterOne, this.afterMany].map(joined);
  }

  #exponent({ digits, point }) {
    const { notation } = this.settings;
    if (notation === 'standard' || digits === '') return 0;
    if (notation === 'scientific') return point - 1;
    const thousands = Math.floor((point - 1) / 3) * 3;
    return notation === 'engineering' ? thousands : Math.min(Math.max(thousands, 0), 12);
  }

  /** The sign, the digits and the exponent that `number` shows. */
  #lay(number) {
    const { settings } = this;
    const shift = (by) => (by === 0 || number.digits === '' ? number : { ...number, point: number.point + by });
    if (settings.style === 'percent') number = shift(2);
    let exponent = this.#exponent(number);
    let { rounded, integer, fraction } = round(shift(-exponent), settings);
    // Rounding may carry into the next unit.
    const carried = this.#exponent({ digits: rounded.digits, point: rounded.point + exponent });
    if (carried > exponent && rounded.digits !== '') {
      exponent = carried;
      ({ rounded, integer, fraction } = round(shift(-exponent), settings));
    }
    const isOne = integer === '1' && fraction === '' && exponent === 0;
    if (integer.length < settings.minimumIntegerDigits) integer = integer.padStart(settings.minimumIntegerDigits, '0');
    if (integer.length >= this.groupsFrom) integer = grouped(integer);
    const { special, isNegative } = number;
    if (special !== undefined) [integer, fraction] = [special === 'nan' ? 'NaN' : '∞', ''];

    const { signDisplay } = settings;
    let sign = isNegative ? '-' : signDisplay === 'always' || signDisplay === 'exceptZero' ? '+' : '';
    const isZero = rounded.digits === '' && special !== 'infinity';
    if (signDisplay === 'never' || (isZero && (signDisplay === 'exceptZero' || signDisplay === 'negative'))) sign = '';
    return { sign, integer, fraction, exponent, isOne };
  }

  /** @param {import('web/intl/decimal').Decimal} number */
  text(number) {
    if (!this.isPlain || number.special !== undefined) return joined(this.parts(number));
    const { sign, integer, fraction, isOne } = this.#lay(number);
    const digits = fraction === '' ? integer : `${integer}.${fraction}`;
    return sign + this.textBefore + digits + (isOne ? this.textAfterOne : this.textAfterMany);
  }

  /**
   * @param {import('web/intl/decimal').Decimal} number
   * @returns {Part[]}
   */
  parts(number) {
    const { sign, integer, fraction, exponent, isOne } = this.#lay(number);
    const { notation } = this.settings;
    const isBracketed = this.isAccounting && sign === '-';
    const parts = [];
    const add = (list) => parts.push(...list.map((each) => ({ ...each })));
    if (isBracketed) parts.push(part('literal', '('));
    else if (sign !== '') parts.push(part(sign === '-' ? 'minusSign' : 'plusSign', sign));
    add(number.special === undefined ? this.before : this.before.slice(0, 1));
    for (const [index, digits] of integer.split(',').entries()) {
      if (index > 0) parts.push(part('group', ','));
      parts.push(part(number.special ?? 'integer', digits));
    }
    if (fraction !== '') parts.push(part('decimal', '.'), part('fraction', fraction));
    if (notation === 'compact') add(word('compact', this.compactWords[exponent / 3]));
    else if (notation !== 'standard' && number.special === undefined) {
      parts.push(part('exponentSeparator', 'E'));
      if (exponent < 0) parts.push(part('exponentMinusSign', '-'));
      parts.push(part('exponentInteger', `${Math.abs(exponent)}`));
    }
    add(isOne ? this.afterOne : this.afterMany);
    if (isBracketed) parts.push(part('literal', ')'));
    return parts;
  }

  /**
   * @param {import('web/intl/decimal').Decimal} from
   * @param {import('web/intl/decimal').Decimal} to
   */
  rangeParts(from, to) {
    const [start, end] = [this.parts(from), this.parts(to)];
    const mark = (parts, source) => parts.map((each) => ({ ...each, source }));
    if (joined(start) === joined(end)) return mark([part('approximatelySign', '~'), ...start], 'shared');
    // A unit's or a currency's name stands once, at the end.
    const sharesWord = this.settings.style !== 'percent' && this.afterMany.length > 0;
    if (sharesWord) for (const parts of [start, end]) parts.length -= this.afterMany.length;
    const isBare = start[0].type === 'integer' && ['integer', 'fraction'].includes(start.at(-1).type);
    return [
      ...mark(start, 'startRange'),
      ...mark([part('literal', isBare ? '–' : ' – ')], 'shared'),
      ...mark(end, 'endRange'),
      ...mark(sharesWord ? this.afterMany : [], 'shared'),
    ];
  }
}

module.exports = { NumberWriter, currencyDigits, unitWords };
