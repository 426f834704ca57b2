// requires: crypto
const assert = require('node:assert/strict');
const { X509Certificate } = require('node:crypto');
const { rootCertificates } = require('node:tls');
const { test } = require('../harness');

test('a certificate is cloned as a certificate', () => {
  const certificate = new X509Certificate(rootCertificates[0]);
  assert.equal(structuredClone(certificate).fingerprint256, certificate.fingerprint256);
});
