// requires: crypto openssl nginx
const assert = require('node:assert/strict');
const { once } = require('node:events');
const https = require('node:https');
const { test, createTempDirectory } = require('../harness');
const { host, textOf, freePort, withDaemon } = require('./loopback');
const { PAST, issue, authority } = require('./pki');

test('fetches from nginx, and refuses its expired, untrusted and misnamed sites', async () => {
  const root = authority('Root');
  const named = (name, options) => issue({ issuer: root, extensions: [`subjectAltName=DNS:${name}`], ...options });
  const sites = {
    'good.test': named('good.test', { type: 'rsa' }),
    'expired.test': named('expired.test', { dates: PAST }),
    'untrusted.test': named('untrusted.test', { issuer: authority('Stranger') }),
    'misnamed.test': named('other.test'),
  };
  const port = await freePort();
  const servers = Object.entries(sites).map(
    ([name, { certFile, keyFile }]) => `server {
      listen ${host}:${port} ssl; server_name ${name}; ssl_certificate ${certFile}; ssl_certificate_key ${keyFile};
      return 200 "$ssl_protocol $ssl_client_verify";
    }`,
  );
  const tempPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const folder = createTempDirectory({
    'nginx.conf': `user root; daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
      http {
        access_log off; ${tempPaths.join(' ')}
        ssl_protocols TLSv1.2 TLSv1.3; ssl_verify_client optional; ssl_client_certificate ${root.certFile};
        ${servers.join('\n')}
      }`,
  });

  async function get(servername, options) {
    const [response] = await once(
      https.get({ host, port, headers: { host: servername }, ca: root.cert, agent: false, ...options }),
      'response',
    );
    return textOf(response);
  }

  await withDaemon('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], port, async () => {
    assert.equal(await get('good.test'), 'TLSv1.3 NONE');
    assert.equal(await get('good.test', { maxVersion: 'TLSv1.2', ...issue({ issuer: root }) }), 'TLSv1.2 SUCCESS');
    await assert.rejects(get('expired.test'), { code: 'CERT_HAS_EXPIRED' });
    await assert.rejects(get('untrusted.test'), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
    await assert.rejects(get('misnamed.test'), { code: 'ERR_TLS_CERT_ALTNAME_INVALID' });
  });
});
