const assert = require('node:assert/strict');
const { isAscii, isUtf8, transcode } = require('node:buffer');
const { StringDecoder } = require('node:string_decoder');
const { test } = require('../harness');

const hex = (text, encoding) => Buffer.from(text, encoding).toString('hex');

test('every length survives a round trip, on both sides of the pool limit', () => {
  for (const size of [0, 1, 2, 3, 31, 32, 33, 1364, 1366, 4095, 4096, 70001]) {
    const bytes = Buffer.from(Uint8Array.from({ length: size }, (_, at) => at * 7 + 3));
    for (const encoding of ['hex', 'base64', 'base64url', 'latin1']) {
      const text = bytes.toString(encoding);
      assert.ok(Buffer.from(text, encoding).equals(bytes), `${encoding} ${size}`);
      assert.equal(Buffer.byteLength(text, encoding), size);
    }
    const text = 'aé€😀'.repeat(size);
    assert.equal(Buffer.byteLength(text), size * 10);
    for (const encoding of ['utf8', 'utf16le']) assert.equal(Buffer.from(text, encoding).toString(encoding), text);
  }
});

test('base64 skips stray characters and stops at the padding', () => {
  assert.equal(hex('cH*Vt\r\ncA', 'base64'), '70756d70');
  assert.equal(hex('-_+/', 'base64'), 'fbffbf');
  assert.equal(hex('YQ==YQ==', 'base64'), '61');
  assert.equal(hex('YR', 'base64'), '61');
  assert.equal(hex('YWJjZ', 'base64'), '616263');
});

test('hex stops at the first bad pair', () => {
  assert.equal(hex('0aFf1z22', 'hex'), '0aff');
  assert.equal(hex('abc', 'hex'), 'ab');
});

test('malformed text becomes U+FFFD', () => {
  assert.equal(hex('a\ud83d'), '61efbfbd');
  assert.equal(Buffer.byteLength('\udc00\ud83d\ud83d\ude00'), 10);
  assert.equal(Buffer.from('f09f41eda080', 'hex').toString(), '\ufffdA\ufffd\ufffd\ufffd');
});

test('write stores whole characters and touches nothing after them', () => {
  for (const text of ['aaé', `${'a'.repeat(20)}é${'b'.repeat(40)}`, `${'a'.repeat(20)}€${'b'.repeat(40)}😀`]) {
    for (let room = 0; room < 80; room++) {
      const buffer = Buffer.alloc(room, 1);
      const written = buffer.write(text);
      assert.ok(text.startsWith(buffer.toString('utf8', 0, written)));
      assert.ok(room - written < 4 || written === Buffer.byteLength(text));
      assert.ok(buffer.subarray(written).every((byte) => byte === 1));
    }
  }
});

test('atob is strict and btoa takes Latin-1 alone', () => {
  assert.equal(atob(' w6k =\n'), 'Ã©');
  assert.equal(btoa('\xff\0'), '/wA=');
  for (const text of ['a', 'YQ=', 'a-b_', 'é===', 'YQ\0\0'])
    assert.throws(() => atob(text), { name: 'InvalidCharacterError' });
  assert.throws(() => btoa('€'), { name: 'InvalidCharacterError' });
});

test('isUtf8, isAscii and transcode', () => {
  assert.deepEqual(
    [isUtf8(Buffer.from('é')), isUtf8(Buffer.of(0xc3)), isAscii(Buffer.from('é'))],
    [true, false, false],
  );
  assert.equal(transcode(Buffer.from('é😀'), 'utf8', 'latin1').toString('hex'), 'e93f');
});

test('StringDecoder gives the same text wherever the bytes are cut', () => {
  for (const encoding of ['utf8', 'utf16le', 'base64', 'hex']) {
    const bytes = Buffer.concat([Buffer.from('aé€😀'), Buffer.of(0xe2, 0x82, 0x41, 0xf0)]);
    for (let cut = 0; cut <= bytes.length; cut++) {
      const decoder = new StringDecoder(encoding);
      assert.equal(decoder.write(bytes.subarray(0, cut)) + decoder.end(bytes.subarray(cut)), bytes.toString(encoding));
    }
  }
});

test('byteLength counts each kind of unit, beside any other and at any place', () => {
  const units = [
    '\x7f',
    '\x80',
    '\u07ff',
    '\u0800',
    '\ud7ff',
    '\ud800',
    '\udbff',
    '\udc00',
    '\udfff',
    '\ue000',
    '\uffff',
  ];
  for (const first of units) {
    for (const second of units) {
      for (let place = 1; place < 6; place++) {
        const text = '東'.repeat(place) + first + second;
        assert.equal(Buffer.byteLength(text), Buffer.from(text).length);
      }
    }
  }
});

test('v8 tells which strings fit in Latin-1', () => {
  assert.deepEqual(['', 'é', '€'].map(require('node:v8').isStringOneByteRepresentation), [true, true, false]);
});
