// Decides whether a peer's certificate chain is trusted. docs/tls.md has the rules.
//
// webpki validates the path. This file chooses the roots that it may use, lets through a leaf that is itself trusted,
// and names each refusal as OpenSSL does.

const { createNativeError } = require('internal/errors');

const { verifyChain, now } = internalBinding('tls');

const SERVER_AUTH = '1.3.6.1.5.5.7.3.1';
const CLIENT_AUTH = '1.3.6.1.5.5.7.3.2';
const MAX_CERTIFICATES = 32;
// Before mote's first release, so a clock that reads earlier was never set.
const EARLIEST_PLAUSIBLE_TIME = Date.UTC(2026, 0, 1);

const MESSAGES = {
  CERT_HAS_EXPIRED: 'certificate has expired',
  CERT_NOT_YET_VALID: 'certificate is not yet valid',
  CERT_REJECTED: 'certificate rejected',
  CERT_REVOKED: 'certificate revoked',
  CERT_SIGNATURE_FAILURE: 'certificate signature failure',
  CRL_HAS_EXPIRED: 'CRL has expired',
  CRL_SIGNATURE_FAILURE: 'CRL signature failure',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'self-signed certificate',
  INVALID_PURPOSE: 'unsuitable certificate purpose',
  PATH_LENGTH_EXCEEDED: 'path length constraint exceeded',
  SELF_SIGNED_CERT_IN_CHAIN: 'self-signed certificate in certificate chain',
  UNABLE_TO_GET_CRL: 'unable to get certificate CRL',
  UNABLE_TO_GET_ISSUER_CERT: 'unable to get issuer certificate',
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: 'unable to get local issuer certificate',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: 'unable to verify the first certificate',
};

const CODES_OF_WEBPKI = {
  CertExpired: 'CERT_HAS_EXPIRED',
  CertNotValidYet: 'CERT_NOT_YET_VALID',
  CertRevoked: 'CERT_REVOKED',
  CrlExpired: 'CRL_HAS_EXPIRED',
  EndEntityUsedAsCa: 'INVALID_PURPOSE',
  InvalidCrlSignatureForPublicKey: 'CRL_SIGNATURE_FAILURE',
  InvalidSignatureForPublicKey: 'CERT_SIGNATURE_FAILURE',
  PathLenConstraintViolated: 'PATH_LENGTH_EXCEEDED',
  RequiredEkuNotFoundContext: 'INVALID_PURPOSE',
  UnknownRevocationStatus: 'UNABLE_TO_GET_CRL',
};

const ADVICE = {
  UnsupportedCertVersion: 'mote needs X.509 version 3; issue it again with an extension, such as subjectAltName',
  CaUsedAsEndEntity: 'it is marked CA:TRUE; issue it again as CA:FALSE',
};

function refusal(code, detail) {
  if (code === 'CERT_NOT_YET_VALID' && Date.now() < EARLIEST_PLAUSIBLE_TIME) {
    detail = `the system clock reads ${new Date(Date.now()).toISOString()} and seems not to be set`;
  }
  return createNativeError(code, detail ? `${MESSAGES[code]}: ${detail}` : MESSAGES[code]);
}

function dateFault({ notBefore, notAfter }) {
  if (!(now() >= notBefore)) return 'CERT_NOT_YET_VALID';
  return now() <= notAfter ? undefined : 'CERT_HAS_EXPIRED';
}

/**
 * The likeliest path from a leaf upwards, by names alone, for showing and for wording errors.
 * @param {any[]} chain as the peer sent it
 * @param {any} store
 */
function pathOf(chain, store) {
  const path = [chain[0]];
  while (path.length < MAX_CERTIFICATES && !path.at(-1).isSelfIssued) {
    const top = path.at(-1);
    const issuer = [...store.find(top.issuerId), ...chain].find(
      (each) => !path.includes(each) && top.namesAsIssuer(each),
    );
    if (!issuer) break;
    path.push(issuer);
  }
  return path;
}

const holds = (store, { subjectId, raw }) => store.find(subjectId).some((trusted) => trusted.raw.equals(raw));

/** The trusted certificates that a path could pass through or end at. */
function trustedIssuers(chain, store) {
  const names = new Set(chain.map(({ issuerId }) => issuerId));
  const found = [];
  for (const name of names) {
    for (const certificate of store.find(name)) {
      found.push(certificate);
      names.add(certificate.issuerId);
    }
  }
  return found;
}

/** Why no path leads to a trusted root, or undefined if, going by the names, one does. */
function missingRoot(chain, { store, allowsPartialChain }) {
  const path = pathOf(chain, store);
  const top = path.at(-1);
  const isTrusted = holds(store, top);
  if (isTrusted && (top.isSelfIssued || allowsPartialChain)) return top.canBeRoot ? dateFault(top) : 'INVALID_PURPOSE';
  if (isTrusted && path.length > 1) return 'UNABLE_TO_GET_ISSUER_CERT';
  if (top.isSelfIssued) return path.length > 1 ? 'SELF_SIGNED_CERT_IN_CHAIN' : 'DEPTH_ZERO_SELF_SIGNED_CERT';
  return path.length > 1 ? 'UNABLE_TO_GET_ISSUER_CERT_LOCALLY' : 'UNABLE_TO_VERIFY_LEAF_SIGNATURE';
}

function findFault(chain, trust, isOfClient, isForHostName) {
  const { store, crls, allowsPartialChain } = trust;
  const [leaf] = chain;
  if (chain.length > MAX_CERTIFICATES) return refusal('CERT_REJECTED', 'the chain is too long');
  if ((leaf.isSelfIssued || (allowsPartialChain && crls.length === 0)) && holds(store, leaf)) {
    const isForThis = leaf.purposes?.includes(isOfClient ? CLIENT_AUTH : SERVER_AUTH) ?? true;
    const code = isForThis ? dateFault(leaf) : 'INVALID_PURPOSE';
    return code && refusal(code);
  }

  const issuers = trustedIssuers(chain, store);
  const roots = issuers.filter(
    (each) => (allowsPartialChain || each.isSelfIssued) && each.canBeRoot && !dateFault(each),
  );
  const others = [...chain.slice(1), ...issuers.filter((each) => !each.isSelfIssued)];
  const bytesOf = (certificates) => certificates.map(({ raw }) => raw);
  const fault = verifyChain(leaf.raw, bytesOf(others), bytesOf(roots), crls, isOfClient);
  if (fault) {
    const code = CODES_OF_WEBPKI[fault] ?? missingRoot(chain, trust);
    return code ? refusal(code) : refusal('CERT_REJECTED', ADVICE[fault] ?? fault);
  }
  // Such a leaf is matched by its common name, to which webpki does not apply an authority's name constraints.
  if (isForHostName && !leaf.hasDnsName && [...others, ...roots].some((each) => each.extension('nameConstraints'))) {
    return refusal('CERT_REJECTED', 'its authority has name constraints, so it needs a subjectAltName');
  }
}

/**
 * @param {() => any[]} readChain gives the peer's certificates, leaf first, and throws if one is malformed
 * @param {{ store: any, crls: any[], allowsPartialChain: boolean }} trust
 * @param {boolean} isOfClient
 * @param {boolean} isForHostName
 * @returns {(Error & { code: string }) | null}
 */
function verify(readChain, trust, isOfClient, isForHostName) {
  try {
    const chain = readChain();
    if (chain.length === 0) return refusal('UNABLE_TO_GET_ISSUER_CERT');
    return findFault(chain, trust, isOfClient, isForHostName) ?? null;
  } catch (error) {
    return refusal('CERT_REJECTED', `it is malformed (${error.message})`);
  }
}

module.exports = { verify, pathOf };
