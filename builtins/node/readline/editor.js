// Editing a line on a terminal: the methods that interface.js adds to its prototype, and the keys that call them.

const { AbortError } = require('internal/errors');
const { stripEscapes } = require('internal/terminal_text');
const { cursorTo, moveCursor, clearScreenDown } = require('node/readline/cursor');
const { STATE, isDumbTerminal } = require('node/readline/interface');

const { textWidth } = internalBinding('types');

const MAX_UNDO = 2048;
const MAX_KILLED = 32;

const unitsAt = (text, at) => (text.codePointAt(at) > 0xffff ? 2 : 1);
const unitsBefore = (text, at) => (at > 1 ? unitsAt(text, at - 2) : at);
const classOf = (character) => (/\s/.test(character) ? 'space' : /\w/.test(character) ? 'word' : 'symbol');

/** @type {(input: string) => string} A history entry has its lines in reverse order, separated by carriage returns. */
const encodeHistoryEntry = (input) => input.split('\n').reverse().join('\r');
const decodeHistoryEntry = (entry) => entry.split('\r').reverse().join('\n');

/** How far back the previous word starts. */
function wordBefore({ line, cursor }) {
  let at = cursor;
  while (at > 0 && classOf(line[at - 1]) === 'space') at--;
  for (const kind = at > 0 && classOf(line[at - 1]); at > 0 && classOf(line[at - 1]) === kind;) at--;
  return cursor - at;
}

const lengthAhead = ({ line, cursor }, pattern) => pattern.exec(line.slice(cursor))?.[0].length ?? 0;

function remember(rl) {
  const { edits } = rl[STATE];
  if (edits.push({ line: rl.line, cursor: rl.cursor }) > MAX_UNDO) edits.shift();
}

/** Removes the text between the cursor and `distance` from it, and returns that text. */
function cut(rl, distance) {
  const start = Math.min(rl.cursor, rl.cursor + distance);
  const end = Math.max(rl.cursor, rl.cursor + distance);
  const removed = rl.line.slice(start, end);
  remember(rl);
  rl.line = rl.line.slice(0, start) + rl.line.slice(end);
  rl.cursor = start;
  rl._refreshLine();
  return removed;
}

function kill(rl, distance) {
  const { killed } = rl[STATE];
  const text = cut(rl, distance);
  if (text !== '' && text !== killed[0] && killed.unshift(text) > MAX_KILLED) killed.pop();
}

function yank(rl) {
  const { killed } = rl[STATE];
  if (killed.length > 0) rl._insertString(killed[0]);
}

/** Swaps what was just yanked for the text that was killed before it. */
function yankOlder(rl) {
  const { killed } = rl[STATE];
  const last = rl._previousKey;
  if (killed.length < 2 || last?.name !== 'y' || !(last.ctrl || last.meta)) return;
  cut(rl, -killed[0].length);
  killed.push(killed.shift());
  yank(rl);
}

function travel(rl, from, to) {
  if (from.length === 0) return;
  to.push({ line: rl.line, cursor: rl.cursor });
  Object.assign(rl, from.pop());
  rl._refreshLine();
}

/** Shows the next older (1) or newer (-1) entry that starts with what was typed. */
function recall(rl, direction) {
  const { history } = rl;
  const prefix = rl[STATE].search ?? '';
  const isOnEntry = (at) => at >= 0 && at < history.length;
  const isCandidate = (line) => line.startsWith(prefix) && line !== rl.line;
  let at = rl.historyIndex + direction;
  if (history.length === 0 || at < -1 || at > history.length) return;
  while (isOnEntry(at) && !isCandidate(decodeHistoryEntry(history[at]))) at += direction;
  remember(rl);
  rl.historyIndex = at;
  rl.line = isOnEntry(at) ? decodeHistoryEntry(history[at]) : prefix;
  rl.cursor = rl.line.length;
  rl._refreshLine();
}

function leave(rl, keyName) {
  const { abandonQuestion } = rl[STATE];
  rl.close();
  abandonQuestion?.(new AbortError(`Aborted with ${keyName}`));
}

function interrupt(rl) {
  if (rl.listenerCount('SIGINT') > 0) rl.emit('SIGINT');
  else leave(rl, 'Ctrl+C');
}

function suspend(rl) {
  if (rl.listenerCount('SIGTSTP') > 0) return rl.emit('SIGTSTP');
  process.once('SIGCONT', () => {
    if (!rl.paused) {
      rl.pause();
      rl.emit('SIGCONT');
    }
    rl._setRawMode(true);
    rl._refreshLine();
  });
  rl._setRawMode(false);
  process.kill(process.pid, 'SIGTSTP');
}

function clearScreen(rl) {
  cursorTo(rl.output, 0, 0);
  clearScreenDown(rl.output);
  rl._refreshLine();
}

function onReturn(rl) {
  rl._sawReturnAt = Date.now();
  rl._line();
}

function onEnter(rl) {
  const endsCrlf = rl._sawReturnAt && Date.now() - rl._sawReturnAt <= rl.crlfDelay;
  rl._sawReturnAt = 0;
  if (!endsCrlf) rl._line();
}

function onTab(rl, text) {
  if (typeof rl.completer === 'function' && rl.isCompletionEnabled) rl._tabComplete(rl._previousKey?.name === 'tab');
  else insertText(rl, text);
}

/** Text that a program writes may hold several lines. */
function insertText(rl, text) {
  if (typeof text !== 'string' || text === '') return;
  const lines = text.length === 1 && text >= ' ' ? [text] : text.split(/\r\n|[\n\r\u2028\u2029]/);
  const last = lines.pop();
  for (const line of lines) {
    rl._insertString(line);
    rl._line();
  }
  if (last !== '') rl._insertString(last);
}

/** @type {Record<string, (rl: any, text?: string) => unknown>} */
const ACTIONS = { __proto__: null };
function bind(keys, action) {
  for (const key of keys.split(' ')) ACTIONS[key] = action;
}

bind('left C-b', (rl) => rl._moveCursor(-unitsBefore(rl.line, rl.cursor)));
bind('right C-f', (rl) => rl._moveCursor(unitsAt(rl.line, rl.cursor)));
bind('home C-a', (rl) => rl._moveCursor(-Infinity));
bind('end C-e', (rl) => rl._moveCursor(Infinity));
bind('C-left M-b', (rl) => rl._wordLeft());
bind('C-right M-f', (rl) => rl._wordRight());
bind('up C-p', (rl) => rl._historyPrev());
bind('down C-n', (rl) => rl._historyNext());
bind('backspace C-h', (rl) => rl._deleteLeft());
bind('delete', (rl) => rl._deleteRight());
bind('C-d', (rl) => (rl.line === '' ? leave(rl, 'Ctrl+D') : rl._deleteRight()));
bind('C-w C-backspace M-backspace', (rl) => rl._deleteWordLeft());
bind('C-delete M-d M-delete', (rl) => rl._deleteWordRight());
bind('C-u C-S-backspace', (rl) => rl._deleteLineLeft());
bind('C-k C-S-delete', (rl) => rl._deleteLineRight());
bind('C-y', yank);
bind('M-y', yankOlder);
bind('\x1f', (rl) => travel(rl, rl[STATE].edits, rl[STATE].undone));
bind('\x1e', (rl) => travel(rl, rl[STATE].undone, rl[STATE].edits));
bind('C-c', interrupt);
bind('C-z', suspend);
bind('C-l', clearScreen);
bind('return', onReturn);
bind('enter', onEnter);
bind('tab', onTab);
bind('escape', () => {});

/** A terminal that cannot move its cursor can only append. */
const DUMB_KEYS = ['C-c', 'C-d', 'return', 'enter', 'escape'];

function chordOf({ name, sequence, ctrl, meta, shift }) {
  if (name === 'escape') return name;
  if (ctrl) return shift ? `C-S-${name}` : `C-${name}`;
  return meta ? `M-${name}` : (name ?? sequence);
}

/** @type {ThisType<any> & Record<string, any>} */
exports.methods = {
  _ttyWrite(text, givenKey) {
    const key = givenKey ?? {};
    const chord = chordOf(key);
    const state = this[STATE];
    if (chord === 'up' || chord === 'down') {
      state.search ??= this.line.slice(0, this.cursor);
    } else if (state.search !== null) {
      state.search = null;
      if (this.historyIndex === this.history.length) this.historyIndex = -1;
    }
    if (chord !== 'enter') this._sawReturnAt = 0;
    const action = isDumbTerminal() && !DUMB_KEYS.includes(chord) ? undefined : ACTIONS[chord];
    if (action) action(this, text);
    else if (!key.ctrl && !key.meta) insertText(this, text);
    this._previousKey = key;
  },

  /** Where the cursor stands after `text`, counted from where that starts. */
  _getDisplayPos(text) {
    const { columns, tabSize } = this;
    let rows = 0;
    let offset = 0;
    for (const character of stripEscapes(text)) {
      if (character === '\n') {
        rows += Math.ceil(offset / columns) || 1;
        offset = 0;
      } else if (character === '\t') {
        offset += tabSize - (offset % tabSize);
      } else {
        const width = textWidth(character);
        // A wide character does not straddle the edge.
        offset += width === 2 && (offset + 1) % columns === 0 ? 3 : width;
      }
    }
    return { cols: offset % columns, rows: rows + Math.floor(offset / columns) };
  },

  getCursorPos() {
    return this._getDisplayPos(this._prompt + this.line.slice(0, this.cursor));
  },

  _getCursorPos() {
    return this.getCursorPos();
  },

  _refreshLine() {
    const { output } = this;
    const end = this._getDisplayPos(this._prompt + this.line);
    const cursor = this.getCursorPos();
    moveCursor(output, 0, -this.prevRows);
    cursorTo(output, 0);
    clearScreenDown(output);
    this._writeToOutput(this._prompt + this.line);
    // A terminal wraps only when the next character comes.
    if (end.cols === 0) this._writeToOutput(' ');
    cursorTo(output, cursor.cols);
    moveCursor(output, 0, cursor.rows - end.rows);
    this.prevRows = cursor.rows;
  },

  _moveCursor(distance) {
    const target = Math.max(0, Math.min(this.cursor + distance, this.line.length));
    if (target === this.cursor) return;
    const before = this.getCursorPos();
    this.cursor = target;
    const after = this.getCursorPos();
    if (before.rows === after.rows) moveCursor(this.output, after.cols - before.cols, 0);
    else this._refreshLine();
  },

  _insertString(text) {
    const isAtEnd = this.cursor >= this.line.length;
    // The rest of a paste follows at once, so the layout can wait for its last character.
    const isPasting = isAtEnd && (!this.isCompletionEnabled || isDumbTerminal());
    const rows = isPasting ? 0 : this.getCursorPos().rows;
    if (!isPasting) remember(this);
    this.line = isAtEnd ? this.line + text : this.line.slice(0, this.cursor) + text + this.line.slice(this.cursor);
    this.cursor += text.length;
    if (isPasting) return this._writeToOutput(text);
    this.prevRows = isAtEnd ? rows : this.prevRows;
    if (isAtEnd && this.getCursorPos().rows === rows) this._writeToOutput(text);
    else this._refreshLine();
  },

  _wordLeft() {
    this._moveCursor(-wordBefore(this));
  },

  _wordRight() {
    this._moveCursor(lengthAhead(this, /^(?:\w+|[^\w\s]+)?\s*/));
  },

  _deleteLeft() {
    if (this.cursor > 0) cut(this, -unitsBefore(this.line, this.cursor));
  },

  _deleteRight() {
    if (this.cursor < this.line.length) cut(this, unitsAt(this.line, this.cursor));
  },

  _deleteWordLeft() {
    if (this.cursor > 0) cut(this, -wordBefore(this));
  },

  _deleteWordRight() {
    if (this.cursor < this.line.length) cut(this, lengthAhead(this, /^(?:\s+|\w+|\W+)\s*/));
  },

  _deleteLineLeft() {
    kill(this, -this.cursor);
  },

  _deleteLineRight() {
    kill(this, this.line.length - this.cursor);
  },

  _historyPrev() {
    recall(this, 1);
  },

  _historyNext() {
    recall(this, -1);
  },

  _addHistory() {
    const { line, history } = this;
    if (this.historySize === 0 || line.trim() === '') return line;
    const entry = encodeHistoryEntry(line);
    const repeated = this.removeHistoryDuplicates || history[0] === entry ? history.indexOf(entry) : -1;
    if (repeated !== -1) history.splice(repeated, 1);
    if (history.unshift(entry) > this.historySize) history.pop();
    this.historyIndex = -1;
    this.emit('history', history);
    return line;
  },

  /** Leaves the line as it stands, and starts another. */
  clearLine() {
    this._moveCursor(Infinity);
    this._writeToOutput('\r\n');
    Object.assign(this, { line: '', cursor: 0, prevRows: 0 });
  },

  _line() {
    const line = this._addHistory();
    Object.assign(this[STATE], { edits: [], undone: [] });
    this.clearLine();
    this._onLine(line);
  },

  _tabComplete(isSecondTab) {
    require('node/readline/completion').complete(this, isSecondTab);
  },
};

exports.encodeHistoryEntry = encodeHistoryEntry;
