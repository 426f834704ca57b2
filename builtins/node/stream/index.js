// `node:stream`. Every part loads when it is first used.

/** @type {any} */
const Stream = require('node/stream/legacy');
const { defineLazyProperties, defineLazyProperty } = require('internal/lazy');

require('node/events'); // Stream inherits its statics

for (const name of ['Readable', 'Writable', 'Duplex', 'Transform', 'PassThrough', 'promises']) {
  const id = `node/stream/${name.toLowerCase()}`;
  defineLazyProperty(Stream, name, () => require(id));
}
defineLazyProperties(Stream, 'node/stream/status', [
  'isDestroyed',
  'isDisturbed',
  'isErrored',
  'isReadable',
  'isWritable',
]);
defineLazyProperties(Stream, 'node/stream/destroy', ['addAbortSignal', 'destroy']);
defineLazyProperties(Stream, 'node/stream/pair', ['duplexPair']);
for (const name of ['pipeline', 'finished', 'compose']) defineLazyProperties(Stream, `node/stream/${name}`, [name]);

const marks = () => require('node/stream/lifecycle').defaultMarks;

/** @type {(objectMode?: boolean) => number} */
Stream.getDefaultHighWaterMark = (objectMode) => marks()[objectMode ? 'objects' : 'bytes'];

/** @type {(objectMode: boolean, value: number) => void} */
Stream.setDefaultHighWaterMark = (objectMode, value) => {
  require('internal/validators').validateInteger(value, 'value', 0);
  marks()[objectMode ? 'objects' : 'bytes'] = value;
};

Stream.Stream = Stream;
Stream._isArrayBufferView = ArrayBuffer.isView;
Stream._isUint8Array = (value) => ArrayBuffer.isView(value) && value[Symbol.toStringTag] === 'Uint8Array';
Stream._uint8ArrayToBuffer = (view) => require('node/stream/chunks').asBuffer(view);

module.exports = Stream;
