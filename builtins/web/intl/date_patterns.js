// Where English puts the fields of a date and a time. In a pattern, {year} stands for a field.

const NUMERIC = 'numeric';
const PADDED = '2-digit';

const isNumber = (style) => style === NUMERIC || style === PADDED;
const list = (separator, ...pieces) => pieces.filter(Boolean).join(separator);

/** @type {(dateStyle: string | undefined, timeStyle: string | undefined, isBritish: boolean, is12: boolean) => any} */
function fieldsOfStyles(dateStyle, timeStyle, isBritish, is12) {
  const short = isBritish
    ? { year: NUMERIC, month: PADDED, day: PADDED }
    : { year: PADDED, month: NUMERIC, day: NUMERIC };
  const long = { year: NUMERIC, month: 'long', day: NUMERIC };
  const dates = { full: { weekday: 'long', ...long }, long, medium: { ...long, month: 'short' }, short };
  const time = timeStyle && {
    hour: isBritish || !is12 ? PADDED : NUMERIC,
    minute: PADDED,
    second: timeStyle === 'short' ? undefined : PADDED,
    timeZoneName: { full: 'long', long: 'short' }[timeStyle],
  };
  return { ...dates[dateStyle], ...time };
}

/** @type {(fields: any, isBritish: boolean, is12: boolean) => void} Pads the numbers that the locale always pads. */
function adjustWidths(fields, isBritish, is12) {
  const { weekday, era, year, month, day, hour, minute, second } = fields;
  if (minute && (hour || second)) fields.minute = PADDED;
  else if (minute) fields.minute = NUMERIC;
  if (second) fields.second = minute ? PADDED : NUMERIC;
  if (hour && !is12 && !(isBritish && minute === PADDED && second !== NUMERIC)) fields.hour = PADDED;
  if (!is12 && hour) fields.dayPeriod = undefined;
  if (!isBritish || !isNumber(month) || (era && weekday)) return;
  if (day && (weekday || (month === NUMERIC && day === NUMERIC))) fields.month = fields.day = PADDED;
  else if (year && !day) fields.month = PADDED;
}

function datePattern({ weekday, era, year, month, day }, isBritish) {
  const [W, G, Y, M, D] = [
    weekday && '{weekday}',
    era && '{era}',
    year && '{year}',
    month && '{month}',
    day && '{day}',
  ];
  const fullYear = list(' ', Y, G);
  if (!month) {
    const days = isBritish ? list(' ', W, D) : list(' ', D, W);
    if (year && day) return weekday && !era ? `${days} ${Y}` : `${fullYear} (day: ${days})`;
    return list(' ', fullYear, days);
  }
  if (!day) return list(' ', list(isNumber(month) ? '/' : ' ', M, Y), G, W);
  const [first, second] = isBritish ? [D, M] : [M, D];
  const date = isNumber(month) ? list('/', first, second, Y) : list(isBritish ? ' ' : ', ', `${first} ${second}`, Y);
  return list(' ', list(isBritish && !year ? ' ' : ', ', W, date), G);
}

function timePattern({ dayPeriod, hour, minute, second, fractionalSecondDigits }, is12) {
  const seconds = list('.', second && '{second}', fractionalSecondDigits && '{fractionalSecond}');
  const isApart = hour && !minute && seconds;
  const clock = list(':', hour && '{hour}', minute && '{minute}', !isApart && seconds);
  const time = list(dayPeriod ? ' ' : '\u202f', clock, (dayPeriod || (hour && is12)) && '{dayPeriod}');
  return isApart ? `${time} (${second ? 'second' : 'Fractional Second'}: ${seconds})` : time;
}

/**
 * @param {any} fields the style of each field that is shown
 * @param {boolean} isBritish
 * @param {boolean} is12 whether the clock has twelve hours
 * @returns {string[]} text and field names in turn, starting and ending with text
 */
function patternOf(fields, isBritish, is12) {
  const { era, year, month, day, timeZoneName } = fields;
  const date = datePattern(fields, isBritish);
  const time = list(' ', timePattern(fields, is12), timeZoneName && '{timeZoneName}');
  const isWeekdayAlone = !era && !year && !month && !day && fields.hour;
  return list(isWeekdayAlone ? ' ' : month === 'long' ? ' at ' : ', ', date, time).split(/[{}]/);
}

module.exports = { adjustWidths, fieldsOfStyles, isNumber, patternOf };
