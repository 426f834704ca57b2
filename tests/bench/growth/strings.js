const { createText, foldSteps } = require('./inputs');

const CHUNK = createText(1000);
// A search makes an engine do the concatenation that it has deferred.
const flatten = (text) => text.indexOf('\0');

const operations = {
  'compare for equality': ({ text, twin }) => text === twin,
  'compare for order': ({ text, twin }) => text < twin,
  localeCompare: ({ text, twin }) => text.localeCompare(`${twin}.`),
  concat: ({ text }) => flatten(text.concat(text)),
  startsWith: ({ text, twin }) => text.startsWith(twin),
  endsWith: ({ text, twin }) => text.endsWith(twin),
  includes: ({ text }) => text.includes('quick brown cat'),
  'indexOf a character': ({ text }) => text.indexOf('#'),
  'indexOf a word': ({ text }) => text.indexOf('dogs!'),
  lastIndexOf: ({ text }) => text.lastIndexOf('dogs!'),
  isWellFormed: ({ text }) => text.isWellFormed(),
  toWellFormed: ({ text }) => text.toWellFormed(),
  'normalize NFC': ({ text }) => text.normalize(),
  'normalize NFD': ({ text }) => text.normalize('NFD'),
  padStart: ({ text }, length) => flatten(text.padStart(length * 2, 'ab')),
  padEnd: ({ text }, length) => flatten(text.padEnd(length * 2)),
  repeat: ({ text }, length) => flatten(text.slice(0, 10).repeat(length / 10)),
  replace: ({ text }) => flatten(text.replace('#', '')),
  replaceAll: ({ text }) => flatten(text.replaceAll('fox', 'cat')),
  slice: ({ text }) => text.slice(1),
  substring: ({ text }) => text.substring(1),
  'split into lines': ({ text }) => text.split('\n'),
  'split into characters': ({ text }) => text.split(''),
  toLowerCase: ({ text }) => text.toLowerCase(),
  toUpperCase: ({ text }) => text.toUpperCase(),
  trim: ({ text }) => text.trim(),
  spread: ({ text }) => [...text],
  'for-of': ({ text }) => {
    for (const character of text) if (character === '#') break;
  },
  'as a Map key': ({ text }) => new Map().set(text.slice(1), 1),
  'as a property key': ({ text }) => ({})[text.slice(1)],
  encodeURIComponent: ({ text }) => encodeURIComponent(text),
  encodeURI: ({ text }) => encodeURI(text),
  decodeURIComponent: ({ encoded }) => decodeURIComponent(encoded),
  escape: ({ text }) => escape(text),
  unescape: ({ encoded }) => unescape(encoded),
  'RegExp.escape': ({ text }) => RegExp.escape(text),
  'JSON.stringify': ({ text }) => JSON.stringify(text),
  'JSON.parse': ({ json }) => JSON.parse(json),
};

function createTextGroup(prefix, unit) {
  const createInput = (length) => {
    const text = createText(length, unit);
    return { text, twin: createText(length, unit), encoded: encodeURIComponent(text), json: JSON.stringify(text) };
  };
  return { prefix, size: 100_000, createInput, operations };
}

const createBuilder = (step) => (_, count) => flatten(foldSteps(count, '', step));
const createConsumer = (step) => (_, count) => foldSteps(count, createText(count * 10), step);

module.exports = [
  createTextGroup('string ASCII'),
  createTextGroup('string UTF-16', 'The quick brown fox, 12 dogs à 東京.\n'),
  {
    prefix: 'string',
    size: 20_000,
    createInput: (length) => createText(length, 'a'),
    operations: {
      'indexOf a near match': (text, length) => text.indexOf(`${text.slice(0, length / 10)}b`),
      'trim spaces': (_, length) => `${' '.repeat(length)}a`.trim(),
      'String.raw': (text) => String.raw({ raw: text }, 1, 2),
      fromCodePoint: (_, length) => String.fromCodePoint(...new Array(length).fill(0x1f600)),
      'normalize combining marks': (_, length) => `a${'\u0301\u0323'.repeat(length / 10)}`.normalize(),
    },
  },
  {
    prefix: 'string loop',
    size: 20_000,
    operations: {
      append: createBuilder((text, index) => text + 'line ' + index),
      'append by template': createBuilder((text, index) => `${text}line ${index}\n`),
      'append by concat': createBuilder((text, index) => text.concat('line ', index)),
      'append by join': createBuilder((text, index) => (index % 10 ? text : [text, index].join())),
      'append UTF-16': createBuilder((text, index) => text + (index & 1 ? '東京' : 'line')),
      'append long chunks': (_, count) => foldSteps(count, '', (text) => text + CHUNK).length,
      prepend: createBuilder((text, index) => index + ' line' + text),
      'prepend by template': createBuilder((text, index) => `line ${index}${text}`),
      'wrap by template': createBuilder((text) => `<b>${text}</b>`),
      'append and read length': createBuilder((text) => text + text.length),
      'append and index': createBuilder((text, index) => text + 'line ' + text[index]),
      'append and charCodeAt': createBuilder((text, index) => text + 'line ' + text.charCodeAt(index)),
      'append and endsWith': createBuilder((text) => text + (text.endsWith('\n') ? 'some text' : '\n')),
      'append and slice the end': createBuilder((text) => text + 'line ' + text.slice(-2)),
      'append and compare': createBuilder((text) => (text === 'end' ? text : text + 'line ')),
      'append and drop the last': createBuilder((text) => (text + 'line, ').slice(0, -1)),
      'consume by slice': createConsumer((text) => text.slice(10)),
      'consume by substring and trim': createConsumer((text) => text.substring(9).trimStart()),
      'consume by replace': createConsumer((text, index) => (index % 10 ? text : text.replace(/^[^]{100}/, ''))),
      'consume by exec': createConsumer((text) => text.slice(/^[^]{0,10}/.exec(text)[0].length)),
      'consume from the end': createConsumer((text) => text.slice(0, -10)),
    },
  },
];
