// requires: curl
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { promisify } = require('node:util');
const { test, createTempDirectory } = require('../harness');
const { withServer, describe } = require('./support');

const curl = async (...args) => (await promisify(execFile)('curl', ['-q', '-sS', '--noproxy', '*', ...args])).stdout;

test('curl uploads in chunks after 100 Continue', () =>
  withServer({}, describe, async (origin) => {
    const content = 'é'.repeat(70000);
    const file = `${createTempDirectory({ content })}/content`;
    const seen = JSON.parse(
      await curl('-T', file, '-H', 'Transfer-Encoding: chunked', '-H', 'Expect: 100-continue', origin),
    );
    assert.deepEqual([seen.method, seen.body], ['PUT', content]);
  }));

test('curl reuses a connection, and reads streamed bodies in HTTP/1.1 and 1.0', () => {
  const answer = (_, response) => {
    response.write('one ');
    setImmediate(() => response.end('two '));
  };
  return withServer({}, answer, async (origin) => {
    assert.equal(await curl('-w', '%{num_connects};', origin, origin), 'one two 1;one two 0;');
    assert.equal(await curl('--http1.0', origin), 'one two ');
    assert.match(await curl('--head', origin), /^HTTP\/1.1 200 OK\r\n.*\r\n\r\n$/s);
  });
});
