// `cp`. The binding copies a whole tree in one crossing, unless a filter has to be asked about each entry.

const { validateBoolean, validateFunction, validateObject } = require('internal/validators');
const { createCodedError } = require('internal/errors');
const { SYNC, call, checkCallback, toPath, pathText, toThreeBits } = require('node/fs/arguments');
const binding = internalBinding('fs');

// In the order of the binding's bits.
const SWITCHES = ['dereference', 'errorOnExist', 'force', 'preserveTimestamps', 'recursive', 'verbatimSymlinks'];
const KEEP_DIRECTORIES_APART = 1 << SWITCHES.length;

function readSwitches(options) {
  let bits = 0;
  SWITCHES.forEach((name, i) => {
    const value = name in options ? options[name] : name === 'force';
    validateBoolean(value, `options.${name}`);
    bits |= value << i;
  });
  if (options.dereference && options.verbatimSymlinks) {
    throw createCodedError('ERR_INCOMPATIBLE_OPTION_PAIR', 'dereference', 'verbatimSymlinks');
  }
  return bits;
}

/** The binding describes a copy that it refuses, in place of its result. */
function throwRefusal(refusal) {
  if (!refusal) return;
  const [code, errno, message, path] = refusal;
  throw createCodedError(code, { errno, syscall: 'cp', message, path });
}

function ask(done, filter, source, target) {
  const answer = filter(source, target);
  if (done !== SYNC) return Promise.resolve(answer).then((wanted) => process.nextTick(done, null, wanted), done);
  if (answer instanceof Promise) throw createCodedError('ERR_INVALID_RETURN_VALUE', 'boolean', 'filter', answer);
  return answer;
}

function* copyFiltered(source, target, filter, switches, mode, isRoot) {
  if (!(yield (done) => ask(done, filter, source, target))) return;
  const [refusal, names, finalMode] = yield (done) =>
    call(done, binding.copyEntry, [source, target, switches, mode, isRoot]);
  throwRefusal(refusal);
  const { join } = require('node/path');
  for (const name of names) yield* copyFiltered(join(source, name), join(target, name), filter, switches, mode, false);
  if (finalMode !== undefined) yield (done) => call(done, binding.chmod, [target, finalMode]);
}

/** @type {(done: import('node/fs/arguments').Done, source: any, target: any, options?: any) => any} */
exports.cp = (done, source, target, options = {}) => {
  checkCallback(done);
  validateObject(options, 'options');
  // With errorOnExist, Node's asynchronous forms refuse a directory that exists, and `cpSync` merges into it.
  const switches = readSwitches(options) | (done === SYNC ? 0 : KEEP_DIRECTORIES_APART);
  const mode = toThreeBits(options.mode);
  const { filter } = options;
  if (filter !== undefined) validateFunction(filter, 'options.filter');
  source = toPath(source, 'src');
  target = toPath(target, 'dest');
  if (!filter) return call(done, binding.copyTree, [source, target, switches, mode], throwRefusal);
  return require('node/fs/steps')(done, copyFiltered(pathText(source), pathText(target), filter, switches, mode, true));
};
