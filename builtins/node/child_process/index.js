// The synchronous calls load no streams or sockets, so each half waits until it is used.

const { defineLazyProperties } = require('internal/lazy');

const sync = () => require('node/child_process/sync');
const start = () => require('node/child_process/start');
const collect = () => require('node/child_process/collect');

/** Gives `util.promisify` a promise of both outputs, which also holds the child. */
function describePromise(method) {
  const { [method.name]: value } = {
    [method.name](...args) {
      const { promise, resolve, reject } = Promise.withResolvers();
      const child = method(...args, (error, stdout, stderr) =>
        error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }),
      );
      return Object.assign(promise, { child });
    },
  };
  Object.defineProperty(method, Symbol.for('nodejs.util.promisify.custom'), { value });
}

const childProcess = {
  exec: (command, options, callback) => collect().exec(command, options, callback),
  execFile: (file, args, options, callback) => collect().execFile(file, args, options, callback),
  execFileSync: (file, args, options) => sync().execFileSync(file, args, options),
  execSync: (command, options) => sync().execSync(command, options),
  fork: (modulePath, args, options) => start().fork(modulePath, args, options),
  spawn: (file, args, options) => start().spawn(file, args, options),
  spawnSync: (file, args, options) => sync().spawnSync(file, args, options),
};
describePromise(childProcess.exec);
describePromise(childProcess.execFile);
defineLazyProperties(childProcess, 'node/child_process/child', ['ChildProcess']);

module.exports = childProcess;
