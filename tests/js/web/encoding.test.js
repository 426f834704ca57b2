const assert = require('node:assert/strict');
const { test } = require('../harness');

const bytes = (hex) => Buffer.from(hex, 'hex');

test('encodeInto counts code units and bytes', () => {
  assert.deepEqual(new TextEncoder().encodeInto('a😀é', new Uint8Array(6)), { read: 3, written: 5 });
});

test('a stream may be cut anywhere, and loses only its first byte order mark', () => {
  const samples = { 'utf-8': 'efbbbff09f9880efbbbf', 'utf-16le': 'fffe3dd800defffe', 'utf-16be': 'feffd83dde00feff' };
  for (const [label, hex] of Object.entries(samples)) {
    const decoder = new TextDecoder(label, { fatal: true });
    const pieces = Array.from(bytes(hex), (byte) => decoder.decode(Uint8Array.of(byte), { stream: true }));
    assert.equal(pieces.join('') + decoder.decode(), '😀\ufeff');
  }
});

test('malformed input is replaced, or refused if fatal', () => {
  assert.equal(new TextDecoder('utf-16le').decode(bytes('3dd861003d')), '\ufffda\ufffd');
  assert.throws(() => new TextDecoder('utf8', { fatal: true }).decode(bytes('e282')), {
    code: 'ERR_ENCODING_INVALID_ENCODED_DATA',
  });
});

test('latin1 means windows-1252, and an unknown label is refused', () => {
  assert.equal(new TextDecoder(' Latin1 ').decode(bytes('80e99f')), '€éŸ');
  assert.throws(() => new TextDecoder('utf-7'), { code: 'ERR_ENCODING_NOT_SUPPORTED' });
});
