// The arguments that `connect`, `listen` and `bind` share.

const { createCodedError } = require('internal/errors');

const kNormalized = Symbol('normalized');

/** @type {(value: unknown) => boolean} A string is a port if it reads as a number. */
const isPath = (value) => typeof value === 'string' && !(Number(value) >= 0);

/**
 * Turns `(options)`, `(path)` or `(port, host)`, with or without a callback, into `[options, callback]`.
 * @param {any[]} args may also hold an earlier result as its first item
 * @returns {any[]}
 */
function normalizeArgs(args) {
  const { 0: first, 1: second } = args;
  if (first?.[kNormalized]) return first;
  let options = {};
  if (typeof first === 'object' && first !== null) options = first;
  else if (isPath(first)) options = { path: first };
  else if (args.length > 0) options = typeof second === 'string' ? { port: first, host: second } : { port: first };
  const last = args[args.length - 1];
  const normalized = [options, typeof last === 'function' ? last : null];
  normalized[kNormalized] = true;
  return normalized;
}

/** @type {(port: any, name?: string, allowZero?: boolean) => number} */
function toPort(port, name = 'Port', allowZero = true) {
  const number = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '') ? +port : -1;
  if ((number & 0xffff) === number && (allowZero || number > 0)) return number;
  throw createCodedError('ERR_SOCKET_BAD_PORT', name, port, allowZero);
}

/** @type {(list: any, name: string) => any} Allows undefined. */
function toBlockList(list, name) {
  if (!list || require('node/net/block_list').BlockList.isBlockList(list)) return list;
  throw createCodedError('ERR_INVALID_ARG_TYPE', name, 'net.BlockList', list);
}

/** @type {(milliseconds: any) => number} */
const toSeconds = (milliseconds) => Math.max(0, (milliseconds / 1000) | 0);

module.exports = { isPath, normalizeArgs, toPort, toBlockList, toSeconds };
