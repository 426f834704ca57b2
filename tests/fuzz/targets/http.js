// Requests and responses give the same messages for any split of the data.
// The input is a byte each for the flags, the maximum head size and the split seed, and then the data.

const assert = require('node:assert/strict');
const { splitBytes } = require('../split');

const { createParser, parse, listFields, foldFields } = internalBinding('http');

// The bits of a step, from src/bindings/http/reader.rs.
const [EVENT, HEAD, BODY, TRAILERS, FAULT, ENDS_MESSAGE] = [7, 1, 2, 4, 6, 2048];
const [REQUEST, RESPONSE, RESPONSE_TO_HEAD] = [0, 1, 2];
const [LENIENT, RELAXED_VALUES, FEW_FIELDS] = [4, 8, 16];
const OVERFLOW = 'HPE_HEADER_OVERFLOW';
/** Completes any open section, since a long one is not checked on every read. */
const TERMINATOR = Buffer.from('\r\n\r\n');

/** What a strict parser reports must not let another parser find a different end of the message. */
function checkStrictMessage({ lines, body, isComplete }) {
  assert.match(lines, /^(?:[\w!#-'*+.^`|~-]+:[^\0\r\n]*\r\n)*(?:\r\n)?$/);
  const lengths = lines.match(/(?<=^content-length:).*/gim);
  if (lengths === null) return;
  assert.equal(lengths.length, 1);
  assert.doesNotMatch(lines, /^transfer-encoding:/im);
  if (isComplete && body !== '') assert.equal(body.length, Number(lengths[0]));
}

function parsePieces(pieces, flags, maxSize) {
  const maxFields = flags & FEW_FIELDS ? 2 : 1000;
  const parser = createParser(flags & 3, maxSize, maxFields, (flags & LENIENT) > 0, (flags & RELAXED_VALUES) > 0);
  const result = { messages: [], errorCode: undefined };
  let message;
  function recordStep(bits, number, text, lines, bytes, end) {
    assert.ok(end >= 0 && end <= bytes.length);
    const event = bits & EVENT;
    if (event === HEAD) result.messages.push((message = { bits, number, text, lines, body: '' }));
    else if (event === BODY) message.body += text?.toString('latin1') ?? bytes.toString('latin1', number, end);
    else if (event === TRAILERS) message.trailers = lines;
    else if (event === FAULT) result.errorCode = text;
    if (bits & ENDS_MESSAGE) message.isComplete = true;
    return true;
  }
  for (const piece of pieces) if (result.errorCode === undefined) parse(parser, piece, piece.length, recordStep);
  return result;
}

const measureHead = ({ text, lines }) => text.length + listFields(lines).join('').length;

function compareSplits(data, pieces, flags, maxSize) {
  const [whole, split] = [parsePieces([data], flags, maxSize), parsePieces(pieces, flags, maxSize)];
  assert.equal(JSON.stringify(split.messages), JSON.stringify(whole.messages));
  // A section can be both too large and malformed.
  const codes = [split.errorCode, whole.errorCode];
  if (codes.includes(undefined) || !codes.includes(OVERFLOW)) assert.equal(...codes);
  for (const message of whole.messages) assert.ok(measureHead(message) < maxSize);
  return whole.messages;
}

function check(input) {
  if (input.length < 3) return;
  const flags = input[0];
  const data = Buffer.concat([input.subarray(3), TERMINATOR]);
  const pieces = splitBytes(data, input[2]);
  const messages = compareSplits(data, pieces, flags, input[1] || 16384);
  // Mutation alone seldom finds the limit that a head just fits.
  if (messages.length > 0) compareSplits(data, pieces, flags, measureHead(messages[0]) + 1);
  for (const message of messages) {
    foldFields(message.lines, false);
    if (!(flags & LENIENT)) checkStrictMessage(message);
  }
}

const CHUNKED = 'Transfer-Encoding: gzip, chunked\r\n\r\n3;a=b;c="\\""\r\nabc\r\nA\r\n0123456789\r\n0\r\nX: y\r\n\r\n';
const MESSAGES = [
  [REQUEST, 'GET /a?b HTTP/1.1\r\nHost: a\r\nCookie: a\r\nCookie: b\r\n\r\nGET http://a/ HTTP/1.0\r\n\r\n'],
  [REQUEST, 'POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 3\r\nConnection: close\r\n\r\nabc'],
  [REQUEST, 'CONNECT a:1 HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n'],
  [REQUEST, `GET / HTTP/1.1\r\n${'A: b\r\n'.repeat(8)}\r\n`],
  [REQUEST, `PUT * HTTP/1.1\r\n${CHUNKED}`],
  [REQUEST | LENIENT, 'PUT / HTTP/1.1\nA: b\n c\nTransfer-Encoding : chunked\n\n1 \na\n0\n\n'],
  [RESPONSE, `HTTP/1.1 100\r\n\r\nHTTP/1.1 200 OK\r\nSet-Cookie: a\r\n${CHUNKED}`],
  [RESPONSE | RELAXED_VALUES, 'HTTP/1.0 200 OK\r\nA: \x01\r\n\r\nuntil close'],
  [RESPONSE_TO_HEAD, 'HTTP/1.1 304 Not Modified\r\nContent-Length: 5\r\n\r\n'],
];

module.exports = {
  check,
  seeds: MESSAGES.map(([flags, text]) => String.fromCharCode(flags, 0, 3) + text),
  dictionary: [
    ...['\r\n', 'RTSP/1.0', 'ICE/1.0', 'SOURCE ', 'ffffffffffffffff', '18446744073709551615'],
    ...['Content-Length: 1\r\n', 'Transfer-Encoding: chunked\r\n', 'Proxy-Connection: keep-alive\r\n'],
  ],
};
