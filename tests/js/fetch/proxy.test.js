// Proxies are not implemented, so a request that should use one must fail instead of connecting directly.
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const { promisify } = require('node:util');
const { test } = require('../harness');
const { withServer } = require('../http/support');

const withOrigin = (body) => withServer({}, (_, response) => response.end(), body);

test('proxyEnv rejects only the requests to which a proxy applies', () =>
  withOrigin(async (origin) => {
    const { port } = new URL(origin);
    const send = (proxyEnv) => once(http.get(origin, { agent: new http.Agent({ proxyEnv }) }), 'response');
    await send({});
    await send({ HTTPS_PROXY: origin });
    for (const NO_PROXY of ['*', 'a.test, 127.0.0.1', `127.0.0.1:${port}`, '127.0.0.0-127.0.0.9']) {
      await send({ HTTP_PROXY: origin, NO_PROXY });
    }
    for (const no_proxy of ['', '27.0.0.1', '127.0.0.1:1', '127.0.0.2-127.0.0.9']) {
      await assert.rejects(send({ http_proxy: origin, no_proxy }), { code: 'ERR_NOT_SUPPORTED' });
    }
  }));

test('NODE_USE_ENV_PROXY applies to the global agent, fetch and WebSocket', () =>
  withOrigin(async (origin) => {
    const source = `
      http.get('${origin}', (response) => console.log(response.resume().statusCode)).on('error', (error) => console.log(error.code));
      fetch('${origin}').then((response) => console.log(response.status), (error) => console.log(error.cause.code));
      new WebSocket('${origin}').onerror = ({ error }) => console.log(error.cause?.code ?? 200);`;
    const run = async (variables) => {
      const env = { ...process.env, http_proxy: origin, no_proxy: 'a.test', ...variables };
      return (await promisify(execFile)(process.execPath, ['-e', source], { env })).stdout;
    };
    assert.equal(await run({ NODE_USE_ENV_PROXY: '1' }), 'ERR_NOT_SUPPORTED\n'.repeat(3));
    assert.equal(await run({ NODE_USE_ENV_PROXY: '1', no_proxy: '127.0.0.1' }), '200\n'.repeat(3));
    assert.equal(await run({ NODE_USE_ENV_PROXY: '0' }), '200\n'.repeat(3));
  }));

test('a dispatcher is rejected, except for the default one that undici installs', () =>
  withOrigin(async (origin) => {
    await assert.rejects(fetch(origin, { dispatcher: {} }), { code: 'ERR_NOT_SUPPORTED' });
    const key = Symbol.for('undici.globalDispatcher.1');
    globalThis[key] = new (class ProxyAgent {})();
    await assert.rejects(fetch(origin), (error) => error.cause.code === 'ERR_NOT_SUPPORTED');
    globalThis[key] = new (class Agent {})();
    assert.equal((await fetch(origin)).status, 200);
  }));
