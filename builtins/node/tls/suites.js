// Chooses among rustls's cipher suites, key exchange groups and protocol versions by OpenSSL's names.

const { createCodedError, createNativeError } = require('internal/errors');

const DEFAULT_CIPHERS = [
  'TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256',
  'ECDHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-RSA-AES256-GCM-SHA384:ECDHE-ECDSA-AES256-GCM-SHA384',
  'ECDHE-RSA-CHACHA20-POLY1305:ECDHE-ECDSA-CHACHA20-POLY1305',
].join(':');

const tls13 = (id, name) => ({ id, name, standardName: name, version: 'TLSv1.3', words: [name] });

/** `words` are those that select the suite in a cipher list. */
function tls12(id, signer, cipher, bits, hash) {
  const isAes = cipher === 'AES';
  const name = `ECDHE-${signer}-${isAes ? `AES${bits}-GCM-${hash}` : 'CHACHA20-POLY1305'}`;
  const standardName = `TLS_ECDHE_${signer}_WITH_${isAes ? `AES_${bits}_GCM` : 'CHACHA20_POLY1305'}_${hash}`;
  const words = [
    name,
    standardName,
    cipher,
    `a${signer}`,
    ...'ALL DEFAULT HIGH TLSv1.2 ECDH ECDHE EECDH kECDHE kEECDH'.split(' '),
  ];
  if (isAes) words.push(`AES${bits}`, 'AESGCM');
  if (signer === 'ECDSA') words.push(signer);
  return { id, name, standardName, version: 'TLSv1.2', words };
}

const SUITES_13 = [
  tls13(0x1302, 'TLS_AES_256_GCM_SHA384'),
  tls13(0x1303, 'TLS_CHACHA20_POLY1305_SHA256'),
  tls13(0x1301, 'TLS_AES_128_GCM_SHA256'),
];
const SUITES_12 = [
  tls12(0xc02c, 'ECDSA', 'AES', 256, 'SHA384'),
  tls12(0xc030, 'RSA', 'AES', 256, 'SHA384'),
  tls12(0xcca9, 'ECDSA', 'CHACHA20', 256, 'SHA256'),
  tls12(0xcca8, 'RSA', 'CHACHA20', 256, 'SHA256'),
  tls12(0xc02b, 'ECDSA', 'AES', 128, 'SHA256'),
  tls12(0xc02f, 'RSA', 'AES', 128, 'SHA256'),
];
const SUITES = [...SUITES_13, ...SUITES_12];

/** The first name is the one that is reported. */
const GROUPS = [
  { id: 29, names: ['X25519', 'x25519'], size: 253 },
  { id: 23, names: ['prime256v1', 'P-256', 'secp256r1'], size: 256 },
  { id: 24, names: ['secp384r1', 'P-384'], size: 384 },
];

const VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];

/** Applies a list in OpenSSL's syntax: `A+B` is both, `!` bans, `-` removes and `+` moves to the end. */
function applyRules(rules, available) {
  let chosen = [];
  for (const rule of rules) {
    const sign = '!-+'.includes(rule[0]) ? rule[0] : '';
    const words = rule.slice(sign.length).split('@')[0].split('+');
    const isHit = (suite) => words.every((word) => suite.words.includes(word));
    const others = chosen.filter((suite) => !isHit(suite));
    if (sign === '!') available = available.filter((suite) => !isHit(suite));
    if (sign === '') chosen = [...new Set([...chosen, ...available.filter(isHit)])];
    else chosen = sign === '+' ? [...others, ...chosen.filter(isHit)] : others;
  }
  return chosen;
}

const chosenByList = new Map();

/** @type {(list: string) => typeof SUITES} As in Node, TLS 1.3 keeps its suites unless the list names some. */
function chooseSuites(list) {
  if (chosenByList.has(list)) return chosenByList.get(list);
  const rules = list.split(/[:, ]/).filter(Boolean);
  if (rules.length === 0) throw createCodedError('ERR_INVALID_ARG_VALUE', 'options.ciphers', list);
  const isFor13 = (rule) => /^!?TLS_(?!.*_WITH_)/.test(rule);
  const [rules13, rules12] = [rules.filter(isFor13), rules.filter((rule) => !isFor13(rule))];
  const names13 = rules13.some((rule) => rule[0] !== '!') ? [] : SUITES_13.map(({ name }) => name);
  const chosen = [...applyRules([...names13, ...rules13], SUITES_13), ...applyRules(rules12, SUITES_12)];
  const isKnownToOpenssl = (rule) =>
    /AES|CHACHA|CAMELLIA|ARIA|PSK|DH|RSA|SHA|HIGH|MEDIUM|ALL|DEFAULT|TLSv1|^@/.test(rule);
  if (chosen.length === 0 || (rules12.length > 0 && !rules12.some(isKnownToOpenssl))) {
    throw require('node/tls/errors').sslError('no cipher match');
  }
  if (chosenByList.size < 16) chosenByList.set(list, chosen);
  return chosen;
}

/** @type {(list: string) => number[]} */
function chooseGroups(list) {
  if (list === 'auto') return GROUPS.map(({ id }) => id);
  const names = list.split(/[:/]/).map((name) => name.replace(/^[*?]+/, ''));
  const ids = names.flatMap((name) => GROUPS.find((group) => group.names.includes(name))?.id ?? []);
  if (ids.length > 0) return ids;
  throw createNativeError('ERR_CRYPTO_OPERATION_FAILED', 'Failed to set ECDH curve: mote has X25519, P-256 and P-384');
}

/** @type {(method: string) => string[] | undefined} The one version that a `secureProtocol` allows, if it is fixed. */
function boundsOfMethod(method) {
  const family = /^(SSLv2|SSLv3|SSLv23|TLS|TLSv1|TLSv1_1|TLSv1_2)_(?:client_|server_)?method$/.exec(method)?.[1];
  if (!family) throw createCodedError('ERR_TLS_INVALID_PROTOCOL_METHOD', `Unknown method: ${method}`);
  if (family === 'SSLv2' || family === 'SSLv3')
    throw createCodedError('ERR_TLS_INVALID_PROTOCOL_METHOD', `${family} methods disabled`);
  if (family === 'TLS') return ['TLSv1', 'TLSv1.3'];
  return family === 'SSLv23' ? ['TLSv1', 'TLSv1.2'] : [family.replace('_', '.'), family.replace('_', '.')];
}

/** @type {(options: any) => string[]} */
function chooseVersions({ secureProtocol, minVersion, maxVersion, secureOptions }) {
  const tls = require('node/tls');
  const given = minVersion ?? maxVersion ?? undefined;
  if (secureProtocol && given !== undefined)
    throw createCodedError('ERR_TLS_PROTOCOL_VERSION_CONFLICT', given, secureProtocol);
  const bounds = secureProtocol
    ? boundsOfMethod(secureProtocol)
    : [minVersion ?? tls.DEFAULT_MIN_VERSION, maxVersion ?? tls.DEFAULT_MAX_VERSION];
  const [min, max] = bounds.map((version, i) => {
    if (VERSIONS.includes(version)) return VERSIONS.indexOf(version);
    throw createCodedError('ERR_TLS_INVALID_PROTOCOL_VERSION', version, i ? 'maximum' : 'minimum');
  });
  const isOff = (version) => secureOptions & require('node/crypto/constants')[`SSL_OP_NO_${version.replace('.', '_')}`];
  return VERSIONS.slice(min, max + 1).filter((version) => !secureOptions || !isOff(version));
}

module.exports = {
  DEFAULT_CIPHERS,
  SUITES,
  GROUPS,
  chooseSuites,
  chooseGroups,
  chooseVersions,
  getCiphers: () => SUITES.map(({ name }) => name.toLowerCase()).sort(),
};
