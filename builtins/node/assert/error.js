// assert.AssertionError.

const { validateObject } = require('internal/validators');
const { inspect } = require('internal/inspect');

/** Cuts a string that the message already shows. */
function abridge(text) {
  const lines = text.split('\n', 11);
  if (lines.length > 10) return `${lines.slice(0, 10).join('\n')}\n...`;
  return text.length > 512 ? `${text.slice(512)}...` : text;
}

class AssertionError extends Error {
  /** @param {Record<string, any>} options */
  constructor(options) {
    validateObject(options, 'options');
    const { actual, expected, operator, message, details, diff = 'simple' } = options;
    super(require('node/assert/message').compose({ actual, expected, operator, message, diff }));

    this.generatedMessage = !message;
    const name = { __proto__: null, value: 'AssertionError [ERR_ASSERTION]', writable: true, configurable: true };
    Object.defineProperty(this, 'name', name);
    this.code = 'ERR_ASSERTION';
    if (details) {
      Object.assign(this, { actual: undefined, expected: undefined, operator: undefined });
      details.forEach((detail, i) => {
        for (const key of ['message', 'actual', 'expected', 'operator']) this[`${key} ${i}`] = detail[key];
        this[`stack trace ${i}`] = detail.stack;
      });
    } else {
      Object.assign(this, { actual, expected, operator });
    }
    Error.captureStackTrace(this, options.stackStartFn ?? options.stackStartFunction ?? new.target);
    this.stack; // the header, with the code in it, is fixed on the first read
    this.name = 'AssertionError';
    this.diff = diff;
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** @this {any} Shows `actual` and `expected` briefly, since the message has them in full. */
  [inspect.custom](_depth, options) {
    const whole = { actual: this.actual, expected: this.expected };
    for (const key in whole) if (typeof whole[key] === 'string') this[key] = abridge(whole[key]);
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      for (const key in whole) if (typeof whole[key] === 'string') this[key] = whole[key];
    }
  }
}

module.exports = { AssertionError };
