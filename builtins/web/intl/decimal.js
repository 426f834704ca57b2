// Exact decimal numbers, and ECMA-402's options for rounding them.

const { bounded } = require('web/intl/options');

/**
 * The value 0.`digits` × 10 ** `point`. The digits neither start nor end with 0, so zero has none.
 * @typedef {{ isNegative: boolean, digits: string, point: number, special?: 'nan' | 'infinity' }} Decimal
 */

const MODES = ['ceil', 'floor', 'expand', 'trunc', 'halfCeil', 'halfFloor', 'halfExpand', 'halfTrunc', 'halfEven'];
const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

function decimal(isNegative, digits, point) {
  let start = 0;
  let end = digits.length;
  while (end > 0 && digits[end - 1] === '0') end--;
  while (start < end && digits[start] === '0') start++;
  return { isNegative, digits: digits.slice(start, end), point: end === 0 ? 0 : point - start };
}

/** `text` has no sign, and any exponent follows a small e. */
function parse(isNegative, text) {
  const e = text.indexOf('e');
  const exponent = e < 0 ? 0 : +text.slice(e + 1);
  if (e >= 0) text = text.slice(0, e);
  const dot = text.indexOf('.');
  if (dot < 0) return decimal(isNegative, text, text.length + exponent);
  return decimal(isNegative, text.slice(0, dot) + text.slice(dot + 1), dot + exponent);
}

/** @type {(value: any) => Decimal} A string or a BigInt keeps all its digits. */
function toDecimal(value) {
  if (typeof value !== 'number') {
    if (Object(value) === value) value = toPrimitive(value);
    if (typeof value === 'bigint') return parse(value < 0n, `${value < 0n ? -value : value}`);
    const text = typeof value === 'string' ? value.trim().toLowerCase() : '';
    value = +value;
    if (value !== 0 && Number.isFinite(value) && /^[-+]?[\d.]+(e|$)/.test(text)) {
      return parse(value < 0, text.replace(/^[-+]/, ''));
    }
  }
  const isNegative = value < 0 || 1 / value < 0;
  if (value - value === 0) return parse(isNegative, `${isNegative ? -value : value}`);
  return { isNegative, digits: '', point: 0, special: Number.isNaN(value) ? 'nan' : 'infinity' };
}

function toPrimitive(object) {
  const convert = object[Symbol.toPrimitive] ?? Date.prototype[Symbol.toPrimitive];
  const value = convert.call(object, 'number');
  if (Object(value) === value) throw new TypeError('Cannot convert object to primitive value');
  return value;
}

/** `half` is the sign of the remainder less half a step. */
function roundsAway(mode, isNegative, half, isOdd) {
  if (mode[0] === 'h' && half !== 0) return half > 0;
  if (mode === 'halfExpand' || mode === 'expand') return true;
  if (mode === 'halfCeil' || mode === 'ceil') return !isNegative;
  if (mode === 'halfFloor' || mode === 'floor') return isNegative;
  return mode === 'halfEven' && isOdd;
}

/** Rounds to `places` after the point. */
function roundAt(number, places, mode) {
  const { isNegative, digits, point } = number;
  const kept = point + places;
  if (kept >= digits.length || digits === '') return number;
  const next = kept < 0 ? 0 : +digits[kept];
  const half = next === 5 ? digits.length - kept - 1 : next - 5;
  if (!roundsAway(mode, isNegative, half, kept > 0 && +digits[kept - 1] % 2 === 1)) {
    return decimal(isNegative, kept > 0 ? digits.slice(0, kept) : '', point);
  }
  let last = kept - 1;
  while (last >= 0 && digits[last] === '9') last--;
  if (last < 0) return { isNegative, digits: '1', point: (kept < 0 ? -places : point) + 1 };
  return { isNegative, digits: digits.slice(0, last) + (+digits[last] + 1), point };
}

/** Rounds to a multiple of `increment` units of the last place. */
function roundToMultiple({ isNegative, digits, point }, places, increment, mode) {
  const shift = point + places - digits.length;
  const value = BigInt(digits) * 10n ** BigInt(Math.max(shift, 0));
  const step = BigInt(increment) * 10n ** BigInt(Math.max(-shift, 0));
  const twice = (value % step) * 2n;
  let steps = value / step;
  if (twice > 0n && roundsAway(mode, isNegative, Number(twice - step), steps % 2n === 1n)) steps++;
  const text = `${steps * BigInt(increment)}`;
  return decimal(isNegative, text, text.length - places);
}

/**
 * @param {Decimal} number
 * @param {any} rules from `readDigitOptions`
 * @returns {{ rounded: Decimal, integer: string, fraction: string }}
 */
function round(number, rules) {
  const { maximumFractionDigits: places, maximumSignificantDigits: significant, roundingMode: mode } = rules;
  let bySignificance = significant !== undefined;
  let rounded = bySignificance ? roundAt(number, significant - number.point, mode) : undefined;
  if (bySignificance && places !== undefined) {
    const isFiner = significant - (rounded.digits === '' ? 1 : rounded.point) >= places;
    bySignificance = isFiner === (rules.roundingPriority === 'morePrecision');
  }
  if (!bySignificance) {
    const { roundingIncrement: increment } = rules;
    rounded = increment === 1 ? roundAt(number, places, mode) : roundToMultiple(number, places, increment, mode);
  }
  const { digits, point } = rounded;
  const integer = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  let fraction = point >= 0 ? digits.slice(point) : '0'.repeat(-point) + digits;
  if (fraction !== '' || rules.trailingZeroDisplay === 'auto') {
    const least = bySignificance
      ? rules.minimumSignificantDigits - (digits === '' ? 1 : point)
      : rules.minimumFractionDigits;
    if (fraction.length < least) fraction = fraction.padEnd(least, '0');
  }
  return { rounded, integer, fraction };
}

function fractionLimits(least, most, defaultLeast = 0, defaultMost = 0) {
  least = bounded(least, 'minimumFractionDigits', 0, 100);
  most = bounded(most, 'maximumFractionDigits', 0, 100);
  least ??= Math.min(defaultLeast, most ?? defaultLeast);
  most ??= Math.max(defaultMost, least);
  if (least > most) throw new RangeError('maximumFractionDigits value is out of range.');
  return { minimumFractionDigits: least, maximumFractionDigits: most };
}

function significantLimits(least, most) {
  least = bounded(least, 'minimumSignificantDigits', 1, 21, 1);
  return {
    minimumSignificantDigits: least,
    maximumSignificantDigits: bounded(most, 'maximumSignificantDigits', least, 21, 21),
  };
}

/**
 * @param {any} options
 * @param {Function} choose
 * @param {number} defaultLeast fraction digits
 * @param {number} defaultMost
 * @param {boolean} [isCompact]
 * @returns {[digits: object, rounding: object]} the two groups of resolved options
 */
function readDigitOptions(options, choose, defaultLeast, defaultMost, isCompact = false) {
  const minimumIntegerDigits = bounded(options.minimumIntegerDigits, 'minimumIntegerDigits', 1, 21, 1);
  const { minimumFractionDigits, maximumFractionDigits, minimumSignificantDigits, maximumSignificantDigits } = options;
  const rounding = { roundingIncrement: bounded(options.roundingIncrement, 'roundingIncrement', 1, 5000, 1) };
  if (!INCREMENTS.includes(rounding.roundingIncrement))
    throw new RangeError('roundingIncrement value is out of range.');
  rounding.roundingMode = choose(options, 'roundingMode', MODES, 'halfExpand');
  rounding.roundingPriority = choose(options, 'roundingPriority', ['auto', 'morePrecision', 'lessPrecision'], 'auto');
  rounding.trailingZeroDisplay = choose(options, 'trailingZeroDisplay', ['auto', 'stripIfInteger'], 'auto');

  const isStepped = rounding.roundingIncrement !== 1;
  const hasBoth = rounding.roundingPriority !== 'auto';
  const hasSignificant = minimumSignificantDigits !== undefined || maximumSignificantDigits !== undefined;
  const hasFraction = minimumFractionDigits !== undefined || maximumFractionDigits !== undefined;
  let significant =
    hasBoth || hasSignificant ? significantLimits(minimumSignificantDigits, maximumSignificantDigits) : undefined;
  let fraction;
  if (isCompact && !hasBoth && !hasSignificant && !hasFraction) {
    [fraction, significant] = [fractionLimits(0, 0), significantLimits(1, 2)];
    rounding.roundingPriority = 'morePrecision';
  } else if (hasBoth || !hasSignificant) {
    const most = isStepped ? defaultLeast : defaultMost;
    fraction = fractionLimits(minimumFractionDigits, maximumFractionDigits, defaultLeast, most);
  }
  if (isStepped && significant !== undefined) throw new TypeError('RoundingType is not fractionDigits');
  if (isStepped && fraction.minimumFractionDigits !== fraction.maximumFractionDigits) {
    throw new RangeError('maximumFractionDigits value is out of range.');
  }
  return [{ minimumIntegerDigits, ...fraction, ...significant }, rounding];
}

module.exports = { readDigitOptions, round, toDecimal };
