// The terminal's text styles, and which of them each kind of value gets.

/** @type {Record<string, number[]>} Each style's codes: on, off. */
const colors = {
  __proto__: null,
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
};

const HUES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const BRIGHT_HUES = HUES.map((hue) => (hue === 'black' ? 'gray' : `${hue}Bright`));

function addHues(names, first) {
  for (let i = 0; i < 8; i++) colors[names[i]] = [first + i, 39];
  for (let i = 0; i < 8; i++) colors[`bg${names[i][0].toUpperCase()}${names[i].slice(1)}`] = [first + 10 + i, 49];
}

addHues(HUES, 30);
colors.framed = [51, 54];
colors.overlined = [53, 55];
addHues(BRIGHT_HUES, 90);

const ALIASES = {
  gray: ['grey', 'blackBright'],
  bgGray: ['bgGrey', 'bgBlackBright'],
  dim: ['faint'],
  strikethrough: ['crossedout', 'strikeThrough', 'crossedOut'],
  hidden: ['conceal'],
  inverse: ['swapColors', 'swapcolors'],
  doubleunderline: ['doubleUnderline'],
};
for (const name in ALIASES) {
  const get = () => colors[name];
  const set = (codes) => {
    colors[name] = codes;
  };
  for (const alias of ALIASES[name]) Object.defineProperty(colors, alias, { get, set, configurable: true });
}

const styles = {
  __proto__: null,
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
};
require('internal/lazy').defineLazyProperty(styles, 'regexp', () => require('internal/inspect/regexp').highlightRegExp);
styles.module = 'underline';

/** @type {(text: string, kind: string) => string} Reads the tables through `inspect`, where programs replace them. */
function stylize(text, kind) {
  const { inspect } = require('internal/inspect');
  const style = inspect.styles[kind];
  if (typeof style === 'function') return style(text);
  const codes = inspect.colors[style];
  return codes === undefined ? text : `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m`;
}

/** @type {(text: string) => string} */
const removeColors = (text) => text.replace(/\x1b\[\d\d?m/g, '');

/** @type {(stream: any) => boolean} Whether output to a stream should be coloured. */
function wantsColors(stream) {
  if (process.env.FORCE_COLOR !== undefined) return require('node/tty/colors').getColorDepth() > 2;
  return Boolean(stream?.isTTY) && (typeof stream.getColorDepth !== 'function' || stream.getColorDepth() > 2);
}

module.exports = { colors, styles, stylize, removeColors, wantsColors };
