// `node:stream/consumers`: each reads a stream, or any async iterable, to its end.

const { Buffer } = require('node/buffer');

/** @typedef {AsyncIterable<any>} Source */

async function partsOf(source) {
  const parts = [];
  for await (const part of source) parts.push(part);
  return parts;
}

/** @type {(source: Source) => Promise<any>} */
const blob = async (source) => new (require('web/blob').Blob)(await partsOf(source));

/** @type {(source: Source) => Promise<Uint8Array>} */
async function bytes(source) {
  const parts = await partsOf(source);
  if (!parts.every((part) => part instanceof Uint8Array)) return (await blob(/** @type {any} */ (parts))).bytes();
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** @type {(source: Source) => Promise<ArrayBufferLike>} */
const arrayBuffer = async (source) => (await bytes(source)).buffer;

/** @type {(source: Source) => Promise<any>} */
const buffer = async (source) => Buffer.from(await arrayBuffer(source));

/** @type {(source: Source) => Promise<string>} */
async function text(source) {
  const decoder = new (require('web/encoding').TextDecoder)();
  const parts = [];
  for await (const part of source) parts.push(typeof part === 'string' ? part : decoder.decode(part, { stream: true }));
  return parts.join('') + decoder.decode();
}

/** @type {(source: Source) => Promise<any>} */
const json = async (source) => JSON.parse(await text(source));

module.exports = { arrayBuffer, blob, buffer, bytes, text, json };
