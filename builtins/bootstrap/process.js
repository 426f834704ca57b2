// The `process` object. Only what every program needs is made here; the rest is in internal/process.

const EventEmitter = require('node/events/emitter');
const { defineLazyProperty, defineLazyProperties } = require('internal/lazy');
const { nextTick } = require('bootstrap/tasks');
const binding = internalBinding('process');
const { defineProperty, setPrototypeOf } = primordials;

const identity = binding.identity();
const Process = { process() {} }.process;
defineProperty(Process, 'prototype', { value: { __proto__: EventEmitter.prototype } });
defineProperty(Process.prototype, 'constructor', { value: Process, writable: true, configurable: true });
setPrototypeOf(process, Process.prototype);
defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true });
EventEmitter.call(process);

process.version = `v${identity.nodeVersion}`;
process.arch = identity.arch;
process.platform = 'linux';
process.pid = identity.pid;
process.execPath = identity.execPath;
process.argv0 = identity.argv0;
process.argv = [identity.execPath, ...identity.arguments];
process.execArgv = identity.execArgv;
process.moduleLoadList = require('bootstrap/loader').loadList;
process.domain = null;
process._exiting = false;
process.nextTick = nextTick;
process.cwd = binding.cwd;
process.uptime = binding.uptime;
process.reallyExit = (code) => binding.exit(code | 0);

let exitCode;
defineProperty(process, 'exitCode', {
  enumerable: true,
  get: () => exitCode,
  set(code) {
    if (code === undefined || code === null) {
      exitCode = undefined;
      return;
    }
    const number = typeof code === 'string' && code !== '' && !Number.isNaN(+code) ? +code : code;
    if (typeof number !== 'number' || (number | 0) !== number)
      require('internal/validators').validateInteger(number, 'code');
    exitCode = number | 0;
  },
});

process.exit = function exit(code) {
  if (code !== undefined) process.exitCode = code;
  if (!process._exiting) {
    process._exiting = true;
    process.emit('exit', exitCode ?? 0);
  }
  process.reallyExit(exitCode ?? 0);
};

let title = identity.argv0;
defineProperty(process, 'title', {
  enumerable: true,
  configurable: true,
  get: () => title,
  set(text) {
    title = binding.setTitle(`${text}`);
  },
});
defineProperty(process, 'ppid', { enumerable: true, configurable: true, get: binding.parentPid });

process.on('newListener', (name) => {
  if (typeof name === 'string' && primordials.startsWith(name, 'SIG')) require('internal/process/signals').watch(name);
});
process.on('warning', (warning) => require('internal/process/warnings').print(warning));

require('internal/stdio').defineStreams(process);
defineLazyProperty(process, 'env', () => require('internal/process/env').env);
defineLazyProperties(process, 'internal/process/env', ['loadEnvFile']);
defineLazyProperties(process, 'internal/process/about', ['versions', 'release', 'features', 'config', 'debugPort']);
defineLazyProperties(process, 'internal/process/flags', ['allowedNodeEnvironmentFlags']);
defineLazyProperties(process, 'internal/process/warnings', ['emitWarning']);
defineLazyProperties(process, 'internal/process/signals', ['kill', '_kill']);
defineLazyProperties(process, 'internal/source_maps', ['setSourceMapsEnabled']);
primordials.defineProperty(process, 'sourceMapsEnabled', {
  get: () => require('bootstrap/loader').ifLoaded('internal/source_maps')?.getSourceMapsSupport().enabled ?? false,
  enumerable: true,
  configurable: true,
});
defineLazyProperties(process, 'internal/process/resources', [
  'getActiveResourcesInfo',
  '_getActiveHandles',
  '_getActiveRequests',
]);
defineLazyProperties(process, 'internal/process/report', ['report']);
defineLazyProperties(process, 'internal/process/time', ['hrtime']);
defineLazyProperties(process, 'internal/process/usage', [
  'cpuUsage',
  'threadCpuUsage',
  'resourceUsage',
  'memoryUsage',
  'constrainedMemory',
  'availableMemory',
]);
defineLazyProperties(process, 'internal/process/credentials', [
  'getuid',
  'geteuid',
  'getgid',
  'getegid',
  'getgroups',
  'setuid',
  'seteuid',
  'setgid',
  'setegid',
  'setgroups',
  'initgroups',
]);
defineLazyProperties(process, 'internal/process/uncaught', [
  '_fatalException',
  'addUncaughtExceptionCaptureCallback',
  'setUncaughtExceptionCaptureCallback',
  'hasUncaughtExceptionCaptureCallback',
]);
defineLazyProperties(process, 'internal/process/legacy_bindings', ['binding']);
defineLazyProperties(process, 'internal/addon', ['dlopen']);
defineLazyProperties(process, 'internal/process/methods', [
  'abort',
  'chdir',
  'umask',
  'execve',
  'finalization',
  'getBuiltinModule',
  'openStdin',
  'ref',
  'unref',
  '_rawDebug',
  '_tickCallback',
]);

module.exports = process;
