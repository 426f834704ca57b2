// A program whose start is asynchronous: an ES module, or anything after `--import` or with hooks.

const { records, define, admit, evaluate, importDynamically, importFrom } = require('internal/esm/loader');
const { workingFolderUrl, toUrl, toPath } = require('internal/esm/resolve');
const { loadUrl } = require('internal/esm/load');
const options = require('internal/options');

let unsettled = 0;
let hasPreloaded = false;
/** The source of `-e` or of standard input. */
let evalSource;

function watch(promise) {
  unsettled++;
  promise.then(
    () => unsettled--,
    (error) => {
      unsettled--;
      require('internal/process/uncaught').handle(error, true);
    },
  );
}

/** @param {() => unknown} start called once the `--import` modules have run */
function afterPreloads(start) {
  const isFirst = !hasPreloaded && options.startsLate;
  hasPreloaded = true;
  const run = async () => {
    // As in Node, a main ES module runs as a promise job, so its own jobs come before its ticks.
    await undefined;
    if (isFirst) {
      for (const specifier of options.loader) require('internal/esm/register').register(specifier, workingFolderUrl());
      for (const specifier of options.import) await importDynamically(specifier);
    }
    await start();
  };
  watch(run());
}

/**
 * @param {string} url
 * @param {string} source
 */
function runMain(url, source) {
  afterPreloads(() => evaluate(records.get(url) ?? define(url, source, true)));
}

/** @param {string} path of a script, which hooks may make into anything */
function runFile(path) {
  const { Module, isModuleEntry } = require('internal/cjs');
  afterPreloads(() => {
    const hasHooks = require('bootstrap/loader').ifLoaded('internal/esm/hooks')?.forImport() !== undefined;
    if (!hasHooks && !isModuleEntry(path)) return void Module._load(path, null, true);
    const url = toUrl(Module._findPath(path, null, true) || path);
    if (hasHooks) return importFrom(url, undefined, undefined, true);
    const record = records.get(url) ?? admit(url, url, loadUrl(url), true);
    return evaluate(record.provide([], url));
  });
}

/** @param {string} source */
function runText(source) {
  evalSource = source;
  runMain(`${workingFolderUrl()}[eval1]`, source);
}

function sourceOf(url) {
  if (url.endsWith('/[eval1]')) return evalSource;
  return url.startsWith('file:') ? internalBinding('modules').readIfFile(toPath(url)) : undefined;
}

/** Marks a program that ends while its top-level await still waits. */
function checkSettled() {
  if (unsettled === 0 || process.exitCode !== undefined) return;
  process.exitCode = 13;
  if (options.noWarnings) return;
  require('internal/stdio').print(2, require('internal/esm/hints').describeUnsettled(records.values(), sourceOf));
}

module.exports = { afterPreloads, runMain, runFile, runText, checkSettled };
