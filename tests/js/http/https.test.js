// requires: crypto openssl
const assert = require('node:assert/strict');
const https = require('node:https');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('../harness');
const { issue } = require('../tls/pki');

test('a kept connection serves only requests that would have trusted it', async () => {
  const { key, cert } = issue();
  const server = https.createServer({ key, cert }, (request, response) => response.end(`${request.socket.remotePort}`));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${server.address().port}/`;
  const get = async (options) => text((await once(https.get(url, options), 'response'))[0]);
  try {
    assert.equal(await get({ ca: cert }), await get({ ca: cert }));
    await assert.rejects(get({}), { code: 'DEPTH_ZERO_SELF_SIGNED_CERT' });
    await assert.rejects(get({ ca: cert, checkServerIdentity: () => new Error('not pinned') }), /not pinned/);
    await assert.rejects(fetch(url), (error) => error.cause.code === 'DEPTH_ZERO_SELF_SIGNED_CERT');
  } finally {
    server.close().closeAllConnections();
  }
});
