// Makes certificates with the openssl command, in a folder that is removed at exit.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { createTempDirectory } = require('../harness');

const AUTHORITY = 'basicConstraints=critical,CA:TRUE';
const LOCAL = 'subjectAltName=DNS:localhost,IP:127.0.0.1';
const PAST = ['20200101000000Z', '20210101000000Z'];
const FUTURE = ['20900101000000Z', '20910101000000Z'];
const KEY_TYPES = {
  ec: ['ec', '-pkeyopt', 'ec_paramgen_curve:P-256'],
  p384: ['ec', '-pkeyopt', 'ec_paramgen_curve:P-384'],
  rsa: ['rsa:2048'],
  ed25519: ['ed25519'],
};

const folder = createTempDirectory({
  'index.txt': '',
  'ca.cnf': `[ca]
default_ca = own
[own]
database = index.txt
new_certs_dir = .
rand_serial = yes
unique_subject = no
default_md = default
default_crl_days = 30
policy = any
[any]
commonName = optional
`,
});

const openssl = (...args) => execFileSync('openssl', args, { cwd: folder, stdio: 'pipe' });
const signer = (issuer) => ['-config', 'ca.cnf', '-keyfile', issuer.keyFile, '-cert', issuer.certFile];

let count = 0;

/** Gives `{ key, cert, keyFile, certFile }`. Without `issuer`, the certificate signs itself. */
function issue({ name = 'localhost', issuer, extensions = [LOCAL], dates, type = 'ec' } = {}) {
  const [keyFile, certFile, request, extensionFile] = ['key', 'crt', 'csr', 'ext'].map((ending) =>
    path.join(folder, `${count}.${ending}`),
  );
  count++;
  fs.writeFileSync(extensionFile, `${extensions.join('\n')}\n`);
  openssl(
    'req',
    '-new',
    '-newkey',
    ...KEY_TYPES[type],
    '-nodes',
    '-keyout',
    keyFile,
    '-subj',
    `/CN=${name}`,
    '-out',
    request,
  );
  const [start, end] = dates ?? [PAST[0], FUTURE[0]];
  const by = issuer ? signer(issuer) : ['-config', 'ca.cnf', '-keyfile', keyFile, '-selfsign'];
  openssl(
    'ca',
    '-batch',
    '-notext',
    ...by,
    '-extfile',
    extensionFile,
    '-startdate',
    start,
    '-enddate',
    end,
    '-in',
    request,
    '-out',
    certFile,
  );
  return { key: fs.readFileSync(keyFile, 'utf8'), cert: fs.readFileSync(certFile, 'utf8'), keyFile, certFile };
}

const authority = (name, options) => issue({ name, extensions: [AUTHORITY], ...options });

/** Revokes a certificate, and gives its issuer's list. */
function revoke(issuer, { certFile }) {
  openssl('ca', ...signer(issuer), '-revoke', certFile);
  fs.writeFileSync(path.join(folder, 'crlnumber'), '01\n');
  fs.writeFileSync(
    path.join(folder, 'crl.cnf'),
    fs.readFileSync(path.join(folder, 'ca.cnf'), 'utf8').replace('[own]', '[own]\ncrlnumber = crlnumber'),
  );
  return openssl('ca', ...signer(issuer).with(1, 'crl.cnf'), '-gencrl');
}

module.exports = { AUTHORITY, LOCAL, PAST, FUTURE, folder, openssl, issue, authority, revoke };
