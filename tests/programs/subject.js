// Runs one program in a fresh context. It is a subject for the child process of tests/sequences.

const fs = require('node:fs');
const { isNativeError, isProxy } = require('node:util').types;
const vm = require('node:vm');

const TIMEOUT_MS = 10_000;
const MAX_TEXT_LENGTH = 200;
const MAX_KEY_COUNT = 12;
/** Describes the error for too deep a stack or too long a string or BigInt, whose limits are not specified. */
const LIMIT_ERROR = 'LimitError';

const prelude = new vm.Script(fs.readFileSync(require.resolve('./prelude.js'), 'utf8'));

// Programs leave promises rejected, which would end a trace.
process.removeAllListeners('unhandledRejection').on('unhandledRejection', () => {});

const getOwnValue = (object, key) => Reflect.getOwnPropertyDescriptor(object ?? {}, key)?.value;

/** Describes `value` without running any of the program's code. Error messages are left out: they are not specified. */
function describeValue(value, depth = 0) {
  if (typeof value === 'string') {
    const text = JSON.stringify(value.slice(-MAX_TEXT_LENGTH));
    return value.length > MAX_TEXT_LENGTH ? `(${value.length})${text}` : text;
  }
  if (typeof value === 'bigint') return `${BigInt.asIntN(256, value)}n`;
  if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
  if (isProxy(value)) return 'proxy';
  if (depth > 2) return typeof value;
  const describeOwn = (key) => describeValue(getOwnValue(value, key), depth + 1);
  if (typeof value === 'function') return `function(${describeOwn('name')}, ${describeOwn('length')})`;
  if (isNativeError(value)) {
    if (/call stack|string length|too (big|large)/.test(describeValue(getOwnValue(value, 'message'))))
      return LIMIT_ERROR;
    const prototype = Object.getPrototypeOf(value);
    const name = isProxy(prototype) ? 'Error' : getOwnValue(prototype, 'name');
    if (name === 'SuppressedError') return `${name}(${describeOwn('error')}, ${describeOwn('suppressed')})`;
    return typeof name === 'string' ? name : 'Error';
  }
  const properties = Object.keys(value)
    .slice(0, MAX_KEY_COUNT)
    .map((key) => `${key}: ${'value' in Reflect.getOwnPropertyDescriptor(value, key) ? describeOwn(key) : 'accessor'}`);
  return `${Array.isArray(value) ? `Array(${value.length})` : ''}{${properties.join(', ')}}`;
}

function setUp({ source }, { record, reportFault }) {
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY, { microtaskMode: 'afterEvaluate' });
  function recordValues(label, values) {
    const line = values.map((value) => describeValue(value)).join(' ');
    if (line.includes(LIMIT_ERROR)) reportFault('exceeded a limit');
    record(label, line);
    return values[0];
  }
  prelude.runInContext(context)((label, ...values) => recordValues(label, values));
  let label = 'invalid';
  try {
    const script = new vm.Script(source);
    label = 'uncaught';
    recordValues('completed', [script.runInContext(context, { timeout: TIMEOUT_MS })]);
  } catch (error) {
    if (isNativeError(error) && getOwnValue(error, 'code') === 'ERR_SCRIPT_EXECUTION_TIMEOUT') reportFault('timeout');
    else recordValues(label, [error]);
  }
  return { targets: {} };
}

module.exports = { setUp };
