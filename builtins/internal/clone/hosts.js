// How the runtime's own classes are cloned.

const { ifLoaded } = require('bootstrap/loader');

/**
 * A class is named by its built-in and its export. One that has no `save` cannot be cloned.
 * @type {{ id: string, name: string, save?: (value: any, exports: any) => any, restore?: (saved: any, exports: any) => any }[]}
 */
const HOSTS = [
  {
    id: 'web/quota_exceeded_error',
    name: 'QuotaExceededError',
    save: ({ message, quota, requested, stack }) => [message, quota ?? undefined, requested ?? undefined, stack],
    restore: ([message, quota, requested, stack], { QuotaExceededError }) =>
      Object.assign(new QuotaExceededError(message, { quota, requested }), { stack }),
  },
  {
    id: 'web/dom_exception',
    name: 'DOMException',
    save: ({ message, name, stack }) => [message, name, stack],
    restore: ([message, name, stack], { DOMException }) => Object.assign(new DOMException(message, name), { stack }),
  },
  {
    id: 'web/blob',
    name: 'File',
    save: (file, { partsOf }) => [partsOf(file), file.name, { type: file.type, lastModified: file.lastModified }],
    restore: ([parts, name, options], { File, wrapParts }) => new File([wrapParts(parts)], name, options),
  },
  {
    id: 'web/blob',
    name: 'Blob',
    save: (blob, { partsOf }) => [partsOf(blob), { type: blob.type }],
    restore: ([parts, options], { Blob, wrapParts }) => new Blob([wrapParts(parts)], options),
  },
  {
    id: 'node/crypto/keys/key_object',
    name: 'KeyObject',
    save: (key, { recordOf }) => recordOf(key),
    restore: (record, { toKeyObject }) => toKeyObject(withBuffers(record)),
  },
  {
    id: 'web/crypto/key',
    name: 'CryptoKey',
    save: (key, { slotsOf }) => slotsOf(key),
    restore: (slots, { makeKey }) =>
      makeKey(withBuffers(slots.record), slots.algorithm, slots.extractable, slots.usages),
  },
  {
    id: 'node/crypto/x509',
    name: 'X509Certificate',
    save: (certificate) => certificate.toString(),
    restore: (pem, { X509Certificate }) => new X509Certificate(pem),
  },
  {
    id: 'node/net/socket_address',
    name: 'SocketAddress',
    save: (address) => address.toJSON(),
    restore: (fields, { SocketAddress }) => new SocketAddress(fields),
  },
  {
    id: 'node/net/block_list',
    name: 'BlockList',
    save: (list, { saveList }) => saveList(list),
    restore: (saved, { restoreList }) => restoreList(saved),
  },
  {
    id: 'node/perf_hooks/histogram',
    name: 'Histogram',
    save: (histogram, { save }) => save(histogram),
    restore: (saved, { restore }) => restore(saved),
  },
  { id: 'node/net/bound_socket', name: 'BoundSocket' },
  { id: 'node/perf_hooks/sliding_window', name: 'SlidingWindowHistogram' },
  { id: 'web/url/pattern', name: 'URLPattern' },
  { id: 'web/url', name: 'URL' },
  { id: 'web/url', name: 'URLSearchParams' },
  { id: 'web/streams', name: 'ReadableStream' },
  { id: 'web/streams', name: 'WritableStream' },
  { id: 'web/streams', name: 'TransformStream' },
  { id: 'node/fs/file_handle', name: 'FileHandle' },
];

/** A clone has plain byte arrays where the key's record had Buffers. */
function withBuffers(record) {
  const convert = (value) => (value instanceof Uint8Array ? require('node/buffer').Buffer.from(value) : value);
  const fields = Object.entries(record).map(([name, value]) => [
    name,
    Array.isArray(value) ? value.map(convert) : convert(value),
  ]);
  return Object.fromEntries(fields);
}

/**
 * The place of an object's class in the table, or -1. A module that has not loaded has made no objects.
 * @param {object} object
 */
const hostIndexOf = (object) =>
  HOSTS.findIndex(({ id, name }) => {
    const Class = ifLoaded(id)?.[name];
    if (Class === undefined || !(object instanceof Class)) return false;
    return name !== 'DOMException' || require('web/dom_exception').isDOMException(object);
  });

module.exports = { HOSTS, hostIndexOf };
