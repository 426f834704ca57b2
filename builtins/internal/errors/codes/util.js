// Errors of util, console, node:test, readline and the REPL.

const { inspect } = require('internal/errors/wording');

module.exports = {
  ERR_CONSOLE_WRITABLE_STREAM: [TypeError, (name) => `Console expects a writable stream instance for ${name}`],
  ERR_FALSY_VALUE_REJECTION: [
    Error,
    /** @this {any} */
    function (reason) {
      this.reason = reason;
      return 'Promise was rejected with falsy value';
    },
  ],
  ERR_INVALID_CURSOR_POS: [TypeError, 'Cannot set cursor row without setting its column'],
  ERR_INVALID_MIME_SYNTAX: [
    TypeError,
    (part, text, at) => `The MIME syntax for a ${part} in "${text}" is invalid${at === -1 ? '' : ` at ${at}`}`,
  ],
  ERR_INVALID_REPL_EVAL_CONFIG: [TypeError, 'Cannot specify both "breakEvalOnSigint" and "eval" for REPL'],
  ERR_INVALID_REPL_INPUT: [TypeError, (message) => message],
  ERR_PARSE_ARGS_INVALID_OPTION_VALUE: [TypeError, (message) => message],
  ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL: [
    TypeError,
    (arg) => `Unexpected argument '${arg}'. This command does not take positional arguments`,
  ],
  ERR_PARSE_ARGS_UNKNOWN_OPTION: [
    TypeError,
    (option, allowPositionals) => {
      const advice =
        ". To specify a positional argument starting with a '-', place it at the end of the command after '--', " +
        `as in '-- ${JSON.stringify(option)}`;
      return `Unknown option '${option}'${allowPositionals ? advice : ''}`;
    },
  ],
  ERR_SCRIPT_EXECUTION_INTERRUPTED: [Error, 'Script execution was interrupted by `SIGINT`'],
  ERR_TEST_FAILURE: [
    Error,
    /** @this {any} */
    function (cause, failureType) {
      this.failureType = failureType;
      this.cause = cause;
      const message = cause?.message ?? cause;
      return typeof message === 'string' ? message : inspect(message);
    },
  ],
  ERR_THROTTLED: [Error, 'The call was dropped by the throttled function'],
  ERR_USE_AFTER_CLOSE: [Error, (name) => `${name} was closed`],
};
