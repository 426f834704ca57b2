// Lists of application protocols. On the wire, each name follows its length.

const { Buffer } = require('node/buffer');
const { asBuffer } = require('node/crypto/bytes');
const { createNativeError } = require('internal/errors');

/** @type {(protocols: unknown, out: { ALPNProtocols?: any }) => void} */
function convertALPNProtocols(protocols, out) {
  if (ArrayBuffer.isView(protocols)) out.ALPNProtocols = Buffer.from(asBuffer(protocols));
  if (!Array.isArray(protocols)) return;
  const entries = protocols.flatMap((protocol, i) => {
    const name = Buffer.from(protocol);
    if (name.length <= 255) return [Buffer.from([name.length]), name];
    const message = `The byte length of the protocol at index ${i} exceeds the maximum length. It must be <= 255.`;
    throw createNativeError('ERR_OUT_OF_RANGE', `${message} Received ${name.length}`);
  });
  out.ALPNProtocols = Buffer.concat(entries);
}

/** @type {(protocols: unknown) => any[]} The names, as Buffers. */
function protocolNames(protocols) {
  const out = {};
  convertALPNProtocols(protocols, out);
  const names = [];
  for (let rest = out.ALPNProtocols; rest?.length > 0; rest = rest.subarray(1 + rest[0])) {
    if (rest[0] > 0 && rest[0] < rest.length) names.push(rest.subarray(1, 1 + rest[0]));
  }
  return names;
}

module.exports = { convertALPNProtocols, protocolNames };
