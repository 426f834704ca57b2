// `_http_common`: Node's undocumented view of its parser, which packages that mock HTTP build on.

const { methods, createParser, parse, listFields, fieldKey, isFieldValue } = internalBinding('http');
const { createCodedError } = require('internal/errors');
const {
  events,
  phases,
  headBits,
  getVersion,
  parseError,
  maxHeaderSize,
  isLenientByDefault,
} = require('node/http/reader');

const { EVENT, PHASE, HEAD, BODY, TRAILERS, FAULT } = events;

/** A parser calls the functions that it holds under these indexes. */
const SLOTS = { kOnMessageBegin: 0, kOnHeaders: 1, kOnHeadersComplete: 2, kOnBody: 3, kOnMessageComplete: 4 };
const REQUEST = 1;

class HTTPParser {
  #native;
  #isRequest = true;
  #phase = phases.BETWEEN;

  initialize(type, _resource, maxSize, leniency) {
    this.#isRequest = type === REQUEST;
    this.#phase = phases.BETWEEN;
    this.#native = createParser(this.#isRequest ? 0 : 1, maxSize || maxHeaderSize(), Infinity, leniency > 0);
  }

  /** Returns how many bytes were HTTP, or an error. */
  execute(bytes) {
    if (!this.#native) throw createCodedError('ERR_INVALID_STATE', 'The parser is not initialized');
    /** @type {number | Error} */
    let outcome = bytes.length;
    parse(this.#native, bytes, bytes.length, (bits, number, text, lines, _bytes, end) => {
      const event = bits & EVENT;
      if (event === FAULT) {
        outcome = parseError(text, lines, end);
        return false;
      }
      const wasBetween = this.#phase === phases.BETWEEN;
      this.#phase = bits & PHASE;
      if (wasBetween && bits !== 0) this[SLOTS.kOnMessageBegin]?.();
      if (event === HEAD) this.#announce(bits, number, text, lines);
      if (event === BODY) this[SLOTS.kOnBody]?.(text ?? bytes.subarray(number, end));
      if (event === TRAILERS && lines.length > 2) this[SLOTS.kOnHeaders]?.(listFields(lines), '');
      if (event !== 0 && this.#phase === phases.BETWEEN) this[SLOTS.kOnMessageComplete]?.();
      if (bits & headBits.UPGRADES) outcome = end;
      return !(bits & headBits.UPGRADES) && this.#native !== undefined;
    });
    return outcome;
  }

  #announce(bits, code, text, fieldLines) {
    const line = this.#isRequest ? [code, text, undefined, undefined] : [undefined, undefined, code, text];
    const connection = [!!(bits & headBits.UPGRADES), !!(bits & headBits.KEEPS_ALIVE)];
    this[SLOTS.kOnHeadersComplete]?.(...getVersion(bits), listFields(fieldLines), ...line, ...connection);
  }

  finish() {
    if (this.#phase === phases.UNTIL_CLOSE) this[SLOTS.kOnMessageComplete]?.();
    else if (this.#phase !== phases.BETWEEN) return parseError('HPE_INVALID_EOF_STATE', 'Invalid EOF state', 0);
  }

  close() {
    this.#native = undefined;
  }

  free() {
    this.close();
  }
}
Object.assign(HTTPParser, SLOTS, { REQUEST, RESPONSE: 2, kLenientNone: 0, kLenientAll: 1023 });

module.exports = {
  HTTPParser,
  methods,
  CRLF: '\r\n',
  isLenient: isLenientByDefault,
  _checkIsHttpToken: (text) => fieldKey(text) !== undefined,
  _checkInvalidHeaderChar: (value, isRelaxed) => !isFieldValue(value, Boolean(isRelaxed)),
};
