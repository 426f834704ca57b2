// Which of the locales that mote has serves a request.

const { chooser, coerce } = require('web/intl/options');

/** @typedef {{ name: string, isBritish: boolean, keywords: Map<string, string> }} Match */

const MATCHERS = ['lookup', 'best fit'];
const AVAILABLE = ['en', 'en-US', 'en-GB'];
const NO_KEYWORDS = new Map();

/** @type {(name: string, keywords?: Map<string, string>) => Match} */
const matched = (name, keywords = NO_KEYWORDS) => ({ name, isBritish: name === 'en-GB', keywords });

const { getEnv } = internalBinding('process');
const setting = getEnv('LC_ALL') ?? getEnv('LC_MESSAGES') ?? getEnv('LANG');
const DEFAULT = matched(setting?.startsWith('en_GB') ? 'en-GB' : 'en-US');

/** @type {(locales: any) => string[]} */
function canonicalList(locales) {
  if (locales === undefined) return [];
  if (AVAILABLE.includes(locales)) return [locales];
  if (locales === null) throw new TypeError('Cannot convert undefined or null to object');
  const { parse, stringify, tagsOfLocales } = require('web/intl/tags');
  const list = typeof locales === 'string' || tagsOfLocales.has(locales) ? [locales] : Object(locales);
  const found = new Set();
  for (let i = 0, length = Math.trunc(+list.length); i < length; i++) {
    if (!(i in list)) continue;
    const item = list[i];
    if (typeof item !== 'string' && Object(item) !== item)
      throw new TypeError('Language ID should be string or object.');
    found.add(stringify(tagsOfLocales.get(item) ?? parse(`${item}`)));
  }
  return [...found];
}

const isEnglish = (tag) => tag === 'en' || tag.startsWith('en-');

/** @type {(locales: unknown) => Match} */
function match(locales) {
  const requested = canonicalList(locales).find(isEnglish);
  if (requested === undefined) return DEFAULT;
  if (AVAILABLE.includes(requested)) return matched(requested);
  const { region, keywords } = require('web/intl/tags').parse(requested);
  return matched(AVAILABLE.includes(`en-${region}`) ? `en-${region}` : 'en', keywords);
}

/**
 * Settles the `-u-` keywords. An option wins over the tag, and the resolved tag keeps the keywords that took effect.
 * @param {Match} locale
 * @param {[key: string, supported: string[], option: string | undefined | null][]} keys by key; `null` drops one
 * @returns {string[]} the tag, then each key's value, if it has one
 */
function settle({ name, keywords }, keys) {
  let kept = '';
  const values = keys.map(([key, supported, option]) => {
    const asked = keywords.get(key) === '' ? 'true' : keywords.get(key);
    const value = option === null ? undefined : [option, asked].find((candidate) => supported.includes(candidate));
    if (value !== undefined && value === asked) kept += value === 'true' ? `-${key}` : `-${key}-${value}`;
    return value;
  });
  return [kept === '' ? name : `${name}-u${kept}`, ...values];
}

/** @type {(locales: unknown, options: unknown, owner: string) => string[]} */
function supported(locales, options, owner) {
  const requested = canonicalList(locales);
  chooser(owner)(coerce(options, owner), 'localeMatcher', MATCHERS);
  return requested.filter(isEnglish);
}

module.exports = { DEFAULT, MATCHERS, canonicalList, match, settle, supported };
