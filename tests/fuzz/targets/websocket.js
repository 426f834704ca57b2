// Frames give the messages that RFC 6455 prescribes, for any split. The input is a split seed, and data.

const assert = require('node:assert/strict');
const { isUtf8 } = require('node:buffer');
const { splitBytes } = require('../split');

const { createFrameReader, readFrames } = internalBinding('http');

const [FAULT, CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG] = [-1, 0, 1, 2, 8, 9, 10];
const MAX_MESSAGE_SIZE = 128 * 2 ** 20;

const formatMessage = (opcode, payload, code) => `${opcode} ${code} ${opcode === FAULT ? '' : payload.toString('hex')}`;
const isCloseCode = (code) =>
  (code >= 1000 && code <= 1014 && (code < 1004 || code > 1006)) || (code >= 3000 && code < 5000);

/** The oracle: it decodes whole frames, and returns the close code of an error. */
function decodeFrames(data, messages) {
  let fragments = [];
  let messageOpcode;
  while (data.length >= 2) {
    const [isFinal, opcode, shortLength] = [data[0] >= 0x80, data[0] & 0x7f, data[1]];
    const isControl = [CLOSE, PING, PONG].includes(opcode);
    if (isControl ? !isFinal || shortLength > 125 : opcode > BINARY || shortLength > 127) return 1002;
    const start = { 126: 4, 127: 10 }[shortLength] ?? 2;
    if (data.length < start) return;
    const length = start === 2 ? shortLength : start === 4 ? data.readUInt16BE(2) : Number(data.readBigUInt64BE(2));
    if (!isControl && (opcode === CONTINUATION) === (messageOpcode === undefined)) return 1002;
    if (fragments.reduce((sum, fragment) => sum + fragment.length, length) > MAX_MESSAGE_SIZE) return 1009;
    if (data.length < start + length) return;
    let payload = data.subarray(start, start + length);
    data = data.subarray(start + length);
    if (opcode === CLOSE) {
      const code = length >= 2 ? payload.readUInt16BE() : 1005;
      if (length > 0 && !isCloseCode(code)) return 1002;
      if (!isUtf8(payload.subarray(2))) return 1007;
      messages.push(formatMessage(CLOSE, payload.subarray(2), code));
      return;
    }
    if (isControl) {
      messages.push(formatMessage(opcode, payload, 0));
      continue;
    }
    messageOpcode ??= opcode;
    fragments.push(payload);
    if (!isFinal) continue;
    payload = Buffer.concat(fragments);
    if (messageOpcode === TEXT && !isUtf8(payload)) return 1007;
    messages.push(formatMessage(messageOpcode, payload, 0));
    [fragments, messageOpcode] = [[], undefined];
  }
}

function readPieces(pieces) {
  const reader = createFrameReader();
  const messages = [];
  for (const piece of pieces) {
    for (const [opcode, payload, code] of readFrames(reader, piece)) {
      messages.push(formatMessage(opcode, Buffer.from(payload), code));
      if (opcode === FAULT || opcode === CLOSE) return messages;
    }
  }
  return messages;
}

function check(input) {
  const data = input.subarray(1);
  const expected = [];
  const errorCode = decodeFrames(data, expected);
  if (errorCode !== undefined) expected.push(formatMessage(FAULT, undefined, errorCode));
  assert.equal(readPieces([data]).join(), expected.join());
  assert.equal(readPieces(splitBytes(data, input[0])).join(), expected.join());
}

module.exports = {
  check,
  // The reader reserves a frame's declared length, within the heap limit, before its payload arrives.
  extraMemory: MAX_MESSAGE_SIZE,
  seeds: [
    '\x02\x01\x02a\xc3\x89\x01p\x80\x01\xa9\x8a\x00\x88\x04\x03\xe8ok',
    '\x00\x82\x7e\x00\x02ab\x82\x7f\x00\x00\x00\x00\x00\x00\x00\x01c\x88\x00',
  ],
};
