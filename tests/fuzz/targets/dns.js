// A response decodes without an exception, to printable names, and only for its own query. The input is the response.

const assert = require('node:assert/strict');

const { decodeResponse } = internalBinding('dns');

const HEADER_SIZE = 12;
const MAX_NAME_LENGTH = 255;

/** Returns the header and the question of `response`, which is all that is read of a query. */
function extractQuery(response) {
  let offset = HEADER_SIZE;
  while (response[offset] > 0) offset += response[offset] + 1;
  return Buffer.from(response.subarray(0, offset + 5));
}

function checkRecord(record) {
  if ('ttl' in record) assert.ok(record.ttl >= 0);
  const { value, exchange, name, replacement, nsname, hostmaster } = record;
  for (const text of [record.type === 'CAA' ? '' : value, exchange, name, replacement, nsname, hostmaster]) {
    if (text === undefined) continue;
    assert.match(text, /^[ -~]*$/);
    assert.ok(text.replace(/\\(?:\d{3}|.)/g, '_').length <= MAX_NAME_LENGTH);
  }
}

function check(response) {
  const query = extractQuery(response);
  const result = decodeResponse(response, query);
  if (result?.records !== undefined) {
    assert.equal(result.code, response[3] & 15);
    assert.ok(result.records.length <= response.readUInt16BE(6));
    result.records.forEach(checkRecord);
  }
  if (result?.records?.length > 0) {
    // No record extends past the end of the message.
    const padded = Buffer.concat([response, Buffer.alloc(8, 1)]);
    assert.equal(JSON.stringify(decodeResponse(padded, query)), JSON.stringify(result));
  }
  query[0] ^= 1;
  assert.equal(decodeResponse(response, query), undefined);
}

const encodeUint16 = (number) => String.fromCharCode(number >> 8, number & 255);
/** A compression pointer. */
const QUESTION_NAME = '\xc0\x0c';
const ALIAS = `\x01b${QUESTION_NAME}`;
const RECORD_DATA = {
  1: '\x7f\0\0\x01',
  2: ALIAS,
  6: ALIAS + ALIAS + '\0\0\0\x01'.repeat(5),
  12: ALIAS,
  15: `\0\x0a${ALIAS}`,
  16: '\x03a=b\0\x02=c',
  28: '\x01'.repeat(16),
  33: `\0\x01\0\x02\0\x50${ALIAS}`,
  35: `\0\x01\0\x02\x01u\x03sip\x02.*${ALIAS}`,
  41: '\0\x0a\0\x02ab',
  52: '\x03\x01\x01abcd',
  65: '\0\x01\0\0\x01\0\x03\x02h2',
  257: '\0\x05issuea',
};

const encodeRecord = (name, type, data) =>
  `${name}${encodeUint16(type)}\0\x01\0\0\0\x3c${encodeUint16(data.length)}${data}`;
const encodeResponse = ([type, data]) =>
  `id\x81\x80\0\x01\0\x02\0\0\0\0\x01a\x04test\0${encodeUint16(type)}\0\x01` +
  encodeRecord(QUESTION_NAME, 5, ALIAS) +
  encodeRecord(ALIAS, type, data);

module.exports = { check, seeds: Object.entries(RECORD_DATA).map(encodeResponse), dictionary: [QUESTION_NAME] };
