const { createCodedError } = require('internal/errors');
const { defineInterface } = require('web/idl');

/** The legacy constants, from code 1 up, each with the name that has its code, if one does. */
const LEGACY = `INDEX_SIZE:IndexSize DOMSTRING_SIZE HIERARCHY_REQUEST:HierarchyRequest WRONG_DOCUMENT:WrongDocument
  INVALID_CHARACTER:InvalidCharacter NO_DATA_ALLOWED NO_MODIFICATION_ALLOWED:NoModificationAllowed NOT_FOUND:NotFound
  NOT_SUPPORTED:NotSupported INUSE_ATTRIBUTE:InUseAttribute INVALID_STATE:InvalidState SYNTAX:Syntax
  INVALID_MODIFICATION:InvalidModification NAMESPACE:Namespace INVALID_ACCESS:InvalidAccess VALIDATION
  TYPE_MISMATCH:TypeMismatch SECURITY:Security NETWORK:Network ABORT:Abort URL_MISMATCH:URLMismatch
  QUOTA_EXCEEDED:QuotaExceeded TIMEOUT:Timeout INVALID_NODE_TYPE:InvalidNodeType DATA_CLONE:DataClone`;

const codes = new Map();

/** @type {(value: any) => boolean} */
let isDOMException;

function checked(value) {
  if (isDOMException(value)) return value;
  throw createCodedError('ERR_INVALID_THIS', 'DOMException');
}

class DOMException extends Error {
  #name;
  #message;

  /**
   * @param {any} [message]
   * @param {any} [options] a name, or `{ name, cause }`
   */
  constructor(message = '', options = 'Error') {
    const isBag = typeof options === 'object' && options !== null;
    super(undefined, isBag ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${isBag ? (options.name ?? 'Error') : options}`;
    primordials.captureStackTrace(this, new.target);
  }

  get name() {
    return checked(this).#name;
  }

  get message() {
    return checked(this).#message;
  }

  get code() {
    return codes.get(checked(this).#name) ?? 0;
  }

  static {
    isDOMException = (value) => typeof value === 'object' && value !== null && #name in value;
  }
}
defineInterface(DOMException);

LEGACY.split(/\s+/).forEach((entry, index) => {
  const [constant, name] = entry.split(':');
  if (name) codes.set(`${name}Error`, index + 1);
  for (const holder of [DOMException, DOMException.prototype]) {
    Object.defineProperty(holder, `${constant}_ERR`, { value: index + 1, enumerable: true });
  }
});

module.exports = { DOMException, isDOMException };
