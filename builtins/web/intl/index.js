// The global `Intl`, for English. Each constructor loads when it is first read.

const { defineLazyProperties } = require('internal/lazy');
const { tag } = require('web/intl/options');

const VALUES = {
  __proto__: null,
  calendar: () => ['gregory'],
  collation: () => [],
  currency: () => Object.keys(require('web/intl/data/currency_names')),
  numberingSystem: () => ['latn'],
  timeZone: () =>
    internalBinding('intl')
      .zoneIds()
      .filter((id) => id.includes('/') && !id.startsWith('Etc/')),
  unit: () => Object.keys(require('web/intl/data/units').american).filter((unit) => !unit.includes('-per-')),
};

const Intl = {
  /** @param {unknown} locales */
  getCanonicalLocales(locales) {
    return require('web/intl/locales').canonicalList(locales);
  },

  /** @param {unknown} key */
  supportedValuesOf(key) {
    const name = `${key}`;
    if (!(name in VALUES)) throw new RangeError(`Invalid key : ${name}`);
    return VALUES[name]().sort();
  },
};
for (const name of Object.keys(Intl)) Object.defineProperty(Intl, name, { enumerable: false });
tag(Intl, 'Intl');

const HOMES = {
  DateTimeFormat: 'date_time_format',
  NumberFormat: 'number_format',
  Collator: 'collator',
  PluralRules: 'plural_rules',
  RelativeTimeFormat: 'relative_time_format',
  ListFormat: 'list_format',
  Locale: 'locale',
  DisplayNames: 'display_names',
  Segmenter: 'segmenter',
  DurationFormat: 'duration_format',
};
for (const [name, file] of Object.entries(HOMES)) defineLazyProperties(Intl, `web/intl/${file}`, [name], false);

module.exports = { Intl };
