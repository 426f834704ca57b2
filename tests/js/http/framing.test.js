const assert = require('node:assert/strict');
const http = require('node:http');
const { HTTPParser } = require('node:_http_common');
const { once } = require('node:events');
const { duplexPair } = require('node:stream');
const { test } = require('../harness');
const { withServer, sendRawRequest } = require('./support');

const POST = 'POST / HTTP/1.1\r\nHost: a\r\n';
const CHUNKED = `${POST}Transfer-Encoding: chunked\r\n\r\n`;
const LAST_CHUNKS = '\r\nx\r\n0\r\n\r\n';
const GET = 'GET /next HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n';
const OK = 'HTTP/1.1 200 OK\r\n';
const BODY = 'Content-Length: 2\r\n\r\nhi';

/** Resolves to the statuses that a server sends for `text`, and the URLs of the requests that it has read whole. */
async function serve(text) {
  const result = { urls: [] };
  const respond = (request, response) =>
    request.resume().on('end', () => {
      result.urls.push(request.url);
      setImmediate(() => response.end());
    });
  await withServer({}, respond, async (_origin, server) => {
    result.statuses = ((await sendRawRequest(server, text)).match(/(?<=HTTP\/1.1 )\d+/g) ?? []).map(Number);
  });
  return result;
}

/** Resolves to the version and body of the response `text`, and the codes of the errors on its request. */
async function receive(text, options) {
  const [socket, peer] = duplexPair();
  const entries = [];
  const request = http.get({ createConnection: () => socket, ...options }, (response) => {
    entries.push(response.httpVersion);
    response.on('data', (chunk) => entries.push(`${chunk}`)).on('error', () => {});
  });
  peer.resume().end(text, 'latin1');
  await new Promise((resolve) => request.on('error', (error) => entries.push(error.code)).on('close', resolve));
  await new Promise(setImmediate);
  return entries.sort().join(' ');
}

test('rejects an empty or misplaced Transfer-Encoding and invalid chunk extensions', async () => {
  const extensions = [';', ';a\0b', ';a="b', '; a', ';a=b c', ';a="b"c', ';a;'];
  for (const text of [
    `${POST}Transfer-Encoding: \r\nContent-Length: 1\r\n\r\nx${GET}`,
    `${POST}Content-Length: 1\r\nTransfer-Encoding: \r\n\r\nx${GET}`,
    `${POST}Transfer-Encoding: gzip\r\n\r\n`,
    `${CHUNKED}0\r\nTransfer-Encoding: chunked\r\n\r\n${GET}`,
    `${CHUNKED}10000000000000001${LAST_CHUNKS}${GET}`,
    'GET /é HTTP/1.1\r\nHost: a\r\n\r\n',
    ...extensions.map((extension) => `${CHUNKED}1${extension}${LAST_CHUNKS}${GET}`),
  ]) {
    assert.deepEqual(await serve(text), { statuses: [400], urls: [] }, text);
  }
});

test('accepts leading zeros in a chunk size, and valid chunk extensions', async () => {
  for (const line of ['00000000000000001', '1;a', '1;a=b;c="d\\"é";e']) {
    assert.deepEqual(await serve(CHUNKED + line + LAST_CHUNKS + GET), { statuses: [200, 200], urls: ['/', '/next'] });
  }
});

test('responds 431 if fields would be dropped', async () => {
  const text = `${POST}${'a:b\r\n'.repeat(1001)}Content-Length: ${GET.length}\r\n\r\n${GET}`;
  assert.deepEqual(await serve(text), { statuses: [431], urls: [] });
});

test('sends the last response of a connection and dispatches nothing after it, unlike Node', async () => {
  if (!process.versions.mote) return;
  const oldChunked = 'POST / HTTP/1.0\r\nConnection: keep-alive\r\nTransfer-Encoding: chunked\r\n\r\n';
  assert.deepEqual(await serve(`${oldChunked}1${LAST_CHUNKS}${GET}`), { statuses: [200], urls: ['/'] });
  assert.deepEqual(await serve(`${POST}Connection: close\r\n\r\n${GET}`), { statuses: [200], urls: ['/'] });
  assert.deepEqual(await serve(`GET / HTTP/1.1\r\n\r\n${GET}`), { statuses: [400], urls: [] });
});

test('reads the responses of devices as Node does, strictly and leniently', async () => {
  const chunked = `${OK}Transfer-Encoding: chunked\r\n\r\n`;
  for (const [text, strict, lenient = strict] of [
    [`RTSP/1.0 200 OK\r\n${BODY}`, '1.0 hi'],
    [`ICE/1.0 200 OK\r\n${BODY}`, '1.0 hi'],
    [`HTTP/2.0 200 OK\r\n${BODY}`, '2.0 hi'],
    [`HTTP/0.9 200 OK\r\n${BODY}`, '0.9 hi'],
    [`HTTP/1.2 200 OK\r\n${BODY}`, 'HPE_INVALID_VERSION', '1.2 hi'],
    [`HTTP/1.1 200 O\x01K\r\n${BODY}`, '1.1 hi'],
    [`${OK}Content-Length: 2\r\n\nhi`, 'HPE_INVALID_HEADER_TOKEN', '1.1 hi'],
    [`${OK}A : b\r\n${BODY}`, 'HPE_INVALID_HEADER_TOKEN'],
    [`${OK}Content-Length : 2\r\n\r\nhi`, 'HPE_INVALID_HEADER_TOKEN', '1.1 hi'],
    [`${OK}A: b\0\r\n${BODY}`, 'HPE_INVALID_HEADER_TOKEN', '1.1 hi'],
    [`${OK}${BODY}junk`, '1.1 HPE_INVALID_CONSTANT hi'],
    [`${chunked}2\nhi\r\n0\r\n\r\n`, '1.1 HPE_CR_EXPECTED', '1.1 hi'],
    [`${chunked}2\nhi\n0\n\n\n`, '1.1 HPE_CR_EXPECTED', '1.1 hi'],
    [`${chunked}2\nhi\n0\nA: b\n\n`, '1.1 HPE_CR_EXPECTED', '1.1 hi'],
    [`${chunked}2\r\nhi0\r\n\r\n`, '1.1 HPE_STRICT hi', '1.1 hi'],
  ]) {
    assert.deepEqual([await receive(text), await receive(text, { insecureHTTPParser: true })], [strict, lenient], text);
  }
});

test('bytesParsed is the offset of the error', () => {
  for (const text of [
    'GET /a|\x01 HTTP/1.1\r\n\r\n',
    'GET / HT|XP/1.1\r\n\r\n',
    'GET / HTTP/1.|x\r\n\r\n',
    `${POST}A| b: c\r\n\r\n`,
    `${POST}A: b|\x01c\r\n\r\n`,
    `${POST}A: b|\nC: d\r\n\r\n`,
    `${POST}Content-Length: 1\r\nTransfer-Encoding:| chunked\r\n\r\n`,
    `${CHUNKED}1|x${LAST_CHUNKS}`,
    `${CHUNKED}0\r\nA| b\r\n\r\n`,
  ]) {
    const parser = new HTTPParser();
    parser.initialize(HTTPParser.REQUEST, {});
    assert.equal(parser.execute(Buffer.from(text.replace('|', ''))).bytesParsed, text.indexOf('|'), text);
  }
});

test('the chunks of one read arrive as one Buffer, and maxHeadersCount limits trailers', async () => {
  const [socket, peer] = duplexPair();
  const request = Object.assign(http.get({ createConnection: () => socket }), { maxHeadersCount: 2 });
  peer.resume().write(`${OK}Transfer-Encoding: chunked\r\n\r\n`);
  const [response] = await once(request, 'response');
  const chunks = [];
  response.on('data', (chunk) => chunks.push(`${chunk}`));
  await new Promise(setImmediate);
  peer.end('1\r\na\r\n2\r\nbc\r\n0\r\nA: 1\r\nB: 2\r\nC: 3\r\n\r\n');
  await once(response, 'end');
  assert.deepEqual([chunks, { ...response.trailers }], [['abc'], { a: '1', b: '2' }]);
});

test("accepts a repeated Host header, as Node's own tests require", async () => {
  assert.deepEqual(await serve(GET.replace('Host: a', 'Host: a\r\nHost: b')), { urls: ['/next'], statuses: [200] });
});

/** Returns the code of the error that a parser gives for the request `text` in pieces of `pieceLength` bytes. */
function parseInPieces(text, maxHeaderSize, pieceLength) {
  const parser = new HTTPParser();
  parser.initialize(HTTPParser.REQUEST, {}, maxHeaderSize);
  for (let offset = 0; offset < text.length; offset += pieceLength) {
    const result = parser.execute(Buffer.from(text.slice(offset, offset + pieceLength)));
    if (result instanceof Error) return result.code;
  }
}

test('maxHeaderSize counts the target, names and values, however a head is split', () => {
  const text = `GET / HTTP/1.1\r\n${'Name:  value\r\n'.repeat(20)}\r\n`;
  const size = '/'.length + 20 * 'Namevalue'.length;
  for (const pieceLength of [1, 50, text.length - 1, text.length]) {
    assert.equal(parseInPieces(text, size + 1, pieceLength), undefined);
    assert.equal(parseInPieces(text, size, pieceLength), 'HPE_HEADER_OVERFLOW');
    assert.equal(parseInPieces(text.trimEnd(), size - 10, pieceLength), 'HPE_HEADER_OVERFLOW');
  }
});

test("mote limits a head's white space, however it is split", () => {
  const text = `GET / HTTP/1.1\r\nA:${' '.repeat(400)}b\r\n\r\n`;
  const expected = process.versions.mote && 'HPE_HEADER_OVERFLOW';
  for (const pieceLength of [1, text.length]) assert.equal(parseInPieces(text, 100, pieceLength), expected);
});

test('a lenient parser rejects a bare CR before a folded line', async () => {
  const receiveFolded = (lineEnd) => receive(`${OK}A: b${lineEnd} c\r\n${BODY}`, { insecureHTTPParser: true });
  assert.equal(await receiveFolded('\r\n'), '1.1 hi');
  assert.equal(await receiveFolded('\r\r\n'), 'HPE_LF_EXPECTED');
});
