// `node:events`: the emitter, and statics that load when used.

const EventEmitter = require('node/events/emitter');
const { defineLazyProperties, defineLazyProperty } = require('internal/lazy');

let defaultLimit = EventEmitter.defaultMaxListeners;

defineLazyProperties(EventEmitter, 'node/events/helpers', [
  'addAbortListener',
  'once',
  'on',
  'getEventListeners',
  'getMaxListeners',
  'setMaxListeners',
  'listenerCount',
]);
defineLazyProperty(EventEmitter, 'EventEmitterAsyncResource', () => require('node/events/async_resource'));

EventEmitter.EventEmitter = EventEmitter;
EventEmitter.usingDomains ??= false;
EventEmitter.captureRejectionSymbol = Symbol.for('nodejs.rejection');

Object.defineProperties(EventEmitter, {
  kMaxEventTargetListeners: { value: Symbol('events.maxEventTargetListeners') },
  kMaxEventTargetListenersWarned: { value: Symbol('events.maxEventTargetListenersWarned') },
  defaultMaxListeners: {
    enumerable: true,
    configurable: false,
    get: () => defaultLimit,
    set(value) {
      require('internal/validators').validateNumber(value, 'defaultMaxListeners', 0);
      defaultLimit = value;
    },
  },
});

module.exports = EventEmitter;
