// Turns what a terminal sends into 'keypress' events.

const { StringDecoder } = require('node/string_decoder');
const { setTimeout, clearTimeout } = require('node/timers');

const IS_WATCHED = Symbol('keypress decoder');

/** How long a lone ESC waits to become a sequence, as in GNU Readline. */
const ESCAPE_TIMEOUT = 500;

/** What follows ESC, or two of them: a control sequence, an SS3 sequence, or any other character. */
const ESCAPED_KEY = /\x1b\x1b?(?:(\[\[?)((?:\d{1,3}(?:;\d?)?|;\d?)?)([^])|(O)(\d?)([^])|([^]))/uy;
const UNFINISHED = /\x1b\x1b?(?:\[\[?(?:\d{1,3}(?:;\d?)?|;\d?)?|O\d?)?$/y;

const NAMED = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  '\x1b': 'escape',
  ' ': 'space',
};
const BY_LETTER = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  E: 'clear',
  F: 'end',
  H: 'home',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
  Z: 'tab',
};
const BY_NUMBER = {
  1: 'home',
  2: 'insert',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
  200: 'paste-start',
  201: 'paste-end',
};
[11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].forEach((number, i) => {
  BY_NUMBER[number] = `f${i + 1}`;
});

function describeCharacter(key, character) {
  if (character in NAMED) {
    key.name = NAMED[character];
  } else if (character <= '\x1a' && !key.meta) {
    key.name = String.fromCharCode(character.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (/^[0-9a-z]$/i.test(character)) {
    key.name = character.toLowerCase();
    key.shift = key.name !== character;
  }
}

/** `opening` is "[", "[[" or "O". A number before "~" names the key; any other holds the modifiers, plus one. */
function describeSequence(key, opening, parameters, final) {
  const numbers = parameters.split(';');
  const isNumbered = '~^$'.includes(final);
  const isLetter = /[a-z]/i.test(final) && (numbers.length === 2 ? numbers[0] <= '1' : parameters.length < 2);
  const modifiers = (Number(isNumbered ? numbers[1] : isLetter && numbers.at(-1)) || 1) - 1;
  key.code = opening + (isNumbered ? numbers[0] : isLetter ? '' : parameters) + final;

  // rxvt marks Shift with "$" or a small letter, and Ctrl with "^" or a small letter after "O".
  const isSmall = isLetter && final >= 'a' && final <= 'e';
  let name;
  if (isNumbered) name = BY_NUMBER[numbers[0]];
  else if (isLetter && opening === '[[') name = final <= 'E' ? `f${final.charCodeAt(0) - 0x40}` : undefined;
  else if (isLetter) name = BY_LETTER[isSmall ? final.toUpperCase() : final];
  key.name = name ?? 'undefined';
  key.shift = (modifiers & 1) !== 0 || final === '$' || final === 'Z' || (isSmall && opening !== 'O');
  key.meta = (modifiers & 10) !== 0;
  key.ctrl = (modifiers & 4) !== 0 || final === '^' || (isSmall && opening === 'O');
}

const blankKey = (sequence, meta) => ({ sequence, name: undefined, ctrl: false, meta, shift: false });

/** The key that starts at `at`, or null if the text ends before the key does. */
function readKey(text, at) {
  if (text[at] !== '\x1b') {
    const key = blankKey(String.fromCodePoint(text.codePointAt(at)), false);
    describeCharacter(key, key.sequence);
    return key;
  }
  UNFINISHED.lastIndex = ESCAPED_KEY.lastIndex = at;
  if (UNFINISHED.test(text)) return null;
  const match = ESCAPED_KEY.exec(text);
  const key = blankKey(match[0], true);
  if (match[7] !== undefined) describeCharacter(key, match[7]);
  else describeSequence(key, match[1] ?? match[4], match[2] ?? match[5], match[3] ?? match[6]);
  return key;
}

/**
 * Makes `stream` emit 'keypress' while something listens for that.
 * @param {any} stream
 * @param {any} [editor] a readline interface, which learns whether a key was typed or came in a paste
 */
function emitKeypressEvents(stream, editor = {}) {
  if (stream[IS_WATCHED]) {
    if ('input' in editor) stream[IS_WATCHED].editor = editor;
    return;
  }
  const watch = { editor };
  stream[IS_WATCHED] = watch;
  const decoder = new StringDecoder('utf8');
  let held = '';
  let timer;

  function emitLoneEscape() {
    const key = { ...blankKey(held, true), name: 'escape' };
    held = '';
    stream.emit('keypress', undefined, key);
  }

  function onData(chunk) {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData);
      stream.on('newListener', onNewListener);
      return;
    }
    const text = held + decoder.write(chunk);
    held = '';
    clearTimeout(timer);
    for (let at = 0; at < text.length;) {
      const key = readKey(text, at);
      if (key === null) {
        held = text.slice(at);
        if (held.endsWith('\x1b')) timer = setTimeout(emitLoneEscape, watch.editor.escapeCodeTimeout ?? ESCAPE_TIMEOUT);
        break;
      }
      at += key.sequence.length;
      watch.editor._sawKeyPress = key.sequence.length === text.length;
      watch.editor.isCompletionEnabled = at === text.length;
      stream.emit('keypress', key.sequence[0] === '\x1b' ? undefined : key.sequence, key);
    }
    watch.editor.isCompletionEnabled = true;
  }

  function onNewListener(type) {
    if (type !== 'keypress') return;
    stream.on('data', onData);
    stream.removeListener('newListener', onNewListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}

module.exports = { emitKeypressEvents };
