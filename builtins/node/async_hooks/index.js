// node:async_hooks

const { defineLazyProperties, defineLazyProperty } = require('internal/lazy');
const { tasks, getRunningTask } = require('node/async_hooks/tasks');

exports.AsyncLocalStorage = require('node/async_hooks/storage');
exports.executionAsyncId = () => getRunningTask().id;
exports.triggerAsyncId = () => getRunningTask().trigger;
defineLazyProperty(exports, 'executionAsyncResource', () => {
  tasks.keepsResources = true;
  return () => (getRunningTask().resource ??= {});
});
defineLazyProperties(exports, 'node/async_hooks/resource', ['AsyncResource']);
defineLazyProperties(exports, 'node/async_hooks/hooks', ['createHook']);
defineLazyProperties(exports, 'node/async_hooks/types', ['asyncWrapProviders']);
