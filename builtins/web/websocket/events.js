// CloseEvent and ErrorEvent.

const { Event } = require('web/events');
const { defineInterface } = require('web/idl');

class CloseEvent extends Event {
  #wasClean;
  #code;
  #reason;

  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init = undefined) {
    if (arguments.length === 0) throw new TypeError('CloseEvent constructor: 1 argument required, but 0 found.');
    super(type, init);
    this.#wasClean = !!init?.wasClean;
    this.#code = init?.code & 0xffff;
    this.#reason = `${init?.reason ?? ''}`.toWellFormed();
  }

  get wasClean() {
    return this.#wasClean;
  }

  get code() {
    return this.#code;
  }

  get reason() {
    return this.#reason;
  }
}
defineInterface(CloseEvent);

class ErrorEvent extends Event {
  #fields;

  /**
   * @param {string} type
   * @param {{ message?: string, filename?: string, lineno?: number, colno?: number, error?: unknown }} [init]
   */
  constructor(type, init) {
    if (arguments.length === 0) throw new TypeError('ErrorEvent constructor: 1 argument required, but 0 found.');
    super(type, init);
    const { message = '', filename = '', lineno, colno, error } = init ?? {};
    this.#fields = {
      message: `${message}`,
      filename: `${filename}`.toWellFormed(),
      lineno: lineno | 0,
      colno: colno | 0,
      error,
    };
  }

  get message() {
    return this.#fields.message;
  }

  get filename() {
    return this.#fields.filename;
  }

  get lineno() {
    return this.#fields.lineno;
  }

  get colno() {
    return this.#fields.colno;
  }

  get error() {
    return this.#fields.error;
  }
}
defineInterface(ErrorEvent);

module.exports = { CloseEvent, ErrorEvent };
