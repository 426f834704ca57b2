// Finds, without running it, the names that a CommonJS module exports, including those of the modules it re-exports.

const { Module, readSource, createStubModule } = require('internal/cjs');
const { dirname, runScript, scanExports } = internalBinding('modules');

const isStringLiteral = (token) => token[0] === '"' || token[0] === "'";

/** The name or the string that `token` stands for, or undefined for a malformed literal. */
function decodeToken(token) {
  if (!isStringLiteral(token)) return token;
  if (!token.includes('\\')) return token.slice(1, -1);
  try {
    return runScript(token, 'node:internal/esm/commonjs_names');
  } catch {
    // Compiling the module reports it, with its position.
    return undefined;
  }
}

function resolveReexport(specifier, filename) {
  try {
    const parent = Object.assign(createStubModule(filename, dirname(filename)), { filename });
    const target = Module._resolveFilename(specifier, parent);
    return target[0] === '/' && !/\.(?:json|node)$/.test(target) ? target : undefined;
  } catch {
    // It may be optional, or in a branch that does not run.
    return undefined;
  }
}

/**
 * @param {string} rootFilename
 * @param {string} [rootSource] from a load hook
 * @returns {Set<string>}
 */
function findExportNames(rootFilename, rootSource) {
  const allNames = new Set();
  const filenames = new Set([rootFilename]);
  for (const filename of filenames) {
    const source = (filename === rootFilename ? rootSource : undefined) ?? readSource(filename);
    const [names, reexports, imports] = scanExports(source);
    for (const token of names) allNames.add(decodeToken(token));
    // The first declaration of a variable counts.
    const specifiers = new Map();
    for (let i = imports.length - 2; i >= 0; i -= 2) specifiers.set(imports[i], imports[i + 1]);
    for (const token of reexports) {
      const literal = isStringLiteral(token) ? token : specifiers.get(token);
      const target = literal && resolveReexport(decodeToken(literal), filename);
      if (target !== undefined) filenames.add(target);
    }
  }
  allNames.delete(undefined);
  return allNames;
}

module.exports = { findExportNames };
