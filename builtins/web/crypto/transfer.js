// Makes CryptoKeys, new or from key data, and writes them out.

const { Buffer } = require('node/buffer');
const { bitLength, toBigInt, toArrayBuffer } = require('node/crypto/bytes');
const { ALGORITHMS, convert, normalize } = require('web/crypto/algorithms');
const { makeKey, domError } = require('web/crypto/key');

const dataError = (message, cause) => domError('Data', message, cause);
const asn1 = () => require('node/crypto/keys/asn1');
const secretKey = (bytes) => ({ kind: /** @type {const} */ ('secret'), secret: Buffer.from(toArrayBuffer(bytes)) });

function checkUsages(name, usages, kinds) {
  const allowed = kinds.flatMap((kind) => ALGORITHMS[name].usages[kind] ?? []);
  if (usages.every((usage) => allowed.includes(usage))) return;
  const article = name === 'HMAC' ? '' : /^(?:AES|RSA|E|X)/.test(name) ? 'an ' : 'a ';
  throw domError('Syntax', `Unsupported key usage for ${article}${name} key`);
}

function checkHmacLength(length, dictionary, errorName) {
  if (length === 0) throw domError(errorName, `${dictionary}.length cannot be 0`);
  if (length % 8) throw domError('NotSupported', `Unsupported ${dictionary}.length`);
}

/** Checks that a key suits an algorithm, and gives the key's `algorithm`. */
function describe({ name, hash, namedCurve, length }, record) {
  const { type } = ALGORITHMS[name];
  const bits = record.secret?.length * 8;
  if (ALGORITHMS[name].usages.secret ? record.kind !== 'secret' : record.type !== type)
    throw dataError('Invalid key type');
  switch (type) {
    case 'rsa':
      return { name, modulusLength: bitLength(record.parts[0]), publicExponent: new Uint8Array(record.parts[1]), hash };
    case 'ec':
      if (record.curve.jwk !== namedCurve) throw dataError('Named curve mismatch');
      return { name, namedCurve };
    case 'hmac':
      if (length !== undefined) checkHmacLength(length, 'HmacImportParams', 'Data');
      if (bits === 0) throw dataError('Zero-length key is not supported');
      if (bits !== (length ?? bits)) throw dataError('Invalid key length');
      return { name, hash, length: bits };
    case 'aes':
      if (![128, 192, 256].includes(bits)) throw dataError('Invalid key length');
      return { name, length: bits };
    default:
      if (type === 'chacha' && bits !== 256) throw dataError('Invalid key length');
      return { name };
  }
}

/** @type {(record: any, parameters: any, extractable: boolean, usages: string[]) => any} */
function adopt(record, parameters, extractable, usages) {
  const { name } = parameters;
  if (extractable && ALGORITHMS[name].type === 'kdf') throw domError('Syntax', `${name} keys are not extractable`);
  if (record.kind in ALGORITHMS[name].usages) checkUsages(name, usages, [record.kind]);
  const algorithm = describe(parameters, record);
  if (usages.length === 0 && record.kind !== 'public') {
    throw domError('Syntax', `Usages cannot be empty when importing a ${record.kind} key.`);
  }
  return makeKey(record, algorithm, extractable, usages);
}

/** @type {(record: any, algorithm: any, extractable: any, usages: any) => any} For `keyObject.toCryptoKey()`. */
const fromRecord = (record, algorithm, extractable, usages) =>
  adopt(record, normalize(algorithm, 'importKey'), Boolean(extractable), convert.usages(usages, 'keyUsages'));

/** @type {(parameters: any) => number | null} The bits that a secret key needs; null where any number will do. */
function keyLength({ name, hash, length }) {
  const { type } = ALGORITHMS[name];
  if (type === 'hmac' && length !== undefined) checkHmacLength(length, 'HmacKeyGenParams', 'Operation');
  if (type === 'aes' && ![128, 192, 256].includes(length))
    throw domError('Operation', 'AES key length must be 128, 192, or 256 bits');
  if (type === 'kdf') return null;
  return length ?? (type === 'hmac' ? ALGORITHMS[hash.name].blockBits : 256);
}

/** @type {(parameters: any, extractable: boolean, usages: string[]) => Promise<any>} */
async function generate(parameters, extractable, usages) {
  const { name, publicExponent } = parameters;
  const { type, usages: allowed } = ALGORITHMS[name];
  checkUsages(name, usages, Object.keys(allowed));
  const usagesOf = (kind) => allowed[kind].filter((usage) => usages.includes(usage));
  const bits = allowed.secret && keyLength(parameters);
  if (usagesOf(allowed.secret ? 'secret' : 'private').length === 0) {
    throw domError('Syntax', 'Usages cannot be empty when creating a key.');
  }
  if (allowed.secret)
    return adopt(secretKey(require('node/crypto/random').randomBytes(bits / 8)), parameters, extractable, usages);

  const { planKey, runPlan } = require('node/crypto/keys/generate');
  const options = { ...parameters, publicExponent: publicExponent && Number(toBigInt(publicExponent)) };
  const record = await require('web/crypto/operations').inBackground((done) => runPlan(planKey(type, options), done));
  return {
    publicKey: adopt(require('node/crypto/keys/record').publicHalf(record), parameters, true, usagesOf('public')),
    privateKey: adopt(record, parameters, extractable, usagesOf('private')),
  };
}

/** The "alg" of a JSON Web Key, where one is defined. */
function jwkAlgorithm({ name, hash, length }) {
  if (name.startsWith('AES-')) return `A${length}${name.slice(4)}`;
  if (name === 'ChaCha20-Poly1305') return 'C20P';
  if (name === 'Ed25519') return name;
  if (!hash?.name.startsWith('SHA-')) return undefined;
  const size = hash.name.slice(4);
  if (name === 'RSA-OAEP') return size === '1' ? name : `${name}-${size}`;
  return { HMAC: 'HS', 'RSA-PSS': 'PS', 'RSASSA-PKCS1-v1_5': 'RS' }[name] + size;
}

function checkJwk(jwk, { name, namedCurve }, extractable, usages) {
  const { type, usages: allowed, sign } = ALGORITHMS[name];
  const kty = allowed.secret ? 'oct' : ({ rsa: 'RSA', ec: 'EC' }[type] ?? 'OKP');
  if (!jwk?.kty) throw dataError('Invalid keyData');
  if (jwk.kty !== kty) throw dataError('Invalid JWK "kty" Parameter');
  if (kty === 'EC' && jwk.crv !== namedCurve) throw dataError('JWK "crv" does not match the requested algorithm');
  if (kty === 'OKP' && jwk.crv !== name) throw dataError('JWK "crv" Parameter and algorithm name mismatch');
  if (usages.length > 0 && jwk.use !== undefined && jwk.use !== (sign ? 'sig' : 'enc'))
    throw dataError('Invalid JWK "use" Parameter');
  if (jwk.key_ops !== undefined) {
    const operations = [...jwk.key_ops];
    if (new Set(operations).size < operations.length) throw dataError('Duplicate key operation');
    if (!usages.every((usage) => operations.includes(usage))) throw dataError('Key operations and usage mismatch');
  }
  if (jwk.ext === false && extractable) throw dataError('JWK "ext" Parameter and extractable mismatch');
}

function checkJwkAlgorithm({ alg }, algorithm) {
  const { name, namedCurve } = algorithm;
  const expected = name === 'ECDSA' ? `ES${namedCurve.slice(2).replace('521', '512')}` : jwkAlgorithm(algorithm);
  if (alg === undefined || expected === undefined || alg === expected || (name === 'Ed25519' && alg === 'EdDSA'))
    return;
  throw dataError('JWK "alg" does not match the requested algorithm');
}

/** The kind of key that a format holds for an algorithm, if they go together. */
function kindIn(format, name, isPrivateJwk) {
  const { type, usages } = ALGORITHMS[name];
  if (usages.secret) {
    const fits =
      format === 'raw-secret' || (format === 'raw' && type !== 'chacha') || (format === 'jwk' && type !== 'kdf');
    return fits ? 'secret' : undefined;
  }
  if (format === 'pkcs8' || (format === 'jwk' && isPrivateJwk)) return 'private';
  return format === 'spki' || format === 'jwk' || (type !== 'rsa' && ['raw', 'raw-public'].includes(format))
    ? 'public'
    : undefined;
}

function readRecord(format, data, { name, namedCurve }, kind) {
  if (kind === 'secret') return secretKey(format === 'jwk' ? Buffer.from(data.k, 'base64url') : data);
  if (format === 'jwk') return require('node/crypto/keys/jwk').fromJwk(data, kind === 'private');
  if (format === 'spki' || format === 'pkcs8') return asn1().readers[format](Buffer.from(data));
  const options = { format: 'raw-public', asymmetricKeyType: ALGORITHMS[name].type, namedCurve };
  return require('node/crypto/keys/raw').fromRaw(Buffer.from(data), options);
}

/** @type {(format: string, data: any, parameters: any, extractable: boolean, usages: string[]) => any} */
function importKey(format, data, parameters, extractable, usages) {
  const { name } = parameters;
  const kind = kindIn(format, name, format === 'jwk' && data?.d !== undefined);
  if (!kind) throw domError('NotSupported', `Unable to import ${name} using ${format} format`);
  checkUsages(name, usages, [kind]);
  if (format === 'jwk') checkJwk(data, parameters, extractable, usages);
  let record;
  try {
    record = readRecord(format, data, parameters, kind);
  } catch (cause) {
    throw dataError('Invalid keyData', cause);
  }
  if (format === 'jwk') checkJwkAlgorithm(data, describe(parameters, record));
  return adopt(record, parameters, extractable, usages);
}

/** @type {(format: string, key: import('./key').Slots) => any} */
function exportKey(format, { record, algorithm, extractable, usages }) {
  const { name } = algorithm;
  if (ALGORITHMS[name].type === 'kdf') throw domError('NotSupported', `${name} key export is not supported`);
  if (!extractable) throw domError('InvalidAccess', 'key is not extractable');
  const kind = kindIn(format, name, record.kind === 'private');
  if (kind !== record.kind) {
    throw domError(
      kind ? 'InvalidAccess' : 'NotSupported',
      `Unable to export ${name} ${record.kind} key using ${format} format`,
    );
  }
  if (format.startsWith('raw')) return toArrayBuffer(kind === 'secret' ? record.secret : record.point);
  if (format !== 'jwk') return toArrayBuffer(asn1().writers[format](record));
  const alg = jwkAlgorithm(algorithm);
  return { key_ops: [...usages], ext: true, ...(alg && { alg }), ...require('node/crypto/keys/jwk').toJwk(record) };
}

module.exports = { adopt, fromRecord, keyLength, generate, importKey, exportKey };
