// Writes a moment, or a range of two, in English.

const { isNumber, patternOf } = require('web/intl/date_patterns');
const { joined } = require('web/intl/options');

/** @typedef {InstanceType<typeof import('web/intl/time_zone').TimeZone>} TimeZone */

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const ERAS = { long: ['Before Christ', 'Anno Domini'], short: ['BC', 'AD'], narrow: ['B', 'A'] };
const DAY = 86_400_000;
const DASH = '\u2009–\u2009';

/** From the largest to the smallest. */
const RANKS = {
  era: 0,
  year: 1,
  month: 2,
  day: 3,
  weekday: 3,
  dayPeriod: 4,
  hour: 5,
  minute: 6,
  second: 7,
  fractionalSecond: 8,
};

/** The calendar and the clock in `zone`. Years are counted from March, which puts the leap day last. */
function momentOf(time, zone) {
  const wall = time + zone.offset(time) * 1000;
  const days = Math.floor(wall / DAY);
  const milliseconds = (wall - days * DAY) | 0;
  const cycle = Math.floor((days + 719_468) / 146_097);
  const inCycle = days + 719_468 - cycle * 146_097;
  const years = ((inCycle - ((inCycle / 1460) | 0) + ((inCycle / 36_524) | 0) - ((inCycle / 146_096) | 0)) / 365) | 0;
  const inYear = inCycle - (365 * years + (years >> 2) - ((years / 100) | 0));
  const months = ((5 * inYear + 2) / 153) | 0;
  return {
    time,
    zone,
    year: cycle * 400 + years + (months >= 10 ? 1 : 0),
    month: (months + 2) % 12,
    day: inYear - (((153 * months + 2) / 5) | 0) + 1,
    weekday: (inCycle + 3) % 7,
    hour: (milliseconds / 3_600_000) | 0,
    minute: ((milliseconds / 60_000) | 0) % 60,
    second: ((milliseconds / 1000) | 0) % 60,
    millisecond: milliseconds % 1000,
  };
}

const digits = (number, style) => (style !== '2-digit' ? `${number}` : number < 10 ? `0${number}` : `${number}`);
const shortened = (name, style) => (style === 'long' ? name : name.slice(0, style === 'short' ? 3 : 1));

function periodOfDay({ hour, minute, second }, { fields, isBritish }) {
  if (!fields.dayPeriod) return hour < 12 ? (isBritish ? 'am' : 'AM') : isBritish ? 'pm' : 'PM';
  if (hour === 12 && !(fields.minute && minute) && !(fields.second && second)) {
    return fields.dayPeriod === 'narrow' ? 'n' : 'noon';
  }
  return hour < 12 ? 'in the morning' : hour < 18 ? 'in the afternoon' : hour < 21 ? 'in the evening' : 'at night';
}

/** @type {Record<string, (moment: any, writer: DateWriter) => string>} */
const FIELDS = {
  era: ({ year }, { fields }) => ERAS[fields.era][year > 0 ? 1 : 0],
  year({ year }, { fields }) {
    const inEra = year > 0 ? year : 1 - year;
    return digits(fields.year === '2-digit' ? inEra % 100 : inEra, fields.year);
  },
  month({ month }, { fields: { month: style }, isBritish }) {
    if (isNumber(style)) return digits(month + 1, style);
    return isBritish && month === 8 && style === 'short' ? 'Sept' : shortened(MONTHS[month], style);
  },
  day: (moment, writer) => digits(moment.day, writer.fields.day),
  weekday: (moment, writer) => shortened(WEEKDAYS[moment.weekday], writer.fields.weekday),
  dayPeriod: periodOfDay,
  hour: ({ hour }, writer) => digits(hour % writer.hours || writer.zeroHour, writer.fields.hour),
  minute: (moment, writer) => digits(moment.minute, writer.fields.minute),
  second: (moment, writer) => digits(moment.second, writer.fields.second),
  fractionalSecond: (moment, { fields }) => `${1000 + moment.millisecond}`.slice(1, 1 + fields.fractionalSecondDigits),
  timeZoneName: ({ zone, time }, writer) => zone.name(time, writer.fields.timeZoneName, writer.isBritish),
};

class DateWriter {
  /**
   * @param {any} fields the style of each field that is shown
   * @param {string} hourCycle
   * @param {boolean} isBritish
   */
  constructor(fields, hourCycle, isBritish) {
    this.fields = fields;
    this.hourCycle = hourCycle;
    this.isBritish = isBritish;
    this.hours = hourCycle === 'h11' || hourCycle === 'h12' ? 12 : 24;
    this.zeroHour = hourCycle === 'h12' || hourCycle === 'h24' ? this.hours : 0;
    this.pattern = patternOf(fields, isBritish, this.hours === 12);
    // As in Node, plain text has an ordinary space before AM and PM, and parts have a narrow one.
    this.steps = this.pattern.map((piece, index) => (index % 2 === 1 ? FIELDS[piece] : piece.replace('\u202f', ' ')));
  }

  /** @param {number} time @param {TimeZone} zone */
  text(time, zone) {
    const moment = momentOf(time, zone);
    const steps = /** @type {any[]} */ (this.steps);
    let text = steps[0];
    for (let i = 1; i < steps.length; i += 2) text += steps[i](moment, this) + steps[i + 1];
    return text;
  }

  /** @param {number} time @param {TimeZone} zone */
  parts(time, zone) {
    const moment = momentOf(time, zone);
    const parts = [];
    for (let i = 0; i < this.pattern.length; i++) {
      const piece = this.pattern[i];
      if (i % 2 === 1) parts.push({ type: piece, value: FIELDS[piece](moment, this) });
      else if (piece !== '') parts.push({ type: 'literal', value: piece });
    }
    return parts;
  }

  /** The rank of the largest field in which two moments differ. */
  #difference(from, to) {
    const keys = (moment) => [
      ...[moment.year > 0, moment.year, moment.month, moment.day, this.hours === 12 && periodOfDay(moment, this)],
      ...[
        moment.hour,
        moment.minute,
        moment.second,
        this.fields.fractionalSecondDigits && FIELDS.fractionalSecond(moment, this),
      ],
    ];
    const others = keys(to);
    const rank = keys(from).findIndex((key, index) => key !== others[index]);
    return rank < 0 ? Infinity : rank;
  }

  /** @param {number} from @param {number} to @param {TimeZone} zone */
  rangeParts(from, to, zone) {
    const mark = (parts, source) => parts.map((part) => ({ ...part, source }));
    const rank = this.#difference(momentOf(from, zone), momentOf(to, zone));
    const smallest = Math.max(...this.pattern.map((piece) => RANKS[piece] ?? 0));
    if (rank > smallest) return mark(this.parts(from, zone), 'shared');

    // Both ends show every field from the one that differs downwards.
    const fields = { ...this.fields };
    const hasTime = smallest > RANKS.day;
    const isBareTime = hasTime && !fields.day && !fields.month && !fields.year;
    for (const name of ['year', 'month', 'day']) {
      if (isBareTime ? rank <= RANKS.day : RANKS[name] >= rank && RANKS[name] <= smallest) fields[name] ??= 'numeric';
    }
    if (isBareTime && this.isBritish && fields.day) fields.day = fields.month = '2-digit';
    const writer = new DateWriter(fields, this.hourCycle, this.isBritish);
    const [start, end] = [writer.parts(from, zone), writer.parts(to, zone)];

    const repeatsAll = rank <= RANKS.day && (hasTime || isNumber(fields.month));
    const repeatsFrom = rank > RANKS.hour ? RANKS.hour : rank === RANKS.day && fields.weekday ? RANKS.month : rank;
    const isRepeated = ({ type }) => repeatsAll || RANKS[type] >= repeatsFrom;
    const [first, last] = [start.findIndex(isRepeated), start.findLastIndex(isRepeated) + 1];
    const dash = this.isBritish && this.hours === 24 && rank > RANKS.day && !fields.second ? '–' : DASH;
    return [
      ...mark(start.slice(0, first), 'shared'),
      ...mark(start.slice(first, last), 'startRange'),
      { type: 'literal', value: dash, source: 'shared' },
      ...mark(end.slice(first, last), 'endRange'),
      ...mark(end.slice(last), 'shared'),
    ];
  }

  /** @param {number} from @param {number} to @param {TimeZone} zone */
  rangeText(from, to, zone) {
    const parts = this.rangeParts(from, to, zone);
    return parts.every((part) => part.source === 'shared') ? this.text(from, zone) : joined(parts);
  }
}

module.exports = { DateWriter };
