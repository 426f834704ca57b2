// Completes the string in `require('…`, `import('…` and `fs.readFile('…`.

const fs = require('node/fs');
const path = require('node/path');

const OPEN_STRING = /(?:\b(require|import)\s*|\bfs(?:\.promises)?\.\w+)\(\s*['"`]([^'"`]*)$/;

function entriesOf(folder) {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return null;
  }
}

function completeFile(typed) {
  const inside = entriesOf(typed);
  const entries = inside ?? entriesOf(path.dirname(typed)) ?? [];
  return { groups: [entries.map(({ name }) => name)], typed: inside ? '' : path.basename(typed) };
}

/** How the entries of one folder may be named. `import` needs extensions, which `require` does without. */
function specifiersIn(folder, isImport, isPackages) {
  const extensions = isImport ? ['.js', '.mjs', '.cjs', '.json'] : Object.keys(require('node/module')._extensions);
  return (entriesOf(folder) ?? []).flatMap((entry) => {
    const { name } = entry;
    const extension = path.extname(name);
    if (entry.isFile())
      return extensions.includes(extension) ? [isImport ? name : name.slice(0, -extension.length)] : [];
    if (name === '.bin') return [];
    const hasIndex = () =>
      entriesOf(path.join(folder, name))?.some((file) => /^(?:index\.\w+|package\.json)$/.test(file.name));
    return (isImport ? isPackages : hasIndex()) ? [`${name}/`, name] : [`${name}/`];
  });
}

function completeModule(server, typed, isImport) {
  if (typed === '.' || typed === '..') return { groups: [['./', '../']], typed };
  const stem = typed.slice(0, typed.lastIndexOf('/') + 1);
  const isPackages = !/^\.{0,2}\//.test(typed);
  const bases = isPackages ? [...(server.context.module?.paths ?? []), ...require('node/module').globalPaths] : ['.'];
  const found = bases
    .flatMap((base) => specifiersIn(path.resolve(base, stem), isImport, isPackages))
    .map((name) => stem + name);
  if (stem !== '') return { groups: [found], typed };
  const prefixed = require('node/module')
    .builtinModules.filter((name) => name[0] !== '_')
    .map((name) => name.replace(/^(?:node:)?/, 'node:'));
  return { groups: [prefixed, require('node/repl').builtinModules, found], typed };
}

/** @type {(server: any, line: string) => { groups: string[][], typed: string } | undefined} */
function completePath(server, line) {
  const match = OPEN_STRING.exec(line);
  if (!match) return undefined;
  if (!server.allowBlockingCompletions) return { groups: [], typed: match[2] };
  return match[1] ? completeModule(server, match[2], match[1] === 'import') : completeFile(match[2]);
}

module.exports = { completePath };
