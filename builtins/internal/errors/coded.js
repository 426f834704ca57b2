// Builds `ERR_*` errors from the table in codes/.
//
// An entry is `CODE: [Class, message]`. The message is a string, or a function of `createCodedError`'s further arguments
// whose `this` is the new error, so that it can add properties.

const { defineProperty, captureStackTrace, apply } = primordials;
const FOLDER = 'internal/errors/codes/';

const table = { __proto__: null, ...require('internal/errors/codes/general') };

let isTableComplete = false;

function lookUp(code) {
  if (!isTableComplete && !(code in table) && code.startsWith('ERR_')) {
    for (const id of internalBinding('builtins').ids()) {
      if (id.startsWith(FOLDER)) Object.assign(table, require(id));
    }
    isTableComplete = true;
  }
  return table[code] ?? [Error, `mote has no message for ${code}`];
}

function hide(target, name, value) {
  defineProperty(target, name, { __proto__: null, value, writable: true, configurable: true });
}

function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/**
 * Gives an error its code, which also shows in its stack and its string form.
 * @param {any} error
 * @param {string} code
 * @param {Function} [caller] the stack starts below this function
 */
function brand(error, code, caller = brand) {
  const ownName = primordials.getOwnPropertyDescriptor(error, 'name');
  hide(error, 'name', `${error.name} [${code}]`);
  captureStackTrace(error, caller);
  error.stack; // the header is fixed on the first read
  if (ownName) defineProperty(error, 'name', ownName);
  else delete error.name;
  hide(error, 'toString', toString);
  error.code = code;
  return error;
}

/**
 * @param {string} code
 * @param {unknown[]} args
 * @param {Function} caller
 * @param {ErrorConstructor} [Class]
 */
function create(code, args, caller, Class) {
  const { 0: UsualClass, 1: message } = lookUp(code);
  const error = new (Class ?? UsualClass)();
  error.code = code;
  hide(error, 'message', typeof message === 'string' ? message : apply(message, error, args));
  return brand(error, code, caller);
}

/**
 * @param {string} code
 * @param {string | undefined} message
 * @param {Function} caller
 * @param {ErrorConstructor} [Class]
 */
function createNative(code, message, caller, Class) {
  const { 0: UsualClass, 1: listed } = lookUp(code);
  const error = new (Class ?? UsualClass)(message ?? (typeof listed === 'string' ? listed : listed()));
  captureStackTrace(error, caller);
  error.code = code;
  return error;
}

module.exports = { create, createNative, brand };
