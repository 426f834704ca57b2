// assert.throws, assert.rejects and their opposites.

const { createCodedError } = require('internal/errors');
const { validateFunction } = require('internal/validators');
const { isStrictlyEqual } = require('internal/deep_equal');

const { classOf } = internalBinding('types');

/** @typedef {{ error: any } | null} Outcome null where nothing was thrown */

const failures = () => require('node/assert/failure');
const inspect = (value, options) => require('internal/inspect').inspect(value, options);
const isError = (value) => value instanceof Error || classOf(value) === 'Error';
const isPattern = (value) => classOf(value) === 'RegExp';
const matches = (pattern, text) => RegExp.prototype.exec.call(pattern, text) !== null;
const isErrorClass = (value) => value === Error || Object.prototype.isPrototypeOf.call(Error, value);
const nounFor = (caller) => (/reject/i.test(caller.name) ? 'rejection' : 'exception');

function isPromiseLike(value) {
  if (classOf(value) === 'Promise') return true;
  return typeof value === 'object' && typeof value?.then === 'function' && typeof value.catch === 'function';
}

/** @type {(action: Function) => Outcome} */
function attempt(action) {
  validateFunction(action, 'fn');
  try {
    action();
    return null;
  } catch (error) {
    return { error };
  }
}

/** @type {(action: any) => Promise<Outcome>} */
async function settle(action) {
  const promise = typeof action === 'function' ? action() : action;
  if (!isPromiseLike(promise)) {
    throw typeof action === 'function'
      ? createCodedError('ERR_INVALID_RETURN_VALUE', 'instance of Promise', 'promiseFn', promise)
      : createCodedError('ERR_INVALID_ARG_TYPE', 'promiseFn', ['Function', 'Promise'], action);
  }
  try {
    await promise;
    return null;
  } catch (error) {
    return { error };
  }
}

/** The properties that were compared, for the diff to show. */
class Comparison {}

function diffOf(actual, expected, message) {
  const { AssertionError } = require('node/assert/error');
  return new AssertionError({ actual, expected, message, operator: 'deepStrictEqual' }).message;
}

// Each of the next three returns what is wrong with the thrown value, or undefined.

function compareProperties(actual, expected) {
  const keys = Object.keys(expected);
  if (isError(expected)) keys.push('name', 'message');
  if (keys.length === 0)
    throw createCodedError('ERR_INVALID_ARG_VALUE', 'error', expected, 'may not be an empty object');
  const fitsPattern = (key) =>
    typeof actual[key] === 'string' && isPattern(expected[key]) && matches(expected[key], actual[key]);
  if (keys.every((key) => fitsPattern(key) || (key in actual && isStrictlyEqual(actual[key], expected[key])))) return;

  const got = new Comparison();
  const wanted = new Comparison();
  for (const key of keys) {
    if (key in actual) got[key] = actual[key];
    wanted[key] = fitsPattern(key) ? actual[key] : expected[key];
  }
  return diffOf(got, wanted);
}

function compareClass(actual, Class) {
  const opening = `The error is expected to be an instance of "${Class.name}". Received`;
  if (!isError(actual)) return `${opening} "${inspect(actual, { depth: -1 })}"`;
  const name = actual.constructor?.name || actual.name;
  const received = name === Class.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
  return `${opening} ${received}${actual.message ? `\n\nError message:\n\n${actual.message}` : ''}`;
}

function compare(actual, expected) {
  if (isPattern(expected)) {
    return matches(expected, String(actual)) ? undefined : failures().describeMismatch(String(actual), expected);
  }
  if (typeof expected === 'object') return compareProperties(actual, expected);
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (isErrorClass(expected)) return compareClass(actual, expected);
  const verdict = Reflect.apply(expected, {}, [actual]);
  if (verdict === true) return undefined;
  const subject = expected.name ? `The "${expected.name}" validation function` : 'The validation function';
  const caught = isError(actual) ? `\n\nCaught error:\n\n${actual}` : '';
  return `${subject} is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

/** A lone string is the message. One that equals the error was surely meant as the expectation. */
function refuseAmbiguity(thrown, message) {
  const isObject = typeof thrown === 'object' && thrown !== null;
  if ((isObject ? thrown.message : thrown) !== message) return;
  const detail = `The error ${isObject ? 'message ' : ''}"${message}" is identical to the message.`;
  throw createCodedError('ERR_AMBIGUOUS_ARGUMENT', 'error/message', detail);
}

/** @type {(caller: Function, outcome: Outcome, args: any[]) => void} */
function expectFailure(caller, outcome, args) {
  let { 0: expected, 1: message } = args;
  if (typeof expected === 'string' && args.length === 1) {
    if (outcome) refuseAmbiguity(outcome.error, expected);
    message = expected;
    expected = undefined;
  } else if (expected !== undefined && typeof expected !== 'object' && typeof expected !== 'function') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'error', ['Object', 'Error', 'Function', 'RegExp'], expected);
  }

  const facts = { actual: outcome?.error, expected, operator: caller.name };
  if (!outcome) {
    const detail = `${expected?.name ? ` (${expected.name})` : ''}${message ? `: ${message}` : '.'}`;
    failures().raise(caller, { ...facts, message: `Missing expected ${nounFor(caller)}${detail}` });
  }
  if (!expected) return;
  const { actual } = facts;
  if (typeof expected === 'object' && !isPattern(expected) && (typeof actual !== 'object' || actual === null)) {
    const text = diffOf(actual, expected, message);
    failures().raise(caller, { ...facts, message: message ? text : undefined }, text);
  }
  const problem = compare(actual, expected);
  if (problem !== undefined) failures().raise(caller, { ...facts, message: message || undefined }, problem);
}

function isOfKind(actual, expected) {
  if (isPattern(expected)) return matches(expected, String(actual));
  if (typeof expected !== 'function')
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'expected', ['Function', 'RegExp'], expected);
  if (expected.prototype !== undefined && actual instanceof expected) return true;
  return !isErrorClass(expected) && Reflect.apply(expected, {}, [actual]) === true;
}

/** @type {(caller: Function, outcome: Outcome, args: any[]) => void} */
function expectSuccess(caller, outcome, args) {
  if (!outcome) return;
  const { 0: expected, 1: note } = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  const actual = outcome.error;
  if (expected && !isOfKind(actual, expected)) throw actual;
  const message = `Got unwanted ${nounFor(caller)}${note ? `: ${note}` : '.'}\nActual message: "${actual?.message}"`;
  failures().raise(caller, { actual, expected, operator: caller.name, message });
}

module.exports = { attempt, settle, expectFailure, expectSuccess };
