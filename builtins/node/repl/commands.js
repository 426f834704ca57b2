// The commands that begin with a dot.

const fs = require('node/fs');

const SESSION = Symbol.for('mote.repl.session');
const NEEDS_FILE = 'The "file" argument must be specified';

/** Makes a command that prints the line it returns, if any, and then the prompt. */
function command(help, perform) {
  return {
    help,
    action(argument) {
      const message = perform(this, argument);
      if (message) this.output.write(`${message}\n`);
      this.displayPrompt();
    },
  };
}

function clear(server) {
  server.clearBufferedCommand();
  if (server.useGlobal) return;
  server.output.write('Clearing context...\n');
  server.resetContext();
}

function help({ commands }) {
  const names = Object.keys(commands).sort();
  const width = Math.max(...names.map((name) => name.length)) + 3;
  const lines = names.map((name) =>
    commands[name].help ? `.${name.padEnd(width)}${commands[name].help}` : `.${name}`,
  );
  return `${lines.join('\n')}\n\nPress Ctrl+C to abort current expression, Ctrl+D to exit the REPL`;
}

function save(server, file) {
  if (file === '') return NEEDS_FILE;
  try {
    fs.writeFileSync(file, server.lines.join('\n'));
    return `Session saved to: ${file}`;
  } catch {
    return `Failed to save: ${file}`;
  }
}

function readSource(file) {
  if (file === '') return { problem: NEEDS_FILE };
  try {
    if (!fs.statSync(file).isFile()) return { problem: `Failed to load: ${file} is not a valid file` };
    return { source: fs.readFileSync(file, 'utf8') };
  } catch {
    return { problem: `Failed to load: ${file}` };
  }
}

/** @this {any} */
function load(file) {
  const { source, problem } = readSource(file);
  if (problem) {
    this.output.write(`${problem}\n`);
    return this.displayPrompt();
  }
  const session = this[SESSION];
  if (this.terminal) this._writeToOutput(`${source.replace(/\r?\n/g, '\r\n')}\r\n`);
  this.lines = this.lines.concat(source.split(/\r?\n/).filter(Boolean));
  session.buffer += source;
  session.finishInput(this);
}

/** @this {any} */
function editor() {
  this[SESSION].setEditorMode(this, true);
  this.output.write('// Entering editor mode (Ctrl+D to finish, Ctrl+C to cancel)\n');
}

/** @type {(server: any) => void} */
function defineCommands(server) {
  Object.assign(server.commands, {
    break: command('Sometimes you get stuck, this gets you out', () => server.clearBufferedCommand()),
    clear: command(server.useGlobal ? 'Alias for .break' : 'Break, and also clear the local context', clear),
    exit: { help: 'Exit the REPL', action: () => server.close() },
    help: command('Print this help message', help),
    save: command('Save all evaluated commands in this REPL session to a file', save),
    load: { help: 'Load JS from a file into the REPL session', action: load },
  });
  if (server.terminal) server.commands.editor = { help: 'Enter editor mode', action: editor };
}

module.exports = { defineCommands };
