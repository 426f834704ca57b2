const { createCodedError } = require('internal/errors');
const { TextEncoder, TextDecoder } = require('web/encoding');
const { defineFields } = require('web/streams/pair');
const { TransformStream } = require('web/streams/transform');

class TextEncoderStream {
  constructor() {
    const encoder = new TextEncoder();
    /** The first half of a surrogate pair that a chunk ended in. */
    let half = '';
    const { readable, writable } = new TransformStream({
      transform(chunk, controller) {
        let text = `${half}${chunk}`;
        half = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.slice(-1) : '';
        if (half !== '') text = text.slice(0, -1);
        if (text !== '') controller.enqueue(encoder.encode(text));
      },
      flush(controller) {
        if (half !== '') controller.enqueue(encoder.encode(half));
      },
    });
    initEncoder(this, { encoding: 'utf-8', readable, writable });
  }
}
const initEncoder = defineFields(TextEncoderStream, ['encoding', 'readable', 'writable']);

class TextDecoderStream {
  constructor(label = 'utf-8', options = {}) {
    const decoder = new TextDecoder(label, options);
    const give = (controller, text) => void (text !== '' && controller.enqueue(text));
    const { readable, writable } = new TransformStream({
      transform(chunk, controller) {
        if (chunk === undefined)
          throw createCodedError('ERR_INVALID_ARG_TYPE', 'chunk', ['ArrayBuffer', 'TypedArray'], chunk);
        give(controller, decoder.decode(chunk, { stream: true }));
      },
      flush: (controller) => give(controller, decoder.decode()),
    });
    const { encoding, fatal, ignoreBOM } = decoder;
    initDecoder(this, { encoding, fatal, ignoreBOM, readable, writable });
  }
}
const initDecoder = defineFields(TextDecoderStream, ['encoding', 'fatal', 'ignoreBOM', 'readable', 'writable']);

module.exports = { TextEncoderStream, TextDecoderStream };
