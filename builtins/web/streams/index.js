// The WHATWG streams, which are also `node:stream/web`. Each public object is a thin face on a core object, which
// stands for the standard's stream and controller together.

const { defineLazyProperties } = require('internal/lazy');

const files = {
  'streams/readable': ['ReadableStream', 'ReadableStreamDefaultReader', 'ReadableStreamDefaultController'],
  'streams/tee': ['ReadableStreamTee'],
  'streams/byob': ['ReadableStreamBYOBReader', 'ReadableStreamBYOBRequest', 'ReadableByteStreamController'],
  'streams/writable': ['WritableStream', 'WritableStreamDefaultWriter', 'WritableStreamDefaultController'],
  'streams/transform': ['TransformStream', 'TransformStreamDefaultController'],
  'streams/strategies': ['ByteLengthQueuingStrategy', 'CountQueuingStrategy'],
  'streams/text': ['TextEncoderStream', 'TextDecoderStream'],
  compression: ['CompressionStream', 'DecompressionStream'],
};
/** @type {Record<string, any>} */
const streams = {};
for (const file in files) defineLazyProperties(streams, `web/${file}`, files[file]);

module.exports = streams;
