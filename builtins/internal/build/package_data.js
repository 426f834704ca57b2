// Tells an installed package's data files from those that it does not read when it runs.

const { isExecutable } = require('internal/build/runtime');

/** @type {[category: string, pattern: RegExp][]} Each is matched against a path from the package's directory. */
const EXCLUSIONS = [
  ['declarations', /\.(?:d\.[cm]?ts|flow|tsbuildinfo)$/],
  ['source maps', /\.(?:[cm]?[jt]s|css|min)\.map$/],
  ['documentation', /^\/(?:docs?|man|screenshots)\/|\.(?:md|markdown|mdx|rst|adoc)$/i],
  ['documentation', /\/(?:readme|licen[cs]e|copying|notice|authors|changelog|changes|history)(?:-\w+)?(?:\.txt)?$/i],
  ['test data', /^\/(?:tests?|coverage|benchmarks?)\/|\/__(?:tests|snapshots)__\//],
  ['compiler input', /\.(?:[cm]?ts|[jt]sx|coffee|c|cc|cpp|h|hpp|inc|gypi?|mk|o|a)$/],
  ['native binaries', /\.(?:exe|dll|pdb|dylib)$/i],
  ['logs', /\.log$/],
];

/**
 * Why a file that is no module is not packed with its package, or undefined for a data file.
 * @param {string} file
 * @param {string} relativePath the path of `file` from the package's directory, with a leading slash
 * @returns {string | undefined}
 */
function findExclusion(file, relativePath) {
  const category = EXCLUSIONS.find(([, pattern]) => pattern.test(relativePath))?.[0];
  // The kernel cannot run or load a packed file.
  return category ?? (isExecutable(file) ? 'native binaries' : undefined);
}

module.exports = { findExclusion };
