// What the runtime says of itself.

const { mote, quickjs, hasCrypto, hasIntl } = internalBinding('process').versions();
const { armVersion, isHardFloat } = internalBinding('addon');

// Packages test `v8`, `uv`, `modules` and `openssl` for the API level, so those are the followed release's.
const versions = {
  node: process.version.slice(1),
  modules: '147',
  mote,
  napi: '10',
  quickjs,
  uv: '1.52.1',
  v8: '14.6.202.34',
};
if (hasCrypto) versions.openssl = '3.5.10';
for (const name of Object.keys(versions)) Object.defineProperty(versions, name, { writable: false });

const features = {
  inspector: false,
  debug: false,
  uv: true,
  ipv6: true,
  tls_alpn: hasCrypto,
  tls_sni: hasCrypto,
  tls_ocsp: false,
  tls: hasCrypto,
  openssl_is_boringssl: false,
  dtls: false,
  quic: false,
  cached_builtins: true,
  require_module: !require('internal/options').noRequireModule,
  typescript: false,
};

const config = Object.freeze({
  target_defaults: Object.freeze({ default_configuration: 'Release' }),
  variables: Object.freeze({
    ...(armVersion && { arm_version: armVersion, arm_float_abi: isHardFloat ? 'hard' : 'soft' }),
    asan: 0,
    host_arch: process.arch,
    target_arch: process.arch,
    napi_build_version: versions.napi,
    node_module_version: Number(versions.modules),
    node_shared: false,
    node_use_openssl: hasCrypto,
    icu_small: true,
    v8_enable_i18n_support: Number(hasIntl),
    v8_enable_inspector: 0,
  }),
});

// node-gyp builds an addon against the headers at `headersUrl`.
const downloadUrl = `https://nodejs.org/download/release/${process.version}/node-${process.version}`;
const release = {
  name: 'node',
  lts: 'Lithium',
  sourceUrl: `${downloadUrl}.tar.gz`,
  headersUrl: `${downloadUrl}-headers.tar.gz`,
};

module.exports = { versions, features, config, release, debugPort: 9229 };
