// Writes the data behind `Intl` by asking a Node.js with full ICU. The data is Unicode CLDR's (Unicode-3.0).
//
//   node tools/intl-data.js && make format
const fs = require('node:fs');
const path = require('node:path');

const credit = `From Unicode CLDR ${process.versions.cldr} (Unicode-3.0). Written by tools/intl-data.js.`;
const write = (file, text) => fs.writeFileSync(path.join(__dirname, '..', file), `${text}\n`);
const writeTable = (name, about, rows) =>
  write(`build/data/${name}.txt`, `# ${credit}\n# ${about}\n${rows.join('\n')}`);
const writeModule = (name, about, value) =>
  write(`builtins/web/intl/data/${name}.js`, `// ${credit}\n// ${about}\n\nmodule.exports = ${JSON.stringify(value)};`);
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const part = (parts, type) => parts.find((candidate) => candidate.type === type).value;
const letters = [...'abcdefghijklmnopqrstuvwxyz'];
const pairs = letters.flatMap((first) => letters.map((second) => first + second));

function zones() {
  const source = fs.readFileSync('/usr/share/zoneinfo/tzdata.zi', 'utf8');
  const ids = [...source.matchAll(/^(?:Z|L \S+) (\S+)/gm)].map((match) => match[1]).filter((id) => id !== 'Factory');
  const groups = Map.groupBy(ids, (timeZone) => Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone);
  // Times are in minutes. No name has lasted for less than the step.
  const step = 4 * 1440;
  const times = range(0, Date.UTC(2027, 0) / 60_000 / step).map((index) => index * step);
  const rows = [...groups].map(([timeZone, aliases]) => {
    const [getName, getOffset] = ['long', 'longOffset'].map((timeZoneName) => {
      const format = Intl.DateTimeFormat('en', { timeZone, timeZoneName, hour: 'numeric' });
      return (time) => part(format.formatToParts(time * 60_000), 'timeZoneName');
    });
    const describe = (time) => {
      const [, sign = '+', hours = 0, minutes = 0] = /^GMT(?:(.)(\d+):(\d+))?/.exec(getOffset(time));
      return [Number(sign + (hours * 60 + Number(minutes))), getName(time).replace(/^GMT.*/, '')];
    };
    const [lastNames, fields] = [new Map(), []];
    // Visits each change from `start` to `end`, by bisection.
    const visitChanges = (start, end, before, after) => {
      if (`${before}` === `${after}`) return;
      if (end - start === 1) return addName(end, ...after);
      const middle = Math.floor((start + end) / 2);
      const description = describe(middle);
      visitChanges(start, middle, before, description);
      visitChanges(middle, end, description, after);
    };
    const addName = (start, offset, name) => {
      if (name !== (lastNames.get(offset) ?? ''))
        fields.unshift(`${offset}${lastNames.has(offset) ? `@${start}` : ''} ${name}`);
      lastNames.set(offset, name);
    };
    const descriptions = times.map(describe);
    addName(0, ...descriptions[0]);
    for (let index = 1; index < times.length; index++)
      visitChanges(times[index - 1], times[index], descriptions[index - 1], descriptions[index]);
    return [[...new Set([timeZone, ...aliases])].join(' '), ...fields].join('\t');
  });
  const about =
    'A zone and its aliases, then its names, the most recent first: OFFSET[@START] NAME, in minutes. NAME may be empty.';
  writeTable('zone-names', about, rows.sort());
}

function collation() {
  const [base, accent] = ['base', 'accent'].map((sensitivity) => Intl.Collator('en', { sensitivity }).compare);
  // The collator works out capitals and whatever decomposes. The short i is a letter of its own.
  const isListed = (text) =>
    text === 'й' || (/\p{Assigned}/u.test(text) && text.normalize('NFKD') === text && text.toLowerCase() === text);
  // Such as a circled 11. Numeric order needs the digits' weights to follow each other.
  const isBetweenDigits = (text) =>
    base(text, '0') > 0 && base(text, '9') < 0 && range(1, 8).every((digit) => base(text, digit) !== 0);
  const blocks = [range(0, 0x11ff), range(0x1ab0, 0x1aff), range(0x1d00, 0x2bff), range(0x2e00, 0x2e7f)];
  blocks.push(range(0x3000, 0x312f), range(0xfe00, 0xfeff), range(0x1f000, 0x1faff), range(0xe0000, 0xe01ef));
  const sorted = blocks
    .flat()
    .map((code) => String.fromCodePoint(code))
    .filter((text) => isListed(text) && !isBetweenDigits(text))
    .concat('`', '´', '¨')
    .sort(Intl.Collator('en').compare);
  const runs = [];
  let previous = '';
  for (const text of new Set(sorted)) {
    const level = base(previous, text)
      ? 1
      : accent(previous, text)
        ? 2
        : Intl.Collator().compare(previous, text)
          ? 3
          : 4;
    const last = runs.at(-1);
    const code = text.codePointAt(0);
    if (last?.level === level && last.code + last.count === code) last.count++;
    else runs.push({ level, code, count: 1 });
    previous = text;
  }
  const about = 'Runs in root order: the level at which each differs from the last (4: none), code point, length.';
  writeTable(
    'collation',
    about,
    runs.map(({ level, code, count }) => `${level} ${code} ${count}`),
  );
}

/** `describe(locale)` for `en`, and where they differ for `en-GB`. */
function bothLocales(keys, describe) {
  const table = (locale) => keys.map((key) => [key, describe(locale, key)]);
  const american = Object.fromEntries(table('en'));
  return { american, british: Object.fromEntries(table('en-GB').filter(([key, row]) => row !== american[key])) };
}

function units() {
  const simple = Intl.supportedValuesOf('unit');
  const compound = [
    'kilometer-per-hour',
    'meter-per-second',
    'mile-per-hour',
    'mile-per-gallon',
    'liter-per-kilometer',
  ];
  const describe = (locale, unit) =>
    ['long', 'short', 'narrow']
      .flatMap((unitDisplay) => {
        const after = (name, count) =>
          count.toLocaleString(locale, { style: 'unit', unit: name, unitDisplay }).slice(1);
        const per = simple.includes(unit) ? after(`bit-per-${unit}`, 1).slice(after('bit', 1).length) : '';
        return [after(unit, 1), after(unit, 2), per];
      })
      .join('|');
  const about = 'What follows one, what follows many, and the form as a divisor: long, then short, then narrow.';
  writeModule('units', about, bothLocales([...simple, ...compound], describe));
}

function currencies() {
  const codes = Intl.supportedValuesOf('currency');
  const format = (locale, currency, currencyDisplay) =>
    Intl.NumberFormat(locale, { style: 'currency', currency, currencyDisplay, trailingZeroDisplay: 'stripIfInteger' });
  const shown = (count, ...settings) => part(format(...settings).formatToParts(count), 'currency');
  const digits = (code) => format('en', code).resolvedOptions().maximumFractionDigits;
  const symbols = (locale, code) =>
    [
      digits(code),
      ...['symbol', 'narrowSymbol'].map((display) => shown(1, locale, code, display).replace(code, '')),
    ].join('|');
  const notable = codes.filter((code) => symbols('en', code) !== '2||');
  writeModule('currencies', 'Fraction digits, symbol and narrow symbol.', bothLocales(notable, symbols));

  const titles = new Intl.DisplayNames('en', { type: 'currency' });
  const names = codes.map((code) => {
    const [one, many] = [1, 2].map((count) => shown(count, 'en', code, 'name'));
    return [code, [titles.of(code), one, many].join('|')];
  });
  const current = names.filter(([, row]) => !/\(\d{4}/.test(row));
  writeModule('currency_names', 'Title, singular and plural.', Object.fromEntries(current));
}

function locales() {
  const regions = [...pairs.map((pair) => pair.toUpperCase()), '001', '150', '419'];
  const scripts =
    'Arab Armn Beng Cyrl Deva Ethi Geor Grek Hang Hani Hans Hant Hebr Hira Jpan Kana Kore Latn Taml Thai'.split(' ');
  const languages = [...pairs, 'ast', 'ceb', 'chr', 'ckb', 'fil', 'gsw', 'haw', 'kok', 'nds', 'yue'];
  const table = (keys, valueOf) =>
    Object.fromEntries(keys.map((key) => [key, valueOf(key)]).filter(([key, value]) => value && value !== key));
  const canonical = (tag) => Intl.getCanonicalLocales(tag)[0];
  const likely = (tag) => new Intl.Locale(tag).maximize().baseName;
  const special = ['und', 'zh-TW', 'zh-HK', 'zh-MO', 'zh-Hant', 'sr-ME', 'pa-PK', 'pa-Arab', 'az-IR', 'uz-AF'];
  const undetermined = [...scripts, ...regions]
    .map((subtag) => `und-${subtag}`)
    .filter((tag) => !likely(tag).startsWith('en-Latn'));
  writeModule('likely_subtags', 'The likeliest full tag.', table([...languages, ...special, ...undetermined], likely));
  writeModule('aliases', 'What replaces an outdated language or region.', {
    ...table([...pairs, 'cmn', 'deu', 'eng', 'fra', 'fre', 'ger', 'ita', 'jpn', 'por', 'rus', 'spa', 'zho'], canonical),
    ...table(regions, (region) => canonical(`und-${region}`).slice(4)),
  });
  const week = (region) => {
    const { firstDay, weekend } = new Intl.Locale(`en-${region}`).getWeekInfo();
    return [firstDay, ...weekend].join('');
  };
  const unusual = regions.filter((region) => week(region) !== '167');
  writeModule('weeks', 'The first day, then the weekend, where they are not 1, then 6 and 7.', table(unusual, week));
  const names = (type, keys) => {
    const display = new Intl.DisplayNames('en', { type, fallback: 'none' });
    return table(keys, (key) => display.of(key));
  };
  const dialects =
    'ar-001 de-AT de-CH en-AU en-CA en-GB en-US es-419 es-ES es-MX fr-CA fr-CH nl-BE pt-BR pt-PT ro-MD zh-Hans zh-Hant';
  writeModule('display_names', 'English names.', {
    language: names('language', [...languages, ...dialects.split(' ')]),
    region: names('region', regions),
    script: names('script', scripts),
  });
}

for (const step of [zones, collation, units, currencies, locales]) step();
