// Runs source text that is no file: that of -e, -p and standard input.

const options = require('internal/options');
const builtins = require('bootstrap/modules');
const { makeRequire, createStubModule, kParent } = require('internal/cjs');
const { checkScript, runScript, resolve } = internalBinding('modules');

/**
 * Makes each built-in module a lazy property of `target`, unless that has one of the name.
 * @param {object} target
 */
function exposeBuiltins(target) {
  for (const name of builtins.names()) {
    if (name[0] === '_' || name.includes('/') || name.includes(':') || name in target) continue;
    require('internal/lazy').defineLazyProperty(target, name, () => builtins.load(name), false);
  }
}

function isModule(source, name) {
  if (options.inputType !== undefined) return options.inputType === 'module';
  try {
    checkScript(source, name);
    return false;
  } catch (error) {
    return require('internal/esm/format').isModuleSyntax(error, source);
  }
}

/** In `-e`, the name `crypto` is the module, as other modules' names are; `globalThis.crypto` stays Web Crypto. */
function declareCrypto(source) {
  if (!/(?<![\w$.:'"`])crypto\b/.test(source) || !internalBinding('process').versions().hasCrypto) return;
  try {
    checkScript(`let crypto; ${source}`, 'syntax check');
  } catch {
    // The source declares the name itself.
    return;
  }
  runScript("let crypto = require('node:crypto')", 'node:internal/run_text');
}

/** The compiler of `node:vm` applies `--use-strict`. */
function runStrictScript(source, name) {
  const { compile, run } = internalBinding('vm');
  const mainRealm = primordials.Error;
  return run(compile(mainRealm, source, name, 0, 0, false), mainRealm, undefined, false);
}

function runAsScript(source, name) {
  const owner = createStubModule(name, '.');
  owner[kParent] = undefined;
  owner.filename = owner.paths.length > 0 ? resolve('', name) : name;
  const scope = {
    module: owner,
    exports: owner.exports,
    require: makeRequire(owner),
    __filename: name,
    __dirname: '.',
  };
  Object.assign(globalThis, scope);
  if (name === '[eval]') declareCrypto(source);
  const result = options.useStrict ? runStrictScript(source, name) : runScript(source, name);
  if (!options.print) return;
  // A promise has settled by then.
  const print = () => {
    process.off('beforeExit', print).off('exit', print);
    require('node/console').log(result);
  };
  process.on('beforeExit', print).on('exit', print);
}

/**
 * @param {string} source
 * @param {string} name
 */
function runText(source, name) {
  if (isModule(source, name)) {
    if (options.print) throw require('internal/errors').createCodedError('ERR_EVAL_ESM_CANNOT_PRINT');
    require('internal/esm/main').runText(source);
  } else if (options.startsLate) {
    require('internal/esm/main').afterPreloads(() => runAsScript(source, name));
  } else {
    runAsScript(source, name);
  }
}

module.exports = { runText, exposeBuiltins };
