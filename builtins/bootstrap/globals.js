// Node's globals. Each loads its module when it is first read.

const { defineLazyProperty, defineLazyProperties } = require('internal/lazy');
const { defineProperty } = primordials;

globalThis.global = globalThis;
globalThis.queueMicrotask = require('bootstrap/tasks').queueMicrotask;
defineProperty(globalThis, 'process', { value: process, writable: true, configurable: true });
defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true });
defineLazyProperty(globalThis, 'console', () => require('node/console'), false);

/** Functions and objects, which are enumerable. */
const values = (id, names) => defineLazyProperties(globalThis, id, names);
values('node/timers', ['clearImmediate', 'setImmediate', 'clearInterval', 'clearTimeout', 'setInterval', 'setTimeout']);
values('node/buffer', ['atob', 'btoa']);
values('node/perf_hooks', ['performance']);
values('web/crypto', ['crypto']);
values('web/fetch', ['fetch']);
values('web/navigator', ['navigator']);
values('web/structured_clone', ['structuredClone']);

const classes = (id, names) => defineLazyProperties(globalThis, id, names, false);
classes('node/buffer', ['Buffer']);
classes('node/perf_hooks', [
  'Performance',
  'PerformanceEntry',
  'PerformanceMark',
  'PerformanceMeasure',
  'PerformanceObserver',
  'PerformanceObserverEntryList',
  'PerformanceResourceTiming',
]);
classes('web/abort', ['AbortController', 'AbortSignal']);
classes('web/blob', ['Blob', 'File']);
classes('web/compression', ['CompressionStream', 'DecompressionStream']);
classes('web/crypto', ['Crypto', 'CryptoKey', 'SubtleCrypto']);
classes('web/dom_exception', ['DOMException']);
classes('web/encoding', ['TextDecoder', 'TextEncoder']);
classes('web/events', ['CustomEvent', 'Event', 'EventTarget']);
classes('web/fetch', ['FormData', 'Headers', 'Request', 'Response']);
if (internalBinding('process').versions().hasIntl) classes('web/intl', ['Intl']);
classes('web/message_event', ['MessageEvent']);
classes('web/messaging', ['BroadcastChannel', 'MessageChannel', 'MessagePort']);
classes('web/navigator', ['Navigator']);
classes('web/quota_exceeded_error', ['QuotaExceededError']);
classes('web/streams', [
  'ByteLengthQueuingStrategy',
  'CountQueuingStrategy',
  'ReadableByteStreamController',
  'ReadableStream',
  'ReadableStreamBYOBReader',
  'ReadableStreamBYOBRequest',
  'ReadableStreamDefaultController',
  'ReadableStreamDefaultReader',
  'TextDecoderStream',
  'TextEncoderStream',
  'TransformStream',
  'TransformStreamDefaultController',
  'WritableStream',
  'WritableStreamDefaultController',
  'WritableStreamDefaultWriter',
]);
classes('web/url', ['URL', 'URLSearchParams']);
classes('web/url/pattern', ['URLPattern']);
classes('web/websocket', ['WebSocket']);
classes('web/websocket/events', ['CloseEvent', 'ErrorEvent']);
