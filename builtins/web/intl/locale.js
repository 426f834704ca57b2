// Intl.Locale.

const { throwNotSupported } = require('internal/errors');
const { chooser, coerce, flag, keyword, tag: setTag } = require('web/intl/options');
const { LANGUAGE, REGION, SCRIPT, baseName, parse, stringify, tagsOfLocales } = require('web/intl/tags');

const choose = chooser('Intl.Locale');
const KEYS = {
  calendar: 'ca',
  caseFirst: 'kf',
  collation: 'co',
  firstDayOfWeek: 'fw',
  hourCycle: 'hc',
  numberingSystem: 'nu',
};
const DAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const RIGHT_TO_LEFT = ['Adlm', 'Arab', 'Hebr', 'Mand', 'Nkoo', 'Rohg', 'Samr', 'Syrc', 'Thaa'];

function tagOf(locale) {
  const tag = tagsOfLocales.get(locale);
  if (tag === undefined) throw new TypeError('Method of Intl.Locale called on incompatible receiver');
  return tag;
}

/** The language, script and region, with the likeliest for those that are missing. */
function maximal(tag) {
  const { language, script, region } = tag;
  const table = require('web/intl/data/likely_subtags');
  const keys = [`${language}-${script}`, `${language}-${region}`, language];
  const likely = table[keys.find((key) => Object.hasOwn(table, key))]?.split('-') ?? [language];
  return {
    language: language === 'und' ? likely[0] : language,
    script: script ?? likely[1],
    region: region ?? likely[2],
  };
}

function readKeywords(options) {
  const calendar = keyword(options, 'calendar');
  const collation = keyword(options, 'collation');
  const day = choose(options, 'firstDayOfWeek');
  return {
    ca: calendar,
    co: collation,
    fw: keyword({ firstDayOfWeek: /^[0-7]$/.test(day) ? DAYS[day] : day }, 'firstDayOfWeek'),
    hc: choose(options, 'hourCycle', ['h11', 'h12', 'h23', 'h24']),
    kf: choose(options, 'caseFirst', ['upper', 'lower', 'false']),
    kn: flag(options.numeric)?.toString(),
    nu: keyword(options, 'numberingSystem'),
  };
}

class Locale {
  /**
   * @param {any} source
   * @param {any} [options]
   */
  constructor(source, options = undefined) {
    if (typeof source !== 'string' && Object(source) !== source) {
      throw new TypeError("First argument to Intl.Locale constructor can't be empty or missing");
    }
    const text = tagsOfLocales.has(source) ? stringify(tagOf(source)) : `${source}`;
    options = coerce(options, 'Intl.Locale');
    const tag = parse(text);
    for (const [name, pattern] of Object.entries({ language: LANGUAGE, script: SCRIPT, region: REGION })) {
      const value = choose(options, name);
      if (value === undefined) continue;
      if (!new RegExp(`^(${pattern})$`, 'i').test(value)) throw new RangeError('Incorrect locale information provided');
      tag[name] = value;
    }
    for (const [key, value] of Object.entries(readKeywords(options))) {
      if (value !== undefined) tag.keywords.set(key, value);
    }
    tagsOfLocales.set(this, parse(stringify(tag)));
  }

  toString() {
    return stringify(tagOf(this));
  }

  maximize() {
    return new Locale(stringify({ ...tagOf(this), ...maximal(tagOf(this)) }));
  }

  minimize() {
    const full = maximal(tagOf(this));
    const trials = [{ script: undefined, region: undefined }, { script: undefined }, { region: undefined }, {}];
    const shortest = trials.find((trial) => baseName(maximal({ ...full, ...trial })) === baseName(full));
    return new Locale(stringify({ ...tagOf(this), ...full, ...shortest }));
  }

  get language() {
    return tagOf(this).language;
  }

  get script() {
    return tagOf(this).script;
  }

  get region() {
    return tagOf(this).region;
  }

  get baseName() {
    return baseName(tagOf(this));
  }

  get numeric() {
    return tagOf(this).keywords.get('kn') === '';
  }

  getTextInfo() {
    return { direction: RIGHT_TO_LEFT.includes(maximal(tagOf(this)).script) ? 'rtl' : 'ltr' };
  }

  getWeekInfo() {
    const tag = tagOf(this);
    const [firstDay, ...weekend] = Array.from(require('web/intl/data/weeks')[maximal(tag).region] ?? '167', Number);
    const chosen = DAYS.lastIndexOf(tag.keywords.get('fw'));
    return { firstDay: chosen > 0 ? chosen : firstDay, weekend };
  }

  get weekInfo() {
    return this.getWeekInfo();
  }

  get textInfo() {
    return this.getTextInfo();
  }
}

for (const [name, key] of Object.entries(KEYS)) {
  const holder = {
    get [name]() {
      return tagOf(this).keywords.get(key);
    },
  };
  Object.defineProperty(Locale.prototype, name, {
    ...Object.getOwnPropertyDescriptor(holder, name),
    enumerable: false,
  });
}
for (const subject of ['Calendars', 'Collations', 'HourCycles', 'NumberingSystems', 'TimeZones']) {
  const value = () => {
    throwNotSupported(`Intl.Locale.prototype.get${subject}()`);
  };
  Object.defineProperty(Locale.prototype, `get${subject}`, { value, writable: true, configurable: true });
}
setTag(Locale.prototype, 'Intl.Locale');

module.exports = { Locale };
