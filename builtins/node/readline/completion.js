// What the Tab key does with a completer's answer.

const { displayWidth } = require('internal/terminal_text');

/** @type {(words: string[]) => string} */
function commonPrefix(words) {
  return words.reduce((prefix, word) => {
    let length = 0;
    while (length < prefix.length && prefix[length] === word[length]) length++;
    return prefix.slice(0, length);
  }, words[0] ?? '');
}

/** Sets the words in columns. An empty word parts two groups. */
function layOut(words, screenWidth) {
  const cell = words.reduce((widest, word) => Math.max(widest, displayWidth(word)), 0) + 2;
  const across = screenWidth === Infinity ? 1 : Math.max(1, Math.floor(screenWidth / cell));
  let text = '\r\n';
  let column = 0;
  let padding = '';
  for (const word of words) {
    const startsRow = word === '' || column === across;
    text += startsRow ? '\r\n' : padding;
    if (startsRow) column = 0;
    text += word === '' ? '\r\n' : word;
    padding = word === '' ? '' : ' '.repeat(cell - displayWidth(word));
    if (word !== '') column++;
  }
  return column === 0 ? text : `${text}\r\n\r\n`;
}

function apply(rl, isSecondTab, { 0: words, 1: typed = '' }) {
  if (!words?.length) return;
  const prefix = commonPrefix(words.filter((word) => word !== ''));
  if (!typed.startsWith(prefix)) {
    if (prefix.startsWith(typed)) return rl._insertString(prefix.slice(typed.length));
    // The completer has corrected what was typed: its case, say.
    const start = rl.cursor - typed.length;
    rl.line = rl.line.slice(0, start) + prefix + rl.line.slice(rl.cursor);
    rl.cursor = start + prefix.length;
  } else if (isSecondTab) {
    rl._writeToOutput(layOut(words, rl.columns));
    rl.prevRows = 0;
  } else {
    return;
  }
  rl._refreshLine();
}

/**
 * Asks the completer, which takes a callback if it has a second parameter, and may otherwise return a promise.
 * @param {any} rl
 * @param {boolean} isSecondTab lists the choices
 */
function complete(rl, isSecondTab) {
  const finish = (error, answer) => {
    if (rl.closed) return;
    rl.resume();
    if (error) rl._writeToOutput(`Tab completion error: ${require('internal/inspect').inspect(error)}`);
    else apply(rl, isSecondTab, answer ?? []);
  };
  const typed = rl.line.slice(0, rl.cursor);
  rl.pause();
  if (rl.completer.length === 2) return rl.completer(typed, finish);
  let answer;
  try {
    answer = rl.completer(typed);
  } catch (error) {
    return finish(error);
  }
  if (typeof answer?.then === 'function') answer.then((value) => finish(null, value), finish);
  else finish(null, answer);
}

module.exports = { complete, commonPrefix };
