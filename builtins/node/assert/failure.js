// Throws the error of each kind of failed assertion. `caller` is the assertion, where the stack is to start.

const { createCodedError } = require('internal/errors');
const { inspect, format } = require('internal/inspect');
const { isNativeError } = require('node/util/types');
const { AssertionError } = require('node/assert/error');

/** @type {(value: unknown) => boolean} */
const isError = (value) => value instanceof Error || isNativeError(value);

/**
 * @param {Function} caller
 * @param {Record<string, any>} facts the options of AssertionError; an error as the message is thrown as it is
 * @param {string} [ownMessage] stands in for a missing message
 * @returns {never}
 */
function raise(caller, facts, ownMessage) {
  if (isError(facts.message)) throw facts.message;
  const error = new AssertionError({ ...facts, message: facts.message ?? ownMessage, stackStartFn: caller });
  error.generatedMessage = facts.generatedMessage ?? !facts.message;
  throw error;
}

/**
 * @param {unknown[]} messageArguments a format string and its values, an error, or an `(actual, expected)` function
 * @param {{ actual?: unknown, expected?: unknown }} facts
 * @returns {unknown} a string, an error, or undefined for the default message
 */
function resolveMessage(messageArguments, { actual, expected }) {
  if (messageArguments.length === 0) return undefined;
  const { 0: message } = messageArguments;
  if (typeof message === 'string') return format(...messageArguments);
  const isFunction = typeof message === 'function';
  if (!isFunction && !isError(message))
    throw createCodedError('ERR_INVALID_ARG_TYPE', 'message', ['string', 'function'], message);
  if (messageArguments.length > 1) {
    const form = isFunction
      ? `with function "${message.name || 'anonymous'}"`
      : `was passed as error object "${message}"`;
    const detail = `The error message ${form} has trailing arguments that would be ignored.`;
    throw createCodedError('ERR_AMBIGUOUS_ARGUMENT', 'message', detail);
  }
  if (!isFunction) return message;
  try {
    const text = message(actual, expected);
    return typeof text === 'string' ? text : undefined;
  } catch {
    // The error of a message function must not hide the failed assertion.
    return undefined;
  }
}

/** @type {(caller: Function, facts: Record<string, unknown>, messageArguments: unknown[]) => never} */
function raiseComparison(caller, facts, messageArguments) {
  raise(caller, { ...facts, message: resolveMessage(messageArguments, facts) });
}

/** @type {(caller: Function, args: any[]) => never} */
function falsy(caller, args) {
  const facts = { actual: args[0], expected: true, operator: '==' };
  if (args.length === 0) raise(caller, facts, 'No value argument passed to `assert.ok()`');
  if (args[1] !== undefined && args[1] !== null)
    raiseComparison(caller, { ...facts, generatedMessage: false }, args.slice(1));
  const source = require('node/assert/source').callText(caller);
  raise(caller, facts, source ? `The expression evaluated to a falsy value:\n\n  ${source}\n` : undefined);
}

/** @type {(text: unknown, pattern: RegExp, verdict?: string) => string} */
function describeMismatch(text, pattern, verdict = 'did not match') {
  return `The input ${verdict} the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`;
}

/** @type {(caller: Function, actual: unknown, expected: RegExp, messageArguments: unknown[]) => never} */
function mismatch(caller, actual, expected, messageArguments) {
  const operator = caller.name;
  const facts = { actual, expected, operator, generatedMessage: messageArguments.length === 0 };
  if (messageArguments[0]) raiseComparison(caller, facts, messageArguments);
  const description =
    typeof actual === 'string'
      ? describeMismatch(actual, expected, operator === 'match' ? undefined : 'was expected to not match')
      : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
  raise(caller, facts, description);
}

/** @type {(caller: Function, value: any) => never} The stack goes on with that of the unwanted error. */
function unwanted(caller, value) {
  const hasMessage = typeof value === 'object' && typeof value.message === 'string';
  const summary = hasMessage ? value.message || (value.constructor?.name ?? '') : inspect(value);
  const message = `ifError got unwanted exception: ${summary}`;
  const error = new AssertionError({
    actual: value,
    expected: null,
    operator: 'ifError',
    message,
    stackStartFn: caller,
  });
  const framesAt = typeof value.stack === 'string' ? value.stack.indexOf('\n    at') : -1;
  if (framesAt !== -1) {
    const earlier = value.stack.slice(framesAt + 1).split('\n');
    const lines = error.stack.split('\n');
    const shared = earlier.map((frame) => lines.indexOf(frame)).find((at) => at !== -1);
    error.stack = [...lines.slice(0, shared), ...earlier].join('\n');
  }
  throw error;
}

module.exports = { isError, raise, raiseComparison, falsy, describeMismatch, mismatch, unwanted };
