// Tab completion in the REPL. It reads variables and properties, but calls no function, getter or trap of the user's.

const vm = require('node/vm');
const { commonPrefix } = require('node/readline/completion');

const { classOf, namedKeys } = internalBinding('types');

const SESSION = Symbol.for('mote.repl.session');
const NAME = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const TOKEN = /(["'`])(?:\\.|(?!\1).)*\1?|\d[\w.]*|[\p{ID_Continue}$]+|\?\.|\.\.\.|\S/gu;
const KEYWORDS =
  'async await break case catch class const continue debugger default delete do else export false finally for ' +
  'function if import in instanceof let new null return switch this throw true try typeof var void while with yield';

/** Thrown where finding a value would run the user's code. */
const UNSAFE = Symbol('unsafe');

const isQuoted = (token) => /^(["'`]).*\1$/.test(token) && !token.includes('${');
const isDot = (token) => token === '.' || token === '?.';

function run(server, source) {
  return server.useGlobal ? vm.runInThisContext(source) : vm.runInContext(source, server.context);
}

function readProperty(value, key) {
  for (let holder = Object(value); holder !== null; holder = Object.getPrototypeOf(holder)) {
    if (classOf(holder) === 'Proxy') throw UNSAFE;
    const descriptor = Object.getOwnPropertyDescriptor(holder, key);
    if (!descriptor) continue;
    const isUsers = descriptor.get && !Function.prototype.toString.call(descriptor.get).includes('[native code]');
    if (isUsers) throw UNSAFE;
    return value[key];
  }
  return undefined;
}

/** The index of the bracket that the one at `end` closes. */
function openingOf(tokens, end) {
  const opening = tokens[end] === ']' ? '[' : '(';
  for (let at = end, depth = 0; at >= 0; at--) {
    if (tokens[at] === tokens[end]) depth++;
    if (tokens[at] === opening && --depth === 0) return at;
  }
  throw UNSAFE;
}

const endsOperand = (token) =>
  token === ']' ||
  token === ')' ||
  isDot(token) ||
  (NAME.test(token ?? '') && !KEYWORDS.split(' ').includes(token)) ||
  token === 'this';

/** Reads the literal, variable or chain of properties that ends at token `end`. */
function readOperand(server, tokens, end) {
  const token = tokens[end];
  if (token === ']') {
    const open = openingOf(tokens, end);
    if (!endsOperand(tokens[open - 1])) return { start: open, value: run(server, '[]') };
    const key = readKey(server, tokens.slice(open + 1, end));
    const { start, value } = readOperand(server, tokens, open - (tokens[open - 1] === '?.' ? 2 : 1));
    return { start, value: readProperty(value, key) };
  }
  if (token === ')') {
    const open = openingOf(tokens, end);
    const { start, value } = readOperand(server, tokens, end - 1);
    if (endsOperand(tokens[open - 1]) || start !== open + 1) throw UNSAFE;
    return { start: open, value };
  }
  if (isQuoted(token) || /^\d/.test(token)) return { start: end, value: run(server, token) };
  if (!NAME.test(token ?? '')) throw UNSAFE;
  if (isDot(tokens[end - 1])) {
    const { start, value } = readOperand(server, tokens, end - 2);
    return { start, value: readProperty(value, token) };
  }
  readProperty(server.context, token);
  return { start: end, value: run(server, token) };
}

/** Reads what stands in brackets: primitives, perhaps added together. */
function readKey(server, tokens) {
  const { start, value } = readOperand(server, tokens, tokens.length - 1);
  if (Object(value) === value || (start > 0 && tokens[start - 1] !== '+')) throw UNSAFE;
  return start === 0 ? value : readKey(server, tokens.slice(0, start - 1)) + value;
}

/** The names on a value and on each of its prototypes, the most general first. */
function nameGroups(value) {
  const groups = [];
  if (value === undefined || value === null) return groups;
  for (let holder = Object(value); holder !== null; holder = Object.getPrototypeOf(holder)) {
    if (classOf(holder) === 'Proxy') return [];
    const isIndexed = Array.isArray(holder) || ArrayBuffer.isView(holder) || classOf(holder) === 'String';
    const keys = isIndexed ? namedKeys(holder, true) : Object.getOwnPropertyNames(holder);
    groups.unshift(
      keys.filter((key) => typeof key === 'string' && NAME.test(key) && !/^__(?:define|lookup)[GS]etter__$/.test(key)),
    );
  }
  return groups;
}

/** Variables of `let`, `const` and `class` are on no object, so the words of earlier input are tried. */
function declaredNames(server, typed) {
  const words = new Set(server.lines.flatMap((line) => line.match(TOKEN) ?? []));
  return [...words].filter((word) => {
    if (!word.startsWith(typed) || !NAME.test(word) || word in server.context) return false;
    try {
      run(server, `void (() => { 'use strict'; ${word} = ${word}; }, ${word})`);
      return true;
    } catch {
      return false;
    }
  });
}

function completeExpression(server, line) {
  const matches = [...line.matchAll(TOKEN)];
  const tokens = matches.map((match) => match[0]);
  const typed = NAME.test(tokens.at(-1) ?? '') && line.endsWith(tokens.at(-1)) ? tokens.pop() : '';
  if (!isDot(tokens.at(-1))) {
    // A name that is being declared is a new one.
    if (/^(?:let|const|var|function|class)$/.test(tokens.at(-1) ?? '')) return { groups: [], typed: undefined };
    if (typed === '' && line.trim() !== '') return { groups: [], typed: undefined };
    const globals = [declaredNames(server, typed), ...nameGroups(run(server, 'globalThis')).reverse()];
    return { groups: typed === '' ? globals : [KEYWORDS.split(' '), ...globals], typed };
  }
  try {
    const { start, value } = readOperand(server, tokens, tokens.length - 2);
    const whole = line.slice(matches[start].index);
    const stem = whole.slice(0, whole.length - typed.length);
    return { groups: nameGroups(value).map((names) => names.map((name) => stem + name)), typed: whole };
  } catch {
    return { groups: [], typed: /[\p{ID_Continue}$.]*$/u.exec(line)[0] };
  }
}

function findChoices(server, line) {
  const command = /^\s*\.(\w*)$/.exec(line);
  if (command && server[SESSION].buffer === '') return { groups: [Object.keys(server.commands)], typed: command[1] };
  return require('node/repl/complete_paths').completePath(server, line) ?? completeExpression(server, line);
}

/**
 * @param {any} server
 * @param {string} line
 * @param {(error: null, answer: [string[], string | undefined]) => void} callback
 */
function complete(server, line, callback) {
  const { groups, typed } = findChoices(server, line);
  const prefix = typed?.toLowerCase() ?? '';
  const listed = new Set();
  const isNew = (word) => word.toLowerCase().startsWith(prefix) && !listed.has(word) && listed.add(word);
  // A name shows in the most specific group that has it.
  const shown = groups
    .toReversed()
    .map((words) => words.filter(isNew).sort())
    .filter((words) => words.length > 0)
    .reverse();
  let words = shown.flatMap((group, i) => (i === 0 ? group : ['', ...group]));
  // The editor has no room for a list.
  if (server.editorMode)
    words = [commonPrefix(words.filter((word) => word.startsWith(typed) && word !== ''))].filter(Boolean);
  callback(null, [words, typed]);
}

module.exports = { complete };
