const assert = require('node:assert/strict');
const http2 = require('node:http2');
const { test } = require('../harness');

test('has its constants, and says that the protocol is not built', () => {
  const { HTTP2_HEADER_PATH, HTTP2_METHOD_GET, HTTP_STATUS_NOT_FOUND, NGHTTP2_CANCEL } = http2.constants;
  assert.deepEqual(
    [HTTP2_HEADER_PATH, HTTP2_METHOD_GET, HTTP_STATUS_NOT_FOUND, NGHTTP2_CANCEL],
    [':path', 'GET', 404, 8],
  );
  assert.equal({} instanceof http2.Http2ServerResponse, false);
  assert.throws(() => http2.createServer(), { code: 'ERR_NOT_SUPPORTED' });
});
