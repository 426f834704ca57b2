const { createList, createText } = require('./inputs');

let patternCount = 0;
// A new source each time defeats a cache of compiled patterns.
const compileAndRun = (source, flags) => new RegExp(`${source}|#${patternCount++}`, flags).test('-');

const operations = {
  'test a literal': (text) => /brown cat/.test(text),
  'test ignoring case': (text) => /brown cat/i.test(text),
  'test a class': (text) => /[#@]\w+/.test(text),
  'test alternatives': (text) => /cat|mouse|horse/.test(text),
  'test an anchor': (text) => /^cat/.test(text),
  'test an end anchor': (text) => /cat$/.test(text),
  'test a greedy loop': (text) => /^[^#]*$/.test(text),
  'test a lazy loop': (text) => /^[^]*?#/.test(text),
  'test a group loop': (text) => /^(?:\w+|\W)*$/.test(text),
  'test a lookbehind': (text) => /(?<=\d)#/.test(text),
  'test a backreference': (text) => /(\w)\1\1/.test(text),
  'test a property': (text) => /\p{Script=Greek}/u.test(text),
  search: (text) => text.search(/\d{3}/),
  match: (text) => text.match(/\w+/g),
  matchAll: (text) => [...text.matchAll(/(?<number>\d+) (\w+)/g)],
  'exec in a loop': (text) => {
    for (const pattern = /(\w+)|\W/y; pattern.exec(text););
  },
  'exec with indices': (text) => [...text.matchAll(/(\d+)/dg)],
  replace: (text) => text.replace(/\s+/g, '_'),
  'replace with groups': (text) => text.replace(/(\d+) (\w+)/g, '$2 $1'),
  'replace with a function': (text) => text.replace(/\w+/g, (word) => word.length),
  split: (text) => text.split(/[,.]\s/),
};

module.exports = [
  { prefix: 'regexp ASCII', size: 50_000, createInput: createText, operations },
  {
    prefix: 'regexp UTF-16',
    size: 50_000,
    createInput: (length) => createText(length, 'The quick brown fox, 12 dogs à 東京.\n'),
    operations,
  },
  {
    prefix: 'regexp compile',
    size: 2000,
    createInput: (count) => createList(count, (index) => `w${((index * 7919) % 10007).toString(36)}`),
    operations: {
      alternatives: (words) => compileAndRun(words.join('|')),
      'a literal': (words) => compileAndRun(words.join('')),
      quantifiers: (words) => compileAndRun(words.slice(words.length / 2).join('+')),
      'a class': (words) =>
        compileAndRun(`[${words.map((_, index) => String.fromCharCode(0x4e00 + index * 2)).join('')}]`, 'i'),
    },
  },
];
