// Recognises private keys and credentials, which a build must not pick up by accident.

const fs = require('node/fs');
const { withoutBom } = require('internal/resolve/packages');

const KEY_NAME =
  /(?:\.(?:key|p8|p12|pfx|pk8|pkcs8|pkcs12|jks|keystore|ppk)|key\.der|\/id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?)$/i;
const PEM_KEY = /PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn])*[\w+/:= .,-]{16}/;
const WEB_KEY_SECRET = /"[dk]"\s*:\s*"[\w-]{16}/;
const CONFIGURATION_NAME =
  /\.(?:ya?ml|toml|ini|conf|cfg|env|properties)$|\/(?:env\.(?![cm]?js$)\w+|npmrc|credentials)$/i;
/** Most JSON files are data, in which a property named "token" is no secret. */
const JSON_CONFIGURATION_NAME = /(?:config|settings|secret|cred|backup|auth|token)[^/]*\.json$/i;
const BACKUP_SUFFIX = /(?:\.(?:bak|backup|old|orig|save)|~)$/i;
/** In a translation, "password" sets a label. */
const TRANSLATION_PATH = /\/(?:locales?|i18n|l10n|lang(?:uage)?s?|translations?)\//i;
const SECRET_DOTFILE_NAME =
  /\/\.(?:git|ht|[^/]*(?:rc\b|env|secret|token|key|pass|cred|auth|session|cookie|conf))[^/]*$/i;
const CREDENTIALS = [
  // A setting whose value is on the same line and is not empty, a boolean or a mapping; or is a YAML list of bytes.
  /(?:^[ \t-]*(?:export )?|[{,][ \t]*)["']?[\w./:@-]{0,64}(?:password|passwd|secret|token|[_-]key|apikey)["']?[ \t]*[:=](?:[ \t]*(?!""|''|(?:null|true|false)\b)[^\s{#]|\s+- \d)/im,
  /^[^#\n]{0,256}:\/\/[^\s/:@]{0,64}:[^\s/@]{1,256}@/m,
  // The backup of a Zigbee coordinator.
  /"network_key"\s*:\s*\{\s*"key"\s*:\s*"/,
];
/** Key files are small, and looking through large ones would slow the build. */
const MAX_KEY_FILE_BYTES = 1 << 20;

/**
 * @param {string} file
 * @param {number} size
 */
function isKey(file, size) {
  if (KEY_NAME.test(file)) return true;
  if (size > MAX_KEY_FILE_BYTES || /\.[cm]?js$/.test(file)) return false;
  const content = fs.readFileSync(file);
  const has = (hint, pattern) => content.includes(hint) && pattern.test(content.latin1Slice());
  return has('PRIVATE KEY', PEM_KEY) || has('"kty"', WEB_KEY_SECRET);
}

/** @type {(file: string) => boolean} */
function containsCredential(file) {
  const text = withoutBom(fs.readFileSync(file, 'utf8'));
  return CREDENTIALS.some((pattern) => pattern.test(text));
}

/**
 * Whether `file` is a configuration file, or a backup of one, that sets a password, a token or a key. Some installed
 * applications keep theirs in their package's directory.
 * @param {string} file
 * @param {string} relativePath the path of `file` from the package's directory, with a leading slash
 * @param {number} size
 * @returns {boolean}
 */
function hasCredential(file, relativePath, size) {
  if (size > MAX_KEY_FILE_BYTES || TRANSLATION_PATH.test(relativePath)) return false;
  const name = relativePath.replace(BACKUP_SUFFIX, '');
  return (CONFIGURATION_NAME.test(name) || JSON_CONFIGURATION_NAME.test(name)) && containsCredential(file);
}

/**
 * Whether the name or the content of the dotfile `file` suggests that it holds a secret.
 * @param {string} file
 * @returns {boolean}
 */
function isSecretDotfile(file) {
  const { size } = fs.statSync(file);
  if (SECRET_DOTFILE_NAME.test(file) || size > MAX_KEY_FILE_BYTES) return true;
  return isKey(file, size) || containsCredential(file);
}

module.exports = { isKey, hasCredential, isSecretDotfile };
