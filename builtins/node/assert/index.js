// The assert module. Passing costs little: messages, diffs and the error class load on the first failure.

const { createCodedError } = require('internal/errors');
const { validateOneOf } = require('internal/validators');
const { defineLazyProperties } = require('internal/lazy');

/** Holds the options of an `Assert` instance. The module's own functions find none on their `this`. */
const SETTINGS = Symbol('settings');

const failures = () => require('node/assert/failure');
const deep = () => require('internal/deep_equal');
const exceptions = () => require('node/assert/exceptions');

const areLooselyEqual = (a, b) => a == b || Object.is(a, b);

/** Makes a function that asserts its first argument. */
function truthAssertion() {
  return function ok(...args) {
    if (!args[0]) failures().falsy(ok, args);
  };
}

const methods = {
  ok: truthAssertion(),

  /** @param {string | Error} [message] */
  fail(message) {
    const facts = { message, operator: 'fail', diff: this?.[SETTINGS]?.diff };
    failures().raise(methods.fail, facts, 'Failed');
  },
};

/**
 * Adds an assertion about two values, and, if it has a name, its opposite.
 * @param {(actual: any, expected: any, settings: any) => boolean} holds
 * @param {string[]} names
 * @param {string[]} [operators]
 */
function addComparison(holds, names, operators = names) {
  names.forEach((name, i) => {
    const wanted = i === 0;
    methods[name] = {
      [name](actual, expected) {
        if (arguments.length < 2) throw createCodedError('ERR_MISSING_ARGS', 'actual', 'expected');
        const settings = /** @type {any} */ (this)?.[SETTINGS];
        if (holds(actual, expected, settings) === wanted) return;
        const facts = { actual, expected, operator: operators[i], diff: settings?.diff };
        failures().raiseComparison(methods[name], facts, Array.prototype.slice.call(arguments, 2));
      },
    }[name];
  });
}

addComparison(areLooselyEqual, ['equal', 'notEqual'], ['==', '!=']);
addComparison((a, b) => deep().isLooselyEqual(a, b), ['deepEqual', 'notDeepEqual']);
addComparison(
  (a, b, settings) => deep().isStrictlyEqual(a, b, settings?.skipPrototype),
  ['deepStrictEqual', 'notDeepStrictEqual'],
);
addComparison(Object.is, ['strictEqual', 'notStrictEqual']);
addComparison((a, b) => deep().isPartlyEqual(a, b), ['partialDeepStrictEqual']);

function assertMatch(caller, wanted, text, pattern, messageArguments) {
  if (internalBinding('types').classOf(pattern) !== 'RegExp') {
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'regexp', 'RegExp', pattern);
  }
  if (typeof text === 'string' && (RegExp.prototype.exec.call(pattern, text) !== null) === wanted) return;
  failures().mismatch(caller, text, pattern, messageArguments);
}

Object.assign(methods, {
  match(text, pattern, ...messageArguments) {
    assertMatch(methods.match, true, text, pattern, messageArguments);
  },

  doesNotMatch(text, pattern, ...messageArguments) {
    assertMatch(methods.doesNotMatch, false, text, pattern, messageArguments);
  },

  throws(action, ...rest) {
    exceptions().expectFailure(methods.throws, exceptions().attempt(action), rest);
  },

  async rejects(action, ...rest) {
    exceptions().expectFailure(methods.rejects, await exceptions().settle(action), rest);
  },

  doesNotThrow(action, ...rest) {
    exceptions().expectSuccess(methods.doesNotThrow, exceptions().attempt(action), rest);
  },

  async doesNotReject(action, ...rest) {
    exceptions().expectSuccess(methods.doesNotReject, await exceptions().settle(action), rest);
  },

  ifError(value) {
    if (value !== null && value !== undefined) failures().unwanted(methods.ifError, value);
  },
});

const STRICT_METHODS = {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
};

/**
 * The assertions, with options of their own.
 * @this {any}
 * @param {{ diff?: string, strict?: boolean, skipPrototype?: boolean }} [options]
 */
function Assert(options) {
  if (!new.target) throw createCodedError('ERR_CONSTRUCT_CALL_REQUIRED', 'Assert');
  const { diff, strict = true, skipPrototype = false } = options ?? {};
  if (diff !== undefined) validateOneOf(diff, 'options.diff', ['simple', 'full']);
  this.AssertionError = require('node/assert/error').AssertionError;
  Object.defineProperty(this, SETTINGS, { value: { diff, skipPrototype } });
  if (strict) Object.assign(this, STRICT_METHODS);
}
Object.assign(Assert.prototype, methods);

const assert = truthAssertion();
const strict = Object.defineProperty(truthAssertion(), 'name', { value: 'strict' });
for (const target of [assert, strict]) {
  defineLazyProperties(target, 'node/assert/error', ['AssertionError']);
  Object.assign(target, methods, { ok: assert, strict, Assert }, target === strict ? STRICT_METHODS : {});
}

module.exports = /** @type {typeof assert & Record<string, any>} */ (assert);
