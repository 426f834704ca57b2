// Keeps a REPL's history in a file, in Node's format: an entry on each line, the newest first.

const { validateNumber } = require('internal/validators');
const { encodeHistoryEntry } = require('node/readline/editor');
const fs = require('node/fs');

const NOT_KEPT = 'REPL session history will not be persisted.\n';
const DISABLED =
  '\nPersistent history support disabled. Set the NODE_REPL_HISTORY environment\n' +
  'variable to a valid, user-writable path to enable.\n';

/** @type {(server: any, source: string) => void} Makes the lines of a finished input one entry. */
function joinEntries(server, source) {
  const { history } = server;
  const lines = source.split('\n').filter((line, i, all) => line.trim() !== '' && line !== all[i - 1]);
  if (lines.length < 2 || !lines.every((line, i) => history[lines.length - 1 - i] === line)) return;
  history.splice(0, lines.length, encodeHistoryEntry(source.trimEnd()));
  server.emit('history', history);
}

function say(server, message) {
  server._writeToOutput(message);
  server._refreshLine();
}

/** Says so when the user first looks for an entry and finds none. */
function disable(server) {
  server._historyPrev = () => {
    delete server._historyPrev;
    if (server.history.length === 0) say(server, DISABLED);
    server._historyPrev();
  };
}

function keep(server, path) {
  fs.closeSync(fs.openSync(path, 'a+', 0o600));
  const stored = fs.readFileSync(path, 'utf8').split(/\r?\n/).filter(Boolean);
  server.history = stored.slice(0, server.historySize);
  // At once, since the line that was just entered may end the process.
  server.on('history', function save(history) {
    try {
      fs.writeFileSync(path, history.join('\n'), { mode: 0o600 });
    } catch {
      server.off('history', save);
      server._writeToOutput(`\nError: Could not write to the history file.\n${NOT_KEPT}`);
    }
    server.emit('flushHistory');
  });
}

/** @returns {string | undefined} what went wrong */
function open(server, filePath) {
  let path = filePath;
  try {
    path ??= require('node/path').join(require('node/os').homedir(), '.node_repl_history');
    keep(server, path);
  } catch {
    return path === undefined ? 'Could not get the home directory.' : 'Could not open history file.';
  }
}

/**
 * @param {any} server
 * @param {{ filePath?: string, size?: number, removeHistoryDuplicates?: boolean }} settings
 * @param {(error: null, server: any) => void} [callback]
 */
function setUp(server, { filePath, size, removeHistoryDuplicates }, callback) {
  if (size !== undefined) validateNumber(size, 'size', 0);
  server.historySize = size ?? server.historySize;
  server.removeHistoryDuplicates = removeHistoryDuplicates ?? server.removeHistoryDuplicates;
  server.historyManager = { isFlushing: false };
  const path = typeof filePath === 'string' ? filePath.trim() : undefined;
  const problem = path === '' ? undefined : open(server, path);
  if (problem) say(server, `\nError: ${problem}\n${NOT_KEPT}`);
  if (problem || path === '') disable(server);
  if (callback) process.nextTick(callback, null, server);
}

module.exports = { setUp, joinEntries };
