// Intl.DateTimeFormat, and the toLocale…String methods of Date.

const { DateWriter } = require('web/intl/date_parts');
const { adjustWidths, fieldsOfStyles } = require('web/intl/date_patterns');
const { MATCHERS, match, settle } = require('web/intl/locales');
const { WIDTHS, bounded, chooser, coerce, defined, flag, keyword, remembering, service } = require('web/intl/options');
const zones = require('web/intl/time_zone');

const choose = chooser('Intl.DateTimeFormat');
const { now } = Date;
const NUMBERS = ['numeric', '2-digit'];
const STYLES = ['full', 'long', 'medium', 'short'];
const CYCLES = ['h11', 'h12', 'h23', 'h24'];

const readFields = (options) => ({
  weekday: choose(options, 'weekday', WIDTHS),
  era: choose(options, 'era', WIDTHS),
  year: choose(options, 'year', NUMBERS),
  month: choose(options, 'month', [...NUMBERS, ...WIDTHS]),
  day: choose(options, 'day', NUMBERS),
  dayPeriod: choose(options, 'dayPeriod', WIDTHS),
  hour: choose(options, 'hour', NUMBERS),
  minute: choose(options, 'minute', NUMBERS),
  second: choose(options, 'second', NUMBERS),
  fractionalSecondDigits: bounded(options.fractionalSecondDigits, 'fractionalSecondDigits', 1, 3),
  timeZoneName: choose(options, 'timeZoneName', [
    'short',
    'long',
    'shortOffset',
    'longOffset',
    'shortGeneric',
    'longGeneric',
  ]),
});

function addDefaults(fields, required, defaults) {
  const hasDate = fields.weekday || fields.year || fields.month || fields.day;
  const hasTime = fields.dayPeriod || fields.hour || fields.minute || fields.second || fields.fractionalSecondDigits;
  if ((required !== 'time' && hasDate) || (required !== 'date' && hasTime)) return;
  if (defaults !== 'time') fields.year = fields.month = fields.day = 'numeric';
  if (defaults !== 'date') fields.hour = fields.minute = fields.second = 'numeric';
}

/**
 * @param {unknown} locales
 * @param {any} options
 * @param {'date' | 'time' | 'any'} required the fields of which the options must name one
 * @param {'date' | 'time' | 'all'} defaults the fields to show where they do not
 */
function resolve(locales, options, required, defaults) {
  const matched = match(locales);
  const { isBritish } = matched;
  options = coerce(options, 'Intl.DateTimeFormat');
  choose(options, 'localeMatcher', MATCHERS);
  const calendarOption = keyword(options, 'calendar');
  const numberingSystem = keyword(options, 'numberingSystem');
  const hour12 = flag(options.hour12);
  const cycleOption = choose(options, 'hourCycle', CYCLES);
  const [locale, calendar = 'gregory', cycle] = settle(matched, [
    ['ca', ['gregory'], calendarOption],
    ['hc', CYCLES, hour12 === undefined ? cycleOption : null],
    ['nu', ['latn'], numberingSystem],
  ]);
  const hourCycle = cycle ?? ((hour12 ?? !isBritish) ? 'h12' : 'h23');
  const is12 = hourCycle === 'h11' || hourCycle === 'h12';
  const zoneName = choose(options, 'timeZone');
  const zone = zoneName === undefined ? undefined : zones.find(zoneName);

  let fields = readFields(options);
  choose(options, 'formatMatcher', ['basic', 'best fit']);
  const styles = { dateStyle: choose(options, 'dateStyle', STYLES), timeStyle: choose(options, 'timeStyle', STYLES) };
  const isStyled = styles.dateStyle || styles.timeStyle;
  if (isStyled) {
    if (Object.values(fields).some(Boolean)) throw new TypeError('Invalid option : option');
    const barred = { date: 'timeStyle', time: 'dateStyle' }[required];
    if (styles[barred]) throw new TypeError(`Invalid option : ${barred}`);
    fields = fieldsOfStyles(styles.dateStyle, styles.timeStyle, isBritish, is12);
  } else {
    addDefaults(fields, required, defaults);
    adjustWidths(fields, isBritish, is12);
  }
  const shown = { ...(fields.hour && { hourCycle, hour12: is12 }), ...(isStyled ? styles : fields) };
  return { locale, calendar, zone, shown, writer: new DateWriter(fields, hourCycle, isBritish) };
}

function toTime(value) {
  const time = value === undefined ? now() : +value;
  if (!(Math.abs(time) <= 8.64e15)) throw new RangeError('Invalid time value');
  return Math.trunc(time);
}

/** @type {(start: any, end: any) => [number, number]} */
function toRange(start, end) {
  if (start === undefined || end === undefined) {
    throw new TypeError(`Invalid ${start === undefined ? 'startDate' : 'endDate'} : undefined`);
  }
  const [from, to] = [+start, +end];
  return [toTime(from), toTime(to)];
}

const formatter = (writer, zone) => (date) => writer.text(toTime(date), zone);

class DateTimeFormat {
  #resolved;
  #zone;
  #format;

  constructor(locales = undefined, options = undefined) {
    this.#resolved = resolve(locales, options, 'any', 'date');
    this.#zone = this.#resolved.zone ?? zones.local();
  }

  resolvedOptions() {
    const { locale, calendar, shown } = this.#resolved;
    return { locale, calendar, numberingSystem: 'latn', timeZone: this.#zone.id, ...defined(shown) };
  }

  formatToParts(date) {
    return this.#resolved.writer.parts(toTime(date), this.#zone);
  }

  get format() {
    return (this.#format ??= formatter(this.#resolved.writer, this.#zone));
  }

  formatRange(start, end) {
    return this.#resolved.writer.rangeText(...toRange(start, end), this.#zone);
  }

  formatRangeToParts(start, end) {
    return this.#resolved.writer.rangeParts(...toRange(start, end), this.#zone);
  }
}

/** @returns {(time: number, locales: unknown, options: unknown) => string} */
function dateMethod(required, defaults) {
  const resolved = remembering((locales, options) => resolve(locales, options, required, defaults));
  return (time, locales, options) => {
    const { writer, zone } = resolved(locales, options);
    return writer.text(time, zone ?? zones.local());
  };
}

module.exports = {
  DateTimeFormat: service(DateTimeFormat, true),
  toLocaleString: dateMethod('any', 'all'),
  toLocaleDateString: dateMethod('date', 'date'),
  toLocaleTimeString: dateMethod('time', 'time'),
};
