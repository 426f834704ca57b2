// Argument validators that throw Node's errors. Each takes the value, then the name that the message gives it.

const { createCodedError } = require('internal/errors');

/** @typedef {(value: any, name: string) => void} Validator */

const wrongType = (name, expected, value) => createCodedError('ERR_INVALID_ARG_TYPE', name, expected, value);

/** @type {Validator} */
exports.validateString = (value, name) => {
  if (typeof value !== 'string') throw wrongType(name, 'string', value);
};

/** @type {Validator} */
exports.validateBoolean = (value, name) => {
  if (typeof value !== 'boolean') throw wrongType(name, 'boolean', value);
};

/** @type {Validator} */
exports.validateFunction = (value, name) => {
  if (typeof value !== 'function') throw wrongType(name, 'Function', value);
};

/** @type {Validator} Refuses null, arrays and functions. */
exports.validateObject = (value, name) => {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw wrongType(name, 'Object', value);
};

/** @type {Validator} */
exports.validateArray = (value, name) => {
  if (!Array.isArray(value)) throw wrongType(name, 'Array', value);
};

/** @type {Validator} */
exports.validateArrayBufferView = (value, name) => {
  if (!ArrayBuffer.isView(value)) throw wrongType(name, ['Buffer', 'TypedArray', 'DataView'], value);
};

/** @type {Validator} Allows undefined. */
exports.validateAbortSignal = (value, name) => {
  if (value === undefined || (typeof value === 'object' && value !== null && 'aborted' in value)) return;
  throw wrongType(name, 'AbortSignal', value);
};

/** @type {(value: any, name: string, min?: number, max?: number) => void} NaN passes only where there is no bound. */
exports.validateNumber = (value, name, min, max) => {
  if (typeof value !== 'number') throw wrongType(name, 'number', value);
  if ((min === undefined || value >= min) && (max === undefined || value <= max)) return;
  const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
  throw createCodedError('ERR_OUT_OF_RANGE', name, bounds.filter(Boolean).join(' && '), value);
};

/** @type {(value: any, name: string, min?: number, max?: number) => void} */
exports.validateInteger = (value, name, min = -9007199254740991, max = 9007199254740991) => {
  if (typeof value !== 'number') throw wrongType(name, 'number', value);
  if (value % 1 !== 0) throw createCodedError('ERR_OUT_OF_RANGE', name, 'an integer', value);
  if (value < min || value > max) throw createCodedError('ERR_OUT_OF_RANGE', name, `>= ${min} && <= ${max}`, value);
};

/** @type {(value: any, name: string, min?: number, max?: number) => void} */
exports.validateInt32 = (value, name, min = -2147483648, max = 2147483647) =>
  exports.validateInteger(value, name, min, max);

/** @type {(value: any, name: string, min?: number) => void} */
exports.validateUint32 = (value, name, min = 0) => exports.validateInteger(value, name, min, 4294967295);

/** @type {(value: any, name: string, choices: readonly unknown[]) => void} */
exports.validateOneOf = (value, name, choices) => {
  if (choices.includes(value)) return;
  const shown = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : String(choice)));
  throw createCodedError('ERR_INVALID_ARG_VALUE', name, value, `must be one of: ${shown.join(', ')}`);
};
