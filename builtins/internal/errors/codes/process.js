// Errors of the `process` object.

module.exports = {
  ERR_INSPECTOR_ALREADY_CONNECTED: [Error, 'The inspector session is already connected'],
  ERR_INSPECTOR_COMMAND: [Error, (code, message) => `Inspector error ${code}: ${message}`],
  ERR_INSPECTOR_NOT_CONNECTED: [Error, 'Session is not connected'],
  ERR_INSPECTOR_NOT_WORKER: [Error, 'Current thread is not a worker'],
  ERR_INVALID_OBJECT_DEFINE_PROPERTY: [TypeError, (rule) => `'process.env' ${rule}`],
  ERR_PROTO_ACCESS: [Error, 'The `Object.prototype.__proto__` accessor has been disabled'],
  ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET: [
    Error,
    '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active',
  ],
  ERR_UNHANDLED_REJECTION: [
    Error,
    function (reason) {
      this.name = 'UnhandledPromiseRejection';
      return (
        'This error originated either by throwing inside of an async function without a catch block, or by rejecting ' +
        `a promise which was not handled with .catch(). The promise rejected with the reason "${reason}".`
      );
    },
  ],
  ERR_UNKNOWN_CREDENTIAL: [Error, (kind, id) => `${kind} identifier does not exist: ${id}`],
};
