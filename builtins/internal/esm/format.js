// Tells an ES module from a CommonJS one where no name or package says which it is.

const { compileWrapper, compileModule } = internalBinding('modules');

const STATEMENT = /^[ \t]*(?:import\s*(?:["'{*]|\s[\w$])|export\s*(?:[{*]|\s\w))/m;
const HINT = /\b(?:import|export|await)\b|\b(?:const|let|class)\s+(?:require|module|exports|__filename|__dirname)\b/;

/**
 * Whether `source`, which did not compile as CommonJS, is meant as an ES module.
 * @param {unknown} error why it did not compile
 * @param {string} source
 */
function isModuleSyntax(error, source) {
  if (!(error instanceof SyntaxError)) return false;
  // Even if this has a mistake too, the ES parser's message is the useful one.
  if (STATEMENT.test(source)) return true;
  if (!HINT.test(source)) return false;
  try {
    compileModule(source, 'syntax check');
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} source
 * @param {string} filename
 * @returns {'commonjs' | 'module'}
 */
function detectFormat(source, filename) {
  try {
    if (HINT.test(source)) compileWrapper(source, filename);
  } catch (error) {
    if (isModuleSyntax(error, source)) return 'module';
  }
  return 'commonjs';
}

/**
 * Throws the error of a file that did not compile as CommonJS, unless it is to run as an ES module.
 * @param {unknown} error
 * @param {string} source
 * @param {string} filename
 * @param {string} [format] what its name or its package says
 */
function throwUnlessModule(error, source, filename, format) {
  const isModule = isModuleSyntax(error, source);
  if (isModule && format !== 'commonjs') return;
  require('internal/source_line').mark(error, source, filename);
  if (!isModule) throw error;
  const advice = 'Make sure to set "type": "module" in the nearest package.json file or use the .mjs extension.';
  // Not `emitWarning`, whose tick may never come.
  process.emit(
    'warning',
    Object.assign(new Error(`Failed to load the ES module: ${filename}. ${advice}`), { name: 'Warning' }),
  );
  throw error;
}

module.exports = { isModuleSyntax, throwUnlessModule, detectFormat };
