// The steps of a fetch: redirects, aborting, and the check of integrity.

const { throwNotSupported } = require('internal/errors');
const { onAbort } = require('internal/on_abort');
const { needArguments } = require('web/fetch/idl');
const { FieldList } = require('web/fetch/headers');
const { Body } = require('web/fetch/body');
const { describeRequest, REFERRER_POLICIES } = require('web/fetch/request');
const { makeResponse, isRedirect, hasNoBody } = require('web/fetch/response');
const { Download } = require('web/fetch/download');

const MAX_REDIRECTS = 20;
const BODY_FIELDS = ['content-encoding', 'content-language', 'content-location', 'content-type', 'content-length'];
const SECRET_FIELDS = ['authorization', 'proxy-authorization', 'cookie'];

/** Frees the connection of a long response that the program has dropped unread. */
const abandoned = new FinalizationRegistry((/** @type {any} */ download) => download.cancel());

const isHttp = ({ protocol }) => protocol === 'http:' || protocol === 'https:';
const withoutFragment = (url) => url.href.split('#', 1)[0];

/** Sends the request once, and resolves to the state of a Response when the head has come. */
function exchange(state, needsNewConnection) {
  return new Promise((resolve, reject) => {
    const { signal } = state;
    const request = require('web/fetch/network').send(state, needsNewConnection);
    let download;
    const abort = () => {
      download?.fail(signal.reason);
      request.destroy();
      reject(signal.reason);
    };
    const stopWatching = signal ? onAbort(signal, abort) : () => {};
    request.on('error', (cause) => {
      // Surplus bytes or a reset after a complete response affect only the connection.
      if (download && request.res.complete) return;
      stopWatching();
      download?.fail(new TypeError('terminated', { cause }));
      reject(cause);
    });
    request.on('response', (incoming) => {
      const { statusCode: status, statusMessage: statusText, rawHeaders } = incoming;
      if (status === 101) return request.destroy(new Error('the server switched protocols'));
      const fields = new FieldList();
      for (let i = 0; i < rawHeaders.length; i += 2) {
        fields.append(rawHeaders[i].toLowerCase(), rawHeaders[i + 1], rawHeaders[i]);
      }
      try {
        download = new Download(incoming, fields.get('content-encoding'), stopWatching);
      } catch (error) {
        return request.destroy(error);
      }
      const body = state.method === 'HEAD' || hasNoBody(status) ? null : new Body(null, null, download);
      if (body && !(+fields.get('content-length') < download.limit && fields.has('content-length'))) {
        abandoned.register(body, download);
      }
      resolve({ status, statusText, fields, body });
      // The listeners must not keep the body from being collected.
      resolve = reject = () => {};
    });
    request.on('close', () => download || reject(new Error('the server switched protocols')));
  });
}

/** Turns `state` into the request that a redirect asks for. */
function redirect(state, { status, fields }, location) {
  const { Buffer } = require('node/buffer');
  const url = new state.url.constructor(Buffer.from(location, 'latin1').toString(), state.url);
  if (!isHttp(url)) throw new Error('URL scheme must be a HTTP(S) scheme');
  if (url.username || url.password) throw new Error('URL cannot contain credentials');
  if (status !== 303 && state.body?.source === null) throw new Error('a streamed body cannot be sent again');
  if (status === 303 ? state.method !== 'GET' && state.method !== 'HEAD' : status < 303 && state.method === 'POST') {
    state.method = 'GET';
    state.body = null;
    for (const key of BODY_FIELDS) state.fields.delete(key);
  }
  if (url.origin !== state.url.origin) {
    if (state.mode === 'same-origin') throw new Error('request mode cannot be "same-origin"');
    state.responseType = state.mode === 'no-cors' ? 'opaque' : 'cors';
    for (const key of SECRET_FIELDS) state.fields.delete(key);
  }
  const policies = fields
    .get('referrer-policy')
    ?.split(',')
    .map((token) => token.trim());
  state.referrerPolicy = policies?.findLast((token) => REFERRER_POLICIES.includes(token)) ?? state.referrerPolicy;
  state.url = url;
}

async function follow(state) {
  for (let count = 0; ; count++) {
    // What one request of the chain withholds stays withheld from the later ones.
    if (state.referrer.startsWith('http')) {
      state.referrer = require('web/fetch/referrer').restrictReferrer(state.referrer, state.url, state.referrerPolicy);
    }
    let result = await exchange(state, false);
    // Misdirected Request: the server has not processed the request, and may accept it on another connection.
    if (result.status === 421 && state.body?.source !== null) {
      result.body?.download.cancel();
      if (state.signal?.aborted) throw state.signal.reason;
      result = await exchange(state, true);
    }
    if (result.status === 407) {
      result.body?.download.cancel();
      throw new Error('proxy authentication required');
    }
    result.redirected = count > 0;
    if (!isRedirect(result.status) || state.redirect === 'manual') return result;
    const location = result.fields.get('location');
    if (location === null && state.redirect !== 'error') return result;
    result.body?.download.cancel();
    if (state.redirect === 'error') throw new Error('unexpected redirect');
    if (count === MAX_REDIRECTS) throw new Error('redirect count exceeded');
    redirect(state, result, location);
    if (state.signal?.aborted) throw state.signal.reason;
  }
}

/** Reads the whole body and compares it with the strongest kind of hash that `integrity` names. */
async function verify(result, integrity) {
  const bytes = require('node/buffer').Buffer.concat((await result.body?.readAll()) ?? []);
  result.body &&= new Body(bytes);
  const hashes = [...integrity.matchAll(/(?:^|\s)(sha(?:256|384|512))-([\w+/-]*)/gi)];
  const strongest = hashes
    .map((hash) => hash[1].toLowerCase())
    .sort()
    .at(-1);
  if (!strongest) return;
  const digest = /** @type {any} */ (require('node/crypto')).createHash(strongest).update(bytes).digest();
  const accepted = [digest.toString('base64').replaceAll('=', ''), digest.toString('base64url')];
  if (!hashes.some((hash) => accepted.includes(hash[2]))) throw new Error('integrity mismatch');
}

/**
 * @param {any} input
 * @param {any} init
 * @param {number} argumentCount
 * @returns {Promise<any>}
 */
async function fetch(input, init, argumentCount) {
  needArguments(argumentCount, 1, 'fetch');
  const state = describeRequest(input, init);
  const { signal } = state;
  if (state.dispatcher) throwNotSupported('The dispatcher option of fetch()');
  if (signal?.aborted) throw signal.reason;
  try {
    const result = isHttp(state.url)
      ? await follow(state)
      : require('web/fetch/local').fetchLocal(withoutFragment(state.url), state.method);
    result.type = state.responseType ?? 'basic';
    if (result.type === 'opaque') {
      result.body?.download.cancel();
      Object.assign(result, { status: 0, statusText: '', fields: new FieldList(), body: null });
    }
    if (state.integrity) await verify(result, state.integrity);
    result.url = withoutFragment(state.url);
    return makeResponse(result);
  } catch (cause) {
    throw signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause });
  }
}

module.exports = { fetch };
