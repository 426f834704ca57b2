// The Referer header, by the Referrer Policy standard.

const MAX_REFERRER_LENGTH = 4096;

const isTrustworthy = ({ protocol, hostname }) =>
  protocol === 'https:' || /^(?:127(?:\.\d+){3}|\[::1\]|(?:.+\.)?localhost\.?)$/.test(hostname);

/**
 * @param {string} referrer an HTTP(S) URL
 * @param {InstanceType<typeof import('web/url').URL>} target
 * @param {string} policy
 * @returns {string} the part of `referrer` that `policy` reveals to `target`, which may be empty
 */
function restrictReferrer(referrer, target, policy) {
  const source = new (require('web/url').URL)(referrer);
  const isSameOrigin = source.origin === target.origin;
  if (policy === 'no-referrer' || (policy === 'same-origin' && !isSameOrigin)) return '';
  if (isTrustworthy(source) && !isTrustworthy(target) && /^$|strict|downgrade/.test(policy)) return '';
  source.username = source.password = source.hash = '';
  const allowsPath = /unsafe|downgrade/.test(policy) || (isSameOrigin && !/^(?:strict-)?origin$/.test(policy));
  return allowsPath && source.href.length <= MAX_REFERRER_LENGTH ? source.href : `${source.origin}/`;
}

module.exports = { restrictReferrer };
