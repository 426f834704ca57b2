// tls.checkServerIdentity(): whether a certificate is for the host that was asked for (RFC 6125).

const { createCodedError } = require('internal/errors');

const { ipVersion, parseIp } = internalBinding('socket');

/** Splits "DNS:a, IP Address:b", where a value may be a JSON string. */
function readAltNames(text) {
  const names = [];
  const entry = /([^:",]*):?("(?:[^"\\]|\\.)*"|[^"]*?)(?:, |$)/y;
  while (entry.lastIndex < text.length) {
    const [, kind, value] = entry.exec(text) ?? [];
    try {
      names.push({ kind, value: value.startsWith('"') ? JSON.parse(value) : value });
    } catch {
      throw createCodedError('ERR_TLS_CERT_ALTNAME_FORMAT');
    }
  }
  return names;
}

// Only ASCII changes case, or a look-alike could match.
const labelsOf = (name) =>
  name
    .replace(/\.$/, '')
    .replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
    .split('.');

/** A wildcard stands in the first label only, with at least two labels after it, and never in an IDNA label. */
function matches(host, pattern) {
  if (!pattern || /[^!-~]/.test(pattern)) return false;
  const [[hostFirst, ...hostRest], [first, ...rest]] = [labelsOf(host), labelsOf(pattern)];
  if (first === '' || rest.includes('') || rest.length !== hostRest.length || rest.join('.') !== hostRest.join('.'))
    return false;
  const pieces = first.split('*');
  if (pieces.length === 1 || first.includes('xn--')) return first === hostFirst;
  if (pieces.length > 2 || rest.length < 2 || hostFirst.length < first.length - 1) return false;
  return hostFirst.startsWith(pieces[0]) && hostFirst.endsWith(pieces[1]);
}

function findMismatch(host, { subject, subjectaltname }) {
  const altNames = subjectaltname ? readAltNames(subjectaltname) : [];
  const valuesOf = (wanted) => altNames.filter(({ kind }) => kind === wanted).map(({ value }) => value);
  if (ipVersion(host)) {
    const addresses = valuesOf('IP Address').map((address) => parseIp(address)?.[0]);
    return addresses.includes(parseIp(host)?.[0] ?? host)
      ? undefined
      : `IP: ${host} is not in the cert's list: ${addresses.join(', ')}`;
  }
  const dnsNames = valuesOf('DNS');
  if (dnsNames.length === 0 && !subject?.CN) return 'Cert does not contain a DNS name';
  // Name resolution uses the IDNA form, which can have more labels than `host`.
  const asciiHost = require('node/dns/common').toAscii(host);
  if ((dnsNames.length > 0 ? dnsNames : [subject.CN].flat()).some((pattern) => matches(asciiHost, pattern)))
    return undefined;
  if (dnsNames.length > 0) return `Host: ${host}. is not in the cert's altnames: ${subjectaltname}`;
  return `Host: ${host}. is not cert's CN: ${subject.CN}`;
}

/** @type {(hostname: string, cert: any) => Error | undefined} */
function checkServerIdentity(hostname, cert) {
  const host = `${hostname}`.replace(/\.$/, '');
  const reason = findMismatch(host, cert);
  return reason === undefined ? undefined : createCodedError('ERR_TLS_CERT_ALTNAME_INVALID', reason, host, cert);
}

module.exports = { checkServerIdentity };
