// Intl.DisplayNames, for languages, regions, scripts and currencies. Every style gives the long name.

const { throwNotSupported } = require('internal/errors');
const { MATCHERS, match } = require('web/intl/locales');
const { WIDTHS, chooser, defined, service, strict } = require('web/intl/options');
const { REGION, SCRIPT, baseName, tryParse } = require('web/intl/tags');

const choose = chooser('Intl.DisplayNames');
const TYPES = ['language', 'region', 'script', 'currency', 'calendar', 'dateTimeField'];
const PATTERNS = { region: REGION, script: SCRIPT, currency: '[a-z]{3}' };

function nameOf(type, code) {
  if (type === 'currency') return require('web/intl/data/currency_names')[code]?.split('|')[0];
  const names = require('web/intl/data/display_names')[type];
  return Object.hasOwn(names, code) ? names[code] : undefined;
}

/** Such as "British English" or "French (Belgium)". */
function languageName(tag, allowsDialect) {
  let name = nameOf('language', tag.language);
  if (name === undefined) return undefined;
  const details = [];
  let mayBeDialect = allowsDialect;
  for (const type of ['script', 'region'].filter((subtag) => tag[subtag] !== undefined)) {
    const dialect = mayBeDialect && nameOf('language', `${tag.language}-${tag[type]}`);
    if (dialect) [name, mayBeDialect] = [dialect, false];
    else details.push(nameOf(type, tag[type]) ?? tag[type]);
  }
  details.push(...tag.variants.map((variant) => variant.toUpperCase()));
  return details.length === 0 ? name : `${name} (${details.join(', ')})`;
}

class DisplayNames {
  #settings;

  constructor(locales, options) {
    const locale = match(locales).name;
    options = strict(options);
    choose(options, 'localeMatcher', MATCHERS);
    choose(options, 'style', WIDTHS);
    const type = choose(options, 'type', TYPES);
    if (type === undefined) throw new TypeError('invalid_argument');
    const fallback = choose(options, 'fallback', ['code', 'none'], 'code');
    const languageDisplay = choose(options, 'languageDisplay', ['dialect', 'standard'], 'dialect');
    if (TYPES.indexOf(type) > 3) throwNotSupported(`Intl.DisplayNames of the type ${type}`);
    this.#settings = {
      locale,
      style: 'long',
      type,
      fallback,
      languageDisplay: type === 'language' ? languageDisplay : undefined,
    };
  }

  resolvedOptions() {
    return defined(this.#settings);
  }

  of(value) {
    const { type, fallback, languageDisplay } = this.#settings;
    let code = `${value}`;
    let name;
    if (type === 'language') {
      const tag = tryParse(code);
      if (tag === undefined || /-.-/.test(code)) throw new RangeError('invalid_argument');
      [code, name] = [baseName(tag), languageName(tag, languageDisplay === 'dialect')];
    } else {
      if (!new RegExp(`^(${PATTERNS[type]})$`, 'i').test(code)) throw new RangeError('invalid_argument');
      code = type === 'script' ? code[0].toUpperCase() + code.slice(1).toLowerCase() : code.toUpperCase();
      name = nameOf(type, code);
    }
    return name ?? (fallback === 'code' ? code : undefined);
  }
}

module.exports = { DisplayNames: service(DisplayNames) };
