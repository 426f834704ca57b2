const { DOMException } = require('web/dom_exception');
const { defineInterface, isObjectOrFunction, throwInvalidThis } = require('web/idl');

/** Returns `options[name]` as a non-negative finite number, or null if it is undefined. */
function readAmount(options, name) {
  const value = options?.[name];
  if (value === undefined) return null;
  const amount = +value;
  if (!Number.isFinite(amount))
    throw new TypeError(`Cannot convert options.${name} to a double: the value is ${amount}`);
  if (amount < 0) throw new RangeError(`options.${name} must not be negative`);
  return amount;
}

class QuotaExceededError extends DOMException {
  #quota;
  #requested;

  /**
   * @param {string} [message]
   * @param {{ quota?: number, requested?: number }} [options]
   */
  constructor(message = '', options = undefined) {
    super(message, 'QuotaExceededError');
    if (options != null && !isObjectOrFunction(options))
      require('internal/validators').validateObject(options, 'options');
    this.#quota = readAmount(options, 'quota');
    this.#requested = readAmount(options, 'requested');
    if (this.#requested !== null && this.#requested < this.#quota) {
      throw new RangeError('options.requested must not be less than options.quota');
    }
  }

  get quota() {
    return #quota in Object(this) ? this.#quota : throwInvalidThis('QuotaExceededError');
  }

  get requested() {
    return #quota in Object(this) ? this.#requested : throwInvalidThis('QuotaExceededError');
  }
}
defineInterface(QuotaExceededError);

module.exports = { QuotaExceededError };
