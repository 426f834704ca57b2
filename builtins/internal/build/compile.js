// Compiles a file ahead of time, and finds what it asks for.

const { declaredFormat } = require('internal/cjs');
const { isModuleSyntax } = require('internal/esm/format');
const { toUrl } = require('internal/esm/resolve');
const { precompile } = internalBinding('modules').buildTools();

const SCRIPT = /(?:\.[cm]?js|\/[^./]+)$/;
const CALL = /(require|import)(?:\.meta)?(?:\.resolve)?\s*\(\s*(?:\/\*.*?\*\/\s*)?["'`]([^"'`\n]+)["'`]\s*[,)]/g;
const STATEMENT = /(?:from|import)\s*["']([^"'\s]+)["']/g;
// Several in a row may be the arguments of `path.join`.
const STRINGS = /["'`][\p{L}\w@./-]+["'`](?:,\s*["'`][\p{L}\w@./-]+["'`])*/gu;

/** @typedef {{ specifier: string, isImport: boolean, isCertain?: boolean }} Request */

/**
 * @param {string} file
 * @param {string} source
 * @param {string} name the path that the file will have
 * @returns {{ code?: PrecompiledModule, error?: any }} neither, for what is no script
 */
function compile(file, source, name) {
  if (!SCRIPT.test(file)) return {};
  const attempt = (isModule) => {
    try {
      return { code: precompile(source, isModule ? toUrl(name) : name, isModule) };
    } catch (error) {
      return { error };
    }
  };
  let format;
  try {
    format = declaredFormat(file);
  } catch (error) {
    // Packages' test fixtures have broken package.json files.
    return { error };
  }
  const first = attempt(format === 'module');
  return format === undefined && isModuleSyntax(first.error, source) ? attempt(true) : first;
}

const isInComment = (source, at) =>
  /(?:^|\n)\s*(?:\/\/|\/?\*(?!\/))(?:(?!\*\/).)*$/.test(source.slice(Math.max(0, at - 120), at));

/** Comments leave nothing in bytecode. The engine has single words built in, so for those this cannot tell. */
const isInCode = (code, text) =>
  /^\w+$|^.$/.test(text) || code.bytecode.includes(text, 0, 'latin1') || code.bytecode.includes(text, 0, 'utf16le');

/**
 * The literal specifiers in a source. Without its `code`, some may come from comments and strings.
 * @param {string} source
 * @param {PrecompiledModule} [code]
 * @returns {Request[]}
 */
function requestsIn(source, code) {
  const matches = (pattern) => [...source.matchAll(pattern)].filter((match) => !isInComment(source, match.index));
  const calls = matches(CALL)
    .filter(([, , text]) => !text.includes('${') && (code === undefined || isInCode(code, text)))
    .map(([, verb, specifier]) => ({ specifier, isImport: verb === 'import' }));
  const statements =
    code === undefined
      ? matches(STATEMENT).map(([, specifier]) => ({ specifier, isImport: true }))
      : (code.requests ?? []).map(([specifier]) => ({ specifier, isImport: true, isCertain: true }));
  return [...statements, ...calls];
}

/**
 * The strings in a source that may be a package's name or a path.
 * @param {string} source
 * @param {PrecompiledModule} code
 * @returns {Set<string>}
 */
function namesIn(source, code) {
  const runs = (source.match(STRINGS) ?? []).map((run) =>
    run.match(/[^"'`,\s]+/g).filter((text) => isInCode(code, text)),
  );
  return new Set(runs.flatMap((parts) => [...parts, parts.join('/')]));
}

module.exports = { SCRIPT, compile, requestsIn, namesIn };
