// The argument errors of Buffer's methods.

const { kMaxLength } = require('node/buffer');
const { createCodedError, createNativeError } = require('internal/errors');
const { validateInteger } = require('internal/validators');

const notBytes = (name, value) => createCodedError('ERR_INVALID_ARG_TYPE', name, ['Buffer', 'Uint8Array'], value);
const notString = () => createNativeError('ERR_INVALID_ARG_TYPE', 'argument must be a string');
const badIndex = () => createNativeError('ERR_OUT_OF_RANGE', 'Index out of range');
const outOfBounds = (name) => createCodedError('ERR_BUFFER_OUT_OF_BOUNDS', name);
const checkIndex = (value, name, max = kMaxLength) => validateInteger(value, name, 0, max);

module.exports = { notBytes, notString, badIndex, outOfBounds, checkIndex };
