// The Blobs that `URL.createObjectURL` has given names to.

const { createCodedError } = require('internal/errors');
const { isBlob, objectUrls } = require('web/blob');

const PREFIX = 'blob:nodedata:';

/** @type {(blob: any) => string} */
function register(blob) {
  if (!isBlob(blob)) throw createCodedError('ERR_INVALID_ARG_TYPE', 'obj', 'Blob', blob);
  const hex = internalBinding('http').randomBytes(16).toString('hex');
  const url = PREFIX + hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-a$4-');
  objectUrls.set(url, blob);
  return url;
}

/** @type {(url: string) => void} */
const revoke = (url) => void objectUrls.delete(url);

module.exports = { register, revoke };
