// Resolves one legacy URL against another. It follows RFC 3986, except that a relative base stays relative.

const AUTHORITY = ['auth', 'host', 'port', 'hostname'];

function copy(target, source, keys) {
  for (const key of keys) target[key] = source[key] ?? null;
}

/** Removes "." and ".." segments. With `mayClimb`, a ".." that has nothing to remove stays. */
function removeDots(path, mayClimb) {
  const isAbsolute = path[0] === '/';
  const segments = (isAbsolute ? path.slice(1) : path).split('/');
  const kept = [];
  for (const segment of segments) {
    if (segment !== '.' && segment !== '..') kept.push(segment);
    else if (segment === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (segment === '..' && mayClimb && !isAbsolute) kept.push(segment);
  }
  if (/^\.\.?$/.test(segments.at(-1))) kept.push('');
  return (isAbsolute ? '/' : '') + kept.join('/');
}

const merge = (base, path) => (path[0] === '/' ? path : base.slice(0, base.lastIndexOf('/') + 1) + path);

function switchScheme(url, reference, isSlashed) {
  const slashes = url.slashes || reference.slashes;
  Object.assign(url, reference);
  if (!isSlashed(url.protocol)) return url;
  url.slashes = slashes;
  if (!url.host && url.protocol !== 'file:') {
    // "https:/host/path" has lost a slash: its first segment is the host.
    const [host, ...segments] = (url.pathname ?? '').replace(/^\/+/, '').split('/');
    url.host = url.hostname = host;
    url.pathname = `/${segments.join('/')}`;
  }
  url.host ??= '';
  url.hostname ||= url.host;
  return url;
}

/** In a scheme such as "mailto:" the parser's host is just the first segment of the path. */
function resolveOpaque(url, reference) {
  const pathOf = ({ auth, host, pathname }) => (auth ? `${auth}@` : '') + (host ?? '') + (pathname ?? '');
  const own = pathOf(reference);
  let path = pathOf(url);
  if (own !== '' || reference.slashes) {
    const isWhole = reference.host || reference.slashes;
    const joined = isWhole ? own : merge(path, own);
    path = removeDots(joined, false);
  }
  const slash = path.includes('/') ? path.indexOf('/') : path.length;
  const at = path.lastIndexOf('@', slash);
  url.auth = at > 0 ? path.slice(0, at) : null;
  url.host = path.slice(at > 0 ? at + 1 : 0, slash);
  url.port = url.hostname = null;
  url.parseHost();
  url.hostname = url.hostname?.replace(/^\[(.*)\]$/, '$1') ?? '';
  url.pathname = path.slice(slash) || null;
}

function resolveHierarchical(url, reference) {
  if (typeof reference.host === 'string') {
    const auth = reference.auth ?? (reference.host === url.host ? url.auth : null);
    copy(url, reference, AUTHORITY);
    url.auth = auth;
    url.pathname = reference.pathname ?? null;
  } else if (reference.pathname) {
    url.pathname = merge(url.pathname ?? '', reference.pathname);
  }
  if (url.host && url.pathname?.[0] !== '/') url.pathname = `/${url.pathname ?? ''}`;
  if (url.pathname && (reference.pathname || !reference.search)) url.pathname = removeDots(url.pathname, true) || null;
}

/**
 * @param {any} url a copy of the base, which becomes the result but for its `path` and `href`
 * @param {any} reference
 * @param {(protocol: string) => boolean} isSlashed
 */
function resolve(url, reference, isSlashed) {
  url.hash = reference.hash;
  if (reference.href === '') return url;
  if (reference.slashes && !reference.protocol) {
    Object.assign(url, reference, { protocol: url.protocol });
    if (url.hostname && isSlashed(url.protocol)) url.pathname ||= '/';
    return url;
  }
  if (reference.protocol && reference.protocol !== url.protocol) return switchScheme(url, reference, isSlashed);

  if (url.protocol && !isSlashed(url.protocol)) resolveOpaque(url, reference);
  else resolveHierarchical(url, reference);
  if (reference.host || reference.pathname || reference.search) copy(url, reference, ['search', 'query']);
  url.slashes ||= reference.slashes;
  return url;
}

module.exports = { resolve };
