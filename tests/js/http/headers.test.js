const assert = require('node:assert/strict');
const http = require('node:http');
const { once } = require('node:events');
const { test, mustCall } = require('../harness');
const { withServer, sendRawRequest } = require('./support');

const createRequestText = (fields) => `GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n${fields}\r\n`;

test('writeInformation sends 1xx responses until the head is written', () => {
  const listener = mustCall((_request, response) => {
    response.writeInformation(110, { Progress: 50 });
    assert.throws(() => response.writeInformation(101), { code: 'ERR_HTTP_INVALID_STATUS_CODE' });
    assert.throws(() => response.writeInformation(110, { a: '\r\nb: c' }), { code: 'ERR_INVALID_CHAR' });
    response.end();
    assert.throws(() => response.writeContinue(), { code: 'ERR_HTTP_HEADERS_SENT' });
    assert.equal(response.writeHeader, undefined);
  });
  return withServer({}, listener, async (_origin, server) => {
    const output = await sendRawRequest(server, createRequestText(''));
    assert.match(output, /^HTTP\/1.1 110 unknown\r\nProgress: 50\r\n\r\nHTTP\/1.1 200 OK/);
  });
});

test('isValidHeaderName and isValidHeaderValue', () => {
  assert.deepEqual(['a-b', 'a b', '', 1].map(http.isValidHeaderName), [true, false, false, false]);
  const checkValues = (options) => ['é', 1, '\x01', '\n', undefined].map((v) => http.isValidHeaderValue(v, options));
  assert.deepEqual(checkValues(), [true, true, false, false, false]);
  assert.deepEqual(checkValues({ httpValidation: 'relaxed' }), [true, true, true, false, false]);
});

test('relaxed validation permits control characters, but no line breaks', () => {
  const listener = mustCall((request, response) => {
    assert.throws(() => response.writeHead(200, 'OK', { a: '\x01\n' }), { code: 'ERR_INVALID_CHAR' });
    assert.throws(() => response.setHeader('a', '\0'), { code: 'ERR_INVALID_CHAR' });
    response.setHeader('a', request.headers.a).end();
  });
  return withServer({ httpValidation: 'relaxed' }, listener, async (origin, server) => {
    const headers = { a: 'x\x01' };
    const [response] = await once(http.get(origin, { headers, httpValidation: 'relaxed' }), 'response');
    assert.equal(response.resume().headers.a, 'x\x01');
    assert.throws(() => http.get(origin, { headers }), { code: 'ERR_INVALID_CHAR' });
    assert.match(await sendRawRequest(server, createRequestText('a: b\n')), /^HTTP\/1.1 400/);
  });
});

test('httpValidation conflicts with insecureHTTPParser', () => {
  const options = { httpValidation: 'strict', insecureHTTPParser: false };
  assert.throws(() => http.createServer(options), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a request with more than maxHeadersCount fields is rejected', () => {
  const listener = mustCall((_request, response) => response.end());
  return withServer({}, listener, async (_origin, server) => {
    assert.match(await sendRawRequest(server, createRequestText('a:b\r\n'.repeat(998))), /^HTTP\/1.1 200/);
    assert.match(await sendRawRequest(server, createRequestText('a:b\r\n'.repeat(999))), /^HTTP\/1.1 431/);
  });
});

test('the Host header of a CONNECT request is its target', () => {
  const request = http.request({ method: 'CONNECT', host: '127.0.0.1', path: 'a:1', createConnection() {} });
  assert.equal(request.getHeader('host'), 'a:1');
});
