// The bits of an outgoing message's `_headFlags`. They are one number so that they cross to Rust as one.

module.exports = {
  SEND_DATE: 1,
  KEEP_ALIVE: 2,
  /** The peer understands chunks, and a body is usual for this kind of message. */
  MAY_CHUNK: 4,
  HAS_BODY: 8,
  // The program removed a field that would otherwise be added.
  OMIT_CONNECTION: 16,
  OMIT_LENGTH: 32,
  OMIT_CODING: 64,
  /** A request that has an agent. */
  POOLED: 128,
  AT_REQUEST_LIMIT: 256,
  /** Field values may contain control characters other than NUL, CR and LF. */
  RELAXED_VALUES: 16384,

  // Writing the head sets the rest.
  CHUNKED: 512,
  /** The connection ends after this message. */
  LAST: 1024,
  ASCII_HEAD: 2048,
  EXPECTS: 4096,
  DECLARES_TRAILERS: 8192,

  /** The last byte has gone to the system. */
  FLUSHED: 32768,
  CLOSED: 65536,
};
