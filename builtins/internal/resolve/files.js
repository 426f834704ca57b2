// Finds the file that a path means, with an extension or an index left out.

const { packageAt } = require('internal/resolve/packages');
const binding = internalBinding('modules');
const { resolve, isBuiltApp } = binding;

const FILE = 0;
const FOLDER = 1;
/** Ends the message for a module that is not found. */
const ADVICE_ON_MISS = isBuiltApp ? '\nIf this app was built without it, build again with --include PATH' : '';

/**
 * A folder's entry point: its package's "main", or else its index.
 * @param {string} folder
 * @param {string[]} extensions
 * @param {Pick<typeof binding, 'kindOf' | 'findFile'>} [fileSystem]
 * @returns {{ path: string | undefined, brokenPackage?: import('internal/resolve/packages').Package }}
 */
function findEntry(folder, extensions, { kindOf, findFile } = binding) {
  const pkg = packageAt(folder);
  if (pkg?.main) {
    const main = resolve(folder, pkg.main);
    const path = kindOf(main) === FILE ? main : (findFile(main, extensions) ?? findFile(`${main}/index`, extensions));
    if (path !== undefined) return { path, brokenPackage: undefined };
  }
  return { path: findFile(resolve(folder, 'index'), extensions), brokenPackage: pkg?.main ? pkg : undefined };
}

module.exports = { FILE, FOLDER, ADVICE_ON_MISS, findEntry };
