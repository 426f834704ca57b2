// Errors that any module may throw.

const { inspect, list, describeValue, describeExpected } = require('internal/errors/wording');

const role = (name) => (name.includes('.') ? 'property' : 'argument');

function invalidValue(name, value, reason = 'is invalid') {
  const shown = inspect(value);
  return `The ${role(name)} '${name}' ${reason}. Received ${shown.length > 128 ? `${shown.slice(0, 128)}...` : shown}`;
}

function showNumber(value) {
  const isLarge = (typeof value === 'bigint' || Number.isInteger(value)) && (value > 2 ** 32 || value < -(2 ** 32));
  return isLarge ? inspect(value).replace(/\B(?=(?:\d{3})+n?$)/g, '_') : inspect(value);
}

module.exports = {
  ERR_ARG_NOT_ITERABLE: [TypeError, (what) => `${what} must be iterable`],
  ERR_AMBIGUOUS_ARGUMENT: [TypeError, (name, detail) => `The "${name}" argument is ambiguous. ${detail}`],
  ERR_CONSTRUCT_CALL_REQUIRED: [TypeError, (name) => `Class constructor ${name} cannot be invoked without \`new\``],
  ERR_FEATURE_LEFT_OUT: [
    Error,
    (what, feature) => `${what} needs the Cargo feature "${feature}", which this build of mote leaves out`,
  ],
  ERR_ILLEGAL_CONSTRUCTOR: [TypeError, 'Illegal constructor'],
  ERR_INCOMPATIBLE_OPTION_PAIR: [
    TypeError,
    (one, other) => `Option "${one}" cannot be used in combination with option "${other}"`,
  ],
  ERR_INVALID_ARG_TYPE: [
    TypeError,
    (name, expected, value) => {
      const subject = name.endsWith(' argument') ? name : `"${name}" ${role(name)}`;
      return `The ${subject} must be ${describeExpected(expected)}. Received ${describeValue(value)}`;
    },
  ],
  ERR_CONSTRUCT_CALL_INVALID: [TypeError, 'Constructor cannot be called'],
  ERR_INVALID_ARG_VALUE: [TypeError, invalidValue],
  ERR_INVALID_RETURN_VALUE: [
    TypeError,
    (expected, name, value) =>
      `Expected ${expected} to be returned from the "${name}" function but got ${describeValue(value)}.`,
  ],
  ERR_INVALID_STATE: [Error, (detail) => `Invalid state: ${detail}`],
  ERR_INVALID_THIS: [TypeError, (type) => `Value of "this" must be of type ${type}`],
  ERR_METHOD_NOT_IMPLEMENTED: [Error, (name) => `The ${name} method is not implemented`],
  ERR_MISSING_ARGS: [
    TypeError,
    (...names) => {
      const quoted = names.map((name) => `"${[name].flat().join('" or "')}"`);
      return `The ${list(quoted, 'and')} argument${names.length > 1 ? 's' : ''} must be specified`;
    },
  ],
  ERR_MISSING_OPTION: [TypeError, (name) => `${name} is required`],
  ERR_NOT_SUPPORTED: [Error, (what) => `${what} is not supported yet in mote`],
  ERR_OPERATION_FAILED: [Error, (detail) => `Operation failed: ${detail}`],
  ERR_OUT_OF_RANGE: [
    RangeError,
    (name, range, value) =>
      `The value of "${name}" is out of range. It must be ${range}. Received ${showNumber(value)}`,
  ],
  ERR_UNKNOWN_ENCODING: [TypeError, (name) => `Unknown encoding: ${typeof name === 'string' ? name : inspect(name)}`],
  ERR_UNKNOWN_SIGNAL: [TypeError, (name) => `Unknown signal: ${name}`],
};
