// Unicode locale identifiers: parsing, and their canonical form.

/**
 * @typedef {object} Tag
 * @property {string} language
 * @property {string} [script]
 * @property {string} [region]
 * @property {string[]} variants
 * @property {Map<string, string>} keywords the `-u-` extension; its attributes have the key ''
 * @property {string[]} extensions the others, private use apart
 * @property {string} [privateUse]
 */

const LANGUAGE = '[a-z]{2,3}|[a-z]{5,8}';
const SCRIPT = '[a-z]{4}';
const REGION = '[a-z]{2}|\\d{3}';
const VARIANTS = '(?:-(?:[a-z\\d]{5,8}|\\d[a-z\\d]{3}))*';
const BASE = `(${LANGUAGE})(?:-(${SCRIPT}))?(?:-(${REGION}))?(${VARIANTS})`;
const TAG = new RegExp(`^${BASE}((?:-[a-wyz\\d](?:-[a-z\\d]{2,8})+)*)(-x(?:-[a-z\\d]{1,8})+)?$`, 'i');
const TRANSFORM = `^t(?:-${BASE})?((?:-[a-z]\\d(?:-[a-z\\d]{3,8})+)*)$`;

/** The tag of each `Intl.Locale`. @type {WeakMap<object, Tag>} */
const tagsOfLocales = new WeakMap();

const hasRepeats = (list) => new Set(list).size < list.length;

function addKeywords(keywords, extension) {
  for (const field of extension.split(/-(?=..(?:-|$))/)) {
    const [, key, value = ''] = /^(?:u|([a-z\d][a-z]))(?:-(.*))?$/.exec(field) ?? [];
    if (key === undefined && !/^u(-|$)/.test(field)) return false;
    if (key === undefined ? value !== '' : !keywords.has(key)) keywords.set(key ?? '', value === 'true' ? '' : value);
  }
  return true;
}

/** @type {(text: string) => Tag | undefined} */
function tryParse(text) {
  const match = text.length <= 1024 && TAG.test(text) && TAG.exec(text.toLowerCase());
  if (!match) return undefined;
  const variants = match[4].split('-').slice(1).sort();
  const all = match[5].split(/-(?=.-)/).slice(1);
  if (hasRepeats(variants) || hasRepeats(all.map((extension) => extension[0]))) return undefined;
  const keywords = new Map();
  const extensions = [];
  for (const extension of all) {
    if (extension[0] === 't' && !new RegExp(TRANSFORM).test(extension)) return undefined;
    if (extension[0] !== 'u') extensions.push(extension);
    else if (!addKeywords(keywords, extension)) return undefined;
  }
  const aliases = require('web/intl/data/aliases');
  const current = (subtag) => (Object.hasOwn(aliases, subtag) ? aliases[subtag] : subtag);
  const [language, impliedScript] = current(match[1]).split('-');
  const script = match[2] === undefined ? impliedScript : match[2][0].toUpperCase() + match[2].slice(1);
  const region = current(match[3]?.toUpperCase());
  return { language, script, region, variants, keywords, extensions, privateUse: match[6]?.slice(1) };
}

/** @type {(text: string) => Tag} */
function parse(text) {
  const tag = tryParse(text);
  if (tag === undefined) throw new RangeError('Incorrect locale information provided');
  return tag;
}

const dashed = (subtags) => subtags.filter(Boolean).join('-');

/** @type {(tag: Partial<Tag>) => string} */
const baseName = ({ language, script, region, variants = [] }) => dashed([language, script, region, ...variants]);

/** @type {(tag: Tag) => string} */
function stringify(tag) {
  const keywords = dashed([...tag.keywords.keys()].sort().flatMap((key) => [key, tag.keywords.get(key)]));
  return dashed([baseName(tag), ...[...tag.extensions, keywords && `u-${keywords}`].sort(), tag.privateUse]);
}

module.exports = { LANGUAGE, SCRIPT, REGION, baseName, parse, tryParse, stringify, tagsOfLocales };
