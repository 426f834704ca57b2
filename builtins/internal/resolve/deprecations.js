// The deprecation warnings of module resolution.

const warnedKeys = new Set();

function warnOnce(code, message) {
  if (warnedKeys.has(message)) return;
  warnedKeys.add(message);
  process.emitWarning(message, 'DeprecationWarning', code);
}

/** @typedef {import('internal/resolve/exports').Query} Query */

/** @type {(query: Query) => string} */
const describeField = ({ pkg, request, importer }) =>
  `in the "${request[0] === '#' ? 'imports' : 'exports'}" field module resolution of the package at ${pkg.path}` +
  `${importer ? ` imported from ${importer}` : ''}.`;

/** @type {() => void} */
const warnOfParent = () =>
  warnOnce(
    'DEP0144',
    'module.parent is deprecated due to accuracy issues. Please use require.main to find program entry point instead.',
  );

/** @type {(query: Query, path: string) => void} `path` is the target with its `*` replaced. */
function warnOfSlashes(query, path) {
  const { request, key } = query;
  if (request.endsWith('/')) {
    const advice = 'Mapping specifiers ending in "/" is no longer supported.';
    return warnOnce(
      'DEP0155',
      `Use of deprecated trailing slash pattern mapping "${request}" ${describeField(query)} ${advice}`,
    );
  }
  const hasDoubleSlash = path.includes('//') || request.includes('//');
  process.emitWarning(
    `Use of deprecated ${hasDoubleSlash ? 'double slash' : 'leading or trailing slash matching'} resolving "${path}" ` +
      `for module request "${request}" ${request === key ? '' : `matched to "${key}" `}${describeField(query)}`,
    'DeprecationWarning',
    'DEP0166',
  );
}

module.exports = { warnOfParent, warnOfSlashes };
